//! Decides what each JVM replays, and which of its replays to believe. Every JVM decides at least one mutant or
//! property, so the schedule ends.
//!
//! The first replay of a JVM is believed. A later failure is, if the unmutated property passed as many tries just
//! before and just after it. Anything else is put off until it can be the first of another JVM.

use std::collections::{BTreeMap, BTreeSet};

use propcov_model::{Effect, MutantStatus};
use propcov_run::{End, Replay, Step};

/// The mutants in the first script of a schedule that may stop early.
const FIRST_SCRIPT: usize = 8;

#[derive(Default)]
pub(crate) struct Schedule<'a> {
    /// In order, so that the steps of a property stand together.
    waiting: BTreeSet<Step>,
    /// Mutants of static initializers. A class initializes once, so each of these needs a JVM of its own.
    initializers: BTreeSet<usize>,
    /// Properties that let a mutant survive only if it does so in a new JVM.
    stateful: BTreeSet<usize>,
    /// Properties whose unmutated replay in a new JVM is done or waiting.
    doubted: BTreeSet<usize>,
    is_enough: Option<&'a dyn Fn(&Replay) -> bool>,
    /// By property and mutant.
    pub results: BTreeMap<(usize, usize), (MutantStatus, Replay)>,
    pub left_out: BTreeMap<usize, String>,
}

impl<'a> Schedule<'a> {
    pub(crate) fn add(&mut self, property: usize, mutant: usize, is_initializer: bool) {
        self.initializers.extend(is_initializer.then_some(mutant));
        self.waiting.insert(Step { property, mutant: Some(mutant), needs_new_jvm: is_initializer });
    }

    pub(crate) fn mark_stateful(&mut self, property: usize) {
        self.stateful.insert(property);
    }

    /// Ends a property's replays after a kill that `Settings::is_enough` accepts.
    pub(crate) fn stop_when(&mut self, is_enough: &'a dyn Fn(&Replay) -> bool) {
        self.is_enough = Some(is_enough);
    }

    /// The script of the next JVM for these properties. Empty when they are done.
    pub(crate) fn next(&self, properties: &[usize]) -> Vec<Step> {
        let waiting = || self.waiting.iter().copied().filter(|step| properties.contains(&step.property));
        let first = waiting().find(|step| step.needs_new_jvm);
        let goes_on = !first.is_some_and(|step| self.is_initializer(step));
        // A script's replays are judged only when it ends. To stop early, scripts start short and double in length.
        let length = if self.is_enough.is_some() { FIRST_SCRIPT + self.results.len() } else { usize::MAX };
        first.into_iter().chain(waiting().filter(|step| goes_on && !step.needs_new_jvm)).take(length).collect()
    }

    /// Records the replays that a script's JVM made.
    pub(crate) fn settle(&mut self, steps: &[Step], replays: &[Replay]) {
        let before = self.waiting.clone();
        for (number, step) in steps.iter().enumerate() {
            let last = replays.iter().rposition(|it| it.step == number && it.mutated == step.mutant.is_some());
            if let Some(position) = last {
                self.waiting.remove(step);
                let after = replays.get(position + 1).filter(|it| it.step == number);
                self.judge(*step, replays[..position].last(), &replays[position], after);
            }
        }
        for ((property, _), (status, replay)) in &self.results {
            if *status == MutantStatus::Killed && self.is_enough.is_some_and(|is_enough| is_enough(replay)) {
                self.waiting.retain(|step| step.property != *property || step.mutant.is_none());
            }
        }
        let refused = replays.first().filter(|first| !first.mutated && first.end != End::Passed);
        if refused.is_some() || self.waiting == before {
            let cause = refused.and_then(|first| first.cause.as_deref()).unwrap_or("its JVM ended");
            let reason = match refused.and_then(|first| first.blocked.as_ref()) {
                Some(effect) => has_effect(effect),
                None => format!("it does not pass when replayed alone with no mutant: {cause}"),
            };
            let property = steps[0].property;
            self.left_out.insert(property, reason);
            self.waiting.retain(|step| step.property != property);
        }
    }

