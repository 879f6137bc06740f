//! Turns one JVM's events into verdicts. However the JVM ends, at least one of its properties gets a verdict, so
//! restarting with the others comes to an end. A property is blamed for a fault only if no other can be the cause.

use std::collections::BTreeMap;
use std::time::Duration;

use propcov_model::{Execution, Property, Status};

use crate::event::{Event, Outcome};
use crate::fork::{Ending, Observer};
use crate::plan::Planned;
use crate::progress::Progress;
use crate::{Error, TestJvm, fault, framework, strategy};

pub(crate) struct Ledger<'a, 'p> {
    jvm: &'a TestJvm,
    properties: &'a [Property],
    progress: &'a Progress<'p>,
    /// One for each property of this JVM's plan.
    executions: BTreeMap<usize, Execution>,
    /// Those that have a verdict, in the order in which they got it.
    settled: Vec<usize>,
    /// The members of each open group, outermost first.
    groups: Vec<Vec<usize>>,
    started: Vec<usize>,
    running: Option<usize>,
    /// For the next property that ends.
    warnings: Vec<String>,
    threads_linger: bool,
    /// What a search has told, each with its property.
    pub searches: Vec<(usize, serde_json::Value)>,
    /// Whether the JVM got as far as any test's set-up.
    pub began: bool,
    /// By index. A property's entry adds the figures of its tries to its verdict.
    pub planned: &'a [Planned<'a>],
}

impl<'a, 'p> Ledger<'a, 'p> {
    pub(crate) fn new(
        jvm: &'a TestJvm,
        properties: &'a [Property],
        planned: &[usize],
        progress: &'a Progress<'p>,
    ) -> Self {
        Ledger {
            jvm,
            properties,
            progress,
            executions: planned.iter().map(|index| (*index, Execution::default())).collect(),
            settled: Vec::new(),
            groups: Vec::new(),
            started: Vec::new(),
            running: None,
            warnings: Vec::new(),
            threads_linger: false,
            searches: Vec::new(),
            began: false,
            planned: &[],
        }
    }

    pub(crate) fn has_verdicts(&self) -> bool {
        !self.settled.is_empty()
    }

    /// Whether foreign code may follow in this JVM. The guard would not see it use a connection, a process or a
    /// library that is already there, and a thread that a property has left behind would run beside its tries.
    pub(crate) fn is_clean(&self) -> bool {
        !self.threads_linger && self.executions.values().all(|it| it.effects.outside.is_empty())
    }

    /// The verdicts. Properties that have none need another JVM.
    pub(crate) fn close(mut self, ending: &Ending) -> BTreeMap<usize, Execution> {
        if ending.done {
            for index in self.unsettled(self.executions.keys()) {
                if self.started.contains(&index) {
                    // The frameworks only print an exception of our listener and go on, so an event may be missing.
                    let cause = "it started, but its result could not be recorded; is the disk full?".to_owned();
                    self.settle(index, Status::Crashed, Some(cause), Some(ending.output.clone()));
                } else {
                    self.not_run(index, framework::passed_over(&self.properties[index]));
                }
            }
        } else {
            self.blame(ending);
        }
        for execution in self.executions.values_mut() {
            // Whatever the property made of that, it has neither passed nor failed.
            if let Some(effect) = &execution.effects.blocked {
                let cause = format!("the guard blocked it, as it was about to {effect}");
                (execution.status, execution.cause, execution.stack_trace) = (Status::Crashed, Some(cause), None);
            }
        }
        self.warnings.iter().for_each(|warning| self.progress.warn(warning));
        self.executions.retain(|index, _| self.settled.contains(index));
        self.executions
    }

    fn blame(&mut self, ending: &Ending) {
        let fault = fault::diagnose(ending);
        let group = self.groups.last().cloned().unwrap_or_else(|| self.executions.keys().copied().collect());
        let waiting = self.unsettled(group.iter());
        let (suspects, when) = match self.running {
            _ if ending.stopped_late && self.has_verdicts() => return,
            Some(_) if self.threads_linger && fault.status == Status::Crashed => return,
            Some(index) => (vec![index], ""),
            None if waiting.is_empty() && self.has_verdicts() => {
                let passed = |index: &&usize| group.contains(index) && self.executions[index].status == Status::Passed;
                (Vec::from_iter(self.settled.iter().rfind(passed).copied()), "after its last try, in tear-down: ")
            }
            None if self.has_verdicts() => return,
            None if waiting.is_empty() => (self.executions.keys().copied().collect(), ""),
            None => (waiting, "before its first try, in set-up: "),
        };
        for index in suspects {
            // A JVM that was killed has not reported how long the property ran.
            let untimed = self.running.is_some() && ending.cut_short.is_none();
            if let Some(execution) = self.executions.get_mut(&index).filter(|_| untimed) {
                execution.millis = ending.last_step.as_millis() as u64;
            }
            self.settle(index, fault.status, Some(format!("{when}{}", fault.cause)), fault.stack_trace.clone());
        }
    }

