//! Measures one module: finds its properties, runs them while the analysis goes on, scores and stores them.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use propcov_classfile::Program;
use propcov_explore::Explorer;
use propcov_model::{Phase, Property};
use propcov_mutate::Mutator;
use propcov_run::{Host, Level, Ran};
use rayon::ThreadPool;

use crate::error::{Error, Result};
use crate::explore::explore;
use crate::filter::Candidate;
use crate::fingerprint::{self, Contents};
use crate::jvms::{class_path, prepare, test_classes};
use crate::options::Measuring;
use crate::request::Module;
use crate::setup::Setup;
use crate::stopwatch::Stopwatch;
use crate::store::{Basis, Recorded, Scoring, Stored};
use crate::times;

pub(crate) struct Measurement<'a> {
    pub host: &'a dyn Host,
    pub pool: &'a ThreadPool,
    pub root: &'a Path,
    pub module: &'a Module,
    pub options: &'a Measuring,
    /// By property id.
    pub replayed_seeds: BTreeMap<String, String>,
    pub build: Option<String>,
    pub forks: usize,
    /// Whether a stored result will do if it is up to date.
    pub reuse: bool,
    /// Whether the stored runs of single properties will do.
    pub incremental: bool,
    /// Whether the properties are then judged against mutants.
    pub mutates: bool,
    /// For each property, if inputs that close its gaps are then searched for.
    pub search_budget: Option<Duration>,
    pub watch: Stopwatch,
}

impl Measurement<'_> {
    pub(crate) fn run(&self, mut setups: Vec<Setup>) -> Result<Stored> {
        let module = self.module;
        let (contents, mut stored) = self.watch.time(Phase::Preparation, || self.pool.install(|| self.begin(&setups)));
        let load = || self.watch.time(Phase::Preparation, || Stored::load(&module.result_folder).ok().flatten());
        let kept = match (self.reuse || self.incremental).then(load).flatten() {
            Some(mut earlier) if self.is_up_to_date(&earlier, &stored.fingerprint) => {
                if !earlier.report.properties.is_empty() {
                    self.host.log(Level::Info, &format!("The result of {} is up to date", module.name));
                }
                earlier.report.phases = self.watch.millis();
                return Ok(earlier);
            }
            Some(earlier) if self.incremental && earlier.surroundings == stored.surroundings => {
                self.unchanged(&earlier, &contents)
            }
            _ => BTreeMap::new(),
        };
        self.watch.time(Phase::Preparation, || prepare(module, &mut setups))?;
        let runs = self.measure(&setups, &contents, kept, &mut stored)?;
        stored.report.phases = self.watch.millis();
        self.watch
            .time(Phase::Storing, || stored.save(&runs).and_then(|()| times::update(module, self.options, &runs)))?;
        stored.report.phases = self.watch.millis();
        Ok(stored)
    }

    /// A result with no properties yet.
    fn begin(&self, setups: &[Setup]) -> (Contents, Stored) {
        let (contents, options) = (Contents::read(setups), self.options);
        let (includes, excludes) = (options.includes.clone(), options.excludes.clone());
        let mut stored = Stored {
            module: self.module.name.clone(),
            build: self.build.clone(),
            classes: contents.all_classes(),
            surroundings: contents.surroundings(setups, options),
            scoring: Scoring { analysis: options.analysis, count_throw: options.count_throw, includes, excludes },
            shard: options.shard,
            folder: self.module.result_folder.clone(),
            ..Stored::default()
        };
        stored.fingerprint = fingerprint::of_result(&stored, self.module, options);
        (contents, stored)
    }

    /// `kept` are runs, by property id, that need no repeating.
    fn measure(
        &self,
        setups: &[Setup],
        contents: &Contents,
        kept: BTreeMap<String, Recorded>,
        stored: &mut Stored,
    ) -> Result<Vec<Ran>> {
        let test_classes = test_classes(setups);
        if !test_classes.iter().any(|entry| entry.exists()) {
            return Ok(Vec::new());
        }
        let class_path = class_path(self.module, setups)?;
        let (program, declared) = self.watch.time(Phase::Preparation, || {
            self.pool.install(|| {
                let program = Program::open(&class_path).map_err(Error::broken)?;
                let declared = propcov_reach::discover(&program, &test_classes, &self.options.frameworks)
                    .map_err(Error::broken)?;
                Ok::<_, Error>((program, declared))
            })
        })?;
        let properties = self.select(declared, stored);
        if properties.is_empty() {
            return Ok(Vec::new());
        }
        let candidates: Vec<Candidate> = properties.iter().map(|property| Candidate::new(&program, property)).collect();
        let is_wanted = |it: &Candidate| setups.iter().any(|setup| setup.filter.objection(*it).is_none());
        let wanted: Vec<Option<&Property>> = candidates.iter().map(|it| is_wanted(it).then_some(it.property)).collect();
        let scorer = self.scorer(&program, &stored.scoring)?;

        let (recorded, predictions, maps) = self.alongside_analysis(&scorer, &class_path, &wanted, || {
            self.watch.time(Phase::Tests, || self.run_tests(setups, &candidates, &kept))
        })?;
        let ran_in: Vec<usize> = recorded.iter().map(|run| run.setup).collect();
        stored.tolerated = recorded.iter().filter(|run| run.is_tolerated).map(|run| run.ran.property.id()).collect();
        let runs: Vec<Ran> = recorded.into_iter().map(|run| run.ran).collect();

        let is_fresh = |ran: &Ran| !kept.contains_key(&ran.property.id());
        let score = || self.score(&program, &scorer, &maps, &runs, is_fresh, predictions);
        let footprints;
        (stored.report, footprints) = self.watch.time(Phase::Scoring, || self.pool.install(score))?;
        stored.report.warnings.splice(..0, setups.iter().flat_map(|setup| setup.warnings.clone()));
        let basis = |(classes, setup)| Basis { setup, sum: contents.of_classes(&classes), classes };
        let bases = footprints.into_iter().zip(ran_in.iter().copied()).map(basis);
        stored.bases = properties.iter().map(Property::id).zip(bases).collect();

        if let Some(budget) = self.search_budget {
            let tries = self.options.tries;
            let explorer = Explorer { host: self.host, program: &program, maps: &maps, tries, budget };
            let (results, work) = (&mut stored.report.properties, &self.module.work_folder);
            self.watch.time(Phase::Search, || {
                explore(&explorer, &scorer, self.pool, setups, (&runs, &ran_in), results, work)
            })?;
        }
        if self.mutates {
            self.watch.time(Phase::Mutation, || {
                let mutator = Mutator::new(&program, &maps, scorer.counted_classes(&maps), &self.options.mutation);
                self.mutate(&mutator, setups, (&runs, &ran_in), &mut stored.report)
            })?;
        }
        Ok(runs)
    }

    /// The properties to report on. The result notes the others.
    fn select(&self, declared: Vec<Property>, stored: &mut Stored) -> Vec<Property> {
        let mut properties: Vec<Property>;
        (properties, stored.unselected) = declared.into_iter().partition(|it| self.options.properties.selects(it));
        if let Some(shard) = self.options.shard {
            (properties, stored.in_other_shards) = shard.split(&self.module.name, properties);
        }
        properties
    }
}
