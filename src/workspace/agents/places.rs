//! Where people and their coding agents keep agent files, and reading what is there.

use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::file::{Agent, Parsed, stem_of};
use crate::workspace::Workspace;
use crate::workspace::front_matter::body_of;
use crate::workspace::roots::{self, Refusal};
use crate::workspace::settings::UserDirs;
use crate::workspace::text::without_paste_marks;

const IN_PROJECT: [&str; 6] =
    [".claude/agents", ".codex/agents", ".gemini/agents", ".github/agents", ".opencode/agents", ".opencode/agent"];
const IN_HOME: [&str; 6] = [
    ".claude/agents",
    ".codex/agents",
    ".gemini/agents",
    ".copilot/agents",
    ".config/opencode/agents",
    ".config/opencode/agent",
];
const NOT_AGENTS: [&str; 8] =
    ["readme", "agents", "claude", "license", "changelog", "contributing", "pyproject", "debate-speaker"];
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 50_000;

pub struct AgentSource {
    /// A folder of agent files, or an `opencode.json`.
    pub path: PathBuf,
    pub owner: Owner,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Owner {
    /// The project may come from a stranger, so its files are read only inside the roots.
    Project,
    User,
    /// A Claude Code plugin, by name.
    Plugin(String),
}

/// A file, or an entry in one, that may define an agent.
pub struct AgentEntry {
    pub file: PathBuf,
    pub shown: String,
    pub stem: String,
    pub agent: Parsed,
}

pub struct AgentSearch<'a> {
    pub workspace: &'a Workspace,
    pub dirs: &'a UserDirs,
}

