//! Ollama's native API, the only one through which the context can be sized and truncation refused.

mod api;
pub mod local;
pub mod tiny;

use std::cell::Cell;

use serde_json::{Value, json};

use self::api::can;
pub use self::api::{Api, address};
use super::api::function_tools;
use super::attempt::Attempt;
use super::classify::check_stop_reason;
use super::{Catalog, Feedback, Message, ModelError, ModelSpec, Profile, Provider, Request, Traits};
use super::{Usage, estimate_tokens};
use crate::engine::tool::ToolCall;
use crate::workspace::settings::Effort;

const SMALLEST_WINDOW: u64 = 8_192;

pub struct Ollama {
    api: Api,
    name: String,
    pub profile: Profile,
    pub traits: Traits,
    thinks: bool,
    /// The context asked for. It only grows, since each change reloads the model and loses its cache.
    window: Cell<u64>,
}

impl Ollama {
    pub async fn connect(api: Api, name: Option<&str>, catalog: &Catalog) -> Result<Self, ModelError> {
        let name = match name {
            Some(name) => name.into(),
            None => api.newest_model().await?.ok_or_else(|| {
                ModelError::setup("Ollama has no model that can chat", "Run `ollama pull NAME`, or use --model local.")
            })?,
        };
        let profile = catalog.describe(&ModelSpec { provider: Provider::Ollama, name: Some(name.clone()) });
        Self::open(api, &name, profile).await.map_err(|error| match error {
            ModelError::UnknownModel(reason) => {
                ModelError::UnknownModel(format!("{reason}; `ollama pull` gets models"))
            }
            other => other,
        })
    }

    /// Narrows `profile` to what the model says of itself.
    pub async fn open(api: Api, name: &str, mut profile: Profile) -> Result<Self, ModelError> {
        let details = api.show(name).await?;
        let facts = &details["model_info"];
        let architecture = facts["general.architecture"].as_str().unwrap_or_default();
        let trained = facts[format!("{architecture}.context_length")].as_u64();
        profile.context_tokens = [profile.context_tokens, trained].into_iter().flatten().min();
        let mut traits = Traits::for_size(facts["general.parameter_count"].as_u64());
        traits.tools &= can(&details, "tools").unwrap_or(true);
        let thinks = can(&details, "thinking").unwrap_or(false);
        Ok(Self { api, name: name.into(), profile, traits, thinks, window: Cell::new(0) })
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        let mut needed = estimate_tokens(attempt.request) + attempt.reply_cap;
        loop {
            let window = self.widen(needed);
            match self.chat(attempt, window).await {
                // The estimate was low. No text has more tokens than several times the estimate.
                Err(ModelError::Overflow { .. })
                    if window < self.limit() && window < 8 * estimate_tokens(attempt.request) =>
                {
                    needed = window + 1;
                }
                result => return result,
            }
        }
    }

    fn limit(&self) -> u64 {
        self.profile.context_tokens.unwrap_or(u64::MAX)
    }

    fn widen(&self, needed: u64) -> u64 {
        self.window.update(|window| window.max(needed.next_power_of_two()).max(SMALLEST_WINDOW).min(self.limit()));
        self.window.get()
    }

    async fn chat(&self, attempt: &Attempt<'_>, window: u64) -> Result<Message, ModelError> {
        let mut text = String::new();
        let mut thinking = String::new();
        let mut tool_calls = Vec::new();
        let take = |event: Value| {
            attempt.mark_accepted();
            let piece = |field: &str| event["message"][field].as_str().unwrap_or_default();
            attempt.stream(piece("content"))?;
            attempt.count(piece("thinking").len())?;
            text.push_str(piece("content"));
            thinking.push_str(piece("thinking"));
            for call in event["message"]["tool_calls"].as_array().into_iter().flatten() {
                attempt.count(call.to_string().len())?;
                tool_calls.push(call.clone());
            }
            Ok((event["done"] == true).then_some(event))
        };
        let end = self.api.stream("chat", &self.body(attempt, window), take).await?;
        self.check_end(&end, attempt, window)?;

        let calls = tool_calls.iter().enumerate().map(|(position, call)| ToolCall {
            id: call["id"].as_str().map_or_else(|| attempt.request.new_call_id(position), String::from),
            name: call["function"]["name"].as_str().unwrap_or_default().into(),
            arguments: call["function"]["arguments"].clone(),
        });
        let native = json!({ "role": "assistant", "content": text, "thinking": thinking, "tool_calls": tool_calls });
        Ok(Message { text, calls: calls.collect(), native, signed: false })
    }

    fn check_end(&self, end: &Value, attempt: &Attempt<'_>, window: u64) -> Result<(), ModelError> {
        let count = |field: &str| end[field].as_u64().unwrap_or_default();
        let usage = Usage { input: count("prompt_eval_count"), output: count("eval_count"), ..Usage::default() };
        attempt.report(usage);
        let result = check_stop_reason(end["done_reason"].as_str().unwrap_or_default());
        // A reply that stops for length with the window full ran out of context, whatever its own cap.
        if result == Err(ModelError::Cut) && usage.tokens() >= window {
            if window == self.limit() {
                return Err(ModelError::Overflow { prompt_tokens: usage.input, limit: Some(window) });
            }
            self.widen(window + 1);
        }
        result
    }

    fn body(&self, attempt: &Attempt<'_>, window: u64) -> Value {
        let request = attempt.request;
        let mut body = json!({
            "model": self.name,
            "messages": messages(request),
            "stream": true,
            "truncate": false,
            "shift": false,
            "options": { "num_ctx": window, "num_predict": attempt.reply_cap },
        });
        if let Some(think) = self.think(attempt) {
            body["think"] = think;
        }
        // Ollama has no `tool_choice`, so a model that must answer is offered no tools.
        if !request.tools.is_empty() && !request.must_answer {
            body["tools"] = function_tools(request);
        }
        if let Some(schema) = &request.schema {
            body["format"] = schema.clone();
        }
        body
    }

    fn think(&self, attempt: &Attempt<'_>) -> Option<Value> {
        match attempt.effort {
            _ if !self.thinks => None,
            // Only gpt-oss takes a level. Other models either think or do not.
            Some(effort) if self.name.contains("gpt-oss") => Some(effort.name().into()),
            Some(effort) if effort > Effort::Low => Some(true.into()),
            // With thinking turned off, some versions of Ollama ignore the schema.
            _ if attempt.request.schema.is_some() => None,
            // On a laptop, thinking turns seconds into minutes.
            _ => Some(false.into()),
        }
    }
}

fn messages(request: &Request) -> Vec<Value> {
    let mut messages = vec![
        json!({ "role": "system", "content": request.system }),
        json!({ "role": "user", "content": request.joined_prompt() }),
    ];
    for exchange in &request.exchanges {
        messages.push(exchange.message.native.clone());
        match &exchange.feedback {
            Feedback::Correction(correction) => messages.push(json!({ "role": "user", "content": correction })),
            Feedback::Results(results) => messages.extend(
                (exchange.message.calls.iter().zip(results))
                    .map(|(call, result)| json!({ "role": "tool", "tool_name": call.name, "content": result })),
            ),
        }
    }
    messages
}
