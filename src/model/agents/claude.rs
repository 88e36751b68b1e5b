//! Claude Code as a back end.

use std::time::Duration;

use serde_json::{Value, json};

use super::bridge::SERVER_NAME;
use super::{self as agent, Agent};
use crate::model::api::read_anthropic_usage;
use crate::model::attempt::Attempt;
use crate::model::classify::{Failure, check_stop_reason};
use crate::model::{Environment, Message, ModelError, Provider, Usage};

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

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        let request = attempt.request;
        let mut session = self.agent.session(request).await?;
        session.command.args(FLAGS).envs(VARIABLES).env("MCP_TOOL_TIMEOUT", self.timeout.as_millis().to_string());
        session.command.env("CLAUDE_CODE_MAX_OUTPUT_TOKENS", attempt.reply_cap.to_string());
        session.option("--system-prompt-file", session.file("system.md", &request.system)?);
        if let Some(name) = &self.name {
            session.option("--model", name);
        }
        if let Some(effort) = attempt.effort {
            session.option("--effort", effort.name());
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

fn take(event: &Value, attempt: &Attempt<'_>) -> Result<Option<String>, ModelError> {
    match (event["type"].as_str(), event["subtype"].as_str()) {
        (Some("result"), _) => return finish(event, attempt).map(Some),
        (Some("system"), Some("init")) => check_tools(event, attempt)?,
        (Some("system"), Some("api_retry")) => {
            let wait = Duration::from_millis(event["retry_delay_ms"].as_u64().unwrap_or_default());
            attempt.caller.retrying("Claude Code's request failed", wait);
        }
        (Some("stream_event"), _) => {
            count_step(&event["event"], attempt);
            let delta = &event["event"]["delta"];
            let text = |field: &str| delta[field].as_str().unwrap_or_default();
            attempt.stream(text("text"))?;
            attempt.count(text("thinking").len() + text("partial_json").len())?;
            // Left alone, Claude Code asks for the rest of a cut reply and reports only that part.
            check_stop_reason(text("stop_reason"))?;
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

/// Adds up the steps of Claude Code's loop as they happen, so that a session that fails is charged too.
fn count_step(event: &Value, attempt: &Attempt<'_>) {
    let more = match event["type"].as_str() {
        Some("message_start") => Usage { output: 0, ..read_anthropic_usage(&event["message"]["usage"]) },
        Some("message_delta") => Usage { output: read_anthropic_usage(&event["usage"]).output, ..Usage::default() },
        _ => return,
    };
    attempt.report(attempt.reported() + more);
}

fn finish(result: &Value, attempt: &Attempt<'_>) -> Result<String, ModelError> {
    let usage = Usage { reported_cost: result["total_cost_usd"].as_f64(), ..read_anthropic_usage(&result["usage"]) };
    if usage.tokens() > 0 {
        attempt.report(usage);
    }
    let text = match &result["structured_output"] {
        Value::Null => result["result"].as_str().unwrap_or_default().into(),
        record => record.to_string(),
    };
    match result["subtype"].as_str().unwrap_or_default() {
        // A failed call still has this subtype.
        "success" if result["is_error"] == true => {
            let body = json!({ "message": text, "type": result["api_error"] }).to_string();
            let status = result["api_error_status"].as_u64().and_then(|status| u16::try_from(status).ok());
            Err(Failure { status, ..Failure::in_stream(&body) }.classify(Provider::Claude))
        }
        "success" => check_stop_reason(result["stop_reason"].as_str().unwrap_or_default()).map(|()| text),
        other => Err(ModelError::Program(format!("claude ended with {other}: {}", result["errors"]))),
    }
}
