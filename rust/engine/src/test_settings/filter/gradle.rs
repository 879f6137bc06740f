//! The filters of a Gradle `Test` task.

use propcov_syntax::Pattern;

use super::{Candidate, class_file};
use crate::names::simple_name;
use crate::request::TaskFilter;

#[derive(Debug)]
pub(crate) struct GradleFilter(Vec<Stage>);

/// One list of patterns that a test has to get past.
#[derive(Debug)]
struct Stage {
    setting: &'static str,
    subject: Subject,
    /// Whether a test must match one of them, or none.
    wanted: bool,
    patterns: Vec<(String, Pattern)>,
}

#[derive(Clone, Copy, Debug)]
enum Subject {
    ClassFile,
    TestName,
}

impl GradleFilter {
    pub(crate) fn new(filter: &TaskFilter) -> Result<Self, String> {
        let stages = [
            ("include", Subject::ClassFile, true, &filter.includes),
            ("exclude", Subject::ClassFile, false, &filter.excludes),
            ("includeTestsMatching", Subject::TestName, true, &filter.include_tests),
            ("excludeTestsMatching", Subject::TestName, false, &filter.exclude_tests),
            ("--tests", Subject::TestName, true, &filter.command_line_tests),
        ];
        let stages = stages.into_iter().filter(|stage| !stage.3.is_empty()).map(|(setting, subject, wanted, texts)| {
            let compile = match subject {
                Subject::ClassFile => Pattern::ant,
                Subject::TestName => Pattern::glob,
            };
            let patterns =
                texts.iter().map(|text| Ok((text.clone(), compile(text)?))).collect::<Result<_, String>>()?;
            Ok(Stage { setting, subject, wanted, patterns })
        });
        stages.collect::<Result<_, _>>().map(GradleFilter)
    }

    pub(super) fn is_selection(&self) -> bool {
        self.0.iter().any(|stage| stage.setting == "--tests")
    }

    pub(super) fn objection(&self, candidate: Candidate) -> Option<String> {
        let stage = self.0.iter().find(|stage| stage.matches(candidate) != stage.wanted)?;
        let patterns: Vec<&str> = stage.patterns.iter().map(|(text, _)| text.as_str()).collect();
        Some(format!("the build does not run it: the test task has {} {}", stage.setting, patterns.join(", ")))
    }
}

impl Stage {
    fn matches(&self, candidate: Candidate) -> bool {
        let matches = |(text, pattern): &(String, Pattern), class: &str| match self.subject {
            Subject::ClassFile => {
                // Gradle does not enter a folder that is excluded. To include one says nothing of what is in it.
                let file = class_file(class);
                let folders = file.match_indices('/').map(|(end, _)| &file[..end]).filter(|_| !self.wanted);
                folders.chain([&*file]).any(|path| pattern.matches(path))
            }
            Subject::TestName => {
                let class = if text.starts_with(char::is_uppercase) { simple_name(class) } else { class };
                pattern.matches(class) || pattern.matches(&format!("{class}.{}", candidate.property.method))
            }
        };
        candidate.classes().any(|class| self.patterns.iter().any(|pattern| matches(pattern, class)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::property;

    fn runs(filter: serde_json::Value) -> bool {
        let filter = GradleFilter::new(&serde_json::from_value(filter).unwrap()).unwrap();
        filter.objection(Candidate { property: &property("com.acme.Hex$Group#pads"), runs_with_outer: true }).is_none()
    }

    #[test]
    fn a_test_has_to_pass_every_list() {
        use serde_json::json;
        assert!(runs(json!({})));
        assert!(runs(json!({"includes": ["com/acme/**"], "excludes": ["**/Slow*"]})));
        assert!(runs(json!({"includeTests": ["Hex"], "commandLineTests": ["*.pads"]})));
        assert!(runs(json!({"includeTests": ["com.acme.Hex$Group.pads"]})));
        assert!(!runs(json!({"includes": ["Hex.class"]})));
        assert!(!runs(json!({"includes": ["com/acme"]})));
        assert!(["com", "**/acme", "com/a*"].iter().all(|folder| !runs(json!({"excludes": [folder]}))));
        assert!(runs(json!({"excludes": ["acme", "com/ac"]})));
        assert!(!runs(json!({"excludes": ["**/Hex.class"]})));
        assert!(!runs(json!({"includeTests": ["acme.Hex"]})));
        assert!(!runs(json!({"includeTests": ["Hex"], "commandLineTests": ["Other"]})));
        assert!(!runs(json!({"excludeTests": ["*pads"]})));
    }
}
