//! Makes a baseline of a run. What is known of the properties and modules that had no part in it is carried over.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{PropertyResult, Report, State, Status};

use super::digest::{Known, Tag};
use super::past::{Past, present};
use super::{Baseline, Entry, Listing, Scope, calls, lines};
use crate::verdict::is_judged;
use crate::verdict::suite::{Place, Suite, states_of};

impl Baseline {
    /// A property that did not pass has only a seed in it.
    pub(crate) fn of(report: &Report) -> Baseline {
        Baseline::default().after(report, &Scope::default())
    }

    /// The baseline after a run, of whose modules `report` holds all.
    pub(crate) fn updated(&self, report: &Report, scope: &Scope) -> Baseline {
        let mut updated = self.after(report, scope);
        updated.modules.values_mut().for_each(|entries| entries.retain(|_, entry| entry.is_measured()));
        updated.modules.retain(|_, entries| !entries.is_empty());
        if updated.modules.is_empty() { Baseline::default() } else { updated }
    }

    fn after(&self, report: &Report, scope: &Scope) -> Baseline {
        let (mut new, mut covered_by) = (Baseline::default(), BTreeMap::<Place, BTreeSet<Tag>>::new());
        for result in &report.properties {
            let covered = states_of(result).into_iter().filter(|(_, state)| *state == State::Covered);
            let entry = entry(result);
            covered.for_each(|(place, _)| covered_by.entry(place).or_default().extend(entry.tag));
            new.insert((&result.module, &result.property.id()), entry);
        }
        let not_run = report.properties.iter().filter(|result| result.execution.status == Status::NotRun);
        let not_run: BTreeSet<(&str, String)> = not_run.map(|it| (it.module.as_str(), it.property.id())).collect();
        let mut absent = BTreeSet::new();
        for ((module, id), entry) in self.entries() {
            if !scope.expects((module, id)) || not_run.contains(&(module, id.to_owned())) {
                new.insert((module, id), entry.clone());
                absent.extend(entry.tag);
            }
        }

        let (listing, results) = (Listing::new(&report.code), Vec::from_iter(&report.properties));
        let (past, mut states) = (Past::new(self, &listing, None), Suite::of(&results).states);
        let reached = BTreeSet::from_iter(states.keys().filter_map(|place| Some(listing.method(*place)?.1)));
        for (place, known) in past.unchanged.iter().filter(|(_, known)| !known.covered_by.is_disjoint(&absent)) {
            covered_by.entry(*place).or_default().extend(known.covered_by.intersection(&absent));
            states.insert(*place, State::Covered);
        }
        for ((package, name), lines) in present(&listing) {
            let known = |(place, sum)| Known { sum, covered_by: covered_by.remove(&place).unwrap_or_default() };
            new.code.entry(package).or_default().0.insert(name, lines.into_iter().map(known).collect());
        }
        new.uncovered = lines::missed(&listing.lines(&states));

        let has_all_modules = scope.is_whole && scope.skipped.is_empty();
        if !has_all_modules {
            new.add_other_methods(self, &absent);
        }
        if !absent.is_empty() {
            let others = self.uncovered.iter().filter(|(method, _)| !reached.contains(method.as_str()));
            new.uncovered.extend(others.map(|(method, lines)| (method.clone(), lines.clone())));
        }
        new.recount();
        new
    }

    /// Those that this build does not have may be in a module that it left out.
    fn add_other_methods(&mut self, old: &Baseline, absent: &BTreeSet<Tag>) {
        let carried = |line: &Known| Known { sum: line.sum, covered_by: &line.covered_by & absent };
        for (package, methods) in &old.code {
            let own = &mut self.code.entry(package.clone()).or_default().0;
            for (name, lines) in &methods.0 {
                own.entry(*name).or_insert_with(|| lines.iter().map(carried).collect());
            }
        }
    }

    /// An entry that is carried over loses the lines that have changed.
    fn recount(&mut self) {
        let mut counts: BTreeMap<Tag, usize> = BTreeMap::new();
        let lines = self.code.values().flat_map(|package| package.0.values().flatten());
        lines.flat_map(|line| &line.covered_by).for_each(|tag| *counts.entry(*tag).or_default() += 1);
        for entry in self.modules.values_mut().flat_map(BTreeMap::values_mut) {
            entry.covers = entry.tag.map(|tag| counts.get(&tag).copied().unwrap_or_default());
        }
    }
}

fn entry(result: &PropertyResult) -> Entry {
    let seed = result.execution.seed.clone();
    if !is_judged(result) {
        return Entry { seed, ..Entry::default() };
    }
    let further = result.execution.seeds.iter().chain(result.regained.iter().flat_map(|it| &it.seeds));
    Entry {
        other_seeds: further.filter(|other| Some(*other) != seed.as_ref()).cloned().collect(),
        seed,
        calls: calls(&result.coverage),
        test: result.test_sum.clone(),
        tag: Some(Tag::of(&format!("{}/{}", result.module, result.property.id()))),
        ..Entry::default()
    }
}
