//! A property that misbehaves costs only its own result.

use std::fs;

use propcov_model::Status::{Crashed, Failed, Passed, TimedOut};
use propcov_run::{Isolation, Strategy};

use crate::project::{JQWIK, Project, assert_ended, marks};

#[test]
fn each_fault_costs_only_its_own_result() {
    let mut project = Project::new("faults", &[JQWIK]);
    project
        .jvm
        .arguments
        .extend(["-Xmx64m", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:-CreateCoredumpOnCrash"].map(String::from));
    let [set_up, exits, memory, crashes, floods, input, thread] = project.run(
        &Strategy::default(),
        [
            "ExitsInSetUp#never(I)V",
            "Faults#exits(I)V",
            "Faults#fillsTheHeap(I)V",
            "Faults#crashes(I)V",
            "Faults#floods(I)V",
            "Faults#readsInput(I)Z",
            "Faults#leavesAThread(I)V",
        ],
    );
    assert_ended(&set_up, Crashed, "in set-up: System.exit(0)");
    assert_ended(&exits, Crashed, "System.exit(3) was called at demo.Faults.exits");
    assert_ended(&memory, Crashed, "ran out of memory");
    assert_ended(&crashes, Crashed, "the JVM crashed: SIG");
    for ran in [&exits, &memory, &crashes] {
        assert!(ran.execution.seed.is_some() && ran.execution.tries > 0, "{ran:#?}");
        assert_eq!(marks(&ran.body), "Body");
    }
    for ran in [&floods, &input, &thread] {
        assert_ended(ran, Passed, "");
    }
    assert!(thread.execution.warnings[0].contains("straggler"));
    assert_eq!(project.forks(), 5);
    let files = walkdir::WalkDir::new(project.root.path()).into_iter().flatten();
    assert!(files.map(|file| file.metadata().unwrap().len()).sum::<u64>() < 12 << 20);
    assert_eq!(project.jvm.directory.read_dir().unwrap().count(), 0, "a crash log is in the project");
    assert!(project.host.lines.lock().unwrap().last().unwrap().starts_with("[7/7] Faults#leavesAThread passed (1 try"));
}

#[test]
fn a_hang_keeps_its_coverage_and_shows_where_it_was() {
    let project = Project::new("faults", &[JQWIK]);
    let strategy = Strategy { timeout: Some(5), tries: Some(2), ..Strategy::default() };
    let [hangs, next] = project.run(&strategy, ["Faults#hangs(I)V", "Faults#readsInput(I)Z"]);
    assert_ended(&hangs, TimedOut, "5 s");
    assert_eq!(marks(&hangs.body), "Body");
    assert!(hangs.execution.stack_trace.unwrap().contains("demo.Faults.hangs"));
    assert_eq!(hangs.execution.counterexample.unwrap(), ["5"]);
    assert_ended(&next, Passed, "");
}

#[test]
fn shrinking_that_jqwik_abandons_does_not_reach_the_next_property() {
    let mut project = Project::new("faults", &[JQWIK]);
    project.jvm.arguments.push("-Djqwik.shrinking.bounded.seconds=1".to_owned());
    let [slow, next] =
        project.run(&Strategy::default(), ["Faults#shrinksSlowly(Ljava/util/List;)Z", "Faults#waits(I)V"]);
    assert_ended(&slow, Failed, "");
    assert_eq!([marks(&slow.body), marks(&next.body), marks(&next.setup)], ["Body", "", ""]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_dead_build_leaves_no_process() {
    let mut project = Project::new("faults", &[JQWIK]);
    let child = project.jvm.directory.join("child");
    project.host.dies_on = Some(child.clone());
    let [ran] = project.run(&Strategy::default(), ["Faults#startsAProcess(I)V"]);
    assert_ended(&ran, Crashed, "");
    let state = fs::read_to_string(format!("/proc/{}/stat", fs::read_to_string(child).unwrap().trim()));
    assert!(state.as_ref().ok().is_none_or(|state| state.contains(") Z ")), "{state:?}");
}

#[test]
fn isolation_gives_each_property_a_cold_cache() {
    let project = Project::new("jqwik", &[JQWIK]);
    for (isolation, second) in [(Isolation::Class, "Cache"), (Isolation::Property, "Cache Loading")] {
        let strategy = Strategy { isolation, tries: Some(2), ..Strategy::default() };
        let [one, two] = project.run(&strategy, ["Lazy#one(I)V", "Lazy#two(I)V"]);
        assert_eq!([marks(&one.body), marks(&two.body)], ["Cache Loading", second]);
    }
    assert_eq!(project.forks(), 3);
}
