//! Relayed turns: prompts go out as files, and replies come back by `debate reply`.

use std::path::{Path, PathBuf};

use super::consult;
use crate::engine::reply;
use crate::engine::tool::ToolCall;
use crate::engine::turn_id::TurnId;
use crate::error::{Error, Result};
use crate::model::{Message, Request};
use crate::project::Project;
use crate::workspace::roots::Roots;

const PREFACE: &str = include_str!("../../../templates/prompts/relay.md");
const CONSULTING: &str = include_str!("../../../templates/prompts/relay-consult.md");

/// A reply to a pending turn, or the user's answer to the framing.
pub struct RelayedReply {
    pub id: String,
    pub text: String,
}

/// The folder of the prompt files, and the roots that it must lie in.
fn folder(project: &Project) -> Result<(PathBuf, Roots)> {
    let roots = match &project.options.prompts_in {
        Some(parent) => Roots::new(parent, &[])?,
        None => project.workspace.roots.clone(),
    };
    Ok((project.options.prompts_in.as_ref().unwrap_or(&project.workspace.root).join(".debate"), roots))
}

/// `step` counts the consultations that the turn has come back from.
pub fn pending_id(session: &str, turn: TurnId, step: usize) -> String {
    if step == 0 { format!("{session}-{turn}") } else { format!("{session}-{turn}-step-{}", step + 1) }
}

/// Writes the whole request as one file for the host's subagent, and returns its path.
pub fn write_prompt(project: &Project, id: &str, request: &Request, may_consult: bool) -> Result<PathBuf> {
    let (folder, roots) = folder(project)?;
    let ignore = folder.join(".gitignore");
    if !roots.read(&ignore).is_ok_and(|file| file.text == "*\n") {
        roots.write(&ignore, b"*\n")?;
    }
    let folders: String = project.workspace.roots.dirs().iter().map(|dir| format!("- {}\n", dir.display())).collect();
    let web = if project.web().is_some() { "" } else { "Do not use the web.\n" };
    let mut parts = vec![format!("{PREFACE}\n{folders}\n{web}"), request.system.clone()];
    parts.extend(request.shared.iter().cloned());
    if may_consult {
        parts.push(CONSULTING.to_owned());
    }
    let findings = request.exchanges.iter().flat_map(|exchange| exchange.feedback.texts());
    parts.extend(findings.map(|result| format!("# Your consultation\n\n{result}\n")));
    parts.push(request.task.clone());
    let path = folder.join(format!("{id}.md"));
    roots.write(&path, parts.join("\n").as_bytes())?;
    Ok(path)
}

/// Removes the prompt files whose names start with `prefix`, and the folder with the last of them.
pub fn remove_prompts(project: &Project, prefix: &str) {
    let Ok(folder) = folder(project).and_then(|(folder, roots)| Ok(roots.resolve(&folder)?)) else { return };
    let names =
        |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    for name in names(&folder).filter(|name| name.to_string_lossy().starts_with(prefix)) {
        let _ = std::fs::remove_file(folder.join(name));
    }
    if names(&folder).all(|name| name == ".gitignore") {
        let _ = std::fs::remove_file(folder.join(".gitignore")).and_then(|()| std::fs::remove_dir(&folder));
    }
}

/// A relayed speaker has none of our tools, so it consults by a record of its own.
pub fn message(text: String) -> Message {
    let record = reply::split(&text).map(|(_, record)| record).unwrap_or_default();
    let Some(arguments) = record.get(consult::NAME).filter(|asked| asked.is_object()).cloned() else {
        return Message { text, ..Message::default() };
    };
    let call = ToolCall { id: consult::NAME.into(), name: consult::NAME.into(), arguments };
    Message { calls: vec![call], ..Message::default() }
}

pub fn refused(id: &str, why: &str) -> Error {
    Error::input(
        format!("the reply to {id} is refused: {why}"),
        "The turn is still pending. Fix the reply and hand it in again.",
    )
}
