//! `junit.xml`: how each property ended, in the form that CI servers read. A suite is a test class.

use std::io::{self, Write};

use propcov_model::{PropertyResult, Report, Status};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::Error;
use crate::names::MethodName;
use crate::output::{Folder, Out};
use crate::text::{block, one_line};
use crate::view::{Entry, View};

pub(crate) fn write(view: &View, folder: &Folder) -> Result<(), Error> {
    folder.file("junit.xml", |out| {
        let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        group(&mut xml, "testsuites", &view.report.name, &view.entries, |xml| {
            let mut suites = view.entries.chunk_by(|a, b| {
                a.result.module == b.result.module && a.result.property.class == b.result.property.class
            });
            suites.try_for_each(|suite| {
                let class = &suite[0].result.property.class;
                group(xml, "testsuite", class, suite, |xml| {
                    let name = |entry: &Entry| MethodName::parse(&entry.result.property.id()).member();
                    suite.iter().try_for_each(|entry| case(xml, &name(entry), entry))
                })
            })
        })?;
        writeln!(out)
    })
}

/// One property as Surefire reports a class, in the two files of these names, but with no system properties.
pub fn write_as_surefire(result: PropertyResult, folder: &Folder, xml: &str, text: &str) -> Result<(), Error> {
    let report = Report { properties: vec![result], ..Report::default() };
    let entry = &View::new(&report).entries[0];
    folder.file(xml, |out| surefire_xml(out, entry))?;
    folder.file(text, |out| surefire_text(out, entry))
}

fn surefire_xml(out: &mut Out, entry: &Entry) -> io::Result<()> {
    let (mut xml, property) = (Writer::new_with_indent(&mut *out, ' ', 2), &entry.result.property);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suite = std::slice::from_ref(entry);
    group(&mut xml, "testsuite", &property.class, suite, |xml| case(xml, &property.method, entry))?;
    writeln!(out)
}

fn surefire_text(out: &mut Out, entry: &Entry) -> io::Result<()> {
    let (rule, class) = ("-".repeat(79), one_line(&entry.result.property.class));
    let [failures, errors, skipped] = ["failure", "error", "skipped"].map(|it| u8::from(verdict(entry) == Some(it)));
    writeln!(out, "{rule}\nTest set: {class}\n{rule}")?;
    write!(out, "Tests run: 1, Failures: {failures}, Errors: {errors}, Skipped: {skipped}, ")?;
    let mark = if entry.has_failed() { " <<< FAILURE!" } else { "" };
    writeln!(out, "Time elapsed: {} s{mark} - in {class}", seconds(entry.execution.millis))?;
    match verdict(entry) {
        Some(_) => writeln!(out, "{}\n{}", block(entry.cause().unwrap_or(entry.status())), block(&evidence(entry))),
        None => Ok(()),
    }
}

fn evidence(entry: &Entry) -> String {
    let execution = entry.execution;
    let arguments = execution.counterexample.as_ref().map(|it| format!("counterexample: ({})", it.join(", ")));
    let seed = execution.seed.as_ref().map(|seed| format!("seed: {seed}"));
    [arguments, seed, execution.stack_trace.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn verdict(entry: &Entry) -> Option<&'static str> {
    match entry.execution.status {
        _ if entry.result.kept.is_some() => Some("skipped"),
        Status::Passed => None,
        Status::Failed => Some("failure"),
        Status::TimedOut | Status::Crashed => Some("error"),
        Status::Skipped | Status::NotRun => Some("skipped"),
    }
}

fn seconds(millis: u64) -> String {
    format!("{}.{:03}", millis / 1000, millis % 1000)
}

fn group(
    xml: &mut Writer<&mut Out>,
    tag: &str,
    name: &str,
    entries: &[Entry],
    children: impl FnOnce(&mut Writer<&mut Out>) -> io::Result<()>,
) -> io::Result<()> {
    let count = |wanted| entries.iter().filter(|entry| verdict(entry) == Some(wanted)).count().to_string();
    let attributes = [
        ("name", one_line(name)),
        ("tests", entries.len().to_string().into()),
        ("failures", count("failure").into()),
        ("errors", count("error").into()),
        ("skipped", count("skipped").into()),
        ("time", seconds(entries.iter().map(|entry| entry.execution.millis).sum()).into()),
    ];
    xml.create_element(tag).with_attributes(attributes).write_inner_content(children).map(drop)
}

fn case(xml: &mut Writer<&mut Out>, name: &str, entry: &Entry) -> io::Result<()> {
    let (property, execution) = (&entry.result.property, entry.execution);
    let case = xml.create_element("testcase").with_attributes([
        ("name", one_line(name)),
        ("classname", one_line(&property.class)),
        ("time", seconds(execution.millis).into()),
    ]);
    let Some(verdict) = verdict(entry) else { return case.write_empty().map(drop) };
    case.write_inner_content(|xml| {
        let left_out = entry.result.kept.map(|_| "this run left it out");
        let message = ("message", one_line(left_out.or(entry.cause()).unwrap_or(entry.status())));
        let text = evidence(entry);
        xml.create_element(verdict).with_attribute(message).write_text_content(BytesText::new(&block(&text))).map(drop)
    })
    .map(drop)
}
