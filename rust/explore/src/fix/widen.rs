//! Proposes to move the one bound that a passing input lies past: a number in a generator's call, or an annotation.

use std::collections::BTreeMap;
use std::ops::Range;

use propcov_model::{BoundKind, Edit, Input, LiftedBound, Source};
use propcov_syntax::declaration::Annotation;
use propcov_syntax::literal::grouped;
use propcov_syntax::{Kind, Language, tokens};

use super::file::{
    IN_RANGE, QUICKCHECK_SIZE, TestFile, Written, is_configured_by, literal, range_member, whole_number,
};
use super::{Effect, Fixer, Lines, Proposal};
use crate::bound;

/// Where a bound is written, or could be.
enum Place<'a> {
    /// `past` is 1 for an upper bound that the call leaves out, -1 for such a lower one.
    Argument {
        file: &'a TestFile<'a>,
        range: Range<usize>,
        callee: &'a str,
        past: i128,
    },
    Member {
        written: Written<'a>,
        annotation: Annotation<'a>,
        end: End<'a>,
    },
    NoAnnotation {
        written: Written<'a>,
        parameter: usize,
        class: &'static str,
        end: End<'a>,
    },
}

/// Which member of an annotation sets a bound.
#[derive(Clone, Copy)]
struct End<'a> {
    is_upper: bool,
    /// The parameter's type, if it is junit-quickcheck's range.
    in_range_of: Option<&'a str>,
}

impl End<'_> {
    fn member(self, old: Option<&Annotation>, value: i128) -> (&'static str, String) {
        let plain = || (if self.is_upper { "max" } else { "min" }, literal(value));
        self.in_range_of.map_or_else(plain, |ty| range_member(old, ty, self.is_upper, value))
    }
}

/// What the properties that share a bound need of it. Numbers are negated for a lower bound, so farther is greater.
struct Need<'a> {
    place: Place<'a>,
    outward: i128,
    limit: i128,
    farthest: i128,
    /// The last value before one that fails.
    most: i128,
    wanted_lines: BTreeMap<usize, Lines>,
    /// The properties that may get other inputs.
    altered: Vec<usize>,
}

pub(super) fn propose(fixer: &Fixer) -> Vec<Proposal> {
    let mut needs = BTreeMap::new();
    for (&position, measured) in &fixer.properties {
        let Some(found) = &measured.result.exploration else { continue };
        for witness in found.witnesses.iter().filter(|it| it.input.failure.is_none()) {
            let (Some(gap), Some((bound, outward, value))) = (witness.gap, lifted(&witness.input)) else { continue };
            let lines = fixer.behind(position, gap);
            if lines.is_empty() {
                continue;
            }
            let Some((limit, place)) = whole_number(&bound.limit).zip(place(fixer, position, bound)) else { continue };
            // A wider range must hold no input that fails.
            let is_same = |it: &LiftedBound| {
                (&it.at, &it.annotation, it.kind, it.is_upper)
                    == (&bound.at, &bound.annotation, bound.kind, bound.is_upper)
            };
            let failing = fixer.failing_inputs().filter_map(lifted);
            let first = |(other, _, failing): (&LiftedBound, _, i128)| {
                other.first_failing.as_deref().and_then(whole_number).map_or(failing, |it| failing.min(it * outward))
            };
            let most = failing.filter(|it| is_same(it.0)).map(first).min().map_or(i128::MAX, |it| it - 1);
            if most < value || is_blocked(fixer, bound) {
                continue;
            }
            let (file, edit, ..) = place.edit(0);
            let altered = match place {
                Place::Argument { .. } => users(fixer, file),
                _ => fixer.heirs(position),
            };
            let need = Need {
                place,
                outward,
                limit: limit * outward,
                farthest: value,
                most,
                wanted_lines: BTreeMap::new(),
                altered,
            };
            let need = needs.entry((file.key, edit.range.start, edit.text)).or_insert(need);
            (need.farthest, need.most) = (need.farthest.max(value), need.most.min(most));
            need.wanted_lines.entry(position).or_default().extend(lines);
        }
    }
    needs.values().map(|need| need.proposal(roomy(need.limit, need.farthest).min(need.most))).collect()
}

/// Whether the guard has blocked some input past this bound, in any property that has it. Where between the two the
/// effect begins is not known, so the bound stays.
fn is_blocked(fixer: &Fixer, bound: &LiftedBound) -> bool {
    let searches = fixer.properties.values().filter_map(|it| it.result.exploration.as_ref());
    let mut passed = searches.flat_map(|it| &it.blocked).flat_map(|it| &it.lifted);
    passed.any(|it| (&it.at, it.kind, it.is_upper) == (&bound.at, bound.kind, bound.is_upper))
}

/// An input's only lifted bound, its direction, and the input's value times that direction.
fn lifted(input: &Input) -> Option<(&LiftedBound, i128, i128)> {
    let bound = input.lifted.first().filter(|_| input.source == Some(Source::Lifted))?;
    let outward = if bound.is_upper { 1 } else { -1 };
    let value = whole_number(&bound.value).filter(|it| i64::try_from(*it).is_ok())?;
    matches!(bound.kind, BoundKind::Number | BoundKind::Size).then_some((bound, outward, value * outward))
}

/// A round bound that leaves about as much room beyond the value as before it, so that random inputs get there.
fn roomy(limit: i128, value: i128) -> i128 {
    let (twice, most) = (value * 2, if value <= i32::MAX.into() { i32::MAX.into() } else { i128::from(i64::MAX) });
    if limit < 0 || value <= 0 {
        return value;
    }
    let unit = 10i128.pow(twice.ilog10());
    if twice.count_ones() == 1 { twice } else { (twice + unit / 2) / unit * unit }.min(most)
}

