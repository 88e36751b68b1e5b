//! Getting one reply, from a model or through a pair of files.

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use crate::case::Case;
use crate::{Args, Outcome};

fn turn_file(case: &Case, name: &str, ending: &str) -> Outcome<PathBuf> {
    let folder = case.out.join("turns");
    std::fs::create_dir_all(&folder)?;
    Ok(folder.join(format!("{name}.{ending}")))
}

/// The reply to `prompt` if there is one. If not, lists the prompt's file for someone to answer.
pub fn relayed(case: &Case, name: &str, prompt: &str) -> Outcome<Option<String>> {
    if let Ok(reply) = std::fs::read_to_string(turn_file(case, name, "reply")?) {
        return Ok(Some(reply));
    }
    let file = turn_file(case, name, "md")?;
    std::fs::write(&file, prompt)?;
    println!("{}", file.display());
    Ok(None)
}

/// Keeps a refused reply for the record, and makes room for another.
pub fn set_aside(case: &Case, name: &str) -> Outcome<()> {
    let reply = turn_file(case, name, "reply")?;
    let free = (1..).map(|number| reply.with_extension(format!("refused-{number}"))).find(|path| !path.exists());
    Ok(std::fs::rename(&reply, free.unwrap_or_default())?)
}

/// `workspace` names the copy of the case that the speaker may research. `None` while a relayed reply is awaited.
pub fn ask(args: &Args, case: &Case, name: &str, workspace: Option<&str>, prompt: &str) -> Outcome<Option<String>> {
    let workspace = workspace.map(|name| case.workspace(name)).transpose()?;
    if args.model == "relay" {
        let research = workspace.map_or("Open no other file.".into(), |folder| {
            let folder = folder.display();
            format!("Research with your own read-only tools, only in {folder}. Run none of its code, and do not use the web.")
        });
        return relayed(case, name, &format!("This file is your whole task. {research}\n\n{prompt}"));
    }
    let kept = turn_file(case, name, "reply")?;
    if !kept.exists() {
        let has_tools = workspace.is_some();
        let (reply, _) =
            debate::evaluation::ask(workspace.as_ref().unwrap_or(&case.out), &args.model, prompt, has_tools)?;
        std::fs::write(&kept, reply)?;
    }
    Ok(Some(std::fs::read_to_string(kept)?))
}

/// What `read` makes of a reply's record. A reply that cannot be used is set aside, so that the next run asks again.
pub fn parsed<Record: DeserializeOwned, T>(
    case: &Case,
    name: &str,
    reply: &str,
    read: impl FnOnce(Record) -> Outcome<T>,
) -> Outcome<T> {
    let parsed = debate::evaluation::split(reply).and_then(|(_, record)| read(serde_json::from_value(record)?));
    parsed.or_else(|fault| {
        set_aside(case, name)?;
        Err(format!("the {name} reply could not be used: {fault}. Run again to ask anew.").into())
    })
}
