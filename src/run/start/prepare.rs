//! From a job to a session: which thread, which artifact, which plan. Nothing here calls a model.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::artifact::{ArtifactFile, Document, free_path};
use crate::clock;
use crate::engine::debate::Debate;
use crate::engine::plan::{Format, Plan};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::project::subject::{Assembled, assemble};
use crate::run::event::Frontend;
use crate::run::session::{Confirmation, Opening, Session, Task};
use crate::run::start::draft;
use crate::run::start::locate::newest;
use crate::run::start::plan;
use crate::run::start::request::{Given, Job, Which};
use crate::run::state::{self, Lock, digest};
use crate::text::line::Line;
use crate::workspace::Thread;

/// A session that this process holds the lock for.
pub struct LockedSession {
    pub session: Session,
    /// To be shown before any call.
    pub warnings: Vec<String>,
    /// Whether the user has yet to be told what runs, and on which models.
    pub announce: bool,
    pub(in crate::run) _lock: Option<Lock>,
}

type Found = Option<(ArtifactFile, Document)>;

/// Where a session's state lies, and the lock on it.
struct SessionSlot {
    folder: PathBuf,
    key: String,
    lock_name: String,
    lock: Option<Lock>,
}

pub fn prepare(project: &Project, job: &Job, frontend: &dyn Frontend) -> Result<LockedSession> {
    let named = match &job.which {
        Which::Continue(Some(path)) if job.output.as_ref().is_some_and(|output| output != path) => {
            return Err(Error::input(
                "--continue PATH and --output name two files",
                "A debate goes on in its own file: copy it first.",
            ));
        }
        Which::Continue(Some(path)) => Some(path),
        _ => job.output.as_ref(),
    };
    let named = named.map(|path| project.named_artifact(path)).transpose()?;
    let thread = choose_thread(project, job, named.as_ref(), frontend)?;
    let named = named.or_else(|| beside_file(project, job).filter(|_| thread.is_none()));
    let named_format =
        named.as_ref().map(ArtifactFile::load).transpose()?.flatten().map(|document| document.debate.plan.format);
    let format = plan::asked_format(job).or(named_format).or(project.settings.format).unwrap_or_default();
    let place = match (&named, &thread) {
        (Some(file), _) => file.path().display().to_string(),
        (None, Some(thread)) => thread.dir.display().to_string(),
        (None, None) => draft::place(project, &assemble(project, job, None, None)?),
    };
    let seat = SessionSlot::take(project, job.dry_run, thread.as_ref(), &place, format.name())?;
    let previous = Session::at(seat.folder.clone()).filter(|session| !session.finished);
    let adopted = match &named {
        Some(file) if thread.is_none() && job.which == Which::Newest && !job.dry_run => {
            draft::adopt(project, job, format, file)?
        }
        _ => false,
    };
    let mut found = find(project, job, format, named.as_ref(), thread.as_ref(), previous.as_ref())?;
    let mut assembled = assemble(project, job, thread.as_ref(), found.as_ref().map(|(_, document)| &document.debate))?;
    if let Some((file, document)) = &found
        && !goes_on(job, file, &document.debate, &assembled, named.is_none(), frontend)?
    {
        (found, assembled) = (None, assemble(project, job, thread.as_ref(), None)?);
    }
    let was_concluding = adopted
        || found.as_ref().is_some_and(|(file, _)| {
            previous.as_ref().is_some_and(|session| {
                session.concluding && session.artifact.as_ref().is_none_or(|path| path == file.path())
            })
        });
    let (task, plan) = match found.as_ref().map(|(_, document)| &document.debate) {
        None => (Task::Begin { forced: job.which == Which::New }, plan::new_plan(project, job, format)?),
        Some(debate) if debate.is_finished() && !was_concluding => {
            (Task::Extend { from_round: debate.progress.rounds }, plan::longer_plan(project, job, &debate.plan)?)
        }
        Some(debate) => (Task::Resume, debate.plan.clone()),
    };
    let artifact = match (&named, &thread, &found) {
        (Some(file), ..) => Some(file.path().to_owned()),
        (None, Some(_), Some((file, _))) => Some(file.path().to_owned()),
        (None, Some(thread), None) => Some(todays_path(&thread.artifacts_dir())),
        (None, None, _) => None,
    };
    let mut ready = seat.ready(project, task, plan, assembled, found.as_ref().map(|(_, document)| &document.debate));
    if task == Task::Resume && !plan::has_options(project, job, &ready.session.opening.plan)? {
        let ignored = "An unfinished debate keeps its plan, so the new options are not used. Give them again once it has ended, or add --new.";
        ready.warnings.push(ignored.into());
    }
    let session = &mut ready.session;
    (session.artifact, session.thread_dir) = (artifact, thread.map(|thread| thread.dir));
    session.confirmation = job.yes.then_some(Confirmation::Accept);
    session.concluding = adopted && found.is_some_and(|(_, document)| document.debate.is_finished());
    if !job.dry_run {
        inherit_unfinished(session, previous.filter(|_| !adopted))?;
    }
    Ok(ready)
}

