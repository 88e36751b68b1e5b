//! Codex as a back end.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::bridge::SERVER_NAME;
use super::{self as agent, Agent, Session};
use crate::model::attempt::Attempt;
use crate::model::classify::{Failure, check_stop_reason};
use crate::model::{Environment, Message, ModelError, Provider, Usage};

const FLAGS: &[&str] = &[
    "exec",
    "--json",
    "--ephemeral",
    "--ignore-user-config",
    "--ignore-rules",
    "--skip-git-repo-check",
    "--sandbox=read-only",
];
const SETTINGS: &[&str] = &[
    "approval_policy='never'",
    "web_search='disabled'",
    "project_doc_max_bytes=0",
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "skills.include_instructions=false",
    "include_permissions_instructions=false",
    "include_environment_context=false",
    "include_apps_instructions=false",
];
const FEATURES_OFF: &[&str] = &[
    "apps",
    "browser_use",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "plugins",
    "shell_snapshot",
    "shell_tool",
    "sleep_tool",
    "tool_suggest",
    "unbounded_connection_retries",
    "unified_exec",
    "view_image",
];
/// Arguments are visible to every user of the machine, so the token travels in a variable.
const TOKEN_VARIABLE: &str = "DEBATE_TOOLS_TOKEN";
const LOGIN_STORE: &str = "cli_auth_credentials_store";

pub struct Codex {
    agent: Agent,
    name: Option<String>,
    timeout: Duration,
    /// Codex's own list of models, with their tools taken away.
    models: String,
    /// Where the user's login is kept, if their config says.
    login_store: Option<String>,
}

impl Codex {
    pub async fn connect(name: Option<&str>, environment: &Environment, timeout: Duration) -> Result<Self, ModelError> {
        let agent = Agent::find(Provider::Codex, environment)?;
        let listed = agent.probe(&["debug", "models", "--bundled"]).await?;
        let models = without_tools(&listed).ok_or_else(|| {
            let reason = "this version of Codex lists its models in an unknown form, so its tools cannot be turned off";
            ModelError::setup(reason, "Update Codex and debate, or choose another --model.")
        })?;
        Ok(Self { agent, name: name.map(String::from), timeout, models, login_store: login_store(environment) })
    }

    pub async fn attempt(&self, attempt: &Attempt<'_>) -> Result<Message, ModelError> {
        let mut session = self.agent.session(attempt.request).await?;
        self.configure(&mut session, attempt)?;
        let mut text = String::new();
        session.run(agent::prompt(attempt.request), attempt, |event| take(event, attempt, &mut text)).await
    }

    fn configure(&self, session: &mut Session, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        session.command.args(FLAGS);
        let mut settings: Vec<String> = SETTINGS.iter().map(ToString::to_string).collect();
        settings.extend(FEATURES_OFF.iter().map(|feature| format!("features.{feature}=false")));
        settings.push(path_setting("model_instructions_file", &session.file("system.md", &attempt.request.system)?));
        settings.push(path_setting("model_catalog_json", &session.file("models.json", &self.models)?));
        settings.extend(self.login_store.iter().map(|store| format!("{LOGIN_STORE}={store}")));
        settings.extend(attempt.effort.map(|effort| format!("model_reasoning_effort='{}'", effort.name())));
        if let Some(bridge) = &session.bridge {
            let server = |key: &str, value: &dyn Display| format!("mcp_servers.{SERVER_NAME}.{key}={value}");
            settings.extend([
                server("url", &format!("'{}'", bridge.url)),
                server("bearer_token_env_var", &format!("'{TOKEN_VARIABLE}'")),
                server("required", &true),
                server("default_tools_approval_mode", &"'approve'"),
                server("tool_timeout_sec", &self.timeout.as_secs()),
            ]);
            session.command.env(TOKEN_VARIABLE, &bridge.token);
        }
        for setting in settings {
            session.option("-c", setting);
        }
        if let Some(name) = &self.name {
            session.option("--model", name);
        }
        if let Some(schema) = &attempt.request.schema {
            session.option("--output-schema", session.file("schema.json", &schema.to_string())?);
        }
        session.command.arg("-");
        Ok(())
    }
}

/// `--ignore-user-config` drops this setting with the rest, and without it a login in the keyring is not found.
fn login_store(environment: &Environment) -> Option<String> {
    let in_home = || Some(Path::new(environment.get("HOME").or(environment.get("USERPROFILE"))?).join(".codex"));
    let folder = environment.get("CODEX_HOME").map(PathBuf::from).or_else(in_home)?;
    let config: toml::Table = std::fs::read_to_string(folder.join("config.toml")).ok()?.parse().ok()?;
    Some(config.get(LOGIN_STORE)?.to_string())
}

fn path_setting(key: &str, path: &Path) -> String {
    format!("{key}={}", toml::Value::from(path.to_string_lossy().as_ref()))
}

/// No flag removes the tools that a model's entry brings with it.
fn without_tools(listed: &[u8]) -> Option<String> {
    let mut catalog: Value = serde_json::from_slice(listed).ok()?;
    let off = json!({
        "tool_mode": null,
        "apply_patch_tool_type": null,
        "multi_agent_version": null,
        "experimental_supported_tools": [],
        "supports_search_tool": false,
        "shell_type": "disabled",
    });
    for model in catalog.get_mut("models")?.as_array_mut()? {
        model.as_object_mut()?.extend(off.as_object()?.clone());
    }
    Some(catalog.to_string())
}

/// `text` holds the latest whole message; the last is the reply.
fn take(event: &Value, attempt: &Attempt<'_>, text: &mut String) -> Result<Option<String>, ModelError> {
    let item = &event["item"];
    match (event["type"].as_str().unwrap_or_default(), item["type"].as_str()) {
        ("item.completed", Some("agent_message")) => {
            *text = item["text"].as_str().unwrap_or_default().into();
            attempt.stream(text)?;
        }
        // What was said before a tool call is no reply.
        ("item.completed", Some("mcp_tool_call")) => text.clear(),
        ("turn.completed", _) => {
            let count = |field: &str| event["usage"][field].as_u64().unwrap_or_default();
            let usage = Usage {
                input: count("input_tokens"),
                cache_read: count("cached_input_tokens"),
                cache_write: count("cache_write_input_tokens"),
                output: count("output_tokens"),
                reported_cost: None,
            };
            attempt.report(usage);
            return Ok(Some(std::mem::take(text)));
        }
        ("turn.failed", _) => {
            let body = event["error"]["message"].as_str().unwrap_or_default();
            if let Some((_, reason)) = body.split_once("Incomplete response returned, reason: ") {
                check_stop_reason(reason)?;
            }
            return Err(Failure { status: status_in(body), ..Failure::in_stream(body) }.classify(Provider::Codex));
        }
        _ => {}
    }
    Ok(None)
}

/// Codex gives a status only in its words: "unexpected status 401", "last status: 429".
fn status_in(message: &str) -> Option<u16> {
    message.split_once("status")?.1.trim_start_matches([':', ' ', '"']).get(..3)?.parse().ok()
}
