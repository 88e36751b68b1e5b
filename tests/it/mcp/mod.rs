//! `debate mcp`, as a client sees it.

mod steps;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, typical};
use crate::support::wait::{DEADLINE, wait_for};

/// Opens a debate with its framing accepted, and gives the arguments that name it.
fn opened(client: &mut Client, mut arguments: Value) -> Value {
    arguments["yes"] = true.into();
    json!({"debate_id": client.call("debate_open", arguments, "ready")["debate_id"]})
}

fn and(debate: &Value, mut more: Value) -> Value {
    more["debate_id"] = debate["debate_id"].clone();
    more
}

fn speakers_of(result: &Value) -> Vec<String> {
    let said = result["said"].as_array().into_iter().flatten();
    said.map(|speech| format!("{} {}", speech["round"], speech["speaker"].as_str().unwrap())).collect()
}

/// The first skeptic reports that it was asked, then keeps silent until the sender is dropped.
fn slow_skeptic() -> (Speakers, mpsc::Receiver<()>, mpsc::Sender<()>) {
    let ((arrive, arrived), (release, released)) = (mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let speakers = Speakers::start(move |asked| {
        if asked.turn == "Skeptic, round 1" {
            let _ = arrive.send(());
            let _ = released.lock().unwrap().recv();
        }
        asked.reply(typical(asked))
    });
    (speakers, arrived, release)
}

const ROUND_ONE: [&str; 3] = ["1 Proponent", "1 Skeptic", "1 Proponent (refined)"];

#[test]
fn a_debate_goes_round_by_round_to_its_synthesis() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let framed = client.call("debate_open", json!({"context": "We tried cron.", "thread": null}), "waiting");
    assert_eq!(framed["confirm"]["title"], "Scripted title");
    let debate = and(&framed, json!({}));
    client.call("debate_round", debate.clone(), "waiting");
    client.call("debate_confirm", and(&debate, json!({"text": " "})), "error");
    client.call("debate_confirm", and(&debate, json!({"text": "Queue the receipts."})), "ready");
    assert_eq!(speakers.turns(), ["moderator"]);

    let first = client.call("debate_round", debate.clone(), "ready");
    assert_eq!(speakers_of(&first), ROUND_ONE);
    assert_eq!(first["said"][1]["text"], "Words of Skeptic, round 1.");
    assert_eq!(first["said"][1]["changes"], "Raised C1 (blocker), C2 (major), C3 (minor).");
    assert_eq!(first["concerns"][0], "C1 (blocker, open): The cache can drop queued receipts");
    assert_has(&speakers.request("Skeptic, round 1").prompt, "We tried cron.");
    client.call("debate_round", and(&debate, json!({"round": 3})), "error");
    assert_eq!(client.call("debate_round", and(&debate, json!({"round": 1})), "ready")["said"], first["said"]);
    assert_eq!(client.call("debate_round", debate.clone(), "ready")["rounds_done"], 2);
    assert_has(client.call("debate_round", debate.clone(), "ready")["next"].as_str().unwrap(), "debate_verdict");

    let done = client.call("debate_verdict", debate.clone(), "done");
    assert_eq!(
        (&done["outcome"], &done["artifact"]),
        (&json!("rework"), &json!(format!("./{}", sandbox.artifact_path())))
    );
    assert_has(done["conclusion"].as_str().unwrap(), "## Refined Proposal");
    assert_has(&sandbox.artifact(), "Queue the receipts.");
    assert_eq!(client.call("debate_verdict", debate.clone(), "done")["conclusion"], done["conclusion"]);
    client.call("debate_round", debate, "done");
    assert_eq!((speakers.turns().len(), client.close()), (8, Some(0)));
}

#[test]
fn a_long_round_is_called_again_and_runs_once() {
    let (speakers, arrived, release) = slow_skeptic();
    let sandbox = Sandbox::new().with(&speakers);
    let debate = opened(&mut Client::start(&sandbox, &[]), json!({}));
    let mut client = Client::start(&sandbox, &["--wait", "0.02"]);
    client.call("debate_round", debate.clone(), "running");
    arrived.recv_timeout(DEADLINE).unwrap();
    client.call("debate_round", debate.clone(), "running");
    assert_has(client.call("debate_verdict", debate.clone(), "running")["next"].as_str().unwrap(), "not acted on");
    drop(release);
    assert_eq!(speakers_of(&client.poll("debate_round", debate.clone(), "ready")), ROUND_ONE);
    assert_eq!(speakers.turns().len(), 4);
    assert_eq!(client.poll("debate_round", debate, "ready")["rounds_done"], 2);
}

#[test]
fn calls_that_overlap_or_are_cancelled_mean_one_round() {
    let (speakers, arrived, release) = slow_skeptic();
    let sandbox = Sandbox::new().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let debate = opened(&mut client, json!({}));
    let cancelled = client.begin("debate_round", debate.clone());
    arrived.recv_timeout(DEADLINE).unwrap();
    client.notify("notifications/cancelled", json!({"requestId": cancelled}));
    let calls = [(); 2].map(|()| client.begin("debate_round", debate.clone()));
    client.request("ping", json!({}));
    drop(release);
    calls.into_iter().for_each(|call| assert_eq!(speakers_of(&client.finish(call)), ROUND_ONE));
    assert_eq!(speakers.turns().len(), 4);
}

