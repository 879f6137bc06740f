//! The summary in the build log. The findings that lead come first, then a row for each property. No line holds a control character.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use propcov_model::Report;

use crate::explored::{self, place};
use crate::finding_words::{problem, proved, rest, words};
use crate::text::{self, NOTHING_REACHED, clipped, count, one_line};
use crate::view::findings::Finding;
use crate::view::line_mutation::Share;
use crate::view::progress::{self, Progress};
use crate::view::{Entry, View};

/// So many findings are shown, or up to twice as many if they are all failures.
const FINDINGS: usize = 5;
/// No row starts past this many lines of rows.
const SCREEN: usize = 20;
const TEXT_WIDTH: usize = 160;
/// A longer example is left to the report, since one that is cut would not compile.
const LONGEST_EXAMPLE: usize = 600;
const MOST_ARGUMENTS: usize = 8;
/// More properties than this that did not run for one cause share a row.
const MOST_ALIKE: usize = 3;
const INDENT: &str = "       ";

/// Where the summary is shown.
#[derive(Clone, Copy)]
pub struct Console<'a> {
    /// The build's root folder, which makes paths into links.
    pub root: &'a Path,
    /// IDEs link a place that has the form of the build's compiler, and Maven's has one of its own.
    pub is_maven: bool,
}

pub struct LogLine {
    pub is_warning: bool,
    pub text: String,
}

fn info(text: String) -> LogLine {
    LogLine { is_warning: false, text }
}

pub fn summary(report: &Report, console: Console) -> Vec<LogLine> {
    let view = View::new(report);
    let told = Progress::of(&view)
        .map(|it| [vec![it.sentence()], it.closed().iter().map(|it| format!("  {it}")).collect()].concat());
    let mut lines =
        Vec::from_iter(told.into_iter().flatten().chain([headline(&view)]).chain(progress::kept(&view)).map(info));
    lines.extend(findings(&view, console));
    let mutation = view.mutation.iter().flat_map(|mutation| mutation.summary(&view, console.root));
    lines.extend(view.lines.headline().map(info));
    lines.extend(mutation.chain(explored::summary(&view)).chain(rows(&view)).chain(caveat(report)).map(info));
    lines
}

fn findings(view: &View, console: Console) -> Vec<LogLine> {
    if view.findings.is_empty() && !view.entries.iter().any(Entry::has_run) {
        return Vec::new();
    }
    let failures = view.findings.iter().filter(|it| it.is_failure()).count();
    let shown = view.findings.iter().filter(|it| it.is_shown()).take(failures.clamp(FINDINGS, 2 * FINDINGS));
    let mut lines = vec![info(format!("Findings: {}", proved(view)))];
    let mut last_advice = String::new();
    for finding in shown.clone() {
        let told = problem(view, finding, console.root);
        let path = told.path.map_or(finding.at.file.clone(), |path| path.to_string_lossy().into_owned());
        let at = if console.is_maven { format!("[{},{}]", told.line, told.column) } else { format!("{}:", told.line) };
        let text = format!("{}:{at} {}: {}", one_line(&path), told.label, told.headline);
        lines.push(LogLine { is_warning: finding.is_failure(), text });
        let advice = (told.advice != last_advice).then(|| told.advice.clone());
        let body = sources(view, finding).into_iter().chain(told.evidence).chain(advice).chain(repeating(finding));
        lines.extend(body.map(|line| info(format!("    {line}"))));
        last_advice = told.advice;
    }
    lines.extend(rest(view, shown.count()).map(info));
    lines
}

/// The finding's own line, and the test's.
fn sources(view: &View, finding: &Finding) -> Vec<String> {
    let mut places = [vec![finding.at.clone()], words(view, finding).in_test].concat();
    places.dedup();
    let quoted = |at| Some(format!("{}: {}", place(at), view.source_line(at)?.replace('\t', " ")));
    places.iter().filter_map(quoted).map(|line| clipped(&line, TEXT_WIDTH)).collect()
}

/// How to see a failure again, unless a patch has it.
fn repeating(finding: &Finding) -> Vec<String> {
    let input = finding.cases[0].input.filter(|_| finding.is_failure() && finding.change.is_none());
    match input.map(|it| (&it.example, &it.replay)) {
        Some((Some(example), _)) if example.len() <= LONGEST_EXAMPLE => {
            example.lines().map(|line| format!("  {}", one_line(line))).collect()
        }
        Some((_, Some(file))) => vec![format!("To run it again: propcov.replay={}", one_line(file))],
        _ => Vec::new(),
    }
}

