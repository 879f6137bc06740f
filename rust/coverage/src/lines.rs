//! Gives each line of the counted code its one state, and counts lines, branches and methods.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use propcov_classfile::Method;
use propcov_model::{Counter, FileKey, Line, Location, Outcome, State};
use propcov_reach::{Reach, Reached};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::constants;
use crate::counted::{CountedCode, copies_in, methods_of};
use crate::dismissal::Dismissal;
use crate::jacoco::{Counted, MethodMap};
use crate::reach_graph::{Point, Ran, ReachGraph};

pub(crate) struct Evidence<'a, 'p> {
    pub(crate) reachable: &'a ReachGraph<'a, 'p>,
    pub(crate) counted: &'a CountedCode<'p>,
    /// What was predicted before any coverage was read.
    pub(crate) first_pass: &'a Reach<'p>,
    /// Whether every try passed, so that nothing which ran can only fail.
    pub(crate) all_passed: bool,
    pub(crate) setup: &'a Ran<'p>,
    pub(crate) init: &'a Ran<'p>,
    pub(crate) dismissed: &'a FxHashMap<Point, Arc<Dismissal>>,
}

#[derive(Default)]
pub(crate) struct Lines {
    pub(crate) files: BTreeMap<FileKey, BTreeMap<u32, Line>>,
    pub(crate) methods: Counter,
    /// How many lines ran in any phase.
    pub(crate) ran_at_all: u32,
    pub(crate) surprises: Vec<Location>,
    /// The instructions that make each missed line missed.
    pub(crate) missed: Vec<(Location, Vec<Point>)>,
}

/// What the instructions of one line add up to.
#[derive(Default)]
struct Facts {
    covered: u32,
    missed: Vec<Vec<Point>>,
    /// The run took an instruction or a branch that the first pass had left out of the count.
    is_surprise: bool,
    dismissal: Option<Arc<Dismissal>>,
    throws: bool,
    setup: bool,
    init: bool,
    ran_in_init: bool,
    dead: Option<Point>,
    outcomes: Vec<Outcome>,
}

struct Judge<'a, 'p> {
    evidence: &'a Evidence<'a, 'p>,
    predicted: FxHashMap<&'p Method, &'a Reached<'p>>,
    initializing: FxHashMap<&'p Method, FixedBitSet>,
}

pub(crate) fn judge(evidence: &Evidence) -> Lines {
    let reachable = evidence.reachable;
    let predicted = evidence.first_pass.methods.iter().map(|reached| (reached.method, reached)).collect();
    let mut judge = Judge { evidence, predicted, initializing: FxHashMap::default() };
    for (method, live) in &reachable.reach.initializing {
        judge.initializing.entry(method).or_default().union_with(live);
    }

    let mut lines = Lines::default();
    let mut facts: BTreeMap<&FileKey, BTreeMap<u32, Facts>> = BTreeMap::new();
    let reached = reachable.reach.methods.iter().map(|reached| reached.method);
    let ran = [reachable.body, evidence.setup, evidence.init].into_iter().flat_map(|ran| ran.order.iter().copied());
    let mut touched: Vec<&Method> =
        reached.chain(ran).chain(reachable.reach.initializing.iter().map(|it| it.0)).collect();
    let mut seen = FxHashSet::default();
    touched.retain(|method| seen.insert(*method));
    let files: BTreeSet<&FileKey> =
        touched.iter().filter_map(|method| evidence.counted.file_of(reachable.program.class(method.class)?)).collect();
    for file in files {
        for (method, map) in judge.methods_in(file) {
            judge.add_method(method, map, facts.entry(file).or_default(), &mut lines.methods);
        }
    }
    for method in touched.into_iter().filter(|_| !evidence.counted.copies.is_empty()) {
        judge.add_copies(method, &mut facts);
    }

    let mut causes = FxHashMap::default();
    for (file, (number, facts)) in
        facts.into_iter().flat_map(|(file, lines)| lines.into_iter().map(move |line| (file, line)))
    {
        lines.ran_at_all += u32::from(facts.covered > 0 || facts.setup || facts.ran_in_init);
        let Some(state) = facts.state() else { continue };
        let location = Location { file: file.clone(), line: number };
        let mut line = Line { outcomes: facts.outcomes, ..Line::new(state) };
        if matches!(state, State::Covered | State::Missed) {
            line.instructions = Counter { covered: facts.covered, missed: facts.missed.len() as u32 };
        }
        match (state, facts.dismissal, facts.dead) {
            (State::Covered, ..) if facts.is_surprise => lines.surprises.push(location),
            (State::Missed, ..) => lines.missed.push((location, facts.missed.concat())),
            (State::Ignored, Some(dismissal), _) => {
                (line.decided_at, line.reason) = (Some(dismissal.comment.clone()), Some(dismissal.reason.clone()));
            }
            (State::Constant, _, Some((position, at))) => {
                let causes = causes.entry(position).or_insert_with(|| constants::explain(reachable, position));
                (line.decided_at, line.reason) =
                    causes.get(&at).cloned().map_or((None, None), |(at, why)| (at, Some(why)));
            }
            _ => {}
        }
        lines.files.entry(file.clone()).or_default().insert(number, line);
    }
    lines
}

