//! A host for runs whose verdicts are not the user's own. All that they log is for debugging.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Command, Host, HostError, Level, ProcessId};

pub struct Quiet<'a>(pub &'a dyn Host);

impl Host for Quiet<'_> {
    fn log(&self, _: Level, message: &str) {
        self.0.log(Level::Debug, message);
    }

    fn resolve(&self, coordinates: &str) -> Result<PathBuf, HostError> {
        self.0.resolve(coordinates)
    }

    fn unpack(&self, jar: &str, to: &Path) -> Result<(), HostError> {
        self.0.unpack(jar, to)
    }

    fn start(&self, command: &Command) -> Result<ProcessId, HostError> {
        self.0.start(command)
    }

    fn wait(&self, process: ProcessId, at_most: Duration) -> Result<Option<i32>, HostError> {
        self.0.wait(process, at_most)
    }

    fn kill(&self, process: ProcessId) -> Result<(), HostError> {
        self.0.kill(process)
    }

    fn write_probe_maps(&self, classes: &[PathBuf], to: &Path) -> Result<(), HostError> {
        self.0.write_probe_maps(classes, to)
    }
}
