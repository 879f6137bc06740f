//! The context selector: it chooses the node that serves a call. A method gets a node for each call site until it has
//! had its share, then one for each receiver, and at last one for all the rest. An object is named by the node that
//! makes it, so these choices decide the heap's contexts too.
//!
//! Even the coarsest attempt gives a method a node for each function that it is handed. Otherwise one call of `map` would
//! run every lambda that anything hands to `map`, and with them most of a project that is written in that style.
//!
//! The body is as sensitive as the attempt allows. A static initializer or the generators are so only until they have
//! used up an allowance, so that a costly one is coarsened and nothing else with it.

use propcov_classfile::{Method, Sym};
use rustc_hash::FxHashMap;

use super::call_graph::{CallGraph, NodeId, Region, Site};
use super::values::Obj;

/// Constructors are copied for this many times more receivers: sharing one mixes up the fields of all its objects.
const CONSTRUCTOR_SHARE: u32 = 16;
/// How many nodes a method may have for the functions that it is handed.
const FUNCTION_SHARE: u32 = 64;
/// How far up its callers a call looks for the recursion that it is part of.
const MAX_ANCESTORS: usize = 24;

/// The steps after which one region of the background is coarsened, and after which all are.
const ALLOWANCE: u64 = 30_000;
const JOINT_ALLOWANCE: u64 = 300_000;
/// Up to this many steps in the background do not count against the attempt.
const MAX_BACKGROUND_STEPS: u64 = 3_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sensitivity {
    /// How many nodes a method may have for call sites, and then for receivers.
    call_sites: u32,
    receivers: u32,
    /// Up to this many receivers of one call each get their own context.
    pub(crate) receivers_apart: usize,
    /// Otherwise one object stands for all the instances of a class, except for those that static initializers make.
    pub(crate) allocation_sites: bool,
}

impl Sensitivity {
    pub(crate) const FINE: Self =
        Sensitivity { call_sites: 48, receivers: 64, receivers_apart: 8, allocation_sites: true };
    pub(crate) const FEW: Self =
        Sensitivity { call_sites: 1, receivers: 4, receivers_apart: 2, allocation_sites: true };
    pub(crate) const NONE: Self =
        Sensitivity { call_sites: 0, receivers: 0, receivers_apart: 1, allocation_sites: false };
}

/// The one object by which the calls of a method are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Context {
    Receiver(Obj),
    Function(Obj),
}

type Callee<'p> = (&'p Method, Option<Context>);

pub(crate) struct ContextSelector<'p> {
    sensitivity: Sensitivity,
    by_call: FxHashMap<(Site, Callee<'p>), NodeId>,
    by_receiver: FxHashMap<(Pool, Callee<'p>), NodeId>,
    /// How many nodes a method has for call sites, and for receivers.
    copies: FxHashMap<(Pool, &'p Method), (u32, u32)>,
    /// The steps of each region of the background, and of all.
    spent: FxHashMap<Region, u64>,
    spent_jointly: u64,
}

/// The regions that share nodes: `None` stands for the whole background.
type Pool = Option<Region>;

impl<'p> ContextSelector<'p> {
    pub(crate) fn new(sensitivity: Sensitivity) -> Self {
        let (by_call, by_receiver, copies, spent) = Default::default();
        ContextSelector { sensitivity, by_call, by_receiver, copies, spent, spent_jointly: 0 }
    }

    pub(crate) fn sensitivity(&self, region: Region) -> Sensitivity {
        let is_spent =
            || self.spent_jointly > JOINT_ALLOWANCE || self.spent.get(&region).is_some_and(|it| *it > ALLOWANCE);
        if region.is_background() && is_spent() { Sensitivity::NONE } else { self.sensitivity }
    }

    /// Notes the steps of a block, and tells whether they are free of charge to the attempt.
    pub(crate) fn charge(&mut self, region: Region, steps: u64) -> bool {
        if region.is_background() {
            *self.spent.entry(region).or_default() += steps;
            self.spent_jointly += steps;
        }
        region.is_background() && self.spent_jointly < MAX_BACKGROUND_STEPS
    }

    pub(crate) fn select(
        &mut self,
        graph: &mut CallGraph<'p>,
        (site, region): (Site, Region),
        callee @ (method, receiver): Callee<'p>,
        is_megamorphic: bool,
    ) -> NodeId {
        if let Some(known) = self.by_call.get(&(site, callee)) {
            return *known;
        }
        let (pool, most) = (Some(region).filter(|it| !it.is_background()), self.sensitivity(region).call_sites);
        let for_calls = &mut self.copies.entry((pool, method)).or_default().0;
        let node = match recursion(graph, site.node, callee) {
            Some(ancestor) => ancestor,
            None if *for_calls < most && !is_megamorphic => {
                *for_calls += 1;
                let node = graph.add_node(Some(method), region);
                graph.node(node).parent = Some((site.node, receiver));
                node
            }
            None => self.shared(graph, pool, region, callee),
        };
        self.by_call.insert((site, callee), node);
        node
    }

    fn shared(
        &mut self,
        graph: &mut CallGraph<'p>,
        pool: Pool,
        region: Region,
        callee @ (method, receiver): Callee<'p>,
    ) -> NodeId {
        if let Some(known) = self.by_receiver.get(&(pool, callee)) {
            return *known;
        }
        let share = self.sensitivity(region).receivers;
        let share = match receiver {
            Some(Context::Function(_)) => FUNCTION_SHARE,
            _ if method.name == Sym::INIT => share.max(1) * CONSTRUCTOR_SHARE,
            _ => share,
        };
        let for_receivers = &mut self.copies.entry((pool, method)).or_default().1;
        if receiver.is_some() && *for_receivers >= share {
            return self.shared(graph, pool, region, (method, None));
        }
        *for_receivers += 1;
        let node = graph.add_node(Some(method), region);
        self.by_receiver.insert((pool, callee), node);
        node
    }
}

/// A method may be entered once more from inside itself, as a combinator is from its own lambda.
fn recursion<'p>(graph: &CallGraph<'p>, caller: NodeId, (method, receiver): Callee<'p>) -> Option<NodeId> {
    let parent = |id: NodeId| graph.nodes[id.0 as usize].parent;
    let ancestors = std::iter::successors(Some(caller), |id| Some(parent(*id)?.0)).take(MAX_ANCESTORS);
    let mut same = ancestors
        .filter(|id| graph.method_of(*id) == Some(method) && parent(*id).is_some_and(|(_, own)| own == receiver));
    same.next().filter(|_| same.next().is_some())
}
