//! Publishes the modules' results, and tells the user what they hold.

use std::path::Path;

use propcov_model::{Property, Status};
use propcov_report::Format;
use propcov_run::Level;

use super::Run;
use crate::error::{Error, Result};
use crate::filter::short_name;
use crate::matrix::{Part, Table};
use crate::publish::ReportFolder;
use crate::request::Goal;
use crate::store::Stored;
use crate::verdict::Outcome;

impl Run<'_> {
    pub(super) fn report(&self, own: &[&Stored], folder: &Path) -> Result<Outcome> {
        let lock = ReportFolder::lock(folder)?;
        let others = self.finished_alongside(own);
        let all: Vec<&Stored> = own.iter().copied().chain(&others).collect();
        if self.request.alongside.as_ref().is_none_or(|alongside| all.len() >= alongside.results.len()) {
            self.check_selection(&all)?;
        }
        let mut report = self.merged(&all);
        let rows: Vec<Part> = all.iter().filter_map(|part| Part::beside(part)).collect();
        let table = (!rows.is_empty()).then(|| Table::new(&rows));
        report.matrix = table.as_ref().map(|table| table.of_missed_lines(&report));
        self.pool
            .install(|| lock.write(&report, self.changes.as_ref(), &all, table.as_ref(), &self.options.formats))?;
        drop(lock);

        if !others.is_empty() {
            report = self.merged(own);
        }
        if report.properties.is_empty() {
            self.explain_emptiness(own);
            return Ok(Outcome::PASSED);
        }
        for line in propcov_report::summary(&report, &self.request.root) {
            self.host.log(Level::Info, &line);
        }
        if self.request.goal == Goal::Explore {
            propcov_report::search_summary(&report).iter().for_each(|line| self.host.log(Level::Info, line));
        }
        if let Some(revision) = &self.options.since {
            self.host.log(Level::Info, &format!("Gaps are narrowed to the lines changed since {revision}"));
        }
        if report.properties.iter().all(|result| result.execution.status == Status::NotRun) {
            self.host.log(Level::Warn, "No property ran, so nothing was measured. Each one's cause is in the report");
        }
        report.warnings.iter().for_each(|warning| self.host.log(Level::Warn, warning));
        for result in &report.properties {
            for warning in &result.execution.warnings {
                self.host.log(Level::Warn, &format!("{}: {warning}", short_name(&result.property)));
            }
        }
        let entry = if self.options.formats.contains(&Format::Html) { "index.html" } else { "report.json" };
        self.host.log(Level::Info, &format!("Report: {}", folder.join(entry).display()));
        Ok(self.judge(&report, own))
    }

    /// A result that cannot be read is left from another build, or is being replaced by a module that reports later.
    fn finished_alongside(&self, own: &[&Stored]) -> Vec<Stored> {
        let Some(alongside) = &self.request.alongside else { return Vec::new() };
        let folders = alongside.results.iter().filter(|folder| own.iter().all(|part| part.folder != **folder));
        let stored = folders.filter_map(|folder| Stored::load(folder).ok().flatten());
        stored.filter(|part| part.build.as_ref() == Some(&alongside.build)).collect()
    }

    pub(super) fn check_selection(&self, parts: &[&Stored]) -> Result<()> {
        let declared: Vec<&Property> = parts.iter().flat_map(|part| part.declared()).collect();
        let selections = parts.iter().map(|part| &self.options_of(&part.module).measuring.properties);
        let mut misses: Vec<String> = selections.flat_map(|selection| selection.misses(&declared)).collect();
        misses.sort();
        misses.dedup();
        let selects_none =
            parts.iter().all(|part| part.report.properties.is_empty() && part.in_other_shards.is_empty());
        if selects_none && !(declared.is_empty() && misses.is_empty()) {
            misses.insert(0, format!("propcov.properties selects none of the {} properties", declared.len()));
            return Err(Error::Usage(misses.join("\n  ")));
        }
        misses.iter().for_each(|miss| self.host.log(Level::Warn, &format!("In propcov.properties, {miss}")));
        Ok(())
    }

    /// In a build of many modules, one with no properties is nothing to warn of.
    fn explain_emptiness(&self, parts: &[&Stored]) {
        if let Some(shard) = parts.iter().find(|part| !part.in_other_shards.is_empty()).and_then(|part| part.shard) {
            return self.host.log(Level::Info, &format!("Shard {shard} is empty: all properties are in other shards"));
        }
        let is_one_of_many = self.request.alongside.as_ref().is_some_and(|alongside| alongside.results.len() > 1);
        let level = if is_one_of_many { Level::Info } else { Level::Warn };
        let modules: Vec<&str> = parts.iter().map(|part| part.module.as_str()).collect();
        let message = if parts.iter().any(|part| !part.unselected.is_empty()) {
            format!("propcov.properties selects no property of {}", modules.join(", "))
        } else {
            format!(
                "No properties in the test classes of {}. Looked for {}",
                modules.join(", "),
                self.options.measuring.frameworks.looked_for()
            )
        };
        self.host.log(level, &message);
    }
}
