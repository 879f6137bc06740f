//! The goal `suggest`: measures the modules, and gives the session its targets and a verifier to try candidates on.
//! It asks nothing of a model while a property fails, since no candidate could then pass with the suite.

mod place;
mod setups;
mod verifier;

use std::path::Path;

use propcov_run::Level;
use propcov_suggest::Session;

use super::conclude::check_selection;
use super::run::{Due, Run};
use crate::error::{Error, Result};
use crate::measure::Measurement;
use crate::verdict::{Outcome, is_unsuccessful};

pub(super) fn execute(run: &Run, due: Due, folder: &Path) -> Result<Outcome> {
    let settings = &run.options.suggest;
    let session = Session::new(run.host, settings, &run.request.root).map_err(Error::Usage)?;
    let (mut parts, mut places) = (Vec::new(), Vec::new());
    for (module, setups) in due {
        // An unchanged project keeps its targets, so saved answers meet the prompts that they were given for.
        let mut measurement = Measurement::new(run.context(module), setups);
        let mut part = measurement.up_to_date(|_| true).map_or_else(|| measurement.run(), Ok)?;
        places.extend(place::place(run, module, &mut part)?);
        parts.push(part);
    }
    let parts: Vec<_> = parts.iter().collect();
    check_selection(run, &parts)?;
    let report = run.combined(&parts);
    let failing: Vec<_> = report.properties.iter().filter(|result| is_unsuccessful(result)).collect();
    if !failing.is_empty() {
        let mut outcome = Outcome::of(&failing, Vec::new());
        outcome.message += "\nhelp: mend them first: a new test is kept only if the whole suite passes with it";
        return Ok(outcome);
    }
    if places.is_empty() {
        return Err(Error::Usage(
            "no module runs tests with jqwik or junit-quickcheck, and only their properties can be proved\n\
             help: add one of them to the test dependencies, and do not skip the tests"
                .to_owned(),
        ));
    }

    let ran_all = parts.iter().all(|part| part.unselected.is_empty() && part.in_other_shards.is_empty());
    let targets = propcov_suggest::choose(&report, &places, settings.target.as_deref(), ran_all);
    let targets = targets.map_err(Error::Usage)?;
    if targets.is_empty() {
        run.host.log(Level::Info, "Nothing to suggest: no gap or unreached class has a line that no property covers");
        return Ok(Outcome::PASSED);
    }
    session.run(&report, &targets, &mut verifier::Verifier::new(run, &report), folder).map_err(Error::Broken)?;
    Ok(Outcome::PASSED)
}
