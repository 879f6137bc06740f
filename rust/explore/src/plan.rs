//! What a JVM is told to search or replay. Its other halves are the runner's `SearchPlan.java` and `Task.java`; they
//! ship together, so it has no version.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::marked::Preconditions;
use crate::watched::{Targets, Watched};

/// The system property that gives the runner the plan's file.
pub(crate) const PROPERTY: &str = "dev.propcov.explore";

#[derive(Serialize)]
pub(crate) struct Plan<'a> {
    #[serde(flatten)]
    pub watched: &'a Watched<'a>,
    pub deadline: Option<Deadline>,
    /// By the class that runs the property, `#`, its name and its parameter types.
    pub tasks: BTreeMap<String, Task<'a>>,
}

/// When all tasks are to have ended. Each that begins gets at most its share of the time that is left.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Deadline {
    /// Since 1970.
    pub at_millis: u64,
    /// What a JVM gets, from its first try on, however long it took to start.
    pub least_millis: u64,
    /// How many tasks run at once.
    pub lanes: usize,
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
    /// Whether the JVM that searches also replays its finds.
    pub replays_finds: bool,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Purpose {
    /// The body does not run.
    #[default]
    Describe,
    /// It is repeated until it is known to be steady or flaky.
    Failure,
    Goal,
    /// It runs once, as the only try of its property.
    Once,
    /// It runs once, with no limit of time.
    Debug,
}
