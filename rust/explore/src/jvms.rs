//! Starts the JVMs that search and replay. Properties share them as in a test run, and follow its forks and isolation.
//! A JVM that dies costs only the try that it was making.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use propcov_model::{Effect, EffectKind, Execution};
use propcov_run::{Error, Level, Relay, Standby, Strategy, TestJvm};
use rustc_hash::FxHasher;

use crate::journal::{self, Event, Failure, Frame, Journal};
use crate::marked::{self, Preconditions};
use crate::plan::{Deadline, Plan, Purpose, Task, Wanted};
use crate::saved;
use crate::watched::{Guidance, Watched};
use crate::{Explorer, Subject};

/// JVMs that one property may cost, in a round of search and in its replays.
const MAX_ATTEMPTS: usize = 4;
const SHORTEST_TRY_LIMIT: Duration = Duration::from_millis(500);
/// In a short search, where a property has only a few times as long.
const SHORT_TRY_LIMIT: Duration = Duration::from_millis(200);
/// A search with less than this left is not taken up again after a crash.
const WORTH_A_JVM: Duration = Duration::from_millis(300);
/// For repeating one failure.
const REPEATING: Duration = Duration::from_secs(1);
/// Unless the build sets a size of its own.
const HEAP: &str = "-Xmx1g";
/// A search runs much code for seconds. With little inlining, the JVM has optimized it all several times as soon.
const QUICK_COMPILING: [&str; 2] = ["-XX:MaxInlineLevel=3", "-XX:FreqInlineSize=60"];
/// A search makes many short-lived objects, and nobody waits through its pauses.
const QUICK_COLLECTING: &str = "-XX:+UseParallelGC";
/// For set-up and tear-down. The runner keeps to the budget by itself; this ends a JVM in which it cannot.
const SLACK: Duration = Duration::from_secs(120);
/// The same where the module's time is limited, as in `report`.
const OVERTIME: Duration = Duration::from_secs(10);

/// The end of the name of the exception with which the runner ends a framework's own tries.
const ENOUGH: &str = "PropertyRun$Enough";
/// Of one property's inputs, so many are run alone to learn which one its tear-down fails for.
const MOST_SUSPECTS: usize = 4;
/// A line of progress is logged at most so often, unless each property takes longer.
const BETWEEN_LINES: Duration = Duration::from_secs(2);

/// One property's search, as far as it has come.
pub(crate) struct Searched<'a, 'p> {
    pub subject: &'a Subject<'a, 'p>,
    pub guidance: Guidance<'p>,
    /// What its own tries do that foreign code may not. With any, it gets only inputs that its generators can make.
    pub outside: Vec<Effect>,
    pub journal: Journal,
    /// Whether something failed after the tries whose inputs are in the journal's replays.
    pub tear_down_failed: bool,
}

/// A job's events, and how the framework saw its property end.
type Ending = (Vec<Event>, Execution);

/// What one property is to do in the next JVM.
struct Job {
    /// Its position among the searched.
    index: usize,
    budget: Duration,
    replays: Vec<Wanted>,
}

pub(crate) struct Jvms<'a, 'p> {
    explorer: &'a Explorer<'a, 'p>,
    watched: &'a Watched<'p>,
    /// The ends of ranges that the project marks as preconditions.
    marked: Vec<marked::End>,
    /// Whether the guard could not be set up. All properties then get only inputs that their generators can make.
    is_unguarded: bool,
    started: usize,
    /// When the next call is to have ended.
    pub end: Option<Instant>,
    /// What the first JVM of the next call gets, however long it takes to start.
    pub least: Duration,
    /// The next call takes its JVM from here, if one is there.
    pub standby: Option<&'a Standby<'a>>,
}

impl<'a, 'p> Jvms<'a, 'p> {
    pub(crate) fn new(explorer: &'a Explorer<'a, 'p>, watched: &'a Watched<'p>) -> Self {
        Jvms {
            explorer,
            watched,
            marked: marked::ends(explorer),
            is_unguarded: false,
            started: 0,
            end: None,
            least: Duration::ZERO,
            standby: None,
        }
    }

