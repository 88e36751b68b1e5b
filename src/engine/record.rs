//! The records that end replies. Each text in them is made safe as it is read.

use serde::Deserialize;

use super::claim::Finding;
use super::concern::{ConcernId, Severity};
use super::conclusion::Confidence;
use super::evidence::Citation;
use super::plan::Side;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone)]
pub enum Record {
    Framing(FramingRecord),
    /// From a debater, a specialist or a recheck.
    Points(Points),
    FactCheck(FactCheckRecord),
    Judgement(JudgementRecord),
    Synthesis(SynthesisRecord),
    Verdict(VerdictRecord),
}

#[derive(Debug, Clone, Deserialize)]
pub struct FramingRecord {
    pub title: Line,
    pub summary: Prose,
    #[serde(default)]
    pub sides: Vec<Side>,
    #[serde(default)]
    pub specialists: Vec<String>,
    pub question: Option<Line>,
}

/// A turn's schema decides which of these it may fill.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Points {
    pub rulings: Vec<Ruling>,
    pub concerns: Vec<NewConcern>,
    pub changes: Vec<Change>,
    pub evidence: Vec<Citation>,
    pub question: Option<Line>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct NewConcern {
    pub title: Line,
    pub why: Line,
    pub severity: Severity,
    pub settled_when: Line,
    pub evidence: Vec<Citation>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Ruling {
    pub concern: ConcernId,
    pub reason: Line,
    pub status: RulingStatus,
    pub duplicate_of: Option<ConcernId>,
    pub severity: Option<Severity>,
}

/// There is no `Accepted`: only a person can take a risk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RulingStatus {
    Open,
    Addressed,
    Resolved,
    Duplicate,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Change {
    #[serde(default)]
    pub concerns: Vec<ConcernId>,
    pub change: Line,
}

#[derive(Debug, Clone, Deserialize)]
pub struct FactCheckRecord {
    pub claims: Vec<ClaimRecord>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ClaimRecord {
    pub claim: Line,
    pub reason: Line,
    pub finding: Finding,
    pub evidence: Vec<Citation>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct JudgementRecord {
    pub rationale: Line,
    /// By the letter of each side, or under "proposal"; then by criterion.
    pub scores: serde_json::Value,
    pub winner: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct SynthesisRecord {
    #[serde(default)]
    pub rulings: Vec<Ruling>,
    #[serde(default)]
    pub priority: Vec<ConcernId>,
    #[serde(default)]
    pub discounted: Vec<Discount>,
    pub refined_proposal: Prose,
    pub strengths: Vec<Line>,
    pub next_steps: Vec<Line>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct VerdictRecord {
    #[serde(default)]
    pub rulings: Vec<Ruling>,
    /// By the name of each side.
    pub strongest_cases: std::collections::HashMap<String, Vec<Line>>,
    pub cruxes: Vec<Crux>,
    pub weak_points: Vec<Line>,
    #[serde(default)]
    pub discounted: Vec<Discount>,
    pub conclusion: Line,
    pub winner: String,
    pub confidence: Confidence,
    pub would_flip: Line,
    pub caveats: Vec<Line>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Crux {
    pub crux: Line,
    pub reconcilable: Option<bool>,
    pub settled_by: Line,
}

/// What a flagged claim takes away from the conclusion.
#[derive(Debug, Clone, Deserialize)]
pub struct Discount {
    pub claim: String,
    pub effect: Line,
}

impl Record {
    /// The quotes to look up before the record is applied.
    pub fn citations(&self) -> Vec<&Citation> {
        match self {
            Record::Points(points) => {
                points.concerns.iter().flat_map(|concern| &concern.evidence).chain(&points.evidence).collect()
            }
            Record::FactCheck(check) => check.claims.iter().flat_map(|claim| &claim.evidence).collect(),
            _ => Vec::new(),
        }
    }
}
