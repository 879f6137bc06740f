//! Finds the methods of which the rules claim anything, and has the prober call them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use propcov_classfile::{Class, ClassPath, Entry, Method, Origin, Program, Sym};
use propcov_reach::models::{Effects, Models, bridged, spelling};

use crate::facts::{Evidence, claims};
use crate::host::class_path;

const LIBRARIES: [&str; 17] = [
    "org.hamcrest:hamcrest:2.2",
    "junit:junit:4.13.2",
    "org.junit.jupiter:junit-jupiter-api:5.13.1",
    "org.testng:testng:7.10.2",
    "org.assertj:assertj-core:3.26.3",
    "com.google.truth:truth:1.4.4",
    "net.jqwik:jqwik:1.9.3",
    "com.pholser:junit-quickcheck-core:1.0",
    "org.mockito:mockito-core:4.11.0",
    "org.slf4j:slf4j-api:1.7.36",
    "org.slf4j:slf4j-simple:1.7.36",
    "org.apache.logging.log4j:log4j-api:2.23.1",
    "commons-logging:commons-logging:1.2",
    "com.fasterxml.jackson.core:jackson-databind:2.17.2",
    "org.jetbrains.kotlin:kotlin-stdlib:1.9.23",
    "org.jetbrains.kotlin:kotlin-test:1.9.23",
    "io.kotest:kotest-assertions-core-jvm:5.9.1",
];

/// The packages whose methods are called. No rule about them names a method that opens a connection.
const OF_JDK: &str = "java/io java/lang java/lang/invoke java/lang/ref java/lang/reflect java/math java/nio \
    java/nio/charset java/util java/util/concurrent java/util/concurrent/atomic java/util/concurrent/locks \
    java/util/function java/util/regex java/util/stream";
const OF_LIBRARIES: &str = "org/junit junit/framework org/junit/jupiter/api org/testng org/hamcrest org/hamcrest/core \
    org/hamcrest/collection org/hamcrest/number org/hamcrest/object org/hamcrest/text org/assertj/core/api \
    com/google/common/truth kotlin/test io/kotest/matchers io/kotest/matchers/booleans net/jqwik/api \
    com/pholser/junit/quickcheck/random com/pholser/junit/quickcheck/generator org/mockito org/mockito/stubbing \
    org/slf4j org/apache/logging/log4j org/apache/commons/logging com/fasterxml/jackson/databind kotlin \
    kotlin/collections kotlin/jvm/internal";
const LOGGER: &str = "java/util/logging/Logger";

static JARS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| class_path(&LIBRARIES));

static JAVA_HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::var_os("PROPCOV_TEST_JDK").map(PathBuf::from).unwrap_or_else(|| {
        let settings = run(Command::new("java").args(["-XshowSettings:properties", "-version"]));
        settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).unwrap().into()
    })
});

pub(crate) fn program() -> &'static Program {
    static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
        let entries = JARS.iter().map(|path| Entry { path: path.clone(), origin: Origin::Library }).collect();
        Program::open(&ClassPath { entries, java_home: JAVA_HOME.clone(), release: 17 }).unwrap()
    });
    &PROGRAM
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{errors}");
    errors
}

/// A method on receivers of one class, and the prober's facts with tabs between them.
struct Probed {
    class: Sym,
    method: &'static Method,
    effects: Effects,
    facts: String,
}

pub(crate) struct Survey(Vec<Probed>);

impl Survey {
    pub(crate) fn of(models: &Models) -> Survey {
        let program = program();
        let packages: BTreeSet<&str> = OF_JDK.split(' ').chain(OF_LIBRARIES.split(' ')).collect();
        let is_exception = |name: &str| name.starts_with("java/") && name.ends_with("Exception");
        let is_wanted = |it: &&String| {
            *it == LOGGER || is_exception(it) || it.rsplit_once('/').is_some_and(|it| packages.contains(it.0))
        };
        let names = program.class_names();
        let classes = names.iter().filter(is_wanted).filter_map(|name| program.class(program.sym(name)));
        // What a library derives from the JDK's collections, exceptions and so on stays unchecked.
        let has_rules = |it: &Class| it.in_jdk && ![Sym::OBJECT, Sym::SERIALIZABLE, Sym::CLONEABLE].contains(&it.name);
        let classes =
            classes.filter(|it| if it.in_jdk { it.access.is_public() } else { !program.supertypes(it).any(has_rules) });
        let mut all: Vec<Probed> = classes.flat_map(|class| claimed_of(models, class)).collect();
        let facts = probe(&all);
        all.iter_mut().zip(facts.lines()).for_each(|(probed, facts)| probed.facts = facts.to_owned());
        let survey = Survey(all);
        let called = survey.0.iter().filter(|it| it.evidence(&it.effects).is_enough());
        let (methods, claims) = called.fold((0, 0), |(n, all), it| (n + 1, all + claims(&it.effects).len()));
        println!(
            "{claims} claims about {methods} methods were checked; {} more could not be called",
            survey.0.len() - methods
        );
        survey
    }

