//! Whole debates against the strict mocks: thinking, parallel tool calls, a retried reply and a restart.

use std::sync::Mutex;

use serde_json::json;

use super::strict::StrictVendor;
use super::vendor::{Say, Vendor};
use crate::support::sandbox::{assert_has, assert_lacks};
use crate::support::speakers::{Asked, typical};

const ARGS: [&str; 2] = ["1", "--no-specialists"];

fn look() -> Say {
    Say::Calls(vec![("read", json!({"path": "cache.conf"})), ("grep", json!({"pattern": "maxmemory"}))])
}

fn reply(asked: &Asked) -> Say {
    Say::Text(asked.text(typical(asked)))
}

/// Every speaker researches twice, writes a bad reply, researches again and only then answers.
fn thorough(asked: &Asked) -> Say {
    match (asked.tool_results.len(), asked.as_object) {
        (0 | 2, _) | (4, true) => look(),
        (_, false) => Say::Text("I forgot the record.".into()),
        (_, true) => reply(asked),
    }
}

fn completes_a_thorough_debate(vendor: Vendor) {
    let mock = StrictVendor::start(vendor, usize::MAX, thorough);
    let sandbox = mock.sandbox();
    let ran = sandbox.run(&ARGS);
    assert_eq!(mock.rejections(), [""; 0]);
    ran.exits(0).on_stderr("could not be used");
    assert_has(&sandbox.artifact(), "The cache can drop queued receipts");
    assert_lacks(&sandbox.artifact(), "I forgot");
    let calls = mock.received().len();
    assert_eq!(calls % 5, 0, "each turn takes five calls");
    assert_has(&sandbox.artifact(), &format!("in {calls} calls"));
}

macro_rules! for_each_vendor {
    ($($test:ident: $vendor:ident),*) => {$(
        #[test]
        fn $test() {
            completes_a_thorough_debate(Vendor::$vendor);
        }
    )*};
}

for_each_vendor!(anthropic: Anthropic, openai: OpenAi, gemini: Gemini, deepseek: DeepSeek, openrouter: OpenRouter,
    gemini_over_chat_completions: GeminiChat);

#[test]
fn research_survives_a_restart_and_an_edit_of_the_prompt() {
    for vendor in Vendor::ALL {
        let bad_replies_left = Mutex::new(6);
        let mock = StrictVendor::start(vendor, usize::MAX, move |asked| {
            let has_read = asked.prompt.contains("port 6379") || !asked.tool_results.is_empty();
            let mut left = bad_replies_left.lock().unwrap();
            match asked.turn.starts_with("Skeptic") {
                true if !has_read => look(),
                true if *left > 0 => {
                    *left -= 1;
                    Say::Text("No record.".into())
                }
                _ => reply(asked),
            }
        });
        let sandbox = mock.sandbox();
        sandbox.run(&ARGS).exits(4).says("read");
        assert_lacks(&sandbox.run(&ARGS).exits(4).stderr, "cache.conf");
        sandbox.write("agents/skeptic.md", "---\nname: skeptic\ndescription: Doubts.\n---\nDoubt everything.\n");
        assert_lacks(&sandbox.run(&ARGS).exits(0).stderr, "grep");
        assert_eq!(mock.rejections(), [""; 0], "{vendor:?}");
    }
}

#[test]
fn old_results_give_way_without_breaking_a_signature() {
    for vendor in Vendor::ALL {
        let reads = Mutex::new(0);
        let mock = StrictVendor::start(vendor, 80_000, move |asked| {
            let mut reads = reads.lock().unwrap();
            if !asked.turn.starts_with("Skeptic") || *reads == 8 {
                return reply(asked);
            }
            *reads += 1;
            Say::Calls(vec![("read", json!({"path": format!("piece-{reads}.txt")}))])
        });
        let sandbox = mock.sandbox();
        for piece in 1..=8 {
            sandbox.write(&format!("piece-{piece}.txt"), format!("Piece {piece} {}\n", "word ".repeat(20)).repeat(130));
        }
        sandbox.run(&ARGS).exits(0).on_stderr("old tool results gave way");
        assert_eq!(mock.rejections(), [""; 0], "{vendor:?}");
        let last = mock.received().into_iter().rfind(|request| request.body.contains("piece-8.txt")).unwrap();
        assert!(last.body.contains("Piece 8 word") && !last.body.contains("Piece 1 word"), "{vendor:?}");
    }
}

#[test]
fn a_speaker_whose_budget_is_spent_is_made_to_answer() {
    for vendor in Vendor::ALL {
        let mock = StrictVendor::start(vendor, usize::MAX, |asked| {
            let choice = format!("{} {}", asked.body["tool_choice"], asked.body["toolConfig"]).to_lowercase();
            if asked.turn.starts_with("Skeptic") && !choice.contains("none") {
                return Say::Calls(vec![("glob", json!({"pattern": "*.conf"})); 35]);
            }
            reply(asked)
        });
        mock.sandbox().run(&ARGS).exits(0).on_stderr("ran out of its 100 tool calls");
        assert_eq!(mock.rejections(), [""; 0], "{vendor:?}");
    }
}