    fn is_late(&self) -> bool {
        self.end.is_some_and(|end| Instant::now() + WORTH_A_JVM > end)
    }

    /// One round. A property whose budget is zero sits it out.
    pub(crate) fn search(&mut self, all: &mut [Searched], budgets: &[Duration]) -> Result<(), Error> {
        let job = |(index, budget): (usize, &Duration)| Job { index, budget: *budget, replays: Vec::new() };
        let mut jobs: Vec<Job> = budgets.iter().enumerate().map(job).filter(|job| !job.budget.is_zero()).collect();
        for attempt in 1..=MAX_ATTEMPTS {
            jobs.retain(|job| self.tries_left(&all[job.index]) != Some(0));
            let endings = self.run(all, &jobs)?;
            let mut crashed = Vec::new();
            for (job, (events, execution)) in jobs.into_iter().zip(endings) {
                let Searched { journal, outside, tear_down_failed, subject, .. } = &mut all[job.index];
                let is_finished = events.iter().any(|event| matches!(event, Event::Finished));
                // In the ordinary run, it used a connection, process or library that an earlier property had opened.
                if let Some(effect) =
                    execution.effects.blocked.clone().filter(|_| !is_finished && journal.observed.is_none())
                {
                    let is_new =
                        effect.kind() != EffectKind::Files && outside.iter().all(|it| it.kind() != effect.kind());
                    if is_new && subject.only.is_none() {
                        outside.push(effect);
                        crashed.push(job);
                    } else {
                        journal.note(format!("not searched ({} allows it): its own tries {effect}", effect.option()));
                    }
                    continue;
                }
                let (names_input, before) = (matches!(events.last(), Some(Event::Abandoned(_))), journal.millis);
                journal.absorb(events);
                *tear_down_failed |= is_finished && subject.only.is_some() && failed_afterwards(&execution);
                let cause =
                    execution.cause.unwrap_or_else(|| "the framework made no try that can be repeated".to_owned());
                if is_finished {
                    continue;
                } else if journal.observed.is_none() {
                    journal.note(format!("the search could not start: {cause}"));
                    continue;
                } else if !names_input {
                    journal.note(format!("an input of the search ended its JVM: {cause}"));
                }
                let budget = job.budget.saturating_sub(Duration::from_millis(journal.millis - before) + job.budget / 4);
                if attempt == MAX_ATTEMPTS {
                    journal.note(format!("the search gave up after losing {MAX_ATTEMPTS} JVMs"));
                } else if budget >= WORTH_A_JVM && !self.is_late() {
                    crashed.push(Job { budget, ..job });
                }
            }
            jobs = crashed;
        }
        Ok(())
    }

    /// `wanted` is by property. An input that ends its JVM gets no replay, and those after it get the next JVM.
    pub(crate) fn replay(&mut self, all: &mut [Searched], wanted: Vec<Vec<Wanted>>) -> Result<(), Error> {
        let job = |(index, replays)| Job { index, budget: REPEATING, replays };
        let mut jobs: Vec<Job> = wanted.into_iter().enumerate().map(job).collect();
        for _ in 0..MAX_ATTEMPTS {
            jobs.retain(|job| !job.replays.is_empty());
            let endings = self.run(all, &jobs)?;
            for (job, (events, execution)) in jobs.iter_mut().zip(endings) {
                let Searched { journal, tear_down_failed, .. } = &mut all[job.index];
                let begun = events.iter().filter(|event| matches!(event, Event::Replaying)).count();
                let is_finished = events.iter().any(|event| matches!(event, Event::Finished));
                let names_input = matches!(events.last(), Some(Event::Abandoned(_)));
                journal.absorb(events);
                *tear_down_failed |= is_finished && failed_afterwards(&execution);
                if !is_finished && !names_input {
                    journal.note(format!("a replay ended its JVM: {}", execution.cause.unwrap_or_default()));
                } else if begun < job.replays.len() && self.is_late() {
                    journal.note("some finds are left out: the module's time ran out before their replay".to_owned());
                }
                job.replays.drain(..if is_finished || begun == 0 { job.replays.len() } else { begun });
            }
        }
        Ok(())
    }

