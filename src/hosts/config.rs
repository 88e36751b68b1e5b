//! Our entry in a host's settings. The rest of the file keeps its order, layout and comments.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_yaml::Value as Yaml;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::model::Provider;

const NAME: &str = "debate";
const JSON_SERVERS: &str = "mcpServers";
const TOML_SERVERS: &str = "mcp_servers";
const PATCH_ID: &str = "mcp-debate";
const PATCH: &str = "\
- insert:
    - id: mcp-debate
      name: '@deepseek-ai/dsh-mcp-client'
      config: {serverName: debate, transport: stdio, command: debate, args: [mcp]}
";
const PROMPT_FILES: &str = "!**/.debate/*.md";
/// Codex gives a server only the variables that its entry names: these, and the providers' keys.
const PASSED_ON: [&str; 11] = [
    "DEBATE_MODEL",
    "DEBATE_BASE_URL",
    "DEBATE_MAX_COST",
    "DEBATE_MAX_TOKENS",
    "DEBATE_WEB",
    "DEBATE_CONFIG",
    "DEBATE_STATE_DIR",
    "DEBATE_DATA_DIR",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_DATA_HOME",
];

/// The error says why the file cannot be edited.
type Edited<T> = Result<T, String>;

#[derive(Debug, Clone, Copy)]
pub enum Entry {
    /// Claude Code and Gemini CLI.
    Json,
    /// Codex.
    Toml,
    /// dsh's list of patches, in YAML.
    Patch,
    /// No server, but a line of `.geminiignore`: Gemini CLI reads no file that git ignores unless it is named there.
    Unignore,
}

impl Entry {
    /// `None` if no server has our name. `Some(false)` if one does, and is not ours to remove.
    pub fn is_ours(self, text: &str) -> Edited<Option<bool>> {
        let runs_us =
            |command: Option<&str>| command.and_then(|path| Path::new(path).file_stem()) == Some(NAME.as_ref());
        Ok(match self {
            Entry::Unignore => text.lines().any(|line| line == PROMPT_FILES).then_some(true),
            Entry::Json => {
                let settings = json(text)?.to_serde_value().unwrap_or_default();
                settings[JSON_SERVERS].get(NAME).map(|server| runs_us(server["command"].as_str()))
            }
            Entry::Toml => {
                let settings = toml(text)?;
                let server = settings.get(TOML_SERVERS).and_then(|servers| servers.get(NAME));
                server.map(|server| runs_us(server.get("command").and_then(Item::as_str)))
            }
            Entry::Patch => {
                let patches = patches(text)?;
                let mut rows = patches.iter().filter_map(|patch| patch["insert"].as_sequence()).flatten();
                let is_ours = |row: &Yaml| row["id"] == PATCH_ID || row["config"]["serverName"] == NAME;
                // Rows that were added to ours would be left with no `insert` above them.
                let is_whole = || patches.contains(&self::patches(PATCH).unwrap_or_default().pop().unwrap_or_default());
                rows.any(is_ours).then(|| text.contains(PATCH) && is_whole())
            }
        })
    }

    pub fn added(self, text: &str) -> Edited<String> {
        match self {
            Entry::Unignore => Ok(format!("{}{PROMPT_FILES}\n", without_line(text, PROMPT_FILES))),
            Entry::Json => {
                let root = json(if text.trim().is_empty() { "{}\n" } else { text })?;
                let server = [("command", NAME.into()), ("args", vec!["mcp"].into())];
                let server = server.map(|(key, value): (&str, CstInputValue)| (key.to_owned(), value));
                json_servers(&root)?.append(NAME, CstInputValue::Object(server.into()));
                Ok(root.to_string())
            }
            Entry::Toml => {
                let mut settings = toml(text)?;
                let keys = Provider::all().flat_map(Provider::key_variables).copied();
                let mut server = Table::new();
                server["command"] = value(NAME);
                server["args"] = value(Array::from_iter(["mcp"]));
                server["env_vars"] = value(Array::from_iter(PASSED_ON.into_iter().chain(keys)));
                let mut servers = Table::new();
                servers.set_implicit(true);
                let servers = settings.entry(TOML_SERVERS).or_insert(Item::Table(servers)).as_table_like_mut();
                servers.ok_or(format!("{TOML_SERVERS} is not a table"))?.insert(NAME, Item::Table(server));
                Ok(settings.to_string())
            }
            Entry::Patch => {
                let longer = without_line(text, "[]") + PATCH;
                patches(&longer)
                    .map(|_| longer)
                    .map_err(|_| "its list is not written with a `-` at each line's start".into())
            }
        }
    }

    pub fn removed(self, text: &str) -> Edited<String> {
        match self {
            Entry::Unignore => Ok(without_line(text, PROMPT_FILES)),
            Entry::Json => {
                let root = json(text)?;
                let servers = json_servers(&root)?;
                servers.get(NAME).into_iter().for_each(|server| server.remove());
                if servers.to_string().split_whitespace().collect::<String>() == "{}" {
                    root.object_value()
                        .and_then(|root| root.get(JSON_SERVERS))
                        .into_iter()
                        .for_each(|key| key.remove());
                }
                Ok(root.to_string())
            }
            Entry::Toml => {
                let mut settings = toml(text)?;
                let servers = settings.get_mut(TOML_SERVERS).and_then(Item::as_table_like_mut);
                let server = servers.and_then(|servers| servers.remove(NAME));
                // The comments above a table belong to it, though they may be about anything.
                let above = server.as_ref().and_then(Item::as_table).and_then(|table| table.decor().prefix()?.as_str());
                Ok(format!("{settings}{}", above.filter(|above| above.contains('#')).unwrap_or_default()))
            }
            Entry::Patch => {
                let rest = text.replacen(PATCH, "", 1);
                // dsh wants a list, even an empty one.
                Ok(if patches(&rest)?.is_empty() { rest + "[]\n" } else { rest })
            }
        }
    }
}

fn without_line(text: &str, unwanted: &str) -> String {
    text.lines().filter(|line| line.trim_end() != unwanted).map(|line| format!("{line}\n")).collect()
}

fn json(text: &str) -> Edited<CstRootNode> {
    let options = jsonc_parser::ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..Default::default()
    };
    CstRootNode::parse(text, &options).map_err(|cause| cause.to_string())
}

fn json_servers(root: &CstRootNode) -> Edited<CstObject> {
    let settings = root.object_value_or_create().ok_or("it is not a JSON object")?;
    settings.object_value_or_create(JSON_SERVERS).ok_or(format!("{JSON_SERVERS} is not an object"))
}

/// The parser's own message quotes the line, which may hold a key.
fn toml(text: &str) -> Edited<DocumentMut> {
    text.parse().map_err(|cause: toml_edit::TomlError| {
        let line = crate::text::line_of(text, cause.span().map_or(0, |span| span.start));
        format!("{} on line {line}", cause.message())
    })
}

fn patches(text: &str) -> Edited<Vec<Yaml>> {
    serde_yaml::from_str::<Option<Vec<Yaml>>>(text).map(Option::unwrap_or_default).map_err(|cause| cause.to_string())
}
