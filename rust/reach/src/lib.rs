//! Finds properties, and the code that each can reach. Knows no build tool, coverage or report.
//! When unsure, an instruction is live. Equal inputs give equal results, on any number of threads.

mod analyser;
mod checks;
mod discovery;
mod expected;
pub mod explain;
mod fixed;
mod flow;
mod frameworks;
mod harness;
mod implicit;
pub mod models;
mod precise;
mod registered;
mod rta;
mod runners;
mod settled;
mod specs;
mod stack;
mod suites;
mod summary;
mod types;
mod viability;

pub use analyser::{Analyser, Hints, Surprise};
pub use discovery::discover;
pub use frameworks::Frameworks;
pub use stack::effect as stack_effect;
pub use suites::{Suite, Suites};
pub use summary::{Call, Reach, Reached, Target};

/// How many attempts the precise analysis makes before it falls back to `rta`.
pub const ATTEMPTS: usize = precise::ATTEMPTS.len();
