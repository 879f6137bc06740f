//! The one table of options. Front ends pass names and text; defaults, parsing and messages are here.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use propcov_model::Analysis;
use propcov_mutate::{Operators, StopMethods};
use propcov_reach::Frameworks;
use propcov_report::Format;
use propcov_run::{Concurrency, Generation, Isolation, Pacing};

use crate::error::{Error, Result, nearest};
use crate::filter::Selection;
use crate::gate::Minimum;
use crate::shard::Shard;

type Parsed<T> = std::result::Result<T, String>;

pub struct Declaration {
    pub name: &'static str,
    /// As a user would type it. Empty if the option is off unless it is given.
    pub default: &'static str,
    /// Markdown, for the manual and the build tools' help.
    pub about: &'static str,
    set: fn(&mut Options, &str) -> Parsed<()>,
}

/// The options that decide what a module's result is. A stored result is reused only if these are the same.
#[derive(Debug, Default)]
pub(crate) struct Measuring {
    pub properties: Selection,
    pub shard: Option<Shard>,
    pub tries: Option<u32>,
    pub seed: Option<i64>,
    pub pacing: Pacing,
    /// Whether a format needs the tries one by one.
    pub keeps_cases: bool,
    pub frameworks: Frameworks,
    pub analysis: Analysis,
    pub timeout: Option<u64>,
    pub isolation: Option<Isolation>,
    pub test_task: Option<String>,
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    pub count_throw: bool,
    pub mutation: propcov_mutate::Settings,
}

#[derive(Debug, Default)]
pub(crate) struct Options {
    pub measuring: Measuring,
    pub skip: bool,
    pub forks: usize,
    pub incremental: bool,
    pub from: Vec<PathBuf>,
    pub budget: Duration,
    pub formats: Vec<Format>,
    pub minimum: Minimum,
    pub max_pseudo_tested: Option<usize>,
    pub baseline: Option<PathBuf>,
    pub since: Option<String>,
    pub cont_cov: bool,
    pub suggest: propcov_suggest::Settings,
}

/// Options on which no stored result depends. A build tool need not run the properties again when these change.
pub const NOT_MEASURING: &[&str] = &[
    "budget",
    "formats",
    "minimum",
    "maxPseudoTested",
    "baseline",
    "since",
    "contCov",
    "target",
    "maxTargets",
    "maxRepairs",
    "apply",
    "llm.url",
    "llm.model",
    "llm.replay",
    "llm.timeout",
    "llm.maxTokens",
    "llm.promptSize",
    "tmpdir",
    "forks",
    "incremental",
    "from",
];

