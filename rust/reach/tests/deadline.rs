//! Every analysis gives up at its deadline.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use propcov_classfile::{ClassPath, Entry, Origin, Program};
use propcov_model::{Analysis, Property};
use propcov_reach::{Analyser, Hints};

#[test]
fn only_an_analysis_with_time_left_has_a_result() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("deadline");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("Laws.java"), "class Laws { void holds() {} }").unwrap();
    let javac = Command::new("javac").args(["-J-XshowSettings:properties", "Laws.java"]).current_dir(&folder).output();
    let settings = String::from_utf8_lossy(&javac.unwrap().stderr).into_owned();
    let java_home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).map(PathBuf::from);
    let entries = vec![Entry { path: folder, origin: Origin::Test }];
    let program = Program::open(&ClassPath { entries, java_home: java_home.unwrap(), release: 17 }).unwrap();
    let [class, declared_in, method, descriptor] = ["Laws", "Laws", "holds", "()V"].map(str::to_owned);
    let property = Property { class, declared_in, method, descriptor, ..Property::default() };

    for analysis in [Analysis::Cha, Analysis::Rta, Analysis::Precise] {
        let ends_within = |seconds| {
            let hints = Hints { deadline: Some(Instant::now() + Duration::from_secs(seconds)), ..Hints::default() };
            Analyser::new(&program).analyse(&property, analysis, hints).is_some()
        };
        assert_eq!([0, 86_400].map(ends_within), [false, true], "{analysis:?}");
    }
}
