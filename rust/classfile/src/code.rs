//! A method's code: one operation for each bytecode instruction, so that an index here is JaCoCo's ordinal.
//! Every jump target, handler range and local slot is within bounds.

use crate::Sym;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    pub fn of_letter(letter: u8) -> Kind {
        match letter {
            b'J' => Kind::Long,
            b'F' => Kind::Float,
            b'D' => Kind::Double,
            b'L' | b'[' => Kind::Reference,
            _ => Kind::Int,
        }
    }

    pub fn slots(self) -> usize {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }
}

/// A reference to a field or method, before resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub class: Sym,
    pub name: Sym,
    pub descriptor: Sym,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Static,
    Special,
    /// `invokevirtual` or `invokeinterface`.
    Virtual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(Sym),
    Class(Sym),
    MethodType(Sym),
    /// A handle of a method; a constructor's is `Special` with the name `<init>`.
    Method(Dispatch, Member),
    Field(Member),
    /// Known only by the descriptor of its type.
    Computed(Sym),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftUnsigned,
    And,
    Or,
    Xor,
}

impl Arithmetic {
    pub fn is_shift(self) -> bool {
        matches!(self, Arithmetic::ShiftLeft | Arithmetic::ShiftRight | Arithmetic::ShiftUnsigned)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Relation {
    pub fn negated(self) -> Relation {
        match self {
            Relation::Equal => Relation::NotEqual,
            Relation::NotEqual => Relation::Equal,
            Relation::Less => Relation::GreaterOrEqual,
            Relation::LessOrEqual => Relation::Greater,
            Relation::Greater => Relation::LessOrEqual,
            Relation::GreaterOrEqual => Relation::Less,
        }
    }

    /// Those of `<`, `=` and `>` for which it holds.
    pub fn signs(self) -> &'static str {
        match self {
            Relation::Equal => "=",
            Relation::NotEqual => "<>",
            Relation::Less => "<",
            Relation::LessOrEqual => "<=",
            Relation::Greater => ">",
            Relation::GreaterOrEqual => ">=",
        }
    }

    /// The same fact, told from the right operand's side.
    pub fn mirrored(self) -> Relation {
        match self {
            Relation::Less => Relation::Greater,
            Relation::LessOrEqual => Relation::GreaterOrEqual,
            Relation::Greater => Relation::Less,
            Relation::GreaterOrEqual => Relation::LessOrEqual,
            Relation::Equal | Relation::NotEqual => self,
        }
    }
}

/// What a conditional jump compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    IntAndZero,
    Ints,
    ReferenceAndNull,
    References,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

impl Shuffle {
    /// How many slots it pops, and which of them it pushes, counted from the deepest.
    pub fn pattern(self) -> (usize, &'static [usize]) {
        match self {
            Shuffle::Pop => (1, &[]),
            Shuffle::Pop2 => (2, &[]),
            Shuffle::Dup => (1, &[0, 0]),
            Shuffle::DupX1 => (2, &[1, 0, 1]),
            Shuffle::DupX2 => (3, &[2, 0, 1, 2]),
            Shuffle::Dup2 => (2, &[0, 1, 0, 1]),
            Shuffle::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            Shuffle::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            Shuffle::Swap => (2, &[1, 0]),
        }
    }
}

#[derive(Debug)]
pub struct Switch {
    pub cases: Vec<(i32, u32)>,
    pub default: u32,
}

/// An `invokedynamic`.
#[derive(Debug)]
pub struct Dynamic {
    pub name: Sym,
    pub descriptor: Sym,
    pub bootstrap: Member,
    pub arguments: Vec<Constant>,
}

#[derive(Debug)]
pub enum Op {
    Nop,
    Push(Constant),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// With the descriptor letter of the element; `B` stands for booleans too.
    ArrayLoad(u8),
    ArrayStore(u8),
    ArrayLength,
    Shuffle(Shuffle),
    Arithmetic(Kind, Arithmetic),
    Negate(Kind),
    /// To the type with this descriptor letter.
    Convert(Kind, u8),
    /// Pushes -1, 0 or 1; the number is the result for NaN.
    Compare(Kind, i8),
    If(Operands, Relation, u32),
    Goto(u32),
    Switch(Box<Switch>),
    Subroutine(u32),
    SubroutineReturn,
    Return(Option<Kind>),
    Throw,
    GetStatic(Member),
    PutStatic(Member),
    GetField(Member),
    PutField(Member),
    Invoke(Dispatch, Member),
    Dynamic(Box<Dynamic>),
    New(Sym),
    /// The array's descriptor, and how many lengths it pops.
    NewArray(Sym, u8),
    /// A class name, or the descriptor of an array.
    Cast(Sym),
    InstanceOf(Sym),
    Monitor,
}

impl Op {
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Op::Goto(_) | Op::Switch(_) | Op::Subroutine(_) | Op::SubroutineReturn | Op::Return(_) | Op::Throw
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    /// `None` catches everything, as `finally` does.
    pub class: Option<Sym>,
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub start: u32,
    pub end: u32,
    pub slot: u16,
    pub name: Sym,
    pub descriptor: Sym,
}

#[derive(Debug)]
pub struct Code {
    pub max_locals: usize,
    /// Never empty, and the last one does not fall through.
    pub ops: Box<[Op]>,
    /// In the order in which the JVM tries them.
    pub handlers: Box<[Handler]>,
    pub(crate) lines: Box<[(u32, u16)]>,
    pub(crate) locals: Box<[Local]>,
}

impl Code {
    pub fn line(&self, ordinal: u32) -> Option<u32> {
        let after = self.lines.partition_point(|(start, _)| *start <= ordinal);
        Some(self.lines[after.checked_sub(1)?].1.into())
    }

    pub fn first_line(&self) -> Option<u32> {
        self.lines.first().map(|(_, line)| (*line).into())
    }

    /// The variable in a slot, if the class was compiled with its names.
    pub fn local(&self, slot: u16, ordinal: u32) -> Option<&Local> {
        self.locals.iter().find(|local| local.slot == slot && (local.start..local.end).contains(&ordinal))
    }

    pub fn handlers_at(&self, ordinal: u32) -> impl Iterator<Item = &Handler> {
        self.handlers.iter().filter(move |handler| (handler.start..handler.end).contains(&ordinal))
    }

    /// Where an operation can jump, apart from falling through and throwing.
    pub fn jump_targets(&self, ordinal: u32) -> Vec<u32> {
        match &self.ops[ordinal as usize] {
            Op::If(_, _, target) | Op::Goto(target) | Op::Subroutine(target) => vec![*target],
            Op::Switch(switch) => switch.cases.iter().map(|(_, target)| *target).chain([switch.default]).collect(),
            Op::SubroutineReturn => (1..self.ops.len() as u32)
                .filter(|next| matches!(self.ops[*next as usize - 1], Op::Subroutine(_)))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Where control can go next when nothing is thrown.
    pub fn successors(&self, ordinal: u32) -> impl Iterator<Item = u32> + use<> {
        let next = self.ops[ordinal as usize].falls_through().then_some(ordinal + 1);
        next.into_iter().chain(self.jump_targets(ordinal))
    }
}
