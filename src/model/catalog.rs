//! What is known of a model before any call: its default name, price and limits.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{ModelSpec, Provider, Request, Usage};
use crate::error::{Error, Result};
use crate::workspace::roots::{Refusal, read_own};
use crate::workspace::text::without_paste_marks;

const BUILT_IN: &str = include_str!("models.toml");

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Profile {
    /// `provider:name`, with the default filled in where it is known.
    pub label: String,
    /// `None` is unknown, which is not free.
    pub price: Option<Price>,
    pub context_tokens: Option<u64>,
    pub max_output_tokens: u64,
}

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}

impl Price {
    /// In US dollars. The provider's own figure wins.
    pub fn cost(&self, usage: &Usage) -> f64 {
        let fresh = usage.input.saturating_sub(usage.cache_read.saturating_add(usage.cache_write));
        let millionths = fresh as f64 * self.input
            + usage.cache_read as f64 * self.cache_read.unwrap_or(self.input)
            + usage.cache_write as f64 * self.cache_write.unwrap_or(self.input)
            + usage.output as f64 * self.output;
        usage.reported_cost.unwrap_or(millionths / 1e6)
    }

    fn is_sound(&self) -> bool {
        let rates = [Some(self.input), Some(self.output), self.cache_read, self.cache_write];
        rates.into_iter().flatten().all(|rate| rate.is_finite() && rate >= 0.0)
    }
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    price: Option<Price>,
    context_tokens: Option<u64>,
    max_output_tokens: Option<u64>,
}

