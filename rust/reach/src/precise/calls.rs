//! Calls: which code the receivers that can arrive will run, and what comes back.

use std::rc::Rc;

use propcov_classfile::{Dispatch, Kind, Member, Method, Signature, Sym, Type};
use propcov_model::CallKind;

use super::budget::ENTRY_BYTES;
use super::call_graph::{NodeId, Site};
use super::casts::Fit;
use super::contexts::{Context, Sensitivity};
use super::frame::Frame;
use super::heap::Cell;
use super::interpreter::fields;
use super::plugins::handles;
use super::plugins::proxies;
use super::plugins::{containers, lambdas, mocks, opaque, parametric};
use super::solver::Solver;
use super::values::{Obj, Object, Value};
use crate::flow::{self, Continuation, Edge};

/// Modelled calls and method references can lead to each other without any method in between. Deeper than this the
/// result is unknown.
const MAX_DEPTH: u8 = 6;
const MAX_POLYMORPHIC: usize = 8;

/// What a receiver does with a virtual call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target<'p> {
    Code(&'p Method),
    /// With the class whose rules apply.
    Model(&'p Method, Sym),
    Lambda,
    Mock,
    Proxy,
}

/// The receivers of a call, grouped by what they do with it.
pub(crate) type Targets<'p> = Rc<[(Target<'p>, Value)]>;

/// How the running instruction comes to make a call.
#[derive(Clone, Copy)]
pub(crate) struct Invocation {
    pub(crate) kind: CallKind,
    pub(crate) continuation: Continuation,
    /// How many modelled calls, lambdas and proxies lie between the instruction and this call.
    pub(crate) depth: u8,
    /// The junction of the outermost modelled call, which gets an edge too: an object may keep the callback for later.
    pub(crate) junction: Option<NodeId>,
    /// The instruction has so many targets that none of them gets a context of its own for it.
    pub(crate) is_megamorphic: bool,
}

impl Invocation {
    pub(crate) const fn plain(kind: CallKind) -> Invocation {
        Invocation { kind, continuation: Continuation::Ordinary, depth: 0, junction: None, is_megamorphic: false }
    }

    pub(crate) fn nested(self) -> Invocation {
        Invocation { depth: self.depth + 1, ..self }
    }

    /// As one of this many targets.
    pub(crate) fn among(self, targets: usize) -> Invocation {
        Invocation { is_megamorphic: self.is_megamorphic || targets > MAX_POLYMORPHIC, ..self }
    }

    pub(crate) fn caught(self) -> Invocation {
        Invocation { continuation: Continuation::Caught, ..self }
    }

    /// Inside a call that fails or swallows whatever happens, nothing finer can be said of a callback.
    pub(crate) fn unless_failing(self, outer: Invocation) -> Invocation {
        match (outer.continuation, self.continuation) {
            (Continuation::Fails, _) | (Continuation::Caught, Continuation::MustHold | Continuation::Conjunct) => outer,
            _ => self,
        }
    }

    /// Reflection wraps what its callee throws.
    pub(crate) fn reflective(self) -> Invocation {
        Invocation { kind: CallKind::Reflection, ..self.caught() }
    }

    /// Whether the instruction makes the call itself. Modelled code offers its callbacks values that may not fit them.
    pub(crate) fn is_direct(self) -> bool {
        flow::is_direct(self.kind)
    }

    pub(crate) fn is_too_deep(self) -> bool {
        self.depth >= MAX_DEPTH
    }
}

