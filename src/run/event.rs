//! What a run tells its front end, and what it asks of it. `--json` prints these as they are.

use std::path::PathBuf;

use serde::Serialize;

use crate::engine::debate::Debate;
use crate::engine::plan::{Format, Side};
use crate::engine::question::Question;
use crate::engine::role::Role;
use crate::error::Result;
use crate::run::session::Confirmation;

pub trait Frontend {
    fn event(&self, event: Event);

    /// Whether a person is there to be asked. If not, none of the methods below is called.
    fn is_interactive(&self) -> bool {
        false
    }

    /// The index of the option picked. `None` cancels.
    fn choose(&self, _question: &str, _options: &[String]) -> Result<Option<usize>> {
        Ok(None)
    }

    fn confirm(&self, _framing: &FramingView) -> Result<Confirmation> {
        Ok(Confirmation::Cancel)
    }

    /// `None` leaves the question waiting.
    fn ask(&self, _question: &QuestionView) -> Result<Option<String>> {
        Ok(None)
    }
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Start {
        debate_id: String,
        /// Such as "Adding round 3 to ./threads/...".
        action: String,
        format: Format,
        rounds: u32,
        /// Which models speak, and why those.
        models: String,
    },
    Note {
        text: String,
    },
    Warning {
        text: String,
    },
    Download {
        label: String,
        done: u64,
        total: Option<u64>,
    },
    Framed(FramingView),
    TurnStarted {
        turn: String,
        round: u32,
        speaker: String,
        role: Role,
        model: String,
    },
    /// A piece of a speaker's prose.
    Text {
        turn: String,
        text: String,
    },
    Tool {
        turn: String,
        name: String,
        argument: String,
    },
    Consulted {
        turn: String,
        speaker: String,
        text: String,
    },
    /// The turn's text so far is void.
    Retry {
        turn: String,
        cause: String,
        wait_ms: u64,
    },
    TurnFinished {
        turn: String,
        speaker: String,
        changes: String,
        tokens: u64,
        elapsed_ms: u64,
    },
    /// The synthesis or verdict. For a debate with no file, the whole artifact.
    Conclusion {
        markdown: String,
    },
}

impl Event {
    /// The id of the turn that it belongs to.
    pub fn turn(&self) -> Option<&str> {
        match self {
            Event::TurnStarted { turn, .. }
            | Event::Text { turn, .. }
            | Event::Tool { turn, .. }
            | Event::Consulted { turn, .. }
            | Event::Retry { turn, .. }
            | Event::TurnFinished { turn, .. } => Some(turn),
            _ => None,
        }
    }
}

/// How a run stopped, when it did not fail.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Ending {
    Done(Report),
    Waiting(Waiting),
    /// The rounds that the caller allowed so far are complete.
    Held(Report),
    Cancelled,
}

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub debate_id: String,
    /// `None` for a debate that has no file in the workspace.
    pub artifact: Option<String>,
    pub outcome: String,
    pub summary: String,
    pub rounds: u32,
    pub tokens: u64,
    /// In US dollars. `None` when a price is unknown.
    pub cost: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Waiting {
    pub debate_id: String,
    pub artifact: Option<String>,
    pub pending: Vec<Pending>,
    pub questions: Vec<QuestionView>,
    /// The framing that the user has yet to accept.
    pub confirm: Option<FramingView>,
}

/// A turn for someone else to speak.
#[derive(Debug, Clone, Serialize)]
pub struct Pending {
    pub id: String,
    pub role: Role,
    pub speaker: String,
    pub prompt_file: PathBuf,
}

#[derive(Debug, Clone, Serialize)]
pub struct QuestionView {
    pub id: String,
    pub asker: String,
    pub text: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct FramingView {
    /// What `debate reply` takes to accept, edit or cancel it.
    pub id: String,
    pub title: String,
    pub proposal: String,
    pub sides: Vec<Side>,
    pub specialists: Vec<String>,
}

impl QuestionView {
    pub fn of(question: &Question) -> Self {
        Self { id: question.id(), asker: question.asker.to_string(), text: question.text.to_string() }
    }
}

impl FramingView {
    pub fn of(id: String, debate: &Debate) -> Self {
        Self {
            id,
            title: debate.title.to_string(),
            proposal: debate.proposal.plain().to_string(),
            sides: debate.plan.sides.clone(),
            specialists: debate.plan.reviewers().iter().map(|reviewer| reviewer.name.clone()).collect(),
        }
    }
}
