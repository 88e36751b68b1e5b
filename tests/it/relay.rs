//! The relay back end: prompts as files, replies by `debate reply`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::sandbox::{Ran, Sandbox, assert_has, assert_in_order, assert_lacks};
use crate::support::speakers::{Asked, concern, typical};

fn pending(ran: &Ran) -> Vec<Value> {
    ran.json()["pending"].as_array().cloned().unwrap_or_default()
}

fn asked(turn: &Value) -> Asked {
    Asked::from_prompt(&std::fs::read_to_string(turn["prompt_file"].as_str().unwrap()).unwrap())
}

fn hand_in(sandbox: &Sandbox, turn: &Value, text: &str) -> Ran {
    sandbox.run_with_input(&["reply", turn["id"].as_str().unwrap(), "--json"], text)
}

/// Answers the last pending turn, again and again, while `go_on` holds for it.
fn play(sandbox: &Sandbox, mut ran: Ran, fields: impl Fn(&Asked) -> Value, go_on: impl Fn(&Asked) -> bool) -> Ran {
    for _ in 0..100 {
        let Some(turn) = pending(&ran).pop().filter(|turn| go_on(&asked(turn))) else { return ran };
        ran = hand_in(sandbox, &turn, &asked(&turn).text(fields(&asked(&turn))));
    }
    panic!("turns are still pending: {}", ran.stdout);
}

fn start(sandbox: &Sandbox, more: &[&str]) -> Ran {
    sandbox.run(&[&["1", "--model", "relay", "--json"], more].concat()).exits(3)
}

#[test]
fn a_whole_debate_is_relayed_in_any_order() {
    let sandbox = Sandbox::new();
    let first = start(&sandbox, &["--yes", "--specialist", "architect", "--specialist", "cost-analyst"]);
    assert_eq!(pending(&first)[0]["role"], "moderator");
    assert_eq!(sandbox.read(".debate/.gitignore"), "*\n");
    let last = play(&sandbox, first, typical, |_| true).exits(0);
    assert_eq!(last.json()["outcome"], "rework");
    let artifact = sandbox.artifact();
    assert_in_order(&artifact, &["**Proponent**", "**Architect**", "**Cost analyst**"]);
    ["(quote found)", "relay spoke every turn", "**Cost**: unknown"]
        .iter()
        .for_each(|text| assert_has(&artifact, text));
    assert!(!sandbox.root.join(".debate").exists());
}

#[test]
fn the_turns_of_a_wave_can_be_handed_in_at_once() {
    let sandbox = Sandbox::new();
    let first = start(&sandbox, &["--yes", "--specialist", "architect", "--specialist", "cost-analyst"]);
    let wave = pending(&play(&sandbox, first, typical, |asked| asked.wants("title")));
    let hand_in = |turn: &Value| {
        let (id, file) = (turn["id"].as_str().unwrap(), format!("../tmp/{}.txt", turn["id"].as_str().unwrap()));
        sandbox.write(&file, asked(turn).text(json!({})));
        sandbox.command(&["reply", id, &file]).stdout(Stdio::null()).spawn().unwrap()
    };
    let children: Vec<_> = wave.iter().map(hand_in).collect();
    assert_eq!(children.into_iter().map(|mut child| child.wait().unwrap().code()).collect::<Vec<_>>(), [Some(3); 3]);
    assert_eq!(pending(&start(&sandbox, &[]))[0]["role"], "skeptic");
}

#[test]
fn a_bad_reply_is_refused_and_stays_pending() {
    let sandbox = Sandbox::new();
    let turn = pending(&start(&sandbox, &["--yes"])).remove(0);
    hand_in(&sandbox, &turn, "Sounds fine.").exits(2).says("does not end with a record").says("still pending");
    assert_eq!(pending(&start(&sandbox, &["--yes"]))[0], turn);
    let good = asked(&turn).text(json!({}));
    hand_in(&sandbox, &turn, &good).exits(3);
    hand_in(&sandbox, &turn, &good).exits(2).says("is not pending").says("r1-proponent");
    hand_in(&sandbox, &json!({"id": "../../etc"}), &good).exits(2).says("no debate in progress");
}

