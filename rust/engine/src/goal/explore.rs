//! The goal `explore`: as `report`, and then searches for inputs that fail or close the gaps.

use propcov_explore::{SavedInput, Settings};

use super::conclude::conclude;
use super::judge;
use super::run::{Due, Run};
use crate::error::{Error, Result};
use crate::measure::Measurement;
use crate::measure::explore::explore;
use crate::options::Options;
use crate::results::Stored;
use crate::verdict::Outcome;

pub(super) fn execute(run: &Run, due: Due) -> Result<Outcome> {
    let replay = saved_input(run, &due)?;
    let results = run.results(due, |measurement, options| {
        let Options { budget, total, search_tries: tries, debug_port, patches, .. } = *options;
        measure(
            measurement,
            &Settings { budget, total, tries, seeks_failures: true, patches, replay: replay.clone(), debug_port },
        )
    })?;
    conclude(run, &results, judge::by_status)
}

fn saved_input(run: &Run, due: &Due) -> Result<Option<SavedInput>> {
    let help = "help: give one of the files that `explore` names beside its finds";
    match (&run.options.replay, run.options.debug_port) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(Error::Usage(format!("propcov.debugPort needs propcov.replay\n{help}"))),
        (Some(path), _) => SavedInput::read(&run.request.root.join(path))
            .and_then(|input| match due.iter().any(|(module, _)| module.name == input.module) {
                true => Ok(Some(input)),
                false => Err(format!("it is an input of the module {}, which this build does not run", input.module)),
            })
            .map_err(|why| Error::Usage(format!("cannot replay {}: {why}\n{help}", path.display()))),
    }
}

pub(super) fn measure(measurement: Measurement, settings: &Settings) -> Result<Stored> {
    measurement.run_and(|scored, report| explore(scored, settings, report))
}
