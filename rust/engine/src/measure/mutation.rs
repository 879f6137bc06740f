//! Judges a module's properties against its mutants, each in the JVM that it passed in.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use propcov_classfile::Method;
use propcov_coverage::Scorer;
use propcov_model::{FileKey, Judged, MutantStatus, Mutants, Phase, Report, Status};
use propcov_mutate::{Kinds, LineMutants, Mutator, Settings, Trial, objection};
use propcov_run::{Level, Ran, Replayer, Strategy};

use super::context::{Context, Scored};
use super::explore::add_sources;
use super::fingerprint::sum_of;
use super::kill_search::seek_kills;
use super::testing::strategy;
use crate::changes::{Changes, Repository};
use crate::disk::folders;
use crate::error::{Error, Result};
use crate::names::short_name;
use crate::options::Options;

/// Empty if only the changed lines are mutated, since such results are of no use to a later run.
pub(crate) fn settings_sum(options: &Options, kinds: Kinds) -> String {
    let Settings { operators, stop_methods, .. } = &options.measuring.mutation;
    if options.since.is_some() {
        String::new()
    } else {
        sum_of((operators, stop_methods, kinds, options.confirm, options.patches))
    }
}

pub(super) fn has_same_mutants(report: &Report, settings: &str) -> bool {
    !settings.is_empty() && report.mutants.as_ref().is_some_and(|it| it.settings == settings)
}

pub(crate) fn mutate(scored: &Scored, options: &Options, kinds: Kinds, report: &mut Report) -> Result<()> {
    let context = scored.context;
    let repository = |revision: &String| {
        Repository::since(context.host, revision, context.root, &context.module.work_folder.join("git"))
    };
    let changes = options.since.as_ref().map(repository).transpose()?.map(|it| it.changes([&*report]));
    let settings = settings_sum(options, kinds);
    let earlier = scored.earlier.filter(|it| has_same_mutants(it, &settings)).map_or(&[][..], |it| &it.properties);
    let kept = Vec::from_iter(scored.runs.iter().map(|ran| {
        let result =
            earlier.iter().find(|it| it.property == ran.property && scored.repeated.contains(&ran.property.id()));
        let mut judged = result.and_then(|it| it.mutation.clone()).filter(|it| it.left_out.is_none())?;
        scored.earlier.iter().for_each(|earlier| drop_stale_changes(&mut judged, earlier, scored.scorer));
        Some(judged)
    }));
    let mutation = Mutation { scored, options, changes, kept, runs: scored.runs.iter().collect() };
    context.host.log(Level::Info, &format!("Replaying the properties of {} against mutants", context.module.name));
    for (index, result) in report.properties.iter_mut().enumerate() {
        let left_out = objection(&scored.runs[index], &scored.setups[scored.ran_in[index]].jvm);
        result.mutation = Some(Judged { left_out, ..Judged::default() });
    }
    report.mutants = Some(Mutants { settings, ..Mutants::default() });
    if kinds.methods {
        context.watch.time(Phase::Mutation, || mutation.of_methods(report))?;
    }
    if kinds.lines {
        mutation.of_lines(report)?;
    }
    for (ran, result) in scored.runs.iter().zip(&report.properties) {
        if let Some(reason) = result.mutation.as_ref().and_then(|it| it.left_out.as_ref())
            && !matches!(ran.execution.status, Status::Skipped | Status::NotRun)
        {
            context.host.log(Level::Warn, &format!("{} is left out of mutation: {reason}", short_name(&ran.property)));
        }
    }
    add_sources(scored, report)
}

/// A change holds for one text of its file, and a comment can differ where no class does.
pub(super) fn drop_stale_changes(judged: &mut Judged, earlier: &Report, scorer: &Scorer) {
    judged.retain_changes(|it| earlier.code.originals.get(&it.at.file) == scorer.original(&it.at.file).as_ref());
}

struct Mutation<'a, 'p> {
    scored: &'a Scored<'a, 'p>,
    options: &'a Options,
    /// With them, nothing else is mutated.
    changes: Option<Changes>,
    /// For each run, the last result, if this run is only a repetition of the one that it came from.
    kept: Vec<Option<Judged>>,
    runs: Vec<&'a Ran>,
}

impl Mutation<'_, '_> {
    /// The positions of the runs that one set-up made, and that can meet mutants.
    fn of_setup(&self, number: usize, report: &Report) -> Vec<usize> {
        let is_fit =
            |index: &usize| report.properties[*index].mutation.as_ref().is_some_and(|it| it.left_out.is_none());
        (0..self.runs.len()).filter(|index| self.scored.ran_in[*index] == number).filter(is_fit).collect()
    }

    fn strategy(&self, number: usize) -> Strategy {
        let context = self.scored.context;
        Strategy { forks: context.forks, ..strategy(context, &self.scored.setups[number]) }
    }

    fn folder(&self, name: &str, number: usize) -> Result<std::path::PathBuf> {
        let folder = self.scored.context.module.work_folder.join(format!("{name}-{}", number + 1));
        folders::create(&folder).map(|()| folder)
    }

