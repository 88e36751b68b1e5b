//! What a turn ends with.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::engine::reply::CheckedReply;
use crate::engine::role::Role;
use crate::engine::run_log::{RunLog, Spent};
use crate::engine::turn::Turn;
use crate::error::Error;
use crate::run::event::Pending;

pub enum TurnResult {
    Finished(Box<CompletedTurn>),
    /// The relayed replies that the turn waits for: its own, or those of the specialists that it consults.
    Pending(Vec<Pending>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CompletedTurn {
    pub spoken: CheckedReply,
    pub tally: Tally,
}

/// What a turn adds to the artifact's Run section.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Only for showing. The artifact's total comes from the budget, which also counts the calls of failed turns.
    pub(super) spent: Spent,
    /// Each model that spoke, with its role. The turn's own comes last.
    pub(super) voices: Vec<(String, Role)>,
    pub(super) notes: Vec<String>,
    pub(super) caveats: Vec<String>,
}

impl Tally {
    pub(super) fn absorb(&mut self, other: Tally) {
        self.spent = self.spent + other.spent;
        self.voices.extend(other.voices);
        self.notes.extend(other.notes);
        self.caveats.extend(other.caveats);
    }

    pub fn tokens(&self) -> u64 {
        self.spent.tokens()
    }

    pub fn record(&self, log: &mut RunLog, round: u32) {
        self.voices.iter().for_each(|(model, role)| log.spoke(model, *role, round));
        self.notes.iter().for_each(|note| log.note(note));
        self.caveats.iter().for_each(|caveat| log.caveat(caveat));
    }
}

pub fn unusable(turn: &Turn, fault: &dyn Display) -> Error {
    let message = format!("the reply of {} could not be used: {fault}", turn.speaker.in_sentence());
    Error::model(message, "Run the same command to ask again, or choose a more capable model with --model.")
}
