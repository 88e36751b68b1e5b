//! The files that speakers may see, and the tools that read them.
//!
//! Walks only pick names. All content, from the working tree or from history, passes through [`Files::screen`].

mod glob;
mod grep;
mod list;
#[cfg(test)]
mod tests;
mod walk;

use std::path::{Path, PathBuf};

pub use self::grep::Search;
pub use self::walk::Areas;
use super::excerpt::{self, LineRange};
use crate::workspace::debate_file::{has_debate_name, is_debate, is_markdown};
use crate::workspace::roots::{Refusal, Roots, holds_private_key, keys};

/// Starts the head of a page that `debate show --html` wrote.
const REPORT_SIGNATURE: &str = r#"<meta name="generator" content="debate">"#;
/// Ends the name of an artifact while it is being saved.
const UNSAVED_ENDING: &str = "debate-tmp";

/// Why a file is not handed over. Unlike a `Refusal` it holds no path, which a model may have made up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Denial {
    #[error("there is no such file")]
    Missing,
    #[error("the file is outside the readable folders")]
    Outside,
    #[error("the file is inside .git")]
    GitFolder,
    #[error("the file may hold secrets")]
    Secret,
    #[error("git ignores the file")]
    Ignored,
    #[error("the file is the record of a debate")]
    Artifact,
    #[error("it is a folder or a special file")]
    NotAFile,
    #[error("the file is too large")]
    TooLarge,
    #[error("the file is not text")]
    NotText,
    #[error("the file cannot be opened")]
    Unreadable,
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::NotFound(_) => Self::Missing,
            Refusal::Outside(_) => Self::Outside,
            Refusal::GitFolder(_) => Self::GitFolder,
            Refusal::Secret(_) | Refusal::PrivateKey(_) => Self::Secret,
            Refusal::NotAFile(_) => Self::NotAFile,
            Refusal::TooLarge(_) => Self::TooLarge,
            Refusal::NotText(_) => Self::NotText,
            Refusal::Io(..) => Self::Unreadable,
        }
    }
}

pub struct Files {
    roots: Roots,
    areas: Areas,
}

impl Files {
    pub fn new(roots: Roots, thread_dir: Option<&Path>) -> Self {
        Self { areas: Areas::new(&roots, thread_dir), roots }
    }

    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    pub fn workspace(&self) -> &Path {
        &self.roots.dirs()[0]
    }

    /// The `read` tool. A folder is listed instead.
    pub fn read(&self, name: &str, range: LineRange) -> String {
        let not_read = |denial| match denial {
            Denial::Missing => format!("Not read: {denial}. Find paths with glob or list."),
            _ => format!("Not read: {denial}. Use another source."),
        };
        let path = match self.find(name) {
            Ok(path) if path.is_dir() => return self.list(Some(name), range),
            Ok(path) => path,
            Err(denial) => return not_read(denial),
        };
        match self.text(&path) {
            Ok(text) => {
                excerpt::numbered(&self.name(&path), &text, range, |next| format!("read with from_line {next}"))
            }
            Err(denial) => not_read(denial),
        }
    }

    /// The real paths that `name` may mean: from the workspace, then the thread, then each other root. Never empty.
    pub fn candidates(&self, name: &str) -> Result<Vec<PathBuf>, Denial> {
        let name = name.trim().replace('\\', "/");
        let mut paths = Vec::new();
        let mut first_denial = None;
        for base in self.areas.dirs() {
            match self.roots.resolve(&base.join(&name)) {
                Ok(path) if !path.exists() => first_denial = first_denial.or(Some(Denial::Missing)),
                Ok(path) if !paths.contains(&path) => paths.push(path),
                Ok(_) => {}
                Err(refusal) => first_denial = first_denial.or(Some(refusal.into())),
            }
        }
        if paths.is_empty() { Err(first_denial.unwrap_or(Denial::Missing)) } else { Ok(paths) }
    }

    /// The first of the [`candidates`](Self::candidates).
    pub fn find(&self, name: &str) -> Result<PathBuf, Denial> {
        self.candidates(name)?.into_iter().next().ok_or(Denial::Missing)
    }

    /// The files at any depth whose path ends in one of `names`, as `src/deep/a.py` ends in `a.py` and `deep/a.py`.
    pub fn ending_in(&self, names: &[String]) -> Vec<PathBuf> {
        let fits = |path: &Path| names.iter().any(|name| path.ends_with(name)) && self.is_listed(path);
        self.areas.walk(|| fits)
    }

    /// The text of the file at the real path `path`, as speakers read it.
    pub fn text(&self, path: &Path) -> Result<String, Denial> {
        Ok(keys::mask_file(path, &self.unmasked_text(path)?))
    }

    /// For looking up a quote. It may hold tokens, so it must not be shown.
    pub fn unmasked_text(&self, path: &Path) -> Result<String, Denial> {
        self.check_name(path)?;
        let text = self.roots.read(path)?.text;
        Self::screen(path, &text)?;
        Ok(text)
    }

    /// Applies the rules that go by a file's path. The file need not exist, since history names files that are gone.
    pub fn check_name(&self, path: &Path) -> Result<(), Denial> {
        self.roots.resolve(path)?;
        if has_debate_name(path) || is_unsaved_artifact(path) || self.areas.is_in_state_folder(path) {
            return Err(Denial::Artifact);
        }
        if self.areas.ignores(path) {
            return Err(Denial::Ignored);
        }
        Ok(())
    }

    /// Applies the rules that go by a file's content.
    ///
    /// Artifacts are hidden because they would show blind speakers and the judge what the others said, and would let
    /// a speaker's own words pass for evidence.
    pub fn screen(path: &Path, text: &str) -> Result<(), Denial> {
        if holds_private_key(text) {
            return Err(Denial::Secret);
        }
        let is_report = text.trim_start().starts_with("<!") && text.contains(REPORT_SIGNATURE);
        if is_report || is_debate(path, text) {
            return Err(Denial::Artifact);
        }
        Ok(())
    }

    /// Whether a file that a walk found appears in listings. Only documents are opened to tell, which keeps this fast.
    fn is_listed(&self, path: &Path) -> bool {
        if self.roots.withholds(path) || has_debate_name(path) || is_unsaved_artifact(path) {
            return false;
        }
        let is_document = is_markdown(path) || path.extension().is_some_and(|extension| extension == "html");
        !is_document || self.roots.read(path).map_or(true, |file| Self::screen(path, &file.text).is_ok())
    }

    /// The path from the workspace, as results show it.
    pub fn name(&self, path: &Path) -> String {
        excerpt::one_line(&self.roots.relative(path))
    }
}

fn is_unsaved_artifact(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == UNSAVED_ENDING)
}
