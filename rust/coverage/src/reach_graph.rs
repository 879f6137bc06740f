//! What one property's body can reach, laid over what it ran, as one graph of instructions.

use propcov_classfile::{Class, Code, Method, Origin, Program};
use propcov_model::{CallKind, Location};
use propcov_reach::{Call, Reach, Reached, Surprise};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;
use crate::compilers::kotlin;
use crate::counted::{file_key, methods_of, placed};
use crate::jacoco::{ExecData, MethodMap, ProbeMaps, Run};

/// An instruction: the position of its method in `Reach::methods`, and its ordinal.
pub(crate) type Point = (usize, u32);

/// How control gets from one instruction to another. Returns are no steps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Flow,
    Catch,
    Call(CallKind),
}

/// Lets one walk follow each set of targets from only so many sites, which keeps it linear in the size of the code.
pub(crate) struct Quota {
    sites: usize,
    used: FxHashMap<usize, usize>,
}

impl Quota {
    /// Enough to get everywhere.
    pub(crate) const ONCE: usize = 1;
    /// For what names the sites to the user.
    pub(crate) const LISTED: usize = propcov_model::MOST_SITES_OF_WIDE_CALL;

    pub(crate) fn of(sites: usize) -> Quota {
        Quota { sites, used: FxHashMap::default() }
    }

    /// Counts a site of this set.
    pub(crate) fn allows(&mut self, set: usize) -> bool {
        let used = self.used.entry(set).or_default();
        *used += 1;
        *used <= self.sites
    }
}

/// The methods in which something ran during one phase.
#[derive(Default)]
pub(crate) struct Ran<'p> {
    pub(crate) order: Vec<&'p Method>,
    runs: FxHashMap<&'p Method, Run>,
}

impl<'p> Ran<'p> {
    pub(crate) fn read(program: &'p Program, maps: &ProbeMaps, exec: &ExecData) -> Result<Self, Error> {
        let mut ran = Ran::default();
        for name in exec.classes() {
            let (Some(map), Some(class)) = (maps.get(name), program.class(program.sym(name))) else { continue };
            let probes = exec.probes(map)?;
            for (method, map) in methods_of(class, map) {
                let run = map.run(probes);
                if (0..size(method)).any(|at| run.instruction(at)) {
                    ran.order.push(method);
                    ran.runs.insert(method, run);
                }
            }
        }
        Ok(ran)
    }

    pub(crate) fn of(&self, method: &'p Method) -> Option<&Run> {
        self.runs.get(method)
    }

    pub(crate) fn methods(&self) -> impl Iterator<Item = (&'p Method, &Run)> {
        self.order.iter().map(|method| (*method, &self.runs[method]))
    }

    /// The methods that ran an instruction which `reach` rules out.
    pub(crate) fn beyond(&self, reach: &Reach<'p>) -> Vec<Surprise<'p>> {
        let reached: FxHashMap<&Method, &Reached> =
            reach.methods.iter().map(|reached| (reached.method, reached)).collect();
        let unforeseen = |method: &&Method| {
            let is_live = |at: u32| reached.get(method).is_some_and(|reached| reached.live[at as usize]);
            (0..size(method)).any(|at| self.runs[method].instruction(at) && !is_live(at))
        };
        let surprise = |method| Surprise { method, ran: self.runs[method].instructions().clone() };
        self.order.iter().copied().filter(unforeseen).map(surprise).collect()
    }

    /// The methods that ran a live instruction from which, as `reach` has it, the property cannot pass.
    pub(crate) fn doomed(&self, reach: &Reach<'p>) -> Vec<&'p Method> {
        let ran_doomed = |reached: &&Reached<'p>| {
            let mut doomed = reached.live.difference(&reached.viable);
            self.of(reached.method).is_some_and(|run| doomed.any(|at| run.instruction(at as u32)))
        };
        reach.methods.iter().filter(ran_doomed).map(|reached| reached.method).collect()
    }
}

fn size(method: &Method) -> u32 {
    method.code.as_ref().map_or(0, |code| code.ops.len() as u32)
}

pub(crate) struct ReachGraph<'a, 'p> {
    pub(crate) program: &'p Program,
    pub(crate) maps: &'a ProbeMaps,
    pub(crate) reach: &'a Reach<'p>,
    pub(crate) body: &'a Ran<'p>,
    pub(crate) setup: Option<&'a Ran<'p>>,
    count_throw: bool,
    positions: FxHashMap<&'p Method, usize>,
    runs: Vec<Option<&'a Run>>,
    method_maps: FxHashMap<&'p Method, &'a MethodMap>,
    resumptions: Vec<Option<(u32, Vec<u32>)>>,
}

impl<'a, 'p> ReachGraph<'a, 'p> {
    pub(crate) fn new(
        program: &'p Program,
        maps: &'a ProbeMaps,
        reach: &'a Reach<'p>,
        body: &'a Ran<'p>,
        count_throw: bool,
    ) -> Self {
        let positions =
            reach.methods.iter().enumerate().map(|(position, reached)| (reached.method, position)).collect();
        let runs = reach.methods.iter().map(|reached| body.of(reached.method)).collect();
        let resumptions =
            reach.methods.iter().map(|reached| kotlin::resumptions(program, reached.method.code.as_ref()?)).collect();
        let classes: FxHashSet<_> = reach.methods.iter().map(|reached| reached.method.class).collect();
        let mapped = classes.into_iter().filter_map(|name| program.class(name).zip(maps.get(program.text(name))));
        let method_maps = mapped.flat_map(|(class, map)| methods_of(class, map)).collect();
        ReachGraph { program, maps, reach, body, setup: None, count_throw, positions, runs, method_maps, resumptions }
    }

