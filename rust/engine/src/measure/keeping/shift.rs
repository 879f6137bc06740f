//! Follows the lines of a file from an earlier text to today's.

use std::ops::Range;

use diffy::DiffOptions;
use propcov_model::Edit;

/// The parts that differ, as old and new line numbers.
pub(super) struct Shift(Vec<(Range<u32>, Range<u32>)>);

impl Shift {
    pub(super) fn between(old: &str, new: &str) -> Shift {
        let numbers = |range: diffy::HunkRange| {
            let first = (range.start() + usize::from(range.is_empty())) as u32;
            first..first + range.len() as u32
        };
        let patch = DiffOptions::new().set_context_len(0).create_patch(old, new);
        Shift(patch.hunks().iter().map(|hunk| (numbers(hunk.old_range()), numbers(hunk.new_range()))).collect())
    }

    /// `Err` has the nearest line, if this one is gone. One that is edited in place is still there.
    pub(super) fn line(&self, line: u32) -> Result<u32, u32> {
        match self.0.iter().rfind(|(old, _)| old.start <= line) {
            None => Ok(line),
            Some((old, new)) if line >= old.end => Ok(line - old.end + new.end),
            Some((old, new)) if old.len() == new.len() => Ok(line - old.start + new.start),
            Some((_, new)) => Err(new.start),
        }
    }

    pub(super) fn near(&self, line: u32) -> u32 {
        self.line(line).unwrap_or_else(|nearest| nearest)
    }

    /// The first and last line of a member. What is added right above it, as an annotation is, becomes part of it.
    pub(super) fn span(&self, (first, last): (u32, u32)) -> (u32, u32) {
        let above = self.0.iter().find(|(old, _)| old.is_empty() && old.start == first);
        (above.map_or_else(|| self.near(first), |(_, new)| new.start), self.near(last))
    }
}

/// The same edit to the new text. `None` if one of its lines has changed, or if what it adds is there already.
pub(super) fn rebased(edit: &Edit, old: &str, new: &str) -> Option<Edit> {
    if old == new {
        return Some(edit.clone());
    }
    let (before, after) = (old.get(..edit.range.start)?, old.get(edit.range.end..)?);
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let lines = &old[start..after.find('\n').map_or(old.len(), |at| edit.range.end + at + 1)];
    let number = Shift::between(old, new).line(before.matches('\n').count() as u32 + 1).ok()?;
    let new_start: usize = new.split_inclusive('\n').take(number as usize - 1).map(str::len).sum();
    let is_applied = edit.range.is_empty() && new.contains(edit.text.trim());
    let moved = |at: usize| at - start + new_start;
    (new[new_start..].starts_with(lines) && !is_applied)
        .then(|| Edit { range: moved(edit.range.start)..moved(edit.range.end), text: edit.text.clone() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn lines_move_with_what_is_added_and_removed_above_them() {
        let shift = Shift::between("a\nb\nc\nd\ne\n", "new\na\nB\nc\ne\n");
        assert_eq!([1, 2, 3, 4, 5].map(|line| shift.line(line)), [Ok(2), Ok(3), Ok(4), Err(5), Ok(5)]);
        assert_eq!([(1, 2), (3, 3)].map(|span| shift.span(span)), [(1, 3), (4, 4)]);
    }

    #[test]
    fn an_edit_follows_its_line_until_that_changes_or_it_is_applied() {
        let old = "class T {\n  max = 9\n}\n";
        let applied = |edit: &Edit, new: &str| rebased(edit, old, new).map(|edit| Edit::apply(new, [&edit]));
        let (widens, adds) =
            (Edit { range: 18..19, text: "99".into() }, Edit { range: 20..20, text: "  test\n".into() });
        assert_eq!(applied(&widens, "// é\nclass T {\n  max = 9\n}\n").unwrap(), "// é\nclass T {\n  max = 99\n}\n");
        assert_eq!(applied(&widens, "class T {\n  max = 5\n}\n"), None);
        assert_eq!(applied(&adds, "class T {\n  max = 5\n}\n").unwrap(), "class T {\n  max = 5\n  test\n}\n");
        assert_eq!(applied(&adds, "class T {\n  max = 9\n  test\n}\n"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_rebased_edit_replaces_the_same_text(old in "[abé\r\n]{0,16}", new in "[abé\r\n]{0,16}", at in 0..16usize) {
            let edit = Edit { range: at..at + 2, text: "x".into() };
            if let Some(moved) = rebased(&edit, &old, &new) {
                prop_assert_eq!(new.get(moved.range), old.get(edit.range));
            }
        }
    }
}
