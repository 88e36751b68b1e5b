//! Web search through Brave, Tavily or SearXNG.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{ACCEPT, ACCEPT_LANGUAGE, AUTHORIZATION, HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tokio::sync::OnceCell;
use url::Url;

use super::http::{self, Failure};
use super::{address, seen};
use crate::research::excerpt::{self, clip};
use crate::text::one_line;

const MAX_HITS: usize = 6;
const MAX_URL_BYTES: usize = 1_000;
const MAX_QUERY_CHARACTERS: usize = 400;
/// For a search that is refused with 429. Some keys allow one request a second, and speakers search in parallel.
const MAX_RETRIES: u32 = 4;
const RETRY_WAIT: Duration = Duration::from_secs(1);
const MAX_RETRY_WAIT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct SearchProvider {
    service: Service,
    pub(super) endpoint: Url,
}

#[derive(Debug, Clone)]
enum Service {
    Brave(SecretString),
    Tavily(SecretString),
    Searxng,
}

impl SearchProvider {
    /// The SearXNG instance that the user set, else Brave or Tavily if its key is in the environment.
    pub fn from_env(searxng_url: Option<&str>) -> Option<Self> {
        Self::choose(searxng_url, |name| std::env::var(name).ok())
    }

    pub(super) fn choose(searxng_url: Option<&str>, variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        // A bad URL must not send the queries to a third party instead.
        if let Some(url) = searxng_url.map(str::trim).filter(|url| !url.is_empty()) {
            let mut endpoint = seen::parse(url)?;
            let base = endpoint.path().trim_end_matches('/').trim_end_matches("/search").to_owned();
            endpoint.set_path(&format!("{base}/search"));
            return Some(Self { service: Service::Searxng, endpoint });
        }
        let key = |name| variable(name).filter(|key| !key.trim().is_empty()).map(|key| SecretString::from(key.trim()));
        let (service, endpoint) = match key("BRAVE_API_KEY") {
            Some(key) => (Service::Brave(key), "https://api.search.brave.com/res/v1/web/search"),
            None => (Service::Tavily(key("TAVILY_API_KEY")?), "https://api.tavily.com/search"),
        };
        Some(Self { service, endpoint: Url::parse(endpoint).ok()? })
    }

    fn request(&self, client: &Client, query: &str) -> Result<RequestBuilder, Failure> {
        let mut url = self.endpoint.clone();
        let request = match &self.service {
            Service::Brave(key) => {
                url.query_pairs_mut().append_pair("q", query).append_pair("count", &MAX_HITS.to_string());
                client.get(url).header("x-subscription-token", sensitive(key.expose_secret())?)
            }
            Service::Tavily(key) => client
                .post(url)
                .header(AUTHORIZATION, sensitive(&format!("Bearer {}", key.expose_secret()))?)
                .json(&json!({ "query": query, "max_results": MAX_HITS })),
            Service::Searxng => {
                url.query_pairs_mut().append_pair("q", query).append_pair("format", "json");
                // SearXNG's limiter takes a request for a bot's unless it accepts HTML and names a language.
                return Ok(client.get(url).header(ACCEPT, "application/json, text/html").header(ACCEPT_LANGUAGE, "*"));
            }
        };
        Ok(request.header(ACCEPT, "application/json"))
    }

    /// A warning for the user, with the likely remedy.
    fn warning(&self, failure: Failure) -> String {
        let (name, setting) = match self.service {
            Service::Brave(_) => ("Brave", "BRAVE_API_KEY"),
            Service::Tavily(_) => ("Tavily", "TAVILY_API_KEY"),
            Service::Searxng => ("SearXNG", "its URL, and that `json` is among its `search.formats`"),
        };
        let advice = match failure {
            // Tavily answers 432 and 433 when a plan's credits are used up.
            Failure::Status(402 | 429 | 432 | 433) => "Check its rate limit and quota.".to_owned(),
            Failure::Status(300..500) | Failure::Unreadable => format!("Check {setting}."),
            _ => "Check that the service is up and can be reached.".to_owned(),
        };
        format!("A web search through {name} failed: {failure}. The speaker continued without it. {advice}")
    }

