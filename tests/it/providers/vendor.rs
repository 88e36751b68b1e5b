//! How each vendor writes a message that has reasoning in it, and how its requests are laid out.

use serde_json::{Value, json};

use crate::support::server::Answer;
use crate::support::speakers::chunk;
use crate::support::wire::{anthropic_blocks, halves, output_message, responses_items, sse};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Vendor {
    Anthropic,
    OpenAi,
    Gemini,
    DeepSeek,
    OpenRouter,
    /// Gemini's Chat Completions endpoint.
    GeminiChat,
}

pub enum Say {
    Text(String),
    /// Parallel calls, each with its name and arguments.
    Calls(Vec<(&'static str, Value)>),
}

impl Vendor {
    pub const ALL: [Self; 6] =
        [Self::Anthropic, Self::OpenAi, Self::Gemini, Self::DeepSeek, Self::OpenRouter, Self::GeminiChat];

    /// The value for `--model`, and the variable for the key.
    pub fn setup(self) -> (&'static str, &'static str) {
        match self {
            Self::Anthropic => ("anthropic", "ANTHROPIC_API_KEY"),
            Self::OpenAi => ("openai", "OPENAI_API_KEY"),
            Self::Gemini => ("gemini", "GEMINI_API_KEY"),
            Self::DeepSeek => ("deepseek", "DEEPSEEK_API_KEY"),
            Self::OpenRouter => ("openrouter", "OPENROUTER_API_KEY"),
            Self::GeminiChat => ("compatible:gemini-3.8-flash", "DEBATE_API_KEY"),
        }
    }

    /// The field of a request that holds the conversation.
    pub fn conversation_field(self) -> &'static str {
        match self {
            Self::OpenAi => "input",
            Self::Gemini => "contents",
            _ => "messages",
        }
    }

    /// The stream, and what a later request must hold in its place. `serial` makes ids and signatures unique.
    pub fn say(self, say: &Say, serial: usize) -> (Answer, Vec<Value>) {
        let (text, calls) = match say {
            Say::Text(text) => (Some(text.as_str()), &[][..]),
            Say::Calls(calls) => (None, &calls[..]),
        };
        let message = Outline { text, calls, serial };
        let stream = |events: Vec<Value>| Answer::new(200, "text/event-stream", sse(&events));
        match self {
            Self::Anthropic => {
                let blocks = message.anthropic();
                (stream(anthropic_blocks(&blocks)), vec![json!({"role": "assistant", "content": blocks})])
            }
            Self::OpenAi => (stream(responses_items(&message.openai())), message.openai()),
            Self::Gemini => {
                let parts = message.gemini();
                let events =
                    parts.iter().map(|part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]}));
                let usage = json!({"promptTokenCount": 100, "candidatesTokenCount": 7});
                let end = json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": usage});
                (stream(events.chain([end]).collect()), vec![json!({"role": "model", "parts": parts})])
            }
            _ => (chat_stream(&message.chat(self)), vec![message.chat(self)]),
        }
    }
}

struct Outline<'a> {
    text: Option<&'a str>,
    calls: &'a [(&'static str, Value)],
    serial: usize,
}

impl Outline<'_> {
    fn tag(&self, kind: &str, position: usize) -> String {
        format!("{kind}_{}_{position}", self.serial)
    }

    /// Each call follows a signed block of its own.
    fn anthropic(&self) -> Vec<Value> {
        let thinking = |position| json!({"type": "thinking", "thinking": "Let me see.", "signature": self.tag("signed", position)});
        let mut blocks = vec![json!({"type": "redacted_thinking", "data": self.tag("hidden", 0)})];
        for (position, (name, input)) in self.calls.iter().enumerate() {
            blocks.push(thinking(position));
            blocks.push(json!({"type": "tool_use", "id": self.tag("toolu", position), "name": name, "input": input}));
        }
        if let Some(text) = self.text {
            blocks.extend([thinking(0), json!({"type": "text", "text": text})]);
        }
        blocks
    }

    fn openai(&self) -> Vec<Value> {
        let reasoning = |position| json!({"type": "reasoning", "id": self.tag("rs", position), "summary": [], "encrypted_content": self.tag("signed", position)});
        let mut items = Vec::new();
        for (position, (name, arguments)) in self.calls.iter().enumerate() {
            items.push(reasoning(position));
            items.push(json!({"type": "function_call", "call_id": self.tag("call", position), "name": name, "arguments": format!("{arguments:#}")}));
        }
        if let Some(text) = self.text {
            items.extend([reasoning(0), output_message(text)]);
        }
        items
    }

    /// The signature is on the first call, or on an empty part after the text.
    fn gemini(&self) -> Vec<Value> {
        let calls = self.calls.iter().enumerate();
        let mut parts: Vec<Value> =
            calls.map(|(position, (name, args))| json!({"functionCall": {"id": self.tag("call", position), "name": name, "args": args}})).collect();
        match self.text {
            Some(text) => {
                parts.extend([json!({"text": text}), json!({"text": "", "thoughtSignature": self.tag("signed", 0)})])
            }
            None => parts[0]["thoughtSignature"] = self.tag("signed", 0).into(),
        }
        parts
    }

    fn chat(&self, vendor: Vendor) -> Value {
        let mut message = json!({"role": "assistant", "content": self.text.unwrap_or_default()});
        if self.text.is_none() {
            let calls = self.calls.iter().enumerate().map(|(position, (name, arguments))| {
                json!({"id": self.tag("call", position), "type": "function", "function": {"name": name, "arguments": format!("{arguments:#}")}})
            });
            message["tool_calls"] = calls.collect();
        }
        let signature = self.tag("signed", 0);
        let extra = json!({"google": {"thought_signature": signature}});
        match vendor {
            Vendor::DeepSeek => message["reasoning_content"] = signature.into(),
            Vendor::OpenRouter => {
                message["reasoning_details"] = json!([
                    {"type": "reasoning.text", "index": 0, "text": "Let me see.", "signature": signature},
                    {"type": "reasoning.encrypted", "index": 1, "data": self.tag("hidden", 0)},
                ]);
            }
            _ if self.text.is_some() => message["extra_content"] = extra,
            _ => message["tool_calls"][0]["extra_content"] = extra,
        }
        message
    }
}

fn chat_stream(message: &Value) -> Answer {
    let mut first = message.clone();
    let calls = first.as_object_mut().unwrap().remove("tool_calls").unwrap_or_default();
    let mut deltas = vec![first];
    for (index, call) in calls.as_array().into_iter().flatten().enumerate() {
        let [start, rest] = halves(call["function"]["arguments"].as_str().unwrap());
        let mut opening = call.clone();
        opening["index"] = index.into();
        opening["function"]["arguments"] = start.into();
        deltas.push(json!({"tool_calls": [opening]}));
        deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": rest}}]}));
    }
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 7}});
    let end = [chunk(json!({}), Some("stop")), usage.to_string(), "[DONE]".into()];
    Answer::events(deltas.into_iter().map(|delta| chunk(delta, None)).chain(end))
}
