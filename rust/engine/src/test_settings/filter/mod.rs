//! Decides which properties the build's own filters let through.

mod gradle;
mod surefire;

use propcov_classfile::Program;
use propcov_model::Property;

pub(crate) use gradle::GradleFilter;
pub(crate) use surefire::{FAILSAFE, Plugin, SUREFIRE, SurefireFilter};

/// The tests that the build itself would run.
#[derive(Debug)]
pub(crate) enum BuildFilter {
    /// None, for this reason.
    Nothing(String),
    Surefire(SurefireFilter),
    Gradle(GradleFilter),
}

/// A property as a build's filter sees it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub property: &'a Property,
    /// Whether the framework finds its class through the class around it, as with jqwik's `@Group`.
    pub runs_with_outer: bool,
}

impl<'a> Candidate<'a> {
    pub(crate) fn new(program: &Program, property: &'a Property) -> Self {
        let is_inner = program.class_named(&property.class).is_some_and(|class| class.outer.is_some());
        let outer = property.class.rsplit_once('$').and_then(|(outer, _)| program.class_named(outer));
        let mut runners = outer.iter().flat_map(|outer| &outer.annotations).flat_map(|annotation| &annotation.classes);
        let is_enclosed =
            runners.any(|runner| program.text(*runner).contains("org/junit/experimental/runners/Enclosed"));
        Candidate { property, runs_with_outer: is_inner || is_enclosed }
    }

    /// The classes through which a build can pick it: its own, then those around it.
    fn classes(self) -> impl Iterator<Item = &'a str> {
        let outer = move |class: &&'a str| class.rsplit_once('$').map(|it| it.0).filter(|_| self.runs_with_outer);
        std::iter::successors(Some(self.property.class.as_str()), outer)
    }
}

impl BuildFilter {
    /// Whether the user has picked tests for this one run, as with `-Dtest` or `--tests`.
    pub(crate) fn is_selection(&self) -> bool {
        match self {
            BuildFilter::Nothing(_) => false,
            BuildFilter::Surefire(filter) => filter.is_selection,
            BuildFilter::Gradle(filter) => filter.is_selection(),
        }
    }

    /// Why the build would not run the property, if it would not.
    pub(crate) fn objection(&self, candidate: Candidate) -> Option<String> {
        match self {
            BuildFilter::Nothing(reason) => Some(reason.clone()),
            BuildFilter::Surefire(filter) => filter.objection(candidate),
            BuildFilter::Gradle(filter) => filter.objection(candidate),
        }
    }
}

fn class_file(class: &str) -> String {
    format!("{}.class", class.replace('.', "/"))
}
