//! How long each of a module's properties took when it last ran, for spreading them over forks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use propcov_run::Ran;

use crate::error::{OnFile, Result};
use crate::request::Module;

fn file(module: &Module) -> PathBuf {
    module.result_folder.with_file_name("times.json")
}

/// Milliseconds by property id. They are only a hint, so a file that cannot be read is as good as none.
pub(crate) fn read(module: &Module) -> BTreeMap<String, u64> {
    std::fs::read(file(module)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

pub(crate) fn update<'a>(module: &Module, runs: impl Iterator<Item = &'a Ran>) -> Result<()> {
    let (mut times, file) = (read(module), file(module));
    times.extend(runs.filter(|ran| ran.body.is_some()).map(|ran| (ran.property.id(), ran.execution.millis)));
    std::fs::write(&file, serde_json::to_vec(&times).cannot("write", &file)?).cannot("write", &file)
}
