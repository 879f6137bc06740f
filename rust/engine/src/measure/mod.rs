//! Measures one module: finds its properties, runs them while the analysis goes on, scores and stores them.
//! It knows no goal. A goal decides whether a stored result will do, and what follows the scoring.

mod context;
pub(crate) mod explore;
mod fingerprint;
mod incremental;
mod keeping;
mod kill_search;
pub(crate) mod mutation;
mod regain;
pub(crate) mod scoring;
mod stopwatch;
mod testing;
mod times;
mod unreached;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use propcov_classfile::{Entry, Origin, Program};
use propcov_model::{Phase, Property, PropertyResult, Report};
use propcov_run::{Job, Level, Ran, Standby};

pub(crate) use context::{Context, Scored};
pub(crate) use fingerprint::Contents;

use self::keeping::Earlier;
use crate::error::{Error, Result};
use crate::results::{Basis, Recorded, Scoring, Stored};
use crate::test_settings::jvms::{class_path, prepare};
use crate::test_settings::{Routed, Setup, route, unused};

pub(crate) struct Measurement<'a> {
    context: Context<'a>,
    setups: Vec<Setup>,
    /// The build's other set-ups, whose properties are listed as not run.
    unused: Vec<Setup>,
    contents: Contents,
    /// The result in the making.
    stored: Stored,
    /// The last run's result, once it has been read.
    earlier: Option<Stored>,
    /// Whether a short search ends the run, and its limit if that is not the default.
    confirms: Option<Option<Duration>>,
    /// Whether the goal starts JVMs of its own after the scoring.
    goes_further: bool,
}

impl<'a> Measurement<'a> {
    /// Takes the module's fingerprint, and runs nothing yet.
    pub(crate) fn new(context: Context<'a>, setups: Vec<Setup>) -> Self {
        let unused = unused(context.module, &context.options.test_tasks);
        let (contents, stored) =
            context.watch.time(Phase::Preparation, || context.pool.install(|| begin(&context, &setups, &unused)));
        let is_partial = context.options.properties.is_set() || setups.iter().any(|it| it.filter.is_selection());
        let earlier = (context.incremental || is_partial || Stored::has_additions(&context.module.result_folder))
            .then(|| load(&context))
            .flatten();
        Measurement { context, setups, unused, contents, stored, earlier, confirms: None, goes_further: true }
    }

    /// Lets a short search follow the scoring, unless its limit is zero.
    pub(crate) fn confirming(self, limit: Option<Duration>) -> Self {
        Measurement { confirms: (limit != Some(Duration::ZERO)).then_some(limit), ..self }
    }

    /// The stored result, if nothing that it depends on has changed and each of its properties `will_do`.
    pub(crate) fn up_to_date(&mut self, will_do: impl Fn(&PropertyResult) -> bool) -> Option<Stored> {
        let context = &self.context;
        self.earlier = self.earlier.take().or_else(|| load(context));
        let mut earlier = self.earlier.take_if(|earlier| {
            incremental::is_up_to_date(context, earlier, &self.stored.fingerprint)
                && earlier.report.properties.iter().all(will_do)
                && (self.confirms.is_none() || !explore::awaits_search(&earlier.report))
        })?;
        if !earlier.report.properties.is_empty() {
            context.host.log(Level::Info, &format!("The result of {} is up to date", context.module.name));
        }
        earlier.report.phases = context.watch.millis();
        Some(earlier)
    }

    /// As `up_to_date`, but only in an incremental run. Modules that report one by one store their result again, since
    /// it must carry this build's name.
    pub(crate) fn up_to_date_if_incremental(&mut self, will_do: impl Fn(&PropertyResult) -> bool) -> Option<Stored> {
        (self.context.incremental && self.context.build.is_none()).then(|| self.up_to_date(will_do)).flatten()
    }

    /// Whether the last result has the mutants that these settings choose.
    pub(crate) fn has_mutants(&self, settings: &str) -> bool {
        self.earlier.as_ref().is_some_and(|it| mutation::has_same_mutants(&it.report, settings))
    }

    pub(crate) fn run(self) -> Result<Stored> {
        Measurement { goes_further: false, ..self }.run_and(|_, _| Ok(()))
    }

