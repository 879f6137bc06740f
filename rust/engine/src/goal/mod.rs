//! Carries out a request from end to end. Each goal has a file here, named as the user types it.
//! What they share is in `run` (before the tests), `conclude` (the report and its summary), `gates` (the check and its
//! baseline) and `judge` (the verdict).

mod check;
mod conclude;
mod explore;
mod gates;
mod judge;
mod matrix;
mod merge;
mod mutate;
mod report;
mod run;
mod suggest;

use std::collections::BTreeSet;
use std::path::PathBuf;

use propcov_run::{Host, Level};

use crate::disk::Lock;
use crate::error::Error;
use crate::pool::with_pool;
use crate::request::{Goal, Request};
use crate::test_settings::instrumented;
use crate::verdict::Outcome;
use run::Run;

/// Every thread that it starts has ended when it returns, so a long-lived host can unload the library.
pub fn execute(request: &Request, host: &dyn Host) -> Result<Outcome, Error> {
    let _locks = lock_results(request, host)?;
    request.modules.iter().try_for_each(instrumented::restore)?;
    with_pool(|pool| {
        let Some((run, due)) = Run::begin(request, host, pool)? else {
            host.log(Level::Info, "PropCov is skipped");
            return Ok(Outcome::PASSED);
        };
        match (request.goal, &request.report_folder) {
            (Goal::Report, _) | (Goal::Suggest, None) => report::execute(&run, due),
            (Goal::Check | Goal::Test, _) | (Goal::Merge, None) => check::execute(&run, due),
            (Goal::Mutate, _) => mutate::execute(&run, due),
            (Goal::Explore, _) => explore::execute(&run, due),
            (Goal::Matrix, _) => matrix::execute(&run, due),
            (Goal::Suggest, Some(folder)) => suggest::execute(&run, due, folder),
            (Goal::Merge, Some(folder)) => merge::execute(&run, due, folder),
        }
    })
}

/// Keeps other runs out of the modules' folders. All lock in one order, so no two wait for each other.
fn lock_results(request: &Request, host: &dyn Host) -> Result<Vec<Lock>, Error> {
    let written = request.modules.iter().map(|module| &module.result_folder);
    let folders: BTreeSet<_> = written.chain(request.results.iter().filter(|it| Lock::was_ever_on(it))).collect();
    let lock = |folder: &PathBuf| {
        let message = format!("Waiting for another run of PropCov, which is using {}", folder.display());
        Lock::on(folder, || host.log(Level::Warn, &message))
    };
    folders.into_iter().map(lock).collect()
}
