//! Extra HTTP headers for model servers, such as those that a gateway asks for.

use std::collections::BTreeMap;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use toml::Value;

const FORM: &str = "Write a table such as [headers.anthropic], with lines such as: x-team = \"search\"";

/// Values may be secrets. They are marked as sensitive, so that `Debug` hides them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Headers {
    for_all: HeaderMap,
    by_provider: BTreeMap<String, HeaderMap>,
}

impl Headers {
    /// An entry is a header for every provider, or a table of headers for the provider that it names.
    pub(super) fn parse(value: &Value) -> Result<Self, String> {
        let mut headers = Self::default();
        for (key, value) in value.as_table().ok_or(FORM)? {
            let Some(table) = value.as_table() else {
                insert(&mut headers.for_all, key, value)?;
                continue;
            };
            let own = headers.by_provider.entry(key.to_lowercase()).or_default();
            table.iter().try_for_each(|(name, value)| insert(own, name, value))?;
        }
        Ok(headers)
    }

    pub fn for_provider(&self, provider: &str) -> HeaderMap {
        let mut headers = self.for_all.clone();
        headers.extend(self.by_provider.get(provider).cloned().unwrap_or_default());
        headers
    }

    /// The providers that have a table of their own.
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        self.by_provider.keys().map(String::as_str)
    }

    /// Each value, and the credential of one such as `Bearer abc`.
    pub fn values(&self) -> impl Iterator<Item = String> {
        let values = self.by_provider.values().chain([&self.for_all]).flat_map(HeaderMap::values);
        let texts = values.filter_map(|value| value.to_str().ok());
        texts.flat_map(|text| [text, text.rsplit(' ').next().unwrap_or(text)]).map(String::from)
    }

    /// The names alone, for showing.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.for_all.keys().map(HeaderName::to_string).collect();
        for (provider, headers) in &self.by_provider {
            names.extend(headers.keys().map(|name| format!("{name} for {provider}")));
        }
        names
    }
}

fn insert(headers: &mut HeaderMap, name: &str, value: &Value) -> Result<(), String> {
    let name = HeaderName::try_from(name).map_err(|_| format!("{name:?} cannot be the name of a header."))?;
    let mut value = HeaderValue::try_from(value.as_str().ok_or(FORM)?.trim())
        .map_err(|_| format!("The value of {name} must be one line of text."))?;
    value.set_sensitive(true);
    headers.insert(name, value);
    Ok(())
}