pub const OPTIONS: &[Declaration] = &[
    Declaration {
        name: "properties",
        default: "",
        about: "The properties to run, as globs over `Class#method`. A leading `!` leaves out. Without it, all run.",
        set: |options, text| Selection::parse(text).map(|value| options.measuring.properties = value),
    },
    Declaration {
        name: "skip",
        default: "false",
        about: "Does nothing, for the whole build or for one module.",
        set: |options, text| switch(text).map(|value| options.skip = value),
    },
    Declaration {
        name: "tries",
        default: "",
        about: "Tries for each property. It overrides the annotations.",
        set: |options, text| positive(text).map(|value| options.measuring.tries = Some(value)),
    },
    Declaration {
        name: "seed",
        default: "",
        about: "The random seed of each property. It overrides the annotations.",
        set: |options, text| {
            let seed = text.parse().map_err(|_| "give a whole number that fits a `long`, such as 42")?;
            options.measuring.seed = Some(seed);
            Ok(())
        },
    },
    Declaration {
        name: "maxRuntime",
        default: "",
        about: "Seconds for which each property goes on with new tries. With `tries`, the first limit reached ends it.",
        set: |options, text| positive(text).map(|value| options.measuring.pacing.max_runtime = Some(value)),
    },
    Declaration {
        name: "generation",
        default: "",
        about: "`randomized` or `exhaustive`. It overrides the annotations.",
        set: |options, text| {
            one_of(text, &[("randomized", Generation::Randomized), ("exhaustive", Generation::Exhaustive)])
                .map(|value| options.measuring.pacing.generation = Some(value))
        },
    },
    Declaration {
        name: "minSuccess",
        default: "",
        about: "The percentage of tries that must hold. Failing tries then do not stop a property.",
        set: |options, text| {
            let percent = text.trim_end_matches('%').trim_end().parse().ok().filter(|it| *it > 0.0 && *it <= 100.0);
            options.measuring.pacing.min_success =
                Some(percent.ok_or("give a percentage above 0 and up to 100, such as 93 or 99.5")?);
            Ok(())
        },
    },
    Declaration {
        name: "concurrency",
        default: "",
        about: "Runs each property's tries in parallel, on `platform` or `virtual` threads.",
        set: |options, text| {
            one_of(text, &[("platform", Concurrency::Platform), ("virtual", Concurrency::Virtual)])
                .map(|value| options.measuring.pacing.concurrency = Some(value))
        },
    },
    Declaration {
        name: "frameworks",
        default: "",
        about: "More frameworks, each with its annotations and checking calls: `laws = @com.acme.Law com.acme.Laws#check`.",
        set: |options, text| Frameworks::with(list(text)).map(|value| options.measuring.frameworks = value),
    },
    Declaration {
        name: "analysis",
        default: "precise",
        about: "How reachable code is found: `precise`, `rta` or `cha`.",
        set: |options, text| {
            one_of(text, &[("precise", Analysis::Precise), ("rta", Analysis::Rta), ("cha", Analysis::Cha)])
                .map(|value| options.measuring.analysis = value)
        },
    },
    Declaration {
        name: "timeout",
        default: "",
        about: "Seconds after which a property is stopped and reported as `timed-out`. Without it, there is no limit.",
        set: |options, text| positive(text).map(|value| options.measuring.timeout = Some(value.into())),
    },
    Declaration {
        name: "isolation",
        default: "",
        about: "What gets a JVM of its own: each `module`, `class` or `property`. Without it, the build decides.",
        set: |options, text| {
            let choices =
                [("module", Isolation::Module), ("class", Isolation::Class), ("property", Isolation::Property)];
            one_of(text, &choices).map(|value| options.measuring.isolation = Some(value))
        },
    },
    Declaration {
        name: "forks",
        default: "1",
        about: "How many test JVMs run a module's properties at a time.",
        set: |options, text| positive(text).map(|value| options.forks = value as usize),
    },
    Declaration {
        name: "incremental",
        default: "false",
        about: "Runs only the properties that a change since the last run can affect.",
        set: |options, text| switch(text).map(|value| options.incremental = value),
    },
    Declaration {
        name: "shard",
        default: "",
        about: "Runs one part of the properties: `2/4` is the second of four.",
        set: |options, text| Shard::parse(text).map(|value| options.measuring.shard = Some(value)),
    },
    Declaration {
        name: "from",
        default: "",
        about: "The report folders that `merge` joins, or folders above them.",
        set: |options, text| {
            options.from = list(text).map(PathBuf::from).collect();
            Ok(())
        },
    },
    Declaration {
        name: "testTask",
        default: "",
        about: "The Surefire execution or Gradle task whose settings apply. Without it, those of an ordinary test run.",
        set: |options, text| {
            options.measuring.test_task = Some(text.to_owned());
            Ok(())
        },
    },
    Declaration {
        name: "includes",
        default: "",
        about: "The main classes that count, as globs over qualified names. Without it, all count.",
        set: |options, text| {
            options.measuring.includes = list(text).map(str::to_owned).collect();
            Ok(())
        },
    },
    Declaration {
        name: "excludes",
        default: "",
        about: "Main classes that do not count, as globs over qualified names.",
        set: |options, text| {
            options.measuring.excludes = list(text).map(str::to_owned).collect();
            Ok(())
        },
    },
    Declaration {
        name: "countThrow",
        default: "false",
        about: "Counts lines from which the property can only throw as missed.",
        set: |options, text| switch(text).map(|value| options.measuring.count_throw = value),
    },
    Declaration {
        name: "operators",
        default: "default",
        about: "What mutants return: `default`, `void`, `null`, `empty`, `optional` and Java literals.",
        set: |options, text| Operators::parse(text).map(|value| options.measuring.mutation.operators = value),
    },
    Declaration {
        name: "stopMethods",
        default: "all",
        about: "The groups of methods that are not mutated: `all`, `none`, or names. `!getter` is all but getters.",
        set: |options, text| {
            StopMethods::parse(list(text)).map(|value| options.measuring.mutation.stop_methods = value)
        },
    },
    Declaration {
        name: "maxPseudoTested",
        default: "",
        about: "Makes the check mutate, and fail if more methods than this are run and checked by no property.",
        set: |options, text| {
            options.max_pseudo_tested = Some(text.parse().map_err(|_| "give a number of methods, such as 0")?);
            Ok(())
        },
    },
    Declaration {
        name: "budget",
        default: "10",
        about: "Seconds that `explore` searches for each property that has gaps.",
        set: |options, text| positive(text).map(|value| options.budget = Duration::from_secs(value.into())),
    },
    Declaration {
        name: "formats",
        default: "html",
        about: "The report formats to write. `json` is always written.",
        set: |options, text| {
            let formats = list(text).map(|name| one_of(name, &Format::NAMES));
            formats.collect::<Parsed<_>>().map(|value| options.formats = value)
        },
    },
    Declaration {
        name: "minimum",
        default: "",
        about: "The percentage of its reachable lines that each property must cover to pass the check, \
                then any overrides: `80, Parser*#*=60`. The last that matches applies.",
        set: |options, text| Minimum::parse(text).map(|value| options.minimum = value),
    },
    Declaration {
        name: "baseline",
        default: "",
        about: "An earlier `report.json`. The check replays its seeds, and fails if a property covers a smaller share.",
        set: |options, text| {
            options.baseline = Some(text.into());
            Ok(())
        },
    },
    Declaration {
        name: "since",
        default: "",
        about: "A Git branch, tag or commit. Gaps and the check are narrowed to the lines changed since then.",
        set: |options, text| {
            if text.starts_with('-') {
                return Err("give a Git branch, tag or commit, such as origin/main".to_owned());
            }
            options.since = Some(text.to_owned());
            Ok(())
        },
    },
    Declaration {
        name: "contCov",
        default: "true",
        about: "In [the matrix](matrix.md), a statement over several lines covers them all.",
        set: |options, text| switch(text).map(|value| options.cont_cov = value),
    },
    Declaration {
        name: "target",
        default: "",
        about: "What `suggest` works on: a gap (`Hex.java:13`), a property or a main class. Without it, the top ones.",
        set: |options, text| text_of(text).map(|value| options.suggest.target = value),
    },
    Declaration {
        name: "maxTargets",
        default: "3",
        about: "How many targets `suggest` works on.",
        set: |options, text| positive(text).map(|value| options.suggest.max_targets = value),
    },
    Declaration {
        name: "maxRepairs",
        default: "2",
        about: "How often `suggest` asks again for a target whose answer was refused.",
        set: |options, text| {
            let repairs = text.parse().ok().filter(|it| *it <= 100).ok_or("give a whole number from 0 to 100")?;
            options.suggest.max_repairs = repairs;
            Ok(())
        },
    },
    Declaration {
        name: "apply",
        default: "false",
        about: "Makes `suggest` add the proved tests to the project. It overwrites no file.",
        set: |options, text| switch(text).map(|value| options.suggest.apply = value),
    },
    Declaration {
        name: "llm.url",
        default: "",
        about: "An OpenAI-compatible endpoint, to which `suggest` sends source code. The key is in `PROPCOV_LLM_KEY`.",
        set: |options, text| propcov_suggest::Url::parse(text).map(|value| options.suggest.url = Some(value)),
    },
    Declaration {
        name: "llm.model",
        default: "",
        about: "The model to ask at `llm.url`.",
        set: |options, text| text_of(text).map(|value| options.suggest.model = value),
    },
    Declaration {
        name: "llm.replay",
        default: "",
        about: "A folder whose files, in name order, are the answers. No endpoint is then asked.",
        set: |options, text| text_of(text).map(|value| options.suggest.replay = value),
    },
    Declaration {
        name: "llm.timeout",
        default: "300",
        about: "Seconds to wait for each answer.",
        set: |options, text| positive(text).map(|value| options.suggest.timeout = Duration::from_secs(value.into())),
    },
    Declaration {
        name: "llm.maxTokens",
        default: "",
        about: "The most tokens of an answer. Without it, the server decides.",
        set: |options, text| positive(text).map(|value| options.suggest.max_tokens = Some(value)),
    },
    Declaration {
        name: "llm.promptSize",
        default: "24000",
        about: "The most characters of a prompt.",
        set: |options, text| {
            let (size, least) = (text.parse::<i32>().ok(), propcov_suggest::SMALLEST_PROMPT as i32);
            let size =
                size.filter(|it| *it >= least).ok_or(format!("give a whole number from {least} to {}", i32::MAX))?;
            options.suggest.prompt_size = size as usize;
            Ok(())
        },
    },
    Declaration {
        name: "tmpdir",
        default: "",
        about: "Where the native library is unpacked, if the system's temporary folder forbids execution.",
        // The host has used it by the time that this code is loaded.
        set: |_, _| Ok(()),
    },
];

