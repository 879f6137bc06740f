//! Runs a module's properties in as few JVMs as the isolation, the forks and their faults allow. Each gets a verdict.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use propcov_model::{Execution, Property, Status};
use serde_json::Value;

use crate::fork::{Fork, Idle, Order};
use crate::launch::{Launch, Platform};
use crate::ledger::Ledger;
use crate::plan::{Plan, Planned};
use crate::progress::Progress;
use crate::spread::spread;
use crate::standby::can_weave_again;
use crate::{Error, Host, Level, Standby, Strategy, TestJvm, fault, fork, framework};

/// How a property's run ended, and the execution data that it left.
#[derive(Clone, Debug, Default)]
pub struct Ran {
    pub property: Property,
    pub execution: Execution,
    pub body: Option<PathBuf>,
    pub setup: Option<PathBuf>,
    pub init: Option<PathBuf>,
    /// The probes of each try.
    pub trace: Option<PathBuf>,
    /// The raw figures of the tries.
    pub figures: Option<PathBuf>,
    /// What its search told, in order.
    pub search: Vec<Value>,
}

/// What to do with properties, if that is more than to measure them.
#[derive(Clone, Copy, Default)]
pub struct Job<'a> {
    /// What the runner's `SearchPlan` reads. It names a property by its position.
    pub search: Option<&'a Value>,
    /// A measuring JVM waits here if it can, and a search takes it from here if it is there.
    pub standby: Option<&'a Standby<'a>>,
}

/// Gives one result for each property, in order. `work` is an empty folder.
pub fn run_properties(
    host: &dyn Host,
    jvm: &TestJvm,
    strategy: &Strategy,
    properties: &[Property],
    work: &Path,
) -> Result<Vec<Ran>, Error> {
    run_job(host, jvm, strategy, Job::default(), properties, work)
}

/// As `run_properties`.
pub fn run_job(
    host: &dyn Host,
    jvm: &TestJvm,
    strategy: &Strategy,
    job: Job,
    properties: &[Property],
    work: &Path,
) -> Result<Vec<Ran>, Error> {
    let work = &std::path::absolute(work).map_err(Error::at(work))?;
    let log = |level, message: &str| host.log(level, message);
    let progress = Progress::new(&log, properties);
    let planned: Vec<_> = properties
        .iter()
        .enumerate()
        .map(|(index, property)| Planned::new(index, property, strategy, jvm, work))
        .collect();

    let platform = Platform::find(host, &jvm.class_path, properties.iter().any(framework::is_on_jupiter))?;
    let mut verdicts = BTreeMap::new();
    let mut runnable = Vec::new();
    for (index, property) in properties.iter().enumerate() {
        if let Some(cause) = framework::refusal(property, jvm, platform.is_some()) {
            let execution = Execution { status: Status::NotRun, cause: Some(cause), ..Execution::default() };
            progress.ended(index, &execution);
            verdicts.insert(index, execution);
        } else {
            runnable.push(index);
        }
    }

    let mut searches = vec![Vec::new(); properties.len()];
    if !runnable.is_empty() {
        let needs_platform = |index: &usize| framework::of(&properties[*index]).is_some_and(|it| it.needs_platform);
        let platform = platform.filter(|_| runnable.iter().any(needs_platform));
        let batches = spread(properties, runnable, strategy);
        let has_platform = platform.is_some();
        let launch = Launch::prepare(host, jvm, platform, work)?;
        let mut idle = job.standby.and_then(Standby::take);
        let fits = |it: &Idle| job.search.is_some() && batches.len() == 1 && (it.has_platform || !has_platform);
        if let Some(unfit) = idle.take_if(|it| !fits(it)) {
            unfit.dismiss(host);
        }
        let keeps_jvm = job.search.is_none() && batches.len() == 1 && can_weave_again(jvm);
        let timeout = strategy.timeout.filter(|seconds| *seconds > 0).map(Duration::from_secs);
        let forks = Forks {
            host,
            jvm,
            launch,
            timeout,
            properties,
            planned: &planned,
            progress: &progress,
            last_millis: &strategy.last_millis,
            work,
            search: job.search,
            standby: job.standby.filter(|_| keeps_jvm),
        };
        verdicts.extend(forks.run(batches, strategy.forks.max(1), idle, &mut searches)?);
    }

    let existing = |file: PathBuf| file.is_file().then_some(file);
    let results = properties.iter().zip(planned).zip(verdicts.into_values()).zip(searches);
    Ok(results
        .map(|(((property, planned), execution), search)| Ran {
            search,
            property: property.clone(),
            execution,
            body: existing(planned.body),
            setup: existing(planned.setup),
            init: existing(planned.init),
            trace: existing(planned.figures.trace),
            figures: existing(planned.figures.file),
        })
        .collect())
}

