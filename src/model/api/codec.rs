//! What each wire format has to provide, and small helpers for reading its JSON.

use serde_json::{Value, json};
use url::Url;

use super::optional::OptionalFields;
use crate::model::attempt::Attempt;
use crate::model::{Environment, Message, ModelError, Request};

pub trait Codec {
    fn url(&self, base: &Url, model: &str) -> Url;

    fn headers(&self, key: Option<&str>, _: &Environment) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }

    fn body(&self, model: &str, attempt: &Attempt<'_>, optional: &mut OptionalFields) -> Value;

    fn decoder(&self) -> Box<dyn Decoder>;
}

/// Puts one message together from the events of a stream.
pub trait Decoder {
    fn take(&mut self, event: Value, attempt: &Attempt<'_>) -> Result<(), ModelError>;

    /// The stream said `[DONE]`. Only Chat Completions gives that a meaning.
    fn end(&mut self) {}

    /// Nothing more needs to be read.
    fn has_ended(&self) -> bool;

    /// Fails if the stream stopped before its last event, or if the message cannot be used.
    fn finish(self: Box<Self>, attempt: &Attempt<'_>) -> Result<Message, ModelError>;
}

/// A string, or "" for anything else.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A count, or 0 for anything else.
pub fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// The items of a list, or none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Adds a streamed piece to a text field of `object`.
pub fn append(object: &mut Value, field: &str, piece: &str) {
    let Some(object) = object.as_object_mut() else { return };
    match object.entry(field).or_insert(Value::Null) {
        Value::String(text) => text.push_str(piece),
        other => *other = piece.into(),
    }
}

/// A tool call's arguments. Those that do not parse stay text, so that the tool can tell the model what is wrong.
pub fn parse_arguments(written: &str) -> Value {
    match written.trim() {
        "" => json!({}),
        written => serde_json::from_str(written).unwrap_or_else(|_| written.into()),
    }
}

/// The prompt as text blocks for Claude, which allows four cache breakpoints and looks back from each.
/// Three are set here: on the brief, on the end of the shared prefix and, once the turn goes on, on the task.
pub fn blocks_with_breakpoints(request: &Request) -> Vec<Value> {
    let shared: Vec<&String> = request.shared.iter().filter(|block| !block.trim().is_empty()).collect();
    let mut blocks = Vec::new();
    for (index, text) in shared.iter().copied().chain([&request.task]).enumerate() {
        let mut block = json!({ "type": "text", "text": text });
        let is_task = index == shared.len();
        let is_marked = if is_task { !request.exchanges.is_empty() } else { index == 0 || index + 1 == shared.len() };
        if is_marked {
            mark_breakpoint(&mut block);
        }
        blocks.push(block);
    }
    blocks
}

/// Sets the fourth breakpoint, so that the turn's earlier tool results are read from the cache.
pub fn mark_last_block(messages: &mut [Value]) {
    if let Some(block) = messages.last_mut().and_then(|message| message["content"].as_array_mut()?.last_mut()) {
        mark_breakpoint(block);
    }
}

fn mark_breakpoint(block: &mut Value) {
    block["cache_control"] = json!({ "type": "ephemeral" });
}

/// The first two numbers in a model's name: (5, 5) for `claude-sonnet-5-5`, and (6, 0) for `gpt-6-luna`.
pub fn version(model: &str) -> Option<(u8, u8)> {
    let parts = model.split(['-', '.', '@']);
    let mut numbers = parts.map(|part| part.parse::<u8>().ok()).skip_while(Option::is_none);
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}