impl Facts {
    /// Adds the outcomes of one more copy of the line. If constants have left it other branches, the fuller one stands.
    fn join(&mut self, copy: Vec<Outcome>) {
        let rank = |outcome: &Outcome| [Outcome::Missed, Outcome::Taken].iter().position(|it| it == outcome);
        let weight = |outcomes: &[Outcome]| outcomes.iter().filter_map(rank).map(|rank| rank + 1).sum::<usize>();
        if copy.len() == self.outcomes.len() {
            self.outcomes.iter_mut().zip(copy).for_each(|(own, other)| *own = std::cmp::max_by_key(*own, other, rank));
        } else if weight(&copy) > weight(&self.outcomes) {
            self.outcomes = copy;
        }
    }

    /// A line is missed if any of its instructions is, so `ignored` and `throw` must hold for all that are live.
    fn state(&self) -> Option<State> {
        let states = [
            (self.covered > 0, State::Covered),
            (!self.missed.is_empty(), State::Missed),
            (self.dismissal.is_some(), State::Ignored),
            (self.throws, State::Throw),
            (self.setup, State::Setup),
            (self.init || self.ran_in_init, State::Init),
            (self.dead.is_some(), State::Constant),
        ];
        states.into_iter().find(|(fits, _)| *fits).map(|(_, state)| state)
    }
}

impl<'a, 'p> Judge<'a, 'p> {
    fn methods_in(&self, file: &FileKey) -> impl Iterator<Item = (&'p Method, &'a MethodMap)> + use<'a, 'p> {
        let ReachGraph { program, maps, .. } = *self.evidence.reachable;
        let classes = self.evidence.counted.files[file].iter();
        classes.filter_map(move |class| Some(methods_of(class, maps.get(program.text(class.name))?))).flatten()
    }

    fn add_method(&self, method: &'p Method, map: &MethodMap, lines: &mut BTreeMap<u32, Facts>, methods: &mut Counter) {
        let mut instructions = Counter::default();
        for counted in &map.counted {
            let Some(line) = counted.line else { continue };
            let facts = lines.entry(line).or_default();
            instructions += self.add_instruction(method, &counted.ordinals, facts);
            facts.outcomes.extend(self.outcomes(method, map, counted));
            facts.is_surprise |= self.took_dead_branch(method, map, counted);
        }
        if instructions.total() > 0 {
            methods.count(instructions.covered > 0);
        }
    }

