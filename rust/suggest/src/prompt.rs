//! Writes the prompts. One never passes its size, and the project's rules are never cut.
//! A change to what they say needs a new version.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use propcov_model::{Code, Exploration, FileKey, Gap, PropertyResult, SourceFile};

use crate::excerpt::{Excerpt, fit, size};
use crate::java::tokens;
use crate::judge::{Kind, Refusal};
use crate::record::by_file;
use crate::{Framework, Result, Target, read_text, short_method, shortened, simple_name};

pub(crate) const GENERATION: &str = "generate-2";
pub(crate) const REPAIR: &str = "repair-2";
/// In characters. The instructions, and rules that take all of their quarter, leave a third of it for the rest.
pub const SMALLEST_PROMPT: usize = 4000;
const CONTRACT: &str = include_str!("../prompts/contract-2.txt");
const MOST_FILES_OF_A_KIND: usize = 4;

/// Empty if the project has none.
pub(crate) fn rules(root: &Path, prompt_size: usize) -> Result<String> {
    let file = root.join(".propcov").join("rules.md");
    let rules = if file.exists() { read_text(&file)?.trim().to_owned() } else { String::new() };
    if size(&rules) > prompt_size / 4 {
        return Err(format!(
            "{} has {} characters, which is more than a quarter of a prompt\nhelp: shorten it, or raise \
             propcov.llm.promptSize to {}",
            file.display(),
            size(&rules),
            size(&rules) * 4
        ));
    }
    Ok(rules)
}

/// All that is known of one target.
pub(crate) struct Brief<'a> {
    pub target: &'a Target<'a>,
    pub code: &'a Code,
    /// The gap's property after a search.
    pub searched: Option<&'a PropertyResult>,
    /// The qualified name for the new class.
    pub class: &'a str,
    pub rules: &'a str,
    pub size: usize,
}

