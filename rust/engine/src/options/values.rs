//! The kinds of value that several options take.

use std::collections::BTreeSet;
use std::time::Duration;

use propcov_model::EffectKind;

use crate::error::nearest;

/// The error tells the user what to write instead.
pub(super) type Parsed<T> = Result<T, String>;

/// The items of a list with commas or line breaks between them.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

pub(super) fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Parsed<T> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let nearest = nearest(text, names.iter().copied()).unwrap_or_default();
        format!("did you mean `{nearest}`? The values are {}", names.join(", "))
    })
}

pub(super) fn switch(text: &str) -> Parsed<bool> {
    one_of(text, &[("true", true), ("false", false)])
}

/// Java's `int` bounds it, because the frameworks count in one.
pub(super) fn positive(text: &str) -> Parsed<u32> {
    let number = text.parse::<i32>().ok().filter(|number| *number > 0);
    number.map(i32::unsigned_abs).ok_or_else(|| format!("give a whole number from 1 to {}", i32::MAX))
}

/// For an option that takes any text.
pub(super) fn any<'a, T: From<&'a str>>(text: &'a str) -> Parsed<T> {
    Ok(text.into())
}

/// A list of any texts.
pub(super) fn items<'a, T: From<&'a str>>(text: &'a str) -> Parsed<Vec<T>> {
    list(text).map(any).collect()
}

/// A list of globs over classes. A comma between braces belongs to its glob.
pub(super) fn class_globs(text: &str) -> Parsed<Vec<String>> {
    let mut globs: Vec<String> = Vec::new();
    for item in list(text) {
        match globs.last_mut().filter(|glob| glob.matches('{').count() > glob.matches('}').count()) {
            Some(open) => *open += &format!(",{item}"),
            None => globs.push(item.to_owned()),
        }
    }
    Ok(globs)
}

pub(super) fn effect_kinds(text: &str) -> Parsed<BTreeSet<EffectKind>> {
    let mut choices = Vec::from_iter(EffectKind::ALL.chunks(1).map(|one| (one[0].name(), one)));
    choices.push(("all", &EffectKind::ALL));
    Ok(list(text).map(|item| one_of(item, &choices)).collect::<Parsed<Vec<_>>>()?.concat().into_iter().collect())
}

pub(super) fn seconds(text: &str) -> Parsed<Duration> {
    positive(text).map(|number| Duration::from_secs(number.into()))
}
