//! Calls to GitHub's API: the token, redirects, pages, rate limits and retries.

use std::time::{Duration, SystemTime};

use reqwest::header::{ACCEPT, HeaderMap, LINK};
use reqwest::redirect::{Attempt, Policy};
use reqwest::{Client, Method, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::address::is_loopback;
use super::replies::ErrorMessage;
use crate::error::{Error, Result};
use crate::text::line::Line;

const ATTEMPTS: u32 = 4;
const MAX_REDIRECTS: usize = 5;
const TIMEOUT: Duration = Duration::from_secs(60);
/// A job that must wait longer is better run again later.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct Api<'a> {
    client: Client,
    token: SecretString,
    first_delay: Duration,
    on_wait: &'a dyn Fn(&str),
}

pub struct Reply {
    pub status: StatusCode,
    pub next_page: Option<Url>,
    body: Vec<u8>,
}

impl Reply {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|_| not_github())
    }

    /// GitHub's explanation of a failure. Empty if it gave none.
    fn error_message(&self) -> String {
        self.json::<ErrorMessage>().map(|error| error.message).unwrap_or_default()
    }
}

impl<'a> Api<'a> {
    pub fn new(base: &Url, token: SecretString, first_delay: Duration, on_wait: &'a dyn Fn(&str)) -> Result<Self> {
        let origin = base.origin();
        // A renamed repository redirects. No other host gets the token or the comment.
        let redirect = move |attempt: Attempt<'_>| {
            let may_follow = attempt.url().origin() == origin && attempt.previous().len() < MAX_REDIRECTS;
            if may_follow { attempt.follow() } else { attempt.stop() }
        };
        let builder = Client::builder().user_agent(concat!("debate/", env!("CARGO_PKG_VERSION")));
        let builder = builder.timeout(TIMEOUT).redirect(Policy::custom(redirect));
        let builder = match (is_loopback(base), base.scheme()) {
            (true, "http") => builder.no_proxy().tls_certs_only([]),
            (true, _) => builder.no_proxy(),
            (false, _) => builder,
        };
        let client = builder.build().map_err(|cause| unreachable(base, &cause))?;
        Ok(Self { client, token, first_delay, on_wait })
    }

    /// Retries after a rate limit or an outage. Any other status, success or not, is returned as a reply.
    pub async fn send(&self, method: Method, url: &Url, body: Option<&Value>) -> Result<Reply> {
        let mut failures = 0;
        loop {
            // A failed POST may still have created the comment, so retrying it could post twice.
            let backoff = (method != Method::POST).then(|| self.first_delay * 2_u32.pow(failures));
            let (error, wait) = match self.attempt(method.clone(), url, body).await {
                Err(cause) => (unreachable(url, &cause), backoff),
                Ok((reply, headers)) => match rate_limit(&reply, &headers, failures, SystemTime::now()) {
                    Some(wait) => {
                        let hint = format!("Run the same command in {} seconds or more.", wait.as_secs());
                        (Error::input("GitHub's rate limit is reached", hint), Some(wait))
                    }
                    None if reply.status.is_server_error() => (self.failure(&reply), backoff),
                    None => return Ok(reply),
                },
            };
            failures += 1;
            let Some(wait) = wait.filter(|wait| failures < ATTEMPTS && *wait <= LONGEST_WAIT) else {
                return Err(error);
            };
            (self.on_wait)(&format!("{error}. Trying again in {} s.", wait.as_secs()));
            tokio::time::sleep(wait).await;
        }
    }

    pub async fn get(&self, url: &Url) -> Result<Reply> {
        let reply = self.send(Method::GET, url, None).await?;
        if reply.status.is_success() { Ok(reply) } else { Err(self.failure(&reply)) }
    }

    pub fn failure(&self, reply: &Reply) -> Error {
        let hint = match reply.status.as_u16() {
            401 => "Check GH_TOKEN or GITHUB_TOKEN: it is wrong, has expired, or is for another host.",
            403 => "The token needs `pull-requests: write`, and the conversation must not be locked.",
            404 | 410 => "Check the number and --repo, and that the token can see this repository.",
            500.. => "Run the same command later.",
            422 => "Look at the comment with --dry-run.",
            _ => "Check GITHUB_API_URL and GH_HOST.",
        };
        let explanation = Line::new(&reply.error_message().replace(self.token.expose_secret(), "[token]"));
        let mut message = format!("GitHub answered {}", reply.status.as_u16());
        if !explanation.is_empty() {
            message.push_str(": ");
            message.extend(explanation.as_str().chars().take(300));
        }
        Error::input(message, hint)
    }

    async fn attempt(&self, method: Method, url: &Url, body: Option<&Value>) -> reqwest::Result<(Reply, HeaderMap)> {
        let mut request = self.client.request(method, url.clone()).bearer_auth(self.token.expose_secret());
        request = request.header(ACCEPT, "application/vnd.github+json").header("x-github-api-version", "2022-11-28");
        if let Some(body) = body {
            request = request.json(body);
        }
        let response = request.send().await?;
        let status = response.status();
        let headers = response.headers().clone();
        let body = response.bytes().await?.to_vec();
        Ok((Reply { status, body, next_page: next_page(url, &headers) }, headers))
    }
}

