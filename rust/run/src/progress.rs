//! The lines that tell the user how far a run has come. Each property is counted once, across all forks.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use propcov_model::{Execution, Property, Status};

use crate::Level;

pub(crate) struct Progress<'a> {
    log: &'a dyn Fn(Level, &str),
    properties: &'a [Property],
    counted: RefCell<BTreeSet<usize>>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(log: &'a dyn Fn(Level, &str), properties: &'a [Property]) -> Self {
        Progress { log, properties, counted: RefCell::default() }
    }

    /// A second call corrects the first, as when a class's tear-down fails.
    pub(crate) fn ended(&self, index: usize, execution: &Execution) {
        self.counted.borrow_mut().insert(index);
        let (level, verb) = match execution.status {
            Status::Passed => (Level::Info, "passed"),
            Status::Skipped => (Level::Info, "skipped"),
            Status::NotRun => (Level::Info, "not run"),
            Status::Failed => (Level::Warn, "failed"),
            Status::TimedOut => (Level::Warn, "timed out"),
            Status::Crashed => (Level::Warn, "crashed"),
        };
        let mut line =
            format!("[{}/{}] {} {verb}", self.counted.borrow().len(), self.properties.len(), self.name(index));
        if execution.tries > 0 {
            let unit = if execution.tries == 1 { "try" } else { "tries" };
            line += &format!(" ({} {unit}, {:.1} s)", execution.tries, execution.millis as f64 / 1000.0);
        }
        if let Some(it) = execution.validation {
            line += &format!(": {}% held, 95% interval {}% to {}%", it.rate, it.low, it.high);
        }
        (self.log)(level, &line);
    }

    pub(crate) fn still_waiting(&self, running: Option<usize>, elapsed: Duration) {
        let what = running.map_or("A test's set-up or tear-down".to_owned(), |index| self.name(index));
        (self.log)(Level::Info, &format!("{what} is still running after {} s", elapsed.as_secs()));
    }

    pub(crate) fn warn(&self, message: &str) {
        (self.log)(Level::Warn, message);
    }

    fn name(&self, index: usize) -> String {
        let property = &self.properties[index];
        format!("{}#{}", property.class.rsplit('.').next().unwrap_or_default(), property.method)
    }
}