    /// A line for each method and claim that is false.
    pub(crate) fn contradictions(&self, models: &Models) -> Vec<String> {
        let (program, mut faults) = (program(), Vec::new());
        for of_class in self.0.chunk_by(|a, b| a.class == b.class) {
            let (rules, class) = (models.of_class(program, of_class[0].class), program.binary_name(of_class[0].class));
            for probed in of_class {
                let effects = rules(probed.method);
                let evidence = probed.evidence(&effects);
                let found = Vec::from_iter(evidence.contradictions().into_iter().filter(|_| evidence.is_enough()));
                for same in found.chunk_by(|a, b| a.0 == b.0) {
                    let facts: Vec<&str> = same.iter().map(|(_, fact)| fact.as_str()).collect();
                    faults.push(format!(
                        "{class}.{}: {}: {}",
                        spelling(program, probed.method),
                        same[0].0,
                        facts.join("; ")
                    ));
                }
            }
        }
        faults
    }

    /// The methods that returned on some receiver, each with the class that declares it.
    pub(crate) fn checked(&self) -> BTreeSet<(&'static str, String)> {
        let called = self.0.iter().filter(|it| it.evidence(&it.effects).is_enough());
        called.map(|it| (program().text(it.method.class), spelling(program(), it.method))).collect()
    }
}

impl Probed {
    fn evidence<'a>(&'a self, effects: &'a Effects) -> Evidence<'a> {
        Evidence { program: program(), method: self.method, effects, facts: &self.facts }
    }
}

/// What a class declares, and what it inherits if that may behave otherwise or has other rules there.
fn claimed_of(models: &Models, class: &'static Class) -> Vec<Probed> {
    let (program, rules) = (program(), models.of_class(program(), class.name));
    let is_container =
        ["java/lang/Iterable", "java/util/Map"].iter().any(|it| program.is_subtype(class.name, program.sym(it)));
    let mut all = Vec::new();
    for declaring in program.supertypes(class).filter(|it| class.in_jdk || *it == class) {
        let inherited = models.of_class(program, declaring.name);
        for method in declaring.methods.iter().filter(|it| it.access.is_public() || it.access.is_protected()) {
            let is_inherited = || {
                !method.access.is_static()
                    && method.name != Sym::INIT
                    && method.class != Sym::OBJECT
                    && program.select(class, method) == method
            };
            if (declaring != class && !is_inherited()) || bridged(program, method).is_some() {
                continue;
            }
            let effects = rules(method);
            let is_new =
                || declaring == class || is_container || !declaring.access.is_public() || effects != inherited(method);
            if !claims(&effects).is_empty() && is_new() {
                all.push(Probed { class: class.name, method, effects, facts: String::new() });
            }
        }
    }
    all
}

fn probe(methods: &[Probed]) -> String {
    let (program, folder) = (program(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("claims"));
    drop(fs::remove_dir_all(&folder));
    fs::create_dir_all(folder.join("cwd")).unwrap();
    let line = |Probed { class, method, effects, .. }: &Probed| {
        let [class, declaring] = [*class, method.class].map(|it| program.binary_name(it));
        let bounds = if effects.range.is_some() {
            "range"
        } else if effects.total {
            "total"
        } else {
            ""
        };
        format!("{class} {declaring} {} {} {bounds}\n", program.text(method.name), program.text(method.descriptor))
    };
    fs::write(folder.join("methods"), methods.iter().map(line).collect::<String>()).unwrap();

    let class_path = std::env::join_paths([&folder].into_iter().chain(JARS.iter())).unwrap();
    let sources = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/claims/prober")).unwrap();
    let mut javac = Command::new("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp"]).arg(&class_path).arg("-d").arg(&folder);
    run(javac.args(sources.map(|source| source.unwrap().path())));

    let mut java = Command::new(JAVA_HOME.join("bin/java"));
    java.args(["-Xmx200m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:MaxJavaStackTraceDepth=8"]);
    java.args(["-Dsun.reflect.inflationThreshold=2000000000", "-Djdk.reflect.useNativeAccessorOnly=true"]);
    java.args(["-Dorg.slf4j.simpleLogger.defaultLogLevel=trace", "-Dlog4j2.simplelogLevel=ALL"]);
    java.args(
        OF_JDK.split(' ').map(|package| format!("--add-opens=java.base/{}=ALL-UNNAMED", package.replace('/', "."))),
    );
    java.arg("-cp").arg(&class_path).arg("Prober").args(["methods", "facts"].map(|name| folder.join(name)));
    run(java.arg(std::env::var("PROPCOV_TEST_ROUNDS").unwrap_or("1".into())).current_dir(folder.join("cwd")));
    fs::read_to_string(folder.join("facts")).unwrap()
}
