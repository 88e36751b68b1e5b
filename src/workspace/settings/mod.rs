//! Settings from flags, `DEBATE_*` variables, the workspace's `debate.toml` and the user's config, in that order.

mod dirs;
mod effort;
mod headers;
mod layer;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use toml::{Spanned, Value};

pub use self::dirs::UserDirs;
pub use self::effort::Effort;
pub use self::headers::Headers;
pub use self::layer::Layer;
use self::layer::{KEYS, TABLE_KEYS, name_of};
use super::Workspace;
use super::roots::{self, Refusal};
use super::text::{Decoded, without_paste_marks};
use crate::engine::plan::Rounds;
use crate::engine::role::Role;
use crate::error::{Error, Result};
use crate::text::line_of;

pub const WORKSPACE_FILE: &str = "debate.toml";
/// A workspace may come from a stranger, so it has no say in where data goes.
const WORKSPACE_KEYS: &[&str] =
    &["rounds", "format", "specialists", "fail_on", "require", "max_cost", "max_tokens", "effort", "role_efforts"];

/// A setting's key, its value, and where that was set.
pub type Origin = (&'static str, String, String);

/// The value in force for each field of [`Layer`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    in_force: Layer,
    origins: Vec<Origin>,
}

impl std::ops::Deref for Settings {
    type Target = Layer;

    fn deref(&self) -> &Layer {
        &self.in_force
    }
}

impl Settings {
    pub fn load(flags: Layer, workspace: &Workspace, dirs: &UserDirs) -> Result<Settings> {
        Settings::load_with(flags, workspace, dirs, |name| std::env::var_os(name))
    }

    /// The settings that are set. Addresses are shown without credentials, and headers without values.
    pub fn origins(&self) -> Vec<Origin> {
        self.origins.clone()
    }

    fn load_with(
        flags: Layer,
        workspace: &Workspace,
        dirs: &UserDirs,
        variable: impl Fn(&str) -> Option<OsString>,
    ) -> Result<Settings> {
        if flags.max_cost.is_some_and(|cost| !layer::is_cost(cost)) {
            return Err(Error::input("--max-cost is not an amount", layer::COST_RULE));
        }
        let user_file = dirs.shown(&dirs.config_file);
        let mut user = from_file(roots::read_own(&dirs.config_file), &user_file, KEYS)?;
        user.prices = user.prices.map(|path| match path.strip_prefix("~") {
            Ok(rest) => dirs.home.join(rest),
            Err(_) => dirs.config_file.parent().unwrap_or(&dirs.home).join(path),
        });
        let mut shared = from_file(workspace.roots.read(Path::new(WORKSPACE_FILE)), WORKSPACE_FILE, WORKSPACE_KEYS)?;
        shared.max_cost = shared.max_cost.filter(|&cost| user.max_cost.is_none_or(|own| cost < own));
        shared.max_tokens = shared.max_tokens.filter(|&count| user.max_tokens.is_none_or(|own| count < own));

        let layers = [
            (flags, Source::Flags),
            (from_variables(variable)?, Source::Variables),
            (shared, Source::File(WORKSPACE_FILE.into())),
            (user, Source::File(user_file)),
        ];
        Ok(Merge { layers, origins: Vec::new() }.finish())
    }
}

/// Reads one key from a settings file's text, whatever the other keys hold. The error says what is wrong.
pub fn read_one(text: &str, key: &str) -> Result<Layer, String> {
    let table: toml::Table = toml::from_str(&without_paste_marks(text)).map_err(|cause| cause.message().to_owned())?;
    let mut layer = Layer::default();
    if let Some(value) = table.get(key) {
        layer.set(key, value)?;
    }
    Ok(layer)
}

enum Source {
    Flags,
    Variables,
    File(String),
}

impl Source {
    fn describe(&self, key: &str) -> String {
        match self {
            Source::Flags => "command line".into(),
            Source::Variables => variable_name(key),
            Source::File(name) => name.clone(),
        }
    }
}

struct Merge {
    /// Strongest first.
    layers: [(Layer, Source); 4],
    origins: Vec<Origin>,
}

