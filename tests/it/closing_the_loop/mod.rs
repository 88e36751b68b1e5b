//! From a debate to a revised proposal and checked code: `apply`, `mark` and `verify`.

mod apply;
mod files;
mod mark;
mod story;
#[cfg(unix)]
mod terminal;
mod verify;

use serde_json::{Value, json};

use crate::support::sandbox::{CACHE_CONF, Ran, Sandbox};
use crate::support::speakers::{Asked, Speakers, concern};

const PLAN: &str = "docs/queue.md";
const ARTIFACT: &str = "docs/queue.debate.md";
const PLAN_TEXT: &str =
    "# Queue the receipts\n\nCheckout puts receipts on a queue in the cache server.\n\nA worker mails them.\n";
const OLD: &str = "in the cache server";
const NEW: &str = "in a Redis of its own, which never evicts";
const ADOPTED_FIX: &str = "The queue has its own Redis, which never evicts.";
const BAD_CODE: &str = "queue = Redis(CACHE_URL)\n";
const GOOD_CODE: &str = "queue = Redis(QUEUE_URL)\n";

fn edit(file: &str, old: &str, new: &str) -> Value {
    json!({"file": file, "old": old, "new": new, "concerns": ["C1"]})
}

fn commitment(id: &str, state: &str, source: &str, quote: &str) -> Value {
    json!({"concern": id, "state": state, "reason": "See the line.", "evidence": [{"source": source, "quote": quote}]})
}

/// A careful model: the review finds a blocker (C1) and a major concern (C2), and the revision fixes the blocker.
fn careful(asked: &Asked) -> Value {
    if asked.wants("edits") {
        json!({"edits": [edit(PLAN, OLD, NEW)]})
    } else if asked.wants("departures") {
        let (state, line) = if asked.prompt.contains(BAD_CODE) { ("broken", BAD_CODE) } else { ("kept", GOOD_CODE) };
        let not_started = json!({"concern": "C2", "state": "not_started", "reason": "No worker yet.", "evidence": []});
        json!({"commitments": [commitment("C1", state, "queue.py", line), not_started]})
    } else if asked.turn == "reviewer" {
        let concerns =
            [concern("The cache can drop queued receipts", "blocker"), concern("A retry mails twice", "major")];
        json!({"title": "Queue receipts in the cache", "summary": "They go into the cache.", "concerns": concerns})
    } else if asked.wants("rulings") && asked.wants("summary") {
        let proof = json!([{"source": "brief", "quote": "a Redis of its own"}]);
        let ruling =
            json!({"concern": "C1", "status": "resolved", "reason": "Revised.", "evidence": proof, "fix": ADOPTED_FIX});
        json!({
            "rulings": [ruling], "title": "Queue receipts in their own Redis", "summary": "They get a Redis.",
            "next_steps": ["Order the new server"],
        })
    } else {
        json!({})
    }
}

fn careful_speakers() -> Speakers {
    Speakers::start(|asked| asked.reply(careful(asked)))
}

/// Speakers who are careful, except that they answer with `fields` when the schema has the first of them.
fn speakers_with(fields: Value) -> Speakers {
    Speakers::start(move |asked| {
        let first = fields.as_object().unwrap().keys().next().unwrap();
        asked.reply(if asked.wants(first) { fields.clone() } else { careful(asked) })
    })
}

/// A git repository with no threads, whose proposal is `text`.
fn repository(speakers: &Speakers, text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::empty().with(speakers);
    sandbox.write(PLAN, text);
    sandbox.write("cache.conf", CACHE_CONF);
    sandbox.in_git()
}

/// After one call: the review, committed.
fn reviewed(speakers: &Speakers) -> Sandbox {
    let sandbox = repository(speakers, PLAN_TEXT);
    sandbox.run(&["review", PLAN]).exits(0);
    sandbox.commit();
    sandbox
}

fn shown(sandbox: &Sandbox) -> Value {
    sandbox.run(&["show", "--json"]).exits(0).json()
}

fn status_of(sandbox: &Sandbox, id: &str) -> Value {
    shown(sandbox)["concerns"].as_array().unwrap().iter().find(|concern| concern["id"] == id).unwrap()["status"].clone()
}

/// Hands in the careful model's reply to the one pending turn of `waiting`.
fn relay(sandbox: &Sandbox, waiting: &Value, options: &[&str]) -> Ran {
    let pending = &waiting["pending"][0];
    let asked = Asked::from_prompt(&std::fs::read_to_string(pending["prompt_file"].as_str().unwrap()).unwrap());
    sandbox
        .run_with_input(&[&["reply", pending["id"].as_str().unwrap()], options].concat(), &asked.text(careful(&asked)))
}
