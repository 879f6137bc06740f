//! Prints covered/total instructions and branches for each line: `merge PROBE_MAPS EXEC_FILE`.
//! A test of `java/probes` compares this with JaCoCo's `Analyzer`.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use propcov_coverage::jacoco::{ExecData, ProbeMaps};
use propcov_model::Counter;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [maps, exec] = paths.as_slice() else { return Err("usage: merge PROBE_MAPS EXEC_FILE".into()) };
    let (maps, exec) = (ProbeMaps::read(maps)?, ExecData::read(exec)?);
    let mut out = BufWriter::new(std::io::stdout().lock());
    for class in maps.iter() {
        let probes = exec.probes(class)?;
        let mut lines: BTreeMap<(String, u32), (Counter, Counter)> = BTreeMap::new();
        for method in &class.methods {
            let run = method.run(probes);
            for counted in &method.counted {
                let Some(line) = counted.line else { continue };
                let counters = lines.entry((format!("#{}{}", method.name, method.descriptor), line)).or_default();
                counters.0.count(run.counted(counted));
                counted.branches.iter().for_each(|edges| counters.1.count(run.branch(edges)));
            }
            for copy in &method.copies {
                let Some(line) = copy.counted.line else { continue };
                let counters = lines.entry((format!(" inlines {}", copy.class), line)).or_default();
                counters.0.count(run.counted(&copy.counted));
            }
        }
        let ratio = |counter: Counter| format!("{}/{}", counter.covered, counter.total());
        for ((subject, line), (instructions, branches)) in lines {
            writeln!(out, "{}{subject}:{line} {} {}", class.name, ratio(instructions), ratio(branches))?;
        }
    }
    Ok(out.flush()?)
}
