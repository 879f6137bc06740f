//! The fixpoint: methods in their calling contexts, cut into blocks that run again whenever what they read has grown.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use propcov_classfile::{Class, Code, Field, Method, Op, Program, Sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Effort;
use super::contexts::Contexts;
use super::entry::Entry;
use super::frame::Frame;
use super::heap::{Cell, CellId, CellState, Drain};
use super::memo::Memo;
use super::values::{Obj, Value, Values};
use crate::flow::{Activation, Edge};
use crate::models::{self, Effects};
use crate::{Analyser, Hints};

/// How often the frame at a loop's head, or a method's entry or exit, may grow before its integers are widened.
const GROWTHS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct InstanceId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlockId(u32);

/// An instruction in a calling context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub(super) instance: InstanceId,
    pub(super) at: u32,
}

impl Site {
    /// In the framework, where no instruction is.
    pub(super) const ANYWHERE: Site = Site { instance: InstanceId(0), at: 0 };
}

/// A method in one calling context, or a junction.
pub(super) struct Instance<'p> {
    pub(super) activation: Activation<'p>,
    layout: Rc<Layout>,
    first_block: u32,
    /// The caller that it was made for, and its receiver.
    pub(super) parent: Option<(InstanceId, Option<Obj>)>,
    /// How many slots at the bottom of its frames keep the arguments.
    pub(super) arguments: usize,
    /// The arguments as it leaves them, then its result.
    exit: Joined,
    waiting: Vec<BlockId>,
    /// Every branch goes both ways, and every handler is entered.
    pub(super) undecided: bool,
}

/// Where a method's blocks start. Whatever may have to wait for a value starts one, so that nothing before it runs again.
#[derive(Default)]
pub(super) struct Layout {
    block_at: Vec<Option<u32>>,
    /// The start of each block, and whether a loop leads back to it.
    starts: Vec<(u32, bool)>,
}

#[derive(Default)]
struct Joined {
    frame: Option<Frame>,
    growths: u8,
}

pub(super) struct Block {
    start: Site,
    state: Joined,
    queued: bool,
    /// The steps that it has taken in all its runs.
    spent: u64,
}

pub(super) struct Solver<'a, 'p> {
    pub(super) analyser: &'a Analyser<'p>,
    pub(super) program: &'p Program,
    pub(super) effort: Effort,
    pub(super) entry: Entry<'a, 'p>,
    pub(super) values: Values<'p>,

    pub(super) instances: Vec<Instance<'p>>,
    pub(super) contexts: Contexts<'p>,
    blocks: Vec<Block>,
    /// Blocks that control has reached come before those that only have more to read.
    next: Vec<BlockId>,
    /// The cheapest first, so that a call with many targets waits until it can take in many changes at once.
    later: BinaryHeap<Reverse<(u64, BlockId)>>,

    pub(super) cells: Vec<CellState>,
    pub(super) cell_ids: FxHashMap<Cell<'p>, CellId>,
    pub(super) drains: FxHashSet<(CellId, Drain)>,
    pub(super) draining: VecDeque<CellId>,
    /// Cells that were read before their one initializing write, with what they hold if that never comes.
    pub(super) awaited: Vec<Cell<'p>>,
    pub(super) published: FxHashSet<Value>,
    pub(super) escaped: FixedBitSet,
    /// Fields that handles can write.
    pub(super) unstable: FxHashSet<&'p Field>,
    pub(super) initialized: FxHashSet<Sym>,

    /// The block and instruction that are running, and the exceptions that the instruction has met so far.
    pub(super) block: BlockId,
    pub(super) here: Site,
    pub(super) pending: Value,
    /// How deep modelled calls are nested in this instruction, and the junction that keeps their callbacks.
    pub(super) nesting: usize,
    pub(super) keeper: Option<InstanceId>,
    pub(super) junctions: FxHashMap<Junction, InstanceId>,

    pub(super) edges: FxHashSet<(InstanceId, Edge)>,
    pub(super) raised: FxHashMap<Site, Value>,
    pub(super) operands: FxHashMap<Site, [Value; 2]>,
    pub(super) initializers: Vec<usize>,
    pub(super) missing: Vec<Sym>,

    pub(super) memo: Memo<'p>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Junction {
    /// The callbacks that a modelled call was given.
    Site(Site),
    /// Those that a modelled object keeps.
    Object(Obj),
    /// Those that mocks were given.
    Stubs,
}

