//! A baseline may have one entry for a whole Kotest spec, `Spec#<init>`. It is held against what the spec's properties
//! cover together, since it does not say which of them covered what.

use std::collections::BTreeMap;

use propcov_model::{Counter, Property, PropertyResult, State, Status};

/// The class whose whole spec an id names.
pub(super) fn spec_of(id: &str) -> Option<&str> {
    id.strip_suffix("#<init>()V")
}

/// The id that a test's spec has as one property.
pub(super) fn whole_id(test: &Property) -> Option<String> {
    test.is_part_of_spec().then(|| format!("{}#<init>()V", test.class))
}

/// The result that the tests would have had as one property. It has passed if any of them has.
pub(crate) fn joined(tests: &[&PropertyResult]) -> Option<PropertyResult> {
    let mut passed = tests.iter().filter(|test| test.execution.status == Status::Passed);
    let mut whole = (*passed.next().or(tests.first())?).clone();
    whole.property = Property { method: "<init>".into(), descriptor: "()V".into(), ..whole.property };
    whole.test_sum = None;
    let own = &mut whole.coverage;
    for coverage in passed.map(|test| &test.coverage) {
        for (file, lines) in &coverage.files {
            let known: &mut BTreeMap<_, _> = own.files.entry(file.clone()).or_default();
            for (number, line) in lines {
                if known.get(number).is_none_or(|known| line.state < known.state) {
                    known.insert(*number, line.clone());
                }
            }
        }
        for (path, ranges) in &coverage.test_code {
            own.test_code.entry(path.clone()).or_default().extend(ranges);
        }
    }
    let count = |state| own.files.values().flat_map(BTreeMap::values).filter(|line| line.state == state).count() as u32;
    own.lines = Counter { covered: count(State::Covered), missed: count(State::Missed) };
    Some(whole)
}
