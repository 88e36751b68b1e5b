//! Streamed replies in the shapes of Anthropic's Messages API and OpenAI's Responses API.
//!
//! Each reports 100 prompt tokens, 40 of them cached, and 7 of output.
#![allow(dead_code, reason = "the unit and integration tests each use a part")]

use serde_json::{Value, json};

/// The opaque reasoning that comes with a tool call, and that must be sent back.
pub const SIGNATURE: &str = "c2lnbmVkLXJlYXNvbmluZw==";

#[derive(Debug, Clone)]
pub enum Say {
    Text(String),
    /// `name` may be `NAMESPACE.NAME`, which is how Codex's model calls an MCP tool.
    Call {
        id: String,
        name: String,
        arguments: Value,
    },
}

impl Say {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn call(id: &str, name: &str, arguments: Value) -> Self {
        Self::Call { id: id.into(), name: name.into(), arguments }
    }
}

/// A `text/event-stream` body. An event that has a `type` is named after it.
pub fn sse(events: &[Value]) -> String {
    let name = |event: &Value| event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
    events.iter().map(|event| format!("{}data: {event}\n\n", name(event))).collect()
}

pub fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

pub fn anthropic(say: &Say) -> Vec<Value> {
    let usage = json!({ "input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1 });
    let message = json!({
        "id": format!("msg_{}", fastrand::u64(..)), "type": "message", "role": "assistant", "model": "mock",
        "content": [], "stop_reason": null, "usage": usage,
    });
    let (blocks, stop) = match say {
        Say::Text(text) => {
            let deltas = halves(text).map(|text| json!({ "type": "text_delta", "text": text }));
            (vec![(json!({ "type": "text", "text": "" }), deltas)], "end_turn")
        }
        Say::Call { id, name, arguments } => {
            let thinking = [
                json!({ "type": "thinking_delta", "thinking": "I should look." }),
                json!({ "type": "signature_delta", "signature": SIGNATURE }),
            ];
            let input =
                halves(&arguments.to_string()).map(|part| json!({ "type": "input_json_delta", "partial_json": part }));
            let blocks = vec![
                (json!({ "type": "thinking", "thinking": "", "signature": "" }), thinking),
                (json!({ "type": "tool_use", "id": id, "name": name, "input": {} }), input),
            ];
            (blocks, "tool_use")
        }
    };
    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({ "type": "content_block_start", "index": index, "content_block": block }));
        events.extend(deltas.map(|delta| json!({ "type": "content_block_delta", "index": index, "delta": delta })));
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    events.push(json!({ "type": "message_delta", "delta": { "stop_reason": stop }, "usage": { "output_tokens": 7 } }));
    events.push(json!({ "type": "message_stop" }));
    events
}

pub fn responses(say: &Say) -> Vec<Value> {
    let item_event = |kind: &str, index: usize, item: &Value| json!({ "type": format!("response.output_item.{kind}"), "output_index": index, "item": item });
    let mut response = json!({ "id": "resp_1", "status": "in_progress", "model": "mock", "output": [] });
    let mut events = vec![json!({ "type": "response.created", "response": response })];
    let output = match say {
        Say::Text(text) => {
            let mut message = json!({ "type": "message", "id": "msg_1", "role": "assistant", "content": [] });
            events.push(item_event("added", 0, &message));
            events.extend(halves(text).map(|delta| {
                json!({ "type": "response.output_text.delta", "item_id": "msg_1", "output_index": 0, "delta": delta })
            }));
            message["content"] = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
            vec![message]
        }
        Say::Call { id, name, arguments } => {
            let mut call =
                json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() });
            if let Some((namespace, name)) = name.split_once('.') {
                (call["namespace"], call["name"]) = (namespace.into(), name.into());
            }
            vec![json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE }), call]
        }
    };
    events.extend(output.iter().enumerate().map(|(index, item)| item_event("done", index, item)));
    (response["status"], response["output"]) = ("completed".into(), output.into());
    response["usage"] = json!({
        "input_tokens": 100, "input_tokens_details": { "cached_tokens": 40 },
        "output_tokens": 7, "output_tokens_details": { "reasoning_tokens": 2 }, "total_tokens": 107,
    });
    events.push(json!({ "type": "response.completed", "response": response }));
    events
}
