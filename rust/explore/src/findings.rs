//! Picks what to tell of one property's search. A find counts only by what its replays did.

use std::collections::{BTreeMap, BTreeSet};

use propcov_classfile::{Op, Origin};
use propcov_coverage::Opening;
use propcov_model::{
    BoundKind, Comparison, Effort, Exploration, Input, Location, Nearest, PropertyResult, Rigidity, RuledOut, Seen,
    Source, State, Told, Unvaried, Verdict, Witness,
};
use propcov_run::Error;
use propcov_syntax::literal::grouped;

use crate::contrast::Contrast;
use crate::decider::Deciders;
use crate::inputs::Inputs;
use crate::journal::{Abandoned, Reason, Replay};
use crate::jvms::Searched;
use crate::limits::Limits;
use crate::plan::Purpose;
use crate::watched::Watched;
use crate::{Explorer, blocked, observed, saved};

/// A gap that fewer tries did not close is still open.
const REAL_EFFORT: u64 = 5_000;
/// Fewer of the framework's own tries say nothing of its ranges.
const TELLING_TRIES: u64 = 30;

/// The ends of the names of the classes whose methods discard a try.
const ASSUMERS: [&str; 4] = ["/Assume", "/Assumptions", "/AssumptionsKt", "/TruthJUnit"];

/// The end of the name of the error with which the runner ends a loop that seems endless.
const ENDLESS: &str = "$Endless";

/// An input that has been run again and judged.
struct Find<'a> {
    input: Input,
    replay: &'a Replay,
}

impl Find<'_> {
    fn verdict(&self) -> Verdict {
        self.input.verdict.unwrap_or_default()
    }

    /// The lesser is nearer to the user's intent, or else smaller.
    fn rank(&self) -> impl Ord + use<> {
        (
            self.input.source == Some(Source::Widened),
            self.input.source,
            self.input.lifted.len(),
            self.replay.recipe.as_ref().map(|it| it.weight()),
            self.replay.choices.len(),
        )
    }
}

struct Findings<'a, 'p> {
    explorer: &'a Explorer<'a, 'p>,
    watched: &'a Watched<'p>,
    searched: &'a Searched<'a, 'p>,
    contrast: &'a Contrast<'a, 'p>,
    inputs: Inputs<'a, 'p>,
}

pub(crate) fn tell<'p>(
    explorer: &Explorer<'_, 'p>,
    watched: &Watched<'p>,
    searched: &Searched<'_, 'p>,
    limits: &Limits,
) -> Result<Exploration, Error> {
    let contrast = &Contrast::new(explorer, watched, searched);
    let findings =
        Findings { explorer, watched, searched, contrast, inputs: Inputs { explorer, searched, contrast, limits } };
    let finds = findings.finds()?;
    let failing = by_cause(&finds);
    let having = |is_wanted: fn(Verdict) -> bool| {
        failing.iter().filter(|find| is_wanted(find.verdict())).map(|find| find.input.clone()).collect()
    };
    let witnesses = findings.witnesses(&finds, &failing);
    let gaps = 0..findings.result().coverage.gaps.len();
    let deciders = &mut Deciders::new(explorer.program, &findings.result().property, &searched.subject.openings);
    let mut found = Exploration {
        tries: searched.journal.tries,
        millis: searched.journal.millis,
        observed: gaps.clone().map(|gap| findings.observed(gap).map(Told::Facts)).collect(),
        efforts: gaps.map(|gap| findings.effort(gap, &witnesses, &finds, deciders)).collect(),
        witnesses,
        failures: having(|verdict| verdict < Verdict::Confirmed),
        edges: having(|verdict| verdict == Verdict::Edge),
        refused: having(|verdict| verdict == Verdict::DeadEnd),
        ruled_out: findings.ruled_out(&finds),
        notes: findings.notes(&finds),
        too_slow: findings.too_slow(),
        ..Exploration::default()
    };
    findings.inputs.rename_examples(&mut found);
    blocked::tell(&findings.inputs, searched, &mut found);
    Ok(found)
}

