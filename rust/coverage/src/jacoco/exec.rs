//! Reads and extends JaCoCo's `.exec` files. Several dumps in one file are merged, as JaCoCo merges them.
//!
//! The runner adds a record for each method in which an instruction threw. Its name is the class's with `.threw`, its id
//! is the class's plus the method's position among those with code, from 1, and it has a probe for each instruction. A
//! set one says that the instruction began. Release 0.1.0 wrote none, and JaCoCo passes over them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::input::{Input, read_file};
use super::{ClassMap, Error, MethodMap};

const LIMIT_MIB: u64 = 256;
const HEADER: u8 = 0x01;
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;
const MAGIC_AND_VERSION: [u8; 4] = [0xc0, 0xc0, 0x10, 0x07];

/// No class has a dot in its internal name.
pub(crate) const THREW: &str = ".threw";

/// The records of one name, by id.
type Records = BTreeMap<u64, Vec<bool>>;

/// What was recorded of one class.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probes<'a> {
    pub(super) jacoco: &'a [bool],
    threw: Option<&'a Records>,
}

impl<'a> Probes<'a> {
    /// By ordinal. It is empty if nothing in the method threw.
    pub(super) fn threw(&self, method: &MethodMap) -> &'a [bool] {
        self.threw.and_then(|records| records.get(&method.threw_id)).map_or(&[], Vec::as_slice)
    }
}

/// The probes that were set in one phase of one property.
#[derive(Clone, Debug, Default)]
pub struct ExecData {
    path: PathBuf,
    /// By name and then by id, since two loaders may hold different classes of one name.
    classes: BTreeMap<String, Records>,
}

impl ExecData {
    /// Refuses a file of more than 256 MiB. An empty file holds no classes.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &read_file(path, LIMIT_MIB)?)
    }

    /// The union of any number of files.
    pub fn read_all<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self, Error> {
        paths.into_iter().try_fold(Self::default(), |data, path| data.and(path, &read_file(path, LIMIT_MIB)?))
    }

    pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        Self::default().and(path, bytes)
    }

    fn and(self, path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let mut data = ExecData { path: path.to_owned(), ..self };
        let mut input = Input::new(path, bytes);
        if bytes.first().is_some_and(|block| *block != HEADER) {
            return Err(input.broken("it does not start as JaCoCo's execution data does"));
        }
        while input.remaining() > 0 {
            match input.array()? {
                [HEADER] if input.array()? == MAGIC_AND_VERSION => {}
                [HEADER] => return Err(input.broken("its header is not that of JaCoCo 0.7.5 or later")),
                [SESSION] => {
                    text(&mut input)?;
                    input.take(16)?;
                }
                [CLASS] => data.add_class(&mut input)?,
                _ => return Err(input.broken("a block is of an unknown type")),
            }
        }
        Ok(data)
    }

    fn add_class(&mut self, input: &mut Input) -> Result<(), Error> {
        let id = u64::from_be_bytes(input.array()?);
        let name = text(input)?;
        let count = input.number()? as usize;
        let bits = input.take(count.div_ceil(8))?;
        let is_set = |probe: usize| bits[probe / 8] >> (probe % 8) & 1 == 1;
        if !(0..count).any(is_set) {
            return Ok(());
        }
        let probes = self.classes.entry(name).or_default().entry(id).or_insert_with(|| vec![false; count]);
        if probes.len() != count {
            return Err(input.broken("one class has two probe counts"));
        }
        for (index, probe) in probes.iter_mut().enumerate() {
            *probe |= is_set(index);
        }
        Ok(())
    }

    /// Adds what `from` holds of one method.
    pub(crate) fn copy(&mut self, class: &ClassMap, method: &MethodMap, from: Probes) {
        let mut set = |name: String, id, from: &[bool], probe: usize| {
            if from.get(probe) == Some(&true) {
                let own = self.classes.entry(name).or_default().entry(id).or_insert_with(|| vec![false; from.len()]);
                own.get_mut(probe).into_iter().for_each(|probe| *probe = true);
            }
        };
        method.proofs().for_each(|(probe, _)| set(class.name.clone(), class.id, from.jacoco, probe));
        let threw = from.threw(method);
        (0..threw.len()).for_each(|ordinal| set(class.name.clone() + THREW, method.threw_id, threw, ordinal));
    }

    /// Adds these probes to a file, as one more dump.
    pub fn append_to(&self, path: &Path) -> Result<(), Error> {
        if self.classes.is_empty() {
            return Ok(());
        }
        let mut bytes = [&[HEADER][..], &MAGIC_AND_VERSION].concat();
        for (name, (id, probes)) in
            self.classes.iter().flat_map(|(name, builds)| builds.iter().map(move |it| (name, it)))
        {
            let name = simd_cesu8::mutf8::encode(name);
            bytes.extend([&[CLASS][..], &id.to_be_bytes(), &(name.len() as u16).to_be_bytes(), &name].concat());
            let mut count = probes.len();
            while count >= 0x80 {
                bytes.push(count as u8 | 0x80);
                count >>= 7;
            }
            bytes.push(count as u8);
            bytes.extend(probes.chunks(8).map(|eight| eight.iter().rfold(0, |byte, set| byte << 1 | u8::from(*set))));
        }
        let append = || OpenOptions::new().append(true).open(path)?.write_all(&bytes);
        append().map_err(|source| Error::Unwritable { path: path.to_owned(), source })
    }

    /// Internal names of the classes in which something ran, in order.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let names = self.classes.keys().map(|name| name.strip_suffix(THREW).unwrap_or(name));
        names.collect::<BTreeSet<_>>().into_iter()
    }

    /// An error if what ran was another build of the class.
    pub fn probes(&self, class: &ClassMap) -> Result<Probes<'_>, Error> {
        let (builds, threw) = (self.classes.get(&class.name), self.classes.get(&(class.name.clone() + THREW)));
        let jacoco = builds.and_then(|it| it.get(&class.id)).filter(|it| it.len() == class.probe_count as usize);
        let probes = Probes { jacoco: jacoco.map_or(&[], Vec::as_slice), threw };
        let fits = || jacoco.is_some() || class.methods.iter().any(|method| !probes.threw(method).is_empty());
        match builds.or(threw).filter(|_| !fits()) {
            None => Ok(probes),
            Some(others) => Err(Error::OtherBuild {
                class: class.name.replace('/', "."),
                recorded: others.keys().next().copied().unwrap_or_default(),
                exec: self.path.clone(),
                on_disk: class.id,
                location: class.location.to_string(),
            }),
        }
    }
}

/// What `DataOutput.writeUTF` writes.
fn text(input: &mut Input) -> Result<String, Error> {
    let length = u16::from_be_bytes(input.array()?);
    Ok(simd_cesu8::mutf8::decode_lossy(input.take(length.into())?).into_owned())
}
