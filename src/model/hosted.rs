//! Anthropic, OpenAI, Gemini and DeepSeek, through genai.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{
    CacheControl, ChatMessage, ChatOptions, ChatRequest, ChatResponseFormat, ChatStreamEvent, ContentPart, JsonSpec,
    MessageContent, StreamEnd, Tool, ToolResponse,
};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use url::Url;

use super::attempt::{Attempt, Completion, fault_of_stop, joined_prompt};
use super::classify::Failure;
use super::{Exchange, ModelError, Provider, Request, Setup, Usage, http};
use crate::engine::tool::ToolCall;

/// genai turns any tool named `web_search` into the provider's own search, so ours travels under another name.
const SEARCH: (&str, &str) = ("web_search", "web_search_tool");

pub struct Hosted {
    provider: Provider,
    adapter: AdapterKind,
    client: Client,
    base: Url,
    key: SecretString,
    name: String,
}

impl Hosted {
    pub fn connect(provider: Provider, name: &str, setup: &Setup<'_>, stall: Duration) -> Result<Self, ModelError> {
        let adapter = match provider {
            Provider::Anthropic => AdapterKind::Anthropic,
            Provider::Gemini => AdapterKind::Gemini,
            Provider::DeepSeek => AdapterKind::DeepSeek,
            _ => AdapterKind::OpenAIResp,
        };
        let (key, base) = (http::required_key(provider, setup)?, http::api_base(provider, setup)?);
        let client = Client::builder().with_reqwest(http::client(&base, stall)?).build();
        let client = client.map_err(|error| ModelError::setup(error.to_string(), "Choose another --model."))?;
        Ok(Self { provider, adapter, client, base, key, name: name.into() })
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Completion, ModelError> {
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(self.base.as_str()),
            auth: AuthData::from_single(self.key.expose_secret()),
            model: ModelIden::new(self.adapter, self.name.clone()),
        };
        let watched = Arc::new(Mutex::new(Overheard::default()));
        let watcher = watched.clone();
        let options = self.options(attempt).with_raw_frame_fn(move |_, frame| {
            watcher.lock().unwrap_or_else(PoisonError::into_inner).take(&frame.json().unwrap_or_default());
        });
        let overheard = || std::mem::take(&mut *watched.lock().unwrap_or_else(PoisonError::into_inner));

        let response = self.client.exec_chat_stream(target, self.chat(attempt.request), Some(&options)).await;
        let mut stream = response.map_err(|error| self.explain(&error, overheard()))?.stream;
        while let Some(event) = stream.next().await {
            match event.map_err(|error| self.explain(&error, overheard()))? {
                ChatStreamEvent::Chunk(chunk) => attempt.stream(&chunk.content)?,
                ChatStreamEvent::ReasoningChunk(chunk) => attempt.count(chunk.content.len())?,
                // Each of these repeats the arguments so far, and stands for about a token.
                ChatStreamEvent::ToolCallChunk(_) => attempt.count(4)?,
                ChatStreamEvent::End(end) => return self.finish(end, overheard()),
                ChatStreamEvent::Start | ChatStreamEvent::ThoughtSignatureChunk(_) | ChatStreamEvent::Heartbeat => {}
            }
        }
        Err(ModelError::unfinished())
    }

    fn options(&self, attempt: &Attempt<'_>) -> ChatOptions {
        let mut options = ChatOptions::default()
            .with_max_tokens(u32::try_from(attempt.max_output_tokens).unwrap_or(u32::MAX))
            .with_capture_content(true)
            .with_capture_tool_calls(true)
            .with_capture_usage(true)
            // For the other two this would also ask for summaries of the reasoning, which some accounts are refused.
            .with_capture_reasoning_content(matches!(self.provider, Provider::Anthropic | Provider::DeepSeek));
        if self.provider == Provider::OpenAi {
            options = options.with_extra_body(json!({ "include": ["reasoning.encrypted_content"] }));
        }
        let has_tools = !attempt.request.tools.is_empty();
        match (&attempt.request.schema, self.provider) {
            (None, _) => options,
            (Some(_), Provider::DeepSeek) => options.with_response_format(ChatResponseFormat::JsonMode),
            // Before Gemini 3, tools and a schema do not go together.
            (Some(_), Provider::Gemini) if has_tools && self.name.starts_with("gemini-2") => options,
            (Some(schema), _) => options.with_response_format(JsonSpec::new("reply", schema.clone())),
        }
    }