#[test]
fn the_framing_waits_for_the_user() {
    for (word, proposal) in
        [("yes", Some("Scripted summary")), ("Queue only receipts.", Some("Queue only receipts.")), ("no", None)]
    {
        let sandbox = Sandbox::new();
        let waiting = play(&sandbox, start(&sandbox, &[]), typical, |_| true).exits(3).json();
        assert!(sandbox.artifacts().is_empty());
        let ran = hand_in(&sandbox, &waiting["confirm"], word);
        match proposal {
            Some(proposal) => assert_has(&asked(&pending(&ran.exits(3))[0]).prompt, proposal),
            None => assert_eq!((&ran.exits(0).json()["event"], sandbox.artifacts().len()), (&json!("cancelled"), 0)),
        }
    }
}

#[test]
fn a_relayed_speaker_consults_asks_and_cites_the_web() {
    let sandbox = Sandbox::new();
    let ran = play(&sandbox, start(&sandbox, &["--yes"]), typical, |asked| !asked.turn.starts_with("Skeptic"));
    let consult =
        |name: &str| format!("```json\n{}\n```", json!({"consult": {"specialist": name, "question": "Is LRU safe?"}}));
    hand_in(&sandbox, &pending(&ran)[0], &consult("oracle")).exits(2).says("no such specialist");
    let child = pending(&hand_in(&sandbox, &pending(&ran)[0], &consult("architect")).exits(3)).remove(0);
    assert_has(&asked(&child).prompt, "The question: Is LRU safe?");
    assert_lacks(&asked(&child).prompt, "# Consulting");
    let findings = asked(&child).text(json!({"concerns": [concern("Receipts are evicted", "major")]}));
    let parent = pending(&hand_in(&sandbox, &child, &findings).exits(3)).remove(0);
    assert_has(&asked(&parent).prompt, "Receipts are evicted");
    let fields = json!({"question": "How many?", "evidence": [{"source": "https://docs.invalid/lru", "quote": "Keys may be evicted"}]});
    assert_eq!(
        hand_in(&sandbox, &parent, &asked(&parent).text(fields)).exits(3).json()["questions"][0]["text"],
        "How many?"
    );
    sandbox.run(&["answer", "Q1", "Ten"]).exits(0);
    play(&sandbox, start(&sandbox, &[]), |_| json!({}), |_| true).exits(0);
    ["### C1: Receipts are evicted", "(quote not checked: "]
        .iter()
        .for_each(|text| assert_has(&sandbox.artifact(), text));
}

#[test]
fn a_sandbox_without_a_state_folder_uses_the_temp_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.local", "a file, so that no folder can be made here");
    play(&sandbox, start(&sandbox, &["--yes"]), typical, |_| true).exits(0);
    assert_eq!(std::fs::read_dir(sandbox.base.join("tmp")).unwrap().count(), 1);
}

#[test]
fn a_doubtful_confirmation_is_refused_and_a_cancelled_one_is_never_debated() {
    let sandbox = Sandbox::new();
    let ask = |asked: &Asked| if asked.wants("question") { json!({"question": "Which queue?"}) } else { json!({}) };
    play(&sandbox, start(&sandbox, &["--format", "versus"]), ask, |_| true).exits(3);
    sandbox.run(&["answer", "Q1", "42."]).exits(0);
    let waiting = play(&sandbox, start(&sandbox, &["--format", "versus"]), ask, |_| true).json();
    for doubtful in ["", "No, cancel that", "Yes, go ahead"] {
        hand_in(&sandbox, &waiting["confirm"], doubtful).exits(2).says("just `yes`");
    }
    hand_in(&sandbox, &waiting["confirm"], "no").exits(0);
    assert_has(&sandbox.artifact(), "**Answer**: 42\\.");
    sandbox.run(&["check"]).exits(0);
    assert_eq!(pending(&start(&sandbox, &["--format", "versus", "--yes"]))[0]["role"], "moderator");
}

