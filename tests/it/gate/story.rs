//! A debate's whole life in a real repository.

use serde_json::json;

use super::{OPEN, debated, place_of, revise};
use crate::support::sandbox::{Sandbox, assert_has};
use crate::support::speakers::{Speakers, concern, ruling};

#[test]
fn from_a_blocker_to_a_passing_check() {
    let speakers = Speakers::start(|asked| {
        asked.reply(match asked.turn.as_str() {
            "Skeptic, round 1" => json!({"concerns": [
                concern("The cache can drop queued receipts", "blocker"),
                concern("A retry mails the receipt twice", "blocker"),
            ]}),
            "Proponent (refined), round 2" => {
                json!({"changes": [{"concerns": ["C2", "C3"], "change": "Give the queue a server of its own."}]})
            }
            _ if asked.prompt.contains("on a server of its own") => {
                json!({"rulings": [ruling("C2", "resolved"), ruling("C3", "resolved")]})
            }
            _ if asked.wants("priority") && asked.prompt.contains("Refunds share the queue") => json!({
                "rulings": [ruling("C2", "addressed"), ruling("C3", "addressed")],
                "next_steps": ["Order the server", "Move the queue"],
            }),
            _ => json!({}),
        })
    });
    let author = Sandbox::new().with(&speakers).in_git();
    let check = || author.run(&["check", "--base", "main"]);
    author.branch("queue");
    author.run(&["1"]).exits(0);
    author.commit();
    let path = author.artifact_path();
    check().exits(1).says(&format!("{}error: C1 (blocker) is open", place_of(&author, &path, "### C1")));

    let reviewer = author.git_clone(&[]);
    reviewer.edit(&path, OPEN, super::ACCEPTED);
    reviewer.edit(&path, "## Proposal", "### Refunds share the queue\n\n- Severity: blocker\n\n## Proposal");
    reviewer.commit();
    reviewer
        .run(&["check", "--base", "origin/main"])
        .exits(1)
        .says("note: C1 (blocker) went from open to accepted by hand: receipts can be resent by hand")
        .says("error: C3 (blocker) is open: Refunds share the queue");
    author.git(&["pull", "--ff-only", reviewer.root.to_str().unwrap(), "queue"]);

    author.run(&["1"]).exits(0);
    author.commit();
    assert_has(&speakers.request("Proponent, round 2").prompt, "Refunds share the queue");
    check().exits(1).says("C3 (blocker) has a fix that is not yet adopted").never_says("is open");

    revise(&author);
    author.commit();
    check().exits(1).says("the proposal has changed").says(&format!("debate recheck {path}"));

    let calls = speakers.turns().len();
    author
        .run(&["recheck", &path])
        .exits(0)
        .says("**Proceed**: no concern stands; 1 risk accepted; 2 concerns resolved");
    author.commit();
    check().exits(0).says("Checked 1 artifact: 1 passed.");

    author.edit(&path, "- [ ] Scripted next steps", "- [x] Scripted next steps");
    author.edit("threads/queue/README.md", "- [ ] Write the consumer", "- [x] Write the consumer");
    author.commit();
    check().exits(0).says("Checked 1 artifact: 1 passed.");
    author.git_clone(&[]).run(&["check"]).exits(0).says("Checked 1 artifact: 1 passed.");
    assert_eq!(speakers.turns().len(), calls + 1, "the recheck is one call, and a check is none");
}

#[test]
fn another_round_gives_a_small_diff() {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "Skeptic, round 3" => asked.reply(json!({"rulings": [ruling("C1", "resolved")]})),
        _ => asked.reply(crate::support::speakers::typical(asked)),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["2"]).exits(0);
    let path = sandbox.artifact_path();
    sandbox.edit(&path, "Words of Skeptic, round 1.", "Words of\nSkeptic,   round 1.");
    let sandbox = sandbox.in_git();
    sandbox.run(&["1"]).exits(0);

    let diff = sandbox.git(&["diff", "--unified=0"]);
    let lines = |sign: char| -> Vec<&str> { diff.lines().skip(4).filter_map(|line| line.strip_prefix(sign)).collect() };
    let may_go = |line: &&str| {
        [
            "> ",
            "- **C1**",
            OPEN,
            "<details>",
            "- **Rounds**",
            "- **Tokens**",
            "\"plan\"",
            "\"progress\"",
            "\"run\"",
            "\"blocks\"",
        ]
        .iter()
        .any(|start| line.starts_with(start) || line.is_empty())
    };
    assert!(lines('-').iter().all(may_go), "{diff}");
    assert!(lines('-').len() <= 14 && lines('+').len() <= 36, "{diff}");
    assert!(lines('+').contains(&"### Round 3") && lines('+').contains(&"- **Status**: resolved"), "{diff}");
}

#[test]
fn two_reviewers_edits_merge_and_refresh() {
    let (sandbox, path) = debated();
    let sandbox = sandbox.in_git();
    sandbox.branch("other");
    sandbox.edit(&path, "- **Status**: fix proposed", "- **Status**: resolved: the mailer drops repeats");
    sandbox.commit();
    sandbox.git(&["switch", "main"]);
    sandbox.edit(&path, OPEN, super::ACCEPTED);
    sandbox.run(&["refresh"]).exits(0).says("**Revise**");
    sandbox.commit();
    sandbox.git(&["merge", "--no-edit", "other"]);
    sandbox.run(&["check"]).exits(0).says("warning: the summary does not match the ledger");
    sandbox.run(&["refresh"]).exits(0).says("**Proceed**: no concern stands; 1 risk accepted; 2 concerns resolved");
    sandbox.run(&["check"]).exits(0).never_says("warning");
}
