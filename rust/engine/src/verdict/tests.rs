//! The gates on results that are written as marked source: `+` is a covered line, `-` a missed one, and a line that
//! ends in `:` begins a method. `~` is a line out of the property's reach.

use propcov_model::{Counter, Judged, Line, Method, Node, PropertyResult, Report, SourceFile, State, Status};

use super::*;
use crate::changes::Changes;
use crate::names::property;
use crate::options::Options;
use crate::results::{Stored, combine};

const FEES: &str = "fee: | +if (n > 1000) { | -int extra = n / 100; | -return 10 + extra; | +return 10;";
const LOST: &str = "!2 lines are no longer covered by 1 property :3 :4 T#a";
const ALL_FEES: &str = "fee: | +if (n > 1000) { | +int extra = n / 100; | +return 10 + extra; | +return 10;";

/// All the properties have the same lines.
fn module(name: &str, properties: &[&str], marked: &str) -> Stored {
    let (mut report, mut result) = (Report::default(), PropertyResult { module: name.into(), ..Default::default() });
    let (file, mut text) = ("p/Fees.java".to_owned(), String::new());
    for (number, line) in (1..).zip(marked.split(" | ")) {
        text += &format!("  {}\n", line.trim_start_matches(['+', '-', '~']));
        if let Some(method) = line.strip_suffix(':') {
            let method = format!("p.{}{method}(I)I", if method.contains('#') { "" } else { "Fees#" });
            result.coverage.graph.nodes.push(Node { method, lines: Counter::default(), ran: true, via: None });
        } else if let Some(node) = result.coverage.graph.nodes.last_mut().filter(|_| line.starts_with(['+', '-', '~']))
        {
            if !line.starts_with('~') {
                let state = if line.starts_with('+') { State::Covered } else { State::Missed };
                node.lines.count(state == State::Covered);
                result.coverage.lines.count(state == State::Covered);
                result.coverage.files.entry(file.clone()).or_default().insert(number, Line::new(state));
            }
            let method = Method { file: Some(file.clone()), ..Method::default() };
            report.code.methods.entry(node.method.clone()).or_insert(method).lines.push(number);
        }
    }
    report.code.files.insert(file, SourceFile { path: Some("Fees.java".into()), text: Some(text) });
    (result.execution.status, result.test_sum) = (Status::Passed, Some("same".into()));
    result.coverage.test_code.insert("Test.java".into(), vec![(5, 8)]);
    report.properties =
        properties.iter().map(|it| PropertyResult { property: property(it), ..result.clone() }).collect();
    Stored { module: name.into(), report, ..Stored::default() }
}

fn fees(marked: &str) -> Stored {
    module("m", &["p.T#a"], marked)
}

/// A line has a mark for each of the properties `a`, `b` and so on. One in capitals has other test code.
fn suite(names: &str, marked: &str) -> Stored {
    let own = |(index, name): (usize, char)| {
        let pick = |line: &str| match line.ends_with(':') {
            true => line.to_owned(),
            false => format!("{}{}", &line[index..=index], &line[names.len()..]),
        };
        let marked = Vec::from_iter(marked.split(" | ").map(pick)).join(" | ");
        let mut part = module("m", &[&format!("p.T#{}", name.to_ascii_lowercase())], &marked);
        part.report.properties[0].test_sum.iter_mut().for_each(|sum| *sum = name.is_uppercase().to_string());
        part
    };
    let parts = Vec::from_iter(names.chars().enumerate().map(own));
    Stored { module: "m".into(), report: combine("", &Vec::from_iter(&parts)), ..Stored::default() }
}

fn whole(parts: &[&Stored]) -> Scope {
    let left_out = |part: &&Stored| (part.module.clone(), part.left_out().map(|it| it.id()).collect());
    let modules = parts.iter().map(|part| part.module.clone()).collect();
    Scope { modules, is_whole: true, left_out: parts.iter().map(left_out).collect(), ..Scope::default() }
}

fn baseline(parts: &[&Stored]) -> Baseline {
    Baseline::of(&combine("", parts))
}