    fn judge(&mut self, step: Step, before: Option<&Replay>, replay: &Replay, after: Option<&Replay>) {
        let Some(mutant) = step.mutant else { return };
        let recovered = after.is_some_and(|after| after.end == End::Passed);
        let is_believed = before.is_none_or(|before| match replay.end {
            _ if !replay.mutant_ran => false,
            End::Passed => !self.stateful.contains(&step.property),
            End::Failed => recovered && before.tries >= replay.tries,
            End::TimedOut | End::OutOfMemory | End::Exited | End::Blocked => true,
        });
        if !is_believed {
            self.waiting.insert(Step { needs_new_jvm: true, ..step });
            return;
        }
        // Nothing so far shows that the property can pass without the properties that ran before it.
        if before.is_none() && replay.end != End::Passed && !recovered && self.doubted.insert(step.property) {
            self.waiting.insert(Step { mutant: None, needs_new_jvm: true, ..step });
        }
        let status = match replay.end {
            // If a mutated initializer breaks the generators, the property never ran, so that is no kill.
            _ if !replay.mutant_ran || (replay.tries == 0 && self.is_initializer(step)) => MutantStatus::NotCovered,
            End::Passed => MutantStatus::Survived,
            End::Failed => MutantStatus::Killed,
            End::TimedOut => MutantStatus::TimedOut,
            End::OutOfMemory => MutantStatus::OutOfMemory,
            End::Exited => MutantStatus::Exited,
            End::Blocked => MutantStatus::Blocked,
        };
        self.results.insert((step.property, mutant), (status, replay.clone()));
    }

    fn is_initializer(&self, step: Step) -> bool {
        step.mutant.is_some_and(|mutant| self.initializers.contains(&mutant))
    }
}

/// Why a property whose own tries need what the guard stops meets no mutant.
pub(crate) fn has_effect(effect: &Effect) -> String {
    format!("its own tries {effect}, which a mutant may not do unless {} is set", effect.option())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What a mutant does in a new JVM, and whether every later replay there fails.
    type Nature = (End, bool);

    /// Plays the runner's part. With `is_broken`, the property fails whatever runs.
    fn jvm(steps: &[Step], natures: &[Nature], is_broken: bool) -> Vec<Replay> {
        let (mut replays, mut is_spoilt) = (Vec::new(), is_broken);
        for (number, step) in steps.iter().enumerate() {
            let lead = (number == 0 && !step.needs_new_jvm).then_some(None);
            for mutant in lead.into_iter().chain([step.mutant]).chain(step.mutant.map(|_| None)) {
                let (own, spoils) = mutant.map_or((End::Passed, false), |mutant| natures[mutant]);
                let (end, mutated) = (if is_spoilt { End::Failed } else { own }, mutant.is_some());
                replays.push(Replay { step: number, mutated, mutant_ran: mutated, tries: 1, end, ..Replay::default() });
                is_spoilt |= spoils;
                if end != End::Passed && !(mutated && end == End::Failed) {
                    return replays;
                }
            }
        }
        replays
    }

    /// With the number of JVMs.
    fn finish(natures: &[Nature], is_broken: bool, as_initializers: bool) -> (Schedule<'static>, usize) {
        let (mut schedule, mut jvms) = (Schedule::default(), 0);
        (0..natures.len()).for_each(|mutant| schedule.add(0, mutant, as_initializers));
        while let steps @ [_, ..] = &schedule.next(&[0])[..] {
            schedule.settle(steps, &jvm(steps, natures, is_broken));
            jvms += 1;
        }
        (schedule, jvms)
    }

    #[test]
    fn clean_mutants_share_a_jvm_and_initializers_do_not() {
        let natures = [(End::Failed, false), (End::Passed, false), (End::Passed, false)];
        assert_eq!(finish(&natures, false, false).1, 1);
        assert_eq!(finish(&natures, false, true).1, 3);
    }

    #[test]
    fn a_kill_that_is_enough_spares_the_later_scripts() {
        let (mut schedule, natures) = (Schedule::default(), [(End::Failed, false); 50]);
        (0..natures.len()).for_each(|mutant| schedule.add(0, mutant, false));
        schedule.stop_when(&|replay| replay.cause.as_deref() == Some("enough"));
        for cause in ["too little", "enough"] {
            let steps = schedule.next(&[0]);
            let with_cause = |replay| Replay { cause: Some(cause.to_owned()), ..replay };
            schedule.settle(&steps, &jvm(&steps, &natures, false).into_iter().map(with_cause).collect::<Vec<_>>());
        }
        assert_eq!((schedule.results.len(), schedule.next(&[0]).len()), (3 * FIRST_SCRIPT, 0));
    }

    #[test]
    fn a_property_that_always_fails_is_left_out() {
        for as_initializers in [false, true] {
            assert!(finish(&[(End::Passed, false); 2], true, as_initializers).0.left_out.contains_key(&0));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_mutant_decides_another(
            natures in prop::collection::vec(
                (prop::sample::select(vec![End::Passed, End::Failed, End::TimedOut, End::Exited]), any::<bool>()),
                1..8,
            ),
        ) {
            let (schedule, _) = finish(&natures, false, false);
            let ends: Vec<End> = schedule.results.values().map(|(_, replay)| replay.end).collect();
            prop_assert_eq!(ends, natures.iter().map(|(end, _)| *end).collect::<Vec<_>>());
            prop_assert!(schedule.left_out.is_empty());
        }
    }
}
