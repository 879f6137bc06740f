//! Finds the test class in an answer. Its name is made of Java identifiers, so its file lies within a source folder.

use crate::judge::{Kind, Refusal};
use crate::model::Answer;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Qualified.
    pub class: String,
    /// It ends with a line break.
    pub source: String,
}

impl Candidate {
    pub(crate) fn in_answer(answer: &Answer) -> Result<Candidate, Refusal> {
        if let Some(reason) = &answer.declined {
            return Err(Refusal::new(Kind::NoClass, format!("the model declined: {reason}")));
        }
        let cut_off = || Refusal::new(Kind::CutOff, "the answer ends before its class does");
        let text = answer.text.replace("\r\n", "\n");
        let text = without_reasoning(&text);
        let mut found: Vec<(&str, Outline)> = blocks(text).into_iter().map(|it| (it, Outline::of(it))).collect();
        found.retain(|(_, outline)| outline.class.is_some());
        // An answer may quote the code under test, or give a draft before its last word.
        match found.into_iter().max_by_key(|(_, outline)| (outline.has_property, outline.package.is_some())) {
            Some((source, Outline { package, class: Some(class), is_closed: true, .. })) => Ok(Candidate {
                class: package.map(|it| it + ".").unwrap_or_default() + &class,
                source: format!("{}\n", source.trim()),
            }),
            Some(_) => Err(cut_off()),
            None if answer.is_cut_off => Err(cut_off()),
            None if text.trim().is_empty() => Err(Refusal::new(Kind::NoClass, "the answer is empty")),
            None => Err(Refusal::new(Kind::NoClass, "the answer holds no Java class")),
        }
    }

    /// From a source folder, with `/` between its parts.
    pub fn file(&self) -> String {
        format!("{}.java", self.class.replace('.', "/"))
    }

    /// The same program in ASCII, which every source encoding reads alike.
    pub(crate) fn escaped(self) -> Candidate {
        let escape = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        Candidate { source: self.source.encode_utf16().map(escape).collect(), ..self }
    }
}

/// Some servers leave a model's reasoning at the start of its answer.
fn without_reasoning(text: &str) -> &str {
    match text.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer),
        None => text,
    }
}

/// The content of each fenced block, the last of which may lack its end; or else the whole text.
fn blocks(text: &str) -> Vec<&str> {
    let (mut blocks, mut open, mut at) = (Vec::new(), None::<(&str, usize)>, 0);
    for line in text.split_inclusive('\n') {
        let trimmed = line.trim();
        let (fence, rest) = trimmed.split_at(trimmed.len() - trimmed.trim_start_matches(['`', '~']).len());
        match open {
            None if fence.len() >= 3 => open = Some((fence, at + line.len())),
            Some((opening, start)) if fence.starts_with(opening) && rest.is_empty() => {
                blocks.push(&text[start..at]);
                open = None;
            }
            _ => {}
        }
        at += line.len();
    }
    blocks.extend(open.map(|(_, start)| &text[start..]));
    if blocks.is_empty() { vec![text] } else { blocks }
}

#[derive(Default)]
struct Outline {
    package: Option<String>,
    /// The public top-level class, or else the first with a property, or else the first.
    class: Option<String>,
    has_property: bool,
    is_closed: bool,
}

