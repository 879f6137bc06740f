//! Checks the expectations that stand on the lines of a fixture, as `// @ PROPERTY=STATE ...`.
//!
//! A state is one of the report's; `out` for any that does not count; `never` for one that counts in no precise attempt;
//! `gap` for the line of the first gap; or `surprise` for a covered line that the first pass did not foresee. The finest
//! attempt must meet each mark. A coarser one may count more lines, but none fewer. A property has no surprises unless it
//! has such a mark.

use std::collections::BTreeMap;

use propcov_model::{Coverage, Location, State};

use crate::project::{PROJECT, Way, fixtures};

/// `rta` follows reflection only by the constants of the calling method, and the first two compute a name. Nor does it
/// follow the JDK into the iterator that it gets from one of the project's `Iterable`s.
const BEYOND_RTA: [&str; 3] = ["byName", "staticOfUnknownClass", "copiesPrimitives"];

/// Runs every property that a file of `fixtures/main/rules` names through every analysis and attempt.
pub(crate) fn check(name: &str) {
    let source = std::fs::read_to_string(fixtures().join("main/rules").join(name)).unwrap();
    let mut marks: BTreeMap<&str, Vec<(Location, &str)>> = BTreeMap::new();
    for (line, text) in (1..).zip(source.lines()) {
        for mark in text.split_once("// @ ").into_iter().flat_map(|(_, marks)| marks.split_whitespace()) {
            let (property, state) = mark.split_once('=').expect("a mark is PROPERTY=STATE");
            marks.entry(property).or_default().push((Location { file: format!("rules/{name}"), line }, state));
        }
    }
    assert!(!marks.is_empty(), "{name} has no marks");

    let mut faults = Vec::new();
    for ((property, marks), way) in marks.iter().flat_map(|marks| Way::all().map(move |way| (marks, way))) {
        let coverage = PROJECT.score(property, way);
        let may_surprise =
            marks.iter().any(|(_, state)| *state == "surprise") || (!way.is_precise() && BEYOND_RTA.contains(property));
        if !may_surprise && !coverage.surprises.is_empty() {
            faults.push(format!("{property}, {way:?}: surprises {:?}", coverage.surprises));
        }
        for (at, wanted) in marks.iter().filter(|(at, wanted)| !holds(&coverage, at, wanted, way)) {
            let found = state(&coverage, at);
            faults.push(format!("{name}:{} {property}, {way:?}: wanted {wanted}, found {found:?}", at.line));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn state(coverage: &Coverage, at: &Location) -> Option<State> {
    Some(coverage.files.get(&at.file)?.get(&at.line)?.state)
}

fn holds(coverage: &Coverage, at: &Location, wanted: &str, way: Way) -> bool {
    let (found, exactly) = (state(coverage, at), way == Way::FINEST);
    let is = |state| found == Some(state);
    match wanted {
        "covered" => is(State::Covered),
        "missed" => is(State::Missed),
        "ignored" => is(State::Ignored),
        "surprise" => is(State::Covered) && (!exactly || coverage.surprises.contains(at)),
        "throw" => is(State::Throw) || (!exactly && is(State::Missed)),
        "constant" => is(State::Constant) || (!exactly && !is(State::Covered)),
        "out" => !is(State::Covered) && (!exactly || !is(State::Missed)),
        "never" => !is(State::Covered) && (!way.is_precise() || !is(State::Missed)),
        "gap" => !exactly || coverage.gaps.first().is_some_and(|gap| gap.at == *at),
        _ => panic!("{wanted} is no state"),
    }
}
