//! The result with what writers need beside it: names, file names, order and source lines. Worked out once, so
//! that all formats agree.

pub(crate) mod few_tries;
pub(crate) mod findings;
mod identity;
pub(crate) mod line_mutation;
pub(crate) mod mutation;
mod paths;
pub(crate) mod progress;
pub(crate) mod unreached;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use propcov_model::{CallKind, Coverage, Execution, Kept, Location, Method, PropertyResult, Remark, Report, Status};

use self::findings::{Finding, Standing};
use self::line_mutation::LineMutation;
use self::mutation::Mutation;
use self::paths::Paths;
use crate::merged::Reached;
use crate::names::{property_names, simple_class, split_file};
use crate::output::Stems;
use crate::scores::Scores;
use crate::text::{self, source_lines};

pub(crate) struct View<'a> {
    pub(crate) report: &'a Report,
    /// Sorted by module and id.
    pub(crate) entries: Vec<Entry<'a>>,
    /// Every file that the result names.
    pub(crate) files: BTreeMap<&'a str, File<'a>>,
    pub(crate) merged: Reached<'a>,
    pub(crate) mutation: Option<Mutation<'a>>,
    pub(crate) lines: LineMutation<'a>,
    /// Best first.
    pub(crate) findings: Vec<Finding<'a>>,
    ids: OnceLock<Vec<String>>,
}

pub(crate) struct Entry<'a> {
    pub(crate) result: &'a PropertyResult,
    pub(crate) coverage: &'a Coverage,
    pub(crate) execution: &'a Execution,
    /// Short, unique in the report, and on one line.
    pub(crate) name: String,
    pub(crate) stem: String,
    pub(crate) paths: Paths<'a>,
    scores: OnceLock<Scores>,
}

pub(crate) struct File<'a> {
    /// From the build's root, or else the file's key.
    pub(crate) path: &'a str,
    pub(crate) is_found: bool,
    pub(crate) stem: String,
    pub(crate) lines: Vec<&'a str>,
}

/// A method on a call path, and the place in it where the path goes on or ends.
pub(crate) struct Step<'a> {
    pub(crate) method: &'a str,
    pub(crate) file: Option<&'a str>,
    pub(crate) line: Option<u32>,
    /// How it calls the next method. `None` on the last step.
    pub(crate) call: Option<CallKind>,
    /// How many methods are left out between it and the next step.
    pub(crate) omitted: usize,
}

