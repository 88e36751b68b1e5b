//! Calls and tool results of turns that are not in the artifact yet, so that none is paid for twice.

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::turn_id::TurnId;
use crate::run::state;

/// A file for each entry, so that a torn one costs only itself.
pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn get<T: DeserializeOwned>(&self, turn: TurnId, key: &str) -> Option<T> {
        state::load(&self.path(turn, key))
    }

    pub fn put(&self, turn: TurnId, key: &str, value: &impl Serialize) -> io::Result<()> {
        state::store(&self.path(turn, key), value)
    }

    /// Once a turn is saved, the artifact alone speaks for it.
    pub fn forget(&self, turn: TurnId) {
        let _ = std::fs::remove_dir_all(self.folder.join(turn.parent().to_string()));
    }

    pub fn clear(&self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }

    /// A consultation is filed under the turn that asked for it.
    fn path(&self, turn: TurnId, key: &str) -> PathBuf {
        self.folder.join(turn.parent().to_string()).join(format!("{key}.json"))
    }
}
