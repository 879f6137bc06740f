//! The code that no property can reach: by class, and by the entry points from which a new property could.
//! It leaves out what a new property would not help with: static initializers, and what the user dismissed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use propcov_model::{Location, Method, Report, Shape, State};

use crate::names::MethodName;

/// Often generated and full of decisions, and seldom the next property to write.
const ROUTINE: [&str; 3] = ["equals", "hashCode", "toString"];

pub(crate) struct Unreached<'a> {
    /// Most lines first.
    pub(crate) classes: Vec<Class<'a>>,
    /// Most decisions first. Those with none are left out.
    pub(crate) entry_points: Vec<EntryPoint<'a>>,
}

/// A top-level class with lines that no property can reach.
#[derive(Default)]
pub(crate) struct Class<'a> {
    pub(crate) file: &'a str,
    pub(crate) package: &'a str,
    pub(crate) name: &'a str,
    pub(crate) lines: BTreeSet<u32>,
    pub(crate) all_lines: BTreeSet<u32>,
}

/// A method out of reach that a test can call, and that no other entry point leads to.
pub(crate) struct EntryPoint<'a> {
    pub(crate) key: &'a str,
    pub(crate) at: Location,
    /// Its own, and those of the methods out of reach behind it.
    pub(crate) decisions: u32,
    pub(crate) lines: usize,
}

impl EntryPoint<'_> {
    pub(crate) fn name(&self) -> String {
        MethodName::parse(self.key).java()
    }
}

impl<'a> Unreached<'a> {
    pub(crate) fn of(report: &'a Report) -> Self {
        let mut settled = HashSet::new();
        for (file, lines) in report.properties.iter().flat_map(|result| &result.coverage.files) {
            let lines = lines.iter().filter(|(_, line)| !matches!(line.state, State::Setup | State::Constant));
            settled.extend(lines.map(|(number, _)| (file.as_str(), *number)));
        }
        let (mut classes, mut methods) = (BTreeMap::<(&str, &str), Class>::new(), Vec::new());
        for (key, method) in &report.code.methods {
            let (name, Some(file)) = (MethodName::parse(key), method.file.as_deref()) else { continue };
            let (package, simple) = name.class.rsplit_once('.').unwrap_or(("", name.class));
            let top = simple.split('$').next().filter(|top| !top.is_empty()).unwrap_or(simple);
            let class = classes.entry((file, top)).or_insert(Class { file, package, name: top, ..Class::default() });
            class.all_lines.extend(&method.lines);
            let lines = Vec::from_iter(method.lines.iter().filter(|line| !settled.contains(&(file, **line))));
            if name.name != "<clinit>" && !lines.is_empty() {
                let shape = report.code.shapes.get(key).filter(|_| lines.len() == method.lines.len());
                methods.extend(shape.map(|shape| (key.as_str(), method, shape)));
                class.lines.extend(lines);
            }
        }
        let mut classes = Vec::from_iter(classes.into_values().filter(|class| !class.lines.is_empty()));
        classes.sort_by_key(|class| Reverse(class.lines.len()));
        Unreached { classes, entry_points: entry_points(&methods) }
    }

    pub(crate) fn lines(&self) -> usize {
        self.classes.iter().map(|class| class.lines.len()).sum()
    }
}

fn entry_points<'a>(methods: &[(&'a str, &'a Method, &'a Shape)]) -> Vec<EntryPoint<'a>> {
    let positions: HashMap<&str, usize> = methods.iter().enumerate().map(|(at, (key, ..))| (*key, at)).collect();
    let callees = |shape: &Shape| Vec::from_iter(shape.calls.iter().filter_map(|key| positions.get(&**key)).copied());
    let calls = Vec::from_iter(methods.iter().map(|(.., shape)| callees(shape)));
    let called: HashSet<usize> = calls.iter().flatten().copied().collect();
    // Those that nothing calls go first. Of the rest, only a circle of calls still needs an entry point by then.
    let mut candidates = Vec::from_iter((0..methods.len()).filter(|at| !methods[*at].2.is_hidden));
    candidates.sort_by_key(|at| called.contains(at));

    let (mut last_visitor, mut all) = (vec![None; methods.len()], Vec::new());
    for start in candidates {
        if last_visitor[start].is_some() {
            continue;
        }
        let (key, method, _) = methods[start];
        let at = Location { file: method.file.clone().unwrap_or_default(), line: method.line.unwrap_or(1) };
        let (mut point, mut open) = (EntryPoint { key, at, decisions: 0, lines: 0 }, vec![start]);
        while let Some(next) = open.pop() {
            if last_visitor[next].replace(start) != Some(start) {
                point.decisions += methods[next].2.decisions;
                point.lines += methods[next].1.lines.len();
                open.extend(&calls[next]);
            }
        }
        all.extend((point.decisions > 0).then_some(point));
    }
    all.sort_by_key(|it| (ROUTINE.contains(&MethodName::parse(it.key).name), Reverse((it.decisions, it.lines))));
    all
}
