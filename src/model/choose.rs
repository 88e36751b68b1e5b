//! The model to use when the user has named none.

use super::{Environment, ModelSpec, Provider};

/// Also returns why, as a phrase such as "ANTHROPIC_API_KEY is set".
pub async fn choose(environment: &Environment) -> (ModelSpec, String) {
    // Only the preferred variable counts: GOOGLE_API_KEY is as often a key for some other Google service.
    for provider in Provider::ALL.into_iter().filter(|&provider| provider != Provider::Compatible) {
        if let Some(variable) = provider.key_variables().first().filter(|variable| environment.get(variable).is_some())
        {
            return (provider.into(), format!("{variable} is set"));
        }
    }
    (Provider::Local.into(), "no key, logged-in coding agent or running Ollama was found".into())
}