    fn close_group(&mut self, outcome: Outcome) -> Result<(), Error> {
        let members = self.groups.pop().ok_or_else(|| Error::Protocol("a group ends that never began".to_owned()))?;
        if outcome.status == Status::Passed {
            return Ok(());
        }
        let status = |index: &usize| self.executions[index].status;
        let any_ran = members.iter().any(|index| matches!(status(index), Status::Passed | Status::Failed));
        let (affected, when): (Vec<usize>, _) = match (outcome.status, any_ran) {
            (Status::Failed, false) => (members, "its class could not be set up: "),
            (Status::Failed, true) => {
                let unblamed = |index: &usize| matches!(status(index), Status::Passed | Status::NotRun);
                (members.into_iter().filter(unblamed).collect(), "the tear-down of its class failed: ")
            }
            _ => (self.unsettled(members.iter()), ""),
        };
        for index in affected {
            let cause = outcome.cause.as_ref().map(|cause| format!("{when}{cause}"));
            self.settle(index, outcome.status, cause, outcome.stack_trace.clone());
        }
        Ok(())
    }

    fn finish(&mut self, index: usize, outcome: Outcome, threads: &[String]) -> Result<(), Error> {
        let execution = self.execution(index)?;
        if !threads.is_empty() {
            execution.warnings.push(format!(
                "left threads running ({}). What they run from now on is credited to later properties; \
                 end them in the test, or use isolation=property.",
                threads.join(", ")
            ));
        }
        if outcome.status == Status::Passed && execution.tries == 0 {
            execution.warnings.push("passed, but no try entered its method, so nothing counts as covered.".to_owned());
        }
        self.threads_linger |= !threads.is_empty();
        self.running = None;
        // A group that several classes inherit runs once for each. A failure outweighs a pass, and a pass a skip.
        let earlier = self.executions[&index].status;
        if matches!(
            (earlier, outcome.status),
            (Status::Failed, Status::Passed) | (Status::Failed | Status::Passed, Status::Skipped)
        ) {
            return Ok(());
        }
        let cause = outcome.cause.filter(|cause| !cause.is_empty());
        let cause = cause.or_else(|| (outcome.status == Status::Skipped).then(|| "disabled".to_owned()));
        self.settle(index, outcome.status, cause, outcome.stack_trace);
        Ok(())
    }

    fn not_run(&mut self, index: usize, cause: String) {
        self.settle(index, Status::NotRun, Some(cause), None);
    }

    fn settle(&mut self, index: usize, status: Status, cause: Option<String>, stack_trace: Option<String>) {
        let Some(execution) = self.executions.get_mut(&index) else { return };
        (execution.status, execution.cause, execution.stack_trace) = (status, cause, stack_trace);
        execution.warnings.append(&mut self.warnings);
        if let Some(Err(error)) = self.planned.get(index).map(|planned| planned.complete(execution)) {
            execution.warnings.push(format!("has no figures of its tries: {error}"));
        }
        self.progress.ended(index, execution);
        self.settled.push(index);
    }

    fn unsettled<'i>(&self, among: impl Iterator<Item = &'i usize>) -> Vec<usize> {
        among.filter(|index| !self.settled.contains(index)).copied().collect()
    }

    fn execution(&mut self, index: usize) -> Result<&mut Execution, Error> {
        self.executions.get_mut(&index).ok_or_else(|| Error::Protocol(format!("property {index} is not in the plan")))
    }
}

