//! Finds the baseline's missed lines among the present ones, though they may have been moved, wrapped or
//! edited. Each stands for one line at most, the surest match first, so a new miss cannot hide behind an old one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use propcov_model::State;

use super::lines::{Line, Missed};

/// From which share of common letter pairs on two lines are taken for versions of one.
const ALIKE: f64 = 0.6;

#[derive(Clone, Copy)]
struct Name<'a> {
    method: &'a str,
    after: &'a str,
    text: &'a str,
}

struct Matching<'l, 'a> {
    /// Those that have no match yet.
    old: Vec<Name<'a>>,
    missed: Vec<&'l Line<'a>>,
    covered: Vec<&'l Line<'a>>,
    newly_covered: Vec<&'l Line<'a>>,
}

/// The missed lines that the baseline does not miss, and the covered ones that it does.
pub(super) fn changed<'l, 'a>(before: &'a Missed, now: &'l [Line<'a>]) -> Vec<&'l Line<'a>> {
    let runs = before.iter().flat_map(|(method, runs)| runs.iter().map(move |(after, texts)| (method, after, texts)));
    let old = runs.flat_map(|(method, after, texts)| texts.iter().map(move |text| Name { method, after, text }));
    let having = |state| now.iter().filter(|line| line.state == state).collect();
    let (missed, covered) = (having(State::Missed), having(State::Covered));
    let mut lines = Matching { old: old.collect(), missed, covered, newly_covered: Vec::new() };

    let present: HashSet<(&str, &str)> = now.iter().map(|line| (line.method, line.text)).collect();
    let methods: HashSet<&str> = now.iter().map(|line| line.method).collect();
    let is_gone = |old: Name| !present.contains(&(old.method, old.text));
    let has_lost_method = |old: Name| !methods.contains(old.method);

    lines.still_missed(|_| true, |it| (it.method, it.after, it.text));
    lines.now_covered(|old| !old.text.is_empty(), |it| (it.method, it.after, it.text));
    lines.still_missed(|_| true, |it| (it.method, it.text));
    // Moved to another method or class.
    lines.still_missed(is_gone, |it| it.text);
    lines.wrapped(is_gone);
    // Edited in place, perhaps with the line above or the name of its class or method.
    lines.still_missed(|_| true, |it| (it.method, it.after));
    lines.now_covered(|_| true, |it| (it.method, it.text));
    lines.still_missed(|old| is_gone(old) && is_gone(Name { text: old.after, ..old }), |it| it.method);
    lines.still_missed(has_lost_method, |it| (it.method.split('#').next(), it.after));
    lines.still_missed(has_lost_method, |it| (it.method.rsplit('#').next(), it.after));
    lines.alike(is_gone);

    let mut changed = [lines.missed, lines.newly_covered].concat();
    changed.sort_by_key(|line| (line.file, line.number));
    changed
}

impl<'a> Matching<'_, 'a> {
    fn still_missed<K: Hash + Eq>(&mut self, may: impl Fn(Name) -> bool, key: impl Fn(Name<'a>) -> K) {
        pair(&mut self.old, &mut self.missed, may, key);
    }

    fn now_covered<K: Hash + Eq>(&mut self, may: impl Fn(Name) -> bool, key: impl Fn(Name<'a>) -> K) {
        self.newly_covered.extend(pair(&mut self.old, &mut self.covered, may, key));
    }

    /// A line that is broken into several stands for them all.
    fn wrapped(&mut self, may: impl Fn(Name) -> bool) {
        self.within_methods(may, |old, missed| {
            let (count, mut rest) = (missed.len(), old.text.replace(' ', ""));
            missed.retain(|line| {
                let part = line.text.replace(' ', "");
                let found = rest.find(&part).filter(|_| line.after == old.after);
                found.map(|at| rest.drain(..at + part.len())).is_none()
            });
            missed.len() < count
        });
    }

    fn alike(&mut self, may: impl Fn(Name) -> bool) {
        self.within_methods(may, |old, missed| {
            let like = missed.iter().position(|line| strsim::sorensen_dice(old.text, line.text) >= ALIKE);
            like.map(|at| missed.remove(at)).is_some()
        });
    }

    /// `take` removes an old line's matches from the missed lines of its method, and says whether there were any.
    fn within_methods(&mut self, may: impl Fn(Name) -> bool, take: impl Fn(Name, &mut Vec<&Line>) -> bool) {
        let mut by_method: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        self.missed.drain(..).for_each(|line| by_method.entry(line.method).or_default().push(line));
        self.old.retain(|old| !(may(*old) && by_method.get_mut(old.method).is_some_and(|missed| take(*old, missed))));
        self.missed = by_method.into_values().flatten().collect();
    }
}

/// Takes pairs with equal keys out of both lists, and returns their present lines.
fn pair<'l, 'a, K: Hash + Eq>(
    old: &mut Vec<Name<'a>>,
    now: &mut Vec<&'l Line<'a>>,
    may: impl Fn(Name) -> bool,
    key: impl Fn(Name<'a>) -> K,
) -> Vec<&'l Line<'a>> {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, name) in old.iter().enumerate().rev().filter(|(_, name)| may(**name)) {
        waiting.entry(key(*name)).or_default().push(index);
    }
    let mut is_paired = vec![false; old.len()];
    let finds_partner = |line: &mut &Line<'a>| {
        let name = Name { method: line.method, after: line.after, text: line.text };
        waiting.get_mut(&key(name)).and_then(Vec::pop).map(|index| is_paired[index] = true).is_some()
    };
    let paired = now.extract_if(.., finds_partner).collect();
    let mut is_paired = is_paired.into_iter();
    old.retain(|_| is_paired.next() == Some(false));
    paired
}
