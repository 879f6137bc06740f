//! What code did, or tried to do, to the world outside its JVM. Its other half is the runner's package `guard`.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{LiftedBound, Location};

/// The option that lets foreign code have more effects.
pub const ALLOW_EFFECTS: &str = "allowEffects";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EffectKind {
    Files,
    Connections,
    Processes,
    Native,
}

impl EffectKind {
    pub const ALL: [EffectKind; 4] = [Self::Files, Self::Connections, Self::Processes, Self::Native];

    /// As the option takes it.
    pub fn name(self) -> &'static str {
        ["files", "connections", "processes", "native"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Create,
    Write,
    /// A file's times, owner, permissions or other attributes.
    Alter,
    Move,
    Link,
    Delete,
    Connect,
    LookUp,
    Start,
    End,
    Load,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub action: Action,
    /// A path, an address, a program or a library.
    pub target: String,
    /// The innermost line of the project that led to it.
    pub at: Option<Location>,
}

impl Effect {
    pub fn kind(&self) -> EffectKind {
        match self.action {
            Action::Connect | Action::LookUp => EffectKind::Connections,
            Action::Start | Action::End => EffectKind::Processes,
            Action::Load => EffectKind::Native,
            _ => EffectKind::Files,
        }
    }

    /// `allowEffects=files`
    pub fn option(&self) -> String {
        format!("{ALLOW_EFFECTS}={}", self.kind().name())
    }
}

/// It follows "to": `delete logs/a.txt at Sweeper.java:15`.
impl fmt::Display for Effect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.action {
            Action::Create => "create",
            Action::Write => "write",
            Action::Alter => "change the attributes of",
            Action::Move => "move",
            Action::Link => "link to",
            Action::Delete => "delete",
            Action::Connect => "connect to",
            Action::LookUp => "look up the host",
            Action::Start => "start the process",
            Action::End => "end",
            Action::Load => "load the native code of",
        };
        write!(out, "{verb} {}", self.target)?;
        match &self.at {
            Some(at) => write!(out, " at {}:{}", at.file.rsplit('/').next().unwrap_or_default(), at.line),
            None => Ok(()),
        }
    }
}

/// What the guard saw of one property, with the set-up and tear-down of its class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effects {
    /// Checksums of what it did to files, which only the runner reads. Foreign code may do the same.
    pub permits: BTreeSet<String>,
    /// The first connection elsewhere, the first process and the first native library.
    pub outside: Vec<Effect>,
    /// The first effect that was stopped, in a run under the guard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<Effect>,
}

impl Effects {
    pub fn is_empty(&self) -> bool {
        *self == Effects::default()
    }

    pub fn absorb(&mut self, more: &Effects) {
        self.permits.extend(more.permits.iter().cloned());
        for effect in &more.outside {
            if self.outside.iter().all(|known| known.kind() != effect.kind()) {
                self.outside.push(effect.clone());
            }
        }
        self.blocked = self.blocked.take().or_else(|| more.blocked.clone());
    }
}

/// An input of a search whose try the guard stopped. It is no failure and no witness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockedInput {
    pub effect: Effect,
    /// In few words: `name = ".."`.
    pub summary: String,
    /// The bounds that it lies past. No patch widens them.
    pub lifted: Vec<LiftedBound>,
}
