//! Requests in the Chat Completions format, for DeepSeek, OpenRouter and any compatible server.

use serde_json::{Value, json};
use url::Url;

use super::chat_reply::Stream;
use super::codec::{Codec, Decoder, blocks_with_breakpoints, mark_last_block};
use super::optional::{Field, OptionalFields};
use crate::model::attempt::Attempt;
use crate::model::{Feedback, Provider, Request, http};
use crate::workspace::settings::Effort;

pub struct ChatCompletions(pub Provider);

impl Codec for ChatCompletions {
    fn url(&self, base: &Url, _: &str) -> Url {
        http::join(base, "chat/completions")
    }

    fn body(&self, model: &str, attempt: &Attempt<'_>, optional: &mut OptionalFields) -> Value {
        let request = attempt.request;
        let needs_breakpoints = self.0 == Provider::OpenRouter && model.contains("anthropic/");
        let mut body = json!({ "model": model, "messages": messages(request, needs_breakpoints), "stream": true });
        if optional.include(Field::StreamOptions) {
            body["stream_options"] = json!({ "include_usage": true });
        }
        if optional.include(Field::MaxTokens) {
            body["max_tokens"] = attempt.reply_cap.into();
        } else if optional.include(Field::MaxCompletionTokens) {
            body["max_completion_tokens"] = attempt.reply_cap.into();
        }
        if !request.tools.is_empty() {
            body["tools"] = function_tools(request);
            if request.must_answer && optional.include(Field::ToolChoice) {
                body["tool_choice"] = "none".into();
            }
        }
        if let Some(schema) = &request.schema
            && optional.include(Field::Schema)
        {
            self.set_schema(&mut body, schema);
        }
        if let Some(effort) = attempt.effort
            && optional.include(Field::Effort)
        {
            match (self.0, effort) {
                (Provider::OpenRouter, _) => body["reasoning"] = json!({ "effort": effort.name() }),
                (Provider::DeepSeek, Effort::None) => body["thinking"] = json!({ "type": "disabled" }),
                _ => body["reasoning_effort"] = effort.name().into(),
            }
        }
        body
    }

    fn decoder(&self) -> Box<dyn Decoder> {
        Box::new(Stream::new(self.0))
    }
}

impl ChatCompletions {
    fn set_schema(&self, body: &mut Value, schema: &Value) {
        body["response_format"] = match self.0 {
            // DeepSeek enforces only that a reply is JSON.
            Provider::DeepSeek => json!({ "type": "json_object" }),
            _ => json!({ "type": "json_schema", "json_schema": { "name": "reply", "strict": true, "schema": schema } }),
        };
        if self.0 == Provider::OpenRouter {
            body["provider"] = json!({ "require_parameters": true });
        }
    }
}

/// Only content that is a list of blocks can carry a cache breakpoint.
fn messages(request: &Request, needs_breakpoints: bool) -> Vec<Value> {
    let content = |text: &str| if needs_breakpoints { json!([{ "type": "text", "text": text }]) } else { text.into() };
    let prompt: Value =
        if needs_breakpoints { blocks_with_breakpoints(request).into() } else { request.joined_prompt().into() };
    let mut messages =
        vec![json!({ "role": "system", "content": request.system }), json!({ "role": "user", "content": prompt })];
    for exchange in &request.exchanges {
        messages.push(exchange.message.native.clone());
        match &exchange.feedback {
            Feedback::Correction(correction) => {
                messages.push(json!({ "role": "user", "content": content(correction) }))
            }
            Feedback::Results(results) => {
                messages.extend((exchange.message.calls.iter().zip(results)).map(
                    |(call, result)| json!({ "role": "tool", "tool_call_id": call.id, "content": content(result) }),
                ))
            }
        }
    }
    mark_last_block(&mut messages[2..]);
    messages
}

/// Tools as Chat Completions and Ollama take them.
pub fn function_tools(request: &Request) -> Value {
    let functions = request.tools.iter().map(|tool| {
        let function = json!({ "name": tool.name, "description": tool.description, "parameters": tool.parameters });
        json!({ "type": "function", "function": function })
    });
    functions.collect()
}
