//! The mutants of one module, and the judging of properties against them. A property meets only the mutants of
//! methods that its body covered, and of the static initializers of their classes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use propcov_classfile::{Class, Method, Program, Sym};
use propcov_coverage::jacoco::{ExecData, MethodMap, ProbeMaps};
use propcov_model::{Abilities, FileKey, Judged, MutantResult, MutantStatus, Mutants, MutatedMethod, Status};
use propcov_run::{Host, Level, Mutant, Ran, Replay, Replayer, Strategy, TestJvm};
use rustc_hash::FxHashMap;

use crate::schedule::{Schedule, has_effect};
use crate::state::keeps_state;
use crate::{Error, Operators, StopMethods, thrower};

#[derive(Debug, Default)]
pub struct Settings {
    pub operators: Operators,
    pub stop_methods: StopMethods,
    /// Ends a property's replays early, once one of its own checks kills a mutant with a message that this accepts.
    pub is_enough: Option<fn(&str) -> bool>,
}

pub struct Mutator<'p> {
    program: &'p Program,
    maps: &'p ProbeMaps,
    summary: Mutants,
    mutants: Vec<Mutant>,
    /// The method and the operator's name of each mutant.
    origins: Vec<(&'p Method, &'p str)>,
    by_method: FxHashMap<&'p Method, Range<usize>>,
    is_enough: Option<fn(&str) -> bool>,
}

impl<'p> Mutator<'p> {
    /// `classes` are the main classes that count, each with its source file.
    pub fn new(
        program: &'p Program,
        maps: &'p ProbeMaps,
        classes: impl Iterator<Item = (FileKey, &'p Class)>,
        settings: &'p Settings,
    ) -> Self {
        let operators = &settings.operators.0;
        let mut summary =
            Mutants { operators: operators.iter().map(|it| it.name.clone()).collect(), ..Mutants::default() };
        let (mut mutants, mut origins, mut by_method) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (file, class) in classes {
            for (method, map) in methods(program, maps, class) {
                if method.name == Sym::INIT
                    || settings.stop_methods.stops(program, class, method, map.counted.is_empty())
                {
                    continue;
                }
                let start = mutants.len();
                for operator in operators.iter().filter(|operator| operator.fits(&map.descriptor)) {
                    origins.push((method, &*operator.name));
                    mutants.push(Mutant {
                        class: program.text(class.name).to_owned(),
                        method: map.name.clone(),
                        descriptor: map.descriptor.clone(),
                        returned: operator.returned.clone(),
                    });
                }
                if mutants.len() > start {
                    let line = method.code.as_ref().and_then(|code| code.first_line());
                    let operators = origins[start..].iter().map(|(_, name)| name.to_string()).collect();
                    summary.methods.insert(program.key(method), MutatedMethod { file: file.clone(), line, operators });
                    by_method.insert(method, start..mutants.len());
                }
            }
        }
        Mutator { program, maps, summary, mutants, origins, by_method, is_enough: settings.is_enough }
    }

    pub fn mutants(&self) -> &Mutants {
        &self.summary
    }

    /// Gives one result for each run, in order. `jvm` and `strategy` are those of the runs; `work` is an empty folder.
    pub fn judge(
        &self,
        host: &dyn Host,
        jvm: &TestJvm,
        strategy: &Strategy,
        runs: &[&Ran],
        work: &Path,
    ) -> Result<Vec<Judged>, Error> {
        let is_enough = |replay: &Replay| {
            self.is_enough.zip(replay.cause.as_deref()).is_some_and(|(is, cause)| is(cause))
                && !self.is_thrown_by_main_code(replay)
        };
        let mut schedule = Schedule::default();
        if self.is_enough.is_some() {
            schedule.stop_when(&is_enough);
        }
        let mut counts = vec![0; runs.len()];
        for (index, ran) in runs.iter().enumerate() {
            let obstacle = || jvm.guard.obstacles(&ran.execution).next().map(has_effect);
            if let Some(reason) = objection(ran).or_else(obstacle) {
                schedule.left_out.insert(index, reason);
                continue;
            }
            let covered = self.covered(ran)?;
            if covered.iter().any(|method| keeps_state(self.program, method)) {
                schedule.mark_stateful(index);
            }
            for mutant in self.mutants_met(&covered) {
                schedule.add(index, mutant, self.origins[mutant].0.name == Sym::CLINIT);
                counts[index] += 1;
            }
        }
        let due: Vec<usize> = (0..runs.len()).filter(|index| counts[*index] > 0).collect();
        if !due.is_empty() {
            let mut replayer = Replayer::new(host, jvm, strategy, runs, work)?;
            let mut announced = BTreeSet::new();
            let mut announce = |index: usize| {
                if announced.insert(index) {
                    let (property, count) = (&runs[index].property, counts[index]);
                    let class = property.class.rsplit('.').next().unwrap_or_default();
                    let place = format!("[{}/{}] {class}#{}", announced.len(), due.len(), property.method);
                    host.log(
                        Level::Info,
                        &format!("{place} against {count} mutant{}", if count == 1 { "" } else { "s" }),
                    );
                }
            };
            'batches: for batch in replayer.batches(due.clone()) {
                while let steps @ [_, ..] = &schedule.next(&batch)[..] {
                    match replayer.replay(&self.mutants, steps, &mut announce) {
                        Err(error @ propcov_run::Error::Unguarded(_)) => {
                            host.log(Level::Warn, &format!("No mutant runs, because {error}"));
                            schedule.left_out.extend(due.iter().map(|it| (*it, "there is no guard".to_owned())));
                            break 'batches;
                        }
                        replays => schedule.settle(steps, &replays?),
                    }
                }
            }
        }
        Ok(self.results(schedule, runs.len()))
    }

