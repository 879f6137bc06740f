//! Moves a property's earlier result to the lines of today's sources. What stood on a line that is gone is dropped.

use std::collections::BTreeMap;

use propcov_model::{Code, Counter, FileKey, Line, PropertyResult, State};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::shift::Shift;

/// For the files whose text has changed.
pub(super) struct Moves<'a> {
    pub shifts: BTreeMap<FileKey, Shift>,
    /// As it was.
    pub code: &'a Code,
}

impl Moves<'_> {
    pub(super) fn apply(&self, result: &mut PropertyResult) {
        if self.shifts.is_empty() {
            return;
        }
        let coverage = &mut result.coverage;
        self.by_line(&mut coverage.files);
        for gap in &mut coverage.gaps {
            self.in_lists(&mut gap.behind);
            if self.shifts.get(&gap.at.file).is_some_and(|shift| shift.line(gap.at.line).is_err()) {
                gap.behind.clear();
            }
        }
        if let Some(hits) = &mut coverage.hits {
            self.by_line(&mut hits.lines);
            hits.cases.iter_mut().for_each(|lines| self.in_lists(lines));
        }
        for call in &mut coverage.graph.edges {
            let caller = coverage.graph.nodes.get(call.from as usize).and_then(|it| self.code.methods.get(&it.method));
            if let Some(shift) = caller.and_then(|method| self.shifts.get(method.file.as_ref()?)) {
                call.line = call.line.map(|line| shift.near(line));
            }
        }
        for (file, shift) in &self.shifts {
            let spans = self.code.files.get(file).and_then(|it| coverage.test_code.get_mut(it.path.as_ref()?));
            spans.into_iter().flatten().for_each(|span| *span = shift.span(*span));
        }
        self.locations_in(coverage);
        self.locations_in(&mut result.exploration);
        tidy(result);
    }

    fn by_line<T>(&self, files: &mut BTreeMap<FileKey, BTreeMap<u32, T>>) {
        for (lines, shift) in files.iter_mut().filter_map(|(file, lines)| Some((lines, self.shifts.get(file)?))) {
            let moved = |(line, value)| Some((shift.line(line).ok()?, value));
            *lines = std::mem::take(lines).into_iter().filter_map(moved).collect();
        }
        files.retain(|_, lines| !lines.is_empty());
    }

    fn in_lists(&self, files: &mut BTreeMap<FileKey, Vec<u32>>) {
        for (lines, shift) in files.iter_mut().filter_map(|(file, lines)| Some((lines, self.shifts.get(file)?))) {
            *lines = lines.iter().filter_map(|line| shift.line(*line).ok()).collect();
        }
    }

    /// Goes through the stored form, in which every place has a `file` and a `line`, so that none is overlooked.
    fn locations_in<T: Serialize + DeserializeOwned>(&self, part: &mut T) {
        let mut json = serde_json::to_value(&*part).expect("a result can be stored");
        self.visit(&mut json);
        *part = serde_json::from_value(json).expect("only numbers have changed");
    }

    fn visit(&self, json: &mut Value) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(item)),
            Value::Object(members) => {
                let shift = members.get("file").and_then(|file| self.shifts.get(file.as_str()?));
                if let Some((shift, line)) = shift.zip(members.get("line").and_then(Value::as_u64)) {
                    members.insert("line".to_owned(), shift.near(line as u32).into());
                }
                members.values_mut().for_each(|member| self.visit(member));
            }
            _ => {}
        }
    }
}

/// After lines have gone or changed their state: counts them again, and drops the gaps that have none left.
pub(super) fn tidy(result: &mut PropertyResult) {
    let coverage = &mut result.coverage;
    (coverage.lines, coverage.branches) = (Counter::default(), Counter::default());
    let counts = |line: &&Line| matches!(line.state, State::Covered | State::Missed);
    for line in coverage.files.values().flat_map(BTreeMap::values).filter(counts) {
        coverage.lines.count(line.state == State::Covered);
        coverage.branches += line.branches();
    }
    for gap in &mut coverage.gaps {
        for (file, lines) in &mut gap.behind {
            let state = |line: &u32| Some(coverage.files.get(file)?.get(line)?.state);
            lines.retain(|line| state(line) == Some(State::Missed));
        }
        gap.behind.retain(|_, lines| !lines.is_empty());
    }
    if let Some(exploration) = &mut result.exploration {
        exploration.retain_gaps(&Vec::from_iter(coverage.gaps.iter().map(|gap| !gap.behind.is_empty())));
    }
    coverage.gaps.retain(|gap| !gap.behind.is_empty());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lines_gaps_and_finds_move_together_and_those_of_deleted_lines_go() {
        let at = |line: u32| json!({ "file": "A.java", "line": line });
        let gap = |line: u32| json!({ "at": at(line), "method": "", "kind": "branch", "outcome": "", "behind": { "A.java": [line + 1] } });
        let [covered, missed] = ["covered", "missed"].map(|state| json!({ "state": state }));
        let witness =
            json!({ "at": at(3), "gap": 1, "isBehind": false, "outcome": "", "input": { "thrownAt": at(4) } });
        let mut result: PropertyResult = serde_json::from_value(json!({
            "coverage": {
                "files": { "A.java": { "1": covered, "2": missed, "3": covered, "4": missed } },
                "gaps": [gap(1), gap(3)],
            },
            "exploration": { "witnesses": [witness] },
        }))
        .unwrap();
        let shifts = [("A.java".to_owned(), Shift::between("a\nb\nc\nd\n", "x\ny\na\nc\nd\n"))].into();
        Moves { shifts, code: &Code::default() }.apply(&mut result);

        let PropertyResult { coverage, exploration, .. } = result;
        assert_eq!(Vec::from_iter(coverage.files["A.java"].keys().copied()), [3, 4, 5]);
        assert_eq!((coverage.lines, coverage.gaps.len()), (Counter { covered: 2, missed: 1 }, 1));
        assert_eq!((coverage.gaps[0].at.line, &coverage.gaps[0].behind["A.java"]), (4, &vec![5]));
        let witness = exploration.unwrap().witnesses.remove(0);
        assert_eq!((witness.gap, witness.at.line, witness.input.thrown_at.unwrap().line), (Some(0), 4, 5));
    }
}
