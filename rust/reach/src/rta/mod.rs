//! Rapid type analysis: every instruction of a called method is live, and a virtual call goes to every class that is
//! instantiated anywhere for the property. Class hierarchy analysis is the same with all the project's classes
//! instantiated from the start.

mod implicit_calls;
mod modelled;

use propcov_classfile::{Class, Constant, Dispatch, Member, Method, Op, Program, Sym, Type};
use propcov_model::CallKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Activation, Continuation, Edge, Flow, MOST_OWN_TARGETS, Thrown};
use crate::harness::{Generators, Harness};
use crate::models::Implied;
use crate::{Analyser, Hints, Surprise, implicit, models, types};

/// An activation and one of its instructions.
type Site = (usize, u32);

/// Something that can receive a virtual call.
#[derive(Clone, Copy)]
enum Receiver<'p> {
    Instance(&'p Class),
    /// The lambda behind this junction, kept in a field or made into another function by modelled code.
    Composed(usize),
    Lambda {
        interface: &'p Class,
        name: Sym,
        dispatch: Dispatch,
        target: Member,
    },
}

/// All the virtual calls of one method through one type. They share a junction, which holds their targets.
#[derive(Clone, Copy)]
struct Slot<'p> {
    through: Sym,
    /// `None` stands for the callbacks of modelled code.
    method: Option<&'p Method>,
    junction: usize,
}

struct Rta<'a, 'p> {
    analyser: &'a Analyser<'p>,
    program: &'p Program,
    flow: Flow<'p>,
    activation_of: FxHashMap<&'p Method, usize>,
    unscanned: Vec<usize>,
    initialized: FxHashSet<Sym>,
    instantiated: FxHashSet<Sym>,
    any_of: FxHashSet<Sym>,
    receivers: FxHashMap<Sym, Vec<Receiver<'p>>>,
    slots: FxHashMap<Sym, Vec<Slot<'p>>>,
    slot_junctions: FxHashMap<(Sym, Option<&'p Method>), usize>,
    lambda_junctions: FxHashSet<usize>,
    /// The junction for the calls that mappers make on any instance, once there is a mapper.
    mapped: Option<usize>,
    /// The junction for reflection on unknown members, and the classes with a literal that it reaches the accessors of.
    reflected: Option<usize>,
    literals: Vec<&'p Class>,
}

/// `None` past the deadline.
pub(crate) fn analyse<'p>(
    analyser: &Analyser<'p>,
    harness: &Harness<'p>,
    hints: Hints<'_, 'p>,
    cha: bool,
) -> Option<Flow<'p>> {
    let program = analyser.program;
    let mut rta = Rta {
        analyser,
        program,
        flow: Flow::default(),
        activation_of: FxHashMap::default(),
        unscanned: Vec::new(),
        initialized: FxHashSet::default(),
        instantiated: FxHashSet::default(),
        any_of: FxHashSet::default(),
        receivers: FxHashMap::default(),
        slots: FxHashMap::default(),
        slot_junctions: FxHashMap::default(),
        lambda_junctions: FxHashSet::default(),
        mapped: None,
        reflected: None,
        literals: Vec::new(),
    };
    rta.enter(harness, hints.surprises);
    if cha {
        program.project_classes().filter(|class| class.is_concrete()).for_each(|class| rta.receive(class));
    }
    while let Some(index) = rta.unscanned.pop() {
        if hints.is_overdue() {
            return None;
        }
        rta.scan(index);
    }
    Some(rta.finish())
}

