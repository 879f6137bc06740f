//! The line operators: PIT's default ones, a constant made one greater, and `>=` or `<=` made `==`.

use propcov_classfile::{Arithmetic, Code, Constant, Kind, Method, Op, Operands, Program, Relation, Sym};
use propcov_model::{LineMutant, LineMutantId, LineOperator};
use serde::Serialize;

use super::spelling::{Source, Word, value_of};
use super::written::Written;

/// What the runner does to an instruction. Its other half is `Mutating.java`.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Change {
    /// The signs for which the mutant jumps.
    Jump {
        value: &'static str,
        #[serde(skip)]
        infection: Option<Infection>,
    },
    Arithmetic {
        value: &'static str,
    },
    Increment {
        value: String,
    },
    Negation,
    Call,
    Constant {
        r#type: char,
        value: String,
        #[serde(skip)]
        infection: Option<Infection>,
    },
    Return {
        value: &'static str,
    },
}

/// The outcome of a comparison that infects a mutant.
#[derive(Clone, Copy, Debug)]
pub struct Infection {
    /// The ordinal of the jump that it decides.
    pub jump: u32,
    /// Of `<`, `=` and `>`, those that may stand between the left operand and the right one plus `offset`.
    pub signs: &'static str,
    pub offset: i32,
}

impl Change {
    pub(super) fn infection(&self) -> Option<Infection> {
        if let Change::Jump { infection, .. } | Change::Constant { infection, .. } = self { *infection } else { None }
    }
}

/// By the return type: the runner's name for the value, and its Java.
const EMPTY: [(&str, &str, &str); 14] = [
    ("java/lang/String", "string", "\"\""),
    ("java/util/Optional", "optional", "Optional.empty()"),
    ("java/util/stream/Stream", "stream", "Stream.empty()"),
    ("java/util/List", "list", "an empty list"),
    ("java/util/Collection", "list", "an empty list"),
    ("java/lang/Iterable", "list", "an empty list"),
    ("java/util/Set", "set", "an empty set"),
    ("java/util/Map", "map", "an empty map"),
    ("java/lang/Integer", "integer", "0"),
    ("java/lang/Long", "long", "0"),
    ("java/lang/Short", "short", "0"),
    ("java/lang/Character", "character", "0"),
    ("java/lang/Float", "float", "0"),
    ("java/lang/Double", "double", "0"),
];

/// A mutant of the instruction at hand.
struct Found {
    operator: LineOperator,
    change: Change,
    original: String,
    replacement: String,
    column: Option<usize>,
}

impl Found {
    fn new(operator: LineOperator, change: Change, (original, replacement): (&str, &str), word: Option<Word>) -> Found {
        let (original, replacement) = (original.to_owned(), replacement.to_owned());
        Found { operator, change, original, replacement, column: word.map(|it| it.column) }
    }
}

struct Site<'a> {
    program: &'a Program,
    method: &'a Method,
    code: &'a Code,
    source: &'a Source<'a>,
    written: &'a [Written],
    at: u32,
    line: u32,
}

pub(super) fn of_method(
    program: &Program,
    method: &Method,
    written: &[Written],
    source: &Source,
) -> Vec<(Vec<u32>, Change, LineMutant)> {
    let Some(code) = &method.code else { return Vec::new() };
    let is_minor = matches!(program.text(method.name), "toString" | "hashCode");
    let mut all = Vec::new();
    for Written { ordinals, line } in written {
        let site = Site { program, method, code, source, written, at: ordinals[0], line: *line };
        for Found { operator, change, original, replacement, column } in site.mutants() {
            let id = LineMutantId { ordinal: site.at, operator };
            all.push((
                ordinals.clone(),
                change,
                LineMutant { id, line: *line, original, replacement, column, is_minor },
            ));
        }
    }
    all
}

