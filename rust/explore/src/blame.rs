//! Decides whose fault a failure past a bound is: the main code's, perhaps nobody's, or the test's.
//!
//! It goes by what neighbouring inputs did, and by where the value came from that an exception objects to. A wrong dead
//! end hides a bug and a wrong alarm costs trust, so mixed evidence makes an edge.

use propcov_model::{BoundKind, Location, Reason, Verdict};

use crate::journal::Lifted;
use crate::marked;
use crate::thrown::{Thrower, Thrown};

/// On a bound's line, it overrules the evidence.
pub const NO_PRECONDITION: &str = "propcov:no-precondition";

/// A failure is a special case if at most one in so many other inputs fails as far out.
const RARE: u32 = 10;
/// Fewer other inputs do not show that.
const FEWEST_OTHERS: u32 = 8;

/// A lifted bound, with what the sources say of it.
pub(crate) struct Crossed<'a> {
    pub lifted: &'a Lifted,
    pub at: Location,
    /// The text of that line.
    pub line: String,
    /// Whether a call or an annotation sets it, and not a framework's default.
    pub is_written: bool,
    /// The parameter into whose range the value has come.
    pub meets: Option<String>,
}

/// What the runs of a failing input and of its neighbours showed.
#[derive(Default)]
pub(crate) struct Evidence<'a> {
    pub crossed: Vec<Crossed<'a>>,
    pub thrown: Thrown,
    pub thrown_at: Option<Location>,
    pub is_malformed: bool,
    /// Arithmetic in the test that loses a value for this input, and not for those that pass.
    pub overflow: Option<Location>,
    /// Whether the last comparison before the exception had the drawn value or one next to it, or its message has the
    /// drawn character.
    pub compared_the_draw: bool,
    /// Whether the nearest input that passes is refused by the main code, and this one is not.
    pub stops_refusing: bool,
    /// A limit that it lies past, and right past which another property stops holding.
    pub known_limit: Option<&'a str>,
    /// A `throw` in the main code that it ran, and no passing input did.
    pub own_throw: Option<Location>,
    /// Whether it runs main code that no passing input did, other than on its way to a `throw`.
    pub runs_own_lines: bool,
    /// Whether other properties cover all those lines.
    pub others_cover_them: bool,
    /// Whether a passing try of any property has run the line that throws.
    pub is_thrown_in_passing: bool,
    /// Whether its numbers are finite, or else the code that it runs does no arithmetic on such numbers.
    pub is_only_carried: bool,
    /// Whether the main code does nothing with any value but store it and hand it back.
    pub is_only_held: bool,
    /// Whether it failed only in the property's tear-down, where no neighbour can be judged.
    pub failed_afterwards: bool,
}

/// An input within all bounds is a counterexample, and needs no reason.
pub(crate) fn judge(evidence: &Evidence) -> (Verdict, Option<Reason>) {
    if evidence.crossed.is_empty() {
        return (Verdict::Counterexample, None);
    }
    let (verdict, reason) = said(evidence)
        .or_else(|| by_the_test(evidence))
        .or_else(|| by_the_exception(evidence))
        .unwrap_or_else(|| by_the_neighbours(evidence));
    (verdict, Some(reason))
}

fn said(Evidence { crossed, .. }: &Evidence) -> Option<(Verdict, Reason)> {
    if let Some(marked) = crossed.iter().find(|it| it.line.contains(marked::MARK)) {
        return Some((Verdict::DeadEnd, Reason::Marked { at: marked.at.clone() }));
    }
    let is_disclaimed = crossed.iter().all(|it| it.line.contains(NO_PRECONDITION));
    is_disclaimed.then(|| (Verdict::FailsOutside, Reason::Disclaimed { at: crossed[0].at.clone() }))
}

fn by_the_test(evidence: &Evidence) -> Option<(Verdict, Reason)> {
    if evidence.is_malformed {
        return Some((Verdict::DeadEnd, Reason::Malformed));
    }
    evidence.overflow.clone().map(|at| (Verdict::DeadEnd, Reason::TestOverflows { at }))
}

