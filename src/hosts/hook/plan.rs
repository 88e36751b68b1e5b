//! Finding the plan that an agent is about to show its user.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{HookHost, HookInput, transcript_lines, unusable};
use crate::error::Result;
use crate::workspace::roots::{Roots, read_own};

pub struct PresentedPlan {
    pub text: String,
    /// The same for a plan and its revisions. Later plans of the conversation may have it too.
    pub series: String,
    /// Whether the agent says that a hook has sent this turn back already.
    pub was_sent_back: bool,
    /// A folder that the agent may read while it plans, where it cannot read just any.
    pub readable_folder: Option<PathBuf>,
    /// Whether the agent's commands run in a sandbox that cannot write to the user's state folder.
    pub is_sandboxed: bool,
}

impl PresentedPlan {
    /// `None` if the event presents no plan.
    pub fn find(host: HookHost, input: &HookInput) -> Result<Option<Self>> {
        if host.plan_tool().zip(input.tool_name.as_deref()).is_some_and(|(expected, called)| expected != called) {
            return Ok(None);
        }
        let argument = |name: &str| input.tool_input[name].as_str();
        let mut readable_folder = None;
        let text = match host {
            HookHost::Claude => match (argument("plan"), argument("planFilePath")) {
                (Some(plan), _) if !plan.trim().is_empty() => plan.to_owned(),
                (_, Some(path)) => read_own(Path::new(path))?.text,
                (_, None) => return Err(unusable("it holds no plan")),
            },
            HookHost::Codex => match codex_plan(input)? {
                Some(plan) => plan,
                None => return Ok(None),
            },
            HookHost::Gemini => {
                let name = argument("plan_filename").ok_or_else(|| unusable("it has no `plan_filename`"))?;
                let folder =
                    std::env::var_os("GEMINI_PLANS_DIR").ok_or_else(|| unusable("GEMINI_PLANS_DIR is unset"))?;
                // The model chose the name, so it must not lead out of the folder.
                Roots::new(readable_folder.insert(PathBuf::from(folder)), &[])?.read(Path::new(name))?.text
            }
        };
        let session = input.session_id.as_deref().ok_or_else(|| unusable("it has no `session_id`"))?;
        // Claude Code names the plan's file itself. Gemini's model may give each revision a new name.
        let file = argument("planFilePath").unwrap_or_default();
        Ok(Some(Self {
            text,
            series: format!("{host} {session} {file}"),
            was_sent_back: input.stop_hook_active == Some(true),
            readable_folder,
            is_sandboxed: host == HookHost::Codex,
        }))
    }
}

/// Codex's input does not say whether the turn ended in a plan. Its transcript does.
fn codex_plan(input: &HookInput) -> Result<Option<String>> {
    let in_last_message = input.last_assistant_message.as_deref().and_then(tagged_plan);
    let (Some(path), Some(turn_id)) = (&input.transcript_path, input.turn_id.as_deref()) else {
        return Ok(in_last_message);
    };
    let lines = match transcript_lines(path) {
        Err(_) if in_last_message.is_some() => return Ok(in_last_message),
        lines => lines?,
    };
    let mut as_item = None;
    let mut in_message = None;
    // A message carries no turn id. It belongs to the turn that was named last.
    let mut is_this_turn = false;
    for line in lines.filter(|line| line.contains("turn_id") || line.contains("proposed_plan")) {
        let entry: Value = serde_json::from_str(&line).unwrap_or_default();
        let payload = &entry["payload"];
        if let Some(named) = payload["turn_id"].as_str() {
            is_this_turn = named == turn_id;
        }
        if !is_this_turn {
            continue;
        }
        if entry["type"] == "event_msg" && payload["type"] == "item_completed" && payload["item"]["type"] == "Plan" {
            as_item = payload["item"]["text"].as_str().map(String::from).or(as_item);
        } else if payload["role"] == "assistant" {
            let parts = payload["content"].as_array().into_iter().flatten();
            in_message = parts.filter_map(|part| tagged_plan(part["text"].as_str()?)).next_back().or(in_message);
        }
    }
    Ok(as_item.or(in_message).or(in_last_message))
}

fn tagged_plan(message: &str) -> Option<String> {
    let (before_end, _) = message.rsplit_once("</proposed_plan>")?;
    before_end.rsplit_once("<proposed_plan>").map(|(_, plan)| plan.trim().to_owned())
}
