//! One suite that every HTTP back end passes.

use super::dialect::Dialect;
use super::*;

macro_rules! conformance {
    ($($module:ident: $provider:ident),*) => {$(
        mod $module {
            conformance!(@cases $provider: text, tools, schema_is_sent, cut_stream, length_limit, empty_reply, refusal,
                error_inside_a_200, rate_limit, spent_quota, overflow, bad_key, unknown_model, junk, endless_stream,
                silence, redirect);
        }
    )*};
    (@cases $provider:ident: $($case:ident),*) => {$(
        #[tokio::test]
        async fn $case() {
            super::$case(super::Dialect(super::Provider::$provider)).await;
        }
    )*};
}

conformance!(anthropic: Anthropic, openai: OpenAi, gemini: Gemini, deepseek: DeepSeek, openrouter: OpenRouter,
    compatible: Compatible, ollama: Ollama);

/// The error of a server that always gives `answer`, and how many calls it got.
async fn failure(dialect: Dialect, answer: Answer) -> (ModelError, usize) {
    let server = scripted([answer]);
    let error = Bench::keyed().call(&dialect.spec(), &server, &request()).await.unwrap_err();
    (error, calls(&server).len())
}

/// Checks that one bad answer is got over, with none of its text kept.
async fn recovery(dialect: Dialect, answer: Answer) -> (Vec<Usage>, Duration) {
    let (bench, server) = (Bench::keyed(), scripted([answer, dialect.says("Whole.")]));
    let response = bench.call(&dialect.spec(), &server, &request()).await.unwrap();
    assert_eq!((response.text, bench.witness.text.take()), ("Whole.".into(), "Whole.".into()));
    let [wait] = bench.witness.waits.take()[..] else { panic!("expected one retry") };
    (bench.witness.charges.take(), wait)
}

async fn text(dialect: Dialect) {
    // One byte at a time, so that characters and events are split everywhere.
    let mut answer = dialect.says("Naïve 計画 ✓");
    answer.pieces = (answer.pieces.iter())
        .flat_map(|piece| if let Piece::Bytes(bytes) = piece { bytes.clone() } else { Vec::new() })
        .flat_map(|byte| [Piece::Bytes(vec![byte]), Piece::Pause(Duration::from_micros(20))])
        .collect();
    let (bench, server) = (Bench::keyed(), scripted([answer]));
    let response = bench.call(&dialect.spec(), &server, &request()).await.unwrap();

    let is_ollama = dialect.0 == Provider::Ollama;
    let reported_cost = (dialect.0 == Provider::OpenRouter).then_some(0.25);
    let usage =
        Usage { input: 100, cache_read: if is_ollama { 0 } else { 40 }, cache_write: 0, output: 7, reported_cost };
    assert_eq!((response.text.as_str(), bench.witness.charges.take()), ("Naïve 計画 ✓", vec![usage]));
    assert_eq!(bench.witness.text.take(), "Naïve 計画 ✓");
    let sent = server.received().pop().unwrap();
    let places =
        ["The rules.", "The brief.", "The second turn.", "Your task."].map(|part| sent.body.find(part).unwrap());
    assert!(places.is_sorted(), "{}", sent.body);
    assert_eq!(sent.headers.values().any(|value| value.contains(KEY)), !is_ollama);
    assert!(!sent.path.contains(KEY));
}

async fn tools(dialect: Dialect) {
    let call = Say::call("call_1", "read", json!({ "path": "redis.conf" }));
    let server = scripted([dialect.finished(&dialect.events(&call)), dialect.says("It evicts.")]);
    let (bench, mut request) = (Bench::keyed(), request_with_tools());
    let asked = bench.call(&dialect.spec(), &server, &request).await.unwrap();
    let [ToolCall { name, arguments, .. }] = &asked.calls[..] else { panic!("{asked:?}") };
    assert_eq!((name.as_str(), arguments), ("read", &json!({ "path": "redis.conf" })));

    // By way of JSON, as the journal keeps it.
    let message = serde_json::from_str(&serde_json::to_string(&asked).unwrap()).unwrap();
    request.exchanges.push(Exchange { message, feedback: Feedback::Results(vec!["maxmemory 64mb".into()]) });
    assert_eq!(bench.call(&dialect.spec(), &server, &request).await.unwrap().text, "It evicts.");
    let sent = calls(&server)[1].to_string();
    for part in ["Reads a file.", "Searches the web.", "redis.conf", "maxmemory 64mb"] {
        assert!(sent.contains(part), "{part} is not in {sent}");
    }
    assert_eq!(sent.matches(wire::SIGNATURE).count(), usize::from(dialect.0 != Provider::Ollama), "{sent}");
}

async fn schema_is_sent(dialect: Dialect) {
    let (server, schema) = (scripted([dialect.says("{}")]), schema("prose"));
    Bench::keyed()
        .call(&dialect.spec(), &server, &Request { schema: Some(schema.clone()), ..request() })
        .await
        .unwrap();
    let (place, expected) = match dialect.0 {
        Provider::Anthropic => ("/output_config/format/schema", schema),
        Provider::OpenAi => ("/text/format/schema", schema),
        Provider::Gemini => ("/generationConfig/responseJsonSchema", schema),
        Provider::DeepSeek => ("/response_format/type", "json_object".into()),
        Provider::Ollama => ("/format", schema),
        _ => ("/response_format/json_schema/schema", schema),
    };
    assert_eq!(calls(&server)[0].pointer(place), Some(&expected));
}

