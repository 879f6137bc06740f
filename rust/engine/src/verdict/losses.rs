//! Holds each property to the unchanged lines that it covered in the baseline. A line is told once, with all the
//! properties that lost it.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{Cause, PropertyResult, Remark, RemarkKind, Status};

use super::assess::{Paired, Trial};
use super::baseline::{Entry, Key, Past};
use super::is_judged;
use super::remarks::{count, share};
use super::suite::Place;
use crate::names::{name_of_id, short_name};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Missed,
    /// The same calls no longer lead there, as when a generator has dropped a subtype.
    Narrowed,
    /// As far as an entry of format 1 shows, the line may as well be new.
    MissedOrNew,
    /// The code or the test has been rearranged, and no property covers it now. That fails nothing.
    LeftBehind,
}

impl<'a> Trial<'a> {
    pub(super) fn losses(&self, past: &Past<'a>, paired: &[Paired<'a>]) -> Vec<Remark> {
        let (mut remarks, mut lost) = (Vec::new(), BTreeMap::<Place, Vec<(Way, usize)>>::new());
        for (index, Paired { result, key, entry, loss }) in paired.iter().enumerate() {
            if loss.tests_other_code && *key != (&*result.module, &*result.property.id()) {
                // It only looked like the old one under a new name.
                remarks.push(self.assessor.of_gone(*key));
                remarks.push(self.remarks().on_property(RemarkKind::Note, result, "is new since the baseline"));
                continue;
            }
            remarks.extend(self.of_fate(result, *key));
            remarks.extend(self.against_figures(result, entry));
            let way = if past.knows_what_is_new() { Way::Missed } else { Way::MissedOrNew };
            loss.missed.iter().for_each(|place| lost.entry(*place).or_default().push((way, index)));
            let is_narrowed = self.cause(past, result, entry) == Cause::Tests && entry.has_same_calls(result);
            for &place in &loss.out_of_reach {
                if is_narrowed {
                    lost.entry(place).or_default().push((Way::Narrowed, index));
                } else if !self.suite.covers(place) && !self.is_left_to_others(place) {
                    lost.entry(place).or_default().push((Way::LeftBehind, index));
                }
            }
        }
        let mut groups: BTreeMap<(Way, Vec<usize>), Vec<Place>> = BTreeMap::new();
        let (mut left_behind, mut leavers) = (Vec::new(), BTreeSet::new());
        for (place, losers) in lost {
            let (left, failing): (Vec<_>, Vec<_>) = losers.into_iter().partition(|it| it.0 == Way::LeftBehind);
            if let Some(way) = failing.iter().map(|it| it.0).min() {
                groups.entry((way, failing.into_iter().map(|it| it.1).collect())).or_default().push(place);
            } else {
                left_behind.push(place);
                leavers.extend(left.into_iter().map(|it| it.1));
            }
        }
        groups.extend((!left_behind.is_empty()).then(|| ((Way::LeftBehind, Vec::from_iter(leavers)), left_behind)));
        for ((way, losers), places) in groups {
            remarks.push(self.of_loss(past, way, &Vec::from_iter(losers.iter().map(|at| &paired[*at])), places));
        }
        remarks
    }

    fn of_loss(&self, past: &Past, way: Way, losers: &[&Paired], places: Vec<Place>) -> Remark {
        let causes = Vec::from_iter(losers.iter().map(|it| self.cause(past, it.result, it.entry)));
        let has = |cause| causes.contains(&cause) || causes.contains(&Cause::Both);
        let cause = cause_of(has(Cause::MainCode), has(Cause::Tests));
        let is_near = losers.iter().any(|it| self.may_be_affected(it.result));
        let lines = count(places.len(), "line") + if places.len() == 1 { " is" } else { " are" };
        let properties = count(losers.len(), "property");
        let what = match way {
            Way::Missed | Way::Narrowed => format!("{lines} no longer covered by {properties}"),
            Way::MissedOrNew => format!("{lines} newly missed by {properties}"),
            Way::LeftBehind => format!("{lines} no longer within the reach of {properties}, and covered by no other"),
        };
        let why = match cause {
            _ if !is_near => ", though no change is near",
            Cause::MainCode => ", after a change to the main code",
            Cause::Both => ", after changes to the main code and the tests",
            Cause::Tests => ", after a change to the tests",
            Cause::Other => "",
        };
        let remark = self.remarks().on_lines(RemarkKind::Worse, what + why, places, losers.iter().map(|it| it.result));
        Remark { fails: is_near && way != Way::LeftBehind, cause: Some(cause), ..remark }
    }

    fn cause(&self, past: &Past, result: &PropertyResult, entry: &Entry) -> Cause {
        let by_git = self
            .changes
            .map(|it| (it.are_near(self.listing.code, &result.coverage), it.in_test(&result.coverage).is_some()));
        let (main, tests) = by_git.unwrap_or_default();
        cause_of(past.has_edits_under(entry).unwrap_or(main), entry.has_other_test(result).unwrap_or(tests))
    }

    /// Whether it has another name or module than in the baseline, or measures nothing any more.
    fn of_fate(&self, result: &PropertyResult, (module, id): Key) -> Vec<Remark> {
        let remark = |kind, text: &str| self.remarks().on_property(kind, result, text);
        let mut remarks = Vec::new();
        if module != result.module {
            remarks.push(remark(RemarkKind::Note, &format!("has come from the module {module}")));
        } else if id != result.property.id() {
            let old = Some(name_of_id(id)).filter(|old| *old != short_name(&result.property));
            remarks.push(remark(RemarkKind::Note, &format!("is {} in the baseline", old.as_deref().unwrap_or(id))));
        }
        let loss = match result.execution.status {
            Status::NotRun | Status::Skipped => Some("runs"),
            Status::Passed if !is_judged(result) => Some("reaches code that counts"),
            _ => None,
        };
        remarks.extend(loss.map(|loss| {
            let text = format!("{id} passed in the baseline, and no longer {loss}");
            Remark { fails: self.assessor.options.strict, text, ..remark(RemarkKind::Lost, "") }
        }));
        remarks
    }

    /// For an entry that comes from a `report.json`. The changed lines that other properties cover are not held
    /// against this one.
    fn against_figures(&self, result: &PropertyResult, entry: &Entry) -> Option<Remark> {
        let (before, now) = (entry.lines.filter(|_| is_judged(result))?, result.coverage.lines);
        let missed = entry.more_missed(result, |place| self.is_changed(place) && self.suite.covers(place));
        let text = format!("covers {}, and in the baseline {}", share(now, "reachable"), share(before, "reachable"));
        if missed {
            let fails = self.may_be_affected(result);
            let text = text + if fails { "" } else { ", though no change is near" };
            return Some(Remark { fails, ..self.remarks().on_property(RemarkKind::Worse, result, &text) });
        }
        let is_better = now.missed < before.missed && now.covered > before.covered;
        is_better.then(|| self.remarks().on_property(RemarkKind::Better, result, &text))
    }
}

fn cause_of(main: bool, tests: bool) -> Cause {
    match (main, tests) {
        (true, true) => Cause::Both,
        (true, false) => Cause::MainCode,
        (false, true) => Cause::Tests,
        (false, false) => Cause::Other,
    }
}
