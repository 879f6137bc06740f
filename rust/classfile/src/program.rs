//! The classes that a test JVM can load. Each is read on first use, once, whichever thread asks.

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::classpath::{Container, Jdk};
use crate::symbols::Symbols;
use crate::{Class, ClassPath, Code, Error, Field, Method, Origin, Signature, Sym, Type, parse};

pub struct Program {
    symbols: Symbols,
    containers: Vec<Container>,
    jdk: Jdk,
    project: OnceLock<Vec<Sym>>,
    pub(crate) subtypes: OnceLock<FxHashMap<Sym, Vec<Sym>>>,
    first_error: OnceLock<Error>,
    no_signature: Signature,
}

impl Program {
    pub fn open(class_path: &ClassPath) -> Result<Program, Error> {
        let open = |entry| Container::open(entry, class_path.release).transpose();
        Ok(Program {
            symbols: Symbols::new(),
            containers: class_path.entries.iter().filter_map(open).collect::<Result<_, _>>()?,
            jdk: Jdk::open(&class_path.java_home)?,
            project: OnceLock::new(),
            subtypes: OnceLock::new(),
            first_error: OnceLock::new(),
            no_signature: Signature::default(),
        })
    }

    /// Fails if any file that was asked for so far was broken. Such a class looks absent to `class`.
    pub fn check(&self) -> Result<(), Error> {
        self.first_error.get().cloned().map_or(Ok(()), Err)
    }

    pub fn sym(&self, text: &str) -> Sym {
        self.symbols.intern(text)
    }

    pub fn text(&self, sym: Sym) -> &str {
        &self.symbols.get(sym).text
    }

    /// `com.acme.Hex$Digit` for `com/acme/Hex$Digit`.
    pub fn binary_name(&self, class: Sym) -> String {
        self.text(class).replace('/', ".")
    }

    pub fn class_named(&self, binary_name: &str) -> Option<&Class> {
        self.class(self.sym(&binary_name.replace('.', "/")))
    }

    pub fn class(&self, name: Sym) -> Option<&Class> {
        self.symbols.get(name).class.get_or_init(|| self.noting(self.load(name)).flatten().map(Box::new)).as_deref()
    }

    fn noting<T>(&self, outcome: Result<T, Error>) -> Option<T> {
        outcome.map_err(|error| self.first_error.set(error)).ok()
    }

    fn load(&self, name: Sym) -> Result<Option<Class>, Error> {
        let file = format!("{}.class", self.text(name));
        let on_class_path =
            || self.containers.iter().find_map(|container| Some((container.read(&file)?, Some(container))));
        let in_jdk = || Some((self.jdk.read(&file)?, None));
        let found = if file.starts_with("java/") { in_jdk() } else { on_class_path().or_else(in_jdk) };
        let Some((bytes, container)) = found else { return Ok(None) };
        let origin = container.map_or(Origin::Library, |container| container.entry.origin);
        match parse::class(&bytes?, origin, container.is_none(), &self.symbols) {
            // A class file among the resources lies in a folder that does not match its name.
            Ok(class) => Ok(Some(class).filter(|class| class.name == name)),
            Err(cause) => {
                let file =
                    container.map_or_else(|| format!("{file} in the JDK"), |container| container.describe(&file));
                Err(Error::BrokenClass { file, cause: cause.0 })
            }
        }
    }

    /// A method's code, which for the JDK is read only now. `None` if it has none, or a newer JDK's cannot be read.
    pub fn code<'a>(&'a self, method: &'a Method) -> Option<&'a Code> {
        let Some(class) = self.class(method.class).filter(|class| class.in_jdk) else { return method.code.as_ref() };
        let methods = class.with_code.get_or_init(|| {
            let bytes = self.jdk.read(&format!("{}.class", self.text(class.name))).and_then(Result::ok);
            let class = bytes.and_then(|bytes| parse::class(&bytes, Origin::Library, false, &self.symbols).ok());
            class.map(|class| class.methods).unwrap_or_default()
        });
        methods.iter().find(|it| it.name == method.name && it.descriptor == method.descriptor)?.code.as_ref()
    }

