//! Finds inputs that fail a property or close its gaps. It reports only what an input has done again in a replay.
//!
//! `shortlist` picks the gaps of a short search, and `schedule` divides the time of a long one. `watched` says what to
//! watch, `plan` and `journal` are the two directions of the wire, and `jvms` starts the JVMs in which the runner
//! searches and replays. `findings` picks what to tell. `inputs` describes each find, with `recipe` and `bound`, `example` and
//! `code` write it as a test, and `blame` judges a failure by what `contrast` and `thrown` show. `decider` names the line of a test that keeps a gap
//! shut. `fix` makes changes to the tests. All of that runs under the guard: `marked` says which bounds stay, and
//! `blocked` tells what was stopped. `kill_search` searches for inputs that kill mutants.

mod afar;
mod blame;
mod blocked;
mod bound;
mod check;
mod code;
mod contrast;
mod decider;
mod example;
mod findings;
mod fix;
mod flow;
mod inputs;
mod journal;
mod jvms;
mod kill_search;
mod limits;
mod marked;
mod observed;
mod plan;
mod recipe;
mod saved;
mod schedule;
mod shortlist;
mod thrown;
mod watched;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use propcov_classfile::{ClassPath, Program};
use propcov_coverage::jacoco::ProbeMaps;
use propcov_coverage::{Openings, Scorer};
use propcov_model::{Abilities, Exploration, Location, PropertyResult, Status};
use propcov_run::{Error, Host, Standby, Strategy, TestJvm};

pub use crate::blame::NO_PRECONDITION;
pub use crate::example::Examples;
pub use crate::fix::{Fixes, Kill, Measured};
use crate::journal::Journal;
use crate::jvms::{Jvms, Searched};
pub use crate::kill_search::{KillSearch, Survivor};
use crate::limits::Limits;
pub use crate::marked::MARK as PRECONDITION;
use crate::plan::{Purpose, Wanted};
pub use crate::saved::SavedInput;
pub use crate::schedule::Total;
use crate::schedule::{Progress, Schedule};
pub use crate::shortlist::{Sought, covered, shortlist};
use crate::watched::Watched;

/// Of a module's total, the share that has gone by when the search ends: with patches to follow, and without.
const SEARCHING: [f64; 2] = [0.55, 0.8];
/// The same for the replays.
const REPLAYING: [f64; 2] = [0.75, 0.95];
/// Of a short search's time, what is left for it however long its JVM takes to start.
const AFTER_STARTING: f64 = 0.6;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// For each property.
    pub budget: Duration,
    /// For all of a module's properties, as wall time.
    pub total: Total,
    /// For each property. A search that time does not cut short then repeats with its seed.
    pub tries: Option<u32>,
    /// Whether a search goes on after its last gap, to look for failures.
    pub seeks_failures: bool,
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
    /// When the work began, which finding the subjects' openings is part of.
    pub start: Instant,
    /// The lines that some property of the module covers.
    pub covered: &'a BTreeSet<Location>,
    /// The build's root folder.
    pub root: &'a Path,
    /// A folder that it may create and fill.
    pub work: PathBuf,
    /// The same for files that outlive the run.
    pub kept: PathBuf,
    /// What `program` was opened with.
    pub class_path: &'a ClassPath,
    /// It starts empty.
    pub examples: Examples,
}

/// A property to search.
pub struct Subject<'a, 'p> {
    pub result: &'a PropertyResult,
    /// For the log.
    pub name: String,
    pub openings: Openings<'p>,
    /// A position in `Explorer::setups`.
    pub setup: usize,
    /// All that a short search looks for.
    pub only: Option<Sought>,
}

/// Why a property is not searched.
pub fn refusal(result: &PropertyResult) -> Option<String> {
    let framework = &result.property.framework;
    if !result.property.abilities().searches {
        let known = Abilities::frameworks_with(|it| it.searches);
        Some(format!("not searched: the search knows {known}, and not {framework}"))
    } else if result.execution.status != Status::Passed {
        Some("not searched: the property must first pass on its own generator's inputs".to_owned())
    } else if framework != "junit-quickcheck" && result.execution.observed.as_ref().is_some_and(|it| it.failed > 0) {
        // Under junit-quickcheck only a rule can let a try's exception pass, and the search runs the rules too.
        Some("not searched: the property passes though some of its tries fail".to_owned())
    } else if result.property.entrances().iter().all(|body| body.inputs.is_empty()) {
        Some("not searched: the property has no parameters".to_owned())
    } else {
        None
    }
}

