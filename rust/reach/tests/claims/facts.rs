//! What the prober saw a method do, and which claims of its rules that contradicts.

use std::collections::BTreeSet;

use propcov_classfile::{Kind, Method, Program, Sym, Type};
use propcov_reach::models::{self, Effects, Implied, Subject};

/// One method, its rules, and the facts of all its trials.
pub(crate) struct Evidence<'a> {
    pub program: &'a Program,
    pub method: &'a Method,
    pub effects: &'a Effects,
    pub facts: &'a str,
}

/// A call that the method made on a value of the project's.
#[derive(Clone, Copy)]
struct Callback<'a> {
    name: &'a str,
    /// "Object", "collection", "-" for the type that it was given as, or the interface that it was cast to.
    view: &'a str,
    /// "self", "result" for what the result was given, or the position of an argument.
    place: &'a str,
    variable: &'a str,
    /// Whether another callback returned the value.
    is_computed: bool,
    /// "passing" or "failing" by how the call ended; "later" or "matching" while its result was used.
    when: &'a str,
}

/// The claims that some rules make.
pub(crate) fn claims(effects: &Effects) -> Vec<&'static str> {
    let all = [
        (effects.known, "calls"),
        (!effects.nulls, "never null"),
        (!effects.catches, "lets exceptions through"),
        (effects.total, "total"),
        (effects.fails, "fails"),
        (effects.on_failure || effects.failing.is_some(), "on failure"),
        (effects.eager, "eager"),
        (effects.returns_receiver, "self"),
        (effects.needs.is_some() || effects.needs_equal || effects.conjunct, "needs"),
        (effects.reads.is_some(), "reads"),
        (effects.is_repeatable(), "repeatable"),
        (effects.range.is_some(), "range"),
    ];
    all.into_iter().filter(|(is_made, _)| *is_made).map(|(_, claim)| claim).collect()
}