/// Each remark's first line with its line numbers and properties, after a `!` if it fails. The option `since` holds the
/// changes. Remarks on the baseline's own state are left out.
fn remarks_in(scope: &Scope, before: Option<&Baseline>, parts: &[&Stored], options: &[(&str, &str)]) -> Vec<String> {
    let given = [("baseline", "b.json")].iter().chain(options).map(|(name, text)| (name.to_string(), text.to_string()));
    let options = Options::parse(&[&given.collect()]).unwrap();
    let changes: Option<Changes> = options.since.as_ref().map(|since| {
        let (path, line) = since.split_once(':').unwrap();
        let lines = line.split(',').map(|it| it.parse::<u32>().unwrap()).map(|line| line..line + 1);
        serde_json::from_value(serde_json::json!({ path: Vec::from_iter(lines) })).unwrap()
    });
    let assessor = Assessor {
        parts: parts.iter().map(|part| (*part, &options)).collect(),
        options: &options,
        scope,
        baseline: before,
        changes: changes.as_ref(),
        has_changed_settings: options.since.as_deref() == Some("pom.xml:1"),
    };
    let told = |remark: propcov_model::Remark| {
        let lines = String::from_iter(remark.lines.iter().map(|at| format!(" :{}", at.line)));
        let names = String::from_iter(remark.properties.iter().map(|it| format!(" {}", it.name)));
        format!("{}{}{lines}{names}", if remark.fails { "!" } else { "" }, remark.text.lines().next().unwrap())
    };
    let all = assessor.assess(&combine("", parts)).unwrap().remarks.into_iter().map(told);
    all.filter(|it| !it.ends_with("records that") && !it.ends_with("though another covers it")).collect()
}

fn remarks(before: Option<&Baseline>, now: &Stored, options: &[(&str, &str)]) -> Vec<String> {
    remarks_in(&whole(&[now]), before, &[now], options)
}

fn change(before: &str, now: &str) -> Vec<String> {
    remarks(Some(&baseline(&[&fees(before)])), &fees(now), &[])
}

fn figures(covered: u32, missed: u32) -> Baseline {
    let entry = serde_json::json!({ "lines": Counter { covered, missed } });
    serde_json::from_value(serde_json::json!({ "modules": { "m": { "p.T#a(I)Z": entry } } })).unwrap()
}

#[test]
fn the_last_matching_override_sets_the_minimum() {
    let under = |minimum| remarks(None, &fees("f: | +a | +b | -c"), &[("minimum", minimum)]);
    assert!(under("66%").is_empty() && under("*=95, T*=60, 90").is_empty());
    assert_eq!(under("10, T=0, a=66.7"), ["!T#a covers 2 of 3 reachable lines (66.6%), under the minimum of 66.7%"]);
    assert!(remarks(None, &fees("f:"), &[("minimum", "100")]).is_empty());
    assert!(["101", "NaN", "82,5", "Hex*"].into_iter().all(|text| crate::options::Minimum::parse(text).is_err()));
}

#[test]
fn a_change_that_misses_nothing_new_passes() {
    for (what, now) in [
        ("fewer covered lines", "fee: | +if (n > 1000) { | -int extra = n / 100; | -return 10 + extra;"),
        ("a missed line removed", "fee: | +if (n > 1000) { | -return 10 + n / 100; | +return 10;"),
        ("missed lines rewritten", "fee: | +if (n > 1000) { | -log(); | -throw big(); | +return 10;"),
        ("a variable renamed", "fee: | +if (sum > 1000) { | -int x = sum / 100; | -return 10 + x; | +return 10;"),
        ("a line wrapped", "fee: | +if (n > 1000) { | -int extra = | -n / 100; | -return 10 + extra; | +return 10;"),
        (
            "the branches swapped",
            "fee: | +if (n <= 1000) { | +return 10; | -int extra = n / 100; | -return 10 + extra;",
        ),
        ("an edit below a new line", "fee: | +if (n > 1000) { | +log(); | -int extra = n / 200; | +return 10;"),
        ("a method renamed and edited", "charge: | +if (n > 1000) { | -int x = 1; | -return x; | +return 10;"),
        ("a class renamed and edited", "Tax#fee: | +if (n > 1000) { | -int x = Tax.X; | -return x; | +return 10;"),
        ("moved to a lambda", "fee: | +run(() -> { | lambda$fee$3: | +if (n > 1000) { | -int extra = n / 100;"),
        (
            "moved to a class",
            "fee: | +Tax.of(n); | Tax#of: | +if (big) { | -int extra = n / 100; | -return 10 + extra;",
        ),
    ] {
        assert_eq!(change(FEES, now), [""; 0], "{what}");
    }
}

