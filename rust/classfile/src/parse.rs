//! Turns the bytes of a class file into a `Class`. Attributes that reachability has no use for are not decoded.

use std::borrow::Cow;
use std::sync::OnceLock;

use noak::reader::attributes::annotations::{self, ElementValue, ElementValuePair, TargetInfo};
use noak::reader::cpool::{self, ConstantPool, Index, Item, MethodKind};
use noak::reader::{Attribute, AttributeContent, DecodeMany};

use crate::error::Malformed;
use crate::symbols::Symbols;
use crate::{Access, Annotation, Class, Constant, Dispatch, Field, Member, Method, Origin, Sym};

pub(crate) type Parsed<T> = Result<T, Malformed>;
type Attributes<'a> = DecodeMany<'a, Attribute<'a>, u16>;

pub(crate) struct Parser<'a, 'input> {
    pub(crate) pool: &'a ConstantPool<'input>,
    pub(crate) symbols: &'a Symbols,
    pub(crate) bootstraps: Vec<(Member, Vec<Constant>)>,
}

/// What classes, fields and methods can all carry.
#[derive(Default)]
struct Common {
    signature: Option<Sym>,
    annotations: Vec<Annotation>,
}

pub(crate) fn class(bytes: &[u8], origin: Origin, in_jdk: bool, symbols: &Symbols) -> Parsed<Class> {
    let file = noak::reader::Class::new(bytes)?;
    let mut parser = Parser { pool: file.pool(), symbols, bootstraps: Vec::new() };
    let mut class = Class {
        name: parser.class_name(file.this_class())?,
        origin,
        in_jdk,
        access: Access(file.access_flags().bits()),
        superclass: file.super_class().map(|index| parser.class_name(index)).transpose()?,
        interfaces: file.interfaces().iter().map(|index| parser.class_name(index?)).collect::<Parsed<_>>()?,
        signature: None,
        source_file: None,
        outer: None,
        inner: Vec::new(),
        sealed: false,
        annotations: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
        ancestors: OnceLock::new(),
        with_code: OnceLock::new(),
    };
    parser.class_attributes(file.attributes(), &mut class)?;
    class.fields = file.fields().iter().map(|field| parser.field(&field?, class.name)).collect::<Parsed<_>>()?;
    class.methods = file.methods().iter().map(|method| parser.method(&method?, &class)).collect::<Parsed<_>>()?;
    Ok(class)
}

/// Every class that a `module-info.class` names: itself, and the services that it uses and provides.
pub(crate) fn classes_named(bytes: &[u8], symbols: &Symbols) -> Parsed<Vec<Sym>> {
    let file = noak::reader::Class::new(bytes)?;
    let parser = Parser { pool: file.pool(), symbols, bootstraps: Vec::new() };
    let names =
        file.pool().iter().filter_map(|item| if let Item::Class(class) = item { Some(class.name) } else { None });
    names.map(|name| parser.sym(name)).collect()
}

