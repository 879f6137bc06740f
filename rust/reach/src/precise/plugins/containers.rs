//! What objects of modelled classes hold, seen through any of their generic supertypes.

use propcov_classfile::{Class, Sym, Type};

use super::parametric::{self, ModelCall};
use crate::flow::Continuation;
use crate::models::Implied;
use crate::precise::calls::{Invocation, Target};
use crate::precise::heap::Cell;
use crate::precise::interpreter::arrays;
use crate::precise::ints::Ints;
use crate::precise::solver::Solver;
use crate::precise::values::{Allocation, Obj, Object, Value};
use crate::types;

/// Where one type argument of an object is kept.
enum Place {
    Slots(std::ops::Range<usize>),
    /// Nowhere: the object's class fixes the type, and makes the values itself.
    Fixed(Type),
}

/// The modelled class that keeps an object's contents: its own, or its nearest such superclass.
pub(crate) fn holder<'p>(solver: &mut Solver<'_, 'p>, obj: Obj) -> Option<&'p Class> {
    match solver.values.object(obj) {
        Object::Made(class, _) => solver.program.superclasses(class).find(|class| solver.scope.is_modelled(class)),
        Object::Modelled { class, .. } => Some(class),
        _ => None,
    }
}

fn place<'p>(solver: &mut Solver<'_, 'p>, obj: Obj, view: &'p Class, position: usize) -> Place {
    let anything = || Place::Fixed(Type::raw(Sym::OBJECT));
    let of_type =
        |ty: &Type| solver.program.arguments_as(ty, view.name).and_then(|all| Some(all.get(position)?.ty.clone()));
    let holder = match solver.values.object(obj) {
        Object::Null | Object::Lambda(..) | Object::Array(..) => return Place::Slots(0..0),
        Object::Opaque(ty, _) => return of_type(&solver.values.ty(ty)).map_or_else(anything, Place::Fixed),
        Object::Any(ty) => {
            let inherits = solver.values.class(obj).is_some_and(|class| {
                solver
                    .program
                    .superclasses(class)
                    .any(|class| class.in_jdk && solver.program.is_subtype(class.name, view.name))
            });
            return if inherits {
                of_type(&solver.values.ty(ty)).map_or_else(anything, Place::Fixed)
            } else {
                Place::Slots(0..0)
            };
        }
        Object::ClassLiteral(class) => return Place::Fixed(types::named(solver.program, class)),
        Object::Made(..) | Object::Modelled { .. } => holder(solver, obj),
        _ => None,
    };
    let Some(holder) = holder else { return anything() };
    let parameters = solver.program.type_parameters(holder);
    if holder == view {
        return Place::Slots(position..position + 1);
    }
    match solver
        .program
        .arguments_as(&solver.program.own_type(holder), view.name)
        .and_then(|all| Some(all.get(position)?.ty.clone()))
    {
        Some(Type::Variable(name)) => parameters
            .iter()
            .position(|parameter| parameter.name == name)
            .map_or_else(anything, |slot| Place::Slots(slot..slot + 1)),
        Some(ty) => Place::Fixed(types::closed_in(solver.program, &ty, &Type::raw(holder.name), holder.name)),
        None if matches!(solver.values.object(obj), Object::Made(..)) => Place::Slots(0..0),
        // It was cast down from the type that it was made as, and how their parameters correspond is a guess.
        None if parameters.len() == solver.program.type_parameters(view).len() => Place::Slots(position..position + 1),
        None if parameters.is_empty() => anything(),
        None => Place::Slots(0..parameters.len()),
    }
}

/// What the objects hold for one type parameter of `view`.
pub(crate) fn contents<'p>(solver: &mut Solver<'_, 'p>, value: Value, view: &'p Class, position: usize) -> Value {
    let mut all = Vec::new();
    for obj in solver.values.objects(value).iter().copied() {
        match place(solver, obj, view, position) {
            Place::Slots(slots) => slots
                .for_each(|slot| all.extend([solver.read(Cell::Held(obj, slot)), solver.read(Cell::Put(obj, slot))])),
            Place::Fixed(ty) => all.push(arrays::unknown_element(solver, obj, &ty)),
        }
    }
    solver.values.union_all(all)
}

pub(crate) fn put<'p>(solver: &mut Solver<'_, 'p>, value: Value, view: &'p Class, position: usize, content: Value) {
    for obj in solver.values.objects(value).iter().copied().take_while(|_| content != Value::NOTHING) {
        match place(solver, obj, view, position) {
            Place::Slots(slots) => slots.for_each(|slot| solver.write(Cell::Put(obj, slot), content)),
            Place::Fixed(_)
                if matches!(
                    solver.values.object(obj),
                    Object::ClassLiteral(_) | Object::Text(_) | Object::Boxed(..)
                ) => {}
            Place::Fixed(_) => solver.escape(content),
        }
    }
}

