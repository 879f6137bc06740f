//! What is known of a module's line mutants, property by property, and which of them the search should go after.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use propcov_classfile::Method;
use propcov_coverage::jacoco::ProbeMaps;
use propcov_model::{Change, Input, LineOperator, LineResult, LineResults, Location, MutantStatus};
use propcov_run::{Host, Ran};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::sweep::Swept;
use super::{Infection, LineMutants};
use crate::Error;
use crate::covered::Covered;
use crate::state::stateful_classes;

/// So many properties search for each survivor.
const SEEKERS: usize = 2;

pub struct Trial<'a, 'p> {
    pub(super) mutants: &'a LineMutants<'p>,
    maps: &'a ProbeMaps,
    pub(super) host: &'a dyn Host,
    pub(super) runs: &'a [&'a Ran],
    /// In the order of the runs.
    pub(super) properties: Vec<Tried>,
}

#[derive(Default)]
pub(super) struct Tried {
    /// By mutant. `None` until the property has been judged, and if it cannot be.
    pub results: Option<BTreeMap<usize, LineResult>>,
    /// The classes whose static fields it may change.
    pub state: Vec<String>,
    /// Only if it was judged in this run.
    pub swept: Option<Swept>,
    pub left_out: Option<String>,
}

/// A survivor for the search to kill.
pub struct Survivor<'p> {
    pub mutant: usize,
    pub method: &'p Method,
    pub ordinal: u32,
    pub infection: Option<Infection>,
}

