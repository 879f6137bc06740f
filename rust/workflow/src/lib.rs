//! The command line. It reads arguments, flags and configurations, and decides which step runs with what.
//! Extensions and build tools are reached through the front end. No command passes through a shell.

mod builds;
mod config;
mod description;
mod extension;
mod flags;
mod front;
mod generate;
mod plan;
mod pom;
mod report;
mod run;
mod select;
mod source;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use propcov_engine::{Error, Outcome, nearest};
use serde::Deserialize;
use serde_json::json;

use crate::config::{Config, Given};
use crate::extension::Declared;
use crate::flags::Flags;
pub use crate::front::Front;
use crate::plan::{Mode, Plan};

type Result<T> = std::result::Result<T, Error>;

const HELP: &str = include_str!("help.txt");
const ACTIONS: [(&str, &str); 5] =
    [("report", "[DIR]"), ("merge", "DIR..."), ("runconfig", "NAME"), ("runmanual", ""), ("genconfig", "JAR [FILE]")];

/// How `java -jar propcov.jar` was started.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Invocation {
    arguments: Vec<String>,
    /// All of the JVM's system properties.
    properties: BTreeMap<String, String>,
    /// The working directory.
    directory: PathBuf,
}

/// What every action starts from.
struct Session<'a> {
    front: Front<'a>,
    flags: Flags,
    extensions: Vec<Declared>,
    directory: &'a Path,
    /// That of this JVM.
    java_home: PathBuf,
}

pub fn execute(invocation: &Invocation, front: Front) -> Result<Outcome> {
    let (given, words): (Vec<&str>, Vec<&str>) =
        invocation.arguments.iter().map(String::as_str).partition(|word| word.starts_with("-D"));
    if words.iter().any(|word| matches!(*word, "--help" | "-h")) || words == ["help"] {
        return front.print(HELP).map(|()| Outcome::PASSED);
    }
    if words.contains(&"--version") {
        return front.print(concat!("PropCov ", env!("CARGO_PKG_VERSION"), "\n")).map(|()| Outcome::PASSED);
    }
    if let Some(word) = words.iter().find(|word| word.starts_with('-')) {
        return Err(Error::Usage(format!("{word} is not an option\nhelp: settings are -DNAME=VALUE; see --help")));
    }
    let Some((action, arguments)) = words.split_first() else {
        return Err(Error::Usage(format!("give an action\n\n{}", HELP.trim_end())));
    };
    let Some((_, syntax)) = ACTIONS.iter().find(|(name, _)| name == action) else {
        return Err(Error::Usage(unknown(action, "an action", ACTIONS.map(|(name, _)| name))));
    };
    let session = Session::open(invocation, front, Flags::new(&invocation.properties, &given, *action == "runmanual"))?;
    match (*action, arguments) {
        ("report", [] | [_]) => report::report(&session, arguments.first().unwrap_or(&".")),
        ("merge", [_, ..]) => report::merge(&session, arguments),
        ("runconfig", [name]) => {
            let (project, config) = session.configuration(name)?;
            run::run(&session, &Plan::new(&session, Mode::Configured, &project, config)?)
        }
        ("runmanual", []) => run::run(&session, &Plan::new(&session, Mode::Manual, "manual", Config::default())?),
        ("genconfig", [jar] | [jar, _]) => generate::generate(&session, jar, arguments.get(1).copied()),
        _ => Err(Error::Usage(format!(
            "{action} does not take {} arguments\nhelp: java -jar propcov.jar {action} {syntax}",
            arguments.len()
        ))),
    }
}

impl<'a> Session<'a> {
    fn open(invocation: &'a Invocation, front: Front<'a>, flags: Flags) -> Result<Self> {
        let java_home = invocation.properties.get("java.home").map(PathBuf::from).unwrap_or_default();
        let mut session = Session { front, flags, extensions: Vec::new(), directory: &invocation.directory, java_home };
        let jars: Vec<PathBuf> = list(session.flags.text("Extensions")).map(|jar| session.path(jar)).collect();
        if let Some(jar) = jars.iter().find(|jar| !jar.exists()) {
            return Err(Error::Usage(format!(
                "PropCov.Extensions names {}, which does not exist\nhelp: give jars, with commas between them",
                jar.display()
            )));
        }
        session.extensions = front.ask(&json!({"order": "loadExtensions", "jars": jars}))?;
        session.flags.check(&session.extensions)?.iter().for_each(|warning| front.warn(warning));
        description::check_options(front, &session.flags.options)?;
        Ok(session)
    }

    /// A path as the user typed it.
    fn path(&self, text: &str) -> PathBuf {
        resolve(self.directory, text)
    }

    /// The project's name and its configuration. A path to a YAML file will do as a name.
    fn configuration(&self, name: &str) -> Result<(String, Config)> {
        let configs = self.path("artifacts/configs");
        let last = Path::new(name).file_name().and_then(|it| it.to_str()).unwrap_or(name);
        let stem = last.strip_suffix(".yaml").or(last.strip_suffix(".yml"));
        let project = stem.unwrap_or(last);
        let shown = stem.map_or(format!("artifacts/configs/{name}/{name}.yaml"), |_| name.to_owned());
        let bytes = yaml::read(&self.path(&shown)).map_err(|cause| {
            let known = configs.read_dir().into_iter().flatten().flatten();
            let known: Vec<String> = known.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
            let help = match nearest(project, known.iter().map(String::as_str)).filter(|it| *it != name) {
                Some(nearest) => format!("did you mean {nearest}?"),
                None => "run from the folder that holds artifacts/, or give the path of a .yaml file".to_owned(),
            };
            Error::Usage(format!("cannot read {shown}: {cause}\nhelp: {help}"))
        })?;
        Ok((project.to_owned(), Config::parse(&shown, &bytes)?))
    }
}

/// Joins, and leaves no `.` or `..`.
fn resolve(base: &Path, text: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in base.join(text).components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
    }
    path
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Refuses a name, with the nearest valid one.
fn unknown<'a>(name: &str, what: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    match nearest(name, valid.iter().copied()) {
        Some(nearest) => {
            format!("`{name}` is not {what}\nhelp: did you mean `{nearest}`? Valid are {}", valid.join(", "))
        }
        None => format!("`{name}` is not {what}\nhelp: there are none, so remove it"),
    }
}

/// A flag with no value turns a switch on.
fn switch(Given { text, place }: &Given) -> Result<bool> {
    let value = one_of(if text.is_empty() { "true" } else { text }, "a switch", &["true", "false"]);
    value.map(|it| it == "true").map_err(|message| Error::Usage(format!("{place}: {message}")))
}

/// The one of these names that the user means, in whatever case.
fn one_of<'a>(name: &str, what: &str, valid: &[&'a str]) -> std::result::Result<&'a str, String> {
    let found = valid.iter().find(|known| known.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| unknown(name, what, valid.iter().copied()))
}
