//! Which results of `debate verify` still count, and how they differ from an earlier version of the artifact.

use std::collections::HashSet;

use super::changes::{Change, name};
use crate::engine::concern::{Concern, Status};
use crate::engine::debate::Debate;
use crate::engine::implementation::{Commitment, CommitmentState};

/// Each verified commitment with its concern, apart from those whose risk a person has since accepted.
pub fn binding(debate: &Debate) -> impl Iterator<Item = (&Concern, &Commitment)> {
    let commitments = debate.implementation.iter().flat_map(|implementation| &implementation.commitments);
    let with_concerns = commitments.filter_map(|commitment| Some((debate.ledger.get(commitment.concern)?, commitment)));
    with_concerns.filter(|(concern, _)| concern.status() != Status::Accepted)
}

pub fn broken(debate: &Debate) -> impl Iterator<Item = (&Concern, &Commitment)> {
    binding(debate).filter(|(_, commitment)| commitment.state == CommitmentState::Broken)
}

/// What became of the commitments that were broken in the `earlier` versions of the artifact, which come newest first.
/// Only `verify`, or accepting the risk, may clear one.
pub fn cleared_since<'a>(earlier: impl Iterator<Item = &'a Debate>, now: &Debate) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut seen = HashSet::new();
    for version in earlier {
        for (_, before) in broken(version).filter(|(concern, _)| seen.insert(concern.id)) {
            changes.extend(cleared(version, before, now));
        }
    }
    changes
}

fn cleared(earlier: &Debate, before: &Commitment, now: &Debate) -> Option<Change> {
    // The comparison of the ledgers reports a concern that is gone or accepted.
    let concern = now.ledger.get(before.concern).filter(|concern| concern.status() != Status::Accepted)?;
    let has_made_calls = earlier.log.spent != now.log.spent;
    let result = now.implementation.as_ref().and_then(|implementation| implementation.commitment(concern.id));
    let could_be_verified = match result {
        None => has_made_calls && now.implementation.is_some() && !concern.is_commitment(),
        Some(result) => match result.state {
            CommitmentState::Broken => return None,
            CommitmentState::Unconfirmed => false,
            CommitmentState::Kept | CommitmentState::NotStarted => {
                let has_new_reason = !result.reason.is_empty() && result.reason != before.reason;
                has_made_calls || (has_new_reason && result.evidence != before.evidence)
            }
        },
    };
    let state = result.map_or_else(|| "gone".to_owned(), |result| result.state.to_string());
    let text = format!("{} was broken in the code, and that result is now {state}", name(concern));
    let change = if could_be_verified {
        Change::noteworthy(&text)
    } else {
        let remedy = "Correct the code and run `debate verify`, or accept the risk with `debate mark`.";
        Change::forbidden(&format!("{text}, changed by hand"), remedy)
    };
    Some(change.about(concern.id))
}