/// `None` where the exception leaves the question to the neighbours.
fn by_the_exception(evidence: &Evidence) -> Option<(Verdict, Reason)> {
    let (Thrown { by, is_in_main, values, was_inspected, is_self_check }, at) =
        (evidence.thrown, evidence.thrown_at.clone()?);
    // A test may well have the main code work out a value that is then rightly refused, such as an end before its start.
    let is_own_making = values.computed || (values.handed_back && evidence.runs_own_lines);
    match (by, is_in_main) {
        _ if evidence.failed_afterwards => Some((Verdict::Edge, Reason::Checked { at })),
        (Thrower::Verdict, _) | (Thrower::Jvm, true) => None,
        (_, false) if !values.handed_back => Some((Verdict::DeadEnd, Reason::TestThrows { at })),
        (Thrower::Library | Thrower::Jvm, false) if values.given => Some((Verdict::Edge, Reason::Checked { at })),
        (_, false) => None,
        (Thrower::Library, true) => (values.given && !values.computed && !values.derived && !was_inspected)
            .then_some((Verdict::DeadEnd, Reason::Refused { at })),
        (Thrower::Check, true) if values.given => Some((Verdict::DeadEnd, Reason::Refused { at })),
        (Thrower::Check, true) if evidence.compared_the_draw || !(is_own_making || is_self_check) => {
            Some((Verdict::Edge, Reason::Checked { at }))
        }
        (Thrower::Check, true) => None,
    }
}

fn by_the_neighbours(evidence: &Evidence) -> (Verdict, Reason) {
    let Evidence { crossed, thrown, .. } = evidence;
    let is_verdict = thrown.by == Thrower::Verdict || !thrown.is_in_main;
    let own_value = evidence.thrown_at.clone().filter(|_| thrown.values.computed || thrown.values.handed_back);
    if crossed.iter().any(|it| it.lifted.kind.is_shape()) {
        return (Verdict::Edge, Reason::Substituted);
    }
    if evidence.is_only_held {
        return (Verdict::Edge, Reason::OnlyHeld);
    }
    if let Some(parameter) = crossed.iter().find_map(|it| it.meets.clone()) {
        return (Verdict::Edge, Reason::RangesMeet { parameter });
    }
    if is_verdict && evidence.stops_refusing {
        return (Verdict::Edge, Reason::StopsRefusing);
    }
    // The exception was caught on its way out, so the test saw only what came of it.
    if let Some(at) = evidence.own_throw.clone().filter(|_| is_verdict) {
        return (Verdict::Edge, Reason::Checked { at });
    }
    let (special, ranges): (Vec<_>, Vec<_>) = crossed.iter().partition(|it| it.lifted.kind == BoundKind::Special);
    if special.iter().any(|it| it.is_written) || (!special.is_empty() && is_verdict && !evidence.is_only_carried) {
        return (Verdict::Edge, Reason::Unordinary);
    }
    let at_once = Vec::from_iter(ranges.iter().map(|it| it.lifted).filter(|it| it.fails_at_once));
    if at_once.iter().any(|it| stops_at_once(it)) {
        return match own_value.filter(|_| evidence.runs_own_lines) {
            Some(at) => (Verdict::FailsOutside, Reason::OwnValue { at }),
            None => (Verdict::Edge, Reason::AtOnce),
        };
    }
    let is_band = ranges.iter().any(|it| it.lifted.first_failing.is_some() && !it.lifted.holds_farther);
    if is_verdict && is_band && evidence.runs_own_lines && evidence.others_cover_them {
        return (Verdict::Edge, Reason::OtherBand);
    }
    if let Some(limit) = evidence.known_limit {
        return (Verdict::Edge, Reason::KnownLimit { limit: limit.to_owned() });
    }
    if ranges.iter().any(|it| stops_at_zero(it.lifted)) {
        return (Verdict::Edge, Reason::AtZero);
    }
    let is_limit = thrown.by == Thrower::Check && ranges.iter().all(|it| !it.lifted.holds_farther);
    if let Some(at) = evidence.thrown_at.clone().filter(|_| is_limit && evidence.is_thrown_in_passing) {
        return (Verdict::Edge, Reason::KnownRefusal { at });
    }
    let reason = match own_value {
        _ if !special.is_empty() => Reason::Unbounded,
        Some(at) if thrown.by == Thrower::Check => Reason::OwnValue { at },
        _ if at_once.is_empty() => Reason::HoldsPast,
        _ => Reason::SpecialCase,
    };
    (Verdict::FailsOutside, reason)
}

