//! Answers that one fixpoint needs many times, and that do not change as it grows.

use std::rc::Rc;
use std::sync::Arc;

use propcov_classfile::{Class, Field, Member, Method, Sym};
use rustc_hash::FxHashMap;

use super::callbacks::Handed;
use super::calls::{Target, Targets};
use super::casts::Sorted;
use super::solver::Layout;
use super::values::{Obj, TypeId, Value};
use crate::models::Effects;

#[derive(Default)]
pub(super) struct Memo<'p> {
    pub layouts: FxHashMap<&'p Method, Rc<Layout>>,
    pub modelled: FxHashMap<&'p Class, bool>,
    pub effects: FxHashMap<(Sym, &'p Method), Arc<Effects>>,
    pub fields: FxHashMap<&'p Class, Rc<[&'p Field]>>,
    pub resolved_methods: FxHashMap<Member, Option<&'p Method>>,
    pub resolved_fields: FxHashMap<Member, Option<&'p Field>>,
    pub targets: FxHashMap<(Value, &'p Method), Targets<'p>>,
    pub target_of: FxHashMap<(Obj, &'p Method), Option<Target<'p>>>,
    pub sorted: FxHashMap<(Value, Sym), Sorted>,
    pub unknowns: FxHashMap<(TypeId, bool), Value>,
    pub field_types: FxHashMap<(Option<TypeId>, &'p Field), TypeId>,
    pub callbacks: FxHashMap<Handed<'p>, Rc<[&'p Method]>>,
}
