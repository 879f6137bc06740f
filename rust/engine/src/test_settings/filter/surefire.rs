//! Surefire's and Failsafe's `includes`, `excludes` and `test`, which share one syntax.

use propcov_syntax::Pattern;

use super::{Candidate, class_file};
use crate::options::list;

#[derive(Debug)]
pub(crate) struct Plugin {
    pub name: &'static str,
    pub test_property: &'static str,
    default_includes: &'static str,
}

pub(crate) const SUREFIRE: Plugin = Plugin {
    name: "Surefire",
    test_property: "test",
    default_includes: "**/Test*.java, **/*Test.java, **/*Tests.java, **/*TestCase.java",
};
pub(crate) const FAILSAFE: Plugin = Plugin {
    name: "Failsafe",
    test_property: "it.test",
    default_includes: "**/IT*.java, **/*IT.java, **/*ITCase.java",
};
const DEFAULT_EXCLUDES: &str = "**/*$*";

#[derive(Debug)]
pub(crate) struct SurefireFilter {
    plugin: &'static Plugin,
    included: Vec<Rule>,
    excluded: Vec<Rule>,
    /// The setting that `included` came from, in words.
    source: String,
    /// Whether the rules are those of the `test` parameter.
    pub(super) is_selection: bool,
}

#[derive(Debug)]
struct Rule {
    text: String,
    /// Any one will do. If there is none, so will any class.
    classes: Vec<Pattern>,
    methods: Vec<Pattern>,
}

impl SurefireFilter {
    /// `test`, if it is given, replaces both lists. A blank item is no pattern, but it turns off its list's default.
    pub(crate) fn new(
        plugin: &'static Plugin,
        test: Option<&str>,
        includes: &[String],
        excludes: &[String],
    ) -> Result<Self, String> {
        let or = |items: &[String], default: &str| if items.is_empty() { default.to_owned() } else { items.join(", ") };
        let (wanted, unwanted, source) = match test {
            Some(test) => (test.to_owned(), String::new(), "`test` parameter"),
            None => {
                let source = if includes.is_empty() { "default includes" } else { "includes" };
                (or(includes, plugin.default_includes), or(excludes, DEFAULT_EXCLUDES), source)
            }
        };
        let excluded = list(&unwanted).map(Rule::parse).collect::<Result<_, _>>()?;
        let mut filter = SurefireFilter {
            plugin,
            included: Vec::new(),
            excluded,
            source: format!("{source} ({wanted})"),
            is_selection: test.is_some(),
        };
        for item in list(&wanted) {
            match item.strip_prefix('!') {
                Some("") => {}
                Some(rest) => filter.excluded.push(Rule::parse(rest)?),
                None => filter.included.push(Rule::parse(item)?),
            }
        }
        Ok(filter)
    }

    pub(super) fn objection(&self, candidate: Candidate) -> Option<String> {
        let (mut objection, Plugin { name, test_property, .. }) = (None, self.plugin);
        for file in candidate.classes().map(class_file) {
            let matches = |rule: &&Rule| rule.matches(&file, &candidate.property.method);
            objection = Some(if let Some(rule) = self.excluded.iter().find(matches) {
                format!("the build does not run it: {name} excludes {}", rule.text)
            } else if self.included.is_empty() || self.included.iter().any(|rule| matches(&rule)) {
                return None;
            } else {
                format!(
                    "the build does not run it: it is outside {name}'s {}; include its class, or name it with -D{test_property}",
                    self.source
                )
            });
        }
        objection
    }
}

impl Rule {
    fn parse(text: &str) -> Result<Rule, String> {
        let regex = text.strip_prefix("%regex[").and_then(|rest| rest.strip_suffix(']'));
        let body = regex.unwrap_or(text);
        let (class, methods) = body.split_once('#').unwrap_or((body, ""));
        let given = |part: &&str| !part.is_empty();
        let class = Some(class.trim()).filter(given).into_iter();
        let (classes, methods): (Result<_, _>, Result<_, _>) = if regex.is_some() {
            (
                class.map(Pattern::regex).collect(),
                Some(methods.trim()).filter(given).into_iter().map(Pattern::regex).collect(),
            )
        } else {
            let methods = methods.split('+').map(str::trim).filter(given).map(Pattern::glob);
            (class.flat_map(paths).map(|path| Pattern::ant(&path)).collect(), methods.collect())
        };
        Ok(Rule { text: text.to_owned(), classes: classes?, methods: methods? })
    }

    fn matches(&self, class_file: &str, method: &str) -> bool {
        let any = |patterns: &[Pattern], text| patterns.is_empty() || patterns.iter().any(|it| it.matches(text));
        any(&self.classes, class_file) && any(&self.methods, method)
    }
}

/// The Ant patterns over class files that a class name, source path or class path stands for.
fn paths(class: &str) -> Vec<String> {
    if let Some(name) = class.strip_suffix(".java").or(class.strip_suffix(".class")) {
        return vec![format!("**/{}", class_file(name))];
    }
    let as_path = |name: &str| if name.contains('/') { name.to_owned() } else { name.replace('.', "/") };
    match class.strip_suffix(".*") {
        Some(name) => vec![format!("**/{}.*", as_path(name))],
        None => vec![format!("**/{}.class", as_path(class)), format!("**/{}", as_path(class))],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::property;

    fn runs(filter: &SurefireFilter, name: &str, runs_with_outer: bool) -> bool {
        filter.objection(Candidate { property: &property(name), runs_with_outer }).is_none()
    }

    #[test]
    fn by_default_only_test_classes_and_their_groups_run() {
        let filter = SurefireFilter::new(&SUREFIRE, None, &[], &[]).unwrap();
        assert!(runs(&filter, "HexTest#a", false));
        assert!(runs(&filter, "a.b.TestHex#a", false));
        assert!(runs(&filter, "a.HexTest$Group#a", true));
        assert!(!runs(&filter, "a.HexTest$StaticTest#a", false));
        assert!(!runs(&filter, "a.HexProperties#a", false));
    }

    #[test]
    fn excludes_win_over_includes() {
        let filter = SurefireFilter::new(&SUREFIRE, None, &["**/*Laws.java".into()], &["**/Remote*".into()]).unwrap();
        assert!(runs(&filter, "a.MemoryLaws#a", false));
        assert!(!runs(&filter, "a.MemoryTest#a", false));
        let remote = property("a.RemoteLaws#a");
        let objection = filter.objection(Candidate { property: &remote, runs_with_outer: false });
        assert_eq!(objection.unwrap(), "the build does not run it: Surefire excludes **/Remote*");
    }

    #[test]
    fn the_test_parameter_takes_every_form() {
        let runs = |test| {
            runs(
                &SurefireFilter::new(&SUREFIRE, Some(test), &[], &["**/*".into()]).unwrap(),
                "com.acme.Hex#pads",
                false,
            )
        };
        for test in [
            "Hex",
            "H?x.java",
            "com.acme.Hex",
            "acme/*",
            "com/",
            "**/Hex.*",
            "Hex#x+pa*",
            "#pads",
            "!Other",
            "%regex[(?!.*Slow).*#p.*]",
        ] {
            assert!(runs(test), "{test}");
        }
        for test in ["He", "com.Hex", "Hex#trims", "Hex, !#pads", "!Hex", "%regex[Hex]"] {
            assert!(!runs(test), "{test}");
        }
    }
}
