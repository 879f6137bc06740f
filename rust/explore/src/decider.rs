//! Finds the line of a test that keeps a gap shut whatever the input is: a fixed value, or the stub of a mock.
//!
//! It follows the gap's operands back through variables, fields, parameters and results. Objects are not told apart,
//! and it names a fixed value only if nothing else can arrive.

use std::collections::BTreeSet;
use std::rc::Rc;

use propcov_classfile::{Constant, Dispatch, Member, Method, Op, Origin, Program};
use propcov_coverage::{Opening, Openings, file_key};
use propcov_model::{Decider, GapKind, Location, Property};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::Flow;

/// How deep the calls of set-up and generators are followed.
const SETUP_DEPTH: usize = 3;
/// Of the values that one question may visit.
const MOST_VALUES: usize = 300;
/// The simple names of the annotations of tests, whose code does not run for another.
const TESTS: [&str; 4] = ["Property", "Example", "Test", "ParameterizedTest"];
const MOCKERS: [&str; 2] = ["org/mockito/", "org/easymock/"];
const STUBBERS: [&str; 4] = ["when", "given", "whenever", "expect"];
/// The JDK's methods of these classes give a result that their operands alone decide.
const VALUE_CLASSES: [&str; 4] = ["java/lang/", "java/math/", "java/time/", "java/util/Objects"];

/// A method, and the instruction in it that pushed the value.
type Value<'p> = (&'p Method, u32);

pub(crate) struct Deciders<'p> {
    program: &'p Program,
    /// What the property reaches, and what its class runs before it.
    methods: Vec<&'p Method>,
    flows: FxHashMap<&'p Method, Option<Rc<Flow<'p>>>>,
}

impl<'p> Deciders<'p> {
    pub(crate) fn new(program: &'p Program, property: &Property, openings: &Openings<'p>) -> Self {
        let is_test = |method: &Method| {
            method
                .annotations
                .iter()
                .any(|it| TESTS.contains(&program.text(it.class).rsplit('/').next().unwrap_or_default()))
        };
        let own = program.class_named(&property.class).into_iter();
        let classes = own.flat_map(|class| [Some(class), class.outer.and_then(|it| program.class(it))]).flatten();
        let classes = classes.flat_map(|class| program.superclasses(class)).filter(|it| it.origin == Origin::Test);
        let is_setup = |it: &&Method| !is_test(it) && !it.access.is_private() && !it.access.is_synthetic();
        let mut next = Vec::from_iter(classes.flat_map(|class| &class.methods).filter(is_setup));
        let mut methods = Vec::from_iter(openings.reach.methods.iter().map(|it| it.method));
        let mut known = FxHashSet::from_iter(methods.iter().copied());
        for _ in 0..=SETUP_DEPTH {
            next.retain(|method| known.insert(method));
            methods.extend(&next);
            let callees = next.iter().flat_map(|it| ops(it)).flat_map(|(_, op)| named(op));
            next = callees.filter_map(|it| program.resolve_method(it)).filter(|it| it.in_project()).collect();
        }
        Deciders { program, methods, flows: FxHashMap::default() }
    }

    pub(crate) fn of(&mut self, opening: &Opening<'p>) -> Option<Decider> {
        let fixed = (opening.kind == GapKind::Branch).then(|| self.fixed_value(opening.from)).flatten();
        fixed
            .map(|at| Decider { at, is_stub: false })
            .or_else(|| Some(Decider { at: self.stub(opening)?, is_stub: true }))
    }