struct Forks<'a> {
    host: &'a dyn Host,
    jvm: &'a TestJvm,
    launch: Launch,
    timeout: Option<Duration>,
    properties: &'a [Property],
    planned: &'a [Planned<'a>],
    progress: &'a Progress<'a>,
    last_millis: &'a BTreeMap<String, u64>,
    work: &'a Path,
    search: Option<&'a Value>,
    /// Where the first JVM is to wait.
    standby: Option<&'a Standby<'a>>,
}

struct Running<'a> {
    batch: Vec<usize>,
    fork: Fork<'a>,
    /// Whether its JVM had another job before.
    is_used: bool,
    ledger: Ledger<'a, 'a>,
}

impl<'a> Forks<'a> {
    /// Each JVM gives a verdict to at least one property of its batch, and the rest of the batch gets the next JVM.
    fn run(
        &self,
        batches: Vec<Vec<usize>>,
        at_once: usize,
        mut idle: Option<Idle>,
        searches: &mut [Vec<Value>],
    ) -> Result<BTreeMap<usize, Execution>, Error> {
        let (mut waiting, mut running) = (VecDeque::from(batches), VecDeque::new());
        let (mut verdicts, mut count, mut began) = (BTreeMap::new(), 0, false);
        loop {
            while running.len() < at_once
                && let Some(batch) = waiting.pop_front()
            {
                count += 1;
                running.push_back(self.start(batch, count, idle.take())?);
            }
            let patience = fork::POLL / running.len().max(1) as u32;
            let Some(mut next) = running.pop_front() else { return Ok(verdicts) };
            let is_over = next.fork.is_over(patience, &mut next.ledger)?;
            began |= next.ledger.began;
            if !is_over {
                running.push_back(next);
                continue;
            }
            let Running { mut batch, fork, is_used, mut ledger } = next;
            let ending = match self.standby.filter(|_| fork.is_idle() && ledger.is_clean()) {
                Some(standby) => {
                    let (ending, idle) = fork.stand_by(self.launch.has_platform);
                    standby.keep(idle);
                    ending
                }
                None => fork.end(),
            };
            for (index, message) in ledger.searches.drain(..) {
                searches
                    .get_mut(index)
                    .ok_or_else(|| Error::Protocol(format!("there is no property {index}")))?
                    .push(message);
            }
            if is_used && !began && !ending.done {
                self.host
                    .log(Level::Debug, &format!("The measuring JVM cannot search: {}", fault::diagnose(&ending).cause));
                waiting.push_front(batch);
                continue;
            }
            if !(began || ending.done || ledger.has_verdicts()) {
                let cause = fault::diagnose(&ending).cause;
                return Err(Error::CannotStart { java: self.jvm.java.clone(), cause, output: ending.output });
            }
            verdicts.extend(ledger.close(&ending));
            batch.retain(|index| !verdicts.contains_key(index));
            if !batch.is_empty() {
                waiting.push_front(batch);
            }
        }
    }

    fn start(&self, batch: Vec<usize>, number: usize, idle: Option<Idle>) -> Result<Running<'a>, Error> {
        let planned: Vec<_> = batch.iter().map(|index| &self.planned[*index]).collect();
        // What an attempt in an earlier JVM left.
        let files = planned.iter().flat_map(|it| [&it.body, &it.setup, &it.init, &it.figures.file, &it.figures.trace]);
        for file in files.filter(|file| file.exists()) {
            fs::remove_file(file).map_err(Error::at(file))?;
        }
        let mut plan = Plan::new(self.jvm, &self.launch, planned);
        plan.search = self.search;
        let (folder, stands_by) = (self.work.join(format!("fork-{number}")), self.standby.is_some() && number == 1);
        let (order, is_used) = (Order { plan, folder: &folder, timeout: self.timeout, stands_by }, idle.is_some());
        // A property with an obstacle has no time, and will probably take none.
        let properties = batch.iter().map(|index| &self.properties[*index]).filter(|it| it.obstacle.is_none());
        let launch = self.launch.tuned(properties.map(|it| self.last_millis.get(&it.id())).sum());
        let fork = match idle {
            Some(idle) => Fork::resume(self.host, idle, order)?,
            None => Fork::start(self.host, &launch, order)?,
        };
        let mut ledger = Ledger::new(self.jvm, self.properties, &batch, self.progress);
        ledger.planned = self.planned;
        Ok(Running { batch, fork, is_used, ledger })
    }
}
