//! The context-sensitive call graph. A node is a method in one calling context, cut into blocks that each keep the
//! frame at their start. A junction is a node without a method: it stands for modelled code, which may make any of its
//! calls.

use std::rc::Rc;

use propcov_classfile::{Code, Method, Program, Sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, ENTRY_BYTES};
use super::contexts::Context;
use super::frame::Frame;
use super::layout::Layout;
use super::values::{Obj, Value};
use super::worklist::BlockId;
use crate::flow::{Activation, Edge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub(crate) u32);

/// An instruction in a calling context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub(crate) node: NodeId,
    pub(crate) at: u32,
}

impl Site {
    /// In the framework, where no instruction is.
    pub(crate) const ANYWHERE: Site = Site { node: NodeId(0), at: 0 };

    /// Stands for all the sites of a region where those are not told apart. The framework has no such step.
    pub(crate) fn anywhere_in(region: Region) -> Site {
        let position = match region {
            Region::Body | Region::Fixed(_) => 0,
            Region::SetUp => 1,
            Region::Generators => 2,
            Region::Initializer(_) => 3,
        };
        Site { at: u32::MAX - position, ..Site::ANYWHERE }
    }
}

/// The part of a run that a node belongs to. Calls stay within their region, so that no region's values blur another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    Body,
    /// The calls that no input has a part in, of the test method with this number.
    Fixed(u32),
    /// The test's constructor and lifecycle, and the generators whose callbacks the body runs.
    SetUp,
    Generators,
    /// The static initializer of a class.
    Initializer(Sym),
}

impl Region {
    /// Whether it matters only for the objects that it leaves behind.
    pub(crate) fn is_background(self) -> bool {
        matches!(self, Region::Generators | Region::Initializer(_))
    }
}

pub(crate) struct Node<'p> {
    pub(crate) region: Region,
    pub(crate) activation: Activation<'p>,
    layout: Rc<Layout>,
    first_block: u32,
    /// The caller that it was made for, and what it was told apart by.
    pub(crate) parent: Option<(NodeId, Option<Context>)>,
    /// How many slots at the bottom of its frames keep the arguments.
    pub(crate) arguments: usize,
    /// The arguments as it leaves them, then its result. Of one that is not recent, it tells only if it may be null.
    pub(crate) exit: Joined,
    /// The blocks that have read `exit`.
    pub(crate) waiting: Vec<BlockId>,
    /// It ran code that an earlier pass ruled out, so every branch goes both ways and every handler is entered.
    pub(crate) is_surprise: bool,
}

/// All the frames that have arrived at one place, as one.
#[derive(Default)]
pub(crate) struct Joined {
    pub(crate) frame: Option<Frame>,
    pub(crate) growths: u8,
}

pub(crate) struct Block {
    pub(crate) start: Site,
    /// Whether a loop or a recursion can lead back to it.
    pub(crate) is_loop_head: bool,
    pub(crate) entry: Joined,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Junction {
    /// The callbacks that a modelled call was given.
    Site(Site),
    /// Those that a modelled object keeps.
    Object(Obj),
    /// Those that mocks were given.
    Stubs,
}

pub(crate) struct CallGraph<'p> {
    program: &'p Program,
    budget: Budget,
    pub(crate) nodes: Vec<Node<'p>>,
    pub(crate) blocks: Vec<Block>,
    layouts: FxHashMap<&'p Method, Rc<Layout>>,
    junctions: FxHashMap<Junction, NodeId>,
    edges: FxHashSet<(NodeId, Edge)>,
    /// What instructions throw themselves, or through modelled code.
    pub(crate) raised: FxHashMap<Site, Value>,
    /// What instructions of the main code tested, to explain the ways that they never go.
    pub(crate) operands: FxHashMap<Site, [Value; 2]>,
    /// The nodes of the static initializers that have been set off.
    pub(crate) initializers: Vec<NodeId>,
}

impl<'p> CallGraph<'p> {
    /// With the framework as its first node and block.
    pub(crate) fn new(program: &'p Program, budget: Budget) -> Self {
        let (nodes, layouts, junctions, edges, raised, operands, initializers) = Default::default();
        let blocks = vec![Block { start: Site::ANYWHERE, is_loop_head: false, entry: Joined::default() }];
        let mut graph =
            CallGraph { program, budget, nodes, blocks, layouts, junctions, edges, raised, operands, initializers };
        graph.add_node(None, Region::SetUp);
        graph
    }

