//! Gives a search the edges that make up a property's gaps, and those that open behind them.

use std::sync::Arc;

use propcov_classfile::{Method, Program};
use propcov_model::{GapKind, Location, PropertyResult, State};
use propcov_reach::Reach;
use rustc_hash::FxHashSet;

use crate::counted::{file_key, methods_of, placed};
use crate::jacoco::{ExecData, ProbeMaps};
use crate::reach_graph::{Point, Quota, Ran, ReachGraph};
use crate::{Error, Prediction, Scorer, gaps};

/// A live edge into an instruction that did not run. Instructions are a method and an ordinal.
pub struct Opening<'p> {
    pub from: (&'p Method, u32),
    pub to: (&'p Method, u32),
    pub kind: GapKind,
    pub at: Location,
    /// The position of the gap that it is part of. `None` behind a gap, and on a line that is only partial.
    pub gap: Option<usize>,
    /// A clause on what never happened.
    pub outcome: String,
}

pub struct Openings<'p> {
    /// The same that the property was scored with.
    pub reach: Arc<Reach<'p>>,
    /// Those of the gaps come first, by rank; then the others, nearest to the property first.
    pub openings: Vec<Opening<'p>>,
}

impl<'p> Scorer<'p> {
    /// `result` was scored from `prediction` and `body`.
    pub fn openings(
        &self,
        result: &PropertyResult,
        prediction: &Prediction<'p>,
        body: &ExecData,
        maps: &ProbeMaps,
    ) -> Result<Openings<'p>, Error> {
        let program = self.program;
        let ran = Ran::read(program, maps, body)?;
        let reach = Arc::clone(&prediction.reach);
        let openings = find(&ReachGraph::new(program, maps, &reach, &ran, self.settings.count_throw), result);
        Ok(Openings { reach, openings })
    }
}

fn find<'p>(reachable: &ReachGraph<'_, 'p>, result: &PropertyResult) -> Vec<Opening<'p>> {
    let state = |at: &Location| Some(result.coverage.files.get(&at.file)?.get(&at.line)?.state);
    let is_ignored = |point: Point| reachable.location(point).is_some_and(|at| state(&at) == Some(State::Ignored));
    let is_wanted = |to: Point| !reachable.ran(to) && reachable.counts(to) && !is_ignored(to);
    let lines =
        reachable.live_points().filter(|it| is_wanted(*it)).filter_map(|it| Some((reachable.location(it)?, vec![it])));
    let missed: Vec<_> = lines.filter(|(at, _)| state(at) == Some(State::Missed)).collect();

    let mut ranked = Vec::new();
    for (found, openings) in gaps::survey(reachable, &missed, is_ignored) {
        let gap = result.coverage.gaps.iter().position(|gap| gap.at == found.at);
        ranked.extend(openings.into_iter().map(|opening| (gap, opening)));
    }
    let known: FxHashSet<_> = ranked.iter().map(|(_, opening)| (opening.from, opening.to)).collect();
    let quota = &mut Quota::of(Quota::LISTED);
    for from in reachable.live_points() {
        let steps = reachable.successors(from, quota).filter(|(to, _)| is_wanted(*to) && !known.contains(&(from, *to)));
        ranked.extend(steps.filter_map(|(to, step)| Some((None, gaps::opening(reachable, from, to, step)?))));
    }
    ranked.sort_by_key(|(gap, opening)| (gap.unwrap_or(usize::MAX), opening.from));

    let mut handlers = FxHashSet::default();
    ranked.retain(|(_, opening)| opening.kind != GapKind::Handler || handlers.insert(opening.to));
    let instruction = |(position, at): Point| (reachable.method(position), at);
    let publish = |(gap, opening): (_, gaps::Opening)| Opening {
        from: instruction(opening.from),
        to: instruction(opening.to),
        kind: opening.kind,
        outcome: gaps::clause(reachable, &opening),
        at: opening.at,
        gap,
    };
    ranked.into_iter().map(publish).collect()
}

/// The line on which JaCoCo counts an instruction. `None` for one that its filters leave out.
pub fn counted_line(program: &Program, maps: &ProbeMaps, method: &Method, ordinal: u32) -> Option<Location> {
    let class = program.class(method.class)?;
    let (_, map) = methods_of(class, maps.get(program.text(class.name))?).find(|(each, _)| *each == method)?;
    let (class, counted) = placed(program, class, map).find(|(_, counted)| counted.ordinals.contains(&ordinal))?;
    Some(Location { file: file_key(program, class), line: counted.line? })
}
