//! The parts that frameworks give to the project's members, by annotations or interfaces.

use propcov_classfile::{Annotation, Class, Method, Program};

use super::MODELS;
use crate::runners::with_meta;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A container assigns the field, or calls the setter or constructor.
    Injected,
    /// The field of a test gets a mock, or one that runs real methods too.
    Mock,
    Spy,
    /// A container calls the method to make an object.
    Factory,
    /// It calls the method on an object that it has made.
    Lifecycle,
    /// It calls the method around the calls of other objects.
    Advice,
    Listener,
    /// A web framework calls the method for a request.
    Handler,
    /// A subclass, or a class that the annotation names, is used only to write, or only to read.
    Serializer,
    Deserializer,
}

impl Role {
    pub(super) fn named(word: &str) -> Option<Role> {
        Some(match word {
            "injected" => Role::Injected,
            "mock" => Role::Mock,
            "spy" => Role::Spy,
            "factory" => Role::Factory,
            "lifecycle" => Role::Lifecycle,
            "advice" => Role::Advice,
            "listener" => Role::Listener,
            "handler" => Role::Handler,
            "serializer" => Role::Serializer,
            "deserializer" => Role::Deserializer,
            _ => return None,
        })
    }

    fn signs(self) -> impl Iterator<Item = &'static str> {
        MODELS.roles.iter().filter(move |(role, _)| *role == self).map(|(_, sign)| *sign)
    }

    /// Whether one of the annotations, or one that they carry, gives this role.
    pub(crate) fn marks(self, program: &Program, annotations: &[Annotation]) -> bool {
        let gives = |annotation: &&Annotation| self.signs().any(|sign| sign == program.text(annotation.class));
        !annotations.is_empty() && with_meta(program, annotations).iter().any(gives)
    }

    /// Whether the class extends one that gives this role.
    pub(crate) fn includes(self, program: &Program, class: &Class) -> bool {
        self.signs().any(|sign| program.is_subtype(class.name, program.sym(sign)))
    }

    /// The project's methods that have this role.
    pub(crate) fn methods(self, program: &Program) -> Vec<&Method> {
        let all = program.project_classes().flat_map(|class| &class.methods);
        let mut methods: Vec<&Method> = all.filter(|method| self.marks(program, &method.annotations)).collect();
        for (interface, name) in self.signs().filter_map(|sign| sign.split_once('#')) {
            let declared = program.project_subtypes(program.sym(interface)).flat_map(|class| &class.methods);
            methods.extend(declared.filter(|method| program.text(method.name) == name && !method.access.is_bridge()));
        }
        methods
    }
}