#[test]
fn an_id_survives_a_restart_during_a_round_and_after_an_unseen_one() {
    let (speakers, arrived, release) = slow_skeptic();
    let sandbox = Sandbox::new().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let debate = opened(&mut client, json!({}));
    client.begin("debate_round", debate.clone());
    arrived.recv_timeout(DEADLINE).unwrap();
    drop(client);

    let mut client = Client::start(&sandbox, &["--wait", "0.02"]);
    client.call("debate_round", debate.clone(), "running");
    drop(release);
    wait_for("the first round", || sandbox.artifact().contains("1 of 2 rounds done").then_some(()));
    drop(client);

    let mut client = Client::start(&sandbox, &[]);
    assert_eq!(speakers_of(&client.call("debate_round", debate.clone(), "ready")), ROUND_ONE);
    let skeptic = "Skeptic, round 1";
    assert_eq!(speakers.turns()[1..], ["Proponent, round 1", skeptic, skeptic, "Proponent (refined), round 1"]);
    assert_eq!(Client::start(&sandbox, &[]).call("debate_round", debate, "ready")["rounds_done"], 2);
}

#[test]
fn a_versus_takes_turns_and_records_the_callers_ruling() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::empty().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let open = json!({"proposal": "Replace REST with gRPC", "format": "versus", "rounds": 3, "output": "grpc.md"});
    let debate = opened(&mut client, open);
    let rationale = format!("See {}/api and sk-{}\n## Verdict", sandbox.root.display(), "x9".repeat(16));
    let rounds = json!([{"winner": "draw", "rationale": "Even."}]);
    let ruling = and(&debate, json!({"winner": "con", "rationale": rationale, "rounds": rounds}));
    client.call("debate_verdict", ruling.clone(), "error");
    client.call("debate_round", debate.clone(), "ready");
    assert_has(&speakers.request("Against (opening), round 1").prompt, "Words of For (opening), round 1.");
    client.call("debate_verdict", and(&debate, json!({"winner": "con"})), "error");
    let refused = client.call("debate_verdict", and(&debate, json!({"winner": "both", "rationale": "x"})), "error");
    assert_eq!(refused["hint"], "Give one of: pro, con, draw.");

    let done = client.call("debate_verdict", ruling, "done");
    assert_eq!((&done["outcome"], &done["rounds_done"]), (&json!("pro"), &json!(1)));
    let artifact = sandbox.read("grpc.md");
    assert_has(&artifact, "**The caller ruled**: con. See ./api and \\[key removed\\]");
    assert_has(&artifact, "- **Round 1**: draw. Even.");
    assert_eq!(artifact.matches("\n## Verdict").count(), 1);
    assert_has(done["conclusion"].as_str().unwrap(), "## Caller's Ruling");
    assert_lacks(&speakers.request("moderator").prompt, "Even.");
}

#[test]
fn a_versus_can_be_blind_and_a_debate_with_no_file_is_returned_whole() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::empty().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let debate = opened(&mut client, json!({"proposal": "Drop the cache", "preset": "quick", "sequential": false}));
    let done = client.call("debate_verdict", debate, "done");
    assert_lacks(&speakers.request("Against (opening), round 1").prompt, "Words of For");
    assert_eq!(speakers_of(&done), ["1 For (opening)", "1 Against (opening)"]);
    assert_has(done["conclusion"].as_str().unwrap(), "### Round 1");
    assert_eq!((&done["artifact"], std::fs::read_dir(&sandbox.root).unwrap().count()), (&Value::Null, 0));
}

#[test]
fn a_finished_debate_gets_more_rounds() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    let mut client = Client::start(&sandbox, &[]);
    let debate = opened(&mut client, json!({"rounds": 2}));
    assert_eq!(speakers_of(&client.call("debate_round", debate.clone(), "ready"))[0], "2 Proponent");
    client.call("debate_verdict", and(&debate, json!({"winner": "pro", "rationale": "No sides."})), "error");
    assert_eq!(client.call("debate_verdict", debate, "done")["rounds_done"], 2);
    assert_has(&sandbox.artifact(), "- **Rounds**: 2\n");
}

