//! What an argument is made of, and the Java 8 expression that builds the same. Its other half is
//! `Recipes.java`. Expressions need no imports, and are in ASCII.
//!
//! A sequence may be longer than its items: the last one then repeats. A set or map that is longer has the keys 0, 1, 2
//! and so on.

use propcov_syntax::literal::{grouped, quoted};
use serde::Deserialize;

/// A character that repeats more often is not written out.
const MAX_REPEATS: usize = 24;
/// Of any other element.
const MAX_REPEATED_ITEMS: usize = 3;
/// A longer expression is put into words in a sentence.
const MAX_QUOTED: usize = 48;
/// An object with no expression has only its words.
const MAX_KEPT: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    #[default]
    Null,
    /// Booleans and characters too.
    Number,
    Enum,
    String,
    Array,
    List,
    Set,
    Map,
    Optional,
    /// All arguments, or an entry of a map.
    Tuple,
    New,
    Call,
    Constant,
    /// An object that only its generator can make.
    Kept,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default)]
pub(crate) struct Recipe {
    pub kind: Kind,
    /// The declared type, erased and as a binary name.
    pub class: String,
    /// The same as Java, with its arguments.
    #[serde(rename = "type")]
    pub ty: String,
    /// A number, an enum constant, a collection's class, what to call, or a kept object's `toString`.
    pub text: String,
    pub length: usize,
    pub items: Vec<Recipe>,
    pub throws: bool,
}

impl Recipe {
    pub(crate) fn any(&self, test: &impl Fn(&Recipe) -> bool) -> bool {
        test(self) || self.items.iter().any(|item| item.any(test))
    }

    /// About how many elements it builds.
    pub(crate) fn weight(&self) -> usize {
        let repeats = self.items.last().map_or(0, |last| last.weight().saturating_mul(self.repeats()));
        self.items.iter().map(Recipe::weight).fold(repeats.saturating_add(1), usize::saturating_add)
    }

    /// How many elements follow the items.
    pub(crate) fn repeats(&self) -> usize {
        self.length.saturating_sub(self.items.len())
    }

    /// What a user would call it.
    pub(crate) fn words(&self, package: &str) -> String {
        let java = self.java(package);
        let size = |noun: &str, one: &str, many: &str| match self.length {
            0 => format!("an empty {}", noun.split(' ').next_back().unwrap_or(noun)),
            1 => format!("{noun} of 1 {one}"),
            length => format!("{noun} of {} {many}", grouped(length)),
        };
        let listed = || self.spelled_out().map(|item| item.words(package)).collect::<Vec<_>>().join(", ");
        match self.kind {
            Kind::Kept => clipped(&self.text, MAX_KEPT),
            Kind::String if java.len() > MAX_QUOTED => size("a string", "character", "characters"),
            Kind::Array | Kind::List | Kind::Set | Kind::Map
                if (1..=4).contains(&self.length) && !self.counts() && listed().len() <= MAX_QUOTED =>
            {
                format!("[{}]", listed())
            }
            Kind::Array => size("an array", "element", "elements"),
            Kind::List => size("a list", "element", "elements"),
            Kind::Set => size("a set", "element", "elements"),
            Kind::Map => size("a map", "entry", "entries"),
            Kind::Tuple => self.items.iter().map(|item| item.words(package)).collect::<Vec<_>>().join(": "),
            Kind::Optional if self.length == 1 => format!("Optional.of({})", listed()),
            Kind::New | Kind::Call if java.len() > MAX_QUOTED => {
                let new = if self.kind == Kind::New { "new " } else { "" };
                format!("{new}{}({})", local(&self.text, package), clipped(&listed(), MAX_QUOTED))
            }
            _ => java.replace("java.util.", "").replace("java.math.", ""),
        }
    }

    /// For a source file in `package`.
    pub(crate) fn java(&self, package: &str) -> String {
        Printer { package, depth: 0 }.expression(self)
    }

    /// Whether it is a set or map with the keys 0, 1, 2 and so on.
    pub(crate) fn counts(&self) -> bool {
        matches!(self.kind, Kind::Set | Kind::Map) && self.repeats() > 0
    }

    fn spelled_out(&self) -> impl Iterator<Item = &Recipe> {
        self.items.iter().chain(self.items.last().into_iter().cycle().take(self.repeats()))
    }

    fn code_unit(&self) -> u16 {
        self.text.parse().unwrap_or_default()
    }
}

fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Drops the package from the names that need none in it.
pub(crate) fn local(source: &str, package: &str) -> String {
    let shorten = |name: &str| {
        let within = [package, "java.lang"].into_iter().filter_map(|it| name.strip_prefix(it)?.strip_prefix('.'));
        within.into_iter().find(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name).to_owned()
    };
    source.split_inclusive(['<', ' ']).map(shorten).collect()
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    package: &'a str,
    /// Keeps the variables of nested lambdas apart.
    depth: usize,
}

