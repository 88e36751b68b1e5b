//! How each HTTP provider says the same things.

use super::wire::{SIGNATURE, halves, sse};
use super::*;
use Provider::{Anthropic, DeepSeek, Gemini, Ollama, OpenAi, OpenRouter};

#[derive(Clone, Copy)]
pub struct Dialect(pub Provider);

impl Dialect {
    pub fn spec(self) -> String {
        format!("{}:mock", self.0)
    }

    /// The last event carries the stop reason, or is the one that ends the stream.
    pub fn events(self, say: &Say) -> Vec<Value> {
        match self.0 {
            Anthropic => wire::anthropic(say),
            OpenAi => wire::responses(say),
            Gemini => gemini(say),
            Ollama => ollama(say),
            _ => self.chat_completions(say),
        }
    }

    /// A stream that closes after these events.
    pub fn unfinished(self, events: &[Value]) -> Answer {
        match self.0 {
            Ollama => Answer::new(
                200,
                "application/x-ndjson",
                events.iter().map(|event| format!("{event}\n")).collect::<String>(),
            ),
            _ => Answer::new(200, "text/event-stream", sse(events)),
        }
    }

    pub fn finished(self, events: &[Value]) -> Answer {
        match self.0 {
            Anthropic | OpenAi | Gemini | Ollama => self.unfinished(events),
            _ => self.unfinished(events).then(Piece::Bytes(b"data: [DONE]\n\n".into())),
        }
    }

    pub fn says(self, text: &str) -> Answer {
        self.finished(&self.events(&Say::text(text)))
    }

    /// Some text, and no end.
    pub fn opening(self, text: &str) -> Vec<Value> {
        let mut events = self.events(&Say::text(text));
        events.pop();
        events
    }

    fn stops(self, reason: &str) -> Answer {
        let mut events = self.events(&Say::text("The first half"));
        let last = events.len() - 1;
        match self.0 {
            Anthropic => events[last - 1]["delta"]["stop_reason"] = reason.into(),
            OpenAi => {
                events[last]["type"] = "response.incomplete".into();
                events[last]["response"]["status"] = "incomplete".into();
                events[last]["response"]["incomplete_details"] = json!({ "reason": reason });
            }
            Gemini => events[last]["candidates"][0]["finishReason"] = reason.into(),
            Ollama => events[last]["done_reason"] = reason.into(),
            _ => events[last]["choices"][0]["finish_reason"] = reason.into(),
        }
        self.finished(&events)
    }

    pub fn stops_for_length(self) -> Answer {
        self.stops(match self.0 {
            Anthropic => "max_tokens",
            OpenAi => "max_output_tokens",
            Gemini => "MAX_TOKENS",
            _ => "length",
        })
    }

    pub fn refuses(self) -> Answer {
        self.stops(match self.0 {
            Anthropic => "refusal",
            Gemini => "SAFETY",
            _ => "content_filter",
        })
    }

    fn error_body(self, status: u16, code: &str, message: &str) -> Value {
        match self.0 {
            Anthropic => json!({ "type": "error", "error": { "type": code, "message": message } }),
            Gemini => json!({ "error": { "code": status, "message": message, "details": [{ "reason": code }] } }),
            OpenRouter => json!({ "error": { "code": status, "message": message } }),
            Ollama => json!({ "error": message }),
            _ => json!({ "error": { "message": message, "type": code, "param": null, "code": code } }),
        }
    }

    pub fn error(self, status: u16, code: &str, message: &str) -> Answer {
        Answer::json(status, &self.error_body(status, code, message))
    }

    pub fn fails_midway(self) -> Answer {
        let mut events = self.opening("The first half");
        events.push(match self.0 {
            OpenAi => {
                let error = json!({ "code": "server_error", "message": "Overloaded" });
                let response = json!({ "id": "resp_1", "status": "failed", "model": "mock", "error": error });
                json!({ "type": "response.failed", "response": response })
            }
            _ => self.error_body(503, "overloaded_error", "Overloaded"),
        });
        self.finished(&events)
    }

    /// It asks for a wait of 50 ms.
    pub fn rate_limited(self) -> Answer {
        match self.0 {
            Gemini => gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"),
            _ => self.error(429, "rate_limit_error", "Too many requests").header("retry-after", "0.05"),
        }
    }

    pub fn out_of_quota(self) -> Answer {
        match self.0 {
            Anthropic => self.error(429, "rate_limit_error", "This workspace has reached its monthly cap"),
            Gemini => gemini_quota("GenerateRequestsPerDayPerProjectPerModel"),
            DeepSeek | OpenRouter => self.error(402, "unknown_error", "No funds"),
            Ollama => self.error(429, "", "you have reached your weekly usage limit"),
            _ => self.error(429, "insufficient_quota", "You exceeded your current quota"),
        }
    }

