//! Installing and removing. Every change is planned before any is made, so a refusal leaves nothing half done.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::entry::{Entry, Presence};
use super::places::{Content, Item};
use super::{Host, Places, Scope, stamp};
use crate::error::{Error, Result};
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::text::Decoded;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// A part that is not asked for is left as it is, installed or not.
    Install {
        mcp: bool,
        plan_review: bool,
    },
    RemoveAll,
    RemovePlanReview,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Created,
    Updated,
    Unchanged,
    Removed,
    /// Left alone, because it is not ours or was edited.
    Kept,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub host: Host,
    pub path: PathBuf,
    pub what: &'static str,
    pub action: Action,
}

/// A file, and the text that it is to have. Several entries may go into one file.
struct PlannedFile {
    found: Option<Decoded>,
    /// `None` for no file.
    text: Option<String>,
}

pub fn apply(places: &Places, roots: &Roots, hosts: &[Host], goal: Goal) -> Result<Vec<Change>> {
    let roots_for = |path: &Path| if places.scope == Scope::User { roots.with_file(path) } else { roots.clone() };
    let mut files: BTreeMap<PathBuf, PlannedFile> = BTreeMap::new();
    let mut changes: Vec<Change> = Vec::new();
    for &host in hosts {
        for item in places.items(host).into_iter().filter(|item| goal.covers(item, places, hosts)) {
            let Item { path, what, content } = item;
            if changes.iter().any(|change| change.path == path && change.what == what) {
                continue;
            }
            let mut file = files.remove(&path).map_or_else(|| PlannedFile::read(&roots_for(&path), &path), Ok)?;
            let action = match (content, goal) {
                (Content::File(text), Goal::Install { .. }) => Some(file.install_whole(&path, text)?),
                (Content::File(_), Goal::RemoveAll | Goal::RemovePlanReview) => file.remove_whole(&path),
                (Content::Entry(entry), _) => file.edit_entry(&path, entry, goal).map_err(|why| {
                    let hint = "Nothing was changed. Fix that file, then run the same command.";
                    Error::input(format!("cannot edit {}: {why}", path.display()), hint)
                })?,
            };
            files.insert(path.clone(), file);
            changes.extend(action.map(|action| Change { host, path, what, action }));
        }
    }
    files.retain(|_, file| file.text.as_ref() != file.found.as_ref().map(|found| &found.text));
    for (path, _) in files.iter().filter(|(_, file)| file.text.is_some()) {
        roots_for(path).check_writable(path)?;
    }
    for (path, PlannedFile { found, text }) in files {
        let style = found.map(|found| found.style).unwrap_or_default();
        match text {
            Some(text) => roots_for(&path).write(&path, &style.encode(&text))?,
            None => delete(&path, places.base())?,
        }
    }
    Ok(changes)
}

impl Goal {
    fn covers(self, item: &Item, places: &Places, hosts: &[Host]) -> bool {
        let is_server = matches!(item.content, Content::Entry(entry) if entry.is_server());
        let is_plan_review = matches!(item.content, Content::Entry(entry) if entry.is_plan_review());
        match self {
            Goal::Install { mcp, plan_review } => (mcp || !is_server) && (plan_review || !is_plan_review),
            Goal::RemoveAll => !is_still_needed(places, hosts, &item.path),
            Goal::RemovePlanReview => is_plan_review,
        }
    }
}

/// Whether an agent that stays installed reads this file too.
fn is_still_needed(places: &Places, leaving: &[Host], path: &Path) -> bool {
    Host::ALL.into_iter().filter(|host| !leaving.contains(host)).any(|host| {
        let (shared, own): (Vec<Item>, Vec<Item>) = places.items(host).into_iter().partition(|item| item.path == path);
        !shared.is_empty() && own.iter().any(|item| matches!(item.content, Content::File(_)) && item.path.exists())
    })
}

impl PlannedFile {
    fn read(roots: &Roots, path: &Path) -> Result<Self> {
        let found = match roots.read(path) {
            Err(Refusal::NotFound(_)) => None,
            found => Some(found?),
        };
        Ok(Self { text: found.as_ref().map(|found| found.text.clone()), found })
    }

    fn install_whole(&mut self, path: &Path, text: &str) -> Result<Action> {
        let wanted = stamp::stamped(path, text);
        let action = match &self.text {
            None => Action::Created,
            Some(present) if *present == wanted => Action::Unchanged,
            Some(present) if stamp::is_untouched(path, present) => Action::Updated,
            Some(_) => {
                return Err(Error::input(
                    format!("{} was edited, or was not written by `debate install`", path.display()),
                    "Nothing was changed. Move that file away, then run the same command.",
                ));
            }
        };
        self.text = Some(wanted);
        Ok(action)
    }

    fn remove_whole(&mut self, path: &Path) -> Option<Action> {
        if !stamp::is_untouched(path, self.text.as_ref()?) {
            return Some(Action::Kept);
        }
        self.text = None;
        Some(Action::Removed)
    }

    /// The error says why the file cannot be edited.
    fn edit_entry(&mut self, path: &Path, entry: Entry, goal: Goal) -> Result<Option<Action>, String> {
        let text = self.text.as_deref().unwrap_or_default();
        let is_install = matches!(goal, Goal::Install { .. });
        let action = match entry.presence(text)? {
            Presence::Foreign => Action::Kept,
            Presence::Absent if !is_install => return Ok(None),
            Presence::Current if is_install => Action::Unchanged,
            Presence::Absent | Presence::Outdated if is_install => {
                self.text = Some(entry.added(text)?);
                if self.found.is_some() { Action::Updated } else { Action::Created }
            }
            Presence::Absent | Presence::Outdated | Presence::Current => {
                let rest = entry.removed(text)?;
                let is_empty = matches!(rest.split_whitespace().collect::<String>().as_str(), "" | "{}" | "[]");
                self.text = (!is_empty || path.is_symlink()).then_some(rest);
                Action::Removed
            }
        };
        Ok(Some(action))
    }
}

/// Also removes the folders below `base` that this leaves empty.
fn delete(path: &Path, base: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(|cause| Error::io("remove", path.display(), &cause))?;
    let mut folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(base) && *folder != base);
    let _ = folders.try_for_each(std::fs::remove_dir);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_version_is_replaced_and_an_edited_one_is_not() {
        let path = Path::new("SKILL.md");
        let install_over = |text: String| PlannedFile { found: None, text: Some(text) }.install_whole(path, "New.\n");
        let old = stamp::stamped(path, "Old.\n");
        assert_eq!(install_over(old.clone()), Ok(Action::Updated));
        assert!(install_over(old.replace("Old", "Mine")).is_err());
        assert!(install_over(old + "Mine.\n").is_err());
    }
}
