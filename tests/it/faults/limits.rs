//! Past each limit comes a refusal that names it.

use serde_json::json;

use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README, assert_has};
use crate::support::speakers::{Asked, Speakers, concern, streamed};

#[test]
fn input_past_a_limit_is_refused_before_any_call() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["101"]).exits(2).says("from 1 to 100");
    sandbox.write(THREAD_README, format!("{PROPOSAL}{}", "word ".repeat(220_000)));
    sandbox.run(&["1"]).exits(2).says("over the limit of 1024 KB");
    sandbox.write(THREAD_README, format!("{PROPOSAL}\n{}deep", "> ".repeat(101)));
    sandbox.run(&["1"]).exits(2).says("README.md:18: the Markdown is nested past the limit of 100");
    sandbox.write(THREAD_README, PROPOSAL);
    sandbox.write("threads/queue/artifacts/debate-20260101.md", vec![b'a'; (16 << 20) + 1]);
    sandbox.run(&["1"]).exits(2).says("16 MB");
    assert!(speakers.turns().is_empty());
}

#[test]
fn rounds_count_over_all_runs() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(&["1"]).exits(0);
    sandbox.run(&["100"]).exits(2).says("that makes 101 rounds, and a debate has at most 100");
}

#[test]
fn a_reply_past_a_limit_is_not_taken() {
    let speakers = Speakers::start(|asked| match asked.wants("concerns") {
        true => streamed(&asked.text(json!({"concerns": vec![concern("Again", "minor"); 101]}))),
        false => asked.plain(),
    });
    Sandbox::new().with(&speakers).run(&["1"]).exits(4).says("`record.concerns` has over 100 items");

    let sandbox = Sandbox::new();
    let turn = sandbox.run(&["--model", "relay", "--json"]).exits(3).json()["pending"][0].clone();
    let asked = Asked::from_prompt(&std::fs::read_to_string(turn["prompt_file"].as_str().unwrap()).unwrap());
    let reply = asked.reply_text(&"word ".repeat(110_000), json!({}));
    sandbox.run_with_input(&["reply", turn["id"].as_str().unwrap()], &reply).exits(2).says("the limit is 524288");
}

#[test]
fn a_debate_that_runs_out_of_ids_stays_readable() {
    let speakers = Speakers::start(|asked| asked.reply(json!({"concerns": [concern("Another", "minor")]})));
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    sandbox.edit(&sandbox.artifact_path(), "## Proposal", "### C9999: The last\n\n## Proposal");
    sandbox.run(&["1"]).exits(2).says("run out of ids").says("--new");
    assert_has(&sandbox.run(&["show", "--json"]).exits(0).stdout, "C9999");
}
