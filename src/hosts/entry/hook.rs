//! Our hooks in a settings file. Claude Code, Codex and Gemini CLI all nest them as
//! `hooks.EVENT[].hooks[]`, where each outer item has a matcher and each inner one a command.

use jsonc_parser::cst::{CstInputValue, CstNode};

use super::json::{child, object, parse, remove_if_empty, top_level};
use super::{EditResult, Presence};
use crate::hosts::hook::{HookHost, PLAN_REVIEW_TIMEOUT};

const HOOKS: &str = "hooks";
const COULD_NOT_RUN: &str = "debate: the plan was not reviewed. The debate program is not on PATH, or is too old.";

#[derive(Debug, Clone, Copy)]
pub enum Hook {
    PlanReview(HookHost),
    /// For Codex. In Claude Code the subagent's own file has this hook.
    DeliverReply,
}

impl Hook {
    pub(super) fn presence(self, text: &str) -> EditResult<Presence> {
        let settings = parse(text)?.to_serde_value().unwrap_or_default();
        let groups = settings[HOOKS][self.event()].as_array().into_iter().flatten();
        let mut handlers = groups.filter_map(|group| group[HOOKS].as_array()).flatten();
        Ok(if handlers.any(|handler| self.is_run_by(handler)) { Presence::Current } else { Presence::Absent })
    }

    pub(super) fn added(self, text: &str) -> EditResult<String> {
        let root = parse(text)?;
        let event = self.event();
        let groups = child(&top_level(&root)?, HOOKS)?.array_value_or_create(event);
        let groups = groups.ok_or_else(|| format!("{HOOKS}.{event} is not a list"))?;
        let mut handler = vec![("type", "command".into()), ("command", self.command().into())];
        handler.extend(self.timeout().map(|timeout| ("timeout", CstInputValue::Number(timeout.to_string()))));
        let mut group: Vec<_> = self.matcher().map(|matcher| ("matcher", matcher.into())).into_iter().collect();
        group.push((HOOKS, CstInputValue::Array(vec![object(handler)])));
        groups.append(object(group));
        Ok(root.to_string())
    }

    /// A handler that the user added beside ours stays.
    pub(super) fn removed(self, text: &str) -> EditResult<String> {
        let root = parse(text)?;
        let settings = top_level(&root)?;
        let events = child(&settings, HOOKS)?;
        let is_ours = |handler: &CstNode| handler.to_serde_value().is_some_and(|handler| self.is_run_by(&handler));
        for group in events.array_value(self.event()).map(|groups| groups.elements()).unwrap_or_default() {
            let handlers = group.as_object().and_then(|group| group.array_value(HOOKS));
            let handlers = handlers.map(|handlers| handlers.elements()).unwrap_or_default();
            if !handlers.is_empty() && handlers.iter().all(is_ours) {
                group.remove();
            } else {
                handlers.into_iter().filter(is_ours).for_each(CstNode::remove);
            }
        }
        remove_if_empty(&events, self.event());
        remove_if_empty(&settings, HOOKS);
        Ok(root.to_string())
    }

    fn event(self) -> &'static str {
        match self {
            Hook::PlanReview(HookHost::Claude) => "PreToolUse",
            Hook::PlanReview(HookHost::Codex) => "Stop",
            Hook::PlanReview(HookHost::Gemini) => "BeforeTool",
            Hook::DeliverReply => "SubagentStop",
        }
    }

    fn matcher(self) -> Option<&'static str> {
        match self {
            Hook::PlanReview(host) => host.plan_tool(),
            Hook::DeliverReply => Some("debate-speaker"),
        }
    }

    /// In the agent's own unit.
    fn timeout(self) -> Option<u128> {
        match self {
            Hook::PlanReview(HookHost::Gemini) => Some(PLAN_REVIEW_TIMEOUT.as_millis()),
            Hook::PlanReview(HookHost::Claude | HookHost::Codex) => Some(PLAN_REVIEW_TIMEOUT.as_secs().into()),
            Hook::DeliverReply => None,
        }
    }

    fn subcommand(self) -> &'static str {
        match self {
            Hook::PlanReview(_) => "hook plan-review",
            Hook::DeliverReply => "hook deliver-reply",
        }
    }

    /// A program that is too old exits 2, which blocks in every agent. One that is missing exits 127, which blocks in
    /// Gemini CLI. So the shell turns any failure into success. Windows PowerShell has no `||`.
    fn command(self) -> String {
        let subcommand = self.subcommand();
        let (command, on_failure) = match self {
            Hook::PlanReview(host) => {
                (format!("debate {subcommand} {host}"), format!(r#"echo '{{"systemMessage":"{COULD_NOT_RUN}"}}'"#))
            }
            Hook::DeliverReply => (format!("debate {subcommand}"), "exit 0".to_owned()),
        };
        if cfg!(windows) { command } else { format!("{command} || {on_failure}") }
    }

    /// The user may have given the program's full path, or set a variable before it.
    fn is_run_by(self, handler: &serde_json::Value) -> bool {
        let before = handler["command"].as_str().and_then(|command| command.split_once(self.subcommand()));
        before.is_some_and(|(program, _)| program.contains("debate"))
    }
}
