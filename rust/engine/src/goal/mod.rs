//! Carries out a request from end to end. Options, baseline and revision are checked before any test runs.

mod judge;
mod report;
mod suggest;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use propcov_model::Report;
use propcov_run::{Host, Level};
use rayon::ThreadPool;

use crate::baseline::Baseline;
use crate::changes::Changes;
use crate::error::{Error, Result};
use crate::filter::BuildFilter;
use crate::matrix::{self, Part, Table};
use crate::measure::Measurement;
use crate::merge::merge;
use crate::options::Options;
use crate::publish::ReportFolder;
use crate::request::{Goal, Module, Request};
use crate::setup::{Setup, setups};
use crate::stopwatch::Stopwatch;
use crate::store::Stored;
use crate::verdict::{Outcome, is_unsuccessful};
use crate::{folders, gather, instrumented};

const STACK_BYTES: usize = 64 << 20;

/// Every thread that it starts has ended when it returns, so a long-lived host can unload the library.
pub fn execute(request: &Request, host: &dyn Host) -> std::result::Result<Outcome, Error> {
    request.modules.iter().try_for_each(instrumented::restore)?;
    with_pool(|pool| Run::new(request, host, pool)?.execute())
}

/// The pool's threads have room for the analysis, and have ended when it returns.
pub(crate) fn with_pool<T>(work: impl FnOnce(&ThreadPool) -> Result<T>) -> Result<T> {
    let builder = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    builder.build_scoped(rayon::ThreadBuilder::run, work).map_err(Error::broken)?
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
        if let (Goal::Suggest, Some(folder)) = (request.goal, &request.report_folder) {
            return self.suggest(due, folder);
        }
        if let (Goal::Merge, Some(folder)) = (request.goal, &request.report_folder) {
            return self.gather(due, folder);
        }

        let mut parts = Vec::new();
        for (module, setups) in due {
            parts.push(self.measurement(module).run(setups)?);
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

    fn measurement<'m>(&'m self, module: &'m Module) -> Measurement<'m> {
        let (request, options) = (self.request, self.options_of(&module.name));
        Measurement {
            host: self.host,
            pool: self.pool,
            root: &request.root,
            module,
            options: &options.measuring,
            replayed_seeds: self.baseline.as_ref().map(|it| it.seeds(&module.name)).unwrap_or_default(),
            build: request.alongside.as_ref().map(|alongside| alongside.build.clone()),
            forks: options.forks,
            reuse: request.goal == Goal::Check,
            incremental: options.incremental,
            search_budget: (request.goal == Goal::Explore).then_some(options.budget),
            mutates: request.goal == Goal::Mutate || (request.goal.is_gated() && options.max_pseudo_tested.is_some()),
            watch: Stopwatch::default(),
        }
    }

    fn gather(&self, mut due: Vec<(&Module, Vec<Setup>)>, folder: &Path) -> Result<Outcome> {
        let from: Vec<PathBuf> = self.options.from.iter().map(|path| self.request.root.join(path)).collect();
        let (modules, scratch) = (gather::read(&from)?, folders::beside(folder, ".merge"));
        folders::create_empty(&scratch)?;
        let mut joined = Vec::new();
        for (number, (name, parts)) in modules.iter().enumerate() {
            joined.push(gather::join(parts, &scratch.join(number.to_string()), |runs| {
                let position = due.iter().position(|(module, _)| module.name == *name).ok_or_else(|| {
                    Error::Usage(format!(
                        "{name} ran with several seeds, and is not in this build\nhelp: merge in its project"
                    ))
                })?;
                let (module, setups) = due.swap_remove(position);
                self.measurement(module).rescore(setups, &parts[0], runs)
            })?);
        }
        let outcome = self.report(&joined.iter().collect::<Vec<_>>(), folder);
        folders::remove(&scratch).and(outcome)
    }

    /// Pages that are already there are written again from their own results, and keep their narrowing. That needs
    /// rows of the same classes for each module that they show properties of.
    fn matrix(&self, due: Vec<(&Module, Vec<Setup>)>) -> Result<Outcome> {
        let mut parts = Vec::new();
        for (module, setups) in due {
            parts.push(Part::measure(self.host, module, setups, self.options_of(&module.name))?);
        }
        let Some(folder) = &self.request.report_folder else { return Ok(Outcome::PASSED) };
        let (table, lock) = (Table::new(&parts), ReportFolder::lock(folder)?);
        let has_rows = |result: &Stored| result.report.properties.is_empty() || parts.iter().any(|it| it.is_of(result));
        let earlier_changes = lock.changes();
        let changes = self.changes.as_ref().or(earlier_changes.as_ref());
        let report = lock.results().filter(|results| results.iter().all(has_rows)).map(|results| {
            let report = self.narrowed(&results.iter().collect::<Vec<_>>(), changes);
            Report { matrix: Some(table.of_missed_lines(&report)), ..report }
        });
        self.pool.install(|| lock.add(&table, report.as_ref(), changes))?;
        matrix::print_summary(self.host, &parts, &table, folder);
        Ok(Outcome::PASSED)
    }

    fn merged(&self, parts: &[&Stored]) -> Report {
        self.narrowed(parts, self.changes.as_ref())
    }

    fn narrowed(&self, parts: &[&Stored], changes: Option<&Changes>) -> Report {
        let mut report = merge(&self.request.name, parts);
        if let Some(changes) = changes {
            changes.narrow_gaps(&mut report);
        }
        report
    }
}