    fn flow(&mut self, method: &'p Method) -> Option<Rc<Flow<'p>>> {
        self.flows.entry(method).or_insert_with(|| Flow::new(self.program, method).map(Rc::new)).clone()
    }

    fn place(&self, (method, at): Value) -> Option<Location> {
        let file = file_key(self.program, self.program.class(method.class)?);
        Some(Location { file, line: method.code.as_ref()?.line(at)? })
    }

    fn operands(&mut self, (method, at): Value<'p>, slot: Option<usize>) -> Vec<Value<'p>> {
        let producers = self.flow(method).map(|it| slot.map_or_else(|| it.operands(at), |slot| it.operand(at, slot)));
        producers.into_iter().flatten().map(|at| (method, at)).collect()
    }

    fn having(&self, test: impl Fn(&'p Method, &Op) -> bool) -> Vec<Value<'p>> {
        let all = self.methods.iter().flat_map(|method| ops(method).map(move |(at, op)| (*method, at, op)));
        all.filter(|(method, _, op)| test(method, op)).map(|(method, at, _)| (method, at)).collect()
    }

    fn may_run(&self, callee: Member, method: &Method) -> bool {
        let is_related = |a, b| self.program.is_subtype(a, b) || self.program.is_subtype(b, a);
        (callee.name, callee.descriptor) == (method.name, method.descriptor) && is_related(callee.class, method.class)
    }

    /// The values that one is a copy of. `None` if it is no copy, or if some of them are not known.
    fn copied(&mut self, value @ (method, at): Value<'p>) -> Option<Vec<Value<'p>>> {
        let (program, flow) = (self.program, self.flow(method)?);
        let readers: Vec<(Value, Option<usize>)> = match flow.op(at) {
            Op::Convert(..) | Op::Cast(_) | Op::Compare(..) => vec![(value, None)],
            Op::Load(..) => {
                let mut readers = Vec::from_iter(flow.stores(at).into_iter().map(|it| ((method, it), None)));
                if let Some(slot) = flow.parameter(at) {
                    let calls = self.having(|_, op| named(op).iter().any(|it| self.may_run(*it, method)));
                    let is_direct =
                        |(method, at): &Value| ops(method).any(|it| it.0 == *at && matches!(it.1, Op::Invoke(..)));
                    (!calls.is_empty() && calls.iter().all(is_direct)).then_some(())?;
                    readers.extend(calls.into_iter().map(|call| (call, Some(slot))));
                }
                readers
            }
            Op::GetField(field) | Op::GetStatic(field) => {
                let is_it = |other: &Member| {
                    other.name == field.name && program.resolve_field(*other) == program.resolve_field(*field)
                };
                let writes = self.having(|_, op| matches!(op, Op::PutField(it) | Op::PutStatic(it) if is_it(it)));
                writes.into_iter().map(|it| (it, Some(usize::from(matches!(flow.op(at), Op::GetField(_)))))).collect()
            }
            Op::Invoke(_, callee) if program.resolve_method(*callee).is_some_and(|it| it.in_project()) => {
                let returns = self.having(|own, op| matches!(op, Op::Return(Some(_))) && self.may_run(*callee, own));
                returns.into_iter().map(|it| (it, None)).collect()
            }
            _ => return None,
        };
        let sources = Vec::from_iter(readers.into_iter().map(|(reader, slot)| self.operands(reader, slot)));
        (!sources.is_empty() && sources.iter().all(|it| !it.is_empty())).then(|| sources.concat())
    }

    fn fixed_value(&mut self, jump: Value<'p>) -> Option<Location> {
        let program = self.program;
        let (mut open, mut seen, mut in_test) = (self.operands(jump, None), FxHashSet::default(), BTreeSet::new());
        while let Some(value @ (method, at)) = open.pop() {
            if !seen.insert(value) {
                continue;
            }
            (seen.len() < MOST_VALUES).then_some(())?;
            let flow = self.flow(method)?;
            let is_constant = |field: &Member| program.resolve_field(*field).is_some_and(|it| it.access.is_enum());
            let is_pure = |dispatch: &Dispatch, callee: &Member| {
                let owner = program.resolve_method(*callee).map_or("", |it| program.text(it.class));
                VALUE_CLASSES.iter().any(|it| owner.starts_with(it))
                    && (*dispatch != Dispatch::Static || !program.signature(callee.descriptor).types.is_empty())
            };
            match flow.op(at) {
                Op::GetStatic(field) if !is_constant(field) => open.extend(self.copied(value)?),
                Op::Push(_) | Op::GetStatic(_) if method.origin == Origin::Test => {
                    in_test.extend([self.place(value)?]);
                }
                Op::Push(_) | Op::GetStatic(_) => {}
                // A switch over an enum looks the constant up in a table.
                Op::ArrayLoad(b'I') if matches!(flow.op(at - 1), Op::Invoke(_, it) if program.text(it.name) == "ordinal") =>
                {
                    open.extend(self.operands(value, Some(1)));
                }
                Op::New(class) if program.text(*class).starts_with("java/math/") => {
                    let makes = |it: &u32| matches!(flow.op(*it), Op::Invoke(..)) && flow.operand(*it, 0) == [at];
                    open.extend(self.operands((method, (at..flow.code.ops.len() as u32).find(makes)?), None));
                }
                Op::Invoke(dispatch, callee) if is_pure(dispatch, callee) => open.extend(self.operands(value, None)),
                _ => open.extend(self.copied(value)?),
            }
        }
        in_test.pop_first().filter(|_| in_test.is_empty())
    }

    /// The calls that the test stubs, as in `when(mock.call())` and `doReturn(1).when(mock).call()`.
    fn stubs(&mut self) -> Vec<(Member, Value<'p>)> {
        let program = self.program;
        let is_stubber = |op: &Op| matches!(op, Op::Invoke(_, it) if STUBBERS.contains(&program.text(it.name)) && MOCKERS.iter().any(|start| program.text(it.class).starts_with(start)));
        let mut stubs = Vec::new();
        for (method, at) in self.having(|method, op| method.origin == Origin::Test && is_stubber(op)) {
            let Some(flow) = self.flow(method) else { continue };
            let is_boxing =
                |at: u32| matches!(flow.op(at), Op::Invoke(Dispatch::Static, it) if program.text(it.name) == "valueOf");
            let call = match flow.op(at) {
                Op::Invoke(Dispatch::Static, _) => (0..at).rev().find(|it| !is_boxing(*it)),
                _ => (at + 2..flow.code.ops.len() as u32).find(|it| flow.operand(*it, 0) == [at + 1]),
            };
            if let Some(Op::Invoke(_, callee)) = call.map(|it| flow.op(it)) {
                stubs.push((*callee, (method, at)));
            }
        }
        stubs
    }

    /// The stub whose answer the gap's instruction tests or calls, or which could throw into its handler.
    fn stub(&mut self, opening: &Opening<'p>) -> Option<Location> {
        let stubs = Some(self.stubs()).filter(|it| !it.is_empty())?;
        let mut open =
            if opening.kind == GapKind::Branch { self.operands(opening.from, None) } else { vec![opening.from] };
        if opening.kind == GapKind::Handler {
            let (method, target) = opening.to;
            let handlers = method.code.iter().flat_map(|code| &code.handlers).filter(|it| it.target == target);
            open = handlers.flat_map(|it| it.start..it.end).map(|at| (method, at)).collect();
        }
        let mut seen = FxHashSet::default();
        while let Some(value @ (method, at)) = open.pop().filter(|_| seen.len() < MOST_VALUES) {
            let op = self.flow(method)?.op(at);
            let is_it = |stub: &&(Member, Value)| matches!(op, Op::Invoke(_, it) if (it.name, it.descriptor) == (stub.0.name, stub.0.descriptor));
            if let Some((_, stub)) = stubs.iter().find(is_it) {
                return self.place(*stub);
            }
            if opening.kind != GapKind::Handler && method.origin == Origin::Main && seen.insert(value) {
                open.extend(match op {
                    Op::Load(..) => self.copied(value).unwrap_or_default(),
                    Op::Invoke(..) => [self.copied(value).unwrap_or_default(), self.operands(value, Some(0))].concat(),
                    _ => self.operands(value, None),
                });
            }
        }
        None
    }
}

fn ops(method: &Method) -> impl Iterator<Item = (u32, &Op)> {
    method.code.iter().flat_map(|code| (0..).zip(&code.ops))
}

/// The methods that an instruction calls, or makes a function of.
fn named(op: &Op) -> Vec<Member> {
    let handle = |constant: &Constant| if let Constant::Method(_, it) = constant { Some(*it) } else { None };
    match op {
        Op::Invoke(_, callee) => vec![*callee],
        Op::Dynamic(site) => site.arguments.iter().filter_map(handle).collect(),
        _ => Vec::new(),
    }
}
