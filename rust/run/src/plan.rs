//! What one JVM is told to do. Its other half is the runner's `Plan.java`; both ship together, so it has no version.
//! `tests/examples` holds both halves to the same plans.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::path::{Path, PathBuf};

use propcov_model::{Body, Execution, Property, Status};
use serde::Serialize;

use crate::launch::Launch;
use crate::{Error, Guard, Pacing, Strategy, TestJvm, figures, strategy};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan<'a> {
    jacoco: &'a Path,
    instrumented: Vec<&'a PathBuf>,
    system_properties: &'a BTreeMap<String, String>,
    guard: Guard,
    test_classes: &'a [PathBuf],
    included_tags: &'a [String],
    excluded_tags: &'a [String],
    platform_parameters: BTreeMap<&'a str, &'a str>,
    properties: Vec<&'a Planned<'a>>,
    /// With it, the job is a search of those properties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<&'a serde_json::Value>,
}

const KEPT_CASES: u32 = 10_000;

const OWN_PLATFORM_PARAMETERS: [(&str, &str); 3] = [
    // What runs is credited by time, so one test runs at a time.
    ("junit.jupiter.execution.parallel.enabled", "false"),
    // A run must neither depend on earlier failures nor forget them.
    ("jqwik.database", ""),
    // Nobody would read the table that jqwik prints for each passing property.
    ("jqwik.reporting.onlyfailures", "true"),
];

impl<'a> Plan<'a> {
    pub(crate) fn new(jvm: &'a TestJvm, launch: &'a Launch, properties: Vec<&'a Planned<'a>>) -> Self {
        let given = jvm.platform_parameters.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let project = if jvm.guard.project.as_os_str().is_empty() { &jvm.directory } else { &jvm.guard.project };
        Plan {
            jacoco: &launch.jacoco,
            instrumented: [&jvm.main_classes, &jvm.test_classes, &jvm.sibling_classes, &jvm.sibling_test_classes]
                .into_iter()
                .flatten()
                .collect(),
            system_properties: &launch.system_properties,
            guard: Guard { project: project.clone(), ..jvm.guard.clone() },
            test_classes: &jvm.test_classes,
            included_tags: &jvm.included_tags,
            excluded_tags: &jvm.excluded_tags,
            platform_parameters: given.chain(OWN_PLATFORM_PARAMETERS).collect(),
            properties,
            search: None,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Planned<'a> {
    /// Its position among all properties of the run, and its name in events.
    index: usize,
    #[serde(flatten)]
    property: &'a Property,
    adapter: &'a str,
    entrances: Vec<Body>,
    strategy: Pacing,
    #[serde(skip)]
    unfollowed: Option<String>,
    pub figures: Figures,
    tries: Option<u32>,
    seed: String,
    /// Whether `seed` wins over one in an annotation.
    forces_seed: bool,
    pub body: PathBuf,
    pub setup: PathBuf,
    pub init: PathBuf,
}

/// Where and how the runner records the tries.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Figures {
    pub file: PathBuf,
    pub trace: PathBuf,
    /// Whether the tries after a failing one are spent on shrinking it.
    shrinks: bool,
    kept_cases: u32,
}

impl<'a> Planned<'a> {
    /// Adds the figures of the tries to a verdict, and what follows from them. It may be called again.
    pub(crate) fn complete(&self, execution: &mut Execution) -> Result<(), Error> {
        let names: Vec<String> = self.entrances.iter().flat_map(|body| body.inputs.clone()).collect();
        figures::read(&self.figures.file, &names, execution)?;
        if let Some(required) = self.strategy.min_success {
            strategy::validate(execution, required);
        }
        let has_run = !matches!(execution.status, Status::Skipped | Status::NotRun);
        let discards = execution.observed.as_ref().and_then(figures::discard_warning);
        for warning in self.unfollowed.clone().into_iter().chain(discards).filter(|_| has_run) {
            if !execution.warnings.contains(&warning) {
                execution.warnings.push(warning);
            }
        }
        Ok(())
    }

    pub(crate) fn new(index: usize, property: &'a Property, strategy: &Strategy, jvm: &TestJvm, work: &Path) -> Self {
        let (pacing, unfollowed) = strategy::fit(strategy, property, jvm.release);
        let replayed = strategy.replayed_seeds.get(&property.id()).cloned();
        let forced = replayed.or_else(|| strategy.seed.map(|seed| seed.to_string()));
        let exec = |phase| work.join(format!("{index}-{phase}.exec"));
        Planned {
            index,
            property,
            adapter: property.runner(),
            entrances: property.entrances(),
            strategy: pacing,
            unfollowed,
            figures: Figures {
                file: work.join(format!("{index}-figures.json")),
                trace: work.join(format!("{index}-tries.trace")),
                shrinks: property.abilities().shrinks && pacing.min_success.is_none(),
                kept_cases: if strategy.keeps_cases { KEPT_CASES } else { 0 },
            },
            tries: strategy.tries,
            forces_seed: forced.is_some(),
            seed: forced.unwrap_or_else(|| new_seed(property, strategy)),
            body: exec("body"),
            setup: exec("setup"),
            init: exec("init"),
        }
    }
}

/// Positive, since early versions of jqwik refuse zero and a minus sign is easily lost in copying.
fn new_seed(property: &Property, strategy: &Strategy) -> String {
    let mut hasher = if strategy.derives_seeds { DefaultHasher::new() } else { RandomState::new().build_hasher() };
    hasher.write(property.id().as_bytes());
    (hasher.finish() >> 1).max(1).to_string()
}