impl Layout {
    fn of(code: &Code) -> Layout {
        let mut heads: Vec<Option<bool>> =
            code.ops.iter().map(|op| matches!(op, Op::Invoke(..)).then_some(false)).collect();
        heads[0] = Some(true);
        let jumps =
            (0..code.ops.len() as u32).flat_map(|from| code.jump_targets(from).into_iter().map(move |to| (from, to)));
        for (from, to) in
            jumps.chain(code.handlers.iter().map(|handler| (handler.end.saturating_sub(1), handler.target)))
        {
            *heads[to as usize].get_or_insert(false) |= to <= from;
        }
        let mut layout = Layout::default();
        for (at, head) in (0..).zip(heads) {
            layout.block_at.push(head.map(|_| layout.starts.len() as u32));
            layout.starts.extend(head.map(|loops| (at, loops)));
        }
        layout
    }
}

impl<'a, 'p> Solver<'a, 'p> {
    /// The first block stands for the framework, which calls the user's code.
    const FRAMEWORK: BlockId = BlockId(0);

    pub(super) fn new(analyser: &'a Analyser<'p>, entry: Entry<'a, 'p>, effort: Effort) -> Self {
        let start = Site::ANYWHERE;
        let mut solver = Solver {
            analyser,
            program: analyser.program,
            effort,
            entry,
            values: Values::new(analyser.program),
            instances: Vec::new(),
            contexts: Contexts::default(),
            blocks: vec![Block { start, state: Joined::default(), queued: true, spent: 0 }],
            next: vec![Self::FRAMEWORK],
            later: BinaryHeap::new(),
            cells: Vec::new(),
            cell_ids: FxHashMap::default(),
            drains: FxHashSet::default(),
            draining: VecDeque::new(),
            awaited: Vec::new(),
            published: FxHashSet::default(),
            escaped: FixedBitSet::new(),
            unstable: FxHashSet::default(),
            initialized: FxHashSet::default(),
            block: Self::FRAMEWORK,
            here: start,
            pending: Value::NOTHING,
            nesting: 0,
            keeper: None,
            junctions: FxHashMap::default(),
            edges: FxHashSet::default(),
            raised: FxHashMap::default(),
            operands: FxHashMap::default(),
            initializers: Vec::new(),
            missing: Vec::new(),
            memo: Memo::default(),
        };
        solver.new_instance(None);
        solver
    }

    /// `false` if the budget or the time ran out first.
    pub(super) fn solve(&mut self, hints: Hints) -> bool {
        let mut unstable = 0;
        while self.values.steps <= self.effort.steps && !hints.is_overdue() {
            if let Some(block) = self.next.pop().or_else(|| self.later.pop().map(|Reverse((_, block))| block)) {
                let before = self.values.steps;
                self.run(block);
                self.blocks[block.0 as usize].spent += self.values.steps - before;
            } else if !self.draining.is_empty() {
                while let Some(cell) = self.draining.pop_front() {
                    self.flush(cell);
                }
            } else if std::mem::replace(&mut unstable, self.unstable.len()) < self.unstable.len() {
                (0..self.blocks.len() as u32).for_each(|block| self.revisit(BlockId(block)));
            } else if !self.awaited.is_empty() {
                self.stop_waiting();
            } else if self
                .entry
                .give_up_on_setup(self.instances[self.entry.roots[0].0 as usize].activation.live.contains(0))
            {
                self.revisit(Self::FRAMEWORK);
            } else {
                return true;
            }
        }
        false
    }

    fn run(&mut self, id: BlockId) {
        let block = &mut self.blocks[id.0 as usize];
        block.queued = false;
        (self.block, self.here) = (id, block.start);
        match block.state.frame.clone() {
            Some(frame) => self.interpret(frame),
            None if id == Self::FRAMEWORK => self.run_framework(),
            None => {}
        }
    }

    pub(super) fn revisit(&mut self, id: BlockId) {
        if !std::mem::replace(&mut self.blocks[id.0 as usize].queued, true) {
            self.later.push(Reverse((self.blocks[id.0 as usize].spent, id)));
        }
    }