    fn chat(&self, request: &Request) -> ChatRequest {
        let mut messages = match self.provider {
            Provider::Anthropic | Provider::OpenAi => self.prompt_with_breakpoints(request),
            _ => vec![ChatMessage::user(joined_prompt(request))],
        };
        messages.extend(request.exchanges.iter().flat_map(replay));
        if self.provider == Provider::Anthropic && !request.exchanges.is_empty() {
            let last = messages.pop();
            messages.extend(last.map(|results| results.with_options(CacheControl::Ephemeral)));
        }
        let tools = request.tools.iter().map(|tool| {
            Tool::new(wire_name(tool.name)).with_description(tool.description).with_schema(tool.parameters.clone())
        });
        let chat = ChatRequest::new(messages).with_system(&request.system);
        if request.tools.is_empty() { chat } else { chat.with_tools(tools) }
    }

    /// Anthropic allows four breakpoints and looks back from each, so the ends of the shared prefix are enough.
    /// OpenAI matches only at a breakpoint, so every shared block has one.
    fn prompt_with_breakpoints(&self, request: &Request) -> Vec<ChatMessage> {
        let shared: Vec<&String> = request.shared.iter().filter(|block| !block.trim().is_empty()).collect();
        let is_marked = |index: usize| match shared.len().checked_sub(index + 1) {
            Some(blocks_after) => self.provider == Provider::OpenAi || index == 0 || blocks_after == 0,
            None => !request.exchanges.is_empty(),
        };
        let blocks = shared.iter().copied().chain([&request.task]).map(ChatMessage::user).enumerate();
        blocks
            .map(|(index, block)| if is_marked(index) { block.with_options(CacheControl::Ephemeral) } else { block })
            .collect()
    }

    fn finish(&self, end: StreamEnd, overheard: Overheard) -> Result<Completion, ModelError> {
        // For some providers genai reports an end even when the connection just dropped.
        let stop = end.captured_stop_reason.as_ref().ok_or_else(ModelError::unfinished)?;
        let fault = overheard.refusal.map(ModelError::Refused).or_else(|| fault_of_stop(stop.raw()));
        let mut usage = end.captured_usage.as_ref().map(usage).unwrap_or_default();
        usage.cache_read = usage.cache_read.max(overheard.cache_hits);

        let mut parts: Vec<ContentPart> = overheard.reasoning.into_iter().map(ContentPart::ThoughtSignature).collect();
        parts.extend(end.captured_content.into_iter().flatten());
        if self.provider == Provider::DeepSeek {
            parts.push(ContentPart::ReasoningContent(end.captured_reasoning_content.unwrap_or_default()));
        }
        let (mut text, mut calls) = (String::new(), Vec::new());
        for part in &mut parts {
            match part {
                ContentPart::Text(piece) => text.push_str(piece),
                ContentPart::ToolCall(call) => {
                    // Providers refuse their own malformed arguments when these come back.
                    if !call.fn_arguments.is_object() {
                        call.fn_arguments = json!({});
                    }
                    let name = if call.fn_name == SEARCH.1 { SEARCH.0 } else { &call.fn_name };
                    calls.push(ToolCall {
                        id: call.call_id.clone(),
                        name: name.into(),
                        arguments: call.fn_arguments.clone(),
                    });
                }
                _ => {}
            }
        }
        // Anthropic refuses a blank text block.
        parts.retain(|part| !matches!(part, ContentPart::Text(text) if text.trim().is_empty()));
        Ok(Completion { text, calls, state: serde_json::to_value(parts).ok(), usage, fault })
    }

