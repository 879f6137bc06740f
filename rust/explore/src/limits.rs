//! The bounds right past which some property of the module stops holding. They are most likely where the valid inputs
//! end, so a value beyond one proves no bug in another property of the same code either.

use propcov_model::BoundKind;

use crate::blame::stops_at_once;
use crate::journal::Lifted;
use crate::jvms::Searched;

#[derive(Default)]
pub(crate) struct Limits<'a>(Vec<Limit<'a>>);

struct Limit<'a> {
    bound: &'a Lifted,
    /// What the input past it ran.
    probes: &'a [usize],
}

impl<'a> Limits<'a> {
    pub(crate) fn of(all: &'a [Searched]) -> Self {
        let failing = all.iter().flat_map(|it| &it.journal.replays).filter(|it| it.failure.is_some());
        let alone =
            failing.filter(|it| it.lifted.len() == 1).map(|it| Limit { bound: &it.lifted[0], probes: &it.probes });
        // The characters of an alphabet have no order that means anything.
        Limits(alone.filter(|it| it.bound.kind != BoundKind::Character && stops_at_once(it.bound)).collect())
    }

    /// The limit at which this input stops passing too, or past which the same line of a generator has drawn it.
    /// `is_shared` tells whether a probe is in main code that this input runs too.
    pub(crate) fn passed_by(&self, own: &Lifted, is_shared: impl Fn(usize) -> bool) -> Option<&'a str> {
        let number = |text: &str| text.parse::<f64>().ok();
        let is_passed = |known: &&Lifted| {
            let is_beyond = number(&own.value).zip(number(&known.limit));
            let is_beyond = is_beyond.is_some_and(|(it, limit)| if own.is_upper { it > limit } else { it < limit });
            let mut calls = own.calls.last().into_iter().zip(known.calls.last());
            let is_same_draw = calls.any(|(a, b)| (&a.class, a.line) == (&b.class, b.line));
            let stops_there = !own.holds_farther && own.last_holding.as_ref() == Some(&known.limit);
            (own.kind, own.is_upper) == (known.kind, known.is_upper) && (stops_there || (is_same_draw && is_beyond))
        };
        let related = self.0.iter().filter(|it| !own.fails_at_once && it.probes.iter().any(|probe| is_shared(*probe)));
        related.map(|it| it.bound).find(is_passed).map(|known| known.limit.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bound::tests::lifted;
    use crate::journal::Call;

    #[test]
    fn a_limit_counts_where_another_bound_stops_at_it_or_the_same_draw_passes_it() {
        let drawn = |line, limit, value| Lifted {
            calls: vec![Call { class: "Gen".into(), library: String::new(), callee: "nextInt".into(), line }],
            ..lifted(BoundKind::Number, true, limit, value)
        };
        let known = drawn(1, "999", "1000");
        let limits = Limits(vec![Limit { bound: &known, probes: &[7] }]);
        let passed = |own: Lifted| limits.passed_by(&own, |probe| probe == 7).is_some();
        let stops = || Lifted { last_holding: Some("999".into()), ..drawn(2, "50", "1000") };
        assert!(passed(stops()) && passed(drawn(1, "50", "5000")));
        assert!(!passed(Lifted { holds_farther: true, ..stops() }) && !passed(Lifted { is_upper: false, ..stops() }));
        assert_eq!(limits.passed_by(&stops(), |probe| probe == 8), None, "it is a limit of other code");
        assert!(!passed(drawn(2, "50", "5000")) && !passed(drawn(1, "50", "128")));
    }
}