/// The best failure of each cause, most urgent first. An exception in the main code is a cause by itself. An assertion
/// fails for any number of causes, so there, inputs stay apart if they lie past different bounds, or if different
/// characters lead them along different paths. The two ends of a range are one bound if their inputs take one path, as
/// in an overflow; the upper one is shown, since a lower one more often states the domain. Inputs past a bound
/// that run the same lines of their own have one cause, wherever they then fail. A bound has one edge.
fn by_cause<'f, 'a>(finds: &'f [Find<'a>]) -> Vec<&'f Find<'a>> {
    let mut failing: Vec<&Find> = finds.iter().filter(|find| find.replay.failure.is_some()).collect();
    failing.sort_by_key(|find| (find.verdict(), find.input.lifted.iter().any(|it| !it.is_upper)));
    let bounds = |find: &Find| BTreeSet::from_iter(find.input.lifted.iter().map(|it| (it.at.clone(), it.is_upper)));
    let is_assertion =
        |find: &Find| find.replay.failure.as_ref().is_some_and(|it| it.is_assertion || it.class.is_none());
    let character =
        |find: &Find| find.input.lifted.iter().find(|it| it.kind == BoundKind::Character).map(|it| it.value.clone());
    let differ_in_text = |a: &Find, b: &Find| {
        character(a).zip(character(b)).is_some_and(|(first, second)| first != second)
            && a.replay.probes != b.replay.probes
            && a.verdict() == b.verdict()
    };
    let is_other_end = |a: &Find, b: &Find| {
        matches!((&a.input.lifted[..], &b.input.lifted[..]), ([x], [y]) if (&x.at, x.parameter) == (&y.at, y.parameter))
            && a.replay.probes == b.replay.probes
    };
    let mut kept: Vec<&Find> = Vec::new();
    for find in failing {
        let covers = |other: &&Find| {
            let is_alike = || bounds(other).is_subset(&bounds(find)) && !differ_in_text(other, find);
            let has_same_lines =
                !find.input.only_failing.is_empty() && find.input.only_failing == other.input.only_failing;
            let end = |find: &Find| find.input.lifted.first().map(|it| (it.at.clone(), it.parameter, it.is_upper));
            let is_same_question =
                [find, other].iter().all(|it| it.verdict() == Verdict::Edge) && end(find) == end(other);
            let is_same_place = other.input.signature == find.input.signature;
            (is_same_place && (!is_assertion(find) || is_alike() || is_other_end(other, find)))
                || is_same_question
                || (has_same_lines && find.verdict() != Verdict::DeadEnd && find.input.source != Some(Source::Own))
        };
        if !kept.iter().any(covers) {
            kept.push(find);
        }
    }
    kept
}