    fn explain(&self, error: &genai::Error, overheard: Overheard) -> ModelError {
        if let Some(refusal) = overheard.refusal {
            return ModelError::Refused(refusal);
        }
        if let Some(failure) = overheard.failure {
            return Failure::in_stream(&failure).classify(self.provider);
        }
        match error {
            genai::Error::HttpError { status, headers, body, .. } => {
                Failure::http(status.as_u16(), headers, body).classify(self.provider)
            }
            genai::Error::ChatResponse { body, .. } => Failure::in_stream(&body.to_string()).classify(self.provider),
            genai::Error::WebStream { error, cause, .. } => match (error.downcast_ref(), error.downcast_ref()) {
                (Some(inner), _) => self.explain(inner, Overheard::default()),
                (_, Some(transport)) => http::transport_error(transport),
                _ => ModelError::Broken(cause.clone()),
            },
            genai::Error::StreamParse { serde_error, .. } => ModelError::Broken(serde_error.to_string()),
            other => ModelError::Broken(other.to_string()),
        }
    }
}

fn wire_name(name: &str) -> &str {
    if name == SEARCH.0 { SEARCH.1 } else { name }
}

/// The model's message as it sent it, reasoning included, and then the results.
fn replay(exchange: &Exchange) -> [ChatMessage; 2] {
    let calls = exchange.asked.calls.iter().map(|call| genai::chat::ToolCall {
        call_id: call.id.clone(),
        fn_name: wire_name(&call.name).into(),
        fn_arguments: call.arguments.clone(),
        thought_signatures: None,
    });
    let results =
        calls.clone().zip(&exchange.results).map(|(call, result)| ToolResponse::from_tool_call(&call, result));
    let results: Vec<ContentPart> = results.map(ContentPart::ToolResponse).collect();
    let sent = exchange.asked.state.clone().and_then(|state| serde_json::from_value::<Vec<ContentPart>>(state).ok());
    let parts = sent.unwrap_or_else(|| calls.map(ContentPart::ToolCall).collect());
    [ChatMessage::assistant(MessageContent::from_parts(parts)), ChatMessage::tool(MessageContent::from_parts(results))]
}

fn usage(reported: &genai::chat::Usage) -> Usage {
    let count = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok()).unwrap_or_default();
    let prompt = reported.prompt_tokens_details.as_ref();
    let reasoning = reported.completion_tokens_details.as_ref().and_then(|details| details.reasoning_tokens);
    Usage {
        input: count(reported.prompt_tokens),
        cache_read: count(prompt.and_then(|details| details.cached_tokens)),
        cache_write: count(prompt.and_then(|details| details.cache_creation_tokens)),
        output: count(reported.completion_tokens.or(reasoning)),
        reported_cost: None,
    }
}

/// What the raw events say and genai leaves out.
#[derive(Default)]
struct Overheard {
    refusal: Option<String>,
    /// The error of OpenAI's `response.failed`, with its code.
    failure: Option<String>,
    /// OpenAI's encrypted reasoning.
    reasoning: Vec<String>,
    /// DeepSeek's count of cached tokens.
    cache_hits: u64,
}

impl Overheard {
    fn take(&mut self, event: &Value) {
        let text = |pointer: &str| event.pointer(pointer).and_then(Value::as_str);
        let filtered = text("/response/incomplete_details/reason").filter(|&reason| reason == "content_filter");
        let explained =
            text("/delta/stop_details/explanation").filter(|_| text("/delta/stop_reason") == Some("refusal"));
        if let Some(refusal) = text("/refusal").or(text("/promptFeedback/blockReason")).or(filtered).or(explained) {
            self.refusal = Some(refusal.into());
        }
        match text("/type") {
            Some("response.failed") => self.failure = Some(event["response"]["error"].to_string()),
            Some("response.output_item.done") => {
                self.reasoning.extend(text("/item/encrypted_content").map(String::from))
            }
            _ => {}
        }
        self.cache_hits = event["usage"]["prompt_cache_hit_tokens"].as_u64().unwrap_or(self.cache_hits);
    }
}
