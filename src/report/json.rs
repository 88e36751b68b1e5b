//! A debate as plain data: the document of `debate show --json`, on which the page builds too.

use std::collections::HashMap;

use serde::Serialize;

use super::Summary;
use crate::artifact::{Document, Warning};
use crate::engine::claim::Claim;
use crate::engine::concern::{Act, Concern, ConcernId, Entry, Phase, Severity, Status};
use crate::engine::conclusion::{Confidence, Verdict};
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::implementation::{CommitmentState, Implementation};
use crate::engine::plan::{Format, Plan, Side};
use crate::engine::question::Question;
use crate::engine::speaker::Speaker;
use crate::text::line::Line;

#[derive(Debug, Serialize)]
pub struct Overview<'a> {
    artifact: &'a str,
    title: Line,
    date: Option<&'a str>,
    format: Format,
    outcome: String,
    summary: String,
    headline: String,
    next: Option<String>,
    /// Complete rounds.
    rounds: u32,
    planned_rounds: u32,
    closed: Option<Line>,
    instead: Option<Line>,
    caveats: Vec<Line>,
    not_seen: Vec<Line>,
    warnings: Vec<WarningView>,
    proposal: &'a str,
    revision: Option<RevisionView<'a>>,
    sides: &'a [Side],
    verdict: Option<VerdictView>,
    concerns: Vec<ConcernView<'a>>,
    implementation: Option<ImplementationView<'a>>,
    questions: Vec<QuestionView<'a>>,
    claims: Vec<ClaimView<'a>>,
    calls: u64,
    tokens: u64,
    /// In US dollars. `None` when a price is unknown, or no call is on record.
    cost: Option<f64>,
}

#[derive(Debug, Serialize)]
struct WarningView {
    line: usize,
    message: String,
    hint: String,
}

#[derive(Debug, Serialize)]
struct RevisionView<'a> {
    original_title: &'a Line,
    original_summary: &'a str,
}

#[derive(Debug, Serialize)]
pub struct ImplementationView<'a> {
    base: &'a Line,
    commitments: Vec<CommitmentView<'a>>,
    departures: Vec<DepartureView<'a>>,
}

#[derive(Debug, Serialize)]
struct CommitmentView<'a> {
    concern: ConcernId,
    state: CommitmentState,
    reason: &'a Line,
    evidence: Vec<EvidenceView<'a>>,
}

#[derive(Debug, Serialize)]
struct DepartureView<'a> {
    reason: &'a Line,
    evidence: Vec<EvidenceView<'a>>,
}

#[derive(Debug, Serialize)]
struct VerdictView {
    winner: String,
    confidence: Confidence,
    balanced: bool,
    conclusion: Line,
    would_flip: Line,
}

#[derive(Debug, Serialize)]
struct ConcernView<'a> {
    id: ConcernId,
    /// Its place from 1, the most pressing first.
    rank: usize,
    title: &'a Line,
    why: &'a Line,
    severity: Severity,
    status: &'static str,
    duplicate_of: Option<ConcernId>,
    settled_when: &'a Line,
    changes: Vec<&'a Line>,
    remarks: &'a str,
    evidence: Vec<EvidenceView<'a>>,
    history: Vec<EntryView<'a>>,
}

#[derive(Debug, Serialize)]
pub struct EvidenceView<'a> {
    kind: &'static str,
    source: &'a str,
    line: Option<u32>,
    quote: &'a str,
    mark: &'static str,
    /// Why the quote was not checked.
    reason: Option<&'a str>,
}

#[derive(Debug, Serialize)]
struct EntryView<'a> {
    round: u32,
    phase: &'static str,
    actor: String,
    act: &'static str,
    status: Option<&'static str>,
    severity: Option<Severity>,
    reason: &'a Line,
    evidence: Vec<EvidenceView<'a>>,
}

#[derive(Debug, Serialize)]
struct QuestionView<'a> {
    id: String,
    asker: &'a Speaker,
    round: u32,
    text: &'a Line,
    answer: Option<&'a str>,
}

#[derive(Debug, Serialize)]
struct ClaimView<'a> {
    id: String,
    text: &'a Line,
    finding: String,
    reason: &'a Line,
    evidence: Vec<EvidenceView<'a>>,
}

