//! Replays passed properties with their seeds, with and without mutants and under the guard, and tells how each replay
//! ended. It judges nothing. Its other half is the runner's `Replays.java`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use propcov_model::{Effect, Property, Status};
use serde::Serialize;
use serde_json::Value;

use crate::event::{End, Event, ReplayEvent};
use crate::fork::{Ending, Observer};
use crate::launch::{Launch, Platform};
use crate::plan::{Plan, Planned};
use crate::spread::spread;
use crate::{Error, Host, Level, Ran, Strategy, TestJvm, fault, fork, framework};

/// One try may take this long, and twice as long as the whole unmutated run.
const SPARE_MILLIS: u64 = 3000;
/// A replay may take this many times the limit of one try.
const WHOLE_RUN_FACTOR: u64 = 10;
/// For what the runner does not time, such as a class's set-up, and for a JVM too ill to end itself.
const LAST_RESORT: Duration = Duration::from_secs(120);
/// Most replays stop at an early try, so a step is expected to take this much less than its property's whole run.
const EARLY_STOP_FACTOR: u64 = 4;
/// A sweep may well take this many times as long as the run did. A few survivors in a hot loop are enough for that.
const SWEEP_RUNS: u64 = 10;
/// Each mutant takes other paths, for which the JVM compiles its code anew. These keep that from taking half the time.
const SWEEP_COMPILING: [&str; 3] = [
    "-XX:MaxInlineLevel=5",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=dontinline,dev.propcov.runner.mutate.line.*::*Watched",
];
/// A sweep may take this many times as long over a property as its run did.
const SWEEP_FACTOR: u64 = 1000;
/// The fewest tries of an unmutated replay.
const CONTROL_TRIES: u64 = 10;

#[derive(Debug, Serialize)]
pub struct Mutant {
    /// The internal name.
    pub class: String,
    pub method: String,
    pub descriptor: String,
    pub returned: Returned,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "value", rename_all = "kebab-case")]
pub enum Returned {
    Nothing,
    Null,
    EmptyArray,
    EmptyOptional,
    /// A primitive of the method's type, boxed if need be. A `float` or `double` is given by its bits.
    Bits(i64),
    /// In UTF-16.
    Text(Vec<u16>),
}

/// A mutant's replay, between unmutated ones that stop after as many tries. The JVM ends if one of those fails.
/// If the mutant fails later than the one before it stopped, it is replayed once more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub property: usize,
    /// With none, the step is one whole unmutated replay.
    pub mutant: Option<usize>,
    /// Nothing is replayed before it, so it must be the first step.
    pub needs_new_jvm: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Its position in the script.
    pub step: usize,
    pub mutated: bool,
    /// Whether the mutant's code ran. A JVM that was lost cannot tell, and then it is assumed.
    pub mutant_ran: bool,
    pub tries: u64,
    pub end: End,
    pub cause: Option<String>,
    pub stack_trace: Option<String>,
    /// What the guard stopped.
    pub blocked: Option<Effect>,
}

impl Replay {
    /// Code that the guard has stopped may then fail, hang or exit, and none of that counts.
    fn unless_blocked(self) -> Replay {
        let Some(effect) = &self.blocked else { return self };
        let cause = format!("the guard blocked it, as it was about to {effect}");
        Replay { end: End::Blocked, cause: Some(cause), stack_trace: None, ..self }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Script<'a, M> {
    mutants: BTreeMap<usize, &'a M>,
    /// What the runner's `LineMutants` reads, if the mutants are those of lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<&'a Value>,
    steps: &'a [Step],
    /// For one try, by property.
    limits: BTreeMap<usize, u64>,
    /// Added in a property's first replay, for lazy work that another property paid for in the unmutated run.
    warm_up_millis: u64,
    whole_run_factor: u64,
    control_tries: u64,
}

#[derive(Serialize)]
struct Order<'a, M> {
    #[serde(flatten)]
    plan: Plan<'a>,
    replays: Script<'a, M>,
}

#[derive(Serialize)]
struct SweepOrder<'a> {
    #[serde(flatten)]
    plan: Plan<'a>,
    sweep: &'a Value,
}

