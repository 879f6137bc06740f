//! Chooses among proposals. A first run screens them all at once. Those that help are then run together on two seeds,
//! with every property that they alter, until all that are left hold.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use propcov_model::{Change, Property, State, Status};
use propcov_run::Error;

use super::trial::{Bench, Seen};
use super::{Effect, Fixer, Lines, Proposal, lines_in};

/// How often a set that does not hold is made smaller and tried again.
const ROUNDS: usize = 4;

/// What a proof takes at the least, for the compiler and two JVMs, and what each run of a property adds to its own time.
const STARTING: Duration = Duration::from_secs(5);
const EACH_RUN: Duration = Duration::from_millis(40);

type Runs = BTreeMap<String, Seen>;

/// Each change comes with the position of a property that it helps.
pub(super) fn prove(fixer: &Fixer, bench: &mut Bench, proposals: Vec<Proposal>) -> Result<Vec<(usize, Change)>, Error> {
    let mut trying: Vec<Proposal> = Vec::new();
    for proposal in proposals {
        let original = &fixer.files[&proposal.at.file].original;
        let can_be_saved = proposal.edit.text.is_ascii() || original.encoding == "UTF-8";
        if can_be_saved && !trying.iter().any(|it| it.at.file == proposal.at.file && it.edit.overlaps(&proposal.edit)) {
            trying.push(proposal);
        }
    }
    if let Some(left) = bench.time_left() {
        let mut needed = STARTING;
        let late = Vec::from_iter(trying.extract_if(.., |proposal| {
            needed += cost(fixer, proposal);
            needed > left
        }));
        bench.give_up(&late);
    }
    // New tests that a better proposal makes needless, for as long as that one holds.
    let mut spare = Vec::new();
    for round in 1..=ROUNDS {
        let mut dropped = bench.compile(&mut trying)?;
        let mut runs = Vec::new();
        let mut is_settled = true;
        while is_settled && runs.len() < 2 && !trying.is_empty() {
            if bench.time_left().is_some_and(|left| left.is_zero()) {
                bench.give_up(&trying);
                return Ok(Vec::new());
            }
            let due = Vec::from_iter(BTreeSet::from_iter(trying.iter().flat_map(|it| runs_of(fixer, it))));
            runs.push(bench.run(&due, !runs.is_empty())?);
            let before = trying.len();
            dropped.extend(trying.extract_if(.., |it| gains(fixer, it, &runs).is_none()));
            // A new method alters no other, so the rest need no new trial when it goes.
            is_settled = trying.len() == before || dropped.iter().all(|it| matches!(it.effect, Effect::Adds { .. }));
        }
        let mut reached = Lines::new();
        spare.extend(trying.extract_if(.., |proposal| {
            let lines = Lines::from_iter(gains(fixer, proposal, &runs).into_iter().flatten().flat_map(|it| it.1));
            let is_needless =
                matches!(proposal.effect, Effect::Adds { fails_for: None, .. }) && lines.is_subset(&reached);
            reached.extend(lines);
            is_needless
        }));
        let has_time = round < ROUNDS - 1 && bench.time_left().is_none_or(|left| left > 2 * STARTING);
        let fallbacks = Vec::from_iter(dropped.into_iter().filter_map(|it| it.fallback).filter(|_| has_time));
        if is_settled && fallbacks.is_empty() {
            return Ok(trying.iter().flat_map(|it| changes(fixer, it, &runs)).collect());
        }
        trying.splice(..0, fallbacks.into_iter().map(|it| *it));
        trying.append(&mut spare);
    }
    Ok(Vec::new())
}

/// About how long its two runs take.
fn cost(fixer: &Fixer, proposal: &Proposal) -> Duration {
    let positions = match &proposal.effect {
        Effect::Alters(altered) => altered.clone(),
        Effect::Adds { .. } => proposal.wanted_lines.keys().copied().collect(),
    };
    positions.iter().map(|it| 2 * (Duration::from_millis(fixer.result(*it).execution.millis) + EACH_RUN)).sum()
}

/// What must run to judge a proposal. A property that did not pass before says nothing of it.
fn runs_of(fixer: &Fixer, proposal: &Proposal) -> Vec<Property> {
    let positions = match &proposal.effect {
        Effect::Alters(altered) => altered.clone(),
        Effect::Adds { fails_for: Some(_), .. } => Vec::new(),
        Effect::Adds { .. } => proposal.wanted_lines.keys().flat_map(|it| fixer.twins(*it)).collect(),
    };
    let all = positions.iter().chain(proposal.wanted_lines.keys());
    all.filter(|it| fixer.result(**it).execution.status == Status::Passed)
        .map(|it| run_of(fixer, proposal, *it))
        .collect()
}

/// The property at this position, or the new test in its class.
fn run_of(fixer: &Fixer, proposal: &Proposal, position: usize) -> Property {
    let property = fixer.result(position).property.clone();
    let Effect::Adds { method, descriptor, .. } = proposal.effect.clone() else { return property };
    let parameters = if descriptor == property.descriptor { property.parameters.clone() } else { Vec::new() };
    Property { method, descriptor, parameters, ..property }
}

/// For each property that it helps, the lines that every run reached. `None` if the proposal does not hold.
fn gains(fixer: &Fixer, proposal: &Proposal, runs: &[Runs]) -> Option<Vec<(usize, Lines)>> {
    let seen = |property: Property| runs.iter().filter_map(move |run| run.get(&property.id()));
    let is_meant_to_fail = matches!(proposal.effect, Effect::Adds { fails_for: Some(_), .. });
    let expected = if is_meant_to_fail { Status::Failed } else { Status::Passed };
    if runs_of(fixer, proposal).into_iter().flat_map(seen).any(|it| it.status != expected) {
        return None;
    }
    // A wider range thins out the old one. One seed may miss a line by chance, so this waits for both.
    if let (Effect::Alters(altered), [_, _]) = (&proposal.effect, runs) {
        let loses = |position: &usize| {
            let result = fixer.result(*position);
            let is_lost = |at| seen(result.property.clone()).all(|it| !it.ran.contains(&at));
            result.execution.status == Status::Passed && lines_in(result, State::Covered).any(is_lost)
        };
        if altered.iter().any(loses) {
            return None;
        }
    }
    let reached = |(position, wanted_lines): (&usize, &Lines)| {
        (
            *position,
            seen(run_of(fixer, proposal, *position)).fold(wanted_lines.clone(), |lines, it| &lines & &it.covered),
        )
    };
    let gains =
        Vec::from_iter(proposal.wanted_lines.iter().map(reached).filter(|it| is_meant_to_fail || !it.1.is_empty()));
    (!gains.is_empty()).then_some(gains)
}

fn changes(fixer: &Fixer, proposal: &Proposal, runs: &[Runs]) -> Vec<(usize, Change)> {
    let Proposal { at, edit, summary, effect, .. } = proposal;
    let fails_for = if let Effect::Adds { fails_for, .. } = effect { fails_for.clone() } else { None };
    let change = |covers| Change {
        summary: summary.clone(),
        at: at.clone(),
        edit: edit.clone(),
        covers,
        fails_for: fails_for.clone(),
    };
    gains(fixer, proposal, runs).into_iter().flatten().map(|(position, lines)| (position, change(lines))).collect()
}
