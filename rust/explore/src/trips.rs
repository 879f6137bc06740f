//! Starts the JVMs that search and replay for one property. One that dies costs only the try that it was making.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use propcov_model::{Execution, PropertyResult};
use propcov_run::{Error, Relay, Strategy, TestJvm};

use crate::Explorer;
use crate::chart::Chart;
use crate::errand::{self, Errand};
use crate::journal::{self, Event, Journal, Replay};
use crate::recipe::Recipe;

/// JVMs for one search, and for one list of replays.
const MAX_ATTEMPTS: usize = 4;
const MIN_OBSERVING: Duration = Duration::from_secs(5);
/// Unless the build sets a size of its own.
const HEAP: &str = "-Xmx1g";
/// For set-up and tear-down. The runner keeps to the budget by itself; this ends a JVM in which it cannot.
const SLACK: Duration = Duration::from_secs(120);

pub(crate) struct Trips<'a> {
    explorer: &'a Explorer<'a>,
    result: &'a PropertyResult,
    chart: &'a Chart<'a>,
    jvm: TestJvm,
    work: PathBuf,
    count: usize,
}

impl<'a> Trips<'a> {
    pub(crate) fn new(
        explorer: &'a Explorer,
        result: &'a PropertyResult,
        chart: &'a Chart,
        jvm: &TestJvm,
        work: PathBuf,
    ) -> Self {
        let mut jvm = jvm.clone();
        let sizes_heap = |it: &String| ["-Xmx", "-Xms", "HeapSize=", "RAM"].iter().any(|sign| it.contains(sign));
        if !jvm.arguments.iter().any(sizes_heap) {
            jvm.arguments.insert(0, HEAP.to_owned());
        }
        // HotSpot drops the trace of an exception that it has often thrown, and failures are told apart by theirs.
        jvm.arguments.insert(0, "-XX:-OmitStackTraceInFastThrow".to_owned());
        Trips { explorer, result, chart, jvm, work, count: 0 }
    }

    pub(crate) fn search(&mut self) -> Result<Journal, Error> {
        let mut journal = Journal::default();
        for attempt in 1..=MAX_ATTEMPTS {
            let left = self.explorer.budget.saturating_sub(Duration::from_millis(journal.millis));
            let earlier: Vec<&Recipe> = journal.reached.values().filter(|input| input.last_sample() == 0).collect();
            let (events, execution) = self.trip(Some(left), &earlier)?;
            let names_input = matches!(events.last(), Some(Event::Abandoned { .. }));
            journal.absorb(events);
            if journal.is_finished {
                break;
            }
            let cause = execution.cause.unwrap_or_else(|| "the framework made no try that can be repeated".to_owned());
            if journal.observed.is_none() {
                journal.note(format!("the search could not start: {cause}"));
                break;
            }
            if !names_input {
                journal.note(format!("an input of the search ended its JVM: {cause}"));
            }
            if attempt == MAX_ATTEMPTS {
                journal.note(format!("the search gave up after losing {MAX_ATTEMPTS} JVMs"));
            }
        }
        Ok(journal)
    }

    /// Each failure gets a JVM of its own, so that no other input can be its cause. The rest share one.
    pub(crate) fn replay(&mut self, journal: &mut Journal) -> Result<Vec<(Recipe, Replay)>, Error> {
        let failing: BTreeSet<Recipe> = journal.failed.values().cloned().collect();
        let others: BTreeSet<&Recipe> = journal.reached.values().filter(|input| !failing.contains(input)).collect();
        let mut others: Vec<Recipe> = others.into_iter().cloned().collect();
        others.sort_by_key(Recipe::weight);
        let mut replays = Vec::new();
        for batch in failing.into_iter().map(|input| vec![input]).chain([others]) {
            let mut rest: &[&Recipe] = &Vec::from_iter(&batch);
            for _ in 0..MAX_ATTEMPTS {
                if rest.is_empty() {
                    break;
                }
                let mut begun = 0;
                for event in self.trip(None, rest)?.0 {
                    match event {
                        Event::Replaying => begun += 1,
                        Event::Replayed(replay) => {
                            replays.extend(rest.get(replay.index).map(|it| ((*it).clone(), replay)))
                        }
                        Event::Note { message } => journal.note(message),
                        _ => {}
                    }
                }
                rest = rest.get(begun.max(1)..).unwrap_or_default();
            }
        }
        Ok(replays)
    }

    /// Searches if it has a budget, and otherwise replays. The generator gets the seed that left the gaps.
    fn trip(&mut self, budget: Option<Duration>, inputs: &[&Recipe]) -> Result<(Vec<Event>, Execution), Error> {
        let (property, execution) = (&self.result.property, &self.result.execution);
        self.count += 1;
        let folder = self.work.join(format!("{}-{}", if budget.is_some() { "search" } else { "replay" }, self.count));
        let (errand_file, journal_file) = (folder.join("errand.json"), folder.join("journal.jsonl"));
        let mut seed = DefaultHasher::new();
        (&execution.seed, self.count).hash(&mut seed);
        let observing = self.explorer.budget.max(MIN_OBSERVING);
        let errand = Errand {
            journal: &journal_file,
            budget_millis: budget.unwrap_or_default().as_millis() as u64,
            observing_millis: observing.as_millis() as u64,
            seed: seed.finish().cast_signed(),
            test_class: &property.class,
            body: format!("{}.{}{}", property.declared_in.replace('.', "/"), property.method, property.descriptor),
            replays: budget.is_none(),
            inputs,
            samples: inputs.iter().map(|input| input.last_sample()).max().unwrap_or_default(),
            chart: self.chart,
        };
        let write = || {
            fs::create_dir_all(&folder)?;
            fs::write(&journal_file, [])?;
            fs::write(&errand_file, serde_json::to_vec(&errand)?)
        };
        write().map_err(on_file(&errand_file))?;

        self.jvm.system_properties.insert(errand::PROPERTY.to_owned(), errand_file.to_string_lossy().into_owned());
        let strategy = Strategy {
            tries: self.explorer.tries,
            replayed_seeds: execution.seed.iter().map(|seed| (property.id(), seed.clone())).collect(),
            timeout: Some((4 * observing + 2 * Duration::from_millis(execution.millis) + SLACK).as_secs()),
            ..Strategy::default()
        };
        let properties = std::slice::from_ref(property);
        let ran =
            propcov_run::run_properties(&Relay::quiet(self.explorer.host), &self.jvm, &strategy, properties, &folder)?;
        let events = journal::parse(&fs::read(&journal_file).map_err(on_file(&journal_file))?);
        Ok((events, ran.into_iter().next().unwrap_or_default().execution))
    }
}

fn on_file(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |source| Error::File { path: path.to_owned(), source }
}
