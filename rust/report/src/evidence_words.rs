//! Puts the facts of a search into clauses, with no capital and no full stop.

use propcov_model::{
    BoundKind, Comparison, Departure, Input, LiftedBound, Nearest, Reason, Rigidity, Seen, Told, Unvaried, Values,
};
use propcov_syntax::literal::quoted;

use crate::explored::place;
use crate::text::number;

fn told<T>(told: &Told<T>, words: impl Fn(&T) -> String) -> String {
    match told {
        Told::Words(clause) => clause.clone(),
        Told::Facts(facts) => words(facts),
    }
}

/// "n from 0 to 99"
pub fn comparison(comparison: &Told<Comparison>) -> String {
    told(comparison, |Comparison { seen, first_tries }| {
        let clause = |seen: &Seen| match seen {
            Seen::Named { name, values: own } => format!("{name} {}", values(own)),
            Seen::Switch { values: own } => format!("the switch's value {}", values(own)),
            Seen::Tested { values: own } => format!("values {}", values(own)),
            Seen::Pair { left, right } => format!("a value {} against one {}", values(left), values(right)),
        };
        let extent = first_tries.map(|tries| format!(" in the first {} tries", number(tries)));
        Vec::from_iter(seen.iter().map(clause)).join(" and ") + &extent.unwrap_or_default()
    })
}

fn values(values: &Values) -> String {
    match values {
        Values::Numbers { least, most } if least == most => format!("always {}", number(least)),
        Values::Numbers { least, most } => format!("from {} to {}", number(least), number(most)),
        Values::Texts { first, has_more } => {
            let texts = Vec::from_iter(first.iter().map(|it| quoted(it.encode_utf16(), '"'))).join(", ");
            let start = match (first.len(), has_more) {
                (1, _) => "always",
                (_, true) => "such as",
                (_, false) => "one of",
            };
            format!("{start} {texts}")
        }
    }
}

/// "127 against 128"
pub(crate) fn nearest(nearest: &Told<Nearest>) -> String {
    told(nearest, |it| format!("{} against {}", number(&it.left), number(&it.right)))
}

/// Why no patch has a test for an input.
pub(crate) fn omission(omission: propcov_model::Omission) -> &'static str {
    use propcov_model::Omission;
    match omission {
        Omission::NoExpression => "no code that the test could call builds this input",
        Omission::Statistics => "the property checks its Statistics, which one input cannot meet",
        Omission::NoSource => "the test's source is not one that PropCov can change",
        Omission::TooLong => "its test would be too long to review",
        Omission::Unsteady => "a test of it would not fail promptly every time",
        Omission::Covered => "other properties cover its lines",
        Omission::HidesFailure => "a failing input runs the same lines, so mend that first",
        Omission::NoChange => "no small change to the generators was shown to cover its lines",
        Omission::Surplus => "a patch takes only the best few tests, so apply it and search again",
        Omission::NoCompiler => "the test's file does not compile apart from the build",
        Omission::DoesNotCompile => "the code that builds this input does not compile in the test",
        Omission::Disproved => "as a test, the input did not do what it did in the search",
        Omission::NoTime => "the module's time ran out before its proof, so raise propcov.totalBudget",
    }
}

/// What the search could not vary: "the exact size in key"
pub(crate) fn unvaried(part: &Unvaried) -> String {
    let name = part.parameter.as_deref().unwrap_or("an argument");
    match part.cause {
        Rigidity::Fixed => format!("{name}, for which its generator draws nothing"),
        Rigidity::Listed => format!("the objects that the generator of {name} lists"),
        Rigidity::Size => format!("the exact size in {name}"),
        Rigidity::Elsewhere => format!("what {name} takes from the clock, a counter or randomness of its own"),
        Rigidity::Checks => "the inputs of all the test's checks".to_owned(),
    }
}

