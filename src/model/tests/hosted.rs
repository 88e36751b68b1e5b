//! What is particular to each hosted provider.

use super::dialect::Dialect;
use super::*;

/// The texts of the blocks that end a cached prefix.
fn breakpoints(body: &Value) -> Vec<&str> {
    let blocks =
        body["messages"].as_array().unwrap().iter().filter_map(|message| message["content"].as_array()).flatten();
    let marked = blocks.filter(|block| block["cache_control"].is_object());
    marked.map(|block| block["text"].as_str().or(block["content"].as_str()).unwrap()).collect()
}

#[tokio::test]
async fn claude_gets_cache_breakpoints_directly_and_through_openrouter() {
    for (provider, after_tools) in
        [(Provider::Anthropic, &["Your task.", "maxmemory 64mb"][..]), (Provider::OpenRouter, &["Your task."])]
    {
        let (server, mut request) = (scripted([Dialect(provider).says("Hi")]), request_with_tools());
        Bench::keyed().call(provider.name(), &server, &request).await.unwrap();
        let call = ToolCall { id: "call_1".into(), name: "read".into(), arguments: json!({}) };
        let asked = ToolRequest { text: String::new(), calls: vec![call], state: None };
        request.exchanges.push(Exchange { asked, results: vec!["maxmemory 64mb".into()] });
        Bench::keyed().call(provider.name(), &server, &request).await.unwrap();

        let (sent, shared) = (calls(&server), ["The brief.", "The second turn."]);
        assert_eq!(breakpoints(&sent[0]), shared);
        assert_eq!(breakpoints(&sent[1]), [&shared, after_tools].concat());
    }
}

#[tokio::test]
async fn our_web_search_is_not_swapped_for_the_providers() {
    for dialect in [Dialect(Provider::Anthropic), Dialect(Provider::OpenAi)] {
        let call = Say::call("call_1", "web_search_tool", json!({ "query": "redis" }));
        let server = scripted([dialect.finished(&dialect.events(&call))]);
        let response = Bench::keyed().call(&dialect.spec(), &server, &request_with_tools()).await.unwrap();
        let offered = &calls(&server)[0]["tools"][1];
        assert_eq!(
            (&offered["name"], &offered["description"]),
            (&json!("web_search_tool"), &json!("Searches the web."))
        );
        assert!(matches!(response.output, Output::Tools(asked) if asked.calls[0].name == "web_search"));
    }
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
    let hosted = Hosted::connect(dialect.0, "mock", &bench.setup(Some(&url)), Duration::from_millis(100)).unwrap();
    assert_eq!(hosted.attempt(&Attempt::new(&request, &bench.witness, 100)).await.unwrap_err(), ModelError::TimedOut);
}
