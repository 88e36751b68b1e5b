//! Turns that are not in the artifact yet, kept in the state folder so that no finished call is paid for twice.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::completed::{CompletedTurn, Tally};
use super::conversation::Conversation;
use crate::engine::reply::Consultation;
use crate::engine::turn::Turn;
use crate::engine::turn_id::TurnId;
use crate::model::Usage;
use crate::run::state;

/// A folder for each turn, with a file for it and for each of its consultations.
pub struct Journal {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Unfinished { conversation: Conversation, gathered: Gathered },
    Completed(CompletedTurn),
}

/// What a turn collects beside its conversation.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Gathered {
    pub consultations_asked: usize,
    /// Each with its number in the order of asking.
    pub consultations: Vec<(usize, Consultation)>,
    pub tally: Tally,
}

/// What version 0.1.0 left of a turn.
pub enum OldEntry {
    Completed(Box<CompletedTurn>),
    /// What each call of an unfinished turn used. Its prompt has changed since, so the turn starts again.
    Calls(Vec<Usage>),
}

impl Journal {
    pub fn in_session(session_folder: &Path) -> Self {
        Self { folder: session_folder.join("journal") }
    }

    /// Where the budget keeps its count. The journal is cleared only once the artifact has that count.
    pub fn spending_file(&self) -> PathBuf {
        self.folder.join("spending.json")
    }

    pub fn get(&self, turn: TurnId, key: &str) -> Option<Entry> {
        state::load(&self.path(turn, key))
    }

    pub fn put(&self, turn: TurnId, key: &str, entry: &Entry) -> io::Result<()> {
        state::store(&self.path(turn, key), entry)
    }

    /// Removes one entry. The turn's finished consultations stay.
    pub fn remove(&self, turn: TurnId, key: &str) {
        std::fs::remove_file(self.path(turn, key)).ok();
    }

    /// Removes everything about a turn, once the artifact has it.
    pub fn forget(&self, turn: TurnId) {
        std::fs::remove_dir_all(self.turn_folder(turn)).ok();
    }

    pub fn clear(&self) {
        std::fs::remove_dir_all(&self.folder).ok();
    }

    /// Version 0.1.0 named each file by a digest of its prompt, which cannot be worked out again now that the
    /// prompts have changed. So its files are told apart by their content.
    pub fn get_old(&self, turn: &Turn) -> Option<OldEntry> {
        #[derive(Deserialize)]
        struct Call {
            usage: Usage,
        }
        let files = self.old_files(turn.id);
        // The folder also holds the turn's consultations, whose speaker has another role.
        let is_own = |old: &CompletedTurn| old.tally.voices.last().is_some_and(|(_, role)| *role == turn.kind.role());
        if let Some(completed) = files.iter().rev().filter_map(|file| state::load(file)).find(is_own) {
            return Some(OldEntry::Completed(Box::new(completed)));
        }
        let calls = files.iter().filter_map(|file| state::load::<Call>(file)).map(|call| call.usage);
        (!files.is_empty()).then(|| OldEntry::Calls(calls.collect()))
    }

    pub fn remove_old(&self, turn: TurnId) {
        for file in self.old_files(turn) {
            std::fs::remove_file(file).ok();
        }
    }

    /// Oldest first.
    fn old_files(&self, turn: TurnId) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.turn_folder(turn)).into_iter().flatten().flatten();
        let is_old = |name: &str| name.split_once(['.', '-']).is_some_and(|(digest, _)| digest.len() == 32);
        let mut old: Vec<_> = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_old)).collect();
        old.sort_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
        old.iter().map(std::fs::DirEntry::path).collect()
    }

    fn turn_folder(&self, turn: TurnId) -> PathBuf {
        self.folder.join(turn.parent().to_string())
    }

    fn path(&self, turn: TurnId, key: &str) -> PathBuf {
        self.turn_folder(turn).join(format!("turn-{key}.json"))
    }
}
