//! Reads a failure's frames for who threw, and for where the value came from that was objected to. It goes by the
//! code of those frames, and never by the exception's class.

use std::collections::BTreeSet;

use propcov_classfile::{Arithmetic, Dispatch, Op, Operands, Origin, Program, Sym};

use crate::flow::Flow;
use crate::journal::{Failure, Frame};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Thrower {
    /// The property returned false, or an assertion of the test did not hold.
    #[default]
    Verdict,
    /// A `throw` in the project.
    Check,
    /// A library or the JDK, which the project called.
    Library,
    /// The JVM, as for a null or an index.
    Jvm,
}

/// Where the values came from that the throwing code looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Provenance {
    /// From the test, as they were.
    pub given: bool,
    /// From arithmetic in the throwing method itself.
    pub derived: bool,
    /// From what other methods of the main code worked out.
    pub computed: bool,
    /// From an earlier call into the main code, by way of the test.
    pub handed_back: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Thrown {
    pub by: Thrower,
    pub is_in_main: bool,
    pub values: Provenance,
    /// Whether the main code chose its way by the given value before, and so had accepted it.
    pub was_inspected: bool,
    /// Whether it is an `assert`, or lies in a method that takes and returns nothing and so can only check.
    pub is_self_check: bool,
}

/// One of the project's frames, with the instructions at which it may stand.
struct Level<'p> {
    flow: Flow<'p>,
    points: Vec<u32>,
    /// Whether it called the next inner level itself, and not through a library.
    calls_directly: bool,
}

struct Tracer<'a, 'p> {
    program: &'p Program,
    /// Innermost first.
    levels: &'a [Level<'p>],
    /// The level that looks at the values.
    start: usize,
    seen: BTreeSet<(usize, u32, bool)>,
    found: Provenance,
}

pub(crate) fn read(program: &Program, failure: &Failure) -> Thrown {
    let mut levels: Vec<Level> = Vec::new();
    for frame in &failure.frames {
        let Some(level) = level(program, frame, failure, levels.last()) else { break };
        levels.push(level);
    }
    let Some(first) = levels.first() else { return Thrown::default() };
    let is_in_main = first.flow.method.origin == Origin::Main;
    let makes_it = first
        .points
        .iter()
        .any(|at| matches!(first.flow.op(*at), Op::Invoke(_, it) if is_made(program, failure, it.class, it.name)));
    let by = match &failure.frames[0].callee {
        _ if failure.is_assertion && !is_in_main => return Thrown::default(),
        Some(_) => Thrower::Library,
        None if makes_it => Thrower::Check,
        None => Thrower::Jvm,
    };
    // An exception may be made by a helper, or by a lambda that a library calls. The check is then farther out.
    let is_guarded = |level: &Level| level.points.iter().any(|at| !level.flow.guards(*at).is_empty());
    let start = match by {
        Thrower::Check => (0..levels.len())
            .find(|at| is_guarded(&levels[*at]) || (*at > 0 && !levels[*at].calls_directly))
            .unwrap_or_default(),
        _ => 0,
    };
    let mut tracer = Tracer::new(program, &levels, start);
    let level = &levels[start];
    for at in &level.points {
        let is_checked_here = by == Thrower::Check && (start == 0 || level.calls_directly);
        let readers = if is_checked_here { level.flow.guards(*at) } else { vec![*at] };
        readers.into_iter().for_each(|reader| tracer.operands(start, reader, true));
    }
    let entry = levels.iter().take_while(|it| it.flow.method.origin == Origin::Main).last();
    let only_checks =
        entry.is_some_and(|it| program.text(it.flow.method.descriptor) == "()V" && it.flow.method.name != Sym::INIT);
    Thrown {
        by,
        is_in_main,
        values: tracer.found,
        was_inspected: was_inspected(program, &levels),
        is_self_check: failure.is_assertion || only_checks,
    }
}

fn is_made(program: &Program, failure: &Failure, class: Sym, method: Sym) -> bool {
    method == Sym::INIT && failure.class.as_ref() == Some(&program.binary_name(class))
}

fn level<'p>(program: &'p Program, frame: &Frame, failure: &Failure, inner: Option<&Level>) -> Option<Level<'p>> {
    let mut methods =
        program.class_named(&frame.class)?.methods.iter().filter(|it| program.text(it.name) == frame.method);
    let on_line = |code: &propcov_classfile::Code| {
        Vec::from_iter((0..code.ops.len() as u32).filter(|at| code.line(*at) == Some(frame.line)))
    };
    let flow = Flow::new(program, methods.find(|it| it.code.as_ref().is_some_and(|code| !on_line(code).is_empty()))?)?;
    let line = on_line(flow.code);
    let having = |test: &dyn Fn(&Op) -> bool| Vec::from_iter(line.iter().copied().filter(|at| test(flow.op(*at))));
    let wanted = having(&|op| match (op, &frame.callee) {
        (Op::Invoke(_, it), Some(callee)) => program.text(it.name) == callee,
        (Op::Invoke(_, it), None) => is_made(program, failure, it.class, it.name),
        _ => false,
    });
    let can_fail = |op: &Op| {
        matches!(op, Op::GetField(_) | Op::PutField(_) | Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::ArrayLength)
            || matches!(op, Op::NewArray(..) | Op::Cast(_) | Op::Invoke(..))
            || matches!(op, Op::Arithmetic(_, Arithmetic::Divide | Arithmetic::Remainder))
    };
    let is_inner = |inner: &Level| frame.callee.as_deref() == Some(program.text(inner.flow.method.name));
    let calls_directly = !wanted.is_empty() && inner.is_some_and(is_inner);
    let points = if wanted.is_empty() { having(&can_fail) } else { wanted };
    Some(Level { flow, points, calls_directly })
}

