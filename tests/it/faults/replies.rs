//! Replies that cannot be used, and servers that misbehave.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use super::{name, times_asked};
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::server::{Answer, Piece};
use crate::support::speakers::{Asked, Speakers, chunk, streamed, typical};

type Fault = fn(&Asked) -> Answer;

const REJECTED: &str = "Rejected words.";

fn refusal(status: u16, message: &str) -> Answer {
    Answer::json(status, &json!({"error": {"message": message}}))
}

fn unauthorised(_: &Asked) -> Answer {
    refusal(401, "Incorrect API key")
}

/// A whole, valid reply, with no event to end it.
fn unended(asked: &Asked) -> String {
    chunk(json!({"content": asked.reply_text(REJECTED, json!({}))}), None)
}

/// Each with the cause that the user is given.
const FAULTS: [(Fault, &str); 8] = [
    (|_| streamed(REJECTED), "does not end with a record"),
    (|_| streamed(&format!("{REJECTED}\n\n```json\n{{}}\n```")), "lacks"),
    (|_| streamed(&format!("{REJECTED}\n\n```json\n{{\"rulings\": [")), "the record is cut off"),
    (|asked| Answer::events([unended(asked), chunk(json!({}), Some("length"))]), "cut off at the length limit"),
    (|asked| Answer::events([unended(asked)]), "the stream ended early"),
    (|_| streamed(" \n"), "the reply was empty"),
    (unauthorised, "the key or login was refused"),
    (|_| refusal(429, "Slow down"), "the rate limit was reached"),
];

/// A typical model that can be made to fail one turn.
struct Flaky {
    speakers: Speakers,
    fault: Arc<Mutex<Option<(&'static str, Fault)>>>,
}

impl Flaky {
    fn start() -> Self {
        let fault = Arc::new(Mutex::new(None::<(&str, Fault)>));
        let current = fault.clone();
        let speakers = Speakers::start(move |asked| match *current.lock().unwrap() {
            Some((turn, fault)) if turn == name(asked) => fault(asked),
            _ => asked.reply(typical(asked)),
        });
        Self { speakers, fault }
    }

    fn fail(&self, turn: &'static str, fault: Fault) {
        *self.fault.lock().unwrap() = Some((turn, fault));
    }

    fn mend(&self) {
        *self.fault.lock().unwrap() = None;
    }
}

#[track_caller]
fn assert_unfinished(sandbox: &Sandbox) {
    let artifact = sandbox.artifact();
    assert_has(&artifact, "\n> **Unfinished**: ");
    [REJECTED, "**Proceed**", "**Revise**", "**Rework**"].iter().for_each(|text| assert_lacks(&artifact, text));
}

#[test]
fn a_failure_names_its_cause_and_is_never_an_outcome() {
    let model = Flaky::start();
    let sandbox = Sandbox::new().with(&model.speakers);
    for turn in ["framing", "Skeptic, round 1", "moderator"] {
        for (fault, cause) in FAULTS {
            model.fail(turn, fault);
            let before = times_asked(&model.speakers, turn);
            let ran = sandbox.run(&["1"]).exits(4).says(cause).says("same command");
            assert_eq!(ran.stdout, "");
            assert!(times_asked(&model.speakers, turn) > before, "a rejected reply was replayed");
            if turn == "framing" { assert!(sandbox.artifacts().is_empty()) } else { assert_unfinished(&sandbox) }
        }
    }
    model.mend();
    sandbox.run(&["1"]).exits(0).says("**Rework**");
    assert_eq!(times_asked(&model.speakers, "Proponent, round 1"), 1);
    assert_lacks(&sandbox.artifact(), REJECTED);
    assert_lacks(&sandbox.artifact(), "Round 2");
}

#[test]
fn a_failure_while_adding_rounds_does_not_leave_the_old_outcome_on_new_turns() {
    let model = Flaky::start();
    let sandbox = Sandbox::new().with(&model.speakers);
    sandbox.run(&["1"]).exits(0);
    let finished = sandbox.artifact();
    for turn in ["Proponent, round 2", "Skeptic, round 2", "moderator"] {
        for (fault, cause) in FAULTS {
            model.fail(turn, fault);
            assert_eq!(sandbox.run(&["1"]).exits(4).says(cause).stdout, "");
            match turn {
                "Proponent, round 2" => assert_eq!(sandbox.artifact(), finished),
                _ => assert_unfinished(&sandbox),
            }
        }
    }
    model.mend();
    sandbox.run(&["1"]).exits(0).says("2 rounds\n");
    assert_lacks(&sandbox.artifact(), "Round 3");
}

#[test]
fn one_junk_reply_is_asked_for_again_with_the_fault() {
    let asks = AtomicUsize::new(0);
    let speakers =
        Speakers::start(move |asked| match asked.turn == "Skeptic, round 1" && asks.fetch_add(1, SeqCst) == 0 {
            true => streamed(REJECTED),
            false => asked.reply(typical(asked)),
        });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0).on_stderr("could not be used").says("**Rework**");
    assert_has(&speakers.request("Skeptic, round 1").prompt, "does not end with a record");
    assert_lacks(&sandbox.artifact(), REJECTED);
    assert_has(&sandbox.artifact(), "in 6 calls");
}

