//! `debate recheck`.

use std::path::PathBuf;

use crate::cli::Exit;
use crate::cli::args::{Global, ModelArgs, ProposalArgs};
use crate::cli::commands::debate;
use crate::cli::ui::screen::Screen;
use crate::error::Result;
use crate::run::{self, Confirmation};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact [default: the thread's newest]
    path: Option<PathBuf>,
    /// Accept any model download without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    proposal: ProposalArgs,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(args.models.options())?;
    let screen = Screen::new(global.json);
    let (file, document) = run::locate(&project, args.path.as_deref(), global.thread.as_deref(), &screen)?;
    let mut ready = run::prepare_recheck(&project, &file, &document.debate, args.proposal.given(&project.start)?)?;
    ready.session.confirmation = args.yes.then_some(Confirmation::Accept);
    debate::drive(&project, &mut ready, None, &screen, global.json)
}
