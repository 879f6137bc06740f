//! The precise analysis: one fixpoint that finds callees, object flow and live branches together.
//!
//! Values are sets of abstract objects, or constants and integer ranges. A branch that cannot be taken contributes
//! nothing, and an instruction with no possible result ends its path. Every rule may only add to what is possible.

mod arrays;
mod branches;
mod callbacks;
mod calls;
mod casts;
mod containers;
mod contexts;
mod dynamic;
mod entry;
mod exceptions;
mod export;
mod fields;
mod frame;
mod heap;
mod hooks;
mod interpret;
mod intrinsics;
mod ints;
mod memo;
mod mocks;
mod parametric;
mod reflection;
mod services;
mod solver;
mod strings;
mod unknown;
mod values;

use crate::flow::Flow;
use crate::harness::Harness;
use crate::{Analyser, Hints};

/// How finely an attempt tells calls apart, and how much work it may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    copies_for_calls: u32,
    copies_for_receivers: u32,
    /// Up to this many receivers of one call each get their own context.
    receivers_apart: usize,
    /// Otherwise all libraries are modelled by their signatures.
    reads_libraries: bool,
    /// Otherwise one object stands for all the instances of a class, except for enum constants.
    tells_sites_apart: bool,
    /// Steps, not time, so that the result is the same on every machine.
    pub(crate) steps: u64,
    /// What it gives up, as a clause for the report.
    pub(crate) simplification: Option<&'static str>,
}

const FINE: Effort = Effort {
    copies_for_calls: 48,
    copies_for_receivers: 64,
    receivers_apart: 8,
    reads_libraries: true,
    tells_sites_apart: true,
    steps: 600_000,
    simplification: None,
};
const FEW_CONTEXTS: Effort = Effort {
    copies_for_calls: 1,
    copies_for_receivers: 4,
    receivers_apart: 2,
    reads_libraries: false,
    steps: 2_000_000,
    simplification: Some("libraries were modelled by their signatures, and few calls were told apart"),
    ..FINE
};

/// Tried in order, until one ends within its budget. Libraries go first, because one static initializer of a large
/// one can cost more than all the project's code; on such code, more contexts change few lines.
pub(crate) const EFFORTS: [Effort; 4] = [
    FINE,
    Effort {
        reads_libraries: false,
        steps: 400_000,
        simplification: Some("libraries were modelled by their signatures"),
        ..FINE
    },
    FEW_CONTEXTS,
    Effort {
        copies_for_calls: 0,
        copies_for_receivers: 0,
        receivers_apart: 1,
        tells_sites_apart: false,
        steps: 5_000_000,
        simplification: Some("libraries were modelled by their signatures, and no calls or objects were told apart"),
        ..FEW_CONTEXTS
    },
];

/// `None` past the budget or the deadline.
pub(crate) fn analyse<'p>(
    analyser: &Analyser<'p>,
    harness: &Harness<'p>,
    hints: Hints<'_, 'p>,
    effort: Effort,
) -> Option<Flow<'p>> {
    let mut solver = solver::Solver::new(analyser, entry::Entry::new(harness, hints.surprises), effort);
    solver.solve(hints).then(|| solver.into_flow())
}

/// Whether the budget is enough for the generators that belong to no one parameter, with nothing else.
pub(crate) fn affords_generators<'p>(analyser: &Analyser<'p>, harness: &Harness<'p>, effort: Effort) -> bool {
    let alone = harness.shared_generators_alone();
    solver::Solver::new(analyser, entry::Entry::new(&alone, &[]), effort).solve(Hints::default())
}
