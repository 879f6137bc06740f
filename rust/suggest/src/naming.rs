//! Names a new test class: one that is free and that the build runs, in the package where the property or the class
//! under test has its access.

use propcov_model::Report;

use crate::{Target, simple_name};

/// What may stand before and after the name of the class under test.
const FORMS: [(&str, &str); 6] = [
    ("", "PropertyTest"),
    ("", "Properties"),
    ("", "PropertyTests"),
    ("Test", "Properties"),
    ("", "PropertySpec"),
    ("", "PropertyIT"),
];

/// Qualified. It has the first form if the build would run none.
pub(crate) fn name(
    report: &Report,
    target: &Target,
    would_run: impl Fn(&str) -> bool,
    is_free: impl Fn(&str) -> bool,
) -> String {
    let own = target.gap.map(|(result, _)| result);
    let neighbour = own.map_or(target.class, |result| &result.property.class);
    let (package, subject) = (&neighbour[..neighbour.len() - simple_name(neighbour).len()], target.subject());
    // The name of a class that the build runs has whatever start or end the build asks for.
    let example = own.or_else(|| report.properties.iter().find(|result| result.module == target.place.module));
    let example = example.and_then(|result| simple_name(&result.property.class).split('$').next());
    let mut forms = FORMS.into_iter().chain(example.into_iter().flat_map(|name| [("", name), (name, "")]));

    let spell = |number: &str, (start, end): (&str, &str)| format!("{package}{start}{subject}{number}{end}");
    let form = forms.find(|form| would_run(&spell("", *form))).unwrap_or(FORMS[0]);
    let numbers = std::iter::once(String::new()).chain((2_u32..).map(|number| number.to_string()));
    numbers.map(|number| spell(&number, form)).find(|class| is_free(class)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::tests::project;

    #[test]
    fn a_name_is_free_and_follows_the_build_s_convention() {
        let (mut report, places) = project();
        report.properties.iter_mut().for_each(|result| result.property.class = "b.PbtCodecLaws$Inner".into());
        let targets = crate::choose(&report, &places, None, true).unwrap();
        let named = |at: usize, runs: fn(&str) -> bool| name(&report, &targets[at], runs, |it| it != "b.HexProperties");
        assert_eq!(named(0, |_| true), "b.HexPropertyTest");
        assert_eq!(named(0, |it| it.ends_with("Properties")), "b.Hex2Properties");
        assert_eq!(named(0, |it| it.starts_with("b.Pbt")), "b.PbtCodecLawsHex");
        assert_eq!(named(1, |it| it.ends_with("Laws")), "a.PlainPbtCodecLaws");
        assert_eq!(named(1, |_| false), "a.PlainPropertyTest");
    }
}
