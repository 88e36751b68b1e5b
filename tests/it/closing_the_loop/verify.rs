//! `debate verify`.

use serde_json::json;

use super::*;
use crate::support::sandbox::{assert_has, assert_lacks};
use crate::support::speakers::tool_calls;

/// The proposal is revised on `main`, and a branch has `code` in its working tree.
fn branch_with(code: &str) -> Sandbox {
    let sandbox = reviewed(&careful_speakers());
    sandbox.run(&["apply", "--yes"]).exits(0);
    sandbox.commit();
    sandbox.branch("build");
    sandbox.write("queue.py", code);
    sandbox
}

fn state_of_c1(done: &Value) -> &Value {
    &done["commitments"].as_array().unwrap().iter().find(|commitment| commitment["concern"] == "C1").unwrap()["state"]
}

#[test]
fn only_a_quote_from_the_code_clears_a_broken_commitment() {
    let mut sandbox = branch_with(BAD_CODE);
    assert_eq!(state_of_c1(&sandbox.run(&["verify", "--json"]).exits(1).json()), "broken");
    for claims in [
        vec![commitment("C1", "kept", "queue.py", GOOD_CODE)],
        vec![commitment("C1", "kept", "brief", "a Redis of its own")],
        vec![commitment("C1", "kept", PLAN, "a Redis of its own")],
        vec![commitment("C1", "kept", ARTIFACT, ADOPTED_FIX)],
        vec![commitment("C1", "kept", "queue.py", BAD_CODE), commitment("C1", "broken", "queue.py", BAD_CODE)],
        vec![],
    ] {
        let speakers = speakers_with(json!({"commitments": claims}));
        sandbox = sandbox.with(&speakers);
        assert_eq!(state_of_c1(&sandbox.run(&["verify", "--json"]).exits(1).json()), "broken", "{claims:?}");
    }
    sandbox.run(&["check"]).exits(1);
    sandbox.run(&["mark", "C1", "accepted", "One server for now."]).exits(0);
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn verifying_adds_no_empty_fact_check() {
    let sandbox = branch_with(GOOD_CODE);
    sandbox.run(&["verify"]).exits(0);
    assert_has(&sandbox.read(ARTIFACT), "## Implementation");
    assert_lacks(&sandbox.read(ARTIFACT), "## Fact Check");
}

#[test]
fn an_unproven_claim_and_a_departure_only_warn() {
    let departure =
        json!({"reason": "It mails in the request.", "evidence": [{"source": "queue.py", "quote": GOOD_CODE}]});
    let speakers = speakers_with(
        json!({"commitments": [commitment("C1", "broken", "queue.py", "invented()")], "departures": [departure]}),
    );
    let sandbox = branch_with(GOOD_CODE).with(&speakers);
    sandbox.run(&["verify"]).exits(0).says("warning: C1 (blocker) is unconfirmed").says("It mails in the request.");
    assert_has(sandbox.read(ARTIFACT).split_once("## Implementation").unwrap().1, "It mails in the request.");
    sandbox.run(&["check"]).exits(0).says("warning");
}

#[test]
fn what_needs_no_call_is_said_before_any() {
    let speakers = careful_speakers();
    let sandbox = branch_with(GOOD_CODE).with(&speakers);
    sandbox.run(&["verify", "--base", "trunk"]).exits(2).says("trunk");
    assert_eq!(sandbox.run(&["verify", "--dry-run", "--json"]).exits(0).json()["turns"].as_array().unwrap().len(), 1);
    sandbox.run(&["verify", "--max-tokens", "100"]).exits(4);
    sandbox.commit();
    sandbox.run(&["verify", "--base", "HEAD"]).exits(2).says("HEAD");
    let shallow = sandbox.git_clone(&["--depth", "1", "--no-single-branch"]).with(&speakers);
    shallow.run(&["verify", "--base", "origin/main"]).exits(2).says("shallow");
    sandbox.edit(PLAN, "A worker", "Two workers");
    sandbox.run(&["verify"]).exits(2).says("debate recheck");
    assert_eq!(speakers.turns(), Vec::<String>::new());
}

#[test]
fn the_speaker_gets_the_commitments_and_a_diff_without_secrets_or_artifacts() {
    let sandbox = branch_with(GOOD_CODE);
    sandbox.write(".env", "PASSWORD=hunter2hunter2\n");
    sandbox.run(&["mark", "C2", "accepted", "Twice is harmless."]).exits(0);
    let speakers = speakers_with(json!({"commitments": []}));
    sandbox.with(&speakers).run(&["verify"]).exits(0);
    let asked = speakers.asked().pop().unwrap();
    assert_has(&asked.prompt, &format!("+{GOOD_CODE}"));
    assert_lacks(&asked.prompt, "hunter2");
    assert_lacks(&asked.prompt, "Twice is harmless.");
    assert_eq!(asked.schema["properties"]["commitments"]["items"]["properties"]["concern"]["enum"], json!(["C1"]));
}

#[test]
fn a_large_diff_is_read_through_a_tool() {
    let speakers = Speakers::start(|asked| {
        if asked.tool_results.is_empty() {
            return tool_calls(&[("diff", json!({"path": "queue.py"}))]);
        }
        asked.reply(careful(asked))
    });
    let sandbox = branch_with(GOOD_CODE).with(&speakers);
    sandbox.write("table.py", "ROWS.append('a long line of generated data')\n".repeat(3_000));
    sandbox.run(&["verify"]).exits(0);
    let asked = speakers.asked().pop().unwrap();
    assert_has(&asked.prompt, "table.py");
    assert_lacks(&asked.prompt, "ROWS.append");
    assert_has(&asked.tool_results[0], GOOD_CODE.trim());
}

#[test]
fn with_no_path_it_takes_the_debate_that_the_branch_touches() {
    let other = Speakers::agreeable();
    let sandbox = reviewed(&careful_speakers()).with(&other);
    sandbox.write("docs/logo.md", "# A new logo\n\nMake it blue.\n");
    sandbox.run(&["review", "docs/logo.md"]).exits(0);
    sandbox.commit();
    sandbox.branch("build");
    sandbox.edit("cache.conf", "256mb", "1gb");
    assert_eq!(sandbox.run(&["verify", "--json"]).exits(0).json()["artifact"], format!("./{ARTIFACT}"));
    sandbox.edit("docs/logo.md", "blue", "red");
    sandbox.run(&["verify"]).exits(2).says("docs/logo.debate.md").says(ARTIFACT);
}

#[test]
fn a_relayed_reply_ends_with_the_same_exit_code() {
    let sandbox = branch_with(BAD_CODE);
    let waiting = sandbox.run(&["verify", "--model", "relay", "--json"]).exits(3).json();
    relay(&sandbox, &waiting, &[]).exits(1).says("queue.py:1");
}
