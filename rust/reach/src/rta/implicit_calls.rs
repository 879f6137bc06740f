//! The calls that `implicit` knows of: those of containers, mappers, native code and dynamic languages.

use propcov_classfile::{Class, Constant, Dynamic, Member, Method, Op, Origin, Sym, Type};
use propcov_model::CallKind;

use super::{Rta, Site};
use crate::flow::Continuation;
use crate::implicit::{self, Container, Mapping};
use crate::models::{self, Effects, Intrinsic};

impl<'p> Rta<'_, 'p> {
    /// Calls each method on any instance of its class, with any arguments.
    pub(super) fn wire(&mut self, site: Site, methods: &[&'p Method]) {
        for method in methods {
            self.initialize(method.class);
            self.any(&Type::raw(method.class));
            self.program.generic_signature(method).types.iter().for_each(|ty| self.any(ty));
            self.call(site, method, CallKind::Reflection, Continuation::Caught);
        }
    }

    /// What a modelled method does beyond its signature, because it is native or because a rule says so.
    pub(super) fn call_unseen(&mut self, site: Site, method: &'p Method, effects: &Effects) {
        let (program, caller) = (self.program, self.flow.activations[site.0].method);
        if let Some(class) = program.class(method.class).filter(|class| method.access.is_native() && !class.in_jdk) {
            self.wire(site, &implicit::native_callbacks(class));
        }
        if let (Some(also), Some(caller)) = (effects.by_name, caller) {
            let names = implicit::strings_in(caller).chain(implicit::call_site_names(program, caller));
            self.call_by_name(site, &implicit::spellings(program, names, also));
        }
        for role in effects.calls.iter().chain(&effects.notifies) {
            self.wire(site, &role.methods(program));
        }
        if effects.intrinsic == Some(Intrinsic::Container) {
            let container = Container::of(program, self.classes_named_at(site));
            self.wire(site, &[container.wiring, container.advice].concat());
        }
    }

    /// A method that the class path lacks may be overridden, and may call back whatever the project overrides there.
    pub(super) fn call_missing(&mut self, site: Site, member: Member) {
        let program = self.program;
        self.initialize(member.class);
        self.raise(site, Sym::THROWABLE, false);
        if self.flow.activations[site.0].method.is_some_and(|caller| !caller.in_project()) {
            return;
        }
        let types = program.signature(member.descriptor).types.iter().filter_map(Type::class);
        for name in types.chain([member.class]).filter(|name| *name != Sym::OBJECT) {
            self.call_back(site, name, Continuation::Caught);
            for class in
                program.project_subtypes(name).filter(|_| name == member.class || program.class(name).is_none())
            {
                self.wire(site, &implicit::foreign_overrides(program, class));
            }
        }
    }

    pub(super) fn call_bootstrapped(&mut self, site: Site, dynamic: &'p Dynamic) {
        let (handles, names) = implicit::linked_by(self.analyser, dynamic);
        self.raise(site, Sym::THROWABLE, false);
        self.wire(site, &handles);
        self.call_by_name(site, &names);
    }

    fn call_by_name(&mut self, site: Site, names: &[Sym]) {
        for name in names {
            let classes: Vec<&Class> = match *name {
                Sym::INIT => self.classes_named_at(site).into_iter().filter_map(|it| self.program.class(it)).collect(),
                _ => self.analyser.declaring(*name).collect(),
            };
            let methods = classes.into_iter().flat_map(|class| &class.methods).filter(|method| method.name == *name);
            self.wire(site, &methods.collect::<Vec<_>>());
        }
    }

    /// A mapper reads every instance, and builds the classes that its caller names.
    pub(super) fn map(&mut self, site: Site) {
        let (program, mut mapping) = (self.program, Mapping::new(self.program));
        let junction = self.mapped.unwrap_or_else(|| {
            let junction = self.junction();
            self.mapped = Some(junction);
            let known = program.project_classes().filter(|class| self.instantiated.contains(&class.name));
            known.collect::<Vec<_>>().into_iter().for_each(|class| self.map_instance(class));
            junction
        });
        self.link(site, junction, CallKind::Reflection, Continuation::Caught);
        for class in mapping.closure(self.classes_named_at(site)) {
            let methods = [mapping.helpers(class, true), mapping.writers(class)].concat();
            self.wire(site, &methods);
        }
    }

    /// An instance of a library's type may be a serializer that was registered with the mapper.
    pub(super) fn map_instance(&mut self, class: &'p Class) {
        let (program, Some(junction)) = (self.program, self.mapped.filter(|_| class.in_project())) else { return };
        let (mut mapping, mut methods) = (Mapping::new(program), Vec::new());
        if class.origin == Origin::Main {
            methods = [mapping.helpers(class, false), mapping.readers(class)].concat();
        }
        if program.supertypes(class).any(|it| !it.in_jdk && models::is_modelled(program, it.name)) {
            methods.extend(implicit::foreign_overrides(program, class));
        }
        self.wire((junction, 0), &methods);
    }

    /// Reflection on a member that nothing names may call an accessor of any class that has a literal.
    pub(super) fn invoke_unknown(&mut self, site: Site) {
        let junction = self.reflected.unwrap_or_else(|| self.junction());
        self.reflected = Some(junction);
        self.link(site, junction, CallKind::Reflection, Continuation::Caught);
        std::mem::take(&mut self.literals).into_iter().for_each(|class| self.note_literal(class.name));
    }

    pub(super) fn note_literal(&mut self, name: Sym) {
        let Some(class) = self.program.class(name).filter(|class| class.in_project()) else { return };
        let (mapping, Some(junction)) = (Mapping::new(self.program), self.reflected) else {
            return self.literals.push(class);
        };
        self.wire((junction, 0), &[mapping.readers(class), mapping.writers(class)].concat());
    }

    /// A library that is handed a class literal may make that class, as junit-quickcheck makes a generator.
    pub(super) fn make_named(&mut self, site: Site) {
        let program = self.program;
        let named = self.classes_named_at(site).into_iter().filter_map(|name| program.class(name));
        named.filter(|class| class.in_project() && class.is_concrete()).for_each(|class| self.construct(site, class));
    }

    /// The class literals and type tokens in the method of a site.
    fn classes_named_at(&self, site: Site) -> Vec<Sym> {
        let code = self.flow.activations[site.0].method.and_then(|method| method.code.as_ref());
        let names = code.into_iter().flat_map(|code| &code.ops).flat_map(|op| match op {
            Op::Push(Constant::Class(name)) => vec![*name],
            Op::New(name) => {
                self.program.class(*name).map(|it| Mapping::named_by_token(self.program, it)).unwrap_or_default()
            }
            _ => Vec::new(),
        });
        names.collect()
    }
}