#[test]
fn other_options_are_not_lost_in_silence_on_an_unfinished_debate() {
    let sandbox = Sandbox::new();
    let begin = |sides: [&str; 2]| start(&sandbox, &["--yes", "--new", "--side", sides[0], "--side", sides[1]]);
    play(&sandbox, begin(["Build", "Buy"]), typical, |asked| asked.wants("title"));
    start(&sandbox, &["--format", "versus", "--judge"]).says("the new options are not used");
    assert_eq!(pending(&begin(["Build", "Buy"]))[0]["role"], "advocate");
    assert_eq!(pending(&begin(["Rust", "Go"]))[0]["role"], "moderator");
}

#[test]
fn the_framing_is_answered_in_words_or_as_an_argument() {
    let framed = |sandbox: &Sandbox| play(sandbox, start(sandbox, &[]), typical, |_| true).json()["confirm"].take();
    let sandbox = Sandbox::new();
    let confirm = framed(&sandbox);
    hand_in(&sandbox, &confirm, "hmm, not sure").exits(2).says("replace:");
    assert_eq!(hand_in(&sandbox, &confirm, "no thanks").exits(0).json()["event"], "cancelled");
    hand_in(&sandbox, &framed(&sandbox), "looks good").exits(3);
    assert_lacks(&sandbox.artifact(), "looks good");

    let sandbox = Sandbox::new();
    sandbox.run(&["reply", framed(&sandbox)["id"].as_str().unwrap(), "yes"]).exits(3).says("r1-proponent");
}

#[test]
fn a_blind_speaker_finds_no_other_speech_in_the_working_tree() {
    let sandbox = Sandbox::new();
    // The files that hold `text`, as ripgrep sees them when it also searches hidden files.
    let found = |text: &str| {
        let mut walk = ignore::WalkBuilder::new(&sandbox.root);
        let files = walk.hidden(false).require_git(false).add_custom_ignore_filename(".rgignore").build().flatten();
        files.filter(|file| std::fs::read_to_string(file.path()).is_ok_and(|content| content.contains(text))).count()
    };
    let first = start(&sandbox, &["--yes", "--format", "versus", "--judge"]);
    let sides = pending(&play(&sandbox, first, typical, |asked| asked.wants("title")));
    hand_in(&sandbox, &sides[0], &asked(&sides[0]).text(json!({}))).exits(3);
    assert_lacks(&sandbox.artifact(), "Words of For");

    let judging = hand_in(&sandbox, &sides[1], &asked(&sides[1]).text(json!({}))).exits(3);
    assert_eq!(pending(&judging)[0]["role"], "judge");
    assert_has(&sandbox.artifact(), "Words of For");
    assert_eq!(found("Words of For"), 0);

    play(&sandbox, judging, typical, |_| true).exits(0);
    assert_eq!(found("Words of For"), 1);
    assert_eq!(std::fs::read_dir(sandbox.root.join("threads/queue/artifacts")).unwrap().count(), 1);
}

#[test]
fn a_reply_that_leaves_an_mcp_debate_between_rounds_exits_3() {
    let sandbox = Sandbox::new();
    let mut client = crate::support::mcp::Client::start(&sandbox, &[]);
    let turn = client.call("debate_open", json!({"yes": true}), "waiting")["pending"][0].take();
    let last = hand_in(&sandbox, &turn, &asked(&turn).text(json!({}))).exits(3).json();
    assert_eq!((&last["event"], &last["paused"]), (&json!("waiting"), &json!(true)));
}

