//! OpenAI's Responses API. Nothing is stored there, so reasoning travels back with each request, encrypted.

use serde_json::{Value, json};
use url::Url;

use super::codec::{Codec, Decoder, count, items, parse_arguments, text, version};
use super::optional::{Field, OptionalFields};
use crate::engine::tool::ToolCall;
use crate::model::attempt::Attempt;
use crate::model::classify::check_stop_reason;
use crate::model::{Exchange, Feedback, Message, ModelError, Request, Usage, http};

/// The first GPT that takes cache breakpoints.
const FIRST_WITH_BREAKPOINTS: (u8, u8) = (5, 6);

pub struct Responses;

impl Codec for Responses {
    fn url(&self, base: &Url, _: &str) -> Url {
        http::join(base, "responses")
    }

    fn body(&self, model: &str, attempt: &Attempt<'_>, optional: &mut OptionalFields) -> Value {
        let request = attempt.request;
        let has_breakpoints = model.starts_with("gpt-")
            && version(model) >= Some(FIRST_WITH_BREAKPOINTS)
            && optional.include(Field::CacheHints);
        let mut input = vec![prompt(request, has_breakpoints)];
        input.extend(request.exchanges.iter().flat_map(replay));
        let mut body = json!({
            "model": model,
            "instructions": request.system,
            "input": input,
            "max_output_tokens": attempt.reply_cap,
            "stream": true,
            "store": false,
            "include": ["reasoning.encrypted_content"],
        });
        if has_breakpoints {
            // This keeps the automatic breakpoint at the end, which is what caches tool results.
            body["prompt_cache_options"] = json!({ "mode": "implicit" });
        }
        if !request.tools.is_empty() {
            let tools = request.tools.iter().map(|tool| {
                json!({
                    "type": "function",
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.parameters,
                    "strict": false,
                })
            });
            body["tools"] = tools.collect();
            if request.must_answer && optional.include(Field::ToolChoice) {
                body["tool_choice"] = "none".into();
            }
        }
        if let Some(schema) = &request.schema
            && optional.include(Field::Schema)
        {
            body["text"]["format"] =
                json!({ "type": "json_schema", "name": "reply", "strict": true, "schema": schema });
        }
        if let Some(effort) = attempt.effort
            && optional.include(Field::Effort)
        {
            body["reasoning"] = json!({ "effort": effort.name() });
        }
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::new(Stream::default())
    }
}

/// OpenAI matches a cached prefix only at a breakpoint, so every shared block has one.
fn prompt(request: &Request, has_breakpoints: bool) -> Value {
    let mut content = Vec::new();
    for shared in request.shared.iter().filter(|block| !block.trim().is_empty()) {
        let mut block = input_text(shared);
        if has_breakpoints {
            block["prompt_cache_breakpoint"] = json!({ "mode": "explicit" });
        }
        content.push(block);
    }
    content.push(input_text(&request.task));
    json!({ "role": "user", "content": content })
}

fn input_text(text: &str) -> Value {
    json!({ "type": "input_text", "text": text })
}

fn replay(exchange: &Exchange) -> Vec<Value> {
    let mut input = items(&exchange.message.native).to_vec();
    match &exchange.feedback {
        Feedback::Correction(correction) => input.push(json!({ "role": "user", "content": [input_text(correction)] })),
        Feedback::Results(results) => input.extend(
            (exchange.message.calls.iter().zip(results))
                .map(|(call, result)| json!({ "type": "function_call_output", "call_id": call.id, "output": result })),
        ),
    }
    input
}

#[derive(Default)]
struct Stream {
    text: String,
    refusal: Option<String>,
    /// Each item as its `done` event gave it. In earlier events its encrypted reasoning may be incomplete.
    output: Vec<Value>,
    /// The response, once it has ended.
    response: Option<Value>,
}

impl Decoder for Stream {
    fn take(&mut self, mut event: Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        let delta = text(&event["delta"]);
        match text(&event["type"]) {
            "response.output_text.delta" => {
                attempt.stream(delta)?;
                self.text.push_str(delta);
            }
            "response.refusal.done" => self.refusal = Some(text(&event["refusal"]).into()),
            "response.output_item.done" => self.output.push(event["item"].take()),
            "response.completed" | "response.incomplete" | "response.failed" => {
                attempt.report(read_usage(&event["response"]["usage"]));
                self.response = Some(event["response"].take());
            }
            _ => attempt.count(delta.len())?,
        }
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.response.is_some()
    }

    fn finish(self: Box<Self>, _: &Attempt<'_>) -> Result<Message, ModelError> {
        if let Some(refusal) = self.refusal {
            return Err(ModelError::Refused(refusal));
        }
        let response = self.response.ok_or_else(ModelError::unfinished)?;
        check_stop_reason(text(&response["incomplete_details"]["reason"]))?;
        check_stop_reason(text(&response["status"]))?;

        let output = if self.output.is_empty() { items(&response["output"]).to_vec() } else { self.output };
        let calls = output.iter().filter(|item| item["type"] == "function_call").map(|item| ToolCall {
            id: text(&item["call_id"]).into(),
            name: text(&item["name"]).into(),
            arguments: parse_arguments(text(&item["arguments"])),
        });
        let parts = output.iter().filter(|item| item["type"] == "message").flat_map(|item| items(&item["content"]));
        Ok(Message {
            text: if self.text.is_empty() { parts.map(|part| text(&part["text"])).collect() } else { self.text },
            calls: calls.collect(),
            signed: output.iter().any(|item| item["type"] == "reasoning"),
            native: output.into(),
        })
    }
}

fn read_usage(usage: &Value) -> Usage {
    Usage {
        input: count(&usage["input_tokens"]),
        cache_read: count(&usage["input_tokens_details"]["cached_tokens"]),
        cache_write: count(&usage["input_tokens_details"]["cache_write_tokens"]),
        output: count(&usage["output_tokens"]),
        reported_cost: None,
    }
}
