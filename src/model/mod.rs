//! Back ends: a request goes in; a reply, tool calls or "pending" comes out.

mod attempt;
pub mod call;
mod catalog;
mod choose;
mod classify;
mod compatible;
mod environment;
mod error;
mod hosted;
mod http;
mod retry;
mod spec;

use std::path::Path;

pub use call::{Caller, Exchange, Output, Request, Response, ToolRequest, Usage};
pub use catalog::{Catalog, Price, Profile, estimate_tokens};
pub use choose::choose;
pub use environment::Environment;
pub use error::ModelError;
pub use spec::{ModelSpec, Provider};

use attempt::{Attempt, Completion};
use compatible::Compatible;
use hosted::Hosted;
use retry::Patience;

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
}

impl Backend {
    async fn attempt(&self, attempt: Attempt<'_>) -> Result<Completion, ModelError> {
        match self {
            Self::Hosted(hosted) => hosted.attempt(&attempt).await,
            Self::Compatible(compatible) => compatible.attempt(&attempt).await,
        }
    }
}

/// Dropping it stops any process that it started.
pub struct Model {
    /// `None` under `relay`, where someone else speaks.
    backend: Option<Backend>,
    profile: Profile,
    traits: Traits,
    patience: Patience,
    environment: Environment,
}

impl Model {
    pub async fn connect(spec: &ModelSpec, setup: &Setup<'_>) -> Result<Self, ModelError> {
        Self::open(spec, setup).await.map_err(|error| error.cleaned(|text| setup.environment.scrub(text)))
    }

    async fn open(spec: &ModelSpec, setup: &Setup<'_>) -> Result<Self, ModelError> {
        let patience = Patience::from_environment(setup.environment)?;
        let (provider, name) = (spec.provider, setup.catalog.name(spec));
        let describe = |name: &str| setup.catalog.describe(&ModelSpec { provider, name: Some(name.into()) });
        let (mut profile, traits) = (setup.catalog.describe(spec), Traits::default());
        let backend = match provider {
            Provider::Anthropic | Provider::OpenAi | Provider::Gemini | Provider::DeepSeek => {
                Some(Backend::Hosted(Hosted::connect(provider, name.unwrap_or_default(), setup, patience.stall)?))
            }
            Provider::OpenRouter => {
                Some(Backend::Compatible(Compatible::connect(provider, name, setup, patience.stall).await?))
            }
            // A server on a laptop may be silent for minutes while it reads the prompt.
            Provider::Compatible => {
                let compatible = Compatible::connect(provider, name, setup, patience.total).await?;
                let named = describe(&compatible.name);
                profile = Profile { price: named.price.or(profile.price), ..named };
                Some(Backend::Compatible(compatible))
            }
            Provider::Relay => None,
            _ => {
                return Err(ModelError::setup(
                    format!("this build has no {provider} back end"),
                    "Choose another --model.",
                ));
            }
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
            other => other.cleaned(|text| self.environment.scrub(text)),
        };
        self.patience.persist(request, caller, attempt, explain).await
    }
}
