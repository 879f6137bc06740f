//! The goal `report`: runs the properties, searches briefly for what would close their gaps, and reports.
//! Only a failing property fails it.

use super::conclude::conclude;
use super::judge;
use super::run::{Due, Run};
use crate::error::Result;
use crate::measure::Measurement;
use crate::results::Stored;
use crate::verdict::Outcome;

pub(super) fn execute(run: &Run, due: Due) -> Result<Outcome> {
    let results = run.results(due, |measurement, options| measure(measurement.confirming(options.confirm)))?;
    conclude(run, &results, judge::by_status)
}

pub(super) fn measure(mut measurement: Measurement) -> Result<Stored> {
    let earlier = measurement.up_to_date_if_incremental(|_| true);
    earlier.map_or_else(|| measurement.run(), Ok)
}
