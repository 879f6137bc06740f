//! What a test JVM tells: lines of JSON in a file that grows. Its other half is the runner's `Session.java`,
//! and `tests/examples` holds both halves to the same lines.
//!
//! A line that a crash left unfinished is ignored. Any other damage is an error, never a guess.

use std::io::{BufRead, Read};

use propcov_model::{Effects, Status};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The runner shortens all text. Only the draws of a huge input come near this.
const MAX_LINE: usize = 64 << 20;

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(tag = "event", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum Event {
    /// The shared set-up of a class or engine begins. Groups nest.
    Opened {
        properties: Vec<usize>,
    },
    /// The innermost group's tear-down has ended.
    Closed {
        outcome: Outcome,
    },
    Started {
        property: usize,
    },
    Seed {
        property: usize,
        seed: String,
    },
    /// What these tries covered is on disk.
    Progress {
        property: usize,
        tries: u64,
    },
    /// All that the property covered is on disk.
    Recorded {
        property: usize,
        tries: u64,
        millis: u64,
        null_parameters: Vec<usize>,
    },
    Counterexample {
        property: usize,
        arguments: Vec<String>,
    },
    /// With the names of the threads that it left running.
    Finished {
        property: usize,
        outcome: Outcome,
        threads: Vec<String>,
    },
    /// The build's tags leave out a property, which has these.
    Excluded {
        property: usize,
        tags: Vec<String>,
    },
    LacksEngine {
        property: usize,
    },
    /// The property runs without this option.
    Unfollowed {
        property: usize,
        option: String,
        reason: String,
    },
    Warning {
        message: String,
    },
    /// What the guard has learned or stopped since it last told: of the running property, or else of the open group.
    Effects(Effects),
    /// The guard cannot be set up, so the JVM runs nothing.
    Unguarded {
        reason: String,
    },
    /// What the search of a property tells. The crate `explore` reads it.
    Search {
        property: usize,
        message: serde_json::Value,
    },
    Matrix(MatrixEvent),
    Replay(ReplayEvent),
    CutShort(CutShort),
    Done,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Outcome {
    pub status: Status,
    pub cause: Option<String>,
    pub stack_trace: Option<String>,
}

/// The last event of a JVM that did not get to the end of its plan.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(rename_all = "camelCase")]
pub(crate) struct CutShort {
    pub reason: Reason,
    pub stack_trace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reason {
    /// We asked it to.
    Stop,
    /// `System.exit`, or a signal.
    Shutdown,
    OutOfMemory,
    /// The framework or the runner threw.
    Error,
}

/// A span is a test, or something that holds tests. Names with a `#` are those of methods and their runs.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(tag = "phase", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum MatrixEvent {
    /// `in_tests` is false if what follows is an engine's start or its search for tests, which is no test's time.
    Began {
        span: u32,
        in_tests: bool,
        name: String,
    },
    Ended {
        span: u32,
        in_tests: bool,
    },
    /// Comes before the first row that has the probe.
    Site {
        probe: u32,
        #[serde(flatten)]
        site: Site,
    },
    /// A later one for the same span replaces it.
    Row {
        span: u32,
        name: String,
        status: Status,
        cause: Option<String>,
        overlapped: bool,
        probes: Vec<u32>,
    },
}

/// A line of main code that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub class: String,
    /// Package path and source file name.
    pub file: String,
    pub line: u32,
    /// The lines of its statement that have no code of their own.
    pub continued: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(rename_all = "kebab-case")]
pub enum End {
    Passed,
    Failed,
    TimedOut,
    OutOfMemory,
    /// The guard stopped an effect.
    Blocked,
    #[default]
    Exited,
}

/// What the runner tells of replays, beside the events of the properties in them.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(Serialize))]
#[serde(tag = "phase", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum ReplayEvent {
    Began { step: usize, mutated: bool },
    Ended { end: End, tries: u64, mutant_ran: bool },
}

pub(crate) struct EventReader<R> {
    source: R,
    line: Vec<u8>,
}

impl<R: BufRead> EventReader<R> {
    pub(crate) fn new(source: R) -> Self {
        EventReader { source, line: Vec::new() }
    }

    /// `None` if no whole line has arrived yet.
    pub(crate) fn poll(&mut self) -> Result<Option<Event>, Error> {
        let room = (MAX_LINE + 1).saturating_sub(self.line.len()) as u64;
        let read = self.source.by_ref().take(room).read_until(b'\n', &mut self.line);
        read.map_err(|error| Error::Protocol(error.to_string()))?;
        if self.line.len() > MAX_LINE {
            return Err(Error::Protocol(format!("one is longer than the limit of {} MiB", MAX_LINE >> 20)));
        }
        if self.line.last() != Some(&b'\n') {
            return Ok(None);
        }
        let event = serde_json::from_slice(&std::mem::take(&mut self.line));
        event.map(Some).map_err(|error| Error::Protocol(error.to_string()))
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub(crate) const SAMPLE: &str = r#"{"event":"excluded","property":2,"tags":["slow"]}
{"event":"opened","properties":[0,1]}
{"event":"started","property":0}
{"event":"seed","property":0,"seed":"42"}
{"event":"recorded","property":0,"tries":7,"millis":3,"nullParameters":[0]}
{"event":"counterexample","property":0,"arguments":["丈"]}
{"event":"finished","property":0,"outcome":{"status":"failed","cause":"no"},"threads":["pool-1"]}
{"event":"started","property":1}
{"event":"progress","property":1,"tries":1}
{"event":"cut-short","reason":"shutdown","stackTrace":null}
"#;

    pub(crate) fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
    }

    pub(crate) fn read_all(bytes: &[u8]) -> Result<Vec<Event>, Error> {
        let mut reader = EventReader::new(bytes);
        std::iter::from_fn(|| reader.poll().transpose()).collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_truncated_file_gives_its_whole_lines(length in 0..=SAMPLE.len()) {
            let bytes = &SAMPLE.as_bytes()[..length];
            let whole = bytes.iter().filter(|byte| **byte == b'\n').count();
            prop_assert_eq!(&read_all(bytes).unwrap()[..], &read_all(SAMPLE.as_bytes()).unwrap()[..whole]);
        }

        #[test]
        fn events_may_arrive_in_pieces(size in 1..100usize) {
            let mut reader = EventReader::new(VecDeque::new());
            let mut events = Vec::new();
            for piece in SAMPLE.as_bytes().chunks(size) {
                reader.source.extend(piece);
                events.extend(std::iter::from_fn(|| reader.poll().unwrap()));
            }
            prop_assert_eq!(events, read_all(SAMPLE.as_bytes()).unwrap());
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut reader = EventReader::new(std::io::BufReader::new(std::io::repeat(b' ')));
        assert!(reader.poll().unwrap_err().to_string().contains("limit of 64 MiB"));
    }
}
