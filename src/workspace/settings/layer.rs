//! The settings from one source, and how each value is read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueEnum;
use globset::{Glob, GlobBuilder};
use strum::IntoEnumIterator;
use toml::Value;

use super::{Effort, Headers};
use crate::engine::plan::{FailOn, Format, Rounds};
use crate::engine::role::Role;
use crate::error::{Error, Result};
use crate::text::line::joined;

/// The keys whose value is a table. Every other key is also a `DEBATE_*` variable.
pub const TABLE_KEYS: [&str; 3] = ["role_models", "role_efforts", "headers"];
pub const KEYS: &[&str] = &[
    "rounds",
    "format",
    "specialists",
    "fail_on",
    "require",
    "max_cost",
    "max_tokens",
    "model",
    "role_models",
    "effort",
    "role_efforts",
    "base_url",
    "headers",
    "web",
    "allow_hosts",
    "searxng_url",
    "prices",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layer {
    pub rounds: Option<Rounds>,
    pub format: Option<Format>,
    /// Empty for none. When unset, the framing turn picks.
    pub specialists: Option<Vec<String>>,
    pub fail_on: Option<FailOn>,
    /// The proposals that must have a debate before they are merged.
    pub require: Option<Vec<Glob>>,
    /// In US dollars.
    pub max_cost: Option<f64>,
    pub max_tokens: Option<u64>,
    pub model: Option<String>,
    pub role_models: BTreeMap<Role, String>,
    pub effort: Option<Effort>,
    pub role_efforts: BTreeMap<Role, Effort>,
    pub base_url: Option<String>,
    pub headers: Option<Headers>,
    pub web: Option<bool>,
    pub allow_hosts: Option<Vec<String>>,
    pub searxng_url: Option<String>,
    pub prices: Option<PathBuf>,
}

/// What a value should have been.
type Parsed<T> = Result<T, String>;

impl Layer {
    /// Takes `[ROLE=]PROVIDER[:NAME]`, or several with commas between.
    pub fn add_model(&mut self, choice: &str) -> Result<()> {
        choice
            .split(',')
            .try_for_each(|one| self.add_one_model(one))
            .map_err(|hint| Error::input(format!("{choice:?} does not name a model"), hint))
    }

    /// Takes `[ROLE=]LEVEL`, or several with commas between.
    pub fn add_effort(&mut self, choice: &str) -> Result<()> {
        choice
            .split(',')
            .try_for_each(|one| self.add_one_effort(one))
            .map_err(|hint| Error::input(format!("{choice:?} is not an effort"), hint))
    }

    /// Variables come as strings, so every value may be one.
    pub(super) fn set(&mut self, key: &str, value: &Value) -> Parsed<()> {
        match key {
            "rounds" => self.rounds = Some(text(value)?.parse().map_err(|rule| format!("The {rule}."))?),
            "format" => self.format = Some(one_of(value)?),
            "specialists" => {
                let names = list(value)?;
                let is_none = matches!(&names[..], [only] if only.eq_ignore_ascii_case("none"));
                self.specialists = Some(if is_none { Vec::new() } else { names });
            }
            "fail_on" => self.fail_on = Some(one_of(value)?),
            "require" => self.require = Some(patterns(value)?),
            "max_cost" => {
                let cost = text(value)?.trim_start_matches('$').parse().ok().filter(|cost| is_cost(*cost));
                self.max_cost = Some(cost.ok_or(COST_RULE)?);
            }
            "max_tokens" => {
                let count = text(value)?.replace('_', "").parse().ok().filter(|&count| count > 0);
                self.max_tokens = Some(count.ok_or("Give a whole number above 0, such as 200000.")?);
            }
            "model" => list(value)?.iter().try_for_each(|choice| self.add_one_model(choice))?,
            "role_models" => {
                for (role, model) in value.as_table().ok_or("Write a table, such as { skeptic = \"openai\" }.")? {
                    self.add_one_model(&format!("{role}={}", text(model)?))?;
                }
            }
            "effort" => list(value)?.iter().try_for_each(|choice| self.add_one_effort(choice))?,
            "role_efforts" => {
                for (role, level) in value.as_table().ok_or("Write a table, such as { skeptic = \"high\" }.")? {
                    self.add_one_effort(&format!("{role}={}", text(level)?))?;
                }
            }
            "headers" => self.headers = Some(Headers::parse(value)?),
            "base_url" => self.base_url = Some(web_address(value)?),
            "web" => self.web = Some(switch(value)?),
            "allow_hosts" => self.allow_hosts = Some(list(value)?),
            "searxng_url" => self.searxng_url = Some(web_address(value)?),
            "prices" => self.prices = Some(text(value)?.into()),
            _ => return Err(format!("The settings are {}.", KEYS.join(", "))),
        }
        Ok(())
    }

    fn add_one_model(&mut self, choice: &str) -> Parsed<()> {
        let (role, model) = split_role(choice)?;
        if model.is_empty() || model.starts_with(':') {
            return Err("Write [ROLE=]PROVIDER[:NAME], such as anthropic or skeptic=openai.".into());
        }
        if let Some(role) = role {
            self.role_models.insert(role, model.into());
        } else {
            self.model = Some(model.into());
        }
        Ok(())
    }

    fn add_one_effort(&mut self, choice: &str) -> Parsed<()> {
        let (role, level) = split_role(choice)?;
        let effort = Effort::CHOICES.into_iter().find(|effort| effort.name().eq_ignore_ascii_case(level));
        let effort = effort.ok_or("Use low, medium or high, or name a role as in skeptic=high.")?;
        if let Some(role) = role {
            self.role_efforts.insert(role, effort);
        } else {
            self.effort = Some(effort);
        }
        Ok(())
    }
}

/// Splits `[ROLE=]VALUE`. An `=` after a colon is part of a model's name.
fn split_role(choice: &str) -> Parsed<(Option<Role>, &str)> {
    let Some((role, value)) = choice.split_once('=').filter(|(role, _)| !role.contains(':')) else {
        return Ok((None, choice.trim()));
    };
    let role = Role::named(role.trim()).ok_or_else(|| format!("The roles are {}.", joined(Role::iter())))?;
    Ok((Some(role), value.trim()))
}

pub(super) const COST_RULE: &str = "Give an amount of US dollars, 0 or more, such as 2.50.";

pub(super) fn is_cost(cost: f64) -> bool {
    cost.is_finite() && cost >= 0.0
}

pub(super) fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn text(value: &Value) -> Parsed<String> {
    match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(switch) => Ok(switch.to_string()),
        other => Err(format!("Give a single value here, not this {}.", other.type_str())),
    }
}

