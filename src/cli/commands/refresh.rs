//! `debate refresh`.

use std::path::PathBuf;

use crate::app;
use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::error::Result;
use crate::gate::{self, Refresh};
use crate::project::Options;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact or its proposal [default: the thread's newest debate, or the only one]
    path: Option<PathBuf>,
    /// Record that an edit to the proposal needs no new debate, and why
    #[arg(long, value_name = "REASON")]
    still_applies: Option<String>,
    /// The new path of a proposal that has moved without its artifact
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let (file, _) = app::locate(&project, args.path.as_deref(), global.thread.as_deref(), &Screen::new(global.json))?;
    let moved_to = args.file.map(|path| project.start.join(path));
    let Refresh { document, rewritten, waived, stale } =
        gate::refresh(&project, &file, args.still_applies.as_deref(), moved_to.as_deref())?;
    if stale {
        output::warn(
            "The proposal has changed since it was debated. Run `debate recheck`, or add --still-applies REASON.",
        );
    } else if args.still_applies.is_some() && !waived {
        output::warn("The proposal has not changed, so no reason was recorded.");
    }
    if global.json {
        let outcome = document.debate.outcome_name();
        output::json(
            &serde_json::json!({"artifact": file.shown(), "outcome": outcome, "changed": rewritten, "stale": stale}),
        );
    } else {
        output::say_markdown(document.summary_text());
        output::say(&format!("\n{} {}", if rewritten { "Refreshed" } else { "Nothing to change in" }, file.shown()));
    }
    Ok(Exit::Done)
}
