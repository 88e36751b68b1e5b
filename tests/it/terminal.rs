//! A person at a terminal: confirming, editing, answering, saving and interrupting.

use std::sync::{Mutex, mpsc};

use serde_json::json;

use crate::support::sandbox::{Sandbox, THREAD_README, assert_has, assert_in_order, assert_lacks};
use crate::support::speakers::{Speakers, typical};
use crate::support::terminal::Terminal;
use crate::support::wait::DEADLINE;

const CONFIRM: &str = "Debate this?";
const SKEPTIC: &str = "Skeptic, round 1";

fn outcome(sandbox: &Sandbox) -> String {
    sandbox.run(&["show", "--json"]).exits(0).json()["outcome"].as_str().unwrap().to_owned()
}

/// Sets an editor that runs `script` with the file as `$1`.
fn with_editor(sandbox: Sandbox, script: &str) -> Sandbox {
    sandbox.write("../editor.sh", format!("PATH=/usr/bin:/bin\n{script}\n"));
    let editor = format!("/bin/sh {}", sandbox.base.join("editor.sh").display());
    sandbox.env("EDITOR", &editor)
}

fn asking_skeptic() -> Speakers {
    Speakers::start(|asked| {
        let mut fields = typical(asked);
        if asked.turn == SKEPTIC {
            fields["question"] = json!("How many receipts a day?");
        }
        asked.reply(fields)
    })
}

#[test]
fn the_debate_waits_for_a_yes_and_then_shows_each_turn() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    let terminal = Terminal::start(&sandbox, &["1"]).shows("Scripted summary").shows(CONFIRM);
    assert_eq!(speakers.turns(), ["moderator"]);
    let printed = terminal.choose("Yes").exits(0);
    assert_in_order(&printed, &["Words of Proponent, round 1.", "Words of Skeptic, round 1.", "Refined Proposal"]);
    assert_eq!(outcome(&sandbox), "rework");
}

#[test]
fn the_yes_flag_skips_the_confirmation() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    assert_lacks(&Terminal::start(&sandbox, &["1", "--yes"]).exits(0), CONFIRM);
    assert_eq!(outcome(&sandbox), "rework");
}

#[test]
fn cancelling_debates_and_writes_nothing() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    Terminal::start(&sandbox, &["1"]).shows(CONFIRM).choose("Cancel").shows("Cancelled").exits(0);
    assert_eq!(speakers.turns(), ["moderator"]);
    assert!(sandbox.artifacts().is_empty());
}

#[test]
fn the_framing_is_edited_in_the_users_editor() {
    let speakers = Speakers::typical();
    // A save is recognised by a later time stamp, and this editor is faster than the file system's clock.
    let script = r#"cp "$1" ../opened.md
printf '# Queue receipts\n\nOnly receipts are queued.\n' > "$1"
touch -t 209901010000 "$1""#;
    let sandbox = with_editor(Sandbox::new().with(&speakers), script);
    Terminal::start(&sandbox, &["1"]).shows(CONFIRM).choose("Edit").exits(0);
    assert_in_order(&sandbox.read("../opened.md"), &["# Scripted title", "Scripted summary"]);
    assert_in_order(&sandbox.artifact(), &["# Debate: Queue receipts", "Only receipts are queued."]);
    assert_has(&speakers.request(SKEPTIC).prompt, "Only receipts are queued.");
}

#[test]
fn leaving_the_editor_without_saving_asks_again() {
    let sandbox = with_editor(Sandbox::new().with(&Speakers::typical()), "exit 0");
    Terminal::start(&sandbox, &["1"]).shows(CONFIRM).choose("Edit").shows(CONFIRM).choose("Yes").exits(0);
    assert_has(&sandbox.artifact(), "Scripted summary");
}

#[test]
fn with_no_editor_the_framing_is_edited_in_place() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    let editing = Terminal::start(&sandbox, &["1"]).shows(CONFIRM).choose("Edit");
    editing.shows("Title").type_line(" for receipts").shows("Summary").type_line(", with retries").exits(0);
    assert_in_order(&sandbox.artifact(), &["Scripted title for receipts", "Scripted summary, with retries"]);
}

#[test]
fn a_question_is_answered_at_the_prompt() {
    let speakers = asking_skeptic();
    let sandbox = Sandbox::new().with(&speakers);
    let asking = Terminal::start(&sandbox, &["1", "--yes"]).shows("How many receipts a day?").shows("Answer:");
    asking.type_line("Nine thousand, naïvely").exits(0);
    assert_has(&speakers.request("moderator").prompt, "Nine thousand, naïvely");
    assert_eq!(sandbox.run(&["show", "--json"]).json()["questions"][0]["answer"], "Nine thousand, naïvely");
}

