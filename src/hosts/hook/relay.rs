//! The two hooks that make relaying cheap: one takes a speaker's reply, and one spares the user a prompt for each wave.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{HookInput, transcript_lines};
use crate::error::Result;
use crate::text::line::pattern;

static PROMPT_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.debate[/\\]+([0-9a-f]{12}-[a-z0-9-]+)\.md"));

/// These forms name no file and hold no shell syntax. They can only move on a debate that the user let the agent start.
static PLAIN_REPLY_COMMAND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\Adebate reply [0-9a-f]{12}(?: --delivered|-confirm (?:yes|no))(?: --json)?\z"));

/// A subagent's last message, and the turn that it was given.
pub struct SpeakerReply {
    pub turn_id: String,
    pub text: String,
}

impl SpeakerReply {
    /// `None` if the subagent was given no prompt file, or said nothing.
    ///
    /// The turn is the first that the transcript names, which is in the task. So a speaker cannot answer for another.
    pub fn find(input: &HookInput) -> Result<Option<Self>> {
        let (Some(text), Some(path)) = (&input.last_assistant_message, &input.agent_transcript_path) else {
            return Ok(None);
        };
        let turn_id = transcript_lines(path)?.find_map(|line| Some(PROMPT_FILE.captures(&line)?[1].to_owned()));
        Ok(turn_id.map(|turn_id| Self { turn_id, text: text.clone() }))
    }
}

/// Approves the main agent's shell command if it only hands in delivered replies or the answer to the framing.
/// A skill's own `allowed-tools` would do that, but Claude Code drops them at the user's next message.
pub fn approval_of_reply_command(input: &HookInput) -> Option<Value> {
    let command = input.tool_input["command"].as_str()?;
    let leaves_sandbox = input.tool_input["dangerouslyDisableSandbox"] == true;
    if input.agent_id.is_some() || leaves_sandbox || !PLAIN_REPLY_COMMAND.is_match(command) {
        return None;
    }
    Some(json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_approved(input: Value) -> bool {
        approval_of_reply_command(&HookInput::parse(&input.to_string()).unwrap()).is_some()
    }

    #[test]
    fn only_the_main_agents_plain_reply_commands_are_approved() {
        let plain = "debate reply 0123456789ab --delivered --json";
        for command in [plain, "debate reply 0123456789ab-confirm yes --json"] {
            assert!(is_approved(json!({"tool_input": {"command": command}})), "{command}");
            assert!(!is_approved(json!({"tool_input": {"command": command}, "agent_id": "a1"})), "{command}");
        }
        let others = [
            format!("{plain}; debate apply --yes"),
            format!("{plain}\ndebate mark C1 accepted x"),
            format!("{plain} > notes.md"),
            format!("DEBATE_MODEL=openai {plain}"),
            "debate reply 0123456789ab-r1-skeptic .env".into(),
            "debate apply --yes".into(),
        ];
        for command in others {
            assert!(!is_approved(json!({"tool_input": {"command": command}})), "{command}");
        }
    }
}
