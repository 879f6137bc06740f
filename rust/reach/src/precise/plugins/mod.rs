//! What runs without an instruction that the interpreter can read: the test framework, the JDK, libraries that are
//! known by their signatures, reflection and native code. Each file is one such feature. It keeps its state in the
//! heap's cells, and all that belongs to one call in a `ModelCall` or an `Invocation`.

mod assertions;
pub(crate) mod beans;
pub(crate) mod callbacks;
pub(crate) mod containers;
pub(crate) mod entry;
pub(crate) mod generated;
pub(crate) mod handles;
mod hooks;
pub(crate) mod implied;
mod injection;
pub(crate) mod intrinsics;
pub(crate) mod lambdas;
pub(crate) mod mocks;
pub(crate) mod opaque;
pub(crate) mod parametric;
pub(crate) mod proxies;
pub(crate) mod reflection;
mod services;
pub(crate) mod strings;
