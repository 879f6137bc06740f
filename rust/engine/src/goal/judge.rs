//! Gives the verdict on a report: its properties' statuses, and the gates of the goals that have them.

use propcov_model::{Report, Status};
use propcov_run::Level;

use super::Run;
use crate::gate::Gate;
use crate::mutation;
use crate::request::Goal;
use crate::store::Stored;
use crate::verdict::{Outcome, Verdict, is_unsuccessful};

impl Run<'_> {
    pub(super) fn judge(&self, report: &Report, parts: &[&Stored]) -> Outcome {
        let (ignored, unsuccessful): (Vec<_>, Vec<_>) =
            report.properties.iter().filter(|result| is_unsuccessful(result)).partition(|result| {
                parts.iter().any(|part| part.module == result.module && part.tolerated.contains(&result.property.id()))
            });
        if !ignored.is_empty() {
            self.host.log(Level::Error, &Outcome::of(&ignored, Vec::new()).message);
            self.host.log(Level::Warn, "The build is set to ignore test failures, so it goes on");
        }
        if !self.request.goal.is_gated() {
            return Outcome::of(&unsuccessful, Vec::new());
        }
        let shortfalls = report.properties.iter().flat_map(|result| {
            let minimum = &self.options_of(&result.module).minimum;
            Gate { minimum, baseline: self.baseline.as_ref(), changes: self.changes.as_ref() }
                .shortfalls(result, &report.code)
        });
        let limit = parts.iter().filter_map(|part| self.options_of(&part.module).max_pseudo_tested).min();
        if limit.is_some() && report.mutants.is_none() {
            self.host.log(Level::Warn, "propcov.maxPseudoTested was not checked: these results hold no mutants");
        }
        let pseudo_tested = limit.map(|limit| mutation::excess(report, limit)).unwrap_or_default();
        let outcome = Outcome::of(&unsuccessful, shortfalls.collect()).and_pseudo_tested(&pseudo_tested);
        self.warn_of_lost_properties(parts);
        let is_gated = self.baseline.is_some() || parts.iter().any(|it| self.options_of(&it.module).minimum.is_set());
        if is_gated && outcome.verdict == Verdict::Passed {
            let all = report.properties.len();
            match report.properties.iter().filter(|result| result.execution.status == Status::Passed).count() {
                0 => self.host.log(Level::Warn, "Coverage was not checked: no property ran and passed"),
                n if n == all => self.host.log(Level::Info, "The coverage check passed"),
                n => self.host.log(
                    Level::Info,
                    &format!("The coverage check passed for the {n} of {all} properties that ran and passed"),
                ),
            }
        } else if !is_gated && limit.is_none() && self.request.goal == Goal::Check {
            self.host.log(Level::Warn, "Coverage was not checked: set propcov.minimum or propcov.baseline");
        }
        outcome
    }

    fn warn_of_lost_properties(&self, parts: &[&Stored]) {
        let passed = self.baseline.iter().flat_map(|it| &it.properties).filter(|entry| entry.status == Status::Passed);
        for entry in passed {
            let Some(part) = parts.iter().find(|part| part.module == entry.module) else { continue };
            let now = part.report.properties.iter().find(|result| entry.is_of(result));
            if now.is_none_or(|result| matches!(result.execution.status, Status::NotRun | Status::Skipped))
                && !part.left_out().any(|property| property.id() == entry.id)
            {
                self.host.log(Level::Warn, &format!("{} passed in the baseline, and no longer runs", entry.id));
            }
        }
    }
}
