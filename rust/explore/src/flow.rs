//! Says where the operands of a method's instructions come from. It reads one method, in the order of its code, which
//! is exact for what compilers write.

use std::collections::{BTreeMap, BTreeSet};

use propcov_classfile::{Code, Method, Op, Program};
use propcov_reach::stack_effect;

/// The instructions that may have pushed one slot of the stack.
type Producers = BTreeSet<u32>;

pub(crate) struct Flow<'p> {
    pub method: &'p Method,
    pub code: &'p Code,
    /// By instruction, and then by the slot that it pops, deepest first.
    operands: Vec<Vec<Producers>>,
    parameter_slots: usize,
    joins: BTreeSet<u32>,
}

impl<'p> Flow<'p> {
    pub(crate) fn new(program: &Program, method: &'p Method) -> Option<Self> {
        let code = method.code.as_ref()?;
        let mut arriving: BTreeMap<u32, Vec<Producers>> =
            code.handlers.iter().map(|it| (it.target, vec![Producers::new()])).collect();
        let (mut stack, mut operands) = (Vec::<Producers>::new(), Vec::new());
        for (at, op) in (0..).zip(&code.ops) {
            arriving.get(&at).into_iter().for_each(|other| unite(&mut stack, other));
            let (pops, result) = stack_effect(program, op);
            let mut popped = vec![Producers::new(); pops.saturating_sub(stack.len())];
            popped.extend(stack.drain(stack.len().saturating_sub(pops)..));
            match op {
                Op::Shuffle(shuffle) => stack.extend(shuffle.pattern().1.iter().map(|index| popped[*index].clone())),
                _ => stack.extend(std::iter::repeat_n(Producers::from([at]), result.slots())),
            }
            code.jump_targets(at).into_iter().for_each(|to| unite(arriving.entry(to).or_default(), &stack));
            if !op.falls_through() {
                stack.clear();
            }
            operands.push(popped);
        }
        let own: usize = program.signature(method.descriptor).types.iter().map(|it| it.slots()).sum();
        let parameter_slots = own + usize::from(!method.access.is_static());
        Some(Flow { method, code, operands, parameter_slots, joins: arriving.into_keys().collect() })
    }

    pub(crate) fn op(&self, at: u32) -> &'p Op {
        &self.code.ops[at as usize]
    }

    /// What pushed one slot of an instruction's operands. A call's slots are numbered as its callee's parameters are.
    pub(crate) fn operand(&self, at: u32, slot: usize) -> Vec<u32> {
        self.operands[at as usize].get(slot).into_iter().flatten().copied().collect()
    }

    pub(crate) fn operands(&self, at: u32) -> Vec<u32> {
        Vec::from_iter(BTreeSet::from_iter(self.operands[at as usize].iter().flatten().copied()))
    }

    /// The slot of the parameter that a load may read. The receiver's is 0.
    pub(crate) fn parameter(&self, load: u32) -> Option<usize> {
        let Op::Load(_, slot) = self.op(load) else { return None };
        Some(usize::from(*slot)).filter(|slot| *slot < self.parameter_slots)
    }

    /// The stores and increments whose value a load may read.
    pub(crate) fn stores(&self, load: u32) -> Vec<u32> {
        let Op::Load(_, slot) = self.op(load) else { return Vec::new() };
        let name = |at| self.code.local(*slot, at).map(|local| local.name);
        let writes = |at: &u32| {
            matches!(self.op(*at), Op::Store(_, own) | Op::Increment(own, _) if own == slot)
                && name(at + 1).is_none_or(|it| Some(it) == name(load))
        };
        (0..self.code.ops.len() as u32).filter(writes).collect()
    }

    /// The jumps and switches that lead straight into an instruction's block.
    pub(crate) fn guards(&self, at: u32) -> Vec<u32> {
        let ends = |at: u32| !self.op(at).falls_through() || matches!(self.op(at), Op::If(..));
        let start = (1..=at).rev().find(|at| self.joins.contains(at) || ends(at - 1)).unwrap_or(0);
        let decides = |from: &u32| {
            matches!(self.op(*from), Op::If(..) | Op::Switch(_)) && self.code.successors(*from).any(|to| to == start)
        };
        (0..self.code.ops.len() as u32).filter(decides).collect()
    }

    /// Whether the instruction's block ends by throwing.
    pub(crate) fn throws(&self, at: u32) -> bool {
        ends_in_throw(self.code, at)
    }
}

fn unite(stack: &mut Vec<Producers>, other: &[Producers]) {
    stack.resize(stack.len().max(other.len()), Producers::new());
    stack.iter_mut().zip(other).for_each(|(own, other)| own.extend(other));
}

/// Whether the code from there on throws, with no branch on the way.
pub(crate) fn ends_in_throw(code: &Code, start: u32) -> bool {
    let is_last = |op: &&Op| !op.falls_through() || matches!(op, Op::If(..));
    matches!(code.ops[start as usize..].iter().find(is_last), Some(Op::Throw))
}
