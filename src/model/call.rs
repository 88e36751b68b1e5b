//! One call to a model, in terms that every back end shares.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::tool::{ToolCall, ToolSpec};

/// Parts are in cache order: tools, `system`, `shared`, `task`, then `exchanges`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Request {
    pub tools: Vec<ToolSpec>,
    /// The rules that all roles share.
    pub system: String,
    /// The brief, then one block for each earlier turn. Later requests only add to the list.
    pub shared: Vec<String>,
    /// The ledger and the role's instructions, ending with the record's schema.
    pub task: String,
    /// The tool calls made so far in this turn.
    pub exchanges: Vec<Exchange>,
    /// When set, the whole reply is one JSON object of this schema, enforced where the provider can.
    pub schema: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Exchange {
    pub asked: ToolRequest,
    /// One result for each of `asked.calls`, in order.
    pub results: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolRequest {
    /// What the model said beside its calls.
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Reasoning state that the provider wants back. Only its back end reads it.
    pub state: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Response {
    pub output: Output,
    pub usage: Usage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    Reply(String),
    Tools(ToolRequest),
    /// Someone else will speak this turn, and hand the reply in later.
    Pending,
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

/// The caller's side of a call in progress.
pub trait Caller {
    /// A piece of the reply, as it arrives.
    fn text(&self, piece: &str);
    /// The attempt failed and its text is void. The next starts after `wait`.
    fn retrying(&self, cause: &str, wait: Duration);
    /// Runs a tool for a back end that has its own tool loop.
    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, String>;
}