#[test]
fn an_empty_answer_stops_the_run_and_the_next_run_asks_again() {
    let speakers = asking_skeptic();
    let sandbox = Sandbox::new().with(&speakers);
    Terminal::start(&sandbox, &["1", "--yes"]).shows("Answer:").type_line("").shows("debate answer Q1").exits(3);
    assert_eq!(outcome(&sandbox), "unfinished");
    Terminal::start(&sandbox, &["1", "--yes"]).shows("Answer:").type_line("Ten").exits(0);
    assert_eq!(speakers.turns().iter().filter(|turn| *turn == SKEPTIC).count(), 1);
}

#[test]
fn a_debate_with_no_file_is_saved_only_on_a_yes() {
    for (choice, saved) in [("Yes", true), ("No", false)] {
        let sandbox = Sandbox::empty().with(&Speakers::agreeable());
        sandbox.write("plan.md", "# Drop the v1 API\n\nNobody calls it.\n");
        let offer = Terminal::start(&sandbox, &["1", "--yes", "--file", "plan.md"]).shows("plan.debate.md?");
        offer.choose(choice).exits(0);
        assert_eq!(sandbox.root.join("plan.debate.md").exists(), saved);
        if saved {
            assert_has(&sandbox.read("plan.debate.md"), "Words of Skeptic, round 1.");
            sandbox.run(&["check", "plan.debate.md"]).exits(0);
        }
    }
}

#[test]
fn a_changed_proposal_is_debated_in_the_file_that_the_user_picks() {
    for (choice, files) in [("Continue", 1), ("Start a new", 2)] {
        let sandbox = Sandbox::new().with(&Speakers::agreeable());
        sandbox.run(&["1"]).exits(0);
        sandbox.edit(THREAD_README, "a worker", "two workers");
        Terminal::start(&sandbox, &["1", "--yes"]).shows("has changed").choose(choice).exits(0);
        assert_eq!(sandbox.artifacts().len(), files);
    }
}

#[test]
fn one_of_several_threads_is_picked_from_a_menu() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.write("threads/search/README.md", "# Thread: search\n\n## Problem\n\nSearch is slow.\n");
    Terminal::start(&sandbox, &["1", "--yes"]).choose("queue").exits(0);
    assert_eq!(sandbox.artifacts().len(), 1);
    assert!(!sandbox.root.join("threads/search/artifacts").exists());
}

#[test]
fn ctrl_c_during_a_turn_keeps_the_finished_turns() {
    let (arrive, arrived) = mpsc::channel();
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let speakers = Speakers::start(move |asked| {
        if asked.turn == SKEPTIC {
            let _ = arrive.send(());
            let _ = released.lock().unwrap().recv();
        }
        asked.reply(typical(asked))
    });
    let sandbox = Sandbox::new().with(&speakers);
    let terminal = Terminal::start(&sandbox, &["1"]).shows(CONFIRM).choose("Yes");
    arrived.recv_timeout(DEADLINE).unwrap();
    terminal.ctrl_c().shows("same command").exits(130);
    assert_eq!(outcome(&sandbox), "unfinished");

    drop(release);
    assert_lacks(&Terminal::start(&sandbox, &["1"]).exits(0), CONFIRM);
    assert_eq!(outcome(&sandbox), "rework");
    assert_eq!(speakers.turns().iter().filter(|turn| *turn == "Proponent, round 1").count(), 1);
}

#[test]
fn ctrl_c_at_the_confirmation_does_not_pay_for_the_framing_again() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    Terminal::start(&sandbox, &["1"]).shows(CONFIRM).ctrl_c_at_prompt().exits(130);
    assert!(sandbox.artifacts().is_empty());
    Terminal::start(&sandbox, &["1"]).shows(CONFIRM).choose("Yes").exits(0);
    assert_eq!(speakers.asked().iter().filter(|asked| asked.wants("title")).count(), 1);
}

#[test]
fn ctrl_c_at_a_question_leaves_it_waiting() {
    let sandbox = Sandbox::new().with(&asking_skeptic());
    Terminal::start(&sandbox, &["1", "--yes"]).shows("Answer:").ctrl_c_at_prompt().exits(130);
    sandbox.run(&["answer", "Q1", "Ten"]).exits(0);
    Terminal::start(&sandbox, &["1", "--yes"]).exits(0);
    assert_eq!(outcome(&sandbox), "rework");
}

#[test]
fn typing_no_and_enter_cancels() {
    for typed in ["n", "no"] {
        let speakers = Speakers::typical();
        let sandbox = Sandbox::new().with(&speakers);
        let asking = Terminal::start(&sandbox, &["1"]).shows("Estimated cost").shows(CONFIRM);
        asking.type_line(typed).shows("Cancelled").exits(0);
        assert_eq!((speakers.turns().len(), sandbox.artifacts().len()), (1, 0));
    }
}

#[test]
fn a_bare_command_on_a_finished_debate_shows_the_outcome_and_asks() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    let finished = (sandbox.artifact(), speakers.turns().len());
    let asking = || Terminal::start(&sandbox, &[]).shows("Rework").shows("Add 2 more rounds?");
    asking().type_line("").exits(0);
    assert_eq!((sandbox.artifact(), speakers.turns().len()), finished);
    asking().type_line("y").shows("Adding 2 rounds").exits(0);
}
