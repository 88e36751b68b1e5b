//! Edits that do not count, and edits around the folds.

use serde_json::{Value, json};

use super::{SHARED_FIX, crowded, type_status};
use crate::support::sandbox::{Sandbox, assert_has, assert_in_order};

fn shown_concern(sandbox: &Sandbox, id: &str) -> Value {
    let shown = sandbox.run(&["show", "--json"]).exits(0).json();
    shown["concerns"].as_array().unwrap().iter().find(|concern| concern["id"] == id).unwrap().clone()
}

#[test]
fn a_status_with_a_condition_leaves_the_concern_standing() {
    let debated = crowded();
    for (id, typed, form, status) in [
        ("C4", "resolved once the fix lands", "`resolved: REASON`", "addressed"),
        ("C2", "accepted only if ops agrees", "`accepted: REASON`", "open"),
        ("C5", "Accepted, pending review", "`accepted: REASON`", "open"),
    ] {
        let sandbox = debated.fresh_clone();
        type_status(&sandbox, id, typed);
        sandbox.run(&["refresh"]).exits(0);
        assert_has(&sandbox.artifact(), &format!("- **Status**: {typed}\n"));
        assert_eq!(shown_concern(&sandbox, id)["status"], status);
        sandbox.run(&["show"]).exits(0).says(&format!("{id} still stands")).says(form);
    }
}

#[test]
fn a_downgrade_with_a_condition_leaves_the_blocker() {
    let sandbox = crowded();
    sandbox.edit(&sandbox.artifact_path(), "**Severity**: blocker", "**Severity**: minor if we add an alarm");
    sandbox.run(&["refresh"]).exits(0).says("2 blockers");
    assert_has(&sandbox.artifact(), "minor if we add an alarm");
    sandbox.run(&["show"]).exits(0).says("C4 is still blocker").says("`minor: REASON`");
}

#[test]
fn a_concern_outside_its_section_is_pointed_out_wherever_it_is() {
    let debated = crowded();
    for typed in
        ["### Data loss\n\nSeverity: blocker", "## Data loss\n\n- **Severity**: blocker", "### Data loss (blocker)"]
    {
        for before in ["## Concerns", "## Debate", "## Refined Proposal", "## Run", "<!-- debate"] {
            let sandbox = debated.fresh_clone();
            sandbox.edit(&sandbox.artifact_path(), before, &format!("{typed}\n\n{before}"));
            sandbox.run(&["refresh"]).exits(0);
            let line = 1 + sandbox.artifact().lines().position(|line| line.contains("# Data loss")).unwrap();
            sandbox.run(&["show"]).exits(0).says(&format!(".md:{line}: \"Data loss")).says("under `## Concerns`");
        }
    }
    assert_eq!(debated.run(&["show", "--json"]).exits(0).json()["warnings"], json!([]));
}

#[test]
fn a_concern_can_be_typed_against_a_fold() {
    let debated = crowded();
    let added = "### Refunds share it\n- Severity: blocker\n- Fix: Split them.";
    for (from, to) in [("</details>\n", format!("</details>\n{added}\n")), ("### C5", format!("{added}\n\n### C5"))] {
        let sandbox = debated.fresh_clone();
        sandbox.edit(&sandbox.artifact_path(), from, &to);
        sandbox.run(&["refresh"]).exits(0).says("3 blockers");
        assert_eq!(shown_concern(&sandbox, "C9")["changes"], json!(["Split them."]));
        let artifact = sandbox.artifact();
        assert_in_order(&artifact, &["### C9: Refunds share it", "### C1"]);
        assert_eq!(artifact.matches("<details>").count(), artifact.matches("</details>").count());
        sandbox.run(&["refresh"]).exits(0).says("Nothing to change");
    }
}

#[test]
fn what_a_person_types_in_the_summary_a_caption_a_fix_or_their_own_fold_is_kept() {
    let sandbox = crowded();
    let path = sandbox.artifact_path();
    let own_fold = "<details><summary>Our logs</summary>\n\nThey show it.\n\n</details>";
    sandbox.edit(&path, "Next: `debate apply`", "Next: `debate apply` (ask Kim first)");
    sandbox.edit(&path, "resolved): The queue is too slow", "resolved): Slow, says ops");
    sandbox.edit(&path, SHARED_FIX, "Use the spare server.");
    sandbox.edit(&path, "### C3", &format!("{own_fold}\n\n### C3"));
    sandbox.run(&["1"]).exits(0);
    let artifact = sandbox.artifact();
    for typed in ["(ask Kim first)", "Slow, says ops", "Use the spare server.", own_fold] {
        assert_eq!(artifact.matches(typed).count(), 1, "{typed} in:\n{artifact}");
    }
    assert_eq!(shown_concern(&sandbox, "C3")["changes"], json!(["Use the spare server."]));
}
