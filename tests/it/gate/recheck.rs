//! `debate recheck`.

use serde_json::json;

use super::{ACCEPTED, OPEN, debated, debated_by, revise};
use crate::support::sandbox::{Sandbox, assert_has};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, concern, ruling};

#[test]
fn one_call_rules_on_what_stands_and_may_raise_more() {
    let (sandbox, path) = debated();
    let fields = json!({"rulings": [ruling("C2", "resolved")], "concerns": [concern("Nobody backs it up", "blocker")]});
    let speakers = Speakers::start(move |asked| asked.reply(fields.clone()));
    let sandbox = sandbox.with(&speakers);
    sandbox.edit(&path, OPEN, ACCEPTED);
    revise(&sandbox);
    sandbox.run(&["recheck"]).exits(0);
    let [asked] = &speakers.asked()[..] else { panic!("{:?}", speakers.turns()) };
    assert_has(&asked.prompt, "on a server of its own");
    assert_eq!(asked.schema["properties"]["rulings"]["items"]["properties"]["concern"]["enum"], json!(["C2"]));
    sandbox.run(&["check"]).exits(1).says("C4 (blocker) is open").never_says("has changed").never_says("warning");
}

#[test]
fn a_failed_recheck_leaves_the_debate_stale() {
    let (sandbox, _) = debated_by(&Speakers::agreeable());
    let sandbox = sandbox.with(&Speakers::start(|_| Answer::json(500, &json!({"error": {"message": "down"}}))));
    revise(&sandbox);
    sandbox.run(&["recheck"]).exits(4);
    sandbox.run(&["check"]).exits(1).says("the proposal has changed");
}

#[test]
fn a_relayed_recheck_counts_once_its_reply_is_in() {
    let (sandbox, _) = debated();
    revise(&sandbox);
    let waiting = sandbox.run(&["recheck", "--model", "relay", "--json"]).exits(3).json();
    sandbox.run(&["check"]).exits(1).says("the proposal has changed");
    let pending = &waiting["pending"][0];
    let asked = Asked::from_prompt(&std::fs::read_to_string(pending["prompt_file"].as_str().unwrap()).unwrap());
    let reply = asked.text(json!({"rulings": [ruling("C1", "resolved"), ruling("C2", "resolved")]}));
    sandbox.run_with_input(&["reply", pending["id"].as_str().unwrap()], &reply).exits(0).says("**Proceed**");
    sandbox.run(&["check", "--fail-on", "major"]).exits(0).never_says("warning");
}

#[test]
fn a_typed_proposal_is_rechecked_against_new_text() {
    let sandbox = Sandbox::empty().with(&Speakers::agreeable());
    sandbox.run(&["1", "--proposal", "Drop the cache.", "--output", "cache.md"]).exits(0);
    sandbox.run(&["recheck", "cache.md", "--proposal", "Halve the cache."]).exits(0);
    sandbox.run(&["check"]).exits(0).says("1 passed");
    sandbox.edit("cache.md", "Halve the cache.", "Double the cache.");
    sandbox.run(&["check"]).exits(1).says("its Inputs section");
}

#[test]
fn a_verdict_or_a_closed_debate_is_not_rechecked() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(&["--preset", "quick"]).exits(0);
    sandbox.run(&["recheck"]).exits(2).says("cannot renew a verdict");
    sandbox.run(&["close", "We chose."]).exits(0);
    sandbox.run(&["recheck"]).exits(2).says("is closed");
}
