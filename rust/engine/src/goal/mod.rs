//! Carries out a request from end to end. Options, baseline and revision are checked before any test runs.

use std::collections::BTreeMap;
use std::path::Path;

use propcov_model::{Property, Report, Status};
use propcov_report::Format;
use propcov_run::{Host, Level};
use rayon::ThreadPool;

use crate::baseline::Baseline;
use crate::changes::Changes;
use crate::error::{Error, Result};
use crate::filter::{BuildFilter, short_name};
use crate::gate::Gate;
use crate::matrix::{self, Part, Table};
use crate::measure::Measurement;
use crate::merge::merge;
use crate::options::Options;
use crate::publish::ReportFolder;
use crate::request::{Goal, Module, Request};
use crate::setup::{Setup, setups};
use crate::store::Stored;
use crate::verdict::{Outcome, Verdict, is_unsuccessful};
use crate::{folders, instrumented, mutation};

const STACK_BYTES: usize = 64 << 20;

/// Every thread that it starts has ended when it returns, so a long-lived host can unload the library.
pub fn execute(request: &Request, host: &dyn Host) -> std::result::Result<Outcome, Error> {
    request.modules.iter().try_for_each(instrumented::restore)?;
    rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_scoped(rayon::ThreadBuilder::run, |pool| Run::new(request, host, pool)?.execute())
        .map_err(Error::broken)?
}

struct Run<'a> {
    request: &'a Request,
    host: &'a dyn Host,
    pool: &'a ThreadPool,
    options: Options,
    /// By name.
    module_options: BTreeMap<&'a str, Options>,
    baseline: Option<Baseline>,
    changes: Option<Changes>,
}

impl<'a> Run<'a> {
    fn new(request: &'a Request, host: &'a dyn Host, pool: &'a ThreadPool) -> Result<Self> {
        let options = Options::parse(&[&request.options])?;
        let module_options = (request.modules.iter())
            .map(|module| (&module.name, &module.options))
            .chain(&request.result_options)
            .map(|(name, own)| Ok((name.as_str(), Options::parse(&[&request.options, own])?)))
            .collect::<Result<_>>()?;
        Ok(Run { request, host, pool, options, module_options, baseline: None, changes: None })
    }

    fn options_of(&self, module: &str) -> &Options {
        self.module_options.get(module).unwrap_or(&self.options)
    }

    fn execute(mut self) -> Result<Outcome> {
        let request = self.request;
        let mut due = Vec::new();
        for module in &request.modules {
            let options = self.options_of(&module.name);
            if !options.skip {
                let setups = setups(module, options.measuring.test_task.as_deref())?;
                if request.goal != Goal::Test || setups.iter().any(|it| !matches!(it.filter, BuildFilter::Nothing(_))) {
                    due.push((module, setups));
                }
            }
        }
        if request.report_folder.is_none() {
            // A later request must not take an old result of a skipped module for a new one.
            let mut skipped = request.modules.iter().filter(|it| self.options_of(&it.name).skip);
            skipped.try_for_each(|module| folders::remove(&module.result_folder))?;
        }
        if due.is_empty() && (self.options.skip || request.results.is_empty()) {
            self.host.log(Level::Info, "PropCov is skipped");
            return Ok(Outcome::PASSED);
        }
        if let Some(path) = self.options.baseline.as_ref().filter(|_| request.goal.is_gated()) {
            self.baseline = Some(Baseline::read(&request.root.join(path))?);
        }
        if let Some(revision) = self.options.since.as_ref().filter(|_| request.report_folder.is_some()) {
            self.changes = Some(Changes::since(revision, &request.root)?);
        }

        if request.goal == Goal::Matrix {
            return self.matrix(due);
        }

        let mut parts = Vec::new();
        for (module, setups) in due {
            let measurement = Measurement {
                host: self.host,
                pool: self.pool,
                root: &request.root,
                module,
                options: &self.options_of(&module.name).measuring,
                replayed_seeds: self.baseline.as_ref().map(|it| it.seeds(&module.name)).unwrap_or_default(),
                build: request.alongside.as_ref().map(|alongside| alongside.build.clone()),
                reuse: request.goal == Goal::Check,
                search_budget: (request.goal == Goal::Explore).then(|| self.options_of(&module.name).budget),
                mutates: request.goal == Goal::Mutate
                    || (request.goal.is_gated() && self.options_of(&module.name).max_pseudo_tested.is_some()),
            };
            parts.push(measurement.run(setups)?);
        }
        for folder in &request.results {
            parts.extend(Stored::load(folder)?);
        }
        match &request.report_folder {
            Some(folder) => self.report(&parts.iter().collect::<Vec<_>>(), folder),
            None => {
                let results = parts.iter().flat_map(|part| &part.report.properties);
                Ok(Outcome::of(&results.filter(|result| is_unsuccessful(result)).collect::<Vec<_>>(), Vec::new()))
            }
        }
    }