impl<'a, 'p> Trial<'a, 'p> {
    pub fn new(mutants: &'a LineMutants<'p>, maps: &'a ProbeMaps, host: &'a dyn Host, runs: &'a [&'a Ran]) -> Self {
        Trial { mutants, maps, host, runs, properties: runs.iter().map(|_| Tried::default()).collect() }
    }

    /// Takes a property's results from an earlier run, in which its code and its tries were the same.
    pub fn keep(&mut self, property: usize, earlier: &LineResults) {
        let kept = self.mutants.all.iter().enumerate().filter_map(|(number, mutant)| {
            let results = earlier.get(&self.mutants.program.key(mutant.method))?;
            Some((number, results.iter().find(|it| it.id == mutant.told.id)?.clone()))
        });
        self.properties[property].results = Some(kept.collect());
    }

    /// Those of these properties that have yet to meet some mutant. A kept result is not enough where it has only
    /// sampled a mutant that no property kills any more.
    pub fn due(&mut self, among: &[usize]) -> Result<Vec<usize>, Error> {
        let (LineMutants { program, all }, maps, killed) = (self.mutants, self.maps, self.killed());
        let mut due = Vec::new();
        for &index in among {
            let Tried { results, state, swept, left_out } = &mut self.properties[index];
            let is_stale = |(mutant, result): (&usize, &LineResult)| result.is_sampled && !killed.contains(mutant);
            if swept.is_some() || left_out.is_some() || results.as_ref().is_some_and(|it| !it.iter().any(is_stale)) {
                continue;
            }
            let Ran { body, setup, .. } = self.runs[index];
            let covered = Covered::read(program, maps, [body, setup].into_iter().flatten())?;
            *state = stateful_classes(program, covered.methods());
            *results = Some(BTreeMap::new());
            if all.iter().any(|mutant| mutant.ordinals.iter().any(|at| covered.has(mutant.method, *at))) {
                due.push(index);
            }
        }
        Ok(due)
    }

    /// Of one try, in coarse steps, so that the order that it gives seldom changes between runs.
    pub(super) fn cost(&self, property: usize) -> u32 {
        let execution = &self.runs[property].execution;
        (execution.millis / execution.tries.max(1) + 1).ilog(4)
    }

    pub(super) fn results(&self) -> impl Iterator<Item = (usize, usize, &LineResult)> {
        let all = self.properties.iter().enumerate().filter_map(|(index, it)| Some((index, it.results.as_ref()?)));
        all.flat_map(|(index, results)| results.iter().map(move |(mutant, result)| (index, *mutant, result)))
    }

    pub(super) fn killed(&self) -> BTreeSet<usize> {
        self.results().filter(|(.., result)| result.status.is_detected()).map(|(_, mutant, _)| mutant).collect()
    }

    /// The survivors of which a run has shown that they matter.
    pub(super) fn proved(&self) -> BTreeSet<usize> {
        &self.results().filter(|(.., result)| result.is_proved()).map(|(_, mutant, _)| mutant).collect()
            - &self.killed()
    }

    /// By property, the survivors on lines that have no finding yet. Each goes to the properties that kill most of the
    /// mutants around it, since those assert on what its code does.
    pub fn survivors(&self, may_search: impl Fn(usize) -> bool) -> BTreeMap<usize, Vec<Survivor<'p>>> {
        let (all, killed) = (&self.mutants.all, self.killed());
        let place = |mutant: usize| (&all[mutant].file, all[mutant].told.line);
        let settled = BTreeSet::from_iter(self.proved().into_iter().map(place));
        let (mut on_line, mut in_method) = (BTreeMap::<_, usize>::new(), FxHashMap::<_, usize>::default());
        let mut seekers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, mutant, result) in self.results() {
            if result.status.is_detected() {
                *on_line.entry((index, place(mutant))).or_default() += 1;
                *in_method.entry((index, all[mutant].method)).or_default() += 1;
            } else if result.status == MutantStatus::Survived
                && !(killed.contains(&mutant) || settled.contains(&place(mutant)) || all[mutant].told.is_minor)
                && self.properties[index].swept.as_ref().is_some_and(|it| it.repeats)
                && may_search(index)
            {
                seekers.entry(mutant).or_default().push(index);
            }
        }
        let mut survivors: BTreeMap<usize, Vec<Survivor>> = BTreeMap::new();
        for (mutant, mut properties) in seekers {
            let own = &all[mutant];
            properties.sort_by_key(|index| {
                let kills = (on_line.get(&(*index, place(mutant))), in_method.get(&(*index, own.method)));
                (Reverse(kills.0.is_some()), self.cost(*index), Reverse(kills), !survivors.contains_key(index))
            });
            for index in properties.into_iter().take(SEEKERS) {
                let survivor = Survivor {
                    mutant,
                    method: own.method,
                    ordinal: own.told.id.ordinal,
                    infection: own.change.infection(),
                };
                survivors.entry(index).or_default().push(survivor);
            }
        }
        survivors
    }

    /// What the runner needs to weave these in.
    pub fn weaving(&self, survivors: &BTreeMap<usize, Vec<Survivor>>) -> Value {
        let wanted = BTreeSet::from_iter(survivors.values().flatten().map(|it| it.mutant));
        self.mutants.weaving(|mutant| wanted.contains(&mutant))
    }

    pub fn state_of(&self, property: usize) -> &[String] {
        &self.properties[property].state
    }

    /// With its operator, which says how telling it is.
    pub fn place_of(&self, mutant: usize) -> (Location, LineOperator) {
        let own = &self.mutants.all[mutant];
        (Location { file: own.file.clone(), line: own.told.line }, own.told.id.operator)
    }

    pub fn add_killer(&mut self, property: usize, mutant: usize, input: Input, change: Option<Change>) {
        if let Some(result) = self.properties[property].results.as_mut().and_then(|it| it.get_mut(&mutant)) {
            (result.killer, result.change) = (Some(Box::new(input)), change.map(Box::new));
        }
    }

    /// For each run its results, or else why it has none, if that was only found out here.
    pub fn finish(self) -> Vec<(Option<LineResults>, Option<String>)> {
        let LineMutants { program, all } = self.mutants;
        let by_method = |results: BTreeMap<usize, LineResult>| {
            let mut by_method = LineResults::new();
            for (mutant, result) in results {
                by_method.entry(program.key(all[mutant].method)).or_default().push(result);
            }
            by_method
        };
        let finish = |it: Tried| (it.results.filter(|_| it.left_out.is_none()).map(by_method), it.left_out);
        self.properties.into_iter().map(finish).collect()
    }
}