#[test]
fn a_new_miss_is_named_whatever_the_share() {
    assert_eq!(change(ALL_FEES, FEES), [LOST]);
    assert_eq!(change(FEES, ALL_FEES), ["The suite covers 2 lines that the baseline misses :3 :4"]);
    let uncovered = |line| [format!("!No property covers 1 new or changed line :{line} T#a")];
    assert_eq!(change(FEES, &format!("{FEES} | tax: | +a(); | +b(); | +c(); | -d();")), uncovered(10));
    assert_eq!(change(FEES, &FEES.replace("-int", "-log(); | -int")), uncovered(3));
    let traded =
        change("f: | +if (a) | -return 0; | +if (b) | +return 0;", "f: | +if (a) | +return 0; | +if (b) | -return 0;");
    let better = "The suite covers 1 line that the baseline misses :3";
    assert_eq!(traded, ["!1 line is no longer covered by 1 property :5 T#a", better]);
    let hidden = change("f: | +if (a) | -old(); | +if (b) | +kept();", "f: | +if (a) | +if (b) | -kept();");
    assert_eq!(hidden, ["!1 line is no longer covered by 1 property, after a change to the main code :4 T#a"]);
}

const DOOR: &str = "pin: | ++n++; | ++if (n >= 3) { | -+lock();";
const WARNING_DOOR: &str = "pin: | +++n++; | +++if (n == 2) { | --+warn(); | +++if (n >= 3) { | -++lock();";

fn door(now: &Stored, options: &[(&str, &str)]) -> Vec<String> {
    let mut told = remarks(Some(&baseline(&[&suite("ab", DOOR)])), now, options);
    told.retain(|it| !it.ends_with("is new since the baseline"));
    told
}

#[test]
fn a_new_line_needs_one_property_and_is_told_once() {
    let options = [("since", "Fees.java:3,4"), ("minimum", "100")];
    let untested = suite("abc", &WARNING_DOOR.replace("--+", "---"));
    let told = "!No property covers 1 new or changed line :4 T#a T#b T#c";
    assert_eq!([door(&suite("abc", WARNING_DOOR), &[]), door(&suite("abc", WARNING_DOOR), &options)], [[""; 0]; 2]);
    assert_eq!(door(&untested, &[]), [told]);
    let under = "!The suite covers 1 of 2 changed lines (50.0%), under the minimum of 100% T#a T#b T#c";
    assert_eq!([door(&untested, &options), remarks(None, &untested, &options)], [[under, told]; 2]);
    let twin = "pin: | ++n++; | ++if (n == 2) { | +-lock(); | ++if (n >= 3) { | -+lock();";
    assert_eq!(door(&suite("ab", twin), &[]), [""; 0]);
}

#[test]
fn a_lost_line_fails_whoever_else_covers_it_and_names_what_changed() {
    let before = baseline(&[&suite("abc", "pin: | +++if (n >= 3) { | +++lock();")]);
    let told = |names, condition: &str| {
        remarks(Some(&before), &suite(names, &format!("pin: | +++if ({condition}) {{ | --+lock();")), &[])
    };
    let lost = |cause: &str| [format!("!1 line is no longer covered by 2 properties{cause} :3 T#a T#b")];
    assert_eq!(told("ABc", "n >= 3"), lost(", after a change to the tests"));
    assert_eq!(told("abC", "n == 3"), lost(", after a change to the main code"));
    assert_eq!(told("Abc", "n == 3"), lost(", after changes to the main code and the tests"));
    assert_eq!(told("abc", "n>=3"), lost(""));
}

