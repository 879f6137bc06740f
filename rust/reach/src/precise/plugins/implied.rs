//! The calls that no signature announces: `equals`, `hashCode`, `toString` and `compareTo` on all that a value holds.

use std::sync::Arc;

use propcov_classfile::{Class, Kind, Sym, Type};
use rustc_hash::FxHashSet;

use super::callbacks::COLLECTIONS;
use super::parametric::{self, ModelCall};
use super::{assertions, beans, containers, opaque};
use crate::flow::Continuation;
use crate::models::{Implied, Subject};
use crate::precise::calls::{Invocation, Target};
use crate::precise::heap::Cell;
use crate::precise::solver::Solver;
use crate::precise::values::{Object, Source, Value};
use crate::types;

/// The containers that are equal just if their elements are, one by one. A set also compares elements that differ.
const SEQUENCES: [&str; 2] = ["java/util/List", "java/util/Optional"];

/// The types in which an assertion takes its message.
const MESSAGES: [&str; 2] = ["java/lang/String", "java/util/function/Supplier"];

pub(crate) fn make_implied_calls<'p>(solver: &mut Solver<'_, 'p>, call: &mut ModelCall<'_, 'p>) {
    let signature = solver.program.generic_signature(call.method);
    let comparators: Vec<Value> = call
        .arguments
        .iter()
        .zip(&signature.types)
        .filter(|(_, ty)| ty.class().is_some_and(|class| solver.program.text(class) == "java/util/Comparator"))
        .map(|(value, _)| *value)
        .collect();
    let has_comparator = comparators.iter().any(|value| !solver.values.may_be_null(*value));
    if call.method.name == Sym::INIT
        && solver
            .program
            .class(call.method.class)
            .is_some_and(|class| !solver.program.type_parameters(class).is_empty())
    {
        let flag = solver.values.boolean(!has_comparator, has_comparator);
        solver.values.objects(call.receiver).iter().for_each(|obj| solver.write(Cell::Flag(*obj), flag));
    }
    for (implied, subjects) in &Arc::clone(&call.effects).implied {
        if *implied == Implied::CompareTo && (has_comparator || all_have_comparators(solver, call)) {
            continue;
        }
        if subjects[..] == [Subject::Expected] {
            let (actual, invocation) = (assertions::actual(solver, call.receiver), call.comparing);
            call.arguments
                .first()
                .into_iter()
                .for_each(|expected| imply_with(solver, *implied, actual, *expected, invocation));
            continue;
        } else if subjects[..] == [Subject::Pair] {
            let is_compared = |ty: &Type| {
                ty.kind() == Some(Kind::Reference)
                    && !ty.class().is_some_and(|class| MESSAGES.contains(&solver.program.text(class)))
            };
            let mut compared = call.arguments.iter().zip(&signature.types).filter(|(_, ty)| is_compared(ty));
            if let (Some((first, _)), Some((second, _))) = (compared.next(), compared.next()) {
                imply_with(
                    solver,
                    *implied,
                    *first,
                    *second,
                    Invocation { junction: call.invocation.junction, ..call.comparing },
                );
            }
            continue;
        }
        let values = subjects.iter().map(|subject| value_of(solver, call, *subject)).collect();
        let value = solver.values.union_all(values);
        let continuation = match implied {
            Implied::Describe => Continuation::Fails,
            Implied::Equals => call.comparing.continuation,
            _ if call.effects.on_failure => Continuation::Ordinary,
            _ => call.invocation.continuation,
        };
        imply(solver, *implied, value, Invocation { continuation, ..call.invocation });
    }
}

fn all_have_comparators<'p>(solver: &mut Solver<'_, 'p>, call: &ModelCall<'_, 'p>) -> bool {
    let (receivers, yes) = (solver.values.objects(call.receiver), solver.values.boolean(false, true));
    !receivers.is_empty()
        && solver.program.text(call.method.name) != "sort"
        && receivers.iter().all(|obj| solver.read(Cell::Flag(*obj)) == yes)
}

pub(super) fn value_of<'p>(solver: &mut Solver<'_, 'p>, call: &ModelCall<'_, 'p>, subject: Subject) -> Value {
    let signature = solver.program.generic_signature(call.method);
    let is_untyped = |ty: &Type| {
        let element = if let Type::Array(element) = ty { element } else { ty };
        matches!(element, Type::Variable(_) | Type::Class(Sym::OBJECT, _))
    };
    let arguments = call.arguments.iter().zip(&signature.types).filter(|(_, ty)| ty.kind() == Some(Kind::Reference));
    let values: Vec<Value> = match subject {
        Subject::Receiver => vec![call.receiver],
        Subject::Actual | Subject::Expected => vec![assertions::actual(solver, call.receiver)],
        Subject::Arguments | Subject::Pair => arguments.map(|(value, _)| *value).collect(),
        Subject::First => arguments.take(1).filter(|(_, ty)| is_untyped(ty)).map(|(value, _)| *value).collect(),
        Subject::Untyped => arguments.filter(|(_, ty)| is_untyped(ty)).map(|(value, _)| *value).collect(),
        Subject::Any => {
            let has_untyped_part = |ty: &Type| {
                let mut found = false;
                ty.walk(&mut |part| found |= is_untyped(part) || is_raw(solver, part));
                found
            };
            let mut all: Vec<Value> = arguments.filter(|(_, ty)| has_untyped_part(ty)).map(|(it, _)| *it).collect();
            let (program, class) = (solver.program, solver.program.class(call.method.class));
            let of_class = class.into_iter().flat_map(|class| program.type_parameters(class));
            let variables = of_class.chain(&signature.type_parameters).map(|it| it.name).chain([Sym::OBJECT]);
            all.extend(variables.map(|name| parametric::given_as(solver, call, name)));
            all
        }
        Subject::Escaped => vec![solver.unknown_from(Source::Library, &Type::raw(Sym::OBJECT))],
        Subject::Variable(name) => vec![parametric::variable(solver, call, solver.program.sym(name))],
    };
    solver.values.union_all(values)
}