impl Brief<'_> {
    pub(crate) fn generation(&self) -> String {
        self.prompt(include_str!("../prompts/generate-2.txt"), Vec::new())
    }

    /// `source` is the latest class that the model has written, if any.
    pub(crate) fn repair(&self, source: Option<&str>, refusal: &Refusal) -> String {
        let opening = format!("{}{}\n", include_str!("../prompts/repair-2.txt"), advice(refusal.kind));
        let input = refusal.counterexample.as_ref().map(|values| format!("Input: {}", values.join(", ")));
        let why: Vec<&str> = [Some(&refusal.reason), input.as_ref(), refusal.evidence.as_ref()]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let mut excerpts = vec![Excerpt::new("Why it was refused", &why.join("\n"), [], 8)];
        excerpts.extend(source.map(|source| Excerpt::new("Your class", source, [], 30)));
        self.prompt(&opening, excerpts)
    }

    fn prompt(&self, opening: &str, last: Vec<Excerpt>) -> String {
        let mut excerpts = vec![Excerpt::new("The task", &self.task(), [], 30)];
        excerpts.extend(self.main_sources());
        excerpts.extend(self.test_sources());
        excerpts.push(Excerpt::new("Libraries on the class path", &self.target.place.libraries.join("\n"), [], 1));
        excerpts.push(Excerpt::new("The form of your class. Its property is only an example", &self.form(), [], 30));
        excerpts.extend(last);
        let rules =
            if self.rules.is_empty() { String::new() } else { format!("\n# The project's rules\n{}\n", self.rules) };
        let closing = format!("{rules}\n# Your answer\n{CONTRACT}{}", self.reminder());
        format!("{opening}{}{closing}", fit(&excerpts, self.size.saturating_sub(size(opening) + size(&closing))))
    }

    /// That of the gap's property, or else the module's first.
    fn framework(&self) -> Option<&Framework> {
        let Target { place, gap, .. } = self.target;
        let is_used = |it: &&Framework| gap.is_some_and(|(result, _)| result.property.framework == it.name);
        place.frameworks.iter().find(is_used).or(place.frameworks.first())
    }

    /// Told in words alone, a small model puts the annotations in the wrong places and imports what is not there.
    fn form(&self) -> String {
        let form = match self.framework().is_none_or(|it| it.name == "jqwik") {
            true => include_str!("../prompts/form-jqwik-2.txt"),
            false => include_str!("../prompts/form-quickcheck-2.txt"),
        };
        let package = self.class.rsplit_once('.').map(|(package, _)| format!("package {package};\n\n"));
        package.unwrap_or_default() + &form.replace("CLASS", simple_name(self.class))
    }

    /// After the sources, a small model has forgotten which property the task was about, and copies them all.
    fn reminder(&self) -> String {
        let Some((result, gap)) = self.target.gap else { return String::new() };
        let (method, outcome) = (&result.property.method, shortened(&gap.outcome, 200));
        let witnesses = self
            .search(gap)
            .into_iter()
            .flat_map(|(search, at)| search.witnesses.iter().filter(move |it| it.gap == Some(at)));
        let wider = witnesses.flat_map(|it| &it.input.departures).find_map(|it| it.wider.as_ref());
        let hint = wider.map(|it| format!(" It needs at least {}.", shortened(it, 100))).unwrap_or_default();
        format!(
            "Write only a new version of the property {method}. In the old one, {outcome}. Change its generator so that this is no longer so, and keep its check.{hint}\n"
        )
    }

    fn task(&self) -> String {
        let Target { place, gap, class, lines } = self.target;
        let mut facts = vec![format!("Write the class {}, in Java {}.", self.class, place.release)];
        if let Some(framework) = self.framework() {
            let version = framework.version.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
            facts.push(format!("Use {}{version}.", framework.name));
        }
        let numbers = |lines: &[u32]| lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        let listed: Vec<_> = by_file(lines).iter().map(|(file, lines)| format!("{file} {}", numbers(lines))).collect();
        facts.push(format!("Targeted lines, marked with > below: {}.", shortened(&listed.join("; "), 300)));
        match gap {
            Some((result, gap)) => facts.extend(self.gap_facts(result, gap)),
            None => facts.push(format!("They are in {class}, and no property runs them. Find what must hold of it.")),
        }
        facts.join("\n")
    }

    /// What the search found, and the gap's position in it.
    fn search(&self, gap: &Gap) -> Option<(&Exploration, usize)> {
        let searched = self.searched?;
        let at = searched.coverage.gaps.iter().position(|it| it.at == gap.at && it.kind == gap.kind)?;
        Some((searched.exploration.as_ref()?, at))
    }

    fn gap_facts(&self, result: &PropertyResult, gap: &Gap) -> Vec<String> {
        let (property, tries) = (&result.property, result.execution.tries);
        let name = format!("{}#{}", simple_name(&property.class), property.method);
        let mut facts = vec![
            format!("The property {name} could reach them, but its generators are too narrow."),
            format!("In its {tries} tries, at {}:{}, {}.", gap.at.file, gap.at.line, gap.outcome),
        ];
        let calls = path(self.code, result, gap).into_iter().map(|(method, _, line)| {
            let method = short_method(method);
            line.map_or(method.to_owned(), |line| format!("{method} (line {line})"))
        });
        facts.push(format!("The calls that lead there: {}", calls.collect::<Vec<_>>().join(" -> ")));

        if let Some((search, at)) = self.search(gap) {
            facts.extend(
                search
                    .observed
                    .get(at)
                    .into_iter()
                    .flatten()
                    .map(propcov_report::comparison)
                    .map(|seen| format!("Values seen there: {seen}.")),
            );
            for witness in search.witnesses.iter().filter(|witness| witness.gap == Some(at)).take(3) {
                let (place, input) = (&witness.at, &witness.input);
                facts.push(format!("An input that gets past {}:{}: {}.", place.file, place.line, input.summary));
                facts.push(format!("  As arguments of {name}: {}", input.arguments.join(", ")));
                facts.extend(
                    input
                        .departures
                        .iter()
                        .map(|it| format!("  The old generator cannot make it: {}. Yours must.", it.text)),
                );
                let failure = input.failure.as_ref().and_then(|failure| failure.lines().next());
                facts.extend(failure.map(|it| format!("  The property fails on it: {it}. Keep such inputs unless the code is plainly not meant for them.")));
            }
        }
        facts.push(format!("Check at least what {name} checks, on inputs that get past that line."));
        facts
    }

    /// The files with targeted lines, and then those on the way to them.
    fn main_sources(&self) -> Vec<Excerpt> {
        let mut focus: BTreeMap<&FileKey, (usize, BTreeSet<u32>)> = BTreeMap::new();
        for at in &self.target.lines {
            let (targeted, lines) = focus.entry(&at.file).or_default();
            *targeted += 1;
            lines.insert(at.line);
        }
        for (_, file, line) in self.target.gap.iter().flat_map(|(result, gap)| path(self.code, result, gap)) {
            if let Some(file) = file.filter(|file| !self.target.place.tests.contains_key(*file)) {
                focus.entry(file).or_default().1.extend(line);
            }
        }
        let is_blocking = |file: &FileKey| self.target.gap.is_some_and(|(_, gap)| gap.at.file == *file);
        let mut files: Vec<_> = focus.into_iter().collect();
        files.sort_by_key(|(file, (targeted, _))| std::cmp::Reverse((is_blocking(file), *targeted)));
        let excerpt = |(rank, (file, (_, lines))): (usize, (&FileKey, (usize, BTreeSet<u32>)))| {
            let numbered = (1..).zip(self.code.files.get(file)?.text.as_ref()?.lines()).map(|(line, text)| {
                let is_targeted = self.target.lines.contains(&propcov_model::Location { file: file.clone(), line });
                format!("{}{line:4} {text}\n", if is_targeted { '>' } else { ' ' })
            });
            let weight = if rank == 0 { 12 } else { 3 };
            Some(Excerpt::new(&format!("Code under test: {file}"), &numbered.collect::<String>(), lines, weight))
        };
        files.into_iter().take(2 * MOST_FILES_OF_A_KIND).enumerate().filter_map(excerpt).collect()
    }

    /// The property, the test classes that it names, and then others that show how the project writes tests.
    fn test_sources(&self) -> Vec<Excerpt> {
        let text = |file: &'_ SourceFile| file.text.clone().unwrap_or_default();
        let mut others: BTreeMap<&FileKey, String> =
            self.target.place.tests.iter().map(|it| (it.0, text(it.1))).collect();
        let mut excerpts = Vec::new();
        let method =
            self.target.gap.and_then(|(result, _)| self.code.methods.get(&result.coverage.graph.nodes.first()?.method));
        if let Some((file, line)) = method.and_then(|method| Some((method.file.as_ref()?, method.line)))
            && let Some(source) = others.remove(file).or_else(|| self.code.files.get(file).map(text))
        {
            let providers = (1..).zip(source.lines()).filter(|(_, line)| line.contains("@Provide")).map(|it| it.0 + 2);
            let title = format!("The property and its generators: {file}");
            excerpts.push(Excerpt::new(&title, &source, line.into_iter().chain(providers), 8));
            let words: BTreeSet<&str> = tokens(&source).into_iter().collect();
            let mut named: Vec<&FileKey> = others.keys().copied().filter(|file| words.contains(stem(file))).collect();
            named.sort_by_key(|file| !others[file].contains("Generator") && !others[file].contains("Arbitrar"));
            for (file, source) in named.into_iter().take(MOST_FILES_OF_A_KIND).filter_map(|it| others.remove_entry(it))
            {
                excerpts.push(Excerpt::new(
                    &format!("Test code that it uses: {file}"),
                    &source,
                    after_notice(&source),
                    3,
                ));
            }
        }
        let folder = self.class.rsplit_once('.').map(|(package, _)| package.replace('.', "/")).unwrap_or_default();
        let subject = self.target.subject();
        let nearness = |(file, source): &(&FileKey, String)| {
            let in_package = file.rsplit_once('/').map_or("", |it| it.0) == folder;
            2 * u8::from(source.contains(subject)) + 2 * u8::from(source.contains("@Property")) + u8::from(in_package)
        };
        let mut nearby: Vec<_> = others.into_iter().filter(|it| nearness(it) > 0).collect();
        nearby.sort_by_cached_key(|it| std::cmp::Reverse(nearness(it)));
        for (file, source) in nearby.into_iter().take(2) {
            excerpts.push(Excerpt::new(&format!("A test nearby: {file}"), &source, after_notice(&source), 2));
        }
        excerpts
    }
}

