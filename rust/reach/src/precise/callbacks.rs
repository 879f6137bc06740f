//! The calls that modelled code makes into analysed code.

use std::rc::Rc;

use propcov_classfile::{Class, Kind, Method, Sym, Type, Variance};
use rustc_hash::FxHashSet;

use super::calls::{Manner, Target};
use super::heap::Cell;
use super::parametric::ModelCall;
use super::solver::Solver;
use super::values::{Obj, Object, Value};
use crate::flow::Sequel;
use crate::models::{self, Implied, Subject};
use crate::types;

/// What is not called on an argument such as a `Collection<? extends E>`, which is there to be read.
const MUTATORS: [&str; 9] = ["add*", "remove*", "retainAll", "clear", "set*", "put*", "replace*", "sort", "compute*"];

/// The types in which an assertion takes its message.
const MESSAGES: [&str; 2] = ["java/lang/String", "java/util/function/Supplier"];

/// An object's class, and how modelled code takes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Handed<'p> {
    class: &'p Class,
    view: &'p Class,
    /// It answers every abstract method, as a lambda or proxy does.
    all_abstract: bool,
    /// The code may cast it to any modelled interface below the view.
    downcast: bool,
}

impl<'p> Solver<'_, 'p> {
    /// Calls what the objects override of the type that modelled code takes them as.
    pub(super) fn call_back(
        &mut self,
        call: &mut ModelCall<'_, 'p>,
        value: Value,
        view: &'p Class,
        ty: &Type,
        depth: u8,
    ) {
        let mut groups: Vec<(&Method, Vec<Obj>)> = Vec::new();
        for obj in self.values.objects(value).iter().copied() {
            let (class, all_abstract) = match self.values.object(obj) {
                Object::Made(class, _) => (class, false),
                Object::Any(_) => (self.values.class(obj).unwrap_or(view), false),
                Object::Lambda(interface, _) => (interface, true),
                Object::Proxy(_) | Object::Mock(_) => (view, true),
                _ => continue,
            };
            self.values.steps += 1;
            for method in self.overridden(Handed { class, view, all_abstract, downcast: call.effects.open }).iter() {
                match groups.iter_mut().find(|(own, _)| own == method) {
                    Some((_, objects)) => objects.push(obj),
                    None => groups.push((method, vec![obj])),
                }
            }
        }
        let is_read_only = matches!(ty, Type::Class(_, arguments) if !arguments.is_empty() && arguments.iter().all(|a| a.variance == Variance::Extends));
        for (method, objects) in groups {
            if !is_read_only || !MUTATORS.iter().any(|glob| models::matches(glob, self.program.text(method.name))) {
                let receivers = self.values.set(objects);
                self.call_back_method(call, receivers, method, ty, depth);
            }
        }
    }

    fn overridden(&mut self, handed @ Handed { class, view, all_abstract, downcast }: Handed<'p>) -> Rc<[&'p Method]> {
        if let Some(known) = self.memo.callbacks.get(&handed) {
            return Rc::clone(known);
        }
        // What a class inherits from `AbstractList` calls `get`, though it is taken as a mere `Iterable`.
        let program = self.program;
        let narrower = program.supertypes(class).filter(|own| program.is_subtype(own.name, view.name));
        let narrower: Vec<&Class> =
            narrower.filter(|own| (downcast || !own.access.is_interface()) && self.is_modelled(own)).collect();
        let mut methods: Vec<&Method> = Vec::new();
        let declaring = [view].into_iter().chain(narrower).flat_map(|view| program.supertypes(view));
        for declaring in declaring.filter(|declaring| declaring.name != Sym::OBJECT) {
            let open = declaring.methods.iter().filter(|method| {
                !method.access.is_static() && !method.access.is_private() && !method.access.is_synthetic()
            });
            for method in
                open.filter(|method| method.name != Sym::INIT && self.program.is_subtype(class.name, declaring.name))
            {
                let selected = self.program.select(class, method);
                let is_own = if all_abstract { selected.access.is_abstract() } else { self.is_analysed(selected) };
                // `Comparator` and the collections declare `equals` again, though nobody calls it for that reason.
                let of_object =
                    self.program.class(Sym::OBJECT).and_then(|object| object.method(method.name, method.descriptor));
                let is_redeclared = of_object.is_some() && self.program.text(method.name) != "toString";
                if is_own
                    && !is_redeclared
                    && !methods.iter().any(|known| (known.name, known.descriptor) == (method.name, method.descriptor))
                {
                    methods.push(method);
                }
            }
        }
        Rc::clone(self.memo.callbacks.entry(handed).or_insert(methods.into()))
    }

    fn call_back_method(
        &mut self,
        call: &mut ModelCall<'_, 'p>,
        receivers: Value,
        method: &'p Method,
        ty: &Type,
        depth: u8,
    ) -> Option<()> {
        let parameters = self.program.class(method.class).map_or(&[][..], |class| self.program.type_parameters(class));
        let as_declaring =
            self.program.arguments_as(ty, method.class).map(|arguments| Type::Class(method.class, arguments));
        let as_declaring =
            as_declaring.or_else(|| Some(types::narrowed(self.program, self.program.class(method.class)?, ty)));
        let Some(Type::Class(_, given)) = as_declaring else { return None };
        let binding = |name| {
            let argument =
                parameters.iter().position(|parameter| parameter.name == name).and_then(|position| given.get(position));
            Some(argument.map_or(Type::raw(Sym::OBJECT), |argument| argument.ty.clone()))
        };
        let (signature, erased) = (self.program.generic_signature(method), self.program.signature(method.descriptor));
        let mut arguments = vec![receivers];
        for (parameter, erased) in signature.types.iter().zip(&erased.types) {
            let value = self.produce(call, &parameter.substitute(&binding), depth + 1);
            // A framework passes its generators' values on, and those are null only if the user made them so.
            let may_be_null = call.effects.nulls && !(call.effects.open && call.effects.known);
            let value = if may_be_null { self.values.or_null(value) } else { value };
            arguments.push(self.adapt(value, erased, erased).some()?);
        }
        let result = self.call_virtual(method, &arguments, call.manner);
        let wanted = signature.result.substitute(&binding);
        self.absorb(call, result, &wanted, depth + 1);
        Some(())
    }

    pub(super) fn make_implied_calls(&mut self, call: &mut ModelCall<'_, 'p>) {
        let signature = self.program.generic_signature(call.method);
        let comparators: Vec<Value> = call
            .arguments
            .iter()
            .zip(&signature.types)
            .filter(|(_, ty)| ty.class().is_some_and(|class| self.program.text(class) == "java/util/Comparator"))
            .map(|(value, _)| *value)
            .collect();
        let has_comparator = comparators.iter().any(|value| !self.values.may_be_null(*value));
        if call.method.name == Sym::INIT
            && self
                .program
                .class(call.method.class)
                .is_some_and(|class| !self.program.type_parameters(class).is_empty())
        {
            let flag = self.values.boolean(!has_comparator, has_comparator);
            self.values.objects(call.receiver).iter().for_each(|obj| self.write(Cell::Flag(*obj), flag));
        }
        for (implied, subjects) in &std::sync::Arc::clone(&call.effects).implied {
            if *implied == Implied::CompareTo && (has_comparator || self.all_have_comparators(call)) {
                continue;
            }
            if subjects[..] == [Subject::Pair] {
                let is_compared = |ty: &Type| {
                    ty.kind() == Some(Kind::Reference)
                        && !ty.class().is_some_and(|class| MESSAGES.contains(&self.program.text(class)))
                };
                let mut compared = call.arguments.iter().zip(&signature.types).filter(|(_, ty)| is_compared(ty));
                if let (Some((first, _)), Some((second, _))) = (compared.next(), compared.next()) {
                    self.imply_with(*implied, *first, *second, Manner { sequel: Sequel::Ordinary, ..call.manner });
                }
                continue;
            }
            let values = subjects.iter().map(|subject| self.subject(call, *subject)).collect();
            let value = self.values.union_all(values);
            let sequel = match implied {
                Implied::Describe => Sequel::Doomed,
                _ if call.effects.on_failure => Sequel::Ordinary,
                _ => call.manner.sequel,
            };
            self.imply(*implied, value, Manner { sequel, ..call.manner });
        }
    }

    fn all_have_comparators(&mut self, call: &ModelCall<'_, 'p>) -> bool {
        let (receivers, yes) = (self.values.objects(call.receiver), self.values.boolean(false, true));
        !receivers.is_empty()
            && self.program.text(call.method.name) != "sort"
            && receivers.iter().all(|obj| self.read(Cell::Flag(*obj)) == yes)
    }

    fn subject(&mut self, call: &ModelCall<'_, 'p>, subject: Subject) -> Value {
        let signature = self.program.generic_signature(call.method);
        let is_untyped = |ty: &Type| {
            let element = if let Type::Array(element) = ty { element } else { ty };
            matches!(element, Type::Variable(_) | Type::Class(Sym::OBJECT, _))
        };
        let arguments =
            call.arguments.iter().zip(&signature.types).filter(|(_, ty)| ty.kind() == Some(Kind::Reference));
        let values: Vec<Value> = match subject {
            Subject::Receiver => vec![call.receiver],
            Subject::Arguments | Subject::Pair => arguments.map(|(value, _)| *value).collect(),
            Subject::First => arguments.take(1).filter(|(_, ty)| is_untyped(ty)).map(|(value, _)| *value).collect(),
            Subject::Untyped => arguments.filter(|(_, ty)| is_untyped(ty)).map(|(value, _)| *value).collect(),
            Subject::Escaped => vec![self.anything()],
            Subject::Variable(name) => vec![self.variable(call, self.program.sym(name))],
        };
        self.values.union_all(values)
    }

    /// The objects of a value, and all that arrays and modelled containers among them hold, to any depth.
    pub(super) fn with_contents(&mut self, value: Value, class: Sym) -> Value {
        let (mut all, mut open) = (Vec::new(), vec![value]);
        let (mut seen_values, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while let Some(value) = open.pop() {
            if !seen_values.insert(value) {
                continue;
            }
            let value = self.with_escaped(value, class);
            all.push(value);
            for obj in self.values.objects(value).iter().copied() {
                let may_hold = match self.values.object(obj) {
                    Object::Made(class, _) => class.superclass != Some(Sym::OBJECT),
                    Object::Modelled { birth, .. } => birth.is_some(),
                    object => matches!(object, Object::Array(..) | Object::Opaque(_)),
                };
                if may_hold && seen.insert(obj) {
                    open.push(self.everything_in(obj));
                }
            }
        }
        self.values.union_all(all)
    }

    /// Calls `equals`, `hashCode`, `toString` or `compareTo` on everything in a value, with any of it as the argument.
    pub(super) fn imply(&mut self, implied: Implied, value: Value, manner: Manner) {
        self.imply_with(implied, value, value, manner);
    }

    /// The same, with an argument from everything in `others`.
    pub(super) fn imply_with(&mut self, implied: Implied, value: Value, others: Value, manner: Manner) {
        if value == Value::NOTHING || others == Value::NOTHING {
            return;
        }
        let Some(method) = implied.method().and_then(|method| types::method(self.program, method)) else {
            return self.map_beans(value);
        };
        let all = self.with_contents(value, method.class);
        let others = if others == value { all } else { self.with_contents(others, method.class) };
        let other = match implied {
            Implied::Equals => Some(others),
            Implied::CompareTo => Some(self.values.non_null(others)),
            _ => None,
        };
        for (target, receivers) in self.targets(all, method).iter().copied() {
            let receivers = match target {
                // What an analysed class inherits from a modelled one may call what it overrides.
                Target::Model(..) if self.nesting <= 1 && implied != Implied::CompareTo => self
                    .values
                    .filter(receivers, |values, obj| matches!(values.object(obj), Object::Made(..) | Object::Any(_))),
                Target::Code(_) | Target::Proxy => receivers,
                _ => Value::NOTHING,
            };
            if receivers != Value::NOTHING {
                self.nesting += 1;
                self.call_target(target, method, &[receivers].into_iter().chain(other).collect::<Vec<_>>(), manner);
                self.nesting -= 1;
            }
        }
    }
}
