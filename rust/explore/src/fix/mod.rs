//! Turns a search's finds into changes to the user's tests, and keeps those that prove true on a copy.
//!
//! `widen` moves a bound, and `add` writes a new test. Both read the sources through `file`, and only propose.
//! `proof` chooses among the proposals, by what `trial` sees when it compiles and runs them.

mod add;
mod file;
mod proof;
mod trial;
mod widen;

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{Change, Edit, FileKey, Location, Original, Property, PropertyResult, State};
use propcov_run::{Error, Strategy, TestJvm};

use crate::Explorer;
use file::TestFile;

type Lines = BTreeSet<Location>;

/// One of the module's properties, after its search.
pub struct Measured<'a> {
    pub result: &'a PropertyResult,
    /// A position in `Explorer::setups`.
    pub setup: usize,
    /// The internal names of the classes that its run depends on.
    pub classes: &'a BTreeSet<String>,
}

#[derive(Default)]
pub struct Fixes {
    /// Each with the position of its property.
    pub changes: Vec<(usize, Change)>,
    /// Clauses on why a property has no change, where the user could not guess it.
    pub notes: Vec<(usize, String)>,
    pub originals: BTreeMap<FileKey, Original>,
}

/// A change that has yet to be proved.
#[derive(Clone, Debug)]
struct Proposal {
    at: Location,
    edit: Edit,
    summary: String,
    /// For each property that it is meant for, by position, the missed lines that it may reach.
    wanted_lines: BTreeMap<usize, Lines>,
    effect: Effect,
    /// What to try if this one does not hold.
    fallback: Option<Box<Proposal>>,
}

#[derive(Clone, Debug)]
enum Effect {
    /// These properties may get other inputs.
    Alters(Vec<usize>),
    Adds {
        method: String,
        descriptor: String,
        fails_for: Option<String>,
    },
}

/// Works for the properties that run in one set-up.
struct Fixer<'a, 'p> {
    explorer: &'a Explorer<'a, 'p>,
    jvm: &'a TestJvm,
    strategy: &'a Strategy,
    /// By position among all of the module's.
    properties: BTreeMap<usize, &'a Measured<'a>>,
    /// The lines that some property of the module covers.
    covered: &'a Lines,
    files: BTreeMap<FileKey, TestFile>,
}

impl Explorer<'_, '_> {
    pub fn fix(&self, all: &[Measured]) -> Result<Fixes, Error> {
        let mut fixes = Fixes::default();
        for (number, (jvm, strategy)) in self.setups.iter().enumerate() {
            let properties = all.iter().enumerate().filter(|(_, it)| it.setup == number).collect();
            let files = file::editable(self, jvm, all);
            let fixer = Fixer { explorer: self, jvm, strategy, properties, covered: self.covered, files };
            let proposals = [widen::propose(&fixer), add::propose(&fixer)].concat();
            let mut bench = trial::Bench::new(&fixer, self.work.join(format!("patch-{}", number + 1)));
            let proved = match proof::prove(&fixer, &mut bench, proposals) {
                // The search has said why.
                Err(Error::Unguarded(_)) => Vec::new(),
                proved => proved?,
            };
            for (owner, change) in proved {
                fixes.originals.insert(change.at.file.clone(), fixer.files[&change.at.file].original.clone());
                fixes.changes.push((owner, change));
            }
            fixes.notes.extend(bench.notes);
        }
        Ok(fixes)
    }
}

impl Fixer<'_, '_> {
    fn result(&self, position: usize) -> &PropertyResult {
        self.properties[&position].result
    }

    /// The properties that have this one's code, as when several classes inherit it. It is one of them.
    fn twins(&self, position: usize) -> Vec<usize> {
        let code = |it: &Property| (it.declared_in.clone(), it.method.clone(), it.descriptor.clone());
        let own = code(&self.result(position).property);
        self.properties.keys().copied().filter(|it| code(&self.result(*it).property) == own).collect()
    }

    /// The missed lines behind one of a property's gaps.
    fn behind(&self, position: usize, gap: usize) -> Lines {
        let files = self.result(position).coverage.gaps[gap].behind.iter();
        files.flat_map(|(file, lines)| lines.iter().map(|line| Location { file: file.clone(), line: *line })).collect()
    }
}

fn lines_in(result: &PropertyResult, state: State) -> impl Iterator<Item = Location> {
    result.coverage.files.iter().flat_map(move |(file, lines)| {
        let chosen = lines.iter().filter(move |(_, line)| line.state == state);
        chosen.map(|(line, _)| Location { file: file.clone(), line: *line })
    })
}
