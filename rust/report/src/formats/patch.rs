//! `fix.patch` and `failing.patch`: unified diffs in the sources' own bytes, for `git apply` in the build's root folder.

use std::collections::BTreeMap;
use std::io::Write;

use diffy::DiffOptions;
use encoding_rs::{Encoding, UTF_8};
use propcov_model::{Change, Edit, FileKey, Original, Report};

use crate::Error;
use crate::output::Folder;

/// With so few lines of context, neither patch changes a line that the other looks for.
const PATCHES: [(&str, usize); 2] = [("fix.patch", 2), ("failing.patch", 1)];

/// A patch with nothing in it is not written.
pub(crate) fn write(report: &Report, folder: &Folder) -> Result<(), Error> {
    for (name, context) in PATCHES {
        let changes = report.properties.iter().flat_map(|it| &it.exploration).flat_map(|it| &it.changes);
        let mut edits: BTreeMap<&FileKey, Vec<&Edit>> = BTreeMap::new();
        for change in changes.filter(|it| it.patch() == name) {
            let of_file = edits.entry(&change.at.file).or_default();
            if !of_file.contains(&&change.edit) {
                of_file.push(&change.edit);
            }
        }
        let diff = |(key, edits): (&FileKey, Vec<&Edit>)| {
            let original = report.code.originals.get(key)?;
            let encoding = Encoding::for_label(original.encoding.as_bytes()).unwrap_or(UTF_8);
            let changed = Edit::apply(&original.text, edits);
            let (old, new) = (encoding.encode(&original.text).0, encoding.encode(&changed).0);
            Some(options(original, context).create_patch_bytes(&old, &new).to_bytes())
        };
        let bytes = Vec::from_iter(edits.into_iter().filter_map(diff).flatten());
        if !bytes.is_empty() {
            folder.file(name, |out| out.write_all(&bytes))?;
        }
    }
    Ok(())
}

/// One change as a diff of its own.
pub(crate) fn hunk(report: &Report, change: &Change) -> Option<String> {
    let original = report.code.originals.get(&change.at.file)?;
    let (_, context) = PATCHES.into_iter().find(|(name, _)| *name == change.patch())?;
    let changed = Edit::apply(&original.text, [&change.edit]);
    Some(options(original, context).create_patch(&original.text, &changed).to_string())
}

fn options(original: &Original, context: usize) -> DiffOptions {
    let mut options = DiffOptions::new();
    options.set_original_filename(format!("a/{}", original.path));
    options.set_modified_filename(format!("b/{}", original.path));
    options.set_context_len(context);
    options
}