impl<'a> Site<'a> {
    fn op(&self, offset: i32) -> Option<&'a Op> {
        self.code.ops.get(self.at.checked_add_signed(offset)? as usize)
    }

    /// Its word in the source, by its place among the line's instructions that are like it.
    fn word(&self, is_like: impl Fn(&Op) -> bool, fits: impl Fn(&Word) -> bool) -> Option<Word<'a>> {
        let on_line = self.written.iter().filter(|it| it.line == self.line).map(|it| it.ordinals[0]);
        let like = Vec::from_iter(on_line.filter(|at| is_like(&self.code.ops[*at as usize])));
        self.source.find(self.line, (like.iter().position(|at| *at == self.at)?, like.len()), fits)
    }

    /// Kotlin's compiler adds many checks and sums of its own, so there the source must show the operator.
    fn may_be_made(&self, signs: &[&str]) -> bool {
        self.source.is_kotlin && self.source.is_known() && !signs.iter().any(|it| self.source.has(self.line, it))
    }

    fn mutants(&self) -> Vec<Found> {
        match &self.code.ops[self.at as usize] {
            Op::If(operands, relation @ (Relation::Equal | Relation::NotEqual), _) => {
                Vec::from_iter(self.of_equality(*operands, *relation))
            }
            Op::If(_, relation, _) => self.of_order(*relation),
            Op::Arithmetic(_, operator) => Vec::from_iter(self.of_arithmetic(*operator)),
            Op::Increment(_, step) => Vec::from_iter(self.of_increment(*step)),
            Op::Negate(_) => {
                let word = self.word(|it| matches!(it, Op::Negate(_)), |it| it.text == "-" && !it.is_binary);
                vec![Found::new(LineOperator::Negation, Change::Negation, ("-", ""), word)]
            }
            Op::Invoke(_, callee)
                if callee.name != Sym::INIT && self.program.text(callee.descriptor).ends_with(")V") =>
            {
                vec![Found::new(LineOperator::Call, Change::Call, (self.program.text(callee.name), ""), None)]
            }
            Op::Push(constant) => Vec::from_iter(self.of_constant(*constant)),
            Op::Return(Some(_)) => self.of_return(),
            _ => Vec::new(),
        }
    }

    fn of_equality(&self, operands: Operands, jump: Relation) -> Option<Found> {
        let is_like = |op: &Op| matches!(op, Op::If(_, Relation::Equal | Relation::NotEqual, _));
        let word = self.word(is_like, |it| matches!(it.text, "==" | "!="));
        let signs: &[&str] = match operands {
            Operands::ReferenceAndNull => &["null"],
            _ => &["if", "while", "when", "==", "!=", "===", "!==", "&&", "||", "!", "->", "require", "check"],
        };
        if self.may_be_made(signs) {
            return None;
        }
        let name = match self.op(-1) {
            Some(Op::Invoke(_, it) | Op::GetField(it)) if self.program.text(it.descriptor).ends_with('Z') => {
                let is_call = self.program.text(it.descriptor).starts_with('(');
                format!("{}{}", self.program.text(it.name), if is_call { "()" } else { "" })
            }
            _ => String::new(),
        };
        let words = word.map_or((&*name, ""), |it| (it.text, if it.text == "==" { "!=" } else { "==" }));
        Some(Found::new(
            LineOperator::Condition,
            Change::Jump { value: jump.negated().signs(), infection: None },
            words,
            word,
        ))
    }

    fn of_order(&self, jump: Relation) -> Vec<Found> {
        let pair = [jump, jump.negated()];
        let is_like = |op: &Op| matches!(op, Op::If(_, relation, _) if pair.contains(relation));
        let word = self.word(is_like, |it| it.is_binary && pair.map(Relation::signs).contains(&it.text));
        if self.may_be_made(&["<", "<=", ">", ">=", "in"]) {
            return Vec::new();
        }
        // Most code jumps where its condition does not hold.
        let written = if word.is_some_and(|it| it.text == jump.signs()) { jump } else { jump.negated() };
        let found = |operator, mutated: Relation, signs: Option<&'static str>| {
            let value = if written == jump { mutated } else { mutated.negated() }.signs();
            let change =
                Change::Jump { value, infection: signs.map(|signs| Infection { jump: self.at, signs, offset: 0 }) };
            let replacement = if mutated == Relation::Equal { "==" } else { mutated.signs() };
            Found::new(operator, change, (written.signs(), replacement), word)
        };
        let (moved, beyond) = match written {
            Relation::Less => (Relation::LessOrEqual, None),
            Relation::LessOrEqual => (Relation::Less, Some("<")),
            Relation::Greater => (Relation::GreaterOrEqual, None),
            _ => (Relation::Greater, Some(">")),
        };
        let mut all = vec![
            found(LineOperator::Boundary, moved, Some("=")),
            found(LineOperator::Condition, written.negated(), None),
        ];
        all.extend(beyond.map(|signs| found(LineOperator::Equality, Relation::Equal, Some(signs))));
        all
    }

    fn of_arithmetic(&self, operator: Arithmetic) -> Option<Found> {
        let (own, value) = match operator {
            Arithmetic::Add => ("+", "-"),
            Arithmetic::Subtract => ("-", "+"),
            Arithmetic::Multiply => ("*", "/"),
            Arithmetic::Divide => ("/", "*"),
            Arithmetic::Remainder => ("%", "*"),
            Arithmetic::ShiftLeft => ("<<", ">>"),
            Arithmetic::ShiftRight => (">>", "<<"),
            Arithmetic::ShiftUnsigned => (">>>", "<<"),
            Arithmetic::And => ("&", "|"),
            Arithmetic::Or => ("|", "&"),
            Arithmetic::Xor => ("^", "&"),
        };
        let (assigning, doubled) = (format!("{own}="), own.repeat(2));
        let is_step = |it: &Word| matches!(own, "+" | "-") && it.text == doubled;
        let fits = |it: &Word| (it.is_binary && it.text == own) || it.text == assigning || is_step(it);
        if self.may_be_made(&[own, &assigning, &doubled, "and", "or", "xor", "shl", "shr", "ushr"]) {
            return None;
        }
        let word = self.word(|it| matches!(it, Op::Arithmetic(_, other) if *other == operator), fits);
        let original = word.map_or(own, |it| it.text);
        let words = (original, &*original.replace(own, value));
        Some(Found::new(LineOperator::Arithmetic, Change::Arithmetic { value }, words, word))
    }

    fn of_increment(&self, step: i16) -> Option<Found> {
        let spellings = if step < 0 { ["--", "-="] } else { ["++", "+="] };
        if self.may_be_made(&spellings) {
            return None;
        }
        let is_like = |op: &Op| matches!(op, Op::Increment(_, other) if (*other < 0) == (step < 0));
        let word = self.word(is_like, |it| spellings.contains(&it.text));
        let original = word.map_or(spellings[usize::from(step.unsigned_abs() != 1)], |it| it.text);
        let replacement = if step < 0 { original.replace('-', "+") } else { original.replace('+', "-") };
        let change = Change::Increment { value: (-i32::from(step)).to_string() };
        Some(Found::new(LineOperator::Increment, change, (original, &replacement), word))
    }

    /// Only a number that is calculated with, compared, stored or passed on. The rest are mostly truth values and
    /// positions in arrays that a compiler fills.
    fn of_constant(&self, constant: Constant) -> Option<Found> {
        let (r#type, own, next) = match constant {
            Constant::Int(it) => ('I', it.to_string(), it.checked_add(1)?.to_string()),
            Constant::Long(it) => ('J', it.to_string(), it.checked_add(1)?.to_string()),
            Constant::Double(it) if it.abs() < 1e15 => ('D', format!("{it:?}"), format!("{:?}", it + 1.0)),
            _ => return None,
        };
        let is_own_type = |descriptor: Sym| self.program.text(descriptor).starts_with(r#type);
        let jump = self.at + 1 + u32::from(matches!(self.op(1), Some(Op::Compare(..))));
        let mut infection = None;
        let is_number = match (self.op(1)?, self.code.ops.get(jump as usize)) {
            // For these, the mutant of the boundary is the same change.
            (_, Some(Op::If(_, Relation::Less | Relation::GreaterOrEqual, _))) => false,
            (_, Some(Op::If(..))) => {
                infection = Some(Infection { jump, signs: "=", offset: 1 });
                true
            }
            (Op::Arithmetic(..), _) => true,
            (Op::Load(..), _) => matches!(self.op(2), Some(Op::Arithmetic(..))),
            (Op::PutField(field), _) => is_own_type(field.descriptor),
            (Op::Store(_, slot), _) => self.code.local(*slot, self.at + 2).is_some_and(|it| is_own_type(it.descriptor)),
            (Op::Invoke(_, callee), _) => {
                let parameters = self.program.text(callee.descriptor).split(')').next().unwrap_or_default();
                parameters.ends_with(r#type) && self.program.text(callee.name) != "valueOf"
            }
            _ => false,
        };
        let value = own.parse::<f64>().ok()?;
        let is_spelt = |it: &Word| value_of(it.text) == Some(value);
        let is_named = |it: &Word| {
            it.text.len() > 1 && it.text.chars().all(|it| it.is_ascii_uppercase() || "_0123456789".contains(it))
        };
        let words = self.source.on(self.line);
        // The 1 of `count++` is no constant of the user's.
        let is_written = !self.source.is_known()
            || words
                .iter()
                .any(|it| value_of(it.text) == Some(value.abs()) || (is_named(it) && value_of(it.text).is_none()));
        if !is_number || !is_written {
            return None;
        }
        let word = self.word(|it| matches!(it, Op::Push(other) if *other == constant), is_spelt);
        let change = Change::Constant { r#type, value: next.clone(), infection };
        Some(Found::new(LineOperator::Constant, change, (word.map_or(&own, |it| it.text), &next), word))
    }

    fn of_return(&self) -> Vec<Found> {
        let descriptor = self.program.text(self.method.descriptor);
        let returned = descriptor.rsplit(')').next().unwrap_or_default();
        let class = returned.strip_prefix('L').and_then(|it| it.strip_suffix(';')).unwrap_or_default();
        let found = |operator, value, java| Found::new(operator, Change::Return { value }, ("", java), None);
        let constant = self.returned_constant();
        let is_zero = constant.is_some_and(|it| match it {
            Constant::String(text) => self.program.text(text).is_empty(),
            _ => [Constant::Int(0), Constant::Long(0), Constant::Float(0.0), Constant::Double(0.0)].contains(&it),
        });
        let mut all = Vec::new();
        if returned == "Z" || class == "java/lang/Boolean" {
            let (yes, no) = if returned == "Z" { ("1", "0") } else { ("true", "false") };
            all.extend((constant != Some(Constant::Int(1))).then(|| found(LineOperator::ReturnTrue, yes, "true")));
            all.extend((!is_zero).then(|| found(LineOperator::ReturnFalse, no, "false")));
        } else if !matches!(self.op(0), Some(Op::Return(Some(Kind::Reference)))) {
            all.extend((!is_zero).then(|| found(LineOperator::ReturnZero, "0", "0")));
        } else if let Some((_, value, java)) = EMPTY.iter().find(|it| it.0 == class) {
            all.extend((!is_zero && !self.returns_empty()).then(|| found(LineOperator::ReturnEmpty, value, java)));
        } else if constant != Some(Constant::Null) && self.may_return_null() {
            all.push(found(LineOperator::ReturnNull, "null", "null"));
        }
        all
    }

    fn is_jumped_to(&self, at: u32) -> bool {
        (0..self.code.ops.len() as u32).any(|from| self.code.jump_targets(from).contains(&at))
    }

    fn returned_constant(&self) -> Option<Constant> {
        let constant = match (self.op(-2), self.op(-1)?) {
            (_, Op::Push(constant)) => constant,
            (Some(Op::Push(constant)), Op::Invoke(_, it)) if self.program.text(it.name) == "valueOf" => {
                Some(constant).filter(|_| !self.is_jumped_to(self.at - 1))?
            }
            _ => return None,
        };
        (!self.is_jumped_to(self.at)).then_some(*constant)
    }

    fn returns_empty(&self) -> bool {
        let is_empty = |name: &str| name.starts_with("empty") || name == "of";
        matches!(self.op(-1), Some(Op::Invoke(_, it)) if self.program.text(it.descriptor).starts_with("()")
            && self.program.text(it.class).starts_with("java/") && is_empty(self.program.text(it.name)))
            && !self.is_jumped_to(self.at)
    }

    fn may_return_null(&self) -> bool {
        let has = |names: &[&str]| {
            let mut own =
                self.method.annotations.iter().filter_map(|it| self.program.text(it.class).rsplit('/').next());
            own.any(|name| names.contains(&name))
        };
        if self.source.is_kotlin {
            has(&["Nullable"]) && !self.is_suspending()
        } else {
            !has(&["NotNull", "NonNull", "Nonnull"])
        }
    }

    fn is_suspending(&self) -> bool {
        self.program.text(self.method.descriptor).contains("Lkotlin/coroutines/Continuation;)")
            || self.program.text(self.method.name) == "invokeSuspend"
    }
}
