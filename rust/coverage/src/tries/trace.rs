//! Reads the probes of each try, one record at a time. Its other half is the runner's `Trace.java`.
//!
//! ```text
//! record  = 1 class | 2 pattern | 3                  after 3, another run follows and counts from its own start
//! class   = id:u64 size:u32 name                     numbered from 0 in the order of the file
//! pattern = first:u64 tries:u64 shrinking:u8 count:u32 (class:u32 bits)*
//! ```
//! Numbers are big-endian, `name` is as Java's `writeUTF` has it, and `bits` has `size` bytes, lowest probe first.
//! Patterns are in the order of their first tries.

use std::io::{self, BufRead, ErrorKind, Read};

/// Joins the traces of two runs.
pub const NEXT_RUN: u8 = 3;

pub(super) struct Class {
    pub id: u64,
    pub name: String,
    size: u32,
}

/// Tries that set the same probes.
pub(super) struct Pattern {
    /// From 1.
    pub first: u64,
    pub tries: u64,
    pub shrinking: bool,
    /// Positions in `Trace::classes`, each with its probes.
    pub probes: Vec<(usize, Vec<u32>)>,
}

pub(super) struct Trace<R> {
    source: R,
    pub classes: Vec<Class>,
    tries: u64,
    /// The classes and tries of earlier runs.
    before: (usize, u64),
}

impl<R: BufRead> Trace<R> {
    pub(super) fn new(source: R) -> Self {
        Trace { source, classes: Vec::new(), tries: 0, before: (0, 0) }
    }

    pub(super) fn next_pattern(&mut self) -> io::Result<Option<Pattern>> {
        while !self.source.fill_buf()?.is_empty() {
            match self.array()? {
                [1] => {
                    let (id, size) = (u64::from_be_bytes(self.array()?), u32::from_be_bytes(self.array()?));
                    let length = u16::from_be_bytes(self.array()?);
                    let name = simd_cesu8::mutf8::decode_lossy(&self.bytes(length.into())?).into_owned();
                    self.classes.push(Class { id, name, size });
                }
                [2] => return self.pattern().map(Some),
                [NEXT_RUN] => self.before = (self.classes.len(), self.tries),
                _ => return Err(ErrorKind::InvalidData.into()),
            }
        }
        Ok(None)
    }

    fn pattern(&mut self) -> io::Result<Pattern> {
        let (first, tries) = (u64::from_be_bytes(self.array()?), u64::from_be_bytes(self.array()?));
        self.tries = self.tries.saturating_add(tries);
        let mut pattern = Pattern {
            first: first.saturating_add(self.before.1),
            tries,
            shrinking: self.array()? != [0],
            probes: Vec::new(),
        };
        for _ in 0..u32::from_be_bytes(self.array()?) {
            let class = self.before.0 + u32::from_be_bytes(self.array()?) as usize;
            let bits = self.bytes(self.classes.get(class).ok_or(ErrorKind::InvalidData)?.size)?;
            let bytes = (0..).zip(bits).filter(|(_, byte)| *byte != 0);
            let set = bytes
                .flat_map(|(at, byte)| (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| 8 * at + bit));
            pattern.probes.push((class, set.collect()));
        }
        Ok(pattern)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.source.read_exact(&mut bytes).map(|()| bytes)
    }

    fn bytes(&mut self, count: u32) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(1 << 12) as usize);
        let read = self.source.by_ref().take(count.into()).read_to_end(&mut bytes)?;
        if read == count as usize { Ok(bytes) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SAMPLE: &[u8] =
        b"\x01\0\0\0\0\0\0\0\x07\0\0\0\x02\0\x01A\x02\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\x05\0\0\0\0\x01\0\0\0\0\x01\x82";

    #[test]
    fn a_pattern_lists_its_probes() {
        let mut trace = Trace::new(SAMPLE);
        let pattern = trace.next_pattern().unwrap().unwrap();
        assert_eq!((pattern.first, pattern.tries, pattern.probes), (3, 5, vec![(0, vec![0, 9, 15])]));
        assert_eq!((trace.classes[0].id, trace.classes[0].name.as_str()), (7, "A"));
        assert!(trace.next_pattern().unwrap().is_none());
    }

    #[test]
    fn a_second_run_goes_on_from_the_first() {
        let joined = [SAMPLE, SAMPLE].join(&NEXT_RUN);
        let mut trace = Trace::new(&joined[..]);
        trace.next_pattern().unwrap();
        let pattern = trace.next_pattern().unwrap().unwrap();
        assert_eq!((pattern.first, pattern.probes[0].0), (8, 1));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_file_names_only_classes_that_it_has(at in 0..SAMPLE.len(), byte: u8, length in 0..=SAMPLE.len()) {
            let mut bytes = SAMPLE.to_vec();
            bytes[at] = byte;
            let mut trace = Trace::new(&bytes[..length]);
            while let Ok(Some(pattern)) = trace.next_pattern() {
                prop_assert!(pattern.probes.iter().all(|(class, _)| *class < trace.classes.len()));
            }
        }
    }
}
