//! Turns a build's request into a run, a stored result and a verdict.
//! It knows no JNI, and of a build tool only the data in the request.

mod baseline;
mod changes;
mod error;
mod explore;
mod filter;
mod fingerprint;
pub mod folders;
mod gate;
mod gather;
mod goal;
mod incremental;
mod instrumented;
mod json;
mod jvms;
mod matrix;
mod measure;
mod merge;
mod mutation;
mod options;
mod publish;
mod request;
mod scoring;
mod setup;
mod shard;
mod stopwatch;
mod store;
mod surefire;
mod testing;
mod times;
pub mod tree;
mod verdict;

pub use error::{Error, OnFile, nearest};
pub use goal::execute;
pub use options::{Declaration, NOT_MEASURING, OPTIONS};
pub use request::Request;
pub use verdict::{Outcome, Verdict};