    /// `further` adds to the report before it is stored. It is not called if the module has no properties.
    pub(crate) fn run_and(mut self, further: impl FnOnce(&Scored, &mut Report) -> Result<()>) -> Result<Stored> {
        let kept = (self.earlier.as_ref())
            .filter(|earlier| self.context.incremental && earlier.surroundings == self.stored.surroundings)
            .map(|earlier| incremental::unchanged(&self.context, earlier, &self.contents));
        self.context.watch.time(Phase::Preparation, || prepare(self.context.module, &mut self.setups))?;
        self.setups.iter_mut().for_each(|setup| self.context.set_guard(&mut setup.jvm));
        let (runs, kept_runs) = self.measure(kept.unwrap_or_default(), further)?;
        let Measurement { context: Context { module, options, watch, .. }, mut stored, .. } = self;
        stored.report.phases = watch.millis();
        watch.time(Phase::Storing, || {
            stored.save(runs.iter().chain(&kept_runs)).and_then(|()| times::update(module, options, &runs))
        })?;
        stored.report.phases = watch.millis();
        Ok(stored)
    }

    /// `kept` are runs, by property id, that need no repeating. Returns the runs of the report's properties, and those
    /// of the results that are kept for the properties left out.
    fn measure(
        &mut self,
        kept: BTreeMap<String, Recorded>,
        further: impl FnOnce(&Scored, &mut Report) -> Result<()>,
    ) -> Result<(Vec<Ran>, Vec<Ran>)> {
        let Measurement { context, setups, unused, contents, stored, earlier, confirms, goes_further } = self;
        let has_tests = setups.iter().flat_map(|setup| &setup.scanned).any(|entry| entry.exists());
        let class_path = has_tests.then(|| class_path(context.module, setups)).transpose()?;
        let (program, declared) = context.watch.time(Phase::Preparation, || {
            context.pool.install(|| {
                let program = class_path.as_ref().map(Program::open).transpose().map_err(Error::broken)?;
                let declared = route(context.module, program.as_ref(), (setups, unused), &context.options.frameworks)?;
                Ok::<_, Error>((program, declared))
            })
        })?;
        let candidates = select(context, declared, stored);
        let left_out = left_out(setups, &candidates, stored);
        let has_work = !candidates.is_empty()
            || earlier.iter().flat_map(Stored::whole).any(|result| left_out.contains(&result.property.id()));
        let Some((program, class_path)) = program.zip(class_path).filter(|_| has_work) else {
            let runs: Vec<Ran> = candidates.iter().map(testing::not_run).collect();
            stored.report.properties = runs.iter().map(|ran| scoring::unscored(context, ran)).collect();
            return Ok((runs, Vec::new()));
        };
        let wanted: Vec<_> = candidates.iter().map(|it| (!it.routes.is_empty()).then_some(&it.property)).collect();
        let scorer = scoring::scorer(context, &program, &stored.scoring)?;

        // No other JVM may start while one stands by, since they could need the same port or file.
        let searches_next = confirms.is_some() && !*goes_further && context.baseline.is_none() && setups.len() == 1;
        let standby = Standby::new(context.host);
        let job = Job { search: None, standby: searches_next.then_some(&standby) };
        let (recorded, mut predictions, maps) =
            scoring::alongside_analysis(context, &scorer, &class_path, &wanted, || {
                context.watch.time(Phase::Tests, || testing::run_tests(context, setups, &candidates, &kept, job))
            })?;
        let ran_in: Vec<usize> = recorded.iter().map(|run| run.setup).collect();
        stored.tolerated = recorded.iter().filter(|run| run.is_tolerated).map(|run| run.ran.property.id()).collect();
        let runs: Vec<Ran> = recorded.into_iter().map(|run| run.ran).collect();

        setups.iter_mut().for_each(|setup| setup.jvm.guard.learn(runs.iter().map(|ran| &ran.execution)));

        let is_fresh = |ran: &Ran| !kept.contains_key(&ran.property.id());
        let score = || scoring::score(context, &program, &scorer, &maps, &runs, is_fresh, &mut predictions);
        let footprints;
        (stored.report, footprints) = context.watch.time(Phase::Scoring, || context.pool.install(score))?;
        let has_all = stored.left_out().next().is_none() && runs.iter().all(|ran| ran.body.is_some());
        stored.report.warnings.extend(scorer.idle_comments().into_iter().filter(|_| has_all));
        stored.report.warnings.splice(..0, setups.iter().flat_map(|setup| setup.warnings.clone()));
        stored.report.warnings.extend(lack_of_main_code(&context.module.name, &class_path.entries));
        let basis = |(classes, setup)| Basis {
            setup,
            sum: contents.of_classes(&classes),
            main_sum: contents.of_main_classes(&classes),
            classes,
        };
        let bases = footprints.into_iter().zip(ran_in.iter().copied()).map(basis);
        stored.bases = candidates.iter().map(|it| it.property.id()).zip(bases).collect();

        let (last_report, repeated) = (earlier.as_ref().map(|it| &it.report), kept.keys().cloned().collect());
        let earlier = earlier.as_ref().map(|it| Earlier::new(context, (it, stored), left_out, contents, &scorer));
        let earlier = earlier.transpose()?.flatten();
        let others = earlier.as_ref().map(|it| it.left_out(&stored.report.properties)).unwrap_or_default();
        let bases = stored.bases.clone();

        let scored = Scored {
            context,
            setups,
            class_path: &class_path,
            program: &program,
            scorer: &scorer,
            maps: &maps,
            runs: &runs,
            ran_in: &ran_in,
            predictions: &predictions,
            bases: &bases,
            left_out: &others,
            earlier: last_report,
            repeated: &repeated,
        };
        context.baseline.map_or(Ok(()), |baseline| regain::regain(&scored, baseline, &mut stored.report))?;
        if !candidates.is_empty() {
            further(&scored, &mut stored.report)?;
        }
        stored.kept.clone_from(&others);
        let kept_runs = earlier.map(|earlier| earlier.add_to(stored)).transpose()?.unwrap_or_default();
        // A rerun of some properties is to be as quick as their tests, so it searches only if that is asked for.
        let confirms = confirms.filter(|limit| limit.is_some() || others.is_empty());
        confirms.map_or(Ok(()), |limit| explore::confirm(&scored, &standby, limit, &mut stored.report))?;
        Ok((runs, kept_runs))
    }
}

