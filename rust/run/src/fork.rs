//! The one supervisor of test JVMs: gives one a job, and watches it until it is gone or idle. A JVM never outlives its
//! `Fork`, not even after an error, unless it is handed to a `Standby`.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::event::{CutShort, Event, EventReader, MatrixEvent};
use crate::fork_number::ForkNumber;
use crate::launch::Launch;
use crate::{Error, Host, ProcessId, output};

pub(crate) const POLL: Duration = Duration::from_millis(50);
const STANDING_BY_POLL: Duration = Duration::from_millis(15);
/// How long a JVM may take to end, once it has been asked to or has said that it will.
const GRACE: Duration = Duration::from_secs(10);
/// Starting and finding the tests is no property's time, so a short limit does not apply to it.
const START_UP: Duration = Duration::from_secs(120);
const REMINDER: Duration = Duration::from_secs(30);
/// Each JVM has its own value of this variable, by which `Descendants.java` knows the processes that tests leave behind.
const MARK: &str = "PROPCOV_JVM";

pub(crate) trait Observer {
    fn event(&mut self, event: Event) -> Result<(), Error>;

    /// Nothing has begun or ended for this long.
    fn still_waiting(&mut self, elapsed: Duration);
}

/// How a JVM ended.
#[derive(Debug, Default)]
pub(crate) struct Ending {
    /// It got to the end of its plan.
    pub done: bool,
    pub cut_short: Option<CutShort>,
    /// The limit that a step ran past.
    pub overdue: Option<Duration>,
    /// That step ended after all, and our request to stop hit the next one.
    pub stopped_late: bool,
    /// `None` if we killed it.
    pub code: Option<i32>,
    /// How long its last step took.
    pub last_step: Duration,
    pub output: String,
    pub fatal_error: Option<String>,
}

/// A plan with the files through which its JVM is watched.
#[derive(Serialize)]
struct Envelope<P> {
    events: PathBuf,
    stop: Option<PathBuf>,
    /// Where the JVM looks for its next plan, once it is done with this one. An empty file ends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<PathBuf>,
    #[serde(flatten)]
    plan: P,
}

/// One job for a JVM.
pub(crate) struct Order<'a, P> {
    pub plan: P,
    /// For its files.
    pub folder: &'a Path,
    /// For each step: a property, or a group's set-up or tear-down.
    pub timeout: Option<Duration>,
    /// Whether the JVM then waits for another job.
    pub stands_by: bool,
}

/// Runs one JVM to its end.
pub(crate) fn run(
    host: &dyn Host,
    launch: &Launch,
    plan: impl Serialize,
    folder: &Path,
    timeout: Option<Duration>,
    observer: &mut dyn Observer,
) -> Result<Ending, Error> {
    let mut fork = Fork::start(host, launch, Order { plan, folder, timeout, stands_by: false })?;
    while !fork.is_over(POLL, observer)? {}
    Ok(fork.end())
}

/// A JVM with a job. One thread can watch several, by asking each in turn.
pub(crate) struct Fork<'a> {
    process: Process<'a>,
    reader: EventReader<BufReader<File>>,
    watch: Watch,
    stop: PathBuf,
    log: PathBuf,
    next: Option<PathBuf>,
    _plan: PlanFile,
}

/// A JVM that has done its job, and waits for the next.
pub(crate) struct Idle {
    id: ProcessId,
    number: Option<ForkNumber>,
    next: PathBuf,
    log: PathBuf,
    pub has_platform: bool,
}

impl Idle {
    pub(crate) fn dismiss(self, host: &dyn Host) {
        let mut process = Process { host, id: self.id, code: None, number: self.number };
        process.dismiss(&self.next);
        drop(process);
        let _ = output::drop_echoed_options(&self.log);
    }
}