/// Why a failure or a gap has its verdict.
pub fn reason(reason: &Told<Reason>) -> String {
    told(reason, |reason| match reason {
        Reason::HoldsPast => "the property holds past the bound, and fails only farther out".to_owned(),
        Reason::SpecialCase => "the property holds for other inputs that lie as far out".to_owned(),
        Reason::Unbounded => "the parameter has no bound that rules this value out".to_owned(),
        Reason::OwnValue { at } => format!("the main code fails at {} on a value of its own making", place(at)),
        Reason::Disclaimed { at } => format!("the bound at {} is marked as no precondition", place(at)),
        Reason::AtOnce => "the property stops holding right at the bound".to_owned(),
        Reason::RangesMeet { parameter } => format!("the value has come into a range of {parameter}"),
        Reason::StopsRefusing => "the property expects a refusal, and the code stops refusing".to_owned(),
        Reason::OtherBand => "the code takes another way from there on, which another property covers".to_owned(),
        Reason::KnownLimit { limit } => format!("another property stops holding right past {}", number(limit)),
        Reason::AtZero => "the property stops holding at zero".to_owned(),
        Reason::KnownRefusal { at } => format!("the check at {} refuses it, as another property expects", place(at)),
        Reason::Unordinary => "the property may be meant for ordinary numbers only".to_owned(),
        Reason::Substituted => "the generator may leave this value out on purpose".to_owned(),
        Reason::OnlyHeld => "the main code only holds the value, and a library or the test judges it".to_owned(),
        Reason::Checked { at } => format!("the exception at {} may be a refusal", place(at)),
        Reason::Assumed { at } => {
            let places = Vec::from_iter(at.iter().map(place)).join(" or ");
            let at = if places.is_empty() { "" } else { " at " };
            format!("the property's assumption{at}{places} discards the inputs that get there")
        }
        Reason::Marked { at } => format!("the bound at {} is marked as a precondition", place(at)),
        Reason::Malformed => "half of a surrogate pair is not text".to_owned(),
        Reason::Refused { at } => format!("the check at {} refuses it", place(at)),
        Reason::TestOverflows { at } => format!("the test's own arithmetic or cast at {} loses the value", place(at)),
        Reason::TestThrows { at } => format!("the test's own code at {} cannot take it", place(at)),
    })
}

/// "holds for a size of 8 and fails for 9", if the two values are known.
pub(crate) fn threshold(input: &Input) -> Option<String> {
    input.lifted.iter().find_map(|bound| {
        let (holds, fails) = (number(bound.last_holding.as_ref()?), number(bound.first_failing.as_ref()?));
        let name = &bound.parameter_name;
        let subject = match (bound.kind, bound.is_whole) {
            (BoundKind::Size, _) => format!("a size of {holds} in {name}"),
            (_, true) => format!("{name} = {holds}"),
            (_, false) => format!("a draw of {holds} in {name}"),
        };
        Some(format!("holds for {subject} and fails for {fails}"))
    })
}

/// One for each bound that the input lies past.
pub(crate) fn departures(input: &Input) -> Vec<Departure> {
    if !input.departures.is_empty() {
        return input.departures.clone();
    }
    input.lifted.iter().map(|bound| Departure { text: departure(bound), wider: bound.wider.clone() }).collect()
}

/// "payload has size 128, outside @Size(max = 100)"
fn departure(bound: &LiftedBound) -> String {
    let (name, value) = (&bound.parameter_name, number(&bound.value));
    let giver = bound.name.as_deref().map_or("its generator".to_owned(), |it| format!("the call of {it}"));
    let simple = |parts: usize| {
        let start = bound.value.rmatch_indices('.').nth(parts - 1).map_or(0, |(at, _)| at + 1);
        &bound.value[start..]
    };
    let fact = match (bound.kind, bound.is_whole) {
        (BoundKind::Number, true) => format!("{name} is {value}"),
        (BoundKind::Number, false) => format!("a number drawn for {name} is {value}"),
        (BoundKind::Size, true) => format!("{name} has size {value}"),
        (BoundKind::Size, false) => format!("a size drawn for {name} is {value}"),
        (BoundKind::Character, _) => {
            let code: u32 = bound.value.parse().unwrap_or_default();
            let shown = u16::try_from(code).map_or_else(|_| format!("U+{code:X}"), |unit| quoted([unit], '\''));
            format!("a character drawn for {name} is {shown}")
        }
        (BoundKind::Constant, _) => return format!("{name} has {}, which {giver} left out", simple(2)),
        (BoundKind::Subtype, _) => return format!("{name} has a {}, which {giver} left out", simple(1)),
        (BoundKind::Value, _) => return format!("{name} has {} in the place of a value from {giver}", bound.value),
        (BoundKind::Special, _) => return format!("no draw for {name} gives NaN, an infinity or minus zero"),
    };
    let who = bound.name.as_ref().map_or("the generator".to_owned(), |name| format!("the test's call of {name}()"));
    match &bound.annotation {
        Some(annotation) => format!("{fact}, outside {annotation}"),
        None if bound.kind == BoundKind::Character => format!("{fact}, which {who} leaves out"),
        None => {
            let side = if bound.is_upper { "most" } else { "least" };
            format!("{fact}, and {who} allows at {side} {}", number(&bound.limit))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn facts_and_a_release_s_words_read_alike() {
        let facts = json!({ "seen": [{ "kind": "named", "name": "n", "values": { "kind": "numbers", "least": "-1000", "most": "9" } }] });
        for stored in [facts, json!("n from -1,000 to 9")] {
            assert_eq!(comparison(&from_value(stored).unwrap()), "n from -1,000 to 9");
        }
        let facts = json!({ "kind": "refused", "at": { "file": "a/Hex.java", "line": 3 } });
        for stored in [json!({ "reason": facts }), json!({ "precondition": "the check at Hex.java:3 refuses it" })] {
            let input: Input = from_value(stored).unwrap();
            assert_eq!(reason(&input.reason.unwrap()), "the check at Hex.java:3 refuses it");
        }
    }
}
