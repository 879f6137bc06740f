//! Runs all of a module's tests under line probes. After a crash or a time-out the rest go on in a new JVM.
//! Its other half is the runner's `matrix/Suite.java`.

mod listener;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use propcov_model::{Effect, Status};
use serde::{Deserialize, Serialize};

use self::listener::Listener;
use crate::event::Site;
use crate::launch::{Launch, Platform};
use crate::plan::Plan;
use crate::{Error, Host, Isolation, Level, TestJvm, fault, fork};

const VINTAGE: &str = "junit-vintage";
const UNFINISHED: &str = "the test JVM ended between tests, so some may not have run";

/// The tests to run.
#[derive(Debug, Default)]
pub struct Suite {
    /// Binary names. A class that holds no test is passed over.
    pub classes: BTreeSet<String>,
    /// `Class#method`, for each that the build's filters leave out of those classes.
    pub left_out: BTreeSet<String>,
    pub source_roots: Vec<PathBuf>,
    /// Seconds for each test.
    pub timeout: Option<u64>,
    pub isolation: Isolation,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// `com.acme.HexTest#pads[2]`. Overloads share one.
    pub name: String,
    pub status: Status,
    pub cause: Option<String>,
    /// False if it was skipped without being started.
    pub ran: bool,
    /// Another test ran at the same time, and may have added to its lines.
    pub overlapped: bool,
    /// Positions in `Rows::sites`.
    pub sites: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// A line may be here more than once.
    pub sites: Vec<Site>,
    pub rows: Vec<Row>,
    pub warnings: BTreeSet<String>,
    /// The first effect of a foreign test that the guard stopped.
    #[serde(skip)]
    pub blocked: Option<Effect>,
}

impl Rows {
    /// The warnings which say that tests may be missing.
    pub fn unfinished(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter().filter(|warning| warning.starts_with(UNFINISHED))
    }
}

#[derive(Serialize)]
struct Envelope<'a> {
    #[serde(flatten)]
    plan: Plan<'a>,
    matrix: Order<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Order<'a> {
    classes: &'a [&'a String],
    left_out: &'a BTreeSet<String>,
    counted: Vec<&'a PathBuf>,
    source_roots: &'a [PathBuf],
    /// Whether JUnit 3 and 4 tests run. They never go through the Platform.
    vintage: bool,
    platform: bool,
    included_engines: &'a [String],
    excluded_engines: Vec<&'a str>,
}

/// Adds the suite's rows to `rows`. `work` is an empty folder.
pub fn run_tests(host: &dyn Host, jvm: &TestJvm, suite: &Suite, work: &Path, rows: &mut Rows) -> Result<(), Error> {
    let work = &std::path::absolute(work).map_err(Error::at(work))?;
    let platform = Platform::find(host, &jvm.class_path, true)?;
    let has_platform = platform.is_some();
    let launch = Launch::prepare(host, jvm, platform, work)?;
    let names_vintage = |engines: &[String]| engines.iter().any(|engine| engine.trim() == VINTAGE);
    let vintage = !names_vintage(&jvm.excluded_engines)
        && (jvm.included_engines.is_empty() || names_vintage(&jvm.included_engines));

    let classes: Vec<&String> = suite.classes.iter().collect();
    let batch_size = if suite.isolation == Isolation::Module { classes.len().max(1) } else { 1 };
    let timeout = suite.timeout.map(Duration::from_secs);
    let mut forks = 0;
    for classes in classes.chunks(batch_size) {
        let mut left_out = suite.left_out.clone();
        loop {
            forks += 1;
            let before = left_out.clone();
            let matrix = Order {
                classes,
                left_out: &before,
                counted: jvm.main_classes.iter().chain(&jvm.sibling_classes).collect(),
                source_roots: &suite.source_roots,
                vintage,
                platform: has_platform,
                included_engines: &jvm.included_engines,
                excluded_engines: jvm.excluded_engines.iter().map(String::as_str).chain([VINTAGE]).collect(),
            };
            let envelope = Envelope { plan: Plan::new(jvm, &launch, Vec::new()), matrix };
            let mut listener = Listener::new(host, rows, &mut left_out);
            let ending =
                fork::run(host, &launch, envelope, &work.join(format!("fork-{forks}")), timeout, &mut listener)?;
            let fault = (!ending.done).then(|| fault::diagnose(&ending));
            let was_running = listener.close(fault.as_ref());
            let Some(fault) = fault else { break };
            if rows.rows.is_empty() {
                return Err(Error::CannotStart { java: jvm.java.clone(), cause: fault.cause, output: ending.output });
            } else if left_out == before || !was_running {
                rows.warnings.insert(format!("{UNFINISHED}: {}", fault.cause));
                break;
            }
            host.log(Level::Warn, &format!("The test JVM has ended, and the rest go on in a new one: {}", fault.cause));
        }
    }
    Ok(())
}
