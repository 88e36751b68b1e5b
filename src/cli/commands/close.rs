//! `debate close`.

use std::path::PathBuf;

use crate::app;
use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::error::Result;
use crate::gate;
use crate::project::Options;

const USAGE: &str = "debate close REASON PATH";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Why it no longer counts, in quotes
    reason: String,
    /// The artifact or its proposal [default: the one open debate]
    path: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let located = app::locate(&project, args.path.as_deref(), global.thread.as_deref(), &Screen::new(global.json));
    let (file, found) = located.map_err(|mut error| {
        if args.path.as_ref().is_some_and(|path| !project.start.join(path).exists()) {
            error.hint = format!("Check the path. The reason comes first, in quotes: `{USAGE}`.");
        }
        error
    })?;
    let names_the_artifact = args
        .path
        .is_some_and(|path| dunce::canonicalize(project.start.join(path)).is_ok_and(|real| real == file.path()));
    if !names_the_artifact {
        gate::refuse_if_ambiguous(&project, &file, &found.debate, USAGE)?;
    }
    let document = gate::close(&project, &file, &args.reason)?;
    if global.json {
        output::json(&serde_json::json!({"artifact": file.shown(), "closed": document.debate.closed}));
    } else {
        output::say(&format!("Closed {}. `debate check` now skips it.", file.shown()));
    }
    Ok(Exit::Done)
}