impl Entry {
    fn over(self, under: Self) -> Self {
        Self {
            price: self.price.or(under.price),
            context_tokens: self.context_tokens.or(under.context_tokens),
            max_output_tokens: self.max_output_tokens.or(under.max_output_tokens),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CatalogFile {
    defaults: BTreeMap<String, String>,
    models: BTreeMap<String, Entry>,
}

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    defaults: BTreeMap<Provider, String>,
    models: BTreeMap<ModelSpec, Entry>,
}

impl Catalog {
    /// The user's file need not exist.
    pub fn load(user_override: Option<&Path>) -> Result<Self> {
        let mut catalog = Self::default();
        catalog.overlay(BUILT_IN, "the built-in models.toml")?;
        if let Some(path) = user_override {
            match read_own(path) {
                Ok(file) => catalog.overlay(&without_paste_marks(&file.text), &path.display().to_string())?,
                Err(Refusal::NotFound(_)) => {}
                Err(refusal) => return Err(refusal.into()),
            }
        }
        Ok(catalog)
    }

    pub fn describe(&self, spec: &ModelSpec) -> Profile {
        let spec = ModelSpec { provider: spec.provider, name: self.name(spec).map(String::from) };
        let listed = |spec: &ModelSpec| self.models.get(spec).copied().unwrap_or_default();
        // An entry for a bare provider covers all its models.
        let entry = listed(&spec).over(listed(&spec.provider.into()));
        let runs_here = matches!(spec.provider, Provider::Ollama | Provider::Local)
            && !spec.name.as_deref().is_some_and(|name| name.ends_with("cloud"));
        let usual_output = match spec.provider {
            Provider::Ollama | Provider::Local => 4_096,
            Provider::Compatible => 8_192,
            _ => 16_000,
        };
        Profile {
            label: spec.to_string(),
            price: entry.price.or(runs_here.then(Price::default)),
            context_tokens: entry.context_tokens,
            max_output_tokens: entry.max_output_tokens.unwrap_or(usual_output),
        }
    }

    /// The name that the user gave, or else the provider's default.
    pub(super) fn name<'a>(&'a self, spec: &'a ModelSpec) -> Option<&'a str> {
        spec.name.as_deref().or_else(|| self.defaults.get(&spec.provider).map(String::as_str))
    }

    fn overlay(&mut self, text: &str, origin: &str) -> Result<()> {
        let invalid = |why: &dyn std::fmt::Display| {
            Error::input(format!("{origin} is not valid: {why}"), "Mend or remove it. docs/models.md shows its shape.")
        };
        let file: CatalogFile = toml::from_str(text).map_err(|why| invalid(&why))?;
        for (provider, name) in file.defaults {
            let spec: ModelSpec = format!("{provider}:{name}").parse().map_err(|why| invalid(&why))?;
            self.defaults.extend(spec.name.map(|name| (spec.provider, name)));
        }
        for (label, new) in file.models {
            if new.price.is_some_and(|price| !price.is_sound()) {
                return Err(invalid(&format!("the prices of {label} must be zero or more")));
            }
            if [new.context_tokens, new.max_output_tokens].contains(&Some(0)) {
                return Err(invalid(&format!("the limits of {label} must be above zero")));
            }
            let old = self.models.entry(label.parse().map_err(|why| invalid(&why))?).or_default();
            *old = new.over(*old);
        }
        Ok(())
    }
}

/// The size of a prompt, from its length. It runs a little high on prose.
pub fn estimate_tokens(request: &Request) -> u64 {
    let tools = request.tools.iter().map(|tool| format!("{} {} {}", tool.name, tool.description, tool.parameters));
    let calls = request.exchanges.iter().flat_map(|exchange| &exchange.asked.calls);
    let written: Vec<String> = tools.chain(calls.map(|call| format!("{} {}", call.name, call.arguments))).collect();
    let exchanged = request.exchanges.iter().flat_map(|exchange| exchange.results.iter().chain([&exchange.asked.text]));
    let parts = [&request.system, &request.task].into_iter().chain(&request.shared).chain(&written).chain(exchanged);
    parts.map(|part| estimate_text(part)).sum()
}

/// Three and a half ASCII characters make a token, and so does each other character.
pub(super) fn estimate_text(text: &str) -> u64 {
    let sevenths: u64 = text.chars().map(|character| if character.is_ascii() { 2 } else { 7 }).sum();
    sevenths.div_ceil(7)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_override(text: &str) -> Result<Catalog> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Catalog::load(Some(file.path()))
    }

    fn describe(catalog: &Catalog, spec: &str) -> Profile {
        catalog.describe(&spec.parse().unwrap())
    }

    #[test]
    fn every_default_has_a_price_and_a_context_size() {
        let catalog = Catalog::load(None).unwrap();
        for provider in ["anthropic", "openai", "gemini", "deepseek", "openrouter", "local"] {
            let profile = describe(&catalog, provider);
            assert!(profile.price.is_some() && profile.context_tokens.is_some(), "{profile:?}");
        }
    }

    #[test]
    fn only_a_model_on_this_machine_is_free() {
        let catalog = Catalog::load(None).unwrap();
        assert_eq!(describe(&catalog, "ollama:any").price, Some(Price::default()));
        for spec in ["openai:unheard-of", "compatible", "claude", "ollama:big:120b-cloud"] {
            assert_eq!(describe(&catalog, spec).price, None, "{spec}");
        }
    }

    #[test]
    fn the_users_file_changes_only_what_it_names() {
        let text = "defaults.openai = 'gpt-6-luna'\nmodels.'openai:gpt-6-luna'.max_output_tokens = 99";
        let built_in = describe(&Catalog::load(None).unwrap(), "openai:gpt-6-luna");
        assert_eq!(describe(&with_override(text).unwrap(), "openai"), Profile { max_output_tokens: 99, ..built_in });
    }

    #[test]
    fn an_entry_for_a_provider_covers_its_models() {
        let catalog = with_override("models.compatible.price = { input = 0, output = 0 }").unwrap();
        assert_eq!(describe(&catalog, "compatible:any").price, Some(Price::default()));
    }

    #[test]
    fn a_bad_file_is_refused() {
        for text in [
            "[default]",
            "defaults.nobody = 'x'",
            "models.codex.price = { input = -1, output = 1 }",
            "models.codex.price = { input = 1 }",
            "models.codex.context_tokens = 0",
        ] {
            assert!(with_override(text).unwrap_err().message.contains("is not valid"), "{text}");
        }
    }

    #[test]
    fn cached_tokens_are_charged_once_at_their_own_rate() {
        let price = Price { input: 2.0, output: 10.0, cache_read: Some(0.5), cache_write: None };
        let usage = Usage { input: 4_000_000, cache_read: 2_000_000, cache_write: 1_000_000, ..Usage::default() };
        assert_eq!(price.cost(&Usage { output: 100_000, ..usage }), 6.0);
        assert_eq!(price.cost(&Usage { reported_cost: Some(0.25), ..usage }), 0.25);
    }
}
