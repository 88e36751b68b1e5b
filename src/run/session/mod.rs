//! A session: one command's work on one debate, kept in the state folder so that another process can resume it.

mod delivered;
mod one_off;
mod slot;
mod stored;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::one_off::{Handling, OneOffResult};
pub use self::slot::{LockedSession, SessionSlot};
use crate::artifact::{ArtifactFile, Document, Links};
use crate::clock;
use crate::engine::debate::Debate;
use crate::engine::plan::Plan;
use crate::engine::run_log::Spent;
use crate::engine::subject::{Input, Subject};
use crate::engine::turns::OneOff;
use crate::error::Result;
use crate::project::redact::Redactor;
use crate::project::subject::Assembled;
use crate::project::{Options, Project};
use crate::run::state;
use crate::run::turn::{RequestBuilder, SessionFacts, start_count_at};
use crate::text::line::Line;
use crate::workspace::roots::Roots;

#[derive(Debug, Clone)]
pub struct Session {
    id: String,
    folder: PathBuf,
    lock_name: String,
    workspace: PathBuf,
    options: Options,
    work: Work,
    /// What the debate had spent before this session. Limits count from here.
    baseline: Spent,
    pace: Pace,
    phase: Phase,
}

/// What a session is asked to do. It is fixed when the session starts.
#[derive(Debug, Clone)]
pub struct Work {
    pub task: Task,
    pub storage: Storage,
    pub thread_dir: Option<PathBuf>,
    pub brief: String,
    pub opening: Opening,
    pub consent: Consent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// The rounds of a new debate. `forced` by `--new`, although there is an earlier one.
    Begin { forced: bool },
    /// The rest of an unfinished debate's rounds.
    Resume,
    /// More rounds for a debate that had finished after `from_round`.
    Extend { from_round: u32 },
    /// A single turn outside the schedule.
    OneOff(OneOff),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Storage {
    File(PathBuf),
    /// In the session's folder, until the user gives the debate a file.
    Draft,
}

/// Whether the user has agreed in advance to the framing and to any model download.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    Ask,
    Given,
}

/// What the session brings to the debate. It reaches the artifact with the first save.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Opening {
    pub title: Line,
    pub date: String,
    pub plan: Plan,
    pub subject: Subject,
    pub inputs: Vec<Input>,
}

/// How far the session may go without being asked again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    ToTheEnd,
    /// Start no round after this one, and no conclusion.
    PauseAfter(u32),
    /// Finish the round in progress, then conclude.
    WrapUp,
    /// Conclude without another speech.
    ConcludeNow,
}

/// A session moves through these in order.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Phase {
    Running,
    /// The last turn has been started. If the process dies now, the debate may be finished on disk, and repeating the
    /// command must show that result and not add rounds. `saving` is the digest of the artifact that a one-off turn
    /// is about to write, since nothing else in an artifact shows that such a turn was taken.
    Concluding {
        saving: Option<String>,
    },
    Finished,
}

impl Opening {
    pub fn of(project: &Project, assembled: Assembled, plan: Plan) -> Self {
        let Assembled { brief, subject, inputs } = assembled;
        let title = Line::new(&Redactor::new(project).clean(&brief.title));
        Self { title, date: clock::today(), plan, subject, inputs }
    }
}

impl Consent {
    pub fn given_if(yes: bool) -> Self {
        if yes { Self::Given } else { Self::Ask }
    }
}

impl Session {
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The id under which the framing waits to be confirmed.
    pub fn confirmation_id(&self) -> String {
        format!("{}-confirm", self.id)
    }

    pub fn workspace(&self) -> &Path {
        &self.workspace
    }

    /// The project with the options that the session was started with.
    pub fn open_project(&self) -> Result<Project> {
        Project::open(&self.workspace, self.options.clone())
    }

    pub(super) fn work(&self) -> &Work {
        &self.work
    }

    pub fn is_draft(&self) -> bool {
        self.work.storage == Storage::Draft
    }