fn rows(view: &View) -> Vec<String> {
    let (entries, crowds) = without_crowds(view.worst_first());
    let width = entries.iter().map(|entry| fraction(entry).len()).max().unwrap_or_default();
    let mut lines = Vec::from_iter((!view.findings.is_empty()).then(|| "Properties, by their findings:".to_owned()));
    let mut rest = entries.as_slice();
    while let [entry, others @ ..] = rest
        && (lines.len() < SCREEN || others.is_empty())
    {
        lines.push(row(entry, width));
        lines.extend(details(entry).iter().map(|line| format!("{INDENT}{line}")));
        rest = others;
    }
    if !rest.is_empty() {
        let failed = rest.iter().filter(|entry| entry.has_failed()).count();
        let whole = rest.iter().filter(|entry| entry.percent().is_some() && entry.coverage.lines.missed == 0).count();
        let failed = if failed > 0 { format!("{failed} failed, ") } else { String::new() };
        lines.push(format!("{INDENT}and {} more in the report ({failed}{whole} at 100%)", rest.len()));
    }
    for crowd in &crowds {
        let (name, more) = (clipped(&crowd[0].name, TEXT_WIDTH), crowd.len() - 1);
        lines.push(format!("    -  {:width$}  {name} and {more} more  {}", "", crowd[0].status()));
        lines.extend(details(crowd[0]).iter().map(|line| format!("{INDENT}{line}")));
    }
    lines
}

/// Takes out the large groups that did not run for one cause, which would push the measured properties off the screen.
fn without_crowds<'v, 'a>(mut entries: Vec<&'v Entry<'a>>) -> (Vec<&'v Entry<'a>>, Vec<Vec<&'v Entry<'a>>>) {
    let key = |entry: &Entry<'a>| (!entry.has_run()).then(|| (entry.status(), entry.cause()));
    let mut alike: BTreeMap<_, Vec<&Entry>> = BTreeMap::new();
    entries.iter().for_each(|entry| alike.entry(key(entry)).or_default().push(entry));
    alike.retain(|key, crowd| key.is_some() && crowd.len() > MOST_ALIKE);
    entries.retain(|entry| !alike.contains_key(&key(entry)));
    (entries, alike.into_values().collect())
}

pub(crate) fn headline(view: &View) -> String {
    let (properties, lines) = (count(view.entries.len(), "property"), view.merged.lines());
    match text::percent(lines) {
        Some(percent) => format!("{properties}: {} reachable lines covered ({percent})", text::share(lines)),
        None if !view.entries.is_empty() && !view.entries.iter().any(Entry::has_run) => {
            format!("{properties}: none ran")
        }
        None => format!("{properties}: {NOTHING_REACHED}"),
    }
}

/// One line on the results that are less sure than the others, if there are any.
pub fn caveat(report: &Report) -> Option<String> {
    let coverages = || report.properties.iter().map(|result| &result.coverage);
    let surprised = coverages().filter(|coverage| !coverage.surprises.is_empty()).count();
    let lines: BTreeSet<_> = coverages().flat_map(|coverage| &coverage.surprises).collect();
    let simplified = coverages().filter(|it| it.is_simplified()).count();
    let (lines, properties) = (count(lines.len(), "line"), |number| count(number, "property"));
    let clauses = [
        (surprised, format!("ran {lines} that the analysis had ruled out, so more may be missed than shown")),
        (simplified, "had a simplified analysis, so some missed lines may be out of reach".to_owned()),
    ];
    let clauses = clauses.into_iter().filter(|(number, _)| *number > 0);
    let clauses: Vec<String> = clauses.map(|(number, clause)| format!("{} {clause}", properties(number))).collect();
    (!clauses.is_empty()).then(|| format!("Note: {}", clauses.join("; ")))
}

fn fraction(entry: &Entry) -> String {
    let lines = entry.coverage.lines;
    entry.percent().map(|_| format!("{}/{}", lines.covered, lines.total())).unwrap_or_default()
}

fn row(entry: &Entry, width: usize) -> String {
    let mut notes = Vec::new();
    if entry.has_failed() {
        notes.push(entry.status().to_uppercase());
    } else if !entry.has_run() {
        notes.push(entry.status().to_owned());
    }
    if entry.has_run() && entry.percent().is_none() {
        notes.push(NOTHING_REACHED.to_owned());
    }
    notes.extend(Share::of(entry).map(|share| format!("kills {}", share.words())));
    notes.extend(entry.kept().map(str::to_owned));
    let percent = entry.percent().unwrap_or_else(|| "-".to_owned());
    let row = format!(
        " {percent:>4}  {:>width$}  {}  {}",
        fraction(entry),
        clipped(&entry.name, TEXT_WIDTH),
        notes.join(", ")
    );
    row.trim_end().to_owned()
}

fn details(entry: &Entry) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(cause) = entry.cause() {
        let words: Vec<_> = cause.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines.push(format!("cause: {}", clipped(&words.join(" "), 2 * TEXT_WIDTH)));
    }
    if let Some(arguments) = &entry.execution.counterexample {
        let width = TEXT_WIDTH / arguments.len().clamp(1, 4);
        let mut shown: Vec<_> =
            arguments.iter().take(MOST_ARGUMENTS).map(|argument| clipped(argument, width)).collect();
        shown.extend((arguments.len() > MOST_ARGUMENTS).then(|| "...".to_owned()));
        let seed = entry.execution.seed.as_ref().map(|seed| format!(" with seed {}", clipped(seed, 40)));
        lines.push(format!("counterexample: ({}){}", shown.join(", "), seed.unwrap_or_default()));
    }
    lines
}
