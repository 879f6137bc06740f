//! Calls of lambdas and method references.

use propcov_classfile::{Constant, Dispatch, Member, Method, Op, Signature, Sym, Type};
use propcov_model::CallKind;

use super::reflection;
use crate::precise::calls::Invocation;
use crate::precise::contexts::Context;
use crate::precise::heap::Cell;
use crate::precise::solver::Solver;
use crate::precise::values::{Obj, Object, Value};
use crate::types::{self, Bootstrap};

/// `method` is the interface's, and the first argument holds the lambdas.
pub(crate) fn call_lambdas<'p>(
    solver: &mut Solver<'_, 'p>,
    method: &'p Method,
    arguments: &[Value],
    invocation: Invocation,
) -> Value {
    let signature = solver.program.signature(method.descriptor);
    if invocation.is_too_deep() {
        return solver.call_unknown(signature, arguments);
    }
    let invocation = Invocation {
        kind: if invocation.kind == CallKind::Virtual { CallKind::Lambda } else { invocation.kind },
        ..invocation.nested()
    };
    let lambdas = solver.values.objects(arguments[0]);
    let results =
        lambdas.iter().filter_map(|lambda| call_lambda(solver, *lambda, method, &arguments[1..], invocation)).collect();

    solver.values.union_all(results)
}

fn call_lambda<'p>(
    solver: &mut Solver<'_, 'p>,
    lambda: Obj,
    method: &'p Method,
    given: &[Value],
    invocation: Invocation,
) -> Option<Value> {
    let Object::Lambda(_, site) = solver.values.object(lambda) else { return None };
    let Op::Dynamic(dynamic) = &solver.graph.code_of(site.node)?.ops[site.at as usize] else { return None };
    let Bootstrap::Lambda { dispatch, target, .. } = types::bootstrap(solver.program, dynamic) else { return None };
    let (captured, called) =
        (solver.program.signature(dynamic.descriptor), solver.program.signature(method.descriptor));
    let (wanted, makes) = (solver.program.signature(target.descriptor), target.name == Sym::INIT);

    let owner = types::named(solver.program, target.class);
    let wanted_types: Vec<&Type> =
        (dispatch != Dispatch::Static && !makes).then_some(&owner).into_iter().chain(&wanted.types).collect();
    let mut values: Vec<Value> =
        (0..captured.types.len()).map(|position| solver.read(Cell::Captured(lambda, position))).collect();
    // The third constant gives the types that the lambda was written for, which the linkage casts to.
    let written = match dynamic.arguments.get(2) {
        Some(Constant::MethodType(descriptor)) => solver.program.signature(*descriptor),
        _ => called,
    };
    for ((value, from), to) in given.iter().zip(&called.types).zip(&written.types) {
        values.push(solver.adapt(*value, from, to));
        if invocation.is_direct()
            && from != to
            && let Some(class) = to.class()
        {
            solver.checked_cast(*value, class);
        }
    }
    let types = captured.types.iter().chain(&written.types);
    let arguments =
        values.iter().zip(types).zip(&wanted_types).map(|((value, from), to)| solver.adapt(*value, from, to).some());
    let mut arguments: Vec<Value> =
        arguments.collect::<Option<_>>().filter(|all: &Vec<Value>| all.len() == wanted_types.len())?;
    if dispatch != Dispatch::Static && !makes {
        if solver.values.may_be_null(arguments[0]) {
            solver.raise_named("java/lang/NullPointerException");
        }
        arguments[0] = solver.values.non_null(arguments[0]).some()?;
    }

    let body =
        solver.scope.resolve_method(target).filter(|body| body.access.is_synthetic() && body.access.is_private());
    let result = match body.filter(|body| !makes && solver.scope.is_analysed(body)) {
        Some(body) => {
            let callee = solver.enter_for(body, Some(Context::Receiver(lambda)), &arguments, invocation);
            solver.result_of(callee)
        }
        None if makes => solver.construct(target, &arguments, invocation),
        None => solver.call_member(dispatch, target, &arguments, invocation),
    };
    let result = solver.adapt(result.some()?, if makes { &owner } else { &wanted.result }, &called.result);
    Some(solver.or_unknown(result, &called.result, Some(method)))
}

/// No call can be traced to such a lambda, so it counts as called where it is made.
pub(crate) fn of_missing_interface(
    solver: &mut Solver,
    (dispatch, target): (Dispatch, Member),
    maker: &Signature,
    captured: &[Value],
) -> Value {
    let made = solver.call_unknown(maker, captured);
    if let Some(method) = solver.scope.resolve_method(target) {
        let receivers =
            if dispatch == Dispatch::Static { Value::NOTHING } else { solver.any_of(&Type::raw(target.class)) };
        reflection::call_with_anything(solver, method, receivers, Invocation::plain(CallKind::Callback).caught());
    }
    made
}
