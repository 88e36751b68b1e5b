//! One agent's definition, from Markdown with front matter, Codex TOML or opencode's JSON.

use std::path::Path;

use serde::Serialize;

use crate::text::{line_of, one_line};
use crate::workspace::front_matter::FrontMatter;
use crate::workspace::names;

pub const MAX_AGENT_BYTES: usize = 256 << 10;
const MAX_NAME_BYTES: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Agent {
    pub name: String,
    pub description: String,
    #[serde(skip)]
    pub prompt: String,
    /// From the workspace or from `~`, or `built-in`.
    pub path: String,
}

/// Why a file gives no agent.
pub type Parsed = Result<Agent, String>;

impl Agent {
    /// A file's `tools`, `model` and hooks describe another program, so they are not read.
    pub(super) fn from_markdown(text: &str, stem: &str, path: &str) -> Parsed {
        let front = FrontMatter::of(text).ok_or("it has no front matter between two --- lines")?;
        let fields = front.fields();
        let field = |key| fields.get(key).map(String::as_str);
        if field("name").or(field("description")).is_none() {
            return Err("its front matter has no name or description".into());
        }
        if field("kind") == Some("remote") || field("disable") == Some("true") {
            return Err("it is a remote or disabled agent".into());
        }
        Agent::new(field("name"), field("description"), front.body, stem, path)
    }

    pub(super) fn from_toml(text: &str, stem: &str, path: &str) -> Parsed {
        let table: toml::Table = text.parse().map_err(|cause: toml::de::Error| {
            format!("line {}: {}", line_of(text, cause.span().map_or(0, |span| span.start)), cause.message())
        })?;
        let field = |key| table.get(key).and_then(toml::Value::as_str);
        let prompt = field("developer_instructions").ok_or("it has no developer_instructions")?;
        Agent::new(field("name"), field("description"), prompt, stem, path)
    }

    pub(super) fn new(name: Option<&str>, description: Option<&str>, prompt: &str, stem: &str, path: &str) -> Parsed {
        let prompt = without_controls(prompt).trim().to_owned();
        if prompt.is_empty() {
            return Err("it has no instructions".into());
        }
        if prompt.len() + description.map_or(0, str::len) > MAX_AGENT_BYTES {
            return Err(format!("it is larger than the limit of {} KB", MAX_AGENT_BYTES >> 10));
        }
        let name = name.and_then(usable_name).or_else(|| usable_name(stem)).ok_or("it has no usable name")?;
        let description = match description.map(str::trim).filter(|description| !description.is_empty()) {
            Some(description) => without_controls(description),
            None => one_line(prompt.split("\n\n").find(|block| !block.starts_with('#')).unwrap_or(&name)),
        };
        Ok(Agent { name, description, prompt, path: path.into() })
    }
}

/// The file's name without `.md`, `.agent.md` or `.toml`.
pub fn stem_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".agent").unwrap_or(&stem).to_owned()
}

pub fn usable_name(name: &str) -> Option<String> {
    Some(one_line(&without_controls(name))).filter(|name| name.len() <= MAX_NAME_BYTES && !names::fold(name).is_empty())
}

fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
}
