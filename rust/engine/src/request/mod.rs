//! What a front end asks for. This is the reference for the request's JSON: names are camelCase, a list or map
//! that is left out is empty, and an unknown name is an error. Paths are absolute, and need not exist.

mod surefire;

use std::collections::BTreeMap;
use std::path::PathBuf;

use propcov_model::Origin;
use serde::Deserialize;

pub(crate) use surefire::{Dependency, Element, Surefire};

/// One call into the core. A build makes one for all its modules; or one for each module with no `reportFolder`,
/// and then one with no `modules` that names their `results`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    pub(crate) goal: Goal,
    /// The root project's name.
    pub(crate) name: String,
    /// The root project's folder. Paths in reports and in options are relative to it.
    pub(crate) root: PathBuf,
    /// Replaced as a whole. Without it the modules' results are only stored, and the verdict says no more than
    /// whether all properties held.
    pub(crate) report_folder: Option<PathBuf>,
    /// Names without `propcov.`, and values as the user typed them; a list is joined with commas.
    #[serde(default)]
    pub(crate) options: BTreeMap<String, String>,
    /// The modules whose properties are to run.
    #[serde(default)]
    pub(crate) modules: Vec<Module>,
    /// The `resultFolder`s of earlier requests, to report and judge with `modules`. An empty one is passed over.
    #[serde(default)]
    pub(crate) results: Vec<PathBuf>,
    /// The `options` of the modules behind `results`, by module name.
    #[serde(default)]
    pub(crate) result_options: BTreeMap<String, BTreeMap<String, String>>,
    pub(crate) alongside: Option<Alongside>,
    /// How many modules the build tool takes at a time, as Maven's `-T` says. The option `parallelModules` wins.
    pub(crate) threads: Option<usize>,
    /// Whether the project has modules that this build leaves out, as with Maven's `-pl`.
    #[serde(default)]
    pub(crate) partial: bool,
    /// A host may send it, and it changes nothing: only the option `incremental` lets a run reuse a result.
    #[serde(default, rename = "outOfDate")]
    _out_of_date: bool,
    /// Whether the host takes the order `listProblem`, and so shows findings in an IDE.
    #[serde(default)]
    pub(crate) lists_problems: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Goal {
    /// Runs the properties and reports.
    Report,
    /// As `report`, but replays the baseline's seeds and applies the gates.
    Check,
    /// As `check`, but needs no gate, and does nothing if the build skips its tests.
    Test,
    /// As `report`, and then judges each property against mutants.
    Mutate,
    /// As `report`, and then searches for inputs that close the gaps.
    Explore,
    /// Asks a model for the properties that are missing, and keeps those that are proved better.
    Suggest,
    /// Runs all tests, and writes which covers which line.
    Matrix,
    /// Runs nothing: joins the reports in the option `from`, and applies the gates.
    Merge,
}

impl Goal {
    pub(crate) fn is_gated(self) -> bool {
        matches!(self, Goal::Check | Goal::Test | Goal::Merge)
    }
}

/// For a build in which each module asks in turn, or at the same time, and none knows that it is the last.
/// The report then holds every module that has finished, while summary and verdict are this request's alone.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Alongside {
    /// The same in all requests of one build, and different in the next. It tells fresh results from stale ones.
    pub build: String,
    /// The `resultFolder` of every module of the build that asks.
    pub results: Vec<PathBuf>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Module {
    /// Unique in the build.
    pub name: String,
    /// These win over the request's. `formats`, `since`, `strict`, `failOnUnreached` and the baseline's are read from
    /// the request alone.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// Where the module's result is stored. Replaced as a whole; it can be moved to another machine.
    pub result_folder: PathBuf,
    /// Scratch space and the tests' output. Emptied before each run.
    pub work_folder: PathBuf,
    /// The module's own class and resource folders.
    #[serde(default)]
    pub main_classes: Vec<PathBuf>,
    #[serde(default)]
    pub test_classes: Vec<PathBuf>,
    /// Folders and jars of the build's other modules. Those that are not on the class path are passed over.
    #[serde(default)]
    pub sibling_main_classes: Vec<PathBuf>,
    #[serde(default)]
    pub sibling_test_classes: Vec<PathBuf>,
    /// Main and test sources, of this module first and then of its siblings.
    #[serde(default)]
    pub source_roots: Vec<SourceRoot>,
    #[serde(default)]
    pub instrumented: Vec<Instrumented>,
    /// The ways in which the build runs the module's tests. A property is given to the first that runs it.
    #[serde(default)]
    pub tests: Vec<Tests>,
    /// The names of the `tests` of the build's other modules, if those are not in the request.
    #[serde(default)]
    pub sibling_tests: Vec<String>,
}

