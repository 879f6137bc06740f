//! Callbacks that modelled objects keep. A comparator that a static initializer builds from a lambda calls that lambda
//! in the body, so each use of such an object gets an edge to the calls that were found where it was made.

use propcov_classfile::{Class, Sym};

use super::containers;
use super::parametric::ModelCall;
use crate::precise::call_graph::{Junction, NodeId, Region, Site};
use crate::precise::calls::Invocation;
use crate::precise::heap::Cell;
use crate::precise::solver::Solver;
use crate::precise::values::{Obj, Object, Value};

/// Whether the call has anything but plain JDK values to work on.
pub(crate) fn may_call_back(solver: &Solver, call: &ModelCall) -> bool {
    let is_plain = |obj: &Obj| match solver.values.object(*obj) {
        Object::Modelled { allocation, .. } => allocation.is_none(),
        object => matches!(object, Object::Null | Object::Text(_) | Object::Boxed(..) | Object::Constant(..)),
    };
    let is_generic = !solver.program.generic_signature(call.method).type_parameters.is_empty();
    is_generic
        || call
            .arguments
            .iter()
            .chain([&call.receiver])
            .any(|value| !solver.values.objects(*value).iter().all(is_plain))
}

/// A modelled object may make the callbacks that it was given earlier, perhaps before the body began.
pub(crate) fn use_hooks<'p>(solver: &mut Solver<'_, 'p>, call: &mut ModelCall<'_, 'p>) {
    let signature = solver.program.generic_signature(call.method);
    let typed = call
        .arguments
        .iter()
        .zip(&signature.types)
        .filter(|(_, ty)| ty.class().is_some_and(|class| class != Sym::OBJECT));
    for value in typed.map(|(value, _)| *value).chain((call.method.class != Sym::OBJECT).then_some(call.receiver)) {
        for obj in solver.values.objects(value).iter().copied() {
            if can_keep(solver, obj) && solver.read(Cell::Hooked(obj)) != Value::NOTHING {
                call.hooked = true;
                let hooks = solver.graph.junction(Junction::Object(obj));
                solver.link(hooks, call.invocation);
            }
        }
    }
}

fn can_keep(solver: &mut Solver, obj: Obj) -> bool {
    let is_throwable = |class: &Class| solver.program.is_subtype(class.name, Sym::THROWABLE);
    match solver.values.object(obj) {
        Object::Modelled { class, allocation, .. } => {
            allocation.is_some() || (!class.access.is_final() && !is_throwable(class))
        }
        Object::Made(class, _) => {
            !is_throwable(class)
                && containers::holder(solver, obj)
                    .is_some_and(|holder| holder.name != Sym::OBJECT && holder.name != Sym::ENUM)
        }
        _ => false,
    }
}

pub(crate) fn leave_hooks<'p>(solver: &mut Solver<'_, 'p>, call: &ModelCall<'_, 'p>, callbacks: NodeId) {
    let mut keepers = Vec::new();
    if !call.effects.eager {
        // All the targets of one instruction share its junction, so a receiver that is given nothing would get the others'.
        let is_given = call.arguments.iter().any(|value| !solver.values.objects(*value).is_empty());
        let into_receiver = call.method.name == Sym::INIT || (!call.effects.known && is_given);
        let receivers = solver.values.objects(if into_receiver { call.receiver } else { Value::NOTHING });
        for obj in call.made.iter().chain(receivers.iter()).copied() {
            if can_keep(solver, obj) {
                solver.write(Cell::Hooked(obj), Value::NULL);
                keepers.push(Junction::Object(obj));
            }
        }
    }
    for keeper in keepers.into_iter().chain(call.effects.stubs.then_some(Junction::Stubs)) {
        // The callback stands here, but runs later on whatever the object is given by then.
        if matches!(solver.region(), Region::Fixed(_)) {
            solver.note_varying();
        }
        let node = solver.graph.junction(keeper);
        solver.link_from(Site { node, at: 0 }, callbacks, Invocation::plain(call.invocation.kind));
    }
}
