//! Turns a module's runs into its report, with the analysis and the probe maps that this needs.

use std::collections::{BTreeMap, BTreeSet};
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

use super::context::Context;
use super::fingerprint::sum_test_code;
use crate::disk::folders;
use crate::error::{Error, Result};
use crate::pool::map_all;
use crate::results::Scoring;

/// How often the user hears of an analysis that outlasts the tests.
const REMINDER: Duration = Duration::from_secs(15);

type Predictions<'p> = Vec<Option<Prediction<'p>>>;

pub(crate) fn scorer<'p>(context: &Context, program: &'p Program, scoring: &Scoring) -> Result<Scorer<'p>> {
    let Scoring { analysis, count_throw, includes, excludes } = scoring.clone();
    let roots = context.module.source_roots.iter();
    let source_roots = roots.map(|it| SourceRoot { path: it.path.clone(), encoding: it.encoding.clone() }).collect();
    let settings = Settings { analysis, count_throw, includes, excludes, root: context.root.to_owned(), source_roots };
    context.pool.install(|| Scorer::new(program, settings).map_err(Error::broken))
}

/// Predicts the properties and maps the probes, while `work` goes on in the caller's thread. That is where the
/// build tool expects to be asked for things. Until it ends, the analysis leaves a core to each test JVM.
pub(crate) fn alongside_analysis<'p, T>(
    context: &Context,
    scorer: &Scorer<'p>,
    class_path: &ClassPath,
    properties: &[Option<&Property>],
    work: impl FnOnce() -> Result<T>,
) -> Result<(T, Predictions<'p>, ProbeMaps)> {
    let (next, finished, is_wanted) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(true));
    let predict = |index: usize| {
        let prediction = properties[index].filter(|_| is_wanted.load(Relaxed)).map(|it| scorer.predict(it));
        finished.fetch_add(1, Relaxed);
        (index, prediction.transpose().map_err(Error::broken))
    };
    let take = || Some(next.fetch_add(1, Relaxed)).filter(|index| *index < properties.len());
    let predict_on = |threads| {
        let drain = |()| Vec::from_iter(std::iter::from_fn(take).map(predict));
        context.pool.install(|| map_all(vec![(); threads], drain))
    };
    let all_threads = context.pool.current_num_threads();
    let early_threads = all_threads.saturating_sub(context.forks).max(1);
    let (done, predicted, maps) = std::thread::scope(|scope| {
        let maps = scope.spawn(|| context.watch.time(Phase::ProbeMaps, || probe_maps(context, class_path)));
        let (running, ended) = mpsc::channel::<()>();
        let also_running = running.clone();
        let early = scope.spawn(|| {
            let _until_it_ends = running;
            context.watch.time(Phase::Analysis, || predict_on(early_threads))
        });
        let done = work();
        is_wanted.store(done.is_ok(), Relaxed);
        let late = scope.spawn(|| {
            let _until_it_ends = also_running;
            predict_on(all_threads - early_threads)
        });
        while ended.recv_timeout(REMINDER) == Err(RecvTimeoutError::Timeout) {
            let (finished, all) = (finished.load(Relaxed), properties.len());
            context.host.log(Level::Info, &format!("Still analysing: {finished} of {all} properties are done"));
        }
        (done, [join(early), join(late)], join(maps))
    });
    let in_order = BTreeMap::from_iter(predicted.into_iter().flatten().flatten());
    Ok((done?, in_order.into_values().collect::<Result<_>>()?, maps?.as_written(scorer.program())))
}

fn probe_maps(context: &Context, class_path: &ClassPath) -> Result<ProbeMaps> {
    let counted = class_path.entries.iter().filter(|entry| entry.origin != Origin::Library && entry.path.exists());
    let classes: Vec<PathBuf> = counted.map(|entry| entry.path.clone()).collect();
    // Outside the work folder, since the host reuses the maps that the last run left in this file.
    let file = context.module.result_folder.with_file_name(concat!("probe-maps-", env!("CARGO_PKG_VERSION")));
    file.parent().map_or(Ok(()), folders::create)?;
    context.host.write_probe_maps(&classes, &file).map_err(Error::broken)?;
    ProbeMaps::read(&file).map_err(Error::broken)
}

/// Returns the report, and for each run the classes that it depends on. Before scoring, the runs that are fresh get the
/// probes of the static initializers that they would have set off.
pub(crate) fn score<'p>(
    context: &Context,
    program: &'p Program,
    scorer: &Scorer<'p>,
    maps: &ProbeMaps,
    runs: &[Ran],
    is_fresh: impl Fn(&Ran) -> bool + Sync,
    predictions: &mut [Option<Prediction<'p>>],
) -> Result<(Report, Vec<BTreeSet<String>>)> {
    let pooled = ExecData::read_all(runs.iter().filter(|ran| is_fresh(ran)).flat_map(|ran| &ran.init));
    let initializers = Initializers::new(program, maps, pooled.map_err(Error::broken)?).map_err(Error::broken)?;
    let score = |(ran, prediction): (&Ran, &mut Option<Prediction<'p>>)| {
        let mut recording = Recording::read(program, maps, [&ran.body, &ran.setup, &ran.init])?;
        if let Some(file) = ran.init.as_ref().filter(|_| is_fresh(ran)) {
            initializers.lend(&ran.property, &mut recording, file)?;
        }
        let mut result = unscored(context, ran);
        result.coverage.analysis = scorer.analysis();
        // A property that never started has no coverage, not a coverage of nothing.
        if let Some(prediction) = prediction.as_mut().filter(|_| ran.body.is_some()) {
            result.coverage = scorer.score(prediction, &ran.execution, &recording, maps)?;
            if let Some(trace) = &ran.trace {
                result.coverage.hits = propcov_coverage::hits(program, maps, trace, &ran.execution, &result.coverage)?;
            }
        }
        let footprint = propcov_coverage::footprint(program, &result, &recording);
        Ok((result, footprint))
    };
    let scored: std::result::Result<(Vec<_>, Vec<_>), propcov_coverage::Error> =
        map_all(runs.iter().zip(predictions).collect(), score).into_iter().collect();
    let (mut properties, footprints) = scored.map_err(Error::broken)?;
    sum_test_code(context.root, &mut properties);
    let code = scorer.code(maps, &properties).map_err(Error::broken)?;
    let name = context.module.name.clone();
    let mut report = Report { name, properties, code, warnings: scorer.warnings(), ..Report::default() };
    super::unreached::describe(scorer, maps, &mut report);
    Ok((report, footprints))
}

pub(super) fn unscored(context: &Context, ran: &Ran) -> PropertyResult {
    let (module, property, execution) = (context.module.name.clone(), ran.property.clone(), ran.execution.clone());
    PropertyResult { module, property, execution, ..PropertyResult::default() }
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