/// Whether the first value past the bound fails, and not only in a special case.
pub(crate) fn stops_at_once(lifted: &Lifted) -> bool {
    lifted.fails_at_once && (lifted.others < FEWEST_OTHERS || lifted.others_failing * RARE > lifted.others)
}

/// A bound such as 1 or 10 often stands for "positive", with room to spare.
fn stops_at_zero(lifted: &Lifted) -> bool {
    let number = |text: &Option<String>| text.as_ref()?.parse::<f64>().ok();
    // Where tries are slow, the two need not be neighbours.
    let has_zero_between =
        number(&lifted.last_holding).zip(number(&lifted.first_failing)).is_some_and(|(a, b)| a * b <= 0.0);
    !lifted.fails_at_once && !lifted.holds_farther && has_zero_between
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bound::tests::lifted;
    use crate::thrown::Provenance;

    fn at() -> Location {
        Location { file: "M.java".into(), line: 1 }
    }

    fn far() -> Lifted {
        Lifted { first_failing: Some("50".into()), ..lifted(BoundKind::Number, true, "9", "50") }
    }

    fn at_once(others_failing: u32) -> Lifted {
        Lifted { fails_at_once: true, others: 30, others_failing, ..far() }
    }

    fn thrown(by: Thrower, is_in_main: bool, values: Provenance) -> Evidence<'static> {
        Evidence { thrown: Thrown { by, is_in_main, values, ..Thrown::default() }, ..Evidence::default() }
    }

    /// The verdict and the kind of its reason.
    fn judged(lifted: &Lifted, line: &str, evidence: Evidence) -> String {
        let crossed = Crossed { lifted, at: at(), line: line.into(), is_written: !line.is_empty(), meets: None };
        let (verdict, reason) = judge(&Evidence { crossed: vec![crossed], thrown_at: Some(at()), ..evidence });
        format!("{verdict:?} {}", serde_json::to_value(reason).unwrap()["kind"].as_str().unwrap())
    }

    const NONE: Provenance = Provenance { given: false, derived: false, computed: false, handed_back: false };
    const GIVEN: Provenance = Provenance { given: true, ..NONE };
    const COMPUTED: Provenance = Provenance { computed: true, ..NONE };

    #[test]
    fn an_assertion_is_judged_by_where_it_starts_to_fail() {
        assert_eq!(judged(&far(), "", Evidence::default()), "FailsOutside holds-past");
        assert_eq!(judged(&at_once(30), "", Evidence::default()), "Edge at-once");
        assert_eq!(judged(&at_once(8), "", Evidence::default()), "Edge at-once");
        assert_eq!(judged(&at_once(1), "", Evidence::default()), "FailsOutside special-case");
        assert_eq!(judged(&far(), "", Evidence { stops_refusing: true, ..Evidence::default() }), "Edge stops-refusing");
    }

    #[test]
    fn main_code_that_only_holds_values_is_not_blamed_for_what_a_library_makes_of_them() {
        assert_eq!(judged(&far(), "", Evidence { is_only_held: true, ..Evidence::default() }), "Edge only-held");
    }

    #[test]
    fn a_band_that_another_property_tests_is_an_edge_unless_the_failure_is_a_lone_one() {
        let band = || Evidence { runs_own_lines: true, others_cover_them: true, ..Evidence::default() };
        assert_eq!(judged(&far(), "", band()), "Edge other-band");
        assert_eq!(judged(&Lifted { holds_farther: true, ..far() }, "", band()), "FailsOutside holds-past");
    }

    #[test]
    fn a_check_refuses_what_it_was_given_and_accuses_what_the_main_code_made() {
        assert_eq!(judged(&far(), "", thrown(Thrower::Check, true, GIVEN)), "DeadEnd refused");
        assert_eq!(judged(&far(), "", thrown(Thrower::Library, true, GIVEN)), "DeadEnd refused");
        assert_eq!(judged(&far(), "", thrown(Thrower::Check, true, NONE)), "Edge checked");
        assert_eq!(judged(&far(), "", thrown(Thrower::Check, true, COMPUTED)), "FailsOutside own-value");
        let handed_back = Provenance { handed_back: true, ..NONE };
        assert_eq!(judged(&far(), "", thrown(Thrower::Check, true, handed_back)), "Edge checked");
        let compared = Evidence { compared_the_draw: true, ..thrown(Thrower::Check, true, COMPUTED) };
        assert_eq!(judged(&far(), "", compared), "Edge checked");
        assert_eq!(judged(&far(), "", thrown(Thrower::Library, false, GIVEN)), "DeadEnd test-throws");
    }

    #[test]
    fn a_refusal_that_the_suite_expects_is_an_edge_unless_it_is_a_lone_one() {
        let known = || Evidence { is_thrown_in_passing: true, ..thrown(Thrower::Check, true, COMPUTED) };
        assert_eq!(judged(&far(), "", known()), "Edge known-refusal");
        assert_eq!(judged(&Lifted { holds_farther: true, ..far() }, "", known()), "FailsOutside own-value");
    }

    #[test]
    fn a_refusal_that_was_caught_and_a_failure_from_zero_on_are_edges() {
        assert_eq!(judged(&far(), "", Evidence { own_throw: Some(at()), ..Evidence::default() }), "Edge checked");
        let negative = || Lifted { last_holding: Some("0.00".into()), first_failing: Some("-0.01".into()), ..far() };
        assert_eq!(judged(&negative(), "", Evidence::default()), "Edge at-zero");
        let apart = Lifted { last_holding: Some("2".into()), ..negative() };
        assert_eq!(judged(&apart, "", Evidence::default()), "Edge at-zero");
        let lone = Lifted { holds_farther: true, ..negative() };
        assert_eq!(judged(&lone, "", Evidence::default()), "FailsOutside holds-past");
    }

    #[test]
    fn a_crash_right_at_the_bound_is_a_bug_only_if_code_of_its_own_made_the_value() {
        let crash = |runs_own_lines| Evidence { runs_own_lines, ..thrown(Thrower::Jvm, true, COMPUTED) };
        assert_eq!(judged(&at_once(30), "", crash(true)), "FailsOutside own-value");
        assert_eq!(judged(&at_once(30), "", crash(false)), "Edge at-once");
    }

    #[test]
    fn a_special_number_is_a_bug_where_nothing_rules_it_out_or_calculates_with_it() {
        let special = Lifted { fails_at_once: true, ..lifted(BoundKind::Special, true, "1", "5") };
        let carried = || Evidence { is_only_carried: true, ..Evidence::default() };
        assert_eq!(judged(&special, "", carried()), "FailsOutside unbounded");
        assert_eq!(judged(&special, "@DoubleRange(max = 1)", carried()), "Edge unordinary");
        assert_eq!(judged(&special, "", Evidence::default()), "Edge unordinary");
    }

    #[test]
    fn the_user_has_the_last_word_and_an_input_within_all_bounds_is_never_excused() {
        assert_eq!(judged(&far(), "// propcov:precondition", Evidence::default()), "DeadEnd marked");
        assert_eq!(judged(&at_once(30), "// propcov:no-precondition", Evidence::default()), "FailsOutside disclaimed");
        let overflows = || Evidence { overflow: Some(at()), ..Evidence::default() };
        assert_eq!(judged(&far(), "", overflows()), "DeadEnd test-overflows");
        assert_eq!(judge(&overflows()), (Verdict::Counterexample, None));
    }
}
