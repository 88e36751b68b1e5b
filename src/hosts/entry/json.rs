//! Settings in JSON with comments, as Claude Code and Gemini CLI keep them, and the MCP server's entry there.

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};

use super::{EditResult, NAME, Presence, presence_of_server};

const SERVERS: &str = "mcpServers";

/// `variables` are those that the entry's `env` must forward.
pub fn server_presence(text: &str, variables: &[&str]) -> EditResult<Presence> {
    let settings = parse(text)?.to_serde_value().unwrap_or_default();
    let Some(server) = settings[SERVERS].get(NAME) else { return Ok(Presence::Absent) };
    let forwards_all = variables.iter().all(|name| server["env"].get(name).is_some());
    Ok(presence_of_server(server["command"].as_str(), forwards_all))
}

pub fn with_server(text: &str, variables: &[&str]) -> EditResult<String> {
    let root = parse(text)?;
    let servers = child(&top_level(&root)?, SERVERS)?;
    if servers.get(NAME).is_none() {
        servers.append(NAME, object(vec![("command", NAME.into()), ("args", vec!["mcp"].into())]));
    }
    for name in variables {
        let env = child(&child(&servers, NAME)?, "env")?;
        if env.get(name).is_none() {
            env.append(name, format!("${name}").into());
        }
    }
    Ok(root.to_string())
}

pub fn without_server(text: &str) -> EditResult<String> {
    let root = parse(text)?;
    let settings = top_level(&root)?;
    if let Some(server) = child(&settings, SERVERS)?.get(NAME) {
        server.remove();
    }
    remove_if_empty(&settings, SERVERS);
    Ok(root.to_string())
}

/// A blank file counts as an empty object.
pub fn parse(text: &str) -> EditResult<CstRootNode> {
    let options = jsonc_parser::ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..Default::default()
    };
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    CstRootNode::parse(text, &options).map_err(|cause| cause.to_string())
}

pub fn top_level(root: &CstRootNode) -> EditResult<CstObject> {
    root.object_value_or_create().ok_or_else(|| "it is not a JSON object".into())
}

/// The object under `key`, which is added if it is missing.
pub fn child(parent: &CstObject, key: &str) -> EditResult<CstObject> {
    parent.object_value_or_create(key).ok_or_else(|| format!("{key} is not an object"))
}

pub fn object(fields: Vec<(&str, CstInputValue)>) -> CstInputValue {
    CstInputValue::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

/// An object or list that still holds a comment is not empty.
pub fn remove_if_empty(parent: &CstObject, key: &str) {
    let Some(property) = parent.get(key) else { return };
    let value = property.value().map(|value| value.to_string()).unwrap_or_default();
    if matches!(value.split_whitespace().collect::<String>().as_str(), "{}" | "[]") {
        property.remove();
    }
}
