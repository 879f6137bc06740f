//! Makes one run of a property's runs with different seeds, as if they had followed each other in the order of their
//! seeds.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use propcov_coverage::NEXT_RUN;
use propcov_model::{Execution, Observed, Status};
use propcov_run::Ran;

use crate::error::{OnFile, Result};
use crate::folders;
use crate::store::{Recorded, run_files};

fn seeds(execution: &Execution) -> Vec<String> {
    if execution.seeds.is_empty() { Vec::from_iter(execution.seed.clone()) } else { execution.seeds.clone() }
}

/// Without those that repeat another's inputs, or that never started while another did. At least one remains.
pub(super) fn distinct(mut runs: Vec<Recorded>) -> Vec<Recorded> {
    runs.sort_by_cached_key(|Recorded { ran, .. }| {
        let execution = &ran.execution;
        let among_equal_seeds = (execution.status != Status::Failed, Reverse(execution.tries));
        (ran.body.is_none(), Reverse(execution.seeds.len()), seeds(execution), among_equal_seeds)
    });
    let mut kept: Vec<Recorded> = Vec::new();
    for run in runs {
        let own = seeds(&run.ran.execution);
        let is_known = |seed: &String| kept.iter().any(|other| seeds(&other.ran.execution).contains(seed));
        let is_new = !kept.iter().any(|other| other.ran.execution == run.ran.execution)
            && (own.is_empty() || !own.iter().all(is_known));
        if kept.is_empty() || (is_new && run.ran.body.is_some()) {
            kept.push(run);
        }
    }
    kept
}

/// The files of several runs are joined in `folder`, under `number`.
pub(super) fn unite(runs: &[Recorded], folder: &Path, number: usize) -> Result<Recorded> {
    let ranks = [Status::Crashed, Status::TimedOut, Status::Failed, Status::Passed, Status::Skipped, Status::NotRun];
    let worst =
        runs.iter().min_by_key(|run| ranks.iter().position(|it| *it == run.ran.execution.status)).unwrap_or(&runs[0]);
    if runs.len() == 1 {
        return Ok(worst.clone());
    }
    let [body, setup, init, trace] = run_files(folder, number);
    let join = |to: PathBuf, between: &[u8], file: fn(&Ran) -> &Option<PathBuf>| {
        let files = runs.iter().filter_map(|run| file(&run.ran).as_ref());
        let contents = files.map(|file| std::fs::read(file).cannot("read", file)).collect::<Result<Vec<_>>>()?;
        if contents.is_empty() {
            return Ok(None);
        }
        to.parent().map_or(Ok(()), folders::create)?;
        std::fs::write(&to, contents.join(between)).cannot("write", &to).map(|()| Some(to))
    };
    let ran = Ran {
        property: worst.ran.property.clone(),
        execution: execution(&worst.ran.execution, &runs.iter().map(|run| &run.ran.execution).collect::<Vec<_>>()),
        body: join(body, &[], |ran| &ran.body)?,
        setup: join(setup, &[], |ran| &ran.setup)?,
        init: join(init, &[], |ran| &ran.init)?,
        trace: join(trace, &[NEXT_RUN], |ran| &ran.trace)?,
    };
    Ok(Recorded { ran, ..worst.clone() })
}

/// The histograms of inputs are left out: each run chose its own bars.
fn execution(worst: &Execution, all: &[&Execution]) -> Execution {
    let add = |sum: Observed, one: &Observed| Observed {
        held: sum.held + one.held,
        discarded: sum.discarded + one.discarded,
        failed: sum.failed + one.failed,
        shrinking: sum.shrinking + one.shrinking,
        exhaustive: sum.exhaustive || one.exhaustive,
        parallel: sum.parallel || one.parallel,
        ..sum
    };
    fn union<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        items.collect::<BTreeSet<_>>().into_iter().collect()
    }
    Execution {
        tries: all.iter().map(|it| it.tries).sum(),
        millis: all.iter().map(|it| it.millis).sum(),
        seeds: union(all.iter().flat_map(|it| seeds(it))),
        null_parameters: union(all.iter().flat_map(|it| it.null_parameters.clone())),
        warnings: union(all.iter().flat_map(|it| it.warnings.clone())),
        observed: all.iter().try_fold(Observed::default(), |sum, it| Some(add(sum, it.observed.as_ref()?))),
        cases: None,
        ..worst.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(seed: &str, status: Status, body: &Path) -> Recorded {
        let execution = Execution { status, tries: 10, seed: Some(seed.into()), ..Execution::default() };
        Recorded { ran: Ran { execution, body: Some(body.into()), ..Ran::default() }, ..Recorded::default() }
    }

    #[test]
    fn a_failure_outweighs_passes_and_a_merge_takes_its_own_runs_only_once() {
        let folder = tempfile::tempdir().unwrap();
        let body = folder.path().join("body");
        std::fs::write(&body, "x").unwrap();
        let runs =
            vec![run("2", Status::Failed, &body), run("1", Status::Passed, &body), run("1", Status::Passed, &body)];
        let united = unite(&distinct(runs.clone()), folder.path(), 0).unwrap();
        let Execution { status, tries, seed, seeds, .. } = united.ran.execution.clone();
        assert_eq!((status, tries, seed.unwrap(), seeds.join(" ")), (Status::Failed, 20, "2".into(), "1 2".into()));
        assert_eq!(united.ran.trace, None);
        assert_eq!(distinct([runs, vec![united]].concat()).len(), 1);
        let flaky = distinct(vec![run("1", Status::Passed, &body), run("1", Status::Failed, &body)]);
        assert_eq!(flaky.iter().map(|run| run.ran.execution.status).collect::<Vec<_>>(), [Status::Failed]);
    }
}