impl<'a> Fork<'a> {
    pub(crate) fn start(host: &'a dyn Host, launch: &Launch, order: Order<impl Serialize>) -> Result<Self, Error> {
        let (plan, log, number) = (order.folder.join("plan.json"), order.folder.join("output.log"), ForkNumber::take());
        let mut command = number.fill_command(launch.command(&plan, &log));
        command.environment.insert(MARK.to_owned(), Some(format!("{:x}", RandomState::new().hash_one(order.folder))));
        fs::create_dir_all(&command.directory).map_err(Error::at(&command.directory))?;
        let files = order.write(plan, Some(&number))?;
        fs::write(&log, []).map_err(Error::at(&log))?;
        let process = Process { host, id: host.start(&command)?, code: None, number: Some(number) };
        Ok(order.watch(process, files, log))
    }

    pub(crate) fn resume(host: &'a dyn Host, idle: Idle, order: Order<impl Serialize>) -> Result<Self, Error> {
        let process = Process { host, id: idle.id, code: None, number: idle.number };
        let files = order.write(idle.next, process.number.as_ref())?;
        Ok(order.watch(process, files, idle.log))
    }

    /// Waits for the JVM for at most that long, and passes on what it has told since the last call.
    pub(crate) fn is_over(&mut self, patience: Duration, observer: &mut dyn Observer) -> Result<bool, Error> {
        let Fork { process, reader, watch, stop, log, next, .. } = self;
        // A JVM that stands by does not end its wait by exiting.
        let patience = if next.is_some() { patience.min(STANDING_BY_POLL) } else { patience };
        process.code = process.host.wait(process.id, patience)?;
        while let Some(event) = reader.poll()? {
            if let Event::Unguarded { reason } = event {
                return Err(Error::Unguarded(reason));
            }
            watch.note(&event);
            observer.event(event)?;
        }
        output::limit(log).map_err(Error::at(log))?;
        let is_idle = next.is_some() && watch.ending.done;
        if process.code.is_some() || is_idle || watch.ending_since.is_some_and(|since| since.elapsed() > GRACE) {
            return Ok(true);
        }
        if watch.runs_out() {
            fs::write(&stop, []).map_err(Error::at(stop))?;
        } else if watch.step.elapsed() > watch.next_reminder {
            observer.still_waiting(watch.next_reminder);
            watch.next_reminder *= 2;
        }
        Ok(false)
    }

    /// Ends the JVM, also if it stands by.
    pub(crate) fn end(self) -> Ending {
        let Fork { mut process, watch, log, next, .. } = self;
        if let Some(next) = next.filter(|_| watch.ending.done) {
            process.dismiss(&next);
        }
        let code = process.code;
        drop(process);
        // The log only helps to explain a fault, so one that cannot be changed is no fault itself.
        let _ = output::drop_echoed_options(&log);
        let (output, fatal_error) = (output::tail(&log), output::fatal_error(&log));
        Ending { code, last_step: watch.step.elapsed(), output, fatal_error, ..watch.ending }
    }

    /// Whether the JVM has done all of its job, and waits for another.
    pub(crate) fn is_idle(&self) -> bool {
        self.next.is_some() && self.watch.ending.done && self.process.code.is_none()
    }

    /// In the place of `end`, for one that is idle.
    pub(crate) fn stand_by(self, has_platform: bool) -> (Ending, Idle) {
        let Fork { mut process, watch, log, next, .. } = self;
        // So that it is not killed here.
        process.code = Some(0);
        let (id, number, next) = (process.id, process.number.take(), next.unwrap_or_default());
        (watch.ending, Idle { id, number, next, log, has_platform })
    }
}

