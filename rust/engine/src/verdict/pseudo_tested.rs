//! The gate `maxPseudoTested`. It does not pass a module whose properties met no mutant.

use propcov_model::{MethodVerdict, Report};

use super::is_judged;
use crate::names::short_name;

/// A line for each method that is pseudo-tested over all properties, if there are more than the limit.
pub(crate) fn pseudo_tested_excess(report: &Report, limit: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (key, method) in report.mutants.iter().flat_map(|mutants| &mutants.methods) {
        let results = report.properties.iter().filter_map(|result| result.mutation.as_ref()?.methods.get(key));
        if method.verdict(results.map(Vec::as_slice)) == MethodVerdict::PseudoTested {
            let line = method.line.map(|line| format!(":{line}")).unwrap_or_default();
            lines.push(format!("{} at {}{line}", propcov_report::java_method(key), method.file));
        }
    }
    if lines.len() <= limit {
        return Vec::new();
    }
    lines.push(format!("That is {}, and propcov.maxPseudoTested allows {limit}", lines.len()));
    lines
}

/// A message, if one module's report has properties to judge and none of them was replayed.
pub(super) fn lack_of_replays(module: &str, report: &Report) -> Option<String> {
    let judged = Vec::from_iter(report.properties.iter().filter(|result| is_judged(result)));
    if judged.is_empty() || judged.iter().flat_map(|it| &it.mutation).any(|it| it.left_out.is_none()) {
        return None;
    }
    let reason = judged.iter().find_map(|it| Some((it, it.mutation.as_ref()?.left_out.as_ref()?)));
    let help = match reason {
        Some((result, reason)) => {
            format!(
                "{} is left out because {reason}. Mend that, or unset the option here",
                short_name(&result.property)
            )
        }
        None => "give the runs the goal mutate, or this option too".to_owned(),
    };
    Some(format!("propcov.maxPseudoTested cannot be checked: no property of {module} met a mutant\nhelp: {help}"))
}
