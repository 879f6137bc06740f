//! The actions that need no configuration. They give what the plugins' goals give.

use propcov_engine::{Error, Outcome};

use crate::config::{Choice, Given};
use crate::description::Description;
use crate::extension::{Chosen, Kind, Scope};
use crate::{Result, Session};

/// The first that a folder has decides.
const BUILD_FILES: [(&str, &str); 5] = [
    ("pom.xml", "Maven"),
    ("build.gradle", "Gradle"),
    ("build.gradle.kts", "Gradle"),
    ("settings.gradle", "Gradle"),
    ("settings.gradle.kts", "Gradle"),
];
const GATES: [&str; 3] = ["minimum", "baseline", "maxPseudoTested"];

/// With a threshold, it is the check.
pub(crate) fn report(session: &Session, folder: &str) -> Result<Outcome> {
    let description = describe(session, folder)?;
    description.execute(session.front, if GATES.iter().any(|gate| description.has(gate)) { "check" } else { "report" })
}

pub(crate) fn merge(session: &Session, shards: &[&str]) -> Result<Outcome> {
    let shards: Vec<String> = shards.iter().map(|shard| session.path(shard).display().to_string()).collect();
    let mut description = describe(session, ".")?;
    description.set("from", &shards.join(","));
    description.execute(session.front, "merge")
}

/// The name of the extension for the build in a folder.
pub(crate) fn detect(folder: &std::path::Path) -> Option<&'static str> {
    BUILD_FILES.iter().find(|(file, _)| folder.join(file).is_file()).map(|(_, name)| *name)
}

fn describe(session: &Session, folder: &str) -> Result<Description> {
    let directory = &session.path(folder);
    let class = detect(directory).unwrap_or(session.flags.text("BuildSystem.ExtensionClass"));
    if class.is_empty() || !directory.is_dir() {
        return Err(Error::Usage(format!(
            "there is no Maven or Gradle build in {}\nhelp: give the folder that holds pom.xml or build.gradle",
            directory.display()
        )));
    }
    let choice = Choice { class: Given { text: class.to_owned(), ..Given::default() }, ..Choice::default() };
    let build = Chosen::new(session, Kind::BuildSystem, &choice)?;
    Description::ask(session, &build, Scope { directory, sub_project: session.flags.text("SubProject"), limit: None })
}
