//! Tells a failure that the code under test raised, as by its own `assert`, from one that the test's checks raised.

use propcov_model::{Frame, Origin};

/// Each throwable of the trace is put down to its topmost frame in the project. Frameworks wrap what a property throws
/// in throwables that have no such frame, and `assertDoesNotThrow` in one that is the test's.
pub(crate) fn is_main_code(stack_trace: &str, origin_of: impl Fn(&str) -> Option<Origin>) -> bool {
    let in_project = |frame: Frame| origin_of(frame.class).filter(|origin| *origin != Origin::Library);
    let thrower = |throwable: &str| throwable.lines().filter_map(Frame::parse).find_map(in_project);
    stack_trace.split("\nCaused by: ").find_map(thrower) == Some(Origin::Main)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The classes of each throwable's frames, the outermost throwable first.
    fn blames_main(throwables: &[&[&str]]) -> bool {
        let frames = |classes: &[&str]| classes.iter().map(|it| format!("\n\tat {it}.m(X.java:1)")).collect::<String>();
        let texts: Vec<String> =
            throwables.iter().map(|it| format!("java.lang.AssertionError{}", frames(it))).collect();
        is_main_code(&texts.join("\nCaused by: "), |class| match class {
            "Hex" => Some(Origin::Main),
            "HexTest" => Some(Origin::Test),
            "Assert" => Some(Origin::Library),
            _ => None,
        })
    }

    #[test]
    fn a_check_of_main_code_is_its_own_however_a_framework_wraps_it() {
        assert!(blames_main(&[&["Hex", "HexTest", "Runner"]]));
        assert!(blames_main(&[&["Runner"], &["Assert", "Hex", "HexTest"]]));
    }

    #[test]
    fn a_check_of_the_test_is_its_own_wherever_it_is_called() {
        assert!(!blames_main(&[&["Assert", "HexTest", "Hex", "HexTest"]]));
        assert!(!blames_main(&[&["Assert", "HexTest"], &["Hex", "HexTest"]]));
        assert!(!blames_main(&[&["Runner"]]));
    }
}
