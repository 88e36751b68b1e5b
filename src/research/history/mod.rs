//! What git knows: a path's log and blame, single commits, and the changes on the current branch.
//!
//! Git supplies only names, ids and messages. File content passes through the same rules as in the working tree.

mod blame;
mod changes;
mod log;
mod patch;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use self::blame::blame;
pub use self::changes::Changes;
pub use self::log::{log, show};
use super::files::{Denial, Files};
use crate::workspace::git::{GitError, Repository};

/// Why a history tool has no answer. It never repeats git's own words, which may hold a model's arguments.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum NoHistory {
    #[error(transparent)]
    Denied(#[from] Denial),
    #[error("the path is in no git repository")]
    NoRepository,
    #[error("no commit has that path")]
    NotCommitted,
    #[error("the current branch has no such commit; take an id from log or blame")]
    UnknownCommit,
    #[error("git is not installed")]
    NoGit,
    #[error("git cannot read this history, or this clone lacks a part of it")]
    Unreadable,
    #[error("git took too long")]
    TooSlow,
}

impl From<GitError> for NoHistory {
    fn from(error: GitError) -> Self {
        match error {
            GitError::CannotRun(_) => Self::NoGit,
            GitError::Failed(_) => Self::Unreadable,
            GitError::TooSlow => Self::TooSlow,
        }
    }
}

/// The real path of a visible file or folder, which may since have been deleted, and its repository.
/// With no name it is the workspace.
fn locate(files: &Files, name: Option<&str>) -> Result<(PathBuf, Repository), NoHistory> {
    let name = name.unwrap_or(".");
    let path = match files.find(name) {
        Err(Denial::Missing) => files.roots().resolve(name.trim().as_ref()).map_err(Denial::from)?,
        found => found?,
    };
    if path.is_dir() {
        files.check_folder(&path)?;
    } else if let Err(denial) = files.unmasked_text(&path)
        && !matches!(denial, Denial::Missing | Denial::NotText | Denial::TooLarge)
    {
        return Err(denial.into());
    }
    let repository = Repository::around(&path).ok_or(NoHistory::NoRepository)?;
    Ok((path, repository))
}

fn shallow_note(repository: &Repository) -> &'static str {
    if repository.is_shallow().unwrap_or(false) { "This clone is shallow: older commits are missing." } else { "" }
}
