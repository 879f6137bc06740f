//! Finds the bytes of a class or resource as the test JVM's class loader would.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use jimage_rs::JImage;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{Error, Origin};

/// The most that is read of one class file or jar entry.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Entry {
    /// A folder or jar. One that does not exist is skipped, as the JVM skips it.
    pub path: PathBuf,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct ClassPath {
    pub entries: Vec<Entry>,
    /// The JDK that runs the tests.
    pub java_home: PathBuf,
    /// Its feature release, which picks the classes of multi-release jars.
    pub release: u32,
}

/// A folder or jar with the names of its classes and service files.
pub(crate) struct Container {
    pub(crate) entry: Entry,
    jar: Option<Mutex<ZipArchive<BufReader<File>>>>,
    /// From the name that a class loader asks for to the release of the version that it gets; 0 is the base.
    files: FxHashMap<Box<str>, u32>,
}

impl Container {
    /// `None` for what the JVM would not load from either.
    pub(crate) fn open(entry: &Entry, release: u32) -> Result<Option<Container>, Error> {
        let path = &entry.path;
        let mut container = Container { entry: entry.clone(), jar: None, files: FxHashMap::default() };
        let names = if path.is_dir() {
            files_under(path)?
        } else if path.is_file() {
            let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
            let jar = match ZipArchive::new(BufReader::new(file)) {
                Ok(jar) => jar,
                Err(cause) if path.extension().is_some_and(|end| end == "jar") => {
                    return Err(Error::unreadable(path, cause));
                }
                Err(_) => return Ok(None),
            };
            let names = jar.file_names().filter_map(|name| name.ok().map(|name| name.to_string())).collect();
            container.jar = Some(Mutex::new(jar));
            names
        } else {
            return Ok(None);
        };
        let versioned = names.iter().any(|name| name.starts_with("META-INF/versions/")) && container.is_multi_release();
        for name in names.iter().filter(|name| name.ends_with(".class") || name.starts_with("META-INF/services/")) {
            let (version, name) = match name.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/')) {
                None => (0, name.as_str()),
                Some((version, name)) => match version.parse() {
                    Ok(version) if versioned && release > 8 && version <= release => (version, name),
                    _ => continue,
                },
            };
            let chosen = container.files.entry(name.into()).or_default();
            *chosen = version.max(*chosen);
        }
        Ok(Some(container))
    }

    fn is_multi_release(&self) -> bool {
        let declares = |line: &str| line.trim().eq_ignore_ascii_case("Multi-Release: true");
        self.jar.is_some()
            && self
                .read_file("META-INF/MANIFEST.MF")
                .is_ok_and(|text| String::from_utf8_lossy(&text).lines().any(declares))
    }

    /// Internal names, sorted.
    pub(crate) fn class_names(&self) -> Vec<&str> {
        let names = self.files.keys().filter_map(|file| file.strip_suffix(".class"));
        let mut names: Vec<&str> = names.filter(|name| *name != "module-info").collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn read(&self, name: &str) -> Option<Result<Vec<u8>, Error>> {
        Some(match *self.files.get(name)? {
            0 => self.read_file(name),
            version => self.read_file(&format!("META-INF/versions/{version}/{name}")),
        })
    }

    pub(crate) fn describe(&self, name: &str) -> String {
        match self.jar {
            Some(_) => format!("{name} in {}", self.entry.path.display()),
            None => self.entry.path.join(name).display().to_string(),
        }
    }

    fn read_file(&self, name: &str) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut read = |from: &mut dyn Read| from.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        let outcome = match &self.jar {
            Some(jar) => {
                let mut jar = jar.lock().unwrap_or_else(PoisonError::into_inner);
                jar.by_name(name).map_err(std::io::Error::from).and_then(|mut file| read(&mut file))
            }
            None => File::open(self.entry.path.join(name)).and_then(|mut file| read(&mut file)),
        };
        match outcome {
            Err(cause) => Err(Error::unreadable(self.describe(name), cause)),
            Ok(length) if length as u64 > MAX_FILE_BYTES => Err(Error::TooLarge { file: self.describe(name) }),
            Ok(_) => Ok(bytes),
        }
    }
}

fn files_under(folder: &Path) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for file in WalkDir::new(folder).follow_links(true) {
        let file = file.map_err(|cause| Error::unreadable(folder, cause))?;
        if let (true, Ok(relative)) = (file.file_type().is_file(), file.path().strip_prefix(folder)) {
            names.push(relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    Ok(names)
}

pub(crate) enum Jdk {
    Image { image: JImage, module_of_package: OnceLock<FxHashMap<String, String>> },
    Jars(Vec<Container>),
}

impl Jdk {
    pub(crate) fn open(home: &Path) -> Result<Jdk, Error> {
        let modules = home.join("lib/modules");
        if modules.is_file() {
            let image = JImage::open(&modules).map_err(|cause| Error::unreadable(&modules, cause))?;
            return Ok(Jdk::Image { image, module_of_package: OnceLock::new() });
        }
        let lib = [home.join("jre/lib"), home.join("lib")].into_iter().find(|lib| lib.join("rt.jar").is_file());
        let lib = lib.ok_or_else(|| Error::NoJdk { home: home.to_owned() })?;
        let open = |jar| Container::open(&Entry { path: lib.join(jar), origin: Origin::Library }, 8).transpose();
        ["rt.jar", "jce.jar", "jsse.jar"].into_iter().filter_map(open).collect::<Result<_, _>>().map(Jdk::Jars)
    }

    pub(crate) fn class_names(&self) -> Vec<String> {
        match self {
            Jdk::Jars(jars) => jars.iter().flat_map(Container::class_names).map(str::to_owned).collect(),
            Jdk::Image { image, .. } => {
                let classes = image.resource_names_iter().flatten().filter(|name| name.extension == "class");
                classes.map(|name| format!("{}/{}", name.parent, name.base)).collect()
            }
        }
    }

    pub(crate) fn read(&self, file: &str) -> Option<Result<Vec<u8>, Error>> {
        let (image, module_of_package) = match self {
            Jdk::Jars(jars) => return jars.iter().find_map(|jar| jar.read(file)),
            Jdk::Image { image, module_of_package } => (image, module_of_package),
        };
        let find = |module: &str| image.find_resource(&format!("/{module}/{file}")).transpose();
        let found = find("java.base").or_else(|| {
            let modules = module_of_package.get_or_init(|| {
                let classes = image.resource_names_iter().flatten().filter(|name| name.extension == "class");
                classes.map(|name| (name.parent.into_owned(), name.module.into_owned())).collect()
            });
            find(modules.get(file.rsplit_once('/')?.0)?)
        });
        Some(found?.map(Cow::into_owned).map_err(|cause| Error::unreadable(format!("{file} in the JDK"), cause)))
    }
}
