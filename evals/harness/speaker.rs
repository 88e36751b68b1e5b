//! Getting one reply, from a model or through a pair of files.

use std::path::{Path, PathBuf};

use crate::Outcome;
use crate::case::Case;

pub const RELAY: &str = "relay";

fn turns(case: &Case) -> PathBuf {
    case.out.join("turns")
}

/// The reply to `prompt` if there is one. If not, lists the prompt's file for someone to answer.
pub fn relayed(case: &Case, name: &str, prompt: &str) -> Outcome<Option<String>> {
    let file = turns(case).join(format!("{name}.md"));
    if let Ok(reply) = std::fs::read_to_string(file.with_extension("reply")) {
        return Ok(Some(reply));
    }
    std::fs::create_dir_all(turns(case))?;
    std::fs::write(&file, prompt)?;
    println!("{}", file.display());
    Ok(None)
}

/// Keeps a refused reply for the record, and makes room for another.
pub fn set_aside(case: &Case, name: &str) -> Outcome<()> {
    let free = (1..).map(|number| turns(case).join(format!("{name}.refused-{number}"))).find(|path| !path.exists());
    Ok(std::fs::rename(turns(case).join(format!("{name}.reply")), free.unwrap_or_default())?)
}

/// A relay reports no usage, so this counts a token for four bytes of prompts and replies. It leaves out research.
pub fn relayed_tokens(case: &Case, counts: impl Fn(&str) -> bool) -> u64 {
    let files = std::fs::read_dir(turns(case)).into_iter().flatten().flatten();
    let counted = files.filter(|file| counts(&file.file_name().to_string_lossy()));
    counted.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum::<u64>() / 4
}

/// The reply and the tokens used. `None` while a relayed reply is awaited.
pub fn ask(
    case: &Case,
    name: &str,
    model: &str,
    workspace: &Path,
    prompt: &str,
    tools: bool,
) -> Outcome<Option<(String, u64)>> {
    if model == RELAY {
        let research = match tools {
            true => format!(
                "Research with your own read-only tools, only in {}. Run none of its code, and do not use the web.",
                workspace.display()
            ),
            false => "Open no other file.".into(),
        };
        let reply = relayed(case, name, &format!("This file is your whole task. {research}\n\n{prompt}"))?;
        return Ok(reply.map(|reply| (reply, relayed_tokens(case, |file| file.starts_with(name)))));
    }
    let kept = turns(case).join(format!("{name}.reply"));
    if let Ok(text) = std::fs::read_to_string(&kept) {
        return Ok(Some(serde_json::from_str(&text)?));
    }
    let answer = debate::evaluation::ask(workspace, model, prompt, tools)?;
    std::fs::create_dir_all(turns(case))?;
    std::fs::write(kept, serde_json::to_string(&answer)?)?;
    Ok(Some(answer))
}

/// The prose and record of a reply. One that does not parse is set aside, so that the next run asks again.
pub fn parsed<T: serde::de::DeserializeOwned>(case: &Case, name: &str, reply: &str) -> Outcome<(String, T)> {
    let parsed =
        debate::evaluation::split(reply).and_then(|(prose, record)| Ok((prose, serde_json::from_value(record)?)));
    parsed.or_else(|fault| {
        set_aside(case, name)?;
        Err(format!("the {name} reply could not be used: {fault}. Run again to ask anew.").into())
    })
}
