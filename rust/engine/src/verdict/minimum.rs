//! The gate `minimum`. It judges only properties that passed and can reach some code.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{Counter, Remark, RemarkKind, State, Status};

use super::assess::Trial;
use super::remarks::share;
use super::suite::{Place, own_states};

impl<'a> Trial<'a> {
    /// With `since`, the minimum is for the changed lines, or for all if the property's own test has changed. A changed
    /// line then counts as covered if any property covers it, or if one that is absent may.
    ///
    /// Also returns the changed lines that no property covers, of the properties that fall short.
    pub(super) fn against_minimum(&self) -> (Vec<Remark>, BTreeSet<Place<'a>>) {
        let (mut remarks, mut uncovered) = (Vec::new(), BTreeSet::new());
        let mut alike: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for &result in self.suite.results.iter().filter(|result| result.execution.status == Status::Passed) {
            let Some(minimum) = self.options_of(result).minimum.of(&result.property) else { continue };
            let judges_all = self.changes.is_none_or(|changes| changes.in_test(&result.coverage).is_some());
            let (mut judged, mut missed) = (Counter::default(), Vec::new());
            for (place, state) in own_states(result).filter(|it| matches!(it.1, State::Covered | State::Missed)) {
                if self.is_changed(place) {
                    let is_covered = self.suite.covers(place) || self.is_left_to_others(place);
                    judged.count(is_covered);
                    missed.extend((!is_covered).then_some(place));
                } else if judges_all {
                    judged.count(state == State::Covered);
                }
            }
            if judged.percent().is_none_or(|percent| percent >= minimum) {
                continue;
            }
            uncovered.extend(missed);
            let kind = if judges_all { "reachable" } else { "changed" };
            let text = format!("covers {}, under the minimum of {minimum}%", share(judged, kind));
            if judges_all {
                remarks.push(self.remarks().on_property(RemarkKind::UnderMinimum, result, &text));
            } else {
                alike.entry(text).or_default().push(result);
            }
        }
        for (text, results) in alike {
            remarks.push(self.remarks().on_lines(RemarkKind::UnderMinimum, format!("The suite {text}"), [], results));
        }
        remarks.iter_mut().for_each(|remark| remark.fails = true);
        (remarks, uncovered)
    }
}
