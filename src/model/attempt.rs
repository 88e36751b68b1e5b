//! One attempt at a call: what a back end streams, what it ends with, and whether that counts as a reply.

use std::cell::Cell;

use serde_json::{Value, json};

use super::catalog::{estimate_text, estimate_tokens};
use super::{Caller, ModelError, Output, Request, ToolRequest, Usage};
use crate::engine::tool::ToolCall;

/// Far above any tokenizer's average, so only a server that ignores the output cap gets here.
const MOST_BYTES_PER_TOKEN: u64 = 32;

pub struct Attempt<'a> {
    pub request: &'a Request,
    pub caller: &'a dyn Caller,
    pub max_output_tokens: u64,
    received: Cell<u64>,
}

impl<'a> Attempt<'a> {
    pub fn new(request: &'a Request, caller: &'a dyn Caller, max_output_tokens: u64) -> Self {
        Self { request, caller, max_output_tokens, received: Cell::new(0) }
    }

    /// Passes a piece of the reply on to the caller.
    pub fn stream(&self, piece: &str) -> Result<(), ModelError> {
        self.count(piece.len())?;
        if !piece.is_empty() {
            self.caller.text(piece);
        }
        Ok(())
    }

    /// Counts output that is not shown, such as reasoning, towards the cap on size.
    pub fn count(&self, bytes: usize) -> Result<(), ModelError> {
        self.received.update(|received| received + bytes as u64);
        if self.received.get() > self.max_output_tokens.saturating_mul(MOST_BYTES_PER_TOKEN) {
            return Err(ModelError::Runaway);
        }
        Ok(())
    }
}

/// A stream that reached its last event. It is paid for even if it is of no use.
#[derive(Debug, Default)]
pub struct Completion {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub state: Option<Value>,
    pub usage: Usage,
    /// Why the output cannot be used.
    pub fault: Option<ModelError>,
}

impl Completion {
    /// A server that reports no usage gets an estimate, so that a budget still binds.
    pub fn usage(&self, request: &Request) -> Usage {
        if self.usage.input > 0 || self.usage.output > 0 {
            return self.usage;
        }
        Usage { input: estimate_tokens(request), output: estimate_text(&self.text), ..self.usage }
    }

    pub fn into_output(self) -> Result<Output, ModelError> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if !self.calls.is_empty() {
            return Ok(Output::Tools(ToolRequest { text: self.text, calls: self.calls, state: self.state }));
        }
        // Some servers leave a model's reasoning at the head of its reply.
        let reasoned = self.text.trim_start().strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
        let reply = reasoned.map_or(self.text.as_str(), |(_, reply)| reply.trim_start());
        if reply.trim().is_empty() { Err(ModelError::Empty) } else { Ok(Output::Reply(reply.into())) }
    }
}

/// What a stop reason says against the output. Unknown reasons are taken as a normal end.
pub fn fault_of_stop(reason: &str) -> Option<ModelError> {
    let told = || format!("it stopped with {reason}");
    match reason.to_lowercase().as_str() {
        "length" | "max_tokens" | "max_output_tokens" | "incomplete" | "model_length" | "continuation" => {
            Some(ModelError::Cut)
        }
        "model_context_window_exceeded" => Some(ModelError::Overflow { prompt_tokens: 0, limit: None }),
        "refusal"
        | "content_filter"
        | "safety"
        | "recitation"
        | "blocklist"
        | "prohibited_content"
        | "spii"
        | "language"
        | "reasoning_extraction" => Some(ModelError::Refused(told())),
        "insufficient_system_resource" | "error" | "abort" | "aborted" | "failed" => {
            Some(ModelError::Unavailable { reason: told(), wait: None })
        }
        "malformed_function_call" | "unexpected_tool_call" | "schema_enforcement_failed" | "pause_turn" | "other" => {
            Some(ModelError::Broken(told()))
        }
        _ => None,
    }
}

/// The shared prefix and the task as one text. Many chat templates refuse two user messages in a row.
pub fn joined_prompt(request: &Request) -> String {
    request.shared.iter().chain([&request.task]).map(String::as_str).collect::<Vec<_>>().join("\n\n")
}

/// Tools as Chat Completions and Ollama take them.
pub fn function_tools(request: &Request) -> Value {
    let functions = request.tools.iter().map(|tool| {
        let function = json!({ "name": tool.name, "description": tool.description, "parameters": tool.parameters });
        json!({ "type": "function", "function": function })
    });
    functions.collect()
}
