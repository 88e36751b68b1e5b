//! The ways in which a model fails, each with its next step.

use std::time::Duration;

use super::{Environment, Provider};
use crate::error::Error;
use crate::text::one_line;

const THEN_RESUME: &str = "then run the same command to resume.";
const LONGEST_REASON: usize = 500;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// Something is missing or wrong on this machine, and nothing was sent.
    #[error("{reason}")]
    Setup { reason: String, hint: String },
    /// `local` was chosen, by the user or for want of anything else, and it cannot run.
    #[error("the local model needs Ollama, which is not installed")]
    NoOllama,
    /// The attempt was not made, because it could pass a limit that the user set with `flag`.
    #[error("{reason}")]
    OverBudget { reason: String, flag: &'static str },
    #[error("the key or login was refused: {reason}")]
    Auth { reason: String, provider: Provider },
    #[error("the quota or credit is spent: {0}")]
    Quota(String),
    #[error("the model was not found: {0}")]
    UnknownModel(String),
    #[error("the request was rejected: {0}")]
    Rejected(String),
    #[error("the request was rejected: {0}")]
    NeedsResponsesApi(String),
    /// `stated` is the largest reply cap that the server says it takes.
    #[error("the reply cap was rejected: {reason}")]
    CapTooHigh { reason: String, stated: Option<u64> },
    /// The prompt and the reply cap, `requested` tokens together, pass the server's limit. 0 is unknown.
    #[error("the prompt and the reply do not fit in {limit} tokens")]
    NoRoomForReply { requested: u64, limit: u64 },
    #[error("the model refused to answer: {0}")]
    Refused(String),
    #[error("the model cannot call tools")]
    ToolsUnsupported,
    /// `limit` is `None` when neither the server nor the catalog gives it.
    #[error("the prompt of about {prompt_tokens} tokens does not fit the model's context{}", of_tokens(*limit))]
    Overflow { prompt_tokens: u64, limit: Option<u64> },
    #[error("the rate limit was reached{}: {reason}", asked_wait(*wait))]
    RateLimited { reason: String, wait: Option<Duration> },
    #[error("the server is overloaded or failing{}: {reason}", asked_wait(*wait))]
    Unavailable { reason: String, wait: Option<Duration> },
    #[error("cannot reach the server: {0}")]
    Unreachable(String),
    #[error("the reply was cut off or unreadable: {0}")]
    Broken(String),
    #[error("the reply was cut off at the length limit")]
    Cut,
    #[error("the reply was cut off at the length limit of the model's context")]
    ContextFull,
    #[error("the reply was empty")]
    Empty,
    #[error("the server sent only reasoning (`reasoning_content`), with no reply and no record in it")]
    OnlyReasoning,
    #[error("the call timed out")]
    TimedOut,
    #[error("the reply grew too long and did not end")]
    Runaway,
    /// A child program ended for a reason that we do not know.
    #[error("{0}")]
    Program(String),
}

fn of_tokens(limit: Option<u64>) -> String {
    limit.map(|limit| format!(" of {limit} tokens")).unwrap_or_default()
}

fn asked_wait(wait: Option<Duration>) -> String {
    wait.filter(|wait| wait.as_secs() > 0)
        .map(|wait| format!(" (retry after {} s)", wait.as_secs()))
        .unwrap_or_default()
}

impl ModelError {
    pub(super) fn setup(reason: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Setup { reason: reason.into(), hint: hint.into() }
    }

    /// A stream that stopped before its last event.
    pub(super) fn unfinished() -> Self {
        Self::Broken("the stream ended early".into())
    }

    /// The model may have worked on the request, and be paid for it, although no answer began.
    pub(super) fn may_have_run(&self) -> bool {
        matches!(self, Self::Broken(_) | Self::TimedOut | Self::Cut | Self::Empty | Self::Runaway)
    }

    /// The stream stopped midway, so any usage that it reported is incomplete.
    pub(super) fn broke_off(&self) -> bool {
        matches!(
            self,
            Self::Broken(_) | Self::TimedOut | Self::Runaway | Self::Unavailable { .. } | Self::RateLimited { .. }
        )
    }

