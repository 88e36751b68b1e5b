//! `debate brief`.

use crate::app::{self, Job};
use crate::cli::args::{ContextArgs, Global, ProposalArgs};
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, positional};
use crate::error::Result;
use crate::project::Options;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(value_name = "PROPOSAL", help = positional::PROPOSAL_HELP)]
    named: Vec<String>,
    #[command(flatten)]
    proposal: ProposalArgs,
    #[command(flatten)]
    context: ContextArgs,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let job = Job {
        thread: global.thread.clone(),
        proposal: args.proposal.given(&project.start)?,
        context: args.context.given(&project.start)?,
        ..Job::default()
    };
    let job = positional::with_proposal(&project, job, &args.named)?;
    let brief = app::brief(&project, &job, &Screen::new(global.json))?;
    if global.json {
        output::json(&brief);
    } else {
        output::say_markdown(&brief.text);
        for warning in &brief.warnings {
            output::warn(warning);
        }
    }
    Ok(Exit::Done)
}
