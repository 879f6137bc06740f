//! Finds the live instructions from which the property can still pass. From the rest it throws, fails an assertion or
//! returns false.
//!
//! It works forwards to learn what each activation lets escape, then backwards from the property's return: an
//! instruction is viable if it leads to a return that a caller can use, or throws what a viable handler catches.

mod truth;

use std::collections::VecDeque;

use crate::harness::Harness;
use crate::{Analyser, stack};
use fixedbitset::FixedBitSet;
use propcov_classfile::{Code, Constant, Handler, Kind, Method, Op, Sym, Type};
use propcov_model::CallKind;
use rustc_hash::FxHashMap;
use truth::{Place, successors};

use crate::flow::{Activation, Continuation, Edge, Flow, Thrown};

/// Exceptions, as positions in `Solver::thrown`.
type Exceptions = FixedBitSet;

/// How an instruction can lead to a normal end. A handler that only throws its exception again recovers from nothing,
/// even when a later one does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    None,
    ByRethrowing,
    Recovers,
}

/// The ends of an activation after which some caller can pass.
#[derive(Clone)]
struct Wanted {
    /// A return of false, and of true. They are the same for any other type.
    returns: [bool; 2],
    exceptions: Exceptions,
}

struct Solver<'a, 'p> {
    analyser: &'a Analyser<'p>,
    flow: &'a Flow<'p>,
    thrown: FxHashMap<Thrown, usize>,
    /// By a handler's class: what it may catch, and what it surely does.
    caught_by: FxHashMap<Option<Sym>, (Exceptions, Exceptions)>,
    escapes: Vec<Exceptions>,
    wanted: Vec<Wanted>,
}

#[derive(Clone, Default)]
pub(crate) struct Viability {
    pub(crate) instructions: FixedBitSet,
    /// The instructions that can throw into a handler, each with that handler's first instruction.
    pub(crate) catches: Vec<(u32, u32)>,
}

/// For each activation in `body`, by its index in the flow. The property can pass however a method in `recovering` ends.
pub(crate) fn viable<'p>(
    analyser: &Analyser<'p>,
    harness: &Harness,
    flow: &Flow<'p>,
    body: &[usize],
    recovering: &[&'p Method],
) -> Vec<Viability> {
    let mut solver = Solver::new(analyser, flow, body);
    solver.find_escapes(body);
    let mut viable = vec![Viability::default(); flow.activations.len()];
    for root in &flow.roots {
        solver.wanted[*root].returns = [!harness.must_hold || *root != flow.roots[0], true];
    }
    let is_subtype = |class, of| analyser.program.is_subtype(class, of);
    for (thrown, position) in &solver.thrown {
        let fits =
            |class: &Sym| is_subtype(thrown.class, *class) || (!thrown.exact && is_subtype(*class, thrown.class));
        solver.wanted[flow.roots[0]].exceptions.set(*position, harness.expected.iter().any(fits));
    }
    let is_recovering = |index: &usize| flow.activations[*index].method.is_some_and(|it| recovering.contains(&it));
    let recovering: Vec<usize> = body.iter().copied().filter(is_recovering).collect();
    for index in &recovering {
        solver.wanted[*index].returns = [true; 2];
        solver.wanted[*index].exceptions.insert_range(..);
    }
    let mut queue = Queue::of(flow.roots.iter().chain(&recovering).copied(), flow);
    while let Some(index) = queue.pop() {
        let activation = &flow.activations[index];
        let prospects = code_of(activation).map(|code| solver.prospects(index, code)).unwrap_or_default();
        for edge in &activation.calls {
            let Wanted { returns, exceptions } = solver.wanted_of_call(index, edge, &prospects);
            let wanted = &mut solver.wanted[edge.callee];
            let returns = [0, 1].map(|truth| returns[truth] || wanted.returns[truth]);
            if returns != wanted.returns || !exceptions.is_subset(&wanted.exceptions) {
                wanted.returns = returns;
                wanted.exceptions.union_with(&exceptions);
                queue.push(edge.callee);
            }
        }
        viable[index].instructions = (0..prospects.len()).filter(|at| prospects[*at] != Prospect::None).collect();
    }
    body.iter().for_each(|index| viable[*index].catches = solver.catches(*index));
    viable
}

