//! Lays the baseline over today's code: which lines are unchanged, and which properties covered them.
//! Where it is unclear which old line a present one is, that line counts as new.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use propcov_model::{PropertyResult, State};

use super::digest::{Known, LineSum, NameSum, Sum, Tag};
use super::lines::{Listing, Missed, package};
use super::{Baseline, Entry, matching};
use crate::changes::Changes;
use crate::names::simple_name;
use crate::verdict::is_judged;
use crate::verdict::suite::{Place, States, states_of};

pub(crate) struct Past<'a> {
    baseline: &'a Baseline,
    listing: &'a Listing<'a>,
    /// They tell what is new if the baseline does not know the code.
    changes: Option<&'a Changes>,
    pub(super) unchanged: BTreeMap<Place<'a>, &'a Known>,
    /// The unchanged lines that each property covered.
    covered: HashMap<Tag, Vec<Place<'a>>>,
    /// The properties that ran a method which has changed or is gone.
    edited: BTreeSet<Tag>,
    /// By package: the properties that covered any of it.
    visitors: HashMap<&'a str, BTreeSet<Tag>>,
}

/// How a property's run differs from its entry.
#[derive(Default)]
pub(crate) struct Loss<'a> {
    /// Unchanged lines that it covered, and now misses.
    pub missed: Vec<Place<'a>>,
    /// Unchanged lines that it covered, and can no longer reach.
    pub out_of_reach: Vec<Place<'a>>,
    /// Only for an entry of format 1 or of figures, whose misses are not among the baseline's uncovered lines.
    pub missed_before: BTreeSet<Place<'a>>,
    pub newly_covered: Vec<Place<'a>>,
    /// Whether most of the unchanged lines that it covered are out of its reach.
    pub tests_other_code: bool,
    has_worse_figures: bool,
}

impl Loss<'_> {
    /// Whether another run of the property could make it good.
    pub(crate) fn is_shortfall(&self) -> bool {
        !self.missed.is_empty() || self.has_worse_figures
    }
}

type Present<'a> = Vec<(Place<'a>, LineSum)>;

impl<'a> Past<'a> {
    pub(crate) fn new(baseline: &'a Baseline, listing: &'a Listing<'a>, changes: Option<&'a Changes>) -> Self {
        let mut old = BTreeMap::new();
        for (name, package) in &baseline.code {
            old.extend(package.0.iter().map(|(method, lines)| ((name.clone(), *method), &lines[..])));
        }
        let (mut pairs, mut new) = (Vec::new(), Vec::new());
        for (key, lines) in present(listing) {
            match old.remove(&key) {
                Some(known) => pairs.push((known, lines)),
                None => new.push((key.1, lines)),
            }
        }
        let mut gone = Vec::from_iter(old.into_iter().map(|((_, name), lines)| (name, lines)));
        pairs.extend(renamed(&mut gone, new));
        let mut gone = Vec::from_iter(gone.into_iter().map(|(_, lines)| lines));

        let (mut unchanged, mut edited) = (BTreeMap::new(), BTreeSet::new());
        for (known, lines) in pairs {
            if !known.iter().map(|it| it.sum).eq(lines.iter().map(|it| it.1)) {
                gone.push(known);
            }
            unchanged.extend(same_lines(known, &lines));
        }
        gone.into_iter().flatten().for_each(|line| edited.extend(&line.covered_by));
        let mut covered: HashMap<Tag, Vec<Place>> = HashMap::new();
        for (place, known) in &unchanged {
            known.covered_by.iter().for_each(|tag| covered.entry(*tag).or_default().push(*place));
        }
        let visitors = baseline.code.iter().map(|(name, package)| (&**name, package.tags())).collect();
        Past { baseline, listing, changes, unchanged, covered, edited, visitors }
    }

    pub(crate) fn knows_the_code(&self) -> bool {
        self.baseline.knows_the_code()
    }

    pub(crate) fn knows_what_is_new(&self) -> bool {
        self.knows_the_code() || self.changes.is_some()
    }

