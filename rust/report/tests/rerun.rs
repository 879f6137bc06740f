//! What `report.json` and `summary.md` give a reader who edits and runs again: ids, progress and entry points.

use propcov_model::Report;
use propcov_report::Format;
use serde_json::{Value, json};

/// `report.json` and `summary.md`.
fn written(report: Value, last: Option<&Value>) -> (Value, String) {
    let (folder, report) = (tempfile::tempdir().unwrap(), serde_json::from_value::<Report>(report).unwrap());
    let last_run = last.map(|last| serde_json::from_value(last.clone()).unwrap());
    propcov_report::write(&Report { last_run, ..report }, &[Format::Markdown], folder.path()).unwrap();
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    (serde_json::from_str(&read("report.json")).unwrap(), read("summary.md"))
}

/// Each line that starts with `-` is missed, behind a gap at the line above.
fn marked(source: &str, more: Value) -> Value {
    let (mut lines, mut gaps) = (json!({}), Vec::new());
    for (number, line) in (1..).zip(source.lines()).filter(|(_, line)| !line.is_empty()) {
        lines[number.to_string()] = json!({ "state": if line.starts_with('-') { "missed" } else { "covered" } });
        let (at, behind) = (json!({ "file": "A.java", "line": number - 1 }), json!({ "A.java": [number] }));
        let gap = json!({ "at": at, "method": "A#f()V", "kind": "branch", "outcome": "never true", "behind": behind });
        gaps.extend(line.starts_with('-').then_some(gap));
    }
    let mut property = json!({
        "module": "m",
        "property": { "class": "T", "method": "p", "framework": "jqwik" },
        "execution": { "status": "passed" },
        "coverage": { "files": { "A.java": lines }, "gaps": gaps },
    });
    property.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    json!({ "properties": [property], "code": { "files": { "A.java": { "path": "src/A.java", "text": source } } } })
}

#[test]
fn ids_outlast_moved_lines_and_tell_twins_apart() {
    let ids = |source| {
        let (index, _) = written(marked(source, Value::Null), None);
        Vec::from_iter(index["findings"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()))
    };
    let both = ids("if (a)\n-x\nif (a)\n-y\n");
    assert_ne!(both[0], both[1]);
    assert_eq!(ids("\n\nif(a) // note\n-x\nb\nif (a)\n-y\n"), both);
    assert_eq!(ids("if (a)\nx\nif (a)\n-y\n"), both[1..]);
}

#[test]
fn the_summary_starts_with_what_changed_and_claims_no_failure_as_mended() {
    let first_line = |before, now| {
        let summary = written(now, Some(&written(before, None).0)).1;
        summary.lines().nth(2).unwrap().to_owned()
    };
    let plain = |source| marked(source, Value::Null);
    assert_eq!(
        first_line(plain("if (a)\n-x\nif (b)\n-y\n"), plain("if (a)\nx\nif (b)\ny\nif (c)\n-z\n")),
        "Since the last run: closes 2 findings, covers 3 more lines, 1 new."
    );
    assert_eq!(
        first_line(plain("if (a)\nx\n"), plain("if (a)\n-x\n")),
        "Since the last run: covers 1 fewer line, 1 new finding."
    );
    let found = marked("x\n", json!({ "exploration": { "failures": [{ "failure": "boom" }] } }));
    assert_eq!(
        first_line(found, plain("x\n")),
        "Since the last run: no longer shows 1 failure that a search had found."
    );
    let failed = marked("x\n", json!({ "execution": { "status": "failed" } }));
    assert_eq!(first_line(failed, plain("x\n")), "Since the last run: closes 1 finding.");
}

#[test]
fn entry_points_rank_by_the_decisions_behind_them() {
    let (mut methods, mut shapes) = (json!({}), json!({}));
    let all: [(&str, u32, &[&str]); 7] = [
        ("setAll", 0, &[]),
        ("equals", 9, &[]),
        ("serve", 0, &["parse", "hidden"]),
        ("parse", 2, &["hidden"]),
        ("hidden", 3, &[]),
        ("ping", 1, &["pong"]),
        ("pong", 1, &["ping"]),
    ];
    for (line, (name, decisions, calls)) in (1..).zip(all) {
        let key = |name: &str| format!("A#{name}()V");
        methods[key(name)] = json!({ "file": "A.java", "line": line, "lines": [line] });
        let calls = Vec::from_iter(calls.iter().copied().map(key));
        shapes[key(name)] = json!({ "decisions": decisions, "calls": calls, "isHidden": name == "hidden" });
    }
    let (index, summary) = written(json!({ "code": { "methods": methods, "shapes": shapes } }), None);
    let points = index["unreached"]["entryPoints"].as_array().unwrap().iter();
    let told = Vec::from_iter(points.map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["decisions"])));
    assert_eq!(told, ["A.serve() 5", "A.ping() 2", "A.equals() 9"]);
    assert!(
        summary.contains("7 lines in 1 class.")
            && summary.contains("`A.serve()` at `A.java:3`: 5 decisions in 3 lines")
    );
}
