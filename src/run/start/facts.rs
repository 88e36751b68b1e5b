//! Gathering what a command's meaning depends on: its thread, its artifact, its proposal and any interrupted session.

use std::path::PathBuf;

use crate::artifact::{self, ArtifactFile, Document};
use crate::engine::debate::Debate;
use crate::engine::plan::Format;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::event::Frontend;
use crate::run::session::{Session, SessionSlot, Storage, Task};
use crate::run::start::decide::{Destination, ExistingFacts, Facts, Stage};
use crate::run::start::locate::newest;
use crate::run::start::request::{Given, Job, Which, todays_path};
use crate::run::start::{draft, plan};
use crate::workspace::Thread;

pub struct Gathered {
    /// The artifact that the job names, or that belongs to the file that it names. It need not exist.
    pub named: Option<ArtifactFile>,
    pub thread: Option<Thread>,
    pub format: Format,
    /// Locked, unless the job is a dry run.
    pub slot: SessionSlot,
    pub existing: Option<Existing>,
    /// The proposal as it is now, with the context that `existing` already has.
    pub assembled: Assembled,
    destination: Destination,
    /// The session that holds `existing`, if that is a draft to adopt.
    draft: Option<Session>,
}

pub struct Existing {
    pub file: ArtifactFile,
    pub document: Document,
    stage: Stage,
}

impl Gathered {
    pub fn for_job(project: &Project, job: &Job, frontend: &dyn Frontend) -> Result<Self> {
        let by_user = named_artifact(project, job)?;
        let beside_proposal = if by_user.is_none() { artifact_beside_proposal(project, job)? } else { None };
        let is_name_ours = beside_proposal.is_some();
        let thread = match (&beside_proposal, &job.thread) {
            (Some(file), None) => project.holder(file.path())?,
            _ => choose_thread(project, job, by_user.as_ref(), frontend)?,
        };
        let named =
            by_user.or(beside_proposal).or_else(|| saved_beside_file(project, job).filter(|_| thread.is_none()));
        let format = match (&named, &thread) {
            (Some(file), _) => {
                let own_format = file.load()?.map(|document| document.debate.plan.format);
                plan::asked_format(job).or(own_format).or(project.settings.format).unwrap_or_default()
            }
            (None, Some(thread)) => wanted_format(project, job, &artifact::in_thread(thread))?,
            (None, None) => wanted_format(project, job, &[])?,
        };
        let place = match (&named, &thread) {
            (Some(file), _) => file.path().display().to_string(),
            (None, Some(thread)) => thread.dir.display().to_string(),
            (None, None) => draft::place(project, &project.assemble(&job.subject(None, None))?),
        };
        let thread_dir = thread.as_ref().map(|thread| thread.dir.as_path());
        let mut slot = SessionSlot::new(project, thread_dir, &place, format.name())?;
        if !job.dry_run {
            slot.lock()?;
        }
        // The artifact is read only now, under the lock.
        let interrupted = slot.occupant().filter(|session| !session.is_finished());
        let mut existing = find_existing(project, job, format, named.as_ref(), thread.as_ref(), interrupted.as_ref())?;
        let destination = match &named {
            None => Destination::Chosen,
            Some(_) if is_name_ours => Destination::Chosen,
            Some(file) if file.path().exists() => Destination::NamedAndTaken,
            Some(_) => Destination::NamedAndFree,
        };
        let mut draft = None;
        if let Some(file) = named.as_ref().filter(|file| !file.path().exists() && thread.is_none())
            && let Some((session, debate)) = draft::begun_by(project, job, format.name())?
        {
            existing = Some(Existing { file: file.clone(), document: file.preview(&debate)?, stage: Stage::Draft });
            draft = Some(session);
        }
        let earlier = existing.as_ref().map(|existing| (existing.file.path(), &existing.document.debate));
        let assembled = project.assemble(&job.subject(thread.as_ref(), earlier))?;
        Ok(Self { named, thread, format, slot, existing, assembled, destination, draft })
    }