    pub(crate) fn node(&mut self, id: NodeId) -> &mut Node<'p> {
        &mut self.nodes[id.0 as usize]
    }

    pub(crate) fn method_of(&self, id: NodeId) -> Option<&'p Method> {
        self.nodes[id.0 as usize].activation.method
    }

    pub(crate) fn code_of(&self, id: NodeId) -> Option<&'p Code> {
        self.method_of(id)?.code.as_ref()
    }

    /// How many slots of a node's frames lie below the operand stack.
    pub(crate) fn variables(&self, id: NodeId) -> usize {
        let node = &self.nodes[id.0 as usize];
        node.arguments + node.layout.locals
    }

    /// The slot of the variable that holds an argument all through the method, if one does.
    pub(crate) fn parameter_slot(&self, id: NodeId, position: usize) -> Option<usize> {
        let node = &self.nodes[id.0 as usize];
        Some(node.arguments + node.layout.parameters[position]?)
    }

    /// The slot that keeps the final field which an instruction reads, if it has one.
    pub(crate) fn field_slot(&self, site: Site) -> Option<usize> {
        let node = &self.nodes[site.node.0 as usize];
        Some(node.arguments + node.layout.field_slots.get(&site.at)?)
    }

    pub(crate) fn region_of(&self, site: Site) -> Region {
        let mut kinds = [Region::Body, Region::Generators, Region::Initializer(Sym::OBJECT)].into_iter();
        kinds.find(|region| Site::anywhere_in(*region) == site).unwrap_or(self.nodes[site.node.0 as usize].region)
    }

    pub(crate) fn add_node(&mut self, method: Option<&'p Method>, region: Region) -> NodeId {
        let node = NodeId(self.nodes.len() as u32);
        let layout = method.and_then(|method| {
            let code = method.code.as_ref()?;
            Some(Rc::clone(
                self.layouts.entry(method).or_insert_with(|| Rc::new(Layout::of(self.program, method, code))),
            ))
        });
        let (layout, first_block) = (layout.unwrap_or_default(), self.blocks.len() as u32);
        self.budget.step(layout.starts.len() as u64);
        self.budget.allocate(size_of::<Node>() + layout.starts.len() * size_of::<Block>() + layout.block_at.len() / 4);
        let block = |&(at, is_loop_head): &(u32, bool)| Block {
            start: Site { node, at },
            is_loop_head,
            entry: Joined::default(),
        };
        self.blocks.extend(layout.starts.iter().map(block));
        let arguments = method.map_or(0, |method| {
            self.program.signature(method.descriptor).types.len() + usize::from(!method.access.is_static())
        });
        self.nodes.push(Node {
            region,
            activation: method.map(Activation::of).unwrap_or_default(),
            layout,
            first_block,
            parent: None,
            arguments,
            exit: Joined::default(),
            waiting: Vec::new(),
            is_surprise: false,
        });
        node
    }

    pub(crate) fn junction(&mut self, junction: Junction) -> NodeId {
        self.junctions.get(&junction).copied().unwrap_or_else(|| {
            let node = self.add_node(None, Region::SetUp);
            self.junctions.insert(junction, node);
            node
        })
    }

    /// The block that starts at a site, if one does.
    pub(crate) fn block_at(&self, site: Site) -> Option<BlockId> {
        let node = &self.nodes[site.node.0 as usize];
        Some(BlockId(node.first_block + node.layout.block_at[site.at as usize]?))
    }

    pub(crate) fn add_edge(&mut self, caller: NodeId, edge: Edge) {
        if self.edges.insert((caller, edge)) {
            self.budget.allocate(2 * size_of::<Edge>() + ENTRY_BYTES);
            self.node(caller).activation.calls.push(edge);
        }
    }

    pub(crate) fn add_jump(&mut self, Site { node, at }: Site, target: u32) {
        let jumps = &mut self.node(node).activation.jumps;
        if let Err(position) = jumps.binary_search(&(at, target)) {
            jumps.insert(position, (at, target));
        }
    }
}
