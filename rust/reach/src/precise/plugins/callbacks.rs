//! The calls that modelled code makes on an object, as the type that it takes the object for.

use std::rc::Rc;

use propcov_classfile::{Class, Kind, Method, Op, Sym, Type};

use super::implied;
use super::parametric::{self, ModelCall};
use crate::flow::Continuation;
use crate::models::Subject;
use crate::precise::calls::Invocation;
use crate::precise::interpreter::arrays;
use crate::precise::solver::Solver;
use crate::precise::values::{Obj, Object, Value};
use crate::{models, types};

/// The types that the rule `reads:` is about.
pub(super) const COLLECTIONS: [&str; 4] =
    ["java/lang/Iterable", "java/util/Map", "java/util/Map$Entry", "java/util/Iterator"];

/// An object's class, and how modelled code takes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TakenAs<'p> {
    class: &'p Class,
    view: &'p Class,
    /// It answers every abstract method, as a lambda or proxy does.
    all_abstract: bool,
    /// The code may cast it to any modelled interface below the view.
    downcast: bool,
}

/// Calls what the objects in an argument override of the type that modelled code takes them as.
pub(crate) fn call_back<'p>(
    solver: &mut Solver<'_, 'p>,
    call: &mut ModelCall<'_, 'p>,
    value: Value,
    view: &'p Class,
    ty: &Type,
    depth: u8,
) {
    let is_collection =
        || COLLECTIONS.iter().any(|name| solver.program.is_subtype(view.name, solver.program.sym(name)));
    let reads = call.effects.reads.filter(|_| is_collection());
    let (analyser, called) = (solver.analyser, call.method);
    // It may come from a method of the receiver, as the iterator does with which `removeAll` removes.
    let receivers = solver.values.objects(if depth > 0 && reads.is_some() { call.receiver } else { Value::NOTHING });
    let own: Vec<&Class> = receivers.iter().filter_map(|obj| analysed_class(solver, *obj)).collect();
    let is_called = |_, method: &Method| {
        reads.is_none_or(|names| models::lists(names, analyser.program.text(method.name)))
            || own.iter().any(|class| analyser.self_calls(class, called).names(method.name))
    };
    call_overrides(solver, call, (value, view, ty), depth, call.effects.open || reads.is_some(), is_called);
}

fn analysed_class<'p>(solver: &Solver<'_, 'p>, obj: Obj) -> Option<&'p Class> {
    solver.values.class(obj).filter(|_| matches!(solver.values.object(obj), Object::Made(..) | Object::Any(_)))
}

/// The same for the receiver, of which the method's code shows what it calls.
pub(crate) fn call_back_receiver<'p>(solver: &mut Solver<'_, 'p>, call: &mut ModelCall<'_, 'p>, view: &'p Class) {
    let (analyser, called, junction) = (solver.analyser, call.method, call.invocation.junction);
    let is_for_each = solver.program.text(called.name) == "iterator" && is_for_each(solver);
    let is_called = |class: Option<&'p Class>, method: &Method| {
        class.is_none_or(|class| analyser.self_calls(class, called).includes(method))
            && !(is_for_each && analyser.program.text(method.name) == "remove")
    };
    // A constructor need not keep what its object overrides: each later call on the object finds that again.
    call.invocation.junction = junction.filter(|_| called.name != Sym::INIT);
    if called.class != Sym::OBJECT {
        call_overrides(solver, call, (call.receiver, view, &solver.program.own_type(view)), 0, true, is_called);
    }
    call.invocation.junction = junction;
}

