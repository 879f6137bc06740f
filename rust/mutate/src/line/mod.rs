//! Line mutants: small changes to single instructions, each with the reason why it survives.
//!
//! `operators` says which exist, `written` which code is the user's own, and `spelling` finds them in the source.
//! `weaving` tells the runner of them. A `Trial` keeps what is known of each: `sweep` replays the tries that infect
//! them, and `whole` replays whole properties where single tries prove too little.

mod operators;
mod spelling;
mod sweep;
mod trial;
mod weaving;
mod whole;
mod written;

use std::collections::BTreeMap;

use propcov_classfile::{Class, Method, Program, Sym};
use propcov_coverage::jacoco::ProbeMaps;
use propcov_model::{FileKey, LineMutant, MethodKey, MutatedLines};

use self::operators::Change;
pub use self::operators::Infection;
use self::spelling::Source;
pub use self::trial::{Survivor, Trial};
use crate::covered::methods;

/// All of a module's. A mutant's number is its position here, and those of one instruction stand together.
pub struct LineMutants<'p> {
    program: &'p Program,
    all: Vec<Mutant<'p>>,
}

struct Mutant<'p> {
    method: &'p Method,
    file: FileKey,
    /// A compiler copies the code of a `finally`.
    ordinals: Vec<u32>,
    change: Change,
    told: LineMutant,
}

impl<'p> LineMutants<'p> {
    /// `classes` are the main classes that count, each with its source file and that file's text, if it was found.
    pub fn new<'t>(
        program: &'p Program,
        maps: &ProbeMaps,
        classes: impl Iterator<Item = (&'t FileKey, Option<&'t str>, &'p Class)>,
        is_wanted: impl Fn(&FileKey, &'p Method, u32) -> bool,
    ) -> Self {
        let (mut all, mut sources) = (Vec::new(), BTreeMap::new());
        for (file, text, class) in classes {
            let source = sources.entry(file).or_insert_with(|| Source::new(file, text));
            for (method, map) in methods(program, maps, class).filter(|(method, _)| method.name != Sym::CLINIT) {
                let written = written::instructions(program, method, map, source);
                for (ordinals, change, told) in operators::of_method(program, method, &written, source) {
                    if is_wanted(file, method, told.line) {
                        all.push(Mutant { method, file: file.clone(), ordinals, change, told });
                    }
                }
            }
        }
        LineMutants { program, all }
    }

    pub fn summary(&self) -> BTreeMap<MethodKey, MutatedLines> {
        let mut summary = BTreeMap::new();
        for mutant in &self.all {
            let new = || MutatedLines { file: mutant.file.clone(), mutants: Vec::new() };
            summary.entry(self.program.key(mutant.method)).or_insert_with(new).mutants.push(mutant.told.clone());
        }
        summary
    }
}
