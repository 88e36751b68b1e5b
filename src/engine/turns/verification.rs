//! `debate verify`: the verifier checks a branch's code against the debate's commitments.

use serde::{Deserialize, Serialize};

use super::{Purpose, TurnRules, points};
use crate::engine::concern::{Concern, ConcernId};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::evidence::{Citation, Evidence};
use crate::engine::implementation::{Commitment, CommitmentState, Departure, Implementation};
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::line::Line;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VerificationTurn {
    /// The branch or commit with which the code is compared.
    pub base: String,
    /// The diff as the prompt shows it, or for a large one the list of its files.
    pub changes: String,
}

#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    commitments: Vec<Finding>,
    departures: Vec<ClaimedDeparture>,
}

/// What the model says of one commitment.
#[derive(Deserialize)]
struct Finding {
    concern: ConcernId,
    state: CommitmentState,
    reason: Line,
    evidence: Vec<Citation>,
}

#[derive(Deserialize)]
struct ClaimedDeparture {
    reason: Line,
    evidence: Vec<Citation>,
}

impl TurnRules for VerificationTurn {
    fn role(&self) -> Role {
        Role::Verifier
    }

    fn purpose(&self) -> Purpose {
        Purpose::OneOff
    }

    fn instructions(&self, debate: &Debate, _: &Turn) -> String {
        let listed: String = commitments(debate).map(describe).collect();
        let listed = if listed.is_empty() { "There are none. Look for departures only.\n" } else { &listed };
        format!(
            "{}\n\n## Commitments\n\n{listed}\n## Changes since {}\n\n{}",
            template!("verification"),
            self.base,
            self.changes
        )
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut fields = Fields::new();
        if let Some(id) = points::concern_id(commitments(debate)) {
            let state = Field::one_of(["kept", "broken", "not_started"]);
            let finding =
                Field::object([("concern", id), points::evidence(), ("reason", Field::LINE), ("state", state)]);
            fields.push(("commitments", Field::filled_list(finding)));
        }
        fields.push(("departures", Field::list(Field::object([("reason", Field::LINE), points::evidence()]))));
        fields
    }

    fn apply(&self, debate: &mut Debate, _: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let results: Vec<Commitment> =
            commitments(debate).map(|concern| result_for(concern.id, &record.commitments, debate, reply)).collect();
        let departures = record
            .departures
            .into_iter()
            .map(|claimed| Departure { reason: claimed.reason, evidence: reply.evidence(&claimed.evidence) });
        let mut effect = Effect::default();
        for result in &results {
            effect.add(&result.state.to_string(), result.concern);
        }
        debate.implementation = Some(Implementation {
            base: Line::new(&self.base),
            commitments: results,
            departures: departures.collect(),
        });
        Ok(effect)
    }

    /// The code is held to the proposal's own text.
    fn sees_framing(&self) -> bool {
        false
    }
}

fn commitments(debate: &Debate) -> impl Iterator<Item = &Concern> {
    debate.ledger.ranked().into_iter().filter(|concern| concern.is_commitment())
}

fn describe(concern: &Concern) -> String {
    let mut text = format!("- {} ({}): {}\n", concern.id, concern.severity(), concern.title);
    let fixes = concern.changes().into_iter().map(|fix| ("Fix", fix));
    let note = concern.ruling().filter(|ruling| ruling.by_person()).map(|ruling| ("The author says", &ruling.reason));
    let lines = [("Why", &concern.why), ("Settled when", &concern.settled_when)].into_iter().chain(fixes).chain(note);
    for (label, line) in lines.filter(|(_, line)| !line.is_empty()) {
        text.push_str(&format!("  {label}: {line}\n"));
    }
    text
}

/// The model's finding on one commitment, as far as its quotes bear it out.
fn result_for(concern: ConcernId, findings: &[Finding], debate: &Debate, reply: &CheckedReply) -> Commitment {
    let checked = findings.iter().filter(|finding| finding.concern == concern).map(|finding| {
        let evidence = reply.evidence(&finding.evidence);
        let is_shown = evidence.iter().any(|quote| is_in_code(quote, debate));
        if is_shown || finding.state == CommitmentState::NotStarted {
            return Commitment { concern, state: finding.state, reason: finding.reason.clone(), evidence };
        }
        let reason =
            Line::new(&format!("Said to be {}, but no quote was found in the code: {}", finding.state, finding.reason));
        Commitment { concern, state: CommitmentState::Unconfirmed, reason, evidence }
    });
    // Of two findings on one commitment, the worse counts.
    let result = checked.min_by_key(|result| result.state).unwrap_or_else(|| Commitment {
        concern,
        state: CommitmentState::Unconfirmed,
        reason: Line::new("The verifier gave no finding on it."),
        evidence: Vec::new(),
    });
    let earlier = debate.implementation.as_ref().and_then(|earlier| earlier.commitment(concern));
    match earlier {
        Some(earlier) if earlier.state == CommitmentState::Broken && result.state == CommitmentState::Unconfirmed => {
            earlier.clone()
        }
        _ => result,
    }
}

/// A quote from the proposal shows what was promised, and not what was built.
fn is_in_code(quote: &Evidence, debate: &Debate) -> bool {
    quote.is_found_in_code(|path| debate.subject.sources.contains(path) && !debate.subject.context.contains(path))
}
