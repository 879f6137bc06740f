//! Reads and extends JaCoCo's `.exec` files. Several dumps in one file are merged, as JaCoCo merges them.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::input::{Input, read_file};
use super::{ClassMap, Error};

const LIMIT_MIB: u64 = 256;
const HEADER: u8 = 0x01;
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;
const MAGIC_AND_VERSION: [u8; 4] = [0xc0, 0xc0, 0x10, 0x07];

/// The probes that were set in one phase of one property.
#[derive(Clone, Debug, Default)]
pub struct ExecData {
    path: PathBuf,
    /// By name and then by id, since two loaders may hold different classes of one name.
    classes: BTreeMap<String, BTreeMap<u64, Vec<bool>>>,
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

    /// Sets those of a class's `probes` that are set in `from`.
    pub(crate) fn set(&mut self, class: &ClassMap, probes: impl Iterator<Item = usize>, from: &[bool]) {
        let own = self
            .classes
            .entry(class.name.clone())
            .or_default()
            .entry(class.id)
            .or_insert_with(|| vec![false; from.len()]);
        probes.filter(|probe| from.get(*probe) == Some(&true)).for_each(|probe| own[probe] = true);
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
        self.classes.keys().map(String::as_str)
    }

    /// `None` if nothing in the class ran, and an error if what ran was another build of it.
    pub fn probes(&self, class: &ClassMap) -> Result<Option<&[bool]>, Error> {
        let Some(builds) = self.classes.get(&class.name) else { return Ok(None) };
        match builds.get(&class.id) {
            Some(probes) if probes.len() == class.probe_count as usize => Ok(Some(probes)),
            _ => Err(Error::OtherBuild {
                class: class.name.replace('/', "."),
                recorded: builds.keys().next().copied().unwrap_or_default(),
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
