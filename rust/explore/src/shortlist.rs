//! Picks what a short search looks for: the gaps with lines that no property covers, each at the properties that are
//! most likely to get past it. What earlier searches have settled is left out, so the next run goes on from there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{Gap, Location, PropertyResult, State, Verdict};

use crate::refusal;

/// After so many tries in all, short searches leave a property's gap alone.
const ENOUGH_TRIES: u64 = 20_000;
/// So many properties look for one line in one run.
const SEEKERS: usize = 2;
/// A property whose tries take longer makes too few of them.
const SLOW_MILLIS: u64 = 20;

/// By a gap's position, the lines behind it that no property covers.
pub type Sought = BTreeMap<usize, BTreeSet<Location>>;

/// The lines that some property covers.
pub fn covered(results: &[PropertyResult]) -> BTreeSet<Location> {
    let mut by_file: BTreeMap<&String, BTreeSet<u32>> = BTreeMap::new();
    for (file, lines) in results.iter().flat_map(|it| &it.coverage.files) {
        by_file.entry(file).or_default().extend(lines.iter().filter(|it| it.1.state == State::Covered).map(|it| it.0));
    }
    by_file
        .iter()
        .flat_map(|(file, lines)| lines.iter().map(|line| Location { file: (*file).clone(), line: *line }))
        .collect()
}

pub(crate) fn behind(gap: &Gap) -> impl Iterator<Item = Location> {
    gap.behind.iter().flat_map(|(file, lines)| lines.iter().map(|line| Location { file: file.clone(), line: *line }))
}

/// The positions of at most `most` properties, quickest first, each with what it is to look for. Only those that
/// `may_search` are among them.
pub fn shortlist(results: &[PropertyResult], most: usize, may_search: impl Fn(usize) -> bool) -> Vec<(usize, Sought)> {
    let mut settled = covered(results);
    let witnesses = results.iter().flat_map(|it| &it.exploration).flat_map(|it| &it.witnesses);
    let proved = witnesses.filter(|it| it.input.failure.is_none()).flat_map(|it| it.input.covers.iter().flatten());
    settled.extend(proved.cloned());

    let mut candidates = Vec::new();
    let is_eligible = |(position, it): &(usize, &PropertyResult)| refusal(it).is_none() && may_search(*position);
    for (position, result) in results.iter().enumerate().filter(is_eligible) {
        for (index, gap) in result.coverage.gaps.iter().enumerate() {
            let effort = result.exploration.as_ref().and_then(|it| it.efforts.get(index)).cloned().unwrap_or_default();
            let is_open = matches!(effort.verdict, Verdict::Open | Verdict::Resisted) && effort.decided_by.is_none();
            let lines = BTreeSet::from_iter(behind(gap).filter(|at| !settled.contains(at)));
            if is_open && effort.tries < ENOUGH_TRIES && !lines.is_empty() {
                candidates.push(((effort.tries > 0, promise(result, gap)), position, index, lines));
            }
        }
    }
    candidates.sort();

    let mut seekers: BTreeMap<Location, usize> = BTreeMap::new();
    let mut chosen: BTreeMap<usize, (bool, usize, Sought)> = BTreeMap::new();
    for ((was_sought, _), position, gap, lines) in candidates {
        let count = |at: &Location| seekers.get(at).copied().unwrap_or_default();
        let first = lines.iter().filter(|at| count(at) == 0).count();
        if lines.iter().any(|at| count(at) < SEEKERS) {
            lines.iter().for_each(|at| *seekers.entry(at.clone()).or_default() += 1);
            let (is_new, worth, sought) = chosen.entry(position).or_default();
            // Each gap is a finding of its own, so many small ones are worth more than one as large as all.
            *worth += if first > 0 { 1 + first.isqrt() } else { 0 };
            *is_new |= !was_sought;
            sought.insert(gap, lines);
        }
    }
    let mut chosen = Vec::from_iter(chosen);
    chosen.sort_by_key(|(_, (is_new, worth, _))| Reverse((*worth > 0, *is_new, *worth)));
    chosen.truncate(most);
    // Quick tries soon find what there is, and leave their time to the others. Slow ones may overrun theirs.
    chosen.sort_by_key(|(position, _)| {
        let execution = &results[*position].execution;
        (execution.millis / execution.tries.max(1) + 1).ilog2()
    });
    chosen.into_iter().map(|(position, (.., sought))| (position, sought)).collect()
}

/// The lesser is the better: a property with varied and quick tries, which turns back nearest to the lines, and most
/// often comes as far as that.
fn promise(result: &PropertyResult, gap: &Gap) -> impl Ord + use<> {
    let (execution, tries) = (&result.execution, result.execution.tries.max(1));
    let is_spent = execution.observed.as_ref().is_some_and(|it| it.has_few_inputs());
    let arrivals = result.coverage.hits.as_ref().and_then(|it| it.lines.get(&gap.at.file)?.get(&gap.at.line).copied());
    let tenths = 10 * arrivals.unwrap_or(tries) / tries;
    let is_slow = execution.millis / tries > SLOW_MILLIS;
    (
        is_spent,
        is_slow,
        gap.missed_lines(),
        Reverse(tenths),
        Reverse(result.coverage.lines.covered),
        execution.millis / tries,
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// It covers line 2, and has a gap before each list of lines.
    fn property(gaps: &[&[u32]], more: Value) -> PropertyResult {
        let gap = |lines: &&[u32]| json!({ "at": { "file": "A", "line": 1 }, "method": "", "kind": "branch", "outcome": "", "behind": { "A": lines } });
        let mut json = json!({
            "property": { "framework": "jqwik", "descriptor": "(I)V" },
            "execution": { "status": "passed" },
            "coverage": { "files": { "A": { "2": { "state": "covered" } } }, "gaps": Value::from_iter(gaps.iter().map(gap)) },
        });
        json.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        serde_json::from_value(json).unwrap()
    }

    fn picked(results: &[PropertyResult], most: usize) -> Vec<(usize, Vec<usize>)> {
        shortlist(results, most, |_| true)
            .into_iter()
            .map(|(position, sought)| (position, sought.into_keys().collect()))
            .collect()
    }

    #[test]
    fn only_uncovered_lines_are_sought_and_first_by_the_nearest_property_with_varied_inputs() {
        let few = json!({ "execution": { "status": "passed", "observed": { "duplicates": { "percent": 98, "estimated": false } } } });
        let all = [property(&[&[5]], few), property(&[&[2, 5]], Value::Null), property(&[&[2], &[5]], Value::Null)];
        assert_eq!(picked(&all, 1), [(2, vec![1])]);
        assert_eq!(picked(&all, 9), [(2, vec![1]), (1, vec![0])]);
        assert_eq!(picked(&[property(&[&[2]], Value::Null)], 9), []);
    }

    #[test]
    fn the_next_run_takes_what_is_not_settled_and_first_what_has_had_no_turn() {
        let searched = |effort: Value| property(&[&[5]], json!({ "exploration": { "efforts": [effort] } }));
        let all = [searched(json!({ "tries": 90 })), property(&[&[6]], Value::Null)];
        assert_eq!(picked(&all, 1), [(1, vec![0])]);
        for effort in
            [json!({ "tries": ENOUGH_TRIES }), json!({ "verdict": "dead-end" }), json!({ "verdict": "confirmed" })]
        {
            assert_eq!(picked(&[searched(effort)], 9), []);
        }
    }
}
