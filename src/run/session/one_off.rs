//! How a session treats each kind of one-off turn. The driver goes by this table and knows no kind by name.

use serde::{Deserialize, Serialize};

use crate::engine::run_log::Spent;
use crate::engine::subject::Subject;
use crate::engine::turns::OneOff;
use crate::run::turn::CompletedTurn;

pub struct Handling {
    /// Announces the run, and is followed by the artifact's path.
    pub action: &'static str,
    /// Whether the proposal as it is now counts as debated afterwards.
    pub judges_proposal: bool,
    /// Noted in the artifact's Run section, followed by "after round N".
    pub note: Option<&'static str>,
    /// If not, the turn only leaves a [`OneOffResult`].
    pub writes_artifact: bool,
    pub may_begin_artifact: bool,
}

/// A finished one-off turn. It stays in the session's folder until the same command starts again on that artifact.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OneOffResult {
    pub task: OneOff,
    /// The proposal as the speaker saw it.
    pub subject: Subject,
    pub completed: CompletedTurn,
    /// What the session's calls used, failed ones included. If the turn writes no artifact, no total has this yet.
    pub spent: Spent,
}

impl Handling {
    pub fn of(one_off: &OneOff) -> Self {
        let plain = |action| Self {
            action,
            judges_proposal: false,
            note: None,
            writes_artifact: true,
            may_begin_artifact: false,
        };
        match one_off {
            OneOff::Review(_) => {
                Self { judges_proposal: true, may_begin_artifact: true, ..plain("Reviewing the proposal, for") }
            }
            OneOff::Revision(_) => Self { writes_artifact: false, ..plain("Revising the proposal of") },
            OneOff::Verification(_) => plain("Checking the code against"),
            OneOff::Recheck(recheck) => Self {
                action: "Rechecking the concerns of",
                judges_proposal: true,
                note: Some(if recheck.proposal_changed {
                    "The revised proposal was rechecked"
                } else {
                    "The proposal was rechecked, unchanged,"
                }),
                writes_artifact: true,
                may_begin_artifact: false,
            },
        }
    }
}
