//! Says what another run, or a longer one, would cover. Only generated tries are evidence: shrinking is no sample.

use std::collections::BTreeSet;

use propcov_model::{Counter, FileKey, Observed, Outlook, RareLine, Saturation};

use super::trace::Pattern;

/// A line is rare below this share of the tries, or from this chance that another run misses it.
const RARE_SHARE: f64 = 0.01;
const RARE_MISS_CHANCE: f64 = 0.05;
/// With fewer random tries, finding nothing new says too little.
const FEWEST_TRIES: u64 = 30;

/// The tries that reached one line.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub tries: u64,
    generated: u64,
    first: u64,
}

impl Tally {
    pub(super) fn add(&mut self, pattern: &Pattern) {
        if self.tries == 0 {
            self.first = pattern.first;
        }
        self.tries += pattern.tries;
        self.generated += if pattern.shrinking { 0 } else { pattern.tries };
    }
}

pub(super) fn rare((file, line): (&FileKey, u32), tally: &Tally, observed: &Observed) -> Option<RareLine> {
    let tries = observed.generated() as f64;
    let share = tally.generated as f64 / tries;
    let chance = if observed.exhaustive { 0.0 } else { (1.0 - share).powf(tries) };
    (tally.generated > 0 && (share < RARE_SHARE || chance >= RARE_MISS_CHANCE)).then(|| RareLine {
        file: file.clone(),
        line,
        hits: tally.generated,
        miss_chance: (chance * 1e4).round() / 1e4,
    })
}

pub(super) fn curve(tallies: &[Tally]) -> Vec<(u64, u32)> {
    let mut firsts: Vec<u64> = tallies.iter().filter(|tally| tally.tries > 0).map(|tally| tally.first).collect();
    firsts.sort_unstable();
    let mut lines = 0;
    let step = |run: &[u64]| {
        lines += run.len() as u32;
        (run[0], lines)
    };
    firsts.chunk_by(|a, b| a == b).map(step).collect()
}

/// Good-Turing: the next try is as likely to find a line as a past one was to be alone in reaching one.
pub(super) fn saturation(tallies: &[Tally], observed: &Observed, lines: Counter, ended_early: bool) -> Saturation {
    let tries = observed.generated();
    let generated = || tallies.iter().filter(|tally| tally.generated > 0);
    let after = generated().map(|tally| tally.first).max().unwrap_or_default();
    let lone: BTreeSet<u64> = generated().filter(|tally| tally.generated == 1).map(|tally| tally.first).collect();
    let lone = if observed.exhaustive || lines.missed == 0 { 0 } else { lone.len() as u64 };
    let saturated = format!("saturated after {after} {}", if after == 1 { "try" } else { "tries" });
    let (verdict, advice) = match () {
        () if lines.covered == 0 => (Outlook::Unknown, "no line was covered".to_owned()),
        () if observed.exhaustive && tries == 1 => {
            (Outlook::Unknown, "it ran on one input, which the framework took for the only one".to_owned())
        }
        () if lines.missed == 0 => (Outlook::Saturated, format!("{saturated}; every reachable line is covered")),
        () if observed.exhaustive => {
            (Outlook::Saturated, format!("{saturated}; every value of its generators ran, so more tries find nothing"))
        }
        () if ended_early => (Outlook::Unknown, "the run ended early, so mend that first".to_owned()),
        () if tries < FEWEST_TRIES => (Outlook::Unknown, format!("too few tries to tell; run at least {FEWEST_TRIES}")),
        () if lone == 0 => (Outlook::Saturated, format!("{saturated}; more tries are unlikely to find more")),
        () => {
            (Outlook::Growing, format!("more tries will find more; about one in {} reaches a new line", tries / lone))
        }
    };
    Saturation { verdict, after, discovery_chance: (lone as f64 / tries as f64 * 1e9).round() / 1e9, advice }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOME_MISSED: Counter = Counter { covered: 3, missed: 1 };

    fn tally(first: u64, tries: u64) -> Tally {
        Tally { tries, generated: tries, first }
    }

    fn random(held: u64) -> Observed {
        Observed { held, ..Observed::default() }
    }

    #[test]
    fn a_line_of_two_tries_in_a_thousand_is_missed_by_one_run_in_seven() {
        let chance = |hits, observed| rare((&String::new(), 1), &tally(1, hits), &observed).map(|it| it.miss_chance);
        assert_eq!(chance(2, random(1000)), Some(0.1351));
        assert_eq!(chance(2, Observed { exhaustive: true, ..random(1000) }), Some(0.0));
        assert_eq!((chance(10, random(1000)), chance(1, random(1))), (None, None));
    }

    #[test]
    fn lines_that_one_try_found_together_count_once() {
        let tallies = [tally(1, 1000), tally(700, 1), tally(700, 1)];
        let growing = saturation(&tallies, &random(1000), SOME_MISSED, false);
        assert_eq!((growing.verdict, growing.discovery_chance), (Outlook::Growing, 0.001));
        assert_eq!(curve(&tallies), [(1, 1), (700, 3)]);
        assert_eq!(
            saturation(&tallies, &random(1000), Counter { covered: 3, missed: 0 }, false).verdict,
            Outlook::Saturated
        );
    }

    #[test]
    fn saturation_needs_enough_tries() {
        let tallies = [tally(1, 20), tally(12, 5)];
        assert_eq!(
            saturation(&tallies, &random(1000), SOME_MISSED, false).advice,
            "saturated after 12 tries; more tries are unlikely to find more"
        );
        assert_eq!(saturation(&tallies, &random(20), SOME_MISSED, false).verdict, Outlook::Unknown);
        assert_eq!(saturation(&tallies, &random(1000), SOME_MISSED, true).verdict, Outlook::Unknown);
    }
}
