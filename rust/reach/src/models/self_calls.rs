//! What a modelled method calls on its own receiver, read from its code: `HashMap.put` leads to `removeEldestEntry`.
//!
//! It follows the receiver through variables, calls and fields, and into the iterators and views that are made around
//! it. Where it loses sight of the receiver, any method may be called.

use propcov_classfile::{Class, Code, Dispatch, Field, Member, Method, Op, Program, Sym, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::stack;
use crate::types::{self, Bootstrap};

/// Code that takes the receiver through more methods than this may call anything.
const MAX_METHODS: usize = 200;

/// What a slot may hold, as bits.
type Holds = u8;
const RECEIVER: Holds = 1;
/// An object that was made with the receiver, or with another such object.
const WRAPPER: Holds = 2;

#[derive(Debug, Default)]
pub(crate) struct SelfCalls {
    /// The receiver gets to code that was not followed.
    pub(crate) is_lost: bool,
    on_receiver: FxHashSet<(Sym, Sym)>,
    /// The names of all virtual calls, which include those on what the receiver's methods return.
    names: FxHashSet<Sym>,
}

impl SelfCalls {
    /// Of `method`, when it runs on an instance of `class`.
    pub(crate) fn of<'p>(program: &'p Program, class: &'p Class, method: &'p Method) -> SelfCalls {
        let (calls, methods, wrappers, fields) = Default::default();
        let mut walk = Walk { program, class, calls, methods, wrappers, fields, wrappers_leave: false, grew: false };
        walk.calls.is_lost = method.access.is_abstract();
        walk.follow(method, &[RECEIVER]);
        while std::mem::take(&mut walk.grew) && !walk.calls.is_lost {
            walk.round();
        }
        walk.calls
    }

    pub(crate) fn includes(&self, method: &Method) -> bool {
        self.is_lost || self.on_receiver.contains(&(method.name, method.descriptor))
    }

    /// Whether it may call a method of this name on any object.
    pub(crate) fn names(&self, name: Sym) -> bool {
        self.is_lost || self.names.contains(&name)
    }
}

struct Followed<'p> {
    method: &'p Method,
    code: &'p Code,
    arguments: Vec<Holds>,
    result: Holds,
}

struct Walk<'p> {
    program: &'p Program,
    class: &'p Class,
    calls: SelfCalls,
    /// The first is the one that was asked about.
    methods: Vec<Followed<'p>>,
    wrappers: Vec<&'p Class>,
    fields: FxHashMap<&'p Field, Holds>,
    /// A wrapper is returned, stored or handed on, so that any of its methods may be called later.
    wrappers_leave: bool,
    grew: bool,
}

/// Returns whether that added anything.
fn add(to: &mut [Holds], more: &[Holds]) -> bool {
    to.iter_mut().zip(more).fold(false, |grew, (own, more)| (std::mem::replace(own, *own | more) != *own) | grew)
}

impl<'p> Walk<'p> {
    fn round(&mut self) {
        let (program, mut next) = (self.program, 0);
        while next < self.methods.len() && !self.calls.is_lost {
            self.calls.is_lost = self.scan(next).is_none() | self.calls.is_lost | (next == MAX_METHODS);
            next += 1;
        }
        self.lose(self.methods[0].result & WRAPPER);
        for wrapper in self.wrappers.clone() {
            let mut fields = program.superclasses(wrapper).flat_map(|class| &class.fields);
            if self.wrappers_leave && fields.any(|field| self.fields.contains_key(field)) {
                let methods = program.supertypes(wrapper).flat_map(|class| &class.methods);
                for method in methods.filter(|it| !it.access.is_static() && it.name != Sym::INIT) {
                    self.follow(program.select(wrapper, method), &[WRAPPER]);
                }
            }
        }
    }

    fn lose(&mut self, holds: Holds) {
        self.calls.is_lost |= holds & RECEIVER != 0;
        self.grew |= holds & WRAPPER != 0 && !std::mem::replace(&mut self.wrappers_leave, true);
    }

    /// Returns what the result may hold.
    fn follow(&mut self, method: &'p Method, arguments: &[Holds]) -> Holds {
        let all = arguments.iter().fold(0, |all, one| all | one);
        if method.in_project() || method.access.is_abstract() {
            self.lose(arguments.iter().skip(1).fold(0, |all, one| all | one) & WRAPPER);
            return 0;
        }
        let Some(code) = self.program.code(method) else {
            // These two classes' native methods work on the object's header and its stack trace.
            self.lose(if [Sym::OBJECT, Sym::THROWABLE].contains(&method.class) { 0 } else { all });
            return 0;
        };
        let position = self.methods.iter().position(|it| it.method == method).unwrap_or(self.methods.len());
        if position == self.methods.len() {
            self.methods.push(Followed { method, code, arguments: vec![0; code.max_locals], result: 0 });
        }
        self.grew |= add(&mut self.methods[position].arguments, arguments);
        self.methods[position].result
    }