    /// Three lines for each hit: title, URL and snippet.
    fn hits(&self, answer: &Value) -> Vec<String> {
        let (results, snippet) = match self.service {
            Service::Brave(_) => (&answer["web"]["results"], "description"),
            Service::Tavily(_) | Service::Searxng => (&answer["results"], "content"),
        };
        let hit = |result: &Value| {
            let url =
                seen::parse(&self.scrub(result["url"].as_str()?)).filter(|url| url.as_str().len() <= MAX_URL_BYTES)?;
            let text = |field: &str| self.scrub(&plain(result[field].as_str().unwrap_or_default()));
            Some(format!("{}\n{url}\n{}", clip(&text("title"), 200), clip(&text(snippet), 600)))
        };
        results.as_array().into_iter().flatten().filter_map(hit).take(MAX_HITS).collect()
    }

    fn scrub(&self, text: &str) -> String {
        match &self.service {
            Service::Brave(key) | Service::Tavily(key) => text.replace(key.expose_secret(), "[key]"),
            Service::Searxng => text.to_owned(),
        }
    }
}

/// `None` unless the service is rate limiting, and for no longer than a speaker can wait.
fn wait_before_retry(response: &Response) -> Option<Duration> {
    if response.status() != StatusCode::TOO_MANY_REQUESTS {
        return None;
    }
    let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
    let wait = seconds.map_or(RETRY_WAIT, Duration::from_secs);
    // The jitter keeps searches that were refused together from coming back together.
    (wait <= MAX_RETRY_WAIT).then(|| wait.mul_f64(1.0 + fastrand::f64() / 2.0))
}

fn sensitive(text: &str) -> Result<HeaderValue, Failure> {
    let mut value = HeaderValue::from_str(text).map_err(|_| Failure::Unreachable)?;
    value.set_sensitive(true);
    Ok(value)
}

/// A title or snippet without Brave's highlighting. It may echo the query, so its URLs are defused.
fn plain(text: &str) -> String {
    let markup = [("<strong>", ""), ("</strong>", ""), ("&#x27;", "'"), ("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">")];
    let text = markup.iter().fold(one_line(text), |text, (from, to)| text.replace(from, to));
    seen::defuse(&text.replace("&amp;", "&"))
}

pub struct Searcher {
    provider: SearchProvider,
    client: OnceCell<Client>,
    first_failure: OnceLock<Failure>,
}

impl Searcher {
    pub fn new(provider: SearchProvider) -> Self {
        Self { provider, client: OnceCell::new(), first_failure: OnceLock::new() }
    }

    /// Tells of the first search that failed. Its wording never changes, so that it is shown once.
    pub fn warning(&self) -> Option<String> {
        self.first_failure.get().map(|failure| self.provider.warning(*failure))
    }

    pub async fn search(&self, query: &str) -> String {
        // A service may hand a URL in the query back as a hit, which would make it fetchable.
        if query.contains("://") {
            return "Search for words: a query cannot hold a URL.".into();
        }
        if query.chars().count() > MAX_QUERY_CHARACTERS {
            return "The query is too long. Use a few keywords.".into();
        }
        match tokio::time::timeout(http::TIME_LIMIT, self.ask(query)).await.unwrap_or(Err(Failure::TooSlow)) {
            Ok(hits) if hits.is_empty() => "No results. Try other words.".into(),
            Ok(hits) => excerpt::frame("Top search results", &hits.join("\n\n"), ""),
            Err(failure) => {
                self.first_failure.get_or_init(|| failure);
                format!("The search failed: {failure}. Continue without it.")
            }
        }
    }

    async fn ask(&self, query: &str) -> Result<Vec<String>, Failure> {
        let endpoint = &self.provider.endpoint;
        let is_local = endpoint.host_str() == Some("localhost")
            || address::literal(endpoint).is_some_and(|literal| !address::is_public(literal));
        let build = async || if is_local { http::client().no_proxy() } else { http::client() }.build();
        let client = self.client.get_or_try_init(build).await?;
        let mut response = self.provider.request(client, query)?.send().await?;
        for _ in 0..MAX_RETRIES {
            let Some(wait) = wait_before_retry(&response) else { break };
            tokio::time::sleep(wait).await;
            response = self.provider.request(client, query)?.send().await?;
        }
        let body = http::body(response).await?;
        let answer = serde_json::from_slice(&body.bytes).map_err(|_| Failure::Unreadable)?;
        Ok(self.provider.hits(&answer))
    }
}