    /// The answer, and the sizes that it states.
    pub fn overflows(self) -> (Answer, Option<u64>, Option<u64>) {
        let (message, prompt, limit) = match self.0 {
            Anthropic => ("prompt is too long: 9000 tokens > 8192 maximum", Some(9000), Some(8192)),
            Gemini => (
                "The input token count (9000) exceeds the maximum number of tokens allowed (8192).",
                Some(9000),
                Some(8192),
            ),
            OpenAi => ("Your input exceeds the context window of this model.", None, None),
            Ollama => ("the input length exceeds the context length", None, Some(32_768)),
            _ => (
                "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
                Some(9000),
                Some(8192),
            ),
        };
        (self.error(400, "invalid_request_error", message), prompt, limit)
    }

    pub fn refuses_key(self) -> Answer {
        let message = format!("Incorrect API key provided: {KEY}");
        match self.0 {
            Gemini => self.error(400, "API_KEY_INVALID", &message),
            _ => self.error(401, "authentication_error", &message),
        }
    }

    fn chat_completions(self, say: &Say) -> Vec<Value> {
        let (deltas, stop) = match say {
            Say::Text(text) => (halves(text).map(|text| json!({ "content": text })).to_vec(), "stop"),
            Say::Call { id, name, arguments } => {
                let mut deltas = match self.0 {
                    OpenRouter => [("text", "I should "), ("text", "look."), ("signature", SIGNATURE)]
                        .map(|(field, piece)| json!({ "reasoning_details": [{ "type": "reasoning.text", "index": 0, field: piece }] }))
                        .to_vec(),
                    _ => halves(SIGNATURE).map(|piece| json!({ "reasoning_content": piece })).to_vec(),
                };
                let function = json!({ "name": name, "arguments": "" });
                deltas.push(
                    json!({ "tool_calls": [{ "index": 0, "id": id, "type": "function", "function": function }] }),
                );
                deltas.extend(
                    halves(&arguments.to_string())
                        .map(|part| json!({ "tool_calls": [{ "index": 0, "function": { "arguments": part } }] })),
                );
                (deltas, "tool_calls")
            }
        };
        let mut usage = json!({ "prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107 });
        match self.0 {
            DeepSeek => usage["prompt_cache_hit_tokens"] = 40.into(),
            _ => (usage["prompt_tokens_details"], usage["cost"]) = (json!({ "cached_tokens": 40 }), 0.25.into()),
        }
        let chunks = deltas
            .into_iter()
            .map(|delta| json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] }));
        chunks
            .chain([json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": stop }], "usage": usage })])
            .collect()
    }
}

fn gemini(say: &Say) -> Vec<Value> {
    let parts = match say {
        Say::Text(text) => halves(text).map(|text| json!({ "text": text })).to_vec(),
        Say::Call { name, arguments, .. } => {
            vec![json!({ "functionCall": { "name": name, "args": arguments }, "thoughtSignature": SIGNATURE })]
        }
    };
    let usage = json!({ "promptTokenCount": 100, "cachedContentTokenCount": 40, "candidatesTokenCount": 5, "thoughtsTokenCount": 2 });
    let chunks =
        parts.into_iter().map(|part| json!({ "candidates": [{ "content": { "role": "model", "parts": [part] } }] }));
    chunks.chain([json!({ "candidates": [{ "finishReason": "STOP" }], "usageMetadata": usage })]).collect()
}

/// Gemini words both kinds of 429 alike. Only the quota's name tells them apart.
fn gemini_quota(id: &str) -> Answer {
    let details = json!([{ "violations": [{ "quotaId": id }] }, { "retryDelay": "0.05s" }]);
    let message = "You exceeded your current quota, please check your plan and billing details.";
    Answer::json(
        429,
        &json!({ "error": { "code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details } }),
    )
}

fn ollama(say: &Say) -> Vec<Value> {
    let messages = match say {
        Say::Text(text) => halves(text).map(|text| json!({ "role": "assistant", "content": text })).to_vec(),
        Say::Call { name, arguments, .. } => {
            vec![
                json!({ "role": "assistant", "content": "", "tool_calls": [{ "function": { "name": name, "arguments": arguments } }] }),
            ]
        }
    };
    let end = json!({ "done": true, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 7 });
    messages.into_iter().map(|message| json!({ "message": message, "done": false })).chain([end]).collect()
}
