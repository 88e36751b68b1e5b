//! The MCP server's entry in dsh's list of patches, which is YAML.

use serde_yaml::Value;

use super::{EditResult, NAME, Presence, without_line};

const PATCH_ID: &str = "mcp-debate";
const PATCH: &str = "\
- insert:
    - id: mcp-debate
      name: '@deepseek-ai/dsh-mcp-client'
      config: {serverName: debate, transport: stdio, command: debate, args: [mcp]}
";

pub fn presence(text: &str) -> EditResult<Presence> {
    let patches = parse(text)?;
    let mut rows = patches.iter().filter_map(|patch| patch["insert"].as_sequence()).flatten();
    if !rows.any(|row| row["id"] == PATCH_ID || row["config"]["serverName"] == NAME) {
        return Ok(Presence::Absent);
    }
    // If the user has added rows to our patch, removing it would leave them with no `insert` above.
    let is_as_written = text.contains(PATCH) && parse(PATCH)?.iter().all(|ours| patches.contains(ours));
    Ok(if is_as_written { Presence::Current } else { Presence::Foreign })
}

pub fn added(text: &str) -> EditResult<String> {
    let longer = without_line(text, "[]") + PATCH;
    parse(&longer).map_err(|_| "its list is not written with a `-` at each line's start")?;
    Ok(longer)
}

pub fn removed(text: &str) -> EditResult<String> {
    let rest = text.replacen(PATCH, "", 1);
    // dsh needs a list, even an empty one.
    Ok(if parse(&rest)?.is_empty() { rest + "[]\n" } else { rest })
}

fn parse(text: &str) -> EditResult<Vec<Value>> {
    serde_yaml::from_str::<Option<Vec<Value>>>(text).map(Option::unwrap_or_default).map_err(|cause| cause.to_string())
}
