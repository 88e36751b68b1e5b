//! `debate refresh` and `debate close`.

use super::{ACCEPTED, OPEN, debated, debated_by, revise};
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

#[test]
fn refresh_calls_no_model_and_changes_nothing_twice() {
    let speakers = Speakers::typical();
    let (sandbox, path) = debated_by(&speakers);
    let calls = speakers.turns().len();
    sandbox.run(&["refresh"]).exits(0).says("Nothing to change");
    sandbox.edit(&path, OPEN, ACCEPTED);
    assert_eq!(sandbox.run(&["refresh", "--json"]).exits(0).json()["outcome"], "revise");
    let refreshed = sandbox.artifact();
    assert_has(&refreshed, "> **Revise**: 1 major concern, with a fix ready; 1 risk accepted");
    sandbox.run(&["refresh", &path]).exits(0).says("Nothing to change");
    assert_eq!((sandbox.artifact(), speakers.turns().len()), (refreshed, calls));
}

#[test]
fn still_applies_needs_a_reason_and_covers_one_edit() {
    let (sandbox, path) = debated_by(&Speakers::agreeable());
    sandbox.run(&["refresh", "--still-applies", "early"]).exits(0).on_stderr("has not changed");
    assert_lacks(&sandbox.artifact(), "early");
    revise(&sandbox);
    sandbox.run(&["refresh"]).exits(0).on_stderr("The proposal has changed");
    sandbox.run(&["refresh", "--still-applies", " "]).exits(2).says("the reason is empty");
    sandbox.run(&["refresh", "--still-applies", &path]).exits(2).says("is a file, not a reason");
    sandbox.run(&["check"]).exits(1);
    sandbox.run(&["refresh", "--still-applies", "only wording -->\n## Run"]).exits(0);
    assert_has(&sandbox.artifact(), "as edited after round 1: only wording --> ## Run\n");
    sandbox.run(&["check"]).exits(0);
    sandbox.edit("threads/queue/README.md", "a worker mails", "two workers mail");
    sandbox.run(&["check"]).exits(1);
}

#[test]
fn refresh_follows_a_proposal_that_moved() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.write("docs/draft.md", "# Drop the cache\n\nIt is never hit.\n");
    sandbox.run(&["1", "--file", "docs/draft.md", "--output", "docs/a.debate.md"]).exits(0);
    std::fs::rename(sandbox.root.join("docs/draft.md"), sandbox.root.join("docs/0042.md")).unwrap();
    sandbox.run(&["check"]).exits(1).says("debate refresh docs/a.debate.md --file NEW_PATH");
    sandbox
        .run(&["refresh", "docs/a.debate.md", "--file", "cache.conf"])
        .exits(0)
        .on_stderr("The proposal has changed");
    sandbox.run(&["refresh", "docs/a.debate.md", "--file", "docs/0042.md"]).exits(0);
    sandbox.run(&["check"]).exits(0);
    assert_has(&sandbox.read("docs/a.debate.md"), "**Sources**: docs/0042.md\n");
}

#[test]
fn a_debate_that_another_replaced_is_closed_by_name() {
    let (sandbox, old) = debated();
    revise(&sandbox);
    let sandbox = sandbox.with(&Speakers::agreeable());
    sandbox.run(&["1", "--new"]).exits(0);
    let hint = format!("-2.md replaces this debate, run `debate close REASON {old}`");
    sandbox.run(&["check"]).exits(1).says("the proposal has changed").says(&hint).says("1 failed, 1 passed");
    sandbox.run(&["close", "Replaced"]).exits(2).says("2 open debates");
    sandbox.run(&["close", &old]).exits(2).says("debate close REASON PATH");
    sandbox.run(&["close", &old, "Replaced"]).exits(2).says("The reason comes first");
    sandbox.run(&["close", "Replaced", &old]).exits(0);
    assert_has(&sandbox.read(&old), "> - Closed: Replaced\n");
    sandbox.run(&["close", "Another reason", &old]).exits(2).says("closed already: Replaced");
    sandbox.run(&["check"]).exits(0).says("Checked 1 artifact: 1 passed. Skipped 1.");
}