impl<'a> View<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let mut named: Vec<_> = report.properties.iter().zip(property_names(&report.properties)).collect();
        named.sort_by_cached_key(|(result, _)| (&result.module, result.property.id()));
        let mut stems = Stems::default();
        let entries: Vec<_> = named.into_iter().map(|(result, name)| Entry::new(result, name, &mut stems)).collect();

        let mut files = BTreeMap::new();
        let coverages = report.properties.iter().map(|result| &result.coverage);
        let reached = coverages
            .clone()
            .flat_map(|coverage| coverage.files.keys().chain(coverage.gaps.iter().map(|gap| &gap.at.file)));
        for key in report.code.files.keys().chain(reached) {
            files.entry(key.as_str()).or_insert_with(|| {
                let source = report.code.files.get(key);
                let path = source.and_then(|source| source.path.as_deref());
                File {
                    path: path.unwrap_or(key),
                    is_found: path.is_some(),
                    stem: stems.claim(split_file(key).1, key),
                    lines: source.and_then(|source| source.text.as_deref()).map(source_lines).unwrap_or_default(),
                }
            });
        }
        let merged = Reached::of(coverages);
        let (mutation, lines) = (Mutation::new(report, &entries), LineMutation::new(report, &entries));
        let view = View { report, mutation, lines, entries, files, merged, findings: Vec::new(), ids: OnceLock::new() };
        View { findings: findings::rank(&view), ..view }
    }

    /// The address of a file's page, from the report's folder.
    pub(crate) fn file_href(&self, file: &str, line: Option<u32>) -> Option<String> {
        let anchor = line.map(|line| format!("#L{line}")).unwrap_or_default();
        Some(format!("files/index.html?{}{anchor}", self.files.get(file)?.stem))
    }

    /// One for each finding.
    pub(crate) fn ids(&self) -> &[String] {
        self.ids.get_or_init(|| identity::ids(self))
    }

    pub(crate) fn subject_of(&self, remark: &Remark) -> Option<&Entry<'a>> {
        let key = (remark.module.as_ref()?, remark.property.clone()?);
        let at = self.entries.binary_search_by_key(&key, |entry| (&entry.result.module, entry.result.property.id()));
        at.ok().map(|at| &self.entries[at])
    }

    pub(crate) fn method(&self, key: &str) -> Option<&'a Method> {
        self.report.code.methods.get(key)
    }

    pub(crate) fn path(&self, file: &'a str) -> &'a str {
        self.files.get(file).map_or(file, |file| file.path)
    }

    /// From the build's root. `None` if the source was not found.
    pub(crate) fn found_path(&self, file: &str) -> Option<&'a str> {
        self.files.get(file).filter(|file| file.is_found).map(|file| file.path)
    }

    /// Without its indentation.
    pub(crate) fn source_line(&self, at: &Location) -> Option<&'a str> {
        Some(self.files.get(at.file.as_str())?.lines.get(at.line.checked_sub(1)? as usize)?.trim())
    }

    /// The line that names a property's method, where its parameters say what is generated.
    pub(crate) fn declaration(&self, entry: &Entry) -> Option<Location> {
        let first = entry.first_line(self.report)?;
        let lines = self.files.get(first.file.as_str()).map_or(&[][..], |file| &file.lines);
        let opening = format!(" {}(", entry.result.property.method);
        let above = lines.iter().take(first.line as usize).rposition(|line| line.contains(&opening));
        Some(Location { line: above.map_or(first.line, |index| index as u32 + 1), ..first })
    }

    /// Those that failed, and then each by the best finding that speaks of it. A low share alone is no fault, since a
    /// property may test one side of a rule. So the rest go by name, after those with nothing to measure.
    pub(crate) fn worst_first(&self) -> Vec<&Entry<'a>> {
        let mut best = vec![usize::MAX; self.entries.len()];
        for (rank, finding) in self.findings.iter().enumerate().rev() {
            if finding.is_shown() || (finding.standing == Standing::Follows && finding.weight > 0) {
                let blamed = if matches!(finding.kind, findings::Kind::Gap | findings::Kind::Mutant) {
                    &finding.cases[..1]
                } else {
                    finding.concerned()
                };
                blamed.iter().for_each(|case| best[case.entry] = rank);
            }
        }
        let mut entries: Vec<_> = self.entries.iter().zip(best).collect();
        entries.sort_by_key(|(entry, best)| (!entry.has_failed(), *best, entry.percent().is_some()));
        entries.into_iter().map(|(entry, _)| entry).collect()
    }

    /// A shortest path from the property to a line of a method. A surprise is its own first step.
    pub(crate) fn call_path(&self, entry: &Entry<'a>, method: &'a str, line: Option<u32>) -> Vec<Step<'a>> {
        let graph = &entry.coverage.graph;
        let step = |method: &'a str, line, call, omitted| Step {
            method,
            file: self.method(method).and_then(|method| method.file.as_deref()),
            line,
            call,
            omitted,
        };
        let calls = entry.paths.to(method).into_iter();
        let callers = calls
            .map(|(call, omitted)| step(&graph.nodes[call.from as usize].method, call.line, Some(call.kind), omitted));
        callers.chain([step(method, line, None, 0)]).collect()
    }
}

impl<'a> Entry<'a> {
    fn new(result: &'a PropertyResult, name: String, stems: &mut Stems) -> Self {
        let property = &result.property;
        let label = format!("{}.{}", simple_class(&property.class), property.method);
        Entry {
            result,
            coverage: &result.coverage,
            execution: &result.execution,
            name,
            stem: stems.claim(&label, &format!("{} {}", result.module, property.id())),
            paths: Paths::new(&result.coverage.graph),
            scores: OnceLock::new(),
        }
    }

    /// Of the property's own code.
    fn first_line(&self, report: &Report) -> Option<Location> {
        let method = report.code.methods.get(&self.coverage.graph.nodes.first()?.method)?;
        Some(Location { file: method.file.clone()?, line: method.line? })
    }

    pub(crate) fn scores(&self) -> &Scores {
        self.scores.get_or_init(|| Scores::of(&self.coverage.graph))
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.execution.status, Status::Failed | Status::TimedOut | Status::Crashed)
    }

    /// Whether it passed, and a search then found an input that fails it through the main code's fault.
    pub(crate) fn fails_in_search(&self) -> bool {
        !self.has_failed() && self.result.exploration.as_ref().is_some_and(|it| !it.failures.is_empty())
    }

    pub(crate) fn has_run(&self) -> bool {
        !matches!(self.execution.status, Status::Skipped | Status::NotRun)
    }

    pub(crate) fn status(&self) -> &'static str {
        text::status(self.execution.status)
    }

    /// For a result of an earlier run.
    pub(crate) fn kept(&self) -> Option<&'static str> {
        self.result.kept.map(|kept| if kept == Kept::Holds { "kept" } else { "kept, may be stale" })
    }

    /// Why it did not pass.
    pub(crate) fn cause(&self) -> Option<&'a str> {
        let obstacle = self.result.property.obstacle.as_deref().filter(|_| !self.has_run());
        self.execution.cause.as_deref().or(obstacle)
    }

    /// Reachable line coverage, if it ran and reaches anything.
    pub(crate) fn percent(&self) -> Option<String> {
        text::percent(self.coverage.lines).filter(|_| self.has_run())
    }
}
