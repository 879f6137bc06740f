//! The files that outlive a run: a corpus for each property, and inputs for the option `replay`.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use propcov_model::Property;
use propcov_run::Error;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
const MAX_NAME: usize = 80;

/// The choices that a property's generators made for one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedInput {
    format: u32,
    pub module: String,
    /// The property's id.
    pub property: String,
    pub(crate) choices: String,
}

impl SavedInput {
    /// The error is a clause.
    pub fn read(file: &Path) -> Result<SavedInput, String> {
        let bytes = fs::read(file).map_err(|error| error.to_string())?;
        let input: SavedInput = serde_json::from_slice(&bytes).map_err(|error| error.to_string())?;
        if input.format != FORMAT {
            return Err(format!("its format is {}, and not {FORMAT}", input.format));
        }
        is_tree(&input.choices).then_some(input).ok_or_else(|| "its choices are damaged".to_owned())
    }
}

/// Whether the runner's `Node.parse` would take it: one span, with draws and further spans inside.
fn is_tree(choices: &str) -> bool {
    let is_site = |text: &str| i32::from_str_radix(text, 36).is_ok();
    let is_number = |text: &str| {
        let digits = text.strip_prefix('-').unwrap_or(text);
        !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit())
    };
    let mut depth = 0;
    let fits = |(index, word): (usize, &str)| {
        let is_inside = depth > 0;
        if word == ")" {
            depth -= 1;
            is_inside
        } else if let Some((site, value)) = word.split_once(['=', '!']) {
            is_inside && is_site(site) && is_number(value)
        } else {
            depth += 1;
            (is_inside || index == 0) && word.strip_suffix(['(', '[']).is_some_and(is_site)
        }
    };
    choices.split(' ').enumerate().all(fits) && depth == 0
}

/// Returns the file, which is named for its content.
pub(crate) fn write_input(folder: &Path, module: &str, property: &Property, choices: &str) -> Result<PathBuf, Error> {
    let input =
        SavedInput { format: FORMAT, module: module.to_owned(), property: property.id(), choices: choices.to_owned() };
    let file = folder.join("inputs").join(name(property, choices) + ".json");
    write(&file, &input).map(|()| file)
}

pub(crate) fn corpus_file(folder: &Path, property: &Property) -> Result<PathBuf, Error> {
    let folder = folder.join("corpus");
    fs::create_dir_all(&folder).map_err(on_file(&folder))?;
    Ok(folder.join(name(property, "") + ".txt"))
}

fn name(property: &Property, content: &str) -> String {
    let mut hasher = FxHasher::default();
    (property.id(), content).hash(&mut hasher);
    let readable = format!("{}.{}", property.class.rsplit('.').next().unwrap_or_default(), property.method);
    let safe = readable.chars().map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' });
    format!("{}-{:08x}", String::from_iter(safe.take(MAX_NAME)), hasher.finish() >> 32)
}

/// As JSON, in a folder that it makes if need be.
fn write(file: &Path, content: &impl Serialize) -> Result<(), Error> {
    let write = || {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, serde_json::to_vec(content)?)
    };
    write().map_err(on_file(file))
}

fn on_file(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |source| Error::File { path: path.to_owned(), source }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_that_are_cut_or_garbled_are_no_tree() {
        const CHOICES: &str = "0( 1[ a=12 -b!-3 ) )";
        assert!(is_tree(CHOICES));
        assert!((0..CHOICES.len()).all(|end| !is_tree(&CHOICES[..end])));
        assert!(["0( a=x )", "0( ) 0( )", "a=1", "0( ) )", "0( é=1 )"].into_iter().all(|it| !is_tree(it)));
    }
}
