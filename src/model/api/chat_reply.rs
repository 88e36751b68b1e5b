//! Replies in the Chat Completions format, with the extras that its many servers add.

use serde_json::{Value, json};

use super::chat_calls::StreamedCalls;
use super::codec::{Decoder, append, count, items, text};
use crate::engine::reply;
use crate::model::attempt::Attempt;
use crate::model::classify::check_stop_reason;
use crate::model::{Message, ModelError, Provider, Usage};

/// The two names under which servers send reasoning as plain text.
const REASONING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];

pub struct Stream {
    provider: Provider,
    /// The message so far, without its tool calls.
    native: Value,
    refusal: String,
    /// OpenRouter's signed blocks of reasoning.
    reasoning_details: Vec<Value>,
    calls: StreamedCalls,
    finish_reason: Option<String>,
    has_ended: bool,
}

impl Stream {
    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            native: json!({ "role": "assistant", "content": "" }),
            refusal: String::new(),
            reasoning_details: Vec::new(),
            calls: StreamedCalls::default(),
            finish_reason: None,
            has_ended: false,
        }
    }

    fn take_delta(&mut self, delta: &Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        let parts = items(&delta["content"]).iter().map(|part| text(&part["text"]));
        for piece in parts.chain([text(&delta["content"])]) {
            attempt.stream(piece)?;
            append(&mut self.native, "content", piece);
        }
        if let Some(field) = REASONING_FIELDS.into_iter().find(|field| !text(&delta[field]).is_empty()) {
            attempt.count(text(&delta[field]).len())?;
            append(&mut self.native, field, text(&delta[field]));
        }
        attempt.count(text(&delta["refusal"]).len())?;
        self.refusal.push_str(text(&delta["refusal"]));
        // Gemini's Chat Completions endpoint puts its thought signature here.
        if delta["extra_content"].is_object() {
            self.native["extra_content"] = delta["extra_content"].clone();
        }
        for detail in items(&delta["reasoning_details"]) {
            self.take_detail(detail);
        }
        items(&delta["tool_calls"]).iter().try_for_each(|piece| attempt.count(self.calls.take(piece)))
    }

    /// A signed block of reasoning arrives in pieces, and must go back whole. Its signature comes last.
    fn take_detail(&mut self, piece: &Value) {
        let is_continued = |last: &&mut Value| {
            (piece["type"] == "reasoning.text" || piece["type"] == "reasoning.summary")
                && last["type"] == piece["type"]
                && last["index"] == piece["index"]
                && (text(&last["signature"]).is_empty() || text(&piece["text"]).is_empty())
        };
        let Some(block) = self.reasoning_details.last_mut().filter(is_continued) else {
            return self.reasoning_details.push(piece.clone());
        };
        for field in ["text", "summary", "signature"] {
            if let Some(more) = piece[field].as_str() {
                append(block, field, more);
            }
        }
    }

    /// A server whose reasoning parser misses the end of the thinking files the whole reply as reasoning.
    fn recover_reply_from_reasoning(&mut self, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        let reasoning = REASONING_FIELDS.map(|field| text(&self.native[field])).concat();
        if reasoning.trim().is_empty() {
            return Ok(());
        }
        reply::split(&reasoning).map_err(|_| ModelError::OnlyReasoning)?;
        attempt.caller.text(&reasoning);
        self.native["content"] = reasoning.into();
        Ok(())
    }
}

impl Decoder for Stream {
    fn take(&mut self, event: Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        if let Some(usage) = [&event["usage"], &event["x_groq"]["usage"]].into_iter().find(|usage| usage.is_object()) {
            attempt.report(read_usage(usage, self.provider));
        }
        let choice = &event["choices"][0];
        let finish_reason = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
        // A reply that was not streamed is whole, with or without a finish reason.
        if let Some(reason) = finish_reason.or(choice["message"].is_object().then_some("stop")) {
            self.finish_reason = Some(reason.into());
        }
        self.take_delta(choice.get("delta").unwrap_or(&choice["message"]), attempt)
    }

    fn end(&mut self) {
        self.has_ended = true;
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn finish(mut self: Box<Self>, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        if !self.refusal.is_empty() {
            return Err(ModelError::Refused(self.refusal));
        }
        match &self.finish_reason {
            Some(reason) => check_stop_reason(reason)?,
            None if self.has_ended => {}
            None => return Err(ModelError::unfinished()),
        }
        let (calls, native_calls) = std::mem::take(&mut self.calls).finish(attempt.request);
        if calls.is_empty() && text(&self.native["content"]).trim().is_empty() {
            self.recover_reply_from_reasoning(attempt)?;
        }
        let mut native = self.native;
        let signed = !self.reasoning_details.is_empty()
            || native_calls.iter().chain([&native]).any(|holder| holder.get("extra_content").is_some());
        if !self.reasoning_details.is_empty() {
            native["reasoning_details"] = self.reasoning_details.into();
        }
        if !native_calls.is_empty() {
            native["tool_calls"] = native_calls.into();
        }
        if self.provider == Provider::DeepSeek {
            // DeepSeek wants the field back even when the model did not reason.
            append(&mut native, "reasoning_content", "");
        }
        Ok(Message { text: text(&native["content"]).into(), calls, native, signed })
    }
}

fn read_usage(usage: &Value, provider: Provider) -> Usage {
    let input = count(&usage["prompt_tokens"]);
    let details = &usage["prompt_tokens_details"];
    Usage {
        input,
        cache_read: count(&details["cached_tokens"]).max(count(&usage["prompt_cache_hit_tokens"])),
        cache_write: count(&details["cache_write_tokens"]),
        // Some servers count reasoning only in the total.
        output: count(&usage["completion_tokens"]).max(count(&usage["total_tokens"]).saturating_sub(input)),
        // Other servers' `cost` may be in any unit.
        reported_cost: usage["cost"].as_f64().filter(|_| provider == Provider::OpenRouter),
    }
}
