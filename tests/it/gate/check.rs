//! `debate check` with no base.

use serde_json::json;

use super::{ACCEPTED, OPEN, debated, debated_by, place_of, revise};
use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README, copy_tree};
use crate::support::speakers::{Speakers, ruling, typical};

const BY_HAND: &str = "# Debate: Queue\n\n## Proposal\n\nQueue it.\n\n## Debate\n\n### Round 1\n\n\
                       **Skeptic**: It is lossy.\n\n## Refined Proposal\n\nQueue it safely.\n";

#[test]
fn the_threshold_says_which_concerns_fail() {
    let (sandbox, path) = debated();
    sandbox.run(&["check"]).exits(1).says("Checked 1 artifact: 1 failed.").never_says("C2");
    sandbox.run(&["check", "--fail-on", "never"]).exits(0).says("warning: C1 (blocker) is open");
    sandbox.edit(&path, OPEN, ACCEPTED);
    sandbox.run(&["check"]).exits(0).says("Revise: 1 change to adopt, 1 risk accepted");
    sandbox.write("debate.toml", "fail_on = \"major\"");
    sandbox.run(&["check"]).exits(1).says("C2 (major) has a fix that is not yet adopted");
    sandbox.run(&["check", "--fail-on", "blocker"]).exits(0);
    revise(&sandbox);
    sandbox.run(&["check", "--fail-on", "never"]).exits(1).says("the proposal has changed");
}

#[test]
fn json_and_annotations_name_the_line_and_the_next_step() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, "### C1: The cache can drop", "### C1: The cache can drop 5% of");
    let sandbox = sandbox.in_git();
    let line = sandbox.read(&path).lines().position(|line| line.starts_with("### C1")).unwrap() + 1;
    let report = sandbox.run(&["check", "--json"]).exits(1).json();
    assert_eq!([&report["passed"], &report["checked"], &report["failed"]], [&json!(false), &json!(1), &json!(1)]);
    let (artifact, finding) = (&report["artifacts"][0], &report["artifacts"][0]["findings"][0]);
    assert_eq!([&artifact["outcome"], &artifact["concerns"][1]["status"]], ["rework", "addressed"]);
    assert_eq!([&finding["path"], &finding["line"], &finding["rule"]], [&json!(path), &json!(line), &json!("concern")]);
    sandbox.run(&["check", "--github", "-C", "threads/queue"]).exits(1).says(&format!(
        "::error file={path},line={line},title=debate check::C1 (blocker) is open: The cache can drop 5%25 of queued receipts%0ARevise"
    ));
}

#[test]
fn a_damaged_artifact_fails_with_a_next_step() {
    let (sandbox, path) = debated();
    let whole = sandbox.read(&path);
    let (first, second) = (whole.find("### C1").unwrap(), whole.find("### C2").unwrap());
    let cases = [
        (format!("{}{}", &whole[..first], &whole[second..]), "C1 is missing from the ledger"),
        (whole.replacen(OPEN, "- **Status**: accepted", 1), "C1 is marked accepted with no reason"),
        (whole.replacen("**Severity**: blocker", "**Severity**: minor", 1), "downgraded from blocker with no reason"),
        (whole.replacen("## Run", "<<<<<<< HEAD\n\n## Run", 1), "a merge conflict marker"),
        (whole[..whole.find("## Concerns").unwrap()].to_owned(), "the closing comment is missing"),
        (String::new(), "this is not a debate artifact"),
        ("\0\0\0".to_owned(), "is not a text file"),
    ];
    for (text, message) in cases {
        sandbox.write(&path, text);
        sandbox.run(&["check", "--fail-on", "never"]).exits(1).says(message).says("\n  next: ");
    }
}

#[test]
fn a_waiting_question_and_an_unfinished_debate_fail() {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "Skeptic, round 1" => asked.reply(json!({"question": "How many receipts a day?"})),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(3);
    let path = sandbox.artifact_path();
    let waits = format!("{}error: Q1 waits for an answer: How many", place_of(&sandbox, &path, "### Q1"));
    sandbox.run(&["check"]).exits(1).says(&waits).says(&format!("debate answer Q1 TEXT --artifact {path}"));
    sandbox.run(&["answer", "Q1", "Ten", "--artifact", &path]).exits(0);
    sandbox.run(&["check"]).exits(1).says("unfinished").says(&format!("debate --continue {path}"));
    sandbox.run(&["--continue", &path]).exits(0);
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn the_winner_of_a_versus_never_matters() {
    let sandbox = Sandbox::new().with(&Speakers::start(|asked| match asked.wants("winner") {
        true => asked.reply(json!({"winner": "con"})),
        false => asked.plain(),
    }));
    sandbox.run(&["1", "--format", "versus"]).exits(0);
    sandbox.run(&["check", "--fail-on", "major"]).exits(0).says("Verdict: con").never_says("warning");
}

#[test]
fn a_blocker_cannot_hide_as_a_duplicate() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, OPEN, "- **Status**: duplicate of C2");
    sandbox.run(&["check"]).exits(1).says("C2 (blocker) has a fix that is not yet adopted");
    sandbox.edit(&path, "duplicate of C2", "duplicate of C3");
    sandbox.run(&["check"]).exits(1).says("C1 (blocker) is closed with no reason, as a duplicate of C3");
    sandbox.run(&["refresh"]).exits(0);
    sandbox.run(&["check"]).exits(1).says("Write `duplicate of C3: REASON`");
    sandbox.edit(&path, "**Status**: duplicate of C3", "**Status**: duplicate of C3: the owner watches memory");
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn a_duplicate_is_settled_along_with_its_original() {
    let speakers = Speakers::start(|asked| match asked.prompt.contains("on a server of its own") {
        true => asked.reply(json!({"rulings": [ruling("C2", "resolved")]})),
        false => asked.reply(typical(asked)),
    });
    let (sandbox, path) = debated_by(&speakers);
    sandbox.edit(&path, OPEN, "- **Status**: duplicate of C2");
    revise(&sandbox);
    sandbox.run(&["recheck"]).exits(0);
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn a_quote_that_left_its_file_is_a_warning() {
    let (sandbox, path) = debated_by(&Speakers::typical());
    sandbox.edit(&path, OPEN, ACCEPTED);
    sandbox.edit("cache.conf", "port", "# Moved down a line\nport");
    sandbox.run(&["check"]).exits(0).never_says("quote");
    sandbox.edit("cache.conf", "allkeys-lru", "noeviction");
    let warning = "warning: the quote \"maxmemory-policy allkeys-lru\" is no longer in cache.conf";
    sandbox.run(&["check"]).exits(0).says(&format!("{}{warning}", place_of(&sandbox, &path, "**Evidence**")));
}

#[test]
fn ticks_and_formatting_are_no_change() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, "- [ ] Give the queue", "- [x] Give the queue");
    sandbox
        .write(&path, sandbox.read(&path).replace("1 change to adopt,", "1 change\n> to adopt,").replace('\n', "\r\n"));
    sandbox.edit(THREAD_README, "on a queue in", "on a queue\nin");
    sandbox.run(&["check", "--fail-on", "never"]).exits(0).never_says("summary");
}

