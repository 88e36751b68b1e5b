//! What the HTTP back ends share: addresses, keys, the client, and reading a stream line by line.

use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Client, RequestBuilder, Response};
use serde_json::Value;
use url::{Host, Url};

use super::classify::{Failure, retry_after};
use super::{ModelError, Provider, Setup};

pub const LONGEST_LINE: usize = 8 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

/// The result ends in a slash, so that paths can be joined to it.
pub fn parse_base(text: &str) -> Result<Url, ModelError> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    // The text is not repeated, since it may hold a password.
    let mut url = url.ok_or_else(|| {
        ModelError::setup("the server's address is not an http or https URL", "Write it as http://localhost:8080/v1.")
    })?;
    let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    url.set_path(&format!("{path}/"));
    Ok(url)
}

/// Unlike `Url::join`, this keeps the query, where some gateways want an API version.
pub fn join(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", base.path()));
    url
}

/// Where a hosted or compatible provider's API is: `--base-url`, its usual variable, or its own address.
pub fn api_base(provider: Provider, setup: &Setup<'_>) -> Result<Url, ModelError> {
    let own = match provider {
        Provider::Anthropic => Some(("ANTHROPIC_BASE_URL", "https://api.anthropic.com")),
        Provider::OpenAi => Some(("OPENAI_BASE_URL", "https://api.openai.com")),
        Provider::Gemini => Some(("GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com")),
        Provider::DeepSeek => Some(("DEEPSEEK_BASE_URL", "https://api.deepseek.com")),
        Provider::OpenRouter => Some(("OPENROUTER_BASE_URL", "https://openrouter.ai/api/v1")),
        _ => None,
    };
    let address = setup.base_url.or(own.map(|(variable, usual)| setup.environment.get(variable).unwrap_or(usual)));
    let base = parse_base(address.ok_or_else(|| {
        ModelError::setup(format!("{provider} needs a server's address"), "Add --base-url http://localhost:8080/v1.")
    })?)?;
    // Anthropic's and Google's own clients add the version to any address, and a gateway's may have a `/v1` earlier on.
    let ends_in_version =
        base.path().trim_end_matches('/').rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
    Ok(match provider {
        Provider::Gemini if !ends_in_version => join(&base, "v1beta/"),
        Provider::Anthropic if !ends_in_version => join(&base, "v1/"),
        _ if base.path() == "/" => join(&base, "v1/"),
        _ => base,
    })
}

/// Only a compatible server may do without a key.
pub fn key<'a>(provider: Provider, setup: &Setup<'a>) -> Result<Option<&'a str>, ModelError> {
    match setup.environment.key(provider) {
        Some((_, key)) if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(key)),
        Some((variable, _)) => {
            Err(ModelError::setup(format!("{variable} holds characters that no key has"), "Copy the key again."))
        }
        None if provider == Provider::Compatible => Ok(None),
        None => Err(ModelError::setup(
            format!("there is no key for {provider}"),
            format!("Set {}, or choose another --model.", provider.key_variables().join(" or ")),
        )),
    }
}

/// The values are marked as sensitive, so that nothing prints them.
pub fn header_map(headers: Vec<(&'static str, String)>) -> Result<HeaderMap, ModelError> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let mut value = HeaderValue::try_from(value).map_err(|_| {
            ModelError::setup(format!("the value for {name} cannot be sent in a header"), "Copy it again.")
        })?;
        value.set_sensitive(true);
        map.insert(name, value);
    }
    Ok(map)
}

/// It follows no redirect, which would carry a key to another host.
pub fn client(base: &Url, stall: Duration) -> Result<Client, ModelError> {
    build(builder(base, stall).redirect(reqwest::redirect::Policy::none()))
}

/// For public files, which are often behind a redirect.
pub fn download_client(base: &Url, stall: Duration) -> Result<Client, ModelError> {
    build(builder(base, stall))
}

fn builder(base: &Url, stall: Duration) -> reqwest::ClientBuilder {
    let builder = Client::builder()
        .user_agent(concat!("debate/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(stall);
    let is_loopback = match base.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    };
    match (is_loopback, base.scheme()) {
        // A machine without TLS roots can still talk to itself.
        (true, "http") => builder.no_proxy().tls_certs_only([]),
        (true, _) => builder.no_proxy(),
        (false, _) => builder,
    }
}

fn build(builder: reqwest::ClientBuilder) -> Result<Client, ModelError> {
    builder.build().map_err(|error| {
        let reason = format!("cannot set up HTTPS: {}", root_cause(&error));
        ModelError::setup(reason, "Check the system's CA certificates and proxy settings.")
    })
}

/// Any status but success comes back as its typed error.
pub async fn send(request: RequestBuilder, provider: Provider) -> Result<Response, ModelError> {
    let response = request.send().await.map_err(|error| transport_error(&error))?;
    if response.status().is_success() {
        return Ok(response);
    }
    Err(failure(response, provider, "").await)
}

/// The typed error for a response that is no success. `sent` is the body of the request.
pub async fn failure(response: Response, provider: Provider, sent: &str) -> ModelError {
    let status = Some(response.status().as_u16());
    let wait = retry_after(response.headers());
    Failure { status, body: &read_text(response).await, wait, sent }.classify(provider)
}

pub async fn fetch_json(request: RequestBuilder, provider: Provider) -> Result<Value, ModelError> {
    let text = read_text(send(request, provider).await?).await;
    serde_json::from_str(&text).map_err(|why| ModelError::Broken(format!("{provider} sent no JSON: {why}")))
}

/// As much of a body as arrives, up to a bound.
async fn read_text(mut response: Response) -> String {
    let mut body = Vec::new();
    while body.len() < LONGEST_LINE
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    String::from_utf8_lossy(&body).into_owned()
}

/// Names only the origin, since the rest of a URL may hold a secret.
pub fn transport_error(error: &reqwest::Error) -> ModelError {
    if error.is_connect() {
        let origin = error.url().map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        ModelError::Unreachable(format!("{origin}: {}", root_cause(error)))
    } else if error.is_timeout() {
        ModelError::TimedOut
    } else {
        ModelError::Broken(root_cause(error))
    }
}

fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
    causes.last().map_or_else(|| "the request failed".into(), ToString::to_string)
}

pub struct Lines {
    response: Response,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
}

impl Lines {
    pub fn new(response: Response) -> Self {
        Self { response, buffer: Vec::new(), start: 0 }
    }

    /// The next line, trimmed. Bytes are decoded only once their line is whole.
    pub async fn next(&mut self) -> Result<Option<String>, ModelError> {
        let mut searched = self.start;
        let end = loop {
            if let Some(offset) = self.buffer[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + offset + 1;
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            searched = self.buffer.len();
            if searched > LONGEST_LINE {
                return Err(ModelError::Runaway);
            }
            match self.response.chunk().await.map_err(|error| transport_error(&error))? {
                Some(chunk) => self.buffer.extend_from_slice(&chunk),
                None if self.buffer.is_empty() => return Ok(None),
                None => break searched,
            }
        };
        let start = std::mem::replace(&mut self.start, end);
        Ok(Some(String::from_utf8_lossy(&self.buffer[start..end]).trim().into()))
    }
}
