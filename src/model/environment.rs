//! The variables that back ends read. It holds keys, so it has no `Debug`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::Provider;

/// Shorter values are placeholders such as `EMPTY`, and removing them would damage ordinary text.
const SHORTEST_SECRET: usize = 8;
const SECRET_SUFFIXES: [&str; 4] = ["_API_KEY", "_TOKEN", "_SECRET", "_ACCESS_KEY"];

#[derive(Clone, Default)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
    other_secrets: Vec<String>,
}

impl Environment {
    /// Takes every variable, because child processes inherit from this snapshot.
    pub fn from_process() -> Self {
        std::env::vars_os().collect()
    }

    /// Replaces the value of every key and token in the environment.
    pub fn scrub(&self, text: &str) -> String {
        self.without_secrets(text, SHORTEST_SECRET)
    }

    /// A server's complaint may repeat the key, so there even a short one goes.
    pub(super) fn scrub_complaint(&self, text: &str) -> String {
        self.without_secrets(text, SHORTEST_SECRET / 2)
    }

    fn without_secrets(&self, text: &str, shortest: usize) -> String {
        let mut secrets: Vec<&str> = (self.variables.keys().filter_map(|name| name.to_str()))
            .filter(|name| SECRET_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)))
            .filter_map(|name| self.get(name))
            .chain(self.other_secrets.iter().map(String::as_str))
            .filter(|value| value.len() >= shortest)
            .collect();
        // Longest first, since one key may hold another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.into_iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[key]"))
    }

    /// A blank variable counts as unset.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.raw(name)?.to_str().map(str::trim).filter(|value| !value.is_empty())
    }

    /// The provider's key, and the variable that holds it.
    pub(super) fn key(&self, provider: Provider) -> Option<(&'static str, &str)> {
        provider.key_variables().iter().find_map(|&variable| Some((variable, self.get(variable)?)))
    }

    pub(super) fn variables(&self) -> &BTreeMap<OsString, OsString> {
        &self.variables
    }

    /// Relative entries of PATH are skipped: they would run a program from the workspace.
    pub fn find_program(&self, name: &str) -> Option<PathBuf> {
        let folders = std::env::split_paths(self.raw("PATH")?).filter(|folder| folder.is_absolute());
        which::which_in_global(name, Some(std::env::join_paths(folders).ok()?)).ok()?.next()
    }

    /// Drops the variables whose names `is_unwanted` picks.
    pub(super) fn without(mut self, is_unwanted: impl Fn(&str) -> bool) -> Self {
        self.variables.retain(|name, _| !name.to_str().is_some_and(&is_unwanted));
        self
    }

    /// Adds values that must never be shown, such as those of the user's request headers.
    pub(super) fn with_secrets(mut self, secrets: impl Iterator<Item = String>) -> Self {
        self.other_secrets.extend(secrets.filter(|secret| secret.len() >= SHORTEST_SECRET));
        self
    }

    fn raw(&self, name: &str) -> Option<&OsString> {
        let is_named = |key: &OsString| if cfg!(windows) { key.eq_ignore_ascii_case(name) } else { key == name };
        self.variables.iter().find_map(|(key, value)| is_named(key).then_some(value))
    }
}

impl<Name: Into<OsString>, Value: Into<OsString>> FromIterator<(Name, Value)> for Environment {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        let variables = pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { variables, other_secrets: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scrubbing_removes_keys_and_spares_other_values() {
        let environment = Environment::from_iter([
            ("OPENAI_API_KEY", "first-secret\n"),
            ("GH_TOKEN", "first-secret-and-more"),
            ("DEBATE_API_KEY", "none"),
            ("EDITOR", "plain-value"),
        ]);
        let scrubbed = environment.scrub("first-secret, first-secret-and-more, none, plain-value");
        assert_eq!(scrubbed, "[key], [key], none, plain-value");
        assert_eq!(environment.scrub_complaint("bad key: none"), "bad key: [key]");
    }
}
