//! `debate close`.

use std::path::{Path, PathBuf};

use crate::app;
use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::error::{Error, Result};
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
    let is_missing = |path: &Path| !project.start.join(path).exists();
    let (file, _) = located.map_err(|error| match args.path.as_deref().is_some_and(is_missing) {
        true => Error { hint: format!("Check the path. The reason comes first, in quotes: `{USAGE}`."), ..error },
        false => error,
    })?;
    if args.path.is_none() {
        gate::only_open(&project, &file, USAGE)?;
    }
    let document = gate::close(&project, &file, &args.reason)?;
    match global.json {
        true => output::json(&serde_json::json!({"artifact": file.shown(), "closed": document.debate.closed})),
        false => output::say(&format!("Closed {}. `debate check` now skips it.", file.shown())),
    }
    Ok(Exit::Done)
}
