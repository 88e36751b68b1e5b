//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use url::Url;

use super::codec::{Codec, Decoder, append, blocks_with_breakpoints, count, mark_last_block};
use super::codec::{parse_arguments, text, version};
use super::optional::{Field, OptionalFields};
use crate::engine::tool::ToolCall;
use crate::model::attempt::Attempt;
use crate::model::classify::check_stop_reason;
use crate::model::{Environment, Exchange, Feedback, Message, ModelError, Usage, http};
use crate::workspace::settings::Effort;

const API_VERSION: &str = "2023-06-01";
const SMALLEST_THINKING_BUDGET: u64 = 1_024;

pub struct Messages;

impl Codec for Messages {
    fn url(&self, base: &Url, _: &str) -> Url {
        http::join(base, "messages")
    }

    fn headers(&self, key: Option<&str>, environment: &Environment) -> Vec<(&'static str, String)> {
        let headers = [
            ("x-api-key", key),
            ("anthropic-version", Some(API_VERSION)),
            // A key that can act on several workspaces is refused without this.
            ("anthropic-workspace-id", environment.get("ANTHROPIC_WORKSPACE_ID")),
        ];
        headers.into_iter().filter_map(|(name, value)| Some((name, value?.to_owned()))).collect()
    }

    fn body(&self, model: &str, attempt: &Attempt<'_>, optional: &mut OptionalFields) -> Value {
        let request = attempt.request;
        let mut messages = vec![json!({ "role": "user", "content": blocks_with_breakpoints(request) })];
        messages.extend(request.exchanges.iter().flat_map(replay));
        mark_last_block(&mut messages[1..]);
        let mut body = json!({
            "model": model,
            "system": request.system,
            "messages": messages,
            "max_tokens": attempt.reply_cap,
            "stream": true,
        });
        if !request.tools.is_empty() {
            let tools = request.tools.iter();
            body["tools"] = tools
                .map(|tool| json!({ "name": tool.name, "description": tool.description, "input_schema": tool.parameters }))
                .collect();
            if request.must_answer && optional.include(Field::ToolChoice) {
                body["tool_choice"] = json!({ "type": "none" });
            }
        }
        if let Some(schema) = &request.schema
            && optional.include(Field::Schema)
        {
            body["output_config"]["format"] = json!({ "type": "json_schema", "schema": schema });
        }
        if let Some(effort) = attempt.effort
            && optional.include(Field::Effort)
        {
            set_effort(&mut body, model, effort, attempt.reply_cap);
        }
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::new(Stream::default())
    }
}

fn replay(exchange: &Exchange) -> [Value; 2] {
    let feedback: Vec<Value> = match &exchange.feedback {
        Feedback::Correction(correction) => vec![json!({ "type": "text", "text": correction })],
        Feedback::Results(results) => (exchange.message.calls.iter().zip(results))
            .map(|(call, result)| json!({ "type": "tool_result", "tool_use_id": call.id, "content": result }))
            .collect(),
    };
    [json!({ "role": "assistant", "content": exchange.message.native }), json!({ "role": "user", "content": feedback })]
}