impl Options {
    /// Later layers win. A blank value stands for the default, so a command line can undo a build file.
    pub(crate) fn parse(layers: &[&BTreeMap<String, String>]) -> Result<Options> {
        let given: BTreeMap<&str, &str> =
            layers.iter().copied().flatten().map(|(name, text)| (name.as_str(), text.trim())).collect();
        let names = || OPTIONS.iter().map(|option| option.name);
        // By habit, a property such as `propcov.version` holds the version of the plugin.
        let is_known = |name: &str| name.ends_with("version") || names().any(|known| known == name);
        if let Some(unknown) = given.keys().find(|name| !is_known(name)) {
            return Err(Error::Usage(format!(
                "propcov.{unknown} is not an option\nhelp: did you mean propcov.{}? The options are {}",
                nearest(unknown, names()).unwrap_or_default(),
                names().collect::<Vec<_>>().join(", ")
            )));
        }
        let mut options = Options::default();
        for option in OPTIONS {
            let text = given.get(option.name).copied().filter(|text| !text.is_empty()).unwrap_or(option.default);
            if !text.is_empty() {
                (option.set)(&mut options, text).map_err(|help| {
                    // An address may hold a password.
                    let text = if option.name == "llm.url" && text.contains(['@', '?']) { "..." } else { text };
                    Error::Usage(format!("propcov.{} cannot be `{text}`\nhelp: {help}", option.name))
                })?;
            }
        }
        options.measuring.keeps_cases = options.formats.contains(&Format::Tyche);
        if let (Some(timeout), Some(runtime)) = (options.measuring.timeout, options.measuring.pacing.max_runtime)
            && timeout <= runtime.into()
        {
            return Err(Error::Usage(format!(
                "propcov.timeout is {timeout} seconds, so it would stop every property before its maxRuntime of \
                 {runtime}\nhelp: make the timeout the longer one"
            )));
        }
        Ok(options)
    }
}

