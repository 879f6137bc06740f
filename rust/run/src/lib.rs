//! Plans and supervises the JVMs that run properties.
//!
//! `launch` makes a command line and `fork` watches one JVM; neither knows what the JVM is for. `plan` and `event`
//! are the two directions of the wire, `ledger` turns events into verdicts, and `properties` ties them together.

mod archive;
mod error;
mod event;
#[cfg(all(test, unix))]
mod examples;
mod fault;
mod figures;
mod fork;
mod fork_number;
mod framework;
mod guard;
mod histogram;
mod host;
mod jdk;
mod launch;
mod ledger;
mod matrix;
mod output;
mod plan;
mod progress;
mod properties;
mod relay;
mod replay;
mod settings;
mod spread;
mod standby;
mod strategy;
mod tool;

pub use error::Error;
pub use event::{End, Site};
pub use figures::combine_figures;
pub use fork_number::FORK_NUMBER;
pub use guard::Guard;
pub use host::*;
pub use jdk::java_release;
pub use launch::javac::{Source, class_release, compile};
pub use matrix::{Row, Rows, Suite, run_tests};
pub use properties::{Job, Ran, run_job, run_properties};
pub use relay::Relay;
pub use replay::{Mutant, Replay, Replayer, Returned, Step};
pub use settings::*;
pub use standby::Standby;
pub use strategy::{Concurrency, Generation, Pacing, Strategy};
pub use tool::run_tool;