impl Need<'_> {
    fn proposal(&self, bound: i128) -> Proposal {
        let (file, mut edit, imports, summary) = self.place.edit(bound * self.outward);
        if let Place::Member { written, .. } | Place::NoAnnotation { written, .. } = &self.place {
            edit = file.wrapped(&written.declaration, edit);
        }
        Proposal {
            at: file.location(edit.range.start),
            edit,
            imports,
            summary,
            wanted_lines: self.wanted_lines.clone(),
            effect: Effect::Alters(self.altered.clone()),
            fallback: (bound != self.farthest).then(|| Box::new(self.proposal(self.farthest))),
        }
    }
}

impl<'a> Place<'a> {
    /// With its imports, and a clause that says what it does.
    fn edit(&self, bound: i128) -> (&'a TestFile<'a>, Edit, Vec<Edit>, String) {
        match self {
            Place::Argument { file, range, callee, past } => {
                let old = &file.text()[range.clone()];
                let text = if old.ends_with(['L', 'l']) { format!("{}L", bound + past) } else { literal(bound + past) };
                let text = if old.contains('_') {
                    grouped(bound + past).replace(',', "_") + text.trim_start_matches(|it| it != 'L')
                } else {
                    text
                };
                (
                    file,
                    Edit { range: range.clone(), text: text.clone() },
                    Vec::new(),
                    format!("changes {old} to {text} in the call of {callee}()"),
                )
            }
            Place::Member { written, annotation, end } => {
                let (file, range) = (written.file, annotation.range.clone());
                let text = file.with_members(annotation, &[end.member(Some(annotation), bound)]);
                let summary = format!("changes {} to {}", one_line(&file.text()[range.clone()]), one_line(&text));
                (file, Edit { range, text }, Vec::new(), summary)
            }
            Place::NoAnnotation { written, parameter, class, end } => {
                let (file, parameter) = (written.file, &written.declaration.parameters[*parameter]);
                let (mut names, member) = (file.names(""), end.member(None, bound));
                let simple = class.rsplit('.').next().unwrap_or(class);
                let summary = format!("gives {} @{simple}({} = {})", parameter.name, member.0, member.1);
                let edit = file.annotate(parameter, &names.shorten(class), &[member]);
                (file, edit, file.imports(&names), summary)
            }
        }
    }
}

fn one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn place<'a>(fixer: &'a Fixer, position: usize, bound: &'a LiftedBound) -> Option<Place<'a>> {
    let callee = bound.name.as_deref().filter(|name| !name.starts_with('@'));
    if let Some(place) = fixer.files.get(&bound.at.file).zip(callee).and_then(|(file, it)| argument(file, it, bound)) {
        return Some(place);
    }
    // A junit-quickcheck generator often draws between fields, which the parameter's annotation sets.
    let written = fixer.written(position).filter(|it| callee.is_none() || !it.is_jqwik)?;
    let (file, ty) = (written.file, *written.types.get(bound.parameter)?);
    let in_range_of = (!written.is_jqwik && bound.kind != BoundKind::Size).then_some(ty);
    let end = End { is_upper: bound.is_upper, in_range_of };
    let parameter = &written.declaration.parameters[bound.parameter];
    if let Some(annotation) = bound::annotation(file.text(), parameter, bound.kind, &bound.limit) {
        // A bound with a name was chosen on purpose.
        let is_named = |value: Range<usize>| {
            tokens(&file.text()[value]).any(|it| it.kind == Kind::Word && !it.text.starts_with(char::is_numeric))
        };
        let is_fixed = annotation.member(end.member(Some(annotation), 0).0).is_some_and(is_named);
        let annotation = annotation.clone();
        return (!is_fixed).then_some(Place::Member { written, annotation, end });
    }
    let class = match (written.is_jqwik, bound.kind) {
        (true, BoundKind::Size) if ty == "Ljava/lang/String;" => "net.jqwik.api.constraints.StringLength",
        (true, BoundKind::Size) => "net.jqwik.api.constraints.Size",
        (true, _) => return None,
        (false, BoundKind::Size) => QUICKCHECK_SIZE,
        (false, _) => IN_RANGE,
    };
    let is_read = callee.is_none() || is_configured_by(fixer.explorer.program, ty, class);
    is_read.then_some(Place::NoAnnotation { written, parameter: bound.parameter, class, end })
}

fn argument<'a>(file: &'a TestFile<'a>, callee: &'a str, bound: &LiftedBound) -> Option<Place<'a>> {
    let (limit, outward) = (whole_number(&bound.limit)?, if bound.is_upper { 1 } else { -1 });
    file.parsed.calls(callee, bound.at.line).into_iter().find_map(|call| {
        let ends = |it: Range<usize>| file.parsed.range_ends(&it).map_or_else(|| vec![it], Vec::from);
        let mut all = Vec::from_iter(call.arguments.into_iter().flat_map(ends));
        // Kotest's ranges stand among other arguments.
        all.retain(|it| file.parsed.language == Language::Java || whole_number(&file.text()[it.clone()]).is_some());
        let range = if bound.is_upper { all.last() } else { all.first() }?.clone();
        let past = whole_number(&file.text()[range.clone()])?.checked_sub(limit)?;
        (past == 0 || past == outward).then_some(Place::Argument { file, range, callee, past })
    })
}

/// The properties that use a class of this file.
pub(super) fn users(fixer: &Fixer, file: &TestFile) -> Vec<usize> {
    let program = fixer.explorer.program;
    let is_in_it = |name: &String| {
        program.class(program.sym(name)).is_some_and(|class| propcov_coverage::file_key(program, class) == *file.key)
    };
    fixer.properties.iter().filter(|(_, it)| it.classes.iter().any(is_in_it)).map(|(position, _)| *position).collect()
}
