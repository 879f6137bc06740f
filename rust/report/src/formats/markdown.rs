//! `summary.md`, in GitHub's Markdown, short enough for a comment on a pull request.

use std::io::{self, Write};

use propcov_model::{Check, Status};

use crate::Error;
use crate::check_words;
use crate::console::{caveat, headline};
use crate::explored::place;
use crate::finding_words::{Words, label, proved, rest, words};
use crate::output::{Folder, Out};
use crate::text::{self, NOTHING_REACHED, clipped};
use crate::view::View;
use crate::view::progress::{self, Progress};
use crate::view::unreached::Unreached;

const MOST_FINDINGS: usize = 10;
/// Of each of the check's lists, and of the lines under one remark.
const MOST_REMARKS: usize = 10;
const MOST_LINES: usize = 3;
const MOST_CUT_SHORT: usize = 10;
const MOST_UNCHECKED: usize = 10;
const MOST_ENTRY_POINTS: usize = 10;
const MOST_ROWS: usize = 50;

pub(crate) fn write(view: &View, folder: &Folder) -> Result<(), Error> {
    folder.file("summary.md", |out| {
        writeln!(out, "## Reachable coverage of {}", code(&view.report.name))?;
        let since = Progress::of(view).map(|it| it.sentence());
        for sentence in since.into_iter().chain([headline(view)]).chain(progress::kept(view)) {
            writeln!(out, "\n{}.", plain(&sentence))?;
        }
        if let Some(caveat) = caveat(view.report) {
            writeln!(out, "\n{caveat}.")?;
        }
        unchecked(out, view)?;
        view.report.check.iter().try_for_each(|it| check(out, view, it))?;
        findings(out, view)?;
        cut_short(out, view)?;
        table(out, view)?;
        unreached(out, view)
    })
}

fn unchecked(out: &mut Out, view: &View) -> io::Result<()> {
    let methods = view.mutation.as_ref().map(|mutation| mutation.unchecked()).unwrap_or_default();
    if methods.is_empty() {
        return Ok(());
    }
    let mut names = Vec::from_iter(methods.iter().take(MOST_UNCHECKED).map(|method| code(&method.name.java())));
    names.extend((methods.len() > MOST_UNCHECKED).then(|| format!("and {} more", methods.len() - MOST_UNCHECKED)));
    writeln!(out, "\n**No property checks {}:** {}.", text::count(methods.len(), "method"), names.join(", "))
}

fn check(out: &mut Out, view: &View, check: &Check) -> io::Result<()> {
    writeln!(out, "\n### {}\n\n{}.", check_words::verdict(check), plain(&check_words::tally(check)))?;
    for (title, remarks) in check_words::lists(check) {
        writeln!(out, "\n**{title}**\n")?;
        for remark in remarks.iter().take(MOST_REMARKS) {
            let mut lines = Vec::from_iter(remark.text.lines().take(1 + MOST_REMARKS).map(plain));
            for at in remark.lines.iter().take(MOST_LINES) {
                lines.push(format!("{} {}", code(&place(at)), view.source_line(at).map(code).unwrap_or_default()));
            }
            lines.extend(check_words::rest(remark.lines.len(), MOST_LINES));
            lines.extend(
                check_words::involved(remark).map(|names| names.split(", ").map(plain).collect::<Vec<_>>().join(", ")),
            );
            writeln!(out, "- {}", lines.join("<br>"))?;
        }
        check_words::rest(remarks.len(), MOST_REMARKS).iter().try_for_each(|rest| writeln!(out, "- {rest}"))?;
    }
    check_words::help(check).iter().try_for_each(|help| writeln!(out, "\nHelp: {}.", plain(help)))
}