    /// A method that runs after all of a property's tries may check what they did. If it failed, and does not fail with
    /// no try at all, each input that seemed to pass gets a run of its own.
    pub(crate) fn blame_tear_downs(&mut self, all: &mut [Searched]) -> Result<(), Error> {
        let passing = |searched: &Searched| {
            let replays = searched.journal.replays.iter().enumerate();
            Vec::from_iter(replays.filter(|(_, it)| it.passes > 0 && it.failure.is_none()).map(|(at, _)| at))
        };
        let suspects = all.iter().enumerate().filter(|(_, it)| it.tear_down_failed);
        // What follows a checking call may count on all of its tries.
        let suspects = suspects.filter(|(_, it)| it.subject.result.property.bodies.is_empty());
        let mut suspects = BTreeMap::from_iter(suspects.map(|(index, it)| (index, passing(it))));
        for turn in 0..=MOST_SUSPECTS {
            let position = turn.saturating_sub(1);
            suspects.retain(|_, inputs| position < inputs.len() && !self.is_late());
            let job = |(index, inputs): (&usize, &Vec<usize>)| {
                let choices = all[*index].journal.replays[inputs[position]].choices.clone();
                let purpose = if turn == 0 { Purpose::Describe } else { Purpose::Once };
                Job { index: *index, budget: REPEATING, replays: vec![Wanted { purpose, choices }] }
            };
            let jobs = Vec::from_iter(suspects.iter().map(job));
            for (job, (_, execution)) in jobs.iter().zip(self.run(all, &jobs)?).filter(|it| failed_afterwards(&it.1.1))
            {
                if turn == 0 {
                    suspects.remove(&job.index);
                    continue;
                }
                let replay = &mut all[job.index].journal.replays[suspects[&job.index][position]];
                (replay.failure, replay.failures, replay.passes) = (Some(self.failure(execution)), replay.runs, 0);
            }
        }
        Ok(())
    }

    fn failure(&self, Execution { cause, stack_trace, .. }: Execution) -> Failure {
        let trace = stack_trace.as_deref().unwrap_or_default();
        let mut frames = trace.lines().filter_map(propcov_model::Frame::parse);
        let frame = frames.find(|it| self.explorer.program.class_named(it.class).is_some_and(|it| it.in_project()));
        let frame =
            frame.map(|it| Frame { class: it.class.to_owned(), line: it.line.unwrap_or_default(), ..Frame::default() });
        let class = trace.split([':', '\n']).next().unwrap_or_default();
        let place = frame.as_ref().map(|it| format!(" {}:{}", it.class, it.line)).unwrap_or_default();
        Failure {
            cause: cause.unwrap_or_default(),
            signature: format!("{class}{place}"),
            is_afterwards: true,
            frames: Vec::from_iter(frame),
            stack_trace,
            ..Failure::default()
        }
    }

    /// One for each job. Foreign code never shares a JVM with a property that may reach outside it.
    fn run(&mut self, all: &[Searched], jobs: &[Job]) -> Result<Vec<Ending>, Error> {
        let mut endings = BTreeMap::new();
        let group = |job: &Job| (all[job.index].subject.setup, !all[job.index].outside.is_empty());
        for key @ (setup, _) in BTreeSet::from_iter(jobs.iter().map(group)) {
            let due: Vec<&Job> = jobs.iter().filter(|job| group(job) == key).collect();
            let ended = match self.run_in(setup, all, &due) {
                Err(error @ Error::Unguarded(_)) if due.iter().all(|job| all[job.index].subject.only.is_none()) => {
                    let message = format!("The search keeps to what the generators can make, because {error}");
                    self.explorer.host.log(Level::Warn, &message);
                    self.is_unguarded = true;
                    self.run_in(setup, all, &due)
                }
                ended => ended,
            };
            endings.extend(due.iter().map(|job| job.index).zip(ended?));
        }
        Ok(endings.into_values().collect())
    }

