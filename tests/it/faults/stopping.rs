//! Runs that must stop early, and ends that must not be taken for a request for more rounds.

use serde_json::json;

use super::{Gate, finish, kill, start, times_asked};
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

const SKEPTIC: &str = "Skeptic, round 1";

#[test]
fn a_thread_that_is_moved_during_a_run_does_not_come_back() {
    let (speakers, gate) = Gate::before(&[SKEPTIC]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    gate.during(|| std::fs::rename(sandbox.root.join("threads/queue"), sandbox.root.join("threads/mail")).unwrap());
    finish(run).exits(2).says("threads/queue was moved");
    assert!(!sandbox.root.join("threads/queue").exists());
    sandbox.run(&["1"]).exits(0).says("threads/mail/artifacts/");
    assert_eq!(times_asked(&speakers, "Proponent, round 1"), 1);
    assert_eq!(times_asked(&speakers, SKEPTIC), 1);
}

#[test]
fn a_switch_of_branch_stops_the_run_and_costs_no_call() {
    let (speakers, gate) = Gate::before(&[SKEPTIC]);
    let sandbox = Sandbox::new().with(&speakers).in_git();
    let run = start(&sandbox, &["1"]);
    gate.during(|| {
        sandbox.git(&["branch", "other"]);
        sandbox.commit();
        sandbox.git(&["switch", "other"]);
    });
    finish(run).exits(2).says("switched from main to other");
    assert!(sandbox.artifacts().is_empty());
    sandbox.git(&["switch", "main"]);
    sandbox.run(&["1"]).exits(0).says("Rework");
    assert_eq!(times_asked(&speakers, SKEPTIC), 1);
}

#[test]
fn a_new_branch_with_the_same_files_does_not_stop_the_run() {
    let (speakers, gate) = Gate::before(&[SKEPTIC]);
    let sandbox = Sandbox::new().with(&speakers).in_git();
    let run = start(&sandbox, &["1"]);
    gate.during(|| sandbox.branch("design"));
    finish(run).exits(0).says("Rework");
}

#[test]
fn a_state_folder_that_fails_as_the_last_turn_ends_adds_no_round() {
    let (speakers, gate) = Gate::before(&["moderator"]);
    let sandbox = Sandbox::new().with(&speakers);
    let sandbox_state = sandbox.base.join("state");
    let sandbox = sandbox.env("DEBATE_STATE_DIR", sandbox_state.to_str().unwrap());
    let runs = sandbox_state.join("runs");
    let set_aside = sandbox_state.join("runs-aside");
    let run = start(&sandbox, &["1"]);
    // With a file in the folder's place, every write fails, as it does on a full disk.
    gate.during(|| {
        std::fs::rename(&runs, &set_aside).unwrap();
        std::fs::write(&runs, "").unwrap();
    });
    finish(run).exits(0).says("Rework").on_stderr("could not record that");
    std::fs::remove_file(&runs).unwrap();
    std::fs::rename(&set_aside, &runs).unwrap();
    let calls = speakers.turns().len();
    sandbox.run(&["1"]).exits(0).says("Rework");
    assert_eq!(speakers.turns().len(), calls);
}

#[test]
fn zero_rounds_concludes_where_the_debate_stands() {
    let (speakers, gate) = Gate::before(&["Skeptic, round 2"]);
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    let run = start(&sandbox, &["3"]);
    gate.during(|| kill(run));
    let calls = speakers.turns().len();
    for _ in 0..2 {
        let done = sandbox.run(&["0", "--json"]).exits(0).json();
        assert_eq!((&done["outcome"], &done["rounds"]), (&json!("rework"), &json!(2)));
        assert_eq!(speakers.turns()[calls..], ["moderator"]);
    }
    assert_has(&sandbox.artifact(), "Round 2 was cut short");
    assert_lacks(&sandbox.artifact(), "Round 3");
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.artifact(), "Round 3");
}

#[cfg(unix)]
#[test]
fn a_recheck_that_is_killed_after_its_save_is_not_paid_for_again() {
    use std::os::unix::fs::PermissionsExt;
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    // After the last save, the run asks git which of the quoted files it tracks.
    sandbox.write(".git/HEAD", "");
    sandbox.write("../bin/git", "#!/bin/sh\nkill -9 $PPID\n");
    let git = sandbox.base.join("bin/git");
    std::fs::set_permissions(&git, std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(sandbox.run(&["recheck"]).code, None);
    std::fs::remove_file(git).unwrap();
    let saved = (sandbox.artifact(), speakers.turns().len());
    sandbox.run(&["recheck"]).exits(0).says("Rework");
    assert_eq!((sandbox.artifact(), speakers.turns().len()), saved);
}
