//! Debates on files and folders, in a repository that has no threads.

use serde_json::json;

use super::{ACCEPTED, OPEN};
use crate::support::sandbox::{CACHE_CONF, Ran, Sandbox, assert_has};
use crate::support::speakers::{Speakers, concern};

const TEXT: &str = "# Queue the receipts\n\nCheckout puts receipts on a queue in the cache server.\n";

/// A repository whose `main` has `document`, and what `command` then wrote: one blocker, which quotes the document.
fn committed_after(document: &'static str, command: &[&str]) -> Sandbox {
    let speakers = Speakers::start(move |asked| {
        let mut blocker = concern("The cache can drop queued receipts", "blocker");
        blocker["evidence"] = json!([{"source": document, "quote": "on a queue in the cache server"}]);
        if asked.wants("concerns") { asked.reply(json!({"concerns": [blocker]})) } else { asked.plain() }
    });
    let sandbox = Sandbox::empty().with(&speakers);
    sandbox.write(document, TEXT);
    sandbox.write("cache.conf", CACHE_CONF);
    let sandbox = sandbox.in_git();
    sandbox.run(command).exits(0);
    sandbox.commit();
    sandbox.branch("work");
    sandbox
}

fn check_against_main(sandbox: &Sandbox) -> Ran {
    sandbox.run(&["check", "--base", "main"])
}

#[test]
fn a_review_is_checked_like_any_debate_and_satisfies_require() {
    let sandbox = committed_after("docs/queue.md", &["review", "docs/queue.md"]);
    sandbox.run(&["check"]).exits(1).says("C1 (blocker) is open").says("debate apply").never_says("unfinished");
    sandbox.write("debate.toml", "require = [\"docs/*.md\"]");
    sandbox.edit("docs/queue.debate.md", OPEN, ACCEPTED);
    sandbox.edit("docs/queue.md", "Checkout", "The shop");
    check_against_main(&sandbox).exits(1).says("the proposal has changed");
    sandbox.run(&["refresh", "docs/queue.md", "--still-applies", "only a name"]).exits(0);
    check_against_main(&sandbox).exits(0).says("1 passed");
}

#[test]
fn a_folders_debate_is_selected_when_it_gains_or_loses_a_document() {
    let sandbox = committed_after("changes/queue/proposal.md", &["1", "changes/queue"]);
    sandbox.write("changes/queue/diagram.svg", "<svg/>");
    check_against_main(&sandbox).exits(0).says("Checked 0 artifacts");
    sandbox.write("changes/queue/design.md", "# Design\n\nOne list for each shop.\n");
    check_against_main(&sandbox).exits(1).says("the proposal has changed");
    sandbox.run(&["check", "changes/queue/design.md"]).exits(1).says("the proposal has changed");
    sandbox.run(&["refresh", "changes/queue", "--still-applies", "only detail"]).exits(0);
    sandbox.commit();
    sandbox.git(&["rm", "changes/queue/design.md"]);
    sandbox.run(&["check", "--base", "HEAD"]).exits(1).says("the proposal has changed");
}

#[test]
fn every_command_follows_a_proposal_that_moved_with_its_artifact() {
    for (document, named, moved) in
        [("old/queue.md", "old/queue.md", "new/queue.md"), ("old/queue/proposal.md", "old/queue", "new/queue")]
    {
        let sandbox = committed_after(document, &["1", named]);
        sandbox.git(&["mv", "old", "new"]);
        let annotation = format!("::error file={},line=3,", document.replace("old", "new"));
        let ran = sandbox.run(&["check", "--base", "main", "--github"]).exits(1).says(&annotation);
        ran.never_says("cannot be read").never_says("::warning");
        sandbox.run(&["check", moved]).exits(1).says("C1 (blocker) is open");

        sandbox.write("other.debate.md", "");
        let comment = sandbox.run(&["pr", "comment", moved, "--dry-run", "--base", "main"]).exits(0).stdout;
        assert_has(&comment, "Checked 1 artifact");
        assert_has(&comment, "Moved from `old/queue");

        // Once the new place is on record, another file in the old place is not taken for the proposal.
        sandbox.run(&["refresh", moved]).exits(0);
        sandbox.write(document, "# Something else\n\nA new idea.\n");
        sandbox.run(&["check", moved]).exits(1).never_says("has changed").never_says("warning");
        sandbox.run(&["close", "We buy a service", moved]).exits(0);
        sandbox.run(&["check", moved]).exits(0).says("Skipped 1");
    }
}

#[test]
fn close_does_not_guess_between_a_proposals_debates() {
    let sandbox = committed_after("docs/queue.md", &["1", "docs/queue.md"]);
    sandbox.run(&["1", "docs/queue.md", "--new"]).exits(0);
    sandbox.run(&["check"]).exits(1).says("queue-2.debate.md replaces this debate");
    sandbox.run(&["close", "Replaced", "docs/queue.md"]).exits(2).says("2 open debates");
    sandbox.run(&["close", "Replaced", "docs/queue.debate.md"]).exits(0);
    sandbox.run(&["close", "Dropped", "docs/queue.md"]).exits(0).says("Closed ./docs/queue-2.debate.md");
}

#[test]
fn a_malformed_artifact_is_selected_when_its_proposal_changes() {
    for (artifact, document) in [("a/x.debate.md", "a/x.rst"), ("b/debate-20260101.md", "b/design.md")] {
        let sandbox = Sandbox::empty();
        sandbox.write(artifact, "<<<<<<< HEAD\n");
        let sandbox = sandbox.in_git();
        sandbox.write(document, TEXT);
        check_against_main(&sandbox).exits(1).says(&format!("{artifact}:1: error"));
    }
}
