//! The whole state of a debate. An artifact holds exactly this.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::conclusion::{Part, Verdict, Winner};
use super::evidence::Evidence;
use super::ledger::Ledger;
use super::plan::Plan;
use super::question::Question;
use super::role::Role;
use super::run_log::RunLog;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Debate {
    pub title: Line,
    /// `YYYY-MM-DD` of the first run.
    pub date: String,
    /// The framing's summary.
    pub proposal: Prose,
    pub subject: Subject,
    /// Text that was typed or piped in, which no file holds.
    pub inputs: Vec<Input>,
    pub plan: Plan,
    pub progress: Progress,
    pub speeches: Vec<Speech>,
    pub ledger: Ledger,
    pub questions: Vec<Question>,
    pub claims: Vec<Claim>,
    /// The sections that the neutral turns wrote.
    pub parts: BTreeMap<Part, Prose>,
    pub verdict: Option<Verdict>,
    /// What people wrote in the artifact for the debaters to read.
    pub author_notes: Prose,
    pub log: RunLog,
    /// Why the debate was retired.
    pub closed: Option<Line>,
}

/// What is debated, and where its text comes from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    pub origin: Origin,
    /// The hash of the proposal as last debated. An artifact written by hand has none.
    pub fingerprint: Option<String>,
    /// Files in the brief, relative to the workspace.
    pub sources: Vec<String>,
    /// Those of the sources that came from `--context`.
    pub context: Vec<String>,
    /// What the proposal names and the debaters could not read.
    pub unseen: Vec<Line>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The thread that holds the artifact.
    #[default]
    Holder,
    /// A thread by name, for an artifact kept elsewhere.
    Thread(String),
    File(String),
    /// The last proposal among [`Debate::inputs`].
    Typed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub kind: InputKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Proposal,
    Context,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub framing: Framing,
    /// Complete rounds.
    pub rounds: u32,
    /// Ids of the turns taken since the last complete round.
    pub turns: Vec<String>,
    pub concluded: bool,
    /// The judge's rulings so far, one for each order.
    pub picks: Vec<Winner>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Framing {
    #[default]
    Due,
    /// The topic was ambiguous: frame it again once the user has answered.
    Asked,
    Unconfirmed,
    Confirmed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Speech {
    pub round: u32,
    pub speaker: Line,
    pub prose: Prose,
    /// What the turn did to the ledger.
    pub effect: Line,
    /// Changes to the proposal that answer no concern. The ledger holds the others.
    pub changes: Vec<Line>,
    pub evidence: Vec<Evidence>,
}

impl Subject {
    /// Never, for an artifact written by hand: it has no hash to compare.
    pub fn has_changed_to(&self, now: &Subject) -> bool {
        self.fingerprint.is_some() && self.fingerprint != now.fingerprint
    }
}

impl Debate {
    pub fn is_finished(&self) -> bool {
        self.progress.concluded && self.progress.rounds >= self.plan.rounds
    }

    pub fn waiting_questions(&self) -> impl Iterator<Item = &Question> {
        self.questions.iter().filter(|question| question.waits())
    }

    /// Whether the verifier has spoken, even if it found nothing to check.
    pub fn has_fact_check(&self) -> bool {
        !self.claims.is_empty() || self.log.voices.iter().any(|voice| voice.role == Role::Verifier)
    }

    /// Every quote in the debate.
    pub fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        let concerns = self.ledger.concerns.iter().flat_map(|concern| &concern.evidence);
        let speeches = self.speeches.iter().flat_map(|speech| &speech.evidence);
        concerns.chain(speeches).chain(self.claims.iter().flat_map(|claim| &claim.evidence))
    }

    /// Takes up a longer plan. The old conclusion stays on the page until the new one replaces it.
    pub fn extend(&mut self, plan: Plan) {
        self.plan = plan;
        self.progress.concluded = false;
        self.progress.turns.clear();
        self.progress.picks.clear();
    }
}
