//! The user's files: confined access, threads, agent files and settings.

pub mod agents;
pub mod debate_file;
#[cfg(test)]
pub mod fixture;
pub mod front_matter;
pub mod git;
pub mod names;
pub mod outline;
pub mod roots;
pub mod settings;
pub mod text;
mod threads;

use std::path::{Path, PathBuf};

use self::roots::Roots;
pub use self::threads::{Schema, Thread, ThreadChoice};
use crate::error::Result;

/// Where a workspace keeps its threads. The second is the layout of older workspaces.
const THREAD_FOLDERS: [&str; 2] = ["threads", "workspace/threads"];

#[derive(Debug, Clone)]
pub struct Workspace {
    /// Absolute, and free of symlinks.
    pub root: PathBuf,
    pub roots: Roots,
}

impl Workspace {
    /// The nearest folder from `start` upwards that holds threads, else the git root, else `start`.
    pub fn find(start: &Path, extra_roots: &[PathBuf]) -> Result<Workspace> {
        let start = roots::real_folder(start)?;
        let root = root_of(&start, roots::real_home().as_deref()).to_path_buf();
        Ok(Workspace { roots: Roots::new(&root, extra_roots)?, root })
    }

    fn threads_dir(&self) -> PathBuf {
        threads_in(&self.root).unwrap_or_else(|| self.root.join(THREAD_FOLDERS[0]))
    }
}

/// Everything in the workspace is readable, so the search never climbs out of a repository or up to the home folder.
fn root_of<'a>(start: &'a Path, home: Option<&Path>) -> &'a Path {
    for folder in start.ancestors() {
        if home.is_some_and(|home| home.starts_with(folder)) {
            break;
        }
        if threads_in(folder).is_some() || folder.join(".git").exists() {
            return folder;
        }
    }
    roots::git_root(start).unwrap_or(start)
}

fn threads_in(folder: &Path) -> Option<PathBuf> {
    THREAD_FOLDERS.iter().map(|name| folder.join(name)).find(|threads| threads.is_dir())
}
