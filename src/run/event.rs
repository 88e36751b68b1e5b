//! What a run tells its front end, and what it asks of it. `--json` prints these as they are.

use std::path::PathBuf;

use serde::Serialize;

use crate::engine::concern::Severity;
use crate::engine::debate::Debate;
use crate::engine::plan::{Format, Side};
use crate::engine::question::Question;
use crate::engine::role::Role;
use crate::error::Result;
use crate::run::confirmation::Confirmation;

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

    /// Asks a yes or no question. Enter alone gives `default`.
    fn agrees(&self, _question: &str, _default: bool) -> Result<bool> {
        Ok(false)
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
        /// `None` for the framing, which decides how many turns follow, and for a one-off turn.
        position: Option<Position>,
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
        raised: Vec<RaisedConcern>,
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
            Event::Start { .. }
            | Event::Note { .. }
            | Event::Warning { .. }
            | Event::Download { .. }
            | Event::Framed(_)
            | Event::Conclusion { .. } => None,
        }
    }
}

/// "Turn 5 of 10", counted over the turns that this command takes.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Position {
    pub number: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct RaisedConcern {
    pub id: String,
    pub severity: Severity,
    pub title: String,
}

/// What a run needs before it can continue.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Waiting {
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
    /// What `debate reply` takes to accept, replace or cancel it.
    pub id: String,
    pub title: String,
    pub proposal: String,
    pub sides: Vec<Side>,
    pub specialists: Vec<String>,
    /// How many turns follow if it is accepted. Each takes one model call, and more if the speaker researches.
    pub calls: usize,
    /// In US dollars. `None` when a price is unknown.
    pub estimated_cost: Option<f64>,
}

impl QuestionView {
    pub fn of(question: &Question) -> Self {
        Self { id: question.id(), asker: question.asker.to_string(), text: question.text.to_string() }
    }
}

impl FramingView {
    pub fn of(id: String, debate: &Debate, calls: usize, estimated_cost: Option<f64>) -> Self {
        Self {
            id,
            title: debate.title.to_string(),
            proposal: debate.proposal.plain().to_string(),
            sides: debate.plan.sides.clone(),
            specialists: debate.plan.reviewers().iter().map(|reviewer| reviewer.name.clone()).collect(),
            calls,
            estimated_cost,
        }
    }
}
