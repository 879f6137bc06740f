//! Decides what the runner watches in a module, and what each property's search aims at.
//!
//! A probe is an instruction whose running is noted: each start of a block or line in a reached method, and the entry
//! of every other method of the project, which shows when the analysis was wrong. A target is a probe where an opening
//! ends. A site is a comparison, and a condition is the outcome of a site that leads to a target or to a `throw`.

use std::collections::{BTreeMap, BTreeSet};

use propcov_classfile::{Code, Constant, Dispatch, Method, Op, Operands, Origin, Program, Relation, Sym};
use propcov_coverage::{Opening, Openings, file_key};
use propcov_model::{GapKind, Location};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Subject;
use crate::flow::ends_in_throw;

/// Of each sort. Those nearest to the property are kept.
const MAX_CONSTANTS: usize = 400;
const MAX_STRING: usize = 200;
const TEXT_TESTS: [&str; 6] = ["equals", "equalsIgnoreCase", "contentEquals", "startsWith", "endsWith", "contains"];

pub(crate) type Instruction<'p> = (&'p Method, u32);

/// Ids by ordinal.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct InMethod {
    /// The arithmetic of tests is watched for values that it loses.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_test: bool,
    probes: BTreeMap<u32, usize>,
    sites: BTreeMap<u32, usize>,
}

/// For all properties of a module, since they share JVMs.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Watched<'p> {
    /// By internal class name, then by method name and descriptor.
    classes: BTreeMap<&'p str, BTreeMap<String, InMethod>>,
    /// The classes that the properties can reach. A JVM that has loaded them earlier weaves them again.
    reached: BTreeSet<&'p str>,
    probes: usize,
    sites: usize,
    outside_main: Vec<usize>,
    /// By binary name: the class and those that extend it.
    subtypes: BTreeMap<String, Vec<String>>,
    /// Only in a search for kills.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<serde_json::Value>,
    /// By probe.
    #[serde(skip)]
    pub instructions: Vec<Instruction<'p>>,
    #[serde(skip)]
    pub probe_at: FxHashMap<Instruction<'p>, usize>,
    /// By the jump or switch that the site decides.
    #[serde(skip)]
    pub site_of: FxHashMap<Instruction<'p>, usize>,
}

#[derive(Serialize)]
struct Condition {
    site: usize,
    target: usize,
    /// Of `<`, `=` and `>`, those that may stand between the left operand and the right one plus `offset`.
    relation: &'static str,
    offset: i32,
}

/// One gap of a short search, which ends when a passing try runs any of its lines.
#[derive(Serialize)]
struct Wanted {
    /// The probes on the lines behind it that no property covers.
    lines: Vec<usize>,
    /// The targets on the way there.
    ways: Vec<usize>,
}

/// For one property.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Guidance<'p> {
    conditions: Vec<Condition>,
    pub targets: Vec<usize>,
    /// If there are any, they take the place of the targets.
    gaps: Vec<Wanted>,
    /// The probes that the analysis found a way to, and on from there to a pass.
    pub live: BTreeSet<usize>,
    /// What `KillSearch.java` reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kill_search: Option<serde_json::Value>,
    numbers: Vec<String>,
    strings: Vec<&'p str>,
}

