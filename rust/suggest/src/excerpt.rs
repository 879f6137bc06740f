//! Fits texts into a number of characters. Each keeps the lines nearest to those that matter, and marks what is cut.

use std::collections::BTreeSet;

use crate::shortened;

const CUT: &str = "...\n";
const LONGEST_LINE: usize = 400;
/// An excerpt with less room than this says nothing.
const LEAST_ROOM: usize = 120;

pub(crate) struct Excerpt {
    head: String,
    fence: String,
    lines: Vec<String>,
    /// Positions in `lines`. With none, the start matters most.
    focus: BTreeSet<usize>,
    /// Its share of the room, if not all fit.
    weight: usize,
}

pub(crate) fn size(text: &str) -> usize {
    text.chars().count()
}

impl Excerpt {
    /// `focus` has line numbers.
    pub(crate) fn new(title: &str, text: &str, focus: impl IntoIterator<Item = u32>, weight: usize) -> Excerpt {
        let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
        let fence = "`".repeat(longest_run.max(2) + 1) + "\n";
        Excerpt {
            head: format!("\n# {title}\n{fence}"),
            fence,
            lines: text.lines().map(|line| shortened(line.trim_end(), LONGEST_LINE) + "\n").collect(),
            focus: focus.into_iter().map(|line| line.saturating_sub(1) as usize).collect(),
            weight,
        }
    }

    fn need(&self) -> usize {
        self.frame() + self.lines.iter().map(|line| size(line)).sum::<usize>()
    }

    /// With room for a cut at the start.
    fn frame(&self) -> usize {
        size(&self.head) + self.fence.len() + CUT.len()
    }

    fn within(&self, room: usize) -> String {
        if room < self.need().min(self.frame() + LEAST_ROOM) {
            return String::new();
        }
        let distance = |at: &usize| {
            let neighbours = [self.focus.range(..*at).next_back(), self.focus.range(*at..).next()];
            neighbours.into_iter().flatten().map(|focus| focus.abs_diff(*at)).min()
        };
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.sort_by_key(distance);
        let (mut kept, mut used) = (BTreeSet::new(), self.frame());
        for at in order {
            let starts_a_run = !kept.contains(&(at + 1)) && !kept.contains(&at.wrapping_sub(1));
            used += size(&self.lines[at]) + if starts_a_run { CUT.len() } else { 0 };
            if used > room && self.need() > room {
                break;
            }
            kept.insert(at);
        }
        let mut text = self.head.clone();
        for (at, line) in self.lines.iter().enumerate() {
            if kept.contains(&at) {
                text += line;
            } else if at == 0 || kept.contains(&(at - 1)) {
                text += CUT;
            }
        }
        text + &self.fence
    }
}

/// The excerpts in order. What one does not need of its share goes to the others.
pub(crate) fn fit(excerpts: &[Excerpt], mut room: usize) -> String {
    let mut order: Vec<usize> = (0..excerpts.len()).collect();
    order.sort_by_cached_key(|at| excerpts[*at].need() / excerpts[*at].weight);
    let mut weights: usize = excerpts.iter().map(|excerpt| excerpt.weight).sum();
    let mut texts = vec![String::new(); excerpts.len()];
    for at in order {
        texts[at] = excerpts[at].within(room * excerpts[at].weight / weights);
        room -= size(&texts[at]);
        weights -= excerpts[at].weight;
    }
    texts.concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_long_text_keeps_its_focus_and_a_short_one_all() {
        let long: String = (1..=999).map(|line| format!("line {line}\n")).collect();
        let text = fit(&[Excerpt::new("Long", &long, [500], 1), Excerpt::new("Short", "a ``` b", [], 1)], 400);
        assert!(text.starts_with("\n# Long\n```\n...\nline 48") && text.contains("line 500\n"), "{text}");
        assert!(text.ends_with("...\n```\n\n# Short\n````\na ``` b\n````\n"), "{text}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_room_is_never_passed(
            parts in prop::collection::vec(("[é`\n]{0,400}", prop::collection::vec(0..200_u32, 0..40), 1..9_usize), 0..4),
            room in 0..900_usize,
        ) {
            let excerpts: Vec<_> = parts.into_iter().map(|(text, focus, weight)| Excerpt::new("T", &text, focus, weight)).collect();
            prop_assert!(size(&fit(&excerpts, room)) <= room);
        }
    }
}
