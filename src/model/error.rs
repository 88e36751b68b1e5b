//! The ways in which a model fails, each with its next step.

use std::time::Duration;

use super::{Environment, Provider};
use crate::error::Error;
use crate::text::one_line;

const GO_ON: &str = "then run the same command to go on.";
const LONGEST_REASON: usize = 500;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// Something is missing or wrong on this machine, and nothing was sent.
    #[error("{reason}")]
    Setup { reason: String, hint: String },
    #[error("the key or login was refused: {reason}")]
    Auth { reason: String, provider: Provider },
    #[error("the quota or credit is spent: {0}")]
    Quota(String),
    #[error("the model was not found: {0}")]
    UnknownModel(String),
    #[error("the request was rejected: {0}")]
    Rejected(String),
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
    #[error("the reply was empty")]
    Empty,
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

    /// Makes the other side's words safe to show: no keys, no control characters, one short line.
    pub(super) fn cleaned(mut self, environment: &Environment) -> Self {
        match &mut self {
            Self::Setup { reason, .. }
            | Self::Auth { reason, .. }
            | Self::RateLimited { reason, .. }
            | Self::Unavailable { reason, .. }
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
            Self::Auth { provider, .. } => match (provider, provider.key_variables()) {
                (_, [variable, ..]) => return format!("Put a valid key in {variable}, {GO_ON}"),
                (Provider::Claude, _) => "Run `claude auth login`",
                (Provider::Codex, _) => "Run `codex login`",
                _ => "Check what the server needs to let you in",
            },
            Self::Quota(_) => "Add credit, wait for the quota to renew or choose another --model",
            Self::UnknownModel(_) => "Check the name in --model PROVIDER:NAME and any --base-url",
            Self::Rejected(_) | Self::Program(_) => "Mend that or choose another --model",
            Self::Refused(_) => "Reword the proposal or choose another --model",
            Self::ToolsUnsupported => "Choose a --model that can call tools",
            Self::Overflow { .. } => "Shorten the proposal or its context, or choose a --model with a larger context",
            Self::RateLimited { .. } | Self::Unavailable { .. } => "Wait a while",
            Self::Unreachable(_) => "Check that the server is running, and its address, the network and any proxy",
            Self::Broken(_) | Self::Empty | Self::Runaway => "Check the server or choose another --model",
            Self::Cut => "Raise max_output_tokens in your models.toml or choose another --model",
            Self::TimedOut => "Allow more seconds with DEBATE_TIMEOUT or choose another --model",
        };
        format!("{step}, {GO_ON}")
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Setup { reason, hint } => Self::input(reason, hint),
            _ => Self::model(error.to_string(), error.hint()),
        }
    }
}