    pub fn facts(&self, can_ask: bool) -> Facts {
        let existing = self.existing.as_ref().map(|Existing { document, stage, .. }| ExistingFacts {
            format: document.debate.plan.format,
            stage: *stage,
            proposal_changed: document.debate.subject.has_changed_to(&self.assembled.subject),
        });
        Facts { existing, destination: self.destination, format: self.format, can_ask }
    }

    /// The artifact's path, for messages.
    pub fn shown(&self) -> &str {
        let file = self.existing.as_ref().map(|existing| &existing.file).or(self.named.as_ref());
        file.map_or("the debate", ArtifactFile::shown)
    }

    pub fn storage(&self) -> Storage {
        match (&self.named, &self.thread, &self.existing) {
            (Some(file), ..) => Storage::File(file.path().to_owned()),
            (None, Some(_), Some(existing)) => Storage::File(existing.file.path().to_owned()),
            (None, Some(thread), None) => Storage::File(todays_path(&thread.artifacts_dir())),
            (None, None, _) => Storage::Draft,
        }
    }

    /// Writes the draft to its new file, and deletes it from the state folder.
    pub fn adopt_draft(&mut self) -> Result<()> {
        if let (Some(existing), Some(session)) = (&self.existing, self.draft.take()) {
            existing.file.change(&existing.document, |_| Ok(()), |_, _| {})?;
            session.discard();
        }
        Ok(())
    }
}

fn named_artifact(project: &Project, job: &Job) -> Result<Option<ArtifactFile>> {
    let path = match &job.which {
        Which::Continue(Some(path)) if job.output.as_ref().is_some_and(|output| output != path) => {
            let hint = "A debate continues in its own file, so copy it first.";
            return Err(Error::input("--continue PATH and --output name two files", hint));
        }
        Which::Continue(Some(path)) => Some(path),
        Which::Continue(None) | Which::Newest | Which::New => job.output.as_ref(),
    };
    path.map(|path| project.named_artifact(path)).transpose()
}

/// The thread that a job belongs to. `named` is the artifact that it names, if any.
pub fn choose_thread(
    project: &Project,
    job: &Job,
    named: Option<&ArtifactFile>,
    frontend: &dyn Frontend,
) -> Result<Option<Thread>> {
    let existing = named.filter(|file| file.path().exists());
    match (job.thread.as_deref(), existing) {
        (Some(name), _) => project.thread(Some(name), frontend),
        (None, Some(file)) => project.holder(file.path()),
        // A proposal from elsewhere joins a thread only if the user is in that thread.
        (None, None) if job.proposal.is_some() => project.holder(&project.start),
        (None, None) => project.thread(None, frontend),
    }
}

/// The format that the job asks for, else the default. `debate 0` means whichever of `artifacts` is unfinished.
fn wanted_format(project: &Project, job: &Job, artifacts: &[PathBuf]) -> Result<Format> {
    let candidates = if job.conclude_now { artifacts } else { &[] };
    let unfinished = newest(project, candidates, |debate| !debate.is_finished() && debate.closed.is_none())?;
    let unfinished_format = unfinished.map(|(_, document)| document.debate.plan.format);
    Ok(plan::asked_format(job).or(unfinished_format).or(project.settings.format).unwrap_or_default())
}

/// A free path for a new debate, if the job saves beside its proposal and that is in the repository.
pub fn new_path_beside_proposal(project: &Project, job: &Job) -> Option<PathBuf> {
    project.new_artifact_path(job.proposal.as_ref().filter(|_| job.saves_beside_proposal && job.output.is_none())?)
}