/// The items of a list with commas or line breaks between them.
pub(crate) fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Parsed<T> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let nearest = nearest(text, names.iter().copied()).unwrap_or_default();
        format!("did you mean `{nearest}`? The values are {}", names.join(", "))
    })
}

fn text_of<T: for<'a> From<&'a str>>(text: &str) -> Parsed<Option<T>> {
    Ok(Some(text.into()))
}

fn switch(text: &str) -> Parsed<bool> {
    one_of(text, &[("true", true), ("false", false)])
}

/// Java's `int` bounds it, because the frameworks count in one.
fn positive(text: &str) -> Parsed<u32> {
    let number = text.parse::<i32>().ok().filter(|number| *number > 0);
    number.map(i32::unsigned_abs).ok_or_else(|| format!("give a whole number from 1 to {}", i32::MAX))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn layer(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
        pairs.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect()
    }

    fn refusal(name: &str, text: &str) -> String {
        Options::parse(&[&layer(&[(name, text)])]).unwrap_err().to_string()
    }

    #[test]
    fn later_layers_win_and_a_blank_restores_the_default() {
        let build = layer(&[("tries", "10"), ("analysis", "rta"), ("seed", " -7 "), ("plugin.version", "1")]);
        let module = layer(&[("tries", "20"), ("analysis", "")]);
        let measuring = Options::parse(&[&build, &module]).unwrap().measuring;
        assert_eq!((measuring.tries, measuring.seed, measuring.analysis), (Some(20), Some(-7), Analysis::Precise));
    }

    #[test]
    fn mistakes_get_the_nearest_valid_name() {
        assert!(refusal("trys", "5").contains("did you mean propcov.tries?"));
        assert!(refusal("countthrow", "true").contains("did you mean propcov.countThrow?"));
        assert!(refusal("isolation", "properties").contains("did you mean `property`?"));
        assert!(refusal("formats", "html, lcvo").contains("did you mean `lcov`?"));
        assert!(refusal("tries", "0").contains("from 1 to"));
        assert!(refusal("minSuccess", "NaN").contains("up to 100"));
        assert!(Options::parse(&[&layer(&[("timeout", "5"), ("maxRuntime", "5")])]).is_err());
        assert!(refusal("since", "--output=x").contains("Git branch"));
    }

    #[test]
    fn the_manual_has_each_option_as_it_is_declared() {
        let manual = include_str!("../../../docs/options.md");
        for option in OPTIONS {
            let default = if option.default.is_empty() { String::new() } else { format!("`{}` ", option.default) };
            let row = format!("| `{}` | {default}| {} |", option.name, option.about);
            assert!(manual.contains(&row), "docs/options.md lacks the row\n{row}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_taken_or_refused_by_name(index in 0..OPTIONS.len(), text in "[-0-9a-z*?#!=,.%\\[(\\\\é ]{0,12}") {
            let name = OPTIONS[index].name;
            if let Err(error) = Options::parse(&[&layer(&[(name, &text)])]) {
                let subject = format!("propcov.{name} cannot be");
                prop_assert!(error.to_string().starts_with(&subject));
            }
        }
    }
}
