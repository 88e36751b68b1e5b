//! A debate as plain data: the document of `debate show --json`, on which the page builds too.

use serde::Serialize;

use super::Document;
use crate::engine::claim::Claim;
use crate::engine::concern::{Act, Concern, ConcernId, Entry, Phase, Severity, Status};
use crate::engine::conclusion::{Confidence, Verdict};
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::plan::{Format, Plan, Side};
use crate::engine::question::Question;
use crate::engine::speaker::Speaker;
use crate::text::line::Line;

#[derive(Debug, Serialize)]
pub struct Overview<'a> {
    artifact: &'a str,
    title: &'a Line,
    date: Option<&'a str>,
    format: Format,
    outcome: String,
    summary: String,
    /// Complete rounds.
    rounds: u32,
    planned_rounds: u32,
    closed: Option<&'a Line>,
    caveats: Vec<Line>,
    not_seen: &'a [Line],
    sides: &'a [Side],
    verdict: Option<VerdictView<'a>>,
    concerns: Vec<ConcernView<'a>>,
    questions: Vec<QuestionView<'a>>,
    claims: Vec<ClaimView<'a>>,
    calls: u64,
    tokens: u64,
    /// In US dollars. `None` when a price is unknown, or no call is on record.
    cost: Option<f64>,
}

#[derive(Debug, Serialize)]
struct VerdictView<'a> {
    winner: String,
    confidence: Confidence,
    balanced: bool,
    conclusion: &'a Line,
    would_flip: &'a Line,
}

#[derive(Debug, Serialize)]
struct ConcernView<'a> {
    id: ConcernId,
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

impl Document {
    /// Reasons not to rely on the outcome.
    pub fn caveats(&self) -> Vec<Line> {
        let no_ledger = self.layout.meta.is_none() && self.debate.ledger.concerns.is_empty();
        let by_hand =
            "Written by hand, with no ledger of concerns: the outcome does not reflect what the text leaves open.";
        self.debate.log.caveats.iter().cloned().chain(no_ledger.then(|| Line::new(by_hand))).collect()
    }
}

impl<'a> Overview<'a> {
    /// `artifact` is the file's path as people see it.
    pub fn of(document: &'a Document, artifact: &'a str) -> Self {
        let debate = &document.debate;
        let spent = &debate.log.spent;
        // While more rounds run, the old verdict no longer holds.
        let verdict = debate.verdict.as_ref().filter(|_| debate.is_finished());
        Self {
            artifact,
            title: &debate.title,
            date: Some(debate.date.as_str()).filter(|date| !date.is_empty()),
            format: debate.plan.format,
            outcome: debate.outcome_name(),
            summary: debate.outcome_detail(),
            rounds: debate.progress.rounds,
            planned_rounds: debate.plan.rounds,
            closed: debate.closed.as_ref(),
            caveats: document.caveats(),
            not_seen: &debate.subject.unseen,
            sides: &debate.plan.sides,
            verdict: verdict.map(|verdict| VerdictView::of(verdict, &debate.plan)),
            concerns: debate.ledger.by_severity().into_iter().map(ConcernView::of).collect(),
            questions: debate.questions.iter().map(QuestionView::of).collect(),
            claims: debate.claims.iter().map(ClaimView::of).collect(),
            calls: spent.calls,
            tokens: spent.tokens(),
            cost: spent.known_dollars().filter(|_| spent.calls > 0),
        }
    }
}

impl<'a> VerdictView<'a> {
    fn of(verdict: &'a Verdict, plan: &Plan) -> Self {
        let Verdict { winner, confidence, balanced, conclusion, would_flip } = verdict;
        Self { winner: winner.name(plan), confidence: *confidence, balanced: *balanced, conclusion, would_flip }
    }
}

impl<'a> ConcernView<'a> {
    fn of(concern: &'a Concern) -> Self {
        Self {
            id: concern.id,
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
            evidence: concern.evidence.iter().map(EvidenceView::of).collect(),
            history: concern.history.iter().map(EntryView::of).collect(),
        }
    }
}

impl<'a> EvidenceView<'a> {
    pub fn of(evidence: &'a Evidence) -> Self {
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
            Act::ChangeOffered => ("change_offered", None),
            Act::FixAdopted => ("fix_adopted", None),
            Act::Regraded => ("regraded", None),
            Act::Ruled(status) => ("ruled", Some(status.name())),
        };
        let Entry { moment, actor, severity, reason, .. } = entry;
        Self { round: moment.round, phase, actor: actor.in_sentence(), act, status, severity: *severity, reason }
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
            evidence: claim.evidence.iter().map(EvidenceView::of).collect(),
        }
    }
}
