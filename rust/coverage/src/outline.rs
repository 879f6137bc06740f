//! What a property can reach and what ran, by whole methods. Each method that stays can be reached by calls that stay,
//! unless it ran with no known caller.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use propcov_classfile::{Method, Program};
use propcov_model::{Execution, MethodCoverage, Outline, OutlinedMethod, Property, label};
use propcov_reach::Hints;

use crate::call_graph::{calls_of, is_glue};
use crate::counted::methods_of;
use crate::jacoco::{ExecData, ProbeMaps};
use crate::reach_graph::{Ran, ReachGraph};
use crate::scorer::hints;
use crate::{Error, Scorer, dismissal};

impl<'p> Scorer<'p> {
    /// With no `execution` and an empty `body`, it is judged from the class files alone.
    pub fn outline(
        &self,
        property: &Property,
        (execution, body): (&Execution, &ExecData),
        maps: &ProbeMaps,
        drops_iterators: bool,
        deadline: Option<Instant>,
    ) -> Result<Outline, Error> {
        let first_pass = self.analyse(property, Hints { deadline, ..hints(execution, 0) })?;
        let body = Ran::read(self.program, maps, body)?;
        let second_pass = self.second_pass(property, execution, &first_pass, &body)?;
        let reach = second_pass.as_ref().unwrap_or(&first_pass);
        let reachable = &ReachGraph::new(self.program, maps, reach, &body, self.settings.count_throw);
        let counted = self.counted(maps);
        let dismissed = dismissal::apply(reachable, self.dismissals(counted)?);

        let positions = || 0..reach.methods.len();
        let name = |position| label_of(self.program, reachable.method(position));
        let all: Vec<Vec<usize>> = positions().map(|caller| callees(reachable, caller, |_| true)).collect();
        let roots = roots(reachable, &all);
        let mut kept: Vec<Vec<usize>> = positions().map(|caller| returning_callees(reachable, caller)).collect();
        let mut outline = Outline::default();
        if !self.settings.count_throw {
            let (all, kept) = (&all, &kept);
            let cut =
                |from: usize| all[from].iter().filter(move |to| !kept[from].contains(to)).map(move |to| (from, *to));
            let calls = reached(kept, &roots).into_iter().flat_map(cut);
            outline.throwing_calls = Some(calls.map(|(from, to)| (name(from), name(to))).collect());
        }
        let mut dropped = BTreeSet::new();
        if drops_iterators {
            let iterates = |position: &usize| *position > 0 && iterates(self.program, reachable.method(*position));
            dropped = reached(&kept, &roots).into_iter().filter(iterates).collect();
            kept.iter_mut().for_each(|callees| callees.retain(|callee| !dropped.contains(callee)));
            outline.iterator_methods = Some(dropped.iter().copied().map(name).collect());
        }

        let roots: Vec<usize> = roots.into_iter().filter(|root| !dropped.contains(root)).collect();
        let numbers: BTreeMap<usize, u32> = reached(&kept, &roots).into_iter().zip(0..).collect();
        for (&position, &number) in &numbers {
            let counts = |at: &u32| {
                let point = (position, *at);
                reachable.ran(point) || (reachable.counts(point) && !dismissed.contains_key(&point))
            };
            let instructions = reachable.map(position).into_iter().flat_map(|map| &map.counted);
            let lines = instructions.filter(|it| it.ordinals.iter().any(counts)).filter_map(|it| it.line);
            let file = reachable.class(position).and_then(|class| counted.file_of(class));
            let reachable = file.map(|file| (file.clone(), lines.collect()));
            outline.methods.push(OutlinedMethod { label: name(position), reachable });
            outline.calls.extend(kept[position].iter().map(|callee| (number, numbers[callee])));
        }
        Ok(outline)
    }

    /// Every main method that has lines, by label, with all its lines, reachable or not.
    pub fn by_method(&self, maps: &ProbeMaps, exec: &ExecData) -> Result<BTreeMap<String, MethodCoverage>, Error> {
        let mut methods = BTreeMap::new();
        for (file, class) in self.counted_classes(maps) {
            let Some(map) = maps.get(self.program.text(class.name)) else { continue };
            let probes = exec.probes(map)?;
            for (method, map) in methods_of(class, map) {
                let run = map.run(probes);
                let mut coverage = MethodCoverage { file: file.clone(), ..MethodCoverage::default() };
                for counted in &map.counted {
                    let lines = if run.counted(counted) { &mut coverage.covered } else { &mut coverage.missed };
                    lines.extend(counted.line);
                    counted.branches.iter().for_each(|edges| coverage.branches.count(run.branch(edges)));
                }
                coverage.missed.retain(|line| !coverage.covered.contains(line));
                if coverage.lines().total() > 0 {
                    methods.insert(label_of(self.program, method), coverage);
                }
            }
        }
        Ok(methods)
    }
}

fn label_of(program: &Program, method: &Method) -> String {
    label(&program.binary_name(method.class), program.text(method.name), program.text(method.descriptor))
}

/// Those of the wanted call sites, each once, and not the caller itself.
fn callees(reachable: &ReachGraph, caller: usize, wanted: impl Fn(u32) -> bool) -> Vec<usize> {
    let mut seen = BTreeSet::from([caller]);
    let callees = calls_of(reachable, caller, wanted, |_| true).into_iter().map(|(_, callee, _)| callee);
    callees.filter(|callee| seen.insert(*callee)).collect()
}

/// Leaves out the calls after which the property can only throw, but none that was made.
fn returning_callees(reachable: &ReachGraph, caller: usize) -> Vec<usize> {
    let stays = |point| reachable.counts(point) || reachable.ran(point);
    let callees = callees(reachable, caller, |at| stays((caller, at))).into_iter();
    callees.filter(|callee| reachable.code(*callee).is_none() || stays((*callee, 0))).collect()
}

/// The property's method, and those that no call from it leads to.
fn roots(reachable: &ReachGraph, callees: &[Vec<usize>]) -> Vec<usize> {
    let (mut roots, mut known) = (vec![0], reached(callees, &[0]));
    for position in 0..callees.len() {
        if !known.contains(&position) && !is_glue(reachable, position) {
            roots.push(position);
            known.extend(reached(callees, &[position]));
        }
    }
    roots
}

fn reached(callees: &[Vec<usize>], roots: &[usize]) -> BTreeSet<usize> {
    let (mut reached, mut open) = (BTreeSet::new(), roots.to_vec());
    while let Some(position) = open.pop() {
        if reached.insert(position) {
            open.extend(&callees[position]);
        }
    }
    reached
}

fn iterates(program: &Program, method: &Method) -> bool {
    let owner = match program.text(method.name) {
        "iterator" => "java/lang/Iterable",
        "hasNext" | "next" => "java/util/Iterator",
        _ => return false,
    };
    program.is_subtype(method.class, program.sym(owner))
}