fn code_of<'p>(activation: &Activation<'p>) -> Option<&'p Code> {
    activation.method?.code.as_ref()
}

/// Whether the instruction throws the variable in which a handler stored its exception.
fn is_rethrow(code: &Code, at: u32) -> bool {
    let Some(Op::Load(Kind::Reference, slot)) = at.checked_sub(1).map(|before| &code.ops[before as usize]) else {
        return false;
    };
    let stores_there =
        |handler: &Handler| matches!(code.ops[handler.target as usize], Op::Store(_, into) if into == *slot);
    matches!(code.ops[at as usize], Op::Throw) && code.handlers.iter().any(stores_there)
}

impl<'a, 'p> Solver<'a, 'p> {
    fn new(analyser: &'a Analyser<'p>, flow: &'a Flow<'p>, body: &[usize]) -> Self {
        let program = analyser.program;
        let activations = || body.iter().map(|index| &flow.activations[*index]);
        let mut thrown = FxHashMap::default();
        for (_, exception) in activations().flat_map(|activation| &activation.raises) {
            let next = thrown.len();
            thrown.entry(*exception).or_insert(next);
        }
        let none = Exceptions::with_capacity(thrown.len());
        let mut caught_by = FxHashMap::default();
        for handler in activations().filter_map(code_of).flat_map(|code| &code.handlers) {
            caught_by.entry(handler.class).or_insert_with(|| {
                let class = handler.class.unwrap_or(Sym::THROWABLE);
                let (mut maybe, mut surely) = (none.clone(), none.clone());
                for (exception, position) in &thrown {
                    surely.set(*position, program.is_subtype(exception.class, class));
                    maybe.set(
                        *position,
                        surely[*position] || (!exception.exact && program.is_subtype(class, exception.class)),
                    );
                }
                (maybe, surely)
            });
        }
        let count = flow.activations.len();
        let wanted = vec![Wanted { returns: [false; 2], exceptions: none.clone() }; count];
        Solver { analyser, flow, thrown, caught_by, escapes: vec![none; count], wanted }
    }

    /// What each instruction of an activation can throw, itself or through its callees.
    fn throwing(&self, index: usize) -> FxHashMap<u32, Exceptions> {
        let activation = &self.flow.activations[index];
        let mut throwing: FxHashMap<u32, Exceptions> = FxHashMap::default();
        let none = || Exceptions::with_capacity(self.thrown.len());
        for (at, exception) in &activation.raises {
            throwing.entry(*at).or_insert_with(none).insert(self.thrown[exception]);
        }
        for edge in activation.calls.iter().filter(|edge| !self.escapes[edge.callee].is_clear()) {
            throwing.entry(edge.at).or_insert_with(none).union_with(&self.escapes[edge.callee]);
        }
        throwing
    }

    /// Whether the property can pass after something that the instruction throws, itself or through its callees.
    fn recovers_at(&self, index: usize, at: u32, recoverable: &Exceptions) -> bool {
        let activation = &self.flow.activations[index];
        !recoverable.is_clear()
            && (activation.raises.iter().any(|(own, thrown)| *own == at && recoverable[self.thrown[thrown]])
                || activation
                    .calls
                    .iter()
                    .any(|edge| edge.at == at && !self.escapes[edge.callee].is_disjoint(recoverable)))
    }

