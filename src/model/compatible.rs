//! Chat Completions, for any compatible server and for OpenRouter.
//!
//! Written by hand because genai cuts endings such as `-max` off a model's name, fails on `"error": null`,
//! and has no way to mark OpenRouter's cache breakpoints.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use reqwest::{Client, RequestBuilder, Response};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use url::Url;

use super::attempt::{Attempt, Completion, fault_of_stop, function_tools, joined_prompt};
use super::classify::Failure;
use super::http::{self, Lines};
use super::{ModelError, Provider, Request, Setup, Usage};
use crate::engine::tool::ToolCall;

/// For a server that lists no models. Most of those serve one, and take any name for it.
const PLACEHOLDER: &str = "default";
const LISTING_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Compatible {
    provider: Provider,
    client: Client,
    base: Url,
    key: Option<SecretString>,
    pub name: String,
    /// Optional fields that this server has turned down.
    unwanted: RefCell<BTreeSet<&'static str>>,
}

impl Compatible {
    pub async fn connect(
        provider: Provider,
        name: Option<&str>,
        setup: &Setup<'_>,
        stall: Duration,
    ) -> Result<Self, ModelError> {
        let base = http::api_base(provider, setup)?;
        let key = match provider {
            Provider::Compatible => http::optional_key(provider, setup)?,
            _ => Some(http::required_key(provider, setup)?),
        };
        let client = http::client(&base, stall)?;
        let mut server = Self { provider, client, base, key, name: String::new(), unwanted: RefCell::default() };
        server.name = match name {
            Some(name) => name.into(),
            None => server.first_listed().await.unwrap_or_else(|| PLACEHOLDER.into()),
        };
        Ok(server)
    }

    async fn first_listed(&self) -> Option<String> {
        let request = self.authorised(self.client.get(http::join(&self.base, "models"))).timeout(LISTING_TIMEOUT);
        let listing = http::fetch_json(request, self.provider).await.ok()?;
        let mut names = listing["data"].as_array()?.iter().filter_map(|model| model["id"].as_str());
        names.find(|name| !name.contains("embed") && !name.contains(char::is_control)).map(String::from)
    }

