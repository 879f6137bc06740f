//! Divides a module's time among its properties. It reads no clock.

use std::cmp::Reverse;
use std::time::Duration;

/// A property's set-up and first tries would eat a shorter search.
const SHORTEST: Duration = Duration::from_millis(150);
/// A JVM's start would eat a shorter round.
const SHORTEST_ROUND: Duration = Duration::from_secs(1);
/// What the whole phase may take beyond the budgets: a share of them, and a fixed time for two JVMs to start.
const OVERRUN: f64 = 0.1;
const ALLOWANCE: Duration = Duration::from_secs(1);
/// Of the time that is left, what each round of a total spends.
const ROUNDS: [f64; 3] = [0.5, 0.5, 1.0];
/// How much more a property gets while its search still does new things.
const FRUITFUL: f64 = 6.0;

/// How a module's time is limited, replays and patches included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Total {
    /// Each property gets its budget.
    #[default]
    None,
    /// The same, as far as that fits.
    AtMost(Duration),
    /// The properties share all of it.
    Shared(Duration),
}

impl Total {
    pub(crate) fn time(self) -> Option<Duration> {
        match self {
            Total::None => None,
            Total::AtMost(time) | Total::Shared(time) => Some(time),
        }
    }
}

/// How far one property's search has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// How many of the lines behind its gaps no property covers.
    pub uncovered: usize,
    /// `None` before its first search.
    pub spent: Option<Duration>,
    pub is_fruitful: bool,
    /// Whether its search could make no try.
    pub is_stuck: bool,
}

pub(crate) struct Schedule {
    pub budget: Duration,
    pub total: Total,
    /// The share of the total that is for searching. Replays and patches have the rest.
    pub searching: f64,
    pub forks: usize,
    pub properties: usize,
}

impl Schedule {
    fn lanes(&self) -> f64 {
        self.forks.clamp(1, self.properties.max(1)) as f64
    }

    /// The time that the properties must share. `None` if each can have its budget.
    fn shared(&self) -> Option<Duration> {
        let time = self.total.time()?.mul_f64(self.searching);
        let fits = self.budget.mul_f64(self.properties as f64 / self.lanes()) <= time;
        (!fits || matches!(self.total, Total::Shared(_))).then_some(time)
    }

    pub(crate) fn rounds(&self) -> usize {
        if self.shared().is_some() { ROUNDS.len() } else { 1 }
    }

    /// The round's wall time if it has a limit, and a budget for each property, which is zero for one that sits the
    /// round out. `spent` is the phase's wall time so far.
    pub(crate) fn round(&self, number: usize, all: &[Progress], spent: Duration) -> (Option<Duration>, Vec<Duration>) {
        let (count, lanes) = (all.len(), self.lanes());
        let Some(shared) = self.shared() else {
            // Preparing has come out of the budgets, but never takes more than half.
            let left = (self.budget.mul_f64(count as f64 / lanes * (1.0 + OVERRUN)) + ALLOWANCE).saturating_sub(spent);
            let wall = self.total.time().map(|it| it.mul_f64(self.searching).saturating_sub(spent));
            return (wall, vec![left.mul_f64(lanes / count.max(1) as f64).clamp(self.budget / 2, self.budget); count]);
        };
        let left = shared.saturating_sub(spent);
        // A short time is better spent in one JVM than in three.
        let wall = if left < 6 * SHORTEST_ROUND { left } else { left.mul_f64(ROUNDS[number]) };
        let weight = |it: &Progress| match it.spent {
            _ if it.is_stuck || (number > 0 && wall < SHORTEST_ROUND) => 0.0,
            Some(spent) if !it.is_fruitful => f64::from(spent < self.budget || matches!(self.total, Total::Shared(_))),
            _ => FRUITFUL,
        };
        let mut weights = Vec::from_iter(all.iter().map(weight));
        let mut order = Vec::from_iter((0..count).filter(|at| weights[*at] > 0.0));
        order.sort_by_key(|at| (all[*at].spent.is_some(), !all[*at].is_fruitful, Reverse(all[*at].uncovered)));
        // Those whose share would be too short give it to the others, the least promising first.
        let mut sum: f64 = weights.iter().sum();
        while let [_, .., last] = order[..]
            && wall.mul_f64(lanes * weights[last] / sum) < SHORTEST
        {
            sum -= std::mem::take(&mut weights[last]);
            order.pop();
        }
        let most = if number == 0 && wall < left { self.budget.min(wall) } else { wall };
        (Some(wall), weights.iter().map(|weight| wall.mul_f64(lanes * weight / sum.max(1.0)).min(most)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEW: Progress = Progress { uncovered: 0, spent: None, is_fruitful: false, is_stuck: false };
    const QUIET: Progress = Progress { spent: Some(Duration::from_secs(10)), ..NEW };
    const BUSY: Progress = Progress { is_fruitful: true, ..QUIET };

    fn tenths(total: Total, forks: usize, round: usize, all: &[Progress], spent: u64) -> Vec<u128> {
        let schedule =
            Schedule { budget: Duration::from_secs(10), total, searching: 0.8, forks, properties: all.len() };
        let (_, budgets) = schedule.round(round, all, Duration::from_secs(spent));
        budgets.iter().map(|it| (it.as_millis() + 50) / 100).collect()
    }

    fn shared(seconds: u64) -> Total {
        Total::Shared(Duration::from_secs(seconds))
    }

    #[test]
    fn slow_preparation_comes_out_of_the_budgets_down_to_half() {
        assert_eq!(tenths(Total::None, 1, 0, &[NEW; 2], 1), [100, 100]);
        assert_eq!(tenths(Total::None, 1, 0, &[NEW; 2], 7), [80, 80]);
        assert_eq!(tenths(Total::None, 1, 0, &[NEW; 2], 60), [50, 50]);
    }

    #[test]
    fn a_total_goes_to_all_at_first_and_then_to_the_fruitful() {
        assert_eq!(tenths(shared(50), 1, 0, &[NEW; 4], 8), [40; 4]);
        assert_eq!(tenths(shared(50), 2, 0, &[NEW; 4], 8), [80; 4]);
        assert_eq!(tenths(shared(50), 1, 2, &[QUIET, BUSY, QUIET], 24), [20, 120, 20]);
        assert_eq!(tenths(shared(50), 1, 2, &[BUSY, BUSY], 40), [0, 0]);
    }

    #[test]
    fn a_total_that_is_too_short_for_all_goes_to_those_with_uncovered_lines() {
        let mut all = vec![NEW; 200];
        all[199].uncovered = 1;
        let budgets = tenths(shared(30), 1, 0, &all, 0);
        assert_eq!((budgets.iter().filter(|it| **it > 0).count(), budgets[198], budgets[199]), (80, 0, 2));
    }

    #[test]
    fn a_limit_changes_nothing_where_the_budgets_fit_and_is_not_spent_on_searches_that_have_gone_quiet() {
        let limit = Total::AtMost(Duration::from_secs(300));
        assert_eq!(tenths(limit, 1, 0, &[NEW; 3], 0), [100; 3]);
        assert_eq!(tenths(limit, 1, 0, &[NEW; 60], 0), [20; 60]);
        assert_eq!(tenths(limit, 1, 2, &[QUIET; 60], 200), [0; 60]);
    }
}
