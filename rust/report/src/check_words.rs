//! How the log, the overview and `summary.md` tell the check's verdict.

use propcov_model::{Cause, Check, Remark, RemarkKind};

use crate::text;

/// Of the properties under one remark. `report.json` has all.
pub(crate) const MOST_NAMES: usize = 10;

pub(crate) fn verdict(check: &Check) -> &'static str {
    match check.judged {
        _ if check.has_failed() => "The check failed",
        0 => "The check measured nothing",
        _ => "The check passed",
    }
}

/// A sentence without its full stop.
pub(crate) fn tally(check: &Check) -> String {
    let noun = if check.judged == 1 { "property" } else { "properties" };
    let judged = format!("It judged {} {noun}", text::number(check.judged));
    let Some(baseline) = &check.baseline else { return judged };
    // Against figures, a remark stands for a property and has no lines.
    let count = |kind| {
        let remarks = check.remarks.iter().filter(|remark| remark.kind == kind);
        text::number(remarks.map(|remark| remark.lines.len().max(1)).sum::<usize>())
    };
    let [worse, new, better, lost] =
        [RemarkKind::Worse, RemarkKind::Uncovered, RemarkKind::Better, RemarkKind::Lost].map(count);
    format!(
        "{judged}. Against the baseline {baseline}: {worse} worse, {new} new and uncovered, {better} better, {lost} lost"
    )
}

/// The properties that stand under a remark's lines, after a word on their part in it.
pub fn involved(remark: &Remark) -> Option<String> {
    let mut names = Vec::from_iter(remark.properties.iter().take(MOST_NAMES).map(|it| text::clipped(&it.name, 200)));
    names.extend(rest(remark.properties.len(), MOST_NAMES));
    (!names.is_empty()).then(|| format!("{} {}", part(remark), names.join(", ")))
}

pub(crate) fn part(remark: &Remark) -> &'static str {
    if remark.kind == RemarkKind::Worse { "lost by" } else { "within the reach of" }
}

/// What to do about the remarks that fail, as clauses. Tests are blamed only if they have changed.
pub fn help(check: &Check) -> Vec<&'static str> {
    let failing = Vec::from_iter(check.remarks.iter().filter(|remark| remark.fails));
    let has_cause = |causes: &[Cause]| failing.iter().any(|it| it.cause.is_some_and(|own| causes.contains(&own)));
    let has = |kinds: &[RemarkKind]| failing.iter().any(|it| kinds.contains(&it.kind));
    let can_be_accepted = has(&[RemarkKind::Worse, RemarkKind::Uncovered, RemarkKind::Unreached, RemarkKind::Lost]);
    let clauses = [
        (
            has_cause(&[Cause::MainCode]),
            "the same tests now take another way through the main code, so look for a bug in that change",
        ),
        (has_cause(&[Cause::Both]), "look for a bug in the change to the main code, and for a narrower generator"),
        (has_cause(&[Cause::Tests]), "let the changed generators reach the lost lines again"),
        (
            has_cause(&[Cause::Other]),
            "look for what now steers the run elsewhere: the main code and its constants, a resource or an option",
        ),
        (has(&[RemarkKind::Uncovered]), "cover the new lines with any one property"),
        (
            has(&[RemarkKind::Unreached]),
            "write a property that calls the new code, or name its class in propcov.excludes",
        ),
        (
            can_be_accepted && check.baseline.is_some(),
            "if this is meant, accept it with propcov.updateBaseline and commit the file",
        ),
    ];
    clauses.into_iter().filter_map(|(is_due, clause)| is_due.then_some(clause)).collect()
}

/// The remarks under their titles, the gravest first. No list is empty.
pub(crate) fn lists(check: &Check) -> Vec<(&'static str, Vec<&Remark>)> {
    const TITLES: [&str; 6] = ["Why it failed", "Worse", "New code out of reach", "Warnings", "Better", "Notes"];
    let title = |remark: &Remark| match remark.kind {
        _ if remark.fails => TITLES[0],
        RemarkKind::Worse | RemarkKind::Uncovered | RemarkKind::Lost => TITLES[1],
        RemarkKind::Unreached => TITLES[2],
        RemarkKind::Better => TITLES[4],
        RemarkKind::Note => TITLES[5],
        _ => TITLES[3],
    };
    let lists = TITLES.map(|own| (own, Vec::from_iter(check.remarks.iter().filter(|remark| title(remark) == own))));
    lists.into_iter().filter(|(_, remarks)| !remarks.is_empty()).collect()
}

/// What ends a list that is cut.
pub(crate) fn rest(all: usize, shown: usize) -> Option<String> {
    (all > shown).then(|| format!("and {} more", text::number(all - shown)))
}
