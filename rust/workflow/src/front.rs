//! The orders that only the command line's front end carries out. `Terminal.java` is their other end.

use propcov_engine::Error;
use propcov_run::{Host, HostError, Level};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::Result;

#[derive(Clone, Copy)]
pub struct Front<'a> {
    pub host: &'a dyn Host,
    /// Gives an order, and returns the value of its reply.
    pub order: &'a (dyn Fn(&Value) -> std::result::Result<Value, HostError> + Sync),
}

impl Front<'_> {
    pub(crate) fn ask<T: DeserializeOwned>(&self, order: &Value) -> Result<T> {
        let reply = (self.order)(order).map_err(|error| Error::Broken(error.0))?;
        T::deserialize(reply)
            .map_err(|error| Error::Broken(format!("the answer to {} is malformed: {error}", order["order"])))
    }

    /// Writes to standard output, as it is.
    pub(crate) fn print(&self, text: &str) -> Result<()> {
        self.ask::<IgnoredAny>(&json!({"order": "print", "text": text})).map(drop)
    }

    /// The local time, as `yyyyMMdd_HHmmss`.
    pub(crate) fn timestamp(&self) -> Result<String> {
        self.ask(&json!({"order": "timestamp"}))
    }

    pub(crate) fn info(&self, message: &str) {
        self.host.log(Level::Info, message);
    }

    pub(crate) fn warn(&self, message: &str) {
        self.host.log(Level::Warn, message);
    }
}