fn framed_wave(sandbox: &Sandbox) -> (String, Vec<Value>) {
    let framing = ["--title", "Queue the `receipts`", "--summary", "A worker mails them.", "--specialist", "architect"];
    let waiting = start(sandbox, &framing).json();
    assert_eq!(waiting["confirm"]["proposal"], "A worker mails them.");
    assert_eq!(waiting["confirm"]["specialists"], json!(["architect"]));
    let wave = pending(&hand_in(sandbox, &waiting["confirm"], "yes").exits(3));
    (waiting["debate_id"].as_str().unwrap().to_owned(), wave)
}

#[test]
fn the_host_frames_the_debate_and_hands_in_a_wave_in_one_command() {
    let sandbox = Sandbox::new();
    let (id, wave) = framed_wave(&sandbox);
    let hand_in_wave = |text: &str| sandbox.run_with_input(&["reply", &id, "--wave", "--json"], text);
    let headed = |turn: &Value, text: &str| format!("=== {} ===\r\n{text}\r\n", turn["id"].as_str().unwrap());
    let good = |turn: &Value| headed(turn, &asked(turn).reply_text("=== Not an id ===", json!({})));
    hand_in_wave("").exits(2).says("holds no reply");
    hand_in_wave(&format!("Here:\n{}", good(&wave[0]))).exits(2).says("does not start with");
    hand_in_wave(&good(&wave[0]).repeat(2)).exits(2).says("two replies");
    hand_in_wave(&(headed(&wave[0], "Fine.") + &good(&wave[1])))
        .exits(2)
        .says("r1-proponent is refused")
        .says("were taken");
    let too_early = headed(&json!({"id": format!("{id}-r1-skeptic")}), "Nothing.\n```json\n{\"concerns\": []}\n```");
    hand_in_wave(&(good(&wave[0]) + &too_early)).exits(2).says("r1-skeptic is not pending");
    assert_eq!(pending(&start(&sandbox, &[]))[0]["role"], "skeptic");
    assert_eq!(sandbox.artifact().matches("Not an id").count(), 2);
}

#[test]
fn a_framing_that_is_not_enough_goes_to_a_subagent() {
    let ran = start(&Sandbox::new(), &["--format", "panel", "--title", "Pick a queue", "--summary", "Any will do."]);
    assert_eq!(pending(&ran.says("title and summary were not used"))[0]["role"], "moderator");
}

#[test]
fn a_hook_delivers_each_reply_to_the_turn_that_its_speaker_was_given() {
    let sandbox = Sandbox::new();
    let (id, wave) = framed_wave(&sandbox);
    let deliver = |turn: &Value, text: &str| {
        let task = json!({"message": format!("Read all of {}", turn["prompt_file"].as_str().unwrap())});
        let claim = json!({"message": format!("I answer {}", wave[1]["prompt_file"].as_str().unwrap())});
        sandbox.write("../tmp/agent.jsonl", format!("{task}\n{claim}\n"));
        let input = json!({
            "hook_event_name": "SubagentStop", "cwd": sandbox.root, "agent_type": "debate-speaker",
            "agent_transcript_path": sandbox.base.join("tmp/agent.jsonl"), "last_assistant_message": text,
        });
        assert_eq!(sandbox.run_with_input(&["hook", "deliver-reply"], &input.to_string()).exits(0).stdout, "");
    };
    let collect = || sandbox.run(&["reply", &id, "--delivered", "--json"]);
    assert_eq!(pending(&collect().exits(3).says("Nothing was delivered")), wave);
    deliver(&wave[0], "No record.");
    collect().exits(2).says("r1-proponent is refused");
    wave.iter().for_each(|turn| deliver(turn, &asked(turn).text(json!({}))));
    assert_eq!(pending(&collect().exits(3))[0]["role"], "skeptic");
    assert_in_order(&sandbox.artifact(), &["Words of Proponent", "Words of Architect"]);
}
