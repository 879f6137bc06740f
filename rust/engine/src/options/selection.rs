//! The user's globs over `Class#method`.

use propcov_model::Property;
use propcov_syntax::Pattern;

use super::values::list;
use crate::names::{short_name, simple_name};

/// Empty, it selects every property.
#[derive(Debug, Default)]
pub(crate) struct Selection {
    wanted: Vec<Glob>,
    unwanted: Vec<Glob>,
}

#[derive(Debug)]
struct Glob {
    text: String,
    pattern: Pattern,
}

impl Glob {
    fn parse(text: &str) -> Result<Glob, String> {
        let class = if text.starts_with('#') { "*" } else { "" };
        Ok(Glob { text: text.to_owned(), pattern: Pattern::glob(&format!("{class}{}", text.replace('$', ".")))? })
    }

    /// The glob may use a class's qualified, simple or innermost name. With no `#`, it may name a class or a method.
    fn matches(&self, property: &Property) -> bool {
        let matches = |name: &str| self.pattern.matches(&name.replace('$', "."));
        let simple = simple_name(&property.class);
        let classes = [&property.class, simple, simple.rsplit('$').next().unwrap_or(simple)];
        let Property { method, descriptor, .. } = property;
        if self.text.contains('#') {
            let names = |suffix| classes.iter().any(|class| matches(&format!("{class}#{method}{suffix}")));
            names("") || (self.text.contains('(') && names(descriptor))
        } else {
            matches(method) || classes.into_iter().any(matches)
        }
    }
}

impl Selection {
    pub(crate) fn parse(text: &str) -> Result<Selection, String> {
        let mut selection = Selection::default();
        for item in list(text) {
            match item.strip_prefix('!') {
                Some(rest) => selection.unwanted.push(Glob::parse(rest)?),
                None => selection.wanted.push(Glob::parse(item)?),
            }
        }
        Ok(selection)
    }

    pub(crate) fn is_set(&self) -> bool {
        !self.wanted.is_empty() || !self.unwanted.is_empty()
    }

    pub(crate) fn selects(&self, property: &Property) -> bool {
        (self.wanted.is_empty() || self.wanted.iter().any(|glob| glob.matches(property)))
            && !self.unwanted.iter().any(|glob| glob.matches(property))
    }

    /// A message for each glob that matches none of these properties, with the names most like it.
    pub(crate) fn misses(&self, declared: &[&Property]) -> Vec<String> {
        let missing = self.wanted.iter().filter(|glob| !declared.iter().any(|property| glob.matches(property)));
        let describe = |glob: &Glob| {
            let typed = simple_name(&glob.text).to_lowercase();
            let likeness = |name: &String| {
                let name = name.to_lowercase();
                let forms = name.split('#').chain([name.as_str()]);
                forms.map(|form| (strsim::normalized_levenshtein(&typed, form) * 1e6) as u32).max()
            };
            let mut names: Vec<String> = declared.iter().map(|property| short_name(property)).collect();
            names.sort_by_cached_key(|name| (std::cmp::Reverse(likeness(name)), name.clone()));
            names.dedup();
            names.truncate(5);
            let nearest = if names.is_empty() { String::new() } else { format!("; nearest: {}", names.join(", ")) };
            format!("`{}` matches no property{nearest}", glob.text)
        };
        missing.map(describe).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::property;

    #[test]
    fn a_property_answers_to_each_of_its_names() {
        let nested = property("com.acme.HexTest$Padding#pads");
        let selects = |text| Selection::parse(text).unwrap().selects(&nested);
        for text in
            ["", "pads", "#pads", "Padding#p?ds", "HexTest.Padding", "HexTest$Padding#*", "com.acme.*", "x, *#pads(I)Z"]
        {
            assert!(selects(text), "{text}");
        }
        for text in ["pad", "Other#pads", "acme.*", "*#pads(J)Z", "!pads", "HexTest*, !*#pads"] {
            assert!(!selects(text), "{text}");
        }
    }

    #[test]
    fn a_test_of_a_spec_answers_to_its_own_name_and_to_the_specs() {
        let test = Property { runner: Some("kotest".into()), ..property("a.TankTest#costs -- rise (slowly)") };
        let selects = |text| Selection::parse(text).unwrap().selects(&test);
        assert!(["TankTest", "a.TankTest#*", "#costs -- rise (slowly)"].into_iter().all(selects));
        assert!(!selects("!TankTest") && !selects("TankTest#<init>"));
    }

    #[test]
    fn a_miss_lists_the_nearest_first() {
        let declared = [property("a.HexTest#pads"), property("a.HexTest#roundTrips")];
        let misses = Selection::parse("pads, HexTest#roundTrip").unwrap().misses(&declared.iter().collect::<Vec<_>>());
        assert_eq!(misses, ["`HexTest#roundTrip` matches no property; nearest: HexTest#roundTrips, HexTest#pads"]);
    }
}