pub fn not_github() -> Error {
    Error::input("the server does not answer as GitHub's API does", "Check GITHUB_API_URL and GH_HOST.")
}

fn unreachable(url: &Url, error: &reqwest::Error) -> Error {
    let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    let cause = causes.last().map_or_else(|| "the request failed".into(), ToString::to_string);
    Error::input(
        format!("cannot reach {}: {cause}", url.origin().ascii_serialization()),
        "Check the network, GITHUB_API_URL and GH_HOST, then run the same command.",
    )
}

/// How long GitHub wants us to wait, if this reply is a rate limit.
fn rate_limit(reply: &Reply, headers: &HeaderMap, failures: u32, now: SystemTime) -> Option<Duration> {
    if ![StatusCode::FORBIDDEN, StatusCode::TOO_MANY_REQUESTS].contains(&reply.status) {
        return None;
    }
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
    let until_reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
    let is_secondary = reply.status == StatusCode::TOO_MANY_REQUESTS || reply.error_message().contains("rate limit");
    let seconds = number("retry-after").or(until_reset.map(|reset| reset.saturating_sub(now).max(1)));
    seconds.or(is_secondary.then_some(60 << failures)).map(Duration::from_secs)
}

/// The next page named in the Link header. It stays on the host of `url`, so that no other host gets the token.
fn next_page(url: &Url, headers: &HeaderMap) -> Option<Url> {
    let link = headers.get(LINK)?.to_str().ok()?.split(',').find(|link| link.contains("rel=\"next\""))?;
    let named = url.join(link.split_once('<')?.1.split_once('>')?.0).ok()?;
    let mut next = url.clone();
    next.set_path(named.path());
    next.set_query(named.query());
    Some(next)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn wait(status: u16, message: &str, headers: &[(&'static str, &str)], failures: u32) -> Option<u64> {
        let reply = Reply {
            status: status.try_into().unwrap(),
            body: json!({"message": message}).to_string().into(),
            next_page: None,
        };
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000);
        rate_limit(&reply, &headers, failures, now).map(|wait| wait.as_secs())
    }

    #[test]
    fn a_rate_limit_is_told_from_a_lack_of_permission() {
        let budget = |left| [("x-ratelimit-remaining", left), ("x-ratelimit-reset", "1030")];
        assert_eq!(wait(429, "", &[("retry-after", "5")], 0), Some(5));
        assert_eq!(wait(403, "", &budget("0"), 0), Some(30));
        assert_eq!(wait(403, "You have exceeded a secondary rate limit", &budget("9"), 0), Some(60));
        assert_eq!(wait(429, "", &[], 1), Some(120));
        assert_eq!(wait(403, "Resource not accessible by integration", &budget("9"), 0), None);
        assert_eq!(wait(200, "", &budget("0"), 0), None);
    }
}
