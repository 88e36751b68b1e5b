//! The whole state of a debate. An artifact holds exactly this.

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::conclusion::{Conclusion, Verdict, Winner};
use super::evidence::Evidence;
use super::implementation::Implementation;
use super::ledger::Ledger;
use super::plan::Plan;
use super::question::Question;
use super::role::Role;
use super::run_log::RunLog;
use super::speaker::Speaker;
use super::subject::{Input, Subject};
use super::turn_id::TurnId;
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
    pub conclusion: Conclusion,
    pub verdict: Option<Verdict>,
    /// Set once a recheck has found the proposal revised. The title and summary then describe the new text.
    pub revision: Option<Revision>,
    pub implementation: Option<Implementation>,
    /// What people wrote in the artifact for the debaters to read.
    pub author_notes: Prose,
    pub log: RunLog,
    /// Why the debate was retired.
    pub closed: Option<Line>,
}

/// What the proposal said before its first revision.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Revision {
    pub original_title: Line,
    pub original_summary: Prose,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub framing: FramingState,
    /// Complete rounds.
    pub rounds: u32,
    /// Ids of the turns taken since the last complete round.
    pub turns: Vec<TurnId>,
    pub concluded: bool,
    /// The judge's rulings so far, one for each order.
    pub picks: Vec<Winner>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FramingState {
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
    pub speaker: Speaker,
    pub prose: Prose,
    /// What the turn did to the ledger.
    pub effect: Line,
    /// Changes to the proposal that answer no concern. The ledger holds the others.
    pub changes: Vec<Line>,
    pub evidence: Vec<Evidence>,
}

impl Debate {
    pub fn is_finished(&self) -> bool {
        self.progress.concluded && self.progress.rounds >= self.plan.rounds
    }

    pub fn waiting_questions(&self) -> impl Iterator<Item = &Question> {
        self.questions.iter().filter(|question| question.waits())
    }

    /// Whether facts have been checked, even if there was nothing to check.
    pub fn has_fact_check(&self) -> bool {
        // The verifier also speaks in `debate verify`, which is no fact check.
        let verifier_spoke = self.log.voices.iter().any(|voice| voice.role == Role::Verifier);
        !self.claims.is_empty() || (self.plan.fact_check && verifier_spoke)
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
