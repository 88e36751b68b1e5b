//! The address of an Ollama server, and the requests that are not about one model's reply.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use crate::model::classify::Failure;
use crate::model::http::{self, Lines};
use crate::model::{Environment, ModelError, Provider};

const USUAL_PORT: u16 = 11434;

/// An Ollama server.
pub struct Api {
    client: Client,
    base: Url,
    headers: HeaderMap,
}

impl Api {
    pub fn at(address: &str, stall: Duration) -> Result<Self, ModelError> {
        let base = http::parse_base(address.trim_end_matches('/').trim_end_matches("/v1").trim_end_matches("/api"))?;
        Ok(Self { client: http::client(&base, stall)?, base, headers: HeaderMap::new() })
    }

    pub fn with_headers(self, headers: HeaderMap) -> Self {
        Self { headers, ..self }
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.client.post(http::join(&self.base, &format!("api/{path}"))).headers(self.headers.clone())
    }

    pub async fn get(&self, path: &str) -> Result<Value, ModelError> {
        let request = self.client.get(http::join(&self.base, &format!("api/{path}")));
        http::fetch_json(request.headers(self.headers.clone()), Provider::Ollama).await
    }

    pub async fn show(&self, name: &str) -> Result<Value, ModelError> {
        http::fetch_json(self.post("show").json(&json!({ "model": name })), Provider::Ollama).await
    }

    /// The newest installed model that can chat and runs on that machine.
    pub async fn newest_model(&self) -> Result<Option<String>, ModelError> {
        let listing = self.get("tags").await?;
        let installed = listing["models"].as_array().into_iter().flatten();
        for name in installed.filter(|model| model["remote_host"].is_null()).filter_map(|model| model["name"].as_str())
        {
            if self.show(name).await.is_ok_and(|details| can(&details, "completion").unwrap_or(true)) {
                return Ok(Some(name.into()));
            }
        }
        Ok(None)
    }

    /// Posts `body`, and hands each line of the answer to `take` until that returns something.
    pub async fn stream<T>(
        &self,
        path: &str,
        body: &Value,
        mut take: impl FnMut(Value) -> Result<Option<T>, ModelError>,
    ) -> Result<T, ModelError> {
        let mut lines = Lines::new(http::send(self.post(path).json(body), Provider::Ollama).await?);
        while let Some(line) = lines.next().await? {
            if line.is_empty() {
                continue;
            }
            let event: Value = serde_json::from_str(&line)
                .map_err(|_| ModelError::Broken(format!("ollama sent something that is not JSON: {line}")))?;
            if !event["error"].is_null() {
                return Err(Failure::in_stream(&line).classify(Provider::Ollama));
            }
            if let Some(result) = take(event)? {
                return Ok(result);
            }
        }
        Err(ModelError::unfinished())
    }
}

/// `OLLAMA_HOST` may leave out the scheme, the host or the port.
pub fn address(environment: &Environment) -> String {
    let given = environment.get("OLLAMA_HOST").unwrap_or_default().trim_end_matches('/');
    if given.contains("://") {
        return given.into();
    }
    let (host, port) = match given.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?))) {
        Some(both) => both,
        None => (given, USUAL_PORT),
    };
    format!("http://{}:{port}", if matches!(host, "" | "0.0.0.0") { "127.0.0.1" } else { host })
}

/// `None` when the server is too old to say.
pub fn can(details: &Value, capability: &str) -> Option<bool> {
    Some(details["capabilities"].as_array()?.iter().any(|listed| listed == capability))
}