    /// Whether it can pass after the instruction's own assertion has failed.
    fn survives_failure(&self, index: usize, at: u32, recoverable: &Exceptions) -> bool {
        let program = self.analyser.program;
        let raised = self.flow.activations[index].raises.iter().filter(|(own, _)| *own == at);
        let mut failures =
            raised.filter(|(_, thrown)| program.text(thrown.class) == "java/lang/AssertionError").peekable();
        !recoverable.is_clear()
            && (failures.peek().is_none() || failures.any(|(_, thrown)| recoverable[self.thrown[thrown]]))
    }

    fn catches(&self, index: usize) -> Vec<(u32, u32)> {
        let Some(code) = code_of(&self.flow.activations[index]).filter(|code| !code.handlers.is_empty()) else {
            return Vec::new();
        };
        let mut catches = Vec::new();
        for (at, mut exceptions) in self.throwing(index) {
            for handler in code.handlers_at(at) {
                let (maybe, surely) = &self.caught_by[&handler.class];
                catches.extend((!exceptions.is_disjoint(maybe)).then_some((at, handler.target)));
                exceptions.difference_with(surely);
            }
        }
        catches
    }

    fn find_escapes(&mut self, body: &[usize]) {
        let mut callers = vec![Vec::new(); self.flow.activations.len()];
        for caller in body {
            self.flow.activations[*caller].calls.iter().for_each(|edge| callers[edge.callee].push(*caller));
        }
        let mut queue = Queue::of(body.iter().rev().copied(), self.flow);
        while let Some(index) = queue.pop() {
            let mut escapes = self.escapes[index].clone();
            for (at, mut exceptions) in self.throwing(index) {
                for handler in code_of(&self.flow.activations[index]).into_iter().flat_map(|code| code.handlers_at(at))
                {
                    exceptions.difference_with(&self.caught_by[&handler.class].1);
                }
                escapes.union_with(&exceptions);
            }
            if escapes != self.escapes[index] {
                self.escapes[index] = escapes;
                callers[index].iter().for_each(|caller| queue.push(*caller));
            }
        }
    }

    /// The exceptions after which, thrown at this instruction, the property can still end normally.
    fn recoverable(&self, index: usize, code: &Code, at: u32, prospects: &[Prospect]) -> Exceptions {
        let mut recoverable = self.wanted[index].exceptions.clone();
        for handler in code.handlers.iter().rev().filter(|handler| (handler.start..handler.end).contains(&at)) {
            let (maybe, surely) = &self.caught_by[&handler.class];
            match prospects[handler.target as usize] {
                Prospect::Recovers => recoverable.union_with(maybe),
                Prospect::ByRethrowing => {}
                Prospect::None => recoverable.difference_with(surely),
            }
        }
        recoverable
    }

    fn prospects(&self, index: usize, code: &Code) -> Vec<Prospect> {
        let activation = &self.flow.activations[index];
        let can_recover = !code.handlers.is_empty() || !self.wanted[index].exceptions.is_clear();
        let throwing = if can_recover { self.throwing(index) } else { FxHashMap::default() };
        let prospects = self.work_backwards(index, code, &throwing, &FixedBitSet::new());
        let place = Place { index, prospects: Some(&prospects), helpers: 0 };
        let fails = |at: &usize| match code.ops[*at] {
            Op::Push(Constant::Int(truth @ (0 | 1))) => {
                prospects[*at] != Prospect::None && !self.passes_with(place, *at as u32 + 1, truth == 1)
            }
            _ => false,
        };
        let failing: FixedBitSet = activation.live.ones().filter(fails).collect();
        if failing.is_clear() {
            return prospects;
        }
        let prospects = self.work_backwards(index, code, &throwing, &failing);
        // What comes after a failing constant may be viable only by way of another.
        let (mut kept, mut open) = (vec![Prospect::None; code.ops.len()], vec![0]);
        while let Some(at) = open.pop() {
            if std::mem::replace(&mut kept[at as usize], prospects[at as usize]) != prospects[at as usize] {
                open.extend(successors(activation, at).chain(code.handlers_at(at).map(|handler| handler.target)));
            }
        }
        kept
    }