impl<'a> Overview<'a> {
    /// `artifact` is the file's path as people see it.
    pub fn of(document: &'a Document, artifact: &'a str) -> Self {
        let debate = &document.debate;
        let spent = &debate.log.spent;
        let Summary { title, headline, closed, instead, caveats, not_seen, verdict, warnings, .. } =
            Summary::of(document);
        let ranks: HashMap<ConcernId, usize> =
            debate.ledger.ranked().iter().map(|concern| concern.id).zip(1..).collect();
        let concerns =
            debate.ledger.by_severity().into_iter().map(|concern| ConcernView::of(concern, ranks[&concern.id]));
        Self {
            artifact,
            title,
            date: Some(debate.date.as_str()).filter(|date| !date.is_empty()),
            format: debate.plan.format,
            outcome: debate.outcome_name(),
            summary: debate.outcome_detail(),
            headline: headline.detail,
            next: headline.next.map(|next| next.command()),
            rounds: debate.progress.rounds,
            planned_rounds: debate.plan.rounds,
            closed,
            instead,
            caveats,
            not_seen,
            warnings: warnings
                .into_iter()
                .map(|Warning { line, message, hint, .. }| WarningView { line, message, hint })
                .collect(),
            proposal: debate.proposal.as_str(),
            revision: debate.revision.as_ref().map(|revision| RevisionView {
                original_title: &revision.original_title,
                original_summary: revision.original_summary.as_str(),
            }),
            sides: &debate.plan.sides,
            verdict: verdict.map(|verdict| VerdictView::of(verdict, &debate.plan)),
            concerns: concerns.collect(),
            implementation: debate.implementation.as_ref().map(ImplementationView::of),
            questions: debate.questions.iter().map(QuestionView::of).collect(),
            claims: debate.claims.iter().map(ClaimView::of).collect(),
            calls: spent.calls,
            tokens: spent.tokens(),
            cost: spent.known_dollars().filter(|_| spent.calls > 0),
        }
    }
}

impl VerdictView {
    fn of(verdict: Verdict, plan: &Plan) -> Self {
        let Verdict { winner, confidence, balanced, conclusion, would_flip } = verdict;
        Self { winner: winner.name(plan), confidence, balanced, conclusion, would_flip }
    }
}

impl<'a> ImplementationView<'a> {
    pub fn of(implementation: &'a Implementation) -> Self {
        let commitments = implementation.commitments.iter().map(|commitment| CommitmentView {
            concern: commitment.concern,
            state: commitment.state,
            reason: &commitment.reason,
            evidence: EvidenceView::all(&commitment.evidence),
        });
        let departures = implementation.departures.iter().map(|departure| DepartureView {
            reason: &departure.reason,
            evidence: EvidenceView::all(&departure.evidence),
        });
        Self { base: &implementation.base, commitments: commitments.collect(), departures: departures.collect() }
    }
}

impl<'a> ConcernView<'a> {
    fn of(concern: &'a Concern, rank: usize) -> Self {
        Self {
            id: concern.id,
            rank,
            title: &concern.title,
            why: &concern.why,
            severity: concern.severity(),
            status: concern.status().name(),
            duplicate_of: match concern.status() {
                Status::Duplicate(original) => Some(original),
                _ => None,
            },
            settled_when: &concern.settled_when,
            changes: concern.changes(),
            remarks: concern.remarks.as_str(),
            evidence: EvidenceView::all(&concern.evidence),
            history: concern.history.iter().map(EntryView::of).collect(),
        }
    }
}

impl<'a> EvidenceView<'a> {
    pub fn all(evidence: &'a [Evidence]) -> Vec<Self> {
        evidence.iter().map(Self::of).collect()
    }

    fn of(evidence: &'a Evidence) -> Self {
        let (kind, source, line) = match &evidence.source {
            Source::File { path, line } => ("file", path, *line),
            Source::Page { url } => ("page", url, None),
            Source::Named(name) => ("name", name, None),
        };
        let (mark, reason) = match &evidence.mark {
            Mark::Found => ("found", None),
            Mark::NotFound => ("not_found", None),
            Mark::NotChecked(why) => ("not_checked", Some(why.as_str())),
        };
        Self { kind, source, line, quote: &evidence.quote, mark, reason }
    }
}

impl<'a> EntryView<'a> {
    fn of(entry: &'a Entry) -> Self {
        let phase = match entry.moment.phase {
            Phase::Review => "review",
            Phase::Round => "round",
            Phase::Conclusion => "conclusion",
            Phase::Recheck => "recheck",
            Phase::Edit => "edit",
        };
        let (act, status) = match entry.act {
            Act::Raised => ("raised", None),
            Act::ChangeOffered | Act::ChangeAmended => ("change_offered", None),
            Act::FixAdopted => ("fix_adopted", None),
            Act::Regraded => ("regraded", None),
            Act::Ruled(status) => ("ruled", Some(status.name())),
        };
        let Entry { moment, actor, severity, reason, .. } = entry;
        let evidence = EvidenceView::all(&entry.evidence);
        Self {
            round: moment.round,
            phase,
            actor: actor.in_sentence(),
            act,
            status,
            severity: *severity,
            reason,
            evidence,
        }
    }
}

impl<'a> QuestionView<'a> {
    fn of(question: &'a Question) -> Self {
        let Question { asker, round, text, answer, .. } = question;
        Self { id: question.id(), asker, round: *round, text, answer: (!question.waits()).then(|| answer.as_str()) }
    }
}

impl<'a> ClaimView<'a> {
    fn of(claim: &'a Claim) -> Self {
        Self {
            id: claim.id(),
            text: &claim.text,
            finding: claim.finding.to_string().to_lowercase(),
            reason: &claim.reason,
            evidence: EvidenceView::all(&claim.evidence),
        }
    }
}
