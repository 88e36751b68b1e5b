//! Tells providers' failures apart. They agree on little, so this reads the status, the error's codes and its words.

mod complaint;
mod sizes;
#[cfg(test)]
mod tests;

use std::time::Duration;

use reqwest::header::HeaderMap;

use self::complaint::Complaint;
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
    "context limit",
    "context window",
    "context size",
    "input token count",
    "request too large",
];
const REPLY_CAP: &[&str] =
    &["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens", "max_new_tokens", "output tokens"];
const TOO_HIGH: &[&str] =
    &["too large", "too high", "exceed", "at most", "less than", "maximum", "range", "afford", "<=", "greater than"];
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
/// The model wrote a tool call that the server could not parse. Asked again, it usually gets it right.
const BAD_TOOL_CALL: &[&str] = &["tool_use_failed", "output_parse_failed", "json_validate_failed"];
const NO_MODEL: &[&str] = &["model_not_found", "not_found_error", "model not exist", "not a valid model"];
const REFUSAL: &[&str] = &["content_filter", "content_policy", "content exists risk", "was flagged", "flagged as"];

/// What the other side said. An error inside a stream has no status of its own.
#[derive(Default)]
pub struct Failure<'a> {
    pub status: Option<u16>,
    pub body: &'a str,
    pub wait: Option<Duration>,
    /// Our request, since some servers quote it in their error.
    pub sent: &'a str,
}

impl<'a> Failure<'a> {
    pub fn in_stream(body: &'a str) -> Self {
        Self { body, ..Self::default() }
    }

    /// An overflow whose size is not stated gets `prompt_tokens: 0`, for the caller to fill in.
    pub fn classify(&self, provider: Provider) -> ModelError {
        let complaint = Complaint::read(self.body, self.sent);
        let words = complaint.words.as_str();
        let status = self.status.or(complaint.status);
        let reason = match status {
            Some(status) if words.is_empty() => format!("HTTP {status} from {provider}"),
            Some(status) => format!("{words} (HTTP {status} from {provider})"),
            None => format!("{words} (from {provider})"),
        };
        let wait = self.wait.or(complaint.wait);
        let says = |phrases: &[&str]| complaint.says(phrases);

        match status {
            Some(401) => ModelError::Auth { reason, provider },
            _ if says(AUTH) => ModelError::Auth { reason, provider },
            _ if says(QUOTA) => ModelError::Quota(reason),
            Some(402) if wait.is_none() => ModelError::Quota(reason),
            // Anthropic's rate limits always name a wait; its spending caps never do.
            Some(429) if wait.is_none() && provider == Provider::Anthropic => ModelError::Quota(reason),
            Some(429) if says(&["request too large"]) => sizes::overflow(words),
            Some(402 | 429) => ModelError::RateLimited { reason, wait },
            _ if says(BAD_TOOL_CALL) => ModelError::Broken(reason),
            _ if status == Some(413) || says(OVERFLOW) => sizes::overflow(words),
            _ if says(REPLY_CAP) && says(TOO_HIGH) => {
                ModelError::CapTooHigh { reason, stated: sizes::stated_cap(words) }
            }
            _ if says(&["/v1/responses"]) && provider == Provider::Compatible => ModelError::NeedsResponsesApi(reason),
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

/// Fails if a stop reason says that the output cannot be used. Unknown reasons are taken as a normal end.
pub fn check_stop_reason(reason: &str) -> Result<(), ModelError> {
    let told = || format!("it stopped with {reason}");
    Err(match reason.to_lowercase().as_str() {
        "length" | "max_tokens" | "max_output_tokens" | "incomplete" | "model_length" | "continuation" => {
            ModelError::Cut
        }
        "model_context_window_exceeded" => ModelError::Overflow { prompt_tokens: 0, limit: None },
        "refusal"
        | "content_filter"
        | "safety"
        | "recitation"
        | "blocklist"
        | "prohibited_content"
        | "spii"
        | "language"
        | "reasoning_extraction" => ModelError::Refused(told()),
        "insufficient_system_resource" | "error" | "abort" | "aborted" | "failed" => {
            ModelError::Unavailable { reason: told(), wait: None }
        }
        "malformed_function_call" | "unexpected_tool_call" | "schema_enforcement_failed" | "pause_turn" | "other" => {
            ModelError::Broken(told())
        }
        _ => return Ok(()),
    })
}

/// A date counts from the server's own `Date`, so our clock does not matter.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    (header("retry-after-ms").and_then(complaint::seconds).map(|wait| wait / 1_000))
        .or_else(|| complaint::seconds(header("retry-after")?))
        .or_else(|| crate::clock::between_http_dates(header("date")?, header("retry-after")?))
}
