//! Relayed turns: prompts go out as files, and replies come back by `debate reply`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::engine::reply;
use crate::engine::tool::ToolCall;
use crate::engine::turn_id::TurnId;
use crate::error::Result;
use crate::model::{Output, Request, ToolRequest};
use crate::run::turn::tools::CONSULT;
use crate::workspace::Workspace;

const PREFACE: &str = include_str!("../../../templates/prompts/relay.md");
const CONSULTING: &str = include_str!("../../../templates/prompts/relay-consult.md");

/// A reply to a pending turn, or the user's answer to the framing.
pub struct RelayedReply {
    pub id: String,
    pub text: String,
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.root.join(".debate")
}

/// `step` counts the consultations that the turn has come back from.
pub fn pending_id(session: &str, turn: TurnId, step: usize) -> String {
    if step == 0 { format!("{session}-{turn}") } else { format!("{session}-{turn}-step-{}", step + 1) }
}

pub fn write_prompt(
    workspace: &Workspace,
    id: &str,
    request: &Request,
    may_consult: bool,
    web: bool,
) -> Result<PathBuf> {
    let ignore = folder(workspace).join(".gitignore");
    if !workspace.roots.read(&ignore).is_ok_and(|file| file.text == "*\n") {
        workspace.roots.write(&ignore, b"*\n")?;
    }
    let folders: String = workspace.roots.dirs().iter().map(|dir| format!("- {}\n", dir.display())).collect();
    let web = if web { "" } else { "Do not use the web.\n" };
    let consulted = request
        .exchanges
        .iter()
        .flat_map(|exchange| &exchange.results)
        .map(|result| format!("# Your consultation\n\n{result}\n"));
    let parts = [format!("{PREFACE}\n{folders}\n{web}"), request.system.clone()]
        .into_iter()
        .chain(request.shared.iter().cloned());
    let parts = parts.chain(may_consult.then(|| CONSULTING.to_owned())).chain(consulted).chain([request.task.clone()]);
    let path = folder(workspace).join(format!("{id}.md"));
    workspace.roots.write(&path, parts.collect::<Vec<_>>().join("\n").as_bytes())?;
    Ok(path)
}

/// Takes away the prompt files whose names start with `prefix`, and the folder with the last of them.
pub fn remove_prompts(workspace: &Workspace, prefix: &str) {
    let Ok(folder) = workspace.roots.resolve(&folder(workspace)) else { return };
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
pub fn output(text: String) -> Output {
    let asked =
        reply::split(&text).ok().and_then(|(_, record)| record.get(CONSULT).filter(|asked| asked.is_object()).cloned());
    let call = |arguments: Value| ToolCall { id: CONSULT.into(), name: CONSULT.into(), arguments };
    match asked {
        Some(arguments) => {
            Output::Tools(ToolRequest { text: String::new(), calls: vec![call(arguments)], state: None })
        }
        None => Output::Reply(text),
    }
}
