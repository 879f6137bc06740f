//! The overview's findings: the best few of those that lead, then those that are not proved, and last
//! those that ask nothing of the user.

use askama::Template;
use propcov_model::{Location, Verdict};

use super::Site;
use super::parts::{Badge, Link, line_anchor, place};
use crate::finding_words::{Words, label, meaning, proved, tally, words};
use crate::names::split_file;
use crate::text::{self, one_line};
use crate::view::findings::{Case, Finding, Kind, Standing};

const FIRST: usize = 5;
/// Of each of the folded lists. `report.json` has all.
const MOST: usize = 500;
const MOST_RUNS: usize = 40;
const MOST_FILES: usize = 5;
const MOST_PROPERTIES: usize = 8;

#[derive(Template)]
#[template(path = "findings.html", whitespace = "minimize")]
pub(super) struct Findings<'a> {
    site: &'a Site<'a>,
    first: &'a [Finding<'a>],
    more: &'a [Finding<'a>],
    unproved: &'a [Finding<'a>],
    folded: &'a [Finding<'a>],
}

impl<'a> Findings<'a> {
    pub(super) fn new(site: &'a Site<'a>) -> Self {
        let all = &site.view.findings;
        let (due, folded) = all.split_at(all.partition_point(|finding| finding.standing < Standing::Folded));
        let (shown, unproved) = due.split_at(due.partition_point(Finding::is_shown));
        let (first, more) = shown.split_at(FIRST.min(shown.len()));
        Findings { site, first, more, unproved, folded }
    }

    fn tally(&self, findings: &[Finding]) -> String {
        tally(findings)
    }

    fn words(&self, finding: &Finding) -> Words {
        words(self.site.view, finding)
    }

    /// The verdicts that occur.
    fn verdicts(&self) -> std::collections::BTreeSet<Verdict> {
        self.site.view.findings.iter().map(|finding| finding.verdict).collect()
    }

    /// A gap opens on its property's page, which shows what ran around it.
    fn place(&self, finding: &Finding) -> Link {
        let (case, Location { file, line }) = (&finding.cases[0], &finding.at);
        let page = format!("properties/{}.html{}", self.site.view.entries[case.entry].stem, line_anchor(file, *line));
        let href = if finding.kind == Kind::Gap { Some(page) } else { self.site.file_href(file, Some(*line)) };
        Link { text: place(file, *line), href }
    }

    fn line(&self, at: &Location) -> Link {
        Link { text: place(&at.file, at.line), href: self.site.file_href(&at.file, Some(at.line)) }
    }

    fn properties(&self, finding: &Finding) -> Vec<Link> {
        let link = |case: &Case| {
            let entry = &self.site.view.entries[case.entry];
            let gap =
                case.gaps.first().filter(|_| finding.kind == Kind::Gap).map(|(index, _)| format!("#gap-{}", index + 1));
            let href = format!("properties/{}.html{}", entry.stem, gap.unwrap_or_default());
            Link { text: entry.name.clone(), href: Some(href) }
        };
        cut(finding.cases.iter().map(link).collect(), MOST_PROPERTIES)
    }

    fn uncovered(&self, finding: &Finding) -> Vec<(String, Vec<Link>)> {
        let mut files: Vec<_> = finding.uncovered.iter().collect();
        files.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
        let mut shown = Vec::from_iter(files.iter().take(MOST_FILES).map(|(file, lines)| {
            (one_line(split_file(file).1).into_owned(), runs(self.site, file, lines.iter().copied()))
        }));
        let rest = files.len() - shown.len();
        shown.extend((rest > 0).then(|| (format!("and {}", text::count(rest, "more file")), Vec::new())));
        shown
    }
}

/// Lines of a file, as links from the overview to its page: `84, 86–88`.
pub(super) fn runs(site: &Site, file: &str, lines: impl Iterator<Item = u32>) -> Vec<Link> {
    let link = |(first, last): (u32, u32)| Link {
        text: if first == last { first.to_string() } else { format!("{first}–{last}") },
        href: site.file_href(file, Some(first)),
    };
    cut(text::ranges(lines).into_iter().map(link).collect(), MOST_RUNS)
}

fn cut(mut links: Vec<Link>, most: usize) -> Vec<Link> {
    let rest = links.len().saturating_sub(most);
    links.truncate(most);
    links.extend((rest > 0).then(|| Link { text: format!("and {} more", text::number(rest)), href: None }));
    links
}