impl<'p> Solver<'_, 'p> {
    /// `NOTHING` until the callee returns. An argument loses its null if the callee never returns on one.
    /// Recent arguments go into the callee and come back as it left them. If it throws, a handler could see those in
    /// variables half changed, so then they are published first.
    pub(crate) fn call_keeping_recent(
        &mut self,
        frame: &mut Frame,
        method: &'p Method,
        arguments: &mut [Value],
        invocation: Invocation,
    ) -> Value {
        let mut callee = self.enter(method, arguments, invocation);
        if self.is_guarded() && self.read(Cell::Thrown(callee)) != Value::NOTHING {
            let variables = self.variables();
            let is_variable = |value: &Value| frame.slots.iter().take(variables).any(|slot| slot.value == *value);
            let exposed: Vec<Value> =
                arguments.iter().skip(usize::from(method.name == Sym::INIT)).copied().filter(is_variable).collect();
            for argument in arguments.iter_mut().filter(|argument| exposed.contains(argument)) {
                *argument = self.publish_in(frame, *argument);
            }
            callee = self.enter(method, arguments, invocation);
        }
        let exit: Vec<Value> =
            self.exit_of(callee).iter().flat_map(|exit| &exit.slots).map(|slot| slot.value).collect();
        let Some((result, left)) = exit.split_last() else { return Value::NOTHING };
        let mut is_argument = false;
        for (before, after) in arguments.iter_mut().zip(left) {
            let Some(obj) = self.recent(*before) else {
                if !self.values.objects(*after).is_empty() && !self.values.may_be_null(*after) {
                    *before = self.values.non_null(*before).some().unwrap_or(*before);
                }
                continue;
            };
            let stays_recent = self.recent(*after) == Some(obj);
            frame.replace(*before, if stays_recent { *after } else { self.values.alone(obj) });
            is_argument |= stays_recent && after == result;
        }
        if !is_argument {
            self.publish_older(frame, *result);
        }
        *result
    }

    /// Passes control to the start of a node of the method.
    pub(crate) fn start(&mut self, node: NodeId, method: &'p Method, arguments: &[Value]) {
        let receiver = (!method.access.is_static()).then_some(Kind::Reference);
        let kinds = receiver
            .into_iter()
            .chain(self.program.signature(method.descriptor).types.iter().filter_map(|ty| ty.kind()));
        let mut frame =
            Frame::of(arguments.iter().map(|value| if self.recent(*value).is_some() { *value } else { Value::NULL }));
        kinds.zip(arguments).for_each(|(kind, value)| frame.push(kind, *value));
        frame.slots.resize(self.graph.variables(node), Value::NOTHING.into());
        self.flow_to(Site { node, at: 0 }, frame);
    }

    /// A `new` with its constructor's call, made from outside any frame.
    pub(crate) fn construct(&mut self, constructor: Member, arguments: &[Value], invocation: Invocation) -> Value {
        let made = self.construct_recent(constructor, arguments, invocation);
        self.publish(made)
    }

    pub(crate) fn construct_recent(
        &mut self,
        constructor: Member,
        arguments: &[Value],
        invocation: Invocation,
    ) -> Value {
        let mut frame = Frame::of([fields::allocate(self, constructor.class)]);
        let mut arguments = [&[frame.top()], arguments].concat();
        let result = match self.scope.resolve_method(constructor).filter(|method| self.scope.is_analysed(method)) {
            Some(method) => self.call_keeping_recent(&mut frame, method, &mut arguments, invocation),
            None => self.call_member(Dispatch::Special, constructor, &arguments, invocation),
        };
        result.some().map_or(result, |_| frame.top())
    }

    pub(crate) fn enter(&mut self, method: &'p Method, arguments: &[Value], invocation: Invocation) -> NodeId {
        let receivers =
            arguments.first().filter(|_| !method.access.is_static()).map(|value| self.values.objects(*value));
        let receiver = receivers.and_then(|objects| (objects.len() == 1).then(|| objects[0]));
        let is_coarsest = self.sensitivity() == Sensitivity::NONE && !self.region().is_background();
        let function = (is_coarsest && method.name != Sym::INIT).then(|| self.only_function(arguments)).flatten();
        let context = function.map(Context::Function).or(receiver.map(Context::Receiver));
        self.enter_for(method, context, arguments, invocation)
    }

    /// The first argument that is just one lambda.
    fn only_function(&self, arguments: &[Value]) -> Option<Obj> {
        arguments.iter().find_map(|value| match self.values.objects(*value)[..] {
            [obj] if matches!(self.values.object(obj), Object::Lambda(..)) => Some(obj),
            _ => None,
        })
    }

    pub(crate) fn enter_for(
        &mut self,
        method: &'p Method,
        context: Option<Context>,
        arguments: &[Value],
        invocation: Invocation,
    ) -> NodeId {
        // An unknown instance comes to exist unseen, so its class is initialized when it is first used.
        fields::initialize(self, method.class);
        self.budget.step(4);
        let caller = (self.site(), self.region());
        let callee = self.contexts.select(&mut self.graph, caller, (method, context), invocation.is_megamorphic);
        self.start(callee, method, arguments);
        self.link(callee, invocation);
        self.expect_from(callee, invocation.continuation);
        callee
    }

    pub(crate) fn link(&mut self, callee: NodeId, invocation: Invocation) {
        self.link_from(self.site(), callee, invocation);
        if let Some(junction) = invocation.junction.filter(|_| invocation.continuation != Continuation::Fails) {
            let continuation = if invocation.continuation == Continuation::Caught {
                Continuation::Caught
            } else {
                Continuation::Ordinary
            };
            self.link_from(Site { node: junction, at: 0 }, callee, Invocation { continuation, ..invocation });
        }
    }

    pub(crate) fn link_from(&mut self, Site { node, at }: Site, callee: NodeId, invocation: Invocation) {
        let Invocation { kind, continuation, .. } = invocation;
        self.graph.add_edge(node, Edge { at, callee: callee.0 as usize, kind, continuation });
    }

    pub(crate) fn result_of(&mut self, callee: NodeId) -> Value {
        let result = self.exit_of(callee).map(Frame::top);
        result.map_or(Value::NOTHING, |result| self.publish(result))
    }

    /// A call whose arguments are not recent. A `void` method that returns gives null.
    pub(crate) fn call_member(
        &mut self,
        dispatch: Dispatch,
        member: Member,
        arguments: &[Value],
        invocation: Invocation,
    ) -> Value {
        match self.scope.resolve_method(member) {
            Some(method) if self.program.is_polymorphic(method) => {
                handles::call_polymorphic(self, method, member, arguments, invocation)
            }
            Some(method) if dispatch == Dispatch::Virtual => self.call_virtual(method, arguments, invocation),
            Some(method) => self.call_directly(method, arguments, invocation),
            None => opaque::call_missing(self, dispatch, member, arguments, invocation),
        }
    }

    /// A call that is not followed: its arguments escape, and it may return or throw anything.
    pub(crate) fn call_unknown(&mut self, signature: &Signature, arguments: &[Value]) -> Value {
        self.note_varying();
        arguments.iter().for_each(|argument| self.escape(*argument));
        let thrown = self.values.opaque(&Type::raw(Sym::THROWABLE));
        self.raise(thrown);
        self.any_of(&signature.result)
    }

    /// Runs just this method, without selecting an override.
    pub(crate) fn call_directly(&mut self, method: &'p Method, arguments: &[Value], invocation: Invocation) -> Value {
        if self.scope.is_analysed(method) {
            return self.call_code(method, arguments, invocation);
        }
        parametric::call_model(self, method, method.class, arguments, invocation)
    }

    /// A few receivers each get their own context, so that their fields stay apart.
    fn call_code(&mut self, method: &'p Method, arguments: &[Value], invocation: Invocation) -> Value {
        let receivers =
            arguments.first().filter(|_| !method.access.is_static()).map(|value| self.values.objects(*value));
        let each = receivers.filter(|objects| (2..=self.sensitivity().receivers_apart).contains(&objects.len()));
        let Some(each) = each else {
            let callee = self.enter(method, arguments, invocation);
            return self.result_of(callee);
        };
        let mut arguments = arguments.to_vec();
        let results = each.iter().map(|obj| {
            arguments[0] = self.values.alone(*obj);
            self.call_code(method, &arguments, invocation)
        });
        let results = results.collect();
        self.values.union_all(results)
    }

    pub(crate) fn call_virtual(&mut self, method: &'p Method, arguments: &[Value], invocation: Invocation) -> Value {
        // An unknown `Object` gets here without a cast through an array, and no library implements the project's method.
        let receivers = if method.in_project() { self.cast(arguments[0], method.class) } else { arguments[0] };
        let receivers = self.with_escaped(receivers.some().unwrap_or(arguments[0]), method.class);
        let mut arguments = arguments.to_vec();
        let mut results = Vec::new();
        let targets = self.targets(receivers, method);
        let invocation = invocation.among(targets.len());
        for (target, receivers) in targets.iter() {
            arguments[0] = *receivers;
            results.push(self.call_target(*target, method, &arguments, invocation));
        }
        if invocation.is_direct() && receivers != Value::NOTHING {
            // Verified code calls no object that lacks the method, so then the receiver is not what it seems.
            let (found, signature) = (!targets.is_empty(), self.program.signature(method.descriptor));
            let found = self.or_unknown(if found { Value::NULL } else { Value::NOTHING }, &Type::Void, None);
            if targets.is_empty() && found != Value::NOTHING {
                return self.call_unknown(signature, &arguments);
            }
        }
        self.values.union_all(results)
    }

    pub(crate) fn call_target(
        &mut self,
        target: Target<'p>,
        method: &'p Method,
        arguments: &[Value],
        invocation: Invocation,
    ) -> Value {
        match target {
            Target::Code(code) => self.call_code(code, arguments, invocation),
            Target::Model(model, class) => parametric::call_model(self, model, class, arguments, invocation),
            Target::Lambda => lambdas::call_lambdas(self, method, arguments, invocation),
            Target::Mock => mocks::call_mocks(self, method, arguments, invocation),
            Target::Proxy => proxies::call_proxies(self, method, arguments, invocation),
        }
    }

    pub(crate) fn targets(&mut self, receivers: Value, method: &'p Method) -> Targets<'p> {
        if let Some(known) = self.memo.targets.get(&(receivers, method)) {
            return Rc::clone(known);
        }
        let mut groups: Vec<(Target, Vec<Obj>)> = Vec::new();
        let mut positions = rustc_hash::FxHashMap::default();
        for obj in self.values.objects(receivers).iter().copied() {
            self.budget.step(1);
            let Some(target) = self.target(obj, method) else { continue };
            let position = *positions.entry(target).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), || (target, Vec::new()));
            groups[position].1.push(obj);
        }
        let groups: Targets = groups.into_iter().map(|(target, objects)| (target, self.values.set(objects))).collect();
        self.budget.allocate(2 * ENTRY_BYTES + size_of_val(&*groups));
        self.memo.targets.insert((receivers, method), Rc::clone(&groups));
        groups
    }

    pub(crate) fn target(&mut self, obj: Obj, method: &'p Method) -> Option<Target<'p>> {
        if let Some(known) = self.memo.target_of.get(&(obj, method)) {
            return *known;
        }
        let target = self.find_target(obj, method);
        self.budget.allocate(2 * ENTRY_BYTES);
        self.memo.target_of.insert((obj, method), target);
        target
    }

    fn find_target(&mut self, obj: Obj, method: &'p Method) -> Option<Target<'p>> {
        let (object, fit) = (self.values.object(obj), self.fit(obj, method.class));
        let class = self.values.class(obj).filter(|_| fit == Fit::Yes);
        let selected = class.map_or(method, |class| self.program.select(class, method));
        let is_final_in_jdk = selected.access.is_final() && !self.scope.is_analysed(selected);
        Some(match object {
            _ if fit == Fit::No => return None,
            Object::Null => return None,
            Object::Mock(_) if !is_final_in_jdk && !selected.access.is_private() => Target::Mock,
            Object::Proxy(_) if !is_final_in_jdk => Target::Proxy,
            Object::Lambda(..) if selected.access.is_abstract() => Target::Lambda,
            // A class with a missing ancestor may inherit the method from there.
            Object::Made(..) | Object::Any(_) if selected.access.is_abstract() => {
                Target::Model(selected, selected.class)
            }
            // An opaque instance of a library's class answers by its signatures; the project's code is always read.
            Object::Opaque(..) if !selected.in_project() => {
                Target::Model(selected, class.map_or(method.class, |class| class.name))
            }
            _ if self.scope.is_analysed(selected) => Target::Code(selected),
            _ => Target::Model(
                selected,
                containers::holder(self, obj)
                    .or(class)
                    .filter(|holder| self.program.is_subtype(holder.name, selected.class))
                    .map_or(selected.class, |class| class.name),
            ),
        })
    }
}

pub(crate) fn kind_of(dispatch: Dispatch) -> CallKind {
    match dispatch {
        Dispatch::Static => CallKind::Static,
        Dispatch::Special => CallKind::Special,
        Dispatch::Virtual => CallKind::Virtual,
    }
}
