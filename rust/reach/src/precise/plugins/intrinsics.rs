//! The models that need code. Each returns `None` where the method's signature and rules should decide instead.

use std::sync::Arc;

use propcov_classfile::{Arithmetic, Kind, Relation, Sym, Type};

use super::implied;
use super::parametric::ModelCall;
use super::{assertions, beans, containers, injection, mocks, parametric, reflection, services, strings};
use crate::models::{Effects, Implied, Intrinsic};
use crate::precise::heap::Cell;
use crate::precise::interpreter::{arrays, branches};
use crate::precise::ints::Ints;
use crate::precise::solver::Solver;
use crate::precise::values::{Obj, Object, Value};

pub(crate) fn intrinsic<'p>(solver: &mut Solver<'_, 'p>, call: &mut ModelCall<'_, 'p>) -> Option<Value> {
    let (name, signature) = (solver.program.text(call.method.name), solver.program.signature(call.method.descriptor));
    let (receiver, first) = (call.receiver, call.arguments.first().copied());
    Some(match call.effects.intrinsic? {
        Intrinsic::ClassOf => each(solver, receiver, class_of),
        Intrinsic::Clone if call.method.class == Sym::OBJECT => receiver,
        Intrinsic::Clone => {
            parametric::run_model(solver, call);
            receiver
        }
        Intrinsic::Same => identity_test(solver, receiver, first?),
        Intrinsic::SameIfInherited if solver.values.objects(receiver).iter().all(|obj| is_exact(solver, *obj)) => {
            identity_test(solver, receiver, first?)
        }
        Intrinsic::SameIfInherited => return None,
        Intrinsic::ConstantsEqual => return strings::constants_equal(solver, receiver, first?),
        Intrinsic::EnumOrder => {
            let [own, other] = [receiver, first?].map(|constants| each(solver, constants, ordinal));
            let difference = solver
                .values
                .ints(own)
                .zip(solver.values.ints(other))
                .and_then(|(own, other)| own.apply(Arithmetic::Subtract, other, Kind::Int));
            difference.map_or(Value::NOTHING, |difference| solver.values.of_ints(difference))
        }
        Intrinsic::EnumInit => {
            for obj in solver.values.objects(receiver).iter() {
                solver.write(Cell::EnumName(*obj), first?);
                solver.write(Cell::Ordinal(*obj), *call.arguments.get(1)?);
            }
            Value::NULL
        }
        Intrinsic::Ordinal => {
            branches::note_operands(solver, [receiver, Value::NOTHING]);
            each(solver, receiver, ordinal)
        }
        Intrinsic::EnumName if call.method.class == Sym::ENUM => each(solver, receiver, enum_name),
        Intrinsic::EnumName => return None,
        Intrinsic::Text => return strings::text_method(solver, call),
        Intrinsic::Box => match signature.types[..] {
            [Type::Primitive(letter)] if solver.is_wrapper(call.method.class) => solver.boxed(first?, letter),
            _ => return None,
        },
        Intrinsic::Unbox => match signature.result {
            Type::Primitive(letter) => solver.unbox(receiver, letter),
            _ => return None,
        },
        Intrinsic::Integer => return integer_function(solver, name, call),
        Intrinsic::ArrayCopy => {
            for kind in [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference] {
                let sources = solver.cast(first?, Sym::CLONEABLE);
                let mut elements = arrays::elements(solver, sources, kind);
                if solver.values.objects(sources).iter().any(|obj| solver.values.class(*obj).is_some()) {
                    let any = solver.any_of(&crate::stack::type_of(kind));
                    elements = solver.values.union(elements, any);
                }
                arrays::fill(solver, *call.arguments.get(2)?, elements, kind);
            }
            Value::NULL
        }
        Intrinsic::RequireNonNull => {
            call.effects = without_own_exceptions(call);
            if solver.values.may_be_null(first?) {
                parametric::run_model(solver, call);
                solver.raise_named("java/lang/NullPointerException");
            }
            solver.values.non_null(first?)
        }
        Intrinsic::NullTest => {
            let (is, is_not) = (solver.values.may_be_null(first?), first? != Value::NULL);
            if name == "isNull" { solver.values.boolean(is_not, is) } else { solver.values.boolean(is, is_not) }
        }
        Intrinsic::ObjectsEqual => {
            let second = *call.arguments.get(1)?;
            implied::imply_with(solver, Implied::Equals, first?, second, call.comparing);
            strings::constants_equal(solver, first?, second).unwrap_or_else(|| solver.values.boolean(true, true))
        }
        Intrinsic::FixedSize => return containers::of_fixed_size(solver, call),
        Intrinsic::Size => {
            let size = containers::fixed_size(solver, receiver)?;
            if name == "size" {
                solver.values.of_ints(size)
            } else {
                solver.values.boolean(size.high > 0, size.contains(0))
            }
        }
        Intrinsic::Optional => return optional(solver, name, call),
        Intrinsic::Mock | Intrinsic::Spy | Intrinsic::MockOf | Intrinsic::RealCalls => {
            return mocks::mocking(solver, call);
        }
        Intrinsic::Serialize => services::serialize(solver, first?, call.invocation.reflective()),
        Intrinsic::Deserialize => services::deserialize(solver, call.invocation.reflective()),
        Intrinsic::Subject | Intrinsic::EqualTo | Intrinsic::OrderMatcher => return assertions::keep(solver, call),
        Intrinsic::PlainMatcher => assertions::make(solver, call),
        Intrinsic::Match => {
            return assertions::match_equal(solver, call).or_else(|| assertions::match_without_equals(solver, call));
        }
        Intrinsic::Negate => return assertions::match_without_equals(solver, call),
        Intrinsic::Register => return beans::register(solver, call),
        Intrinsic::Container => return injection::look_up(solver, call),
        Intrinsic::LoadServices => return services::load_services(solver, call),
        _ => return reflection::reflect(solver, call),
    })
}

