//! A whole artifact of each format, and each kind of prompt, compared with the files in `tests/snapshots/`.
//!
//! After a deliberate change, refresh the files and read their diff:
//!
//! ```sh
//! UPDATE_EXPECT=1 cargo test --test it snapshots
//! ```

use expect_test::expect_file;
use regex::Regex;
use serde_json::json;

use crate::support::sandbox::{Sandbox, THREAD_README};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, concern, tool_calls, typical};

/// Speakers who raise concerns, consult, ask and check facts, so that every part of the artifact is filled.
fn thorough(asked: &Asked) -> Answer {
    let claim = |text: &str, finding: &str, quote: &str| {
        let evidence = json!([{"source": "cache.conf", "quote": quote}]);
        json!({"claim": text, "finding": finding, "reason": "The settings say so.", "evidence": evidence})
    };
    match asked.turn.as_str() {
        "Skeptic, round 1" if asked.tool_results.is_empty() => {
            tool_calls(&[("consult", json!({"specialist": "operations-reviewer", "question": "Is LRU safe?"}))])
        }
        "Skeptic, round 2" => asked.reply(json!({"question": "How many receipts a day?"})),
        turn if turn.starts_with("Adversary") => {
            let severity = if turn.ends_with('1') { "blocker" } else { "minor" };
            asked.reply(json!({"concerns": [concern(&format!("A {severity} attack"), severity)]}))
        }
        "verifier" => asked.reply(json!({"claims": [
            claim("The cache holds 256 MB", "Supported", "maxmemory 256mb"),
            claim("The cache is durable", "Supported", "appendonly yes"),
            claim("Nothing is evicted", "Disputed", "maxmemory-policy allkeys-lru"),
        ]})),
        "moderator" if asked.prompt.contains("A blocker attack") => asked.plain(),
        _ => asked.reply(typical(asked)),
    }
}

struct Debated {
    sandbox: Sandbox,
    speakers: Speakers,
}

impl Debated {
    fn new(args: &[&str]) -> Self {
        let speakers = Speakers::start(thorough);
        let sandbox = Sandbox::new().with(&speakers);
        let mut ran = sandbox.run(args);
        if ran.code == Some(3) {
            sandbox.run(&["answer", "Q1", "Nine thousand"]).exits(0);
            ran = sandbox.run(args);
        }
        ran.exits(0);
        Self { sandbox, speakers }
    }

    fn assert_artifact(&self, name: &str) {
        assert_snapshot(&self.sandbox, &format!("artifacts/{name}.md"), &self.sandbox.artifact());
    }

    /// Takes the first request of the turn that `is_turn` picks. Of the judge's two, it takes the same one each time.
    fn assert_prompt(&self, name: &str, is_turn: impl Fn(&Asked) -> bool) {
        let requests =
            self.speakers.asked().into_iter().filter(|asked| is_turn(asked) && asked.tool_results.is_empty());
        let first = requests.min_by(|a, b| a.prompt.cmp(&b.prompt));
        let asked = first.unwrap_or_else(|| panic!("no {name} turn in {:?}", self.speakers.turns()));
        let messages = asked.body["messages"].as_array().unwrap().iter().map(|message| {
            format!("===== {} =====\n{}\n", message["role"].as_str().unwrap(), message["content"].as_str().unwrap())
        });
        assert_snapshot(&self.sandbox, &format!("prompts/{name}.txt"), &messages.collect::<String>());
    }
}

fn turn(start: &str) -> impl Fn(&Asked) -> bool {
    move |asked| asked.turn.starts_with(start)
}

fn wanting(field: &str) -> impl Fn(&Asked) -> bool {
    move |asked| asked.wants(field)
}

/// Today's date and the scratch folder are replaced, since they differ between runs.
fn assert_snapshot(sandbox: &Sandbox, name: &str, text: &str) {
    let text = text.replace(sandbox.base.to_str().unwrap(), "[scratch]");
    let text = Regex::new(r"\b20\d\d-?\d\d-?\d\d\b").unwrap().replace_all(&text, "[date]");
    expect_file![format!("{}/tests/snapshots/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(&text);
}

#[test]
fn pressure() {
    let debated = Debated::new(&["2", "--specialist", "architect", "--fact-check", "--judge"]);
    debated.assert_artifact("pressure");
    debated.assert_prompt("proponent", turn("Proponent, round 1"));
    debated.assert_prompt("specialist", turn("Architect"));
    debated.assert_prompt("skeptic", turn("Skeptic, round 1"));
    debated.assert_prompt("consultation", turn("Operations reviewer"));
    debated.assert_prompt("refinement", turn("Proponent (refined), round 1"));
    debated.assert_prompt("proponent-later", turn("Proponent, round 2"));
    debated.assert_prompt("skeptic-later", turn("Skeptic, round 2"));
    debated.assert_prompt("fact-check", turn("verifier"));
    debated.assert_prompt("judge-proposal", turn("judge"));
    debated.assert_prompt("synthesis", wanting("priority"));
    let tools = &debated.speakers.request("Skeptic, round 1").body["tools"];
    assert_snapshot(&debated.sandbox, "prompts/tools.json", &format!("{tools:#}\n"));
}

#[test]
fn red_team() {
    let debated = Debated::new(&["2", "--format", "red-team"]);
    debated.assert_artifact("red-team");
    debated.assert_prompt("framing", wanting("title"));
    debated.assert_prompt("attack", turn("Adversary, round 2"));
}

#[test]
fn versus() {
    let debated = Debated::new(&["3", "--format", "versus", "--specialist", "architect", "--fact-check", "--judge"]);
    debated.assert_artifact("versus");
    debated.assert_prompt("framing-versus", wanting("title"));
    debated.assert_prompt("testimony", turn("Architect"));
    debated.assert_prompt("opening", turn("For (opening)"));
    debated.assert_prompt("rebuttal", turn("Against (rebuttal)"));
    debated.assert_prompt("closing", turn("For (closing)"));
    debated.assert_prompt("judge-sides", turn("judge"));
    debated.assert_prompt("verdict", wanting("cruxes"));
}

#[test]
fn panel() {
    let debated = Debated::new(&["1", "--side", "Build", "--side", "Buy: pay a vendor", "--side", "Adopt"]);
    debated.assert_artifact("panel");
    debated.assert_prompt("framing-panel", wanting("title"));
    debated.assert_prompt("verdict-panel", wanting("cruxes"));
}

#[test]
fn recheck() {
    let sandbox = Debated::new(&["1"]).sandbox;
    sandbox.edit(THREAD_README, "in the cache server", "on a server of its own");
    let speakers = Speakers::agreeable();
    let rechecked = Debated { sandbox: sandbox.with(&speakers), speakers };
    rechecked.sandbox.run(&["recheck"]).exits(0);
    rechecked.assert_prompt("recheck", |_| true);
}

#[test]
fn relay() {
    let sandbox = Sandbox::new();
    let mut waiting =
        sandbox.run(&["1", "--format", "red-team", "--model", "relay", "--yes", "--json"]).exits(3).json();
    let prompt = |waiting: &serde_json::Value| sandbox.read(waiting["pending"][0]["prompt_file"].as_str().unwrap());
    let framing = Asked::from_prompt(&prompt(&waiting)).text(json!({}));
    let id = waiting["pending"][0]["id"].as_str().unwrap();
    waiting = sandbox.run_with_input(&["reply", id, "--json"], &framing).exits(3).json();
    assert_snapshot(&sandbox, "prompts/relay.txt", &prompt(&waiting));
}
