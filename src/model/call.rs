//! One call to a model, in terms that every back end shares.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ModelError;
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::workspace::settings::Effort;

/// Parts are in cache order: `tools`, `system`, `shared`, `task`, then `exchanges`.
///
/// Once an exchange holds a [signed](Message::signed) message, nothing before it may change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    pub tools: Vec<ToolSpec>,
    /// The rules that all roles share.
    pub system: String,
    /// The brief, then one block for each earlier turn. Later requests only add to the list.
    pub shared: Vec<String>,
    /// The ledger and the role's instructions, ending with the record's schema.
    pub task: String,
    /// What has been said so far in this turn.
    pub exchanges: Vec<Exchange>,
    /// When set, the whole reply is one JSON object of this schema, enforced where the provider can.
    pub schema: Option<Value>,
    /// The tools stay listed, but the model may not call them.
    pub must_answer: bool,
    /// `None` leaves it to the provider.
    pub effort: Option<Effort>,
}

impl Request {
    /// The shared prefix and the task as one text. Many chat templates refuse two user messages in a row.
    pub(super) fn joined_prompt(&self) -> String {
        self.shared.iter().chain([&self.task]).map(String::as_str).collect::<Vec<_>>().join("\n\n")
    }

    /// An id for a tool call that came without one. `position` counts from 0 within its message.
    pub(super) fn new_call_id(&self, position: usize) -> String {
        let earlier: usize = self.exchanges.iter().map(|exchange| exchange.message.calls.len()).sum();
        format!("call_{}", earlier + position)
    }
}

/// One message of the model, and our answer to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub message: Message,
    pub feedback: Feedback,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feedback {
    /// One result for each of the message's calls, in order.
    Results(Vec<String>),
    /// Why the reply could not be used, and what to write instead.
    Correction(String),
}

impl Feedback {
    pub fn texts(&self) -> &[String] {
        match self {
            Self::Results(results) => results,
            Self::Correction(text) => std::slice::from_ref(text),
        }
    }
}

/// What a model said in one call. With no `calls`, it is the reply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The message in the provider's own format, which goes back unchanged. Only its back end reads it.
    pub native: Value,
    /// It carries reasoning that the provider has signed, and that may be tied to all that came before it.
    pub signed: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Every prompt token, those read from or written to a cache included.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// Reasoning tokens included.
    pub output: u64,
    /// In US dollars, where the provider reports it.
    pub reported_cost: Option<f64>,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            input: self.input.saturating_add(more.input),
            cache_read: self.cache_read.saturating_add(more.cache_read),
            cache_write: self.cache_write.saturating_add(more.cache_write),
            output: self.output.saturating_add(more.output),
            reported_cost: [self.reported_cost, more.reported_cost]
                .into_iter()
                .flatten()
                .reduce(|sum, cost| sum + cost),
        }
    }
}

/// What an attempt may use, told before it starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reservation {
    /// What a coding agent has used so far, in the earlier steps of its own tool loop.
    pub used: Usage,
    pub prompt_tokens: u64,
    /// The reply cap that the attempt would like.
    pub wanted_cap: u64,
    /// The smallest reply cap with which it is worth making.
    pub least_cap: u64,
}

/// The caller's side of a call in progress.
pub trait Caller {
    /// A piece of the reply, as it arrives.
    fn text(&self, piece: &str);
    /// The attempt failed and its text is void. The next starts after `wait`.
    fn retrying(&self, cause: &str, wait: Duration);
    /// Something that the user asked for had to be left out.
    fn note(&self, text: &str);
    /// Asked before each attempt, and again before each further step of a coding agent. Returns the reply cap.
    fn reserve(&self, reservation: Reservation) -> LocalBoxFuture<'_, Result<u64, ModelError>>;
    /// Told after each attempt, failed or not. `None` if the provider turned it away, which costs nothing.
    fn charge(&self, usage: Option<Usage>);
    /// Runs a tool for a back end that has its own tool loop.
    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, String>;
}
