//! A mock that rejects what its vendor rejects: a message of the model's that comes back changed or unsigned, an
//! edit of anything before it, a call with no result, and schemas that the vendor cannot enforce.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::vendor::{Say, Vendor};
use crate::support::sandbox::Sandbox;
use crate::support::server::{Answer, Received, Server};
use crate::support::speakers::Asked;

const SCHEMA_PLACES: [&str; 4] = [
    "/output_config/format/schema",
    "/text/format/schema",
    "/generationConfig/responseJsonSchema",
    "/response_format/json_schema/schema",
];

pub struct StrictVendor {
    vendor: Vendor,
    server: Server,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    issued: Vec<Issued>,
    rejections: Vec<String>,
}

/// A message of the model's, and the request that it answered.
struct Issued {
    prefix: Value,
    items: Vec<Value>,
}

impl StrictVendor {
    /// A request whose body is longer than `context_bytes` overflows.
    pub fn start(vendor: Vendor, context_bytes: usize, script: impl Fn(&Asked) -> Say + Send + Sync + 'static) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let server = Server::start(move |request| {
            if request.body.len() > context_bytes {
                return error("prompt is too long");
            }
            let body = without_cache_marks(request.json());
            let messages = body[vendor.conversation_field()].as_array().unwrap();
            let mut state = shared.lock().unwrap();
            if let Err(why) =
                check_options(request).and_then(|()| check_history(vendor, &body, messages, &state.issued))
            {
                state.rejections.push(why.clone());
                return error(&why);
            }
            let (answer, items) = vendor.say(&script(&asked(request, messages)), state.issued.len());
            state.issued.push(Issued { prefix: prefix(&body, messages), items });
            answer
        });
        Self { vendor, server, state }
    }

    pub fn sandbox(&self) -> Sandbox {
        let (model, key) = self.vendor.setup();
        Sandbox::new().env("DEBATE_MODEL", model).env(key, "dummy-key-0123").env("DEBATE_BASE_URL", &self.server.url())
    }

    pub fn received(&self) -> Vec<Received> {
        self.server.received()
    }

    pub fn rejections(&self) -> Vec<String> {
        self.state.lock().unwrap().rejections.clone()
    }
}

fn error(message: &str) -> Answer {
    Answer::json(400, &json!({"type": "error", "error": {"type": "invalid_request_error", "message": message}}))
}

/// Breakpoints may move from one request to the next.
fn without_cache_marks(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_cache_marks).collect(),
        Value::Object(fields) => (fields.into_iter().filter(|(name, _)| name != "cache_control"))
            .map(|(name, field)| (name, without_cache_marks(field)))
            .collect(),
        other => other,
    }
}

fn prefix(body: &Value, messages: &[Value]) -> Value {
    json!([body["system"], body["instructions"], body["systemInstruction"], body["tools"], messages])
}

fn is_the_models(message: &Value) -> bool {
    ["assistant", "model"].iter().any(|role| message["role"] == *role)
        || ["reasoning", "function_call"].iter().any(|kind| message["type"] == *kind)
}

fn check_history(vendor: Vendor, body: &Value, messages: &[Value], issued: &[Issued]) -> Result<(), String> {
    let mut position = 0;
    while let Some(skipped) = messages[position..].iter().position(is_the_models) {
        position += skipped;
        let same = issued.iter().find(|issued| messages[position..].starts_with(&issued.items));
        let same = same.ok_or("a signed block was moved, altered or left out")?;
        // DeepSeek wants its reasoning back, but does not sign it.
        if vendor != Vendor::DeepSeek && same.prefix != prefix(body, &messages[..position]) {
            return Err("a signed block is bound to a different conversation".into());
        }
        position += same.items.len();
        let feedback: Value =
            messages[position..].iter().take_while(|message| !is_the_models(message)).cloned().collect();
        let mut ids = Vec::new();
        strings_at(&same.items.clone().into(), &["id", "call_id"], &mut ids);
        ids.retain(|id| id.starts_with("call_") || id.starts_with("toolu_"));
        if let Some(id) = ids.iter().find(|id| !feedback.to_string().contains(*id)) {
            return Err(format!("{id} has no result"));
        }
    }
    Ok(())
}

