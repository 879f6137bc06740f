//! Carries out a workflow. However it ends, its folder has the configuration and `metadata.json`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use propcov_engine::disk::folders;
use propcov_engine::{Error, OnFile, Outcome};
use propcov_model::{MethodCoverage, Property};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::plan::{Plan, Step};
use super::select::{Candidate, Miss, name_of, select};
use super::source;
use super::tree::{self, Classes, Test, Tree};
use crate::Result;
use crate::description::{Description, Layout};
use crate::extension::Chosen;
use crate::session::Session;
use crate::text::{require_folder, resolve};

/// The plugins' options that say how properties run. The rest have their counterparts in a configuration.
const RUN_OPTIONS: [&str; 12] = [
    "tries",
    "seed",
    "maxRuntime",
    "generation",
    "minSuccess",
    "concurrency",
    "frameworks",
    "timeout",
    "isolation",
    "forks",
    "testTask",
    "tmpdir",
];

pub(crate) fn run(session: &Session, plan: &Plan) -> Result<Outcome> {
    if let Some(name) = session.flags.options.keys().find(|name| !RUN_OPTIONS.contains(&name.as_str())) {
        let help = format!("it is for `report`. A workflow takes {}", RUN_OPTIONS.join(", "));
        return Err(Error::Usage(format!("propcov.{name} has no effect on a workflow\nhelp: {help}")));
    }
    let folder = new_folder(session, &plan.executions)?;
    let tree = Tree::create(session.front.host, &folder, plan.settings.clone())?;
    tree.add_config(&plan.config.to_yaml())?;
    let done = Run { session, plan, tree: &tree, folder: &folder }.steps();
    if let Err(error) = &done {
        tree.add_error(None, &error.to_string());
    }
    let outcome = tree.finish();
    session.front.info(&format!("Output: {}", folder.display()));
    done.and(outcome)
}

/// Of two runs that start in one second, the later waits for the next.
fn new_folder(session: &Session, executions: &Path) -> Result<PathBuf> {
    folders::create(executions)?;
    loop {
        let folder = executions.join(session.front.timestamp()?);
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => std::thread::sleep(Duration::from_millis(200)),
            result => return result.cannot("create", &folder).map(|()| folder),
        }
    }
}

struct Run<'a> {
    session: &'a Session<'a>,
    plan: &'a Plan,
    tree: &'a Tree<'a>,
    folder: &'a Path,
}

struct Module {
    name: String,
    classes: Classes,
    tests: Vec<Test>,
}

/// An extension's `Optional`.
#[derive(Deserialize)]
struct Optional<T> {
    found: Option<T>,
}

