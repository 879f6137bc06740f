//! Finds inputs that fail a property or close its gaps. It reports only what a second JVM has done again.
//!
//! `watched` says what to watch, `plan` and `journal` are the two directions of the wire, `schedule` divides the time,
//! and `jvms` starts the JVMs in which the runner searches and replays. `findings` picks what to tell. `inputs` words
//! and judges each find, with `recipe`, `declared`, `bound` and `precondition`. `fix` makes changes to the tests of
//! them. All of that runs under the guard: `marked` says which bounds stay, and `blocked` tells what was stopped.

mod blocked;
mod bound;
mod declared;
mod findings;
mod fix;
mod inputs;
mod journal;
mod jvms;
mod marked;
mod observed;
mod plan;
mod precondition;
mod recipe;
mod saved;
mod schedule;
mod watched;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use propcov_classfile::Program;
use propcov_coverage::jacoco::ProbeMaps;
use propcov_coverage::{Leads, Scorer};
use propcov_model::{Exploration, PropertyResult, Status};
use propcov_run::{Error, Host, Strategy, TestJvm};

pub use crate::fix::{Fixes, Measured};
use crate::journal::Journal;
use crate::jvms::{Jvms, Searched};
use crate::plan::{Purpose, Wanted};
pub use crate::saved::SavedInput;
use crate::schedule::Schedule;
use crate::watched::Watched;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// For each property.
    pub budget: Duration,
    /// For all of a module's properties, as wall time.
    pub total_budget: Option<Duration>,
    /// Whether a search goes on after its last gap, to look for failures.
    pub hunts: bool,
    /// Whether the finds are made into changes to the tests.
    pub patches: bool,
    /// With it, nothing is searched, and the only subject must be its property.
    pub replay: Option<SavedInput>,
    /// Where the replay waits for a debugger.
    pub debug_port: Option<u16>,
}

/// What the searches of one module share.
pub struct Explorer<'a, 'p> {
    pub host: &'a dyn Host,
    pub program: &'p Program,
    pub scorer: &'a Scorer<'p>,
    pub maps: &'a ProbeMaps,
    pub settings: &'a Settings,
    /// The ways in which the build runs tests, with the strategy of the run that found the gaps.
    pub setups: Vec<(&'a TestJvm, Strategy)>,
    /// The build's root folder.
    pub root: &'a Path,
    /// A folder that it may create and fill.
    pub work: PathBuf,
    /// The same for files that outlive the run.
    pub kept: PathBuf,
}

/// A property to search.
pub struct Subject<'a, 'p> {
    pub result: &'a PropertyResult,
    /// For the log.
    pub name: String,
    pub leads: Leads<'p>,
    /// A position in `Explorer::setups`.
    pub setup: usize,
}

/// Why a property is not searched.
pub fn refusal(result: &PropertyResult) -> Option<String> {
    let framework = &result.property.framework;
    if !result.property.is_steerable() {
        Some(format!("not searched: the search knows jqwik and junit-quickcheck, and not {framework}"))
    } else if result.execution.status != Status::Passed {
        Some("not searched: the property must first pass on its own generator's inputs".to_owned())
    } else if result.property.descriptor.starts_with("()") {
        Some("not searched: the property has no parameters".to_owned())
    } else {
        None
    }
}

impl<'p> Explorer<'_, 'p> {
    /// One for each subject, in order. The time since `start` went into finding their leads, and counts as spent.
    pub fn explore(&self, subjects: &[Subject<'_, 'p>], start: Instant) -> Result<Vec<Exploration>, Error> {
        let mut watched = Watched::new(self.program);
        let mut all = Vec::new();
        for subject in subjects {
            let targets = watched.add(self.program, &subject.leads);
            let outside = self.setups[subject.setup].0.guard.obstacles(&subject.result.execution).cloned().collect();
            all.push(Searched { subject, targets, outside, journal: Journal::default(), replays: Vec::new() });
        }
        all.iter_mut().for_each(|it| it.targets.live = watched.live_marks(&it.subject.leads));

        let Settings { budget, total_budget: total, .. } = *self.settings;
        let (marked, end) = (marked::ends(self), total.map(|it| start + it));
        let mut jvms = Jvms { explorer: self, watched: &watched, marked, is_unguarded: false, started: 0, end };
        let wanted = if let Some(input) = &self.settings.replay {
            let purpose = if self.settings.debug_port.is_some() { Purpose::Debug } else { Purpose::Failure };
            vec![vec![Wanted { purpose, choices: input.choices.clone() }]; all.len()]
        } else {
            let schedule = Schedule { budget, total, forks: self.setups.first().map_or(1, |(_, it)| it.forks) };
            for round in 0..schedule.rounds() {
                let is_fruitful = Vec::from_iter(all.iter().map(|it| it.journal.is_fruitful));
                let mut budgets = schedule.round(round, &is_fruitful, start.elapsed());
                for (budget, _) in budgets.iter_mut().zip(&all).filter(|(_, it)| round > 0 && it.journal.tries == 0) {
                    *budget = Duration::ZERO;
                }
                jvms.search(&mut all, &budgets)?;
            }
            all.iter().map(|it| to_replay(&it.journal)).collect()
        };
        jvms.replay(&mut all, wanted)?;
        let tell = |searched| {
            let mut found = findings::tell(self, &watched, searched)?;
            blocked::tell(self, searched, &mut found);
            Ok(found)
        };
        all.iter().map(tell).collect()
    }
}

/// Each input once, failures before the inputs that only reach goals.
fn to_replay(journal: &Journal) -> Vec<Wanted> {
    let wanted = |purpose, choices: &String| Wanted { purpose, choices: choices.clone() };
    let purpose = |key: &str| if key.starts_with("failure") { Purpose::Failure } else { Purpose::Goal };
    let found = journal.found.iter().map(|(key, choices)| wanted(purpose(key), choices));
    let abandoned = journal.abandoned.values().filter(|it| it.is_small());
    let blocked = journal.blocked.values().filter(|it| it.is_small()).map(|it| &it.choices);
    let described = abandoned.map(|it| &it.choices).chain(blocked).map(|it| wanted(Purpose::Describe, it));
    let all = BTreeSet::from_iter(found.chain(described));
    let mut seen = BTreeSet::new();
    all.into_iter().filter(|it| it.purpose == Purpose::Describe || seen.insert(it.choices.clone())).collect()
}
