//! `index.html`: the findings, then every property, then the code that needs a new property.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use propcov_model::{Counter, State, Status};

use super::Site;
use super::check::Section;
use super::findings::{Findings, runs};
use super::packed::filters;
use super::parts::{Link, Meter};
use super::terms::{Terms, term};
use crate::merged::count_lines;
use crate::names::split_file;
use crate::text::{self, one_line};
use crate::view::progress::{self, Progress};
use crate::view::unreached::{Class, EntryPoint, Unreached};
use crate::view::{Entry, View};

/// Of the properties that timed out or crashed, and of the methods that no property checks.
const MOST_NOTICES: usize = 5;
const MOST_ENTRY_POINTS: usize = 10;

#[derive(Template)]
#[template(path = "overview.html", whitespace = "minimize")]
pub(super) struct Page<'a> {
    site: &'a Site<'a>,
    view: &'a View<'a>,
    root: &'static str,
    lines: Counter,
    branches: Counter,
    /// The covered lines against all main lines.
    plain: Counter,
    entries: Vec<&'a Entry<'a>>,
    has_modules: bool,
    unreached: Unreached<'a>,
    files: Vec<FileRow>,
}

struct FileRow {
    link: Link,
    package: String,
    lines: Counter,
    /// Of the lines that no property covers.
    missed: Vec<Link>,
}

impl<'a> Page<'a> {
    pub(super) fn new(site: &'a Site<'a>) -> Self {
        let view = site.view;
        let lines = view.merged.lines();
        let all: usize = site.code_lines.values().map(BTreeSet::len).sum();
        let mut files: Vec<_> = (view.merged.files.iter())
            .map(|(key, lines)| {
                let (package, name) = split_file(key);
                let missed = lines.iter().filter(|(_, line)| line.state == State::Missed).map(|(number, _)| *number);
                let link =
                    Link { text: one_line(name).into_owned(), href: site.view.file_href(key, missed.clone().next()) };
                let (package, missed) = (one_line(package).replace('/', "."), runs(site, key, missed));
                FileRow { link, package, lines: count_lines(lines.values()), missed }
            })
            .collect();
        files.sort_by_key(|file| Reverse(file.lines.missed));
        Page {
            site,
            view,
            root: "",
            lines,
            branches: view.merged.branches(),
            plain: Counter { covered: lines.covered, missed: (all as u32).saturating_sub(lines.covered) },
            entries: view.worst_first(),
            has_modules: view.entries.windows(2).any(|pair| pair[0].result.module != pair[1].result.module),
            unreached: Unreached::of(view.report),
            files,
        }
    }

    /// `8 passed, 1 failed`
    fn statuses(&self) -> String {
        let mut counts = BTreeMap::new();
        for entry in &self.entries {
            let status = if entry.fails_in_search() { "failed in the search" } else { entry.status() };
            *counts.entry(status).or_insert(0) += 1;
        }
        counts.iter().map(|(status, count)| format!("{count} {status}")).collect::<Vec<_>>().join(", ")
    }

    /// How many of the missed lines belong to properties with a simplified analysis.
    fn simplified(&self) -> Option<String> {
        let missed = |entry: &&Entry| entry.coverage.lines.missed;
        let simplified = Vec::from_iter(self.entries.iter().copied().filter(|it| it.coverage.is_simplified()));
        let (own, all): (u32, u32) = (simplified.iter().map(missed).sum(), self.entries.iter().map(missed).sum());
        (own > 0).then(|| {
            format!(
                "{} of the {} in this table belong to {} with a simplified analysis, and may be out of reach.",
                text::number(own),
                text::count(all, "missed line"),
                text::count(simplified.len(), "property")
            )
        })
    }

    /// One that failed has a finding.
    fn cut_short(&self) -> Vec<&Entry<'a>> {
        let entries = self.entries.iter().filter(|it| it.has_failed() && it.execution.status != Status::Failed);
        entries.copied().take(MOST_NOTICES).collect()
    }

    /// What has changed since the last run, and what is kept from earlier ones.
    fn news(&self) -> Vec<String> {
        Progress::of(self.view).map(|it| it.sentence()).into_iter().chain(progress::kept(self.view)).collect()
    }

    fn link(&self, text: &str, file: &str, line: Option<u32>) -> Link {
        Link { text: one_line(text).into_owned(), href: self.site.view.file_href(file, line) }
    }

    fn entry_point(&self, point: &EntryPoint) -> Link {
        self.link(&point.name(), &point.at.file, Some(point.at.line))
    }

    fn class(&self, class: &Class) -> Link {
        self.link(class.name, class.file, class.lines.first().copied())
    }
}
