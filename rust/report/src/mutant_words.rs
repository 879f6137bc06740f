//! What is said of a line mutant: its change in the source's own words, and why it survives.

use std::collections::BTreeSet;

use propcov_model::{Difference, LineMutant, LineOperator, MutantStatus, Report};

use crate::explored::place;
use crate::text::{clipped, count};
use crate::view::View;
use crate::view::findings::Kind;
use crate::view::line_mutation::Mutated;

const ARGUMENTS_WIDTH: usize = 120;

/// A clause: `>= becomes >`, `the call of clear() is removed`.
pub(crate) fn change(mutant: &LineMutant) -> String {
    let LineMutant { original, replacement, .. } = mutant;
    match mutant.id.operator {
        LineOperator::Condition if original.is_empty() => "a condition is negated".to_owned(),
        LineOperator::Condition if replacement.is_empty() => format!("the test of {original} is negated"),
        LineOperator::Negation => "a minus sign is removed".to_owned(),
        LineOperator::Call => format!("the call of {original}() is removed"),
        _ if original.is_empty() => format!("it returns {replacement}"),
        _ => format!("{original} becomes {replacement}"),
    }
}

/// Its line with the change made, if the place is certain.
pub(crate) fn changed_line(view: &View, mutated: &Mutated) -> Option<String> {
    let LineMutant { line, original, replacement, column, .. } = mutated.mutant;
    let text = view.files.get(mutated.file)?.lines.get(line.checked_sub(1)? as usize)?;
    let (before, rest) = text.split_at_checked((*column)?)?;
    let after = rest.strip_prefix(original.as_str())?;
    Some(format!("{before}{replacement}{}", after.split(" //").next().unwrap_or(after)).trim().to_owned())
}

/// A sentence on why a survivor survives.
pub(crate) fn cause(view: &View, mutated: &Mutated) -> String {
    let Some((position, best)) = mutated.results.first() else { return "No property runs it.".to_owned() };
    let entry = &view.entries[*position];
    match (&best.killer, &best.difference) {
        (Some(input), _) => {
            format!("With {}, {} passes as the code is, and fails with the change.", input.summary, entry.name)
        }
        (None, Some(difference)) => {
            let names = entry.result.property.entrances().into_iter().map(|body| body.inputs);
            format!("With {}: {}", arguments(names, &difference.arguments), side_by_side(difference))
        }
        _ if mutated.results.iter().all(|(_, it)| it.tries == 0) => {
            "No try gives the instruction another result.".to_owned()
        }
        _ => "No difference was seen in what the tests are handed, so the change may not matter.".to_owned(),
    }
}

/// A test may have several checks. Its values get names only if their number tells which check they were for.
fn arguments(names: impl Iterator<Item = Vec<String>>, values: &[String]) -> String {
    let fitting = BTreeSet::from_iter(names.filter(|it| it.len() == values.len()));
    let width = ARGUMENTS_WIDTH / values.len().clamp(1, 4);
    let values = values.iter().map(|it| clipped(it, width).to_string());
    match fitting.first().filter(|_| fitting.len() == 1) {
        _ if values.len() == 0 => "no input".to_owned(),
        Some(names) => Vec::from_iter(names.iter().zip(values).map(|(name, it)| format!("{name} = {it}"))).join(", "),
        None => format!("({})", Vec::from_iter(values).join(", ")),
    }
}

fn side_by_side(Difference { what, original, mutated, .. }: &Difference) -> String {
    // The runner gives an event as a verb, and all else as a value.
    let is_event = ["returns", "throws ", "is called", "is not called"].iter().any(|it| original.starts_with(it));
    match is_event {
        true => format!("{what} {original}, and with the change it {mutated}."),
        false => format!("{what} is {original}, and with the change {mutated}."),
    }
}

/// The headline and the evidence of a finding.
pub(crate) fn finding(view: &View, mutated: &Mutated) -> (String, Vec<String>) {
    let mut evidence = Vec::from_iter(changed_line(view, mutated).map(|line| format!("Changed: {line}")));
    evidence.push(cause(view, mutated));
    evidence.extend(mutated.doubter.map(|position| {
        format!("It is not proved, since {} runs the line and met no line mutant.", view.entries[position].name)
    }));
    let who = match mutated.results.iter().filter(|(_, it)| it.status == MutantStatus::Survived).count() {
        1 => format!("{} still passes", view.entries[mutated.results[0].0].name),
        2 => "both properties that run it still pass".to_owned(),
        all => format!("all {} that run it still pass", count(all, "property")),
    };
    (format!("{who} when {}", change(mutated.mutant)), evidence)
}

/// A line for each mutant that leads, with its file and line.
pub fn leading_mutants(report: &Report) -> Vec<(propcov_model::Location, String)> {
    let view = View::new(report);
    let leading = view.findings.iter().filter(|it| it.kind == Kind::Mutant && it.leads());
    let told = leading.filter_map(|it| Some((it, &view.lines.all[it.cases[0].mutant?])));
    told.map(|(it, mutated)| {
        (it.at.clone(), format!("{}: {}", place(&it.at), clipped(&finding(&view, mutated).0, 300)))
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_get_the_names_of_their_own_check_or_none() {
        let words = |text: &str| Vec::from_iter(text.split(' ').map(str::to_owned));
        let told = |checks: &[&str]| arguments(checks.iter().map(|it| words(it)), &words("1 2"));
        assert_eq!(told(&["inner", "x y"]), "x = 1, y = 2");
        assert_eq!(told(&["x y", "a b"]), "(1, 2)");
    }
}
