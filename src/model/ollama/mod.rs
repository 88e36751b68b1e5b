//! Ollama's native API, the only one through which the context can be sized and truncation refused.

pub mod local;
pub mod tiny;

use std::cell::Cell;
use std::time::Duration;

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use crate::engine::tool::ToolCall;
use crate::model::attempt::{Attempt, Completion, fault_of_stop, function_tools, joined_prompt};
use crate::model::classify::Failure;
use crate::model::http::{self, Lines};
use crate::model::{
    Catalog, Environment, ModelError, ModelSpec, Profile, Provider, Request, Traits, Usage, estimate_tokens,
};

const USUAL_PORT: u16 = 11434;
const SMALLEST_WINDOW: u64 = 8_192;
/// Below this many parameters a model seldom writes a valid record unaided.
const SMALL_MODEL: u64 = 3_000_000_000;

/// An Ollama server.
pub struct Api {
    client: Client,
    base: Url,
}

impl Api {
    pub fn at(address: &str, stall: Duration) -> Result<Self, ModelError> {
        let base = http::parse_base(address.trim_end_matches('/').trim_end_matches("/v1").trim_end_matches("/api"))?;
        Ok(Self { client: http::client(&base, stall)?, base })
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.client.post(http::join(&self.base, &format!("api/{path}")))
    }

    pub async fn get(&self, path: &str) -> Result<Value, ModelError> {
        http::fetch_json(self.client.get(http::join(&self.base, &format!("api/{path}"))), Provider::Ollama).await
    }

    pub async fn show(&self, name: &str) -> Result<Value, ModelError> {
        http::fetch_json(self.post("show").json(&json!({ "model": name })), Provider::Ollama).await
    }

    /// The newest installed model that can chat and runs on that machine.
    pub async fn newest_model(&self) -> Result<Option<String>, ModelError> {
        let listing = self.get("tags").await?;
        let installed = listing["models"].as_array().into_iter().flatten();
        for name in installed.filter(|model| model["remote_host"].is_null()).filter_map(|model| model["name"].as_str())
        {
            if self.show(name).await.is_ok_and(|details| can(&details, "completion").unwrap_or(true)) {
                return Ok(Some(name.into()));
            }
        }
        Ok(None)
    }

    /// Posts `body`, and hands each line of the answer to `take` until that returns something.
    pub async fn stream<T>(
        &self,
        path: &str,
        body: &Value,
        mut take: impl FnMut(Value) -> Result<Option<T>, ModelError>,
    ) -> Result<T, ModelError> {
        let mut lines = Lines::new(http::send(self.post(path).json(body), Provider::Ollama).await?);
        while let Some(line) = lines.next().await? {
            if line.is_empty() {
                continue;
            }
            let event: Value = serde_json::from_str(&line)
                .map_err(|_| ModelError::Broken(format!("ollama sent something that is not JSON: {line}")))?;
            if !event["error"].is_null() {
                return Err(Failure::in_stream(&line).classify(Provider::Ollama));
            }
            if let Some(result) = take(event)? {
                return Ok(result);
            }
        }
        Err(ModelError::unfinished())
    }
}

/// `OLLAMA_HOST` may leave out the scheme, the host or the port.
pub fn address(environment: &Environment) -> String {
    let given = environment.get("OLLAMA_HOST").unwrap_or_default().trim_end_matches('/');
    if given.contains("://") {
        return given.into();
    }
    let (host, port) = match given.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?))) {
        Some(both) => both,
        None => (given, USUAL_PORT),
    };
    format!("http://{}:{port}", if matches!(host, "" | "0.0.0.0") { "127.0.0.1" } else { host })
}

/// `None` when the server is too old to say.
fn can(details: &Value, capability: &str) -> Option<bool> {
    Some(details["capabilities"].as_array()?.iter().any(|listed| listed == capability))
}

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
        let constrained = facts["general.parameter_count"].as_u64().is_some_and(|count| count < SMALL_MODEL);
        // Under a schema Ollama lets a model write nothing else, tool calls included.
        let tools = !constrained && can(&details, "tools").unwrap_or(true);
        let traits = Traits { tools, constrained, caveat: None };
        let thinks = can(&details, "thinking").unwrap_or(false);
        Ok(Self { api, name: name.into(), profile, traits, thinks, window: Cell::new(0) })
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Completion, ModelError> {
        let mut needed = estimate_tokens(attempt.request) + attempt.max_output_tokens;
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

    async fn chat(&self, attempt: &Attempt<'_>, window: u64) -> Result<Completion, ModelError> {
        let mut completion = Completion::default();
        let take = |mut event: Value| {
            let message = event["message"].take();
            let piece = message["content"].as_str().unwrap_or_default();
            attempt.stream(piece)?;
            attempt.count(message["thinking"].as_str().map_or(0, str::len))?;
            completion.text.push_str(piece);
            for call in message["tool_calls"].as_array().into_iter().flatten() {
                attempt.count(call.to_string().len())?;
                completion.calls.push(ToolCall {
                    id: call["id"].as_str().map_or_else(|| format!("call_{}", completion.calls.len()), String::from),
                    name: call["function"]["name"].as_str().unwrap_or_default().into(),
                    arguments: call["function"]["arguments"].clone(),
                });
            }
            Ok((event["done"] == true).then_some(event))
        };
        let end = self.api.stream("chat", &self.body(attempt, window), take).await?;

        let count = |field: &str| end[field].as_u64().unwrap_or_default();
        let usage = Usage { input: count("prompt_eval_count"), output: count("eval_count"), ..Usage::default() };
        let mut fault = end["done_reason"].as_str().and_then(fault_of_stop);
        // A reply that stops for length with the window full ran out of context, whatever its own cap.
        if fault == Some(ModelError::Cut) && usage.input.saturating_add(usage.output) >= window {
            if window == self.limit() {
                fault = Some(ModelError::Overflow { prompt_tokens: usage.input, limit: Some(window) });
            }
            self.widen(window + 1);
        }
        Ok(Completion { usage, fault, ..completion })
    }

    fn body(&self, attempt: &Attempt<'_>, window: u64) -> Value {
        let mut body = json!({
            "model": self.name,
            "messages": messages(attempt.request),
            "stream": true,
            "truncate": false,
            "shift": false,
            "options": { "num_ctx": window, "num_predict": attempt.max_output_tokens },
        });
        if self.thinks {
            // On a laptop, thinking turns seconds into minutes.
            body["think"] = false.into();
        }
        if !attempt.request.tools.is_empty() {
            body["tools"] = function_tools(attempt.request);
        }
        if let Some(schema) = &attempt.request.schema {
            body["format"] = schema.clone();
        }
        body
    }
}

fn messages(request: &Request) -> Vec<Value> {
    let mut messages = vec![
        json!({ "role": "system", "content": request.system }),
        json!({ "role": "user", "content": joined_prompt(request) }),
    ];
    for exchange in &request.exchanges {
        let calls = exchange.asked.calls.iter();
        let asked = calls.clone().map(|call| json!({ "function": { "name": call.name, "arguments": call.arguments } }));
        let asked: Value = asked.collect();
        messages.push(json!({ "role": "assistant", "content": exchange.asked.text, "tool_calls": asked }));
        let results = calls.zip(&exchange.results);
        messages
            .extend(results.map(|(call, result)| json!({ "role": "tool", "tool_name": call.name, "content": result })));
    }
    messages
}
