//! What an instruction does to the operand stack, whatever its values are.

use propcov_classfile::{Constant, Dispatch, Kind, Op, Operands, Program, Sym, Type};

use crate::types;

/// How many slots it pops, and the type that it pushes. The slots that a shuffle puts back are not given.
pub fn effect(program: &Program, op: &Op) -> (usize, Type) {
    let slots = |descriptor| program.signature(descriptor).types.iter().map(Type::slots).sum::<usize>();
    let (int, object) = (Type::Primitive(b'I'), Type::raw(Sym::OBJECT));
    match op {
        Op::Nop | Op::Increment(..) | Op::Goto(_) | Op::SubroutineReturn | Op::Return(None) => (0, Type::Void),
        Op::Push(Constant::Int(_)) => (0, int),
        Op::Push(Constant::Long(_)) => (0, type_of(Kind::Long)),
        Op::Push(Constant::Float(_)) => (0, type_of(Kind::Float)),
        Op::Push(Constant::Double(_)) => (0, type_of(Kind::Double)),
        Op::Push(Constant::Computed(descriptor)) => (0, program.type_of(*descriptor).clone()),
        Op::Push(_) | Op::Subroutine(_) => (0, object),
        Op::Load(kind, _) => (0, type_of(*kind)),
        Op::Store(kind, _) | Op::Return(Some(kind)) => (kind.slots(), Type::Void),
        Op::ArrayLoad(letter) if Kind::of_letter(*letter) == Kind::Reference => (2, object),
        Op::ArrayLoad(letter) => (2, Type::Primitive(*letter)),
        Op::ArrayStore(letter) => (2 + Kind::of_letter(*letter).slots(), Type::Void),
        Op::ArrayLength | Op::InstanceOf(_) => (1, int),
        Op::Shuffle(shuffle) => (shuffle.pattern().0, Type::Void),
        Op::Arithmetic(kind, operation) if operation.is_shift() => (kind.slots() + 1, type_of(*kind)),
        Op::Arithmetic(kind, _) => (2 * kind.slots(), type_of(*kind)),
        Op::Negate(kind) => (kind.slots(), type_of(*kind)),
        Op::Convert(from, to) => (from.slots(), Type::Primitive(*to)),
        Op::Compare(kind, _) => (2 * kind.slots(), int),
        Op::If(Operands::Ints | Operands::References, ..) => (2, Type::Void),
        Op::If(..) | Op::Switch(_) | Op::Throw | Op::Monitor => (1, Type::Void),
        Op::GetStatic(field) => (0, program.type_of(field.descriptor).clone()),
        Op::PutStatic(field) => (slots(field.descriptor), Type::Void),
        Op::GetField(field) => (1, program.type_of(field.descriptor).clone()),
        Op::PutField(field) => (1 + slots(field.descriptor), Type::Void),
        Op::Invoke(dispatch, method) => (
            slots(method.descriptor) + usize::from(*dispatch != Dispatch::Static),
            program.signature(method.descriptor).result.clone(),
        ),
        Op::Dynamic(site) => (slots(site.descriptor), program.signature(site.descriptor).result.clone()),
        Op::New(class) => (0, Type::raw(*class)),
        Op::NewArray(descriptor, lengths) => ((*lengths).into(), types::named(program, *descriptor)),
        Op::Cast(class) => (1, types::named(program, *class)),
    }
}

/// The widest type of a kind.
pub(crate) fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Int => Type::Primitive(b'I'),
        Kind::Long => Type::Primitive(b'J'),
        Kind::Float => Type::Primitive(b'F'),
        Kind::Double => Type::Primitive(b'D'),
        Kind::Reference => Type::raw(Sym::OBJECT),
    }
}