    fn of_methods(&self, report: &mut Report) -> Result<()> {
        let (&Scored { context, setups, program, scorer, maps, .. }, start) = (self.scored, Instant::now());
        // A limit on pseudo-tested methods is one on all of them.
        let changes = self.changes.as_ref().filter(|_| self.options.max_pseudo_tested.is_none());
        let is_wanted = |file: &FileKey, method: &Method| {
            let mut lines =
                method.code.iter().flat_map(|code| (0..code.ops.len() as u32).filter_map(|at| code.line(at)));
            changes.is_none_or(|changes| lines.any(|line| changes.contains(&report.code, file, line)))
        };
        let classes: Vec<_> = scorer.counted_classes(maps).collect();
        let mutator = Mutator::new(program, maps, classes.into_iter(), &context.options.mutation, is_wanted);
        let mut told = BTreeSet::new();
        for (number, setup) in setups.iter().enumerate() {
            let (kept, due): (Vec<_>, Vec<_>) =
                self.of_setup(number, report).into_iter().partition(|it| self.kept[*it].is_some());
            let own: Vec<&Ran> = due.iter().map(|index| self.runs[*index]).collect();
            let judged =
                mutator.judge(context.host, &setup.jvm, &self.strategy(number), &own, &self.folder("mutate", number)?);
            for (index, judged) in due.into_iter().zip(judged.map_err(Error::broken)?) {
                tell_blocked(context, self.runs[index], &judged, &mut told);
                report.properties[index].mutation = Some(judged);
            }
            for index in kept {
                report.properties[index].mutation =
                    self.kept[index].as_ref().map(|it| Judged { lines: None, ..it.clone() });
            }
        }
        let (all, Mutants { operators, methods, .. }) =
            (report.mutants.get_or_insert_default(), mutator.mutants().clone());
        (all.operators, all.methods, all.millis) = (operators, methods, start.elapsed().as_millis() as u64);
        Ok(())
    }

    fn of_lines(&self, report: &mut Report) -> Result<()> {
        let (&Scored { context, setups, program, scorer, maps, .. }, start) = (self.scored, Instant::now());
        let classes: Vec<_> = scorer.counted_classes(maps).collect();
        let sources = classes
            .iter()
            .map(|(file, class)| (file, report.code.files.get(file).and_then(|it| it.text.as_deref()), *class));
        let mutants = LineMutants::new(program, maps, sources, |file, method, line| {
            self.changes.as_ref().is_none_or(|it| it.contains(&report.code, file, line))
                && !scorer.ignores(maps, method, line)
        });
        let mut trial = Trial::new(&mutants, maps, context.host, &self.runs);
        let mut replayers = BTreeMap::new();
        for (number, setup) in setups.iter().enumerate() {
            let own =
                self.of_setup(number, report).into_iter().filter(|it| self.runs[*it].property.abilities().searches);
            let own = Vec::from_iter(own);
            own.iter()
                .filter_map(|it| Some((*it, self.kept[*it].as_ref()?.lines.as_ref()?)))
                .for_each(|(index, it)| trial.keep(index, it));
            if !own.is_empty() {
                let replayer = Replayer::new(
                    context.host,
                    &setup.jvm,
                    &self.strategy(number),
                    &self.runs,
                    &self.folder("lines", number)?,
                );
                replayers.insert(number, (replayer.map_err(Error::broken)?, own));
            }
        }
        let judged = context.watch.time(Phase::Mutation, || {
            replayers.values().try_for_each(|(replayer, own)| {
                let due = trial.due(own)?;
                trial.sweep(replayer, due.clone())?;
                Ok(trial.complete(replayer, &due)?)
            })
        });
        match judged {
            Err(propcov_mutate::Error::Run(error @ propcov_run::Error::Unguarded(_))) => {
                context.host.log(Level::Warn, &format!("No line mutant runs, because {error}"));
                return Ok(());
            }
            judged => judged.map_err(Error::broken)?,
        }
        let mut taken = start.elapsed();
        seek_kills(self.scored, (self.options, taken), &mut trial, report)?;
        let start = Instant::now();
        let verify = || replayers.values().try_for_each(|(replayer, own)| trial.verify(replayer, own));
        context.watch.time(Phase::Mutation, verify).map_err(Error::broken)?;
        taken += start.elapsed();
        for (result, (lines, left_out)) in report.properties.iter_mut().zip(trial.finish()) {
            result.mutation.get_or_insert_default().lines = lines;
            if let Some(reason) = left_out {
                let name = short_name(&result.property);
                context.host.log(Level::Warn, &format!("{name} meets no line mutant, because {reason}"));
            }
        }
        let all = report.mutants.get_or_insert_default();
        (all.lines, all.line_millis) = (mutants.summary(), taken.as_millis() as u64);
        Ok(())
    }
}

/// Once for each method.
fn tell_blocked(context: &Context, ran: &Ran, judged: &Judged, told: &mut BTreeSet<String>) {
    for (method, mutants) in &judged.methods {
        let Some(mutant) = mutants.iter().find(|it| it.status == MutantStatus::Blocked) else { continue };
        if told.insert(method.clone()) {
            let (name, cause) = (method.split('(').next().unwrap_or(method), mutant.cause.as_deref());
            let (property, cause) = (short_name(&ran.property), cause.unwrap_or("the guard blocked it"));
            context.host.log(
                Level::Info,
                &format!("{property} cannot judge the mutant `{}` of {name}: {cause}", mutant.operator),
            );
        }
    }
}
