//! The file tools. Walks only pick names: every byte of content comes through `Roots::read`.

mod glob;
mod grep;
#[cfg(test)]
mod tests;
mod walk;

use std::path::{Path, PathBuf};

pub use self::walk::Areas;
use super::excerpt;
use super::web::seen;
use crate::workspace::debate_file::is_debate;
use crate::workspace::roots::{Refusal, Roots, keys};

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

    /// The `read` tool.
    pub fn read(&self, name: &str, from_line: usize) -> String {
        let found = self.places(name).and_then(|places| places.into_iter().next().ok_or(Denial::Missing));
        match found.and_then(|path| Ok((for_speakers(&path, self.text(&path)?), self.name(&path)))) {
            Ok((text, name)) => {
                excerpt::numbered(&name, &text, from_line, |next| format!("read with from_line {next}"))
            }
            Err(denial @ (Denial::Missing | Denial::NotAFile)) => format!("Not read: {denial}. Find paths with glob."),
            Err(denial) => format!("Not read: {denial}. Use another source."),
        }
    }

    /// The real paths of what `name` may mean: from the workspace, then the thread, then each other root.
    /// Never empty.
    pub fn places(&self, name: &str) -> Result<Vec<PathBuf>, Denial> {
        let name = name.trim().replace('\\', "/");
        let mut places = Vec::new();
        let mut first_denial = None;
        for base in self.areas.dirs() {
            match self.roots.resolve(&base.join(&name)) {
                Ok(path) if !path.exists() => first_denial = first_denial.or(Some(Denial::Missing)),
                Ok(path) if !places.contains(&path) => places.push(path),
                Ok(_) => {}
                Err(refusal) => first_denial = first_denial.or(Some(refusal.into())),
            }
        }
        if places.is_empty() { Err(first_denial.unwrap_or(Denial::Missing)) } else { Ok(places) }
    }

    /// `path` is one that `places` gave.
    pub fn text(&self, path: &Path) -> Result<String, Denial> {
        if self.areas.ignores(path) {
            return Err(Denial::Ignored);
        }
        Ok(keys::mask_file(path, &self.roots.read(path)?.text))
    }

    pub fn name(&self, path: &Path) -> String {
        excerpt::one_line(&self.roots.relative(path))
    }
}

/// An artifact holds what models wrote, so reading one must not make its URLs fetchable.
fn for_speakers(path: &Path, text: String) -> String {
    if is_debate(path, &text) { seen::defuse(&text) } else { text }
}
