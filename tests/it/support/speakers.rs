//! A scripted Chat Completions model that can speak any turn, by reading the schema in its prompt.

use serde_json::{Value, json};

use super::server::{Answer, Received, Server};

/// A turn's prompt, from a request or from a relay file.
#[derive(Debug, Clone)]
pub struct Asked {
    /// Such as "Skeptic, round 1", "moderator" or "judge".
    pub turn: String,
    /// Every message, in order.
    pub prompt: String,
    /// The schema of the record.
    pub schema: Value,
    /// The results of this turn's tool calls so far.
    pub tool_results: Vec<String>,
    /// The whole reply is to be one `{prose, record}` object.
    pub as_object: bool,
    pub body: Value,
}

impl Asked {
    pub fn from_prompt(prompt: &str) -> Self {
        let turn = prompt.rsplit_once("# Your turn: ").map_or("", |(_, rest)| rest.lines().next().unwrap());
        let fence = prompt.rsplit_once("```json\n").unwrap().1.lines().next().unwrap();
        let schema: Value = serde_json::from_str(fence).unwrap();
        let as_object = schema["properties"].get("record").is_some();
        let schema = if as_object { schema["properties"]["record"].clone() } else { schema };
        Self {
            turn: turn.into(),
            prompt: prompt.into(),
            schema,
            tool_results: Vec::new(),
            as_object,
            body: Value::Null,
        }
    }

    pub fn from_request(request: &Received) -> Self {
        let body = request.json();
        let messages = |wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
            let chosen =
                body["messages"].as_array().unwrap().iter().filter(|message| wanted(message["role"].as_str().unwrap()));
            chosen.map(|message| message["content"].as_str().unwrap_or_default().to_owned()).collect()
        };
        let prompt = messages(&|role| role == "system" || role == "user").join("\n");
        Self { tool_results: messages(&|role| role == "tool"), body: body.clone(), ..Self::from_prompt(&prompt) }
    }

    pub fn wants(&self, field: &str) -> bool {
        self.schema["properties"].get(field).is_some()
    }

    /// A valid reply: `fields` over a record that raises, changes and asks nothing.
    pub fn reply_text(&self, prose: &str, fields: Value) -> String {
        let mut record = filled(&self.schema, "");
        for (name, value) in fields.as_object().into_iter().flatten() {
            record[name] = value.clone();
        }
        match self.as_object {
            true => json!({"prose": prose, "record": record}).to_string(),
            false => format!("{prose}\n\n```json\n{record:#}\n```"),
        }
    }

    /// The prose names the turn, so that tests can tell who saw what.
    pub fn text(&self, fields: Value) -> String {
        self.reply_text(&format!("Words of {}.", self.turn), fields)
    }

    pub fn reply(&self, fields: Value) -> Answer {
        streamed(&self.text(fields))
    }

    pub fn plain(&self) -> Answer {
        self.reply(json!({}))
    }
}

fn filled(schema: &Value, name: &str) -> Value {
    let items = match name {
        "sides" => 3,
        "strengths" | "next_steps" | "cruxes" | "weak_points" | "caveats" => 1,
        _ if schema["items"] == json!({"type": "string"}) => 2,
        _ => 0,
    };
    match schema["type"].as_str() {
        None | Some("null") => Value::Null,
        _ if schema.get("enum").is_some() => schema["enum"][0].clone(),
        Some("object") => schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, field)| (name.clone(), filled(field, name)))
            .collect(),
        Some("array") => (0..items).map(|_| filled(&schema["items"], name)).collect(),
        Some("boolean") => true.into(),
        Some(_) => format!("Scripted {}", name.replace('_', " ")).into(),
    }
}

/// A concern for a record, with a quote that `Sandbox::new` holds.
pub fn concern(title: &str, severity: &str) -> Value {
    json!({
        "title": title, "why": "Old keys are evicted when memory fills.", "severity": severity,
        "settled_when": "The queue cannot be evicted.",
        "evidence": [{"source": "cache.conf", "quote": "maxmemory-policy allkeys-lru"}],
    })
}

/// A ruling for a record. One that resolves has a quote from `Sandbox::new`, since a blocker needs one.
pub fn ruling(id: &str, status: &str) -> Value {
    let proof = json!({"source": "cache.conf", "quote": "maxmemory 256mb"});
    json!({
        "concern": id, "status": status, "reason": format!("It is {status}."), "duplicate_of": null, "severity": null,
        "evidence": if status == "resolved" { vec![proof] } else { Vec::new() },
    })
}

pub fn chunk(delta: Value, finish_reason: Option<&str>) -> String {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}).to_string()
}

fn ending(finish_reason: &str) -> [String; 3] {
    let usage =
        json!({"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}});
    [chunk(json!({}), Some(finish_reason)), usage.to_string(), "[DONE]".into()]
}

/// `text` as a stream of small pieces.
pub fn streamed(text: &str) -> Answer {
    let chars: Vec<char> = text.chars().collect();
    let pieces = chars.chunks(23).map(|piece| chunk(json!({"content": String::from_iter(piece)}), None));
    Answer::events(pieces.chain(ending("stop")))
}

/// Tool calls, each with its arguments split across two pieces.
pub fn tool_calls(calls: &[(&str, Value)]) -> Answer {
    let pieces = calls.iter().enumerate().flat_map(|(index, (name, arguments))| {
        let arguments = arguments.to_string();
        let (first, rest) = arguments.split_at(1);
        [
            json!({"index": index, "id": format!("call_{index}"), "type": "function", "function": {"name": name, "arguments": first}}),
            json!({"index": index, "function": {"arguments": rest}}),
        ]
    });
    Answer::events(pieces.map(|call| chunk(json!({"tool_calls": [call]}), None)).chain(ending("tool_calls")))
}

pub struct Speakers {
    server: Server,
}

impl Speakers {
    pub fn start(script: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Self {
        Self { server: Server::start(move |request| script(&Asked::from_request(request))) }
    }

    /// Nobody raises anything.
    pub fn agreeable() -> Self {
        Self::start(Asked::plain)
    }

    pub fn typical() -> Self {
        Self::start(|asked| asked.reply(typical(asked)))
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.server.url())
    }

    /// In order of arrival.
    pub fn asked(&self) -> Vec<Asked> {
        self.server.received().iter().map(Asked::from_request).collect()
    }

    pub fn turns(&self) -> Vec<String> {
        self.asked().into_iter().map(|asked| asked.turn).collect()
    }

    /// The last request for this turn.
    pub fn request(&self, turn: &str) -> Asked {
        self.asked()
            .into_iter()
            .rfind(|asked| asked.turn == turn)
            .unwrap_or_else(|| panic!("no {turn} in {:?}", self.turns()))
    }
}

/// Fields for a debate that ends with C1 (blocker) open, C2 (major) addressed and C3 (minor) resolved.
pub fn typical(asked: &Asked) -> Value {
    match asked.turn.as_str() {
        "Skeptic, round 1" => json!({"concerns": [
            concern("The cache can drop queued receipts", "blocker"),
            concern("A retry mails the receipt twice", "major"),
            concern("The worker has no owner", "minor"),
        ]}),
        "Proponent (refined), round 1" => {
            json!({"changes": [{"concerns": ["C2"], "change": "Key each mail by its order id."}]})
        }
        "moderator" if asked.wants("priority") => {
            json!({"rulings": [ruling("C2", "addressed"), ruling("C3", "resolved")], "next_steps": ["Give the queue its own server", "Key the mails"]})
        }
        _ => json!({}),
    }
}
