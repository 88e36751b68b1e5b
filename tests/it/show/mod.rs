//! `debate show`. This file has the terminal view and JSON.

mod browser;
mod debates;
mod page;

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_in_order, assert_lacks};
use crate::support::speakers::Speakers;

#[test]
fn the_terminal_gets_the_outcome_and_what_stands() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    sandbox.run(&["show"]).exits(2).says("the thread queue has no debate");
    sandbox.run(&["1"]).exits(0);
    let expected = "\
Scripted title
Rework: 1 blocker and 1 major concern, 1 of them with a fix ready; 1 concern resolved (after 1 round)
Do first: Give the queue its own server

C1  blocker  The cache can drop queued receipts
             Settled when: The queue cannot be evicted.
C2  major    A retry mails the receipt twice
             Fix: Key each mail by its order id.
";
    assert_eq!(
        sandbox.run(&["show"]).exits(0).stdout,
        format!("{expected}\nNext: `debate apply`\n./{}\n", sandbox.artifact_path())
    );
}

#[test]
fn json_ranks_the_concerns_and_takes_in_a_persons_edit() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    sandbox.run(&["1"]).exits(0);
    let path = sandbox.artifact_path();
    sandbox.edit(&path, "- **Status**: open", "- **Status**: accepted: we resend by hand");
    let ran = sandbox.run(&["show", &path, "--json"]).exits(0);
    assert_eq!(ran.events().len(), 1);
    let shown = ran.json();
    assert_eq!(
        json!(["title", "format", "outcome", "rounds", "verdict", "tokens", "cost"].map(|key| &shown[key])),
        json!(["Scripted title", "pressure", "revise", 1, null, 5500, null])
    );
    assert_eq!([0, 1, 2].map(|place| &shown["concerns"][place]["id"]), ["C2", "C1", "C3"]);
    assert_eq!(
        shown["concerns"][1],
        json!({
            "id": "C1", "rank": 2, "title": "The cache can drop queued receipts", "why": "Old keys are evicted when memory fills.",
            "severity": "blocker", "status": "accepted", "duplicate_of": null,
            "settled_when": "The queue cannot be evicted.", "changes": [], "remarks": "",
            "evidence": [{
                "kind": "file", "source": "cache.conf", "line": 3, "quote": "maxmemory-policy allkeys-lru",
                "mark": "found", "reason": null,
            }],
            "history": [
                {
                    "round": 1, "phase": "round", "actor": "the skeptic", "act": "raised", "status": null,
                    "severity": "blocker", "reason": "", "evidence": [],
                },
                {
                    "round": 1, "phase": "edit", "actor": "a person", "act": "ruled", "status": "accepted",
                    "severity": null, "reason": "we resend by hand", "evidence": [],
                },
            ],
        })
    );
}

#[test]
fn the_revised_proposal_and_the_state_of_the_code_are_shown() {
    let sandbox = debates::verified();
    let parts = [
        "Queue on its own server\nRevise: 1 broken commitment (1 blocker); 1 of 2 commitments kept",
        "The proposal was revised",
        "C1  broken: The queue is in the cache. (cache.conf:",
        "Fix: The queue has a server of its own.",
        "C2  kept",
        "Departure: It retries for ever.",
        "Next: `debate verify`",
    ];
    assert_in_order(&sandbox.run(&["show"]).exits(0).stdout, &parts);
    let parts = [
        "was revised",
        "The revised summary.",
        "Scripted title",
        "Scripted summary",
        "Order the server",
        "## Implementation",
    ];
    assert_in_order(&sandbox.artifact(), &parts);

    // Only `verify`, or accepting the risk, clears a broken commitment.
    sandbox.edit(&sandbox.artifact_path(), "C1 (broken)", "C1 (kept)");
    let shown = sandbox.run(&["show", "--json"]).exits(0).json();
    let commitment = &shown["implementation"]["commitments"][0];
    assert_eq!([&commitment["concern"], &commitment["state"]], ["C1", "broken"]);
    assert_eq!(shown["revision"]["original_title"], "Scripted title");
}

#[test]
fn a_verdict_is_shown_with_what_would_flip_it() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(&["1", "--format", "versus"]).exits(0);
    sandbox.run(&["show"]).exits(0).says("Verdict: pro: ").says("Would flip it: Scripted would flip");
    let shown = sandbox.run(&["show", "--json"]).exits(0).json();
    assert_eq!([&shown["outcome"], &shown["verdict"]["winner"]], ["pro", "pro"]);
}

#[test]
fn a_waiting_question_is_shown_with_the_way_to_answer() {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "Skeptic, round 1" => asked.reply(json!({"question": "Which receipts\u{1b}[2J matter?"})),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers).env("CLICOLOR_FORCE", "1");
    sandbox.run(&["1"]).exits(3);
    let ran = sandbox.run(&["show"]).exits(0).says("Unfinished").says("debate answer Q1 TEXT");
    assert_lacks(&ran.stdout, "\u{1b}[2J");
    assert_eq!(
        sandbox.run(&["show", "--json"]).exits(0).json()["questions"],
        json!([{"id": "Q1", "asker": "Skeptic", "round": 1, "text": "Which receipts[2J matter?", "answer": null}])
    );
}
