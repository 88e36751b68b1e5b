//! The results of `debate verify` in the check and the comment.

use serde_json::{Value, json};

use super::{OPEN, debated};
use crate::support::sandbox::{Ran, Sandbox, assert_has};
use crate::support::speakers::Speakers;

const REJECTED: &str = "queue = connect(CACHE_SERVER)";
const AGREED: &str = "queue = connect(QUEUE_SERVER)";

/// A branch off a `main` whose debate passes: C1 (blocker) is resolved, and C2 (major) has a fix.
fn building() -> (Sandbox, String) {
    let (sandbox, path) = debated();
    sandbox.edit(&path, OPEN, "- **Status**: resolved: the queue gets its own server");
    sandbox.run(&["refresh"]).exits(0);
    let sandbox = sandbox.in_git();
    sandbox.branch("work");
    (sandbox, path)
}

fn result(concern: &str, state: &str, quote: &str) -> Value {
    let evidence = json!([{"source": "worker.py", "quote": quote}]);
    json!({"concern": concern, "state": state, "reason": format!("It looks {state}."), "evidence": evidence})
}

/// Writes `code`, and runs `verify` with a verifier that gives this record.
fn verify(sandbox: &Sandbox, code: &str, record: Value) {
    sandbox.write("worker.py", format!("import redis\n{code}\n"));
    let verifier = Speakers::start(move |asked| asked.reply(record.clone()));
    let output = sandbox.command(&["verify", "--base", "main"]).env("DEBATE_BASE_URL", verifier.url()).output();
    let ran = Ran::from(output.unwrap());
    assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.stderr);
}

fn verify_c1(sandbox: &Sandbox, code: &str, state: &str) {
    verify(sandbox, code, json!({"commitments": [result("C1", state, code), result("C2", "not_started", code)]}));
}

fn check(sandbox: &Sandbox) -> Ran {
    sandbox.run(&["check", "--base", "main"])
}

#[test]
fn a_broken_commitment_fails_until_it_is_verified_again() {
    let (sandbox, _) = building();
    verify_c1(&sandbox, REJECTED, "broken");
    sandbox.commit();
    check(&sandbox).exits(1).says("error: C1 (blocker) is broken by the code at worker.py:2").says("debate verify");
    sandbox.run(&["check", "--github"]).exits(1).says("::error file=worker.py,line=2,");
    sandbox.run(&["check", "--fail-on", "never"]).exits(0).says("warning: C1 (blocker) is broken");
    let comment = sandbox.run(&["pr", "comment", "--dry-run"]).exits(0).stdout;
    assert_has(&comment, "**Implementation**\n\n- C1 (blocker) **broken**: The cache can drop queued receipts");
    assert_has(&comment, "- C2 (major) **not started**");

    sandbox.write("worker.py", AGREED);
    check(&sandbox).exits(1).says("C1 (blocker) is broken by the code: It looks broken.");
    verify_c1(&sandbox, AGREED, "kept");
    check(&sandbox).exits(0).says("note: C1 (blocker) was broken in the code, and that result is now kept");

    sandbox.commit();
    sandbox.write("worker.py", REJECTED);
    let warning = format!("warning: C1 (blocker) was kept, but the quote \"{AGREED}\" is no longer in worker.py");
    sandbox.run(&["check", "--base", "HEAD"]).exits(0).says(&warning);
}

#[test]
fn accepting_the_risk_clears_a_broken_commitment() {
    let (sandbox, path) = building();
    verify_c1(&sandbox, REJECTED, "broken");
    sandbox.commit();
    sandbox.run(&["mark", "C1", "accepted", "we can resend", &path]).exits(0);
    check(&sandbox).exits(0).says("went from resolved to accepted by hand").never_says("is broken");
}

#[test]
fn departures_unconfirmed_results_and_lesser_concerns_only_warn() {
    let (sandbox, _) = building();
    let departure = json!({"reason": "It polls.", "evidence": [{"source": "worker.py", "quote": REJECTED}]});
    let results = [result("C1", "broken", "no such line of code"), result("C2", "broken", REJECTED)];
    verify(&sandbox, REJECTED, json!({"commitments": results, "departures": [departure]}));
    let ran = check(&sandbox).exits(0).says("warning: C1 (blocker) is unconfirmed");
    ran.says("warning: C2 (major) is broken").says("warning: the code departs from the proposal at worker.py:2");
    sandbox.run(&["check", "--fail-on", "major"]).exits(1).says("error: C2 (major) is broken");
}

#[test]
fn no_hand_edit_clears_a_broken_result() {
    let (sandbox, path) = building();
    let unverified = sandbox.read(&path);
    verify_c1(&sandbox, REJECTED, "broken");
    sandbox.commit();
    let verified = sandbox.read(&path);
    let section = verified.find("## Implementation").unwrap()..verified.find("## Run").unwrap();

    for edited in [verified.replace(&verified[section], ""), verified.replace("C1 (broken)", "C1 (kept)")] {
        sandbox.write(&path, edited);
        sandbox.run(&["check"]).exits(1).says("C1 (blocker) is broken");
    }
    // These also change the closing comment, so only the history shows them.
    for edited in [verified.replace("broken", "kept"), unverified] {
        sandbox.write(&path, edited);
        sandbox.commit();
        sandbox.write("threads/queue/README.md", sandbox.read("threads/queue/README.md") + "\n");
        check(&sandbox).exits(1).says("changed by hand");
        sandbox.git(&["reset", "--soft", "HEAD~"]);
        sandbox.run(&["check", "--base", "HEAD"]).exits(1).says("changed by hand");
    }
}
