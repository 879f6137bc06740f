//! Judges new and changed lines by the suite: one property that covers a line is enough, whoever else misses it.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{PropertyResult, Remark, RemarkKind, State};

use super::assess::{Paired, Trial};
use super::baseline::Past;
use super::remarks::count;
use super::suite::Place;

impl<'a> Trial<'a> {
    /// `under_minimum` are changed lines that no property covers, and for which the minimum already fails.
    pub(super) fn uncovered(&self, paired: &[Paired<'a>], under_minimum: &BTreeSet<Place<'a>>) -> Vec<Remark> {
        let (mut remarks, mut places) = (Vec::new(), under_minimum.clone());
        if let Some(past) = self.past {
            let (newly_missed, newly_covered) = past.against_uncovered(&self.suite.states);
            let is_forgiven = |place: &Place| paired.iter().any(|it| it.loss.missed_before.contains(place));
            let is_new = |place: &Place| past.is_new(*place) && !self.is_old_ground(*place, paired);
            places.extend(newly_missed.into_iter().filter(|place| is_new(place) && !is_forgiven(place)));
            let by_single_entries = paired.iter().flat_map(|it| it.loss.newly_covered.iter().copied());
            let better = BTreeSet::from_iter(newly_covered.into_iter().chain(by_single_entries));
            if !better.is_empty() {
                let text = format!("The suite covers {} that the baseline misses", count(better.len(), "line"));
                remarks.push(self.remarks().on_lines(RemarkKind::Better, text, better, []));
            }
            remarks.extend(self.of_unrecorded(past));
        }
        let mut groups: BTreeMap<(bool, Vec<usize>), Vec<Place>> = BTreeMap::new();
        for place in places {
            groups.entry((self.is_left_to_others(place), self.suite.missing(place))).or_default().push(place);
        }
        for ((is_left, missing), places) in groups {
            let results = Vec::from_iter(missing.iter().map(|index| self.suite.results[*index]));
            let is_near = results.iter().any(|result| self.may_be_affected(result));
            let lines = count(places.len(), "new or changed line");
            let text = match is_left {
                true => format!("No property of this run covers {lines}, but one that is left out of it may"),
                false if is_near => format!("No property covers {lines}"),
                false => format!("No property covers {lines}, though no change is near"),
            };
            let remark = self.remarks().on_lines(RemarkKind::Uncovered, text, places, results);
            remarks.push(Remark { fails: is_near && !is_left, ..remark });
        }
        remarks
    }

    /// Whether only new properties miss the line, and the baseline lacks it only because it is behind Git, or because it
    /// has no property of their module and so none of its code.
    fn is_old_ground(&self, place: Place, paired: &[Paired]) -> bool {
        let is_newcomer = |result: &PropertyResult| match self.changes {
            Some(_) => {
                !paired.iter().any(|it| it.result.module == result.module && it.result.property == result.property)
            }
            None => !paired.iter().any(|it| it.result.module == result.module),
        };
        !self.is_changed(place)
            && self.suite.missing(place).into_iter().all(|index| is_newcomer(self.suite.results[index]))
    }

    /// No property is held to a line until the baseline has it.
    fn of_unrecorded(&self, past: &Past) -> Option<Remark> {
        let covered = self.suite.states.iter().filter(|(_, state)| **state == State::Covered);
        let new = covered.filter(|(place, _)| past.is_new(**place)).count();
        let text =
            format!("The suite covers {}; propcov.updateBaseline records that", count(new, "new or changed line"));
        (new > 0 && !self.assessor.options.update_baseline)
            .then(|| self.remarks().on_lines(RemarkKind::Note, text, [], []))
    }

    /// A remark for each method with new lines that no property can reach, the largest first.
    pub(super) fn unreached(&self) -> Vec<Remark> {
        let is_new = |place: Place| match self.past.filter(|past| past.knows_the_code()) {
            Some(past) => past.is_new(place) && (self.changes.is_none() || self.is_changed(place)),
            None => self.is_changed(place),
        };
        let mut methods: BTreeMap<&str, BTreeSet<Place>> = BTreeMap::new();
        for (key, method) in self.listing.code.methods.iter().filter(|(key, _)| !key.contains("#<clinit>(")) {
            for place in method.file.iter().flat_map(|file| method.lines.iter().map(|line| (file.as_str(), *line))) {
                if self.suite.cannot_reach(place) && is_new(place) && !self.is_left_to_others(place) {
                    let owner = self.listing.method(place).map_or(&**key, |(owner, _)| owner);
                    methods.entry(owner).or_default().insert(place);
                }
            }
        }
        let remark = |(key, places): (&str, BTreeSet<Place>)| {
            let lines = count(places.len(), "new or changed line");
            let text = format!("No property can reach {lines} of {}", propcov_report::java_method(key));
            let remark = self.remarks().on_lines(RemarkKind::Unreached, text, places, []);
            Remark { fails: self.assessor.options.fail_on_unreached, ..remark }
        };
        let mut remarks = Vec::from_iter(methods.into_iter().map(remark));
        remarks.sort_by_key(|remark| std::cmp::Reverse(remark.lines.len()));
        remarks
    }
}
