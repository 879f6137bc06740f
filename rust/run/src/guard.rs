//! What foreign code may do in a test JVM: inputs beyond the generators, mutants and a model's tests. Its other half is
//! the runner's `GuardPlan.java`.
//!
//! An ordinary run has the guard off, and learns what the tests do. A JVM that runs foreign code has it on from start
//! to end, since a tear-down or a thread that is left over may act on what foreign code did earlier.

use std::collections::BTreeSet;
use std::path::PathBuf;

use propcov_model::{Effect, EffectKind, Execution};
use serde::Serialize;

use crate::TestJvm;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Guard {
    pub is_on: bool,
    /// With the guard off, in a run of all tests: the folders of the classes for which it goes on.
    pub foreign_tests: Vec<PathBuf>,
    /// The effects that it does not stop.
    pub allowed: BTreeSet<EffectKind>,
    /// Those of the module's ordinary runs.
    pub permits: BTreeSet<String>,
    /// The build's root folder. The text of a file outside it may be a secret.
    pub project: PathBuf,
}

impl Guard {
    /// Lets foreign code do to files what these ordinary runs did.
    pub fn learn<'e>(&mut self, runs: impl IntoIterator<Item = &'e Execution>) {
        self.permits.extend(runs.into_iter().flat_map(|run| run.effects.permits.iter().cloned()));
    }

    /// What a property's own tries did that foreign code may not. Such a property gets no foreign code at all.
    pub fn obstacles<'e>(&self, run: &'e Execution) -> impl Iterator<Item = &'e Effect> {
        run.effects.outside.iter().filter(|effect| !self.allowed.contains(&effect.kind()))
    }

    /// If the user allows everything, foreign code also runs where the guard cannot be set up.
    pub fn stops_anything(&self) -> bool {
        self.allowed.len() < EffectKind::ALL.len()
    }
}

impl TestJvm {
    /// The same JVM, for foreign code.
    pub fn guarded(&self) -> TestJvm {
        TestJvm { guard: Guard { is_on: self.guard.stops_anything(), ..self.guard.clone() }, ..self.clone() }
    }
}