    pub(crate) fn position(&self, method: &'p Method) -> Option<usize> {
        self.positions.get(method).copied()
    }

    pub(crate) fn method(&self, position: usize) -> &'p Method {
        self.reach.methods[position].method
    }

    pub(crate) fn class(&self, position: usize) -> Option<&'p Class> {
        self.program.class(self.method(position).class)
    }

    pub(crate) fn code(&self, position: usize) -> Option<&'p Code> {
        self.method(position).code.as_ref()
    }

    pub(crate) fn map(&self, position: usize) -> Option<&'a MethodMap> {
        self.method_maps.get(self.method(position)).copied()
    }

    pub(crate) fn map_of(&self, method: &'p Method) -> Option<&'a MethodMap> {
        if let Some(map) = self.method_maps.get(method) {
            return Some(map);
        }
        let mut methods =
            methods_of(self.program.class(method.class)?, self.maps.get(self.program.text(method.class))?);
        methods.find(|(each, _)| *each == method).map(|(_, map)| map)
    }

    pub(crate) fn entered(&self, position: usize) -> bool {
        self.runs[position].is_some()
    }

    /// Whether it is test code that has run outside the body, as a generator's does.
    pub(crate) fn ran_as_setup(&self, position: usize) -> bool {
        let method = self.method(position);
        method.origin == Origin::Test && self.setup.is_some_and(|setup| setup.of(method).is_some())
    }

    pub(crate) fn ran(&self, (position, at): Point) -> bool {
        self.runs[position].is_some_and(|run| run.instruction(at))
    }

    pub(crate) fn is_live(&self, (position, at): Point) -> bool {
        self.reach.methods[position].live.contains(at as usize)
    }

    /// Live, and not excluded as only able to throw.
    pub(crate) fn counts(&self, point @ (position, at): Point) -> bool {
        if self.count_throw { self.is_live(point) } else { self.reach.methods[position].viable.contains(at as usize) }
    }

    pub(crate) fn live_points(&self) -> impl Iterator<Item = Point> + use<'a> {
        let methods = self.reach.methods.iter().enumerate();
        methods.flat_map(|(position, reached)| reached.live.ones().map(move |at| (position, at as u32)))
    }

    pub(crate) fn successors(&self, from: Point, quota: &mut Quota) -> impl Iterator<Item = (Point, Step)> {
        let wide = self.wide_calls(from).filter(|set| quota.allows(*set));
        self.near_successors(from).chain(wide.flat_map(|set| self.targets(set)))
    }

    /// The sets of targets that an instruction calls.
    pub(crate) fn wide_calls(&self, (position, at): Point) -> impl Iterator<Item = usize> {
        self.reach.methods[position].wide_calls.range((at, 0)..(at + 1, 0)).map(|(_, set)| *set)
    }

    pub(crate) fn targets(&self, set: usize) -> impl Iterator<Item = (Point, Step)> {
        let targets = self.reach.target_sets[set].iter().map(|(callee, kind)| ((*callee, 0), Step::Call(*kind)));
        targets.filter(|(to, _)| self.is_live(*to))
    }

    /// Without those of wide calls. A suspending function goes on from where it stopped, and not from its start.
    pub(crate) fn near_successors(&self, (position, at): Point) -> impl Iterator<Item = (Point, Step)> {
        let reached = &self.reach.methods[position];
        let (switch, resumed) = self.resumptions[position].as_ref().map_or((0, &[][..]), |(at, to)| (*at, to));
        let flows = reached.steps.range((at, 0)..(at + 1, 0)).map(|(_, to)| *to);
        let flows = flows.filter(move |to| at != switch || !resumed.contains(to));
        let flows =
            flows.chain(resumed.contains(&(at + 1)).then_some(at + 1)).map(move |to| ((position, to), Step::Flow));
        let catches = reached.catches.range((at, 0)..(at + 1, 0)).map(move |(_, to)| ((position, *to), Step::Catch));
        let first = Call { at, callee: 0, kind: CallKind::Static };
        let calls = reached.calls.range(first..).take_while(move |call| call.at == at);
        flows
            .chain(catches)
            .chain(calls.map(|call| ((call.callee, 0), Step::Call(call.kind))))
            .filter(|(to, _)| self.is_live(*to))
    }

    /// An instruction that the compiler inlined from a library is placed on the last line before it that counts.
    pub(crate) fn location(&self, (position, at): Point) -> Option<Location> {
        let (class, code) = (self.class(position)?, self.code(position)?);
        let all = || self.map(position).into_iter().flat_map(|map| placed(self.program, class, map));
        let line = code.line(at)?;
        let nearest = |on_its_line: bool| {
            let fitting = all().filter(|(_, counted)| match on_its_line {
                true => code.line(counted.ordinals[0]) == Some(line),
                false => counted.ordinals[0] <= at,
            });
            fitting.min_by_key(|(_, counted)| counted.ordinals[0].abs_diff(at))
        };
        let (class, line) = match nearest(true).or_else(|| nearest(false)) {
            Some((class, counted)) => (class, counted.line.unwrap_or(line)),
            None if kotlin::is_regenerated(self.program, class) => return None,
            None => (class, line),
        };
        Some(Location { file: file_key(self.program, class), line })
    }
}
