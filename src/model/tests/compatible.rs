//! The ways in which compatible servers differ.

use super::dialect::Dialect;
use super::*;

const CHAT: Dialect = Dialect(Provider::Compatible);

async fn output(answer: Answer) -> Result<Message, ModelError> {
    Bench::new(&[]).call("compatible:mock", &scripted([answer]), &request_with_tools()).await
}

#[tokio::test]
async fn with_no_name_the_server_is_asked() {
    let listing = json!({ "data": [{ "id": "text-embedder" }, { "id": "qwen3-max" }] });
    let listed =
        Server::start(move |request| if is_call(request) { CHAT.says("Hi") } else { Answer::json(200, &listing) });
    for (server, name) in [(listed, "qwen3-max"), (scripted([CHAT.says("Hi")]), "default")] {
        let bench = Bench::new(&[("OPENAI_API_KEY", KEY)]);
        let model = bench.connect("compatible", Some(&server.url())).await.unwrap();
        model.call(&request(), &bench.witness).await.unwrap();
        assert_eq!(model.profile().label, format!("compatible:{name}"));
        assert_eq!(calls(&server)[0]["model"], name);
        assert!(server.received().iter().all(|request| !request.headers.contains_key("authorization")));
    }
}

#[tokio::test]
async fn an_address_may_be_written_in_several_ways() {
    for (written, path) in [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/gate?version=2", "/gate/chat/completions?version=2"),
    ] {
        let (bench, server) = (Bench::new(&[]), scripted([CHAT.says("Hi")]));
        let model = bench.connect("compatible:mock", Some(&format!("{}{written}", server.url()))).await.unwrap();
        model.call(&request(), &bench.witness).await.unwrap();
        assert_eq!(server.received()[0].path, path);
    }
    for bad in [None, Some("localhost:8080"), Some("not an address")] {
        assert!(matches!(Bench::new(&[]).connect("compatible:mock", bad).await, Err(ModelError::Setup { .. })));
    }
}

#[tokio::test]
async fn fields_that_the_server_rejects_are_left_out_from_then_on() {
    let server = Server::start(|request| match request.json() {
        body if body.get("stream_options").is_some() => CHAT.error(422, "invalid", "stream_options: not permitted"),
        body if body.get("max_tokens").is_some() => CHAT.error(400, "invalid", "Use max_completion_tokens instead"),
        body if body.get("response_format").is_some() => CHAT.error(400, "invalid", "Bad request"),
        _ => CHAT.says("{}"),
    });
    let (bench, request) = (Bench::new(&[]), Request { schema: Some(schema("prose")), ..request() });
    let model = bench.connect("compatible:mock", Some(&server.url())).await.unwrap();
    for sent in [4, 5] {
        assert_eq!(model.call(&request, &bench.witness).await.unwrap().text, "{}");
        assert_eq!(calls(&server).len(), sent);
    }
    assert_eq!(calls(&server)[4]["max_completion_tokens"], 8_192);
}

#[tokio::test]
async fn a_server_without_tools_says_so() {
    let answer = CHAT.error(400, "api_error", "library/mock does not support tools");
    assert_eq!(output(answer).await, Err(ModelError::ToolsUnsupported));
}

#[tokio::test]
async fn an_unstreamed_reply_without_usage_is_taken_and_charged_at_an_estimate() {
    let body = json!({ "error": null, "choices": [{ "message": { "content": "It is fine." } }] });
    let (bench, server) = (Bench::new(&[]), scripted([Answer::new(200, "application/json", format!("{body:#}"))]));
    assert_eq!(bench.call("compatible:mock", &server, &request()).await.unwrap().text, "It is fine.");
    let [usage] = bench.witness.charges.take()[..] else { panic!("expected one charge") };
    assert!(usage.input > estimate_tokens(&request()) && usage.output > 0, "{usage:?}");
}

#[tokio::test]
async fn a_small_model_that_llama_cpp_lists_is_held_to_a_schema() {
    let listing = json!({ "data": [{ "id": "tiny", "meta": { "n_params": 135_000_000 } }] });
    let server = Server::start(move |_| Answer::json(200, &listing));
    let traits = Bench::new(&[]).connect("compatible", Some(&server.url())).await.unwrap().traits();
    assert_eq!(traits, Traits { tools: false, constrained: true, caveat: None });
}

#[tokio::test]
async fn a_reply_that_is_cut_well_before_its_cap_filled_the_context() {
    assert_eq!(output(CHAT.stops_for_length()).await, Err(ModelError::ContextFull));
}

#[tokio::test]
async fn a_line_that_never_ends_is_given_up() {
    let answer =
        Answer::new(200, "text/event-stream", "data: ").then(Piece::Forever(vec![b'x'; 1 << 16], Duration::ZERO));
    assert_eq!(output(answer).await, Err(ModelError::Runaway));
}

#[tokio::test]
async fn calls_on_one_model_run_at_the_same_time() {
    let both_arrived = std::sync::Barrier::new(2);
    let server = Server::start(move |_| {
        both_arrived.wait();
        CHAT.says("Hi")
    });
    let (bench, request) = (Bench::new(&[("DEBATE_TIMEOUT", "60")]), request());
    let model = bench.connect("compatible:mock", Some(&server.url())).await.unwrap();
    let (one, other) = tokio::join!(model.call(&request, &bench.witness), model.call(&request, &bench.witness));
    assert_eq!([one.unwrap().text, other.unwrap().text], ["Hi"; 2]);
    assert!(bench.witness.waits.take().is_empty());
}