    pub(super) fn instance(&mut self, id: InstanceId) -> &mut Instance<'p> {
        &mut self.instances[id.0 as usize]
    }

    pub(super) fn method_of(&self, id: InstanceId) -> Option<&'p Method> {
        self.instances[id.0 as usize].activation.method
    }

    pub(super) fn code_of(&self, id: InstanceId) -> Option<&'p Code> {
        self.method_of(id)?.code.as_ref()
    }

    pub(super) fn new_instance(&mut self, method: Option<&'p Method>) -> InstanceId {
        let instance = InstanceId(self.instances.len() as u32);
        let layout = method.and_then(|method| {
            let code = method.code.as_ref()?;
            Some(Rc::clone(self.memo.layouts.entry(method).or_insert_with(|| Rc::new(Layout::of(code)))))
        });
        let (layout, first_block) = (layout.unwrap_or_default(), self.blocks.len() as u32);
        self.values.steps += layout.starts.len() as u64;
        let block = |(at, _): &(u32, bool)| Block {
            start: Site { instance, at: *at },
            state: Joined::default(),
            queued: false,
            spent: 0,
        };
        self.blocks.extend(layout.starts.iter().map(block));
        let arguments = method.map_or(0, |method| {
            self.program.signature(method.descriptor).types.len() + usize::from(!method.access.is_static())
        });
        self.instances.push(Instance {
            activation: method.map(Activation::of).unwrap_or_default(),
            layout,
            first_block,
            parent: None,
            arguments,
            exit: Joined::default(),
            waiting: Vec::new(),
            undecided: false,
        });
        instance
    }

    pub(super) fn junction(&mut self, junction: Junction) -> InstanceId {
        self.junctions.get(&junction).copied().unwrap_or_else(|| {
            let instance = self.new_instance(None);
            self.junctions.insert(junction, instance);
            instance
        })
    }

    pub(super) fn starts_block(&self, at: u32) -> bool {
        self.instances[self.here.instance.0 as usize].layout.block_at[at as usize].is_some()
    }

    fn absorb_frame(&mut self, joined: &mut Joined, frame: Frame, may_widen: bool) -> bool {
        let changed = match &mut joined.frame {
            Some(known) => self.merge(known, frame, may_widen && joined.growths >= GROWTHS),
            none => none.replace(frame).is_none(),
        };
        joined.growths = joined.growths.saturating_add(changed.into());
        changed
    }

    /// Passes control to the block that starts at a site.
    pub(super) fn flow_to(&mut self, site: Site, frame: Frame) {
        let instance = &self.instances[site.instance.0 as usize];
        let Some(index) = instance.layout.block_at[site.at as usize] else { return };
        let (id, loops) = (instance.first_block + index, instance.layout.starts[index as usize].1);
        let mut state = std::mem::take(&mut self.blocks[id as usize].state);
        let is_first = state.frame.is_none();
        let changed = self.absorb_frame(&mut state, frame, loops);
        let block = &mut self.blocks[id as usize];
        block.state = state;
        // A block that has run before waits its turn.
        if changed && !is_first {
            self.revisit(BlockId(id));
        } else if changed && !std::mem::replace(&mut block.queued, true) {
            self.next.push(BlockId(id));
        }
    }

    /// Returns from the running method.
    pub(super) fn leave(&mut self, frame: Frame) {
        let mut exit = std::mem::take(&mut self.instance(self.here.instance).exit);
        let changed = self.absorb_frame(&mut exit, frame, true);
        let instance = self.instance(self.here.instance);
        instance.exit = exit;
        for caller in if changed { std::mem::take(&mut instance.waiting) } else { Vec::new() } {
            self.revisit(caller);
        }
    }

    /// How an instance returns, so far. The running block runs again when there is more.
    pub(super) fn exit_of(&mut self, id: InstanceId) -> Option<&Frame> {
        let instance = &mut self.instances[id.0 as usize];
        if instance.waiting.last() != Some(&self.block) {
            instance.waiting.push(self.block);
        }
        instance.exit.frame.as_ref()
    }

    pub(super) fn is_modelled(&mut self, class: &'p Class) -> bool {
        let skips = !self.effort.reads_libraries && !class.in_project();
        *self.memo.modelled.entry(class).or_insert_with(|| skips || models::is_modelled(self.program, class.name))
    }

    pub(super) fn is_analysed(&mut self, method: &'p Method) -> bool {
        method.code.is_some() && self.program.class(method.class).is_some_and(|class| !self.is_modelled(class))
    }

    pub(super) fn effects(&mut self, class: Sym, method: &'p Method) -> Arc<Effects> {
        Arc::clone(self.memo.effects.entry((class, method)).or_insert_with(|| self.analyser.effects(class, method)))
    }
}