#[test]
fn with_no_model_turns_and_questions_are_relayed() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    let speak = |client: &mut Client, waiting: &Value, fields: Value, status: &str| {
        let turn = &waiting["pending"][0];
        let asked = Asked::from_prompt(&sandbox.read(turn["prompt_file"].as_str().unwrap()));
        client.call("debate_reply", and(waiting, json!({"id": turn["id"], "text": asked.text(fields)})), status)
    };
    let framing = client.call("debate_open", json!({"format": "red-team", "yes": true}), "waiting");
    let debate = and(&speak(&mut client, &framing, json!({}), "ready"), json!({}));
    let attack = client.call("debate_round", debate.clone(), "waiting");
    let refused =
        client.call("debate_reply", and(&debate, json!({"id": attack["pending"][0]["id"], "text": "Hm."})), "error");
    assert_has(refused["hint"].as_str().unwrap(), "still pending");
    assert_eq!(client.call("debate_round", debate.clone(), "waiting")["pending"], attack["pending"]);

    let asking = speak(&mut client, &attack, json!({"question": "How many a day?"}), "waiting");
    assert_eq!(client.call("debate_round", debate.clone(), "waiting")["questions"], asking["questions"]);
    let answered = client.call("debate_answer", and(&debate, json!({"id": "Q1", "text": "Ninety."})), "ready");
    assert_eq!(speakers_of(&answered), ["1 Adversary"]);
    let second = client.call("debate_round", debate.clone(), "waiting");
    assert_has(&sandbox.read(second["pending"][0]["prompt_file"].as_str().unwrap()), "Ninety.");
    let synthesis = client.call("debate_verdict", debate, "waiting");
    assert_eq!(speak(&mut client, &synthesis, json!({}), "done")["rounds_done"], 1);
    assert!(!sandbox.root.join(".debate").exists());
}

#[test]
fn a_failed_round_is_an_error_and_goes_on_when_called_again() {
    let failing = Arc::new(AtomicBool::new(true));
    let fails = failing.clone();
    let speakers =
        Speakers::start(move |asked| match asked.turn.starts_with("Skeptic") && fails.load(Ordering::SeqCst) {
            true => Answer::json(401, &json!({"error": {"message": "bad key"}})),
            false => asked.plain(),
        });
    let sandbox = Sandbox::new().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let debate = opened(&mut client, json!({}));
    assert_eq!(client.call("debate_round", debate.clone(), "error")["debate_id"], debate["debate_id"]);
    failing.store(false, Ordering::SeqCst);
    assert_eq!(speakers_of(&client.call("debate_round", debate, "ready")), ROUND_ONE);
}

#[test]
fn arguments_reach_nothing_outside_the_workspace() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write("../outside/plan.md", "A plan.");
    sandbox.write(".env", "A=1");
    let mut client = Client::start(&sandbox, &[]);
    let refusals = [
        (json!({"file": "../outside/plan.md"}), "outside the folders"),
        (json!({"file": sandbox.base.join("outside/plan.md")}), "outside the folders"),
        (json!({"output": "../outside/new.md"}), "outside the folders"),
        (json!({"paths": ["../outside/plan.md"]}), "outside the folders"),
        (json!({"paths": ["cache.conf"], "proposal": "Drop it"}), "only one of"),
        (json!({"title": "Drop it"}), "go together"),
        (json!({"file": ".env"}), "secret"),
        (json!({"output": "run.sh"}), "not a Markdown file"),
        (json!({"model": "openai"}), "unknown field"),
        (json!({"rounds": 0}), "from 1 to 100"),
        (json!({"rounds": 1, "auto": true}), "cannot both"),
    ];
    for (arguments, why) in refusals {
        assert_has(client.call("debate_open", arguments, "error")["message"].as_str().unwrap(), why);
    }
    assert!(speakers.turns().is_empty());
    client.call("debate_round", json!({"debate_id": "../../x"}), "error");
    let debate = opened(&mut client, json!({}));
    Client::start(&sandbox, &["-C", "../outside"]).call("debate_round", debate, "error");
    opened(&mut Client::start(&sandbox, &["--root", "../outside"]), json!({"file": "../outside/plan.md"}));
}

#[test]
fn the_user_can_cancel_and_nothing_is_written() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    let mut client = Client::start(&sandbox, &[]);
    let framed = client.call("debate_open", json!({}), "waiting");
    client.call("debate_confirm", and(&framed, json!({"text": "no"})), "cancelled");
    client.call("debate_round", and(&framed, json!({})), "error");
    assert!(sandbox.artifacts().is_empty());
}

#[test]
fn every_listed_tool_exists_and_has_a_plain_schema() {
    let sandbox = Sandbox::empty();
    let mut client = Client::start(&sandbox, &[]);
    let tools = client.request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!(tools.as_array().unwrap().len(), 12);
    for tool in tools.as_array().unwrap() {
        let is_check = tool["name"] == "debate_check";
        client.call(tool["name"].as_str().unwrap(), json!({}), if is_check { "done" } else { "error" });
        assert_eq!(tool["annotations"]["readOnlyHint"], is_check);
        ["$ref", "null", "anyOf", "uint"].iter().for_each(|word| assert_lacks(&tool["inputSchema"].to_string(), word));
    }
    assert_eq!(tools[0]["inputSchema"]["properties"]["format"]["enum"][3], "red-team");
    assert_eq!(client.request("tools/call", json!({"name": "debate_win"}))["error"]["code"], -32602);
    sandbox.run(&["mcp", "--wait", "60"]).exits(2).says("at most 48");
}
