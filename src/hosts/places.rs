//! Where each coding agent looks for a skill, a subagent, an MCP server and hooks.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Host;
use super::entry::{Entry, Hook};
use super::hook::HookHost;
use super::install::Goal;

const SKILL: &str = include_str!("../../skills/debate/SKILL.md");
const CLAUDE_SPEAKER: &str = include_str!("../../templates/hosts/claude-speaker.md");
const CODEX_SPEAKER: &str = include_str!("../../templates/hosts/codex-speaker.toml");
const GEMINI_SPEAKER: &str = include_str!("../../templates/hosts/gemini-speaker.md");
const GEMINI_COMMAND: &str = include_str!("../../templates/hosts/gemini-command.toml");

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

/// One thing to install.
pub(super) struct Item {
    pub path: PathBuf,
    /// Its name for the user.
    pub what: &'static str,
    pub content: Content,
}

pub(super) enum Content {
    /// A whole file of ours.
    File(&'static str),
    /// Our entry in a file that belongs to the agent.
    Entry(Entry),
}

impl Item {
    fn file(what: &'static str, path: PathBuf, text: &'static str) -> Self {
        Self { path, what, content: Content::File(text) }
    }

    fn entry(what: &'static str, path: PathBuf, entry: Entry) -> Self {
        Self { path, what, content: Content::Entry(entry) }
    }

    fn skill(folder: &Path) -> Self {
        Self::file("skill", folder.join("skills/debate/SKILL.md"), SKILL)
    }

    fn plan_review(path: PathBuf, host: HookHost) -> Self {
        Self::entry("plan review hook", path, Entry::Hook(Hook::PlanReview(host)))
    }
}

impl Places {
    /// The agents that are on PATH, or have a folder in the home or the project. None is started.
    pub fn found(&self) -> Vec<Host> {
        let has_folder =
            |host| [Scope::User, Scope::Project].into_iter().any(|scope| self.folder(host, scope).is_dir());
        Host::ALL.into_iter().filter(|&host| is_on_path(host.program()) || has_folder(host)).collect()
    }

    /// What the user should know after installing.
    pub fn caveats(&self, hosts: &[Host], goal: Goal) -> Vec<&'static str> {
        let Goal::Install { mcp, plan_review } = goal else { return Vec::new() };
        let in_project = |host| self.scope == Scope::Project && hosts.contains(&host);
        let all = [
            (!is_on_path("debate"), "`debate` is not on PATH, where the agents look for it. Add its folder."),
            (in_project(Host::Codex), "Codex reads .codex/ only once you trust the project."),
            (hosts.contains(&Host::Codex), "Codex runs a hook only once you trust it: type /hooks there."),
            (in_project(Host::Gemini), "Gemini CLI asks you to trust the folder and to accept the subagent."),
            (
                self.scope == Scope::User && hosts.contains(&Host::Gemini),
                "Gemini CLI reads no file that git ignores. In each repository, add `!**/.debate/*.md` to .geminiignore.",
            ),
            (in_project(Host::Dsh) && mcp, "dsh has no MCP settings for a project. --user adds the server."),
            (hosts.contains(&Host::Dsh) && plan_review, "dsh has no hook for plans, so its plans are not reviewed."),
        ];
        all.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    pub(super) fn base(&self) -> &Path {
        if self.scope == Scope::User { &self.home } else { &self.project }
    }

    pub(super) fn items(&self, host: Host) -> Vec<Item> {
        let folder = self.folder(host, self.scope);
        let server = |path, entry| Item::entry("MCP server", path, entry);
        match host {
            Host::Claude => {
                let servers = match self.scope {
                    Scope::Project => self.project.join(".mcp.json"),
                    Scope::User => variable("CLAUDE_CONFIG_DIR").unwrap_or(self.home.clone()).join(".claude.json"),
                };
                // The hooks for relaying are in the front matter of the skill and the subagent.
                vec![
                    Item::skill(&folder),
                    Item::file("subagent", folder.join("agents/debate-speaker.md"), CLAUDE_SPEAKER),
                    server(servers, Entry::ClaudeServer),
                    Item::plan_review(folder.join("settings.json"), HookHost::Claude),
                ]
            }
            Host::Codex => vec![
                Item::skill(&self.base().join(".agents")),
                Item::file("subagent", folder.join("agents/debate-speaker.toml"), CODEX_SPEAKER),
                server(self.codex_config(self.scope), Entry::CodexServer),
                Item::entry("hook that delivers replies", folder.join("hooks.json"), Entry::Hook(Hook::DeliverReply)),
                Item::plan_review(folder.join("hooks.json"), HookHost::Codex),
            ],
            Host::Gemini => {
                let mut items = vec![
                    // Gemini CLI reads `.agents` as well as its own folder, and complains of a skill that is in both.
                    Item::skill(&folder.with_file_name(".agents")),
                    Item::file("command", folder.join("commands/debate.toml"), GEMINI_COMMAND),
                    Item::file("subagent", folder.join("agents/debate-speaker.md"), GEMINI_SPEAKER),
                    server(folder.join("settings.json"), Entry::GeminiServer),
                    Item::plan_review(folder.join("settings.json"), HookHost::Gemini),
                ];
                if self.scope == Scope::Project {
                    let path = self.project.join(".geminiignore");
                    items.push(Item::entry("lets it read prompt files", path, Entry::GeminiIgnore));
                }
                items
            }
            Host::Dsh if self.scope == Scope::Project => vec![Item::skill(&folder)],
            Host::Dsh => vec![Item::skill(&folder), server(folder.join("cordis.patch.yml"), Entry::DshServer)],
        }
    }

    pub(super) fn codex_config(&self, scope: Scope) -> PathBuf {
        self.folder(Host::Codex, scope).join("config.toml")
    }

    fn folder(&self, host: Host, scope: Scope) -> PathBuf {
        let name = format!(".{}", host.program());
        if scope == Scope::Project {
            return self.project.join(name);
        }
        let moved = match host {
            Host::Claude => variable("CLAUDE_CONFIG_DIR"),
            Host::Codex => variable("CODEX_HOME"),
            // This one stands for the home folder, and not for `.gemini` itself.
            Host::Gemini => variable("GEMINI_CLI_HOME").map(|home| home.join(&name)),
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