#[test]
fn the_rest_of_a_wave_is_kept_when_one_turn_fails() {
    let model = Flaky::start();
    let sandbox = Sandbox::new().with(&model.speakers);
    let args = ["1", "--specialist", "architect", "--specialist", "cost-analyst"];
    model.fail("Proponent, round 1", unauthorised);
    sandbox.run(&args).exits(4);
    model.mend();
    sandbox.run(&args).exits(0);
    for turn in ["Architect, round 1", "Cost analyst, round 1"] {
        assert_eq!(times_asked(&model.speakers, turn), 1);
        assert_has(&sandbox.artifact(), &format!("Words of {turn}."));
    }
}

fn is_given_up(fault: Fault, timeout: &str, cause: &str) {
    let model = Flaky::start();
    let sandbox = Sandbox::new().with(&model.speakers);
    // Only the faulty turn runs against the deadline, so a slow machine cannot fail another.
    model.fail("Skeptic, round 1", unauthorised);
    sandbox.run(&["1"]).exits(4);
    model.fail("Skeptic, round 1", fault);
    super::finish(sandbox.command(&["1"]).env("DEBATE_TIMEOUT", timeout).spawn().unwrap()).exits(4).says(cause);
    assert_unfinished(&sandbox);
    model.mend();
    sandbox.run(&["1"]).exits(0);
    assert_eq!(times_asked(&model.speakers, "Proponent, round 1"), 1);
}

fn forever(text: &str, interval: Duration) -> Answer {
    let event = format!("data: {}\n\n", chunk(json!({"content": text}), None));
    Answer::events([""; 0]).then(Piece::Forever(event.into(), interval))
}

#[test]
fn a_server_that_stalls_times_out() {
    is_given_up(|asked| Answer::events([unended(asked)]).then(Piece::Pause(super::GIVE_UP)), "1", "timed out");
}

#[test]
fn a_server_that_drips_times_out() {
    is_given_up(|_| forever(".", Duration::from_millis(50)), "1", "timed out");
}

#[test]
fn a_reply_that_never_ends_is_stopped() {
    is_given_up(|_| forever(&"and on ".repeat(500), Duration::ZERO), "300", "did not end");
}

#[test]
fn a_reply_may_come_a_byte_at_a_time() {
    let speakers = Speakers::start(|asked| {
        let mut answer = streamed(&asked.reply_text("Naïve 東京 😀", json!({})));
        let Some(Piece::Bytes(bytes)) = answer.pieces.pop() else { unreachable!() };
        Answer { pieces: bytes.into_iter().map(|byte| Piece::Bytes(vec![byte])).collect(), ..answer }
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.artifact(), "**Skeptic**: Naïve 東京 😀");
}
