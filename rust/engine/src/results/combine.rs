//! Makes one report of several stored results. It does not depend on their order.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use propcov_model::{Origin, PropertyResult, Report};

use super::store::Stored;

/// It has only the properties of the parts' own runs.
pub(crate) fn combine(name: &str, parts: &[&Stored]) -> Report {
    combine_with(name, parts, |part| part.report.properties.clone())
}

/// It also has the properties that the parts have kept from earlier runs.
pub(crate) fn combine_whole(name: &str, parts: &[&Stored]) -> Report {
    combine_with(name, parts, |part| part.whole().cloned().collect())
}

fn combine_with(name: &str, parts: &[&Stored], properties: impl Fn(&Stored) -> Vec<PropertyResult>) -> Report {
    let mut parts = parts.to_vec();
    parts.sort_by_key(|part| &part.module);
    let mut combined = Report { name: name.to_owned(), ..Report::default() };
    let mut namesakes = BTreeMap::new();
    for part in &parts {
        let Report { code, warnings, phases, .. } = &part.report;
        combined.properties.extend(properties(part));
        combined.warnings.extend(warnings.iter().cloned());
        phases.iter().for_each(|(phase, millis)| *combined.phases.entry(*phase).or_default() += millis);
        if let Some(mutants) = &part.report.mutants {
            combined.mutants.get_or_insert_default().absorb(mutants);
        }
        for (key, file) in &code.files {
            let known = combined.code.files.entry(key.clone()).or_insert_with(|| file.clone());
            match (&known.path, &file.path) {
                (None, Some(_)) => *known = file.clone(),
                (Some(first), Some(second)) if first != second && known.text != file.text => {
                    namesakes.entry(key).or_insert_with(|| format!("{first} and {second}"));
                }
                _ => {}
            }
        }
        for (key, original) in &code.originals {
            combined.code.originals.entry(key.clone()).or_insert_with(|| original.clone());
        }
        combined.code.shapes.extend(code.shapes.iter().map(|(key, shape)| (key.clone(), shape.clone())));
        for (key, method) in &code.methods {
            match combined.code.methods.entry(key.clone()) {
                Entry::Vacant(entry) => drop(entry.insert(method.clone())),
                Entry::Occupied(mut entry) if method.origin == Origin::Main && entry.get().lines.is_empty() => {
                    entry.insert(method.clone());
                }
                Entry::Occupied(_) => {}
            }
        }
    }
    if let Some(pair) = namesakes.values().next() {
        let more = match namesakes.len() {
            1 => String::new(),
            all => format!(" ({all} names are shared so)"),
        };
        let warning =
            format!("{pair} have the same package and name{more}; the report shows the first's text for both");
        combined.warnings.push(warning);
    }
    combined.properties.sort_by_cached_key(|result| (result.module.clone(), result.property.id()));
    combined.warnings.sort();
    combined.warnings.dedup();
    combined
}

#[cfg(test)]
mod tests {
    use propcov_model::{Method, SourceFile};

    use super::*;

    fn part(module: &str, path: Option<&str>, method: Method) -> Stored {
        let mut report = Report { warnings: vec!["shared".into()], ..Report::default() };
        report.properties.push(PropertyResult { module: module.into(), ..PropertyResult::default() });
        report
            .code
            .files
            .insert("A.java".into(), SourceFile { path: path.map(Into::into), text: path.map(Into::into) });
        report.code.methods.insert("A#m()V".into(), method);
        Stored { module: module.into(), report, ..Stored::default() }
    }

    #[test]
    fn modules_with_the_same_packages_get_one_warning() {
        let [first, second] = ["a", "b"].map(|module| {
            let mut part = part(module, Some(module), Method::default());
            part.report.code.files.insert("B.java".into(), part.report.code.files["A.java"].clone());
            part
        });
        let warnings = combine("root", &[&first, &second]).warnings;
        assert!(warnings.len() == 2 && warnings[0].starts_with("a and b have the same package and name (2 names"));
    }

    #[test]
    fn the_fuller_view_of_shared_code_wins_in_any_order() {
        let first = part("a", None, Method { origin: Origin::Library, ..Method::default() });
        let second = part("b", Some("b/A.java"), Method { lines: vec![3], ..Method::default() });
        let combined = combine("root", &[&second, &first]);
        assert_eq!(combined, combine("root", &[&first, &second]));
        assert_eq!(combined.code, second.report.code);
        assert_eq!(combined.properties.iter().map(|it| &*it.module).collect::<Vec<_>>(), ["a", "b"]);
        assert_eq!(combined.warnings, ["shared"]);
    }
}
