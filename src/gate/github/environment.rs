//! What GitHub Actions and `gh` pass in environment variables.

use super::replies::Event;
use crate::error::{Error, Result};

/// An empty variable counts as unset, since that is how a workflow passes a missing value.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn token() -> Result<String> {
    let hint = "Set GITHUB_TOKEN or GH_TOKEN. --dry-run shows the comment without one.";
    match variable("GH_TOKEN").or_else(|| variable("GITHUB_TOKEN")) {
        Some(token) if token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(token),
        Some(_) => Err(Error::input("the GitHub token holds characters that no token has", hint)),
        None => Err(Error::input("there is no GitHub token", hint)),
    }
}

/// The pull request that this workflow runs for.
pub fn pull_request_number() -> Option<u64> {
    number_in_event().or_else(|| variable("GITHUB_REF")?.strip_prefix("refs/pull/")?.split('/').next()?.parse().ok())
}

fn number_in_event() -> Option<u64> {
    let event: Event = serde_json::from_slice(&std::fs::read(variable("GITHUB_EVENT_PATH")?).ok()?).ok()?;
    if let Some(pull) = event.pull_request {
        return Some(pull.number);
    }
    event.issue.filter(|issue| issue.pull_request.is_some()).map(|issue| issue.number)
}
