//! `debate apply`: what is written, when, and what is paid for.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::*;
use crate::support::sandbox::{THREAD_README, assert_has};
use crate::support::server::Answer;

#[test]
fn with_no_terminal_and_no_yes_it_shows_the_diff_and_waits() {
    let speakers = careful_speakers();
    let sandbox = reviewed(&speakers);
    sandbox.run(&["apply"]).exits(3).says("-Checkout puts").on_stderr("--yes");
    assert_eq!(sandbox.git(&["status", "--short"]), "");
    sandbox.run(&["apply", "--yes"]).exits(0);
    assert_eq!(status_of(&sandbox, "C1"), "resolved");
    assert_eq!((speakers.asked().len(), &shown(&sandbox)["calls"]), (3, &json!(3)));
}

#[test]
fn a_printed_patch_applies_with_git_and_only_the_recheck_is_left() {
    let speakers = careful_speakers();
    let sandbox = reviewed(&speakers);
    sandbox.write("../revision.patch", sandbox.run(&["apply", "--print"]).exits(0).stdout);
    assert_eq!(sandbox.git(&["status", "--short"]), "");
    sandbox.git(&["apply", "../revision.patch"]);
    sandbox.run(&["apply"]).exits(0).on_stderr("already");
    assert_eq!((sandbox.read(PLAN), speakers.asked().len()), (PLAN_TEXT.replace(OLD, NEW), 3));
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn edits_are_designed_again_only_on_request_or_for_other_concerns() {
    let speakers = careful_speakers();
    let sandbox = reviewed(&speakers);
    for (options, calls) in [(&[][..], 2), (&[], 2), (&["--new"], 3), (&["--only", "c1"], 4), (&["--only", "C1"], 4)] {
        sandbox.run(&[&["apply", "--print"], options].concat()).exits(0);
        assert_eq!(speakers.asked().len(), calls, "{options:?}");
    }
    assert_has(
        &speakers.asked().pop().unwrap().prompt,
        "Fix these concerns: C1. The author wants these left alone: C2.",
    );
    sandbox.run(&["apply", "--only", "C1,C9"]).exits(2).says("has no C9");
    sandbox.run(&["mark", "C2", "accepted", "Rare."]).exits(0);
    sandbox.run(&["apply", "--only", "C2"]).exits(2).says("C2 needs no fix");
    sandbox.run(&["mark", "C1", "accepted", "Rare."]).exits(0);
    sandbox.run(&["apply", "--yes"]).exits(0).says("nothing to apply");
    assert_eq!((sandbox.read(PLAN), speakers.asked().len()), (PLAN_TEXT.into(), 4));
}

#[test]
fn an_edit_that_does_not_fit_is_asked_for_again_with_the_fault() {
    let faults = [
        (vec![edit("cache.conf", "allkeys-lru", "noeviction")], "must be one of"),
        (vec![edit("../home/.gitconfig", "Test", "x")], "must be one of"),
        (vec![edit(PLAN, "in the attic", "x")], "does not occur"),
        (vec![edit(PLAN, "receipts", "x")], "more than once"),
        (vec![edit(PLAN, OLD, "x"), edit(PLAN, "cache server.", "y")], "overlaps"),
        (vec![edit(PLAN, OLD, "in \u{202e}its own")], "invisible"),
        (vec![], "changes nothing"),
    ];
    for (edits, fault) in faults {
        let tries = AtomicUsize::new(0);
        let speakers = Speakers::start(move |asked| {
            let is_first = asked.wants("edits") && tries.fetch_add(1, Ordering::SeqCst) == 0;
            asked.reply(if is_first { json!({"edits": edits}) } else { careful(asked) })
        });
        let sandbox = reviewed(&speakers);
        sandbox.run(&["apply", "--yes"]).exits(0);
        assert_has(&speakers.asked()[2].prompt, fault);
        assert_eq!((sandbox.read(PLAN), sandbox.read("cache.conf")), (PLAN_TEXT.replace(OLD, NEW), CACHE_CONF.into()));
    }
}

#[test]
fn a_proposal_that_has_changed_is_left_alone() {
    let speakers = careful_speakers();
    for was_designed in [false, true] {
        let sandbox = reviewed(&speakers);
        if was_designed {
            sandbox.run(&["apply"]).exits(3);
        }
        sandbox.edit(PLAN, "A worker", "Two workers");
        let calls = speakers.asked().len();
        sandbox.run(&["apply", "--yes"]).exits(2).says("debate recheck");
        assert_eq!((sandbox.read(PLAN), speakers.asked().len()), (PLAN_TEXT.replace("A worker", "Two workers"), calls));
    }
}

#[test]
fn a_proposal_that_changes_while_the_model_designs_is_left_alone() {
    let sandbox = reviewed(&careful_speakers());
    let path = sandbox.root.join(PLAN);
    let speakers = Speakers::start(move |asked| {
        std::fs::write(&path, format!("{PLAN_TEXT}\nIt retries.\n")).unwrap();
        asked.reply(careful(asked))
    });
    let sandbox = sandbox.with(&speakers);
    sandbox.run(&["apply", "--yes"]).exits(2).says("debate recheck");
    assert_eq!(sandbox.read(PLAN), format!("{PLAN_TEXT}\nIt retries.\n"));
}

#[test]
fn after_a_failed_recheck_the_same_command_finishes_without_designing_again() {
    let failing = Speakers::start(|asked| {
        if asked.wants("rulings") {
            return Answer::json(400, &json!({"error": {"message": "no"}}));
        }
        asked.reply(careful(asked))
    });
    let sandbox = reviewed(&failing);
    sandbox.run(&["apply", "--yes"]).exits(4);
    sandbox.run(&["check"]).exits(1).says("has changed");
    let speakers = careful_speakers();
    let sandbox = sandbox.with(&speakers);
    sandbox.run(&["apply", "--yes"]).exits(0);
    assert_eq!((speakers.turns(), status_of(&sandbox, "C1")), (vec!["moderator".to_owned()], json!("resolved")));
}

#[test]
fn a_kill_at_any_moment_leaves_the_file_whole_and_no_finished_call_is_repeated() {
    let revised = PLAN_TEXT.replace(OLD, NEW);
    let mut rng = fastrand::Rng::with_seed(15);
    for _ in 0..12 {
        let speakers = careful_speakers();
        let sandbox = reviewed(&speakers);
        let mut child = sandbox.command(&["apply", "--yes", "--only", "C1"]).spawn().unwrap();
        let calls = rng.usize(2..=3);
        crate::support::wait::wait_for("a call", || (speakers.asked().len() >= calls).then_some(()));
        std::thread::sleep(std::time::Duration::from_millis(rng.u64(0..60)));
        child.kill().and_then(|()| child.wait()).unwrap();
        let was_written = sandbox.read(PLAN) == revised;
        assert!(was_written || sandbox.read(PLAN) == PLAN_TEXT);
        let before = speakers.asked().len();
        if status_of(&sandbox, "C1") != "resolved" {
            sandbox.run(&["apply", "--yes", "--only", "C1"]).exits(0);
        }
        assert_eq!((sandbox.read(PLAN), status_of(&sandbox, "C1")), (revised.clone(), json!("resolved")));
        assert!(!was_written || speakers.asked()[before..].iter().all(|asked| !asked.wants("edits")));
    }
}

#[test]
fn a_dry_run_counts_both_calls_and_makes_none() {
    let speakers = careful_speakers();
    let sandbox = reviewed(&speakers);
    let estimate = sandbox.run(&["apply", "--dry-run", "--json"]).exits(0).json();
    assert_eq!((estimate["turns"].as_array().unwrap().len(), speakers.asked().len()), (2, 1));
    sandbox.run(&["apply", "--yes", "--max-tokens", "100"]).exits(4).says("--max-tokens");
    assert_eq!((sandbox.git(&["status", "--short"]), speakers.asked().len()), (String::new(), 1));
}

#[test]
fn under_relay_each_reply_leads_to_the_next_step() {
    let sandbox = reviewed(&careful_speakers());
    let waiting = sandbox.run(&["apply", "--model", "relay", "--json"]).exits(3).json();
    let waiting = relay(&sandbox, &waiting, &["--json"]).exits(3).json();
    assert_eq!((&waiting["approve"]["files"], sandbox.read(PLAN)), (&json!([PLAN]), PLAN_TEXT.into()));

    let waiting = sandbox.run(&["apply", "--yes", "--new", "--model", "relay", "--json"]).exits(3).json();
    let waiting = relay(&sandbox, &waiting, &["--json"]).exits(3).json();
    assert_eq!(sandbox.read(PLAN), PLAN_TEXT.replace(OLD, NEW));
    let listed_again = sandbox.run(&["apply", "--yes", "--model", "relay", "--json"]).exits(3).json();
    assert_eq!(listed_again["pending"], waiting["pending"]);
    relay(&sandbox, &waiting, &[]).exits(0);
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn a_typed_proposal_is_printed_revised() {
    let speakers = speakers_with(json!({"edits": [edit("proposal", OLD, NEW)]}));
    let sandbox = repository(&speakers, "");
    sandbox.run(&["review", "--proposal", PLAN_TEXT, "--output", "typed.md"]).exits(0);
    sandbox.commit();
    assert_eq!(
        sandbox.run(&["apply", "typed.md"]).exits(0).on_stderr("debate recheck").stdout,
        PLAN_TEXT.replace(OLD, NEW)
    );
    assert_eq!(sandbox.git(&["status", "--short"]), "");
}

#[test]
fn a_threads_readme_is_revised_in_place() {
    let speakers = speakers_with(json!({"edits": [edit(THREAD_README, OLD, NEW)]}));
    let sandbox = Sandbox::new().with(&speakers);
    let before = sandbox.read(THREAD_README);
    sandbox.run(&["review"]).exits(0);
    sandbox.run(&["apply", "--yes"]).exits(0);
    assert_eq!(sandbox.read(THREAD_README), before.replace(OLD, NEW));
    sandbox.run(&["check"]).exits(0);
}

#[test]
fn advice_against_the_proposal_comes_with_its_alternative() {
    let speakers = speakers_with(json!({"instead": "Mail from a cron job."}));
    let sandbox = reviewed(&speakers);
    sandbox.run(&["1", PLAN, "--no-specialists"]).exits(0);
    sandbox.run(&["apply"]).exits(3).on_stderr("not to go ahead").on_stderr("cron job").on_stderr("debate close");
    assert_has(&speakers.asked().pop().unwrap().prompt, "Mail from a cron job.");
}
