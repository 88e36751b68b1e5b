//! The MCP server's entry in Codex's `config.toml`.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{EditResult, NAME, Presence, presence_of_server};
use crate::hosts::variables;

const SERVERS: &str = "mcp_servers";
const FORWARDED: &str = "env_vars";

pub fn presence(text: &str) -> EditResult<Presence> {
    let settings = parse(text)?;
    let Some(server) = server(&settings) else { return Ok(Presence::Absent) };
    let forwarded = names_in(server);
    let forwards_all = variables::for_codex().iter().all(|name| forwarded.contains(name));
    Ok(presence_of_server(server.get("command").and_then(Item::as_str), forwards_all))
}

/// The variables that Codex passes to the server under these settings. Empty if it has no entry.
pub fn forwarded_variables(text: &str) -> Vec<String> {
    let settings = parse(text).unwrap_or_default();
    server(&settings).map(names_in).unwrap_or_default().into_iter().map(String::from).collect()
}

pub fn added(text: &str) -> EditResult<String> {
    let mut settings = parse(text)?;
    let mut no_servers = Table::new();
    no_servers.set_implicit(true);
    let servers = settings.entry(SERVERS).or_insert(Item::Table(no_servers)).as_table_like_mut();
    let servers = servers.ok_or(format!("{SERVERS} is not a table"))?;
    if !servers.contains_key(NAME) {
        let mut server = Table::new();
        server["command"] = value(NAME);
        server["args"] = value(Array::from_iter(["mcp"]));
        servers.insert(NAME, Item::Table(server));
    }
    let server = servers.get_mut(NAME).and_then(Item::as_table_like_mut);
    let forwarded = server.and_then(|server| server.entry(FORWARDED).or_insert(value(Array::new())).as_array_mut());
    let forwarded = forwarded.ok_or(format!("{SERVERS}.{NAME}.{FORWARDED} is not a list"))?;
    for name in variables::for_codex() {
        if !forwarded.iter().any(|known| known.as_str() == Some(name)) {
            forwarded.push(name);
        }
    }
    Ok(settings.to_string())
}

pub fn removed(text: &str) -> EditResult<String> {
    let mut settings = parse(text)?;
    let servers = settings.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let server = servers.and_then(|servers| servers.remove(NAME));
    // The parser attaches the comments above a table to it, but they may be about anything, so they are kept.
    let above = server.as_ref().and_then(Item::as_table).and_then(|table| table.decor().prefix()?.as_str());
    Ok(format!("{settings}{}", above.filter(|above| above.contains('#')).unwrap_or_default()))
}

fn server(settings: &DocumentMut) -> Option<&Item> {
    settings.get(SERVERS)?.get(NAME)
}

fn names_in(server: &Item) -> Vec<&str> {
    server.get(FORWARDED).and_then(Item::as_array).into_iter().flatten().filter_map(|name| name.as_str()).collect()
}

/// The parser's own message is not used, because it quotes the line, which may hold a key.
fn parse(text: &str) -> EditResult<DocumentMut> {
    text.parse().map_err(|cause: toml_edit::TomlError| {
        let line = crate::text::line_of(text, cause.span().map_or(0, |span| span.start));
        format!("{} on line {line}", cause.message())
    })
}