pub struct Replayer<'a> {
    host: &'a dyn Host,
    jvm: TestJvm,
    strategy: Strategy,
    runs: &'a [&'a Ran],
    launch: Launch,
    work: PathBuf,
    started: AtomicUsize,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'a> Replayer<'a> {
    /// Steps name properties by their position in `runs`. `work` is an empty folder.
    pub fn new(
        host: &'a dyn Host,
        jvm: &'a TestJvm,
        strategy: &Strategy,
        runs: &'a [&'a Ran],
        work: &Path,
    ) -> Result<Self, Error> {
        let work = std::path::absolute(work).map_err(Error::at(work))?;
        let passed = || runs.iter().filter(|ran| ran.execution.status == Status::Passed);
        let needs_platform = passed().any(|ran| framework::of(&ran.property).is_some_and(|it| it.needs_platform));
        let platform =
            Platform::find(host, &jvm.class_path, passed().any(|ran| framework::is_on_jupiter(&ran.property)))?;
        let launch = Launch::prepare(host, jvm, platform.filter(|_| needs_platform), &work)?;
        let seeds = passed().filter_map(|ran| Some((ran.property.id(), ran.execution.seed.clone()?)));
        // A replay is judged by its first failing try, which must be neither hidden nor a matter of timing.
        let pacing = crate::Pacing { min_success: None, concurrency: None, ..strategy.pacing };
        let last_millis = runs.iter().map(|ran| (ran.property.id(), ran.execution.millis)).collect();
        let replayed_seeds = seeds.collect();
        let strategy = Strategy { replayed_seeds, last_millis, pacing, keeps_cases: false, ..strategy.clone() };
        let (started, warnings) = Default::default();
        Ok(Replayer { host, jvm: jvm.guarded(), strategy, runs, launch, work, started, warnings })
    }

    /// Parts these properties into those that may share a JVM, and works on as many parts at once as there are forks.
    pub fn in_batches<T: Send>(
        &self,
        due: Vec<usize>,
        work: impl Fn(&[usize]) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let properties: Vec<Property> = self.runs.iter().map(|ran| ran.property.clone()).collect();
        let (batches, next) = (spread(&properties, due, &self.strategy), AtomicUsize::new(0));
        let lane = || {
            let taken = std::iter::from_fn(|| batches.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.map(|batch| work(batch)).collect::<Result<Vec<T>, Error>>()
        };
        std::thread::scope(|scope| {
            let others = Vec::from_iter((1..self.strategy.forks.min(batches.len())).map(|_| scope.spawn(lane)));
            let mut all = lane()?;
            for other in others {
                all.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(all)
        })
    }

    fn new_folder(&self) -> PathBuf {
        self.work.join(format!("fork-{}", self.started.fetch_add(1, Ordering::Relaxed) + 1))
    }

    /// Runs one JVM on what the runner's `Sweep` reads, and passes on what it tells of each property. Returns why the
    /// JVM ended, if that was before its time.
    pub fn sweep(
        &self,
        properties: &[usize],
        sweep: &Value,
        on_message: &mut dyn FnMut(usize, Value) -> Result<(), Error>,
    ) -> Result<Option<String>, Error> {
        let folder = self.new_folder();
        // A sweep makes the tries itself, one at a time, and as many as the run made.
        let plan = |index: &usize| {
            let Ran { property, execution, .. } = self.runs[*index];
            let is_timed = self.strategy.pacing.max_runtime.is_some();
            let tries = u32::try_from(execution.tries).ok().filter(|_| is_timed).or(self.strategy.tries);
            let pacing = crate::Pacing { max_runtime: None, ..self.strategy.pacing };
            Planned::new(*index, property, &Strategy { tries, pacing, ..self.strategy.clone() }, &self.jvm, &folder)
        };
        let planned: Vec<Planned> = properties.iter().map(plan).collect();
        let order = SweepOrder { plan: Plan::new(&self.jvm, &self.launch, planned.iter().collect()), sweep };
        let millis = || properties.iter().map(|index| self.runs[*index].execution.millis);
        let timeout = LAST_RESORT + Duration::from_millis(SWEEP_FACTOR * millis().max().unwrap_or_default());
        let mut log = SweepLog { replayer: self, on_message };
        let launch = self.launch.tuned(Some(SWEEP_RUNS * millis().sum::<u64>())).with(&SWEEP_COMPILING);
        let ending = fork::run(self.host, &launch, order, &folder, Some(timeout), &mut log)?;
        Ok((!ending.done).then(|| fault::diagnose(&ending).cause))
    }

    fn warn_once(&self, message: String) {
        if self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
            self.host.log(Level::Warn, &message);
        }
    }

    /// Runs one JVM as far as it gets, which is at least one replay. `on_replay` hears whose replay begins.
    pub fn replay(
        &self,
        (mutants, lines): (&[impl Serialize], Option<&Value>),
        steps: &[Step],
        on_replay: &dyn Fn(Step),
    ) -> Result<Vec<Replay>, Error> {
        let folder = self.new_folder();
        let limit = |index: usize| SPARE_MILLIS + 2 * self.runs[index].execution.millis;
        let replays = Script {
            mutants: steps.iter().filter_map(|step| step.mutant).map(|index| (index, &mutants[index])).collect(),
            lines,
            steps,
            limits: steps.iter().map(|step| (step.property, limit(step.property))).collect(),
            warm_up_millis: self.runs.iter().map(|ran| ran.execution.millis).max().unwrap_or_default(),
            whole_run_factor: WHOLE_RUN_FACTOR,
            control_tries: CONTROL_TRIES,
        };
        let longest = replays.limits.values().max().unwrap_or(&0) + replays.warm_up_millis;
        let timeout = LAST_RESORT + Duration::from_millis(WHOLE_RUN_FACTOR * longest);
        let plan =
            |index: &usize| Planned::new(*index, &self.runs[*index].property, &self.strategy, &self.jvm, &folder);
        let planned: Vec<Planned> = replays.limits.keys().map(plan).collect();
        let order = Order { plan: Plan::new(&self.jvm, &self.launch, planned.iter().collect()), replays };
        let mut log = Log { replayer: self, steps, on_replay, ended: Vec::new(), open: None };
        let whole_runs: u64 = steps.iter().map(|step| self.runs[step.property].execution.millis).sum();
        let launch = self.launch.tuned(Some(whole_runs / EARLY_STOP_FACTOR));
        let ending = fork::run(self.host, &launch, order, &folder, Some(timeout), &mut log)?;
        let replays = log.close(&ending);
        if replays.is_empty() {
            let cause = fault::diagnose(&ending).cause;
            return Err(Error::CannotStart { java: self.jvm.java.clone(), cause, output: ending.output });
        }
        Ok(replays)
    }
}