    /// New or changed. False for a line that is not known to be.
    pub(crate) fn is_new(&self, place: Place) -> bool {
        match self.knows_the_code() {
            true => !self.unchanged.contains_key(&place) && self.listing.method(place).is_some(),
            false => self.changes.is_some_and(|changes| changes.contains(self.listing.code, place.0, place.1)),
        }
    }

    /// Whether a main method that the property ran has changed. `None` if its entry does not say which it ran.
    pub(crate) fn has_edits_under(&self, entry: &Entry) -> Option<bool> {
        entry.tag.map(|tag| self.edited.contains(&tag))
    }

    /// Whether any of these properties ran the line's method; or its package, if no property ran such a method.
    pub(crate) fn is_near_any(&self, place: Place, entries: &[&Entry]) -> bool {
        if entries.is_empty() {
            return false;
        }
        let package = package(place.0);
        let method =
            self.listing.method(place).and_then(|(_, name)| self.baseline.code.get(&package)?.0.get(&name_sum(name)));
        let ran_method = BTreeSet::from_iter(method.into_iter().flatten().flat_map(|it| &it.covered_by).copied());
        let near = if ran_method.is_empty() { self.visitors.get(&*package) } else { Some(&ran_method) };
        entries.iter().filter_map(|entry| entry.tag).any(|tag| near.is_some_and(|near| near.contains(&tag)))
    }

    /// The suite's missed lines that the baseline does not list as uncovered, and its covered ones that it does.
    pub(crate) fn against_uncovered(&self, states: &States<'a>) -> (Vec<Place<'a>>, Vec<Place<'a>>) {
        let (missed, mut covered) = self.against(&self.baseline.uncovered, states);
        covered.retain(|place| self.unchanged.get(place).is_none_or(|known| known.covered_by.is_empty()));
        (missed, covered)
    }

    fn against(&self, before: &'a Missed, states: &States<'a>) -> (Vec<Place<'a>>, Vec<Place<'a>>) {
        let now = self.listing.lines(states);
        let changed = matching::changed(before, &now);
        let having = |state| changed.iter().filter(|it| it.state == state).map(|it| it.place()).collect();
        (having(State::Missed), having(State::Covered))
    }

    /// Nothing is lost unless both are measured.
    pub(crate) fn loss(&self, result: &'a PropertyResult, entry: &'a Entry) -> Loss<'a> {
        let mut loss = Loss::default();
        if !entry.is_measured() || !is_judged(result) {
            return loss;
        }
        let states = states_of(result);
        if let Some(tag) = entry.tag {
            for &place in self.covered.get(&tag).into_iter().flatten() {
                match states.get(&place) {
                    Some(State::Missed) => loss.missed.push(place),
                    None | Some(State::Constant) => loss.out_of_reach.push(place),
                    Some(_) => {}
                }
            }
            loss.tests_other_code = 2 * loss.out_of_reach.len() > self.covered.get(&tag).map_or(0, Vec::len);
            return loss;
        }
        loss.missed_before = states.iter().filter(|it| *it.1 == State::Missed).map(|it| *it.0).collect();
        if entry.lines.is_some() {
            loss.has_worse_figures = entry.more_missed(result, |_| false);
        } else {
            (loss.missed, loss.newly_covered) = self.against(&entry.missed, &states);
            loss.missed.iter().for_each(|place| _ = loss.missed_before.remove(place));
            loss.missed.retain(|place| !self.is_new(*place));
        }
        loss
    }
}

/// Without the package, so that it stays the same when a class moves.
fn name_sum(name: &str) -> NameSum {
    Sum::of(simple_name(name))
}

/// Today's methods, by package and name, as the baseline would hold them.
pub(super) fn present<'a>(listing: &'a Listing) -> BTreeMap<(String, NameSum), Present<'a>> {
    let mut methods: BTreeMap<_, Present> = BTreeMap::new();
    for ((package, name), lines) in listing.members() {
        let lines = lines.into_iter().map(|(place, text)| (place, Sum::of(text)));
        methods.entry((package, name_sum(name))).or_default().extend(lines);
    }
    methods
}

