//! What a run really ran, read from its own reports, so that unequal work is noticed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use serde::Deserialize;

use crate::Result;

/// The class of each run of each test. Surefire may leave out a class's package, so tests are compared without it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ran(BTreeMap<Test, Vec<String>>);

/// The simple name of a class, and a method's name. Overloads share one.
type Test = (String, String);

#[derive(Debug, Deserialize)]
pub(crate) struct Phase {
    pub name: String,
    pub millis: f64,
}

#[derive(Deserialize)]
struct Report {
    properties: Vec<Property>,
    #[serde(default)]
    phases: Vec<Phase>,
}

#[derive(Deserialize)]
struct Property {
    id: String,
    status: String,
}

impl Ran {
    pub(crate) fn of_propcov(report: &Path) -> Result<(Ran, Vec<Phase>)> {
        let json = fs::read(report).map_err(|error| format!("cannot read {}: {error}", report.display()))?;
        let report: Report = serde_json::from_slice(&json)?;
        let mut ran = Ran::default();
        for property in report.properties.iter().filter(|it| it.status != "skipped" && it.status != "not-run") {
            let (class, method) = property.id.split_once('#').ok_or("an id in report.json has no method")?;
            ran.add(class, method);
        }
        Ok((ran, report.phases))
    }

    pub(crate) fn add_surefire(&mut self, xml: &[u8]) -> Result<()> {
        let mut reader = quick_xml::Reader::from_reader(xml);
        let mut open = None;
        loop {
            match reader.read_event()? {
                Event::Empty(tag) if tag.name().as_ref() == "testcase" => self.add_case(&tag)?,
                Event::Start(tag) if tag.name().as_ref() == "testcase" => open = Some(tag),
                Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == "skipped" => open = None,
                Event::End(tag) if tag.name().as_ref() == "testcase" => {
                    open.take().map_or(Ok(()), |case| self.add_case(&case))?
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn add_case(&mut self, case: &BytesStart) -> Result<()> {
        let text = |name: &str| -> Result<String> {
            let value = case.try_get_attribute(name)?.map(|attribute| attribute.value).unwrap_or_default();
            Ok(value.into_owned())
        };
        self.add(&text("classname")?, &text("name")?);
        Ok(())
    }

    fn add(&mut self, class: &str, method: &str) {
        let name = method.split(['(', '{', '[']).next().unwrap_or(method);
        // jqwik shows an underscore as a space.
        let simple = class.rsplit(['.', '$']).next().unwrap_or(class).replace(' ', "_");
        self.0.entry((simple, name.replace(' ', "_"))).or_default().push(class.to_owned());
    }

    pub(crate) fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// What ran more often here than in `other`.
    fn beyond<'a>(&'a self, other: &'a Ran) -> impl Iterator<Item = &'a Test> {
        self.0.iter().filter(|(test, runs)| other.0.get(test).map_or(0, Vec::len) < runs.len()).map(|(test, _)| test)
    }

    /// A `-Dtest` for these. Surefire's method filter fails on some classes, so it is used only for those of which
    /// a run of whole classes, `trial`, ran too much.
    pub(crate) fn surefire_filter(&self, trial: &Ran) -> String {
        let mixed: BTreeSet<_> = trial.beyond(self).map(|(class, _)| class).collect();
        let mut patterns = BTreeSet::new();
        for ((simple, method), classes) in &self.0 {
            let method = if mixed.contains(simple) { format!("#{method}") } else { String::new() };
            patterns.extend(classes.iter().map(|class| format!("{class}{method}")));
        }
        Vec::from_iter(patterns).join(",")
    }

    /// The number and some names of the tests that ran here and not in `other`, if there are any.
    pub(crate) fn excess(&self, other: &Ran) -> Option<String> {
        let names: Vec<_> = self.beyond(other).map(|(class, method)| format!("{class}#{method}")).collect();
        (!names.is_empty()).then(|| format!("({}): {}", names.len(), names[..names.len().min(5)].join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extra_test_is_named_and_narrows_the_filter_of_its_class_alone() {
        let mut expected = Ran::default();
        expected.add("a.One", "holds(I)Z");
        expected.add("a.Two", "holds(I)V");
        let mut trial = Ran::default();
        let xml = r#"<testsuite>
            <testcase name="holds(int)" classname="One"/>
            <testcase name="off" classname="a.One"><skipped/></testcase>
            <testcase name="holds" classname="a.Two"><system-out>text</system-out></testcase>
            <testcase name="example" classname="a.Two"/>
        </testsuite>"#;
        trial.add_surefire(xml.as_bytes()).unwrap();
        assert_eq!((trial.excess(&expected).unwrap(), expected.excess(&trial)), ("(1): Two#example".into(), None));
        assert_eq!(expected.surefire_filter(&trial), "a.One,a.Two#holds");
    }
}
