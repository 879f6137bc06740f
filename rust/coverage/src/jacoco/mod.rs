//! JaCoCo's view of the code: execution data, and the probe maps that give it meaning.
//! Counts are those of JaCoCo's `Analyzer`, plus the instructions that threw and the paths to them. A broken file is an
//! error, never a panic.

mod exec;
mod input;
mod maps;
mod merge;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use exec::THREW;
pub use exec::{ExecData, Probes};
pub use maps::{ClassMap, Copied, Counted, Edge, MethodMap, ProbeMaps};
pub use merge::Run;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Unwritable { path: PathBuf, source: std::io::Error },
    #[error(
        "{} is larger than the limit of {limit_mib} MiB\nhelp: check that it is the right file, or analyse fewer \
         modules at a time.",
        path.display()
    )]
    TooLarge { path: PathBuf, limit_mib: u64 },
    #[error(
        "{} is broken: {problem} at byte {offset}\nhelp: run the properties again. If this repeats, check that the \
         disk is not full and that no other build writes to the same folder.",
        path.display()
    )]
    Broken { path: PathBuf, problem: &'static str, offset: usize },
    #[error(
        "coverage of {class} is from another build\n  recorded: {recorded:016x} in {}\n  on disk:  {on_disk:016x} in \
         {location}\nhelp: run the properties again. If this repeats, check whether\n      another agent rewrites \
         the class before JaCoCo sees it.",
        exec.display()
    )]
    OtherBuild { class: String, recorded: u64, exec: PathBuf, on_disk: u64, location: String },
}
