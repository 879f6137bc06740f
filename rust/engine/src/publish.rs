//! Writes the report folder. An interrupted run leaves the previous report whole, and a finished one no stale file.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use propcov_model::Report;
use propcov_report::Format;

use crate::baseline::Baseline;
use crate::error::{Error, OnFile, Result};
use crate::folders;
use crate::matrix::Table;
use crate::store::{Stored, run_files};

/// The folder in a report that holds its modules' results, for the goal `merge`.
pub(crate) const RESULTS: &str = "results";

/// The right to write one report folder, among threads and processes.
pub(crate) struct ReportFolder<'a> {
    path: &'a Path,
    _lock: File,
}

impl<'a> ReportFolder<'a> {
    pub(crate) fn lock(path: &'a Path) -> Result<Self> {
        path.parent().map_or(Ok(()), folders::create)?;
        let name = folders::beside(path, ".lock");
        let lock = File::create(&name).cannot("create", &name)?;
        lock.lock().cannot("lock", &name)?;
        Ok(ReportFolder { path, _lock: lock })
    }

    pub(crate) fn write(
        &self,
        report: &Report,
        parts: &[&Stored],
        matrix: Option<&Table>,
        formats: &[Format],
    ) -> Result<()> {
        folders::replace(self.path, |folder| {
            propcov_report::write(report, formats, folder).map_err(Error::broken)?;
            matrix.map_or(Ok(()), |matrix| matrix.write(folder))?;
            for (number, part) in parts.iter().enumerate() {
                let to = folder.join(RESULTS).join(number.to_string());
                folders::files(&part.folder).try_for_each(|file| {
                    folders::link(&file, &to.join(file.strip_prefix(&part.folder).unwrap_or(&file)))
                })?;
            }
            // What a model was asked, and answered, cannot be made again.
            for old in folders::files(&self.path.join(propcov_suggest::FOLDER)) {
                folders::link(&old, &folder.join(old.strip_prefix(self.path).unwrap_or(&old)))?;
            }
            copy_execution_data(parts, folder)
        })
    }

    /// Adds a matrix to what is there. If there are pages, those of `report` take their place.
    pub(crate) fn add(&self, matrix: &Table, report: Option<&Report>) -> Result<()> {
        folders::replace(self.path, |folder| {
            if let Some(report) = report.filter(|_| self.path.join("index.html").exists()) {
                propcov_report::write(report, &[Format::Html], folder).map_err(Error::broken)?;
            }
            matrix.write(folder)?;
            for old in folders::files(self.path) {
                let new = folder.join(old.strip_prefix(self.path).unwrap_or(&old));
                if !new.exists() {
                    folders::copy(&old, &new)?;
                }
            }
            Ok(())
        })
    }
}

/// Names each property's files after its detail file, which is how a reader of `report.json` finds them.
fn copy_execution_data(parts: &[&Stored], folder: &Path) -> Result<()> {
    let written = Baseline::read(folder)?.properties;
    let names: BTreeMap<_, _> = written.iter().map(|it| ((&it.module, it.id.clone()), it.detail.file_stem())).collect();
    for part in parts {
        for (index, result) in part.report.properties.iter().enumerate() {
            let name = names[&(&result.module, result.property.id())].unwrap_or_default();
            for (from, to) in run_files(&part.folder, index)[..3].iter().zip(run_files(folder, name.display())) {
                if from.exists() {
                    folders::copy(from, &to)?;
                }
            }
        }
    }
    Ok(())
}