fn check_options(request: &Received) -> Result<(), String> {
    let body = request.json();
    if request.body.matches("\"cache_control\"").count() > 4 {
        return Err("at most 4 blocks may have cache_control".into());
    }
    if body["thinking"]["budget_tokens"].as_u64().is_some_and(|budget| Some(budget) >= body["max_tokens"].as_u64()) {
        return Err("the budget for thinking must be below the reply's".into());
    }
    if body["thinking"]["type"] == "disabled" && body["model"] == "claude-sonnet-5-5" {
        return Err("this model always thinks".into());
    }
    SCHEMA_PLACES.iter().filter_map(|place| body.pointer(place)).try_for_each(check_schema)
}

fn check_schema(schema: &Value) -> Result<(), String> {
    if schema["type"].is_array() && schema.get("enum").is_some() {
        return Err("an enum value does not match the declared type".into());
    }
    if let Some(keyword) =
        ["maxLength", "maxItems", "const", "oneOf", "allOf"].iter().find(|word| schema.get(word).is_some())
    {
        return Err(format!("{keyword} is not supported"));
    }
    let properties = schema["properties"].as_object().cloned().unwrap_or_default();
    let is_closed =
        schema["additionalProperties"] == false && schema["required"] == json!(Vec::from_iter(properties.keys()));
    if schema["type"] == "object" && !is_closed {
        return Err("an object must require all its properties and allow no others".into());
    }
    let variants = schema["anyOf"].as_array().into_iter().flatten();
    properties.values().chain(schema.get("items")).chain(variants).try_for_each(check_schema)
}

/// What the script sees, whatever the wire format.
fn asked(request: &Received, messages: &[Value]) -> Asked {
    let mut prompt = Vec::new();
    let mut tool_results = Vec::new();
    for message in messages.iter().filter(|message| !is_the_models(message)) {
        let marks = ["tool_call_id", "tool_use_id", "functionResponse", "function_call_output"];
        let is_result = marks.iter().any(|mark| message.to_string().contains(&format!("\"{mark}\"")));
        strings_at(message, &["text", "content", "output"], if is_result { &mut tool_results } else { &mut prompt });
    }
    Asked { tool_results, body: request.json(), ..Asked::from_prompt(&prompt.join("\n")) }
}

/// Collects the strings that are the values of these fields, at any depth.
fn strings_at(value: &Value, fields: &[&str], found: &mut Vec<String>) {
    for (name, field) in value.as_object().into_iter().flatten() {
        match field.as_str() {
            Some(text) if fields.contains(&name.as_str()) => found.push(text.into()),
            _ => strings_at(field, fields, found),
        }
    }
    value.as_array().into_iter().flatten().for_each(|item| strings_at(item, fields, found));
}

#[test]
fn the_mock_rejects_what_its_vendor_does() {
    let opening = json!({"role": "user", "content": "Your task."});
    let (_, items) = Vendor::Anthropic.say(&Say::Calls(vec![("read", json!({})); 2]), 0);
    let issued = [Issued { prefix: prefix(&Value::Null, std::slice::from_ref(&opening)), items: items.clone() }];
    let results = json!({"role": "user", "content": [{"tool_use_id": "toolu_0_0"}, {"tool_use_id": "toolu_0_1"}]});
    let check = |change: fn(&mut Value)| {
        let mut messages = json!([opening, items[0], results]);
        change(&mut messages);
        check_history(Vendor::Anthropic, &Value::Null, messages.as_array().unwrap(), &issued).err().unwrap_or_default()
    };
    assert_eq!(check(|_| {}), "");
    assert!(check(|messages| messages[1]["content"].as_array_mut().unwrap().swap(2, 3)).contains("moved"));
    assert!(check(|messages| messages[1]["content"][1]["signature"] = "".into()).contains("left out"));
    assert!(check(|messages| messages[0]["content"] = "Another task.".into()).contains("different conversation"));
    assert!(check(|messages| messages[2]["content"][1] = json!({})).contains("no result"));
    assert!(check_schema(&json!({"type": ["string", "null"], "enum": ["low", null]})).is_err());
}
