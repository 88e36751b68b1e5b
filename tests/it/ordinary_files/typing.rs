//! The ways in which people type a status, an answer or a new concern.

use serde_json::{Value, json};

use super::{OPEN, debated, edited, shown};
use crate::support::sandbox::{Sandbox, assert_has};

const ANOTHER_ROUND: [&str; 2] = ["1", "--no-questions"];

fn concern(sandbox: &Sandbox, id: &str) -> Value {
    shown(sandbox)["concerns"].as_array().unwrap().iter().find(|concern| concern["id"] == id).unwrap().clone()
}

#[test]
fn a_risk_can_be_accepted_in_many_ways() {
    let (_, sandbox) = debated();
    for typed in [
        "- **Status:** Accepted - we resend",
        "- Status: accepted, we resend",
        "* **status**: **ACCEPTED**: we resend",
        "- **Status: accepted**: we resend",
        "- **Status** accepted — we resend",
        "- Status - accepted: we resend",
        "- **Status**:accepted:we resend",
        "- **Status**:\u{a0}accepted:\u{a0}we resend",
        "- **Status**: ~~open~~ accepted: we resend",
        "- **Status**: accepted:\n  we\n  resend",
        "- **Status**: accepted:\n  - we resend",
        "Status: accepted: we resend",
    ] {
        let clone = edited(&sandbox, OPEN, typed);
        clone.run(&ANOTHER_ROUND).exits(0).says("1 risk accepted");
        assert_has(&clone.artifact(), &format!("\n{typed}\n"));
        assert_eq!(clone.artifact().matches("Accepted by a person: we resend\n").count(), 1, "{typed}");
    }
}

#[test]
fn a_concern_can_be_added_in_many_ways() {
    let (speakers, sandbox) = debated();
    for (typed, severity) in [
        ("### Refunds share it", "major"),
        ("###Refunds share it\nSee the job.", "major"),
        ("### Refunds share it\n\n- Severity: Blocker\n- Status: Open", "blocker"),
        ("### Refunds share it\n\nSee the job.\nStatus: open\nSeverity: blocker\nWhy: it is one list", "blocker"),
        ("### Refunds share it\n**Status:** open\n**Severity:** minor", "minor"),
        ("### Refunds share it (blocker)", "blocker"),
        ("### [Minor] Refunds share it", "minor"),
        ("### c4 - Refunds share it\n\n1. **Severity**: `blocker`", "blocker"),
    ] {
        let clone = edited(&sandbox, "## Proposal", &format!("{typed}\n\n## Proposal"));
        clone.run(&ANOTHER_ROUND).exits(0);
        let added = concern(&clone, "C4");
        assert_eq!((&added["severity"], &added["status"]), (&json!(severity), &json!("open")), "{typed}");
        assert_has(&speakers.request("Skeptic, round 2").prompt, "Refunds share it");
        typed.lines().skip(1).for_each(|line| assert_has(&clone.artifact(), line));
    }
}

#[test]
fn the_title_is_read_without_an_ordinary_space_after_its_hash() {
    let (_, sandbox) = debated();
    for typed in ["#Debate: ", "#\u{a0}Debate:\u{a0}"] {
        assert_eq!(shown(&edited(&sandbox, "# Debate: ", typed))["title"], shown(&sandbox)["title"], "{typed}");
    }
}

#[test]
fn an_answer_can_be_typed_in_many_ways() {
    let (speakers, sandbox) = debated();
    for typed in [
        "**Answer**: Only refunds",
        "**Answer**:Only refunds",
        "**Answer:** Only refunds",
        "**Answer: Only refunds**",
        "*Answer:* Only refunds",
        "answer: Only refunds",
        "**Answer**:\nOnly refunds",
        "**Answer**:\n\nOnly refunds",
        "Only refunds\n\n**Answer**:",
        "Only refunds",
    ] {
        let clone = edited(&sandbox, "**Answer**: Not asked.", typed);
        clone.run(&["1"]).exits(3).says("Q2 from");
        assert_has(&speakers.request("Proponent, round 2").prompt, "Answer: Only refunds\n");
        assert_has(&clone.artifact(), &format!("\n\n{typed}\n\n### Q2"));
    }
}

#[test]
fn piped_context_loses_its_terminal_colours() {
    let ran = Sandbox::new().run_with_input(&["brief", "--context", "-"], "3 tests \u{1b}[31mfailed\u{1b}[0m.");
    ran.exits(0).says("3 tests failed.");
}

#[test]
fn text_above_the_concerns_reaches_the_debaters() {
    let (speakers, sandbox) = debated();
    edited(&sandbox, "## Concerns", "## Concerns\n\nOps has seen none of these.").run(&ANOTHER_ROUND).exits(0);
    assert_has(&speakers.request("Skeptic, round 2").prompt, "Ops has seen none of these.");
}
