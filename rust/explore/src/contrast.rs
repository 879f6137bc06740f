//! Sets the code that one input ran against the property's coverage, and against what its passing inputs ran.

use std::collections::{BTreeMap, BTreeSet};

use propcov_classfile::{Kind, Op, Origin, Sym};
use propcov_coverage::{Opening, counted_line};
use propcov_model::{Branch, GapKind, Location, State};

use crate::Explorer;
use crate::flow::ends_in_throw;
use crate::journal::Replay;
use crate::jvms::Searched;
use crate::watched::{Instruction, Watched};

/// Of the lines that only a failing input runs.
const MOST_LINES: usize = 20;

pub(crate) struct Contrast<'a, 'p> {
    explorer: &'a Explorer<'a, 'p>,
    watched: &'a Watched<'p>,
    searched: &'a Searched<'a, 'p>,
    /// The probes that any passing input of the search or the replays ran.
    passed: BTreeSet<usize>,
}

impl<'a, 'p> Contrast<'a, 'p> {
    pub(crate) fn new(
        explorer: &'a Explorer<'a, 'p>,
        watched: &'a Watched<'p>,
        searched: &'a Searched<'a, 'p>,
    ) -> Self {
        let mut passed = searched.journal.passed.clone();
        for replay in &searched.journal.replays {
            passed.extend(replay.probes.iter().filter(|_| replay.failure.is_none()).chain(&replay.passing_probes));
        }
        // The search took such an input for one that passes.
        for replay in
            searched.journal.replays.iter().filter(|it| it.failure.as_ref().is_some_and(|it| it.is_afterwards))
        {
            passed.retain(|probe| !replay.hits(*probe));
        }
        Contrast { explorer, watched, searched, passed }
    }

    /// A probe's line, and its state in the property's coverage.
    pub(crate) fn line(&self, probe: usize) -> Option<(Location, Option<State>)> {
        let (method, ordinal) = *self.watched.instructions.get(probe)?;
        let at = counted_line(self.explorer.program, self.explorer.maps, method, ordinal)?;
        let lines = self.searched.subject.result.coverage.files.get(&at.file);
        let state = lines.and_then(|lines| Some(lines.get(&at.line)?.state));
        Some((at, state))
    }

    /// The missed lines that it ran.
    pub(crate) fn new_lines(&self, replay: &Replay) -> BTreeSet<Location> {
        self.missed_among(&replay.probes)
    }

    /// `Bins.label`: the method in which it ran the most lines that no property covers.
    pub(crate) fn main_place(&self, replay: &Replay) -> Option<String> {
        let (program, mut lines) = (self.explorer.program, BTreeMap::<_, BTreeSet<_>>::new());
        for probe in &replay.probes {
            let method = self.watched.instructions[*probe].0;
            let name = program.text(method.name).split('$').find(|it| *it != "lambda").filter(|it| !it.is_empty());
            let class = program.text(method.class).rsplit(['/', '$']).find(|it| it.starts_with(char::is_alphabetic));
            let place = class
                .zip(name)
                .map(|(class, name)| if name == "<init>" { class.to_owned() } else { format!("{class}.{name}") });
            lines.entry(place).or_default().extend(&self.missed_among(&[*probe]) - self.explorer.covered);
        }
        lines.into_iter().filter(|it| !it.1.is_empty()).max_by_key(|it| it.1.len())?.0
    }

    pub(crate) fn missed_among(&self, probes: &[usize]) -> BTreeSet<Location> {
        let lines = probes.iter().filter_map(|probe| self.line(*probe));
        lines.filter(|(_, state)| *state == Some(State::Missed)).map(|(at, _)| at).collect()
    }