    /// The same request would fail in the same way, however long one waits.
    pub fn is_about_the_request(&self) -> bool {
        matches!(self, Self::Rejected(_) | Self::Refused(_) | Self::Overflow { .. })
    }

    pub(super) fn needs_lower_cap(&self) -> bool {
        matches!(self, Self::CapTooHigh { .. } | Self::NoRoomForReply { .. })
    }

    /// Makes the other side's words safe to show: no keys, no control characters, one short line.
    pub(super) fn cleaned(mut self, environment: &Environment) -> Self {
        match &mut self {
            Self::Setup { reason, .. }
            | Self::Auth { reason, .. }
            | Self::RateLimited { reason, .. }
            | Self::Unavailable { reason, .. }
            | Self::CapTooHigh { reason, .. }
            | Self::NeedsResponsesApi(reason)
            | Self::Quota(reason)
            | Self::UnknownModel(reason)
            | Self::Rejected(reason)
            | Self::Refused(reason)
            | Self::Unreachable(reason)
            | Self::Broken(reason)
            | Self::Program(reason) => {
                let scrubbed = environment.scrub_complaint(reason).replace(char::is_control, " ");
                *reason = one_line(&scrubbed);
                if let Some((end, _)) = reason.char_indices().nth(LONGEST_REASON) {
                    reason.replace_range(end.., "...");
                }
            }
            Self::ToolsUnsupported
            | Self::Overflow { .. }
            | Self::NoOllama
            | Self::OverBudget { .. }
            | Self::NoRoomForReply { .. }
            | Self::ContextFull
            | Self::OnlyReasoning
            | Self::Cut
            | Self::Empty
            | Self::TimedOut
            | Self::Runaway => {}
        }
        self
    }

    fn hint(&self) -> String {
        let step = match self {
            Self::Setup { hint, .. } => return hint.clone(),
            Self::NoOllama => return "Install it from https://ollama.com/download, or choose another --model.".into(),
            Self::OverBudget { flag, .. } => {
                return format!("Finished turns are kept. Run the same command with a higher {flag}.");
            }
            Self::Auth { provider, .. } => match (provider, provider.key_variables()) {
                (_, [variable, ..]) => return format!("Put a valid key in {variable}, {THEN_RESUME}"),
                (Provider::Claude, _) => "Run `claude auth login`",
                (Provider::Codex, _) => "Run `codex login`",
                _ => "Check what the server needs to let you in",
            },
            Self::Quota(_) => "Add credit, wait for the quota to renew or choose another --model",
            Self::UnknownModel(_) => "Check the name in --model PROVIDER:NAME and any --base-url",
            Self::Rejected(reason) if reason.contains("anthropic-workspace-id") => "Set ANTHROPIC_WORKSPACE_ID",
            Self::Rejected(_) | Self::Program(_) => "Fix that or choose another --model",
            Self::NeedsResponsesApi(_) => {
                "Use --model openai:NAME, with this server's address in OPENAI_BASE_URL and its key in OPENAI_API_KEY"
            }
            Self::CapTooHigh { .. } => "Lower max_output_tokens in your models.toml",
            Self::OnlyReasoning => "Check the server's reasoning parser or chat template, or choose another --model",
            Self::Refused(_) => "Reword the proposal or choose another --model",
            Self::ToolsUnsupported => "Choose a --model that can call tools",
            Self::Overflow { .. } | Self::NoRoomForReply { .. } | Self::ContextFull => {
                "Shorten the proposal or its context, or choose a --model with a larger context"
            }
            Self::RateLimited { .. } | Self::Unavailable { .. } => "Wait a while",
            Self::Unreachable(_) => "Check that the server is running, and its address, the network and any proxy",
            Self::Broken(_) | Self::Empty | Self::Runaway => "Check the server or choose another --model",
            Self::Cut => "Lower --effort, raise max_output_tokens in your models.toml or choose another --model",
            Self::TimedOut => "Allow more seconds with DEBATE_TIMEOUT or choose another --model",
        };
        format!("{step}, {THEN_RESUME}")
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Setup { reason, hint } => Self::input(reason, hint),
            ModelError::NoOllama => Self::input(error.to_string(), error.hint()),
            _ => Self::model(error.to_string(), error.hint()).caused_by(error),
        }
    }
}
