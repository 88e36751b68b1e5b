use serde_json::json;

use super::*;

fn classify(status: u16, message: &str) -> ModelError {
    let body = json!({ "error": { "message": message } }).to_string();
    Failure { status: Some(status), ..Failure::in_stream(&body) }.classify(Provider::Compatible)
}

fn wait(headers: &[(&'static str, &str)]) -> Option<Duration> {
    retry_after(&headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect())
}

#[test]
fn a_wait_is_read_in_each_of_its_forms() {
    assert_eq!(wait(&[("retry-after", "7")]), Some(Duration::from_secs(7)));
    assert_eq!(wait(&[("retry-after", "7"), ("retry-after-ms", "250")]), Some(Duration::from_millis(250)));
    let dated = [("retry-after", "Fri, 25 Dec 2026 08:00:30 GMT"), ("date", "Fri, 25 Dec 2026 08:00:00 GMT")];
    assert_eq!(wait(&dated), Some(Duration::from_secs(30)));
    for junk in ["-1", "NaN", "1e400", "soon"] {
        assert_eq!(wait(&[("retry-after", junk)]), None, "{junk}");
    }
}

#[test]
fn a_proxys_page_is_a_passing_failure() {
    let failure = Failure { status: Some(502), ..Failure::in_stream("<h1>Bad Gateway</h1>") };
    let reason = "<h1>Bad Gateway</h1> (HTTP 502 from compatible)".into();
    assert_eq!(failure.classify(Provider::Compatible), ModelError::Unavailable { reason, wait: None });
}

#[test]
fn a_date_in_a_models_name_is_not_a_size() {
    let error = classify(400, "model-20261021 has a context length of 128,000 tokens");
    assert_eq!(error, ModelError::Overflow { prompt_tokens: 0, limit: Some(128_000) });
}

#[test]
fn a_limit_that_counts_the_reply_cap_is_told_from_an_overflow() {
    for (status, message) in [
        (
            400,
            "This model's maximum context length is 8000 tokens. However, you requested 10192 tokens (2000 in the messages, 8192 in the completion).",
        ),
        (
            400,
            "'max_tokens' is too large: 8192. This model's maximum context length is 8000 tokens and your request has 2000 input tokens (8192 > 8000 - 2000).",
        ),
        (400, "input length and `max_tokens` exceed context limit: 2000 + 8192 > 8000, decrease one of them"),
        (
            413,
            "Request too large for model `m` in organization `org_01` on tokens per minute (TPM): Limit 8000, Requested 10192",
        ),
        (429, "Request too large for m on tokens per min (TPM): Limit 8000, Requested 10192."),
    ] {
        assert_eq!(
            classify(status, message),
            ModelError::NoRoomForReply { requested: 10_192, limit: 8_000 },
            "{message}"
        );
    }
    let error = classify(400, "request (9000 tokens) exceeds the available context size (8192 tokens)");
    assert_eq!(error, ModelError::Overflow { prompt_tokens: 9_000, limit: Some(8_192) });
}

#[test]
fn the_largest_reply_cap_is_read_from_a_complaint() {
    for message in [
        "max_tokens: 64000 > 8192, which is the maximum allowed number of output tokens for claude-3-5-haiku-20241022",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
        "`max_tokens` must be less than or equal to `8192`",
    ] {
        assert!(matches!(classify(400, message), ModelError::CapTooHigh { stated: Some(8_192), .. }), "{message}");
    }
}

#[test]
fn words_quoted_from_our_request_are_not_the_servers() {
    for prompt in ["each order that was flagged goes to review", "stay under the usage limit of the mail service"] {
        let sent = json!({ "messages": [{ "content": prompt }] }).to_string();
        for body in [
            json!({ "error": { "message": format!("invalid message: {prompt}") } }),
            json!({ "error": { "message": "invalid message" }, "request": prompt }),
            json!({ "detail": [{ "loc": ["body", "messages"], "msg": "invalid", "input": prompt }] }),
        ] {
            let failure = Failure { status: Some(400), body: &body.to_string(), wait: None, sent: &sent };
            assert!(matches!(failure.classify(Provider::Compatible), ModelError::Rejected(_)), "{body}");
        }
    }
    assert!(matches!(classify(400, "Your prompt was flagged by moderation"), ModelError::Refused(_)));
}
