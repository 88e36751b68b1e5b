//! Our entries in a coding agent's settings files. The rest of a file keeps its order, layout and comments.

mod codex;
mod dsh;
mod hook;
mod json;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::codex::forwarded_variables;
pub use self::hook::Hook;
use super::variables;

/// The name of both the MCP server and the program.
const NAME: &str = "debate";
const PROMPT_FILES: &str = "!**/.debate/*.md";

/// The error says why the file cannot be edited.
type EditResult<T> = Result<T, String>;

#[derive(Debug, Clone, Copy)]
pub enum Entry {
    ClaudeServer,
    GeminiServer,
    CodexServer,
    DshServer,
    Hook(Hook),
    /// A line of `.geminiignore`. Gemini CLI reads no file that git ignores unless it is named there.
    GeminiIgnore,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Absent,
    /// Something else has our name, and is not ours to change.
    Foreign,
    /// It lacks something that this version adds.
    Outdated,
    Current,
}

impl Entry {
    pub fn is_server(self) -> bool {
        matches!(self, Entry::ClaudeServer | Entry::GeminiServer | Entry::CodexServer | Entry::DshServer)
    }

    pub fn is_plan_review(self) -> bool {
        matches!(self, Entry::Hook(Hook::PlanReview(_)))
    }

    pub fn presence(self, text: &str) -> EditResult<Presence> {
        match self {
            Entry::ClaudeServer => json::server_presence(text, &[]),
            Entry::GeminiServer => json::server_presence(text, &variables::for_gemini()),
            Entry::CodexServer => codex::presence(text),
            Entry::DshServer => dsh::presence(text),
            Entry::Hook(hook) => hook.presence(text),
            Entry::GeminiIgnore if text.lines().any(|line| line == PROMPT_FILES) => Ok(Presence::Current),
            Entry::GeminiIgnore => Ok(Presence::Absent),
        }
    }

    /// Adds the entry, or what an outdated one lacks. Options that the user added to it stay.
    pub fn added(self, text: &str) -> EditResult<String> {
        match self {
            Entry::ClaudeServer => json::with_server(text, &[]),
            Entry::GeminiServer => json::with_server(text, &variables::for_gemini()),
            Entry::CodexServer => codex::added(text),
            Entry::DshServer => dsh::added(text),
            Entry::Hook(hook) => hook.added(text),
            Entry::GeminiIgnore => Ok(format!("{}{PROMPT_FILES}\n", without_line(text, PROMPT_FILES))),
        }
    }

    pub fn removed(self, text: &str) -> EditResult<String> {
        match self {
            Entry::ClaudeServer | Entry::GeminiServer => json::without_server(text),
            Entry::CodexServer => codex::removed(text),
            Entry::DshServer => dsh::removed(text),
            Entry::Hook(hook) => hook.removed(text),
            Entry::GeminiIgnore => Ok(without_line(text, PROMPT_FILES)),
        }
    }
}

/// For a server entry that has our name. `forwards_all` says whether it names every variable that it should.
fn presence_of_server(command: Option<&str>, forwards_all: bool) -> Presence {
    if command.and_then(|path| Path::new(path).file_stem()) != Some(NAME.as_ref()) {
        Presence::Foreign
    } else if forwards_all {
        Presence::Current
    } else {
        Presence::Outdated
    }
}

fn without_line(text: &str, unwanted: &str) -> String {
    text.lines().filter(|line| line.trim_end() != unwanted).map(|line| format!("{line}\n")).collect()
}
