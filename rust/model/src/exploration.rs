//! What a search found for one property. None of it is coverage: the property's own run did not make these inputs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{BlockedInput, Change, FileKey, Location};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Exploration {
    /// The search's own tries, those that shrink included.
    pub tries: u64,
    pub millis: u64,
    /// For each of the property's gaps, what its comparison saw under the generator: "n from 0 to 99".
    pub observed: Vec<Option<String>>,
    /// For each of the property's gaps, how the search for it ended. Empty if there was none.
    pub efforts: Vec<Effort>,
    /// By gap: first those that close it, then those for what opens behind it. Of each, failing and then small first.
    pub witnesses: Vec<Witness>,
    /// One for each cause of failure. Counterexamples come first.
    pub failures: Vec<Input>,
    /// Inputs that fail only by breaking a precondition, which is no alarm.
    pub refused: Vec<Input>,
    /// Inputs whose tries the guard stopped, smallest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<BlockedInput>,
    /// Lines that ran though the analysis ruled them out.
    pub ruled_out: Vec<RuledOut>,
    /// What limited the search, as clauses.
    pub notes: Vec<String>,
    /// A clause on inputs that took too long to try. Nearly every search meets some, so it is no warning.
    pub too_slow: Option<String>,
    pub changes: Vec<Change>,
}

impl Exploration {
    pub fn closes(&self, gap: usize) -> bool {
        self.witnesses.iter().any(|witness| witness.gap == Some(gap) && !witness.is_behind)
    }

    /// The input that gets past a gap and passes, if one was found.
    pub fn passing_witness(&self, gap: usize) -> Option<&Input> {
        let own = self.witnesses.iter().filter(|witness| witness.gap == Some(gap) && !witness.is_behind);
        own.map(|witness| &witness.input).find(|input| input.failure.is_none())
    }

    /// Those of its bounds and changes, and of the places where its inputs fail.
    pub fn files_named(&self) -> BTreeSet<&FileKey> {
        let inputs = self.witnesses.iter().map(|witness| &witness.input).chain(&self.failures);
        let places = inputs.flat_map(|input| input.lifted.iter().map(|bound| &bound.at).chain(&input.thrown_at));
        places.chain(self.changes.iter().map(|change| &change.at)).map(|at| &at.file).collect()
    }

    /// Follows the dropping of gaps. `kept` has a flag for each gap that there was.
    pub fn retain_gaps(&mut self, kept: &[bool]) {
        let mut flags = kept.iter();
        self.observed.retain(|_| flags.next() == Some(&true));
        let mut flags = kept.iter();
        self.efforts.retain(|_| flags.next() == Some(&true));
        self.witnesses.retain(|witness| witness.gap.is_none_or(|gap| kept[gap]));
        for gap in self.witnesses.iter_mut().filter_map(|witness| witness.gap.as_mut()) {
            *gap = kept[..*gap].iter().filter(|is_kept| **is_kept).count();
        }
    }
}

/// What the evidence of a search says of a gap or a failure. The most urgent is the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// An input that the property's own generators can make fails it.
    Counterexample,
    /// An input beyond the generators' bounds fails it, and no precondition rules that input out.
    FailsOutside,
    /// An input gets past the gap, and the property passes.
    Confirmed,
    /// There was no search, or too short a one to say.
    #[default]
    Open,
    /// A search with real effort found nothing.
    Resisted,
    /// The inputs that get past are discarded by an assumption, or fail by breaking a precondition.
    DeadEnd,
}

/// How the search for one gap ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Effort {
    pub verdict: Verdict,
    /// How many passing tries came to the gap's comparison. `None` if it has none that can be watched.
    pub arrivals: Option<u64>,
    /// What was compared in the try that came nearest, for a gap that stays shut: "127 against 128".
    pub nearest: Option<String>,
    /// For a dead end, a clause on the assumption or precondition that is in the way.
    pub obstacle: Option<String>,
}

/// An input that gets past a line where all of the generator's turned back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Witness {
    pub at: Location,
    /// A position in `Coverage::gaps`. `None` if no one gap leads to `at`.
    pub gap: Option<usize>,
    /// Whether `at` is a further obstacle, and not the gap itself.
    pub is_behind: bool,
    /// A clause on what never happened there.
    pub outcome: String,
    pub input: Input,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuledOut {
    pub at: Location,
    pub input: Input,
}

/// Arguments, and what they did when a fresh JVM replayed them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Input {
    /// In few words: "words = a list of 128 elements".
    pub summary: String,
    /// As Java expressions. An object that only the generator can make is a comment.
    pub arguments: Vec<String>,
    /// A test method to paste into the property's class. `None` if an argument is no expression.
    pub example: Option<String>,
    /// How many of the property's missed lines it ran.
    pub new_lines: usize,
    /// Why the property failed, if it did.
    pub failure: Option<String>,
    pub stack_trace: Option<String>,
    pub constraints: Constraints,
    /// Each annotation or range of the generator that it lies outside.
    pub departures: Vec<Departure>,
    /// `None`, as is the verdict, in a result that a release without them stored.
    pub source: Option<Source>,
    pub verdict: Option<Verdict>,
    /// The bounds that it lies past.
    pub lifted: Vec<LiftedBound>,
    /// For a dead end, a clause on the precondition that it breaks.
    pub precondition: Option<String>,
    /// The same for failures of one cause, in any property: the exception's class and its place.
    pub signature: Option<String>,
    /// A failure's innermost frame in the project.
    pub thrown_at: Option<Location>,
    /// For a failure that does not come every time.
    pub flaky: Option<Flaky>,
    /// A file for the option `replay`, from the build's root folder.
    pub replay: Option<String>,
}

/// Where an input came from, nearest to the user's intent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// The generators' own choices.
    Own,
    /// The same, with one bound lifted.
    Lifted,
    /// Plain parameters took values of their types that no single wider bound gives.
    Direct,
}

/// A bound of a generator, and how far an input lies past it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LiftedBound {
    /// The call or annotation that sets it. For a framework's default, where the generator or parameter is declared.
    pub at: Location,
    /// That call or annotation: `ofMaxSize`, `@Size`. `None` for a default.
    pub name: Option<String>,
    /// The position of the parameter whose generator it belongs to.
    pub parameter: usize,
    pub kind: BoundKind,
    pub is_upper: bool,
    /// The last value within it, and the input's farthest past it. Characters are given by their codes.
    pub limit: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BoundKind {
    Number,
    /// Of a collection, string or chain.
    Size,
    /// An alphabet, which has no single limit.
    Character,
    /// The value is NaN, infinite or minus zero.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flaky {
    pub failures: u32,
    pub runs: u32,
}

/// How an input stands to what the property declares of its parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Constraints {
    #[default]
    Within,
    /// A generator or annotation of the user's own decides.
    Unknown,
    Outside,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Departure {
    /// "n is 128, outside @IntRange(max = 100)"
    pub text: String,
    /// An annotation that would admit the input.
    pub wider: Option<String>,
}
