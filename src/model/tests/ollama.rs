//! Sizing Ollama's context, and finding a running Ollama.

use super::dialect::Dialect;
use super::*;

const OLLAMA: Dialect = Dialect(Provider::Ollama);

fn windows(server: &Server) -> Vec<u64> {
    calls(server).iter().map(|body| body["options"]["num_ctx"].as_u64().unwrap()).collect()
}

fn request_of(tokens: usize) -> Request {
    Request { task: "1234567".repeat(tokens / 2), ..request() }
}

#[tokio::test]
async fn the_context_grows_with_the_prompt_and_nothing_is_truncated() {
    let (bench, server) = (Bench::new(&[]), scripted([OLLAMA.says("Hi")]));
    let model = bench.connect("ollama:mock", Some(&server.url())).await.unwrap();
    for tokens in [100, 10_000, 100, 30_000] {
        model.call(&request_of(tokens), &bench.witness).await.unwrap();
    }
    assert_eq!(windows(&server), [8_192, 16_384, 16_384, 32_768]);
    assert!(calls(&server).iter().all(|body| body["truncate"] == false && body["shift"] == false));
    let too_long = model.call(&request_of(40_000), &bench.witness).await;
    assert!(matches!(too_long, Err(ModelError::Overflow { prompt_tokens: 40_000.., limit: Some(32_768) })));
}

#[tokio::test]
async fn a_low_estimate_is_made_up_for() {
    let server = scripted([OLLAMA.overflows().0, OLLAMA.says("Hi")]);
    assert_eq!(Bench::new(&[]).call("ollama:mock", &server, &request_of(4_000)).await.unwrap().text, "Hi");
    assert_eq!(windows(&server), [8_192, 16_384]);
}

#[tokio::test]
async fn a_reply_that_fills_the_whole_context_is_an_overflow() {
    let end = json!({ "done": true, "done_reason": "length", "prompt_eval_count": 32_700, "eval_count": 68 });
    let result = Bench::new(&[]).call("ollama:mock", &scripted([OLLAMA.finished(&[end])]), &request_of(30_000)).await;
    assert_eq!(result, Err(ModelError::Overflow { prompt_tokens: 32_700, limit: Some(32_768) }));
}

#[tokio::test]
async fn thinking_is_off_unless_it_is_asked_for_or_a_schema_needs_it_left_alone() {
    let server = Server::start(|request| match request.path.as_str() {
        "/api/show" => Answer::json(200, &json!({ "capabilities": ["completion", "thinking"] })),
        _ => OLLAMA.says("{}"),
    });
    let effort = Some(crate::workspace::settings::Effort::High);
    for request in [request(), Request { effort, ..request() }, Request { schema: Some(schema("prose")), ..request() }]
    {
        Bench::new(&[]).call("ollama:mock", &server, &request).await.unwrap();
    }
    let sent: Value = calls(&server).iter().map(|body| body["think"].clone()).collect();
    assert_eq!(sent, json!([false, true, null]));
}

#[test]
fn ollama_host_may_leave_parts_out() {
    for (written, meant) in [
        ("", "http://127.0.0.1:11434"),
        (":99", "http://127.0.0.1:99"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("[::1]", "http://[::1]:11434"),
        ("box:99", "http://box:99"),
        ("https://box/", "https://box"),
    ] {
        assert_eq!(crate::model::ollama::address(&Environment::from_iter([("OLLAMA_HOST", written)])), meant);
    }
}

#[tokio::test]
async fn a_key_is_chosen_first_then_a_running_ollama_then_local() {
    let stocked = Server::start(|request| match request.path.as_str() {
        "/api/tags" => {
            let remote = json!({ "name": "big:cloud", "remote_host": "elsewhere" });
            Answer::json(200, &json!({ "models": [remote, { "name": "embedder" }, { "name": "talker:8b" }] }))
        }
        _ if request.json()["model"] == "embedder" => Answer::json(200, &json!({ "capabilities": ["embedding"] })),
        _ => details(8_000_000_000, 8_192),
    });
    let bare = Server::start(|_| Answer::json(200, &json!({ "models": [] })));
    for (server, keys, expected) in [
        (&stocked, &[("DEEPSEEK_API_KEY", KEY), ("OPENAI_API_KEY", KEY), ("ANTHROPIC_API_KEY", " ")][..], "openai"),
        (&stocked, &[("DEBATE_API_KEY", KEY)], "ollama:talker:8b"),
        (&bare, &[], "local"),
    ] {
        let bench = Bench::new(&[keys, &[("OLLAMA_HOST", &server.url())]].concat());
        assert_eq!(choose(&bench.environment).await.0.to_string(), expected);
    }
}
