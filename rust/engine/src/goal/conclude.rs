//! Publishes the modules' results, and tells the user what they hold.

use std::path::Path;

use propcov_model::{BuildTool, Property, RemarkKind, Report, Status};
use propcov_report::{Console, Format};
use propcov_run::Level;

use super::gates;
use super::run::Run;
use crate::error::{Error, Result};
use crate::matrix::{Part, Table};
use crate::names::short_name;
use crate::publish::ReportFolder;
use crate::request::Goal;
use crate::results::Stored;
use crate::verdict::{Outcome, idle_includes, is_unsuccessful};

/// Writes the report folder, logs the summary, and lets `judge` give the verdict. Without a folder, the verdict says
/// only whether all properties held.
pub(super) fn conclude(
    run: &Run,
    results: &[Stored],
    judge: fn(&Run, &Report, &[&Stored]) -> Outcome,
) -> Result<Outcome> {
    let Some(folder) = &run.request.report_folder else {
        let properties = results.iter().flat_map(|result| &result.report.properties);
        return Ok(Outcome::of(&properties.filter(|it| is_unsuccessful(it)).collect::<Vec<_>>(), Vec::new()));
    };
    let own: Vec<&Stored> = results.iter().collect();
    let shown = publish(run, &own, folder)?;
    let report = run.judged(&shown, &own);
    if report.properties.is_empty() {
        explain_emptiness(run, &own);
    } else {
        log_summary(run, &shown);
        log_notes(run, &report, folder);
    }
    let outcome = judge(run, &report, &own);
    let remarks = report.check.iter().flat_map(|check| &check.remarks);
    let misuses = Vec::from_iter(remarks.filter(|it| it.fails && it.kind == RemarkKind::Misuse).map(|it| &*it.text));
    if misuses.is_empty() {
        return Ok(outcome);
    }
    Err(Error::Usage(format!("{}\n{}", misuses.join("\n"), outcome.message).trim_end().to_owned()))
}

/// The folder also gets the modules that have finished alongside. What is returned is the report of `own` alone.
fn publish(run: &Run, own: &[&Stored], folder: &Path) -> Result<Report> {
    let lock = ReportFolder::lock(folder)?;
    let others = finished_alongside(run, own);
    let all: Vec<&Stored> = own.iter().copied().chain(&others).collect();
    let is_complete = run.request.alongside.as_ref().is_none_or(|alongside| all.len() >= alongside.results.len());
    if is_complete {
        check_selection(run, &all)?;
    }
    let (changes, scope) = (run.changes(&all), gates::scope(run, &all, is_complete));
    let mut report = run.narrowed(&all, changes.as_ref());
    report.check = gates::assess(run, &all, &scope, changes.as_ref(), &run.judged(&report, &all));
    // Findings also come and go with the part of the build that a report is of.
    let is_part =
        changes.is_some() || all.iter().any(|part| part.shard.is_some()) || !is_complete || !others.is_empty();
    report.last_run = (!is_part && run.request.goal != Goal::Merge).then(|| lock.last_run()).flatten();
    if report.check.is_none() && scope.is_whole {
        idle_includes(&all).iter().for_each(|message| run.host.log(Level::Warn, message));
    }
    let rows: Vec<Part> = all.iter().filter_map(|part| Part::beside(part)).collect();
    let table = (!rows.is_empty()).then(|| Table::new(&rows));
    report.matrix = table.as_ref().map(Table::by_line);
    run.pool.install(|| lock.write(&report, changes.as_ref(), &all, table.as_ref(), &run.options.formats))?;
    gates::update_baseline(run, &scope, &report, &all)?;
    drop(lock);
    if others.is_empty() {
        return Ok(report);
    }
    Ok(Report {
        check: report.check.map(|check| gates::without(check, &others)),
        ..run.narrowed(own, changes.as_ref())
    })
}

