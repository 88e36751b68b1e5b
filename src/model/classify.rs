//! Tells providers' failures apart. They agree on little, so this reads the status, the body and the wording.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use super::{ModelError, Provider};

const QUOTA: &[&str] = &[
    "insufficient_quota",
    "credit_balance",
    "credit balance",
    "insufficient balance",
    "billing_error",
    "spend_limit",
    "spend limit",
    "spending cap",
    "usage_limit",
    "usage limit",
    "perday",
    "per-day",
];
const AUTH: &[&str] = &[
    "api_key_invalid",
    "invalid_api_key",
    "authentication_error",
    "no_credential",
    "not logged in",
    "failed to refresh token",
];
const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "prompt is too long",
    "prompt too long",
    "context length",
    "context window",
    "context size",
    "input token count",
];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "does not support function",
    "support tool use",
    "tools are not supported",
    "tools is not supported",
    "tool calling is not supported",
    "tools param requires",
    "enable-auto-tool-choice",
];
const NO_MODEL: &[&str] = &["model_not_found", "not_found_error", "model not exist", "not a valid model"];
const REFUSAL: &[&str] = &["content_filter", "content_policy", "content exists risk", "flagged"];

/// What the other side said. An error inside a stream has no status of its own.
pub struct Failure<'a> {
    pub status: Option<u16>,
    pub body: &'a str,
    pub wait: Option<Duration>,
}

impl<'a> Failure<'a> {
    pub fn http(status: u16, headers: &HeaderMap, body: &'a str) -> Self {
        Self { status: Some(status), body, wait: retry_after(headers) }
    }

    pub fn in_stream(body: &'a str) -> Self {
        Self { status: None, body, wait: None }
    }

    /// An overflow whose size is not stated gets `prompt_tokens: 0`, for the caller to fill in.
    pub fn classify(&self, provider: Provider) -> ModelError {
        let json: Value = serde_json::from_str(self.body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").filter(|error| !error.is_null()).unwrap_or(json);
        let words = [&error["message"], error, &json["detail"]].into_iter().find_map(Value::as_str);
        let words = words.unwrap_or(self.body).trim();
        let stated_status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = self.status.or(stated_status.filter(|code| (400..600).contains(code)));
        let reason = match status {
            Some(status) if words.is_empty() => format!("HTTP {status} from {provider}"),
            Some(status) => format!("{words} (HTTP {status} from {provider})"),
            None => format!("{words} (from {provider})"),
        };
        let wait = self.wait.or_else(|| retry_delay(error));
        let body = self.body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));

        match status {
            Some(401) => ModelError::Auth { reason, provider },
            _ if says(AUTH) => ModelError::Auth { reason, provider },
            _ if says(QUOTA) => ModelError::Quota(reason),
            Some(402) if wait.is_none() => ModelError::Quota(reason),
            // Anthropic's rate limits always name a wait; its spending caps never do.
            Some(429) if wait.is_none() && provider == Provider::Anthropic => ModelError::Quota(reason),
            Some(402 | 429) => ModelError::RateLimited { reason, wait },
            _ if says(OVERFLOW) => overflow(words),
            Some(413) => overflow(""),
            _ if says(NO_TOOLS) => ModelError::ToolsUnsupported,
            _ if says(REFUSAL) => ModelError::Refused(reason),
            Some(403) => ModelError::Auth { reason, provider },
            Some(404) => ModelError::UnknownModel(reason),
            _ if says(NO_MODEL) => ModelError::UnknownModel(reason),
            Some(408 | 409 | 500..) => ModelError::Unavailable { reason, wait },
            Some(300..=399) => ModelError::Rejected(format!("redirects are not followed: {reason}")),
            Some(_) => ModelError::Rejected(reason),
            None if says(&["rate_limit"]) => ModelError::RateLimited { reason, wait },
            None if says(&["invalid_request", "invalid_prompt"]) => ModelError::Rejected(reason),
            None => ModelError::Unavailable { reason, wait },
        }
    }
}

/// Messages give the two sizes in either order, or the limit alone.
fn overflow(words: &str) -> ModelError {
    let words = words.replace(',', "");
    let mut sizes = (words.split(|character: char| !character.is_ascii_alphanumeric() && character != '-'))
        .filter_map(|word| word.parse::<u64>().ok())
        .filter(|&number| number >= 1_000);
    match (sizes.next(), sizes.next()) {
        (Some(one), Some(other)) => ModelError::Overflow { prompt_tokens: one.max(other), limit: Some(one.min(other)) },
        (limit, _) => ModelError::Overflow { prompt_tokens: 0, limit },
    }
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// A date counts from the server's own `Date`, so our clock does not matter.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    (header("retry-after-ms").and_then(seconds).map(|wait| wait / 1_000))
        .or_else(|| seconds(header("retry-after")?))
        .or_else(|| crate::clock::between_http_dates(header("date")?, header("retry-after")?))
}

/// Gemini puts the wait in the body.
fn retry_delay(error: &Value) -> Option<Duration> {
    error["details"].as_array()?.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let failure = Failure { status: Some(502), body: "<h1>Bad Gateway</h1>", wait: None };
        let reason = "<h1>Bad Gateway</h1> (HTTP 502 from compatible)".into();
        assert_eq!(failure.classify(Provider::Compatible), ModelError::Unavailable { reason, wait: None });
    }

    #[test]
    fn a_date_in_a_models_name_is_not_a_size() {
        let error = overflow("model-20261021 has a context length of 128,000 tokens");
        assert_eq!(error, ModelError::Overflow { prompt_tokens: 0, limit: Some(128_000) });
    }
}