    fn report(&self, own: &[&Stored], folder: &Path) -> Result<Outcome> {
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
        self.pool.install(|| lock.write(&report, &all, table.as_ref(), &self.options.formats))?;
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

    /// Pages that are already there are written again, if all modules have results of the same classes.
    fn matrix(&self, due: Vec<(&Module, Vec<Setup>)>) -> Result<Outcome> {
        let (mut parts, mut results) = (Vec::new(), Vec::new());
        for (module, setups) in due {
            let part = Part::measure(self.host, module, setups, self.options_of(&module.name))?;
            results.push(Stored::load(&module.result_folder).ok().flatten().filter(|result| part.is_of(result)));
            parts.push(part);
        }
        if let Some(folder) = &self.request.report_folder {
            let table = Table::new(&parts);
            let results: Option<Vec<&Stored>> = results.iter().map(Option::as_ref).collect();
            let report = results.map(|results| self.merged(&results));
            let report = report.map(|report| Report { matrix: Some(table.of_missed_lines(&report)), ..report });
            let lock = ReportFolder::lock(folder)?;
            self.pool.install(|| lock.add(&table, report.as_ref()))?;
            matrix::print_summary(self.host, &parts, &table, folder);
        }
        Ok(Outcome::PASSED)
    }

    fn merged(&self, parts: &[&Stored]) -> Report {
        let mut report = merge(&self.request.name, parts);
        if let Some(changes) = &self.changes {
            changes.narrow_gaps(&mut report);
        }
        report
    }

    /// A result that cannot be read is left from another build, or is being replaced by a module that reports later.
    fn finished_alongside(&self, own: &[&Stored]) -> Vec<Stored> {
        let Some(alongside) = &self.request.alongside else { return Vec::new() };
        let folders = alongside.results.iter().filter(|folder| own.iter().all(|part| part.folder != **folder));
        let stored = folders.filter_map(|folder| Stored::load(folder).ok().flatten());
        stored.filter(|part| part.build.as_ref() == Some(&alongside.build)).collect()
    }

    fn check_selection(&self, parts: &[&Stored]) -> Result<()> {
        let declared: Vec<&Property> = parts.iter().flat_map(|part| part.declared()).collect();
        let selections = parts.iter().map(|part| &self.options_of(&part.module).measuring.properties);
        let mut misses: Vec<String> = selections.flat_map(|selection| selection.misses(&declared)).collect();
        misses.sort();
        misses.dedup();
        if parts.iter().all(|part| part.report.properties.is_empty()) && !(declared.is_empty() && misses.is_empty()) {
            misses.insert(0, format!("propcov.properties selects none of the {} properties", declared.len()));
            return Err(Error::Usage(misses.join("\n  ")));
        }
        misses.iter().for_each(|miss| self.host.log(Level::Warn, &format!("In propcov.properties, {miss}")));
        Ok(())
    }

    /// In a build of many modules, one with no properties is nothing to warn of.
    fn explain_emptiness(&self, parts: &[&Stored]) {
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

    fn judge(&self, report: &Report, parts: &[&Stored]) -> Outcome {
        let (ignored, unsuccessful): (Vec<_>, Vec<_>) =
            report.properties.iter().filter(|result| is_unsuccessful(result)).partition(|result| {
                parts.iter().any(|part| part.module == result.module && part.tolerated.contains(&result.property.id()))
            });
        if !ignored.is_empty() {
            self.host.log(Level::Error, &Outcome::of(&ignored, Vec::new()).message);
            self.host.log(Level::Warn, "The build is set to ignore test failures, so it goes on");
        }
        if !self.request.goal.is_gated() {
            return Outcome::of(&unsuccessful, Vec::new());
        }
        let shortfalls = report.properties.iter().flat_map(|result| {
            let minimum = &self.options_of(&result.module).minimum;
            Gate { minimum, baseline: self.baseline.as_ref(), changes: self.changes.as_ref() }
                .shortfalls(result, &report.code)
        });
        let limit = parts.iter().filter_map(|part| self.options_of(&part.module).max_pseudo_tested).min();
        let pseudo_tested = limit.map(|limit| mutation::excess(report, limit)).unwrap_or_default();
        let outcome = Outcome::of(&unsuccessful, shortfalls.collect()).and_pseudo_tested(&pseudo_tested);
        self.warn_of_lost_properties(parts);
        let is_gated = self.baseline.is_some() || parts.iter().any(|it| self.options_of(&it.module).minimum.is_set());
        if is_gated && outcome.verdict == Verdict::Passed {
            let all = report.properties.len();
            match report.properties.iter().filter(|result| result.execution.status == Status::Passed).count() {
                0 => self.host.log(Level::Warn, "Coverage was not checked: no property ran and passed"),
                n if n == all => self.host.log(Level::Info, "The coverage check passed"),
                n => self.host.log(
                    Level::Info,
                    &format!("The coverage check passed for the {n} of {all} properties that ran and passed"),
                ),
            }
        } else if !is_gated && limit.is_none() && self.request.goal == Goal::Check {
            self.host.log(Level::Warn, "Coverage was not checked: set propcov.minimum or propcov.baseline");
        }
        outcome
    }

    fn warn_of_lost_properties(&self, parts: &[&Stored]) {
        let passed = self.baseline.iter().flat_map(|it| &it.properties).filter(|entry| entry.status == Status::Passed);
        for entry in passed {
            let Some(part) = parts.iter().find(|part| part.module == entry.module) else { continue };
            let now = part.report.properties.iter().find(|result| entry.is_of(result));
            if now.is_none_or(|result| matches!(result.execution.status, Status::NotRun | Status::Skipped))
                && !part.unselected.iter().any(|property| property.id() == entry.id)
            {
                self.host.log(Level::Warn, &format!("{} passed in the baseline, and no longer runs", entry.id));
            }
        }
    }
}
