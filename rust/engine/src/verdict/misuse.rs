//! Finds the options that leave the check nothing to judge. Only a build of the whole project can be sure of one.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::Property;

use super::baseline::{Baseline, Pairing, Scope};
use crate::options::Minimum;
use crate::results::Stored;

/// A message for each glob of `minimum` and `includes` that matches nothing in any of the parts.
pub(super) fn idle_globs<'a>(parts: &[&Stored], minimums: impl Iterator<Item = &'a Minimum>) -> BTreeSet<String> {
    let declared: Vec<&Property> = parts.iter().flat_map(|part| part.declared()).collect();
    let misses = minimums.flat_map(|minimum| minimum.misses(&declared));
    let misses = misses.map(|miss| format!("In propcov.minimum, {miss}\nhelp: correct the glob, or remove it"));
    misses.chain(idle_includes(parts)).collect()
}

pub(crate) fn idle_includes(parts: &[&Stored]) -> BTreeSet<String> {
    let is_idle = |glob: &&String| {
        parts.iter().all(|part| part.idle_includes.contains(glob) || !part.scoring.includes.contains(glob))
    };
    let message = |glob| {
        format!(
            "In propcov.includes, `{glob}` matches no main class\n\
             help: give qualified names, as in `com.acme.*` or `*.Hex`, or remove it"
        )
    };
    parts.iter().flat_map(|part| &part.idle_includes).filter(is_idle).map(message).collect()
}

/// A message for each module that the baseline has under another name; or else one if it fits no property at all.
pub(super) fn misfits(
    baseline: &Baseline,
    path: &str,
    parts: &[&Stored],
    pairing: &Pairing,
    scope: &Scope,
) -> Vec<String> {
    const HELP: &str = "if that is meant, write the baseline again with propcov.updateBaseline";
    let mut ids: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    baseline.entries().for_each(|((module, id), _)| _ = ids.entry(module).or_default().insert(id));
    let mut messages = Vec::new();
    for part in parts.iter().filter(|part| !ids.contains_key(&*part.module)) {
        let own: Vec<String> = part.declared().map(Property::id).collect();
        let mut absent =
            ids.iter().filter(|(module, _)| !scope.modules.contains(**module) && !scope.skipped.contains(**module));
        let is_alike =
            |ids: &BTreeSet<&str>| 2 * own.iter().filter(|id| ids.contains(id.as_str())).count() >= ids.len();
        if let Some((old, _)) = absent.find(|(_, ids)| is_alike(ids)) {
            let new = &part.module;
            messages.push(format!(
                "No property of {new} is in the baseline {path}, which has them in the module {old}\n\
                 help: if the module was renamed, replace \"{old}\" by \"{new}\" in that file"
            ));
        }
    }
    let declared = parts.iter().flat_map(|part| part.declared()).count();
    let has_left_out = scope.left_out.iter().any(|(module, left)| !left.is_empty() && ids.contains_key(&**module));
    let has_skipped = ids.keys().any(|module| scope.skipped.contains(*module));
    let is_unused = pairing.gone.is_empty() && (declared == 0 || !scope.is_whole || has_skipped);
    let fits_none = pairing.entries.iter().all(Option::is_none) && pairing.specs.is_empty();
    if messages.is_empty() && !has_left_out && !is_unused && fits_none {
        messages.push(match pairing.gone.first() {
            None => format!("The baseline {path} holds no property\nhelp: write it again with propcov.updateBaseline"),
            Some(((module, id), _)) if declared == 0 => format!(
                "All properties of the baseline {path} are gone, such as {id} of {module}, and the build has no \
                 others\nhelp: {HELP}"
            ),
            Some(((module, id), _)) => format!(
                "No property of the build is in the baseline {path}, which has others, such as {id} of {module}\n\
                 help: check that it is this project's; {HELP}"
            ),
        });
    }
    messages
}

/// A message if the baseline holds too little to tell a new line from one that was lost.
pub(super) fn weakness(baseline: &Baseline, path: &str) -> Option<String> {
    let (_, entry) = baseline.entries().find(|(_, entry)| entry.is_measured() && !entry.has_own_lines())?;
    let holds = if entry.lines.is_some() { "has only figures" } else { "has entries of format 1" };
    Some(format!(
        "The baseline {path} {holds}, so a new line may fail a property though another covers it\n\
         help: write a baseline file with propcov.updateBaseline"
    ))
}
