//! What is particular to each hosted provider.

use super::dialect::Dialect;
use super::*;
use crate::model::api::Endpoint;

/// The texts of the blocks that end a cached prefix.
fn breakpoints(body: &Value) -> Vec<&str> {
    let blocks =
        body["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_array()).flatten();
    let marked = blocks.filter(|block| block["cache_control"].is_object());
    marked.map(|block| block["text"].as_str().or(block["content"].as_str()).unwrap()).collect()
}

#[tokio::test]
async fn claude_gets_cache_breakpoints_directly_and_through_openrouter() {
    for dialect in [Dialect(Provider::Anthropic), Dialect(Provider::OpenRouter)] {
        let server = scripted([dialect.finished(&dialect.events(&Say::call("call_1", "read", json!({}))))]);
        let mut request = request_with_tools();
        for result in ["port 6379", "maxmemory 64mb", ""] {
            let message = Bench::keyed().call(dialect.0.name(), &server, &request).await.unwrap();
            request.exchanges.push(Exchange { message, feedback: Feedback::Results(vec![result.into()]) });
        }
        let sent = calls(&server);
        assert_eq!(breakpoints(&sent[0]), ["The brief.", "The second turn."]);
        assert_eq!(breakpoints(&sent[2]), ["The brief.", "The second turn.", "Your task.", "maxmemory 64mb"]);
    }
}

#[tokio::test]
async fn openai_keeps_its_automatic_breakpoint_beside_ours_on_models_that_take_them() {
    for (spec, mode, breakpoints) in [("openai", json!("implicit"), 3), ("openai:gpt-5.4", Value::Null, 0)] {
        let server = scripted([Dialect(Provider::OpenAi).says("Hi")]);
        Bench::keyed().call(spec, &server, &request()).await.unwrap();
        let sent = &calls(&server)[0];
        assert_eq!(sent["prompt_cache_options"]["mode"], mode);
        assert_eq!(sent.to_string().matches("prompt_cache_breakpoint").count(), breakpoints);
    }
}

#[tokio::test]
async fn a_gateways_address_gets_the_version_unless_it_ends_in_one() {
    for (provider, written, path) in [
        (Provider::Anthropic, "/v1/account/gateway/anthropic", "/v1/account/gateway/anthropic/v1/messages"),
        (Provider::Anthropic, "/proxy/v1/", "/proxy/v1/messages"),
        (Provider::Gemini, "/v1/account/google", "/v1/account/google/v1beta/models/mock:streamGenerateContent?alt=sse"),
    ] {
        let (bench, server) = (Bench::keyed(), scripted([Dialect(provider).says("Hi")]));
        let model =
            bench.connect(&Dialect(provider).spec(), Some(&format!("{}{written}", server.url()))).await.unwrap();
        model.call(&request(), &bench.witness).await.unwrap();
        assert_eq!(server.received()[0].path, path);
    }
}

#[tokio::test]
async fn a_reply_cap_that_an_older_model_rejects_is_lowered() {
    let dialect = Dialect(Provider::Anthropic);
    let complaint = "max_tokens: 64000 > 32000, which is the maximum allowed number of output tokens";
    let server = scripted([dialect.error(400, "invalid_request_error", complaint), dialect.says("Hi")]);
    Bench::keyed().call("anthropic:claude-opus-4-1", &server, &request()).await.unwrap();
    assert_eq!(calls(&server)[1]["max_tokens"], 32_000);
}

#[tokio::test]
async fn openai_is_asked_to_store_nothing() {
    let server = scripted([Dialect(Provider::OpenAi).says("Hi")]);
    Bench::keyed().call("openai", &server, &request()).await.unwrap();
    let sent = &calls(&server)[0];
    assert_eq!((&sent["store"], &sent["include"]), (&json!(false), &json!(["reasoning.encrypted_content"])));
}

#[tokio::test]
async fn refusals_outside_the_stop_reason_are_noticed() {
    let mut openai = wire::responses(&Say::text(""));
    openai.insert(1, json!({ "type": "response.refusal.done", "refusal": "I cannot help." }));
    let gemini = vec![json!({ "promptFeedback": { "blockReason": "BLOCKLIST" } })];
    for (provider, events, reason) in
        [(Provider::OpenAi, openai, "I cannot help."), (Provider::Gemini, gemini, "BLOCKLIST")]
    {
        let server = scripted([Dialect(provider).finished(&events)]);
        assert_eq!(
            Bench::keyed().call(provider.name(), &server, &request()).await,
            Err(ModelError::Refused(reason.into()))
        );
    }
}

#[tokio::test]
async fn a_missing_or_mangled_key_is_named_before_anything_is_sent() {
    let server = scripted([Dialect(Provider::Anthropic).says("Hi")]);
    for bench in [Bench::new(&[]), Bench::new(&[("ANTHROPIC_API_KEY", "half of\na key")])] {
        let shown = crate::error::Error::from(bench.call("anthropic", &server, &request()).await.unwrap_err());
        assert!(format!("{shown:?}").contains("ANTHROPIC_API_KEY"), "{shown:?}");
    }
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn a_prompt_known_to_be_too_large_is_not_sent() {
    let server = scripted([Dialect(Provider::Anthropic).says("Hi")]);
    let request = Request { task: "word ".repeat(800_000), ..request() };
    let overflow = ModelError::Overflow { prompt_tokens: estimate_tokens(&request), limit: Some(1_000_000) };
    assert_eq!(Bench::keyed().call("anthropic", &server, &request).await, Err(overflow));
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn a_stream_that_goes_silent_times_out() {
    let dialect = Dialect(Provider::Anthropic);
    let server = scripted([dialect.unfinished(&dialect.opening("Well")).then(Piece::Pause(Duration::from_secs(60)))]);
    let (bench, url, request) = (Bench::keyed(), server.url(), request());
    let endpoint =
        Endpoint::connect(dialect.0, Some("mock"), &bench.setup(Some(&url)), Duration::from_millis(100)).await;
    assert_eq!(endpoint.unwrap().attempt(&attempt(&request, &bench.witness).await).await, Err(ModelError::TimedOut));
}