    /// The internal names of all classes, the JDK's included, sorted.
    pub fn class_names(&self) -> Vec<String> {
        let mut names = self.jdk.class_names();
        names.extend(self.containers.iter().flat_map(Container::class_names).map(str::to_owned));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The main and test classes, in class path order and then by name.
    pub fn project_classes(&self) -> impl Iterator<Item = &Class> {
        let names = self.project.get_or_init(|| self.names_in(|container| container.entry.origin != Origin::Library));
        names.iter().filter_map(|name| self.class(*name)).filter(|class| class.in_project())
    }

    /// The classes of some of the class path's entries.
    pub fn classes_in(&self, entries: &[impl AsRef<Path>]) -> Vec<&Class> {
        let names = self.names_in(|container| entries.iter().any(|entry| entry.as_ref() == container.entry.path));
        names.into_iter().filter_map(|name| self.class(name)).collect()
    }

    fn names_in(&self, wanted: impl Fn(&Container) -> bool) -> Vec<Sym> {
        let mut seen = FxHashSet::default();
        let names = self.containers.iter().filter(|container| wanted(container)).flat_map(Container::class_names);
        names.map(|name| self.sym(name)).filter(|name| seen.insert(*name)).collect()
    }

    /// The classes that service files, or the project's module descriptors, offer for a service.
    pub fn providers(&self, service: Sym) -> Vec<&Class> {
        let file = format!("META-INF/services/{}", self.binary_name(service));
        let mut providers = Vec::new();
        for container in &self.containers {
            if let Some(text) = container.read(&file).and_then(|text| self.noting(text)) {
                let text = String::from_utf8_lossy(&text);
                let names = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
                providers.extend(names.filter(|name| !name.is_empty()).filter_map(|name| self.class_named(name)));
            }
            let named = self.named_by_module(container).into_iter().filter_map(|name| self.class(name));
            providers.extend(named.filter(|class| class.name != service && self.can_provide(class, service)));
        }
        let mut seen = FxHashSet::default();
        providers.retain(|class| seen.insert(class.name));
        providers
    }

    fn named_by_module(&self, container: &Container) -> Vec<Sym> {
        const FILE: &str = "module-info.class";
        let bytes = (container.entry.origin != Origin::Library).then(|| container.read(FILE)).flatten();
        let named = bytes.map(|bytes| {
            parse::classes_named(&bytes?, &self.symbols)
                .map_err(|cause| Error::BrokenClass { file: container.describe(FILE), cause: cause.0 })
        });
        named.and_then(|named| self.noting(named)).unwrap_or_default()
    }

    fn can_provide(&self, class: &Class, service: Sym) -> bool {
        let made = self.provider_method(class).and_then(|method| self.signature(method.descriptor).result.class());
        made.or(class.is_concrete().then_some(class.name)).is_some_and(|made| self.is_subtype(made, service))
    }

    /// The static method through which a module's provider may hand out its service.
    pub fn provider_method<'a>(&self, class: &'a Class) -> Option<&'a Method> {
        class.methods.iter().find(|method| {
            method.access.is_static()
                && self.text(method.name) == "provider"
                && self.text(method.descriptor).starts_with("()")
        })
    }

    /// A descriptor or generic signature, parsed. The JVM ignores a malformed generic signature, and it is empty here.
    pub fn signature(&self, sym: Sym) -> &Signature {
        self.symbols.signature(sym).unwrap_or(&self.no_signature)
    }

    /// The type of a field descriptor.
    pub fn type_of(&self, descriptor: Sym) -> &Type {
        let signature = self.signature(descriptor);
        signature.types.first().unwrap_or(&signature.result)
    }

    /// The generic signature, unless it omits parameters that the compiler added; then the descriptor.
    pub fn generic_signature(&self, method: &Method) -> &Signature {
        let erased = self.signature(method.descriptor);
        let generic = method.signature.and_then(|signature| self.symbols.signature(signature));
        generic.filter(|generic| generic.types.len() == erased.types.len()).unwrap_or(erased)
    }

    pub fn generic_type(&self, field: &Field) -> &Type {
        self.type_of(field.signature.filter(|sym| self.symbols.signature(*sym).is_some()).unwrap_or(field.descriptor))
    }

    /// `com.acme.Hex#encode(I)Ljava/lang/String;`
    pub fn key(&self, method: &Method) -> String {
        format!("{}#{}{}", self.binary_name(method.class), self.text(method.name), self.text(method.descriptor))
    }
}