impl<'a, 'p> Findings<'a, 'p> {
    fn result(&self) -> &'a PropertyResult {
        self.searched.subject.result
    }

    fn openings(&self) -> &'a [Opening<'p>] {
        &self.searched.subject.openings.openings
    }

    /// In the order of their ranks.
    fn finds(&self) -> Result<Vec<Find<'a>>, Error> {
        let mut finds = Vec::new();
        for replay in self.searched.journal.replays.iter().filter(|it| it.passes + it.failures > 0) {
            let Some(arguments) = &replay.recipe else { continue };
            let mut input = self.inputs.tell(arguments, replay);
            if input.example.is_none() || input.failure.is_some() {
                let PropertyResult { module, property, .. } = self.result();
                let file = saved::write_input(&self.explorer.kept, module, property, &replay.choices)?;
                let path = file.strip_prefix(self.explorer.root).unwrap_or(&file);
                input.replay = Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
            }
            finds.push(Find { input, replay });
        }
        finds.sort_by_key(Find::rank);
        Ok(finds)
    }

    fn target(&self, opening: &Opening<'p>) -> usize {
        self.watched.probe_at[&opening.to]
    }

    fn gets_past(&self, opening: &Opening<'p>, find: &Find) -> bool {
        find.replay.hits(self.target(opening))
    }

    fn openings_of(&self, gap: usize) -> impl Iterator<Item = &'a Opening<'p>> + use<'a, 'p> {
        self.openings().iter().filter(move |opening| opening.gap == Some(gap))
    }

    fn witnesses(&self, finds: &[Find], failures: &[&Find]) -> Vec<Witness> {
        let gaps = &self.result().coverage.gaps;
        let (mut witnesses, mut shown) = (Vec::new(), BTreeSet::new());
        let mut add = |opening: &Opening, gap, find: &Find, is_needed: bool| {
            let (before, is_behind) = (shown.len(), opening.gap.is_none());
            shown.extend(find.input.covers.iter().flatten().map(|at| (at.clone(), find.input.failure.is_some())));
            let (at, outcome) = (opening.at.clone(), opening.outcome.clone());
            let witness = Witness { at, gap, is_behind, outcome, input: find.input.clone() };
            let is_told = |told: &Witness| told.gap == gap && told.input == witness.input;
            if (is_needed || shown.len() > before) && !witnesses.iter().any(is_told) {
                witnesses.push(witness);
            }
        };
        let found = |opening: &'a Opening<'p>| {
            let past = finds.iter().filter(|find| find.verdict() != Verdict::DeadEnd && self.gets_past(opening, find));
            let past = past.filter(|find| opening.gap.is_some() || self.contrast.took(opening, find.replay));
            Some((opening, past.min_by_key(|find| (find.input.failure.is_some(), find.verdict()))?))
        };
        for gap in 0..gaps.len() {
            let mut finds: Vec<_> = self.openings_of(gap).filter_map(found).collect();
            finds.sort_by_key(|(_, find)| find.rank());
            finds.iter().enumerate().for_each(|(index, (opening, find))| add(opening, Some(gap), find, index == 0));
        }
        let mut further: Vec<_> =
            self.openings().iter().filter(|opening| opening.gap.is_none()).filter_map(found).collect();
        further.sort_by_key(|(_, find)| find.rank());
        for (opening, find) in further {
            let holds =
                |gap: &usize| gaps[*gap].behind.get(&opening.at.file).is_some_and(|it| it.contains(&opening.at.line));
            let is_passed = |gap: &usize| self.openings_of(*gap).any(|opening| self.gets_past(opening, find));
            add(opening, (0..gaps.len()).find(holds).or_else(|| (0..gaps.len()).find(is_passed)), find, false);
        }
        // An input may run new lines that no further obstacle stands before, as when a loop takes another turn.
        let passing = finds.iter().filter(|find| find.input.failure.is_none());
        for find in passing.chain(failures.iter().copied().filter(|find| find.verdict() != Verdict::DeadEnd)) {
            let openings =
                self.openings().iter().filter(|opening| opening.gap.is_some() && self.gets_past(opening, find));
            let is_cause = |opening: &Opening| find.input.branch.as_ref().is_some_and(|it| it.at == opening.at);
            openings.for_each(|opening| add(opening, opening.gap, find, is_cause(opening)));
        }
        for witness in witnesses.iter_mut().filter(|witness| !witness.is_behind) {
            witness.at = witness.gap.map_or(&witness.at, |gap| &gaps[gap].at).clone();
        }
        witnesses.sort_by_key(|witness| (witness.gap.unwrap_or(usize::MAX), witness.is_behind, witness.input.verdict));
        witnesses
    }

    fn effort(&self, gap: usize, witnesses: &[Witness], finds: &[Find], deciders: &mut Deciders<'p>) -> Effort {
        let (journal, subject) = (&self.searched.journal, self.searched.subject);
        let closing = witnesses.iter().filter(|it| it.gap == Some(gap) && !it.is_behind);
        let closed = closing.filter_map(|witness| witness.input.verdict).min();
        let was_sought = journal.tries > 0 && subject.only.as_ref().is_none_or(|it| it.contains_key(&gap));
        if closed.is_none() && !was_sought {
            return Effort::default();
        }
        let targets: Vec<usize> = self.openings_of(gap).map(|opening| self.target(opening)).collect();
        let approaches = journal.approaches.iter().filter(|it| targets.contains(&it.target));
        let by_target =
            |target: &usize| approaches.clone().filter(|it| it.target == *target).map(|it| it.arrivals).sum();
        let is_watched = self.openings_of(gap).any(|opening| self.watched.site_of.contains_key(&opening.from));
        let earlier = subject.result.exploration.as_ref().and_then(|it| it.efforts.get(gap)).map_or(0, |it| it.tries);
        let arrivals = targets.iter().map(by_target).max().filter(|_| is_watched);
        let effort = Effort { tries: earlier + journal.tries, arrivals, ..Effort::default() };
        if let Some(verdict) = closed {
            return Effort { verdict, ..effort };
        }
        let refused = finds.iter().find(|find| self.openings_of(gap).any(|opening| self.gets_past(opening, find)));
        let obstacle = refused.and_then(|find| find.input.reason.clone()).or_else(|| {
            let is_discarded = targets.iter().any(|target| journal.discarded.contains(target));
            is_discarded.then(|| Told::Facts(propcov_model::Reason::Assumed { at: self.assumptions() }))
        });
        let is_numeric = self.observed(gap).is_some_and(|it| !matches!(it.seen[0], Seen::Tested { .. }));
        let nearest = approaches.min_by(|a, b| a.distance().total_cmp(&b.distance()));
        let nearest = nearest.filter(|it| is_numeric && it.left != it.right);
        let unvaried = if obstacle.is_none() { self.unvaried(gap) } else { Vec::new() };
        Effort {
            verdict: match obstacle {
                Some(_) => Verdict::DeadEnd,
                None if effort.tries >= REAL_EFFORT && !targets.is_empty() && unvaried.is_empty() => Verdict::Resisted,
                None => Verdict::Open,
            },
            nearest: nearest.map(|it| Told::Facts(Nearest { left: it.left.clone(), right: it.right.clone() })),
            decided_by: self.openings_of(gap).filter(|_| obstacle.is_none()).find_map(|opening| deciders.of(opening)),
            obstacle,
            unvaried,
            ..effort
        }
    }

    /// An exact size is common, so it is named only where the gap's comparison never saw another value.
    fn unvaried(&self, gap: usize) -> Vec<Unvaried> {
        let is_constant = |seen: &Seen| match seen {
            Seen::Named { values, .. } | Seen::Switch { values } | Seen::Tested { values } => values.is_constant(),
            Seen::Pair { left, right } => left.is_constant() && right.is_constant(),
        };
        let is_settled = self.observed(gap).is_some_and(|it| it.seen.iter().all(is_constant));
        let parts = self.searched.journal.unvaried.iter().filter(|it| it.cause != Rigidity::Size || is_settled);
        let name = |body, position: Option<usize>| self.inputs.names(body).get(position?).cloned();
        parts.map(|it| Unvaried { cause: it.cause, parameter: name(it.body, it.parameter) }).collect()
    }

    /// The first lines of the tests that assume something.
    fn assumptions(&self) -> Vec<Location> {
        let program = self.explorer.program;
        let assumes = |op: &Op| matches!(op, Op::Invoke(_, it) if ASSUMERS.iter().any(|end| program.text(it.class).ends_with(end)));
        let methods = self.searched.subject.openings.reach.methods.iter().map(|reached| reached.method);
        let mut places = BTreeSet::new();
        for method in methods.filter(|method| method.origin == Origin::Test) {
            let (Some(code), Some(class)) = (&method.code, program.class(method.class)) else { continue };
            let lines = (0..).zip(code.ops.iter()).filter(|(_, op)| assumes(op)).filter_map(|(at, _)| code.line(at));
            let file = self.explorer.scorer.source(class).map(|(key, _)| key).unwrap_or_default();
            places.extend(lines.map(|line| Location { file: file.clone(), line }));
        }
        places.into_iter().take(3).collect()
    }

    /// For each input, the first such line of each method.
    fn ruled_out(&self, finds: &[Find]) -> Vec<RuledOut> {
        let mut by_method: BTreeMap<String, RuledOut> = BTreeMap::new();
        for find in finds {
            let unforeseen = |probe: &&usize| !self.searched.guidance.live.contains(probe);
            for probe in find.replay.probes.iter().filter(unforeseen) {
                let method = self.watched.instructions[*probe].0;
                let is_contradicted = |state: &Option<State>| match state {
                    Some(State::Throw) => find.replay.passes > 0,
                    state => matches!(state, None | Some(State::Setup | State::Init | State::Constant)),
                };
                if let Some((at, _)) = self.contrast.line(*probe).filter(|(_, state)| is_contradicted(state))
                    && method.origin == Origin::Main
                    // A framework prints the values of a failing try.
                    && (find.replay.failure.is_none() || self.explorer.program.text(method.name) != "toString")
                {
                    let key = self.explorer.program.key(method);
                    by_method.entry(key).or_insert_with(|| RuledOut { at, input: find.input.clone() });
                }
            }
        }
        by_method.into_values().collect()
    }

    fn observed(&self, gap: usize) -> Option<Comparison> {
        let (observed, at) = (self.searched.journal.observed.as_ref()?, &self.result().coverage.gaps[gap].at);
        if !observed.complete && observed.tries < TELLING_TRIES {
            return None;
        }
        let mut seen = Vec::new();
        for opening in self.openings_of(gap).filter(|opening| opening.at == *at) {
            let operands =
                self.watched.site_of.get(&opening.from).and_then(|site| observed.sites.get(&site.to_string()));
            let limits = operands.into_iter().flatten().filter_map(observed::Operand::constant);
            let key = (self.result().property.id(), gap);
            self.explorer.examples.known().limits.entry(key).or_default().extend(limits);
            let own = operands.and_then(|operands| observed::describe(self.explorer.program, opening, operands));
            seen.extend(Vec::from_iter(own.into_iter().flatten().filter(|it| !seen.contains(it))));
        }
        (!seen.is_empty()).then(|| Comparison { seen, first_tries: (!observed.complete).then_some(observed.tries) })
    }

    fn words(&self, choices: &str) -> String {
        let replays = self.searched.journal.replays.iter().filter(|it| it.choices == choices);
        let mut words = replays.filter_map(|it| Some(self.inputs.summary(it.recipe.as_ref()?, it.body, |_| true)));
        words.next().unwrap_or_else(|| "an input that could not be generated again".to_owned())
    }

    /// "a try with n = 7", as far as its input is known.
    fn abandoned(&self, input: &Abandoned) -> String {
        let is_described = self.searched.journal.replays.iter().any(|it| it.choices == input.choices);
        match input.elements {
            _ if is_described => format!("a try with {}", self.words(&input.choices)),
            2.. => format!("a try with {} elements", grouped(input.elements)),
            _ => "a try".to_owned(),
        }
    }

    fn too_slow(&self) -> Option<String> {
        let journal = &self.searched.journal;
        let (input, limit) =
            (self.abandoned(journal.abandoned.get(&Reason::Time)?), journal.observed.as_ref()?.limit_millis);
        Some(format!("inputs that take over {} ms were passed over, as {input} did", grouped(limit)))
    }

    fn notes(&self, finds: &[Find]) -> Vec<String> {
        let (journal, mut notes) = (&self.searched.journal, Vec::new());
        for (reason, input) in &journal.abandoned {
            let what = match reason {
                Reason::Time => continue,
                Reason::Memory => "ran out of memory",
                Reason::Hang => "hung, and cost the search its JVM",
                Reason::Exit => "ended the JVM",
            };
            notes.push(format!("{} {what}", self.abandoned(input)));
        }
        // A thread that an earlier property has left running can set any other probe.
        let is_sought = |probe| self.searched.guidance.live.contains(&probe);
        let mut unrepeated = BTreeSet::new();
        for (key, choices) in journal.found.iter().filter(|it| journal.replays.iter().any(|run| run.choices == *it.1)) {
            let find = finds.iter().find(|find| find.replay.choices == *choices);
            match key.split(' ').collect::<Vec<_>>()[..] {
                // The replay has shown the loop to be only slow.
                ["failure", thrown, ..] if thrown.ends_with(ENDLESS) => {}
                ["failure", thrown, ..] if find.is_none_or(|it| it.input.failure.is_none()) => notes.push(format!(
                    "{} failed in the search ({thrown}), and not when it was run again. \
                     The property may depend on earlier tries, or on chance",
                    self.words(choices)
                )),
                ["target", target]
                    if target
                        .parse()
                        .is_ok_and(|target| is_sought(target) && !finds.iter().any(|it| it.replay.hits(target))) =>
                {
                    unrepeated.insert(choices);
                }
                _ => {}
            }
        }
        if let Some(first) = unrepeated.first() {
            let more = if unrepeated.len() > 1 { format!(" and {} more", unrepeated.len() - 1) } else { String::new() };
            notes.push(format!(
                "left out: {}{more}, which did not do the same when it was run again. \
                 The property may depend on earlier tries, or on chance",
                self.words(first)
            ));
        }
        if self.explorer.settings.replay.is_some() {
            for replay in journal.replays.iter().filter(|it| it.purpose != Purpose::Describe && it.failures == 0) {
                let ending = if replay.passes > 0 { "passes" } else { "is discarded" };
                notes.push(format!("the replayed input {ending}: {}", self.words(&replay.choices)));
            }
        }
        notes.extend(journal.notes.iter().cloned());
        notes
    }
}