impl<'p> Rta<'_, 'p> {
    fn enter(&mut self, harness: &Harness<'p>, surprises: &[Surprise<'p>]) {
        let body = self.activate(harness.body);
        // They do not run, so they pass for known and receive no call.
        self.instantiated.extend(&harness.neighbours);
        self.flow.roots.push(body);
        let setup = (self.junction(), 0);
        for instance in &harness.instances {
            instance.classes.iter().for_each(|class| self.construct(setup, class));
            for method in instance.before.iter().chain(&instance.after) {
                self.call_either(setup, method);
            }
            let fields =
                instance.classes.iter().flat_map(|class| self.program.superclasses(class)).flat_map(|c| &c.fields);
            for injected in fields.filter(|field| !field.annotations.is_empty()).collect::<Vec<_>>() {
                self.any(self.program.generic_type(injected));
            }
        }
        self.wire(setup, &harness.container.wiring);
        self.wire((body, 0), &harness.container.advice);
        let is_lazy = harness.parameters.iter().any(|parameter| parameter.lazy);
        self.generate(if is_lazy { (body, 0) } else { setup }, &harness.generators);
        harness.receiver.iter().for_each(|ty| self.any(ty));
        for parameter in &harness.parameters {
            self.any(&parameter.ty);
            // A generated function picks its result by the hash codes of its arguments.
            let class = parameter.ty.class().and_then(|name| self.program.class(name));
            if parameter.lazy && class.is_some_and(|class| self.analyser.is_function(class)) {
                self.imply((body, 0), Implied::HashCode, Continuation::Ordinary);
            }
            self.generate(if parameter.lazy { (body, 0) } else { setup }, &parameter.generators);
        }
        for method in harness.other_bodies.iter().copied().chain(surprises.iter().map(|surprise| surprise.method)) {
            let root = self.activate(method);
            self.flow.roots.push(root);
            self.any(&Type::raw(method.class));
            self.program.generic_signature(method).types.iter().for_each(|ty| self.any(ty));
        }
    }

    fn generate(&mut self, site: Site, generators: &Generators<'p>) {
        generators.providers.iter().for_each(|provider| self.call_either(site, provider));
        for class in &generators.classes {
            self.construct(site, class);
            for method in implicit::entry_points(self.program, class) {
                self.call(site, method, CallKind::Callback, Continuation::Caught);
            }
        }
    }

    fn junction(&mut self) -> usize {
        self.flow.activations.push(Activation::default());
        self.flow.activations.len() - 1
    }

    fn activate(&mut self, method: &'p Method) -> usize {
        *self.activation_of.entry(method).or_insert_with(|| {
            self.flow.activations.push(Activation::of(method));
            self.unscanned.push(self.flow.activations.len() - 1);
            self.flow.activations.len() - 1
        })
    }

    fn link(&mut self, (caller, at): Site, callee: usize, kind: CallKind, continuation: Continuation) {
        self.flow.activations[caller].calls.push(Edge { at, callee, kind, continuation });
    }

    fn is_analysed(&self, method: &Method) -> bool {
        method.code.is_some() && !models::is_modelled(self.program, method.class)
    }

    fn call(&mut self, site: Site, method: &'p Method, kind: CallKind, continuation: Continuation) {
        if self.is_analysed(method) {
            let callee = self.activate(method);
            self.link(site, callee, kind, continuation);
        }
    }

    fn call_either(&mut self, site: Site, method: &'p Method) {
        match method.access.is_static() {
            true => self.call(site, method, CallKind::Callback, Continuation::Caught),
            false => self.call_virtual(site, method.class, method, CallKind::Callback, Continuation::Caught),
        }
    }

    fn call_virtual(
        &mut self,
        site: Site,
        through: Sym,
        method: &'p Method,
        kind: CallKind,
        continuation: Continuation,
    ) {
        let junction = self.slot(through, Some(method));
        self.link(site, junction, kind, continuation);
    }

    fn slot(&mut self, through: Sym, method: Option<&'p Method>) -> usize {
        self.slot_junctions.get(&(through, method)).copied().unwrap_or_else(|| {
            let slot = Slot { through, method, junction: self.junction() };
            self.slot_junctions.insert((through, method), slot.junction);
            self.slots.entry(through).or_default().push(slot);
            for receiver in self.receivers.get(&through).cloned().unwrap_or_default() {
                self.dispatch(slot, receiver);
            }
            slot.junction
        })
    }

    fn dispatch(&mut self, slot: Slot<'p>, receiver: Receiver<'p>) {
        let (site, program) = ((slot.junction, 0), self.program);
        match (receiver, slot.method) {
            (Receiver::Composed(_), _) if slot.through == Sym::OBJECT => {}
            (Receiver::Composed(junction), _) => self.link(site, junction, CallKind::Callback, Continuation::Ordinary),
            (Receiver::Lambda { name, dispatch, target, .. }, Some(method))
                if name == method.name && method.access.is_abstract() =>
            {
                self.invoke(site, dispatch, target, Some(CallKind::Lambda));
            }
            // A lambda that modelled code could call is called where it is made.
            (Receiver::Lambda { .. }, None) => {}
            (Receiver::Instance(class) | Receiver::Lambda { interface: class, .. }, Some(method)) => {
                self.call(site, program.select(class, method), CallKind::Virtual, Continuation::Ordinary);
            }
            (Receiver::Instance(class), None) => {
                let is_related = |own: &&Class| {
                    program.is_subtype(own.name, slot.through) || program.is_subtype(slot.through, own.name)
                };
                let views = program
                    .supertypes(class)
                    .filter(|own| own.name != Sym::OBJECT && models::is_modelled(program, own.name));
                for (_, own) in views.filter(is_related).flat_map(|view| types::overrides(program, class, view)) {
                    self.call(site, own, CallKind::Callback, Continuation::Ordinary);
                }
            }
        }
    }

    fn add_receiver(&mut self, class: &'p Class, receiver: Receiver<'p>) {
        for ancestor in self.program.ancestors(class) {
            self.receivers.entry(*ancestor).or_default().push(receiver);
            for slot in self.slots.get(ancestor).cloned().unwrap_or_default() {
                self.dispatch(slot, receiver);
            }
        }
    }

    fn receive(&mut self, class: &'p Class) {
        if !models::is_modelled(self.program, class.name) && self.instantiated.insert(class.name) {
            self.add_receiver(class, Receiver::Instance(class));
            self.map_instance(class);
        }
    }

    fn initialize(&mut self, name: Sym) {
        let Some(class) = self.program.class(name) else { return self.flow.missing_classes.push(name) };
        for class in self.program.supertypes(class) {
            let initializer = self.initialized.insert(class.name).then(|| class.method(Sym::CLINIT, Sym::NO_ARGUMENTS));
            if let Some(initializer) = initializer.flatten().filter(|method| self.is_analysed(method)) {
                let index = self.activate(initializer);
                self.flow.initializers.push(index);
            }
        }
    }

    /// Makes an instance by whichever constructor.
    fn construct(&mut self, site: Site, class: &'p Class) {
        self.initialize(class.name);
        self.receive(class);
        for constructor in class.methods.iter().filter(|method| method.name == Sym::INIT) {
            self.call(site, constructor, CallKind::Reflection, Continuation::Caught);
        }
    }

    /// Instantiates every project class that a value of the type can be or hold.
    fn any(&mut self, ty: &Type) {
        let mut names = Vec::new();
        ty.walk(&mut |ty| names.extend(ty.class()));
        while let Some(name) = names.pop() {
            let is_open = |class: &Class| {
                !class.in_project() && (self.analyser.is_function(class) || models::is_open(self.program.text(name)))
            };
            if name == Sym::OBJECT || !self.any_of.insert(name) || self.program.class(name).is_none_or(is_open) {
                continue;
            }
            for class in self.program.project_subtypes(name).filter(|class| class.is_concrete()) {
                self.initialize(class.name);
                self.receive(class);
                let fields =
                    self.program.superclasses(class).filter(|class| !class.in_jdk).flat_map(|class| &class.fields);
                for field in fields.filter(|field| !field.access.is_static()) {
                    self.program.generic_type(field).walk(&mut |ty| names.extend(ty.class()));
                }
            }
        }
    }

    fn scan(&mut self, index: usize) {
        let Some(code) = self.flow.activations[index].method.and_then(|method| method.code.as_ref()) else { return };
        self.flow.activations[index].live.insert_range(..);
        for (at, op) in (0..).zip(&code.ops) {
            let site = (index, at);
            let activation = &mut self.flow.activations[index];
            activation.falls.set(at as usize, op.falls_through());
            activation.jumps.extend(code.jump_targets(at).into_iter().map(|target| (at, target)));
            match op {
                Op::New(name) => {
                    self.initialize(*name);
                    self.program.class(*name).into_iter().for_each(|class| self.receive(class));
                }
                Op::GetStatic(member) | Op::PutStatic(member) => {
                    self.initialize(self.program.resolve_field(*member).map_or(member.class, |field| field.class));
                }
                Op::Invoke(dispatch, member) => self.invoke(site, *dispatch, *member, None),
                Op::Push(Constant::Class(name)) => self.note_literal(*name),
                Op::Dynamic(dynamic) => self.dynamic(site, dynamic),
                Op::Throw => {
                    let made = match at.checked_sub(1).map(|before| &code.ops[before as usize]) {
                        Some(Op::Invoke(Dispatch::Special, member)) if member.name == Sym::INIT => Some(member.class),
                        _ => None,
                    };
                    self.raise(site, made.unwrap_or(Sym::THROWABLE), made.is_some());
                }
                Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::Cast(_) | Op::Arithmetic(..)
                    if code.handlers_at(at).next().is_some() =>
                {
                    self.raise(site, Sym::RUNTIME_EXCEPTION, false);
                }
                _ => {}
            }
        }
    }

    fn raise(&mut self, (index, at): Site, class: Sym, exact: bool) {
        self.flow.activations[index].raises.push((at, Thrown { class, exact }));
    }

    fn invoke(&mut self, site: Site, dispatch: Dispatch, member: Member, kind: Option<CallKind>) {
        let Some(method) = self.program.resolve_method(member) else { return self.call_missing(site, member) };
        if dispatch == Dispatch::Static || (method.name == Sym::INIT && kind.is_some()) {
            self.initialize(method.class);
        }
        if method.name == Sym::INIT && kind.is_some() {
            self.program.class(method.class).into_iter().for_each(|class| self.receive(class));
        }
        match dispatch {
            Dispatch::Static => self.call(site, method, kind.unwrap_or(CallKind::Static), Continuation::Ordinary),
            Dispatch::Special => self.call(site, method, kind.unwrap_or(CallKind::Special), Continuation::Ordinary),
            Dispatch::Virtual => {
                self.call_virtual(site, member.class, method, kind.unwrap_or(CallKind::Virtual), Continuation::Ordinary)
            }
        }
        let mut returns = dispatch == Dispatch::Virtual
            || method.code.as_ref().is_none_or(|code| code.ops.iter().any(|op| matches!(op, Op::Return(_))));
        if method.access.is_native() || models::is_modelled(self.program, method.class) {
            let effects = self.analyser.effects(member.class, method);
            returns = !effects.fails && !effects.exits;
            self.model(site, member.class, method, &effects);
        }
        if !returns && kind.is_none() {
            self.flow.activations[site.0].falls.remove(site.1 as usize);
        }
    }

    /// Gives the project's own virtual calls their targets directly, so that each is an edge of the call graph. Wide
    /// ones keep their junction.
    fn finish(mut self) -> Flow<'p> {
        for index in 0..self.flow.activations.len() {
            if !self.flow.activations[index].method.is_some_and(Method::in_project) {
                continue;
            }
            let mut direct = Vec::new();
            for edge in std::mem::take(&mut self.flow.activations[index].calls) {
                let junction = &self.flow.activations[edge.callee];
                if edge.kind != CallKind::Virtual || junction.method.is_some() || !junction.raises.is_empty() {
                    direct.push(edge);
                } else if junction.calls.len() > MOST_OWN_TARGETS {
                    self.flow.dispatchers.grow_and_insert(edge.callee);
                    direct.push(edge);
                } else {
                    direct.extend(junction.calls.iter().map(|target| Edge { at: edge.at, ..*target }));
                }
            }
            self.flow.activations[index].calls = direct;
        }
        self.flow
    }
}