#[test]
fn an_artifact_with_no_ledger_is_never_called_proceed() {
    let sandbox = Sandbox::new();
    sandbox.write("threads/queue/artifacts/debate-20260101.md", BY_HAND);
    sandbox.write("threads/queue/artifacts/20260102-debate-notes.md", "# Notes\n\nWe argued.\n");
    let ran = sandbox.run(&["check"]).exits(0).says("has no ledger").never_says("Proceed");
    ran.says("Checked 1 artifact: 1 passed, 1 warning. Skipped 1.");
    sandbox.run(&["refresh", "threads/queue/artifacts/debate-20260101.md"]).exits(2).says("debate 1 --continue");
}

#[test]
fn artifacts_are_found_anywhere_that_git_would_keep_them() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(&["check"]).exits(0).says("Checked 0 artifacts.");
    sandbox.write("docs/0042.md", "# Drop the cache\n\nIt is never hit.\n");
    sandbox.run(&["1", "--file", "docs/0042.md", "--output", "docs/0042.debate.md"]).exits(0);
    sandbox.run(&["1", "--output", "notes/my queue.md"]).exits(0);
    let artifact = sandbox.read("docs/0042.debate.md");
    sandbox.write("docs/manual.md", format!("# Manual\n\n````markdown\n{artifact}````\n"));
    sandbox.write(".gitignore", "build/\n");
    sandbox.write("build/old.debate.md", "");
    sandbox.run(&["check"]).exits(0).says("Checked 2 artifacts: 2 passed.");
    sandbox.run(&["check", "docs"]).exits(0).says("Checked 1 artifact");
    sandbox.run(&["check", "build"]).exits(1).says("build/old.debate.md:1: error");
    sandbox.run(&["check", "nowhere"]).exits(2).says("Check the path.");
    revise(&sandbox);
    sandbox.run(&["check", "-C", "docs"]).exits(1).says("debate recheck '../notes/my queue.md'");
}

#[test]
fn a_hook_may_pass_any_changed_file() {
    let (sandbox, path) = debated();
    sandbox.write(".env", "KEY=1");
    sandbox.write("logo.png", [0, 159, 146, 150]);
    sandbox.run(&["check", ".env", "logo.png"]).exits(0).says("Checked 0 artifacts.");
    sandbox.run(&["check", "cache.conf"]).exits(0).says("Only its quotes were checked");
    sandbox.run(&["check", "logo.png", THREAD_README, &path]).exits(1).says("Checked 1 artifact: 1 failed.");
    sandbox.write("threads/queue/decisions/20260101-sqs.md", "# Use SQS\n\nWe use SQS.\n");
    sandbox.run(&["check", "threads/queue/decisions/20260101-sqs.md"]).exits(1).says("the proposal has changed");
}

#[test]
fn each_artifact_is_checked_in_its_own_workspace() {
    let (team, _) = debated();
    let repository = Sandbox::empty();
    copy_tree(&team.root, &repository.root.join("teams/shop"));
    repository.write("teams/shop/debate.toml", "fail_on = \"never\"");
    let repository = repository.in_git();
    repository.run(&["check"]).exits(0).says("Checked 1 artifact: 1 passed, 1 warning.");
    repository.write("teams/shop/debate.toml", "fail_on = 3");
    repository.run(&["check"]).exits(2).says("teams/shop/debate.toml:1:");
}

#[test]
fn a_thread_may_be_named_archived_or_lose_its_readme() {
    let (sandbox, _) = debated();
    sandbox.write("threads/other/README.md", PROPOSAL);
    sandbox.run(&["check", "--thread", "other"]).exits(0).says("Checked 0 artifacts.");
    sandbox.run(&["check", "--thread", "queue"]).exits(1);
    std::fs::remove_file(sandbox.root.join(THREAD_README)).unwrap();
    sandbox.run(&["check"]).exits(1).says("the proposal cannot be read");
    std::fs::create_dir(sandbox.root.join("archive")).unwrap();
    std::fs::rename(sandbox.root.join("threads/queue"), sandbox.root.join("archive/queue")).unwrap();
    sandbox.run(&["check"]).exits(0).says("Archived with its thread");
}