    fn authorised(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.key {
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Completion, ModelError> {
        let mut unwanted = self.unwanted.borrow().clone();
        loop {
            let body = self.body(attempt, &unwanted);
            let request = self.authorised(self.client.post(http::join(&self.base, "chat/completions"))).json(&body);
            let response = request.send().await.map_err(|error| http::transport_error(&error))?;
            if response.status().is_success() {
                self.unwanted.borrow_mut().extend(unwanted);
                return read_reply(response, attempt, self.provider).await;
            }
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            let complaint = http::read_text(response).await;
            let error = Failure::http(status, &headers, &complaint).classify(self.provider);
            match field_to_drop(&body, &complaint, &error) {
                Some(field) => unwanted.insert(field),
                None => return Err(error),
            };
        }
    }

    fn body(&self, attempt: &Attempt<'_>, unwanted: &BTreeSet<&str>) -> Value {
        let request = attempt.request;
        let mut body = json!({ "model": self.name, "messages": self.messages(request), "stream": true });
        if !request.tools.is_empty() {
            body["tools"] = function_tools(request);
        }
        let mut offer = |field: &str, value: Value| {
            let is_wanted = !unwanted.contains(field);
            if is_wanted {
                body[field] = value;
            }
            is_wanted
        };
        offer("stream_options", json!({ "include_usage": true }));
        if !offer("max_tokens", attempt.max_output_tokens.into()) {
            offer("max_completion_tokens", attempt.max_output_tokens.into());
        }
        if let Some(schema) = &request.schema {
            let format = json!({ "name": "reply", "strict": true, "schema": schema });
            if offer("response_format", json!({ "type": "json_schema", "json_schema": format }))
                && self.provider == Provider::OpenRouter
            {
                body["provider"] = json!({ "require_parameters": true });
            }
        }
        body
    }

    fn messages(&self, request: &Request) -> Vec<Value> {
        let needs_breakpoints = self.provider == Provider::OpenRouter && self.name.contains("anthropic/");
        let prompt = if needs_breakpoints { blocks_with_breakpoints(request) } else { joined_prompt(request).into() };
        let mut messages =
            vec![json!({ "role": "system", "content": request.system }), json!({ "role": "user", "content": prompt })];
        for exchange in &request.exchanges {
            let calls = exchange.asked.calls.iter().map(|call| {
                let function = json!({ "name": call.name, "arguments": call.arguments.to_string() });
                json!({ "id": call.id, "type": "function", "function": function })
            });
            let calls: Value = calls.collect();
            let mut asked = json!({ "role": "assistant", "content": exchange.asked.text, "tool_calls": calls });
            for (field, reasoning) in exchange.asked.state.iter().filter_map(Value::as_object).flatten() {
                asked[field] = reasoning.clone();
            }
            messages.push(asked);
            let results = exchange.asked.calls.iter().zip(&exchange.results);
            messages.extend(
                results.map(|(call, result)| json!({ "role": "tool", "tool_call_id": call.id, "content": result })),
            );
        }
        messages
    }
}

/// Marks the brief, the end of the shared prefix and, once tools are in use, the task.
fn blocks_with_breakpoints(request: &Request) -> Value {
    let shared = request.shared.len();
    let blocks = request.shared.iter().chain([&request.task]).enumerate().map(|(index, text)| {
        let mut block = json!({ "type": "text", "text": text });
        if index == 0 || index + 1 == shared || (index == shared && !request.exchanges.is_empty()) {
            block["cache_control"] = json!({ "type": "ephemeral" });
        }
        block
    });
    blocks.filter(|block| block["text"] != "").collect()
}

/// The optional field of `body` that a failed request may do better without.
fn field_to_drop(body: &Value, complaint: &str, error: &ModelError) -> Option<&'static str> {
    const SIGNS: [(&str, &[&str]); 4] = [
        ("stream_options", &["stream_options"]),
        ("max_tokens", &["max_tokens", "max_completion_tokens", "output tokens"]),
        ("max_completion_tokens", &["max_tokens", "max_completion_tokens", "output tokens"]),
        ("response_format", &["response_format", "json_schema", "grammar", "requested parameters"]),
    ];
    if matches!(error, ModelError::Auth { .. } | ModelError::Quota(_) | ModelError::RateLimited { .. }) {
        return None;
    }
    let was_sent = |field: &&str| body.get(field).is_some();
    let named = SIGNS.iter().filter(|(_, signs)| signs.iter().any(|sign| complaint.contains(sign)));
    // A schema is the likeliest cause of a rejection that names none.
    let suspected = matches!(error, ModelError::Rejected(_)).then_some("response_format");
    named.map(|&(field, _)| field).chain(suspected).find(was_sent)
}

async fn read_reply(response: Response, attempt: &Attempt<'_>, provider: Provider) -> Result<Completion, ModelError> {
    let (mut lines, mut reply, mut unstreamed) = (Lines::new(response), Reply::default(), String::new());
    while let Some(line) = lines.next().await? {
        match line.strip_prefix("data:").map(str::trim) {
            Some("[DONE]") => return Ok(reply.finish()),
            Some("") => {}
            Some(data) => reply.take(data, attempt, provider)?,
            None if [":", "event:", "id:", "retry:"].iter().any(|field| line.starts_with(field)) => {}
            None => {
                attempt.count(line.len())?;
                unstreamed.push_str(&line);
            }
        }
    }
    // Some servers ignore `stream`, and some send an error as a plain 200.
    if reply.stop.is_none() && !unstreamed.is_empty() {
        reply.take(&unstreamed, attempt, provider)?;
    }
    if reply.stop.is_some() { Ok(reply.finish()) } else { Err(ModelError::unfinished()) }
}

#[derive(Default)]
struct Reply {
    text: String,
    refusal: String,
    reasoning: String,
    reasoning_details: Vec<Value>,
    calls: Vec<PartialCall>,
    usage: Usage,
    stop: Option<String>,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Reply {
    fn take(&mut self, data: &str, attempt: &Attempt<'_>, provider: Provider) -> Result<(), ModelError> {
        let event: Value = serde_json::from_str(data)
            .map_err(|_| ModelError::Broken(format!("{provider} sent something that is not JSON: {data}")))?;
        let choice = &event["choices"][0];
        if let Some(failed) = [&event, choice].into_iter().find(|holder| !holder["error"].is_null()) {
            return Err(Failure::in_stream(&failed.to_string()).classify(provider));
        }
        if event["usage"].is_object() {
            self.usage = usage(&event["usage"], provider);
        }
        let stop = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty());
        if let Some(reason) = stop.or(choice["message"].is_object().then_some("stop")) {
            self.stop = Some(reason.into());
        }

        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        let text = |field: &str| delta[field].as_str().unwrap_or_default();
        let list = |field: &str| delta[field].as_array().into_iter().flatten();
        for piece in list("content").filter_map(|part| part["text"].as_str()).chain([text("content")]) {
            attempt.stream(piece)?;
            self.text.push_str(piece);
        }
        attempt.count(text("refusal").len() + text("reasoning_content").len().max(text("reasoning").len()))?;
        self.refusal.push_str(text("refusal"));
        self.reasoning.push_str(text("reasoning_content"));
        list("reasoning_details").for_each(|detail| self.take_detail(detail));
        list("tool_calls").try_for_each(|call| attempt.count(self.take_call(call)))
    }

