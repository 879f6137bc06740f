//! Lets the user's comments of today overrule what an earlier run made of a bound or a line.

use propcov_explore::{NO_PRECONDITION, PRECONDITION};
use propcov_model::{Effort, Exploration, Input, Location, PropertyResult, Reason, State, Told, Verdict};

use super::moving::tidy;

const IGNORE: &str = "propcov:ignore";

/// Files each input anew by the marks on its bounds. A failure whose mark is gone is an edge until the next search.
pub(super) fn obey_preconditions(found: &mut Exploration, text_of: impl Fn(&Location) -> String) {
    let overrule = |input: &mut Input| {
        let bounds = || input.lifted.iter().map(|bound| bound.at.clone());
        let marked = bounds().find(|at| text_of(at).contains(PRECONDITION));
        let disclaimed = bounds().next().filter(|_| bounds().all(|at| text_of(&at).contains(NO_PRECONDITION)));
        let was_marked = matches!(input.reason, Some(Told::Facts(Reason::Marked { .. } | Reason::Disclaimed { .. })));
        let (verdict, reason) = match (marked, disclaimed) {
            (Some(at), _) => (Verdict::DeadEnd, Some(Reason::Marked { at })),
            _ if input.failure.is_none() => return,
            (None, Some(at)) => (Verdict::FailsOutside, Some(Reason::Disclaimed { at })),
            (None, None) if was_marked => (Verdict::Edge, None),
            (None, None) => return,
        };
        (input.verdict, input.reason) = (Some(verdict), reason.map(Told::Facts));
    };
    let lists = [
        (&mut found.failures, Verdict::FailsOutside),
        (&mut found.edges, Verdict::Edge),
        (&mut found.refused, Verdict::DeadEnd),
    ];
    let all = Vec::from_iter(lists.into_iter().flat_map(|(list, verdict)| list.drain(..).map(move |it| (it, verdict))));
    for (mut input, usual) in all {
        overrule(&mut input);
        match input.verdict.unwrap_or(usual) {
            Verdict::DeadEnd => found.refused.push(input),
            Verdict::Edge => found.edges.push(input),
            _ => found.failures.push(input),
        }
    }
    found.witnesses.iter_mut().for_each(|witness| overrule(&mut witness.input));
    let is_refused = |input: &Input| input.verdict == Some(Verdict::DeadEnd);
    let refused = Vec::from_iter(found.witnesses.extract_if(.., |witness| is_refused(&witness.input)));
    let passing = refused.iter().filter(|it| it.input.failure.is_none());
    let barred = Vec::from_iter(passing.flat_map(|it| it.input.covers.iter().flatten()));
    found.changes.retain(|change| !barred.iter().any(|line| change.covers.contains(line)));
    for (gap, input) in refused.into_iter().filter(|it| !it.is_behind).filter_map(|it| Some((it.gap?, it.input))) {
        let has_passing = found.passing_witness(gap).is_some();
        let is_shut = !found.closes(gap);
        if let Some(effort) = found.efforts.get_mut(gap) {
            if is_shut {
                *effort = Effort { verdict: Verdict::DeadEnd, obstacle: input.reason, ..effort.clone() };
            } else if has_passing {
                effort.verdict = Verdict::Confirmed;
            }
        }
    }
    let is_failure = |summary: &String| found.failures.iter().any(|input| input.summary == *summary);
    found.changes.retain(|change| change.fails_for.as_ref().is_none_or(is_failure));
}

pub(super) fn has_other_ignores(old: &str, new: &str) -> bool {
    let ignores = |text: &str| Vec::from_iter(text.lines().map(str::to_lowercase).filter(|it| it.contains(IGNORE)));
    ignores(old) != ignores(new)
}

/// A kept result is not scored again, so it takes over the lines that today's runs found to be ignored.
pub(super) fn obey_ignores(kept: &mut PropertyResult, fresh: &[PropertyResult]) {
    for (file, lines) in fresh.iter().flat_map(|result| &result.coverage.files) {
        let Some(own) = kept.coverage.files.get_mut(file) else { continue };
        for (number, line) in lines.iter().filter(|(_, line)| line.state == State::Ignored) {
            if let Some(own) = own.get_mut(number).filter(|own| own.state == State::Missed) {
                own.clone_from(line);
            }
        }
    }
    tidy(kept);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_mark_on_the_bound_moves_a_failure_and_takes_its_test_out_of_the_patch() {
        let at = json!({ "file": "T.java", "line": 8 });
        let bound = json!({ "at": at, "parameter": 0, "kind": "number", "isUpper": true, "limit": "9", "value": "10" });
        let input = json!({ "summary": "n", "failure": "x", "verdict": "fails-outside", "lifted": [bound] });
        let edit = json!({ "range": { "start": 0, "end": 0 }, "text": "" });
        let mut found: Exploration = serde_json::from_value(json!({
            "failures": [input],
            "efforts": [{ "verdict": "fails-outside" }],
            "witnesses": [{ "at": at, "gap": 0, "isBehind": false, "outcome": "", "input": input }],
            "changes": [{ "summary": "", "at": at, "edit": edit, "covers": [], "failsFor": "n" }],
        }))
        .unwrap();
        let mut after = |line: &str| {
            obey_preconditions(&mut found, |_| line.to_owned());
            (
                [found.failures.len(), found.edges.len(), found.refused.len(), found.changes.len()],
                found.efforts[0].verdict,
            )
        };
        assert_eq!(after("max = 9"), ([1, 0, 0, 1], Verdict::FailsOutside));
        assert_eq!(after("max = 9 // propcov:precondition"), ([0, 0, 1, 0], Verdict::DeadEnd));
        assert_eq!(after("max = 9").0, [0, 1, 0, 0]);
        assert_eq!(after("max = 9 // propcov:no-precondition").0, [1, 0, 0, 0]);
    }
}
