//! `debate verify`.

use std::path::PathBuf;

use crate::app::{Job, Verification};
use crate::cli::args::{Global, ModelArgs};
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, running};
use crate::error::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact or its proposal [default: the debate whose proposal or cited files the branch touches]
    path: Option<PathBuf>,
    /// Check the changes since this branch or commit [default: origin's default branch, else main or master]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Accept any model download without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the model, tokens and cost, and call nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(args.models.options())?;
    let screen = Screen::new(global.json);
    let verification =
        Verification::prepare(&project, args.path.as_deref(), global.thread.as_deref(), args.base.as_deref(), &screen)?;
    let job = Job { yes: args.yes, dry_run: args.dry_run, ..Job::default() };
    running::advance_and_report(&project, verification.run(&job)?, &job, &screen)
}
