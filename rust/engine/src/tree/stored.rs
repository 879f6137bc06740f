//! What each step leaves in a test's folder, and how a later run finds it. Every such file has a format number.

use std::path::{Path, PathBuf};

use propcov_model::{Execution, Outline};
use propcov_report::tree::Applied;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Method;
use crate::error::{Error, OnFile, Result};
use crate::folders;

const FORMAT: u32 = 1;

/// All that JaCoCo recorded, and the part of it that the property's body ran.
pub(super) const WHOLE_EXEC: &str = "jacoco.exec";
pub(super) const BODY_EXEC: &str = "body.exec";

/// The result of a step that later steps need.
pub(super) trait Product: Serialize + DeserializeOwned {
    /// As the workflow names it.
    const STEP: &str;
    const FILE: &str;

    /// Whether the step made this file or folder of the test's folder.
    fn includes(name: &str) -> bool;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Graph {
    /// How it was made, and the checksum of the classes. `None` if an extension made it.
    pub made: Option<(Method, String)>,
    pub outline: Outline,
}

impl Product for Graph {
    const STEP: &str = "BuildCallGraph";
    const FILE: &str = "callgraph.json";

    fn includes(name: &str) -> bool {
        name.starts_with("callgraph.")
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Run {
    /// The checksum of the classes.
    pub classes: String,
    pub override_trials: Option<u32>,
    pub execution: Execution,
}

impl Product for Run {
    const STEP: &str = "RunPropertyCoverage";
    const FILE: &str = "run.json";

    fn includes(name: &str) -> bool {
        [Self::FILE, WHOLE_EXEC, BODY_EXEC, "jacoco"].contains(&name)
            || name.starts_with("TEST-")
            || name.ends_with(".txt")
    }
}

impl Product for Applied {
    const STEP: &str = "ApplyCoverage";
    const FILE: &str = "coverage.json";

    fn includes(name: &str) -> bool {
        name.starts_with("coverage.") || name == "missingNodesPropCov.csv"
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<T> {
    format: u32,
    #[serde(default)]
    entry_point: String,
    result: T,
}

/// The file appears whole or not at all, and after the step's other files.
pub(super) fn save<T: Product>(folder: &Path, entry_point: &str, result: &T) -> Result<()> {
    let file = folder.join(T::FILE);
    let (envelope, part) =
        (Envelope { format: FORMAT, entry_point: entry_point.to_owned(), result }, folders::beside(&file, ".new"));
    std::fs::write(&part, serde_json::to_vec(&envelope).cannot("write", &file)?).cannot("write", &file)?;
    std::fs::rename(part, &file).cannot("write", &file)
}

/// `None` if the folder holds none for this entry point.
pub(super) fn load<T: Product>(folder: &Path, entry_point: &str) -> Result<Option<T>> {
    let file = folder.join(T::FILE);
    if !file.is_file() {
        return Ok(None);
    }
    let json = std::fs::read(&file).cannot("read", &file)?;
    let unusable =
        |why: String| Error::Broken(format!("cannot use {}: {why}\nhelp: run {} again", file.display(), T::STEP));
    let head: Envelope<IgnoredAny> = serde_json::from_slice(&json).map_err(|error| unusable(error.to_string()))?;
    if head.format != FORMAT {
        return Err(unusable(format!("it has format {}, and this version reads format {FORMAT}", head.format)));
    }
    let Envelope { result, .. } = serde_json::from_slice(&json).map_err(|error| unusable(error.to_string()))?;
    Ok((head.entry_point == entry_point).then_some(result))
}

/// Copies a step's files from one test folder to another.
pub(super) fn copy<T: Product>(from: &Path, to: &Path) -> Result<()> {
    for file in folders::files(from) {
        let relative = file.strip_prefix(from).unwrap_or(&file);
        if relative.iter().next().is_some_and(|name| T::includes(&name.to_string_lossy())) {
            folders::copy(&file, &to.join(relative))?;
        }
    }
    Ok(())
}

/// The other executions beside one, the newest first. Their names are their times.
pub(super) fn earlier(execution: &Path) -> Vec<PathBuf> {
    let entries = execution.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
    let mut others: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|other| other != execution).collect();
    others.sort_by(|a, b| b.cmp(a));
    others
}
