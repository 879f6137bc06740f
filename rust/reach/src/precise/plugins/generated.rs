//! The functions that a framework generates for a parameter. Such a function picks its result by the hash codes of its
//! arguments, and calls nothing else of them.

use propcov_classfile::{Class, Method, Type};
use propcov_model::CallKind;

use super::implied;
use crate::models::Implied;
use crate::precise::calls::Invocation;
use crate::precise::solver::Solver;
use crate::precise::values::{Obj, Object, Source, Value};
use crate::types;

/// Whether a parameter's values of this interface are the project's own implementations, and never generated functions.
pub(crate) fn are_ruled_out(solver: &Solver, class: &Class) -> bool {
    let mut is_named = false;
    for parameter in &solver.entry.harness.parameters {
        let mut names = false;
        parameter.ty.walk(&mut |ty| names |= ty.class() == Some(class.name));
        if names && parameter.lazy {
            return false;
        }
        is_named |= names;
    }
    is_named
}

/// Makes the calls of the generated functions among the receivers. There is a result if nothing else is left to do.
pub(crate) fn call(solver: &mut Solver, method: &Method, arguments: &[Value], invocation: Invocation) -> Option<Value> {
    let class = solver.program.class(method.class).filter(|_| method.access.is_abstract())?;
    let receivers = solver.values.objects(*arguments.first()?);
    let is_generated = |obj: &Obj| matches!(solver.values.object(*obj), Object::Opaque(_, Source::Library));
    let (any, all) = (receivers.iter().any(is_generated), receivers.iter().all(is_generated));
    let has_lazy = solver.entry.harness.parameters.iter().any(|parameter| parameter.lazy);
    if !any || !has_lazy || !solver.analyser.is_function(class) || arguments.len() == 1 && !method.in_project() {
        return None;
    }
    let given: Vec<Value> =
        arguments[1..].iter().copied().filter(|it| !solver.values.objects(*it).is_empty()).collect();
    let given = solver.values.union_all(given);
    implied::imply(solver, Implied::HashCode, given, Invocation { kind: CallKind::Callback, ..invocation.nested() });
    // The rules and signatures cover the JDK's interfaces.
    if !all || !method.in_project() {
        return None;
    }
    // A provider may give the function conditions and answers of its own, which get the arguments.
    let result = &solver.program.generic_signature(method).result;
    let result = types::closed(solver.program, result, &Type::raw(method.class), method);
    solver.call_unknown(solver.program.signature(method.descriptor), &[given]);
    Some(solver.any_of(&result))
}
