//! Counts the tries that reached each covered line. The counts are exact, and memory does not grow with the tries.

mod estimate;
mod trace;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use propcov_classfile::{Class, Program};
use propcov_model::{Coverage, Execution, FileKey, Hits, State, Status};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::counted::{copies_in, file_key};
use crate::jacoco::{self, MethodMap, ProbeMaps, THREW};
use estimate::Tally;
pub use trace::NEXT_RUN;
use trace::Trace;

/// The lines of single tries that one property may keep, all together.
const MOST_CASE_LINES: usize = 1_000_000;

/// `None` where the test JVM could not tell the tries apart, or did not live to store them.
pub fn hits(
    program: &Program,
    maps: &ProbeMaps,
    trace: &Path,
    execution: &Execution,
    coverage: &Coverage,
) -> Result<Option<Hits>, Error> {
    let Some(observed) = execution.observed.as_ref().filter(|it| !it.parallel && it.generated() > 0) else {
        return Ok(None);
    };
    let covered = coverage.files.iter().flat_map(|(file, lines)| {
        lines.iter().filter(|(_, line)| line.state == State::Covered).map(move |(number, _)| (file, *number))
    });
    let lines = Lines { program, maps, covered: covered.collect() };
    let kept = execution.cases.as_ref().map_or(0, |cases| cases.list.len());
    let mut hits = Hits::default();
    let tallies =
        lines.count(trace, kept, &mut hits).map_err(|source| jacoco::Error::Io { path: trace.to_owned(), source })?;
    for ((file, line), tally) in lines.covered.iter().zip(&tallies).filter(|(_, tally)| tally.tries > 0) {
        hits.lines.entry((*file).clone()).or_default().insert(*line, tally.tries);
        hits.rare.extend(estimate::rare((file, *line), tally, observed));
    }
    hits.rare.sort_by_key(|rare| rare.hits);
    hits.curve = estimate::curve(&tallies);
    let ended_early = execution.status != Status::Passed && execution.validation.is_none();
    hits.saturation = estimate::saturation(&tallies, observed, coverage.lines, ended_early);
    Ok(Some(hits))
}

struct Lines<'a> {
    program: &'a Program,
    maps: &'a ProbeMaps,
    /// Sorted. A line goes by its position here.
    covered: Vec<(&'a FileKey, u32)>,
}

impl Lines<'_> {
    fn count(&self, file: &Path, kept: usize, hits: &mut Hits) -> io::Result<Vec<Tally>> {
        let mut trace = Trace::new(BufReader::new(File::open(file)?));
        let mut by_class: Vec<Vec<Vec<usize>>> = Vec::new();
        let mut tallies = vec![Tally::default(); self.covered.len()];
        let mut last_seen_in = vec![0; self.covered.len()];
        let mut room = MOST_CASE_LINES;
        while let Some(pattern) = trace.next_pattern()? {
            by_class.extend(trace.classes[by_class.len()..].iter().map(|class| self.by_probe(class)));
            let mut reached = Vec::new();
            for (class, probes) in &pattern.probes {
                for line in probes.iter().filter_map(|probe| by_class[*class].get(*probe as usize)).flatten() {
                    if std::mem::replace(&mut last_seen_in[*line], pattern.first) != pattern.first {
                        tallies[*line].add(&pattern);
                        reached.push(*line);
                    }
                }
            }
            if hits.cases.len() < kept && pattern.first == hits.cases.len() as u64 + 1 && reached.len() <= room {
                room -= reached.len();
                hits.cases.push(self.by_file(reached));
            }
        }
        Ok(tallies)
    }

    /// The lines that each probe of a record proves.
    fn by_probe(&self, traced: &trace::Class) -> Vec<Vec<usize>> {
        let threw_in = traced.name.strip_suffix(THREW);
        let name = threw_in.unwrap_or(&traced.name);
        let (Some(map), Some(class)) = (self.maps.get(name), self.program.class(self.program.sym(name))) else {
            return Vec::new();
        };
        let mut by_probe = Vec::new();
        for method in &map.methods {
            if threw_in.is_none() && traced.id == map.id {
                self.add_proofs(class, method, method.proofs(), &mut by_probe);
            } else if threw_in.is_some() && traced.id == method.threw_id {
                let proofs = method.ordinals().map(|at| (at as usize, method.path_to(at)));
                self.add_proofs(class, method, proofs, &mut by_probe);
            }
        }
        by_probe
    }

    fn add_proofs(
        &self,
        class: &Class,
        method: &MethodMap,
        proofs: impl Iterator<Item = (usize, impl Iterator<Item = u32>)>,
        by_probe: &mut Vec<Vec<usize>>,
    ) {
        let position = |file: &FileKey, line: u32| self.covered.binary_search(&(file, line)).ok();
        let file = file_key(self.program, class);
        let mut by_ordinal: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for counted in &method.counted {
            if let Some(line) = counted.line.and_then(|line| position(&file, line)) {
                counted.ordinals.iter().for_each(|ordinal| by_ordinal.entry(*ordinal).or_default().push(line));
            }
        }
        for (original, counted) in copies_in(self.program, method) {
            let line = counted.line.and_then(|line| position(&file_key(self.program, original), line));
            counted.ordinals.iter().for_each(|ordinal| by_ordinal.entry(*ordinal).or_default().extend(line));
        }
        for (probe, ordinals) in proofs.filter(|_| !by_ordinal.is_empty()) {
            by_probe.resize(by_probe.len().max(probe + 1), Vec::new());
            by_probe[probe].extend(ordinals.filter_map(|ordinal| by_ordinal.get(&ordinal)).flatten());
            by_probe[probe].dedup();
        }
    }

    fn by_file(&self, mut positions: Vec<usize>) -> BTreeMap<FileKey, Vec<u32>> {
        positions.sort_unstable();
        let runs = positions.chunk_by(|a, b| self.covered[*a].0 == self.covered[*b].0);
        runs.map(|run| (self.covered[run[0]].0.clone(), run.iter().map(|at| self.covered[*at].1).collect())).collect()
    }
}