/// The session of `debate recheck`. `revised` replaces a proposal that was typed.
pub fn prepare_recheck(
    project: &Project,
    file: &ArtifactFile,
    debate: &Debate,
    revised: Option<Given>,
) -> Result<LockedSession> {
    if !debate.is_finished() {
        return Err(Error::input(
            format!("{} is unfinished", file.shown()),
            "Finish it first with `debate --continue`.",
        ));
    }
    if debate.closed.is_some() {
        return Err(Error::input(format!("{} is closed", file.shown()), "Start another debate with `debate --new`."));
    }
    if debate.plan.format.has_sides() {
        let hint = "Add a round with `debate 1 --continue PATH`, or use `debate refresh --still-applies REASON`.";
        return Err(Error::input("a recheck rules on concerns, and cannot renew a verdict", hint));
    }
    let thread = project.holder(file.path())?;
    let seat = SessionSlot::take(project, false, thread.as_ref(), &file.path().display().to_string(), "recheck")?;
    let previous = Session::at(seat.folder.clone()).filter(|session| !session.finished);
    let assembled = assemble(project, &Job { proposal: revised, ..Job::default() }, thread.as_ref(), Some(debate))?;
    let mut ready = seat.ready(project, Task::Recheck, debate.plan.clone(), assembled, Some(debate));
    (ready.session.artifact, ready.session.thread_dir) =
        (Some(file.path().to_owned()), thread.map(|thread| thread.dir));
    inherit_unfinished(&mut ready.session, previous)?;
    Ok(ready)
}

/// Takes over the id and journal of an unfinished session on the same debate, else clears them away.
fn inherit_unfinished(session: &mut Session, previous: Option<Session>) -> Result<()> {
    let same = |previous: &Session| match (previous.task, session.task) {
        (Task::Begin { .. }, Task::Begin { .. }) => {
            !previous.artifact.clone().unwrap_or_else(|| previous.draft_path()).exists()
                && previous.opening.subject.fingerprint == session.opening.subject.fingerprint
        }
        (_, Task::Begin { .. }) => false,
        (_, Task::Resume) => previous.artifact == session.artifact,
        (before, now) => before == now && previous.artifact == session.artifact,
    };
    match previous.filter(same) {
        Some(previous) => {
            (session.id, session.baseline, session.concluding) = (previous.id, previous.baseline, previous.concluding);
            // `--new` must find its own file again, however often the run is cut off.
            if session.task == Task::Resume && matches!(previous.task, Task::Begin { .. }) {
                session.task = previous.task;
            }
        }
        None => drop(std::fs::remove_dir_all(&session.folder)),
    }
    session.save()
}

/// `named` is the artifact that the job names, if any.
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

fn todays_path(folder: &Path) -> PathBuf {
    free_path(folder, &format!("debate-{}", clock::today().replace('-', "")), ".md")
}

impl Job {
    /// Where a debate with no thread might be saved: `docs/0042.debate.md` for `docs/0042.md`.
    pub fn suggested_path(&self, start: &Path) -> PathBuf {
        match &self.proposal {
            Some(Given::File(path)) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                free_path(path.parent().unwrap_or(start), &stem, ".debate.md")
            }
            _ => todays_path(start),
        }
    }
}

/// The debate that was saved beside the `--file` earlier, if it can go on.
fn beside_file(project: &Project, job: &Job) -> Option<ArtifactFile> {
    let Some(Given::File(path)) = job.proposal.as_ref().filter(|_| job.which != Which::New) else { return None };
    let file = project.named_artifact(&path.with_extension("debate.md")).ok()?;
    let format = plan::asked_format(job).or(project.settings.format).unwrap_or_default();
    let fits = |document: Document| document.debate.plan.format == format && document.debate.closed.is_none();
    file.load().map_or(true, |document| document.is_some_and(fits)).then_some(file)
}