fn is_raw(solver: &Solver, ty: &Type) -> bool {
    let Type::Class(name, arguments) = ty else { return false };
    arguments.is_empty() && solver.program.class(*name).is_some_and(|it| !solver.program.type_parameters(it).is_empty())
}

/// The objects of a value, and all that arrays and modelled containers among them hold, to any depth.
pub(crate) fn with_contents(solver: &mut Solver, value: Value, class: Sym) -> Value {
    let (mut all, mut open) = (Vec::new(), vec![value]);
    let (mut seen_values, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = open.pop() {
        if !seen_values.insert(value) || solver.budget.is_spent() {
            continue;
        }
        // The type of an opaque container says what it holds, whichever escaped container it is.
        let escaped = solver.with_escaped(value, class);
        let escaped =
            solver.values.filter(escaped, |values, obj| !matches!(values.object(obj), Object::Modelled { .. }));
        let value = solver.values.union(value, escaped);
        all.push(value);
        for obj in solver.values.objects(value).iter().copied() {
            let may_hold = match solver.values.object(obj) {
                Object::Made(class, _) => class.superclass != Some(Sym::OBJECT),
                Object::Modelled { allocation, .. } => allocation.is_some(),
                object => matches!(object, Object::Array(..) | Object::Opaque(..)),
            };
            if may_hold && seen.insert(obj) {
                open.push(containers::everything_in(solver, obj));
            }
        }
    }
    solver.values.union_all(all)
}

/// Calls `equals`, `hashCode`, `toString` or `compareTo` on everything in a value, with any of it as the argument.
pub(crate) fn imply(solver: &mut Solver, implied: Implied, value: Value, invocation: Invocation) {
    imply_with(solver, implied, value, value, invocation);
}

/// The same, with an argument from everything in `others`.
pub(crate) fn imply_with(solver: &mut Solver, implied: Implied, value: Value, others: Value, invocation: Invocation) {
    if value == Value::NOTHING || others == Value::NOTHING {
        return;
    }
    let Some(method) = implied.method().and_then(|method| types::method(solver.program, method)) else {
        return match implied {
            Implied::Write => opaque::overwrite(solver, value),
            _ => beans::map(solver, value, invocation.reflective()),
        };
    };
    let all = with_contents(solver, value, method.class);
    let others = if others == value { all } else { with_contents(solver, others, method.class) };
    let others = match implied {
        Implied::Equals => containers::with_compared_elements(solver, all, others, invocation),
        _ => others,
    };
    let other = match implied {
        Implied::Equals => Some(others),
        Implied::CompareTo => Some(solver.values.non_null(others)),
        _ => None,
    };
    let targets = solver.targets(all, method);
    let mut invocation = invocation.among(targets.len());
    if matches!(invocation.continuation, Continuation::Conjunct | Continuation::MustHold)
        && !has_only_sequences(solver, all)
    {
        invocation.continuation = Continuation::Ordinary;
    }
    for (target, receivers) in targets.iter().copied() {
        let receivers = match target {
            // What an analysed class inherits from a modelled one may call what it overrides.
            Target::Model(..) if invocation.depth <= 1 && implied != Implied::CompareTo => solver
                .values
                .filter(receivers, |values, obj| matches!(values.object(obj), Object::Made(..) | Object::Any(_))),
            Target::Code(_) | Target::Proxy => receivers,
            _ => Value::NOTHING,
        };
        if receivers != Value::NOTHING {
            solver.call_target(
                target,
                method,
                &[receivers].into_iter().chain(other).collect::<Vec<_>>(),
                invocation.nested(),
            );
        }
    }
}

/// Whether each modelled container among some objects compares its elements in pairs.
fn has_only_sequences(solver: &mut Solver, all: Value) -> bool {
    let program = solver.program;
    solver.values.objects(all).iter().all(|obj| {
        let holder = match solver.values.object(*obj) {
            Object::Opaque(..) | Object::Any(_) => {
                solver.values.class(*obj).and_then(|it| program.superclasses(it).find(|it| !it.in_project()))
            }
            _ => containers::holder(solver, *obj),
        };
        let is_container =
            |class: &&Class| COLLECTIONS[..2].iter().any(|name| program.is_subtype(class.name, program.sym(name)));
        holder
            .filter(is_container)
            .is_none_or(|class| SEQUENCES.iter().any(|name| program.is_subtype(class.name, program.sym(name))))
    })
}
