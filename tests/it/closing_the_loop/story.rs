//! The whole loop in one repository.

use serde_json::json;

use super::*;
use crate::support::sandbox::{assert_has, assert_in_order};
use crate::support::speakers::ruling;

#[test]
fn from_a_review_to_code_that_keeps_the_fix() {
    let speakers = Speakers::start(|asked| {
        asked.reply(match asked.turn.as_str() {
            "Proponent, round 1" => json!({"changes": [{"concerns": ["C1"], "change": "Use another server."}]}),
            "moderator" if asked.wants("priority") => json!({"rulings": [ruling("C1", "addressed")]}),
            _ => careful(asked),
        })
    });
    let sandbox = repository(&speakers, PLAN_TEXT);
    sandbox.run(&["review", PLAN]).exits(0);
    sandbox.run(&["1", PLAN, "--no-specialists"]).exits(0);
    sandbox.run(&["check"]).exits(1).says("C1 (blocker)").says("debate apply");

    sandbox.run(&["apply", "--yes"]).exits(0).says(&format!("+Checkout puts receipts on a queue {NEW}."));
    assert_has(&speakers.asked().into_iter().find(|asked| asked.wants("edits")).unwrap().prompt, "Use another server.");
    assert_eq!(sandbox.read(PLAN), PLAN_TEXT.replace(OLD, NEW));
    let title = "# Debate: Queue receipts in their own Redis";
    assert_in_order(
        &sandbox.read(ARTIFACT),
        &[title, "evised", ADOPTED_FIX, "They get a Redis.", "Order the new server"],
    );
    assert_has(&sandbox.read(ARTIFACT), "Scripted summary");
    sandbox.run(&["check"]).exits(0);
    sandbox.commit();

    sandbox.branch("build");
    sandbox.write("queue.py", format!("import redis\n{BAD_CODE}"));
    sandbox.commit();
    sandbox.run(&["verify"]).exits(1).says("C1 (blocker) is broken").says("queue.py:2");
    assert_has(&speakers.asked().pop().unwrap().prompt, ADOPTED_FIX);
    sandbox.run(&["check"]).exits(1).says("C1");
    sandbox.run(&["check", "--base", "main"]).exits(1).says("C1");

    sandbox.write("queue.py", format!("import redis\n{GOOD_CODE}"));
    sandbox.run(&["verify"]).exits(0).says("C1 (blocker) is kept");
    sandbox.run(&["check"]).exits(0);
    sandbox.run(&["check", "--base", "main"]).exits(0);
}
