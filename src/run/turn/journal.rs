//! Calls and tool results of turns that are not in the artifact yet, so that none is paid for twice.

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::run::state;

/// A file for each entry, so that a torn one costs only itself.
pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn get<T: DeserializeOwned>(&self, turn: &str, key: &str) -> Option<T> {
        state::load(&self.path(turn, key))
    }

    pub fn put(&self, turn: &str, key: &str, value: &impl Serialize) -> io::Result<()> {
        state::store(&self.path(turn, key), value)
    }

    /// Once a turn is saved, the artifact alone speaks for it.
    pub fn forget(&self, turn: &str) {
        let _ = std::fs::remove_dir_all(self.folder.join(turn));
    }

    pub fn clear(&self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }

    /// A consultation is filed under the turn that asked for it.
    fn path(&self, turn: &str, key: &str) -> PathBuf {
        let parent = turn.split("-consult-").next().unwrap_or(turn);
        self.folder.join(parent).join(format!("{key}.json"))
    }
}
