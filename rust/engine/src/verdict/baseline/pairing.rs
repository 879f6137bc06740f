//! Gives each property its entry in the baseline. A renamed one gets its old entry only if each of the two fits the
//! other and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::PropertyResult;

use super::{Baseline, Entry, calls, specs};
use crate::names::simple_name;

/// A module's name and a property's id.
pub(crate) type Key<'a> = (&'a str, &'a str);

/// Which properties a run could have had.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub modules: BTreeSet<String>,
    /// Those whose option `skip` is set.
    pub skipped: BTreeSet<String>,
    /// Whether the project has no other modules.
    pub is_whole: bool,
    /// Whether more modules of this build are still to report.
    pub is_pending: bool,
    /// By module: the ids that `properties` or `shard` left out.
    pub left_out: BTreeMap<String, BTreeSet<String>>,
}

impl Scope {
    pub(crate) fn expects(&self, (module, id): Key) -> bool {
        let is_built = self.modules.contains(module) || (self.is_whole && !self.skipped.contains(module));
        let is_its_part = |other: &String| other.split_once('#').map(|(class, _)| class) == specs::spec_of(id);
        let is_left_out =
            |ids: &BTreeSet<String>| ids.contains(id) || (specs::spec_of(id).is_some() && ids.iter().any(is_its_part));
        is_built && !self.left_out.get(module).is_some_and(is_left_out)
    }
}

pub(crate) struct Pairing<'b> {
    /// One for each result.
    pub entries: Vec<Option<(Key<'b>, &'b Entry)>>,
    /// By the entry of a whole Kotest spec: the positions of its tests among the results.
    pub specs: BTreeMap<Key<'b>, (&'b Entry, Vec<usize>)>,
    /// Those that were expected, and fit no result.
    pub gone: Vec<(Key<'b>, &'b Entry)>,
}

/// What is known of a property on either side.
struct Traits<'a> {
    module: &'a str,
    class: &'a str,
    method: &'a str,
    descriptor: &'a str,
    /// What it tests. Empty if that is not known.
    subject: String,
}

impl<'a> Traits<'a> {
    fn new((module, id): Key<'a>, subject: String) -> Self {
        let (class, rest) = id.split_once('#').unwrap_or((id, ""));
        let (method, descriptor) = rest.rsplit_once('(').unwrap_or((rest, ""));
        Traits { module, class, method, descriptor, subject }
    }

    /// What must be equal under each rule, the surest first.
    fn marks(&self) -> [Option<[&str; 3]>; 6] {
        let Traits { module, class, method, descriptor, subject } = self;
        let given_subject = |name| (!subject.is_empty()).then_some([*module, name, subject]);
        [
            Some([class, method, descriptor]),
            Some([module, class, method]),
            Some([module, simple_name(class), method]),
            given_subject(*method),
            given_subject(*class),
            given_subject(*descriptor),
        ]
    }
}

/// Without their classes, which are often renamed along with their tests.
pub(super) fn method_names(calls: &str) -> String {
    Vec::from_iter(BTreeSet::from_iter(calls.split(", ").filter_map(|call| call.rsplit('#').next()))).join(" ")
}

impl Baseline {
    pub(crate) fn pair(&self, results: &[&PropertyResult], scope: &Scope) -> Pairing<'_> {
        let ids: Vec<String> = results.iter().map(|result| result.property.id()).collect();
        let keys = || results.iter().zip(&ids).map(|(result, id)| (result.module.as_str(), id.as_str()));
        let mut entries: Vec<_> = keys().map(|key| self.get(key)).collect();
        let whole = |result: &PropertyResult| self.get((&result.module, &specs::whole_id(&result.property)?));
        let mut specs = BTreeMap::new();
        for (index, (key, entry)) in results.iter().enumerate().filter_map(|(index, it)| Some((index, whole(it)?))) {
            specs.entry(key).or_insert((entry, Vec::new())).1.push(index);
        }
        let present: BTreeSet<Key> = keys().chain(specs.keys().copied()).collect();
        let mut gone: Vec<_> =
            self.entries().filter(|(key, _)| scope.expects(*key) && !present.contains(key)).collect();

        let has_only_figures = gone.iter().any(|(_, entry)| entry.lines.is_some());
        let size = |lines: u32| if lines > 0 { lines.to_string() } else { String::new() };
        let old = gone.iter().enumerate().filter(|(_, ((module, _), _))| scope.modules.contains(*module));
        let old = old.map(|(index, (key, entry))| {
            let subject = entry.lines.map_or_else(|| method_names(&entry.calls), |lines| size(lines.total()));
            (index, Traits::new(*key, subject))
        });
        let is_new = |index: usize| entries[index].is_none() && whole(results[index]).is_none();
        let new = keys().enumerate().filter(|(index, _)| is_new(*index)).map(|(index, key)| {
            let coverage = &results[index].coverage;
            let subject = if has_only_figures { size(coverage.lines.total()) } else { method_names(&calls(coverage)) };
            (index, Traits::new(key, subject))
        });
        let renamed = clear_pairs(old.collect(), new.collect());
        renamed.iter().for_each(|(old, new)| entries[*new] = Some(gone[*old]));
        renamed.keys().rev().for_each(|old| _ = gone.remove(*old));
        Pairing { entries, specs, gone }
    }
}

fn clear_pairs(mut old: BTreeMap<usize, Traits>, mut new: BTreeMap<usize, Traits>) -> BTreeMap<usize, usize> {
    let mut pairs = BTreeMap::new();
    for rule in 0..6 {
        let mut groups: BTreeMap<[&str; 3], [Vec<usize>; 2]> = BTreeMap::new();
        for (side, all) in [&old, &new].into_iter().enumerate() {
            for (index, mark) in all.iter().filter_map(|(index, traits)| Some((*index, traits.marks()[rule]?))) {
                groups.entry(mark).or_default()[side].push(index);
            }
        }
        let clear = groups.into_values().filter(|sides| sides.iter().all(|side| side.len() == 1));
        for (from, to) in Vec::from_iter(clear.map(|[from, to]| (from[0], to[0]))) {
            old.remove(&from);
            new.remove(&to);
            pairs.insert(from, to);
        }
    }
    pairs
}