/// The same for arguments that it may cast: to the types that a rule names, or if nothing is known of it, to any.
pub(crate) fn call_back_cast<'p>(solver: &mut Solver<'_, 'p>, call: &mut ModelCall<'_, 'p>) {
    let program = solver.program;
    for name in call.effects.casts.into_iter().flat_map(|names| names.split(',')).map(|name| program.sym(name)) {
        let Some(view) = program.class(name).filter(|_| program.project_subtypes(name).next().is_some()) else {
            continue;
        };
        let actual = call.effects.fluent.then_some(Subject::Actual).filter(|_| call.receiver != Value::NOTHING);
        let given =
            actual.into_iter().chain([Subject::Arguments]).map(|it| implied::value_of(solver, call, it)).collect();
        let given = solver.values.union_all(given);
        let all = implied::with_contents(solver, given, name);
        let value = solver.cast(all, name);
        call_back(solver, call, value, view, &Type::raw(name), 0);
    }
    let Some(object) = program.class(Sym::OBJECT).filter(|_| !call.effects.known) else { return };
    for (value, ty) in call.arguments.iter().zip(&program.generic_signature(call.method).types) {
        let value = match ty {
            Type::Class(Sym::OBJECT, _) => *value,
            Type::Array(element) if element.class() == Some(Sym::OBJECT) => {
                arrays::elements(solver, *value, Kind::Reference)
            }
            _ => continue,
        };
        call_back(solver, call, value, object, &Type::raw(Sym::OBJECT), 0);
    }
}

/// Whether the running call gives an iterator that its method only loops over.
fn is_for_each(solver: &Solver) -> bool {
    let (site, text) = (solver.site(), |name| solver.program.text(name));
    let ops = solver.graph.code_of(site.node).map_or(&[][..], |code| &code.ops[site.at as usize..]);
    let [Op::Invoke(_, callee), Op::Store(_, iterator), rest @ ..] = ops else { return false };
    let is_stepped =
        |pair: &[Op]| matches!(&pair[1], Op::Invoke(_, step) if ["hasNext", "next"].contains(&text(step.name)));
    let mut loads = rest.windows(2).take_while(|pair| !matches!(pair[0], Op::Store(_, slot) if slot == *iterator));
    text(callee.name) == "iterator"
        && loads.all(|pair| !matches!(pair[0], Op::Load(_, slot) if slot == *iterator) || is_stepped(pair))
}

fn call_overrides<'p>(
    solver: &mut Solver<'_, 'p>,
    call: &mut ModelCall<'_, 'p>,
    (value, view, ty): (Value, &'p Class, &Type),
    depth: u8,
    downcast: bool,
    is_called: impl Fn(Option<&'p Class>, &Method) -> bool,
) {
    let mut groups: Vec<(&Method, Vec<Obj>)> = Vec::new();
    for obj in solver.values.objects(value).iter().copied() {
        let (class, all_abstract) = match solver.values.object(obj) {
            Object::Made(class, _) if solver.entry.harness.neighbours.contains(&class.name) => continue,
            Object::Made(class, _) => (class, false),
            Object::Any(_) => (solver.values.class(obj).unwrap_or(view), false),
            Object::Lambda(interface, _) => (interface, true),
            Object::Proxy(_) | Object::Mock(_) => (view, true),
            _ => continue,
        };
        solver.budget.step(1);
        let methods = overridden(solver, TakenAs { class, view, all_abstract, downcast });
        for method in methods.iter().filter(|method| is_called((!all_abstract).then_some(class), method)) {
            match groups.iter_mut().find(|(own, _)| own == method) {
                Some((_, objects)) => objects.push(obj),
                None => groups.push((method, vec![obj])),
            }
        }
    }
    for (method, objects) in groups {
        let receivers = solver.values.set(objects);
        call_back_method(solver, call, receivers, method, ty, depth);
    }
}

fn overridden<'p>(
    solver: &mut Solver<'_, 'p>,
    taken @ TakenAs { class, view, all_abstract, downcast }: TakenAs<'p>,
) -> Rc<[&'p Method]> {
    if let Some(known) = solver.memo.callbacks.get(&taken) {
        return Rc::clone(known);
    }
    // What a class inherits from `AbstractList` calls `get`, though it is taken as a mere `Iterable`.
    let program = solver.program;
    let narrower = program.supertypes(class).filter(|own| program.is_subtype(own.name, view.name));
    // So does the default method with which `PrimitiveIterator.OfInt` answers `next`.
    let answers_view = |own: &Class| {
        let asked = view.methods.iter().filter(|method| method.access.is_abstract());
        asked.map(|method| program.select(class, method)).any(|it| it.class == own.name && !it.access.is_abstract())
    };
    let is_used = |own: &Class| downcast || !own.access.is_interface() || answers_view(own);
    let narrower: Vec<&Class> = narrower.filter(|own| is_used(own) && solver.scope.is_modelled(own)).collect();
    let mut methods: Vec<&Method> = Vec::new();
    let declaring = [view].into_iter().chain(narrower).flat_map(|view| program.supertypes(view));
    for declaring in declaring.filter(|declaring| declaring.name != Sym::OBJECT) {
        let open = declaring.methods.iter().filter(|method| {
            !method.access.is_static() && !method.access.is_private() && !method.access.is_synthetic()
        });
        for method in
            open.filter(|method| method.name != Sym::INIT && solver.program.is_subtype(class.name, declaring.name))
        {
            let selected = solver.program.select(class, method);
            let is_own = if all_abstract { selected.access.is_abstract() } else { solver.scope.is_analysed(selected) };
            // `Comparator` and the collections declare `equals` again, though nobody calls it for that reason.
            let of_object =
                solver.program.class(Sym::OBJECT).and_then(|object| object.method(method.name, method.descriptor));
            let is_redeclared = of_object.is_some() && solver.program.text(method.name) != "toString";
            if is_own
                && !is_redeclared
                && !methods.iter().any(|known| (known.name, known.descriptor) == (method.name, method.descriptor))
            {
                methods.push(method);
            }
        }
    }
    Rc::clone(solver.memo.callbacks.entry(taken).or_insert(methods.into()))
}