impl Printer<'_> {
    fn expression(self, recipe: &Recipe) -> String {
        let (text, ty) = (local(&recipe.text, self.package), local(&recipe.ty, self.package));
        match recipe.kind {
            Kind::Null => format!("({ty}) null"),
            Kind::Number => number(recipe),
            Kind::Enum => format!("{ty}.{}", recipe.text),
            Kind::String => string(recipe),
            Kind::Array => self.array(recipe),
            Kind::List | Kind::Set => self.collection(recipe),
            Kind::Map => self.map(recipe),
            Kind::Optional => match recipe.items.first() {
                Some(item) => format!("java.util.Optional.of({})", self.expression(item)),
                None => "java.util.Optional.empty()".to_owned(),
            },
            Kind::Tuple => self.list(&recipe.items),
            Kind::New => format!("new {text}({})", self.list(&recipe.items)),
            Kind::Call => format!("{text}({})", self.list(&recipe.items)),
            Kind::Constant => text,
            Kind::Kept => format!("/* generated: {} */", recipe.text.replace("*/", "* /").replace("\\u", "\\ u")),
        }
    }

    fn list<'r>(self, items: impl IntoIterator<Item = &'r Recipe>) -> String {
        items.into_iter().map(|item| self.expression(item)).collect::<Vec<_>>().join(", ")
    }

    fn nested(self) -> Self {
        Printer { depth: self.depth + 1, ..self }
    }

    fn variable(self, name: &str) -> String {
        if self.depth == 0 { name.to_owned() } else { format!("{name}{}", self.depth) }
    }

    /// Statements as an expression.
    fn block(self, ty: &str, name: &str, start: &str, statements: &str) -> String {
        format!(
            "((java.util.function.Supplier<{ty}>) () -> {{ {ty} {name} = {start}; {statements} return {name}; }}).get()"
        )
    }

    fn array(self, recipe: &Recipe) -> String {
        let ty = local(&erased(&recipe.ty), self.package);
        let is_zero = |item: &Recipe| item.text == "0" && !item.class.contains('.');
        let literal = |printer: Printer| format!("new {ty} {{{}}}", printer.list(&recipe.items));
        match (&recipe.items[..], recipe.length) {
            (items, length) if items.iter().all(is_zero) => {
                format!("new {}", ty.replacen("[]", &format!("[{length}]"), 1))
            }
            _ if recipe.repeats() <= MAX_REPEATED_ITEMS => format!("new {ty} {{{}}}", self.list(recipe.spelled_out())),
            ([.., last], length) if is_zero(last) => format!("java.util.Arrays.copyOf({}, {length})", literal(self)),
            (items, length) => {
                let (a, i, last) = (self.variable("a"), self.variable("i"), self.nested().list(items.last()));
                let start = format!("java.util.Arrays.copyOf({}, {length})", literal(self.nested()));
                let fill = format!("for (int {i} = {}; {i} < {length}; {i}++) {a}[{i}] = {last};", items.len());
                self.block(&ty, &a, &start, &fill)
            }
        }
    }

    fn collection(self, recipe: &Recipe) -> String {
        let (class, length, i) = (&recipe.text, recipe.length, self.variable("i"));
        let source = match &recipe.items[..] {
            [] => String::new(),
            [only] if length == 1 => format!("java.util.Collections.singletonList({})", self.expression(only)),
            [only] if !recipe.counts() && matches!(only.kind, Kind::Number | Kind::Enum | Kind::String) => {
                format!("java.util.Collections.nCopies({length}, {})", self.expression(only))
            }
            _ if !recipe.counts() && recipe.repeats() <= MAX_REPEATED_ITEMS => {
                format!("java.util.Arrays.asList({})", self.list(recipe.spelled_out()))
            }
            [first @ .., last] => {
                let choice = |(at, item)| format!("{i} == {at} ? {} : ", self.nested().expression(item));
                let element = match recipe.counts() {
                    true => key(last, &i),
                    false => first.iter().enumerate().map(choice).collect::<String>() + &self.nested().expression(last),
                };
                let ty = recipe.ty.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>')).unwrap_or("Object");
                format!(
                    "java.util.stream.IntStream.range(0, {length}).<{}>mapToObj({i} -> {element})\
                     .collect(java.util.stream.Collectors.toList())",
                    local(ty, self.package)
                )
            }
        };
        format!("new {class}<>({source})")
    }

    fn map(self, recipe: &Recipe) -> String {
        let (class, m, i) = (&recipe.text, self.variable("m"), self.variable("i"));
        let statements = match &recipe.items[..] {
            [] => return format!("new {class}<>()"),
            [only] if recipe.length == 1 => {
                return format!("new {class}<>(java.util.Collections.singletonMap({}))", self.expression(only));
            }
            [only] if recipe.counts() => {
                let key = only.items.first().map(|template| key(template, &i)).unwrap_or_default();
                let value = self.nested().list(only.items.last());
                format!("for (int {i} = 0; {i} < {}; {i}++) {m}.put({key}, {value});", recipe.length)
            }
            entries => {
                let puts = entries.iter().map(|entry| format!("{m}.put({});", self.nested().expression(entry)));
                puts.collect::<Vec<_>>().join(" ")
            }
        };
        self.block(&local(&recipe.ty, self.package), &m, &format!("new {class}<>()"), &statements)
    }
}

