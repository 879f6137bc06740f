//! What the JDK and the test frameworks do with what they are given. Their code is not interpreted.
//!
//! A method's generic signature already says what it holds, calls back and returns: `Stream<T>.map(Function<T, R>)`
//! can only hand a `T` to the function and keep the `R`. The files in `models/` add the rest, a rule to a line:
//!
//! ```text
//! CLASSES METHODS : EFFECTS
//! ```
//!
//! A class is an internal name, which also matches its subtypes, or a prefix with `*`, which matches the class that
//! declares the method. A method is a name with any `*`, and optionally the start of its descriptor. Every matching
//! rule applies, in order; `-effect` takes one back. `let NAME = WORDS` names a group of words, `modelled PREFIXES`
//! lists libraries, `open CLASSES` the types of `is_open`, and `immutable CLASSES` those of `is_immutable`. The fields
//! of [`Effects`] give the words. Without the word `known` a method is assumed to do all that it could.
//!
//! A word that rules something out is a claim. It holds only for the methods in `models/checked.txt`, which
//! `tests/claims` has called without seeing anything else. What a method calls on its own receiver needs no rule, since
//! `self_calls` reads that from its code.
//!
//! `role NAME SIGNS` lists the annotations, and the methods as `INTERFACE#NAME`, that give a member a [`Role`].

mod checked;
mod effects;
mod roles;
mod self_calls;

use std::sync::LazyLock;

use checked::Checked;
pub use checked::{bridged, spelling};
pub use effects::{Effects, Implied, Intrinsic, Subject};
use propcov_classfile::{Class, Method, Program, Sym};
pub use roles::Role;
use rustc_hash::FxHashMap;
pub(crate) use self_calls::SelfCalls;

const FILES: [&str; 2] = [include_str!("../../models/jdk.txt"), include_str!("../../models/libraries.txt")];

/// The methods that serialization calls by their names.
pub(crate) const WRITE_HOOKS: [&str; 3] = ["writeObject", "writeReplace", "writeExternal"];
pub(crate) const READ_HOOKS: [&str; 5] =
    ["readObject", "readObjectNoData", "readResolve", "readExternal", "validateObject"];

#[derive(Default)]
pub struct Models {
    libraries: Vec<&'static str>,
    open: Vec<&'static str>,
    immutable: Vec<&'static str>,
    roles: Vec<(Role, &'static str)>,
    rules: Vec<Rule>,
}

struct Rule {
    classes: Vec<&'static str>,
    methods: Vec<&'static str>,
    words: Vec<&'static str>,
}

static MODELS: LazyLock<Models> = LazyLock::new(|| Models::parse(&FILES));
static CHECKED: LazyLock<Checked> = LazyLock::new(|| Checked::parse(include_str!("../../models/checked.txt")));

impl Models {
    /// Panics on a line that is no rule.
    pub fn parse(files: &[&'static str]) -> Models {
        let mut models = Models::default();
        let mut groups: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["modelled", ref prefixes @ ..] => models.libraries.extend(prefixes),
                ["immutable", ref classes @ ..] => models.immutable.extend(classes),
                ["open", ref classes @ ..] => models.open.extend(classes),
                ["role", name, ref signs @ ..] => {
                    let role = Role::named(name).expect("the models use only known roles");
                    models.roles.extend(signs.iter().map(|sign| (role, *sign)));
                }
                ["let", name, "=", ref words @ ..] => drop(groups.insert(name, words.to_vec())),
                ref all => {
                    let expand = |word: &&'static str| groups.get(word).cloned().unwrap_or(vec![word]);
                    let colon = all.iter().position(|word| *word == ":").expect("a rule has a colon");
                    let (classes, methods) =
                        all[..colon].iter().flat_map(expand).partition(|it| it.contains('/') && !it.contains('('));
                    let words = all[colon + 1..].iter().flat_map(expand).collect();
                    models.rules.push(Rule { classes, methods, words });
                }
            }
        }
        models
    }

