//! A property with no input does the same in every try, so its run is all that it can reach.

use fixedbitset::FixedBitSet;
use propcov_classfile::{Method, Op};
use rustc_hash::FxHashMap;

use crate::flow::Flow;
use crate::{Analyser, models};

/// Takes out of the flow what the body did not run. Returns false, and leaves it, if the body draws values itself.
pub(crate) fn limit<'p>(
    analyser: &Analyser<'p>,
    flow: &mut Flow<'p>,
    ran: &FxHashMap<&'p Method, FixedBitSet>,
) -> bool {
    let program = analyser.program;
    let draws = |op: &Op| {
        let Op::Invoke(_, callee) = op else { return false };
        let callee = program.resolve_method(*callee).filter(|it| models::is_modelled(program, it.class));
        callee.is_some_and(|it| analyser.effects(it.class, it).draws)
    };
    if ran.iter().any(|(method, ran)| method.code.iter().any(|code| ran.ones().any(|at| draws(&code.ops[at])))) {
        return false;
    }
    let never_ran = |method: Option<&'p Method>| method.is_some_and(|it| it.in_project() && !ran.contains_key(it));
    let idle: Vec<bool> = flow.activations.iter().map(|activation| never_ran(activation.method)).collect();
    for index in flow.reached_from(&flow.roots) {
        let activation = &mut flow.activations[index];
        activation.calls.retain(|edge| !idle[edge.callee]);
        if let Some(ran) = activation.method.and_then(|method| ran.get(method)) {
            activation.live.intersect_with(ran);
            activation.falls.intersect_with(ran);
            activation.jumps.retain(|(from, _)| ran.contains(*from as usize));
            activation.calls.retain(|edge| ran.contains(edge.at as usize));
        }
    }
    true
}