    /// The main and test methods that ran in the body.
    fn covered(&self, ran: &Ran) -> Result<Vec<&'p Method>, Error> {
        let body = ran.body.as_deref().map(ExecData::read).transpose()?.unwrap_or_default();
        let mut covered = Vec::new();
        for (map, class) in body.classes().filter_map(|name| self.maps.get(name).zip(self.program.class_named(name))) {
            let probes = body.probes(map)?;
            let ran = methods(self.program, self.maps, class).filter(|(_, map)| map.run(probes).instruction(0));
            covered.extend(ran.map(|(method, _)| method));
        }
        Ok(covered)
    }

    fn mutants_met(&self, covered: &[&'p Method]) -> BTreeSet<usize> {
        let initializer = |method: &&Method| self.program.class(method.class)?.method(Sym::CLINIT, Sym::NO_ARGUMENTS);
        let methods = covered.iter().copied().chain(covered.iter().filter_map(initializer));
        methods.filter_map(|method| self.by_method.get(method)).flat_map(Range::clone).collect()
    }

    fn is_thrown_by_main_code(&self, replay: &Replay) -> bool {
        let origin_of = |class: &str| Some(self.program.class_named(class)?.origin);
        replay.stack_trace.as_deref().is_some_and(|trace| thrower::is_main_code(trace, origin_of))
    }

    fn results(&self, mut schedule: Schedule, count: usize) -> Vec<Judged> {
        let mut all: Vec<Judged> = (0..count)
            .map(|index| Judged { left_out: schedule.left_out.remove(&index), ..Judged::default() })
            .collect();
        for ((property, mutant), (status, replay)) in schedule.results {
            let (judged, (method, operator)) = (&mut all[property], self.origins[mutant]);
            if judged.left_out.is_none() {
                let result = MutantResult {
                    operator: operator.to_owned(),
                    status,
                    tries: replay.tries,
                    thrown_by_main_code: status == MutantStatus::Killed && self.is_thrown_by_main_code(&replay),
                    cause: replay.cause,
                };
                judged.methods.entry(self.program.key(method)).or_default().push(result);
            }
        }
        all
    }
}

fn objection(ran: &Ran) -> Option<String> {
    let reason = match ran.execution.status {
        Status::Passed if ran.property.abilities().replays => return None,
        Status::Passed => {
            &format!("only properties of {} can be replayed", Abilities::frameworks_with(|it| it.replays))
        }
        Status::Failed => "it fails with no mutant",
        Status::TimedOut => "it times out with no mutant",
        Status::Crashed => "its JVM crashes with no mutant",
        Status::Skipped | Status::NotRun => "it did not run",
    };
    Some(reason.to_owned())
}

fn methods<'p>(
    program: &'p Program,
    maps: &'p ProbeMaps,
    class: &'p Class,
) -> impl Iterator<Item = (&'p Method, &'p MethodMap)> {
    let maps = maps.get(program.text(class.name)).into_iter().flat_map(|map| &map.methods);
    maps.filter_map(|map| Some((class.method(program.sym(&map.name), program.sym(&map.descriptor))?, map)))
}