fn stem(file: &str) -> &str {
    file.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
}

/// The first line that opens a block, so that a licence does not take the room.
fn after_notice(source: &str) -> Option<u32> {
    (1..).zip(source.lines()).find(|(_, line)| line.trim_end().ends_with('{')).map(|(number, _)| number)
}

/// Each method from the property to the gap, with its file and the line at which the way goes on.
fn path<'a>(
    code: &'a Code,
    result: &'a PropertyResult,
    gap: &'a Gap,
) -> Vec<(&'a str, Option<&'a FileKey>, Option<u32>)> {
    let graph = &result.coverage.graph;
    let calls = graph.nodes.iter().position(|node| node.method == gap.method).map(|node| graph.path_to(node));
    let steps = calls.into_iter().flatten().map(|call| {
        let method = &graph.nodes[call.from as usize].method;
        (method.as_str(), code.methods.get(method).and_then(|method| method.file.as_ref()), call.line)
    });
    steps.chain([(gap.method.as_str(), Some(&gap.at.file), Some(gap.at.line))]).collect()
}

fn advice(kind: Kind) -> &'static str {
    match kind {
        Kind::Blocked => "Touch no file outside a new temporary folder, open no connection, and start no process.",
        Kind::NoClass => "Give a Java class, and nothing else.",
        Kind::CutOff => "Write less: one property, and no comments or explanation.",
        Kind::NameTaken => "Use the name that the task gives, and declare no class that the project has.",
        Kind::CompileError => {
            "Check the imports, checked exceptions, and that you call only what the sources and libraries have."
        }
        Kind::NotDiscovered => "Use the name, annotations and runner that the task gives, and disable nothing.",
        Kind::Exception => {
            "Mend the generator or the set-up, so that inputs are valid. Do not catch the exception to hide it."
        }
        Kind::TimedOut => "Make each try cheaper, and wait for nothing.",
        Kind::Crashed => "Do not end the JVM or exhaust its memory.",
        Kind::NoGain => "Change the generators, so that many inputs get to the targeted lines.",
        Kind::NoAssertion => "In the property that reaches the targeted lines, assert the results of the calls.",
        Kind::BreaksSuite => "Leave no static state, system property or file changed.",
        Kind::PossibleBug => unreachable!("a possible bug is never repaired"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::tests::project;

    #[test]
    fn the_smallest_prompt_keeps_the_task_the_targeted_line_and_all_rules() {
        let (report, places) = project();
        let target = &crate::choose(&report, &places, None, true).unwrap()[0];
        let rules = &"r".repeat(SMALLEST_PROMPT / 4);
        let brief = Brief { target, code: &report.code, searched: None, class: "a.T", rules, size: SMALLEST_PROMPT };
        let refusal = Refusal::new(Kind::CompileError, "it does not compile").with("error\n".repeat(900));
        for prompt in [brief.generation(), brief.repair(Some(&"class T {}\n".repeat(900)), &refusal)] {
            assert!(size(&prompt) <= SMALLEST_PROMPT);
            for part in ["n > 9 was never true", "class T {\n  @Property", ">   5 int x", rules, CONTRACT] {
                assert!(prompt.contains(part), "no {part} in {prompt}");
            }
        }
    }

    #[test]
    fn rules_that_would_be_cut_are_refused() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(rules(root.path(), 40).unwrap(), "");
        std::fs::create_dir(root.path().join(".propcov")).unwrap();
        std::fs::write(root.path().join(".propcov/rules.md"), "\u{feff}Be brief.\r\n").unwrap();
        assert_eq!(rules(root.path(), 40).unwrap(), "Be brief.");
        assert!(rules(root.path(), 20).unwrap_err().contains("promptSize to 36"));
    }
}