    /// Whether the replay came to the target by this opening: it got to its start, and did not fall in from above.
    pub(crate) fn took(&self, opening: &Opening<'p>, replay: &Replay) -> bool {
        let ran = |(method, ordinal): Instruction<'p>| {
            let probe = (0..=ordinal).rev().find_map(|at| self.watched.probe_at.get(&(method, at)));
            probe.is_some_and(|probe| replay.hits(*probe))
        };
        let (method, to) = opening.to;
        let falls_in = |above: u32| method.code.as_ref().is_some_and(|code| code.successors(above).eq([to]));
        ran(opening.to)
            && ran(opening.from)
            && !to.checked_sub(1).is_some_and(|above| falls_in(above) && ran((method, above)))
    }

    /// A `throw`, the making of its exception and the `toString` of a message run because an input fails, and are not
    /// why it does.
    fn may_be_cause(&self, probe: usize) -> bool {
        let method = self.watched.instructions[probe].0;
        let program = self.explorer.program;
        let made = [Some(method.class), program.signature(method.descriptor).result.class()];
        !self.passed.contains(&probe)
            && method.origin == Origin::Main
            && program.text(method.name) != "toString"
            && !made.into_iter().flatten().any(|class| program.is_subtype(class, Sym::THROWABLE))
            && !self.throws_in_main(probe)
    }

    pub(crate) fn only_failing(&self, replay: &Replay) -> Vec<Location> {
        let lines =
            replay.probes.iter().filter(|probe| self.may_be_cause(**probe)).filter_map(|probe| self.line(*probe));
        let lines = lines.filter(|(_, state)| !matches!(state, Some(State::Covered | State::Setup | State::Init)));
        let lines = BTreeSet::from_iter(lines.map(|(at, _)| at));
        lines.into_iter().take(MOST_LINES).collect()
    }

    pub(crate) fn runs_in_main(&self, replay: &Replay, probe: usize) -> bool {
        replay.hits(probe) && self.watched.instructions[probe].0.origin == Origin::Main
    }

    /// Whether the probe is in the main code, at a place from which every way leads to a `throw`.
    fn throws_in_main(&self, probe: usize) -> bool {
        let (method, ordinal) = self.watched.instructions[probe];
        method.origin == Origin::Main && method.code.as_ref().is_some_and(|code| ends_in_throw(code, ordinal))
    }

    /// A `throw` in the main code that it ran, and no passing input did.
    pub(crate) fn own_throw(&self, replay: &Replay) -> Option<Location> {
        let mut own = replay.probes.iter().filter(|it| !self.passed.contains(it) && self.throws_in_main(**it));
        own.find_map(|probe| Some(self.line(*probe)?.0))
    }

    /// The outermost branch that a failing input took and no passing one did, in a method that passing ones ran.
    pub(crate) fn branch(&self, replay: &Replay) -> Option<Branch> {
        let is_it = |opening: &&Opening<'p>| {
            let is_entered = self.watched.probe_at.get(&(opening.from.0, 0)).is_some_and(|it| self.passed.contains(it));
            opening.kind == GapKind::Branch
                && (is_entered || opening.gap.is_some())
                && self.may_be_cause(self.watched.probe_at[&opening.to])
                && self.took(opening, replay)
        };
        let opening = self.searched.subject.openings.openings.iter().find(is_it)?;
        Some(Branch { at: opening.at.clone(), outcome: opening.outcome.clone() })
    }

    /// Whether an exception came out of the main code for the nearest passing input, and not for this one.
    pub(crate) fn stops_refusing(&self, replay: &Replay) -> bool {
        let returns = |probe: &usize, within| {
            let (method, at) = self.watched.instructions[*probe];
            method == within && method.code.as_ref().is_some_and(|it| matches!(it.ops[at as usize], Op::Return(_)))
        };
        replay.nearest_probes.iter().any(|probe| {
            let (method, at) = self.watched.instructions[*probe];
            let Some(code) = &method.code else { return false };
            let is_gone = !replay.hits(*probe);
            match method.origin {
                Origin::Main => is_gone && self.throws_in_main(*probe),
                _ if at == 0 && method.origin == Origin::Test => {
                    replay.probes.iter().any(|it| returns(it, method))
                        && !replay.nearest_probes.iter().any(|it| returns(it, method))
                }
                _ => is_gone && code.handlers.iter().any(|it| it.target == at && it.class.is_some()),
            }
        })
    }

    /// Whether the main code that it ran only stores and returns values, as a record with annotations does.
    pub(crate) fn only_holds(&self, replay: &Replay) -> bool {
        let methods = replay.probes.iter().map(|probe| self.watched.instructions[*probe].0);
        let mut ops = methods.filter(|it| it.origin == Origin::Main).flat_map(|it| &it.code).flat_map(|it| &it.ops);
        ops.all(|op| match op {
            Op::Invoke(_, callee) => {
                callee.name == Sym::INIT && self.explorer.program.signature(callee.descriptor).types.is_empty()
            }
            op => matches!(op, Op::Load(..) | Op::GetField(_) | Op::PutField(_) | Op::Return(_)),
        })
    }

    /// Whether a method that it ran does arithmetic on floating-point numbers, or the test compares them itself.
    pub(crate) fn calculates(&self, replay: &Replay) -> bool {
        replay.probes.iter().map(|probe| self.watched.instructions[*probe].0).any(|method| {
            method.code.iter().flat_map(|code| &code.ops).any(|op| match op {
                Op::Arithmetic(kind, _) | Op::Convert(kind, b'I' | b'J') => matches!(kind, Kind::Float | Kind::Double),
                Op::Compare(kind, _) => method.origin == Origin::Test && *kind != Kind::Long,
                _ => false,
            })
        })
    }
}
