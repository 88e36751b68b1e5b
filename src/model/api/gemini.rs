//! Gemini's `streamGenerateContent`.

use serde_json::{Value, json};
use url::Url;

use super::codec::{Codec, Decoder, count, items, text, version};
use super::optional::{Field, OptionalFields};
use crate::engine::tool::ToolCall;
use crate::model::attempt::Attempt;
use crate::model::classify::check_stop_reason;
use crate::model::{Environment, Exchange, Feedback, Message, ModelError, Usage, http};
use crate::workspace::settings::Effort;

pub struct GenerateContent;

impl Codec for GenerateContent {
    fn url(&self, base: &Url, model: &str) -> Url {
        let mut url =
            http::join(base, &format!("models/{}:streamGenerateContent", model.trim_start_matches("models/")));
        url.query_pairs_mut().append_pair("alt", "sse");
        url
    }

    fn headers(&self, key: Option<&str>, _: &Environment) -> Vec<(&'static str, String)> {
        key.map(|key| ("x-goog-api-key", key.to_owned())).into_iter().collect()
    }

    fn body(&self, model: &str, attempt: &Attempt<'_>, optional: &mut OptionalFields) -> Value {
        let request = attempt.request;
        let is_before_3 = version(model).is_some_and(|version| version < (3, 0));
        let mut contents = vec![json!({ "role": "user", "parts": [{ "text": request.joined_prompt() }] })];
        contents.extend(request.exchanges.iter().flat_map(replay));
        let mut body = json!({
            "systemInstruction": { "parts": [{ "text": request.system }] },
            "contents": contents,
            "generationConfig": { "maxOutputTokens": attempt.reply_cap },
        });
        if !request.tools.is_empty() {
            let declarations = request.tools.iter().map(|tool| {
                json!({ "name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters })
            });
            body["tools"] = json!([{ "functionDeclarations": declarations.collect::<Value>() }]);
            if request.must_answer {
                body["toolConfig"] = json!({ "functionCallingConfig": { "mode": "NONE" } });
            }
        }
        let config = &mut body["generationConfig"];
        // Before Gemini 3, tools and a schema do not go together.
        if let Some(schema) = &request.schema
            && (request.tools.is_empty() || !is_before_3)
            && optional.include(Field::Schema)
        {
            config["responseMimeType"] = "application/json".into();
            config["responseJsonSchema"] = schema.clone();
        }
        if let Some(effort) = attempt.effort
            && optional.include(Field::Effort)
        {
            config["thinkingConfig"] = if is_before_3 {
                json!({ "thinkingBudget": effort.thinking_tokens().min(attempt.reply_cap / 2) })
            } else {
                json!({ "thinkingLevel": effort.clamp(Effort::Minimal, Effort::High).name().to_uppercase() })
            };
        }
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::new(Stream::default())
    }
}

fn replay(exchange: &Exchange) -> [Value; 2] {
    let parts = &exchange.message.native;
    let feedback: Vec<Value> = match &exchange.feedback {
        Feedback::Correction(correction) => vec![json!({ "text": correction })],
        Feedback::Results(results) => (function_calls(items(parts)).zip(results))
            .map(|(call, result)| {
                let mut response = json!({ "name": call["name"], "response": { "output": result } });
                if let Some(id) = call.get("id") {
                    response["id"] = id.clone();
                }
                json!({ "functionResponse": response })
            })
            .collect(),
    };
    [json!({ "role": "model", "parts": parts }), json!({ "role": "user", "parts": feedback })]
}

fn function_calls(parts: &[Value]) -> impl Iterator<Item = &Value> {
    parts.iter().filter_map(|part| part.get("functionCall"))
}

#[derive(Default)]
struct Stream {
    text: String,
    /// As they arrived. A thought signature must go back on the part that it came with, so none are joined.
    parts: Vec<Value>,
    finish_reason: Option<String>,
}

impl Decoder for Stream {
    fn take(&mut self, event: Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        if let Some(usage) = event.get("usageMetadata") {
            attempt.report(read_usage(usage));
        }
        if let Some(reason) = event["promptFeedback"]["blockReason"].as_str() {
            return Err(ModelError::Refused(reason.into()));
        }
        let candidate = &event["candidates"][0];
        // Gemini ends some streams with an empty part, and refuses it when it comes back.
        let empty = json!({ "text": "" });
        for part in items(&candidate["content"]["parts"]).iter().filter(|part| **part != empty) {
            match part["text"].as_str() {
                Some(piece) if part["thought"] != true => {
                    attempt.stream(piece)?;
                    self.text.push_str(piece);
                }
                Some(thought) => attempt.count(thought.len())?,
                None => attempt.count(part["functionCall"].to_string().len())?,
            }
            self.parts.push(part.clone());
        }
        if let Some(reason) = candidate["finishReason"].as_str() {
            self.finish_reason = Some(reason.into());
        }
        Ok(())
    }

    /// Usage may follow the finish reason, so the stream is read until it closes.
    fn has_ended(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        check_stop_reason(&self.finish_reason.ok_or_else(ModelError::unfinished)?)?;
        let calls = function_calls(&self.parts).enumerate().map(|(position, call)| ToolCall {
            id: call["id"].as_str().map_or_else(|| attempt.request.new_call_id(position), String::from),
            name: text(&call["name"]).into(),
            arguments: call.get("args").cloned().unwrap_or_else(|| json!({})),
        });
        Ok(Message {
            text: self.text,
            calls: calls.collect(),
            signed: self.parts.iter().any(|part| part.get("thoughtSignature").is_some()),
            native: self.parts.into(),
        })
    }
}

fn read_usage(usage: &Value) -> Usage {
    Usage {
        input: count(&usage["promptTokenCount"]),
        cache_read: count(&usage["cachedContentTokenCount"]),
        output: count(&usage["candidatesTokenCount"]).saturating_add(count(&usage["thoughtsTokenCount"])),
        ..Usage::default()
    }
}