fn unreached(out: &mut Out, view: &View) -> io::Result<()> {
    let unreached = Unreached::of(view.report);
    if unreached.classes.is_empty() {
        return Ok(());
    }
    let (lines, classes) = (text::count(unreached.lines(), "line"), text::count(unreached.classes.len(), "class"));
    writeln!(out, "\n### Out of every property's reach\n\n{lines} in {classes}.")?;
    if !unreached.entry_points.is_empty() {
        writeln!(out, "A new property could start here:\n")?;
    }
    for point in unreached.entry_points.iter().take(MOST_ENTRY_POINTS) {
        let (decisions, lines) = (text::count(point.decisions, "decision"), text::count(point.lines, "line"));
        writeln!(out, "- {} at {}: {decisions} in {lines}", code(&point.name()), code(&place(&point.at)))?;
    }
    check_words::rest(unreached.entry_points.len(), MOST_ENTRY_POINTS).map_or(Ok(()), |rest| writeln!(out, "- {rest}"))
}

/// One that failed has a finding.
fn cut_short(out: &mut Out, view: &View) -> io::Result<()> {
    let entries = view.entries.iter().filter(|entry| entry.has_failed() && entry.execution.status != Status::Failed);
    for (index, entry) in entries.take(MOST_CUT_SHORT).enumerate() {
        if index == 0 {
            writeln!(out, "\n### Cut short\n")?;
        }
        let cause = entry.cause().map(|cause| format!(": {}", code(cause))).unwrap_or_default();
        writeln!(out, "- {} {}{cause}", code(&entry.name), entry.status())?;
    }
    Ok(())
}

fn findings(out: &mut Out, view: &View) -> io::Result<()> {
    writeln!(out, "\n### Findings: {}\n", proved(view))?;
    let shown = view.findings.iter().filter(|it| it.is_shown()).take(MOST_FINDINGS);
    for (rank, finding) in (1..).zip(shown.clone()) {
        let Words { headline, evidence, in_test, advice } = words(view, finding);
        write!(out, "{rank}. **{}** at {}: {}", label(finding.verdict), code(&place(&finding.at)), plain(&headline))?;
        let source = view.source_line(&finding.at).map(code);
        let in_test = in_test.iter().map(|at| format!("In the test: {}", code(&place(at))));
        let evidence = evidence.iter().map(|sentence| plain(sentence));
        for line in source.into_iter().chain(evidence).chain(in_test).chain([plain(&advice)]) {
            write!(out, "<br>{line}")?;
        }
        writeln!(out)?;
    }
    rest(view, shown.count()).map_or(Ok(()), |rest| writeln!(out, "\n{rest}"))
}

fn table(out: &mut Out, view: &View) -> io::Result<()> {
    writeln!(
        out,
        "\n### Properties\n\n| Property | Status | Coverage | Lines | Branches | Tries |\n|---|---|--:|--:|--:|--:|"
    )?;
    for entry in view.worst_first().iter().take(MOST_ROWS) {
        let (lines, branches) = (text::share(entry.coverage.lines), text::share(entry.coverage.branches));
        let figures = match entry.percent() {
            Some(percent) => format!("{} | {lines} | {branches}", plain(&percent)),
            None => format!("{} | |", if entry.has_run() { NOTHING_REACHED } else { "" }),
        };
        let name = code(&entry.name).replace('|', r"\|");
        let status = Vec::from_iter([entry.status()].into_iter().chain(entry.kept())).join(", ");
        writeln!(out, "| {name} | {status} | {figures} | {} |", text::number(entry.execution.tries))?;
    }
    match view.entries.len().saturating_sub(MOST_ROWS) {
        0 => Ok(()),
        rest => writeln!(out, "\nThe full report has {rest} more."),
    }
}

/// A code span, in which nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let text = clipped(text, 200);
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or_default() + 1);
    let space = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Prose as it is, but each run of words that could be taken for markup is a code span.
fn plain(text: &str) -> String {
    let is_prose = |word: &&str| {
        let word = word.trim_end_matches(':');
        word.chars().all(|c| c.is_alphanumeric() || ",.;%()'\"-=".contains(c)) && !word.contains("www.")
    };
    let words: Vec<&str> = text.split(' ').collect();
    let runs = words.chunk_by(|a, b| is_prose(a) == is_prose(b));
    runs.map(|run| if is_prose(&run[0]) { run.join(" ") } else { code(&run.join(" ")) }).collect::<Vec<_>>().join(" ")
}