    pub fn one_off(&self) -> Option<&OneOff> {
        match &self.work.task {
            Task::OneOff(one_off) => Some(one_off),
            Task::Begin { .. } | Task::Resume | Task::Extend { .. } => None,
        }
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn set_pace(&mut self, pace: Pace) -> Result<()> {
        self.pace = pace;
        self.save()
    }

    pub fn is_finished(&self) -> bool {
        self.phase == Phase::Finished
    }

    pub(super) fn is_concluding(&self) -> bool {
        matches!(self.phase, Phase::Concluding { .. })
    }

    /// Whether `document` is what this session's one-off turn wrote just before its process died.
    pub(super) fn has_saved(&self, document: &Document) -> bool {
        matches!(&self.phase, Phase::Concluding { saving: Some(digest) } if *digest == digest_of(document))
    }

    /// A failure to record the phase is ignored: it must not keep a paid turn from the artifact.
    pub(super) fn begin_concluding(&mut self, about_to_save: Option<&Document>) {
        self.phase = Phase::Concluding { saving: about_to_save.map(digest_of) };
        let _ = self.save();
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.phase = Phase::Finished;
        self.save()
    }

    pub(super) fn facts(&self, debate: &Debate) -> SessionFacts<'_> {
        SessionFacts { id: &self.id, folder: &self.folder, baseline: self.baseline, recorded: debate.log.spent }
    }

    /// Counts calls that an earlier step of the same command made, towards this session's limits and the artifact's
    /// total. Once the session has a count of its own, it includes them already.
    pub fn count_earlier_calls(&self, spent: Spent) {
        start_count_at(&self.folder, self.baseline + spent);
    }

    pub fn request_builder(&self, project: &Project) -> RequestBuilder {
        let Work { brief, thread_dir, opening, .. } = &self.work;
        RequestBuilder::new(project, brief, thread_dir.clone(), opening.plan.no_specialists)
    }

    fn path(&self) -> PathBuf {
        match &self.work.storage {
            Storage::File(path) => path.clone(),
            Storage::Draft => self.folder.join("draft.md"),
        }
    }

    /// The artifact, or the draft.
    pub fn file(&self, project: &Project) -> Result<ArtifactFile> {
        let path = self.path();
        if !self.is_draft() {
            return project.named_artifact(&path);
        }
        let root = &project.workspace.root;
        Ok(ArtifactFile::new(&Roots::new(root, &[])?.with_file(&path), root, &path).with_links(Links::default()))
    }

    /// The debate as this session would save it now.
    pub fn debate(&self, project: &Project) -> Result<Debate> {
        let mut debate = self.file(project)?.load()?.map_or_else(|| self.blank_debate(), |document| document.debate);
        self.apply_to(&mut debate);
        Ok(debate)
    }

    /// The debate before its first turn.
    pub(super) fn blank_debate(&self) -> Debate {
        let Opening { title, date, plan, subject, inputs } = self.work.opening.clone();
        Debate { title, date, plan, subject, inputs, ..Debate::default() }
    }

    /// Brings the session's plan and proposal to a debate as read from its file. Doing so twice changes nothing.
    pub(super) fn apply_to(&self, debate: &mut Debate) {
        if self.is_finished() {
            return;
        }
        self.apply_plan(debate);
        // The fingerprint says which text was debated, so it changes only when a turn is about to judge the new text.
        let handling = self.one_off().map(Handling::of);
        if !handling.as_ref().map_or(!debate.is_finished(), |handling| handling.judges_proposal) {
            return;
        }
        let opening = &self.work.opening;
        let note = match handling {
            Some(handling) => handling.note,
            None => debate.subject.has_changed_to(&opening.subject).then_some("The proposal changed"),
        };
        if let Some(note) = note {
            debate.log.note(&format!("{note} after round {}.", debate.progress.rounds));
        }
        debate.subject = opening.subject.clone();
        debate.inputs.extend(opening.inputs.iter().skip(debate.inputs.len()).cloned());
    }

    fn apply_plan(&self, debate: &mut Debate) {
        let rounds_done = debate.progress.rounds;
        let has_rounds_left = debate.plan.rounds > rounds_done;
        let is_mid_round = !debate.progress.turns.is_empty();
        match self.pace {
            Pace::ToTheEnd | Pace::PauseAfter(_) => {
                if debate.is_finished() && self.work.task == (Task::Extend { from_round: rounds_done }) {
                    debate.extend(self.work.opening.plan.clone());
                }
            }
            Pace::WrapUp if has_rounds_left => {
                debate.plan.rounds = rounds_done + u32::from(is_mid_round || rounds_done == 0);
                debate.plan.auto = false;
            }
            Pace::ConcludeNow if has_rounds_left => {
                if debate.speeches.iter().any(|speech| speech.round > rounds_done) {
                    debate.progress.rounds += 1;
                    debate.log.note(&format!("Round {} was cut short at the user's request.", rounds_done + 1));
                }
                debate.progress.turns.clear();
                debate.plan.rounds = debate.progress.rounds;
                debate.plan.auto = false;
            }
            Pace::WrapUp | Pace::ConcludeNow => {}
        }
    }
}

fn digest_of(document: &Document) -> String {
    state::digest(&document.text(), 32)
}
