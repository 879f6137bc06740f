//! Names lines without their numbers: by method, by text, and by the last covered line above.

use std::collections::{BTreeMap, HashMap};

use propcov_model::{Code, State};

use crate::verdict::suite::{Place, States};

const MOST_LETTERS: usize = 200;

/// The text of each missed line: by method, and then by the text of the last line above it that is covered.
pub(super) type Missed = BTreeMap<String, BTreeMap<String, Vec<String>>>;

#[derive(Debug)]
pub(super) struct Line<'a> {
    pub file: &'a str,
    pub number: u32,
    pub state: State,
    pub method: &'a str,
    pub after: &'a str,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn place(&self) -> Place<'a> {
        (self.file, self.number)
    }
}

/// The main code that counts, line by line.
pub(crate) struct Listing<'a> {
    pub code: &'a Code,
    files: BTreeMap<&'a str, File<'a>>,
}

struct File<'a> {
    /// Empty if the source was not found. Lines are then only counted, method by method.
    texts: Vec<String>,
    /// By line: its method's key, and its name in the baseline.
    methods: BTreeMap<u32, (&'a str, String)>,
}

impl File<'_> {
    fn text(&self, number: u32) -> &str {
        number.checked_sub(1).and_then(|at| self.texts.get(at as usize)).map_or("", |it| it)
    }
}

/// The lines of the methods that have one name in a class, their lambdas included, with the text of each.
pub(super) type Member<'a> = Vec<(Place<'a>, &'a str)>;

impl<'a> Listing<'a> {
    pub(crate) fn new(code: &'a Code) -> Self {
        let mut files: BTreeMap<&str, File> = BTreeMap::new();
        let mut methods = Vec::from_iter(code.methods.iter().filter(|(_, method)| !method.lines.is_empty()));
        // A line belongs to a method rather than to the lambda that starts on it.
        methods.sort_by_key(|(key, _)| key.contains("lambda$") || key.contains("$lambda"));
        for (key, method) in methods {
            let Some(name) = method.file.as_deref() else { continue };
            let file = files.entry(name).or_insert_with(|| {
                let text = code.files.get(name).and_then(|source| source.text.as_deref());
                File { texts: text.unwrap_or_default().lines().map(squeezed).collect(), methods: BTreeMap::new() }
            });
            for line in &method.lines {
                file.methods.entry(*line).or_insert_with(|| (key, member(key)));
            }
        }
        Listing { code, files }
    }

    /// By package and name.
    pub(super) fn members(&self) -> BTreeMap<(String, &str), Member<'_>> {
        let mut members: BTreeMap<_, Member> = BTreeMap::new();
        for (key, file) in &self.files {
            for (number, (_, name)) in &file.methods {
                members.entry((package(key), &**name)).or_default().push(((*key, *number), file.text(*number)));
            }
        }
        members
    }

    /// The key of the method that holds a line, and its name in the baseline.
    pub(crate) fn method(&self, (file, number): Place) -> Option<(&'a str, &str)> {
        self.files.get(file)?.methods.get(&number).map(|(key, name)| (*key, &**name))
    }

    /// In an order that does not depend on where the methods stand.
    pub(super) fn lines<'l>(&'l self, states: &States<'l>) -> Vec<Line<'l>> {
        let (mut all, mut last_covered) = (Vec::new(), HashMap::new());
        for (&(file, number), &state) in states {
            let (owner, method) = self.method((file, number)).unwrap_or((file, file));
            let text = self.files.get(file).map_or("", |it| it.text(number));
            let after = last_covered.get(owner).copied().unwrap_or_default();
            last_covered.extend((state == State::Covered).then_some((owner, text)));
            all.push((owner, Line { file, number, state, method, after, text }));
        }
        all.sort_by_key(|(owner, line)| (owner.split_once('(').filter(|_| !owner.contains('$')), line.number));
        all.into_iter().map(|(_, line)| line).collect()
    }
}

/// `com.acme` for `com/acme/Hex.java`.
pub(super) fn package(file: &str) -> String {
    file.rsplit_once('/').map_or("", |(folder, _)| folder).replace('/', ".")
}

pub(super) fn missed(lines: &[Line]) -> Missed {
    let mut missed = Missed::new();
    for line in lines.iter().filter(|line| line.state == State::Missed) {
        missed.entry(line.method.into()).or_default().entry(line.after.into()).or_default().push(line.text.into());
    }
    missed
}

/// `a.Hex#pad` for a method's key, without the numbers that compilers give to lambdas and anonymous classes.
pub(super) fn member(key: &str) -> String {
    let is_given = |part: &&str| *part != "lambda" && !part.bytes().all(|letter| letter.is_ascii_digit());
    let plain = |name: &str| Vec::from_iter(name.split('$').filter(is_given)).join("$");
    let (class, rest) = key.split_once('#').unwrap_or((key, ""));
    format!("{}#{}", plain(class), plain(rest.split('(').next().unwrap_or(rest)))
}

fn squeezed(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ").chars().take(MOST_LETTERS).collect()
}
