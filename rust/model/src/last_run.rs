//! What a report is compared with: the part of the last `report.json` that says what was open then.

use serde::{Deserialize, Serialize};

use crate::{Counter, FileKey, Status, Verdict};

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct LastRun {
    pub lines: Counter,
    pub findings: Vec<EarlierFinding>,
    pub properties: Vec<EarlierProperty>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierFinding {
    pub id: String,
    pub kind: String,
    pub lead: bool,
    pub verdict: Verdict,
    pub file: FileKey,
    pub line: u32,
    pub outcome: String,
    pub uncovered: usize,
    /// Their ids.
    pub properties: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct EarlierProperty {
    pub id: String,
    pub module: String,
    pub status: Status,
}
