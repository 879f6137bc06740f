//! Turns the raw figures that the runner's `Figures.java` stores into what a report says of the tries.

use std::path::Path;

use propcov_model::{Bar, Case, Cases, Distribution, Duplicates, Execution, Measure, Observed, Statistic, Status};
use serde::Deserialize;

use crate::{Error, histogram};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Raw {
    start_millis: u64,
    held: u64,
    discarded: u64,
    failed: u64,
    shrinking: u64,
    planned: Option<u64>,
    overlapped: bool,
    cases: Vec<Case>,
    parameters: Vec<Parameter>,
    distinct: Option<Distinct>,
    #[serde(default)]
    parallel: bool,
    #[serde(default)]
    exhaustive: bool,
    #[serde(default)]
    statistics: Vec<Statistic>,
}

#[derive(Default, Deserialize)]
struct Parameter {
    count: u64,
    nulls: u64,
    constant: Option<String>,
    measure: Measure,
    /// How many values had that measure. `sample` is a uniform one of those.
    measured: u64,
    min: Option<String>,
    max: Option<String>,
    sample: Vec<f64>,
    kinds: Vec<(String, u64)>,
}

/// One in `2^level` of the distinct inputs was kept.
#[derive(Deserialize)]
struct Distinct {
    kept: u64,
    level: i32,
}

/// A JVM that was killed, or a property that never started, leaves no file and gets no figures.
pub(crate) fn read(file: &Path, names: &[String], execution: &mut Execution) -> Result<(), Error> {
    if !file.is_file() {
        return Ok(());
    }
    let bytes = std::fs::read(file).map_err(Error::at(file))?;
    let raw: Raw = serde_json::from_slice(&bytes).map_err(|error| Error::Protocol(error.to_string()))?;
    let generated = raw.held + raw.discarded + raw.failed;
    let has_inputs = generated > 0 && !names.is_empty();
    let mut parameters = raw.parameters.into_iter();
    execution.cases = (!raw.cases.is_empty()).then_some(Cases { start_millis: raw.start_millis, list: raw.cases });
    let exhaustive = raw.exhaustive && execution.status == Status::Passed;
    execution.observed = Some(Observed {
        held: raw.held,
        discarded: raw.discarded,
        failed: raw.failed,
        shrinking: raw.shrinking,
        planned: if exhaustive { Some(generated) } else { raw.planned },
        exhaustive,
        parallel: raw.parallel || raw.overlapped,
        duplicates: raw.distinct.filter(|_| has_inputs).map(|distinct| distinct.duplicates(generated)),
        parameters: names.iter().map(|name| parameters.next().unwrap_or_default().distribution(name)).collect(),
        statistics: raw.statistics,
    });
    Ok(())
}

pub(crate) fn discard_warning(observed: &Observed) -> Option<String> {
    let (discarded, generated) = (observed.discarded, observed.generated());
    (2 * discarded > generated).then(|| {
        format!(
            "discarded {discarded} of its {generated} inputs ({}%), so it tests little. \
             Generate inputs that meet its assumptions.",
            100 * discarded / generated
        )
    })
}

impl Distinct {
    fn duplicates(&self, inputs: u64) -> Duplicates {
        let distinct = self.kept as f64 * 2f64.powi(self.level);
        let share = (1.0 - distinct / inputs as f64).max(0.0);
        Duplicates { percent: (share * 1e3).round() / 10.0, estimated: self.level > 0 }
    }
}

impl Parameter {
    fn distribution(mut self, name: &str) -> Distribution {
        let mut bars = histogram::of(&self.sample);
        let scale = self.measured as f64 / self.sample.len() as f64;
        bars.iter_mut().for_each(|bar| bar.count = (bar.count as f64 * scale).round() as u64);
        self.kinds.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        self.kinds.truncate(histogram::MOST_BARS);
        let named: u64 = self.kinds.iter().map(|(_, count)| count).sum();
        let others = self.count.saturating_sub(self.measured + self.nulls + named);
        let rest = [("others".to_owned(), others), ("null".to_owned(), self.nulls)];
        let kinds = self.kinds.into_iter().chain(rest).filter(|(_, count)| *count > 0);
        bars.extend(kinds.map(|(label, count)| Bar { label, count }));
        Distribution {
            name: name.to_owned(),
            constant: self.constant.filter(|_| self.count > 1),
            measure: if self.measured > 0 { self.measure } else { Measure::Kind },
            min: self.min,
            max: self.max,
            bars,
            sampled: self.measured > self.sample.len() as u64,
        }
    }
}
