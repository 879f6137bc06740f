//! Where answers come from. Settings that cannot give one are refused before any test runs.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use propcov_run::Host;

use crate::endpoint::Endpoint;
use crate::{Result, Settings, cannot, read_text};

#[derive(Debug, Default)]
pub(crate) struct Answer {
    pub text: String,
    /// The server stopped the model at a limit on tokens.
    pub is_cut_off: bool,
    /// Why the model or a filter would not answer.
    pub declined: Option<String>,
    pub prompt_tokens: Option<u64>,
    pub answer_tokens: Option<u64>,
}

pub(crate) enum Model<'a> {
    None,
    Replay(VecDeque<String>),
    Endpoint(Endpoint<'a>),
}

impl<'a> Model<'a> {
    /// `llm.replay` wins, so that a command line can stand in for the build file's endpoint.
    pub(crate) fn new(host: &'a dyn Host, settings: &'a Settings, root: &Path) -> Result<Self> {
        match (&settings.replay, &settings.url) {
            (Some(folder), _) => replayed(&root.join(folder)).map(Model::Replay),
            (None, Some(url)) => Endpoint::new(host, url, settings).map(Model::Endpoint),
            (None, None) => Ok(Model::None),
        }
    }

    /// `None` if there is nobody to ask, or no file left.
    pub(crate) fn ask(&mut self, prompt: &str) -> Result<Option<Answer>> {
        match self {
            Model::None => Ok(None),
            Model::Replay(texts) => Ok(texts.pop_front().map(|text| Answer { text, ..Answer::default() })),
            Model::Endpoint(endpoint) => endpoint.ask(prompt).map(Some),
        }
    }
}

/// Without the files that systems and editors leave beside the user's.
fn replayed(folder: &Path) -> Result<VecDeque<String>> {
    const HELP: &str = "help: propcov.llm.replay names a folder, from the root project, with one answer in each file";
    let is_answer = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        path.is_file()
            && !(name.starts_with('.') || name.ends_with('~') || name == "thumbs.db" || name == "desktop.ini")
    };
    let entries = std::fs::read_dir(folder).map_err(cannot("read", folder)).map_err(|it| format!("{it}\n{HELP}"))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_answer).collect();
    if files.is_empty() {
        return Err(format!("there are no answers in {}\n{HELP}", folder.display()));
    }
    files.sort();
    files.iter().map(|file| read_text(file)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_replayed_in_name_order_however_they_were_saved() {
        let folder = tempfile::tempdir().unwrap();
        assert!(replayed(folder.path()).unwrap_err().contains("no answers"));
        let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
        write("2.md", b"\xff\xfe\xe9\0\r\0\n\0");
        write("1.txt", b"\xef\xbb\xbfa\r\n");
        write(".DS_Store", b"\0");
        assert_eq!(replayed(folder.path()).unwrap(), ["a\n", "é\n"]);
        write("3.txt", b"\xe9");
        assert!(replayed(folder.path()).unwrap_err().contains("3.txt is not text in UTF-8"));
    }
}
