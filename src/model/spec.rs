//! A model as the user names it: `PROVIDER[:NAME]`.

use std::fmt;
use std::str::FromStr;

use strum::IntoEnumIterator;

use super::suggest::models_like;
use crate::error::Error;
use crate::workspace::settings::Effort;

/// Hosted providers come first, in the order in which their keys are looked for.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::EnumIter, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    Anthropic,
    OpenAi,
    Gemini,
    DeepSeek,
    OpenRouter,
    Ollama,
    Compatible,
    Claude,
    Codex,
    Local,
    Relay,
}

impl Provider {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::iter().find(|provider| provider.name().eq_ignore_ascii_case(name))
    }

    /// The variables that may hold this provider's key, the preferred one first.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::DeepSeek => &["DEEPSEEK_API_KEY"],
            Self::OpenRouter => &["OPENROUTER_API_KEY"],
            // Its own variable, so that no vendor's key goes to an arbitrary server.
            Self::Compatible => &["DEBATE_API_KEY"],
            Self::Ollama | Self::Claude | Self::Codex | Self::Local | Self::Relay => &[],
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelSpec {
    pub provider: Provider,
    /// `None` is the provider's default.
    pub name: Option<String>,
}

impl ModelSpec {
    /// The effort that an ending on the name asks for, as in `claude-sonnet-5-5-low`.
    pub fn effort(&self) -> Option<Effort> {
        self.split_effort().map(|(_, effort)| effort)
    }

    /// The model as its provider knows it.
    pub fn without_effort(&self) -> Self {
        let name = self.split_effort().map(|(name, _)| name).or(self.name.as_deref());
        Self { provider: self.provider, name: name.map(String::from) }
    }

    /// Only four providers take such an ending. Elsewhere, and for a few models, it is part of the real name.
    fn split_effort(&self) -> Option<(&str, Effort)> {
        let takes_endings = [Provider::Anthropic, Provider::OpenAi, Provider::Gemini, Provider::DeepSeek];
        let name = self.name.as_deref().filter(|_| takes_endings.contains(&self.provider))?;
        let is_real_name = name.ends_with("codex-max")
            || name.ends_with("r1-zero")
            || (name.contains("qwen") && name.ends_with("-max"));
        let (base, ending) = name.rsplit_once('-').filter(|_| !is_real_name)?;
        Some((base, ending.parse().ok()?))
    }
}

fn unknown_provider(written: &str, provider: &str) -> Error {
    let providers = Provider::iter().map(Provider::name).collect::<Vec<_>>().join(", ");
    let form = format!("Write PROVIDER[:NAME], with one of: {providers}.");
    let hint = match models_like(written).join("` or `") {
        models if models.is_empty() => form,
        models => format!("Did you mean `{models}`? {form}"),
    };
    Error::input(format!("unknown provider {provider:?}"), hint)
}

impl From<Provider> for ModelSpec {
    fn from(provider: Provider) -> Self {
        Self { provider, name: None }
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(formatter, "{}:{name}", self.provider),
            None => formatter.write_str(self.provider.name()),
        }
    }
}

impl FromStr for ModelSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let provider_named = |name: &str| Provider::named(name).ok_or_else(|| unknown_provider(text, name));
        let Some((provider, name)) = text.split_once(':') else {
            return provider_named(text).map(Self::from);
        };
        let provider = provider_named(provider)?;
        let name = name.trim();
        // A leading dash would read as a flag to `claude` and `codex`.
        if name.is_empty() || name.starts_with('-') || name.contains(char::is_control) {
            let hint = format!("Write {provider}:NAME, or just {provider} for its default.");
            return Err(Error::input(format!("{name:?} is not a model's name"), hint));
        }
        Ok(Self { provider, name: Some(name.into()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_colons_and_slashes() {
        for text in ["relay", "ollama:qwen3.5:4b", "openrouter:vendor/model:free"] {
            assert_eq!(text.parse::<ModelSpec>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn an_ending_is_an_effort_only_where_it_is_no_part_of_the_name() {
        for (written, name, effort) in [
            ("anthropic:claude-sonnet-5-5-low", "claude-sonnet-5-5", Some(Effort::Low)),
            ("gemini:gemini-2.5-flash-zero", "gemini-2.5-flash", Some(Effort::None)),
            ("openai:gpt-6-sol-xhigh", "gpt-6-sol", Some(Effort::XHigh)),
            ("openai:gpt-5.1-codex-max", "gpt-5.1-codex-max", None),
            ("openrouter:openai/o4-mini-high", "openai/o4-mini-high", None),
        ] {
            let spec: ModelSpec = written.parse().unwrap();
            assert_eq!((spec.without_effort().name.unwrap().as_str(), spec.effort()), (name, effort));
        }
    }

    #[test]
    fn bad_specs_are_refused_with_a_hint() {
        assert!("gpt-6".parse::<ModelSpec>().unwrap_err().hint.contains("anthropic, openai"));
        for text in ["", "openai:", "claude:--help", "ollama:a\nb"] {
            assert!(text.parse::<ModelSpec>().is_err(), "{text:?}");
        }
    }
}
