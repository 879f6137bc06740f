//! A class and its members, as far as reachability needs them.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::{Code, Constant, Origin, Sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access(pub(crate) u16);

macro_rules! flags {
    ($($test:ident = $bit:literal,)*) => {
        impl Access { $(pub fn $test(self) -> bool { self.0 & $bit != 0 })* }
    };
}

flags! {
    is_public = 0x0001,
    is_private = 0x0002,
    is_protected = 0x0004,
    is_static = 0x0008,
    is_final = 0x0010,
    is_bridge = 0x0040,
    is_native = 0x0100,
    is_interface = 0x0200,
    is_abstract = 0x0400,
    is_synthetic = 0x1000,
    is_enum = 0x4000,
}

/// An annotation with the strings and classes among its values, nested ones too.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub class: Sym,
    pub strings: Vec<Sym>,
    pub classes: Vec<Sym>,
}

#[derive(Debug)]
pub struct Class {
    /// The internal name: `com/acme/Hex$Digit`.
    pub name: Sym,
    pub origin: Origin,
    /// JDK classes are libraries whose methods carry no code, until `Program::code` asks for it.
    pub in_jdk: bool,
    pub access: Access,
    pub superclass: Option<Sym>,
    pub interfaces: Vec<Sym>,
    pub signature: Option<Sym>,
    pub source_file: Option<Sym>,
    /// The class whose instance encloses this one's, if it is a non-static member class.
    pub outer: Option<Sym>,
    /// Its non-static member classes.
    pub inner: Vec<Sym>,
    pub sealed: bool,
    pub annotations: Vec<Annotation>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub(crate) ancestors: OnceLock<Vec<Sym>>,
    /// For a class of the JDK, its methods once more, with their code.
    pub(crate) with_code: OnceLock<Vec<Method>>,
}

#[derive(Debug)]
pub struct Field {
    pub class: Sym,
    pub name: Sym,
    pub descriptor: Sym,
    pub signature: Option<Sym>,
    pub access: Access,
    pub constant: Option<Constant>,
    pub annotations: Vec<Annotation>,
}

#[derive(Debug)]
pub struct Method {
    pub class: Sym,
    pub origin: Origin,
    pub name: Sym,
    pub descriptor: Sym,
    pub signature: Option<Sym>,
    pub access: Access,
    pub throws: Vec<Sym>,
    pub annotations: Vec<Annotation>,
    /// Annotations by parameter position, those inside a parameter's type included.
    pub parameter_annotations: Vec<(usize, Annotation)>,
    pub code: Option<Code>,
}

impl Class {
    pub fn method(&self, name: Sym, descriptor: Sym) -> Option<&Method> {
        self.methods.iter().find(|method| method.name == name && method.descriptor == descriptor)
    }

    pub fn is_concrete(&self) -> bool {
        !self.access.is_abstract() && !self.access.is_interface()
    }

    pub fn in_project(&self) -> bool {
        self.origin != Origin::Library
    }
}

impl Method {
    pub fn in_project(&self) -> bool {
        self.origin != Origin::Library
    }
}

/// A program holds each member once, so its address is its identity.
macro_rules! identified_by_address {
    ($($member:ty),*) => {$(
        impl PartialEq for $member {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }
        impl Eq for $member {}
        impl Hash for $member {
            fn hash<H: Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }
    )*};
}

identified_by_address!(Class, Field, Method);