/// Checks that throw, and tests for null, only refuse.
fn was_inspected(program: &Program, levels: &[Level]) -> bool {
    let main = levels.iter().enumerate().take_while(|(_, it)| it.flow.method.origin == Origin::Main);
    main.into_iter().any(|(index, Level { flow, points, .. })| {
        (0..points.first().copied().unwrap_or_default()).any(|at| {
            let chooses = matches!(flow.op(at), Op::Switch(_) | Op::If(Operands::IntAndZero | Operands::Ints, ..));
            let is_guard = || flow.code.successors(at).any(|to| flow.throws(to));
            let is_text = |at: u32| matches!(flow.op(at), Op::Invoke(_, it) if it.class == Sym::STRING);
            let mut tracer = Tracer::new(program, levels, index);
            // A choice by an enum's constant or a flag is about another argument than the number or text that is refused.
            let is_value =
                || flow.operands(at).into_iter().any(is_text) || matches!(flow.op(at), Op::If(Operands::Ints, ..));
            chooses && !is_guard() && is_value() && {
                tracer.operands(index, at, true);
                tracer.found.given
            }
        })
    })
}

impl<'a, 'p> Tracer<'a, 'p> {
    fn new(program: &'p Program, levels: &'a [Level<'p>], start: usize) -> Self {
        Tracer { program, levels, start, seen: BTreeSet::new(), found: Provenance::default() }
    }

    fn operands(&mut self, level: usize, at: u32, is_plain: bool) {
        let flow = &self.levels[level].flow;
        flow.operands(at).into_iter().for_each(|producer| self.value(level, producer, is_plain));
    }

    /// Follows what an instruction pushed back to its source. `is_plain` says that it is used as it is.
    fn value(&mut self, level: usize, at: u32, is_plain: bool) {
        if !self.seen.insert((level, at, is_plain)) {
            return;
        }
        let (program, flow) = (self.program, &self.levels[level].flow);
        let is_main = flow.method.origin == Origin::Main;
        let is_of_main = |class: Sym| program.class(class).is_some_and(|it| it.origin == Origin::Main);
        match flow.op(at) {
            Op::Load(..) => self.variable(level, at, is_plain),
            // A truth value that is handed to a checker stands for its condition.
            Op::Push(_) if is_truth(flow, at) => {
                flow.guards(at).into_iter().for_each(|guard| self.operands(level, guard, is_plain));
            }
            Op::Invoke(_, callee) if is_of_main(callee.class) && !is_main => self.found.handed_back = true,
            Op::Invoke(dispatch, callee) if is_of_main(callee.class) => {
                let is_accessor =
                    *dispatch != Dispatch::Static && program.signature(callee.descriptor).types.is_empty();
                let is_own = flow.operands(at).iter().any(|it| self.is_own_state(level, *it));
                if is_accessor && !is_own { self.operands(level, at, is_plain) } else { self.found.computed = true }
            }
            Op::Arithmetic(..) | Op::Negate(_) if is_main && level == self.start => {
                self.found.derived = true;
                self.operands(level, at, false);
            }
            Op::Arithmetic(..) | Op::Negate(_) if is_main => self.found.computed = true,
            Op::ArrayLoad(_) if is_main => {
                flow.operand(at, 0).into_iter().for_each(|array| self.value(level, array, is_plain));
            }
            Op::New(_) | Op::NewArray(..) | Op::GetField(_) if !is_main => self.found.given |= is_plain,
            _ => self.operands(level, at, is_plain),
        }
    }

    fn variable(&mut self, level: usize, load: u32, is_plain: bool) {
        let flow = &self.levels[level].flow;
        flow.stores(load).into_iter().for_each(|store| self.operands(level, store, is_plain));
        let Some(slot) = flow.parameter(load).filter(|slot| *slot > 0 || flow.method.access.is_static()) else {
            return;
        };
        match self.levels.get(level + 1).filter(|it| it.calls_directly) {
            Some(caller) => {
                let arguments = caller.points.iter().flat_map(|call| caller.flow.operand(*call, slot));
                arguments.for_each(|argument| self.value(level + 1, argument, is_plain));
            }
            None => self.found.given |= is_plain,
        }
    }

    /// Whether it is the method's receiver, or one of its fields.
    fn is_own_state(&self, level: usize, at: u32) -> bool {
        let flow = &self.levels[level].flow;
        match flow.op(at) {
            Op::GetField(_) => flow.operands(at).iter().any(|it| self.is_own_state(level, *it)),
            _ => flow.parameter(at) == Some(0) && !flow.method.access.is_static(),
        }
    }
}

/// Whether a constant is one of the two that a condition used as a value chooses between.
fn is_truth(flow: &Flow, at: u32) -> bool {
    let is_goto =
        |at: Option<u32>| at.and_then(|at| flow.code.ops.get(at as usize)).is_some_and(|op| matches!(op, Op::Goto(_)));
    is_goto(Some(at + 1)) || is_goto(at.checked_sub(1))
}