impl Observer for Ledger<'_, '_> {
    fn event(&mut self, event: Event) -> Result<(), Error> {
        match event {
            Event::Opened { properties } => {
                properties.iter().try_for_each(|index| self.execution(*index).map(drop))?;
                self.groups.push(properties);
                self.began = true;
            }
            Event::Closed { outcome } => self.close_group(outcome)?,
            Event::Started { property } => {
                self.execution(property)?;
                self.started.push(property);
                self.running = Some(property);
            }
            Event::Seed { property, seed } => self.execution(property)?.seed = Some(seed),
            Event::Progress { property, tries } => self.execution(property)?.tries = tries,
            Event::Recorded { property, tries, millis, null_parameters } => {
                let execution = self.execution(property)?;
                (execution.tries, execution.millis, execution.null_parameters) = (tries, millis, null_parameters);
            }
            Event::Counterexample { property, arguments } => self.execution(property)?.counterexample = Some(arguments),
            Event::Finished { property, outcome, threads } => self.finish(property, outcome, &threads)?,
            Event::Excluded { property, tags } => {
                self.execution(property)?;
                self.not_run(property, framework::excluded_by_tags(&tags, self.jvm));
            }
            Event::LacksEngine { property } => {
                self.execution(property)?;
                self.not_run(property, framework::lacks_engine(&self.properties[property]));
            }
            Event::Unfollowed { property, option, reason } => {
                self.execution(property)?.warnings.push(strategy::unfollowed(&option, &reason));
            }
            Event::Warning { message } => self.warnings.push(message),
            Event::Search { property, message } => self.searches.push((property, message)),
            Event::Effects(effects) => {
                // After the last group, they come from a thread that a property has left behind.
                let owners = self.running.map(|index| vec![index]).or_else(|| self.groups.last().cloned());
                for index in owners.unwrap_or_else(|| self.started.clone()) {
                    self.execution(index)?.effects.absorb(&effects);
                }
            }
            Event::Matrix(_) | Event::Replay(_) | Event::Unguarded { .. } | Event::CutShort(_) | Event::Done => {}
        }
        Ok(())
    }

    fn still_waiting(&mut self, elapsed: Duration) {
        self.progress.still_waiting(self.running, elapsed);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::event::tests::{SAMPLE, read_all, seeded};

    fn verdicts(bytes: &[u8], ending: &Ending) -> Result<BTreeMap<usize, Execution>, Error> {
        let (jvm, properties) = (TestJvm::default(), vec![Property::default(); 3]);
        let progress = Progress::new(&|_, _| {}, &properties);
        let mut ledger = Ledger::new(&jvm, &properties, &[0, 1, 2], &progress);
        read_all(bytes)?.into_iter().try_for_each(|event| ledger.event(event))?;
        Ok(ledger.close(ending))
    }

    #[test]
    fn a_crash_beside_an_earlier_property_s_thread_is_tried_again() {
        let with_thread = verdicts(SAMPLE.as_bytes(), &Ending::default()).unwrap();
        assert!(!with_thread.contains_key(&1));
        let alone = verdicts(SAMPLE.replace("\"pool-1\"", "").as_bytes(), &Ending::default()).unwrap();
        assert_eq!((alone[&1].status, alone[&1].tries), (Status::Crashed, 1));
    }

    #[test]
    fn a_property_that_started_is_never_called_not_run() {
        let verdicts = verdicts(SAMPLE.as_bytes(), &Ending { done: true, ..Ending::default() }).unwrap();
        assert_eq!(verdicts[&1].status, Status::Crashed);
    }

    #[test]
    fn a_fault_in_tear_down_costs_the_last_property_and_a_failure_costs_all() {
        let finished = |index| {
            format!(r#"{{"event":"finished","property":{index},"outcome":{{"status":"passed"}},"threads":[]}}"#)
        };
        let events = [r#"{"event":"opened","properties":[0,1]}"#.to_owned(), finished(0), finished(1), String::new()];
        let statuses = |events: String| -> Vec<_> {
            verdicts(events.as_bytes(), &Ending::default()).unwrap().into_values().map(|it| it.status).collect()
        };
        assert_eq!(statuses(events.join("\n")), [Status::Passed, Status::Crashed]);
        let closed = "{\"event\":\"closed\",\"outcome\":{\"status\":\"failed\"}}\n";
        assert_eq!(statuses(events.join("\n") + closed), [Status::Failed, Status::Failed]);
    }

    #[test]
    fn a_stop_that_comes_late_blames_nobody() {
        let ending = Ending { overdue: Some(Duration::from_secs(1)), stopped_late: true, ..Ending::default() };
        assert_eq!(Vec::from_iter(verdicts(SAMPLE.as_bytes(), &ending).unwrap().into_keys()), [0, 2]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn damaged_events_give_an_error_or_some_verdict(
            dropped in prop::collection::vec(any::<bool>(), SAMPLE.lines().count()),
            changes in prop::collection::vec((any::<prop::sample::Index>(), b' '..=b'~'), 0..2),
            done in any::<bool>(),
        ) {
            let lines = SAMPLE.split_inclusive('\n').zip(dropped).filter(|(_, dropped)| !dropped);
            let mut bytes: Vec<u8> = lines.flat_map(|(line, _)| line.bytes()).chain(*b" ").collect();
            for (at, byte) in changes {
                *at.get_mut(&mut bytes) = byte;
            }
            match verdicts(&bytes, &Ending { done, ..Ending::default() }) {
                Ok(verdicts) => prop_assert!(verdicts.len() == 3 || !(done || verdicts.is_empty())),
                Err(error) => prop_assert!(matches!(error, Error::Protocol(_))),
            }
        }
    }
}
