//! The lines that differ from a Git revision, committed or not, and what they narrow a report to.

mod diff;
mod git;
mod repository;

use std::collections::BTreeMap;
use std::ops::Range;

use propcov_model::{Code, Coverage, Gap, Report};
pub(crate) use repository::Repository;
use serde::{Deserialize, Serialize};

/// By a source's path, as the report gives it. An empty range stands where lines were removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Changes(BTreeMap<String, Vec<Range<u32>>>);

impl Changes {
    /// The first changed line of the code that decides a property's inputs, with its path.
    pub(crate) fn in_test(&self, coverage: &Coverage) -> Option<(String, u32)> {
        coverage.test_code.iter().find_map(|(path, spans)| {
            let within = |range: &Range<u32>| {
                let (first, _) = spans.iter().find(|(first, last)| range.start <= *last && range.end > *first)?;
                Some((path.clone(), range.start.max(*first)))
            };
            self.0.get(path)?.iter().find_map(within)
        })
    }

    /// Whether a file has changed in which the property has any line.
    pub(crate) fn are_near(&self, code: &Code, coverage: &Coverage) -> bool {
        let mut paths = coverage.files.keys().filter_map(|file| code.files.get(file)?.path.as_ref());
        paths.any(|path| self.0.get(path).is_some_and(|ranges| !ranges.is_empty()))
    }

    pub(crate) fn contains(&self, code: &Code, file: &str, line: u32) -> bool {
        let ranges = code.files.get(file).and_then(|source| self.0.get(source.path.as_ref()?));
        ranges.is_some_and(|ranges| ranges.iter().any(|range| range.contains(&line)))
    }

    /// Keeps the gaps that are at a changed line or have one behind them, and all of a property whose test has changed.
    pub(crate) fn narrow_gaps(&self, report: &mut Report) {
        let changed = |file: &str, line| self.contains(&report.code, file, line);
        for result in report.properties.iter_mut().filter(|result| self.in_test(&result.coverage).is_none()) {
            let is_kept = |gap: &Gap| {
                changed(&gap.at.file, gap.at.line)
                    || gap.behind.iter().any(|(file, lines)| lines.iter().any(|line| changed(file, *line)))
            };
            if let Some(exploration) = &mut result.exploration {
                exploration.retain_gaps(&Vec::from_iter(result.coverage.gaps.iter().map(is_kept)));
            }
            result.coverage.gaps.retain(is_kept);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_changes_with_its_own_lines_and_not_with_its_neighbours() {
        let coverage = Coverage { test_code: [("T.java".into(), vec![(2, 2), (5, 8)])].into(), ..Coverage::default() };
        let line = |range| Changes([("T.java".into(), vec![range])].into()).in_test(&coverage).map(|(_, line)| line);
        assert_eq!([4..6, 8..12, 7..7].map(line), [Some(5), Some(8), Some(7)]);
        assert_eq!([3..5, 9..12, 5..5, 9..9].map(line), [None; 4]);
    }
}