#[test]
fn old_code_that_comes_within_reach_passes_and_code_that_leaves_it_is_told() {
    let shapes =
        |names, triangle: &str| suite(names, &format!("area: | ++box(); | Triangle#area: | {triangle}half();"));
    let told = |before, now| remarks(Some(&baseline(&[&shapes("ab", before)])), &now, &[]);
    assert_eq!(told("~~", shapes("Ab", "-~")), [""; 0]);
    let narrowed = "!1 line is no longer covered by 1 property, after a change to the tests :4 T#a";
    assert_eq!(told("++", shapes("Ab", "~+")), [narrowed]);
    assert_eq!(told("++", shapes("ab", "~+")), [""; 0]);
    let left = "1 line is no longer within the reach of 1 property, and covered by no other :4 T#a";
    assert_eq!(told("+~", shapes("ab", "~~")), [left]);
}

#[test]
fn twins_that_are_renamed_are_not_taken_for_each_other() {
    let twins =
        |a: &str, b: &str| format!("{a}#size: | ++return n; | {b}#size: | +-return n; | {b}#half: | +-return n;");
    let before = baseline(&[&suite("ab", &twins("Two", "Three"))]);
    for (a, b) in [("moved.Two", "moved.Three"), ("A", "B"), ("B", "A"), ("Pair", "Triple")] {
        assert_eq!(remarks(Some(&before), &suite("ab", &twins(a, b)), &[]), [""; 0], "{a}");
    }
}

#[test]
fn a_namesake_that_tests_other_code_is_a_new_property() {
    let old = module("m", &["p.MapTest#a"], "Map#add: | +a(); | +b(); | Pair#of: | +c(); | Tree#add: | ~d();");
    let new = module("m", &["p.TreeTest#a"], "Map#add: | ~a(); | ~b(); | Pair#of: | -c(); | Tree#add: | +d();");
    let mut before = serde_json::from_str::<serde_json::Value>(&baseline(&[&old]).to_json().unwrap()).unwrap();
    before["modules"]["m"]["p.MapTest#a(I)Z"]["calls"] = "Map#add".into();
    assert_eq!(
        remarks(Some(&serde_json::from_value(before).unwrap()), &new, &[]),
        ["p.MapTest#a(I)Z passed in the baseline, and no longer runs", "TreeTest#a is new since the baseline"]
    );
}

#[test]
fn the_first_property_of_a_module_may_miss_its_old_lines() {
    let first = module("n", &["q.U#u"], "old: | ~a(); | ~b(); | tax: | +if (n > 9) { | -return 1;");
    let old = module("m", &["p.T#a"], "old: | +a(); | +b();");
    let parts = [&first, &old];
    let mut told = remarks_in(&whole(&parts), Some(&baseline(&[&old])), &parts, &[]);
    told.retain(|it| it.starts_with('!'));
    assert_eq!(told, [""; 0]);
}

#[test]
fn new_code_out_of_reach_is_listed_and_fails_only_on_request() {
    let before = baseline(&[&fees(&format!("{FEES} | old: | ~a(); | ~b();"))]);
    let now = fees(&format!("{FEES} | renamed: | ~a(); | ~b(); | left: | ~return 3 / n;"));
    let told = "No property can reach 1 new or changed line of Fees.left(int) :10";
    assert_eq!(remarks(Some(&before), &now, &[]), [told]);
    let asked = ("failOnUnreached", "true");
    assert_eq!(remarks(Some(&before), &now, &[asked]), [format!("!{told}")]);
    assert_eq!(remarks(None, &now, &[asked, ("since", "Fees.java:10")]), [format!("!{told}")]);
    assert_eq!(remarks(None, &now, &[asked]), ["!propcov.failOnUnreached cannot tell which code is new"]);
}

#[test]
fn a_run_of_some_properties_leaves_a_new_line_to_those_that_ran_its_method() {
    let mut some = suite("a", "pin: | +n++; | +if (n == 2) { | -warn(); | +if (n >= 3) { | -lock();");
    assert!(door(&some, &[])[0].starts_with("!No property covers"));
    some.unselected.push(property("p.T#b"));
    let left = "No property of this run covers 1 new or changed line, but one that is left out of it may :4 T#a";
    assert_eq!(door(&some, &[]), [left]);

    let updated = baseline(&[&suite("ab", DOOR)]).updated(&some.report, &whole(&[&some]));
    let narrowed = suite("ab", "pin: | ++n++; | ++if (n == 2) { | --warn(); | ++if (n >= 3) { | --lock();");
    assert_eq!(remarks(Some(&updated), &narrowed, &[]), ["!1 line is no longer covered by 1 property :6 T#b"]);
}