/// All that an array or modelled container holds directly.
pub(crate) fn everything_in(solver: &mut Solver, obj: Obj) -> Value {
    let alone = solver.values.alone(obj);
    let view = match solver.values.object(obj) {
        Object::Opaque(..) => solver.values.class(obj).filter(|class| !class.in_project()),
        _ => holder(solver, obj),
    };
    let Some(view) = view else { return arrays::elements(solver, alone, propcov_classfile::Kind::Reference) };
    if view.name == Sym::CLASS
        || view.name == Sym::ENUM
        || solver.analyser.is_function(view)
            && !solver.program.is_subtype(view.name, solver.program.sym("java/lang/Iterable"))
    {
        return Value::NOTHING;
    }
    let all = (0..solver.program.type_parameters(view).len())
        .map(|position| contents(solver, alone, view, position))
        .collect();
    solver.values.union_all(all)
}

/// Runs a factory whose collection has as many elements as it was given, and can neither grow nor shrink.
pub(crate) fn of_fixed_size<'p>(solver: &mut Solver<'_, 'p>, call: &mut ModelCall<'_, 'p>) -> Option<Value> {
    let signature = solver.program.signature(call.method.descriptor);
    // `EnumSet.of` has the name of such a factory too.
    solver.program.class(signature.result.class()?).filter(|made| made.in_jdk && made.access.is_interface())?;
    let is_map = signature.result.class() == Some(solver.program.sym("java/util/Map"));
    let size = match (&signature.types[..], call.arguments) {
        ([Type::Array(_)], [array]) => arrays::length(solver, *array),
        (_, all) => solver.values.of_ints(Ints::of((if is_map { all.len() / 2 } else { all.len() }) as i64)),
    };
    let made = parametric::run_model(solver, call);
    solver.values.objects(made).iter().for_each(|obj| solver.write(Cell::Length(*obj), size));
    Some(made)
}

/// The sizes of some collections, if such a factory made them all.
pub(crate) fn fixed_size(solver: &mut Solver, collections: Value) -> Option<Ints> {
    let objects = solver.values.objects(collections);
    let is_modelled = |obj: &Obj| matches!(solver.values.object(*obj), Object::Modelled { allocation: Some(_), .. });
    if !objects.iter().all(is_modelled) {
        return None;
    }
    let sizes: Vec<Value> = objects.iter().map(|obj| solver.read(Cell::Length(*obj)).some()).collect::<Option<_>>()?;
    let sizes = solver.values.union_all(sizes);
    solver.values.ints(sizes)
}

/// A collection of the JDK compares itself with one of the project's by reading it. Adds what it reads to `others`.
pub(crate) fn with_compared_elements(
    solver: &mut Solver,
    comparing: Value,
    others: Value,
    invocation: Invocation,
) -> Value {
    const COPIES: [(&str, [&str; 3]); 3] = [
        ("java/util/List", ["java/util/ArrayList", "<init>", "(Ljava/util/Collection;)V"]),
        ("java/util/Set", ["java/util/HashSet", "<init>", "(Ljava/util/Collection;)V"]),
        ("java/util/Map", ["java/util/HashMap", "<init>", "(Ljava/util/Map;)V"]),
    ];
    let own =
        solver.values.filter(others, |values, obj| matches!(values.object(obj), Object::Made(..) | Object::Any(_)));
    let mut all = vec![others];
    for (kind, copy) in COPIES.into_iter().filter(|_| own != Value::NOTHING && invocation.depth <= 2) {
        let (kind, program) = (solver.program.sym(kind), solver.program);
        let read = solver.cast(own, kind);
        let (Some(copy), Some(read)) = (types::method(program, copy), read.some()) else { continue };
        let readers = solver.cast(comparing, kind);
        let equals = Implied::Equals.method().and_then(|equals| types::method(program, equals));
        let targets = equals.map(|equals| solver.targets(readers, equals)).unwrap_or_default();
        let is_read = targets.iter().any(|(target, _)| matches!(target, Target::Model(..)));
        let Some(class) = program.class(copy.class).filter(|_| is_read) else { continue };
        let allocation = Some(Allocation { site: solver.site(), by: Some(copy), depth: 0 });
        let obj = solver.values.obj(Object::Modelled { class, allocation, exact: true });
        let continuation = match invocation.continuation {
            Continuation::Conjunct | Continuation::MustHold => Continuation::Ordinary,
            continuation => continuation,
        };
        let arguments = [solver.values.alone(obj), read];
        parametric::call_model(solver, copy, copy.class, &arguments, Invocation { continuation, ..invocation });
        all.push(everything_in(solver, obj));
    }
    solver.values.union_all(all)
}
