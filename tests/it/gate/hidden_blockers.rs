//! Ways in which a blocker could drop out of the check without anyone deciding that it should.

use serde_json::json;

use super::{ACCEPTED, OPEN, debated, debated_by};
use crate::support::sandbox::{Ran, Sandbox, copy_tree};
use crate::support::speakers::{Speakers, concern};

fn check_against_main(sandbox: &Sandbox) -> Ran {
    sandbox.run(&["check", "--base", "main"])
}

/// Speakers whose skeptic raises one concern, in this round.
fn raising(round: u32, title: &'static str, severity: &'static str) -> Speakers {
    Speakers::start(move |asked| {
        if asked.turn == format!("Skeptic, round {round}") {
            asked.reply(json!({"concerns": [concern(title, severity)]}))
        } else {
            asked.plain()
        }
    })
}

/// `main` and `work` have each added a round with a C2 of its own. `work` has merged `main`, keeping its own file.
fn after_two_branches_added_a_c2() -> (Sandbox, String) {
    let (sandbox, path) = debated_by(&raising(1, "The worker has no owner", "minor"));
    let mut sandbox = sandbox.in_git();
    sandbox.git(&["branch", "work"]);
    for (branch, title) in [("main", "Refunds are lost"), ("work", "Receipts are late")] {
        sandbox = sandbox.with(&raising(2, title, "blocker"));
        sandbox.git(&["switch", branch]);
        sandbox.run(&["1"]).exits(0);
        sandbox.commit();
    }
    sandbox.git(&["merge", "--strategy=ours", "--no-edit", "main"]);
    // The blocker is listed before the minor concern or after it, so its Status line is found from its title.
    let text = sandbox.read(&path);
    let (before, rest) = text.split_at(text.find("### C2").unwrap());
    sandbox.write(&path, format!("{before}{}", rest.replacen(OPEN, ACCEPTED, 1)));
    (sandbox, path)
}

#[test]
fn a_merge_that_keeps_one_of_two_c2s_has_lost_a_concern() {
    let (sandbox, path) = after_two_branches_added_a_c2();
    check_against_main(&sandbox).exits(1).says("error: C2 (blocker) is missing from the ledger: Refunds are lost");

    let restored = "### Refunds are lost\n\n- Severity: blocker\n- Status: accepted: support refunds by hand\n\n";
    sandbox.edit(&path, "### C2", &format!("{restored}### C2"));
    check_against_main(&sandbox).exits(0).says("C2 was renumbered, and is now C3").never_says("missing");
}

#[test]
fn rewording_a_title_is_shown_but_loses_nothing() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, OPEN, ACCEPTED);
    let sandbox = sandbox.in_git();
    sandbox.edit(&path, "### C2: A retry mails the receipt twice", "### C2: Customers get two mails");
    check_against_main(&sandbox)
        .exits(0)
        .says("note: C2 was retitled by hand. It was: A retry mails the receipt twice");
}

#[test]
fn a_tracked_artifact_is_checked_although_its_folder_is_ignored() {
    let (team, path) = debated();
    let repository = Sandbox::empty();
    copy_tree(&team.root, &repository.root.join("teams/shop"));
    repository.write(".gitignore", "artifacts/\n");
    let repository = repository.in_git();
    repository.branch("work");
    repository.git(&["add", "--force", &format!("teams/shop/{path}")]);
    repository.commit();
    for arguments in [&[][..], &["--base", "main"], &["teams"], &["teams/shop/threads/queue/README.md"]] {
        repository.run(&[&["check"], arguments].concat()).exits(1).says("C1 (blocker) is open");
    }
    repository.env("PATH", "").run(&["check"]).exits(0).says("inside ignored folders were not looked for");
}

/// Adds a blocker that a model merged into `original` at `moment`, as release 0.1.0 allowed.
fn add_merged_blocker(sandbox: &Sandbox, path: &str, original: &str, moment: &str) {
    let merged = format!(
        "### C4: Refunds are lost\n\n- **Severity**: blocker\n- **Status**: duplicate of {original}\n\
         - **Round 1**: Raised as blocker by the skeptic.\n\
         - **{moment}**: Merged into {original} by the moderator: It is the same cause.\n\n"
    );
    sandbox.edit(path, "### C1", &format!("{merged}### C1"));
}

#[test]
fn a_models_merge_into_a_risk_that_was_accepted_earlier_settles_nothing() {
    for moment in ["Round 2", "Recheck after round 1"] {
        let (sandbox, path) = debated();
        sandbox.edit(&path, OPEN, ACCEPTED);
        sandbox.run(&["refresh"]).exits(0);
        add_merged_blocker(&sandbox, &path, "C1", moment);
        for _ in 0..2 {
            let ran = sandbox.run(&["check"]).exits(1);
            ran.says("C4 (blocker) still stands: the moderator merged it into C1, which was accepted already");
            sandbox.run(&["refresh"]).exits(0);
        }
        sandbox.edit(&path, "**Status**: duplicate of C1", "**Status**: accepted: support refunds by hand");
        sandbox.run(&["check"]).exits(0);
    }
}

#[test]
fn accepting_a_risk_covers_the_duplicates_that_it_had_by_then() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, OPEN, ACCEPTED);
    add_merged_blocker(&sandbox, &path, "C1", "After round 1");
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn a_blocker_cannot_be_merged_into_a_lesser_concern() {
    for (original, state) in [("C2", "is only major"), ("C3", "was resolved already")] {
        let (sandbox, path) = debated();
        sandbox.edit(&path, OPEN, ACCEPTED);
        add_merged_blocker(&sandbox, &path, original, "After round 1");
        sandbox.run(&["check"]).exits(1).says(&format!("merged it into {original}, which {state}"));
    }
}

#[test]
fn archiving_a_thread_with_a_standing_blocker_is_shown() {
    let (sandbox, _) = debated();
    let sandbox = sandbox.in_git();
    sandbox.git(&["mv", "threads", "archive"]);
    check_against_main(&sandbox).exits(0).says("note: The debate was archived, with C1 (blocker), C2 (major) standing");
}

#[test]
fn a_new_inner_workspace_does_not_escape_the_threshold() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, OPEN, ACCEPTED);
    sandbox.write("debate.toml", "fail_on = \"major\"");
    let sandbox = sandbox.in_git();
    std::fs::create_dir(sandbox.root.join("shop")).unwrap();
    sandbox.git(&["mv", "threads", "shop"]);
    check_against_main(&sandbox).exits(1).says("C2 (major)").says("this branch eases fail_on");
}

#[test]
fn a_conditional_status_leaves_the_blocker_standing_and_shows_the_right_form() {
    let (sandbox, path) = debated();
    sandbox.edit(&path, OPEN, "- **Status**: resolved once the fix lands");
    let report = sandbox.run(&["check", "--json"]).exits(1).json();
    let findings = report["artifacts"][0]["findings"].as_array().unwrap();
    let level_of = |rule: &str| &findings.iter().find(|finding| finding["rule"] == rule).unwrap()["level"];
    assert_eq!([level_of("concern"), level_of("edit")], ["error", "warning"]);
}

#[test]
fn a_concern_outside_the_concerns_section_counts_by_its_severity() {
    for (severity, code) in [("blocker", 1), ("major", 0)] {
        let (sandbox, path) = debated();
        sandbox.edit(&path, OPEN, ACCEPTED);
        let misplaced = format!("## Review notes\n\n### Data loss\n\n- Severity: {severity}\n\n## Run");
        sandbox.edit(&path, "## Run", &misplaced);
        sandbox.run(&["check"]).exits(code).says("Data loss").says("Concerns");
    }
}
