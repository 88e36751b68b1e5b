//! `debate apply`.

mod choose;
mod show;

use std::path::PathBuf;

use crate::app::{self, Apply, Design, Frontend, Job, Revision};
use crate::artifact::ArtifactFile;
use crate::cli::args::{Global, ModelArgs};
use crate::cli::ui::screen::Screen;
use crate::cli::ui::{dry_run, ending};
use crate::cli::{Exit, block_on, running};
use crate::engine::concern::ConcernId;
use crate::error::Result;
use crate::project::{Options, Project, WhenDesigned};
use crate::text::line::joined;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact or its proposal [default: the thread's newest debate, or the only one]
    path: Option<PathBuf>,
    /// Fix only these concerns, such as C1,C3
    #[arg(long, value_name = "IDS", value_delimiter = ',', value_parser = concern_id)]
    only: Vec<ConcernId>,
    /// Write nothing, and print a patch that `git apply` accepts
    #[arg(long, conflicts_with = "yes")]
    print: bool,
    /// Write the revision, and accept any model download, without asking
    #[arg(short, long)]
    yes: bool,
    /// Design the revision again, even if an earlier one has not been written
    #[arg(long)]
    new: bool,
    /// Show the model, tokens and cost, and call nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    models: ModelArgs,
}

fn concern_id(text: &str) -> Result<ConcernId, String> {
    text.trim().parse()
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let when_designed = match (args.print, args.yes) {
        (true, _) => WhenDesigned::Print,
        (false, true) => WhenDesigned::Write,
        (false, false) => WhenDesigned::Ask,
    };
    let project = global.project(Options { when_designed, ..args.models.options() })?;
    let screen = Screen::new(global.json);
    let (file, _) = app::locate(&project, args.path.as_deref(), global.thread.as_deref(), &screen)?;
    let mut apply = Apply::open(&project, &file, &args.only, args.new)?;
    show::advice_against(&apply, &file, &screen);
    if args.dry_run {
        return match block_on(apply.estimate(&Job { dry_run: true, ..Job::default() }))? {
            Some(estimate) => {
                dry_run::show(&estimate, global.json);
                Ok(Exit::Done)
            }
            None => show::nothing_to_fix(&file, &screen),
        };
    }
    if when_designed == WhenDesigned::Ask && screen.is_interactive() && !apply.concerns_to_design().is_empty() {
        let chosen = choose::concerns_to_fix(&project, &file, &apply, &screen)?;
        if chosen.is_empty() {
            return show::left_unchanged("No concern was chosen, so the proposal is unchanged.");
        }
        apply = Apply::open(&project, &file, &chosen, args.new)?;
    }
    design_and_adopt(&project, &file, &apply, &screen)
}

/// Carries on after `debate reply` has handed in the revision of these concerns.
pub fn after_reply(project: &Project, artifact: &str, concerns: &[ConcernId], screen: &Screen) -> Result<Exit> {
    let file = project.named_artifact(&project.workspace.root.join(artifact))?;
    design_and_adopt(project, &file, &Apply::open(project, &file, concerns, false)?, screen)
}

fn design_and_adopt(project: &Project, file: &ArtifactFile, apply: &Apply<'_>, screen: &Screen) -> Result<Exit> {
    let when_designed = project.options.when_designed;
    let job = Job { yes: when_designed == WhenDesigned::Write, ..Job::default() };
    let revision = match running::watch(project, screen, apply.design(&job, screen))? {
        Design::NothingToFix => return show::nothing_to_fix(file, screen),
        Design::Waiting(snapshot) => return Ok(ending::report(&snapshot, screen.is_json())),
        Design::Ready(revision) => revision,
    };
    if let Some(text) = revision.text_to_print() {
        return show::revised_text(&revision, text, file, screen);
    }
    if when_designed == WhenDesigned::Print {
        return show::patch(project, &revision, file, screen);
    }
    show::diff(&revision, screen);
    if when_designed == WhenDesigned::Ask && !revision.is_written() {
        if !screen.is_interactive() {
            return Ok(show::waiting_for_yes(project, apply, &revision, file, screen));
        }
        if !agrees(&revision, screen)? {
            return show::left_unchanged(
                "Nothing was written. `debate apply` offers these edits again, and --new designs others.",
            );
        }
    }
    running::advance_and_report(project, apply.adopt(&revision, &job)?, &job, screen)
}

fn agrees(revision: &Revision, screen: &Screen) -> Result<bool> {
    screen.agrees(&format!("Write these edits to {}?", joined(revision.paths())), false)
}