impl AgentSearch<'_> {
    /// Nearest first.
    pub fn places(&self) -> Vec<AgentSource> {
        let root = self.workspace.root.as_path();
        let home = &self.dirs.home;
        let repository = roots::git_root(root).filter(|&repository| repository != root);
        let mut in_project = vec![root.join("agents")];
        for project in std::iter::once(root).chain(repository).filter(|project| project != home) {
            in_project.extend(IN_PROJECT.iter().chain(&["opencode.json"]).map(|name| project.join(name)));
        }
        let mut in_home = IN_HOME.map(|name| home.join(name)).to_vec();
        in_home.push(home.join(".config/opencode/opencode.json"));
        let extensions = WalkDir::new(home.join(".gemini/extensions")).min_depth(1).max_depth(1).sort_by_file_name();
        in_home.extend(extensions.into_iter().flatten().map(|extension| extension.path().join("agents")));

        let in_project = in_project.into_iter().map(|path| AgentSource { path, owner: Owner::Project });
        let in_home = in_home.into_iter().map(|path| AgentSource { path, owner: Owner::User });
        in_project.chain(in_home).chain(self.claude_plugins()).filter(|place| place.path.exists()).collect()
    }

    pub fn read_place(&self, place: &AgentSource) -> Vec<AgentEntry> {
        if place.path.ends_with("opencode.json") { self.read_opencode(place) } else { self.read_folder(place) }
    }

    fn read_folder(&self, place: &AgentSource) -> Vec<AgentEntry> {
        let unread = |file: &Path, why: String| AgentEntry {
            file: file.into(),
            shown: self.shown(file, &place.owner),
            stem: String::new(),
            agent: Err(why),
        };
        let mut found = Vec::new();
        let mut walk =
            WalkDir::new(&place.path).follow_links(true).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
        for _ in 0..MAX_ENTRIES {
            let entry = match walk.next() {
                None => return found,
                Some(Ok(entry)) => entry,
                Some(Err(cause)) => {
                    found.push(unread(cause.path().unwrap_or(&place.path), "it cannot be opened".into()));
                    continue;
                }
            };
            let name = entry.file_name().to_string_lossy();
            let is_ignored = entry.depth() > 0 && (name.starts_with('.') || name == "node_modules");
            if !entry.file_type().is_dir() {
                if !is_ignored {
                    found.extend(self.read_file(entry.path(), place));
                }
            } else if is_ignored {
                walk.skip_current_dir();
            } else if place.owner == Owner::Project
                && let Err(refusal) = self.workspace.roots.resolve(entry.path())
            {
                found.push(unread(entry.path(), refusal.to_string()));
                walk.skip_current_dir();
            }
        }
        found.push(unread(&place.path, format!("it holds more than the limit of {MAX_ENTRIES} files")));
        found
    }

    fn read_file(&self, file: &Path, place: &AgentSource) -> Option<AgentEntry> {
        let stem = stem_of(file);
        let extension = file.extension()?.to_ascii_lowercase();
        if (extension != "md" && extension != "toml") || NOT_AGENTS.contains(&stem.to_lowercase().as_str()) {
            return None;
        }
        let shown = self.shown(file, &place.owner);
        let agent = self.read(file, &place.owner).map_err(|refusal| refusal.to_string()).and_then(|text| {
            if extension == "toml" {
                Agent::from_toml(&text, &stem, &shown)
            } else if super::role_named(&stem).is_some() {
                // The file's name already says what it is, so it needs no front matter.
                Agent::new(None, None, body_of(&text), &stem, &shown)
            } else {
                Agent::from_markdown(&text, &stem, &shown)
            }
        });
        Some(AgentEntry { file: file.into(), shown, stem, agent })
    }

    fn read_opencode(&self, place: &AgentSource) -> Vec<AgentEntry> {
        let shown = self.shown(&place.path, &place.owner);
        let found =
            |stem: &str, agent| AgentEntry { file: place.path.clone(), shown: shown.clone(), stem: stem.into(), agent };
        let Some(config) = self.json(&place.path, &place.owner) else {
            return vec![found("", Err("it cannot be read as plain JSON".into()))];
        };
        let entries = config["agent"].as_object().into_iter().flatten().filter(|(_, entry)| entry["disable"] != true);
        let read = |(name, entry): (&String, &Value)| {
            let prompt = entry["prompt"].as_str()?;
            let prompt = match prompt.strip_prefix("{file:").and_then(|rest| rest.strip_suffix('}')) {
                Some(file) => self.read(&place.path.with_file_name(file), &place.owner).map_err(|why| why.to_string()),
                None => Ok(prompt.to_owned()),
            };
            Some(found(
                name,
                prompt.and_then(|text| Agent::new(None, entry["description"].as_str(), &text, name, &shown)),
            ))
        };
        entries.filter_map(read).collect()
    }

    /// The plugins that are installed for this user or this project, and not switched off.
    fn claude_plugins(&self) -> Vec<AgentSource> {
        let root = &self.workspace.root;
        let claude = self.dirs.home.join(".claude");
        let Some(installed) = self.json(&claude.join("plugins/installed_plugins.json"), &Owner::User) else {
            return Vec::new();
        };
        let settings = [
            self.json(&root.join(".claude/settings.local.json"), &Owner::Project),
            self.json(&root.join(".claude/settings.json"), &Owner::Project),
            self.json(&claude.join("settings.json"), &Owner::User),
        ];
        let is_on =
            |id: &str| settings.iter().flatten().find_map(|file| file["enabledPlugins"][id].as_bool()) != Some(false);
        let applies =
            |install: &&Value| install["projectPath"].as_str().is_none_or(|project| root.starts_with(project));
        let place = |(id, installs): (&String, &Value)| {
            let installs = installs.as_array().map_or(std::slice::from_ref(installs), Vec::as_slice);
            let folders = installs.iter().filter(applies).filter_map(|install| install["installPath"].as_str());
            let path = folders.map(|folder| claude.join(folder).join("agents")).find(|path| path.is_dir())?;
            Some(AgentSource { path, owner: Owner::Plugin(super::file::usable_name(id.split('@').next()?)?) })
        };
        // Our own plugin is skipped, because it holds copies of the built-in agents.
        let plugins = installed["plugins"].as_object().into_iter().flatten();
        plugins.filter(|(id, _)| is_on(id) && !id.starts_with("debate@")).filter_map(place).collect()
    }

    fn json(&self, file: &Path, owner: &Owner) -> Option<Value> {
        serde_json::from_str(&self.read(file, owner).ok()?).ok()
    }

    fn read(&self, file: &Path, owner: &Owner) -> Result<String, Refusal> {
        let decoded = if *owner == Owner::Project { self.workspace.roots.read(file) } else { roots::read_own(file) };
        decoded.map(|decoded| without_paste_marks(&decoded.text))
    }

    fn shown(&self, file: &Path, owner: &Owner) -> String {
        if *owner != Owner::Project && file.starts_with(&self.dirs.home) {
            self.dirs.shown(file)
        } else {
            self.workspace.roots.relative(file)
        }
    }
}
