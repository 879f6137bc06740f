//! Turns a module's runs into its report, with the analysis and the probe maps that this needs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::ScopedJoinHandle;
use std::time::Duration;

use propcov_classfile::{ClassPath, Program};
use propcov_coverage::jacoco::{ExecData, ProbeMaps};
use propcov_coverage::{Initializers, Prediction, Recording, Scorer, Settings, SourceRoot};
use propcov_model::{Origin, Phase, Property, PropertyResult, Report};
use propcov_run::{Level, Ran};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::fingerprint::Contents;
use crate::jvms::{class_path, prepare};
use crate::measure::Measurement;
use crate::setup::Setup;
use crate::store::{Scoring, Stored};
use crate::{folders, gather};

/// How often the user hears of an analysis that outlasts the tests.
const REMINDER: Duration = Duration::from_secs(15);

type Predictions<'p> = Vec<Option<Prediction<'p>>>;

impl Measurement<'_> {
    pub(crate) fn scorer<'p>(&self, program: &'p Program, scoring: &Scoring) -> Result<Scorer<'p>> {
        let Scoring { analysis, count_throw, includes, excludes } = scoring.clone();
        let roots = self.module.source_roots.iter();
        let source_roots =
            roots.map(|it| SourceRoot { path: it.path.clone(), encoding: it.encoding.clone() }).collect();
        let settings = Settings { analysis, count_throw, includes, excludes, root: self.root.to_owned(), source_roots };
        self.pool.install(|| Scorer::new(program, settings).map_err(Error::broken))
    }

    /// Predicts the properties and maps the probes, while `work` goes on in the caller's thread. That is where the
    /// build tool expects to be asked for things.
    pub(crate) fn alongside_analysis<'p, T>(
        &self,
        scorer: &Scorer<'p>,
        class_path: &ClassPath,
        properties: &[Option<&Property>],
        work: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Predictions<'p>, ProbeMaps)> {
        let (finished, is_wanted) = (AtomicUsize::new(0), AtomicBool::new(true));
        let predict = |property: &Option<&Property>| {
            let prediction = property.filter(|_| is_wanted.load(Relaxed)).map(|it| scorer.predict(it));
            finished.fetch_add(1, Relaxed);
            prediction.transpose().map_err(Error::broken)
        };
        let predict_all = || self.pool.install(|| properties.par_iter().map(predict).collect::<Result<_>>());
        let (done, predictions, maps) = std::thread::scope(|scope| {
            let maps = scope.spawn(|| self.watch.time(Phase::ProbeMaps, || self.probe_maps(class_path)));
            let (running, ended) = mpsc::channel::<()>();
            let predictions = scope.spawn(|| {
                let _until_it_ends = running;
                self.watch.time(Phase::Analysis, predict_all)
            });
            let done = work();
            is_wanted.store(done.is_ok(), Relaxed);
            while ended.recv_timeout(REMINDER) == Err(RecvTimeoutError::Timeout) {
                let (finished, all) = (finished.load(Relaxed), properties.len());
                self.host.log(Level::Info, &format!("Still analysing: {finished} of {all} properties are done"));
            }
            (done, join(predictions), join(maps))
        });
        Ok((done?, predictions?, maps?))
    }

    fn probe_maps(&self, class_path: &ClassPath) -> Result<ProbeMaps> {
        let counted = class_path.entries.iter().filter(|entry| entry.origin != Origin::Library && entry.path.exists());
        let classes: Vec<PathBuf> = counted.map(|entry| entry.path.clone()).collect();
        // Outside the work folder, since the host reuses the maps that the last run left in this file.
        let file = self.module.result_folder.with_file_name(concat!("probe-maps-", env!("CARGO_PKG_VERSION")));
        file.parent().map_or(Ok(()), folders::create)?;
        self.host.write_probe_maps(&classes, &file).map_err(Error::broken)?;
        ProbeMaps::read(&file).map_err(Error::broken)
    }

    /// With the classes on which each run rests. The runs that are fresh first share their static initializers.
    pub(crate) fn score<'p>(
        &self,
        program: &'p Program,
        scorer: &Scorer<'p>,
        maps: &ProbeMaps,
        runs: &[Ran],
        is_fresh: impl Fn(&Ran) -> bool + Sync,
        predictions: Predictions<'p>,
    ) -> Result<(Report, Vec<BTreeSet<String>>)> {
        let pooled = ExecData::read_all(runs.iter().filter(|ran| is_fresh(ran)).flat_map(|ran| &ran.init));
        let initializers = Initializers::new(program, maps, pooled.map_err(Error::broken)?).map_err(Error::broken)?;
        let score = |(ran, prediction): (&Ran, Option<Prediction<'p>>)| {
            let mut recording = Recording::read(program, maps, [&ran.body, &ran.setup, &ran.init])?;
            if let Some(file) = ran.init.as_ref().filter(|_| is_fresh(ran)) {
                initializers.lend(&ran.property, &mut recording, file)?;
            }
            let (module, property, execution) = (self.module.name.clone(), ran.property.clone(), ran.execution.clone());
            let mut result = PropertyResult { module, property, execution, ..PropertyResult::default() };
            result.coverage.analysis = scorer.analysis();
            // A property that never started has no coverage, not a coverage of nothing.
            if let Some(prediction) = prediction.filter(|_| ran.body.is_some()) {
                result.coverage = scorer.score(prediction, &ran.execution, &recording, maps)?;
                if let Some(trace) = &ran.trace {
                    result.coverage.hits =
                        propcov_coverage::hits(program, maps, trace, &ran.execution, &result.coverage)?;
                }
            }
            let footprint = propcov_coverage::footprint(program, &result, &recording);
            Ok((result, footprint))
        };
        let scored: std::result::Result<(Vec<_>, Vec<_>), propcov_coverage::Error> =
            runs.par_iter().zip(predictions).map(score).collect();
        let (properties, footprints) = scored.map_err(Error::broken)?;
        let code = scorer.code(maps, &properties).map_err(Error::broken)?;
        let name = self.module.name.clone();
        Ok((Report { name, properties, code, warnings: scorer.warnings(), ..Report::default() }, footprints))
    }

    /// Scores runs that were made elsewhere, as `part` was scored.
    pub(crate) fn rescore(&self, mut setups: Vec<Setup>, part: &Stored, runs: &[Ran]) -> Result<Report> {
        if self.pool.install(|| Contents::read(&setups)).all_classes() != part.classes {
            return Err(Error::Usage(format!(
                "the result of {} in {} is of other classes than this build's\n\
                 help: to join different seeds, merge on the commit and with the JDK of the runs",
                part.module,
                gather::origin(part).display()
            )));
        }
        prepare(self.module, &mut setups)?;
        let class_path = class_path(self.module, &setups)?;
        let program = Program::open(&class_path).map_err(Error::broken)?;
        let scorer = self.scorer(&program, &part.scoring)?;
        let properties: Vec<_> = runs.iter().map(|ran| Some(&ran.property)).collect();
        let ((), predictions, maps) = self.alongside_analysis(&scorer, &class_path, &properties, || Ok(()))?;
        Ok(self.pool.install(|| self.score(&program, &scorer, &maps, runs, |_| false, predictions))?.0)
    }
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
