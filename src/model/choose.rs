//! The model to use when the user has named none.

use std::time::Duration;

use super::agents::Agent;
use super::ollama::{self, Api};
use super::{Environment, ModelSpec, Provider};

const LOGIN_CHECKS: [(Provider, [&str; 2]); 2] =
    [(Provider::Claude, ["auth", "status"]), (Provider::Codex, ["login", "status"])];
const OLLAMA_TIMEOUT: Duration = Duration::from_secs(5);

/// Also returns why, as a phrase such as "ANTHROPIC_API_KEY is set".
pub async fn choose(environment: &Environment) -> (ModelSpec, String) {
    // Only the preferred variable counts: GOOGLE_API_KEY is as often a key for some other Google service.
    for provider in Provider::all().filter(|&provider| provider != Provider::Compatible) {
        if let Some(variable) = provider.key_variables().first().filter(|variable| environment.get(variable).is_some())
        {
            return (provider.into(), format!("{variable} is set"));
        }
    }
    for (provider, arguments) in LOGIN_CHECKS {
        if let Ok(agent) = Agent::find(provider, environment)
            && agent.probe(&arguments).await.is_ok()
        {
            return (provider.into(), format!("{provider} is logged in"));
        }
    }
    if let Ok(api) = Api::at(&ollama::address(environment), OLLAMA_TIMEOUT)
        && let Ok(Ok(name @ Some(_))) = tokio::time::timeout(OLLAMA_TIMEOUT, api.newest_model()).await
    {
        return (ModelSpec { provider: Provider::Ollama, name }, "Ollama is running".into());
    }
    (Provider::Local.into(), "no key, logged-in coding agent or running Ollama was found".into())
}
