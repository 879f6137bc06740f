//! The four `invoke` instructions that name a method.

use propcov_classfile::{Dispatch, Member, Method, Sym};

use super::{Step, Stop, dereference, pop_arguments};
use crate::models::Intrinsic;
use crate::precise::calls::{Invocation, Target, kind_of};
use crate::precise::frame::Frame;
use crate::precise::solver::Solver;
use crate::precise::values::{Object, Value};

pub(super) fn invoke(solver: &mut Solver, frame: &mut Frame, dispatch: Dispatch, member: Member) -> Step {
    let signature = solver.program.signature(member.descriptor);
    let mut variables = Vec::new();
    let mut below = frame.slots.len();
    for ty in signature.types.iter().rev() {
        below = below.saturating_sub(ty.slots());
        variables.push(frame.slots.get(below).copied());
    }
    let mut arguments = pop_arguments(solver, frame, &signature.types)?;
    if dispatch != Dispatch::Static {
        arguments.insert(0, dereference(solver, frame)?);
    }
    let (method, invocation) = (solver.scope.resolve_method(member), Invocation::plain(kind_of(dispatch)));
    let result = match method.and_then(|method| only_code(solver, dispatch, method, &arguments)) {
        Some(code) => solver.call_keeping_recent(frame, code, &mut arguments, invocation),
        None => {
            let keeps = method.is_some_and(|method| keeps_receiver_private(solver, method, &arguments));
            for (position, argument) in arguments.iter_mut().enumerate() {
                *argument = match solver.recent(*argument).filter(|_| keeps && position == 0) {
                    Some(obj) => solver.values.alone(obj),
                    None => solver.publish_in(frame, *argument),
                };
            }
            let result = solver.call_member(dispatch, member, &arguments, invocation);
            let model = method
                .filter(|it| it.code.is_none() && it.access.is_static())
                .map(|it| solver.scope.effects(it.class, it));
            if model.is_some_and(|effects| effects.intrinsic == Some(Intrinsic::RequireNonNull)) {
                arguments[0] = result;
            }
            result
        }
    };
    let result = result.some().ok_or(Stop::Infeasible)?;
    // The call has returned, so a variable that it would not take as null is not null. A handler sees it as it was.
    for (slot, after) in variables.into_iter().zip(arguments.into_iter().rev()) {
        if let Some(slot) =
            slot.filter(|slot| solver.values.may_be_null(slot.value) && !solver.values.may_be_null(after))
            && !solver.is_guarded()
        {
            frame.narrow(slot, solver.values.non_null(slot.value).some().ok_or(Stop::Infeasible)?);
        }
    }
    if let Some(kind) = signature.result.kind() {
        frame.push(kind, result);
    }
    Ok(())
}

/// `getClass` does not let the object out, and nor does a constructor from the JDK that calls none of its overrides.
fn keeps_receiver_private<'p>(solver: &Solver<'_, 'p>, method: &'p Method, arguments: &[Value]) -> bool {
    let calls_back = || {
        let class = solver.recent(arguments[0]).and_then(|obj| solver.values.class(obj));
        class.is_some_and(|class| !solver.analyser.called_by_constructor(class, method).is_empty())
    };
    solver.program.class(method.class).is_some_and(|class| class.in_jdk)
        && ((method.name == Sym::INIT && !calls_back()) || solver.program.text(method.name) == "getClass")
}

/// The one analysed method that a call runs, where it has at most one receiver.
fn only_code<'p>(
    solver: &mut Solver<'_, 'p>,
    dispatch: Dispatch,
    method: &'p Method,
    arguments: &[Value],
) -> Option<&'p Method> {
    let receivers =
        arguments.first().filter(|_| dispatch != Dispatch::Static).map(|value| solver.values.objects(*value));
    let target = match receivers.as_deref() {
        None => method,
        Some([only]) if !matches!(solver.values.object(*only), Object::Made(..) | Object::Any(_)) => return None,
        Some([_]) if dispatch == Dispatch::Special => method,
        Some([only]) => match solver.target(*only, method)? {
            Target::Code(code) => code,
            _ => return None,
        },
        Some(_) => return None,
    };
    solver.scope.is_analysed(target).then_some(target)
}
