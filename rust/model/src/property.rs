//! A property, and how its run ended.

use serde::{Deserialize, Serialize};

use crate::{Abilities, Cases, Effects, Observed, Validation};

/// A property as the test classes declare it. Class names are binary names, such as `com.acme.HexTest$Nested`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Property {
    /// The class that runs it.
    pub class: String,
    pub method: String,
    pub descriptor: String,
    /// The class or interface that holds the method's code.
    pub declared_in: String,
    /// Its name in the table of frameworks.
    pub framework: String,
    /// What runs its method: `jqwik`, `junit4`, `junit-jupiter` or `kotest`. Read it through `runner()`.
    pub runner: Option<String>,
    /// The names of the method's parameters.
    pub parameters: Vec<String>,
    /// The functions that the method hands to checking calls. With none, the method itself takes the inputs.
    pub bodies: Vec<Body>,
    /// Why the framework will probably not run it, as far as the class files show.
    pub obstacle: Option<String>,
    /// The suite through which it runs, if the build does not pick its class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// For a test in a Kotest spec, whose `method` is only its name: the lambda classes of its containers, then its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<String>,
}

/// A method each call of which is a try.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Body {
    pub class: String,
    pub method: String,
    pub descriptor: String,
    /// The parameters before this one hold what a lambda has captured.
    pub first_input: usize,
    /// The names of the parameters that are generated.
    pub inputs: Vec<String>,
    /// Whether a try holds if it returns false, and fails if it returns true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub negated: bool,
}

impl Property {
    pub fn runner(&self) -> &str {
        self.runner.as_deref().unwrap_or(if self.framework == "junit-quickcheck" { "junit4" } else { &self.framework })
    }

    pub fn abilities(&self) -> Abilities {
        Abilities::of(&self.framework)
    }

    /// Its bodies, or else its own method as one.
    pub fn entrances(&self) -> Vec<Body> {
        if !self.bodies.is_empty() {
            return self.bodies.clone();
        }
        let list = self.descriptor.trim_start_matches('(').split(')').next().unwrap_or_default();
        let primitives =
            |part: &str| part.bytes().take_while(|letter| *letter != b'L').filter(|it| *it != b'[').count();
        let count = list.split(';').map(primitives).sum::<usize>() + list.matches(';').count();
        let name = |at: usize| self.parameters.get(at).cloned().unwrap_or_else(|| format!("arg{}", at + 1));
        vec![Body {
            class: self.declared_in.clone(),
            method: self.method.clone(),
            descriptor: self.descriptor.clone(),
            first_input: 0,
            negated: false,
            inputs: (0..count).map(name).collect(),
        }]
    }

    /// Whether it is one of the tests of a Kotest spec, which all answer to the name `Spec#<init>` too.
    pub fn is_part_of_spec(&self) -> bool {
        self.runner() == "kotest" && self.method != "<init>"
    }

    /// `com.acme.HexTest#roundTrips(I)Z`
    pub fn id(&self) -> String {
        format!("{}#{}{}", self.class, self.method, self.descriptor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
    #[default]
    NotRun,
    TimedOut,
    Crashed,
}

/// What the test JVM told of one property.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Execution {
    pub status: Status,
    /// Entries into the body: discarded and shrinking tries too.
    pub tries: u64,
    pub seed: Option<String>,
    /// All of them, if several runs were merged. `seed` is then that of the run with the worst status.
    pub seeds: Vec<String>,
    pub millis: u64,
    /// One or a few lines on why the status is not `passed`.
    pub cause: Option<String>,
    pub stack_trace: Option<String>,
    /// The arguments of the last failing try, which is the shrunk one, as text.
    pub counterexample: Option<Vec<String>>,
    /// Positions of the parameters that were null, or held a null, in some try.
    pub null_parameters: Vec<usize>,
    pub warnings: Vec<String>,
    /// `None` if it never started, or if its JVM was killed.
    pub observed: Option<Observed>,
    pub validation: Option<Validation>,
    pub cases: Option<Cases>,
    #[serde(skip_serializing_if = "Effects::is_empty")]
    pub effects: Effects,
}
