//! The analyses, judged by marked programs and by what random programs really run. No build tool takes part: the
//! programs are compiled and run once, and each test scores what they recorded.

#[path = "../../../run/tests/jvm/host.rs"]
mod host;
mod marks;
mod project;
mod random;

use marks::check;
use project::{PROJECT, Way};
use propcov_coverage::Settings;
use propcov_model::{Coverage, State};

fn count(coverage: &Coverage, state: State) -> usize {
    coverage.files.values().flat_map(|lines| lines.values()).filter(|line| line.state == state).count()
}

fn gaps(property: &str) -> Vec<String> {
    PROJECT.score(property, Way::FINEST).gaps.into_iter().map(|gap| gap.outcome).collect()
}

#[test]
fn constants_and_ranges_decide_branches() {
    check("Values.java");
    check("Config.java");
    let enums = PROJECT.score("enums", Way::FINEST);
    let mut reasons = enums.files.values().flat_map(|lines| lines.values()).flat_map(|line| &line.reason);
    assert!(reasons.any(|reason| reason == "the switch's value is LOW or MIDDLE"));
}

#[test]
fn exceptions_decide_handlers_and_what_can_only_fail() {
    check("Errors.java");
}

#[test]
fn an_instruction_that_always_threw_has_run() {
    check("Thrown.java");
    for property in ["inBranch", "inElse", "inCase"] {
        assert_eq!(PROJECT.score(property, Way::FINEST).branches.covered, 1, "{property}");
    }
    assert_eq!(gaps("inBranch"), ["n >= 0 was never true"]);
}

#[test]
fn the_jdk_and_libraries_call_back() {
    check("Item.java");
    check("Stack.java");
}

#[test]
fn no_rule_hides_a_line() {
    check("Claimed.java");
}

#[test]
fn the_coarsest_attempts_keep_lambdas_apart_and_see_what_generators_make() {
    check("Merged.java");
}

#[test]
fn reflection_is_followed() {
    check("Reflective.java");
}

#[test]
fn a_call_that_cannot_be_read_ends_no_path() {
    check("Opaque.java");
    check("Bootstrapped.groovy");
    check("CallSites.groovy");
}

#[test]
fn frameworks_call_what_annotations_name() {
    check("Mapped.java");
    check("Rota.java");
    check("Wired.java");
}

#[test]
fn the_lines_behind_a_surprise_count() {
    check("Hidden.java");
}

#[test]
fn a_line_from_which_the_property_cannot_pass_does_not_count() {
    check("Wanted.java");
}

#[test]
fn code_that_no_input_has_a_part_in_can_do_only_what_it_did() {
    check("Fixed.java");
}

#[test]
fn small_facts_rule_lines_out() {
    check("Facts.java");
}

#[test]
fn a_gap_names_no_provider() {
    assert_eq!(gaps("idleAction"), ["Stack.clear was never called"]);
}

#[test]
fn gaps_are_put_into_words() {
    assert_eq!(gaps("caught")[0], "n < 0 was never true");
    assert_eq!(
        gaps("worded"),
        [
            "names was always empty",
            "counts was always empty",
            r#"names.containsAll(asList("a", "b")) was never true, and names.contains(format("%n")) was never true"#,
            "names.contains(...) was never true",
        ]
    );
}

#[test]
fn a_sentence_reads_as_the_source_does() {
    assert_eq!(
        gaps("readsAsSource"),
        [
            "value != (short) value was never true",
            "this.left == left was never true",
            r#"text.equals("\u2028\"") was never true"#,
            "new Inner().isOver(left) was never true",
            "left > (limit + 1000) was never true",
        ]
    );
    let given = PROJECT.score("givenSeparator", Way::FINEST);
    let reasons = given.files.values().flat_map(|lines| lines.values()).flat_map(|line| &line.reason);
    assert_eq!(Vec::from_iter(reasons), [r#"separator == null is never true: separator is "\u2028""#]);
    assert_eq!(gaps("unasserted"), ["assertions were never enabled"]);
    assert_eq!(gaps("throwsAtOnce"), [""; 0]);
}

#[test]
fn a_gap_in_a_test_is_dismissed_there() {
    check("Worded.java");
}

#[test]
fn the_simple_analyses_know_what_throws_and_can_be_told_what_counts() {
    let throws = |property| count(&PROJECT.score(property, Way::Rta), State::Throw);
    assert_eq!([throws("uncaught"), throws("caught")], [3, 0]);
    assert_eq!(PROJECT.score("byName", Way::Rta).lines.missed, 1);

    let settings = || Settings { count_throw: true, excludes: vec!["rules.Reflective".into()], ..Settings::default() };
    assert_eq!(PROJECT.score_with("uncaught", Way::Cha, settings()).lines.missed, 3);
    assert!(PROJECT.score("mocked", Way::Rta).files.contains_key("rules/Reflective.java"));
    assert!(!PROJECT.score_with("mocked", Way::Cha, settings()).files.contains_key("rules/Reflective.java"));
}

#[test]
fn no_line_that_a_random_program_ran_was_ruled_out() {
    let (mut covered, mut constant) = (0, 0);
    for property in (0..random::count()).map(|seed| format!("runs{seed}")) {
        for way in Way::all() {
            let coverage = PROJECT.score(&property, way);
            assert_eq!(coverage.surprises, [], "{property}, {way:?}, in {}", PROJECT.folder.display());
            if way == Way::FINEST {
                assert_eq!((&coverage.fallback, &coverage.simplification), (&None, &None), "{property}");
                covered += count(&coverage, State::Covered);
                constant += count(&coverage, State::Constant);
            }
        }
    }
    assert!(covered > 20 * random::count(), "only {covered} lines ran");
    assert!(constant > 10 * random::count(), "only {constant} lines were ruled out");
}
