//! Answers about values that one fixpoint needs many times, and that do not change as it grows.

use std::rc::Rc;

use propcov_classfile::{Field, Method, Sym};
use rustc_hash::FxHashMap;

use super::call_graph::NodeId;
use super::calls::{Target, Targets};
use super::casts::Partition;
use super::plugins::callbacks::TakenAs;
use super::values::{Obj, Source, TypeId, Value};

#[derive(Default)]
pub(crate) struct Memo<'p> {
    pub targets: FxHashMap<(Value, &'p Method), Targets<'p>>,
    pub target_of: FxHashMap<(Obj, &'p Method), Option<Target<'p>>>,
    pub partitions: FxHashMap<(Value, Sym), Partition>,
    pub unknowns: FxHashMap<(TypeId, Source), Value>,
    pub field_types: FxHashMap<(Option<TypeId>, &'p Field), TypeId>,
    pub constructors: FxHashMap<&'p Method, NodeId>,
    pub callbacks: FxHashMap<TakenAs<'p>, Rc<[&'p Method]>>,
}
