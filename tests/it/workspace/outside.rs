//! Proposals and context that are not in a thread: typed text, outside files, and files that move.

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

const PLAN: &str = "# Drop the cache\n\nIt is never hit.\n";

fn last_prompt(speakers: &Speakers) -> String {
    speakers.asked().pop().unwrap().prompt
}

#[test]
fn typed_text_reaches_the_model_unchanged_and_only_its_copy_is_redacted() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::empty().with(&speakers);
    let home = sandbox.base.join("home");
    let text = format!("Move {}/db to /home/bob/db using sk-learn-compatible-estimators.", home.display());
    let command = ["1", "--proposal", &text, "--output", "move.md"];
    sandbox.run(&command).exits(0);
    assert_has(&speakers.request("Skeptic, round 1").prompt, &text);

    let artifact = sandbox.read("move.md");
    assert_has(&artifact, "Move ~/db to /home/bob/db using sk-learn-compatible-estimators.");
    assert_lacks(&artifact, &home.display().to_string());
    sandbox.run(&["check"]).exits(0).says("1 passed");
    sandbox.run(&command).exits(0);
    assert_has(&speakers.request("Skeptic, round 2").prompt, &text);
}

#[test]
fn a_recheck_says_that_it_has_only_the_copy_of_an_outside_file() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::empty().with(&speakers);
    sandbox.write("../home/plan.md", PLAN);
    sandbox.run(&["1", "--file", "../home/plan.md", "--output", "plan.debate.md"]).exits(0);
    sandbox.write("../home/plan.md", PLAN.replace("never", "rarely"));

    sandbox.run(&["recheck", "plan.debate.md"]).exits(0).on_stderr("the artifact's copy of plan.md");
    assert_has(&last_prompt(&speakers), "never hit");
    sandbox.run(&["recheck", "plan.debate.md", "--file", "../home/plan.md"]).exits(0);
    assert_has(&last_prompt(&speakers), "rarely hit");
}

#[test]
fn a_proposal_that_moves_with_its_artifact_is_still_checked() {
    let sandbox = Sandbox::empty().with(&Speakers::agreeable());
    sandbox.write("docs/plan.md", PLAN);
    sandbox.run(&["1", "--file", "docs/plan.md", "--output", "docs/plan.debate.md"]).exits(0);
    let rename = |from: &str, to: &str| std::fs::rename(sandbox.root.join(from), sandbox.root.join(to)).unwrap();
    rename("docs", "design");
    sandbox.run(&["check"]).exits(0).says("1 passed");

    rename("design/plan.md", "design/cache.md");
    rename("design/plan.debate.md", "design/cache.debate.md");
    sandbox.run(&["check"]).exits(0).says("1 passed");
    sandbox.edit("design/cache.md", "never", "rarely");
    sandbox.run(&["check", "design/cache.md"]).exits(1).says("has changed");
}

#[test]
fn a_new_debate_is_told_the_projects_rules_and_the_risks_already_accepted() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    sandbox.edit(&sandbox.artifact_path(), "- **Status**: open", "- **Status**: accepted: we resend by hand");
    sandbox.write("AGENTS.md", "No new services.");
    assert_lacks(&sandbox.run(&["check", "--fail-on", "never"]).exits(0).stdout, "has changed");

    sandbox.run(&["1", "--new"]).exits(0);
    for told in ["(accepted because: we resend by hand)", "- AGENTS.md"] {
        assert_has(&last_prompt(&speakers), told);
    }
}
