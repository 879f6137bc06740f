//! The test engines that the runner has an adapter for, and why one would leave a property out.

use propcov_model::Property;

use crate::TestJvm;

pub(crate) struct Framework {
    name: &'static str,
    /// The JUnit Platform engine under which the build would run it.
    engine: &'static str,
    /// Whether our adapter goes through the Platform.
    pub needs_platform: bool,
    /// The engine's requirements for a property. They are shown when it left one out for no known reason.
    rules: &'static str,
}

const SUITE_ENGINE: &str = "junit-platform-suite";

const FRAMEWORKS: [Framework; 4] = [
    Framework {
        name: "jqwik",
        engine: "jqwik",
        needs_platform: true,
        rules: "the method must not be private or static, and an inner class needs @Group",
    },
    Framework {
        name: "junit4",
        engine: "junit-vintage",
        needs_platform: false,
        rules: "the class needs the framework's runner, such as @RunWith(JUnitQuickcheck.class)",
    },
    Framework {
        name: "junit-jupiter",
        engine: "junit-jupiter",
        needs_platform: true,
        rules: "the method must return nothing and not be private or static, and an inner class needs @Nested",
    },
    Framework {
        name: "kotest",
        engine: "kotest",
        needs_platform: true,
        rules: "it takes Kotest 5 or newer, and a spec that is a public class and declares the test",
    },
];

pub(crate) fn of(property: &Property) -> Option<&'static Framework> {
    FRAMEWORKS.iter().find(|framework| framework.name == property.runner())
}

pub(crate) fn is_on_jupiter(property: &Property) -> bool {
    property.runner() == "junit-jupiter"
}

/// Why a property cannot run, if that is known before a JVM starts.
pub(crate) fn refusal(property: &Property, jvm: &TestJvm, has_platform: bool) -> Option<String> {
    let Some(framework) = of(property) else {
        return Some(
            "PropCov cannot tell what runs it: it needs a test annotation of JUnit or jqwik, or @RunWith".to_owned(),
        );
    };
    if !has_platform {
        return framework.needs_platform.then(|| lacks_engine(property));
    }
    let engine = if property.suite.is_some() && framework.needs_platform { SUITE_ENGINE } else { framework.engine };
    let names = |engines: &[String]| engines.iter().any(|name| name.trim() == engine);
    let left_out = names(&jvm.excluded_engines) || !(jvm.included_engines.is_empty() || names(&jvm.included_engines));
    left_out.then(|| format!("the build's choice of test engines leaves out `{engine}`"))
}

pub(crate) fn lacks_engine(property: &Property) -> String {
    format!("the engine of {} is not on the test class path; its API alone runs nothing", property.runner())
}

pub(crate) fn excluded_by_tags(tags: &[String], jvm: &TestJvm) -> String {
    let own = if tags.is_empty() { "none".to_owned() } else { tags.join(", ") };
    let mut cause = format!("the build's tags leave it out: it has {own}");
    for (verb, rules) in [("includes", &jvm.included_tags), ("excludes", &jvm.excluded_tags)] {
        if !rules.is_empty() {
            cause += &format!("; the build {verb} {}", rules.join(", "));
        }
    }
    cause
}

/// The likely cause, when the framework ran to its end and never reported the property.
pub(crate) fn passed_over(property: &Property) -> String {
    let suite =
        property.suite.as_ref().map(|suite| format!("the build runs only the suite {suite}, which left it out"));
    property.obstacle.clone().or(suite).unwrap_or_else(|| {
        format!("{} did not run it: {}", property.framework, of(property).map_or("", |framework| framework.rules))
    })
}
