//! Makes one run of a property's runs with different seeds, as if they had followed each other: those with the worst
//! status first, and otherwise in the order of their seeds.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use propcov_coverage::NEXT_RUN;
use propcov_model::{Execution, Observed, Status};
use propcov_run::Ran;

use crate::disk::folders;
use crate::error::{Error, OnFile, Result};
use crate::names::short_name;
use crate::results::{Recorded, run_files};

const WORST_FIRST: [Status; 6] =
    [Status::Crashed, Status::TimedOut, Status::Failed, Status::Passed, Status::Skipped, Status::NotRun];

/// In order, and without those that repeat another's inputs, or that were left out while another was not. At least one
/// remains.
pub(super) fn distinct(mut runs: Vec<Recorded>) -> Vec<Recorded> {
    // Under one seed a failure outweighs a pass, and a second attempt one that was cut short.
    runs.sort_by_cached_key(|Recorded { ran: Ran { execution, .. }, .. }| {
        let is_cut_short = matches!(execution.status, Status::Crashed | Status::TimedOut);
        (is_left_out(execution), execution.status != Status::Failed, is_cut_short, Reverse(execution.tries))
    });
    let mut kept: Vec<Recorded> = Vec::new();
    for run in runs {
        let own = &run.ran.execution;
        let repeats = |other: &Execution| if own.seed.is_some() { other.seed == own.seed } else { other == own };
        if kept.is_empty() || !(is_left_out(own) || kept.iter().any(|other| repeats(&other.ran.execution))) {
            kept.push(run);
        }
    }
    kept.sort_by_cached_key(|Recorded { ran: Ran { execution, .. }, .. }| {
        (WORST_FIRST.iter().position(|status| *status == execution.status), execution.seed.clone())
    });
    kept
}

fn is_left_out(execution: &Execution) -> bool {
    matches!(execution.status, Status::Skipped | Status::NotRun) && execution.tries == 0
}

/// `runs` are as `distinct` gives them. If they are several, their files are joined in `folder`, under `number`.
pub(super) fn unite(runs: &[Recorded], folder: &Path, number: usize) -> Result<Recorded> {
    let worst = &runs[0];
    if runs.len() == 1 {
        return Ok(worst.clone());
    }
    if let Some(damage) = runs.iter().find_map(|run| run.damage.as_ref()) {
        return Err(Error::Usage(format!(
            "cannot join the runs of {}: {damage}\nhelp: copy that report folder again, whole, or repeat its run",
            short_name(&worst.ran.property)
        )));
    }
    let [body, setup, init, trace, _] = run_files(folder, number);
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
        execution: execution(runs)?,
        body: join(body, &[], |ran| &ran.body)?,
        setup: join(setup, &[], |ran| &ran.setup)?,
        init: join(init, &[], |ran| &ran.init)?,
        trace: join(trace, &[NEXT_RUN], |ran| &ran.trace)?,
        ..Ran::default()
    };
    Ok(Recorded { ran, ..worst.clone() })
}

fn execution(runs: &[Recorded]) -> Result<Execution> {
    fn union<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        items.collect::<BTreeSet<_>>().into_iter().collect()
    }
    let all = || runs.iter().map(|run| &run.ran.execution);
    let mut observed = all().map(|it| it.observed.clone()).reduce(|sum, one| Some(add(sum?, one?))).flatten();
    if let Some(observed) = &mut observed {
        let files: Option<Vec<&Path>> = runs.iter().map(|run| run.ran.figures.as_deref()).collect();
        propcov_run::combine_figures(&files.unwrap_or_default(), observed).map_err(Error::broken)?;
    }
    Ok(Execution {
        tries: all().map(|it| it.tries).sum(),
        millis: all().map(|it| it.millis).sum(),
        seeds: union(all().filter_map(|it| it.seed.clone())),
        null_parameters: union(all().flat_map(|it| it.null_parameters.clone())),
        warnings: union(all().flat_map(|it| it.warnings.clone())),
        observed,
        ..runs[0].ran.execution.clone()
    })
}

/// Duplicates are dropped from the sum, since the inputs that two runs share are not known.
fn add(sum: Observed, one: Observed) -> Observed {
    Observed {
        held: sum.held + one.held,
        discarded: sum.discarded + one.discarded,
        failed: sum.failed + one.failed,
        shrinking: sum.shrinking + one.shrinking,
        planned: sum.planned.zip(one.planned).map(|(sum, one)| sum + one),
        exhaustive: sum.exhaustive || one.exhaustive,
        parallel: sum.parallel || one.parallel,
        duplicates: None,
        ..sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The status, tries and seeds of the union, and the seed that it reports.
    fn united(runs: &[(&str, Status, u64)]) -> String {
        let run = |(seed, status, tries): &(&str, Status, u64)| {
            let execution =
                Execution { status: *status, tries: *tries, seed: Some(seed.to_string()), ..Execution::default() };
            Recorded { ran: Ran { execution, ..Ran::default() }, ..Recorded::default() }
        };
        let united = unite(&distinct(runs.iter().map(run).collect()), Path::new("unused"), 0).unwrap();
        let Execution { status, tries, seed, seeds, .. } = united.ran.execution;
        format!("{status:?} {tries} [{}] {}", seeds.join(" "), seed.unwrap())
    }

    #[test]
    fn each_seed_counts_once_and_no_pass_hides_another_seed_s_fault() {
        use Status::*;
        assert_eq!(united(&[("1", Passed, 10), ("2", Failed, 3), ("1", Passed, 10)]), "Failed 13 [1 2] 2");
        assert_eq!(united(&[("1", Passed, 10), ("1", Failed, 3)]), "Failed 3 [] 1");
        assert_eq!(united(&[("1", Passed, 10), ("2", Crashed, 0)]), "Crashed 10 [1 2] 2");
        assert_eq!(united(&[("1", TimedOut, 10), ("1", Passed, 10)]), "Passed 10 [] 1");
        assert_eq!(united(&[("1", NotRun, 0), ("2", Passed, 10)]), "Passed 10 [] 2");
    }
}
