//! Replies that a host's hook has delivered, and that have yet to be handed in.
//!
//! They stay out of the working tree, where the other speakers of the wave could find them. Each has a file of its
//! own, so that hooks can write them at the same time without the session's lock.

use std::path::PathBuf;

use super::Session;
use crate::error::{Error, Result};
use crate::run::state;
use crate::run::turn::RelayedReply;

const FOLDER: &str = "delivered";

impl Session {
    /// A later reply to the same turn replaces this one.
    pub fn deliver(&self, turn_id: &str, text: &str) -> Result<()> {
        let path = self.delivered_file(turn_id);
        state::store(&path, &(turn_id, text)).map_err(|cause| Error::io("write", path.display(), &cause))
    }

    /// In the order of their ids.
    pub fn delivered(&self) -> Vec<RelayedReply> {
        let files = std::fs::read_dir(self.folder.join(FOLDER)).into_iter().flatten().flatten();
        let mut replies: Vec<(String, String)> = files.filter_map(|file| state::load(&file.path())).collect();
        replies.sort();
        replies.into_iter().map(|(id, text)| RelayedReply { id, text }).collect()
    }

    pub fn forget_delivered(&self, turn_id: &str) {
        let _ = std::fs::remove_file(self.delivered_file(turn_id));
    }

    fn delivered_file(&self, turn_id: &str) -> PathBuf {
        self.folder.join(FOLDER).join(format!("{}.json", state::digest(&turn_id, 16)))
    }
}
