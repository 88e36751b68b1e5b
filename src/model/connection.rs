//! A connected model, and the one retry loop.

use std::time::Duration;

use super::attempt::Attempt;
use super::backend::Backend;
use super::capacity::Capacity;
use super::retry::RetryPolicy;
use super::{Caller, Environment, Message, ModelError, ModelSpec, Profile, Provider, Request, Setup, Traits};
use super::{Usage, estimate_tokens};
use crate::workspace::settings::Effort;

/// Dropping it stops any process that it started.
pub struct Model {
    provider: Provider,
    backend: Backend,
    profile: Profile,
    traits: Traits,
    /// From an ending on the model's name, such as `-low`. It wins over the request's.
    named_effort: Option<Effort>,
    capacity: Capacity,
    pub(super) policy: RetryPolicy,
    /// For removing keys from what a server says.
    environment: Environment,
}

impl Model {
    pub async fn connect(spec: &ModelSpec, setup: &Setup<'_>) -> Result<Self, ModelError> {
        let policy = RetryPolicy::from_environment(setup.environment)?;
        let environment = setup.environment.clone().with_secrets(setup.headers.values());
        let backend = Backend::connect(spec, setup, policy).await.map_err(|error| error.cleaned(&environment))?;
        let (profile, traits) = backend.describe(spec, setup);
        Ok(Self {
            provider: spec.provider,
            backend,
            capacity: Capacity::of(&profile),
            profile,
            traits,
            named_effort: setup.catalog.resolve(spec).effort(),
            policy,
            environment,
        })
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn traits(&self) -> Traits {
        self.traits.clone()
    }

    /// Whether the context, as far as it is known, holds this request and a reply.
    pub fn has_room_for(&self, request: &Request) -> bool {
        self.capacity.has_room_for(estimate_tokens(request))
    }

    /// Retries failures that may pass. A cut, empty or refused reply is an error.
    pub async fn call(&self, request: &Request, caller: &dyn Caller) -> Result<Message, ModelError> {
        let mut estimate = estimate_tokens(request);
        if self.profile.context_tokens.is_some_and(|limit| estimate > limit) {
            return Err(ModelError::Overflow { prompt_tokens: estimate, limit: self.profile.context_tokens });
        }
        let mut cut_at = None;
        let mut failures = Vec::new();
        loop {
            let reservation = self.capacity.reservation(estimate, cut_at);
            let attempt = Attempt::start(request, caller, self.named_effort.or(request.effort), reservation).await?;
            let error = match self.charged_attempt(&attempt, estimate).await {
                Ok(message) => return Ok(message),
                Err(error) => error.cleaned(&self.environment),
            };
            let cap = attempt.reply_cap;
            self.capacity.learn(&error, cap);
            match error {
                ModelError::Cut if cap >= self.capacity.room_after(estimate) => return Err(ModelError::ContextFull),
                ModelError::Cut => cut_at = Some(cap),
                ModelError::NoRoomForReply { requested, .. } => estimate = estimate.max(requested.saturating_sub(cap)),
                _ => {}
            }
            failures.push(error.clone());
            let next_cap = self.capacity.reservation(estimate, cut_at).wanted_cap;
            match self.policy.wait_after(&failures) {
                // The server turned the request away for its reply cap, and a lower one needs no wait.
                Some(_) if error.needs_lower_cap() && (1..cap).contains(&next_cap) => {}
                Some(wait) if !error.needs_lower_cap() => self.pause(&error, wait, caller).await,
                _ => return Err(self.final_error(error, estimate, cap, attempt.reported())),
            }
        }
    }

    async fn charged_attempt(&self, attempt: &Attempt<'_>, estimate: u64) -> Result<Message, ModelError> {
        let result = tokio::time::timeout(self.policy.total, self.backend.attempt(attempt)).await;
        let result = result.unwrap_or(Err(ModelError::TimedOut));
        attempt.caller.charge(attempt.usage(result.as_ref().err()));
        // A coding agent reports the sum over its steps, which says nothing about one prompt.
        if !self.backend.has_own_tool_loop() {
            self.capacity.calibrate(estimate, attempt.reported().input);
        }
        result
    }

    async fn pause(&self, error: &ModelError, wait: Duration, caller: &dyn Caller) {
        caller.retrying(&error.to_string(), wait);
        tokio::time::sleep(wait).await;
    }

    /// Fills in what the last error left out, and names its real cause.
    fn final_error(&self, error: ModelError, estimate: u64, cap: u64, reported: Usage) -> ModelError {
        match error {
            ModelError::Overflow { prompt_tokens, limit } => ModelError::Overflow {
                prompt_tokens: if prompt_tokens == 0 { estimate } else { prompt_tokens },
                limit: limit.or(self.capacity.context()),
            },
            ModelError::NoRoomForReply { limit, .. } => {
                ModelError::Overflow { prompt_tokens: estimate, limit: Some(limit) }
            }
            // llama.cpp reports a context that fills up during the reply as a reply that reached its cap.
            ModelError::Cut if self.provider == Provider::Compatible && (1..cap / 2).contains(&reported.output) => {
                ModelError::ContextFull
            }
            other => other,
        }
    }
}
