//! A model as the user names it: `PROVIDER[:NAME]`.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// Hosted providers come first, in the order in which their keys are looked for.
    pub const ALL: [Self; 11] = [
        Self::Anthropic,
        Self::OpenAi,
        Self::Gemini,
        Self::DeepSeek,
        Self::OpenRouter,
        Self::Ollama,
        Self::Compatible,
        Self::Claude,
        Self::Codex,
        Self::Local,
        Self::Relay,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Gemini => "gemini",
            Self::DeepSeek => "deepseek",
            Self::OpenRouter => "openrouter",
            Self::Ollama => "ollama",
            Self::Compatible => "compatible",
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Local => "local",
            Self::Relay => "relay",
        }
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

impl fmt::Display for Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Provider {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|provider| provider.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::input(format!("unknown provider {text:?}"), format!("Write PROVIDER[:NAME], with one of: {names}."))
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelSpec {
    pub provider: Provider,
    /// `None` is the provider's default.
    pub name: Option<String>,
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
            None => self.provider.fmt(formatter),
        }
    }
}

impl FromStr for ModelSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((provider, name)) = text.trim().split_once(':') else {
            return text.trim().parse::<Provider>().map(Self::from);
        };
        let (provider, name) = (provider.parse::<Provider>()?, name.trim());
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
    fn bad_specs_are_refused_with_a_hint() {
        assert!("gpt-6".parse::<ModelSpec>().unwrap_err().hint.contains("anthropic, openai"));
        for text in ["", "openai:", "claude:--help", "ollama:a\nb"] {
            assert!(text.parse::<ModelSpec>().is_err(), "{text:?}");
        }
    }
}
