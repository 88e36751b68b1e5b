//! What real Chat Completions servers do that the specification does not foresee.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::json;

use crate::support::sandbox::{Ran, Sandbox, assert_has, assert_lacks};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, chunk, streamed, tool_calls};

const ARGS: [&str; 2] = ["1", "--no-specialists"];

fn run(script: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Ran {
    Sandbox::new().with(&Speakers::start(script)).run(&ARGS)
}

#[test]
fn a_tool_call_that_groq_could_not_parse_is_asked_for_again() {
    let error = json!({"error": {"message": "Failed to call a function.", "type": "invalid_request_error", "code": "tool_use_failed", "failed_generation": "<function=read"}});
    for failure in [Answer::json(400, &error), Answer::events([&error])] {
        let has_failed = AtomicBool::new(false);
        run(move |asked| if has_failed.swap(true, SeqCst) { asked.plain() } else { failure.clone() }).exits(0);
    }
}

#[test]
fn after_a_tool_call_written_as_text_the_debate_continues_without_tools() {
    for written in [
        "<tool_call>\n{\"name\": \"read\", \"arguments\": {\"path\": \"cache.conf\"}}\n</tool_call>",
        "Let me look.\n\n```json\n{\"name\": \"grep\", \"parameters\": {\"pattern\": \"lru\"}}\n```",
        "[TOOL_CALLS]read[ARGS]{\"path\": \"cache.conf\"}",
    ] {
        let speakers = Speakers::start(
            move |asked| if asked.body["tools"].is_array() { streamed(written) } else { asked.plain() },
        );
        let sandbox = Sandbox::new().with(&speakers);
        sandbox.run(&ARGS).exits(0).on_stderr("cannot call tools");
        assert_has(&sandbox.artifact(), "cannot call tools");
        assert_eq!(speakers.asked().iter().filter(|asked| asked.body["tools"].is_array()).count(), 1);
    }
}

#[test]
fn a_call_streamed_under_several_indexes_runs_once() {
    let speakers = Speakers::start(|asked| {
        let pieces = [
            json!({"index": 0, "function": {"name": "read", "arguments": ""}}),
            json!({"index": 1, "id": "call_a", "function": {"arguments": "{\"path\":"}}),
            json!({"index": 2, "id": "call_a", "function": {"arguments": "\"cache.conf\"}"}}),
        ];
        let chunks = pieces.map(|piece| chunk(json!({"tool_calls": [piece]}), None));
        if asked.tool_results.is_empty() {
            Answer::events(chunks.into_iter().chain(["[DONE]".into()]))
        } else {
            asked.plain()
        }
    });
    Sandbox::new().with(&speakers).run(&ARGS).exits(0);
    let asked = speakers.request("Skeptic, round 1");
    assert!(matches!(&asked.tool_results[..], [result] if result.contains("allkeys-lru")), "{:?}", asked.tool_results);
    assert_eq!(asked.body["messages"][3]["tool_call_id"], "call_a");
}

#[test]
fn llama_cpps_error_line_is_shown() {
    let body = "error: {\"code\":500,\"message\":\"Failed to decode the batch\",\"type\":\"server_error\"}\n\ndata: [DONE]\n\n";
    run(move |_| Answer::new(200, "text/event-stream", body)).exits(4).says("Failed to decode the batch");
}

#[test]
fn a_reply_filed_as_reasoning_is_used_if_it_holds_a_record() {
    let as_reasoning = |text: &str| Answer::events([chunk(json!({"reasoning_content": text}), Some("stop"))]);
    run(move |asked| as_reasoning(&asked.text(json!({})))).exits(0).on_stderr("Words of Skeptic");
    run(move |_| as_reasoning("Let me think.")).exits(4).says("only reasoning (`reasoning_content`)");
}

#[test]
fn a_server_that_wants_the_responses_api_points_to_the_openai_provider() {
    let message =
        "Function tools with reasoning_effort are not supported in /v1/chat/completions. Please use /v1/responses.";
    run(move |_| Answer::json(400, &json!({"error": {"message": message}}))).exits(4).says("OPENAI_BASE_URL");
}

#[test]
fn a_rejection_that_quotes_the_proposal_is_no_refusal() {
    let speakers = Speakers::start(|asked| {
        let message = format!("Invalid message: {}", asked.body["messages"][1]["content"].as_str().unwrap());
        Answer::json(400, &json!({"error": {"message": message}}))
    });
    let proposal = "Hold each order that was flagged as fraud, within the usage limit of the review team.";
    let ran = Sandbox::new().with(&speakers).run(&["--proposal", proposal]).exits(4).says("the request was rejected");
    assert_lacks(&ran.stderr, "refused");
}

#[test]
fn a_failing_search_service_is_shown_once() {
    let search = crate::support::server::Server::start(|_| Answer::json(403, &json!({})));
    let speakers = Speakers::start(|asked| match asked.tool_results[..] {
        [] => tool_calls(&[("web_search", json!({"query": "redis eviction"}))]),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers).env("DEBATE_SEARXNG_URL", &search.url());
    let events = sandbox.run(&["1", "--no-specialists", "--json"]).exits(0).events();
    let warnings = events.iter().filter(|event| event["event"] == "warning" && event.to_string().contains("403"));
    assert_eq!(warnings.count(), 1);
}
