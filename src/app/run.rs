//! Starting a debate, advancing it, and handing in replies.

use std::path::Path;

use crate::app::naming::{or_enclosing_folder, or_only_debate};
use crate::app::snapshot::Snapshot;
use crate::artifact::ArtifactFile;
use crate::engine::debate::Debate;
use crate::engine::turns::OneOff;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::proposal::Brief;
use crate::run::start::{self, OneOffJob};
use crate::run::turn::RelayedReply;
use crate::run::{Frontend, Job, LockedSession, OneOffResult, Session, drive};

/// A debate that this process has locked, and the work to do on it. Dropping it releases the lock.
pub struct Run<'a> {
    pub(super) project: &'a Project,
    pub(super) locked: LockedSession,
}

impl<'a> Run<'a> {
    /// Starts, resumes or extends the debate that `job` means. No model is called yet.
    pub fn debate(project: &'a Project, job: &Job, frontend: &dyn Frontend) -> Result<Self> {
        Ok(Self { project, locked: start::start_debate(project, &or_only_debate(project, job)?, frontend)? })
    }

    /// Prepares a single turn outside the schedule. If the same one was interrupted, it is resumed.
    /// `choose_task` gets the debate, if there is one, and the proposal as it is now.
    pub(super) fn one_off(
        project: &'a Project,
        job: OneOffJob<'_>,
        choose_task: impl FnOnce(Option<&Debate>, &Assembled) -> Result<OneOff>,
    ) -> Result<Self> {
        Ok(Self { project, locked: start::start_one_off(project, job, choose_task)? })
    }

    /// The result of the last `command` on this artifact, unless that command has been started again since.
    pub(super) fn earlier_result(
        project: &Project,
        file: &ArtifactFile,
        command: &str,
    ) -> Result<Option<OneOffResult>> {
        Ok(start::one_off_session(project, file, command)?.and_then(|session| session.result()))
    }

    /// Takes over a debate that another process left waiting. `project` comes from [`project_of`].
    pub fn reopen(project: &'a Project, id: &str) -> Result<Self> {
        Ok(Self { project, locked: LockedSession::reopen(id, &project.start)? })
    }

    pub fn id(&self) -> &str {
        self.locked.session.id()
    }

    /// Takes turns until the debate ends or has to wait.
    pub async fn advance(self, frontend: &dyn Frontend) -> Result<Snapshot> {
        self.drive(None, frontend).await
    }

    /// Hands in the reply to a pending turn, or the user's answer to the framing, and then advances.
    pub async fn reply(self, id: String, text: String, frontend: &dyn Frontend) -> Result<Snapshot> {
        self.drive(Some(RelayedReply { id, text }), frontend).await
    }

    async fn drive(mut self, reply: Option<RelayedReply>, frontend: &dyn Frontend) -> Result<Snapshot> {
        let stopped = drive(self.project, &mut self.locked, reply, frontend).await?;
        Snapshot::of(self.project, &self.locked.session, stopped)
    }
}

/// The project, with the options, that the debate or turn with this id was started in.
pub fn project_of(id: &str, start: &Path) -> Result<Project> {
    Session::find(id, start)?.open_project()
}

/// What the speakers of `job` would be given to read.
pub fn brief(project: &Project, job: &Job, frontend: &dyn Frontend) -> Result<Brief> {
    let job = &or_enclosing_folder(project, job)?;
    let thread = start::choose_thread(project, job, None, frontend)?;
    Ok(project.assemble(&job.subject(thread.as_ref(), None))?.brief)
}

/// Gives a debate that ended with no file its file.
pub fn save_draft(snapshot: &Snapshot, file: &ArtifactFile) -> Result<()> {
    file.change(&file.preview(&snapshot.debate)?, |_| Ok(()), |_, _| {}).map(drop)
}

/// Runs an operation to its end on this thread.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::io("start", "the runtime", &cause))?;
    let result = runtime.block_on(work);
    // A search of a huge tree may still be running, and must not hold up the exit.
    runtime.shutdown_background();
    result
}
