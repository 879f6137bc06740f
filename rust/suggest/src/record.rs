//! What a run leaves behind: its own numbered folder, `report.json`, the patch, and on request the project's new files.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use propcov_model::{Counter, FileKey};
use serde::Serialize;

use crate::judge::Refusal;
use crate::{Lines, Result, cannot};

/// In the report folder.
pub const FOLDER: &str = "suggest";
pub(crate) const FORMAT: u32 = 1;
pub(crate) const PATCH: &str = "tests.patch";

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub format: u32,
    pub run_id: String,
    pub prompt_versions: BTreeMap<&'static str, &'static str>,
    /// `none`, `replay` or `endpoint`.
    pub source: &'static str,
    pub url: Option<String>,
    pub model: Option<String>,
    /// Of all counted main lines, by any property.
    pub before: Counter,
    pub after: Counter,
    pub targets: Vec<Entry>,
    pub patch: Option<&'static str>,
    pub applied: bool,
    /// Why the run ended early.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    /// Its prompt is written, and no answer has been judged.
    #[default]
    Prompted,
    Accepted,
    Refused,
    PossibleBug,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry {
    pub target: String,
    pub module: String,
    /// The id of the property that has the gap.
    pub property: Option<String>,
    pub folder: String,
    pub status: Status,
    pub targeted: BTreeMap<FileKey, Vec<u32>>,
    /// The targeted lines that the accepted class covers.
    pub gained: BTreeMap<FileKey, Vec<u32>>,
    /// The accepted class, from the root project.
    pub file: Option<String>,
    pub attempts: Vec<Attempt>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attempt {
    #[serde(flatten)]
    pub ending: Ending,
    pub prompt_tokens: Option<u64>,
    pub answer_tokens: Option<u64>,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub(crate) enum Ending {
    Accepted {
        killed: Killed,
    },
    #[serde(untagged)]
    Refused(Refusal),
}

#[derive(Serialize)]
pub(crate) struct Killed {
    pub method: String,
    pub operator: String,
}

pub(crate) fn by_file(lines: &Lines) -> BTreeMap<FileKey, Vec<u32>> {
    let mut files: BTreeMap<FileKey, Vec<u32>> = BTreeMap::new();
    lines.iter().for_each(|at| files.entry(at.file.clone()).or_default().push(at.line));
    files
}

/// Creates the folder of the next run, and gives its id.
pub(crate) fn new_run(runs: &Path) -> Result<String> {
    fs::create_dir_all(runs).map_err(cannot("create", runs))?;
    let entries = fs::read_dir(runs).map_err(cannot("read", runs))?.flatten();
    let mut number =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).max().map_or(0, u64::from);
    loop {
        number += 1;
        let id = format!("{number:04}");
        match fs::create_dir(runs.join(&id)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => return result.map(|()| id).map_err(cannot("create a folder in", runs)),
        }
    }
}

/// It never overwrites.
pub(crate) fn write_new(file: &Path, text: &str) -> Result<()> {
    let write = || {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create_new(file)?.write_all(text.as_bytes())
    };
    write().map_err(cannot("create", file))
}

/// With `/` between its parts. A module may lie beside the root project.
pub(crate) fn from_root(root: &Path, file: &Path) -> String {
    let shared = file.components().zip(root.components()).take_while(|(first, second)| first == second).count();
    let up = root.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(file.components().skip(shared)).collect();
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A unified diff that adds a file. Without Git's own header, `git apply` reads the path from the working directory,
/// which need not be the repository's root.
pub(crate) fn diff(path: &str, source: &str) -> String {
    let lines: Vec<String> = source.split_inclusive('\n').map(|line| format!("+{line}")).collect();
    let end = if path.contains(' ') { "\t" } else { "" };
    format!("--- /dev/null\n+++ b/{path}{end}\n@@ -0,0 +1,{} @@\n{}", lines.len(), lines.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_numbered_and_no_file_is_overwritten() {
        let runs = tempfile::tempdir().unwrap();
        assert_eq!(new_run(runs.path()).unwrap(), "0001");
        let file = runs.path().join("0007/A.java");
        write_new(&file, "first").unwrap();
        assert!(write_new(&file, "second").is_err());
        assert_eq!(fs::read_to_string(file).unwrap(), "first");
        assert_eq!(new_run(runs.path()).unwrap(), "0008");
    }

    #[test]
    fn a_module_beside_the_root_has_a_relative_path() {
        assert_eq!(from_root(Path::new("/p/parent"), Path::new("/p/core/A.java")), "../core/A.java");
    }
}
