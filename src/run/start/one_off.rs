//! Starting a session that takes a single turn outside the schedule.

use crate::artifact::ArtifactFile;
use crate::engine::debate::Debate;
use crate::engine::plan::{Format, Plan};
use crate::engine::turns::OneOff;
use crate::error::Result;
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::event::Frontend;
use crate::run::session::{Consent, LockedSession, Opening, Session, SessionSlot, Storage, Task, Work};
use crate::run::start::decide::Refusal;
use crate::run::start::draft;
use crate::run::start::facts::Gathered;
use crate::run::start::request::{Job, Which};
use crate::workspace::Thread;

pub struct OneOffJob<'a> {
    /// The command's name. Each command has its own session on an artifact, so none disturbs another's result.
    pub command: &'static str,
    pub file: &'a ArtifactFile,
    /// Gives `yes` and `dry_run`, and any proposal or context in place of the debate's own.
    pub job: &'a Job,
}

/// Where a one-off turn works.
pub struct OneOffTarget {
    /// It need not exist. `None` keeps the result as a draft.
    file: Option<ArtifactFile>,
    thread: Option<Thread>,
}

/// `choose_task` is called under the lock, with the debate if there is one and the proposal as it is now. It may refuse.
pub fn start_one_off(
    project: &Project,
    request: OneOffJob<'_>,
    choose_task: impl FnOnce(Option<&Debate>, &Assembled) -> Result<OneOff>,
) -> Result<LockedSession> {
    OneOffTarget::artifact(project, request.file)?.start(project, request.command, request.job, choose_task)
}

/// The session of the last `command` on this artifact, finished or not.
pub fn one_off_session(project: &Project, file: &ArtifactFile, command: &str) -> Result<Option<Session>> {
    Ok(OneOffTarget::artifact(project, file)?.slot(project, command, &Job::default())?.occupant())
}

/// Deletes that session, with its result.
pub fn forget_one_off(project: &Project, file: &ArtifactFile, command: &str) -> Result<()> {
    if let Some(session) = one_off_session(project, file, command)? {
        session.discard();
    }
    Ok(())
}

impl OneOffTarget {
    fn artifact(project: &Project, file: &ArtifactFile) -> Result<Self> {
        Ok(Self { thread: project.thread_containing(file.path())?, file: Some(file.clone()) })
    }

    /// The artifact that a pressure test of the job's proposal would continue or begin.
    pub fn for_proposal(project: &Project, job: &Job, frontend: &dyn Frontend) -> Result<Self> {
        let looking = Job { format: Some(Format::Pressure), dry_run: true, ..job.clone() };
        let gathered = Gathered::for_job(project, &looking, frontend)?;
        let file = match gathered.storage() {
            Storage::File(path) => Some(project.named_artifact(&path)?),
            Storage::Draft => None,
        };
        if file.as_ref().is_some_and(|file| job.which == Which::New && file.path().exists()) {
            return Err(Refusal::FileExists.error(gathered.shown(), Format::Pressure));
        }
        Ok(Self { file, thread: gathered.thread })
    }

    /// The artifact's path, for messages.
    pub fn shown(&self) -> &str {
        self.file.as_ref().map_or("the debate", ArtifactFile::shown)
    }

    pub fn start(
        self,
        project: &Project,
        command: &str,
        job: &Job,
        choose_task: impl FnOnce(Option<&Debate>, &Assembled) -> Result<OneOff>,
    ) -> Result<LockedSession> {
        let mut slot = self.slot(project, command, job)?;
        if !job.dry_run {
            slot.lock()?;
        }
        if let Some(interrupted) = slot.occupant().filter(|session| has_saved_its_turn(project, session)) {
            return Ok(slot.resume(interrupted));
        }
        let is_adopted = self.adopt_draft(project, command, job)?;
        let document = self.file.as_ref().map(ArtifactFile::load).transpose()?.flatten();
        let earlier = document.as_ref().map(|document| &document.debate);
        let path = self.file.as_ref().map(ArtifactFile::path);
        let assembled = project.assemble(&job.subject(self.thread.as_ref(), path.zip(earlier)))?;
        let warnings = assembled.brief.warnings.clone();
        let plan = earlier.map_or_else(|| Plan::new(Format::Pressure), |debate| debate.plan.clone());
        let work = Work {
            // An adopted draft is finished, so resuming it only shows it.
            task: if is_adopted { Task::Resume } else { Task::OneOff(choose_task(earlier, &assembled)?) },
            storage: path.map_or(Storage::Draft, |path| Storage::File(path.to_owned())),
            thread_dir: self.thread.map(|thread| thread.dir),
            brief: assembled.brief.text.clone(),
            opening: Opening::of(project, assembled, plan),
            consent: Consent::given_if(job.yes),
        };
        slot.start(project, work, earlier.map(|debate| debate.log.spent).unwrap_or_default(), warnings)
    }

    fn slot(&self, project: &Project, command: &str, job: &Job) -> Result<SessionSlot> {
        let place = match &self.file {
            Some(file) => file.path().display().to_string(),
            None => draft::place(project, &project.assemble(&job.subject(None, None))?),
        };
        SessionSlot::new(project, self.thread.as_ref().map(|thread| thread.dir.as_path()), &place, command)
    }

    /// If the same command left a draft and now has a new file, moves the draft there. Returns whether it did.
    fn adopt_draft(&self, project: &Project, command: &str, job: &Job) -> Result<bool> {
        let Some(file) = self.file.as_ref().filter(|file| !file.path().exists()) else { return Ok(false) };
        let Some((session, debate)) = draft::begun_by(project, job, command)? else { return Ok(false) };
        file.change(&file.preview(&debate)?, |_| Ok(()), |_, _| {})?;
        session.discard();
        Ok(true)
    }
}

fn has_saved_its_turn(project: &Project, session: &Session) -> bool {
    session.is_concluding()
        && session.file(project).and_then(|file| file.require()).is_ok_and(|document| session.has_saved(&document))
}
