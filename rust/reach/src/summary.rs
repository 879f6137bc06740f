//! Joins the calling contexts of a flow into one record for each of the project's methods.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use propcov_classfile::Method;
use propcov_model::{Analysis, CallKind};
use rustc_hash::FxHashMap;

use crate::flow::{Edge, Flow, MOST_OWN_TARGETS};
use crate::harness::Harness;
use crate::{Analyser, Hints, settled, viability};

/// Of the many calls into a library that could each lead to the same callback, this many become edges.
const MAX_SITES_PER_CALLBACK: usize = 4;

/// The project code that one property can reach.
pub struct Reach<'p> {
    pub analysis: Analysis,
    /// Why `analysis` is not the one that was asked for.
    pub fallback: Option<String>,
    /// What the precise analysis gave up to finish within its budget.
    pub simplification: Option<&'static str>,
    /// How many attempts of the precise analysis ran out of steps. A second pass need not make them again.
    pub failed_attempts: usize,
    /// The property has no input, so it can do only what it did.
    pub is_settled: bool,
    /// The main and test methods that the body reaches. The property's own comes first.
    pub methods: Vec<Reached<'p>>,
    /// What wide calls lead to. Each set is sorted, and differs from the others.
    pub target_sets: Vec<Vec<Target>>,
    /// The live instructions of the project's methods that static initializers reach.
    pub initializing: Vec<(&'p Method, FixedBitSet)>,
    /// The live instructions of the project, where it is called with no input. A run settles which of them can run.
    pub fixed: Vec<(&'p Method, FixedBitSet)>,
    /// The binary names of classes that reached code uses and the class path lacks, sorted.
    pub missing_classes: Vec<String>,
}

impl Reach<'_> {
    /// A method's calls in order, with those of the wide ones that are wanted by their instruction and set.
    pub fn calls_in(&self, position: usize, mut wanted: impl FnMut(u32, usize) -> bool) -> BTreeSet<Call> {
        let Reached { calls, wide_calls, .. } = &self.methods[position];
        let wide = wide_calls.iter().filter(|(at, set)| wanted(*at, *set));
        let wide = wide
            .flat_map(|&(at, set)| self.target_sets[set].iter().map(move |&(callee, kind)| Call { at, callee, kind }));
        calls.iter().copied().chain(wide).collect()
    }
}

/// Instructions are named by their ordinals.
pub struct Reached<'p> {
    pub method: &'p Method,
    pub live: FixedBitSet,
    /// The live instructions from which the property can return normally.
    pub viable: FixedBitSet,
    /// The steps from one instruction to another that can be taken, other than into a handler.
    pub steps: BTreeSet<(u32, u32)>,
    /// The instructions that can throw into a handler, each with that handler's first instruction.
    pub catches: BTreeSet<(u32, u32)>,
    pub calls: BTreeSet<Call>,
    /// The calls with many targets, which are not in `calls`. Each has a position in `Reach::target_sets`.
    pub wide_calls: BTreeSet<(u32, usize)>,
    /// In words, the values that the left and right operands of a decided branch have in some context.
    pub operands: BTreeMap<u32, [BTreeSet<String>; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub at: u32,
    /// A position in `Reach::methods`.
    pub callee: usize,
    pub kind: CallKind,
}

/// A position in `Reach::methods`, and how that method is called.
pub type Target = (usize, CallKind);

pub(crate) fn summarise<'p>(
    analyser: &Analyser<'p>,
    harness: &Harness,
    mut flow: Flow<'p>,
    hints: Hints<'_, 'p>,
    analysis: Analysis,
) -> Reach<'p> {
    let is_settled =
        hints.ran.filter(|_| hints.has_no_input).is_some_and(|ran| settled::limit(analyser, &mut flow, ran));
    let flow = &flow;
    let body = flow.reached_from(&flow.roots);
    let viable = viability::viable(analyser, harness, flow, &body, hints.recovering);
    let mut methods: Vec<Reached> = Vec::new();
    let mut positions: FxHashMap<&Method, usize> = FxHashMap::default();
    let mut position_of = vec![None; flow.activations.len()];
    for index in &body {
        let activation = &flow.activations[*index];
        let Some(method) = activation.method.filter(|method| method.in_project() || *index == body[0]) else {
            continue;
        };
        let position = *positions.entry(method).or_insert_with(|| {
            let none = FixedBitSet::with_capacity(activation.live.len());
            let (steps, catches, calls, wide_calls, operands) = Default::default();
            methods.push(Reached {
                method,
                live: none.clone(),
                viable: none,
                steps,
                catches,
                calls,
                wide_calls,
                operands,
            });
            methods.len() - 1
        });
        position_of[*index] = Some(position);
        let reached = &mut methods[position];
        reached.live.union_with(&activation.live);
        reached.viable.union_with(&viable[*index].instructions);
        reached.catches.extend(&viable[*index].catches);
        reached.steps.extend(
            activation.falls.ones().map(|at| (at as u32, at as u32 + 1)).chain(activation.jumps.iter().copied()),
        );
        for (at, values) in &activation.operands {
            for (all, value) in reached.operands.entry(*at).or_default().iter_mut().zip(values) {
                all.insert(value.clone());
            }
        }
    }
    let target_sets = connect(flow, &body, &position_of, &mut methods);
    let missing: BTreeSet<String> =
        flow.missing_classes.iter().map(|class| analyser.program.binary_name(*class)).collect();
    Reach {
        analysis,
        fallback: None,
        simplification: None,
        failed_attempts: 0,
        is_settled,
        methods,
        target_sets,
        initializing: live_in(flow, &flow.reached_from(&flow.initializers)),
        fixed: live_in(flow, &flow.fixed),
        missing_classes: missing.into_iter().collect(),
    }
}

