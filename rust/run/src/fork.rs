//! Starts one test JVM and watches it until it is gone. The JVM never outlives the call, not even after an error.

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
    #[serde(flatten)]
    plan: P,
}

/// Runs one JVM to its end. `timeout` is for each step: a property, or a group's set-up or tear-down.
pub(crate) fn run(
    host: &dyn Host,
    launch: &Launch,
    plan: impl Serialize,
    folder: &Path,
    timeout: Option<Duration>,
    observer: &mut dyn Observer,
) -> Result<Ending, Error> {
    let mut fork = Fork::start(host, launch, plan, folder, timeout)?;
    while !fork.is_over(POLL, observer)? {}
    Ok(fork.end())
}

/// A running JVM. One thread can watch several, by asking each in turn.
pub(crate) struct Fork<'a> {
    process: Process<'a>,
    reader: EventReader<BufReader<File>>,
    watch: Watch,
    stop: PathBuf,
    log: PathBuf,
}

impl<'a> Fork<'a> {
    pub(crate) fn start(
        host: &'a dyn Host,
        launch: &Launch,
        plan: impl Serialize,
        folder: &Path,
        timeout: Option<Duration>,
    ) -> Result<Self, Error> {
        let [plan_file, events, stop, log] =
            ["plan.json", "events.jsonl", "stop", "output.log"].map(|n| folder.join(n));
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let envelope = Envelope { events: events.clone(), stop: timeout.map(|_| stop.clone()), plan };
        let json = serde_json::to_string(&envelope).map_err(|error| Error::at(&plan_file)(error.into()))?;
        let number = ForkNumber::take();
        let (json, mut command) = (number.fill(&json), number.fill_command(launch.command(&plan_file, &log)));
        command.environment.insert(MARK.to_owned(), Some(format!("{:x}", RandomState::new().hash_one(folder))));
        let plan = PlanFile(plan_file.clone());
        fs::create_dir_all(&command.directory).map_err(Error::at(&command.directory))?;
        for (file, content) in [(&plan_file, json.as_bytes()), (&events, &[]), (&log, &[])] {
            fs::write(file, content).map_err(Error::at(file))?;
        }
        let reader = EventReader::new(BufReader::new(File::open(&events).map_err(Error::at(&events))?));
        let process = Process { host, id: host.start(&command)?, code: None, _number: number, _plan: plan };
        Ok(Fork { process, reader, watch: Watch::new(timeout), stop, log })
    }

    /// Waits for the JVM for at most that long, and passes on what it has told since the last call.
    pub(crate) fn is_over(&mut self, patience: Duration, observer: &mut dyn Observer) -> Result<bool, Error> {
        let Fork { process, reader, watch, stop, log } = self;
        process.code = process.host.wait(process.id, patience)?;
        while let Some(event) = reader.poll()? {
            if let Event::Unguarded { reason } = event {
                return Err(Error::Unguarded(reason));
            }
            watch.note(&event);
            observer.event(event)?;
        }
        output::limit(log).map_err(Error::at(log))?;
        if process.code.is_some() || watch.ending_since.is_some_and(|since| since.elapsed() > GRACE) {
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

    pub(crate) fn end(self) -> Ending {
        let Fork { process, watch, log, .. } = self;
        let code = process.code;
        drop(process);
        // The log only helps to explain a fault, so one that cannot be changed is no fault itself.
        let _ = output::drop_echoed_options(&log);
        let (output, fatal_error) = (output::tail(&log), output::fatal_error(&log));
        Ending { code, last_step: watch.step.elapsed(), output, fatal_error, ..watch.ending }
    }
}

struct Process<'a> {
    host: &'a dyn Host,
    id: ProcessId,
    /// `None` while it runs.
    code: Option<i32>,
    _number: ForkNumber,
    _plan: PlanFile,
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