/// Takes out of `gone` the methods that live on in another package or under another name: at least half the lines of each
/// are the other's. Each must be the other's only best match, since small methods have twins.
fn renamed<'k, 'a>(
    gone: &mut Vec<(NameSum, &'k [Known])>,
    new: Vec<(NameSum, Present<'a>)>,
) -> Vec<(&'k [Known], Present<'a>)> {
    let mut holders: HashMap<LineSum, BTreeSet<usize>> = HashMap::new();
    for (from, (_, lines)) in gone.iter().enumerate() {
        lines.iter().for_each(|line| _ = holders.entry(line.sum).or_default().insert(from));
    }
    let mut by_distance: BTreeMap<(bool, usize), Vec<(usize, usize)>> = BTreeMap::new();
    for (to, (name, lines)) in new.iter().enumerate() {
        let mut common: BTreeMap<usize, usize> = BTreeMap::new();
        for from in lines.iter().filter_map(|(_, sum)| holders.get(sum)).flatten() {
            *common.entry(*from).or_default() += 1;
        }
        for (from, count) in common {
            let longer = lines.len().max(gone[from].1.len());
            if 2 * count >= longer {
                by_distance.entry((gone[from].0 != *name, longer - count)).or_default().push((from, to));
            }
        }
    }
    let (mut is_settled, mut pairs) = ([vec![false; gone.len()], vec![false; new.len()]], BTreeMap::new());
    for mut candidates in by_distance.into_values() {
        candidates.retain(|(from, to)| !is_settled[0][*from] && !is_settled[1][*to]);
        let mut rivals: HashMap<(usize, usize), usize> = HashMap::new();
        candidates.iter().flat_map(|it| [(0, it.0), (1, it.1)]).for_each(|key| *rivals.entry(key).or_default() += 1);
        for (from, to) in candidates {
            (is_settled[0][from], is_settled[1][to]) = (true, true);
            pairs.extend((rivals[&(0, from)] == 1 && rivals[&(1, to)] == 1).then_some((to, from)));
        }
    }
    let paired = new.into_iter().enumerate().filter_map(|(to, (_, lines))| Some((*pairs.get(&to)?, lines)));
    paired.map(|(from, lines)| (std::mem::take(&mut gone[from].1), lines)).collect()
}

/// Pairs the lines of one method: by their text and that of the line above, and then by their text alone.
fn same_lines<'k, 'a>(old: &'k [Known], new: &Present<'a>) -> Vec<(Place<'a>, &'k Known)> {
    let sums = [Vec::from_iter(old.iter().map(|it| it.sum)), Vec::from_iter(new.iter().map(|it| it.1))];
    let mut open = [&sums[0], &sums[1]].map(|side| BTreeSet::from_iter(0..side.len()));
    let mut pairs = pair(&mut open, |side, at| (at.checked_sub(1).map(|above| sums[side][above]), sums[side][at]));
    pairs.extend(pair(&mut open, |side, at| sums[side][at]));
    pairs.into_iter().map(|(from, to)| (new[to].0, &old[from])).collect()
}

/// Lines with one key are paired in order, and only if both sides have as many of them.
fn pair<K: Hash + Eq>(open: &mut [BTreeSet<usize>; 2], key: impl Fn(usize, usize) -> K) -> Vec<(usize, usize)> {
    let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
    for (side, positions) in open.iter().enumerate() {
        positions.iter().for_each(|at| groups.entry(key(side, *at)).or_default()[side].push(*at));
    }
    let even = groups.into_values().filter(|[old, new]| old.len() == new.len());
    let pairs = Vec::from_iter(even.flat_map(|[old, new]| old.into_iter().zip(new)));
    for (from, to) in &pairs {
        open[0].remove(from);
        open[1].remove(to);
    }
    pairs
}
