//! What one property reached, ran and missed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Package path and source file name: `com/acme/Hex.java`.
pub type FileKey = String;

/// Binary class name, method name and descriptor: `com.acme.Hex#encode(I)Ljava/lang/String;`.
pub type MethodKey = String;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub file: FileKey,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter {
    pub covered: u32,
    pub missed: u32,
}

impl Counter {
    pub fn total(self) -> u32 {
        self.covered + self.missed
    }

    /// `None` when nothing counts: that is "no project code reached", not 100%.
    pub fn percent(self) -> Option<f64> {
        (self.total() > 0).then(|| 100.0 * f64::from(self.covered) / f64::from(self.total()))
    }

    pub fn count(&mut self, covered: bool) {
        if covered {
            self.covered += 1;
        } else {
            self.missed += 1;
        }
    }
}

impl std::ops::AddAssign for Counter {
    fn add_assign(&mut self, other: Self) {
        self.covered += other.covered;
        self.missed += other.missed;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Analysis {
    Cha,
    Rta,
    #[default]
    Precise,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Coverage {
    /// The analysis that gave this result, which after a fallback is not the one asked for.
    pub analysis: Analysis,
    /// Why it fell back, if it did.
    pub fallback: Option<String>,
    /// What the precise analysis gave up to finish within its budget.
    pub simplification: Option<String>,
    pub lines: Counter,
    pub branches: Counter,
    pub methods: Counter,
    /// The plain line coverage of this property alone: lines run in any phase, against all main lines.
    pub plain_lines: Counter,
    /// Lines that have no state are absent.
    pub files: BTreeMap<FileKey, BTreeMap<u32, Line>>,
    /// Ranked: most lines first, then by file and line.
    pub gaps: Vec<Gap>,
    /// Covered lines that the first pass did not predict.
    pub surprises: Vec<Location>,
    pub graph: CallGraph,
    /// Classes that reached code names and the class path lacks. If any, the result may be incomplete.
    pub missing_classes: Vec<String>,
    /// `None` where the tries could not be told apart.
    pub hits: Option<crate::Hits>,
    /// The code that decides its inputs: first and last lines, by path from the build's root.
    pub test_code: BTreeMap<String, Vec<(u32, u32)>>,
    /// Where its generators call jqwik's `Arbitraries.create`, whose supplier jqwik takes for a single value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supplier_at: Option<Location>,
}

impl Coverage {
    /// Whether the analysis gave up some precision, so that more of its missed lines may be out of reach.
    pub fn is_simplified(&self) -> bool {
        self.fallback.is_some() || self.simplification.is_some()
    }
}

/// In order of precedence: a line has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Covered,
    Ignored,
    Throw,
    Missed,
    Setup,
    Init,
    Constant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub state: State,
    /// The instructions that count: those that ran, and the live ones that did not. Zero on an excluded line.
    #[serde(default)]
    pub instructions: Counter,
    /// JaCoCo's branch outcomes on the line, in a fixed order that is the same for every property.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    /// For `ignored` the user's reason; for `constant` the value that decides the branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For `ignored` the comment; for `constant` the deciding branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_at: Option<Location>,
}

impl Line {
    pub fn new(state: State) -> Self {
        Line { state, instructions: Counter::default(), outcomes: Vec::new(), reason: None, decided_at: None }
    }

    pub fn branches(&self) -> Counter {
        let count = |wanted| self.outcomes.iter().filter(|outcome| **outcome == wanted).count() as u32;
        Counter { covered: count(Outcome::Taken), missed: count(Outcome::Missed) }
    }

    /// Covered, but with a live outcome or instruction that did not run.
    pub fn is_partial(&self) -> bool {
        self.state == State::Covered && (self.instructions.missed > 0 || self.outcomes.contains(&Outcome::Missed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Taken,
    Missed,
    /// Dead, ignored, or unable to pass: outside the branch total.
    Excluded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    /// An outcome of a branch or switch that was never taken.
    Branch,
    /// A handler that never ran.
    Handler,
    /// A receiver type that never arrived at a call, or a callback that was never made.
    Receiver,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    /// The line that blocks the way. It may lie in test code, and then its file is in `Code::files` for its text.
    pub at: Location,
    pub method: MethodKey,
    pub kind: GapKind,
    /// A clause on what never happened: "the condition was always true", "no Triangle ever arrived".
    pub outcome: String,
    /// The missed lines that only this gap leads to. Never empty.
    pub behind: BTreeMap<FileKey, Vec<u32>>,
}

impl Gap {
    pub fn missed_lines(&self) -> usize {
        self.behind.values().map(Vec::len).sum()
    }
}

/// Of the lines that call one large set of targets, this many have their edges.
pub const MOST_SITES_OF_WIDE_CALL: usize = 64;

/// The main and test methods that the body can reach. Calls through libraries are folded into one edge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CallGraph {
    /// Breadth first from the property's method, which is node 0.
    pub nodes: Vec<Node>,
    /// Sorted by caller, then by call site.
    pub edges: Vec<Call>,
    /// How many are left out by `MOST_SITES_OF_WIDE_CALL`. No node and no shortest path is lost by that.
    pub omitted_edges: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub method: MethodKey,
    /// Its covered and missed lines. Zero outside main code.
    pub lines: Counter,
    pub ran: bool,
    /// The last edge of a shortest path from the property. `None` for the property, and for a surprise.
    pub via: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CallKind {
    Static,
    /// A constructor, private or `super` call.
    Special,
    Virtual,
    /// The body of a lambda, or the target of a method reference.
    Lambda,
    /// Made by the JDK or a library on the caller's behalf.
    Callback,
    Reflection,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub from: u32,
    pub to: u32,
    pub kind: CallKind,
    /// The call site, in the caller's file.
    pub line: Option<u32>,
}

impl CallGraph {
    /// The calls of a shortest path from the property to a node, in order.
    pub fn path_to(&self, node: usize) -> Vec<&Call> {
        let step = |node: usize| self.nodes.get(node)?.via.and_then(|edge| self.edges.get(edge as usize));
        let mut path: Vec<&Call> =
            std::iter::successors(step(node), |call| step(call.from as usize)).take(self.nodes.len()).collect();
        path.reverse();
        path
    }
}