#[test]
fn a_baseline_of_format_1_holds_its_properties_until_an_update_replaces_it() {
    let entries = r#"{"p.T#a(I)Z": {"calls": "Fees#pin", "missed": {"p.Fees#pin": {"if (n >= 3) {": ["lock();"]}}},
        "p.T#b(I)Z": {"calls": "Fees#pin"}}"#;
    let old: Baseline = serde_json::from_str(&format!(r#"{{"modules": {{"m": {entries}}}}}"#)).unwrap();
    let (same, narrowed) = (suite("ab", DOOR), suite("ab", &DOOR.replace("-+", "--")));
    assert_eq!(remarks(Some(&old), &same, &[]), [""; 0]);
    assert_eq!(remarks(Some(&old), &narrowed, &[]), ["!1 line is newly missed by 1 property :4 T#b"]);
    let since = |marked: &str| remarks(Some(&old), &suite("abc", marked), &[("since", "Fees.java:3,4")]).remove(0);
    assert_eq!(since(WARNING_DOOR), "T#c is new since the baseline");
    assert!(since(&WARNING_DOOR.replace("--+", "---")).starts_with("!No property covers 1 new or changed line :4"));
    assert_eq!(old.updated(&same.report, &whole(&[&same])), baseline(&[&same]));

    let mut some = suite("a", "pin: | +n++; | +if (n >= 3) { | -lock();");
    some.unselected.push(property("p.T#b"));
    let mixed = old.updated(&some.report, &whole(&[&some]));
    assert_eq!(remarks(Some(&mixed), &narrowed, &[]), ["!1 line is no longer covered by 1 property :4 T#b"]);
}

#[test]
fn a_limit_on_pseudo_tested_methods_needs_a_replay() {
    let told = |mutation| {
        let mut part = fees(FEES);
        part.report.properties[0].mutation = mutation;
        remarks(None, &part, &[("maxPseudoTested", "0")])
    };
    let error = ["!propcov.maxPseudoTested cannot be checked: no property of m met a mutant"];
    let left_out = Judged { left_out: Some("it is flaky".into()), ..Judged::default() };
    assert_eq!([told(None), told(Some(left_out))], [error; 2]);
    assert!(told(Some(Judged::default())).is_empty());
}

#[test]
fn without_sources_lines_are_counted_by_method() {
    let blind = |marked| {
        let mut part = fees(marked);
        part.report.code.files.clear();
        part
    };
    let before = baseline(&[&blind(FEES)]);
    assert!(remarks(Some(&before), &blind(FEES), &[]).is_empty());
    assert!(remarks(Some(&before), &blind("fee: | +a | -b | -c | -d"), &[])[0].ends_with("1 property :5 T#a"));
    let longer = remarks(Some(&before), &blind("fee: | +a | -b | -c | -d | +e"), &[]);
    assert_eq!(longer, ["!No property covers 1 new or changed line :5 T#a"]);
}

#[test]
fn the_file_does_not_change_when_lines_or_methods_move() {
    let (one, two) = ("f: | +if (a) | -x(); | lambda$f$0: | -y();", "g: | -z();");
    let moved = format!("// note | {two} |   | {}", one.replace("$0", "$7").replace("if (a)", "if   (a)"));
    let [first, second] = [format!("{one} | {two}"), moved].map(|it| baseline(&[&fees(&it)]).to_json().unwrap());
    assert_eq!(first, second);
    // Files that users have committed hold these checksums, so they must never change.
    let file = r#"{
  "format": 2,
  "modules": {
    "m": {
      "p.T#a(I)Z": {"covers":1,"calls":"Fees#f","test":"same","tag":"ddLF15"}
    }
  },
  "uncovered": {
    "p.Fees#f": {"":["y();"],"if (a)":["x();"]},
    "p.Fees#g": {"":["z();"]}
  },
  "code": {
    "p": "ddLF15;El5vXDg:B,mYT6fZ rYMGeWH"
  }
}
"#;
    assert_eq!(first, file);
}

