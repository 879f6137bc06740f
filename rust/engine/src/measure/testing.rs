//! Gives each of a module's properties to the first set-up of the build that runs it.

use std::collections::BTreeMap;

use propcov_model::{Execution, Property, Status};
use propcov_run::{Job, Level, Ran, Strategy};

use super::context::Context;
use super::times;
use crate::disk::folders;
use crate::error::{Error, Result};
use crate::results::Recorded;
use crate::test_settings::{Routed, Setup};

/// One run for each candidate, in order. `kept` are runs, by property id, that need no repeating.
pub(super) fn run_tests(
    context: &Context,
    setups: &[Setup],
    candidates: &[Routed],
    kept: &BTreeMap<String, Recorded>,
    job: Job,
) -> Result<Vec<Recorded>> {
    let earlier = |candidate: &Routed| kept.get(&candidate.property.id());
    let fresh = |candidate| Recorded { ran: not_run(candidate), ..Recorded::default() };
    let mut runs: Vec<Recorded> =
        candidates.iter().map(|it| earlier(it).cloned().unwrap_or_else(|| fresh(it))).collect();
    let mut waiting: Vec<usize> =
        (0..candidates.len()).filter(|index| earlier(&candidates[*index]).is_none()).collect();
    announce(context, waiting.len(), candidates.len());
    // A set-up takes a further turn for the properties that one of its suites left out and another may run.
    let turns = |(number, setup)| {
        let most = candidates.iter().map(|it| it.routes.iter().filter(|route| route.0 == number).count()).max();
        (0..most.unwrap_or_default()).map(move |turn| (number, setup, turn))
    };
    for (count, (number, setup, turn)) in (1..).zip(setups.iter().enumerate().flat_map(turns)) {
        let routed = |index: &usize| {
            let Routed { property, routes, .. } = &candidates[*index];
            let (_, suite) = routes.iter().filter(|route| route.0 == number).nth(turn)?;
            Some((*index, Property { suite: suite.clone(), ..property.clone() }))
        };
        let (due, properties): (Vec<usize>, Vec<Property>) = waiting.iter().filter_map(routed).unzip();
        if properties.is_empty() {
            continue;
        }
        let strategy = Strategy {
            forks: context.forks,
            last_millis: times::read(context.module, context.options),
            ..strategy(context, setup)
        };
        let work = context.module.work_folder.join(format!("run-{count}"));
        folders::create(&work)?;
        let done = propcov_run::run_job(context.host, &setup.jvm, &strategy, job, &properties, &work);
        for (index, mut ran) in due.into_iter().zip(done.map_err(Error::broken)?) {
            let Execution { status, cause, .. } = &mut ran.execution;
            if *status == Status::NotRun {
                *cause = candidates[index].cause(cause.take());
            }
            let is_tolerated = setup.ignore_failures && matches!(status, Status::Failed | Status::TimedOut);
            runs[index] = Recorded { ran, setup: number, is_tolerated, damage: None };
        }
        waiting.retain(|index| runs[*index].ran.execution.status == Status::NotRun);
    }
    Ok(runs)
}

pub(super) fn not_run(candidate: &Routed) -> Ran {
    let execution = Execution { cause: candidate.cause(None), ..Execution::default() };
    Ran { property: candidate.property.clone(), execution, ..Ran::default() }
}

fn announce(context: &Context, due: usize, all: usize) {
    let module = &context.module.name;
    let shard = context.options.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let message = match due {
        _ if all == 0 => return,
        0 => format!("No change affects the properties of {module}{shard}, so their last runs stand"),
        _ if due == all => format!("Running the properties of {module}{shard}"),
        _ => format!("Running {due} of the {all} properties of {module}{shard}; no change affects the others"),
    };
    context.host.log(Level::Info, &message);
}

pub(super) fn strategy(context: &Context, setup: &Setup) -> Strategy {
    Strategy {
        tries: context.options.tries,
        seed: context.options.seed,
        replayed_seeds: context.replayed_seeds.clone(),
        derives_seeds: context.writes_baseline,
        deals_in_turn: context.baseline.is_some(),
        timeout: context.options.timeout,
        isolation: context.options.isolation.unwrap_or(setup.isolation),
        pacing: context.options.pacing,
        keeps_cases: context.options.keeps_cases,
        ..Strategy::default()
    }
}