/// Adds the calls between the project's methods, and returns the sets of targets. A way through a library becomes one
/// callback.
fn connect(flow: &Flow, body: &[usize], position_of: &[Option<usize>], methods: &mut [Reached]) -> Vec<Vec<Target>> {
    let (mut queue, mut sets) = (VecDeque::new(), TargetSets::default());
    // Each dispatcher's set, and how many sites have used it.
    let mut dispatchers: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
    for index in body {
        let Some(caller) = position_of[*index] else { continue };
        for &Edge { at, callee, kind, .. } in &flow.activations[*index].calls {
            if kind != CallKind::Virtual || !flow.dispatchers.contains(callee) {
                queue.push_back(((caller, at), callee, kind));
                continue;
            }
            let targets = flow.activations[callee].calls.iter();
            let own = targets.clone().filter_map(|edge| Some((position_of[edge.callee]?, edge.kind)));
            let (set, sites) = dispatchers.entry(callee).or_insert_with(|| (sets.position(own), 0));
            methods[caller].wide_calls.insert((at, *set));
            *sites += 1;
            if *sites <= MAX_SITES_PER_CALLBACK {
                let in_libraries = targets.filter(|edge| position_of[edge.callee].is_none());
                queue.extend(in_libraries.map(|edge| ((caller, at), edge.callee, edge.kind)));
            }
        }
    }
    let mut sites_of: FxHashMap<usize, Vec<(usize, u32)>> = FxHashMap::default();
    while let Some((site, index, kind)) = queue.pop_front() {
        if let Some(callee) = position_of[index] {
            methods[site.0].calls.insert(Call { at: site.1, callee, kind });
            continue;
        }
        let sites = sites_of.entry(index).or_default();
        if sites.len() < MAX_SITES_PER_CALLBACK && !sites.contains(&site) {
            sites.push(site);
            queue.extend(flow.activations[index].calls.iter().map(|edge| (site, edge.callee, CallKind::Callback)));
        }
    }
    methods.iter_mut().for_each(|method| sets.take_wide_calls(method));
    sets.into_list()
}

#[derive(Default)]
struct TargetSets(FxHashMap<BTreeSet<Target>, usize>);

impl TargetSets {
    fn position(&mut self, targets: impl Iterator<Item = Target>) -> usize {
        let next = self.0.len();
        *self.0.entry(targets.collect()).or_insert(next)
    }

    fn take_wide_calls(&mut self, method: &mut Reached) {
        if method.calls.len() <= MOST_OWN_TARGETS {
            return;
        }
        for calls in Vec::from_iter(std::mem::take(&mut method.calls)).chunk_by(|a, b| a.at == b.at) {
            if calls.len() > MOST_OWN_TARGETS {
                method.wide_calls.insert((calls[0].at, self.position(calls.iter().map(|it| (it.callee, it.kind)))));
            } else {
                method.calls.extend(calls);
            }
        }
    }

    fn into_list(self) -> Vec<Vec<Target>> {
        let mut list = vec![Vec::new(); self.0.len()];
        self.0.into_iter().for_each(|(set, position)| list[position].extend(set));
        list
    }
}

fn live_in<'p>(flow: &Flow<'p>, indexes: &[usize]) -> Vec<(&'p Method, FixedBitSet)> {
    let activations = indexes.iter().map(|index| &flow.activations[*index]);
    activations
        .filter_map(|activation| Some((activation.method.filter(|m| m.in_project())?, activation.live.clone())))
        .collect()
}
