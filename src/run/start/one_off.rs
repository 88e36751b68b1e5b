//! Starting a session that takes a single turn outside the schedule.

use crate::artifact::ArtifactFile;
use crate::engine::debate::Debate;
use crate::engine::plan::Plan;
use crate::engine::turns::OneOff;
use crate::error::Result;
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::session::{Consent, LockedSession, OneOffResult, Session, SessionSlot, Storage, Task, Work};
use crate::run::start::opening;
use crate::run::start::request::Job;

pub struct OneOffJob<'a> {
    /// The command's name. Each command has its own session on an artifact, so none disturbs another's result.
    pub command: &'static str,
    /// The artifact. If it does not exist, the turn begins it.
    pub file: &'a ArtifactFile,
    /// Gives `yes` and `dry_run`, and any proposal or context in place of the debate's own.
    pub job: &'a Job,
}

/// `choose_task` is called under the lock, with the debate if there is one and the proposal as it is now. It may refuse.
pub fn start_one_off(
    project: &Project,
    request: OneOffJob<'_>,
    choose_task: impl FnOnce(Option<&Debate>, &Assembled) -> Result<OneOff>,
) -> Result<LockedSession> {
    let OneOffJob { command, file, job } = request;
    let thread = project.holder(file.path())?;
    let mut slot = slot(project, file, command)?;
    if !job.dry_run {
        slot.lock()?;
    }
    let document = file.load()?;
    let has_saved = |session: &Session| document.as_ref().is_some_and(|saved| session.has_saved(saved));
    if let Some(interrupted) = slot.occupant().filter(has_saved) {
        return Ok(slot.resume(interrupted));
    }
    let earlier = document.as_ref().map(|document| &document.debate);
    let assembled = project.assemble(&job.subject(thread.as_ref(), earlier.map(|debate| (file.path(), debate))))?;
    let warnings = assembled.brief.warnings.clone();
    let work = Work {
        task: Task::OneOff(choose_task(earlier, &assembled)?),
        storage: Storage::File(file.path().to_owned()),
        thread_dir: thread.map(|thread| thread.dir),
        brief: assembled.brief.text.clone(),
        opening: opening(project, assembled, earlier.map_or_else(Plan::default, |debate| debate.plan.clone())),
        consent: Consent::given_if(job.yes),
    };
    slot.start(project, work, earlier.map(|debate| debate.log.spent).unwrap_or_default(), warnings)
}

/// The result of the last `command` on this artifact, unless another has been started since.
pub fn finished_one_off(project: &Project, file: &ArtifactFile, command: &str) -> Result<Option<OneOffResult>> {
    Ok(slot(project, file, command)?.occupant().and_then(|session| session.result()))
}

fn slot(project: &Project, file: &ArtifactFile, command: &str) -> Result<SessionSlot> {
    let thread_dir = project.holder(file.path())?.map(|thread| thread.dir);
    SessionSlot::new(project, thread_dir.as_deref(), &file.path().display().to_string(), command)
}
