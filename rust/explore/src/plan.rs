//! What a JVM is told to search or replay. Its other halves are the runner's `SearchPlan.java` and `Task.java`; they
//! ship together, so it has no version.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use crate::marked::Preconditions;
use crate::watched::{Targets, Watched};

/// The system property that gives the runner the plan's file.
pub(crate) const PROPERTY: &str = "dev.propcov.explore";

#[derive(Serialize)]
pub(crate) struct Plan<'a> {
    #[serde(flatten)]
    pub watched: &'a Watched<'a>,
    /// By the class that runs the property, `#`, its name and its parameter types.
    pub tasks: BTreeMap<String, Task<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Task<'a> {
    pub journal: PathBuf,
    pub corpus: PathBuf,
    /// Internal class name, a dot, name and descriptor.
    pub body: String,
    pub budget_millis: u64,
    /// How long a try may take, if the framework's own are quick. 0 for no limit.
    pub try_millis: u64,
    pub seed: i64,
    /// Whether it goes on after the last goal, to look for failures.
    pub hunts: bool,
    /// Whether the framework's own tries run first.
    pub observes: bool,
    pub preconditions: Preconditions<'a>,
    /// If there are any, nothing is searched.
    pub replays: &'a [Wanted],
    #[serde(flatten)]
    pub targets: &'a Targets<'a>,
}

/// An input to replay.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Wanted {
    pub purpose: Purpose,
    /// The draws of its generators. Only the runner reads them.
    pub choices: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Purpose {
    /// The body does not run.
    Describe,
    /// It is repeated until it is known to be steady or flaky.
    Failure,
    Goal,
    /// It runs once.
    Debug,
}
