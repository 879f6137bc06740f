//! Results of a module, and of a whole build.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    Check, Coverage, Execution, Exploration, FileKey, Frame, Judged, LastRun, Location, Matrix, MethodKey, Mutants,
    Original, Property, Regained,
};

/// One module's result as it is stored, or the merge of several. Writers read nothing else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Report {
    /// The root project's name.
    pub name: String,
    /// Sorted by module and id.
    pub properties: Vec<PropertyResult>,
    pub code: Code,
    pub warnings: Vec<String>,
    /// Only after mutation.
    pub mutants: Option<Mutants>,
    /// Only in a merge, and only if all tests have been run on the same classes.
    pub matrix: Option<Matrix>,
    /// Only in what a goal with gates publishes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// Milliseconds.
    pub phases: BTreeMap<Phase, u64>,
    /// Only in what is published, and only if the folder had a report to compare with.
    #[serde(skip)]
    pub last_run: Option<LastRun>,
    /// Only in what is published.
    #[serde(skip)]
    pub build_tool: Option<BuildTool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildTool {
    Maven,
    Gradle,
}

/// The steps of a run, in the order in which they begin. Tests, analysis and probe maps go on at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Preparation,
    Tests,
    Analysis,
    ProbeMaps,
    Scoring,
    Search,
    Patch,
    Mutation,
    Storing,
    Reports,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PropertyResult {
    pub module: String,
    pub property: Property,
    pub execution: Execution,
    pub coverage: Coverage,
    /// Only after mutation.
    pub mutation: Option<Judged>,
    /// Only after a search.
    pub exploration: Option<Exploration>,
    /// Only the baseline's gate counts these lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regained: Option<Regained>,
    /// A checksum of the text of `Coverage::test_code`. `None` if it is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_sum: Option<String>,
    /// Only if this run left the property out, and the result is that of an earlier one. No gate judges it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<Kept>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kept {
    Holds,
    /// Code that it depends on has changed since its run.
    MayBeStale,
}

/// The code that results refer to, held once for all properties.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Code {
    /// Every source file of the counted main code.
    pub files: BTreeMap<FileKey, SourceFile>,
    /// Every counted main method, and every other method that a graph or path names.
    pub methods: BTreeMap<MethodKey, Method>,
    /// The files that the searches' changes are to.
    pub originals: BTreeMap<FileKey, Original>,
    /// Of the counted methods that a module's properties do not reach.
    pub shapes: BTreeMap<MethodKey, Shape>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Shape {
    /// One for each branch, and for each case of a switch.
    pub decisions: u32,
    /// The project's methods that it may call.
    pub calls: BTreeSet<MethodKey>,
    /// Whether no test could call it by name.
    pub is_hidden: bool,
}

impl Code {
    /// `None` for a frame outside the project.
    pub fn place_of(&self, frame: Frame) -> Option<Location> {
        let prefix = format!("{}#", frame.class);
        let (_, method) = self.methods.range(prefix.clone()..).next().filter(|it| it.0.starts_with(&prefix))?;
        Some(Location { file: method.file.clone()?, line: frame.line? })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SourceFile {
    /// From the build's root folder, with `/` between its parts. `None` if the source was not found.
    pub path: Option<String>,
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    Main,
    Test,
    Library,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Method {
    pub origin: Origin,
    pub file: Option<FileKey>,
    /// Its first line.
    pub line: Option<u32>,
    /// The lines that JaCoCo counts in it. Empty outside main code.
    pub lines: Vec<u32>,
}
