//! `debate check --base`.

use super::{ACCEPTED, OPEN, debated, revise};
use crate::support::sandbox::{Ran, Sandbox};

/// On a branch off a `main` that holds a debate with an open blocker.
fn branched() -> (Sandbox, String) {
    let (sandbox, path) = debated();
    let sandbox = sandbox.in_git();
    sandbox.branch("work");
    (sandbox, path)
}

fn check(sandbox: &Sandbox) -> Ran {
    sandbox.run(&["check", "--base", "main"])
}

#[test]
fn only_what_the_branch_touched_is_checked() {
    let (sandbox, _) = branched();
    sandbox.git(&["switch", "main"]);
    revise(&sandbox);
    sandbox.commit();
    sandbox.git(&["switch", "work"]);
    sandbox.write("threads/queue/sessions/today.md", "Talked.");
    check(&sandbox).exits(0).says("Checked 0 artifacts. No debate or proposal differs from main.");
    sandbox.edit("cache.conf", "allkeys-lru", "noeviction");
    check(&sandbox).exits(0).says("is no longer in cache.conf");
    revise(&sandbox);
    check(&sandbox).exits(1).says("the proposal has changed");
}

#[test]
fn hand_edits_are_reported_once() {
    let (sandbox, path) = branched();
    sandbox.edit(&path, OPEN, ACCEPTED);
    sandbox.edit(&path, "**Severity**: major", "**Severity**: minor: it is rare");
    for _ in 0..2 {
        check(&sandbox)
            .exits(0)
            .says("note: C1 (blocker) went from open to accepted by hand: receipts can be resent by hand")
            .says("note: C2 went from major to minor by hand: it is rare");
        sandbox.run(&["refresh"]).exits(0);
    }
    sandbox.commit();
    revise(&sandbox);
    sandbox.run(&["refresh", "--still-applies", "same design"]).exits(0);
    sandbox.run(&["check", "--base", "HEAD"]).exits(0).says("after round 1: same design").never_says("by hand");
}

#[test]
fn rewriting_the_record_does_not_get_past_the_base() {
    let (sandbox, path) = branched();
    let whole = sandbox.read(&path);
    sandbox
        .write(&path, whole.replace("**Severity**: blocker", "**Severity**: minor").replace("as blocker", "as minor"));
    check(&sandbox).exits(1).says("error: C1 went from blocker to minor by hand, with no reason");
    let (first, second) = (whole.find("### C1").unwrap(), whole.find("### C2").unwrap());
    sandbox.write(&path, format!("{}{}", &whole[..first], &whole[second..]).replace("\"C1\",", ""));
    check(&sandbox).exits(1).says("error: C1 (blocker) is missing from the ledger");
}

#[test]
fn closing_and_deleting_are_reported() {
    let (sandbox, path) = branched();
    sandbox.run(&["close", "We buy a service"]).exits(0);
    check(&sandbox).exits(0).says("The debate was closed, with C1 (blocker), C2 (major) standing: We buy a service");
    std::fs::remove_file(sandbox.root.join(&path)).unwrap();
    check(&sandbox).exits(0).says(&format!("{path}:1: warning: this branch deletes the debate, with C1 (blocker)"));
}

#[test]
fn a_renamed_thread_keeps_its_debate() {
    let (sandbox, path) = branched();
    sandbox.edit(&path, OPEN, ACCEPTED);
    std::fs::rename(sandbox.root.join("threads/queue"), sandbox.root.join("threads/reçus à part")).unwrap();
    for _ in 0..2 {
        let report = sandbox.run(&["check", "--base", "main", "--json"]).exits(0).json();
        assert_eq!(report["artifacts"][0]["changes"][0]["text"], format!("Moved from {path}"));
        assert_eq!(report["findings"], serde_json::json!([]));
        sandbox.commit();
    }
    sandbox.edit("threads/reçus à part/README.md", "a worker mails", "two workers mail");
    sandbox.run(&["check", "--base", "HEAD"]).exits(1).says("the proposal has changed");
}

#[test]
fn a_branch_cannot_ease_its_own_threshold() {
    let (sandbox, path) = branched();
    sandbox.edit(&path, "## Run", "## Ours\n\nA remark.\n\n## Run");
    sandbox.write("debate.toml", "fail_on = \"never\"");
    check(&sandbox).exits(1).says("debate.toml:1: warning: this branch eases fail_on");
    sandbox.run(&["check", "--base", "main", "--fail-on", "never"]).exits(0);
    sandbox.commit();
    sandbox.edit(&path, OPEN, ACCEPTED);
    sandbox.run(&["check", "--base", "HEAD"]).exits(0).never_says("eases");
    sandbox.write("debate.toml", "fail_on = \"major\"");
    check(&sandbox).exits(1).says("C2 (major)").never_says("eases");
}

#[test]
fn a_base_that_cannot_be_had_is_an_error_and_never_a_pass() {
    let (sandbox, _) = branched();
    sandbox.commit();
    sandbox.commit();
    let shallow = sandbox.git_clone(&["--depth=1"]);
    let check = || shallow.run(&["check", "--base", "origin/main"]);
    check().exits(2).says("fetch-depth: 0").says("git fetch --unshallow origin main:refs/remotes/origin/main");
    shallow.git(&["fetch", "--depth=1", "origin", "main:refs/remotes/origin/main"]);
    check().exits(2).says("too shallow");
    shallow.git(&["fetch", "--unshallow"]);
    check().exits(0);
    shallow.run(&["check", "--base", "main"]).exits(2).says("Use --base origin/main.");
    shallow.run(&["check", "--base=--output=x"]).exits(2).says("no commit named");
    let nowhere = shallow.base.join("tmp");
    shallow
        .env("PATH", nowhere.to_str().unwrap())
        .run(&["check", "--base", "origin/main"])
        .exits(2)
        .says("Install git");
    Sandbox::new().run(&["check", "--base", "main"]).exits(2).says("not a git repository");
}