fn list(value: &Value) -> Parsed<Vec<String>> {
    let items = match value {
        Value::String(text) => text.split(',').map(|item| item.trim().to_owned()).collect(),
        Value::Array(items) if items.iter().all(Value::is_str) => items.iter().map(text).collect::<Parsed<Vec<_>>>()?,
        _ => return Err("Give a name in quotes, or a list such as [\"one\", \"two\"].".into()),
    };
    Ok(items.into_iter().filter(|item| !item.is_empty()).collect())
}

fn patterns(value: &Value) -> Parsed<Vec<Glob>> {
    // A lone string is one pattern. It is not split at commas, which `*.{md,rst}` has.
    let texts = if value.is_str() { vec![text(value)?] } else { list(value)? };
    texts.iter().map(|text| pattern(text)).collect()
}

fn pattern(text: &str) -> Parsed<Glob> {
    let path = text.replace('\\', "/");
    let path = path.trim_start_matches("./").trim_matches('/');
    if path.starts_with('!') || path.split('/').any(|part| ["", ".", ".."].contains(&part)) {
        return Err(format!(
            "Write a pattern below this file's folder, such as \"docs/adr/*.md\", in place of {text:?}."
        ));
    }
    let glob = GlobBuilder::new(path).literal_separator(true).case_insensitive(true).build();
    glob.map_err(|cause| format!("Correct the pattern {text:?}: {}.", cause.kind()))
}

fn one_of<T: ValueEnum>(value: &Value) -> Parsed<T> {
    T::from_str(&text(value)?.replace(['_', ' '], "-"), true)
        .map_err(|_| format!("Use one of {}.", T::value_variants().iter().map(name_of).collect::<Vec<_>>().join(", ")))
}

fn switch(value: &Value) -> Parsed<bool> {
    match text(value)?.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("Use true or false.".into()),
    }
}

fn web_address(value: &Value) -> Parsed<String> {
    let address = text(value)?;
    let is_web = url::Url::parse(&address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    is_web.then_some(address).ok_or_else(|| "Give an address that starts with http:// or https://.".into())
}
