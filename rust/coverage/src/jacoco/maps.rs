//! Reads the probe maps that `java/probes` writes. Every index in a map that was read is in range.
//!
//! ```text
//! file    = text("propcov probe maps") format (1 text(folder or jar) | 2 class | 3 text(label) size)* 0
//! class   = text(name) id text(source file) probes list(method)
//! method  = text(name) text(descriptor) instructions list(edge) list(counted) list(copy)
//! edge    = from to? probe?
//! counted = line? list(ordinal) replaced list(list(edge index))
//! copy    = counted text(class)
//! ```
//! Numbers are LEB128, and `id` is eight bytes, highest first. `x?` is 0 for none, or else x + 1. Lists and texts
//! (UTF-8) start with their length. A label names the class file behind the next `size` bytes, for the writer to reuse.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::Error;
use super::input::{Input, read_file};

const LIMIT_MIB: u64 = 1024;
const MAGIC: &[u8] = b"\x12propcov probe maps";
const FORMAT: u32 = 2;

#[derive(Debug, Default)]
pub struct ProbeMaps {
    classes: BTreeMap<String, ClassMap>,
}

#[derive(Debug)]
pub struct ClassMap {
    /// The internal name: `com/acme/Hex`.
    pub name: String,
    /// JaCoCo's checksum of the class file.
    pub id: u64,
    pub source_file: Option<String>,
    /// Every method with code, in the order of the class file.
    pub methods: Vec<MethodMap>,
    pub(super) probe_count: u32,
    /// The folder or jar that holds it.
    pub(super) location: Arc<str>,
}

/// An ordinal is the position of a bytecode instruction in the original method, from 0.
#[derive(Debug)]
pub struct MethodMap {
    pub name: String,
    pub descriptor: String,
    /// The control flow before any filter, sorted by `from`. No edge leads to a handler.
    pub edges: Vec<Edge>,
    /// Empty if JaCoCo filters the whole method out.
    pub counted: Vec<Counted>,
    pub copies: Vec<Copied>,
    /// For each instruction, the edge without a probe that leads to it. If the instruction ran, so did that edge.
    pub(super) entered_by: Vec<Option<u32>>,
    /// The id of the record that says which of its instructions threw.
    pub(crate) threw_id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: u32,
    /// `None` for a return or throw.
    pub to: Option<u32>,
    pub(super) probe: Option<u32>,
}

/// One instruction after JaCoCo's filters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted {
    pub line: Option<u32>,
    /// Itself, then its copies, such as those of a `finally` block.
    pub ordinals: Vec<u32>,
    /// For each branch, the indexes of the edges that cover it. Empty unless there are at least two.
    pub branches: Vec<Vec<u32>>,
    /// If a filter replaced its branches, the edges that show it to have run, in place of its own.
    pub(super) replaced_by: Option<Box<[u32]>>,
}

/// An instruction that Kotlin copied by inlining. Its line is in the source file of `class`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copied {
    pub counted: Counted,
    pub class: String,
}

impl ProbeMaps {
    /// Refuses a file of more than 1 GiB.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &read_file(path, LIMIT_MIB)?)
    }

    pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let input = &mut Input::new(path, bytes);
        if input.take(MAGIC.len())? != MAGIC || input.number()? != FORMAT {
            return Err(input.broken("it is not a probe map of this version of PropCov"));
        }
        let mut maps = ProbeMaps::default();
        let mut location: Arc<str> = Arc::default();
        loop {
            match input.number()? {
                0 if input.remaining() == 0 => return Ok(maps),
                1 => location = text(input)?.into(),
                2 => {
                    let class = class(input, &location)?;
                    maps.classes.entry(class.name.clone()).or_insert(class);
                }
                3 => drop((text(input)?, input.number()?)),
                _ => return Err(input.broken("a record is of an unknown type")),
            }
        }
    }

    pub fn get(&self, internal_name: &str) -> Option<&ClassMap> {
        self.classes.get(internal_name)
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = &ClassMap> {
        self.classes.values()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut ClassMap> {
        self.classes.values_mut()
    }
}

fn class(input: &mut Input, location: &Arc<str>) -> Result<ClassMap, Error> {
    let name = text(input)?;
    let id = u64::from_be_bytes(input.array()?);
    let source_file = Some(text(input)?).filter(|file| !file.is_empty());
    let probe_count = input.number()?;
    let mut methods = input.list(|input| method(input, probe_count))?;
    (1..).zip(&mut methods).for_each(|(position, method)| method.threw_id = id.wrapping_add(position));
    Ok(ClassMap { name, id, source_file, methods, probe_count, location: location.clone() })
}

fn method(input: &mut Input, probe_count: u32) -> Result<MethodMap, Error> {
    let (name, descriptor) = (text(input)?, text(input)?);
    // Each instruction has an edge, so the rest of the file bounds their number.
    let most = u32::try_from(input.remaining()).unwrap_or(u32::MAX);
    let size = index(input, most)?;
    let edges = input.list(|input| {
        Ok(Edge { from: index(input, size)?, to: optional(input, size)?, probe: optional(input, probe_count)? })
    })?;
    if edges.len() + 1 < size as usize {
        return Err(input.broken("a method has too few edges"));
    }
    let counted = input.list(|input| counted(input, size, edges.len() as u32))?;
    let copies = input
        .list(|input| Ok(Copied { counted: self::counted(input, size, edges.len() as u32)?, class: text(input)? }))?;
    let mut entered_by = vec![None; size as usize];
    for (index, edge) in (0..).zip(&edges) {
        if let (Some(to), None) = (edge.to, edge.probe) {
            entered_by[to as usize] = Some(index);
        }
    }
    Ok(MethodMap { name, descriptor, edges, counted, copies, entered_by, threw_id: 0 })
}

fn counted(input: &mut Input, size: u32, edge_count: u32) -> Result<Counted, Error> {
    let line = optional(input, u32::MAX - 1)?;
    let ordinals = input.list(|input| index(input, size))?;
    if ordinals.is_empty() {
        return Err(input.broken("an instruction has no ordinal"));
    }
    let replaced = input.number()? != 0;
    let mut branches = input.list(|input| input.list(|input| index(input, edge_count)))?;
    let replaced_by = replaced.then(|| branches.concat().into());
    if branches.len() < 2 {
        branches.clear();
    }
    Ok(Counted { line, ordinals, branches, replaced_by })
}

fn index(input: &mut Input, bound: u32) -> Result<u32, Error> {
    Some(input.number()?).filter(|index| *index < bound).ok_or_else(|| input.broken("an index is out of range"))
}

fn optional(input: &mut Input, bound: u32) -> Result<Option<u32>, Error> {
    Ok(index(input, bound.saturating_add(1))?.checked_sub(1))
}

fn text(input: &mut Input) -> Result<String, Error> {
    let length = input.number()? as usize;
    Ok(String::from_utf8_lossy(input.take(length)?).into_owned())
}