    /// `failing` are instructions that lead nowhere.
    fn work_backwards(
        &self,
        index: usize,
        code: &Code,
        throwing: &FxHashMap<u32, Exceptions>,
        failing: &FixedBitSet,
    ) -> Vec<Prospect> {
        let activation = &self.flow.activations[index];
        let mut prospects = vec![Prospect::None; code.ops.len()];
        loop {
            let before = prospects.clone();
            for at in activation.live.ones().rev().filter(|at| !failing.contains(*at)) {
                let mut best =
                    successors(activation, at as u32).fold(prospects[at], |best, to| best.max(prospects[to as usize]));
                if matches!(code.ops[at], Op::Return(_)) && self.wanted[index].returns.contains(&true) {
                    best = Prospect::Recovers;
                }
                if let Some(exceptions) = throwing.get(&(at as u32)).filter(|_| best != Prospect::Recovers)
                    && !exceptions.is_disjoint(&self.recoverable(index, code, at as u32, &prospects))
                {
                    best = if is_rethrow(code, at as u32) { Prospect::ByRethrowing } else { Prospect::Recovers };
                }
                prospects[at] = best;
            }
            if prospects == before {
                return prospects;
            }
        }
    }

    fn wanted_of_call(&self, index: usize, edge: &Edge, prospects: &[Prospect]) -> Wanted {
        let (activation, at) = (&self.flow.activations[index], edge.at);
        let is_viable = prospects.get(at as usize).is_some_and(|prospect| *prospect != Prospect::None);
        let Wanted { returns: after, mut exceptions } = match code_of(activation) {
            None => self.wanted[index].clone(),
            Some(code) => {
                let goes_on =
                    is_viable && activation.falls[at as usize] && prospects[at as usize + 1] != Prospect::None;
                let may_be_truth = match stack::effect(self.analyser.program, &code.ops[at as usize]).1 {
                    Type::Class(class, _) if edge.kind != CallKind::Lambda => {
                        self.analyser.program.text(class) == "java/lang/Boolean"
                    }
                    ty => matches!(ty, Type::Primitive(b'Z') | Type::Class(..)),
                };
                let place = Place { index, prospects: Some(prospects), helpers: 0 };
                let returns =
                    [false, true].map(|truth| goes_on && (!may_be_truth || self.passes_with(place, at + 1, truth)));
                Wanted { returns, exceptions: self.recoverable(index, code, at, prospects) }
            }
        };
        let (goes_on, recovers) = (after.contains(&true), || self.survives_failure(index, at, &exceptions));
        let returns = match edge.continuation {
            Continuation::Ordinary if edge.is_direct() => after,
            Continuation::Ordinary => [goes_on; 2],
            Continuation::Conjunct => [after[0], goes_on],
            Continuation::MustHold => [recovers(), goes_on || recovers()],
            Continuation::Fails if recovers() => [true; 2],
            Continuation::Fails => {
                exceptions.clear();
                [false; 2]
            }
            Continuation::Caught => {
                // Modelled code may throw something else after a callback has returned.
                exceptions.set_range(.., goes_on || is_viable);
                [goes_on || is_viable; 2]
            }
        };
        Wanted { returns, exceptions }
    }
}

/// A work list that holds each activation once.
struct Queue {
    order: VecDeque<usize>,
    queued: FixedBitSet,
}

impl Queue {
    fn of(indexes: impl Iterator<Item = usize>, flow: &Flow) -> Queue {
        let mut queue = Queue { order: VecDeque::new(), queued: FixedBitSet::with_capacity(flow.activations.len()) };
        indexes.for_each(|index| queue.push(index));
        queue
    }

    fn push(&mut self, index: usize) {
        if !self.queued.put(index) {
            self.order.push_back(index);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        self.order.pop_front().inspect(|index| self.queued.remove(*index))
    }
}