impl Run<'_> {
    fn steps(&self) -> Result<()> {
        let (front, plan) = (self.session.front, self.plan);
        self.timed(Step::Remove, "RemoveSUT", || source::remove(front, plan))?;
        self.timed(Step::Download, "DownloadSUT", || source::download(front, plan))?;
        self.timed(Step::Patch, "PatchSUT", || source::patch(front, plan, &self.folder.join("patch.log")))?;
        if plan.steps.last() < Some(&Step::RunBuild) {
            return Ok(());
        }
        let scope = plan.scope("buildSUT");
        require_folder(&resolve(scope.directory, scope.sub_project))?;
        self.timed(Step::RunBuild, "RunBuild", || {
            plan.build.tell(front, plan.scope("cleanSUT"), "clean")?;
            plan.build.tell(front, scope, "build")
        })?;
        let config = &plan.config;
        let jars = [&config.main_jars, &config.test_jars, &config.dependency_jars].map(|names| self.jars(names));
        self.tree.add_runtime(&jars.concat())?;
        if plan.steps.last() == Some(&Step::RunBuild) {
            return Ok(());
        }

        let description = Description::ask(self.session, &plan.build, scope)?;
        let (modules, misses) = self.choose(&description)?;
        for mut module in modules.into_iter().filter(|module| !module.tests.is_empty()) {
            module.classes = module.classes.with_jars(front.host, &jars)?;
            self.step(Step::BuildCallGraph, || self.build_call_graphs(&module))?;
            self.step(Step::RunPropertyCoverage, || self.run_properties(&description, &module))?;
            self.step(Step::ApplyCoverage, || self.apply_coverage(&module))?;
            self.step(Step::Analysis, || self.tree.analyse(&module.tests))?;
        }
        if misses.is_empty() { Ok(()) } else { Err(Error::Usage(misses.join("\n"))) }
    }

    fn step(&self, step: Step, work: impl FnOnce() -> Result<()>) -> Result<()> {
        if !self.plan.steps.contains(&step) {
            return Ok(());
        }
        self.session.front.info(&format!("Step {step:?}"));
        work()
    }

    fn timed(&self, step: Step, label: &str, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let start = Instant::now();
        self.step(step, || work().inspect(|()| self.tree.add_time(label, start.elapsed())))
    }

    /// None if any is absent, since the others would be only a part of that code.
    fn jars(&self, names: &[String]) -> Vec<PathBuf> {
        let jars: Vec<PathBuf> = names.iter().map(|name| self.plan.jar(name)).collect();
        let absent: Vec<&PathBuf> = jars.iter().filter(|jar| !jar.exists()).collect();
        for jar in &absent {
            self.session
                .front
                .warn(&format!("{} does not exist, so the build is asked for its classes", jar.display()));
        }
        if absent.is_empty() { jars } else { Vec::new() }
    }

    /// The tests of each module, and a message for each entry point that is no property. The others still run.
    fn choose(&self, description: &Description) -> Result<(Vec<Module>, Vec<String>)> {
        let module = |(name, classes)| Module { name, classes, tests: Vec::new() };
        let mut modules: Vec<Module> = description.classes()?.into_iter().map(module).collect();
        let frameworks = &self.plan.settings.frameworks;
        let declared = modules.iter().map(|module| description.properties(&module.name, &module.classes, frameworks));
        let declared: Vec<Vec<Property>> = declared.collect::<Result<_>>()?;
        let scope = self.plan.scope("");
        let within = |sub_project: &str| -> Vec<Candidate> {
            let real = |path: &Path| path.canonicalize().unwrap_or(path.to_owned());
            let folder = real(&scope.directory.join(scope.sub_project).join(sub_project));
            let is_inside =
                |module: &Module| module.classes.sources.first().is_none_or(|it| real(&it.0).starts_with(&folder));
            let is_whole = scope.sub_project.is_empty() && sub_project.is_empty();
            let numbers = (0..modules.len()).filter(|number| is_whole || is_inside(&modules[*number]));
            numbers.flat_map(|number| declared[number].iter().map(move |property| (number, property))).collect()
        };
        let (mut chosen, mut misses) = (Vec::new(), Vec::new());
        for wanted in &self.plan.config.tests {
            let own = if wanted.sub_project == self.plan.config.sub_project { "" } else { &wanted.sub_project };
            match select(wanted, &within(own)) {
                Ok(tests) => chosen.extend(tests),
                Err(Miss::None(message)) => {
                    let entry_point = wanted.entry_point.text.clone();
                    let name = if wanted.name.is_empty() { entry_point.clone() } else { wanted.name.clone() };
                    self.tree.add_error(Some(&Test { name, entry_point }), &message);
                    misses.push(message);
                }
                Err(Miss::Several(message)) => return Err(Error::Usage(message)),
            }
        }
        if self.plan.config.tests.is_empty() {
            let all = within("");
            let test = |it| Test { name: name_of(it, all.iter().map(|it| it.1)), entry_point: tree::entry_point(it) };
            chosen.extend(all.iter().map(|(number, property)| (*number, test(property))));
            misses
                .extend(all.is_empty().then(|| "the tests have no properties\nhelp: check `testFramework`".to_owned()));
        }
        let mut owners = BTreeMap::new();
        for (number, test) in chosen {
            match owners.insert(test.entry_point.clone(), number) {
                None => modules[number].tests.push(test),
                Some(owner) if owner == number => {}
                Some(owner) => {
                    let (name, first, second) = (&test.entry_point, &modules[owner].name, &modules[number].name);
                    return Err(Error::Usage(format!(
                        "{first} and {second} both have {name}, and the output has one folder for that name\n\
                         help: run them one at a time with PropCov.SubProject, or use `report`"
                    )));
                }
            }
        }
        Ok((modules, misses))
    }

    /// Asks an extension about each test, and returns those that it leaves to us.
    fn offer<T: DeserializeOwned>(
        &self,
        (extension, method, timeout): (&Chosen, &str, &str),
        module: &Module,
        take: impl Fn(&Test, T, Duration) -> Result<()>,
    ) -> Result<Vec<Test>> {
        let mut left = Vec::new();
        for test in &module.tests {
            let start = Instant::now();
            let order =
                json!({"order": method, "entryPoint": test.entry_point, "layout": Layout::from(&module.classes)});
            match extension.call(self.session.front, self.plan.scope(timeout), order) {
                Ok(Optional { found: None }) => left.push(test.clone()),
                Ok(Optional { found: Some(answer) }) => take(test, answer, start.elapsed())?,
                Err(Error::Broken(message)) => {
                    self.session.front.warn(&format!("{}: {message}", test.name));
                    self.tree.add_error(Some(test), &message);
                }
                Err(misuse) => return Err(misuse),
            }
        }
        Ok(left)
    }

    fn build_call_graphs(&self, module: &Module) -> Result<()> {
        let take = |test: &Test, graph: BTreeMap<String, Vec<String>>, took| {
            let calls = graph.iter().flat_map(|(from, callees)| callees.iter().map(|to| (from.clone(), to.clone())));
            self.tree.add_call_graph(test, &calls.collect::<Vec<_>>(), took)
        };
        let left = self.offer((&self.plan.analysis, "callGraph", "buildCallgraph"), module, take)?;
        if left.is_empty() { Ok(()) } else { self.tree.build_call_graphs(&module.classes, &left) }
    }

    fn run_properties(&self, description: &Description, module: &Module) -> Result<()> {
        let (front, plan) = (self.session.front, self.plan);
        let mut by_arguments: BTreeMap<Vec<String>, Vec<Test>> = BTreeMap::new();
        for test in &module.tests {
            let order = json!({"order": "jvmArguments", "entryPoint": test.entry_point});
            by_arguments.entry(plan.coverage.call(front, plan.scope(""), order)?).or_default().push(test.clone());
        }
        let mut results = Vec::new();
        for (arguments, tests) in &by_arguments {
            let (mut run, result) = description.of_module(&module.name, results.len(), arguments);
            run.set("properties", &tree::selection(tests));
            run.set("frameworks", &plan.settings.frameworks);
            // Only the run's records are used, so its own analysis may be the quick one.
            run.set("analysis", "rta");
            run.set("confirm", "0");
            ["skip", "shard", "incremental"]
                .into_iter()
                .filter(|it| description.has(it))
                .for_each(|it| run.set(it, ""));
            let limit = plan.limit("testPropertySUT").map(|(_, seconds)| seconds);
            for (name, value) in [("tries", plan.settings.override_trials), ("timeout", limit)] {
                if let Some(value) = value.filter(|_| !self.session.flags.options.contains_key(name)) {
                    run.set(name, &value.to_string());
                }
            }
            run.execute(front, "report")?;
            results.push(result);
        }
        self.tree.add_runs(&module.classes, &module.tests, &results)
    }

    fn apply_coverage(&self, module: &Module) -> Result<()> {
        let take = |test: &Test, methods: BTreeMap<String, MethodCoverage>, _| self.tree.apply_measured(test, &methods);
        let left = self.offer((&self.plan.coverage, "readCoverage", ""), module, take)?;
        if left.is_empty() { Ok(()) } else { self.tree.apply_coverage(&module.classes, &left) }
    }
}
