//! Gathering what a command's meaning depends on: its thread, its artifact, its proposal and any interrupted session.

use crate::artifact::{self, ArtifactFile, Document};
use crate::engine::debate::Debate;
use crate::engine::plan::Format;
use crate::error::Result;
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::event::Frontend;
use crate::run::session::{Session, SessionSlot, Storage};
use crate::run::start::decide::{Destination, ExistingFacts, Facts, Stage};
use crate::run::start::draft;
use crate::run::start::locate::newest;
use crate::run::start::request::{Job, Which, todays_path};
use crate::run::start::target::{Target, is_open, is_same_command};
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
        let Target { named, is_name_ours, thread, format } = Target::of(project, job, frontend)?;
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