struct SweepLog<'a> {
    replayer: &'a Replayer<'a>,
    on_message: &'a mut dyn FnMut(usize, Value) -> Result<(), Error>,
}

impl Observer for SweepLog<'_> {
    fn event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::Search { property, message } => (self.on_message)(property, message)?,
            Event::Warning { message } => self.replayer.warn_once(message),
            _ => {}
        }
        Ok(())
    }

    fn still_waiting(&mut self, elapsed: Duration) {
        let message = format!("A property is still meeting its mutants after {} s", elapsed.as_secs());
        self.replayer.host.log(Level::Info, &message);
    }
}

struct Log<'a> {
    replayer: &'a Replayer<'a>,
    steps: &'a [Step],
    on_replay: &'a dyn Fn(Step),
    ended: Vec<Replay>,
    open: Option<Replay>,
}

impl Log<'_> {
    fn close(mut self, ending: &Ending) -> Vec<Replay> {
        if let Some(lost) = self.open.take() {
            let fault = fault::diagnose(ending);
            let end = match fault.status {
                Status::TimedOut => End::TimedOut,
                _ if fault.is_out_of_memory() => End::OutOfMemory,
                _ => End::Exited,
            };
            self.ended.push(Replay { end, cause: Some(fault.cause), ..lost }.unless_blocked());
        }
        self.ended
    }
}

impl Observer for Log<'_> {
    fn event(&mut self, event: Event) -> Result<(), Error> {
        match (event, &mut self.open) {
            (Event::Replay(ReplayEvent::Began { step, mutated }), _) => {
                let planned =
                    self.steps.get(step).ok_or_else(|| Error::Protocol(format!("there is no step {step}")))?;
                (self.on_replay)(*planned);
                self.open = Some(Replay { step, mutated, mutant_ran: mutated, ..Replay::default() });
            }
            (Event::Replay(ReplayEvent::Ended { end, tries, mutant_ran }), open) => {
                self.ended.extend(open.take().map(|replay| {
                    let cause = match end {
                        End::Passed => None,
                        End::TimedOut => Some(format!("try {tries} was still running at the time limit")),
                        _ => replay.cause.clone(),
                    };
                    Replay { end, tries, mutant_ran, cause, ..replay }.unless_blocked()
                }));
            }
            (Event::Effects(effects), Some(open)) => open.blocked = open.blocked.take().or(effects.blocked),
            (Event::Recorded { tries, .. }, Some(open)) => open.tries = tries,
            (Event::Finished { outcome, .. } | Event::Closed { outcome }, Some(open)) if open.cause.is_none() => {
                (open.cause, open.stack_trace) = (outcome.cause, outcome.stack_trace);
            }
            (Event::Warning { message }, _) => self.replayer.warn_once(message),
            _ => {}
        }
        Ok(())
    }

    fn still_waiting(&mut self, elapsed: Duration) {
        self.replayer.host.log(Level::Info, &format!("A replay is still running after {} s", elapsed.as_secs()));
    }
}
