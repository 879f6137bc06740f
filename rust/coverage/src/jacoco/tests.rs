//! Small and broken inputs. The comparison with JaCoCo's `Analyzer` is a test of `java/probes`.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// `a/B#m(Z)I` with id 7: a load and a jump on line 3, then a return on line 4 or one on line 5.
fn maps_bytes() -> Vec<u8> {
    [
        &b"\x12propcov probe maps\x02\x01\x07classes\x02\x03a/B\0\0\0\0\0\0\0\x07\x06B.java\x02\x01\x01m\x04(Z)I\x04"[..],
        &[5, 0, 2, 0, 1, 4, 0, 1, 3, 0, 2, 0, 1, 3, 0, 2],
        &[4, 4, 1, 0, 0, 0, 4, 1, 1, 0, 2, 1, 2, 1, 1, 5, 1, 2, 0, 0, 6, 1, 3, 0, 0],
        &[0, 0],
    ]
    .concat()
}

fn exec_bytes(id: u8, probes: u8) -> Vec<u8> {
    [&b"\x01\xc0\xc0\x10\x07\x11\0\0\0\0\0\0\0"[..], &[id], b"\0\x03a/B\x02", &[probes]].concat()
}

/// With id 8, the instructions of `m` that threw.
fn threw_bytes(id: u8, ordinals: u8) -> Vec<u8> {
    [&b"\x01\xc0\xc0\x10\x07\x11\0\0\0\0\0\0\0"[..], &[id], b"\0\x09a/B.threw\x04", &[ordinals]].concat()
}

fn maps(bytes: &[u8]) -> Result<ProbeMaps, Error> {
    ProbeMaps::parse(Path::new("maps"), bytes)
}

fn exec(bytes: &[u8]) -> Result<ExecData, Error> {
    ExecData::parse(Path::new("body.exec"), bytes)
}

fn covered(data: &[u8]) -> Vec<bool> {
    let (maps, data) = (maps(&maps_bytes()).unwrap(), exec(data).unwrap());
    let class = maps.get("a/B").unwrap();
    let run = class.methods[0].run(data.probes(class).unwrap());
    class.methods[0].counted.iter().map(|counted| run.counted(counted)).collect()
}

#[test]
fn a_probe_proves_the_path_to_it_and_dumps_add_up() {
    assert_eq!(covered(&[]), [false; 4]);
    assert_eq!(covered(&exec_bytes(7, 0b10)), [true, true, false, true]);
    assert_eq!(covered(&[exec_bytes(7, 0b10), exec_bytes(7, 0b01)].concat()), [true; 4]);
}

#[test]
fn an_instruction_that_threw_proves_the_branch_to_it_and_adds_to_a_run_without_such_records() {
    assert_eq!(covered(&threw_bytes(8, 0b100)), [true, true, true, false]);
    assert_eq!(covered(&[exec_bytes(7, 0b10), threw_bytes(8, 0b100)].concat()), [true; 4]);

    let (maps, data) = (maps(&maps_bytes()).unwrap(), exec(&threw_bytes(8, 0b100)).unwrap());
    let class = maps.get("a/B").unwrap();
    let run = class.methods[0].run(data.probes(class).unwrap());
    assert_eq!(Vec::from_iter(class.methods[0].counted[1].branches.iter().map(|it| run.branch(it))), [true, false]);
    assert_eq!(Vec::from_iter(data.classes()), ["a/B"]);
    assert!(exec(&threw_bytes(9, 1)).unwrap().probes(class).is_err());
}

#[test]
fn data_of_another_build_is_an_error() {
    let maps = maps(&maps_bytes()).unwrap();
    let message = exec(&exec_bytes(8, 1)).unwrap().probes(maps.get("a/B").unwrap()).unwrap_err().to_string();
    assert!(message.starts_with(
        "coverage of a.B is from another build\n  recorded: 0000000000000008 in body.exec\n  \
         on disk:  0000000000000007 in classes\nhelp: "
    ));
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(257 << 20).unwrap();
    assert!(matches!(ExecData::read(file.path()), Err(Error::TooLarge { limit_mib: 256, .. })));
}

#[test]
fn a_truncated_file_is_an_error() {
    let (whole_maps, whole_exec) = (maps_bytes(), exec_bytes(7, 1));
    assert!((0..whole_maps.len()).all(|length| maps(&whole_maps[..length]).is_err()));
    assert!((6..whole_exec.len()).all(|length| exec(&whole_exec[..length]).is_err()));
}

fn altered(bytes: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![0..8u8, any::<u8>()];
    prop::collection::vec((0..bytes.len(), byte), 0..4).prop_map(move |changes| {
        let mut bytes = bytes.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn altered_files_are_refused_or_merge_consistently(map in altered(maps_bytes()), data in altered([exec_bytes(7, 3), threw_bytes(8, 4)].concat())) {
        let data = exec(&data).unwrap_or_default();
        for class in maps(&map).unwrap_or_default().iter() {
            for method in &class.methods {
                let run = method.run(data.probes(class).unwrap_or_default());
                for (index, edge) in (0..).zip(&method.edges) {
                    prop_assert!(!run.edge(index) || run.instruction(edge.from));
                }
            }
        }
    }
}