#[test]
fn a_report_of_figures_fails_only_more_missed_lines() {
    assert!(remarks(Some(&figures(200, 2)), &fees(FEES), &[]).is_empty());
    assert_eq!(
        remarks(Some(&figures(4, 0)), &fees(FEES), &[]),
        ["!T#a covers 2 of 4 reachable lines (50.0%), and in the baseline 4 of 4 reachable lines (100.0%)"]
    );
    assert_eq!(remarks(Some(&figures(0, 0)), &fees(FEES), &[]), ["T#a is new since the baseline"]);
}

#[test]
fn a_rename_is_followed_only_where_it_is_clear() {
    let before = baseline(&[&module("m", &["p.T#a", "p.T#kept"], ALL_FEES)]);
    let after =
        |names: &[&str], marked| remarks(Some(&before), &module("m", &[&["p.T#kept"], names].concat(), marked), &[]);
    for name in ["p.T#b", "q.T#a", "p.U#a", "p.U#b"] {
        assert!(after(&[name], ALL_FEES)[0].contains(" in the baseline") && after(&[name], ALL_FEES).len() == 1);
        assert_eq!(after(&[name], FEES).iter().filter(|it| it.contains("by 2 properties")).count(), 1, "{name}");
    }
    let lost = "p.T#a(I)Z passed in the baseline, and no longer runs";
    assert_eq!(after(&["p.T#b", "p.T#c"], ALL_FEES)[0], lost);
    assert_eq!(after(&["p.T#b"], "tax: | +return 1;")[0], lost);
    assert!(remarks(Some(&figures(4, 0)), &module("m", &["p.T#b"], FEES), &[])[0].starts_with("!T#b covers 2 of 4"));
}

#[test]
fn a_lost_property_fails_only_under_strict() {
    let both = || module("m", &["p.T#a", "p.T#b"], FEES);
    let (before, mut disabled, mut gutted, mut filtered) = (baseline(&[&both()]), both(), both(), fees(FEES));
    disabled.report.properties[1].execution.status = Status::Skipped;
    disabled.report.properties[1].coverage = Default::default();
    gutted.report.properties[1].coverage = Default::default();
    for (now, loss) in [(fees(FEES), "runs"), (disabled, "runs"), (gutted, "reaches code that counts")] {
        let warning = format!("p.T#b(I)Z passed in the baseline, and no longer {loss}");
        assert_eq!(remarks(Some(&before), &now, &[("strict", "true")]), [format!("!{warning}")]);
        assert_eq!(remarks(Some(&before), &now, &[]), [warning]);
    }
    filtered.in_other_shards.push(property("p.T#b"));
    assert!(remarks(Some(&before), &filtered, &[("strict", "true")]).is_empty());
    let nothing = remarks(None, &fees("f:"), &[("strict", "true"), ("minimum", "1")]);
    assert!(nothing[0].starts_with("!Nothing was measured"));
}

#[test]
fn a_baseline_that_fits_nothing_is_an_error_in_a_whole_build() {
    let (other, renamed) = (module("other", &["q.U#u"], "g: | +x"), module("core", &["p.T#a"], FEES));
    let before = baseline(&[&fees(FEES), &other]);
    let first = |parts: &[&Stored]| remarks_in(&whole(parts), Some(&before), parts, &[]).remove(0);
    let moved = "No property of core is in the baseline b.json, which has them in the module m";
    assert_eq!(first(&[&renamed, &other]), format!("!{moved}"));
    assert!(first(&[&module("m", &[], "")]).starts_with("!All properties of the baseline b.json are gone"));
    assert!(first(&[&module("x", &["x.X#x"], "h: | +x")]).starts_with("!No property of the build is in the baseline"));
    assert_eq!(remarks(Some(&Baseline::default()), &other, &[])[0], "!The baseline b.json holds no property");

    let partial = |part| remarks_in(&Scope { is_whole: false, ..whole(&[part]) }, Some(&before), &[part], &[]);
    assert_eq!(partial(&renamed)[0], moved);
    assert!(partial(&other).is_empty());
}

