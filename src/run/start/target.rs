//! Which artifact, thread and format a job refers to, before anything is locked.

use std::path::PathBuf;

use crate::artifact::{self, ArtifactFile};
use crate::engine::debate::Debate;
use crate::engine::plan::Format;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::run::event::Frontend;
use crate::run::session::{Session, Storage, Task};
use crate::run::start::locate::newest;
use crate::run::start::plan;
use crate::run::start::request::{Given, Job, Which};
use crate::workspace::Thread;

pub struct Target {
    /// The artifact that the job names, or that belongs beside its proposal. It need not exist.
    pub named: Option<ArtifactFile>,
    /// Whether we chose that name, and so may choose another.
    pub is_name_ours: bool,
    pub thread: Option<Thread>,
    pub format: Format,
}

impl Target {
    pub fn of(project: &Project, job: &Job, frontend: &dyn Frontend) -> Result<Self> {
        let by_user = named_artifact(project, job)?;
        let beside_proposal = if by_user.is_none() { artifact_beside_proposal(project, job)? } else { None };
        let is_name_ours = beside_proposal.is_some();
        let thread = match (&beside_proposal, &job.thread) {
            (Some(file), None) => project.thread_containing(file.path())?,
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
        Ok(Self { named, is_name_ours, thread, format })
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
        (None, Some(file)) => project.thread_containing(file.path()),
        // A proposal from elsewhere joins a thread only if the user is in that thread.
        (None, None) if job.proposal.is_some() => project.thread_containing(&project.start),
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
pub fn is_same_command(project: &Project, job: &Job, session: &Session) -> bool {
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

pub fn is_open(debate: &Debate, format: Format) -> bool {
    debate.plan.format == format && debate.closed.is_none()
}
