//! Works out what ran from the probes that were set, as JaCoCo does: each probe proves the path back to the probe
//! before it. So does an instruction that threw.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{Counted, MethodMap, Probes};

/// What ran in one method.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    instructions: FixedBitSet,
    edges: FixedBitSet,
}

impl MethodMap {
    pub fn run(&self, probes: Probes) -> Run {
        let mut run = Run {
            instructions: FixedBitSet::with_capacity(self.entered_by.len()),
            edges: FixedBitSet::with_capacity(self.edges.len()),
        };
        for (index, edge) in self.edges.iter().enumerate() {
            if edge.probe.is_some_and(|probe| probes.jacoco.get(probe as usize) == Some(&true)) {
                run.edges.insert(index);
                self.prove(edge.from, &mut run);
            }
        }
        let threw = self.ordinals().zip(probes.threw(self)).filter(|(_, threw)| **threw);
        threw.for_each(|(ordinal, _)| self.prove(ordinal, &mut run));
        run
    }

    fn prove(&self, ordinal: u32, run: &mut Run) {
        for at in self.path_to(ordinal) {
            if run.instructions.put(at as usize) {
                break;
            }
            run.edges.extend(self.entered_by[at as usize].map(|edge| edge as usize));
        }
    }

    pub(crate) fn ordinals(&self) -> Range<u32> {
        0..self.entered_by.len() as u32
    }

    /// The instruction, and those back to the probe before it. If it ran, so did they.
    pub(crate) fn path_to(&self, ordinal: u32) -> impl Iterator<Item = u32> {
        let before = |at: &u32| self.entered_by[*at as usize].map(|edge| self.edges[edge as usize].from);
        std::iter::successors(Some(ordinal), before).take(self.entered_by.len())
    }

    /// Each of JaCoCo's probes in the method, with the instructions that it proves to have run.
    pub fn proofs(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = u32>)> {
        self.edges.iter().filter_map(|edge| Some((edge.probe? as usize, self.path_to(edge.from))))
    }
}

impl Run {
    pub fn instruction(&self, ordinal: u32) -> bool {
        self.instructions.contains(ordinal as usize)
    }

    pub fn instructions(&self) -> &FixedBitSet {
        &self.instructions
    }

    /// `index` is a position in `MethodMap::edges`.
    pub fn edge(&self, index: u32) -> bool {
        self.edges.contains(index as usize)
    }

    /// `edges` is one of `Counted::branches`.
    pub fn branch(&self, edges: &[u32]) -> bool {
        edges.iter().any(|edge| self.edge(*edge))
    }

    pub fn counted(&self, counted: &Counted) -> bool {
        match &counted.replaced_by {
            Some(edges) => self.branch(edges),
            None => counted.ordinals.iter().any(|ordinal| self.instruction(*ordinal)),
        }
    }
}
