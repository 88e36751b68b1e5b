//! Claude Code as a back end.

use std::time::Duration;

use serde_json::{Value, json};

use super::bridge::SERVER_NAME;
use super::{self as agent, Agent};
use crate::model::attempt::{Attempt, Completion, fault_of_stop};
use crate::model::classify::Failure;
use crate::model::{Environment, ModelError, Provider, Usage};

const FLAGS: &[&str] = &[
    "--print",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--tools=",
    "--setting-sources=",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--permission-mode=dontAsk",
    "--max-turns=40",
];
const VARIABLES: [(&str, &str); 5] = [
    // Otherwise `@path` anywhere in the prompt pulls in that file.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    // Ours is the retry loop. One of its own lets it renew a login.
    ("CLAUDE_CODE_MAX_RETRIES", "1"),
    // A prompt that is too long is refused, never summarised.
    ("DISABLE_COMPACT", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
];

pub struct Claude {
    agent: Agent,
    name: Option<String>,
    timeout: Duration,
}

impl Claude {
    pub fn connect(name: Option<&str>, environment: &Environment, timeout: Duration) -> Result<Self, ModelError> {
        Ok(Self { agent: Agent::find(Provider::Claude, environment)?, name: name.map(String::from), timeout })
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Completion, ModelError> {
        let request = attempt.request;
        let mut session = self.agent.session(request).await?;
        session.command.args(FLAGS).envs(VARIABLES).env("MCP_TOOL_TIMEOUT", self.timeout.as_millis().to_string());
        session.command.env("CLAUDE_CODE_MAX_OUTPUT_TOKENS", attempt.max_output_tokens.to_string());
        session.option("--system-prompt-file", session.file("system.md", &request.system)?);
        if let Some(name) = &self.name {
            session.option("--model", name);
        }
        if let Some(schema) = &request.schema {
            session.option("--json-schema", schema.to_string());
        }
        if let Some(bridge) = &session.bridge {
            let headers = json!({ "Authorization": format!("Bearer {}", bridge.token) });
            let servers =
                json!({ "mcpServers": { SERVER_NAME: { "type": "http", "url": bridge.url, "headers": headers } } });
            session.option("--mcp-config", session.file("mcp.json", &servers.to_string())?);
            session.option("--allowedTools", format!("mcp__{SERVER_NAME}"));
        }
        let message = json!({ "role": "user", "content": agent::prompt(request) });
        let input = json!({ "type": "user", "client_composed": true, "message": message });
        session.run(format!("{input}\n"), attempt, |event| take(event, attempt)).await
    }
}

fn take(event: &Value, attempt: &Attempt<'_>) -> Result<Option<Completion>, ModelError> {
    match (event["type"].as_str(), event["subtype"].as_str()) {
        (Some("result"), _) => return Ok(Some(finish(event))),
        (Some("system"), Some("init")) => check_tools(event, attempt)?,
        (Some("system"), Some("api_retry")) => {
            let wait = Duration::from_millis(event["retry_delay_ms"].as_u64().unwrap_or_default());
            attempt.caller.retrying("Claude Code's request failed", wait);
        }
        (Some("stream_event"), _) => {
            let delta = &event["event"]["delta"];
            let text = |field: &str| delta[field].as_str().unwrap_or_default();
            attempt.stream(text("text"))?;
            attempt.count(text("thinking").len() + text("partial_json").len())?;
            // Left alone, Claude Code asks for the rest of a cut reply and reports only that part.
            if let Some(fault) = fault_of_stop(text("stop_reason")) {
                return Err(fault);
            }
        }
        _ => {}
    }
    Ok(None)
}

/// The flags may mean less in another version, so see what the model is really given.
fn check_tools(start: &Value, attempt: &Attempt<'_>) -> Result<(), ModelError> {
    let given = start["tools"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let (ours, others): (Vec<&str>, Vec<&str>) = (given.filter(|&name| name != "StructuredOutput"))
        .partition(|name| name.starts_with(&format!("mcp__{SERVER_NAME}__")));
    if !others.is_empty() {
        return Err(ModelError::Program(format!("claude kept tools that must be off: {}", others.join(", "))));
    }
    if ours.len() < attempt.request.tools.len() { Err(ModelError::ToolsUnsupported) } else { Ok(()) }
}

fn finish(result: &Value) -> Completion {
    let count = |field: &str| result["usage"][field].as_u64().unwrap_or_default();
    let (cache_read, cache_write) = (count("cache_read_input_tokens"), count("cache_creation_input_tokens"));
    let usage = Usage {
        input: count("input_tokens") + cache_read + cache_write,
        cache_read,
        cache_write,
        output: count("output_tokens"),
        reported_cost: result["total_cost_usd"].as_f64(),
    };
    let text = match &result["structured_output"] {
        Value::Null => result["result"].as_str().unwrap_or_default().into(),
        record => record.to_string(),
    };
    let fault = match result["subtype"].as_str().unwrap_or_default() {
        // A failed call still has this subtype.
        "success" if result["is_error"] == true => {
            let body = json!({ "message": text, "type": result["api_error"] }).to_string();
            let status = result["api_error_status"].as_u64().and_then(|status| u16::try_from(status).ok());
            Some(Failure { status, body: &body, wait: None }.classify(Provider::Claude))
        }
        "success" => result["stop_reason"].as_str().and_then(fault_of_stop),
        other => Some(ModelError::Program(format!("claude ended with {other}: {}", result["errors"]))),
    };
    Completion { text, usage, fault, ..Completion::default() }
}