    fn run_in(&mut self, setup: usize, all: &[Searched], jobs: &[&Job]) -> Result<Vec<Ending>, Error> {
        let (explorer, searches) = (self.explorer, jobs.iter().all(|job| job.replays.is_empty()));
        self.started += 1;
        let folder = explorer.work.join(format!("{}-{}", if searches { "search" } else { "replay" }, self.started));
        let begun_file = |job: &Job| folder.join(format!("begun-{}", job.index));
        let standby = self.standby.take();
        let (jvm, strategy) = &explorer.setups[setup];
        let mut strategy = Strategy {
            tries: strategy.tries,
            isolation: strategy.isolation,
            forks: strategy.forks,
            ..Strategy::default()
        };
        let deadline = self.end.map(|end| {
            let at = SystemTime::now() + end.saturating_duration_since(Instant::now());
            let at_millis = at.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
            Deadline {
                at_millis,
                least_millis: std::mem::take(&mut self.least).as_millis() as u64,
                lanes: explorer.forks(),
            }
        });
        let mut plan = Plan { watched: self.watched, deadline, tasks: BTreeMap::new() };
        let (mut longest, mut slowest) = (Duration::ZERO, Duration::ZERO);
        for (position, job) in jobs.iter().enumerate() {
            let searched = &all[job.index];
            let (property, execution) = (&searched.subject.result.property, &searched.subject.result.execution);
            let parameters = property.descriptor.split_inclusive(')').next().unwrap_or_default();
            let task = self.task(searched, job, (position, begun_file(job)))?;
            plan.tasks.insert(format!("{}#{}{parameters}", property.class, property.method), task);
            // The framework's own tries get the seed that left the gaps.
            strategy.replayed_seeds.extend(execution.seed.iter().map(|seed| (property.id(), seed.clone())));
            strategy.last_millis.insert(property.id(), if searches { job.budget.as_millis() as u64 } else { 1 });
            slowest = slowest.max(Duration::from_millis(execution.millis));
            longest = longest.max(2 * job.budget + 2 * Duration::from_millis(execution.millis));
        }
        let left = self.end.map(|end| end.saturating_duration_since(Instant::now()) + slowest + OVERTIME);
        let timeout = left.map_or(longest + SLACK, |left| left.min(longest + SLACK));
        strategy.timeout = explorer.settings.debug_port.is_none().then_some(timeout.as_secs());
        let plan = serde_json::json!(plan);

        let announced = Mutex::new((BTreeSet::new(), None::<Instant>));
        let announce = || {
            let (begun, last_line) = &mut *announced.lock().unwrap_or_else(PoisonError::into_inner);
            for job in jobs.iter().filter(|job| all[job.index].subject.only.is_none()) {
                if begun.contains(&job.index) || !begun_file(job).exists() {
                    continue;
                }
                let left = jobs.iter().filter(|it| !begun.contains(&it.index)).map(|it| it.budget).sum();
                begun.insert(job.index);
                if last_line.is_none_or(|it| it.elapsed() >= BETWEEN_LINES) || job.budget >= BETWEEN_LINES {
                    *last_line = Some(Instant::now());
                    self.announce(&all[job.index].subject.name, (begun.len(), jobs.len()), job, left);
                }
            }
        };
        let host = Relay { tick: &announce, ..Relay::quiet(explorer.host) };
        let properties = Vec::from_iter(jobs.iter().map(|job| all[job.index].subject.result.property.clone()));
        let mut jvm = self.prepared(jvm);
        jvm.guard.allowed.extend(jobs.iter().flat_map(|job| &all[job.index].outside).map(Effect::kind));
        let job = propcov_run::Job { search: Some(&plan), standby };
        let runs = propcov_run::run_job(&host, &jvm, &strategy, job, &properties, &folder)?;
        Ok(runs.into_iter().map(|ran| (journal::read(ran.search), ran.execution)).collect())
    }

