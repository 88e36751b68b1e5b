//! The user's files: confined access, threads, briefs, agent files and settings.

pub mod agents;
#[cfg(feature = "fuzzing")]
pub(crate) use crate::proposal as brief;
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
        let with_threads = start.ancestors().find(|folder| threads_in(folder).is_some());
        let root = with_threads.or_else(|| roots::git_root(&start)).unwrap_or(&start).to_path_buf();
        Ok(Workspace { roots: Roots::new(&root, extra_roots)?, root })
    }

    fn threads_dir(&self) -> PathBuf {
        threads_in(&self.root).unwrap_or_else(|| self.root.join(THREAD_FOLDERS[0]))
    }
}

fn threads_in(folder: &Path) -> Option<PathBuf> {
    THREAD_FOLDERS.iter().map(|name| folder.join(name)).find(|threads| threads.is_dir())
}