    /// `None` for code that no verifier would accept.
    fn scan(&mut self, position: usize) -> Option<()> {
        let code = self.methods[position].code;
        let mut frames: Vec<Option<Vec<Holds>>> = vec![None; code.ops.len()];
        let mut open = vec![(0, self.methods[position].arguments.clone())];
        while let Some((at, arriving)) = open.pop() {
            let is_new = frames[at as usize].is_none();
            let known = frames[at as usize].get_or_insert_with(|| arriving.clone());
            if !add(known, &arriving) && !is_new {
                continue;
            }
            let (mut frame, op) = (known.clone(), &code.ops[at as usize]);
            open.extend(code.handlers_at(at).map(|it| (it.target, [&frame[..code.max_locals], &[0]].concat())));
            let (pops, result) = stack::effect(self.program, op);
            let popped = frame.split_off(frame.len().checked_sub(pops).filter(|left| *left >= code.max_locals)?);
            let pushed = match op {
                Op::Load(_, slot) => frame[usize::from(*slot)],
                Op::Store(_, slot) => {
                    frame[usize::from(*slot)] = popped[0];
                    0
                }
                Op::Shuffle(shuffle) => {
                    frame.extend(shuffle.pattern().1.iter().map(|index| popped[*index]));
                    0
                }
                Op::Return(Some(_)) => {
                    self.grew |= add(std::slice::from_mut(&mut self.methods[position].result), &popped);
                    0
                }
                _ => self.step(op, &popped),
            };
            frame.extend(std::iter::repeat_n(pushed, result.slots()));
            open.extend(code.successors(at).map(|to| (to, frame.clone())));
        }
        Some(())
    }

    /// Returns what the instruction pushes.
    fn step(&mut self, op: &'p Op, popped: &[Holds]) -> Holds {
        let (program, all) = (self.program, popped.iter().fold(0, |all, one| all | one));
        match op {
            Op::Cast(_) => return all,
            Op::New(class) if self.wrappers.iter().any(|wrapper| wrapper.name == *class) => return WRAPPER,
            Op::GetField(member) => {
                return program.resolve_field(*member).and_then(|field| self.fields.get(field)).copied().unwrap_or(0);
            }
            Op::Invoke(dispatch, member) => return self.invoke(*dispatch, *member, popped),
            Op::PutField(member) if popped[0] != 0 && popped[1] != 0 => {
                if let Some(field) = program.resolve_field(*member) {
                    self.grew |= add(std::slice::from_mut(self.fields.entry(field).or_default()), &popped[1..]);
                }
                // Any later call on the receiver may use a wrapper that it holds.
                if popped[0] & RECEIVER != 0 && popped[1] & WRAPPER != 0 {
                    self.lose(if self.methods[0].method.name == Sym::INIT { RECEIVER } else { WRAPPER });
                }
            }
            Op::PutField(_) => self.lose(popped[1]),
            Op::PutStatic(_) | Op::ArrayStore(_) => self.lose(all),
            Op::Dynamic(site) if all != 0 => match types::bootstrap(program, site) {
                Bootstrap::Lambda { dispatch, target, .. } if target.name != Sym::INIT => {
                    let result = self.invoke(dispatch, target, popped);
                    self.lose(result);
                }
                _ => self.lose(all),
            },
            _ => {}
        }
        0
    }

    fn invoke(&mut self, dispatch: Dispatch, member: Member, arguments: &[Holds]) -> Holds {
        let (program, all) = (self.program, arguments.iter().fold(0, |all, one| all | one));
        self.calls.names.extend((dispatch == Dispatch::Virtual).then_some(member.name));
        let Some(method) = (all != 0).then(|| program.resolve_method(member)).flatten() else {
            self.lose(all);
            return 0;
        };
        let owner = program.class(member.class);
        let is_bound = dispatch != Dispatch::Virtual
            || method.access.is_private()
            || method.access.is_final()
            || owner.is_some_and(|owner| owner.access.is_final());
        if method.name == Sym::INIT && arguments[0] == 0 {
            self.grew |= owner.is_some_and(|owner| !self.wrappers.contains(&owner));
            self.wrappers.extend(owner.filter(|owner| !self.wrappers.contains(owner)));
            return 0;
        } else if dispatch == Dispatch::Static && all == WRAPPER && !method.access.is_synthetic() {
            self.lose(all);
            return 0;
        } else if is_bound {
            return self.follow(method, arguments);
        } else if arguments[0] == 0 {
            self.lose(all);
            return 0;
        }
        let mut receivers: Vec<(&Class, Holds)> = self.wrappers.iter().map(|wrapper| (*wrapper, WRAPPER)).collect();
        receivers.push((self.class, RECEIVER));
        receivers.retain(|(class, holds)| arguments[0] & holds != 0 && program.is_subtype(class.name, member.class));
        let mut result = 0;
        for (class, holds) in receivers {
            self.calls.on_receiver.extend((holds == RECEIVER).then_some((method.name, method.descriptor)));
            result |= self.follow(program.select(class, method), &[&[holds], &arguments[1..]].concat());
        }
        if matches!(program.signature(member.descriptor).result, Type::Class(..)) { result } else { 0 }
    }
}