    /// `left` is the sum of the budgets that this round has not spent.
    fn announce(&self, name: &str, (number, count): (usize, usize), job: &Job, left: Duration) {
        let left = (left / self.explorer.forks() as u32).max(job.budget);
        let left = self.end.map_or(left, |end| end.saturating_duration_since(Instant::now()).min(left));
        let (budget, left) = ((job.budget.as_secs_f64() * 10.0).round() / 10.0, left.as_secs_f64().round());
        let estimate =
            if left > budget.ceil() { format!("; about {left} s to go in this round") } else { String::new() };
        let step = match job.replays.is_empty() {
            true => format!("Searching {name} for {budget} s{estimate}"),
            false => format!("Replaying the finds of {name}"),
        };
        self.explorer.host.log(Level::Info, &format!("[{number}/{count}] {step}"));
    }

    fn tries_left(&self, searched: &Searched) -> Option<u64> {
        self.explorer.settings.tries.map(|tries| u64::from(tries).saturating_sub(searched.journal.tries))
    }

    fn task<'t>(
        &'t self,
        searched: &'t Searched,
        job: &'t Job,
        (position, begun): (usize, PathBuf),
    ) -> Result<Task<'t>, Error> {
        let (settings, result) = (&self.explorer.settings, searched.subject.result);
        let property = &result.property;
        let mut seed = FxHasher::default();
        (&result.execution.seed, property.id(), self.started).hash(&mut seed);
        let is_short = searched.subject.only.is_some();
        let try_limit = if is_short { SHORT_TRY_LIMIT } else { (settings.budget / 10).max(SHORTEST_TRY_LIMIT) };
        let try_limit = match job.replays.first().map(|it| it.purpose) {
            None => try_limit,
            Some(Purpose::Debug) => Duration::ZERO,
            // A JVM that has just started is slower.
            Some(_) => 10 * try_limit,
        };
        // What an earlier search has stored would change one that is to repeat.
        let corpus_folder = if settings.tries.is_some() { &self.explorer.work } else { &self.explorer.kept };
        Ok(Task {
            property: position,
            begun,
            corpus: saved::corpus_file(corpus_folder, property)?,
            checks: result.execution.observed.as_ref().and_then(|it| it.checks).unwrap_or(1),
            budget_millis: job.budget.as_millis() as u64,
            max_tries: self.tries_left(searched),
            try_millis: try_limit.as_millis() as u64,
            seed: seed.finish().cast_signed(),
            seeks_failures: settings.seeks_failures,
            observes: searched.journal.observed.is_none() && settings.debug_port.is_none(),
            preconditions: Preconditions {
                all: self.is_unguarded || !searched.outside.is_empty(),
                parameters: marked::parameters(self.explorer, searched.subject.openings.reach.methods[0].method),
                ends: &self.marked,
            },
            replays_finds: is_short,
            replays: &job.replays,
            guidance: &searched.guidance,
        })
    }

    fn prepared(&self, jvm: &TestJvm) -> TestJvm {
        let mut jvm = if self.is_unguarded { jvm.clone() } else { jvm.guarded() };
        let sizes_heap = |it: &String| ["-Xmx", "-Xms", "HeapSize=", "RAM"].iter().any(|sign| it.contains(sign));
        if !jvm.arguments.iter().any(sizes_heap) {
            jvm.arguments.insert(0, HEAP.to_owned());
        }
        if !jvm.may_choose_collector() {
            jvm.arguments.insert(0, QUICK_COLLECTING.to_owned());
        }
        jvm.arguments.splice(..0, QUICK_COMPILING.map(str::to_owned));
        if let Some(port) = self.explorer.settings.debug_port {
            self.explorer.host.log(Level::Info, &format!("The replay waits for a debugger on port {port}"));
            jvm.arguments
                .push(format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:{port}"));
        }
        jvm
    }
}

/// Whether a property whose tries the runner had ended then failed for another cause.
fn failed_afterwards(execution: &Execution) -> bool {
    let thrown = execution.stack_trace.as_deref().and_then(|trace| trace.split([':', '\n']).next());
    thrown.is_some_and(|class| !class.trim_end().ends_with(ENOUGH))
}