impl<'input> Parser<'_, 'input> {
    pub(crate) fn text(&self, index: Index<cpool::Utf8<'input>>) -> Parsed<Cow<'input, str>> {
        let text = self.pool.get(index)?.content;
        Ok(text.to_str().map_or_else(|| Cow::Owned(text.chars_lossy().collect()), Cow::Borrowed))
    }

    pub(crate) fn sym(&self, index: Index<cpool::Utf8<'input>>) -> Parsed<Sym> {
        Ok(self.symbols.intern(&self.text(index)?))
    }

    pub(crate) fn descriptor(&self, index: Index<cpool::Utf8<'input>>) -> Parsed<Sym> {
        let descriptor = self.sym(index)?;
        self.symbols.signature(descriptor).map(|_| descriptor).ok_or_else(|| "a descriptor is malformed".into())
    }

    pub(crate) fn class_name(&self, index: Index<cpool::Class<'input>>) -> Parsed<Sym> {
        self.sym(self.pool.get(index)?.name)
    }

    pub(crate) fn member(&self, index: u16) -> Parsed<Member> {
        let (class, name_and_type) = match self.pool.get(Index::<Item<'input>>::new(index)?)? {
            Item::FieldRef(field) => (field.class, field.name_and_type),
            Item::MethodRef(method) => (method.class, method.name_and_type),
            Item::InterfaceMethodRef(method) => (method.class, method.name_and_type),
            _ => return Err("an instruction names no field or method".into()),
        };
        let name_and_type = self.pool.get(name_and_type)?;
        Ok(Member {
            class: self.class_name(class)?,
            name: self.sym(name_and_type.name)?,
            descriptor: self.descriptor(name_and_type.descriptor)?,
        })
    }

    pub(crate) fn constant(&self, index: u16) -> Parsed<Constant> {
        Ok(match self.pool.get(Index::<Item<'input>>::new(index)?)? {
            Item::Integer(number) => Constant::Int(number.value),
            Item::Long(number) => Constant::Long(number.value),
            Item::Float(number) => Constant::Float(number.value),
            Item::Double(number) => Constant::Double(number.value),
            Item::String(string) => Constant::String(self.sym(string.string)?),
            Item::Class(class) => Constant::Class(self.sym(class.name)?),
            Item::MethodType(method) => Constant::MethodType(self.descriptor(method.descriptor)?),
            Item::Dynamic(dynamic) => {
                Constant::Computed(self.descriptor(self.pool.get(dynamic.name_and_type)?.descriptor)?)
            }
            Item::MethodHandle(handle) => {
                let member = self.member(handle.reference.as_u16())?;
                match handle.kind {
                    MethodKind::InvokeStatic => Constant::Method(Dispatch::Static, member),
                    MethodKind::InvokeSpecial | MethodKind::NewInvokeSpecial => {
                        Constant::Method(Dispatch::Special, member)
                    }
                    MethodKind::InvokeVirtual | MethodKind::InvokeInterface => {
                        Constant::Method(Dispatch::Virtual, member)
                    }
                    _ => Constant::Field(member),
                }
            }
            _ => return Err("an instruction loads what is no constant".into()),
        })
    }

    /// Reads the attributes that every member can have, and hands those in `wanted` to `other`.
    fn attributes(
        &self,
        attributes: Attributes<'input>,
        wanted: &[&str],
        mut other: impl FnMut(AttributeContent<'input>, &[u8]) -> Parsed<()>,
    ) -> Parsed<Common> {
        const COMMON: [&str; 3] = ["Signature", "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"];
        let mut common = Common::default();
        for attribute in attributes {
            let attribute = attribute?;
            let name = self.text(attribute.name())?;
            if !COMMON.contains(&&*name) && !wanted.contains(&&*name) {
                continue;
            }
            match attribute.read_content(self.pool)? {
                AttributeContent::Signature(content) => common.signature = Some(self.sym(content.signature())?),
                AttributeContent::RuntimeVisibleAnnotations(content) => {
                    common.annotations.extend(self.annotations(content.annotations())?);
                }
                AttributeContent::RuntimeInvisibleAnnotations(content) => {
                    common.annotations.extend(self.annotations(content.annotations())?);
                }
                content => other(content, attribute.content())?,
            }
        }
        Ok(common)
    }

    fn class_attributes(&mut self, attributes: Attributes<'input>, class: &mut Class) -> Parsed<()> {
        let mut bootstraps = Vec::new();
        let wanted = ["SourceFile", "InnerClasses", "PermittedSubclasses", "BootstrapMethods"];
        let common = self.attributes(attributes, &wanted, |content, _| {
            match content {
                AttributeContent::SourceFile(content) => class.source_file = Some(self.sym(content.source_file())?),
                AttributeContent::PermittedSubclasses(_) => class.sealed = true,
                AttributeContent::InnerClasses(content) => {
                    for entry in content.classes() {
                        let entry = entry?;
                        let is_static = Access(entry.inner_access_flags().bits()).is_static();
                        let Some(outer) = entry.outer_class().filter(|_| !is_static) else { continue };
                        let (inner, outer) = (self.class_name(entry.inner_class())?, self.class_name(outer)?);
                        if inner == class.name {
                            class.outer = Some(outer);
                        } else if outer == class.name {
                            class.inner.push(inner);
                        }
                    }
                }
                AttributeContent::BootstrapMethods(content) if !class.in_jdk => {
                    for bootstrap in content.methods() {
                        let bootstrap = bootstrap?;
                        let method = self.member(self.pool.get(bootstrap.method_ref())?.reference.as_u16())?;
                        let arguments = bootstrap.arguments().iter().map(|index| self.constant(index?.as_u16()));
                        bootstraps.push((method, arguments.collect::<Parsed<_>>()?));
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        self.bootstraps = bootstraps;
        class.signature = common.signature;
        class.annotations = common.annotations;
        Ok(())
    }

    fn field(&self, field: &noak::reader::Field<'input>, class: Sym) -> Parsed<Field> {
        let mut constant = None;
        let Common { signature, annotations } =
            self.attributes(field.attributes(), &["ConstantValue"], |content, _| {
                if let AttributeContent::ConstantValue(content) = content {
                    constant = Some(self.constant(content.value().as_u16())?);
                }
                Ok(())
            })?;
        let (name, descriptor) = (self.sym(field.name())?, self.descriptor(field.descriptor())?);
        let access = Access(field.access_flags().bits());
        Ok(Field { class, name, descriptor, signature, access, constant, annotations })
    }

    fn method(&self, method: &noak::reader::Method<'input>, class: &Class) -> Parsed<Method> {
        const WANTED: [&str; 6] = [
            "Exceptions",
            "Code",
            "RuntimeVisibleParameterAnnotations",
            "RuntimeInvisibleParameterAnnotations",
            "RuntimeVisibleTypeAnnotations",
            "RuntimeInvisibleTypeAnnotations",
        ];
        let (mut code, mut throws, mut parameter_annotations) = (None, Vec::new(), Vec::new());
        let wanted = if class.in_jdk { &WANTED[..1] } else { &WANTED };
        let Common { signature, annotations } = self.attributes(method.attributes(), wanted, |content, bytes| {
            let found = &mut parameter_annotations;
            match content {
                AttributeContent::Code(content) => code = Some(self.code(&content, bytes)?),
                AttributeContent::Exceptions(content) => {
                    throws = content.exceptions().iter().map(|index| self.class_name(index?)).collect::<Parsed<_>>()?;
                }
                AttributeContent::RuntimeVisibleParameterAnnotations(c) => self.on_parameters(c.parameters(), found)?,
                AttributeContent::RuntimeInvisibleParameterAnnotations(c) => {
                    self.on_parameters(c.parameters(), found)?
                }
                AttributeContent::RuntimeVisibleTypeAnnotations(c) => {
                    self.on_parameter_types(c.annotations(), found)?
                }
                AttributeContent::RuntimeInvisibleTypeAnnotations(c) => {
                    self.on_parameter_types(c.annotations(), found)?
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(Method {
            class: class.name,
            origin: class.origin,
            name: self.sym(method.name())?,
            descriptor: self.descriptor(method.descriptor())?,
            signature,
            access: Access(method.access_flags().bits()),
            throws,
            annotations,
            parameter_annotations,
            code,
        })
    }

    fn on_parameters(
        &self,
        parameters: DecodeMany<'input, annotations::ParameterAnnotations<'input>, u8>,
        found: &mut Vec<(usize, Annotation)>,
    ) -> Parsed<()> {
        for (position, parameter) in parameters.iter().enumerate() {
            found.extend(self.annotations(parameter?.annotations())?.into_iter().map(|one| (position, one)));
        }
        Ok(())
    }

    fn on_parameter_types(
        &self,
        annotations: DecodeMany<'input, annotations::TypeAnnotation<'input>, u16>,
        found: &mut Vec<(usize, Annotation)>,
    ) -> Parsed<()> {
        for annotation in annotations {
            let annotation = annotation?;
            if let TargetInfo::FormalParameter { formal_parameter_index } = annotation.target_info() {
                found
                    .push(((*formal_parameter_index).into(), self.annotation(annotation.type_(), annotation.pairs())?));
            }
        }
        Ok(())
    }

    fn annotations(&self, all: DecodeMany<'input, annotations::Annotation<'input>, u16>) -> Parsed<Vec<Annotation>> {
        all.iter()
            .map(|one| one.map_err(Malformed::from).and_then(|one| self.annotation(one.type_(), one.pairs())))
            .collect()
    }

    fn annotation(
        &self,
        descriptor: Index<cpool::Utf8<'input>>,
        pairs: DecodeMany<'input, ElementValuePair<'input>, u16>,
    ) -> Parsed<Annotation> {
        let class_of = |index| -> Parsed<Option<Sym>> {
            let descriptor = self.text(index)?;
            let name = descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';'));
            Ok(name.map(|name| self.symbols.intern(name)))
        };
        let class = class_of(descriptor)?.ok_or("an annotation's type is no class")?;
        let mut annotation = Annotation { class, strings: Vec::new(), classes: Vec::new() };
        let mut values: Vec<ElementValue<'input>> =
            pairs.iter().map(|pair| Ok(pair?.value())).collect::<Parsed<_>>()?;
        while let Some(value) = values.pop() {
            match value {
                ElementValue::String(index) => annotation.strings.push(self.sym(index)?),
                ElementValue::Class(index) => annotation.classes.extend(class_of(index)?),
                ElementValue::Array(elements) => values.extend(elements.iter().collect::<Result<Vec<_>, _>>()?),
                ElementValue::Annotation(nested) => {
                    for pair in nested.pairs() {
                        values.push(pair?.value());
                    }
                }
                _ => {}
            }
        }
        Ok(annotation)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::process::Command;
    use std::sync::LazyLock;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Op;
    use crate::classpath::Jdk;

    /// Real class files, with switches, handlers, lambdas and annotations.
    static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
        let settings = Command::new("java").args(["-XshowSettings:properties", "-version"]).output().unwrap().stderr;
        let settings = String::from_utf8_lossy(&settings);
        let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).unwrap();
        let jdk = Jdk::open(Path::new(home)).unwrap();
        let names =
            ["java/util/Optional", "java/util/concurrent/FutureTask", "java/time/Month", "java/util/Comparator"];
        names.iter().map(|name| jdk.read(&format!("{name}.class")).unwrap().unwrap()).collect()
    });

    fn parse(bytes: &[u8]) -> Parsed<Class> {
        class(bytes, Origin::Library, false, &Symbols::new())
    }

    #[test]
    fn lowers_each_instruction_with_its_line() {
        let symbols = Symbols::new();
        let optional = class(&SAMPLES[0], Origin::Library, false, &symbols).unwrap();
        let code = optional.method(symbols.intern("isPresent"), symbols.intern("()Z")).unwrap().code.as_ref().unwrap();
        assert!(matches!(code.ops[..3], [Op::Load(_, 0), Op::GetField(_), Op::If(_, crate::Relation::Equal, 5)]));
        assert_eq!(code.successors(2).collect::<Vec<_>>(), [3, 5]);
        assert!(code.first_line().is_some() && code.line(2) == code.first_line());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_truncated_class_is_refused(sample in 0..4_usize, end: prop::sample::Index) {
            prop_assert!(parse(&SAMPLES[sample][..end.index(SAMPLES[sample].len())]).is_err());
        }

        #[test]
        fn an_altered_class_is_refused_or_stays_within_bounds(
            sample in 0..4_usize,
            changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        ) {
            let mut bytes = SAMPLES[sample].clone();
            for (at, byte) in changes {
                *at.get_mut(&mut bytes) = byte;
            }
            for code in parse(&bytes).iter().flat_map(|class| &class.methods).flat_map(|method| &method.code) {
                let size = code.ops.len() as u32;
                prop_assert!((0..size).flat_map(|at| code.successors(at)).all(|next| next < size));
                prop_assert!(code.handlers.iter().all(|handler| handler.target < size && handler.end <= size));
            }
        }
    }
}