impl<'p> Watched<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        let mut watched = Watched::default();
        for class in program.project_classes() {
            watched.classes.entry(program.text(class.name)).or_default();
            for method in class.methods.iter().filter(|it| it.code.is_some() && program.text(it.name) != "<clinit>") {
                watched.probe(program, (method, 0));
            }
            let subtypes = program.project_subtypes(class.name).map(|subtype| program.binary_name(subtype.name));
            watched.subtypes.insert(program.binary_name(class.name), subtypes.collect());
        }
        watched
    }

    /// Watches what one more property can reach. Call [`Self::live_probes`] once all are added.
    pub(crate) fn add(&mut self, program: &'p Program, subject: &Subject<'_, 'p>) -> Guidance<'p> {
        let (mut guidance, openings) = (Guidance::default(), &subject.openings);
        let is_on_way = |opening: &Opening, gap: usize| {
            let behind = subject.result.coverage.gaps[gap].behind.get(&opening.at.file);
            opening.gap.map_or(behind.is_some_and(|it| it.contains(&opening.at.line)), |own| own == gap)
        };
        for opening in &openings.openings {
            let target = self.probe(program, opening.to);
            self.reached.insert(program.text(opening.to.0.class));
            if subject.only.as_ref().is_some_and(|gaps| !gaps.keys().any(|gap| is_on_way(opening, *gap))) {
                continue;
            }
            if !guidance.targets.contains(&target) {
                guidance.targets.push(target);
            }
            if opening.kind == GapKind::Branch {
                guidance.conditions.extend(self.conditions(program, opening.from, opening.to.1));
            }
        }
        let mut probes_on: BTreeMap<Location, Vec<usize>> = BTreeMap::new();
        for reached in &openings.reach.methods {
            let Some(code) = &reached.method.code else { continue };
            self.reached.insert(program.text(reached.method.class));
            let file = program.class(reached.method.class).map(|class| file_key(program, class));
            for ordinal in starts(code, reached.method.origin) {
                let probe = self.probe(program, (reached.method, ordinal));
                if let Some((file, line)) = file.as_ref().filter(|_| subject.only.is_some()).zip(code.line(ordinal)) {
                    probes_on.entry(Location { file: file.clone(), line }).or_default().push(probe);
                }
            }
            for at in reached.live.ones() {
                guidance.take_constants(program, &code.ops[at]);
                if subject.only.is_none() && matches!(code.ops[at], Op::If(..) | Op::Switch(_)) {
                    for to in code.successors(at as u32).filter(|to| ends_in_throw(code, *to)) {
                        guidance.conditions.extend(self.conditions(program, (reached.method, at as u32), to));
                    }
                }
            }
        }
        for (gap, uncovered) in subject.only.iter().flatten() {
            let lines = uncovered.iter().filter_map(|at| probes_on.get(at)).flatten().copied().collect();
            let ways = openings
                .openings
                .iter()
                .filter(|opening| is_on_way(opening, *gap))
                .map(|opening| self.probe_at[&opening.to]);
            guidance.gaps.push(Wanted { lines, ways: ways.collect() });
        }
        guidance
    }

    /// Other properties' targets add probes to methods that this one reaches.
    pub(crate) fn live_probes(&self, openings: &Openings<'p>) -> BTreeSet<usize> {
        let live = openings.reach.methods.iter().flat_map(|it| it.viable.ones().map(|at| (it.method, at as u32)));
        live.chain(openings.openings.iter().map(|opening| opening.to))
            .filter_map(|it| self.probe_at.get(&it).copied())
            .collect()
    }

    /// A new probe that the runner hits by itself, for something that happens at this instruction.
    pub(crate) fn signal(&mut self, at: Instruction<'p>) -> usize {
        self.instructions.push(at);
        self.probes += 1;
        self.probes - 1
    }

    /// Makes such a probe a gap of a short search. `infection` is a jump, with the outcome of its comparison that leads there.
    pub(crate) fn seek(
        &mut self,
        program: &'p Program,
        guidance: &mut Guidance<'p>,
        target: usize,
        infection: Option<(Instruction<'p>, &'static str, i32)>,
    ) {
        guidance.gaps.push(Wanted { lines: vec![target], ways: vec![target] });
        let Some((jump @ (method, from), relation, offset)) = infection else { return };
        if let Some((ordinal, _)) = method.code.as_ref().and_then(|code| comparison(program, code, from, from + 1)) {
            let site = *self.site_of.entry(jump).or_insert(self.sites);
            self.sites = self.site_of.len();
            self.in_method(program, method).sites.insert(ordinal, site);
            guidance.conditions.push(Condition { site, target, relation, offset });
        }
    }

    fn in_method(&mut self, program: &'p Program, method: &Method) -> &mut InMethod {
        let name = format!("{}{}", program.text(method.name), program.text(method.descriptor));
        let new = || InMethod { is_test: method.origin == Origin::Test, ..InMethod::default() };
        self.classes.entry(program.text(method.class)).or_default().entry(name).or_insert_with(new)
    }

    fn probe(&mut self, program: &'p Program, instruction @ (method, ordinal): Instruction<'p>) -> usize {
        if let Some(known) = self.probe_at.get(&instruction) {
            return *known;
        }
        let probe = self.probes;
        self.probes += 1;
        self.instructions.push(instruction);
        self.probe_at.insert(instruction, probe);
        self.in_method(program, method).probes.insert(ordinal, probe);
        if method.origin != Origin::Main {
            self.outside_main.push(probe);
        }
        probe
    }

    fn conditions(&mut self, program: &'p Program, jump @ (method, from): Instruction<'p>, to: u32) -> Vec<Condition> {
        let found = method.code.as_ref().and_then(|code| comparison(program, code, from, to));
        let Some((ordinal, outcomes)) = found else { return Vec::new() };
        let target = self.probe(program, (method, to));
        let site = *self.site_of.entry(jump).or_insert(self.sites);
        self.sites = self.site_of.len();
        self.in_method(program, method).sites.insert(ordinal, site);
        outcomes.into_iter().map(|(relation, offset)| Condition { site, target, relation, offset }).collect()
    }
}