/// For a proposal that was named by an argument: the debate to continue, or else the file to begin.
fn artifact_beside_proposal(project: &Project, job: &Job) -> Result<Option<ArtifactFile>> {
    let (Some(new_path), Some(proposal)) = (new_path_beside_proposal(project, job), &job.proposal) else {
        return Ok(None);
    };
    let earlier = project.debates_on(proposal);
    let format = wanted_format(project, job, &earlier)?;
    let continued = if job.which == Which::New {
        let interrupted = Session::unfinished(project);
        let is_own = |path: &&PathBuf| {
            let storage = Storage::File(path.to_path_buf());
            interrupted.iter().any(|session| {
                let work = session.work();
                work.storage == storage && work.opening.plan.format == format && is_same_command(project, job, session)
            })
        };
        earlier.iter().find(is_own).cloned()
    } else {
        newest(project, &earlier, |debate| is_open(debate, format))?.map(|(file, _)| file.path().to_owned())
    };
    project.named_artifact(&continued.unwrap_or(new_path)).map(Some)
}

/// Whether `session` was started by the same `--new` command as `job`.
fn is_same_command(project: &Project, job: &Job, session: &Session) -> bool {
    let work = session.work();
    work.task == Task::Begin { forced: true } && plan::is_same_job(project, job, &work.opening.plan).unwrap_or(false)
}

/// The debate that was saved beside the `--file` earlier, if the job can continue it.
fn saved_beside_file(project: &Project, job: &Job) -> Option<ArtifactFile> {
    let Some(Given::File(path)) = job.proposal.as_ref().filter(|_| job.which != Which::New) else { return None };
    let file = project.named_artifact(&path.with_extension("debate.md")).ok()?;
    let format = plan::asked_format(job).or(project.settings.format).unwrap_or_default();
    // A file that cannot be read is chosen too, so that its error is reported.
    let fits = file.load().map_or(true, |document| document.is_some_and(|found| is_open(&found.debate, format)));
    fits.then_some(file)
}

fn is_open(debate: &Debate, format: Format) -> bool {
    debate.plan.format == format && debate.closed.is_none()
}

fn find_existing(
    project: &Project,
    job: &Job,
    format: Format,
    named: Option<&ArtifactFile>,
    thread: Option<&Thread>,
    interrupted: Option<&Session>,
) -> Result<Option<Existing>> {
    let with_stage = |(file, document): (ArtifactFile, Document)| {
        let stage = stage(&file, &document.debate, interrupted);
        Existing { file, document, stage }
    };
    let load = |file: ArtifactFile| Ok(file.load()?.map(|document| with_stage((file, document))));
    if job.which != Which::New {
        if let Some(file) = named {
            return load(file.clone());
        }
        if let Some(thread) = thread {
            return Ok(newest(project, &artifact::in_thread(thread), |debate| is_open(debate, format))?.map(with_stage));
        }
    }
    // `--new` and drafts never add to a debate. They only resume the one that the same command left unfinished.
    let is_own = |session: &&Session| job.which != Which::New || is_same_command(project, job, session);
    let Some(session) = interrupted.filter(is_own) else { return Ok(None) };
    let own: Option<Existing> = load(session.file(project)?)?;
    Ok(own.filter(|own| matches!(own.stage, Stage::NotBegun | Stage::Unfinished | Stage::JustConcluded)))
}

fn stage(file: &ArtifactFile, debate: &Debate, interrupted: Option<&Session>) -> Stage {
    let was_concluding = interrupted.is_some_and(|session| {
        session.is_concluding() && (session.is_draft() || session.work().storage == Storage::File(file.path().into()))
    });
    if debate.closed.is_some() {
        Stage::Closed
    } else if !debate.is_finished() {
        if debate.speeches.is_empty() && debate.ledger.concerns.is_empty() {
            Stage::NotBegun
        } else {
            Stage::Unfinished
        }
    } else if was_concluding {
        Stage::JustConcluded
    } else if debate.progress.rounds == 0 {
        Stage::Reviewed
    } else {
        Stage::Finished
    }
}
