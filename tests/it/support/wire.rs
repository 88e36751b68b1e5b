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
    anthropic_blocks(&match say {
        Say::Text(text) => vec![json!({ "type": "text", "text": text })],
        Say::Call { id, name, arguments } => vec![
            json!({ "type": "thinking", "thinking": "I should look.", "signature": SIGNATURE }),
            json!({ "type": "tool_use", "id": id, "name": name, "input": arguments }),
        ],
    })
}

/// Streams a message that has these content blocks.
pub fn anthropic_blocks(blocks: &[Value]) -> Vec<Value> {
    let usage = json!({ "input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1 });
    let message = json!({
        "id": format!("msg_{}", fastrand::u64(..)), "type": "message", "role": "assistant", "model": "mock",
        "content": [], "stop_reason": null, "usage": usage,
    });
    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, block) in blocks.iter().enumerate() {
        let mut start = block.clone();
        let mut deltas = Vec::new();
        for field in ["text", "thinking"] {
            if let Some(text) = block[field].as_str() {
                start[field] = "".into();
                deltas.extend(halves(text).map(|half| json!({ "type": format!("{field}_delta"), field: half })));
            }
        }
        if let Some(signature) = block.get("signature") {
            start["signature"] = "".into();
            deltas.push(json!({ "type": "signature_delta", "signature": signature }));
        }
        if let Some(input) = block.get("input") {
            start["input"] = json!({});
            deltas.extend(
                halves(&input.to_string()).map(|half| json!({ "type": "input_json_delta", "partial_json": half })),
            );
        }
        events.push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
        events.extend(
            deltas.iter().map(|delta| json!({ "type": "content_block_delta", "index": index, "delta": delta })),
        );
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let stop = if blocks.iter().any(|block| block["type"] == "tool_use") { "tool_use" } else { "end_turn" };
    events.push(json!({ "type": "message_delta", "delta": { "stop_reason": stop }, "usage": { "output_tokens": 7 } }));
    events.push(json!({ "type": "message_stop" }));
    events
}

pub fn responses(say: &Say) -> Vec<Value> {
    responses_items(&match say {
        Say::Text(text) => vec![output_message(text)],
        Say::Call { id, name, arguments } => {
            let mut call =
                json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() });
            if let Some((namespace, name)) = name.split_once('.') {
                call["namespace"] = namespace.into();
                call["name"] = name.into();
            }
            vec![json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE }), call]
        }
    })
}

pub fn output_message(text: &str) -> Value {
    let content = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
    json!({ "type": "message", "id": "msg_1", "role": "assistant", "phase": "final_answer", "content": content })
}

/// Streams a response that has these output items.
pub fn responses_items(output: &[Value]) -> Vec<Value> {
    let mut response = json!({ "id": "resp_1", "status": "in_progress", "model": "mock", "output": [] });
    let mut events = vec![json!({ "type": "response.created", "response": response })];
    for (index, item) in output.iter().enumerate() {
        let item_event = |kind: &str, item: &Value| json!({ "type": format!("response.output_item.{kind}"), "output_index": index, "item": item });
        if let Some(text) = item["content"][0]["text"].as_str() {
            let mut begun = item.clone();
            begun["content"] = json!([]);
            events.push(item_event("added", &begun));
            events.extend(halves(text).map(|delta| {
                json!({ "type": "response.output_text.delta", "item_id": item["id"], "output_index": index, "delta": delta })
            }));
        }
        events.push(item_event("done", item));
    }
    response["status"] = "completed".into();
    response["output"] = output.into();
    response["usage"] = json!({
        "input_tokens": 100, "input_tokens_details": { "cached_tokens": 40 },
        "output_tokens": 7, "output_tokens_details": { "reasoning_tokens": 2 }, "total_tokens": 107,
    });
    events.push(json!({ "type": "response.completed", "response": response }));
    events
}
