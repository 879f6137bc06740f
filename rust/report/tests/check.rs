//! What `summary.md`, the overview and SARIF say of the check.

use propcov_model::Report;
use propcov_report::Format;
use serde_json::{Value, json};

fn written(check: Value, gaps: u32, format: Format, file: &str) -> String {
    let gap = |line: u32| {
        let (at, behind) = (json!({ "file": "a/Hex.java", "line": line }), json!({ "a/Hex.java": [line] }));
        json!({ "at": at, "method": "a.Hex#pad()V", "kind": "branch", "outcome": "", "behind": behind })
    };
    let node = json!({ "method": "a.T#p", "lines": { "covered": 0, "missed": 0 }, "ran": true });
    let report = json!({
        "check": check,
        "properties": [{
            "module": "m",
            "property": { "class": "a.T", "method": "p" },
            "execution": { "status": "passed" },
            "coverage": { "gaps": Value::from_iter((1..=gaps).map(gap)), "graph": { "nodes": [node] } },
        }],
        "code": {
            "files": { "a/Hex.java": { "path": "src/Hex.java", "text": "if (a < b)\n" } },
            "methods": { "a.T#p": { "file": "a/T.java", "line": 7 } },
        },
    });
    let folder = tempfile::tempdir().unwrap();
    let report: Report = serde_json::from_str(&report.to_string()).unwrap();
    propcov_report::write(&report, &[format], folder.path()).unwrap();
    std::fs::read_to_string(folder.path().join(file)).unwrap()
}

fn failed(changed_test: Value) -> Value {
    let lines = json!([{ "file": "a/Hex.java", "line": 1 }]);
    let worse = json!({ "kind": "worse", "fails": true, "text": "T#p misses <b>", "lines": lines,
        "module": "m", "property": "a.T#p", "changedTest": changed_test });
    json!({ "judged": 1, "baseline": "b.json", "remarks": [worse, { "kind": "better", "text": "Q reaches more" }] })
}

#[test]
fn the_summary_and_the_overview_give_the_verdict_and_both_directions() {
    let markdown = written(failed(Value::Null), 0, Format::Markdown, "summary.md");
    let expected = "### The check failed\n\nIt judged 1 property. Against the baseline b.json: 1 worse, 0 new and uncovered, 1 better, 0 lost.\n\n\
                    **Why it failed**\n\n- `T#p` misses `<b>`<br>`Hex.java:1` `if (a < b)`\n\n**Better**\n\n- Q reaches more\n";
    assert!(markdown.contains(expected), "{markdown}");
    let page = written(failed(Value::Null), 0, Format::Html, "index.html");
    for text in
        ["<h2>The check failed</h2>", "1 worse, 0 new and uncovered, 1 better", "Hex.java:1</a>", "Q reaches more"]
    {
        assert!(page.contains(text) && !page.contains("misses <b>"), "{text} in {page}");
    }
    for (check, verdict) in [(json!({ "judged": 1 }), "check passed"), (json!({}), "check measured nothing")] {
        assert!(written(check, 0, Format::Markdown, "summary.md").contains(verdict));
    }
    assert!(!written(Value::Null, 0, Format::Markdown, "summary.md").contains("check"));
}

#[test]
fn sarif_stands_in_the_test_for_a_failed_check_and_has_no_more_results_than_github_shows() {
    let results = |check, gaps| {
        let log: Value = serde_json::from_str(&written(check, gaps, Format::Sarif, "propcov.sarif")).unwrap();
        log["runs"][0]["results"].as_array().unwrap().clone()
    };
    let place = |list: &Value| {
        let at = &list[0]["physicalLocation"];
        format!("{}:{}", at["artifactLocation"]["uri"].as_str().unwrap(), at["region"]["startLine"])
    };
    let places = |result: &Value| [place(&result["locations"]), place(&result["relatedLocations"])];
    let unreached = json!({ "kind": "unreached", "lines": [{ "file": "a/Hex.java", "line": 1 }] });
    let capped = results(json!({ "remarks": vec![unreached; 5_001] }), 0);
    assert_eq!((capped.len(), &capped[0]["ruleId"]), (5_000, &json!("unreached-new-code")));
    let many = results(failed(Value::Null), 1);
    assert_eq!(
        [places(&many[0]), places(&many[1])],
        [["a/T.java:7", "src/Hex.java:1"], ["src/Hex.java:1", "a/T.java:7"]]
    );
    assert_eq!(places(&results(failed(json!(["test/Gen.java", 3])), 0)[0])[0], "test/Gen.java:3");
}