fn find(
    project: &Project,
    job: &Job,
    format: Format,
    named: Option<&ArtifactFile>,
    thread: Option<&Thread>,
    previous: Option<&Session>,
) -> Result<Found> {
    let same_command = |session: &&Session| {
        session.task == Task::Begin { forced: true }
            && plan::is_same_job(project, job, &session.opening.plan) == Ok(true)
    };
    let interrupted = previous.filter(|session| job.which != Which::New || same_command(session));
    let found = match (named, thread) {
        (None, Some(thread)) if job.which != Which::New => {
            newest(project, thread, |debate| debate.plan.format == format && debate.closed.is_none())?
        }
        (Some(file), _) if job.which != Which::New => file.load()?.map(|document| (file.clone(), document)),
        _ => {
            let file = interrupted.map(|session| session.file(project)).transpose()?;
            let document = file.as_ref().map(ArtifactFile::load).transpose()?.flatten();
            let concluding = interrupted.is_some_and(|session| session.concluding);
            let goes_on = |debate: &Debate| (concluding || !debate.is_finished()) && debate.closed.is_none();
            file.zip(document.filter(|document| goes_on(&document.debate)))
        }
    };
    match (&found, named) {
        (None, _) if matches!(job.which, Which::Continue(_)) => Err(Error::input(
            format!("there is no {} debate to continue", format.name()),
            "Check the path and --format, or leave out --continue to start one.",
        )),
        (None, Some(file)) if file.path().exists() => Err(Error::input(
            format!("{} exists already", file.shown()),
            "Give another --output, or leave out --new to add to it.",
        )),
        (Some((file, document)), _) if document.debate.closed.is_some() => {
            Err(Error::input(format!("{} is closed", file.shown()), "Start another debate with --new."))
        }
        (Some((file, document)), _) if document.debate.plan.format != format => Err(Error::input(
            format!("{} is a {} debate", file.shown(), document.debate.plan.format.name()),
            "Leave out --format, or write to another file.",
        )),
        _ => Ok(found),
    }
}

/// Whether to go on with a debate whose proposal may have changed. If not, a new one starts.
fn goes_on(
    job: &Job,
    file: &ArtifactFile,
    debate: &Debate,
    now: &Assembled,
    may_start_anew: bool,
    frontend: &dyn Frontend,
) -> Result<bool> {
    match job.which {
        _ if !debate.subject.has_changed_to(&now.subject) => return Ok(true),
        Which::Continue(_) => return Ok(true),
        Which::New if may_start_anew => return Ok(false),
        _ => {}
    }
    let message = format!("the proposal has changed since it was debated in {}", file.shown());
    let options = ["Continue that debate with the new text", "Start a new debate"].map(String::from);
    let options = &options[..if may_start_anew { 2 } else { 1 }];
    let question = format!("{}.", crate::text::line::capitalised(&message));
    let picked = if frontend.is_interactive() { frontend.choose(&question, options)? } else { None };
    let hint = "Use --continue to debate the new text there, or --new for another file. `debate recheck` rules on it in one call.";
    picked.map(|index| index == 0).ok_or_else(|| Error::input(message, hint))
}

impl SessionSlot {
    fn take(project: &Project, dry_run: bool, thread: Option<&Thread>, place: &str, kind: &str) -> Result<Self> {
        let state = state::folder(&project.dirs, &project.start)?;
        let lock_name = digest(&thread.map_or(place.to_owned(), |thread| thread.dir.display().to_string()), 16);
        let lock = (!dry_run).then(|| Lock::take(&state, &lock_name, Duration::ZERO)).transpose()?;
        let key = Session::key(place, kind);
        Ok(Self { folder: state.join("runs").join(&key), key, lock_name, lock })
    }

    fn ready(
        self,
        project: &Project,
        task: Task,
        plan: Plan,
        assembled: Assembled,
        earlier: Option<&Debate>,
    ) -> LockedSession {
        let Assembled { brief, subject, inputs } = assembled;
        let title = Line::new(&Redactor::new(project).clean(&brief.title));
        let session = Session {
            id: format!("{}{:04x}", self.key, fastrand::u16(..)),
            folder: self.folder,
            lock: self.lock_name,
            workspace: project.workspace.root.clone(),
            options: project.options.clone(),
            artifact: None,
            thread_dir: None,
            brief: brief.text,
            task,
            opening: Opening { title, date: clock::today(), plan, subject, inputs },
            baseline: earlier.map(|debate| debate.log.spent).unwrap_or_default(),
            confirmation: None,
            hold_after: None,
            cut_short: false,
            concluding: false,
            finished: false,
        };
        LockedSession { session, warnings: brief.warnings, announce: true, _lock: self.lock }
    }
}
