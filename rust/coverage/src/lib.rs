//! Joins what could run with what ran into line states and gaps. Code that ran is covered, whatever was predicted.

mod call_graph;
mod compilers;
mod constants;
mod counted;
mod dismissal;
mod footprint;
mod gaps;
mod ignore;
mod initializers;
pub mod jacoco;
mod lines;
mod openings;
mod outline;
mod reach_graph;
mod recording;
mod scorer;
mod sources;
mod test_code;
mod tries;

use std::path::PathBuf;

pub use counted::{ClassFilter, file_key};
pub use footprint::footprint;
pub use initializers::Initializers;
pub use openings::{Opening, Openings, counted_line};
pub use recording::Recording;
pub use scorer::{Prediction, Scorer, Settings};
pub use sources::SourceRoot;
pub use tries::{NEXT_RUN, hits};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    ClassFile(#[from] propcov_classfile::Error),
    #[error(transparent)]
    Jacoco(#[from] jacoco::Error),
    #[error("the class files no longer hold the property {0}\nhelp: run again when no other build writes to them")]
    NoSuchProperty(String),
    #[error("the analysis was stopped at its deadline")]
    Overdue,
    #[error("{option} has the pattern `{pattern}`: {cause}\nhelp: write globs over class names, such as com.acme.*")]
    Pattern { option: &'static str, pattern: String, cause: String },
    #[error("cannot read the source {}: {cause}\nhelp: make it readable, or move it out of the source folders", path.display())]
    Source { path: PathBuf, cause: std::io::Error },
}
