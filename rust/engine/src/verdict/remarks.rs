//! Makes the check's remarks.

use propcov_model::{Counter, Involved, PropertyResult, Remark, RemarkKind};

use super::suite::{Place, location};
use crate::changes::Changes;
use crate::names::short_name;

/// With `since`, a remark also says where the test code of each of its properties has changed.
#[derive(Clone, Copy)]
pub(super) struct Remarks<'a>(pub Option<&'a Changes>);

impl Remarks<'_> {
    /// `predicate` follows the property's name.
    pub(super) fn on_property(self, kind: RemarkKind, result: &PropertyResult, predicate: &str) -> Remark {
        let text = format!("{} {predicate}", short_name(&result.property));
        Remark { properties: Vec::new(), ..self.on_lines(kind, text, [], [result]) }
    }

    /// The properties are listed under the lines.
    pub(super) fn on_lines<'p>(
        self,
        kind: RemarkKind,
        text: String,
        lines: impl IntoIterator<Item = Place<'p>>,
        results: impl IntoIterator<Item = &'p PropertyResult>,
    ) -> Remark {
        let involved = |result: &PropertyResult| Involved {
            module: result.module.clone(),
            id: result.property.id(),
            name: short_name(&result.property),
            changed_test: self.0.and_then(|changes| changes.in_test(&result.coverage)),
        };
        let properties = Vec::from_iter(results.into_iter().map(involved));
        Remark {
            kind,
            text,
            module: properties.first().map(|it| it.module.clone()),
            property: properties.first().map(|it| it.id.clone()),
            changed_test: properties.first().and_then(|it| it.changed_test.clone()),
            lines: lines.into_iter().map(location).collect(),
            properties,
            ..Remark::default()
        }
    }
}

/// `1 line` or `2 lines`. The noun may have words in front of it.
pub(super) fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None => format!("{number} {noun}s"),
    }
}

/// Rounded down, so that a figure under a threshold never reads as equal to it.
pub(super) fn share(lines: Counter, kind: &str) -> String {
    let tenths = u64::from(lines.covered) * 1000 / u64::from(lines.total().max(1));
    format!("{} of {} {kind} lines ({}.{}%)", lines.covered, lines.total(), tenths / 10, tenths % 10)
}
