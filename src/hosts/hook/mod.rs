//! What coding agents send to a hook, and what they expect back. Every answer here goes with exit code 0.

mod plan;
mod relay;

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

pub use self::plan::PresentedPlan;
pub use self::relay::{SpeakerReply, approval_of_reply_command};
use crate::error::{Error, Result};

/// How long the agent is told to wait for a review.
pub const PLAN_REVIEW_TIMEOUT: Duration = Duration::from_secs(900);

/// The coding agents that have hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum HookHost {
    Claude,
    Codex,
    Gemini,
}

/// The fields that we use of a hook's standard input, from any agent and event.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct HookInput {
    cwd: Option<PathBuf>,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
    turn_id: Option<String>,
    tool_name: Option<String>,
    tool_input: Value,
    last_assistant_message: Option<String>,
    /// Whether the agent is carrying on because a hook has already blocked this turn's end.
    stop_hook_active: Option<bool>,
    /// Set inside a subagent.
    agent_id: Option<String>,
    agent_transcript_path: Option<PathBuf>,
}

impl HookInput {
    pub fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|cause| unusable(&cause.to_string()))
    }

    /// The agent's working directory.
    pub fn start(&self) -> PathBuf {
        self.cwd.clone().unwrap_or_else(|| ".".into())
    }
}

impl HookHost {
    /// The tool by which the agent presents a plan. Codex has none, so its hook looks at every turn.
    pub fn plan_tool(self) -> Option<&'static str> {
        match self {
            HookHost::Claude => Some("ExitPlanMode"),
            HookHost::Codex => None,
            HookHost::Gemini => Some("exit_plan_mode"),
        }
    }

    /// Keeps the agent planning, and gives `feedback` to its model.
    pub fn send_back(self, feedback: &str) -> Value {
        match self {
            HookHost::Claude => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": feedback,
            }}),
            HookHost::Codex => json!({"decision": "block", "reason": feedback}),
            HookHost::Gemini => json!({"decision": "deny", "reason": feedback}),
        }
    }
}

/// Shows `message` to the user, and decides nothing.
pub fn tell_user(message: &str) -> Value {
    json!({"systemMessage": message})
}

fn unusable(why: &str) -> Error {
    Error::input(format!("the hook's input cannot be used: {why}"), "Upgrade `debate`, and run `debate install` again.")
}

/// An agent's transcript has one JSON object on each line, and may be far larger than any file that we otherwise read.
fn transcript_lines(path: &std::path::Path) -> Result<impl Iterator<Item = String>> {
    use std::io::BufRead;
    let file = std::fs::File::open(path).map_err(|cause| Error::io("read", path.display(), &cause))?;
    let lines = std::io::BufReader::new(file).split(b'\n').map_while(std::io::Result::ok);
    Ok(lines.map(|line| String::from_utf8_lossy(&line).into_owned()))
}
