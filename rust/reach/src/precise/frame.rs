//! Frames, and the young objects that live in them.
//!
//! An object is young from its `new` until anything but a frame could refer to it. Its fields travel with the
//! reference, into callees and back, so an assignment replaces the old value: a constructor hides the defaults, and a
//! builder's setter hides the initial value. Publishing writes the fields to the heap, where cells only grow.

use std::rc::Rc;

use propcov_classfile::{Class, Field, Kind};

use super::heap::Cell;
use super::solver::{Site, Solver};
use super::values::{Obj, Object, Shape, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    pub(super) value: Value,
    /// The slot of the local variable that this is a copy of, so that a branch on it can narrow the variable.
    pub(super) origin: Option<u32>,
}

/// The arguments as the caller will find them afterwards, then the local variables, then the operand stack.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) slots: Vec<Slot>,
}

impl From<Value> for Slot {
    fn from(value: Value) -> Slot {
        Slot { value, origin: None }
    }
}

impl Frame {
    pub(super) fn of(values: impl IntoIterator<Item = Value>) -> Frame {
        Frame { slots: values.into_iter().map(Slot::from).collect() }
    }

    pub(super) fn push(&mut self, kind: Kind, slot: impl Into<Slot>) {
        self.slots.push(slot.into());
        if kind.slots() == 2 {
            self.slots.push(Value::NOTHING.into());
        }
    }

    pub(super) fn pop(&mut self, kind: Kind) -> Option<Slot> {
        if kind.slots() == 2 {
            self.slots.pop();
        }
        self.slots.pop().filter(|slot| slot.value != Value::NOTHING)
    }

    /// The value of the slot that lies this far below the top.
    pub(super) fn peek(&self, depth: usize) -> Option<Value> {
        Some(self.slots.iter().rev().nth(depth)?.value)
    }

    pub(super) fn store(&mut self, index: usize, value: Value) -> Option<()> {
        *self.slots.get_mut(index)? = value.into();
        self.slots.iter_mut().filter(|slot| slot.origin == Some(index as u32)).for_each(|slot| slot.origin = None);
        Some(())
    }

    /// Records what has been learnt of the variable that a value came from.
    pub(super) fn narrow(&mut self, slot: Slot, value: Value) {
        if let Some(variable) = slot.origin.and_then(|origin| self.slots.get_mut(origin as usize)) {
            variable.value = value;
        }
    }

    pub(super) fn replace(&mut self, old: Value, new: Value) {
        self.slots.iter_mut().filter(|slot| slot.value == old).for_each(|slot| slot.value = new);
    }
}

impl<'p> Solver<'_, 'p> {
    /// The instance fields that analysed classes give a class.
    pub(super) fn fields_of(&mut self, class: &'p Class) -> Rc<[&'p Field]> {
        if let Some(fields) = self.memo.fields.get(class) {
            return Rc::clone(fields);
        }
        let analysed: Vec<&Class> = self.program.superclasses(class).filter(|class| !self.is_modelled(class)).collect();
        let fields: Rc<[&Field]> =
            analysed.iter().flat_map(|class| &class.fields).filter(|field| !field.access.is_static()).collect();
        self.memo.fields.insert(class, Rc::clone(&fields));
        fields
    }

    pub(super) fn young(&self, value: Value) -> Option<Obj> {
        if let Shape::Young(obj, _) = self.values.shape(value) { Some(*obj) } else { None }
    }

    /// A new instance, made here, with its fields at their defaults.
    pub(super) fn newborn(&mut self, class: &'p Class) -> Value {
        let site = if self.effort.tells_sites_apart || class.access.is_enum() { self.here } else { Site::ANYWHERE };
        let obj = self.values.obj(Object::Made(class, site));
        let defaults =
            self.fields_of(class).iter().map(|field| self.default_of(self.program.type_of(field.descriptor))).collect();
        self.values.intern(Shape::Young(obj, defaults))
    }

    /// Makes room for a young value that comes into a frame: an older instance from the same site is young no more.
    pub(super) fn welcome(&mut self, frame: &mut Frame, value: Value) {
        let Some(obj) = self.young(value) else { return };
        if let Some(older) = frame.slots.iter().find(|slot| self.young(slot.value) == Some(obj)) {
            self.publish_in(frame, older.value);
        }
    }

    /// The value as the heap knows it. No frame may go on to use the young one.
    pub(super) fn publish(&mut self, value: Value) -> Value {
        let Shape::Young(obj, state) = self.values.shape(value).clone() else { return value };
        if let Some(class) = self.values.class(obj).filter(|_| self.published.insert(value)) {
            for (field, value) in self.fields_of(class).iter().zip(state.iter()) {
                self.write(Cell::Field(obj, field), *value);
            }
        }
        self.values.alone(obj)
    }

    pub(super) fn publish_in(&mut self, frame: &mut Frame, value: Value) -> Value {
        let published = self.publish(value);
        if published != value {
            frame.replace(value, published);
        }
        published
    }

    /// Joins `incoming` into `frame`, and tells whether that changed it.
    pub(super) fn merge(&mut self, frame: &mut Frame, mut incoming: Frame, widen: bool) -> bool {
        if frame.slots == incoming.slots {
            return false;
        }
        let (before, size) = (frame.slots.clone(), frame.slots.len().min(incoming.slots.len()));
        self.values.steps += size as u64 / 8;
        while let Some(index) =
            (0..size).find(|index| self.clash(frame.slots[*index].value, incoming.slots[*index].value))
        {
            let (own, other) = (frame.slots[index].value, incoming.slots[index].value);
            self.publish_in(frame, own);
            self.publish_in(&mut incoming, other);
        }
        for (slot, other) in frame.slots.iter_mut().zip(incoming.slots) {
            slot.origin = slot.origin.filter(|_| slot.origin == other.origin);
            slot.value = self.join(slot.value, other.value, widen);
        }
        frame.slots != before
    }

    /// Whether a young object meets another reference, and so can no longer be told apart.
    fn clash(&self, a: Value, b: Value) -> bool {
        match (self.values.shape(a), self.values.shape(b)) {
            (Shape::Young(a, _), Shape::Young(b, _)) => a != b,
            (Shape::Young(..), Shape::Objects(_)) | (Shape::Objects(_), Shape::Young(..)) => true,
            _ => false,
        }
    }

    fn join(&mut self, a: Value, b: Value, widen: bool) -> Value {
        if a == b {
            return a;
        }
        match (self.values.shape(a).clone(), self.values.shape(b).clone()) {
            (Shape::Young(obj, a), Shape::Young(_, b)) => {
                let state = a.iter().zip(b.iter()).map(|(a, b)| self.join(*a, *b, widen)).collect();
                self.values.intern(Shape::Young(obj, state))
            }
            (Shape::Ints(_), Shape::Ints(_)) if widen => self.values.widened(a, b),
            (Shape::Ints(_), Shape::Ints(_))
            | (Shape::Real(_), Shape::Real(_))
            | (Shape::Objects(_), Shape::Objects(_)) => self.values.union(a, b),
            // The verifier lets no code use a slot that holds different kinds on two paths.
            _ => Value::NOTHING,
        }
    }
}
