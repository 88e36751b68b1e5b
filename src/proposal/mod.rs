//! Each kind of proposal, with its text, its fingerprint and the place of its artifact.

pub mod arguments;
pub mod beside;
mod blocks;
mod brief;
mod decision_status;
mod document;
mod files;
mod fingerprint;
pub mod layout;
mod limits;
mod mistyped;
mod project_rules;
mod references;
#[cfg(test)]
mod tests;
mod thread;
mod title;

use std::path::PathBuf;

use url::Url;

pub use self::brief::Brief;
pub use self::document::{Syntax, counted_text};

/// A proposal, or context for one, as the user gave it. Paths are absolute.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Given {
    Text(String),
    File(PathBuf),
    /// Two or more files that make one proposal, the main one first.
    Files(Vec<PathBuf>),
    Folder(PathBuf),
    /// A web page that has been fetched.
    Page {
        url: Url,
        text: String,
    },
}

impl Given {
    /// What to call it in an artifact, which holds no path of this machine.
    pub fn short_name(&self) -> Option<String> {
        match self {
            Given::Page { url, .. } => Some(Given::shown_url(url)),
            _ => Some(self.paths().first()?.file_name()?.to_string_lossy().into_owned()),
        }
    }

    /// The URL without its login and query, either of which may hold a secret.
    pub fn shown_url(url: &Url) -> String {
        format!("{}{}", url.origin().ascii_serialization(), url.path())
    }

    /// The files or the folder that the user named.
    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Given::File(path) | Given::Folder(path) => std::slice::from_ref(path),
            Given::Files(paths) => paths,
            Given::Text(_) | Given::Page { .. } => &[],
        }
    }
}
