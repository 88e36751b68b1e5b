//! Specialists and role overrides: ours, the workspace's and the user's.

mod file;
mod places;
mod roster;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub use self::file::Agent;
use self::places::{AgentEntry, AgentSearch, Owner};
use super::settings::UserDirs;
use super::{Workspace, names};
use crate::engine::role::Role;
use crate::error::{Error, Result};

/// The fewest letters that may stand for a specialist's name.
const MIN_PARTIAL_NAME: usize = 3;
const BUILT_IN_PATH: &str = "built-in";
const BUILT_IN: [(&str, &str); 5] = [
    ("architect", include_str!("../../../agents/architect.md")),
    ("security-reviewer", include_str!("../../../agents/security-reviewer.md")),
    ("cost-analyst", include_str!("../../../agents/cost-analyst.md")),
    ("operations-reviewer", include_str!("../../../agents/operations-reviewer.md")),
    ("product-strategist", include_str!("../../../agents/product-strategist.md")),
];
/// The workspace plugin's housekeeping agents, which review nothing.
const HOUSEKEEPERS: [&str; 2] = ["ai-workspace:thread-writer", "ai-workspace:privacy-checker"];

#[derive(Debug, Clone, Default)]
pub struct Agents {
    /// A line for each file that was passed over, with the reason.
    pub skipped: Vec<String>,
    specialists: Vec<Agent>,
    /// Folded names, as positions in `specialists`.
    by_name: HashMap<String, usize>,
    overrides: BTreeMap<Role, Agent>,
}

impl Agents {
    /// Never fails: a file that gives no agent is noted in `skipped`.
    pub fn discover(workspace: &Workspace, dirs: &UserDirs) -> Agents {
        let search = AgentSearch { workspace, dirs };
        let role_folder = workspace.root.join("agents");
        let mut agents = Agents::default();
        for place in search.places() {
            let mut found = search.read_place(&place);
            // Of two files that claim one name, the file with that name keeps it.
            found.sort_by_cached_key(|one| {
                !one.agent.as_ref().is_ok_and(|a| names::fold(&a.name) == names::fold(&one.stem))
            });
            let nearer = agents.specialists.len();
            for one in found {
                let shown = one.shown.clone();
                if let Err(reason) = agents.admit(one, &place.owner, &role_folder, nearer) {
                    agents.skipped.push(format!("{shown}: {reason}"));
                }
            }
        }
        for (name, text) in BUILT_IN {
            if agents.position(name).is_none()
                && let Ok(agent) = Agent::from_markdown(text, name, BUILT_IN_PATH)
            {
                agents.push(agent);
            }
        }
        agents
    }

    /// Nearest first.
    pub fn specialists(&self) -> &[Agent] {
        &self.specialists
    }

    /// Ignores case and separators. A plugin's agent is also found without its `plugin:` prefix.
    pub fn find(&self, name: &str) -> Option<&Agent> {
        let key = names::fold(name);
        let unprefixed = |agent: &&Agent| agent.name.split_once(':').is_some_and(|(_, rest)| names::fold(rest) == key);
        let by_file =
            |agent: &&Agent| agent.path != BUILT_IN_PATH && names::fold(&file::stem_of(Path::new(&agent.path))) == key;
        let named = self.position(name).map(|position| &self.specialists[position]);
        named.or_else(|| self.specialists.iter().find(unprefixed)).or_else(|| self.specialists.iter().find(by_file))
    }

    /// The specialist that a person means by `typed`, which may be only a part of its name, as `security` is.
    pub fn choose(&self, typed: &str) -> Result<&Agent> {
        if let Some(agent) = self.find(typed) {
            return Ok(agent);
        }
        let key = names::fold(typed);
        let has_part = |agent: &&Agent| {
            let words = agent.name.split(|c: char| !c.is_alphanumeric());
            key.len() >= MIN_PARTIAL_NAME
                && words.chain([agent.name.as_str()]).any(|part| names::fold(part).starts_with(&key))
        };
        let partial: Vec<&Agent> = self.specialists.iter().filter(has_part).collect();
        let suggestion = match partial[..] {
            [only] => return Ok(only),
            [] => names::nearest(typed, self.specialists.iter().map(|agent| agent.name.as_str())).map(str::to_owned),
            _ => Some(format!("one of {}", names::some_of(partial.iter().map(|agent| agent.name.as_str())))),
        };
        let hint = match suggestion {
            Some(names) => format!("Did you mean {names}? `debate agents` lists them."),
            None => format!("`debate agents` lists them. Or describe your own: \"{typed}: what to check\"."),
        };
        Err(Error::input(format!("there is no specialist named `{typed}`"), hint))
    }

    /// The workspace's own instructions for a role.
    pub fn role_override(&self, role: Role) -> Option<&Agent> {
        self.overrides.get(&role)
    }

    /// Names and short descriptions for a prompt: our five (or what replaces them), then the most relevant.
    pub fn roster(&self, brief_text: &str) -> Vec<(String, String)> {
        let ours = BUILT_IN.map(|(name, _)| names::fold(name));
        roster::roster(&self.specialists, |agent| ours.contains(&names::fold(&agent.name)), brief_text)
    }

    /// Adds an agent as a specialist or as a role's instructions, or says why it is skipped.
    /// The first `nearer` specialists came from places that take priority over this one.
    fn admit(&mut self, found: AgentEntry, owner: &Owner, role_folder: &Path, nearer: usize) -> Result<(), String> {
        let mut agent = found.agent?;
        if let Some(role) = role_named(&found.stem).or_else(|| role_named(&agent.name)) {
            if found.file.parent() != Some(role_folder) {
                return Err(format!("only a file directly in the workspace's agents/ can replace the {role}"));
            }
            if let Some(first) = self.overrides.get(&role) {
                return Err(format!("{} already replaces the {role}", first.path));
            }
            self.overrides.insert(role, agent);
            return Ok(());
        }
        let full_name = |name: &str| match owner {
            Owner::Plugin(plugin) => format!("{plugin}:{name}"),
            _ => name.to_owned(),
        };
        agent.name = full_name(&agent.name);
        if HOUSEKEEPERS.contains(&agent.name.as_str()) {
            return Err("it is no specialist".into());
        }
        if let Some(existing) = self.position(&agent.name) {
            // A copied file often keeps the name of its original.
            let from_stem = file::usable_name(&found.stem).map(|stem| full_name(&stem));
            match from_stem.filter(|name| existing >= nearer && self.position(name).is_none()) {
                Some(name) => agent.name = name,
                None => return Err(format!("{} has the name {}", self.specialists[existing].path, agent.name)),
            }
        }
        self.push(agent);
        Ok(())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(&names::fold(name)).copied()
    }

    fn push(&mut self, agent: Agent) {
        self.by_name.insert(names::fold(&agent.name), self.specialists.len());
        self.specialists.push(agent);
    }
}

fn role_named(name: &str) -> Option<Role> {
    Role::named(&names::fold(name))
}