#[test]
fn a_glob_must_match_somewhere_in_the_build() {
    let (mut first, mut second) = (fees(FEES), module("n", &[], ""));
    second.unselected.push(property("q.U#u"));
    for (part, idle) in [(&mut first, ["q.*", "x.*"]), (&mut second, ["p.*", "x.*"])] {
        part.scoring.includes = ["p.*", "q.*", "x.*"].map(String::from).into();
        part.idle_includes = idle.map(String::from).into();
    }
    let parts = [&first, &second];
    let told = |scope| remarks_in(&scope, None, &parts, &[("minimum", "U#*=90, V#*=90")]);
    let idle = [
        "In propcov.includes, `x.*` matches no main class",
        "In propcov.minimum, `V#*` matches no property; nearest: T#a, U#u",
    ];
    assert_eq!(told(whole(&parts)), idle.map(|it| format!("!{it}")));
    assert_eq!(told(Scope { is_whole: false, ..whole(&parts) }), idle);
    assert!(told(Scope { is_whole: false, is_pending: true, ..whole(&parts) }).is_empty());
}

#[test]
fn since_spares_only_what_no_change_is_near() {
    let before = baseline(&[&fees(ALL_FEES)]);
    let fails = |baseline, since| {
        let options = [("since", since), ("minimum", if baseline { "" } else { "90" })];
        remarks(baseline.then_some(&before), &fees(FEES), &options).iter().any(|it| it.starts_with('!'))
    };
    let changes = ["Test.java:6", "Fees.java:3", "Fees.java:1", "pom.xml:1", "Test.java:9", "Other.java:3"];
    assert_eq!(changes.map(|since| fails(true, since)), [true, true, true, true, false, false]);
    assert_eq!(changes.map(|since| fails(false, since)), [true, true, false, false, false, false]);
}

#[test]
fn an_update_keeps_what_had_no_chance_to_run() {
    let old = baseline(&[
        &module("m", &["T#ran", "T#deleted", "T#filtered", "T#notRun"], FEES),
        &module("n", &["U#u"], FEES),
    ]);
    let mut now = module("m", &["T#notRun", "T#ran"], ALL_FEES);
    now.report.properties[0].execution.status = Status::NotRun;
    now.unselected.push(property("T#filtered"));
    let ids = |is_whole| {
        let updated = old.updated(&now.report, &Scope { is_whole, ..whole(&[&now]) });
        let mark = |(key, entry)| format!("{}{}", crate::names::name_of_id(key), if entry { "" } else { "*" });
        Vec::from_iter(updated.entries().map(|(key, it)| mark((key.1, Some((key, it)) == old.get(key)))))
    };
    assert_eq!(ids(true), ["T#filtered", "T#notRun", "T#ran*"]);
    assert_eq!(ids(false), ["T#filtered", "T#notRun", "T#ran*", "U#u"]);
    let accepted = remarks(Some(&baseline(&[&fees(ALL_FEES)])), &fees(FEES), &[("updateBaseline", "true")]);
    assert_eq!(accepted, [&LOST[1..]]);
    assert!(remarks(Some(&Baseline::default()), &fees(FEES), &[("updateBaseline", "true")]).is_empty());
}

#[test]
fn the_entry_of_a_whole_spec_is_held_against_its_tests_together() {
    let spec = |tests: &[(&str, &str)]| {
        let mut all = module("m", &[], tests[0].1);
        for (name, marked) in tests {
            let mut result = fees(marked).report.properties.remove(0);
            (result.property.method, result.property.descriptor) = (name.to_string(), "()V".into());
            result.property.runner = Some("kotest".into());
            all.report.properties.push(result);
        }
        all
    };
    let before = baseline(&[&spec(&[("<init>", "f: | +a | +b | -c")])]);
    let now = |second| spec(&[("adds (slowly)", "f: | +a | -b | -c"), ("takes", second)]);
    let strict = [("strict", "true")];
    assert!(remarks(Some(&before), &now("f: | -a | +b | -c"), &strict).is_empty());
    let worse = now("f: | +a | -b | -c");
    assert_eq!(remarks(Some(&before), &worse, &strict), ["!1 line is no longer covered by 1 property :3 T#<init>"]);

    let mut scope = whole(&[&worse]);
    let updated = before.updated(&worse.report, &scope);
    assert_eq!(Vec::from_iter(updated.entries().map(|((_, id), _)| id)), ["p.T#adds (slowly)()V", "p.T#takes()V"]);
    scope.left_out.insert("m".into(), ["p.T#pours()V".to_owned()].into());
    assert!(remarks_in(&scope, Some(&before), &[&worse], &strict).is_empty());
}