/// The properties to report on. The result notes the others.
fn select(context: &Context, mut declared: Vec<Routed>, stored: &mut Stored) -> Vec<Routed> {
    let mut properties: Vec<Property>;
    (properties, stored.unselected) =
        declared.iter().map(|it| it.property.clone()).partition(|it| context.options.properties.selects(it));
    if let Some(shard) = context.options.shard {
        (properties, stored.in_other_shards) = shard.split(&context.module.name, properties);
    }
    let selected: BTreeSet<String> = properties.iter().map(Property::id).collect();
    declared.retain(|it| selected.contains(&it.property.id()));
    declared
}

/// The ids of the properties that the user has left out of this run. A shard's report is only for the merge.
fn left_out(setups: &[Setup], candidates: &[Routed], stored: &Stored) -> BTreeSet<String> {
    let has_selection = setups.iter().any(|setup| setup.filter.is_selection());
    let filtered = candidates.iter().filter(|it| has_selection && it.routes.is_empty()).map(|it| &it.property);
    stored.unselected.iter().chain(filtered).filter(|_| stored.shard.is_none()).map(Property::id).collect()
}

/// A result with no properties yet.
fn begin(context: &Context, setups: &[Setup], unused: &[Setup]) -> (Contents, Stored) {
    let (contents, options) = (Contents::read(setups), context.options);
    let (includes, excludes) = (options.includes.clone(), options.excludes.clone());
    let mut stored = Stored {
        module: context.module.name.clone(),
        build: context.build.clone(),
        classes: contents.all_classes(),
        surroundings: contents.surroundings(setups, unused, options),
        libraries: contents.rest.clone(),
        scoring: Scoring { analysis: options.analysis, count_throw: options.count_throw, includes, excludes },
        idle_includes: contents.idle(&options.includes),
        shard: options.shard,
        folder: context.module.result_folder.clone(),
        ..Stored::default()
    };
    stored.fingerprint = fingerprint::of_result(&stored, unused, context.module, options);
    (contents, stored)
}

fn load(context: &Context) -> Option<Stored> {
    context.watch.time(Phase::Preparation, || Stored::load(&context.module.result_folder).ok().flatten())
}

/// Android's plugin, for one, compiles into folders that belong to no source set.
fn lack_of_main_code(module: &str, class_path: &[Entry]) -> Option<String> {
    class_path.iter().all(|entry| entry.origin != Origin::Main).then(|| {
        format!(
            "No line of {module} counts, since the build names nothing on its tests' class path as main code. Under \
             Gradle, put that code in a Java source set or a JVM target of Kotlin; Android's variants are neither"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_path_without_main_code_gets_a_warning() {
        let entries = [Origin::Test, Origin::Library, Origin::Main].map(|origin| Entry { path: "a".into(), origin });
        assert!(lack_of_main_code("app", &entries[..2]).unwrap().starts_with("No line of app counts"));
        assert_eq!(lack_of_main_code("app", &entries), None);
    }
}
