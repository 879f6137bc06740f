//! The goal `suggest`: measures the modules, and gives the session its targets and a bench to try candidates on.
//! It asks nothing of a model while a property fails, since no candidate could then pass with the suite.

mod bench;
mod place;

use std::path::{Path, PathBuf};

use propcov_run::Level;
use propcov_suggest::Session;

use super::Run;
use crate::error::{Error, Result};
use crate::filter::BuildFilter;
use crate::measure::Measurement;
use crate::request::Module;
use crate::setup::{Setup, setups};
use crate::verdict::{Outcome, is_unsuccessful};

impl Run<'_> {
    pub(super) fn suggest(&self, due: Vec<(&Module, Vec<Setup>)>, folder: &Path) -> Result<Outcome> {
        let settings = &self.options.suggest;
        let session = Session::new(self.host, settings, &self.request.root).map_err(Error::Usage)?;
        let (mut parts, mut places) = (Vec::new(), Vec::new());
        for (module, setups) in due {
            // An unchanged project keeps its targets, so saved answers meet the prompts that they were given for.
            let mut part = Measurement { reuse: true, ..self.measurement(module) }.run(setups)?;
            places.extend(self.place(module, &mut part)?);
            parts.push(part);
        }
        let parts: Vec<_> = parts.iter().collect();
        self.check_selection(&parts)?;
        let report = self.merged(&parts);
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
            self.host
                .log(Level::Info, "Nothing to suggest: no gap or unreached class has a line that no property covers");
            return Ok(Outcome::PASSED);
        }
        session.run(&report, &targets, &mut bench::Bench::new(self), folder).map_err(Error::Broken)?;
        Ok(Outcome::PASSED)
    }

    /// Those that run any tests, with further folders of test classes.
    fn setups_with(&self, module: &Module, added: &[PathBuf]) -> Result<Vec<Setup>> {
        let mut setups = setups(module, self.options_of(&module.name).measuring.test_task.as_deref())?;
        setups.retain(|setup| !matches!(setup.filter, BuildFilter::Nothing(_)));
        for jvm in setups.iter_mut().map(|setup| &mut setup.jvm) {
            jvm.class_path.splice(..0, added.iter().cloned());
            jvm.test_classes.extend(added.iter().cloned());
        }
        Ok(setups)
    }
}
