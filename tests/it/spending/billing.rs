//! What a provider bills never passes `--max-tokens` or the artifact's total, whatever fails.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::support::sandbox::{Ran, Sandbox};
use crate::support::server::{Answer, Piece};
use crate::support::speakers::{Asked, Speakers, chunk, typical};

/// A model that fails in every way, at random, and keeps the bill.
struct Provider {
    speakers: Speakers,
    billed: Arc<AtomicU64>,
    /// Told `true` when a call hangs, so that the test kills the run, and `false` when the run's output ends.
    signals: (mpsc::Sender<bool>, mpsc::Receiver<bool>),
}

impl Provider {
    fn start(seed: u64, may_hang: bool) -> Self {
        let rng = Mutex::new(Rng::with_seed(seed));
        let billed = Arc::new(AtomicU64::new(0));
        let signals = mpsc::channel();
        let (bill, hung) = (billed.clone(), signals.0.clone());
        let speakers = Speakers::start(move |asked| {
            let (answer, tokens) = answer(asked, &mut rng.lock().unwrap(), may_hang);
            bill.fetch_add(tokens, SeqCst);
            if matches!(answer.pieces.last(), Some(Piece::Forever(..))) {
                hung.send(true).unwrap();
            }
            answer
        });
        Self { speakers, billed, signals }
    }

    fn run(&self, sandbox: &Sandbox, args: &[&str]) -> Ran {
        let mut child = sandbox.command(args).stderr(std::process::Stdio::null()).spawn().unwrap();
        let (mut stdout, ended) = (child.stdout.take().unwrap(), self.signals.0.clone());
        let reader = std::thread::spawn(move || {
            let printed = std::io::read_to_string(&mut stdout).unwrap();
            ended.send(false).unwrap();
            printed
        });
        while self.signals.1.recv().unwrap() {
            child.kill().unwrap();
        }
        Ran { code: child.wait().unwrap().code(), stdout: reader.join().unwrap(), stderr: String::new() }
    }
}

/// The answer, and the tokens billed for it: one for four bytes of the request and of the text, and any reasoning.
fn answer(asked: &Asked, rng: &mut Rng, may_hang: bool) -> (Answer, u64) {
    let input = asked.body.to_string().len() as u64 / 4;
    let cap = asked.body["max_tokens"].as_u64().unwrap();
    let content = |text: &str| chunk(json!({"content": text}), None);
    let reported = |event: String, finish_reason: &str, output: u64| {
        let usage = json!({"choices": [], "usage": {"prompt_tokens": input, "completion_tokens": output}});
        let events = [event, chunk(json!({}), Some(finish_reason)), usage.to_string(), "[DONE]".into()];
        (Answer::events(events), input + output)
    };
    let reply = asked.text(typical(asked));
    let unreported = |events: &[String]| (Answer::events(events), input + reply.len() as u64 / 4);
    let refused = |status| (Answer::json(status, &json!({"error": {"message": "Not now"}})), 0);
    let call = |name: &str, arguments: serde_json::Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        chunk(json!({"tool_calls": [{"index": 0, "id": "call", "function": function}]}), None)
    };
    let output = rng.u64(1..=cap.min(2_000));
    match rng.u8(..20) {
        0 => refused(500),
        1 => refused(400),
        2 => refused(401),
        3 | 4 => reported(content("No record."), "stop", output),
        5 => reported(content("Well"), "length", cap),
        6 => reported(content(""), "stop", output),
        7 => reported(content("No."), "content_filter", output),
        8 => unreported(&[content(&reply)]),
        9 => unreported(&[content(&reply), json!({"error": {"message": "Overloaded"}}).to_string()]),
        10 => unreported(&[content(&reply), "[DONE]".into()]),
        11 if may_hang => {
            let (begun, tokens) = unreported(&[content(&reply)]);
            (begun.then(Piece::Forever(b"\n".into(), Duration::from_millis(50))), tokens)
        }
        12 | 13 => reported(call("read", json!({"path": "cache.conf"})), "tool_calls", output),
        14 => reported(
            call("consult", json!({"specialist": "architect", "question": "Is it safe?"})),
            "tool_calls",
            output,
        ),
        _ => reported(content(&reply), "stop", output),
    }
}

#[test]
fn the_bill_never_passes_the_limit_or_the_artifacts_total() {
    for seed in 0..8 {
        // A kill would also end the other calls of a wave, whose whole replies this provider has already billed.
        let is_parallel = seed % 2 == 0;
        let provider = Provider::start(seed, !is_parallel);
        let sandbox = Sandbox::new().with(&provider.speakers);
        let specialists = if is_parallel { "--specialist=cost-analyst" } else { "--no-specialists" };
        let mut limit = 15_000;
        let finished = (0..300).any(|_| {
            let ran = provider.run(&sandbox, &["2", specialists, "--json", "--max-tokens", &limit.to_string()]);
            let billed = provider.billed.load(SeqCst);
            assert!(matches!(ran.code, None | Some(0 | 4)), "seed {seed}: {}", ran.stdout);
            assert!(billed <= limit, "seed {seed}: {billed} tokens were billed under a limit of {limit}");
            if ran.code.is_some() && !sandbox.artifacts().is_empty() {
                let total = sandbox.run(&["show", "--json"]).exits(0).json()["tokens"].as_u64().unwrap();
                assert!((billed..=billed * 2).contains(&total), "seed {seed}: {billed} billed, {total} recorded");
            }
            if ran.stdout.contains("higher --max-tokens") {
                limit += 15_000;
            }
            ran.code == Some(0)
        });
        assert!(finished && limit > 15_000, "seed {seed}");
    }
}