impl<'p> Explorer<'_, 'p> {
    /// The long search. One for each subject, in order.
    pub fn explore(&self, subjects: &[Subject<'_, 'p>]) -> Result<Vec<Exploration>, Error> {
        let (watched, mut all) = self.watch(subjects);
        let mut jvms = Jvms::new(self, &watched);
        let wanted = if let Some(input) = &self.settings.replay {
            let purpose = if self.settings.debug_port.is_some() { Purpose::Debug } else { Purpose::Failure };
            vec![vec![Wanted { purpose, choices: input.choices.clone() }]; all.len()]
        } else {
            let Settings { budget, total, patches, .. } = *self.settings;
            let (searching, forks) = (SEARCHING[usize::from(!patches)], self.forks());
            let schedule = Schedule { budget, total, searching, forks, properties: all.len() };
            for round in 0..schedule.rounds() {
                let progress = Vec::from_iter(all.iter().map(|it| self.progress(it)));
                let (wall, budgets) = schedule.round(round, &progress, self.start.elapsed());
                jvms.end = wall.map(|it| Instant::now() + it);
                jvms.search(&mut all, &budgets)?;
            }
            for searched in all.iter_mut().filter(|it| it.journal.observed.is_none() && it.journal.notes.is_empty()) {
                searched
                    .journal
                    .note("not searched: the module's time ran out, which propcov.totalBudget sets".to_owned());
            }
            jvms.end = total.time().map(|it| self.start + it.mul_f64(REPLAYING[usize::from(!patches)]));
            all.iter().map(|it| to_replay(&it.journal)).collect()
        };
        jvms.replay(&mut all, wanted)?;
        jvms.blame_tear_downs(&mut all)?;
        let limits = Limits::of(&all);
        all.iter().map(|searched| findings::tell(self, &watched, searched, &limits)).collect()
    }

    /// The short search, in which the subjects share the settings' budget. It is one job for one JVM, which replays
    /// its own finds. That is the JVM that stands by, if there is one. One for each subject, in order.
    pub fn confirm(&self, subjects: &[Subject<'_, 'p>], standby: &Standby) -> Result<Vec<Exploration>, Error> {
        let ((watched, mut all), budget) = (self.watch(subjects), self.settings.budget);
        let mut jvms = Jvms::new(self, &watched);
        jvms.standby = Some(standby);
        (jvms.end, jvms.least) = (Some(self.start + budget), budget.mul_f64(AFTER_STARTING));
        jvms.search(&mut all, &vec![budget; subjects.len()])?;
        jvms.end = None;
        jvms.blame_tear_downs(&mut all)?;
        let limits = Limits::of(&all);
        all.iter().map(|searched| findings::tell(self, &watched, searched, &limits)).collect()
    }

    fn watch<'s>(&self, subjects: &'s [Subject<'s, 'p>]) -> (Watched<'p>, Vec<Searched<'s, 'p>>) {
        let mut watched = Watched::new(self.program);
        let mut all = Vec::new();
        for subject in subjects {
            let guidance = watched.add(self.program, subject);
            let outside = self.setups[subject.setup].0.guard.obstacles(&subject.result.execution).cloned().collect();
            all.push(Searched { subject, guidance, outside, journal: Journal::default(), tear_down_failed: false });
        }
        all.iter_mut().for_each(|it| it.guidance.live = watched.live_probes(&it.subject.openings));
        (watched, all)
    }

    fn forks(&self) -> usize {
        self.setups.first().map_or(1, |(_, strategy)| strategy.forks.max(1))
    }

    fn progress(&self, Searched { subject, journal, .. }: &Searched) -> Progress {
        let behind = subject.result.coverage.gaps.iter().flat_map(shortlist::behind);
        let has_begun = journal.observed.is_some() || !journal.notes.is_empty();
        Progress {
            uncovered: behind.filter(|at| !self.covered.contains(at)).count(),
            spent: has_begun.then(|| Duration::from_millis(journal.millis)),
            is_fruitful: journal.is_fruitful,
            is_stuck: has_begun && journal.tries == 0,
        }
    }
}

/// Each input once, failures before the inputs that only reach targets.
fn to_replay(journal: &Journal) -> Vec<Wanted> {
    let wanted = |purpose, choices: &String| Wanted { purpose, choices: choices.clone() };
    let purpose = |key: &str| if key.starts_with("failure") { Purpose::Failure } else { Purpose::Target };
    let found = journal.found.iter().map(|(key, choices)| wanted(purpose(key), choices));
    let abandoned = journal.abandoned.values().filter(|it| journal::is_small(it.elements));
    let blocked = journal.blocked.values().filter(|it| journal::is_small(it.elements)).map(|it| &it.choices);
    let described = abandoned.map(|it| &it.choices).chain(blocked).map(|it| wanted(Purpose::Describe, it));
    let all = BTreeSet::from_iter(found.chain(described));
    let mut seen = BTreeSet::new();
    all.into_iter().filter(|it| it.purpose == Purpose::Describe || seen.insert(it.choices.clone())).collect()
}
