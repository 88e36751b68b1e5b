//! The coding agents that `debate` can be installed into.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Dsh,
}

impl Host {
    pub const ALL: [Host; 4] = [Host::Claude, Host::Codex, Host::Gemini, Host::Dsh];

    pub(super) fn program(self) -> &'static str {
        match self {
            Host::Claude => "claude",
            Host::Codex => "codex",
            Host::Gemini => "gemini",
            Host::Dsh => "dsh",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Host::Claude => "Claude Code",
            Host::Codex => "Codex",
            Host::Gemini => "Gemini CLI",
            Host::Dsh => "dsh",
        }
    }

    /// What the user types there to start a debate.
    pub fn invocation(self) -> &'static str {
        if self == Host::Codex { "$debate 3" } else { "/debate 3" }
    }
}
