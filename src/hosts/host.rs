//! Each coding agent, and where it looks for a skill, a subagent and an MCP server.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::config::Entry;

const SKILL: &str = include_str!("../../skills/debate/SKILL.md");
const CLAUDE_SPEAKER: &str = include_str!("../../templates/hosts/claude-speaker.md");
const CODEX_SPEAKER: &str = include_str!("../../templates/hosts/codex-speaker.toml");
const GEMINI_SPEAKER: &str = include_str!("../../templates/hosts/gemini-speaker.md");
const GEMINI_COMMAND: &str = include_str!("../../templates/hosts/gemini-command.toml");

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

    fn program(self) -> &'static str {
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

    /// What the user types there.
    pub fn invocation(self) -> &'static str {
        if self == Host::Codex { "$debate 3" } else { "/debate 3" }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Project,
    User,
}

pub struct Places {
    pub scope: Scope,
    pub project: PathBuf,
    pub home: PathBuf,
}

pub(super) struct Item {
    pub path: PathBuf,
    pub what: &'static str,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// A whole file of ours.
    Own(&'static str),
    /// Our entry in a file of the host's.
    Entry(Entry),
}

impl Places {
    /// The hosts that are on PATH, or have a folder in the home or the project. None is started.
    pub fn found(&self) -> Vec<Host> {
        let has_folder =
            |host| [Scope::User, Scope::Project].into_iter().any(|scope| self.folder(host, scope).is_dir());
        Host::ALL.into_iter().filter(|&host| is_on_path(host.program()) || has_folder(host)).collect()
    }

    /// What the user should know after installing.
    pub fn caveats(&self, hosts: &[Host], mcp: bool) -> Vec<&'static str> {
        let in_project = |host| self.scope == Scope::Project && hosts.contains(&host);
        let all = [
            (!is_on_path("debate"), "`debate` is not on PATH, where the agents look for it. Add its folder."),
            (in_project(Host::Codex), "Codex reads .codex/ only once you trust the project."),
            (in_project(Host::Gemini), "Gemini CLI asks you to trust the folder and to accept the subagent."),
            (
                self.scope == Scope::User && hosts.contains(&Host::Gemini),
                "Gemini CLI reads no file that git ignores. In each repository, add `!**/.debate/*.md` to .geminiignore.",
            ),
            (in_project(Host::Dsh) && mcp, "dsh has no MCP settings for a project. --user adds the server."),
        ];
        all.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    pub(super) fn base(&self) -> &Path {
        if self.scope == Scope::User { &self.home } else { &self.project }
    }

    pub(super) fn items(&self, host: Host) -> Vec<Item> {
        let folder = self.folder(host, self.scope);
        let own = |what, path: &str, text| Item { path: folder.join(path), what, kind: Kind::Own(text) };
        let server = |path, entry| Item { path, what: "MCP server", kind: Kind::Entry(entry) };
        let skill =
            |folder: &Path| Item { path: folder.join("skills/debate/SKILL.md"), what: "skill", kind: Kind::Own(SKILL) };
        // Gemini CLI reads this folder as well as its own, and complains of a skill that is in both.
        let shared_skill = skill(&self.base().join(".agents"));
        match host {
            Host::Claude => {
                let settings = match self.scope {
                    Scope::Project => self.project.join(".mcp.json"),
                    Scope::User => variable("CLAUDE_CONFIG_DIR").unwrap_or(self.home.clone()).join(".claude.json"),
                };
                let speaker = own("subagent", "agents/debate-speaker.md", CLAUDE_SPEAKER);
                vec![skill(&folder), speaker, server(settings, Entry::Json)]
            }
            Host::Codex => vec![
                shared_skill,
                own("subagent", "agents/debate-speaker.toml", CODEX_SPEAKER),
                server(folder.join("config.toml"), Entry::Toml),
            ],
            Host::Gemini => {
                let mut items = vec![
                    shared_skill,
                    own("command", "commands/debate.toml", GEMINI_COMMAND),
                    own("subagent", "agents/debate-speaker.md", GEMINI_SPEAKER),
                    server(folder.join("settings.json"), Entry::Json),
                ];
                let (path, what) = (self.project.join(".geminiignore"), "lets it read prompt files");
                items.extend((self.scope == Scope::Project).then_some(Item {
                    path,
                    what,
                    kind: Kind::Entry(Entry::Unignore),
                }));
                items
            }
            Host::Dsh if self.scope == Scope::Project => vec![skill(&folder)],
            Host::Dsh => vec![skill(&folder), server(folder.join("cordis.patch.yml"), Entry::Patch)],
        }
    }

    fn folder(&self, host: Host, scope: Scope) -> PathBuf {
        let name = format!(".{}", host.program());
        let moved = match host {
            _ if scope == Scope::Project => return self.project.join(name),
            Host::Claude => variable("CLAUDE_CONFIG_DIR"),
            Host::Codex => variable("CODEX_HOME"),
            Host::Gemini => None,
            Host::Dsh => variable("DSH_HOME"),
        };
        moved.unwrap_or_else(|| self.home.join(name))
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(name)?).ok()
}

fn is_on_path(program: &str) -> bool {
    crate::model::Environment::from_process().find_program(program).is_some()
}