fn call_back_method<'p>(
    solver: &mut Solver<'_, 'p>,
    call: &mut ModelCall<'_, 'p>,
    receivers: Value,
    method: &'p Method,
    ty: &Type,
    depth: u8,
) -> Option<()> {
    let parameters = solver.program.class(method.class).map_or(&[][..], |class| solver.program.type_parameters(class));
    let as_declaring =
        solver.program.arguments_as(ty, method.class).map(|arguments| Type::Class(method.class, arguments));
    let as_declaring =
        as_declaring.or_else(|| Some(types::narrowed(solver.program, solver.program.class(method.class)?, ty)));
    let Some(Type::Class(_, given)) = as_declaring else { return None };
    let binding = |name| {
        let argument =
            parameters.iter().position(|parameter| parameter.name == name).and_then(|position| given.get(position));
        Some(argument.map_or(Type::raw(Sym::OBJECT), |argument| argument.ty.clone()))
    };
    let (signature, erased) = (solver.program.generic_signature(method), solver.program.signature(method.descriptor));
    let mut arguments = vec![receivers];
    for (parameter, erased) in signature.types.iter().zip(&erased.types) {
        let value = parametric::produce(solver, call, &parameter.substitute(&binding), depth + 1);
        // A framework passes its generators' values on, and those are null only if the user made them so.
        let may_be_null = call.effects.nulls && !call.effects.generates && !(call.effects.open && call.effects.known);
        let value = if may_be_null { solver.values.or_null(value) } else { value };
        arguments.push(solver.adapt(value, erased, erased).some()?);
    }
    let describes = call.effects.failing.is_some_and(|names| models::lists(names, solver.program.text(method.name)));
    let continuation = if describes { Continuation::Fails } else { call.invocation.continuation };
    let result = solver.call_virtual(method, &arguments, Invocation { continuation, ..call.invocation });
    // A constructor hands nothing on, so its object is no more called for having come back from a callback.
    let own = solver.values.objects(if call.method.name == Sym::INIT { call.receiver } else { Value::NOTHING });
    let result = if own.is_empty() { result } else { solver.values.filter(result, |_, obj| !own.contains(&obj)) };
    let wanted = signature.result.substitute(&binding);
    parametric::absorb(solver, call, result, &wanted, depth + 1);
    Some(())
}
