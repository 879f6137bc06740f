//! How a build runs a module's tests, in terms that belong to no build tool.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Guard;

/// The test JVM as the build would start it.
#[derive(Clone, Debug, Default)]
pub struct TestJvm {
    /// The `java` executable.
    pub java: PathBuf,
    /// Its feature release: 8, 17, 25.
    pub release: u32,
    /// The build's own, split and with late-bound properties filled in. They may hold its JaCoCo agent.
    pub arguments: Vec<String>,
    pub system_properties: BTreeMap<String, String>,
    /// Changes to the host's environment. `None` removes a variable.
    pub environment: BTreeMap<String, Option<String>>,
    pub directory: PathBuf,
    pub assertions: bool,
    /// All of it, in order: test classes, main classes, dependencies.
    pub class_path: Vec<PathBuf>,
    /// The entries of the class path that are this module's own test classes.
    pub test_classes: Vec<PathBuf>,
    /// The entries that are this module's own main classes.
    pub main_classes: Vec<PathBuf>,
    /// The entries that are main classes of other modules of the build. They count too.
    pub sibling_classes: Vec<PathBuf>,
    /// The entries that are test classes of other modules of the build, where inherited properties may live.
    pub sibling_test_classes: Vec<PathBuf>,
    /// Whether a `module-info.class` in the module's classes puts the tests on the module path.
    pub use_module_path: bool,
    /// Gradle's rule instead: if the tests have a descriptor, each entry that names its module is on the module path.
    pub infer_module_path: bool,
    /// Tag expressions for the JUnit Platform, or category class names for JUnit 4.
    pub included_tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub included_engines: Vec<String>,
    pub excluded_engines: Vec<String>,
    /// Configuration parameters of the JUnit Platform.
    pub platform_parameters: BTreeMap<String, String>,
    pub guard: Guard,
}

/// What gets a JVM of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Isolation {
    #[default]
    Module,
    Class,
    Property,
}
