//! Installing the skill and the MCP server into coding agents, and taking them out again.

mod config;
mod host;
mod stamp;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use serde::Serialize;

use self::config::Entry;
pub use self::host::{Host, Places, Scope};
use self::host::{Item, Kind};
use crate::error::{Error, Result};
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::text::{Decoded, TextStyle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Install { mcp: bool },
    Remove,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Created,
    Updated,
    Unchanged,
    Removed,
    /// Left alone, as it is not ours or was edited.
    Kept,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub host: Host,
    pub path: PathBuf,
    pub what: &'static str,
    pub action: Action,
    #[serde(skip)]
    edit: Edit,
}

#[derive(Debug)]
enum Edit {
    Nothing,
    Write(Vec<u8>),
    Delete,
}

/// Reads every file before it changes any, so that a refusal leaves nothing half done.
pub fn apply(places: &Places, roots: &Roots, hosts: &[Host], goal: Goal) -> Result<Vec<Change>> {
    let roots_for = |path: &Path| if places.scope == Scope::User { roots.with_file(path) } else { roots.clone() };
    let read = |path: &Path| match roots_for(path).read(path) {
        Err(Refusal::NotFound(_)) => Ok(None),
        found => found.map(Some).map_err(Error::from),
    };
    let mut changes: Vec<Change> = Vec::new();
    for &host in hosts {
        for Item { path, what, kind } in places.items(host) {
            let unwanted = match goal {
                Goal::Install { mcp } => !mcp && matches!(kind, Kind::Entry(Entry::Json | Entry::Toml | Entry::Patch)),
                Goal::Remove => is_still_needed(places, hosts, &path),
            };
            if unwanted || changes.iter().any(|change| change.path == path) {
                continue;
            }
            let found = read(&path)?;
            let planned = match kind {
                Kind::Own(text) => own_file(&path, text, found, goal)?,
                Kind::Entry(entry) => config_file(&path, entry, found, goal)?,
            };
            changes.extend(planned.map(|(action, edit)| Change { host, path, what, action, edit }));
        }
    }
    let mut edited = changes.iter().filter(|change| matches!(change.edit, Edit::Write(_)));
    edited.try_for_each(|change| roots_for(&change.path).check_writable(&change.path))?;
    for Change { path, edit, .. } in &changes {
        match edit {
            Edit::Nothing => {}
            Edit::Write(bytes) => roots_for(path).write(path, bytes)?,
            Edit::Delete => delete(path, places.base())?,
        }
    }
    Ok(changes)
}

/// Whether a host that stays installed reads this file too.
fn is_still_needed(places: &Places, leaving: &[Host], path: &Path) -> bool {
    Host::ALL.into_iter().filter(|host| !leaving.contains(host)).any(|host| {
        let (shared, own): (Vec<Item>, Vec<Item>) = places.items(host).into_iter().partition(|item| item.path == path);
        !shared.is_empty() && own.iter().any(|item| matches!(item.kind, Kind::Own(_)) && item.path.exists())
    })
}

fn own_file(path: &Path, text: &str, found: Option<Decoded>, goal: Goal) -> Result<Option<(Action, Edit)>> {
    let wanted = stamp::stamped(path, text);
    Ok(Some(match (found, goal) {
        (None, Goal::Remove) => return Ok(None),
        (None, _) => (Action::Created, Edit::Write(wanted.into_bytes())),
        (Some(found), Goal::Remove) if stamp::is_untouched(path, &found.text) => (Action::Removed, Edit::Delete),
        (Some(_), Goal::Remove) => (Action::Kept, Edit::Nothing),
        (Some(found), _) if found.text == wanted => (Action::Unchanged, Edit::Nothing),
        (Some(found), _) if stamp::is_untouched(path, &found.text) => {
            (Action::Updated, Edit::Write(found.style.encode(&wanted)))
        }
        (Some(_), _) => {
            return Err(Error::input(
                format!("{} was edited, or was not written by `debate install`", path.display()),
                "Nothing was changed. Move that file away, then run the same command.",
            ));
        }
    }))
}

fn config_file(path: &Path, entry: Entry, found: Option<Decoded>, goal: Goal) -> Result<Option<(Action, Edit)>> {
    let (text, style) = found.as_ref().map_or(("", TextStyle::default()), |found| (&found.text, found.style));
    let unreadable = |why: String| {
        let hint = "Nothing was changed. Mend that file, then run the same command.";
        Error::input(format!("cannot edit {}: {why}", path.display()), hint)
    };
    let write = |text: &str| Edit::Write(style.encode(text));
    Ok(Some(match (entry.is_ours(text).map_err(unreadable)?, goal) {
        (None, Goal::Remove) => return Ok(None),
        (None, _) => {
            let action = if found.is_some() { Action::Updated } else { Action::Created };
            (action, write(&entry.added(text).map_err(unreadable)?))
        }
        (Some(false), _) => (Action::Kept, Edit::Nothing),
        (Some(true), Goal::Remove) => {
            let rest = entry.removed(text).map_err(unreadable)?;
            let is_empty = matches!(rest.split_whitespace().collect::<String>().as_str(), "" | "{}" | "[]");
            (Action::Removed, if is_empty && !path.is_symlink() { Edit::Delete } else { write(&rest) })
        }
        // The user may have added options to it.
        (Some(true), _) => (Action::Unchanged, Edit::Nothing),
    }))
}

/// Also takes away the folders below `base` that this leaves empty.
fn delete(path: &Path, base: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(|cause| Error::io("remove", path.display(), &cause))?;
    let mut folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(base) && *folder != base);
    let _ = folders.try_for_each(std::fs::remove_dir);
    Ok(())
}