/// Models before 4.6 take a budget of thinking tokens, and later ones a level. From 5.5 on, thinking cannot be off.
fn set_effort(body: &mut Value, model: &str, effort: Effort, reply_cap: u64) {
    let version = version(model).unwrap_or((u8::MAX, 0));
    if version < (4, 6) {
        // The budget is part of the reply cap, and must leave room for the reply itself.
        let budget = effort.thinking_tokens().min(reply_cap / 2);
        if budget >= SMALLEST_THINKING_BUDGET {
            body["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
        }
    } else if effort == Effort::None && version < (5, 5) {
        body["thinking"] = json!({ "type": "disabled" });
    } else {
        let level = match effort {
            Effort::XHigh if version == (4, 6) => Effort::High,
            other => other.max(Effort::Low),
        };
        body["thinking"] = json!({ "type": "adaptive" });
        body["output_config"]["effort"] = level.name().into();
    }
}

#[derive(Default)]
struct Stream {
    /// Content blocks by their index, which is the order in which they must go back.
    blocks: BTreeMap<u64, Value>,
    /// The arguments of each `tool_use` block, as far as they have arrived.
    arguments: BTreeMap<u64, String>,
    usage: serde_json::Map<String, Value>,
    stop: Value,
    has_ended: bool,
}

impl Stream {
    fn take_delta(&mut self, index: u64, delta: &Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        let block = self.blocks.entry(index).or_insert_with(|| json!({ "type": "text" }));
        for field in ["text", "thinking", "signature"] {
            if let Some(piece) = delta[field].as_str() {
                append(block, field, piece);
            }
        }
        self.arguments.entry(index).or_default().push_str(text(&delta["partial_json"]));
        attempt.stream(text(&delta["text"]))?;
        attempt.count(text(&delta["thinking"]).len() + text(&delta["partial_json"]).len())
    }

    /// Later events repeat some counts and leave out others.
    fn take_usage(&mut self, usage: &Value, attempt: &Attempt<'_>) {
        let stated = usage.as_object().into_iter().flatten().filter(|(_, tokens)| tokens.is_u64());
        self.usage.extend(stated.map(|(field, tokens)| (field.clone(), tokens.clone())));
        attempt.report(read_usage(&self.usage.clone().into()));
    }
}

/// `input_tokens` leaves out what was read from or written to the cache.
pub fn read_usage(usage: &Value) -> Usage {
    let cache_read = count(&usage["cache_read_input_tokens"]);
    let cache_write = count(&usage["cache_creation_input_tokens"]);
    let input = count(&usage["input_tokens"]).saturating_add(cache_read).saturating_add(cache_write);
    Usage { input, cache_read, cache_write, output: count(&usage["output_tokens"]), reported_cost: None }
}

impl Decoder for Stream {
    fn take(&mut self, mut event: Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        let index = count(&event["index"]);
        match text(&event["type"]) {
            "message_start" => self.take_usage(&event["message"]["usage"], attempt),
            "content_block_start" if event["content_block"].is_object() => {
                attempt.stream(text(&event["content_block"]["text"]))?;
                self.blocks.insert(index, event["content_block"].take());
            }
            "content_block_delta" => self.take_delta(index, &event["delta"], attempt)?,
            "message_delta" => {
                self.take_usage(&event["usage"], attempt);
                self.stop = event["delta"].take();
            }
            "message_stop" => self.has_ended = true,
            _ => {}
        }
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn finish(mut self: Box<Self>, _: &Attempt<'_>) -> Result<Message, ModelError> {
        if !self.has_ended {
            return Err(ModelError::unfinished());
        }
        match (text(&self.stop["stop_reason"]), self.stop["stop_details"]["explanation"].as_str()) {
            ("refusal", Some(explanation)) => return Err(ModelError::Refused(explanation.into())),
            (reason, _) => check_stop_reason(reason)?,
        }
        let mut message = Message::default();
        for (index, block) in &mut self.blocks {
            match text(&block["type"]) {
                "text" => message.text.push_str(text(&block["text"])),
                "thinking" | "redacted_thinking" => message.signed = true,
                "tool_use" => {
                    let streamed = self.arguments.get(index).filter(|written| !written.is_empty());
                    let arguments = streamed.map_or_else(|| block["input"].clone(), |written| parse_arguments(written));
                    // Anthropic refuses its own malformed arguments when they come back.
                    block["input"] = if arguments.is_object() { arguments.clone() } else { json!({}) };
                    let (id, name) = (text(&block["id"]).into(), text(&block["name"]).into());
                    message.calls.push(ToolCall { id, name, arguments });
                }
                _ => {}
            }
        }
        // It also refuses a blank text block.
        let is_blank = |block: &Value| block["type"] == "text" && text(&block["text"]).trim().is_empty();
        message.native = self.blocks.into_values().filter(|block| !is_blank(block)).collect();
        Ok(message)
    }
}
