//! What has changed since the last report, and what this one has kept from earlier runs.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{EarlierFinding, Kept, Reason, Status, Told, Verdict};
use serde::Serialize;

use super::findings::Finding;
use super::{Entry, View};
use crate::names::split_file;
use crate::text::{clipped, count, number};

/// Of the closed findings, in the log and the Markdown.
const MOST_CLOSED: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Progress<'a> {
    closed: Vec<&'a EarlierFinding>,
    /// Failures that a search found, and that are gone with no run to show that they are mended.
    dropped: Vec<&'a EarlierFinding>,
    /// Their ids.
    new: Vec<String>,
    /// It is negative for fewer.
    more_lines: i64,
}

/// Whether a finding leaves anything to do.
fn is_open(leads: bool, verdict: Verdict, uncovered: usize) -> bool {
    leads || verdict == Verdict::Edge || (uncovered > 0 && verdict != Verdict::DeadEnd)
}

impl<'a> Progress<'a> {
    /// `None` if there is no last report of the same modules.
    pub(crate) fn of(view: &View<'a>) -> Option<Self> {
        let last = view.report.last_run.as_ref()?;
        let modules = BTreeSet::from_iter(view.entries.iter().map(|entry| &entry.result.module));
        if modules != last.properties.iter().map(|it| &it.module).collect() {
            return None;
        }
        let is_open_now = |it: &Finding| is_open(it.leads(), it.verdict, it.uncovered_lines());
        let now = view.findings.iter().zip(view.ids()).filter(|(finding, _)| is_open_now(finding));
        let now = Vec::from_iter(now.map(|(_, id)| id));
        let before = Vec::from_iter(last.findings.iter().filter(|it| is_open(it.lead, it.verdict, it.uncovered)));
        let (old_ids, new_ids) =
            (BTreeSet::from_iter(before.iter().map(|it| &it.id)), BTreeSet::from_iter(now.clone()));

        let passed = view.entries.iter().filter(|entry| entry.execution.status == Status::Passed);
        let passed: BTreeMap<String, &Entry> = passed.map(|entry| (entry.result.property.id(), entry)).collect();
        let is_settled = |id: &String| {
            let has_failed = last.properties.iter().any(|it| it.id == *id && it.status == Status::Failed);
            let mut refused = passed[id].result.exploration.iter().flat_map(|it| &it.refused);
            has_failed || refused.any(|it| matches!(it.reason, Some(Told::Facts(Reason::Marked { .. }))))
        };
        // A finding that went with its property is not closed.
        let is_gone =
            |it: &&EarlierFinding| !new_ids.contains(&it.id) && it.properties.iter().all(|id| passed.contains_key(id));
        let (closed, dropped) = before
            .iter()
            .copied()
            .filter(is_gone)
            .partition(|it| it.kind != "failure" || it.properties.iter().any(is_settled));
        Some(Progress {
            closed,
            dropped,
            new: now.into_iter().filter(|id| !old_ids.contains(id)).cloned().collect(),
            more_lines: i64::from(view.merged.lines().covered) - i64::from(last.lines.covered),
        })
    }

    /// A sentence without its full stop.
    pub(crate) fn sentence(&self) -> String {
        let lines = if self.more_lines > 0 { "more line" } else { "fewer line" };
        let clauses = [
            (!self.closed.is_empty()).then(|| format!("closes {}", count(self.closed.len(), "finding"))),
            (self.more_lines != 0).then(|| format!("covers {}", count(self.more_lines.abs(), lines))),
            (!self.new.is_empty()).then(|| match self.closed.is_empty() {
                true => count(self.new.len(), "new finding"),
                false => format!("{} new", number(self.new.len())),
            }),
            (!self.dropped.is_empty())
                .then(|| format!("no longer shows {} that a search had found", count(self.dropped.len(), "failure"))),
        ];
        match Vec::from_iter(clauses.into_iter().flatten()).join(", ") {
            clauses if clauses.is_empty() => {
                "Since the last run: the same findings, and as many covered lines".to_owned()
            }
            clauses => format!("Since the last run: {clauses}"),
        }
    }

    /// The first of them, each with the place that it had.
    pub(crate) fn closed(&self) -> Vec<String> {
        let told = |it: &&EarlierFinding| {
            clipped(&format!("Closed {}:{}: {}", split_file(&it.file).1, it.line, it.outcome), 160)
        };
        self.closed.iter().take(MOST_CLOSED).map(told).collect()
    }
}

/// A sentence without its full stop, if any results are those of earlier runs.
pub(crate) fn kept(view: &View) -> Option<String> {
    let kept = Vec::from_iter(view.entries.iter().filter_map(|entry| entry.result.kept));
    let stale = match kept.iter().filter(|it| **it == Kept::MayBeStale).count() {
        0 => String::new(),
        stale => format!(". The code has changed since, so {} may be stale", count(stale, "result")),
    };
    (!kept.is_empty())
        .then(|| format!("Kept from earlier runs: {} that this run left out{stale}", count(kept.len(), "property")))
}
