//! What is known of a model before any call: its default name, price and limits.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::suggest::CLAUDE_FAMILIES;
use super::{ModelSpec, Provider, Usage};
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
    /// The reply cap that a call starts with.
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
        let spec = self.resolve(spec);
        let listed = |spec: &ModelSpec| self.models.get(spec).copied().unwrap_or_default();
        // An entry for a bare provider covers all its models.
        let entry = listed(&spec).over(listed(&spec.without_effort())).over(listed(&spec.provider.into()));
        let runs_here = matches!(spec.provider, Provider::Ollama | Provider::Local)
            && !spec.name.as_deref().is_some_and(|name| name.ends_with("cloud"));
        let usual_reply_cap = match spec.provider {
            Provider::Ollama | Provider::Local => 4_096,
            Provider::Compatible => 8_192,
            // OpenRouter refuses a call unless the account's credit covers the whole cap.
            Provider::OpenRouter => 32_000,
            _ => 64_000,
        };
        Profile {
            label: spec.to_string(),
            price: entry.price.or(runs_here.then(Price::default)),
            context_tokens: entry.context_tokens,
            max_output_tokens: entry.max_output_tokens.unwrap_or(usual_reply_cap),
        }
    }

    /// Fills in the provider's default model, or the newest listed one of a family such as `anthropic:sonnet`.
    pub(super) fn resolve(&self, spec: &ModelSpec) -> ModelSpec {
        let provider = spec.provider;
        match spec.name.as_deref() {
            None => ModelSpec { provider, name: self.defaults.get(&provider).cloned() },
            Some(family) if provider == Provider::Anthropic && CLAUDE_FAMILIES.contains(&family) => {
                let start = format!("{provider}:claude-{family}-");
                self.models.keys().rfind(|listed| listed.to_string().starts_with(&start)).unwrap_or(spec).clone()
            }
            Some(_) => spec.clone(),
        }
    }

    fn overlay(&mut self, text: &str, origin: &str) -> Result<()> {
        let invalid = |why: &dyn std::fmt::Display| {
            Error::input(format!("{origin} is not valid: {why}"), "Fix or remove it. docs/models.md shows its shape.")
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
    fn a_name_with_an_effort_keeps_its_price_and_context() {
        let catalog = Catalog::load(None).unwrap();
        let label = "anthropic:claude-sonnet-5-5-low";
        assert_eq!(describe(&catalog, label), Profile { label: label.into(), ..describe(&catalog, "anthropic") });
    }

    #[test]
    fn a_family_stands_for_its_newest_model() {
        let catalog = Catalog::load(None).unwrap();
        assert_eq!(describe(&catalog, "anthropic:opus"), describe(&catalog, "anthropic:claude-opus-5-6"));
        assert!(describe(&catalog, "anthropic:haiku").price.is_some());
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
