//! What the properties of a build cover together.

use std::collections::BTreeMap;

use propcov_model::{Location, PropertyResult, State, Status};

/// A file's key and a line's number.
pub(crate) type Place<'a> = (&'a str, u32);
pub(crate) type States<'a> = BTreeMap<Place<'a>, State>;

pub(super) fn location((file, line): Place) -> Location {
    Location { file: file.to_owned(), line }
}

/// One property's lines as the baseline counts them: a regained line is covered.
pub(super) fn states_of(result: &PropertyResult) -> States<'_> {
    let mut states = States::from_iter(own_states(result));
    for (file, numbers) in result.regained.iter().flat_map(|it| &it.lines) {
        states.extend(numbers.iter().map(|number| ((file.as_str(), *number), State::Covered)));
    }
    states
}

pub(super) fn own_states(result: &PropertyResult) -> impl Iterator<Item = (Place<'_>, State)> {
    let files = result.coverage.files.iter();
    files.flat_map(|(file, lines)| lines.iter().map(move |(number, line)| ((file.as_str(), *number), line.state)))
}

pub(super) struct Suite<'a> {
    pub results: &'a [&'a PropertyResult],
    /// A line is covered if any property covers it, and else missed if one that passed misses it.
    pub states: States<'a>,
}

impl<'a> Suite<'a> {
    pub(super) fn of(results: &'a [&'a PropertyResult]) -> Self {
        let rank = |state: State| (state != State::Covered, state != State::Missed, state);
        let mut states = States::new();
        for result in results {
            for (place, state) in states_of(result) {
                // What a run that broke off has missed is within reach, but says nothing of its generators.
                let is_unsure = state == State::Missed && result.execution.status != Status::Passed;
                let state = if is_unsure { State::Ignored } else { state };
                let known = states.entry(place).or_insert(state);
                *known = std::cmp::min_by_key(*known, state, |it| rank(*it));
            }
        }
        Suite { results, states }
    }

    pub(super) fn covers(&self, place: Place) -> bool {
        self.states.get(&place) == Some(&State::Covered)
    }

    /// No input and no set-up of any property can run it.
    pub(super) fn cannot_reach(&self, place: Place) -> bool {
        self.states.get(&place).is_none_or(|state| *state == State::Constant)
    }

    /// The positions of the properties that passed and miss a line.
    pub(super) fn missing(&self, (file, number): Place) -> Vec<usize> {
        let misses = |result: &PropertyResult| {
            let line = result.coverage.files.get(file).and_then(|lines| lines.get(&number));
            result.execution.status == Status::Passed && line.is_some_and(|line| line.state == State::Missed)
        };
        (0..self.results.len()).filter(|index| misses(self.results[*index])).collect()
    }
}