/// The key with the number in `variable`, of the template's type.
fn key(template: &Recipe, variable: &str) -> String {
    match template.class.as_str() {
        "java.lang.Long" => format!("(long) {variable}"),
        _ => variable.to_owned(),
    }
}

/// Java makes no array of a generic type.
fn erased(ty: &str) -> String {
    match (ty.find('<'), ty.rfind('>')) {
        (Some(start), Some(end)) if start < end => format!("{}{}", &ty[..start], &ty[end + 1..]),
        _ => ty.to_owned(),
    }
}

fn number(recipe: &Recipe) -> String {
    let text = &recipe.text;
    let floating = |class: &str, suffix: &str| match text.as_str() {
        "NaN" => format!("{class}.NaN"),
        "Infinity" => format!("{class}.POSITIVE_INFINITY"),
        "-Infinity" => format!("{class}.NEGATIVE_INFINITY"),
        _ => format!("{text}{}{suffix}", if text.contains(['.', 'E']) { "" } else { ".0" }),
    };
    match recipe.class.trim_start_matches("java.lang.").to_ascii_lowercase().as_str() {
        "boolean" => (text != "0").to_string(),
        "char" | "character" => quoted([recipe.code_unit()], '\''),
        narrow @ ("byte" | "short") => format!("({narrow}) {text}"),
        "int" | "integer" => text.clone(),
        "long" => format!("{text}L"),
        "float" => floating("Float", "f"),
        "double" => floating("Double", ""),
        _ => format!("new {}(\"{text}\")", recipe.class),
    }
}

fn string(recipe: &Recipe) -> String {
    let Some((last, first)) = recipe.items.split_last().filter(|_| recipe.repeats() > MAX_REPEATS) else {
        return quoted(recipe.spelled_out().map(Recipe::code_unit), '"');
    };
    let (times, unit) = (recipe.repeats() + 1, quoted([last.code_unit()], '"'));
    let run = format!("String.join(\"\", java.util.Collections.nCopies({times}, {unit}))");
    if first.is_empty() { run } else { format!("{} + {run}", quoted(first.iter().map(Recipe::code_unit), '"')) }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn number(class: &str, text: impl ToString) -> Recipe {
        Recipe {
            kind: Kind::Number,
            class: class.into(),
            ty: class.into(),
            text: text.to_string(),
            ..Recipe::default()
        }
    }

    pub(crate) fn sequence(kind: Kind, ty: &str, items: Vec<Recipe>, length: usize) -> Recipe {
        Recipe { kind, ty: ty.into(), text: "java.util.ArrayList".into(), items, length, ..Recipe::default() }
    }

    #[test]
    fn literals_keep_their_type() {
        let cases = [("byte", "-3"), ("java.lang.Long", "7"), ("float", "1E+3"), ("double", "2"), ("double", "NaN")];
        let printed = cases.map(|(class, text)| number(class, text).java(""));
        assert_eq!(printed, ["(byte) -3", "7L", "1E+3f", "2.0", "Double.NaN"]);
    }

    #[test]
    fn no_character_ends_its_literal_or_its_line() {
        let units = [0x22, 0x5c, 0x0a, 0x0d, 0x27, 0, 0xd800];
        let text = sequence(Kind::String, "", units.map(|unit| number("char", unit)).into(), units.len());
        assert_eq!(text.java(""), r#""\"\\\n\r'\u0000\ud800""#);
        assert_eq!(number("char", 0x27).java(""), r"'\''");
    }

    #[test]
    fn a_huge_input_is_a_short_expression() {
        let list = sequence(Kind::List, "java.util.List<java.lang.Integer>", vec![number("int", 0)], 5120);
        assert_eq!(list.java(""), "new java.util.ArrayList<>(java.util.Collections.nCopies(5120, 0))");
        assert_eq!(list.words(""), "a list of 5,120 elements");
        assert_eq!(sequence(Kind::Array, "byte[]", vec![number("byte", 0)], 128).java(""), "new byte[128]");
    }

    #[test]
    fn only_names_of_the_package_itself_lose_it() {
        assert_eq!(local("a.Box<a.b.Lid, java.lang.String, ab.Pot>", "a"), "Box<a.b.Lid, String, ab.Pot>");
    }
}
