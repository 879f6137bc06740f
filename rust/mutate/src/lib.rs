//! Finds the faults that a property would not notice. No class file is changed.
//!
//! A method's mutant replaces its code by one `return`: `operators` and `stop` say which exist, and `mutator` which of
//! them a property meets. `line` has the mutants of single instructions. For both, `replays` replays whole properties,
//! and `schedule` says which replays can be believed.

mod covered;
mod line;
mod mutator;
mod operators;
mod progress;
mod replays;
mod schedule;
mod state;
mod stop;
mod thrower;

pub use line::{Infection, LineMutants, Survivor, Trial};
pub use mutator::{Kinds, Mutator, Settings, objection};
pub use operators::Operators;
pub use stop::StopMethods;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Run(#[from] propcov_run::Error),
    #[error(transparent)]
    Jacoco(#[from] propcov_coverage::jacoco::Error),
}