    /// What the rules say of a class's methods, checked or not. `class` is the receiver's, or a static method's own.
    pub fn of_class<'a>(&'a self, program: &'a Program, class: Sym) -> impl Fn(&Method) -> Effects + 'a {
        let ancestors = program.class(class).map_or(&[][..], |class| program.ancestors(class));
        let names = move |pattern: &str, class: Sym| match pattern.strip_suffix('*') {
            Some(prefix) => program.text(class).starts_with(prefix),
            None => program.text(class) == pattern,
        };
        let may_apply =
            |rule: &&Rule| rule.classes.iter().any(|it| ancestors.iter().any(|ancestor| names(it, *ancestor)));
        let rules: Vec<&Rule> = self.rules.iter().filter(may_apply).collect();
        move |method| {
            let (name, descriptor) = (program.text(method.name), program.text(method.descriptor));
            // What `Object` does says nothing of a method that overrides it.
            let names_class = |pattern: &&str| match pattern.ends_with('*') || *pattern == "java/lang/Object" {
                true => names(pattern, method.class),
                false => ancestors.iter().any(|ancestor| names(pattern, *ancestor)),
            };
            let names_method = |pattern: &&str| {
                let (glob, start) = pattern.split_at(pattern.find('(').unwrap_or(pattern.len()));
                matches(glob, name) && descriptor.starts_with(start)
            };
            let rules =
                rules.iter().filter(|it| it.methods.iter().any(names_method) && it.classes.iter().any(names_class));
            let is_native = method.access.is_native() && !program.class(method.class).is_some_and(|it| it.in_jdk);
            Effects::of(rules.flat_map(|rule| rule.words.iter().copied()).chain(is_native.then_some("reflective")))
                .expect("the models use only known words")
        }
    }
}

/// Whether the class is the JDK's or a modelled library's.
pub(crate) fn is_modelled(program: &Program, class: Sym) -> bool {
    program.class(class).is_none_or(|found| {
        let listed = || MODELS.libraries.iter().any(|prefix| program.text(class).starts_with(prefix));
        found.in_jdk || (!found.in_project() && listed())
    })
}

/// Whether an unknown value of this type is opaque, as a function is, and not each of the project's subtypes.
pub(crate) fn is_open(class: &str) -> bool {
    MODELS.open.contains(&class)
}

/// Whether no call changes an instance of this modelled class.
pub(crate) fn is_immutable(program: &Program, class: &Class) -> bool {
    MODELS.immutable.iter().any(|glob| matches(glob, program.text(class.name)))
}

/// What `method` does when `class` is its receiver's class, or for a static method its own.
pub(crate) fn effects(program: &Program, class: Sym, method: &Method) -> Effects {
    let class = if program.is_subtype(class, method.class) { class } else { method.class };
    let claimed = MODELS.of_class(program, class)(method);
    if CHECKED.has(program, method) || keeps_a_contract(program, method) { claimed } else { claimed.without_claims() }
}

/// Whether it is a library's, and implements a checked method of one of the JDK's interfaces. Only an attempt that reads
/// no library asks about such a method, and it takes the library's list for a list like any other.
fn keeps_a_contract(program: &Program, method: &Method) -> bool {
    let class = program.class(method.class).filter(|class| !is_modelled(program, class.name));
    let interfaces = class.into_iter().flat_map(|class| program.supertypes(class));
    let mut declared = interfaces.filter(|it| it.in_jdk && it.access.is_interface()).flat_map(|it| &it.methods);
    declared.any(|it| {
        (it.name, it.descriptor) == (method.name, method.descriptor)
            && !it.access.is_static()
            && CHECKED.has(program, it)
    })
}

/// `*` stands for any run of characters.
pub(crate) fn matches(glob: &str, name: &str) -> bool {
    match glob.split_once('*') {
        None => glob == name,
        Some((start, rest)) => name
            .strip_prefix(start)
            .is_some_and(|name| (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| matches(rest, end))),
    }
}

/// Whether one of some globs, with commas between them, matches the name.
pub fn lists(globs: &str, name: &str) -> bool {
    globs.split(',').any(|glob| matches(glob, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_names_a_class_a_method_and_known_words() {
        assert!(MODELS.rules.len() > 100);
        for rule in &MODELS.rules {
            assert!(!rule.classes.is_empty() && !rule.methods.is_empty(), "{:?}", rule.words);
            assert_eq!(Effects::of(rule.words.iter().copied()).err(), None);
        }
    }
}