    /// Credits what was inlined into the method to the lines that it came from.
    fn add_copies(&self, method: &'p Method, facts: &mut BTreeMap<&'a FileKey, BTreeMap<u32, Facts>>) -> Option<()> {
        let (reachable, code) = (self.evidence.reachable, method.code.as_ref()?);
        let map = reachable.map_of(method)?;
        let mut outcomes: BTreeMap<_, Vec<Outcome>> = BTreeMap::new();
        for (original, counted) in copies_in(reachable.program, map) {
            let (Some(file), Some(line)) = (self.evidence.counted.file_of(original), counted.line) else { continue };
            self.add_instruction(method, &counted.ordinals, facts.entry(file).or_default().entry(line).or_default());
            let copy = (file, line, code.line(counted.ordinals[0]));
            outcomes.entry(copy).or_default().extend(self.outcomes(method, map, counted));
        }
        for ((file, line, _), outcomes) in outcomes {
            facts.entry(file).or_default().entry(line).or_default().join(outcomes);
        }
        Some(())
    }

    /// `ordinals` are copies of one instruction. Returns how it counts.
    fn add_instruction(&self, method: &'p Method, ordinals: &[u32], facts: &mut Facts) -> Counter {
        let Evidence { reachable, setup, init, dismissed, .. } = *self.evidence;
        let ran_in =
            |phase: &Ran<'p>| phase.of(method).is_some_and(|run| ordinals.iter().any(|at| run.instruction(*at)));
        let among =
            |set: Option<&FixedBitSet>| set.is_some_and(|set| ordinals.iter().any(|at| set.contains(*at as usize)));
        facts.setup |= ran_in(setup);
        facts.ran_in_init |= ran_in(init);
        facts.init |= among(self.initializing.get(method));
        if ran_in(reachable.body) {
            let predicted = self.predicted.get(method);
            facts.is_surprise |=
                !among(predicted.map(|it| if self.evidence.all_passed { &it.viable } else { &it.live }));
            facts.covered += 1;
            return Counter { covered: 1, missed: 0 };
        }
        let mut missed = Vec::new();
        for point in
            reachable.position(method).into_iter().flat_map(|position| ordinals.iter().map(move |at| (position, *at)))
        {
            match dismissed.get(&point) {
                Some(dismissal) => facts.dismissal = Some(Arc::clone(dismissal)),
                None if reachable.counts(point) => missed.push(point),
                None if reachable.is_live(point) => facts.throws = true,
                None => facts.dead = facts.dead.or(Some(point)),
            }
        }
        let counter = Counter { covered: 0, missed: u32::from(!missed.is_empty()) };
        facts.missed.extend(Some(missed).filter(|missed| !missed.is_empty()));
        counter
    }

    fn took_dead_branch(&self, method: &'p Method, map: &MethodMap, counted: &Counted) -> bool {
        let Some((run, predicted)) = self.evidence.reachable.body.of(method).zip(self.predicted.get(method)) else {
            return false;
        };
        let is_dead = |edge: &u32| {
            let edge = map.edges[*edge as usize];
            edge.to.is_some_and(|to| !predicted.steps.contains(&(edge.from, to)))
        };
        counted.branches.iter().any(|edges| run.branch(edges) && edges.iter().all(is_dead))
    }

    fn outcomes(&self, method: &'p Method, map: &MethodMap, counted: &Counted) -> Vec<Outcome> {
        let Evidence { reachable, dismissed, .. } = *self.evidence;
        let is_open = |edge: &u32| {
            let edge = map.edges[*edge as usize];
            let (Some(position), Some(to)) = (reachable.position(method), edge.to) else { return false };
            !reachable.reach.is_settled
                && reachable.reach.methods[position].steps.contains(&(edge.from, to))
                && reachable.counts((position, to))
                && [edge.from, to].iter().all(|at| !dismissed.contains_key(&(position, *at)))
        };
        let outcome = |edges: &Vec<u32>| match reachable.body.of(method).is_some_and(|run| run.branch(edges)) {
            true => Outcome::Taken,
            false if edges.iter().any(is_open) => Outcome::Missed,
            false => Outcome::Excluded,
        };
        counted.branches.iter().map(outcome).collect()
    }
}