impl Evidence<'_> {
    /// Whether a trial took the method to its end, so that the facts say something of it.
    pub(crate) fn is_enough(&self) -> bool {
        self.facts.split('\t').any(|fact| fact == "returns" || (self.effects.fails && fact == "asserts"))
    }

    /// Each false claim, with the fact that shows it.
    pub(crate) fn contradictions(&self) -> BTreeSet<(&'static str, String)> {
        let facts = self.facts.split('\t');
        facts.filter_map(|fact| Some((self.contradicted_by(fact)?, fact.to_owned()))).collect()
    }

    fn contradicted_by(&self, fact: &str) -> Option<&'static str> {
        let (effects, result) = (self.effects, &self.program.generic_signature(self.method).result);
        let is_untyped = |ty: &Type| ty.class() == Some(Sym::OBJECT);
        let (is_false, claim) = match fact.split(' ').collect::<Vec<_>>()[..] {
            ["returns"] => (effects.fails, "fails"),
            ["null"] => (!effects.nulls, "never null"),
            // It returned null in a trial that gave it nulls.
            ["passes-null"] => (!effects.nulls && !matches!(result, Type::Variable(_)), "never null"),
            ["gives-null"] => (!effects.nulls, "never null"),
            ["throws", _] => (effects.total, "total"),
            // No rule lets a method throw an error, but for the JVM's own and an assertion's.
            ["error", _] => (effects.known, "total"),
            ["asserts"] => (effects.known && effects.throws.is_none() && !effects.catches, "total"),
            // A callback threw, and the method returned or threw something else.
            ["swallows", name] => {
                (!(effects.catches || (name == "toString" && self.only_describes())), "lets exceptions through")
            }
            ["number", number] => {
                let number: i64 = number.parse().unwrap();
                (effects.range.is_some_and(|(low, high)| !(low..=high).contains(&number)), "range")
            }
            // It returned one of the project's values, which only a type variable accounts for.
            ["hands-back"] => {
                let is_lost = is_untyped(result) || matches!(result, Type::Array(element) if is_untyped(element));
                (is_lost && !effects.open && !effects.mixes && effects.intrinsic.is_none(), "calls")
            }
            // The same, by writing it into an array that it was given.
            ["fills", at] => {
                let array = &self.program.generic_signature(self.method).types[at.parse::<usize>().unwrap()];
                (
                    matches!(array, Type::Array(element) if is_untyped(element)) && !effects.open && !effects.mixes,
                    "calls",
                )
            }
            ["another"] => (effects.returns_receiver, "self"),
            ["accepts", truth] => (effects.needs.is_some_and(|needed| needed.to_string() != truth), "needs"),
            // It returned after an `equals` that was false.
            ["unequal", result] => (effects.needs_equal || (effects.conjunct && result != "false"), "needs"),
            ["varies"] => (effects.is_repeatable(), "repeatable"),
            ["calls", name, view, place, variable, computed, when] => {
                return self.forbids(&Callback { name, view, place, variable, is_computed: computed == "true", when });
            }
            _ => (false, ""),
        };
        is_false.then_some(claim)
    }

    fn only_describes(&self) -> bool {
        self.effects.implied.iter().any(|(call, _)| *call == Implied::Describe)
    }

    fn forbids(&self, callback: &Callback) -> Option<&'static str> {
        let (effects, Callback { name, view, place, when, .. }) = (self.effects, *callback);
        // What a failure's message calls lies on no passing path.
        let is_worded = self.only_describes() && ["toString", "formatTo"].contains(&name);
        if when == "failing" && (effects.throws.is_some() || is_worded) {
            return None;
        }
        let implied = match name {
            "equals" if when == "matching" => return None,
            "equals" => Some(Implied::Equals),
            "hashCode" => Some(Implied::HashCode),
            "toString" => Some(Implied::ToString),
            "compareTo" => Some(Implied::CompareTo),
            "getKind" => Some(Implied::Beans),
            _ => None,
        };
        if let Some(implied) = implied.filter(|_| view == "Object") {
            return (!self.implies(implied, callback)).then_some("calls");
        }
        let is_cast = view.contains('/');
        if is_cast && effects.known && !effects.casts.is_some_and(|casts| models::lists(casts, view)) {
            let is_inspected = effects.inspects && place == "self";
            return (!is_inspected && !self.implies(Implied::Beans, callback)).then_some("calls");
        }
        let is_kept = place == "self" && !effects.fluent;
        let all = [
            (effects.on_failure || effects.failing.is_some_and(|names| models::lists(names, name)), "on failure"),
            (effects.eager && when == "later", "eager"),
            (place == "self" && !effects.inspects && !is_cast, "calls"),
            (view == "collection" && effects.reads.is_some_and(|names| !models::lists(names, name)), "reads"),
        ];
        all.into_iter().find(|(is_forbidden, _)| *is_forbidden && !is_kept).map(|(_, claim)| claim)
    }

    /// Whether the analysis makes this call. It follows `make_implied_calls`.
    fn implies(&self, wanted: Implied, callback: &Callback) -> bool {
        let (program, types) = (self.program, &self.program.generic_signature(self.method).types);
        let is_of = |ty: &Type, names: &[&str]| ty.class().is_some_and(|class| names.contains(&program.text(class)));
        let position = callback.place.parse::<usize>().ok().filter(|_| !callback.is_computed);
        let is_reference = |ty: &Type| ty.kind() == Some(Kind::Reference);
        let is_untyped = |ty: &Type| {
            let element = if let Type::Array(element) = ty { element } else { ty };
            matches!(element, Type::Variable(_) | Type::Class(Sym::OBJECT, _))
        };
        let is_message = |ty: &Type| is_of(ty, &["java/lang/String", "java/util/function/Supplier"]);
        let is_at = |found: Option<usize>| position.is_some() && position == found;
        let covers = |subject: &Subject| match subject {
            Subject::Receiver | Subject::Actual | Subject::Expected => callback.place == "self",
            Subject::Arguments => position.is_some(),
            Subject::Pair => is_at(types.iter().position(|ty| is_reference(ty) && !is_message(ty))),
            Subject::First => is_at(types.iter().position(is_reference).filter(|at| is_untyped(&types[*at]))),
            Subject::Untyped => position.is_some_and(|at| is_untyped(&types[at])),
            Subject::Any | Subject::Escaped => true,
            Subject::Variable(name) => callback.variable == *name || self.effects.mixes,
        };
        let has_comparator = types.iter().any(|ty| is_of(ty, &["java/util/Comparator"]));
        let mut calls = self.effects.implied.iter().filter(|(call, _)| *call == wanted);
        !(wanted == Implied::CompareTo && has_comparator) && calls.any(|(_, subjects)| subjects.iter().any(covers))
    }
}
