//! Back ends: a request goes in; a reply, tool calls or "pending" comes out.

mod agents;
mod attempt;
pub mod call;
mod catalog;
mod child;
mod choose;
mod classify;
mod compatible;
mod environment;
mod error;
mod hosted;
mod http;
mod ollama;
mod retry;
mod spec;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use call::{Caller, Exchange, Output, Request, Response, ToolRequest, Usage};
pub use catalog::{Catalog, Profile, estimate_tokens};
pub use choose::choose;
pub use environment::Environment;
pub use error::ModelError;
pub use spec::{ModelSpec, Provider};

use agents::claude::Claude;
use agents::codex::Codex;
use attempt::{Attempt, Completion};
use child::Tethered;
use compatible::Compatible;
use hosted::Hosted;
use ollama::{Api, Ollama, local};
use retry::RetryPolicy;

pub struct Setup<'a> {
    pub environment: &'a Environment,
    pub catalog: &'a Catalog,
    /// Replaces the address of a hosted provider, `ollama` or `compatible`. The provider's key goes there too.
    pub base_url: Option<&'a str>,
    /// Where `local` keeps its downloads.
    pub data_dir: &'a Path,
    pub console: &'a dyn Console,
}

/// The user, while a model is being made ready.
pub trait Console {
    fn consent(&self, question: &str) -> bool;
    /// In bytes. The last call for a label has `total == Some(done)`.
    fn progress(&self, label: &str, done: u64, total: Option<u64>);
    fn note(&self, text: &str);
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Traits {
    pub tools: bool,
    /// A small model, whose replies need a bounded schema from the start.
    pub constrained: bool,
    /// A sentence that readers of the debate should see.
    pub caveat: Option<String>,
}

impl Default for Traits {
    fn default() -> Self {
        Self { tools: true, constrained: false, caveat: None }
    }
}

enum Backend {
    Hosted(Hosted),
    Compatible(Compatible),
    Ollama(Ollama),
    Local { ollama: Ollama, _server: Box<Tethered> },
    Claude(Claude),
    Codex(Codex),
}

impl Backend {
    async fn connect(spec: &ModelSpec, setup: &Setup<'_>, patience: RetryPolicy) -> Result<Option<Self>, ModelError> {
        let (provider, name) = (spec.provider, setup.catalog.name(spec));
        // A server on a laptop is silent for minutes while it reads a prompt, so only hosted ones can stall.
        let RetryPolicy { total, stall, .. } = patience;
        Ok(Some(match provider {
            Provider::Anthropic | Provider::OpenAi | Provider::Gemini | Provider::DeepSeek => {
                Self::Hosted(Hosted::connect(provider, name.unwrap_or_default(), setup, stall)?)
            }
            Provider::OpenRouter => Self::Compatible(Compatible::connect(provider, name, setup, stall).await?),
            Provider::Compatible => Self::Compatible(Compatible::connect(provider, name, setup, total).await?),
            Provider::Ollama => {
                let address = setup.base_url.map_or_else(|| ollama::address(setup.environment), String::from);
                Self::Ollama(Ollama::connect(Api::at(&address, total)?, name, setup.catalog).await?)
            }
            Provider::Local => {
                let (server, api) = local::start(setup, patience).await?;
                Self::Local { ollama: local::prepare(api, spec, setup, patience).await?, _server: Box::new(server) }
            }
            Provider::Claude => Self::Claude(Claude::connect(name, setup.environment, total)?),
            Provider::Codex => Self::Codex(Codex::connect(name, setup.environment, total).await?),
            Provider::Relay => return Ok(None),
        }))
    }

    async fn attempt(&self, attempt: Attempt<'_>) -> Result<Completion, ModelError> {
        match self {
            Self::Hosted(hosted) => hosted.attempt(&attempt).await,
            Self::Compatible(compatible) => compatible.attempt(&attempt).await,
            Self::Ollama(ollama) | Self::Local { ollama, .. } => ollama.attempt(&attempt).await,
            Self::Claude(claude) => claude.attempt(&attempt).await,
            Self::Codex(codex) => codex.attempt(&attempt).await,
        }
    }
}

/// Dropping it stops any process that it started.
pub struct Model {
    /// `None` under `relay`, where someone else speaks.
    backend: Option<Backend>,
    profile: Profile,
    traits: Traits,
    patience: RetryPolicy,
    environment: Environment,
}

impl Model {
    pub async fn connect(spec: &ModelSpec, setup: &Setup<'_>) -> Result<Self, ModelError> {
        let patience = RetryPolicy::from_environment(setup.environment)?;
        let backend = Backend::connect(spec, setup, patience).await;
        let backend = backend.map_err(|error| error.cleaned(setup.environment))?;
        let (profile, traits) = match &backend {
            Some(Backend::Ollama(ollama) | Backend::Local { ollama, .. }) => {
                (ollama.profile.clone(), ollama.traits.clone())
            }
            Some(Backend::Compatible(server)) => {
                let found = ModelSpec { provider: spec.provider, name: Some(server.name.clone()) };
                (setup.catalog.describe(&found), Traits::default())
            }
            _ => (setup.catalog.describe(spec), Traits::default()),
        };
        Ok(Self { backend, profile, traits, patience, environment: setup.environment.clone() })
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn traits(&self) -> Traits {
        self.traits.clone()
    }

    /// Retries what may pass. A cut, empty or refused reply is an error.
    pub async fn call(&self, request: &Request, caller: &dyn Caller) -> Result<Response, ModelError> {
        let Some(backend) = &self.backend else {
            return Ok(Response { output: Output::Pending, usage: Usage::default() });
        };
        let (estimate, context) = (estimate_tokens(request), self.profile.context_tokens);
        if context.is_some_and(|limit| estimate > limit) {
            return Err(ModelError::Overflow { prompt_tokens: estimate, limit: context });
        }
        let attempt = async || backend.attempt(Attempt::new(request, caller, self.profile.max_output_tokens)).await;
        let explain = |error| match error {
            ModelError::Overflow { prompt_tokens, limit } => ModelError::Overflow {
                prompt_tokens: if prompt_tokens == 0 { estimate } else { prompt_tokens },
                limit: limit.or(context),
            },
            other => other.cleaned(&self.environment),
        };
        self.patience.persist(request, caller, attempt, explain).await
    }
}