impl<P: Serialize> Order<'_, P> {
    fn next(&self) -> Option<PathBuf> {
        self.stands_by.then(|| self.folder.join("next-plan.json"))
    }

    /// The plan appears whole, since a JVM may be waiting for it.
    fn write(&self, file: PathBuf, number: Option<&ForkNumber>) -> Result<(PlanFile, File), Error> {
        let [events, stop, part] = ["events.jsonl", "stop", "plan.part"].map(|name| self.folder.join(name));
        fs::create_dir_all(self.folder).map_err(Error::at(self.folder))?;
        let reader = fs::write(&events, []).and_then(|()| File::open(&events)).map_err(Error::at(&events))?;
        let envelope = Envelope { events, stop: self.timeout.map(|_| stop), next: self.next(), plan: &self.plan };
        let json = serde_json::to_string(&envelope).map_err(|error| Error::at(&file)(error.into()))?;
        let (json, part) = (number.map(|it| it.fill(&json)).unwrap_or(json), PlanFile(part));
        fs::write(&part.0, json).and_then(|()| fs::rename(&part.0, &file)).map_err(Error::at(&file))?;
        Ok((PlanFile(file), reader))
    }

    fn watch<'a>(&self, process: Process<'a>, (plan, events): (PlanFile, File), log: PathBuf) -> Fork<'a> {
        let (reader, watch) = (EventReader::new(BufReader::new(events)), Watch::new(self.timeout));
        Fork { process, reader, watch, stop: self.folder.join("stop"), log, next: self.next(), _plan: plan }
    }
}

struct Process<'a> {
    host: &'a dyn Host,
    id: ProcessId,
    /// `None` while it runs.
    code: Option<i32>,
    number: Option<ForkNumber>,
}

impl Process<'_> {
    /// Tells a JVM that stands by to end, and gives its shutdown hooks time.
    fn dismiss(&mut self, next: &Path) {
        if self.code.is_none() && fs::write(next, []).is_ok() {
            self.code = self.host.wait(self.id, GRACE).ok().flatten();
        }
    }
}

/// A plan holds the build's system properties. The runner deletes it once it is read, and this does if it never is.
struct PlanFile(PathBuf);

impl Drop for PlanFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        // A host that refuses is shutting down, which closes the JVM's input, and that ends the JVM too.
        if self.code.is_none() && self.host.kill(self.id).is_ok() {
            let _ = self.host.wait(self.id, GRACE);
        }
    }
}

struct Watch {
    timeout: Option<Duration>,
    /// When the present step began, and how long it may take.
    step: Instant,
    limit: Option<Duration>,
    next_reminder: Duration,
    ending_since: Option<Instant>,
    ending: Ending,
}

impl Watch {
    fn new(timeout: Option<Duration>) -> Self {
        Watch {
            timeout,
            step: Instant::now(),
            limit: timeout.map(|timeout| timeout.max(START_UP)),
            next_reminder: REMINDER,
            ending_since: None,
            ending: Ending::default(),
        }
    }

    fn note(&mut self, event: &Event) {
        match event {
            Event::Opened { .. }
            | Event::Started { .. }
            | Event::Finished { .. }
            | Event::Closed { .. }
            | Event::Matrix(MatrixEvent::Began { .. } | MatrixEvent::Ended { .. }) => {
                self.step = Instant::now();
                self.next_reminder = REMINDER;
                self.ending.stopped_late = self.ending.overdue.is_some();
                if matches!(event, Event::Opened { .. }) {
                    self.limit = self.timeout;
                } else if let Event::Matrix(MatrixEvent::Began { in_tests, .. } | MatrixEvent::Ended { in_tests, .. }) =
                    event
                {
                    self.limit = self.timeout.map(|timeout| if *in_tests { timeout } else { timeout.max(START_UP) });
                }
            }
            Event::CutShort(event) => self.ending.cut_short = Some(event.clone()),
            Event::Done => self.ending.done = true,
            _ => {}
        }
        if self.ending.done || self.ending.cut_short.is_some() {
            self.ending_since.get_or_insert_with(Instant::now);
        }
    }

    /// True once, when the present step has passed its limit.
    fn runs_out(&mut self) -> bool {
        let passed = self.ending_since.is_none() && self.limit.is_some_and(|limit| self.step.elapsed() > limit);
        if passed {
            self.ending.overdue = self.limit;
            self.ending_since = Some(Instant::now());
        }
        passed
    }
}
