//! Judges a module's properties against its mutants, each in the JVM that it passed in.

use std::collections::BTreeSet;

use propcov_model::{Judged, MutantStatus, Mutants, Phase, Report, Status};
use propcov_mutate::Mutator;
use propcov_run::{Level, Ran};

use super::context::{Context, Scored};
use super::testing::strategy;
use crate::disk::folders;
use crate::error::{Error, Result};
use crate::names::short_name;

pub(crate) fn mutate(scored: &Scored, report: &mut Report) -> Result<()> {
    let Scored { context, program, scorer, maps, .. } = *scored;
    context.watch.time(Phase::Mutation, || {
        let classes: Vec<_> = scorer.counted_classes(maps).collect();
        let mutator = Mutator::new(program, maps, classes.into_iter(), &context.options.mutation);
        replay(scored, &mutator, report)
    })
}

fn replay(scored: &Scored, mutator: &Mutator, report: &mut Report) -> Result<()> {
    let Scored { context, setups, runs, ran_in, .. } = *scored;
    context.host.log(Level::Info, &format!("Replaying the properties of {} against mutants", context.module.name));
    let start = std::time::Instant::now();
    let mut told = BTreeSet::new();
    for (number, setup) in setups.iter().enumerate() {
        let indexes: Vec<usize> = (0..runs.len()).filter(|index| ran_in[*index] == number).collect();
        let own: Vec<&Ran> = indexes.iter().map(|index| &runs[*index]).collect();
        let work = context.module.work_folder.join(format!("mutate-{}", number + 1));
        folders::create(&work)?;
        let judged = mutator.judge(context.host, &setup.jvm, &strategy(context, setup), &own, &work);
        for (index, judged) in indexes.into_iter().zip(judged.map_err(Error::broken)?) {
            tell_if_left_out(context, &runs[index], &judged);
            tell_blocked(context, &runs[index], &judged, &mut told);
            report.properties[index].mutation = Some(judged);
        }
    }
    report.mutants = Some(Mutants { millis: start.elapsed().as_millis() as u64, ..mutator.mutants().clone() });
    Ok(())
}

fn tell_if_left_out(context: &Context, ran: &Ran, judged: &Judged) {
    if let Some(reason) = &judged.left_out
        && !matches!(ran.execution.status, Status::Skipped | Status::NotRun)
    {
        context.host.log(Level::Warn, &format!("{} is left out of mutation: {reason}", short_name(&ran.property)));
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
