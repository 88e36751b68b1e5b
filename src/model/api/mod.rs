//! The hosted providers and compatible servers: one HTTP endpoint, and a codec for each wire format.
//!
//! The codecs are our own because providers sign a model's reasoning, and reject a message that does not come back
//! exactly as they sent it. Each keeps the message in its native form.

mod anthropic;
mod chat;
mod chat_calls;
mod chat_reply;
mod codec;
mod gemini;
mod optional;
mod responses;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, Response};
use serde_json::Value;
use url::Url;

pub use self::anthropic::read_usage as read_anthropic_usage;
pub use self::chat::function_tools;
use self::codec::{Codec, Decoder};
use self::optional::{Field, OptionalFields};
use super::attempt::Attempt;
use super::classify::Failure;
use super::http::{self, Lines};
use super::{Message, ModelError, Provider, Setup};

/// For a server that lists no models. Most of those serve one, and take any name for it.
const PLACEHOLDER_NAME: &str = "default";
const LISTING_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Endpoint {
    provider: Provider,
    codec: Box<dyn Codec>,
    client: Client,
    base: Url,
    /// The key, and the user's own headers.
    headers: HeaderMap,
    name: String,
    /// The model's entry in the server's list, if its name came from there.
    listing: Value,
    /// Optional fields that this server has rejected. They are left out from then on.
    rejected: RefCell<BTreeSet<Field>>,
}

impl Endpoint {
    pub async fn connect(
        provider: Provider,
        name: Option<&str>,
        setup: &Setup<'_>,
        stall: Duration,
    ) -> Result<Self, ModelError> {
        let codec: Box<dyn Codec> = match provider {
            Provider::Anthropic => Box::new(anthropic::Messages),
            Provider::OpenAi => Box::new(responses::Responses),
            Provider::Gemini => Box::new(gemini::GenerateContent),
            _ => Box::new(chat::ChatCompletions(provider)),
        };
        let base = http::api_base(provider, setup)?;
        let mut headers = http::header_map(codec.headers(http::key(provider, setup)?, setup.environment))?;
        headers.extend(setup.headers.for_provider(provider.name()));
        let client = http::client(&base, stall)?;
        let listing = match name {
            Some(_) => None,
            None => first_listed(client.get(http::join(&base, "models")).headers(headers.clone()), provider).await,
        };
        let listing = listing.unwrap_or_default();
        let name = name.or(listing["id"].as_str()).unwrap_or(PLACEHOLDER_NAME).into();
        Ok(Self { provider, codec, client, base, headers, name, listing, rejected: RefCell::default() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The model's number of parameters, which llama.cpp lists.
    pub fn parameters(&self) -> Option<u64> {
        self.listing["meta"]["n_params"].as_u64()
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        let response = self.post(attempt).await?;
        attempt.mark_accepted();
        self.read_stream(response, self.codec.decoder(), attempt).await
    }

    /// Sends the request, and sends it again without any optional field that the server rejects.
    async fn post(&self, attempt: &Attempt<'_>) -> Result<Response, ModelError> {
        let mut rejected = self.rejected.borrow().clone();
        loop {
            let mut optional = OptionalFields::without(&rejected);
            let body = self.codec.body(&self.name, attempt, &mut optional);
            let request = self.client.post(self.codec.url(&self.base, &self.name)).headers(self.headers.clone());
            let response = request.json(&body).send().await.map_err(|error| http::transport_error(&error))?;
            if response.status().is_success() {
                if attempt.effort.is_some() && rejected.contains(&Field::Effort) {
                    attempt.caller.note(&format!("{} takes no effort setting, so it used its default.", self.name));
                }
                self.rejected.borrow_mut().extend(rejected);
                return Ok(response);
            }
            let error = http::failure(response, self.provider, &body.to_string()).await;
            match optional.blamed_by(&error) {
                Some(field) => rejected.insert(field),
                None => return Err(error),
            };
        }
    }

    /// Reads server-sent events until the decoder has the whole message.
    async fn read_stream(
        &self,
        response: Response,
        mut decoder: Box<dyn Decoder>,
        attempt: &Attempt<'_>,
    ) -> Result<Message, ModelError> {
        let mut lines = Lines::new(response);
        // Some servers ignore `stream`, and some send an error as a plain 200.
        let mut unstreamed = String::new();
        let mut has_events = false;
        while !decoder.has_ended()
            && let Some(line) = lines.next().await?
        {
            match line.split_once(':').map(|(field, value)| (field, value.trim())) {
                Some(("data", "[DONE]")) => decoder.end(),
                Some(("data", "") | ("" | "event" | "id" | "retry", _)) => {}
                Some(("data", data)) => {
                    has_events = true;
                    decoder.take(self.parse_event(data)?, attempt)?;
                }
                // llama.cpp reports a failure in a field of its own.
                Some(("error", error)) => return Err(Failure::in_stream(error).classify(self.provider)),
                _ if unstreamed.len() > http::LONGEST_LINE => return Err(ModelError::Runaway),
                _ => unstreamed.push_str(&line),
            }
        }
        if !unstreamed.is_empty() {
            match self.parse_event(&unstreamed) {
                Ok(event) if !has_events => decoder.take(event, attempt)?,
                // Stray lines between events do no harm, unless they are an error.
                Ok(_) => {}
                Err(ModelError::Broken(_)) if has_events => {}
                Err(error) => return Err(error),
            }
        }
        decoder.finish(attempt)
    }

    fn parse_event(&self, data: &str) -> Result<Value, ModelError> {
        let event: Value = serde_json::from_str(data)
            .map_err(|_| ModelError::Broken(format!("{} sent something that is not JSON: {data}", self.provider)))?;
        let holders = [&event, &event["choices"][0], &event["response"]];
        if let Some(failed) = holders.iter().find(|holder| !holder["error"].is_null() || holder["type"] == "error") {
            return Err(Failure::in_stream(&failed.to_string()).classify(self.provider));
        }
        Ok(event)
    }
}

/// The first model in a server's list that can chat.
async fn first_listed(request: RequestBuilder, provider: Provider) -> Option<Value> {
    let listing = http::fetch_json(request.timeout(LISTING_TIMEOUT), provider).await.ok()?;
    let can_chat = |name: &str| !name.contains("embed") && !name.contains(char::is_control);
    listing["data"].as_array()?.iter().find(|model| model["id"].as_str().is_some_and(can_chat)).cloned()
}