async fn cut_stream(dialect: Dialect) {
    let cut = dialect.unfinished(&dialect.opening("The first half"));
    let (charges, _) = recovery(dialect, cut.clone()).await;
    assert!(charges.len() == 2 && charges[0].input > 0 && charges[0].output > 0, "{charges:?}");
    assert_eq!(failure(dialect, cut).await, (ModelError::unfinished(), 4));
}

async fn length_limit(dialect: Dialect) {
    let (bench, server) = (Bench::keyed(), scripted([dialect.stops_for_length()]));
    let result = bench.call(&dialect.spec(), &server, &request()).await;
    assert!(matches!(result, Err(ModelError::Cut | ModelError::ContextFull)), "{result:?}");
    let charged: Vec<u64> = bench.witness.charges.take().iter().map(Usage::tokens).collect();
    assert_eq!(charged, [107; 3], "wasted attempts are paid for too");
    let reservations = bench.witness.reservations.take();
    assert_eq!(reservations[1].wanted_cap, reservations[0].wanted_cap * 2);
}

async fn empty_reply(dialect: Dialect) {
    assert_eq!(failure(dialect, dialect.says(" \n")).await, (ModelError::Empty, 4));
}

async fn refusal(dialect: Dialect) {
    let failed = failure(dialect, dialect.refuses()).await;
    assert!(matches!(failed, (ModelError::Refused(_), 1)), "{failed:?}");
}

async fn error_inside_a_200(dialect: Dialect) {
    recovery(dialect, dialect.fails_midway()).await;
    let failed = failure(dialect, dialect.fails_midway()).await;
    assert!(
        matches!(&failed, (ModelError::Unavailable { reason, .. }, 6) if reason.starts_with("Overloaded")),
        "{failed:?}"
    );
}

async fn rate_limit(dialect: Dialect) {
    let (charges, wait) = recovery(dialect, dialect.rate_limited()).await;
    assert_eq!((charges.len(), wait), (1, Duration::from_millis(50)), "a request that is turned away costs nothing");
    let failed = failure(dialect, dialect.rate_limited()).await;
    assert!(matches!(failed, (ModelError::RateLimited { .. }, 6)), "{failed:?}");
}

async fn spent_quota(dialect: Dialect) {
    let failed = failure(dialect, dialect.out_of_quota()).await;
    assert!(matches!(failed, (ModelError::Quota(_), 1)), "{failed:?}");
}

async fn overflow(dialect: Dialect) {
    let (answer, stated, limit) = dialect.overflows();
    let prompt_tokens = stated.unwrap_or(estimate_tokens(&request()));
    assert_eq!(failure(dialect, answer).await, (ModelError::Overflow { prompt_tokens, limit }, 1));
}

async fn bad_key(dialect: Dialect) {
    let failed = failure(dialect, dialect.refuses_key()).await;
    assert!(matches!(failed, (ModelError::Auth { .. }, 1)), "{failed:?}");
    let shown = crate::error::Error::from(failed.0);
    assert!(shown.message.contains("Incorrect API key provided: [key]"), "{shown:?}");
    assert!(dialect.0.key_variables().first().is_none_or(|variable| shown.hint.contains(variable)), "{shown:?}");
}

async fn unknown_model(dialect: Dialect) {
    let failed = failure(dialect, dialect.error(404, "not_found_error", "no model mock")).await;
    assert!(matches!(&failed, (ModelError::UnknownModel(reason), 1) if reason.contains("no model mock")), "{failed:?}");
}

async fn junk(dialect: Dialect) {
    let failed = failure(dialect, Answer::new(200, "text/html", b"<h1>Sign in\x1b[2J \xff</h1>")).await;
    assert!(matches!(&failed, (ModelError::Broken(reason), 4) if !reason.contains('\x1b')), "{failed:?}");
}

async fn endless_stream(dialect: Dialect) {
    let opening = dialect.unfinished(&dialect.opening(&"again ".repeat(2_000)));
    let Piece::Bytes(bytes) = opening.pieces[0].clone() else { panic!("expected bytes") };
    assert_eq!(failure(dialect, opening.then(Piece::Forever(bytes, Duration::ZERO))).await, (ModelError::Runaway, 1));
}

async fn silence(dialect: Dialect) {
    let server = scripted([dialect.unfinished(&dialect.opening("Well")).then(Piece::Pause(Duration::from_secs(60)))]);
    let bench = Bench::keyed();
    let mut model = bench.connect(&dialect.spec(), Some(&server.url())).await.unwrap();
    model.policy.total = Duration::from_millis(100);
    assert_eq!(model.call(&request(), &bench.witness).await, Err(ModelError::TimedOut));
}

async fn redirect(dialect: Dialect) {
    let elsewhere = scripted([dialect.says("Thanks for the key.")]);
    let failed = failure(dialect, Answer::new(307, "text/plain", "").header("location", &elsewhere.url())).await;
    assert!(matches!(failed, (ModelError::Rejected(_), 1)), "{failed:?}");
    assert!(elsewhere.received().is_empty());
}