impl Outline {
    fn of(source: &str) -> Outline {
        let tokens = tokens(source);
        let (mut outline, mut depth) = (Outline::default(), 0_usize);
        let (mut classes, mut is_public) = (Vec::<(bool, bool, &str)>::new(), false);
        for (at, token) in tokens.iter().enumerate() {
            let before = at.checked_sub(1).map(|before| tokens[before]);
            match (*token, &tokens[at + 1..]) {
                ("{", _) => depth += 1,
                ("}", _) => depth = depth.saturating_sub(1),
                ("public", _) if depth == 0 => is_public = true,
                ("package", rest) if depth == 0 && matches!(before, None | Some(":" | ".")) => {
                    let parts: Vec<&str> = rest.iter().copied().take_while(|it| *it != ";").collect();
                    let is_name = parts.split(|it| *it == ".").all(|part| matches!(part, [it] if is_identifier(it)));
                    outline.package = is_name.then(|| parts.concat());
                }
                ("class", [name, "{" | "<" | "extends" | "implements", ..]) if depth == 0 && is_identifier(name) => {
                    classes.push((std::mem::take(&mut is_public), false, name));
                }
                ("Property", _) if depth > 0 && matches!(before, Some("@" | ".")) => {
                    outline.has_property = true;
                    classes.last_mut().into_iter().for_each(|class| class.1 = true);
                }
                _ => {}
            }
        }
        outline.class = classes.iter().rev().max_by_key(|it| (it.0, it.1)).map(|it| it.2.to_owned());
        Outline { is_closed: depth == 0, ..outline }
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

fn is_identifier(token: &str) -> bool {
    token.starts_with(|letter: char| is_word_letter(letter) && !letter.is_numeric()) && token.len() <= 200
}

/// Words and single signs, without comments and literals.
pub(crate) fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let after = |start: usize, end: &str| rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len());
        let length = match first {
            '/' if rest.starts_with("//") => after(2, "\n"),
            '/' if rest.starts_with("/*") => after(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => literal_length(rest, "\"\"\""),
            '"' | '\'' => literal_length(rest, &rest[..1]),
            _ => {
                let length = rest.find(|it| !is_word_letter(it)).unwrap_or(rest.len()).max(first.len_utf8());
                tokens.push(&rest[..length]);
                length
            }
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// One that is not a text block ends with its line at the latest.
fn literal_length(text: &str, quote: &str) -> usize {
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if text[at..].starts_with(quote) || (letter == '\n' && quote.len() == 1) {
            return at + quote.len();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const CLASS: &str = "// class No {\npackage a.b;\n\nclass Helper {}\n@RunWith(X.class)\nclass HexTest {\n  \
                         @Property void p() { f(\"}\\\"\", '}'); /* } */ }\n}\n";

    fn found(text: &str) -> Result<Candidate, Kind> {
        Candidate::in_answer(&Answer { text: text.into(), ..Answer::default() }).map_err(|refusal| refusal.kind)
    }

    #[test]
    fn the_class_is_found_however_it_is_wrapped() {
        for text in [
            CLASS.to_owned(),
            CLASS.replace('\n', "\r\n"),
            format!("Here's the class:\n```java\n{CLASS}```\nRun it:\n```sh\nmvn test\n```"),
            format!("~~~\n{CLASS}~~~\nIt tests\n```java\npackage a.b; class Hex {{}}\n```\n"),
            format!("<think>\n```java\nclass Draft {{ @Property\n</think>\n````java\n{CLASS}"),
        ] {
            assert_eq!(found(&text), Ok(Candidate { class: "a.b.HexTest".into(), source: CLASS.into() }), "{text}");
        }
    }

    #[test]
    fn what_is_no_whole_class_is_told_apart() {
        assert_eq!(found(" \n"), Err(Kind::NoClass));
        assert_eq!(found("This class cannot be tested."), Err(Kind::NoClass));
        assert_eq!(found(&format!("```java\n{}", &CLASS[..CLASS.len() - 2])), Err(Kind::CutOff));
        let only_reasoning = Answer { text: "<think>class A {}".into(), is_cut_off: true, ..Answer::default() };
        assert_eq!(Candidate::in_answer(&only_reasoning).unwrap_err().kind, Kind::CutOff);
    }

    #[test]
    fn escapes_are_utf_16() {
        assert_eq!(found("class A { /*é😀*/ }").unwrap().escaped().source, "class A { /*\\u00e9\\ud83d\\ude00*/ }\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_answer_names_a_file_outside_the_source_folder(
            package in "[a./\\\\é;]{0,6}", class in "[A./\\\\é]{0,4}", rest in "[\"'`/*\\\\é{}\n ]{0,12}",
        ) {
            if let Ok(candidate) = found(&format!("package {package}; class {class} {{{rest}}}")) {
                prop_assert!(candidate.class.split('.').all(|part| !part.is_empty() && part.chars().all(is_word_letter)));
            }
        }
    }
}
