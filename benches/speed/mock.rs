//! One loopback model for both programs, which notes when each request came and what it held.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::server::{Answer, Received, Server};
use crate::support::speakers::{Asked, concern, ruling, streamed};

pub const REPLY_BYTES: usize = 1500;
/// Providers cache no shorter prefix.
const SHORTEST_CACHED: usize = 4096;

pub struct Mock {
    pub server: Server,
    calls: Arc<Mutex<Vec<Call>>>,
}

struct Call {
    arrived: Instant,
    answered: Instant,
    /// The tools, then every message.
    prompt: String,
}

pub struct Traffic {
    pub calls: usize,
    pub waves: usize,
    pub bytes: usize,
    /// In a prefix that a finished request already had.
    pub cacheable: usize,
}

/// Text that differs with `seed`, so that no two replies share a prefix by accident.
pub fn filler(seed: &str, bytes: usize) -> String {
    let sentences = (1..).map(|number| format!("Point {number} of {seed} weighs the queue against its load. "));
    sentences.flat_map(String::into_bytes).take(bytes).map(char::from).collect()
}

impl Mock {
    pub fn start(latency: Duration) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = calls.clone();
        let server = Server::start(move |request: &Received| {
            let arrived = Instant::now();
            let body = request.json();
            let messages =
                body["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_str());
            let messages: String = messages.collect();
            let answer = if body["stream"] == true { ours(&Asked::from_prompt(&messages)) } else { peers(&messages) };
            let prompt = format!("{}{messages}", body.get("tools").map(Value::to_string).unwrap_or_default());
            std::thread::sleep(latency.saturating_sub(arrived.elapsed()));
            log.lock().unwrap().push(Call { arrived, answered: Instant::now(), prompt });
            answer
        });
        Self { server, calls }
    }

    /// Since it was last asked.
    pub fn traffic(&self) -> Traffic {
        let mut calls = std::mem::take(&mut *self.calls.lock().unwrap());
        calls.sort_by_key(|call| call.arrived);
        let cached = |call: &Call| {
            let shared =
                |earlier: &Call| earlier.prompt.bytes().zip(call.prompt.bytes()).take_while(|(a, b)| a == b).count();
            let finished = calls.iter().filter(|earlier| earlier.answered <= call.arrived);
            finished.map(shared).max().filter(|length| *length >= SHORTEST_CACHED).unwrap_or(0)
        };
        Traffic {
            calls: calls.len(),
            waves: 1 + calls.windows(2).filter(|pair| pair[0].answered <= pair[1].arrived).count(),
            bytes: calls.iter().map(|call| call.prompt.len()).sum(),
            cacheable: calls.iter().map(cached).sum(),
        }
    }
}

/// Each specialist and the first skeptic raise a concern, and later turns answer and rule on them.
fn ours(asked: &Asked) -> Answer {
    let first_round = asked.turn.ends_with("round 1");
    let fields = match () {
        () if asked.wants("specialists") => {
            json!({"specialists": ["architect", "security-reviewer", "operations-reviewer"]})
        }
        () if asked.wants("concerns") && first_round => {
            json!({"concerns": [concern(&format!("A flaw seen by {}", asked.turn), "major")]})
        }
        () if asked.turn.contains("refined") && first_round => {
            json!({"changes": [{"concerns": ["C1"], "change": "Give the queue its own server."}]})
        }
        () if asked.turn == "Skeptic, round 2" => json!({"rulings": [ruling("C1", "addressed"), ruling("C2", "open")]}),
        () => json!({}),
    };
    let room = REPLY_BYTES - asked.reply_text("", fields.clone()).len();
    streamed(&asked.reply_text(&filler(&asked.turn, room), fields))
}

fn peers(prompt: &str) -> Answer {
    let text = filler(&prompt.len().to_string(), REPLY_BYTES);
    let content = match prompt.rsplit_once("Output schema: `").unwrap().1 {
        schema if schema.starts_with("verdict") => json!({
            "next_action": if prompt.contains("Round: 1 of") { "continue" } else { "finalize" },
            "rationale": text, "confidence": 0.5, "focus": "load", "next_agents": ["engineer", "critic"],
            "resolved_disagreements": [], "unresolved_disagreements": [],
        }),
        schema if schema.starts_with("synthesis") => {
            json!({"integrated_answer": text, "resolved_disagreements": [], "unresolved_disagreements": []})
        }
        _ => json!({"text": text}),
    };
    let choice =
        json!({"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content.to_string()}});
    let usage = json!({"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100});
    Answer::json(
        200,
        &json!({"id": "mock", "object": "chat.completion", "model": "gpt-4o", "choices": [choice], "usage": usage}),
    )
}
