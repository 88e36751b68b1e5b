//! What people, other runs and the clock do while a debate runs.

use std::time::Duration;

use serde_json::json;

use super::{Gate, finish, kill, start, times_asked, zone_with_midnight_in};
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::{Speakers, concern, ruling, typical};

const OPEN: &str = "- **Status**: open";

fn speeches(artifact: &str) -> Vec<&str> {
    artifact.lines().filter_map(|line| line.split_once("**: Words of ")).map(|(_, turn)| turn).collect()
}

#[track_caller]
fn assert_each_turn_once(sandbox: &Sandbox, rounds: u32) {
    let speakers = ["Proponent", "Skeptic", "Proponent (refined)"];
    let turns = (1..=rounds).flat_map(|round| speakers.map(|speaker| format!("{speaker}, round {round}.")));
    assert_eq!(speeches(&sandbox.artifact()), turns.collect::<Vec<_>>());
}

#[test]
fn an_edit_saved_during_a_call_stands_against_its_ruling() {
    let (speakers, gate) = Gate::before(&["moderator"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    gate.during(|| {
        let (path, text) = (sandbox.artifact_path(), sandbox.artifact());
        let (before, third) = text.rsplit_once(OPEN).unwrap();
        let edited = format!("{before}- **Status**: accepted: Kim owns it{third}\n## Ours\n\nWe  *agree*.\n");
        sandbox.write(&path, edited.replace('\n', "\r\n"));
    });
    finish(run).exits(0).says("1 risk accepted");
    let artifact = sandbox.artifact();
    assert_has(&artifact, "- **Status**: accepted: Kim owns it\r\n");
    assert_has(&artifact, "## Ours\r\n\r\nWe  *agree*.\r\n");
    assert_lacks(&artifact, "It is resolved.");
}

#[test]
fn an_editor_that_saves_an_older_text_loses_no_turn() {
    let held = ["Proponent (refined), round 1", "Proponent (refined), round 2", "moderator"];
    let (speakers, gate) = Gate::scripted(&held, |asked| match asked.turn.as_str() {
        "Skeptic, round 2" => asked.reply(json!({
            "concerns": [concern("The queue has no alarm", "major")], "rulings": [ruling("C1", "resolved")],
        })),
        _ => asked.reply(typical(asked)),
    });
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["2"]);
    let opened = gate.during(|| sandbox.artifact());
    let typed = opened
        .replacen(OPEN, "- **Status**: accepted: we resend by hand", 1)
        .replace("## Proposal", "### Refunds share the queue\n\nSee the refund job.\n\n## Proposal");
    gate.during(|| sandbox.write(&sandbox.artifact_path(), &typed));
    gate.during(|| sandbox.write(&sandbox.artifact_path(), typed.replace("refund job", "nightly refund job")));
    finish(run).exits(0).says("3 major concerns, 1 of them with a fix ready; 1 risk accepted; 1 concern resolved");
    assert_each_turn_once(&sandbox, 2);
    let artifact = sandbox.artifact();
    assert_has(&artifact, "### C4: The queue has no alarm");
    assert_has(&artifact, "### C5: Refunds share the queue\n\nSee the nightly refund job.");
    assert_eq!(artifact.matches("Refunds share the queue\n\nSee").count(), 1);
    assert_eq!(artifact.matches("Accepted by a person: we resend by hand").count(), 1);
    assert_lacks(&artifact, "Author's Notes");
    assert_eq!(speakers.turns().len(), 8);
}

#[test]
fn an_edit_that_cannot_be_read_stops_the_run_and_costs_no_call() {
    let (speakers, gate) = Gate::before(&["Proponent (refined), round 1"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    let broken = gate.during(|| {
        sandbox.edit(&sandbox.artifact_path(), OPEN, "- **Status**: accepted");
        sandbox.artifact()
    });
    finish(run).exits(2).says("C1 is marked accepted with no reason");
    assert_eq!(sandbox.artifact(), broken);
    sandbox.edit(&sandbox.artifact_path(), "**Status**: accepted", "**Status**: accepted: we resend");
    sandbox.run(&["1"]).exits(0).says("1 risk accepted");
    assert_each_turn_once(&sandbox, 1);
    assert_eq!(speakers.turns().len(), 5);
}

#[test]
fn an_artifact_deleted_during_a_run_comes_back_whole() {
    let (speakers, gate) = Gate::before(&["Proponent (refined), round 1"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    gate.during(|| std::fs::remove_dir_all(sandbox.root.join("threads/queue/artifacts")).unwrap());
    finish(run).exits(0).says("**Rework**");
    assert_each_turn_once(&sandbox, 1);
}

#[test]
fn a_second_run_on_the_thread_is_turned_away() {
    let (speakers, gate) = Gate::before(&["Skeptic, round 1"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    gate.during(|| {
        for args in [&["1"][..], &["--new"], &["--format", "versus"], &["--continue", &sandbox.artifact_path()]] {
            sandbox.run(args).exits(2).says("already running");
        }
    });
    finish(run).exits(0);
    assert_eq!(speakers.turns().len(), 5);
}

#[test]
fn a_run_that_the_lock_cannot_see_gets_no_turn_written_twice() {
    let (speakers, gate) = Gate::before(&["Skeptic, round 1"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    let finished = gate.during(|| {
        let other = sandbox.command(&["1"]).env("DEBATE_STATE_DIR", sandbox.base.join("other")).spawn().unwrap();
        finish(other).exits(0);
        sandbox.artifact()
    });
    finish(run).exits(2).says("something else has moved");
    assert_eq!(sandbox.artifact(), finished);
}

#[test]
fn midnight_changes_neither_the_file_nor_its_date() {
    let (speakers, gate) = Gate::before(&["framing", "Skeptic, round 1"]);
    let sandbox = Sandbox::new().with(&speakers).env("TZ", &zone_with_midnight_in(2));
    let run = start(&sandbox, &["1"]);
    // The clock is the one thing here that only waiting can move.
    gate.during(|| std::thread::sleep(Duration::from_secs(2)));
    let announced = gate.during(|| kill(run));
    sandbox.run(&["1"]).exits(0);
    let path = sandbox.artifact_path();
    announced.on_stderr(&path);
    let title = sandbox.artifact().lines().next().unwrap().replace('-', "");
    assert_has(&title, path.trim_end_matches(".md").rsplit('-').next().unwrap());
    assert_eq!(times_asked(&speakers, "framing"), 1);
}

#[test]
fn a_closed_pipe_does_not_stop_the_debate() {
    for args in [&["1"][..], &["1", "--json"]] {
        let sandbox = Sandbox::new().with(&Speakers::typical());
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0));
        assert_has(&sandbox.artifact(), "> **Rework**");
    }
}
