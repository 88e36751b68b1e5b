//! Which back end serves which provider.

use super::agents::{Claude, Codex};
use super::api::Endpoint;
use super::attempt::Attempt;
use super::child::Tethered;
use super::ollama::{self, Api, Ollama, local};
use super::retry::RetryPolicy;
use super::{Message, ModelError, ModelSpec, Profile, Provider, Setup, Traits};

pub enum Backend {
    Api(Endpoint),
    Ollama(Ollama),
    Local {
        ollama: Ollama,
        _server: Box<Tethered>,
    },
    Claude(Claude),
    Codex(Codex),
    /// Someone else speaks, so there is nothing to call.
    Relay,
}

impl Backend {
    pub async fn connect(spec: &ModelSpec, setup: &Setup<'_>, policy: RetryPolicy) -> Result<Self, ModelError> {
        let provider = spec.provider;
        let name = setup.catalog.resolve(spec).without_effort().name;
        let name = name.as_deref();
        Ok(match provider {
            Provider::Anthropic | Provider::DeepSeek | Provider::OpenRouter => {
                Self::Api(Endpoint::connect(provider, name, setup, policy.stall).await?)
            }
            // These are silent for minutes: the first two while they reason, and a laptop while it reads a prompt.
            Provider::OpenAi | Provider::Gemini | Provider::Compatible => {
                Self::Api(Endpoint::connect(provider, name, setup, policy.total).await?)
            }
            Provider::Ollama => {
                let address = setup.base_url.map_or_else(|| ollama::address(setup.environment), String::from);
                let api = Api::at(&address, policy.total)?.with_headers(setup.headers.for_provider(provider.name()));
                Self::Ollama(Ollama::connect(api, name, setup.catalog).await?)
            }
            Provider::Local => {
                let (server, api) = local::start(setup, policy).await?;
                Self::Local { ollama: local::prepare(api, spec, setup, policy).await?, _server: Box::new(server) }
            }
            Provider::Claude => Self::Claude(Claude::connect(name, setup.environment, policy.total)?),
            Provider::Codex => Self::Codex(Codex::connect(name, setup.environment, policy.total).await?),
            Provider::Relay => Self::Relay,
        })
    }

    /// What the catalog says of the model, with what its server has said since.
    pub fn describe(&self, spec: &ModelSpec, setup: &Setup<'_>) -> (Profile, Traits) {
        match self {
            Self::Ollama(ollama) | Self::Local { ollama, .. } => (ollama.profile.clone(), ollama.traits.clone()),
            Self::Api(endpoint) if spec.provider == Provider::Compatible => {
                let found = ModelSpec { provider: spec.provider, name: Some(endpoint.name().into()) };
                (setup.catalog.describe(&found), Traits::for_size(endpoint.parameters()))
            }
            Self::Api(_) | Self::Claude(_) | Self::Codex(_) | Self::Relay => {
                (setup.catalog.describe(spec), Traits::default())
            }
        }
    }

    pub fn has_own_tool_loop(&self) -> bool {
        matches!(self, Self::Claude(_) | Self::Codex(_))
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        let message = match self {
            Self::Api(endpoint) => endpoint.attempt(attempt).await?,
            Self::Ollama(ollama) | Self::Local { ollama, .. } => ollama.attempt(attempt).await?,
            Self::Claude(claude) => claude.attempt(attempt).await?,
            Self::Codex(codex) => codex.attempt(attempt).await?,
            Self::Relay => return Err(ModelError::setup("relay has no model to call", "Choose another --model.")),
        };
        if message.calls.is_empty() && message.text.trim().is_empty() { Err(ModelError::Empty) } else { Ok(message) }
    }
}
