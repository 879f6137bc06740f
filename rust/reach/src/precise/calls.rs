//! Calls: which code the receivers that can arrive will run, and what comes back.

use std::rc::Rc;

use propcov_classfile::{Dispatch, Kind, Member, Method, Sym};
use propcov_model::CallKind;

use super::casts::Fit;
use super::frame::Frame;
use super::heap::Cell;
use super::solver::{InstanceId, Site, Solver};
use super::values::{Obj, Object, Value};
use crate::flow::{Edge, Sequel};

/// What a receiver does with a virtual call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target<'p> {
    Code(&'p Method),
    /// With the class whose rules apply.
    Model(&'p Method, Sym),
    Lambda,
    Mock,
    Proxy,
}

/// The receivers of a call, grouped by what they do with it.
pub(super) type Targets<'p> = Rc<[(Target<'p>, Value)]>;

/// How a call is made, as its edge will say.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    pub(super) kind: CallKind,
    pub(super) sequel: Sequel,
}

impl Manner {
    pub(super) const REFLECTION: Manner = Manner { kind: CallKind::Reflection, sequel: Sequel::Caught };

    pub(super) fn plain(kind: CallKind) -> Manner {
        Manner { kind, sequel: Sequel::Ordinary }
    }
}

impl<'p> Solver<'_, 'p> {
    pub(super) fn resolve_method(&mut self, member: Member) -> Option<&'p Method> {
        *self.memo.resolved_methods.entry(member).or_insert_with(|| self.program.resolve_method(member))
    }

    pub(super) fn invoke(&mut self, frame: &mut Frame, dispatch: Dispatch, member: Member) -> Option<()> {
        let signature = self.program.signature(member.descriptor);
        let mut arguments: Vec<Value> =
            signature.types.iter().rev().map(|ty| Some(frame.pop(ty.kind()?)?.value)).collect::<Option<_>>()?;
        if dispatch != Dispatch::Static {
            arguments.push(self.dereference(frame)?);
        }
        arguments.reverse();

        let method = self.resolve_method(member);
        let result = match method.and_then(|method| self.only_code(dispatch, method, &arguments)) {
            Some(code) => self.call_keeping_young(frame, code, &mut arguments, Manner::plain(kind_of(dispatch)))?,
            None => {
                // The constructor of a superclass from the JDK, or `getClass`, does not let the object out.
                let in_jdk = |method: &&Method| self.program.class(method.class).is_some_and(|class| class.in_jdk);
                let keeps = method
                    .filter(in_jdk)
                    .is_some_and(|method| method.name == Sym::INIT || self.program.text(method.name) == "getClass");
                for (position, argument) in arguments.iter_mut().enumerate() {
                    *argument = match self.young(*argument).filter(|_| keeps && position == 0) {
                        Some(obj) => self.values.alone(obj),
                        None => self.publish_in(frame, *argument),
                    };
                }
                self.call_member(dispatch, member, &arguments, Manner::plain(kind_of(dispatch))).some()?
            }
        };
        if let Some(kind) = signature.result.kind() {
            frame.push(kind, result);
        }
        Some(())
    }

    /// The one analysed method that a call runs, where it has at most one receiver.
    fn only_code(&mut self, dispatch: Dispatch, method: &'p Method, arguments: &[Value]) -> Option<&'p Method> {
        let receivers =
            arguments.first().filter(|_| dispatch != Dispatch::Static).map(|value| self.values.objects(*value));
        let target = match receivers.as_deref() {
            None => method,
            Some([only]) if !matches!(self.values.object(*only), Object::Made(..) | Object::Any(_)) => return None,
            Some([_]) if dispatch == Dispatch::Special => method,
            Some([only]) => match self.target(*only, method)? {
                Target::Code(code) => code,
                _ => return None,
            },
            Some(_) => return None,
        };
        self.is_analysed(target).then_some(target)
    }

    /// Young arguments go into the callee and come back as it left them. If it throws, a handler could see those in
    /// variables half changed, so then they are published first.
    pub(super) fn call_keeping_young(
        &mut self,
        frame: &mut Frame,
        method: &'p Method,
        arguments: &mut [Value],
        manner: Manner,
    ) -> Option<Value> {
        let mut callee = self.enter(method, arguments, manner);
        if self.is_guarded() && self.read(Cell::Thrown(callee)) != Value::NOTHING {
            let variables = self.instance(self.here.instance).arguments + self.code_of(self.here.instance)?.max_locals;
            let is_variable = |value: &Value| frame.slots.iter().take(variables).any(|slot| slot.value == *value);
            let exposed: Vec<Value> =
                arguments.iter().skip(usize::from(method.name == Sym::INIT)).copied().filter(is_variable).collect();
            for argument in arguments.iter_mut().filter(|argument| exposed.contains(argument)) {
                *argument = self.publish_in(frame, *argument);
            }
            callee = self.enter(method, arguments, manner);
        }
        let exit: Vec<Value> = self.exit_of(callee)?.slots.iter().map(|slot| slot.value).collect();
        let (result, left) = exit.split_last()?;
        let mut is_argument = false;
        for (before, after) in arguments.iter().zip(left) {
            let Some(obj) = self.young(*before) else { continue };
            let stays_young = self.young(*after) == Some(obj);
            frame.replace(*before, if stays_young { *after } else { self.values.alone(obj) });
            is_argument |= stays_young && after == result;
        }
        if !is_argument {
            self.welcome(frame, *result);
        }
        result.some()
    }

    pub(super) fn entry_frame(&self, method: &'p Method, arguments: &[Value]) -> Frame {
        let receiver = (!method.access.is_static()).then_some(Kind::Reference);
        let kinds = receiver
            .into_iter()
            .chain(self.program.signature(method.descriptor).types.iter().filter_map(|ty| ty.kind()));
        let mut frame =
            Frame::of(arguments.iter().map(|value| if self.young(*value).is_some() { *value } else { Value::NULL }));
        kinds.zip(arguments).for_each(|(kind, value)| frame.push(kind, *value));
        let size = arguments.len() + method.code.as_ref().map_or(0, |code| code.max_locals);
        frame.slots.resize(size, Value::NOTHING.into());
        frame
    }

    pub(super) fn enter(&mut self, method: &'p Method, arguments: &[Value], manner: Manner) -> InstanceId {
        let receivers =
            arguments.first().filter(|_| !method.access.is_static()).map(|value| self.values.objects(*value));
        let receiver = receivers.and_then(|objects| (objects.len() == 1).then(|| objects[0]));
        self.enter_for(method, receiver, arguments, manner)
    }

    pub(super) fn enter_for(
        &mut self,
        method: &'p Method,
        context: Option<Obj>,
        arguments: &[Value],
        manner: Manner,
    ) -> InstanceId {
        if method.access.is_static() {
            self.initialize(method.class);
        }
        self.values.steps += 4;
        let callee = self.instance_for(method, context);
        let frame = self.entry_frame(method, arguments);
        self.flow_to(Site { instance: callee, at: 0 }, frame);
        self.link(callee, manner);
        self.expect_from(callee, manner.sequel);
        callee
    }

    pub(super) fn link(&mut self, callee: InstanceId, manner: Manner) {
        self.link_from(self.here, callee, manner);
        if let Some(keeper) = self.keeper.filter(|_| manner.sequel != Sequel::Doomed) {
            self.link_from(Site { instance: keeper, at: 0 }, callee, manner);
        }
    }

    pub(super) fn link_from(
        &mut self,
        Site { instance, at }: Site,
        callee: InstanceId,
        Manner { kind, sequel }: Manner,
    ) {
        let edge = Edge { at, callee: callee.0 as usize, kind, sequel };
        if self.edges.insert((instance, edge)) {
            self.instance(instance).activation.calls.push(edge);
        }
    }

    pub(super) fn result_of(&mut self, callee: InstanceId) -> Value {
        let result = self.exit_of(callee).and_then(|exit| exit.peek(0));
        result.map_or(Value::NOTHING, |result| self.publish(result))
    }

    /// A call whose arguments are not young. A `void` method that returns gives null.
    pub(super) fn call_member(
        &mut self,
        dispatch: Dispatch,
        member: Member,
        arguments: &[Value],
        manner: Manner,
    ) -> Value {
        match self.resolve_method(member) {
            Some(method) if self.program.is_polymorphic(method) => self.call_polymorphic(method, member, arguments),
            Some(method) if dispatch == Dispatch::Virtual => self.call_virtual(method, arguments, manner),
            Some(method) => self.call_directly(method, arguments, manner),
            None => {
                self.initialize(member.class);
                self.call_unknown(self.program.signature(member.descriptor), arguments)
            }
        }
    }

    /// Runs just this method, without selecting an override.
    pub(super) fn call_directly(&mut self, method: &'p Method, arguments: &[Value], manner: Manner) -> Value {
        if self.is_analysed(method) {
            return self.call_code(method, arguments, manner);
        }
        self.call_model(method, method.class, arguments, manner)
    }

    /// A few receivers each get their own context, so that their fields stay apart.
    fn call_code(&mut self, method: &'p Method, arguments: &[Value], manner: Manner) -> Value {
        let receivers =
            arguments.first().filter(|_| !method.access.is_static()).map(|value| self.values.objects(*value));
        let each = receivers.filter(|objects| (2..=self.effort.receivers_apart).contains(&objects.len()));
        let Some(each) = each else {
            let callee = self.enter(method, arguments, manner);
            return self.result_of(callee);
        };
        let mut arguments = arguments.to_vec();
        let results = each.iter().map(|obj| {
            arguments[0] = self.values.alone(*obj);
            self.call_code(method, &arguments, manner)
        });
        let results = results.collect();
        self.values.union_all(results)
    }

    pub(super) fn call_virtual(&mut self, method: &'p Method, arguments: &[Value], manner: Manner) -> Value {
        let receivers = self.with_escaped(arguments[0], method.class);
        let mut arguments = arguments.to_vec();
        let mut results = Vec::new();
        for (target, receivers) in self.targets(receivers, method).iter() {
            arguments[0] = *receivers;
            results.push(self.call_target(*target, method, &arguments, manner));
        }
        self.values.union_all(results)
    }

    pub(super) fn call_target(
        &mut self,
        target: Target<'p>,
        method: &'p Method,
        arguments: &[Value],
        manner: Manner,
    ) -> Value {
        match target {
            Target::Code(code) => self.call_code(code, arguments, manner),
            Target::Model(model, class) => self.call_model(model, class, arguments, manner),
            Target::Lambda => self.call_lambdas(method, arguments, manner),
            Target::Mock => self.call_mocks(method, arguments, manner),
            Target::Proxy => self.call_proxies(method, arguments, manner),
        }
    }

    pub(super) fn targets(&mut self, receivers: Value, method: &'p Method) -> Targets<'p> {
        if let Some(known) = self.memo.targets.get(&(receivers, method)) {
            return Rc::clone(known);
        }
        let mut groups: Vec<(Target, Vec<Obj>)> = Vec::new();
        let mut positions = rustc_hash::FxHashMap::default();
        for obj in self.values.objects(receivers).iter().copied() {
            self.values.steps += 1;
            let Some(target) = self.target(obj, method) else { continue };
            let position = *positions.entry(target).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), || (target, Vec::new()));
            groups[position].1.push(obj);
        }
        let groups: Targets = groups.into_iter().map(|(target, objects)| (target, self.values.set(objects))).collect();
        self.memo.targets.insert((receivers, method), Rc::clone(&groups));
        groups
    }

    fn target(&mut self, obj: Obj, method: &'p Method) -> Option<Target<'p>> {
        if let Some(known) = self.memo.target_of.get(&(obj, method)) {
            return *known;
        }
        let target = self.find_target(obj, method);
        self.memo.target_of.insert((obj, method), target);
        target
    }

    fn find_target(&mut self, obj: Obj, method: &'p Method) -> Option<Target<'p>> {
        let (object, fit) = (self.values.object(obj), self.fit(obj, method.class));
        let class = self.values.class(obj).filter(|_| fit == Fit::Yes);
        let selected = class.map_or(method, |class| self.program.select(class, method));
        let is_final_in_jdk = selected.access.is_final() && !self.is_analysed(selected);
        Some(match object {
            _ if fit == Fit::No => return None,
            Object::Null => return None,
            Object::Mock(_) if !is_final_in_jdk && !selected.access.is_private() => Target::Mock,
            Object::Proxy(_) if !is_final_in_jdk => Target::Proxy,
            Object::Lambda(..) if selected.access.is_abstract() => Target::Lambda,
            Object::Made(..) | Object::Any(_) if selected.access.is_abstract() => return None,
            // An opaque instance of a library's class answers by its signatures; the project's code is always read.
            Object::Opaque(_) if !selected.in_project() => {
                Target::Model(selected, class.map_or(method.class, |class| class.name))
            }
            _ if self.is_analysed(selected) => Target::Code(selected),
            _ => Target::Model(
                selected,
                self.holder(obj)
                    .or(class)
                    .filter(|holder| self.program.is_subtype(holder.name, selected.class))
                    .map_or(selected.class, |class| class.name),
            ),
        })
    }
}

pub(super) fn kind_of(dispatch: Dispatch) -> CallKind {
    match dispatch {
        Dispatch::Static => CallKind::Static,
        Dispatch::Special => CallKind::Special,
        Dispatch::Virtual => CallKind::Virtual,
    }
}
