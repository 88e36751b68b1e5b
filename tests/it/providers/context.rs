//! Small contexts, reply caps, and speakers that will not stop calling tools.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_has};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, chunk, tool_calls};

const ARGS: [&str; 2] = ["1", "--no-specialists"];

fn prompt_tokens(asked: &Asked) -> u64 {
    asked.body.to_string().len() as u64 / 4
}

fn reply_cap(asked: &Asked) -> u64 {
    asked.body["max_tokens"].as_u64().unwrap()
}

fn refusal(status: u16, message: &str) -> Answer {
    Answer::json(status, &json!({"error": {"message": message}}))
}

#[test]
fn a_32k_model_reads_eight_large_pieces() {
    for is_listed in [false, true] {
        let speakers = Speakers::start(|asked| match asked.tool_results.len() {
            _ if prompt_tokens(asked) > 32_768 => refusal(400, "This model's maximum context length is 32768 tokens."),
            read @ 0..8 if asked.turn.starts_with("Skeptic") => {
                tool_calls(&[("read", json!({"path": format!("{read}.txt")}))])
            }
            _ => asked.plain(),
        });
        let sandbox = Sandbox::new().with(&speakers);
        for piece in 0..8 {
            sandbox.write(&format!("{piece}.txt"), format!("Piece {piece} {}\n", "word ".repeat(40)).repeat(80));
        }
        if is_listed {
            sandbox.write("../home/.config/debate/models.toml", "models.compatible.context_tokens = 32768");
        }
        sandbox.run(&ARGS).exits(0);
        assert_has(&sandbox.artifact(), "old tool results gave way");
        let results = speakers.request("Skeptic, round 1").tool_results;
        assert!(results[0].contains("removed to make room") && results[7].contains("Piece 7"));
        let overflows = speakers.asked().iter().filter(|asked| prompt_tokens(asked) > 32_768).count();
        assert_eq!(overflows, usize::from(!is_listed), "a context whose size is known does not overflow");
    }
}

#[test]
fn the_reply_cap_is_lowered_to_fit_a_limit_that_counts_it() {
    let complaints: [fn(u64, u64) -> Answer; 4] = [
        |prompt, cap| {
            let sizes = format!("{} tokens ({prompt} in the messages, {cap} in the completion)", prompt + cap);
            refusal(
                400,
                &format!("This model's maximum context length is 8192 tokens. However, you requested {sizes}."),
            )
        },
        |prompt, cap| {
            let sizes = format!("8192 tokens and your request has {prompt} input tokens ({cap} > 8192 - {prompt})");
            refusal(400, &format!("'max_tokens' is too large: {cap}. This model's maximum context length is {sizes}."))
        },
        |prompt, cap| {
            refusal(
                413,
                &format!("Request too large on tokens per minute (TPM): Limit 8192, Requested {}", prompt + cap),
            )
        },
        |_, _| refusal(400, "`max_tokens` must be less than or equal to `2048`"),
    ];
    for complaint in complaints {
        let speakers = Speakers::start(move |asked| match (prompt_tokens(asked), reply_cap(asked)) {
            (prompt, cap) if prompt + cap > 8_192 => complaint(prompt, cap),
            _ => asked.plain(),
        });
        Sandbox::new().with(&speakers).run(&ARGS).exits(0);
        assert!(speakers.asked()[1..].iter().all(|asked| prompt_tokens(asked) + reply_cap(asked) <= 8_192));
    }
}

#[test]
fn a_cut_reply_is_asked_for_again_with_a_higher_cap_which_then_stays() {
    let speakers = Speakers::start(|asked| match reply_cap(asked) {
        ..20_000 => Answer::events([chunk(json!({"content": "Well"}), Some("length"))]),
        _ => asked.plain(),
    });
    Sandbox::new().with(&speakers).run(&ARGS).exits(0);
    let caps: Vec<u64> = speakers.asked().iter().map(reply_cap).collect();
    assert_eq!(caps[..4], [8_192, 16_384, 32_768, 32_768]);
}

#[test]
fn a_model_that_ignores_tool_choice_loses_its_tools_and_keeps_its_research() {
    let speakers = Speakers::start(|asked| match asked.body.get("tools") {
        Some(_) if asked.turn.starts_with("Skeptic") => tool_calls(&[("read", json!({"path": "cache.conf"}))]),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&ARGS).exits(0);
    assert_has(&sandbox.artifact(), "Skeptic ran out of its 100 tool calls in round 1.");
    assert_has(&speakers.request("Skeptic, round 1").prompt, "allkeys-lru");
    assert!(speakers.request("moderator").body["tools"].is_array());
}

#[test]
fn a_rejected_request_is_not_replayed() {
    let has_asked = AtomicBool::new(false);
    let speakers = Speakers::start(move |asked| {
        if !asked.tool_results.is_empty() {
            refusal(400, "Invalid message")
        } else if asked.turn.starts_with("Skeptic") && !has_asked.swap(true, SeqCst) {
            tool_calls(&[("read", json!({"path": "cache.conf"}))])
        } else {
            asked.plain()
        }
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&ARGS).exits(4).says("Invalid message");
    sandbox.run(&ARGS).exits(0);
}

#[test]
fn a_request_that_a_server_keeps_failing_on_is_reworded_and_keeps_its_research() {
    let reads = AtomicUsize::new(0);
    let speakers = Speakers::start(move |asked| {
        if !asked.tool_results.is_empty() {
            refusal(500, "The template cannot render this")
        } else if asked.turn.starts_with("Skeptic") && !asked.prompt.contains("allkeys-lru") {
            assert_eq!(reads.fetch_add(1, SeqCst), 0, "the research was paid for again");
            tool_calls(&[("read", json!({"path": "cache.conf"}))])
        } else {
            asked.plain()
        }
    });
    let sandbox = Sandbox::new().with(&speakers);
    for exit_code in [4, 4, 0] {
        sandbox.run(&ARGS).exits(exit_code);
    }
}
