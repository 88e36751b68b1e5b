//! Where a debate stands, as data. The terminal, the page, the pull request comment and MCP all start from this.

use std::collections::HashMap;
use std::fmt;

use crate::artifact::{Document, Warning};
use crate::engine::concern::{Concern, ConcernId, Phase, Severity, Status};
use crate::engine::conclusion::Verdict;
use crate::engine::debate::Debate;
use crate::engine::headline::Headline;
use crate::engine::implementation::Implementation;
use crate::engine::question::Question;
use crate::text::line::Line;

#[derive(Debug, Clone)]
pub struct Summary {
    /// Of the proposal as it now is.
    pub title: Line,
    pub headline: Headline,
    /// Complete rounds. A review has none.
    pub rounds: u32,
    /// Why the debate was retired.
    pub closed: Option<Line>,
    /// Set if the proposal was revised and rechecked.
    pub original_title: Option<Line>,
    /// Set if the advice is not to go ahead.
    pub instead: Option<Line>,
    /// Reasons not to rely on the outcome.
    pub caveats: Vec<Line>,
    /// What the proposal names and the debaters could not read.
    pub not_seen: Vec<Line>,
    pub verdict: Option<Verdict>,
    /// The first next step that nobody has ticked off.
    pub do_first: Option<Line>,
    /// The concerns that stand, the most pressing first.
    pub standing: Vec<ConcernSummary>,
    /// The concerns whose fix the code goes against.
    pub broken: Vec<ConcernSummary>,
    pub implementation: Option<Implementation>,
    pub waiting_questions: Vec<Question>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone)]
pub struct ConcernSummary {
    pub id: ConcernId,
    pub severity: Severity,
    pub status: Status,
    pub title: Line,
    pub settled_when: Line,
    pub fixes: Vec<Fix>,
}

/// In a list of concerns, a fix that several share is written out for the first only.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fix {
    Text(Line),
    SameAs(ConcernId),
}

impl Summary {
    pub fn of(document: &Document) -> Self {
        let debate = &document.debate;
        let standing = debate.ledger.ranked().into_iter().filter(|concern| concern.stands());
        Self {
            title: debate.title.clone(),
            headline: Headline::of(debate),
            rounds: debate.progress.rounds,
            closed: debate.closed.clone(),
            original_title: debate.revision.as_ref().map(|revision| revision.original_title.clone()),
            instead: debate.advice_against().cloned(),
            caveats: document.caveats(),
            not_seen: debate.subject.unseen.clone(),
            verdict: debate.current_verdict().cloned(),
            do_first: do_first(debate),
            standing: summarise(standing),
            broken: summarise(debate.broken_commitments()),
            implementation: debate.implementation.clone(),
            waiting_questions: debate.waiting_questions().cloned().collect(),
            warnings: document.warnings().to_vec(),
        }
    }
}

fn summarise<'a>(concerns: impl IntoIterator<Item = &'a Concern>) -> Vec<ConcernSummary> {
    // Only a concern's whole set of fixes is referred to, so that "Same as C4" has one meaning.
    let mut first_with: HashMap<Vec<&Line>, ConcernId> = HashMap::new();
    let summary = |concern: &'a Concern| {
        let texts = concern.fixes_or_ruling();
        let first = *first_with.entry(texts.clone()).or_insert(concern.id);
        let is_shared = first != concern.id && !texts.is_empty();
        ConcernSummary {
            id: concern.id,
            severity: concern.severity(),
            status: concern.status(),
            title: concern.title.clone(),
            settled_when: concern.settled_when.clone(),
            fixes: if is_shared {
                vec![Fix::SameAs(first)]
            } else {
                texts.into_iter().cloned().map(Fix::Text).collect()
            },
        }
    };
    concerns.into_iter().map(summary).collect()
}

fn do_first(debate: &Debate) -> Option<Line> {
    // In version 1 a recheck left the next steps as they were. If it settled everything, they would mislead.
    let mut entries = debate.ledger.concerns.iter().flat_map(|concern| &concern.history);
    let was_rechecked =
        entries.any(|entry| entry.moment.phase == Phase::Recheck && entry.moment.round == debate.progress.rounds);
    let is_outdated = was_rechecked && debate.revision.is_none() && debate.ledger.standing().next().is_none();
    if is_outdated || !debate.is_finished() || debate.closed.is_some() {
        return None;
    }
    debate.conclusion.next_steps.iter().find(|step| !step.done).map(|step| step.text.clone())
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fix::Text(text) => text.fmt(f),
            Fix::SameAs(concern) => write!(f, "Same as {concern}."),
        }
    }
}
