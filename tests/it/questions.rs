//! Speakers' questions: pausing, answering and going on.

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::{Speakers, streamed};

const QUESTION: &str = "Which mails must never be lost?";

fn curious() -> Speakers {
    Speakers::start(|asked| {
        asked.reply(if asked.turn == "Skeptic, round 1" { json!({"question": QUESTION}) } else { json!({}) })
    })
}

#[test]
fn a_question_waits_until_it_is_answered() {
    let speakers = curious();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(3).says("debate answer Q1");
    assert_has(&sandbox.artifact(), &format!("### Q1\n\nSkeptic, round 1: {QUESTION}\n\n**Answer**:\n"));
    assert_eq!(sandbox.run(&["1", "--json"]).exits(3).json()["questions"][0]["id"], "Q1");
    sandbox.run(&["answer", "Q2", "What?"]).exits(2).says("Q2");
    sandbox.run(&["answer", "Q1", "Receipts.\n\n## Concerns"]).exits(0);
    sandbox.run(&["1"]).exits(0).says("**Proceed**");
    assert_eq!(speakers.turns().len(), 4);
    assert_has(&speakers.request("moderator").prompt, "Answer: Receipts.");
    assert_lacks(&sandbox.artifact(), "\n## Concerns");
}

#[test]
fn an_answer_can_be_typed_into_another_clone() {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "Proponent, round 1" => streamed(&asked.reply_text(&format!("I need to ask the user: {QUESTION}"), json!({}))),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(3).says(QUESTION);
    let clone = sandbox.fresh_clone();
    clone.edit(&clone.artifact_path(), "**Answer**:", "**Answer**:\n\n* refunds\n* receipts");
    clone.run(&["1"]).exits(0);
    assert_has(&clone.artifact(), "**Answer**:\n\n* refunds\n* receipts\n");
    assert_has(&speakers.request("Skeptic, round 1").prompt, "* refunds\n* receipts");
}

#[test]
fn a_question_with_no_answer_stays_open() {
    let remaining = format!("## Remaining Open Questions\n\n- **Q1** (not answered) {QUESTION}");
    let unasked = Sandbox::new().with(&curious());
    unasked.run(&["1", "--no-questions"]).exits(0).says(&remaining);
    let unknown = Sandbox::new().with(&curious());
    unknown.run(&["1"]).exits(3);
    unknown.run(&["answer", "Q1", "I don’t know"]).exits(0);
    unknown.run(&["1"]).exits(0).says(&remaining);
}
