//! What every goal starts from. Options, baseline and revision are checked before any test runs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use propcov_model::{BuildTool, Report};
use propcov_run::Host;
use rayon::ThreadPool;

use super::gates;
use crate::changes::{Changes, Repository};
use crate::disk::folders;
use crate::error::Result;
use crate::measure::{Context, Measurement};
use crate::options::Options;
use crate::request::{Goal, Module, Request, Tests};
use crate::results::{Stored, combine, combine_whole};
use crate::side_by_side::side_by_side;
use crate::test_settings::filter::BuildFilter;
use crate::test_settings::{Setup, check_names, setups};
use crate::verdict::Baseline;

/// The modules that are not skipped, each with the ways in which the build runs its tests.
pub(super) type Due<'a> = Vec<(&'a Module, Vec<Setup>)>;

pub(super) struct Run<'a> {
    pub request: &'a Request,
    pub host: &'a dyn Host,
    pub pool: &'a ThreadPool,
    pub options: Options,
    /// By name.
    module_options: BTreeMap<&'a str, Options>,
    pub baseline: Option<Baseline>,
    pub repository: Option<Repository>,
}

impl<'a> Run<'a> {
    /// `None` if everything is skipped.
    pub(super) fn begin(
        request: &'a Request,
        host: &'a dyn Host,
        pool: &'a ThreadPool,
    ) -> Result<Option<(Self, Due<'a>)>> {
        let options = Options::parse(&[&request.options])?;
        let module_options = (request.modules.iter())
            .map(|module| (&module.name, &module.options))
            .chain(&request.result_options)
            .map(|(name, own)| Ok((name.as_str(), Options::parse(&[&request.options, own])?)))
            .collect::<Result<_>>()?;
        let mut run = Run { request, host, pool, options, module_options, baseline: None, repository: None };
        let due = run.due()?;
        if request.report_folder.is_none() {
            // A later request must not take an old result of a skipped module for a new one.
            let mut skipped = request.modules.iter().filter(|it| run.options_of(&it.name).skip);
            skipped.try_for_each(|module| folders::remove(&module.result_folder))?;
        }
        if due.is_empty() && (run.options.skip || request.results.is_empty()) {
            return Ok(None);
        }
        run.baseline = gates::read_baseline(request, &run.options)?;
        if let (Some(revision), Some(folder)) = (&run.options.since, &request.report_folder) {
            run.repository = Some(Repository::since(host, revision, &request.root, folder)?);
        }
        Ok(Some((run, due)))
    }

    fn due(&self) -> Result<Due<'a>> {
        let mut due = Vec::new();
        for module in self.request.modules.iter().filter(|module| !self.options_of(&module.name).skip) {
            let named = &self.options_of(&module.name).measuring.test_tasks;
            check_names(module, &self.request.modules, named)?;
            let setups = setups(module, named)?;
            if self.request.goal != Goal::Test || setups.iter().any(|it| !matches!(it.filter, BuildFilter::Nothing(_)))
            {
                due.push((module, setups));
            }
        }
        Ok(due)
    }

    pub(super) fn options_of(&self, module: &str) -> &Options {
        self.module_options.get(module).unwrap_or(&self.options)
    }

    pub(super) fn context<'m>(&'m self, module: &'m Module) -> Context<'m> {
        let (request, options) = (self.request, self.options_of(&module.name));
        let writes_baseline = self.baseline.is_some() && self.options.update_baseline;
        Context {
            host: self.host,
            pool: self.pool,
            root: &request.root,
            module,
            options: &options.measuring,
            replayed_seeds: self.baseline.as_ref().map(|it| it.seeds(&module.name)).unwrap_or_default(),
            baseline: self.baseline.as_ref(),
            writes_baseline,
            build: request.alongside.as_ref().map(|alongside| alongside.build.clone()),
            forks: options.forks,
            incremental: options.incremental && !writes_baseline,
            watch: Default::default(),
        }
    }

    pub(super) fn modules_at_a_time(&self) -> usize {
        self.options.parallel_modules.or(self.request.threads).unwrap_or(1)
    }

    /// The results of the due modules, which `measure` makes from each one's options, and then those that earlier
    /// requests stored.
    pub(super) fn results(
        &self,
        due: Due,
        measure: impl Fn(Measurement, &Options) -> Result<Stored> + Sync,
    ) -> Result<Vec<Stored>> {
        let mut results = side_by_side(self.host, self.modules_at_a_time(), due, |(module, setups), host| {
            measure(Measurement::new(Context { host, ..self.context(module) }, setups), self.options_of(&module.name))
        })?;
        for folder in &self.request.results {
            results.extend(Stored::load(folder)?);
        }
        Ok(results)
    }

    /// One report of the results' own runs, with its gaps narrowed as the option `since` asks.
    pub(super) fn combined(&self, results: &[&Stored]) -> Report {
        let mut report = combine(&self.request.name, results);
        self.changes(results).iter().for_each(|changes| changes.narrow_gaps(&mut report));
        report
    }

    pub(super) fn changes(&self, results: &[&Stored]) -> Option<Changes> {
        Some(self.repository.as_ref()?.changes(results.iter().map(|result| &result.report)))
    }

    /// The report to show, which has the kept results too.
    pub(super) fn narrowed(&self, results: &[&Stored], changes: Option<&Changes>) -> Report {
        let mut report = combine_whole(&self.request.name, results);
        changes.iter().for_each(|changes| changes.narrow_gaps(&mut report));
        Report { build_tool: Some(self.build_tool()), ..report }
    }

    /// The report to judge: as `shown`, but with no kept result.
    pub(super) fn judged<'r>(&self, shown: &'r Report, results: &[&Stored]) -> Cow<'r, Report> {
        match results.iter().all(|result| result.kept.is_empty()) {
            true => Cow::Borrowed(shown),
            false => Cow::Owned(Report { check: shown.check.clone(), ..combine(&self.request.name, results) }),
        }
    }

    pub(super) fn build_tool(&self) -> BuildTool {
        let mut tests = self.request.modules.iter().flat_map(|module| &module.tests);
        if tests.any(|it| !matches!(it, Tests::Task(_))) { BuildTool::Maven } else { BuildTool::Gradle }
    }
}
