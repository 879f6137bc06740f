//! Turns what one JVM tells of its tests into rows. Its other half is the runner's `matrix/Recording.java`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use super::{Row, Rows};
use crate::event::{Event, MatrixEvent};
use crate::fault::Fault;
use crate::fork::Observer;
use crate::{Error, Host, Level};

pub(super) struct Listener<'a> {
    host: &'a dyn Host,
    all: &'a mut Rows,
    /// The tests that a restarted JVM must leave out.
    finished: &'a mut BTreeSet<String>,
    /// By probe, the position among all sites.
    sites: HashMap<u32, u32>,
    /// The last is the innermost.
    open: BTreeMap<u32, String>,
    began: BTreeSet<u32>,
    rows: BTreeMap<u32, Row>,
    class: String,
}

impl<'a> Listener<'a> {
    pub(super) fn new(host: &'a dyn Host, all: &'a mut Rows, finished: &'a mut BTreeSet<String>) -> Self {
        let (sites, open, began, rows, class) = Default::default();
        Listener { host, all, finished, sites, open, began, rows, class }
    }

    /// Records the fault, if any, for the innermost running test. Returns whether a test got it.
    pub(super) fn close(mut self, fault: Option<&Fault>) -> bool {
        let running = fault.zip(self.open.pop_last());
        if let Some((fault, (span, name))) = &running {
            let row = self.rows.entry(*span).or_insert_with(|| Row { name: label(name), ran: true, ..Row::default() });
            (row.status, row.cause) = (fault.status, Some(fault.cause.clone()));
            self.finished.insert(name.clone());
            // A parameterized method makes its runs one by one, so a new JVM cannot resume it.
            self.finished.extend(self.open.into_values().filter(|name| name.contains('#')));
        }
        self.all.rows.extend(self.rows.into_values());
        running.is_some()
    }

    fn note(&mut self, event: MatrixEvent) -> Result<(), Error> {
        match event {
            MatrixEvent::Began { span, name, .. } => {
                if let Some((class, _)) = name.split_once('#').filter(|(class, _)| *class != self.class) {
                    self.host.log(Level::Info, &format!("Running {class}"));
                    class.clone_into(&mut self.class);
                }
                self.began.insert(span);
                self.open.insert(span, name);
            }
            MatrixEvent::Ended { span, .. } => {
                self.finished.extend(self.open.remove(&span).filter(|name| name.contains('#')))
            }
            MatrixEvent::Site { probe, site } => {
                self.sites.insert(probe, self.all.sites.len() as u32);
                self.all.sites.push(site);
            }
            MatrixEvent::Row { span, name, status, cause, overlapped, probes } => {
                let sites = probes.iter().map(|probe| self.sites.get(probe).copied()).collect::<Option<_>>();
                let sites = sites.ok_or_else(|| Error::Protocol(format!("{name} has a probe that is on no line")))?;
                let ran = self.began.contains(&span);
                self.rows.insert(span, Row { name: label(&name), status, cause, ran, overlapped, sites });
                self.finished.insert(name);
            }
        }
        Ok(())
    }
}

/// A class has a row of its own when it fails or is skipped as a whole.
fn label(name: &str) -> String {
    if name.contains('#') { name.to_owned() } else { format!("{name}#<class>") }
}

impl Observer for Listener<'_> {
    fn event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::Matrix(event) => self.note(event)?,
            Event::Warning { message } => drop(self.all.warnings.insert(message)),
            Event::Effects(effects) => self.all.blocked = self.all.blocked.take().or(effects.blocked),
            _ => {}
        }
        Ok(())
    }

    fn still_waiting(&mut self, elapsed: Duration) {
        let what = self.open.last_key_value().map_or("The search for tests", |(_, name)| name);
        self.host.log(Level::Info, &format!("{what} is still running after {} s", elapsed.as_secs()));
    }
}
