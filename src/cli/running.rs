//! What every command that takes turns does with its run: show progress, stop at Ctrl-C, and report the end.

use crate::app::{self, Frontend, Job, Run, Snapshot};
use crate::cli::ui::screen::Screen;
use crate::cli::ui::{dry_run, ending, output};
use crate::cli::{Exit, block_on};
use crate::error::Result;
use crate::project::Project;
use crate::text::line::printable;

/// Advances `run` and reports how it stopped. For a dry run, shows the estimate.
pub fn advance_and_report(project: &Project, run: Run<'_>, job: &Job, screen: &Screen) -> Result<Exit> {
    if job.dry_run {
        dry_run::show(&block_on(run.estimate())?, screen.is_json());
        return Ok(Exit::Done);
    }
    let snapshot = watch(project, screen, run.advance(screen))?;
    report(project, &snapshot, job, screen)
}

/// Shows an operation's progress until it stops, or until Ctrl-C.
pub fn watch<T>(project: &Project, screen: &Screen, work: impl Future<Output = Result<T>>) -> Result<T> {
    screen.set_terse(project.options.hosted);
    let result = block_on(work);
    screen.clear();
    result
}

/// Every run ends here, whichever command took its last turn.
pub fn report(project: &Project, snapshot: &Snapshot, job: &Job, screen: &Screen) -> Result<Exit> {
    let exit = ending::report(snapshot, screen.is_json());
    if snapshot.is_unsaved() {
        offer_saving(project, snapshot, job, screen)?;
    }
    Ok(exit)
}

fn offer_saving(project: &Project, snapshot: &Snapshot, job: &Job, screen: &Screen) -> Result<()> {
    let file = project.named_artifact(&job.suggested_path(&project.start))?;
    if !screen.is_interactive() {
        let how = format!("repeat the debate's command with --output {}", file.shown());
        output::progress(&printable(&format!("Not saved. To keep it, {how}. No call is made again.\n")));
    } else if screen.agrees(&format!("Save this debate as {}?", file.shown()), true)? {
        app::save_draft(snapshot, &file)?;
        output::say(file.shown());
    }
    Ok(())
}
