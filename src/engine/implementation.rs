//! What `debate verify` found when it held the code to the debate.

use serde::{Deserialize, Serialize};

use super::concern::{Concern, ConcernId, Phase, Severity, Status};
use super::evidence::Evidence;
use crate::text::line::Line;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Implementation {
    /// The branch or commit with which the code was compared.
    pub base: Line,
    pub commitments: Vec<Commitment>,
    pub departures: Vec<Departure>,
}

/// Whether the code follows the fix of one concern.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commitment {
    pub concern: ConcernId,
    pub state: CommitmentState,
    pub reason: Line,
    pub evidence: Vec<Evidence>,
}

/// Ordered from the worst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum CommitmentState {
    /// Code written for the proposal goes against the fix, or leaves it out.
    Broken,
    /// The model said kept or broken, but none of its quotes was found in the code.
    Unconfirmed,
    #[strum(to_string = "not started")]
    NotStarted,
    Kept,
}

/// A place where the code contradicts the proposal, apart from the commitments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Departure {
    pub reason: Line,
    pub evidence: Vec<Evidence>,
}

impl Implementation {
    pub fn commitment(&self, concern: ConcernId) -> Option<&Commitment> {
        self.commitments.iter().find(|commitment| commitment.concern == concern)
    }
}

impl Concern {
    /// Whether the code is held to this concern: it is a blocker or major, and was not refuted, merged or accepted.
    pub fn is_commitment(&self) -> bool {
        let holds = match self.status() {
            Status::Open | Status::Addressed => true,
            Status::Resolved => !self.was_refuted(),
            Status::Duplicate(_) | Status::Accepted => false,
        };
        holds && self.severity() != Severity::Minor
    }

    /// A concern that was resolved in the debate itself, with no fix, never held. Any other was fixed.
    fn was_refuted(&self) -> bool {
        let in_debate =
            self.ruling().is_some_and(|entry| matches!(entry.moment.phase, Phase::Round | Phase::Conclusion));
        in_debate && self.changes().is_empty()
    }
}
