//! `debate review`.

use std::path::PathBuf;

use crate::app::{Job, Run, Which};
use crate::cli::args::{ContextArgs, Global, ModelArgs, ProposalArgs};
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, positional, running};
use crate::error::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(value_name = "PROPOSAL", help = positional::PROPOSAL_HELP)]
    named: Vec<String>,
    /// Accept any model download without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the model, tokens and cost, and call nothing
    #[arg(long)]
    dry_run: bool,
    /// Review afresh in another file, and leave the proposal's last debate as it is
    #[arg(long)]
    new: bool,
    /// Write the artifact here
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    proposal: ProposalArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(args.models.options())?;
    let job = Job {
        thread: global.thread.clone(),
        proposal: args.proposal.given(&project.start)?,
        context: args.context.given(&project.start)?,
        which: if args.new { Which::New } else { Which::Newest },
        output: args.output.map(|path| project.start.join(path)),
        yes: args.yes,
        dry_run: args.dry_run,
        ..Job::default()
    };
    let job = positional::with_proposal(&project, job, &args.named)?;
    let screen = Screen::new(global.json);
    running::advance_and_report(&project, Run::review(&project, &job, &screen)?, &job, &screen)
}
