//! `debate mark`.

use std::path::PathBuf;

use serde_json::json;

use crate::app::{self, MarkAs};
use crate::cli::Exit;
use crate::cli::args::{Global, standard_input};
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::engine::concern::ConcernId;
use crate::error::{Error, Result};
use crate::project::{Options, Project};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The concern, such as C2
    id: ConcernId,
    #[arg(value_enum, ignore_case = true)]
    status: MarkAs,
    /// Why, or - for standard input. The artifact or its proposal may follow it
    #[arg(value_name = "REASON")]
    words: Vec<String>,
    /// The artifact or its proposal [default: the thread's newest debate, or the only one]
    #[arg(long, value_name = "PATH")]
    artifact: Option<PathBuf>,
}

pub fn run(global: &Global, mut args: Args) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let path = match args.artifact {
        Some(path) => Some(path),
        None => take_path(&project, &mut args.words)?,
    };
    let reason = if args.words == ["-"] { standard_input()? } else { args.words.join(" ") };
    let (file, _) = app::locate(&project, path.as_deref(), global.thread.as_deref(), &Screen::new(global.json))?;
    let document = app::mark(&project, &file, args.id, args.status, &reason)?;
    let status = args.status.status();
    if global.json {
        let debate = &document.debate;
        output::json(&json!({
            "artifact": file.shown(), "concern": args.id, "status": status.name(),
            "outcome": debate.outcome_name(), "summary": debate.outcome_detail(),
        }));
    } else {
        output::say(&format!("{} is now {status} in {}.\n\n", args.id, file.shown()));
        output::say_markdown(document.summary_text());
    }
    Ok(Exit::Done)
}

/// A reason may be typed without quotes, so only a lone word, or the one after a single argument, can be a path.
fn take_path(project: &Project, words: &mut Vec<String>) -> Result<Option<PathBuf>> {
    let (reason, last) = match words.as_slice() {
        [last] => (None, last),
        [reason, last] => (Some(reason), last),
        _ => return Ok(None),
    };
    let follows_quoted_reason = reason.is_some_and(|reason| reason.contains(' ') || reason == "-");
    let looks_like_path = last.contains(['/', '.']) && !last.ends_with('.');
    if (follows_quoted_reason || looks_like_path) && project.start.join(last).exists() {
        return Ok(words.pop().map(PathBuf::from));
    }
    if follows_quoted_reason || (reason.is_some() && last.ends_with(".md")) {
        return Err(Error::input(format!("there is no {last}"), "Check the path, or put the whole reason in quotes."));
    }
    Ok(None)
}
