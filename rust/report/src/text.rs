//! Wording and numbers that all writers share, and the guard against characters that act instead of showing.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use propcov_model::{Analysis, Counter, Status};

pub(crate) const NOTHING_REACHED: &str = "no project code reached";

/// What to percent-encode in a path.
pub(crate) const NOT_IN_URL_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Controls, the marks that reorder text, and what XML forbids.
fn acts(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn escape<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let must_go = |c: char| acts(c) && !kept.contains(&c);
    if !text.contains(must_go) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            _ if !must_go(c) => escaped.push(c),
            '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            _ => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
        }
    }
    escaped.into()
}

/// The text on one line, with Java's escapes for what would not show.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, &[])
}

/// As `one_line`, but line feeds and tabs stay.
pub fn block(text: &str) -> Cow<'_, str> {
    let kept = &['\n', '\t'];
    if text.contains('\r') { escape(&text.replace("\r\n", "\n"), kept).into_owned().into() } else { escape(text, kept) }
}

/// As `one_line`, and cut to `most` characters.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let text = one_line(text);
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into_owned(),
    }
}

/// Splits where a Java compiler counts a line: at LF, CR or CR LF.
pub(crate) fn source_lines(text: &str) -> Vec<&str> {
    let text = text.trim_start_matches('\u{feff}');
    text.split_terminator('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r')).collect()
}

/// `1,841`. A text that is no whole number stays as it is.
pub(crate) fn number(value: impl ToString) -> String {
    propcov_syntax::literal::grouped(value)
}

/// `1 line`, `1,841 lines`, `2 properties`
pub(crate) fn count(value: impl ToString, noun: &str) -> String {
    let value = number(value);
    let plural = match noun.strip_suffix('y') {
        _ if value == "1" => noun.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None if noun.ends_with(['s', 'h']) => format!("{noun}es"),
        None => format!("{noun}s"),
    };
    format!("{value} {plural}")
}

/// Rounded down, so that 100% means that nothing is missed. `None` when nothing counts.
pub(crate) fn percent(counter: Counter) -> Option<String> {
    let whole = (u64::from(counter.covered) * 100).checked_div(counter.total().into())?;
    Some(if whole == 0 && counter.covered > 0 { "<1%".to_owned() } else { format!("{whole}%") })
}

/// `56 of 120`
pub(crate) fn share(counter: Counter) -> String {
    format!("{} of {}", number(counter.covered), number(counter.total()))
}

pub(crate) fn duration(millis: u64) -> String {
    match millis {
        ..1000 => format!("{millis} ms"),
        1000..60_000 => format!("{}.{} s", millis / 1000, millis % 1000 / 100),
        _ => format!("{} min {} s", millis / 60_000, millis % 60_000 / 1000),
    }
}

/// Runs of consecutive numbers, each as its first and last.
pub(crate) fn ranges(sorted: impl IntoIterator<Item = u32>) -> Vec<(u32, u32)> {
    let mut ranges: Vec<(u32, u32)> = Vec::new();
    for number in sorted {
        match ranges.last_mut() {
            Some((_, last)) if number.checked_sub(*last) == Some(1) => *last = number,
            _ => ranges.push((number, number)),
        }
    }
    ranges
}

pub(crate) fn status(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Skipped => "skipped",
        Status::NotRun => "not run",
        Status::TimedOut => "timed out",
        Status::Crashed => "crashed",
    }
}

pub(crate) fn analysis(analysis: Analysis) -> &'static str {
    match analysis {
        Analysis::Cha => "cha",
        Analysis::Rta => "rta",
        Analysis::Precise => "precise",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_that_act_are_spelled_out() {
        assert_eq!(one_line("a\u{1b}[2J\n\u{202e}é"), "a\\u001b[2J\\n\\u202eé");
        assert_eq!(block("a\r\n\tb\0"), "a\n\tb\\u0000");
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        assert_eq!(source_lines("\u{feff}a\r\nb\rc\n\nd\r"), ["a", "b", "c", "", "d"]);
    }

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        assert_eq!(
            [count(1, "try"), count(999, "class"), count(1_234_567, "try")],
            ["1 try", "999 classes", "1,234,567 tries"]
        );
    }

    #[test]
    fn a_percentage_never_rounds_to_all_or_nothing() {
        assert_eq!(percent(Counter { covered: 999, missed: 1 }).unwrap(), "99%");
        assert_eq!(percent(Counter { covered: 1, missed: 999 }).unwrap(), "<1%");
        assert_eq!(percent(Counter::default()), None);
    }
}
