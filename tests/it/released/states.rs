//! A debate that the release left unfinished in the state folder resumes, and no finished turn is paid for again.

use serde_json::{Value, json};

use super::case::Case;
use crate::support::mcp::Client;
use crate::support::sandbox::assert_has;
use crate::support::speakers::{Asked, Speakers};

fn open(name: &str) -> Case {
    Case::open(&format!("states/{name}"), Speakers::typical())
}

#[track_caller]
fn assert_resumed(case: &Case, artifact: &str) {
    case.assert_turns_kept(artifact);
    assert_has(artifact, "Released summary");
    assert!(!case.speakers.asked().iter().any(|asked| asked.wants("title")), "the framing was paid for again");
}

#[test]
fn a_run_killed_after_a_tool_call_resumes() {
    let case = open("mid-turn");
    let done = case.resume(&["--json"]).exits(0).json();
    assert_eq!(done["debate_id"], case.facts["session"]["id"]);
    assert_eq!(done["rounds"], 1);
    assert_resumed(&case, &case.sandbox.artifact());
}

#[test]
fn a_turn_that_reached_only_the_journal_is_saved_and_not_asked_for_again() {
    let case = open("journaled-turn");
    case.resume(&[]).exits(0);
    assert_resumed(&case, &case.sandbox.artifact());
    assert_has(&case.artifact(), "The queue shares a server");
}

#[test]
fn a_draft_resumes() {
    let case = open("draft");
    assert_resumed(&case, &case.resume(&[]).exits(0).stdout);
}

#[test]
fn a_draft_can_be_given_a_file() {
    let case = open("draft");
    case.resume(&["--output", "api.debate.md"]).exits(0);
    assert_resumed(&case, &case.sandbox.read("api.debate.md"));
}

#[test]
fn the_reply_to_a_released_prompt_file_is_accepted() {
    let case = open("relay");
    let reply = |id: &Value, text: &str| case.sandbox.run_with_input(&["reply", id.as_str().unwrap(), "--json"], text);
    let mut ran = reply(&case.facts["pending"], case.facts["reply"].as_str().unwrap()).exits(3);
    for _ in 0..10 {
        if ran.code != Some(3) {
            break;
        }
        let turn = ran.json()["pending"][0].take();
        let asked = Asked::from_prompt(&case.sandbox.read(turn["prompt_file"].as_str().unwrap()));
        ran = reply(&turn["id"], &asked.text(json!({})));
    }
    assert_eq!(ran.exits(0).json()["outcome"], "rework");
    assert_resumed(&case, &case.sandbox.artifact());
    assert_has(&case.artifact(), "Released words of Skeptic, round 1.");
}

#[test]
fn a_pending_relay_turn_keeps_its_id() {
    let case = open("relay");
    assert_eq!(case.resume(&["--json"]).exits(3).json()["pending"][0]["id"], case.facts["pending"]);
}

#[test]
fn an_unconfirmed_framing_is_offered_again() {
    let case = open("unconfirmed");
    let waiting = case.resume(&["--json"]).exits(3).json();
    assert_eq!(waiting["confirm"]["id"], case.facts["pending"]);
    assert_eq!(waiting["confirm"]["title"], "Released title");
    assert!(case.speakers.turns().is_empty());
}

#[test]
fn an_unconfirmed_framing_can_be_confirmed() {
    let case = open("unconfirmed");
    case.sandbox.run_with_input(&["reply", case.facts["pending"].as_str().unwrap()], "yes").exits(0);
    assert_resumed(&case, &case.sandbox.artifact());
}

#[test]
fn an_mcp_debate_continues_with_its_next_round() {
    let case = open("mcp-held");
    let debate = json!({"debate_id": case.facts["session"]["id"]});
    let mut client = Client::start(&case.sandbox, &[]);
    assert_eq!(client.poll("debate_round", debate.clone(), "ready")["rounds_done"], 2);
    assert_eq!(client.poll("debate_verdict", debate, "done")["outcome"], "rework");
    assert_resumed(&case, &case.sandbox.artifact());
}

#[test]
fn an_mcp_debate_can_be_finished_from_the_command_line() {
    let case = open("mcp-held");
    assert_eq!(case.resume(&["--json"]).exits(0).json()["rounds"], 2);
    assert_resumed(&case, &case.sandbox.artifact());
}