/// The union of a function's results for the objects of a value, null aside.
pub(crate) fn each<'a, 'p>(
    solver: &mut Solver<'a, 'p>,
    value: Value,
    mut function: impl FnMut(&mut Solver<'a, 'p>, Obj) -> Value,
) -> Value {
    let objects = solver.values.objects(value);
    let results = objects.iter().filter(|obj| **obj != Obj::NULL).map(|obj| function(solver, *obj)).collect();
    solver.values.union_all(results)
}

fn without_own_exceptions(call: &ModelCall) -> Arc<Effects> {
    Arc::new(Effects { total: true, ..(*call.effects).clone() })
}

fn identity_test(solver: &mut Solver, a: Value, b: Value) -> Value {
    let [same, different] = [Relation::Equal, Relation::NotEqual].map(|relation| {
        branches::assuming(solver, a, relation, b).is_some() && branches::assuming(solver, b, relation, a).is_some()
    });
    solver.values.boolean(different, same)
}

/// Whether its class is known, and not only a superclass.
fn is_exact(solver: &Solver, obj: Obj) -> bool {
    match solver.values.object(obj) {
        Object::Modelled { exact, .. } => exact,
        object => matches!(
            object,
            Object::Made(..) | Object::Any(_) | Object::Text(_) | Object::Boxed(..) | Object::ClassLiteral(_)
        ),
    }
}

fn class_of(solver: &mut Solver, obj: Obj) -> Value {
    match solver.values.class(obj).filter(|_| is_exact(solver, obj)) {
        Some(class) => solver.values.one(Object::ClassLiteral(class.name)),
        None => solver.values.opaque(&Type::raw(Sym::CLASS)),
    }
}

fn ordinal(solver: &mut Solver, obj: Obj) -> Value {
    match solver.values.object(obj) {
        Object::Constant(_, ordinal) => solver.values.of_ints(Ints::of(ordinal.into())),
        Object::Made(..) => solver.read(Cell::Ordinal(obj)),
        _ => solver.values.of_ints(Ints::SIZE),
    }
}

pub(crate) fn enum_name(solver: &mut Solver, obj: Obj) -> Value {
    match solver.values.object(obj) {
        Object::Constant(class, ordinal) => {
            let constant = class.fields.iter().filter(|field| field.access.is_enum()).nth(ordinal as usize);
            constant.map_or(Value::NOTHING, |field| strings::text(solver, solver.program.text(field.name)))
        }
        Object::Made(class, _) if class.access.is_enum() => solver.read(Cell::EnumName(obj)),
        _ => solver.values.modelled(Sym::STRING),
    }
}

fn integer_function(solver: &mut Solver, name: &str, call: &ModelCall) -> Option<Value> {
    let first = solver.program.signature(call.method.descriptor).types.first()?;
    let operands: Vec<Ints> = call.arguments.iter().map(|value| solver.values.ints(*value)).collect::<Option<_>>()?;
    let result = match (name, first) {
        ("toUnsignedInt" | "toUnsignedLong", _) if operands[0].low >= 0 => operands[0],
        ("toUnsignedInt" | "toUnsignedLong", Type::Primitive(letter)) => {
            Ints::range(0, 2 * Ints::all(*letter).high + 1)
        }
        _ => Ints::function(name, &operands, first.kind()?)?,
    };
    Some(solver.values.of_ints(result))
}

/// An `Optional` that one of its factories made knows whether it has a value.
fn optional<'p>(solver: &mut Solver<'_, 'p>, name: &str, call: &mut ModelCall<'_, 'p>) -> Option<Value> {
    if call.method.access.is_static() {
        let given = call.arguments.first().copied().unwrap_or(Value::NULL);
        let (absent, value) = (name != "of" && solver.values.may_be_null(given), solver.values.non_null(given));
        if name == "of" {
            call.effects = without_own_exceptions(call);
            solver.values.may_be_null(given).then(|| solver.raise_named("java/lang/NullPointerException"));
        }
        let allocation = Some(reflection::allocation(solver, call));
        let optional = solver.values.obj(Object::Modelled {
            class: solver.program.class(call.method.class)?,
            allocation,
            exact: true,
        });
        let presence = solver.values.boolean(absent, value != Value::NOTHING);
        solver.write(Cell::Held(optional, 0), value);
        solver.write(Cell::Flag(optional), presence);
        return Some(if presence == Value::NOTHING { presence } else { solver.values.alone(optional) });
    }
    let presence = each(solver, call.receiver, |solver, obj| match solver.values.object(obj) {
        Object::Modelled { allocation: Some(allocation), .. }
            if allocation.by.is_some_and(|by| by.class == call.method.class && by.access.is_static()) =>
        {
            solver.read(Cell::Flag(obj))
        }
        _ => solver.values.boolean(true, true),
    });
    let Some(presence) = solver.values.ints(presence) else { return Some(Value::NOTHING) };
    let (absent, present) = (presence.contains(0), presence.contains(1));
    match name {
        "isPresent" => Some(solver.values.boolean(absent, present)),
        "isEmpty" => Some(solver.values.boolean(present, absent)),
        _ => {
            let contents = containers::contents(solver, call.receiver, solver.program.class(call.method.class)?, 0);
            let contents = solver.values.non_null(contents);
            if !absent {
                call.effects = without_own_exceptions(call);
                return Some(contents);
            }
            match name {
                "orElse" => Some(solver.values.union(contents, *call.arguments.first()?)),
                "orElseGet" => None,
                _ => {
                    // `orElseThrow` calls its supplier.
                    parametric::run_model(solver, call);
                    Some(contents)
                }
            }
        }
    }
}