impl Merge {
    fn finish(mut self) -> Settings {
        let names = |names: &Vec<String>| if names.is_empty() { "none".into() } else { names.join(", ") };
        let level = |effort: &Effort| effort.name().to_owned();
        let in_force = Layer {
            rounds: self.pick("rounds", |layer| layer.rounds, Rounds::to_string),
            format: self.pick("format", |layer| layer.format, name_of),
            specialists: self.pick("specialists", |layer| layer.specialists.clone(), names),
            fail_on: self.pick("fail_on", |layer| layer.fail_on, name_of),
            require: self.pick(
                "require",
                |layer| layer.require.clone(),
                |patterns| crate::text::line::joined(patterns),
            ),
            max_cost: self.pick("max_cost", |layer| layer.max_cost, f64::to_string),
            max_tokens: self.pick("max_tokens", |layer| layer.max_tokens, u64::to_string),
            model: self.pick("model", |layer| layer.model.clone(), String::clone),
            role_models: self.by_role(
                "role_models",
                "model",
                |layer| (layer.model.is_some(), &layer.role_models),
                String::clone,
            ),
            effort: self.pick("effort", |layer| layer.effort, level),
            role_efforts: self.by_role(
                "role_efforts",
                "effort",
                |layer| (layer.effort.is_some(), &layer.role_efforts),
                level,
            ),
            base_url: self.pick("base_url", |layer| layer.base_url.clone(), |url| without_credentials(url)),
            headers: self.pick("headers", |layer| layer.headers.clone(), |headers| names(&headers.names())),
            web: self.pick("web", |layer| layer.web, bool::to_string),
            allow_hosts: self.pick("allow_hosts", |layer| layer.allow_hosts.clone(), names),
            searxng_url: self.pick("searxng_url", |layer| layer.searxng_url.clone(), |url| without_credentials(url)),
            prices: self.pick("prices", |layer| layer.prices.clone(), |path| path.display().to_string()),
        };
        Settings { in_force, origins: self.origins }
    }

    fn pick<T>(
        &mut self,
        key: &'static str,
        get: impl Fn(&Layer) -> Option<T>,
        show: impl Fn(&T) -> String,
    ) -> Option<T> {
        let (value, source) = self.layers.iter().find_map(|(layer, source)| Some((get(layer)?, source)))?;
        self.origins.push((key, show(&value), source.describe(key)));
        Some(value)
    }

    /// Merges a table by role. `get` gives a layer's table, and whether the layer also has a value for all roles.
    /// Such a value overrides weaker layers' tables: `--model ollama` must keep everything local.
    fn by_role<T: Clone>(
        &mut self,
        key: &'static str,
        variable_key: &str,
        get: impl Fn(&Layer) -> (bool, &BTreeMap<Role, T>),
        show: impl Fn(&T) -> String,
    ) -> BTreeMap<Role, T> {
        let mut merged = BTreeMap::new();
        for (layer, source) in &self.layers {
            let (covers_all_roles, table) = get(layer);
            for (role, value) in table {
                if !merged.contains_key(role) {
                    self.origins.push((key, format!("{role}={}", show(value)), source.describe(variable_key)));
                    merged.insert(*role, value.clone());
                }
            }
            if covers_all_roles {
                break;
            }
        }
        merged
    }
}

fn variable_name(key: &str) -> String {
    format!("DEBATE_{}", key.to_ascii_uppercase())
}

fn from_variables(variable: impl Fn(&str) -> Option<OsString>) -> Result<Layer> {
    let mut layer = Layer::default();
    for key in KEYS.iter().filter(|key| !TABLE_KEYS.contains(key)) {
        let name = variable_name(key);
        if let Some(value) = variable(&name).filter(|value| !value.is_empty()) {
            let value = Value::String(value.to_string_lossy().into_owned());
            layer
                .set(key, &value)
                .map_err(|hint| Error::input(format!("{name} has a value that cannot be used"), hint))?;
        }
    }
    Ok(layer)
}

fn from_file(file: Result<Decoded, Refusal>, name: &str, allowed: &[&str]) -> Result<Layer> {
    let text = match file {
        Err(Refusal::NotFound(_)) => return Ok(Layer::default()),
        file => without_paste_marks(&file?.text),
    };
    let at = |offset: usize, problem: &str| format!("{name}:{}: {problem}", line_of(&text, offset));
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|cause| {
        let message = at(cause.span().map_or(0, |span| span.start), cause.message());
        Error::input(message, "Fix that line. The file is TOML, with lines such as: format = \"versus\"")
    })?;
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);

    let mut layer = Layer::default();
    for (key, value) in entries {
        let (offset, key) = (key.span().start, key.get_ref().as_str());
        if !KEYS.contains(&key) {
            let hint = format!("This file can set {}.", allowed.join(", "));
            return Err(Error::input(at(offset, &format!("unknown setting {key:?}")), hint));
        }
        if !allowed.contains(&key) {
            let hint = "Move it to your own config file, which `debate doctor` names, or use a flag.";
            return Err(Error::input(at(offset, &format!("a workspace cannot set {key}")), hint));
        }
        let bad_value = |hint| Error::input(at(offset, &format!("{key} has a value that cannot be used")), hint);
        layer.set(key, &value).map_err(bad_value)?;
    }
    Ok(layer)
}

fn without_credentials(address: &str) -> String {
    match url::Url::parse(address) {
        Ok(url) if url.has_host() => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        _ => "(not an address)".into(),
    }
}