fn log_summary(run: &Run, report: &Report) {
    let console = Console { root: &run.request.root, is_maven: run.build_tool() == BuildTool::Maven };
    for line in propcov_report::summary(report, console) {
        run.host.log(if line.is_warning { Level::Warn } else { Level::Info }, &line.text);
    }
    if run.request.lists_problems {
        propcov_report::problems(report, &run.request.root).iter().for_each(|it| run.host.list_problem(it));
    }
}

fn log_notes(run: &Run, report: &Report, folder: &Path) {
    if let Some(revision) = &run.options.since {
        run.host.log(Level::Info, &format!("Gaps are narrowed to the lines changed since {revision}"));
    }
    if let [first, others @ ..] = &run.repository.as_ref().map(|it| it.unseen(report)).unwrap_or_default()[..] {
        let more = if others.is_empty() { String::new() } else { format!(" and {} more sources", others.len()) };
        run.host.log(Level::Warn, &format!("propcov.since sees no change outside this Git repository: {first}{more}"));
    }
    if report.properties.iter().all(|result| result.execution.status == Status::NotRun) {
        run.host.log(Level::Warn, "No property ran, so nothing was measured. Each one's cause is in the report");
    }
    report.warnings.iter().for_each(|warning| run.host.log(Level::Warn, warning));
    for result in &report.properties {
        for warning in &result.execution.warnings {
            run.host.log(Level::Warn, &format!("{}: {warning}", short_name(&result.property)));
        }
    }
    let entry = if run.options.formats.contains(&Format::Html) { "index.html" } else { "report.json" };
    run.host.log(Level::Info, &format!("Report: {}", folder.join(entry).display()));
}

/// A result that cannot be read is left from another build, or is being replaced by a module that reports later.
fn finished_alongside(run: &Run, own: &[&Stored]) -> Vec<Stored> {
    let Some(alongside) = &run.request.alongside else { return Vec::new() };
    let folders = alongside.results.iter().filter(|folder| own.iter().all(|part| part.folder != **folder));
    let stored = folders.filter_map(|folder| Stored::load(folder).ok().flatten());
    stored.filter(|part| part.build.as_ref() == Some(&alongside.build)).collect()
}

pub(super) fn check_selection(run: &Run, parts: &[&Stored]) -> Result<()> {
    let declared: Vec<&Property> = parts.iter().flat_map(|part| part.declared()).collect();
    let selections = parts.iter().map(|part| &run.options_of(&part.module).measuring.properties);
    let mut misses: Vec<String> = selections.flat_map(|selection| selection.misses(&declared)).collect();
    misses.sort();
    misses.dedup();
    let selects_none = parts.iter().all(|part| part.report.properties.is_empty() && part.in_other_shards.is_empty());
    if selects_none && !(declared.is_empty() && misses.is_empty()) {
        misses.insert(0, format!("propcov.properties selects none of the {} properties", declared.len()));
        return Err(Error::Usage(misses.join("\n  ")));
    }
    misses.iter().for_each(|miss| run.host.log(Level::Warn, &format!("In propcov.properties, {miss}")));
    Ok(())
}

/// In a build of many modules, one with no properties is nothing to warn of.
fn explain_emptiness(run: &Run, parts: &[&Stored]) {
    if let Some(shard) = parts.iter().find(|part| !part.in_other_shards.is_empty()).and_then(|part| part.shard) {
        return run.host.log(Level::Info, &format!("Shard {shard} is empty: all properties are in other shards"));
    }
    let is_one_of_many = run.request.alongside.as_ref().is_some_and(|alongside| alongside.results.len() > 1);
    let level = if is_one_of_many { Level::Info } else { Level::Warn };
    let modules: Vec<&str> = parts.iter().map(|part| part.module.as_str()).collect();
    let message = if parts.iter().any(|part| !part.unselected.is_empty()) {
        format!("propcov.properties selects no property of {}", modules.join(", "))
    } else {
        format!(
            "No properties in the test classes of {}. Looked for {}",
            modules.join(", "),
            run.options.measuring.frameworks.looked_for()
        )
    };
    run.host.log(level, &message);
}
