//! The parts of a result that let the caller act: the concerns that stand, what `verify` found, and a revision.

use serde::Serialize;

use crate::app::Revision;
use crate::artifact::Document;
use crate::engine::concern::{ConcernId, Severity};
use crate::engine::debate::Debate;
use crate::engine::evidence::Evidence;
use crate::engine::implementation::{Commitment, CommitmentState, Departure};
use crate::report::{ConcernSummary, Summary};
use crate::text::line::Line;

#[derive(Debug, Serialize)]
pub struct Findings {
    /// The artifact's first line: the outcome, and the worst thing that stands.
    headline: String,
    /// The most pressing first.
    standing: Vec<StandingConcern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instead: Option<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    caveats: Vec<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_seen: Vec<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commitments: Vec<CommitmentView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    departures: Vec<DepartureView>,
}

#[derive(Debug, Serialize)]
struct StandingConcern {
    id: ConcernId,
    severity: Severity,
    status: &'static str,
    title: Line,
    why: Line,
    evidence: Vec<String>,
    settled_when: Line,
    fixes: Vec<String>,
}

#[derive(Debug, Serialize)]
struct CommitmentView {
    concern: ConcernId,
    state: CommitmentState,
    reason: Line,
    evidence: Vec<String>,
}

#[derive(Debug, Serialize)]
struct DepartureView {
    reason: Line,
    evidence: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct RevisionView {
    concerns: Vec<ConcernId>,
    notes: String,
    diff: String,
    /// The whole revised proposal, if it has no file to write to.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Findings {
    pub fn of(document: &Document) -> Self {
        let Summary { headline, standing, instead, caveats, not_seen, implementation, .. } = Summary::of(document);
        let implementation = implementation.unwrap_or_default();
        let commitment = |Commitment { concern, state, reason, evidence }| CommitmentView {
            concern,
            state,
            reason,
            evidence: quotes(&evidence),
        };
        let departure = |Departure { reason, evidence }| DepartureView { reason, evidence: quotes(&evidence) };
        Self {
            headline: format!("{}: {}", headline.label, headline.detail),
            standing: standing
                .into_iter()
                .filter_map(|concern| StandingConcern::of(concern, &document.debate))
                .collect(),
            instead,
            caveats,
            not_seen,
            commitments: implementation.commitments.into_iter().map(commitment).collect(),
            departures: implementation.departures.into_iter().map(departure).collect(),
        }
    }
}

impl StandingConcern {
    fn of(summary: ConcernSummary, debate: &Debate) -> Option<Self> {
        let concern = debate.ledger.get(summary.id)?;
        Some(Self {
            id: summary.id,
            severity: summary.severity,
            status: summary.status.name(),
            title: summary.title,
            why: concern.why.clone(),
            evidence: quotes(&concern.evidence),
            settled_when: summary.settled_when,
            fixes: summary.fixes.iter().map(ToString::to_string).collect(),
        })
    }
}

impl RevisionView {
    pub fn of(revision: &Revision) -> Self {
        Self {
            concerns: revision.concerns().to_vec(),
            notes: revision.notes().to_string(),
            diff: revision.diff(),
            text: revision.text_to_print().map(String::from),
        }
    }
}

/// Each with its source, and whether it was found there.
fn quotes(evidence: &[Evidence]) -> Vec<String> {
    evidence.iter().map(ToString::to_string).collect()
}