impl Module {
    pub(crate) fn sibling_origin(&self, entry: &PathBuf) -> Origin {
        if self.sibling_main_classes.contains(entry) {
            Origin::Main
        } else if self.sibling_test_classes.contains(entry) {
            Origin::Test
        } else {
            Origin::Library
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SourceRoot {
    pub path: PathBuf,
    /// Such as `UTF-8`.
    pub encoding: String,
}

/// A class folder, of this module or a sibling, that the build's JaCoCo may have instrumented in place.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Instrumented {
    pub classes: PathBuf,
    /// Where JaCoCo keeps the classes as they were.
    pub originals: PathBuf,
    /// Whether to put the originals back, because the build stops before the step that would.
    #[serde(default)]
    pub restore: bool,
}

/// Either `{"task": {...}}` or `{"surefire": {...}}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Tests {
    Task(Box<Task>),
    Surefire(Box<Surefire>),
}

/// Test settings that need no interpreting, such as those of a Gradle `Test` task.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(crate) struct Task {
    pub name: String,
    /// Whether it is used only if the option `testTask` names it. Until then it needs no more than `java`, its classes
    /// and its filter, with which its properties are listed as not run.
    pub on_demand: bool,
    /// The `java` executable.
    pub java: PathBuf,
    /// Options for the JVM. The build's own coverage agent may be among them. Here, and in `systemProperties`,
    /// `environment` and `directory`, `%propcov.fork%` stands for a number that no other running test JVM has.
    pub arguments: Vec<String>,
    /// They are given on the command line, so the JVM has them as it starts.
    pub system_properties: BTreeMap<String, String>,
    /// Changes to the environment of the calling JVM. `null` removes a variable.
    pub environment: BTreeMap<String, Option<String>>,
    pub directory: PathBuf,
    pub assertions: bool,
    /// All of it and in order, the module's own classes included.
    pub class_path: Vec<PathBuf>,
    /// The folders in which it looks for tests. Without them, the module's `testClasses`.
    pub scanned: Vec<PathBuf>,
    /// Whether the build has turned it off.
    pub disabled: bool,
    /// Whether a `module-info.class` in the module's classes puts the tests on the module path.
    pub use_module_path: bool,
    /// Gradle's rule instead: if the tests have a descriptor, each entry that names its module is on the module path.
    pub infer_module_path: bool,
    /// Tag expressions for the JUnit Platform, or category class names for JUnit 4.
    pub included_tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub included_engines: Vec<String>,
    pub excluded_engines: Vec<String>,
    /// Whether the build gives each test class a JVM of its own.
    pub fork_per_class: bool,
    /// Whether the build goes on after a failing test.
    pub ignore_failures: bool,
    pub filter: TaskFilter,
    /// Settings that the front end could not pass on. They are logged and kept in the report.
    pub warnings: Vec<String>,
}

/// Which tests a task runs, in Gradle's syntax. An empty list lets everything through.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(crate) struct TaskFilter {
    /// Ant patterns over the paths of class files, such as `**/*Test.class`.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// Patterns over `package.Class.method`, as for `includeTestsMatching`.
    pub include_tests: Vec<String>,
    pub exclude_tests: Vec<String>,
    /// The patterns of `--tests`. A test must match one of these as well.
    pub command_line_tests: Vec<String>,
}