    /// A signed block of reasoning arrives in pieces, and must go back whole.
    fn take_detail(&mut self, piece: &Value) {
        let is_same_block = |last: &&mut Value| {
            piece["type"] == "reasoning.text" && last["type"] == piece["type"] && last["index"] == piece["index"]
        };
        let Some(block) = self.reasoning_details.last_mut().filter(is_same_block) else {
            return self.reasoning_details.push(piece.clone());
        };
        for field in ["text", "signature"] {
            if let Some(more) = piece[field].as_str() {
                block[field] = format!("{}{more}", block[field].as_str().unwrap_or_default()).into();
            }
        }
    }

    /// Returns how many bytes the piece added.
    fn take_call(&mut self, piece: &Value) -> usize {
        let (index, id) = (piece["index"].as_u64(), piece["id"].as_str().unwrap_or_default());
        let name = piece["function"]["name"].as_str().unwrap_or_default();
        let arguments = match &piece["function"]["arguments"] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            whole => whole.to_string(),
        };
        let added = 1 + name.len() + arguments.len();
        // Some servers give no index, or the same index to every call.
        let is_continued = |call: &&mut PartialCall| {
            call.index == index && (name.is_empty() || call.name.is_empty() || (!id.is_empty() && call.id == id))
        };
        match self.calls.iter_mut().rev().find(is_continued) {
            Some(call) => {
                call.arguments.push_str(&arguments);
                if call.name.is_empty() {
                    call.name = name.into();
                }
            }
            None => self.calls.push(PartialCall { index, id: id.into(), name: name.into(), arguments }),
        }
        added
    }

    fn finish(self) -> Completion {
        let calls = self.calls.into_iter().enumerate().map(|(position, call)| ToolCall {
            id: if call.id.is_empty() { format!("call_{position}") } else { call.id },
            name: call.name,
            // Arguments that do not parse stay text, so that the tool can tell the model what is wrong.
            arguments: match call.arguments.trim() {
                "" => json!({}),
                text => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            },
        });
        let state = if self.reasoning_details.is_empty() {
            (!self.reasoning.is_empty()).then(|| json!({ "reasoning_content": self.reasoning }))
        } else {
            Some(json!({ "reasoning_details": self.reasoning_details }))
        };
        let refusal = (!self.refusal.is_empty()).then_some(ModelError::Refused(self.refusal));
        let fault = refusal.or_else(|| fault_of_stop(self.stop.as_deref()?));
        Completion { text: self.text, calls: calls.collect(), state, usage: self.usage, fault }
    }
}

fn usage(reported: &Value, provider: Provider) -> Usage {
    let count = |pointer: &str| reported.pointer(pointer).and_then(Value::as_u64).unwrap_or_default();
    Usage {
        input: count("/prompt_tokens"),
        cache_read: count("/prompt_tokens_details/cached_tokens").max(count("/prompt_cache_hit_tokens")),
        cache_write: count("/prompt_tokens_details/cache_write_tokens"),
        output: count("/completion_tokens"),
        // Other servers' `cost` may be in any unit.
        reported_cost: reported["cost"].as_f64().filter(|_| provider == Provider::OpenRouter),
    }
}
