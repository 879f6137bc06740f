//! Why no property could be run. What goes wrong with a single property is its status, never an error.

use std::io;
use std::path::{Path, PathBuf};

use crate::HostError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Host(#[from] HostError),
    #[error("cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error(
        "cannot tell which Java release is in {}: it has no `release` file, jrt-fs.jar or rt.jar\n\
         help: point the build's test JVM at the `java` of a complete JDK.",
        .0.display()
    )]
    UnknownRelease(PathBuf),
    #[error("there is no javac beside {}\nhelp: run the tests on a JDK, and not on a JRE.", .0.display())]
    NoCompiler(PathBuf),
    #[error("cannot read {}: {problem}\nhelp: build it again, or delete it so that it is downloaded again.", path.display())]
    Unreadable { path: PathBuf, problem: String },
    #[error(
        "cannot get {coordinates}, which runs the tests: {problem}\n\
         help: go online once, or add it to the project's test dependencies."
    )]
    NoLauncher { coordinates: String, problem: HostError },
    #[error(
        "the test JVM could not run any test: {cause}\n  java: {}\n  its output ends:\n{}\n\
         help: check that the build's own tests run, and check its JVM arguments.",
        java.display(), indent(output)
    )]
    CannotStart { java: PathBuf, cause: String, output: String },
    #[error(
        "the test JVM's messages are damaged: {0}\n\
         help: run again, and check that the disk has room and that no test writes to PropCov's folder."
    )]
    Protocol(String),
    #[error(
        "the guard cannot be set up in the test JVM: {0}\n\
         help: try another JDK, or leave out the tests' other agents. To run inputs beyond the generators, mutants \
         and a model's tests with no guard, set propcov.allowEffects=all."
    )]
    Unguarded(String),
}

fn indent(text: &str) -> String {
    let text = if text.trim().is_empty() { "(nothing)" } else { text };
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

impl Error {
    pub(crate) fn unreadable(path: &Path, problem: impl ToString) -> Error {
        Error::Unreadable { path: path.to_owned(), problem: problem.to_string() }
    }

    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::File { path: path.to_owned(), source }
    }
}