impl<'p> Guidance<'p> {
    fn take_constants(&mut self, program: &'p Program, op: &Op) {
        let numbers = match op {
            Op::Push(Constant::Int(number)) => vec![number.to_string()],
            Op::Push(Constant::Long(number)) => vec![number.to_string()],
            Op::Push(Constant::Float(number)) if number.is_finite() => vec![format!("{number:?}")],
            Op::Push(Constant::Double(number)) if number.is_finite() => vec![format!("{number:?}")],
            Op::Switch(switch) => switch.cases.iter().map(|(case, _)| case.to_string()).collect(),
            Op::Push(Constant::String(text)) if program.text(*text).len() <= MAX_STRING => {
                return keep(&mut self.strings, program.text(*text));
            }
            _ => return,
        };
        numbers.into_iter().for_each(|number| keep(&mut self.numbers, number));
    }
}

fn keep<T: PartialEq>(constants: &mut Vec<T>, constant: T) {
    if constants.len() < MAX_CONSTANTS && !constants.contains(&constant) {
        constants.push(constant);
    }
}

/// Where a block or a line starts. In a test also where it returns, which shows whether the call before that threw.
fn starts(code: &Code, origin: Origin) -> BTreeSet<u32> {
    let size = code.ops.len() as u32;
    let mut starts: BTreeSet<u32> = code.handlers.iter().map(|handler| handler.target).chain([0]).collect();
    for at in 0..size {
        starts.extend((origin == Origin::Test && matches!(code.ops[at as usize], Op::Return(_))).then_some(at));
        let jumps = code.jump_targets(at);
        let breaks = !jumps.is_empty() || !code.ops[at as usize].falls_through() || code.line(at) != code.line(at + 1);
        starts.extend(jumps.into_iter().chain((breaks && at + 1 < size).then_some(at + 1)));
    }
    starts
}

/// The instruction that compares for the jump at `from`, and the outcomes with which that goes to `to`.
fn comparison(program: &Program, code: &Code, from: u32, to: u32) -> Option<(u32, Vec<(&'static str, i32)>)> {
    let (operands, relation) = match &code.ops[from as usize] {
        Op::Switch(switch) => {
            let cases = switch.cases.iter().filter(|(_, target)| *target == to);
            return Some((from, cases.map(|(case, _)| ("=", *case)).collect()));
        }
        Op::If(operands, relation, target) => (*operands, if *target == to { *relation } else { relation.negated() }),
        _ => return None,
    };
    let signs = relation.signs();
    match (operands, from.checked_sub(1).map(|before| &code.ops[before as usize])) {
        (Operands::IntAndZero, Some(Op::Compare(..))) => Some((from - 1, vec![(signs, 0)])),
        (Operands::IntAndZero, Some(op)) if compares_objects(program, op) => {
            // The runner measures how far apart they are, and the call is true at no distance.
            Some((from - 1, vec![(if relation == Relation::Equal { "<>" } else { "=" }, 0)]))
        }
        (Operands::IntAndZero | Operands::Ints, _) => Some((from, vec![(signs, 0)])),
        _ => None,
    }
}

/// Whether it is a call that tests two references against each other.
fn compares_objects(program: &Program, op: &Op) -> bool {
    let Op::Invoke(dispatch, callee) = op else { return false };
    let (name, parameters) = (program.text(callee.name), &program.signature(callee.descriptor).types);
    let is_test = name == "equals" || (callee.class == Sym::STRING && TEXT_TESTS.contains(&name));
    is_test
        && parameters.len() + usize::from(*dispatch != Dispatch::Static) == 2
        && parameters.iter().all(|parameter| parameter.class().is_some())
}
