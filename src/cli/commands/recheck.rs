//! `debate recheck`.

use std::path::PathBuf;

use crate::app::{self, Job, Run};
use crate::cli::args::{Global, ModelArgs, ProposalArgs};
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, running};
use crate::error::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact or its proposal [default: the thread's newest debate, or the only one]
    path: Option<PathBuf>,
    /// Accept any model download without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the model, tokens and cost, and call nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    proposal: ProposalArgs,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(args.models.options())?;
    let screen = Screen::new(global.json);
    let (file, _) = app::locate(&project, args.path.as_deref(), global.thread.as_deref(), &screen)?;
    let job =
        Job { proposal: args.proposal.given(&project.start)?, yes: args.yes, dry_run: args.dry_run, ..Job::default() };
    running::advance_and_report(&project, Run::recheck(&project, &file, &job)?, &job, &screen)
}
