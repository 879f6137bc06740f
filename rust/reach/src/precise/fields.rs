//! Fields, statics and the initialization of classes.

use propcov_classfile::{Field, Kind, Member, Sym, Type};

use super::frame::Frame;
use super::heap::{Cell, Drain};
use super::ints::Ints;
use super::solver::{Site, Solver};
use super::values::{Birth, Obj, Object, Shape, Value};
use crate::types;

impl<'p> Solver<'_, 'p> {
    /// Runs the static initializers of a class and its supertypes, once.
    pub(super) fn initialize(&mut self, name: Sym) {
        if !self.initialized.insert(name) {
            return;
        }
        let Some(class) = self.program.class(name) else { return self.missing.push(name) };
        class.superclass.iter().chain(&class.interfaces).for_each(|supertype| self.initialize(*supertype));
        if let Some(method) = class.method(Sym::CLINIT, Sym::NO_ARGUMENTS).filter(|method| self.is_analysed(method)) {
            let instance = self.new_instance(Some(method));
            self.initializers.push(instance.0 as usize);
            let frame = self.entry_frame(method, &[]);
            self.flow_to(Site { instance, at: 0 }, frame);
        }
    }

    /// The result of a `new`.
    pub(super) fn allocate(&mut self, name: Sym) -> Value {
        self.initialize(name);
        match self.program.class(name) {
            None => self.values.opaque(&Type::raw(name)),
            Some(class) if !self.is_modelled(class) => self.newborn(class),
            Some(class) => {
                let is_plain = class.access.is_final() && self.is_plain(name);
                let birth = Some(Birth { site: self.here, by: None, depth: 0 });
                let birth = birth.filter(|_| !is_plain && !self.program.is_subtype(name, Sym::THROWABLE));
                self.values.one(Object::Modelled { class, birth, exact: true })
            }
        }
    }

    fn resolve_field(&mut self, member: Member) -> Option<&'p Field> {
        let field = *self.memo.resolved_fields.entry(member).or_insert_with(|| self.program.resolve_field(member));
        if field.is_none() {
            self.initialize(member.class);
        }
        field
    }

    fn is_tracked(&mut self, field: &'p Field) -> bool {
        self.program.class(field.class).is_some_and(|class| !self.is_modelled(class))
    }

    pub(super) fn get_static(&mut self, frame: &mut Frame, member: Member) -> Option<()> {
        let ty = self.program.type_of(member.descriptor);
        let value = match self.resolve_field(member) {
            Some(field) => self.static_value(field),
            None => self.unknown_or_null(ty),
        };
        frame.push(ty.kind()?, value.some()?);
        Some(())
    }

    pub(super) fn static_value(&mut self, field: &'p Field) -> Value {
        self.initialize(field.class);
        let ty = self.program.generic_type(field);
        if let Some(constant) = field.constant.filter(|_| field.access.is_final()) {
            return self.constant(constant).1;
        } else if !self.is_tracked(field) {
            return self.modelled_static(field, ty);
        }
        let value = self.read(Cell::Static(field));
        // Other tests share the JVM, and may have left anything in a field that the project assigns.
        if self.unstable.contains(field) || self.analyser.is_reassigned(field) {
            let any = self.unknown_or_null(ty);
            self.drain(Cell::Static(field), Drain::Escape);
            return self.values.union(value, any);
        }
        let is_initialized = field.access.is_final() || self.analyser.is_set_by_initializer(field);
        if !is_initialized {
            let default =
                field.constant.map(|constant| self.constant(constant).1).unwrap_or_else(|| self.default_of(ty));
            return self.values.union(value, default);
        } else if value == Value::NOTHING {
            self.awaited.push(Cell::Static(field));
        }
        value
    }

    fn modelled_static(&mut self, field: &'p Field, ty: &Type) -> Value {
        let Some(class) = self.program.class(field.class) else { return self.unknown_or_null(ty) };
        let mut constants = class.fields.iter().filter(|field| field.access.is_enum());
        match (
            constants.position(|constant| constant == field),
            self.program.text(field.class),
            self.program.text(field.name),
        ) {
            (Some(ordinal), ..) => self.values.one(Object::Constant(class, ordinal as u32)),
            (_, "java/lang/Boolean", name @ ("TRUE" | "FALSE")) => {
                let truth = self.values.boolean(name == "FALSE", name == "TRUE");
                self.boxed(truth, b'Z')
            }
            _ if class.in_jdk && ty.class().is_some_and(|name| self.is_plain(name)) => {
                self.values.modelled(ty.class().unwrap_or(Sym::OBJECT))
            }
            _ => {
                let any = self.unknown_result(ty);
                if class.in_jdk { any } else { self.values.or_null(any) }
            }
        }
    }

    /// Whether a class has no type parameters, and so holds nothing of the user's.
    fn is_plain(&self, class: Sym) -> bool {
        self.program.class(class).is_some_and(|class| self.program.type_parameters(class).is_empty())
    }

    /// Nothing more can run, so the cells that still wait for their one write will not get it in time.
    pub(super) fn stop_waiting(&mut self) {
        let (statics, cases): (Vec<Cell>, Vec<Cell>) =
            std::mem::take(&mut self.awaited).into_iter().partition(|cell| matches!(cell, Cell::Static(_)));
        let statics: Vec<Cell> = statics.into_iter().filter(|cell| self.peek(*cell) == Value::NOTHING).collect();
        // An initializer that waits for a static may yet fill a switch's table.
        let (now, later) = if statics.is_empty() { (cases, Vec::new()) } else { (statics, cases) };
        self.awaited = later;
        for cell in now {
            let value = match cell {
                Cell::Static(field) if field.access.is_enum() => self
                    .program
                    .class(field.class)
                    .map_or(Value::NULL, |class| self.values.opaque(&Type::raw(class.name))),
                Cell::Static(field) => self.unknown_or_null(self.program.generic_type(field)),
                _ if self.peek(cell) == Value::NOTHING => self.values.of_ints(Ints::of(0)),
                _ => Value::NOTHING,
            };
            self.write(cell, value);
        }
    }

    pub(super) fn put_static(&mut self, frame: &mut Frame, member: Member) -> Option<()> {
        let value = frame.pop(self.program.type_of(member.descriptor).kind()?)?.value;
        let value = self.publish_in(frame, value);
        match self.resolve_field(member).filter(|field| self.is_tracked(field)) {
            Some(field) => {
                self.initialize(field.class);
                self.write(Cell::Static(field), value);
            }
            None => self.escape(value),
        }
        Some(())
    }

    pub(super) fn get_field(&mut self, frame: &mut Frame, member: Member) -> Option<()> {
        let (owners, ty) = (self.dereference(frame)?, self.program.type_of(member.descriptor));
        let value = match self.resolve_field(member) {
            Some(field) => self.field_value(owners, field),
            None => self.unknown_or_null(ty),
        };
        frame.push(ty.kind()?, value.some()?);
        Some(())
    }

    /// The place of a field in a young object's state.
    fn position(&mut self, obj: Obj, field: &'p Field) -> Option<usize> {
        self.fields_of(self.values.class(obj)?).iter().position(|own| *own == field)
    }

    pub(super) fn field_value(&mut self, owners: Value, field: &'p Field) -> Value {
        let is_tracked = self.is_tracked(field);
        let is_stable = is_tracked && !self.unstable.contains(field);
        let (mut all, mut unknown_owners) = (Vec::new(), Vec::new());
        for obj in self.values.objects(owners).iter().copied() {
            let ty = match (self.values.object(obj), self.values.shape(owners).clone()) {
                (Object::Made(..), shape) if is_tracked => {
                    all.push(match shape {
                        Shape::Young(_, state) => {
                            self.position(obj, field).map_or(Value::NOTHING, |position| state[position])
                        }
                        _ => self.read(Cell::Field(obj, field)),
                    });
                    if is_stable {
                        continue;
                    }
                    None
                }
                (Object::Null, _) => continue,
                (Object::Any(ty) | Object::Opaque(ty), _) => Some(ty),
                _ => None,
            };
            if !unknown_owners.contains(&ty.filter(|_| field.signature.is_some())) {
                unknown_owners.push(ty.filter(|_| field.signature.is_some()));
            }
        }
        for ty in unknown_owners {
            let closed = self.memo.field_types.get(&(ty, field)).copied().unwrap_or_else(|| {
                let owner = ty.map_or(Type::raw(field.class), |ty| (*self.values.ty(ty)).clone());
                let closed = self.values.type_id(&types::closed_in(
                    self.program,
                    self.program.generic_type(field),
                    &owner,
                    field.class,
                ));
                self.memo.field_types.insert((ty, field), closed);
                closed
            });
            all.push(self.unknown_or_null(&self.values.ty(closed)));
        }
        self.values.union_all(all)
    }

    pub(super) fn put_field(&mut self, frame: &mut Frame, member: Member) -> Option<()> {
        let kind = self.program.type_of(member.descriptor).kind()?;
        let value = self.publish_in(frame, frame.peek(kind.slots() - 1)?);
        frame.pop(kind)?;
        let owners = self.dereference(frame)?;
        let Some(field) = self.resolve_field(member) else {
            self.escape(value);
            return Some(());
        };
        if let Shape::Young(obj, state) = self.values.shape(owners).clone()
            && let Some(position) = self.position(obj, field)
        {
            let mut state = state.to_vec();
            state[position] = value;
            frame.replace(owners, self.values.intern(Shape::Young(obj, state.into())));
            if kind == Kind::Reference && self.unstable.contains(field) {
                self.escape(value);
            }
        } else {
            self.set_field(owners, field, value);
        }
        Some(())
    }

    pub(super) fn set_field(&mut self, owners: Value, field: &'p Field, value: Value) {
        let is_tracked = self.is_tracked(field);
        let mut is_lost = !is_tracked || self.unstable.contains(field);
        let owners = if self.young(owners).is_some() { owners } else { self.with_escaped(owners, field.class) };
        for obj in self.values.objects(owners).iter().copied() {
            match self.values.object(obj) {
                Object::Made(..) if is_tracked => self.write(Cell::Field(obj, field), value),
                Object::Null => {}
                _ => is_lost = true,
            }
        }
        if is_lost {
            self.escape(value);
        }
    }
}
