//! What the code was when the baseline was made, which properties covered each line, and the seeds that they ran with.

mod digest;
mod file;
mod lines;
mod matching;
mod pairing;
mod past;
mod specs;
mod update;

use std::collections::{BTreeMap, BTreeSet};

use digest::{Package, Tag};
pub(crate) use lines::Listing;
use lines::Missed;
pub(crate) use pairing::{Key, Pairing, Scope};
pub(crate) use past::{Loss, Past};
use propcov_model::{Counter, Coverage, PropertyResult, State};
use serde::{Deserialize, Serialize};
pub(crate) use specs::joined;

use super::suite::{Place, states_of};

#[derive(Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Baseline {
    /// By name, and then by property id.
    modules: BTreeMap<String, BTreeMap<String, Entry>>,
    /// The reachable lines that no property covers. They may be edited without being covered.
    #[serde(default)]
    uncovered: Missed,
    /// By package. Empty if it comes from format 1 or from a `report.json`.
    #[serde(default)]
    code: BTreeMap<String, Package>,
}

/// One that is measured has a `tag`. In its place, one from format 1 has `missed`, and one from a `report.json` has `lines`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Entry {
    /// How many lines. It lets a reviewer see a loss that an update accepts.
    #[serde(skip_serializing_if = "Option::is_none")]
    covers: Option<usize>,
    /// The main methods that it calls itself, with commas between them. They tell a renamed property from a new one.
    #[serde(skip_serializing_if = "String::is_empty")]
    calls: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    /// It takes these as well to cover all its lines.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    other_seeds: BTreeSet<String>,
    /// The checksum of its test code.
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<Tag>,
    #[serde(skip_serializing_if = "Missed::is_empty")]
    missed: Missed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Counter>,
}

impl Entry {
    /// Whether the property passed, and reached code that counts.
    pub(crate) fn is_measured(&self) -> bool {
        self.has_own_lines()
            || !self.calls.is_empty()
            || !self.missed.is_empty()
            || self.lines.is_some_and(|lines| lines.total() > 0)
    }

    /// Whether the baseline says which lines it covered.
    pub(crate) fn has_own_lines(&self) -> bool {
        self.tag.is_some()
    }

    pub(crate) fn seeds(&self) -> impl Iterator<Item = &String> {
        self.seed.iter().chain(&self.other_seeds)
    }

    /// Whether the property's test code has changed. `None` if that is not known.
    pub(crate) fn has_other_test(&self, result: &PropertyResult) -> Option<bool> {
        Some(self.test.as_ref()? != result.test_sum.as_ref()?)
    }

    /// By their names, on whichever classes.
    pub(crate) fn has_same_calls(&self, result: &PropertyResult) -> bool {
        pairing::method_names(&self.calls) == pairing::method_names(&calls(&result.coverage))
    }

    /// Whether the property misses more lines than the entry's figures say, leaving aside those that are excused.
    pub(crate) fn more_missed(&self, result: &PropertyResult, is_excused: impl Fn(Place) -> bool) -> bool {
        let missed =
            states_of(result).into_iter().filter(|(place, state)| *state == State::Missed && !is_excused(*place));
        self.lines.is_some_and(|before| missed.count() > before.missed as usize)
    }
}

fn calls(coverage: &Coverage) -> String {
    let nodes = &coverage.graph.nodes;
    let counts = |node: u32| nodes.get(node as usize).is_some_and(|node| node.lines.total() > 0);
    let entered = coverage.graph.edges.iter().filter(|call| !counts(call.from)).map(|call| call.to);
    let unforeseen = (0..).zip(nodes).filter(|(_, node)| node.via.is_none()).map(|(number, _)| number);
    let called = entered.chain(unforeseen).filter_map(|node| nodes.get(node as usize));
    let names = called.filter(|node| node.lines.covered > 0).map(|node| lines::member(&node.method));
    let names: BTreeSet<String> = names.map(|name| crate::names::simple_name(&name).to_owned()).collect();
    Vec::from_iter(names).join(", ")
}

impl Baseline {
    pub(crate) fn knows_the_code(&self) -> bool {
        !self.code.is_empty()
    }

    /// By property id. A property that has come from another module keeps its seed.
    pub(crate) fn seeds(&self, module: &str) -> BTreeMap<String, String> {
        let own_last = self.entries().chain(self.entries().filter(|((own, _), _)| *own == module));
        own_last.filter_map(|((_, id), entry)| Some((id.to_owned(), entry.seed.clone()?))).collect()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key<'_>, &Entry)> {
        let modules = self.modules.iter();
        modules.flat_map(|(module, entries)| entries.iter().map(move |(id, entry)| ((&**module, &**id), entry)))
    }

    pub(crate) fn get(&self, (module, id): Key) -> Option<(Key<'_>, &Entry)> {
        let (module, entries) = self.modules.get_key_value(module)?;
        entries.get_key_value(id).map(|(id, entry)| ((&**module, &**id), entry))
    }

    fn insert(&mut self, (module, id): Key, entry: Entry) {
        self.modules.entry(module.to_owned()).or_default().insert(id.to_owned(), entry);
    }
}
