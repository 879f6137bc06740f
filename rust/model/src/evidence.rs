//! The facts that a search has for its verdicts. The crate `report` puts them into words.

use serde::{Deserialize, Serialize};

use crate::Location;

/// Release 0.1.0 stored a clause where later ones store its facts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Told<T> {
    Words(String),
    Facts(T),
}

/// What a gap's comparisons saw under the property's own generators.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// Never empty.
    pub seen: Vec<Seen>,
    /// How many tries were watched, unless all were.
    pub first_tries: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Seen {
    /// An operand, with its expression as Java.
    Named {
        name: String,
        values: Values,
    },
    Switch {
        values: Values,
    },
    /// The side that varies, of a call such as `equals` or `startsWith`.
    Tested {
        values: Values,
    },
    /// Two operands that have no simple names.
    Pair {
        left: Values,
        right: Values,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Values {
    Numbers { least: String, most: String },
    Texts { first: Vec<String>, has_more: bool },
}

impl Values {
    pub fn is_constant(&self) -> bool {
        match self {
            Values::Numbers { least, most } => least == most,
            Values::Texts { first, .. } => first.len() == 1,
        }
    }
}

/// The numbers that were compared in the try that came nearest to getting past a gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nearest {
    pub left: String,
    pub right: String,
}

/// The evidence on whose fault it is that an input past a bound does not pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Reason {
    /// The property holds for values past the bound, and fails farther out.
    HoldsPast,
    /// It fails for the first value past the bound, but only with rare other draws.
    SpecialCase,
    /// The parameter has no bound, and the value is one of its type's.
    Unbounded,
    /// The main code fails on a value that it computed from an input that it had accepted.
    OwnValue { at: Location },
    /// The bound is marked as no precondition.
    Disclaimed { at: Location },

    /// It fails from the first value past the bound on.
    AtOnce,
    /// The value has come into the range of this parameter's draw, which the bounds keep apart from its own.
    RangesMeet { parameter: String },
    /// The property expects a refusal, and the code stops refusing.
    StopsRefusing,
    /// From some value on, the code takes another way, on which another property passes.
    OtherBand,
    /// The value lies past this limit of another bound, right past which a property stops holding.
    KnownLimit { limit: String },
    /// It holds as far as zero or right up to it, and for nothing beyond.
    AtZero,
    /// From some value on, a check refuses the input, and another property expects that refusal.
    KnownRefusal { at: Location },
    /// The value is NaN, infinite or minus zero, and is outside a range or is calculated with.
    Unordinary,
    /// The input has a substitute, which its generator may leave out on purpose.
    Substituted,
    /// The main code only stores the values, so the outcome is the work of a library or of the test.
    OnlyHeld,
    /// An exception is thrown on purpose, and the runs do not show for whose value.
    Checked { at: Location },

    /// The assumptions of the test, which discard the inputs.
    Assumed { at: Vec<Location> },
    /// The bound is marked as a precondition.
    Marked { at: Location },
    /// The input has half of a surrogate pair.
    Malformed,
    /// The main code, or a library that it hands the value to, refuses the drawn value itself.
    Refused { at: Location },
    /// Arithmetic or a cast in the test loses the value.
    TestOverflows { at: Location },
    /// The test's own code throws, on values that did not come from the main code.
    TestThrows { at: Location },
}

/// A line of the test that gives a gap's condition its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decider {
    pub at: Location,
    /// Whether it is the stub of a mock, and not a fixed value.
    pub is_stub: bool,
}
