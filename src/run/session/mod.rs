//! A run in progress, kept in the state folder so that another process can go on with it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::artifact::{ArtifactFile, Links};
use crate::engine::debate::Debate;
use crate::engine::plan::Plan;
use crate::engine::run_log::Spent;
use crate::engine::subject::{Input, Subject};
use crate::error::{Error, Result};
use crate::project::Options;
use crate::project::Project;
use crate::run::start::prepare::LockedSession;
use crate::run::state::{self, Lock};
use crate::run::turn::journal::Journal;
use crate::text::line::Line;
use crate::workspace::roots::Roots;
use crate::workspace::settings::UserDirs;

/// The first digits of an id name the session's folder. The rest tell it from earlier ones there.
const KEY_DIGITS: usize = 8;
/// Replies to one wave may be handed in at once, and each waits for its turn at the lock.
const PATIENCE: Duration = Duration::from_secs(45);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Session {
    pub id: String,
    #[serde(skip)]
    pub folder: PathBuf,
    pub lock: String,
    pub workspace: PathBuf,
    pub options: Options,
    /// `None` keeps the debate as a draft in `folder`.
    pub artifact: Option<PathBuf>,
    pub thread_dir: Option<PathBuf>,
    pub brief: String,
    pub task: Task,
    pub opening: Opening,
    /// What the debate had spent before this session. Limits count from here.
    pub baseline: Spent,
    pub confirmation: Option<Confirmation>,
    /// Start no round after this one, and no conclusion.
    pub hold_after: Option<u32>,
    /// End with the round in progress.
    pub cut_short: bool,
    /// The last turn is about to be saved. A run that is killed now must not add rounds when it is repeated.
    pub concluding: bool,
    pub finished: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// `forced` by `--new`.
    Begin {
        forced: bool,
    },
    Resume,
    Extend {
        from_round: u32,
    },
    Recheck,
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

/// The user's word on the framing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confirmation {
    Accept,
    /// A new summary, after an optional `# Title` line.
    Edit(String),
    Cancel,
}

impl Confirmation {
    /// "Yes, but..." is neither a yes nor a summary, so it is refused.
    pub fn from_words(text: &str) -> Result<Self> {
        let words = text.trim().trim_end_matches(['.', '!']).to_lowercase();
        let doubtful = ["yes ", "yes,", "yes.", "ok,", "no,", "no."].iter().any(|start| words.starts_with(start));
        match words.as_str() {
            "yes" | "y" | "ok" | "accept" => Ok(Confirmation::Accept),
            "no" | "n" | "cancel" => Ok(Confirmation::Cancel),
            _ if doubtful || words.is_empty() => Err(Error::input(
                "that neither confirms the framing nor replaces it",
                "Give just `yes`, just `no`, or the whole new summary.",
            )),
            _ => Ok(Confirmation::Edit(text.trim().to_owned())),
        }
    }
}

impl Session {
    /// The name of the folder for debates of one kind in one place.
    pub fn key(place: &str, kind: &str) -> String {
        state::digest(&(place, kind), KEY_DIGITS)
    }

    pub fn at(folder: PathBuf) -> Option<Self> {
        state::load::<Self>(&folder.join("session.json")).map(|session| Self { folder, ..session })
    }

    /// The session that an id, or the id of one of its turns, belongs to.
    pub fn find(id: &str, start: &Path) -> Result<Self> {
        let own = id.split('-').next().unwrap_or_default();
        let key = own.get(..KEY_DIGITS).filter(|key| key.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let dirs = UserDirs::from_env();
        let mut found = state::folders(&dirs, start).filter_map(|state| Self::at(state.join("runs").join(key?)));
        found.find(|session| session.id == own).ok_or_else(|| {
            Error::input(
                format!("no debate in progress has the id `{id}`"),
                "Run the debate's own command again: it lists what is waiting.",
            )
        })
    }

    /// The sessions of a workspace that have not ended.
    pub fn unfinished(project: &Project) -> Vec<Self> {
        let runs = state::folders(&project.dirs, &project.start)
            .filter_map(|state| std::fs::read_dir(state.join("runs")).ok());
        let sessions = runs.flatten().flatten().filter_map(|entry| Self::at(entry.path()));
        sessions.filter(|session| !session.finished && session.workspace == project.workspace.root).collect()
    }

    /// Locks a session that another process began.
    pub fn reopen(id: &str, start: &Path) -> Result<(Project, LockedSession)> {
        let session = Self::find(id, start)?;
        let lock = Lock::take(session.folder.ancestors().nth(2).unwrap_or(&session.folder), &session.lock, PATIENCE)?;
        // Whoever held the lock may have moved it on.
        let session = Self::find(id, start)?;
        let project = Project::open(&session.workspace, session.options.clone())?;
        Ok((project, LockedSession { session, warnings: Vec::new(), announce: false, _lock: Some(lock) }))
    }

    pub fn save(&self) -> Result<()> {
        state::store(&self.folder.join("session.json"), self)
            .map_err(|cause| Error::io("write", self.folder.display(), &cause))
    }

    /// The rounds whose result an MCP caller has had. It has a file of its own, so that noting it needs no lock.
    pub fn rounds_reported(&self) -> u32 {
        state::load(&self.folder.join("reported.json")).unwrap_or_default()
    }

    pub fn report_rounds(&self, rounds: u32) -> Result<()> {
        state::store(&self.folder.join("reported.json"), &rounds)
            .map_err(|cause| Error::io("write", self.folder.display(), &cause))
    }

    pub fn journal(&self) -> Journal {
        Journal::at(self.folder.join("journal"))
    }

    pub fn draft_path(&self) -> PathBuf {
        self.folder.join("draft.md")
    }

    pub fn file(&self, project: &Project) -> Result<ArtifactFile> {
        if let Some(path) = &self.artifact {
            return project.named_artifact(path);
        }
        let root = &project.workspace.root;
        let draft = ArtifactFile::new(&Roots::new(root, &[])?.with_file(&self.draft_path()), root, &self.draft_path());
        Ok(draft.with_links(Links::default()))
    }

    pub fn confirmation_id(&self) -> String {
        format!("{}-confirm", self.id)
    }

    /// The debate as it stands.
    pub fn debate(&self, project: &Project) -> Result<Debate> {
        let mut debate = self.file(project)?.load()?.map_or_else(|| self.blank_debate(), |document| document.debate);
        self.apply_to(&mut debate);
        Ok(debate)
    }

    /// The debate before its first turn.
    pub fn blank_debate(&self) -> Debate {
        let Opening { title, date, plan, subject, inputs } = self.opening.clone();
        Debate { title, date, plan, subject, inputs, ..Debate::default() }
    }

    /// Brings the opening to a debate as read from its file. Doing so twice changes nothing.
    pub fn apply_to(&self, debate: &mut Debate) {
        let from_here = self.task == Task::Extend { from_round: debate.progress.rounds };
        if from_here && debate.is_finished() && !self.cut_short && !self.finished {
            debate.extend(self.opening.plan.clone());
        }
        if self.cut_short && !debate.is_finished() && debate.plan.rounds > debate.progress.rounds {
            let in_progress = !debate.progress.turns.is_empty() || debate.progress.rounds == 0;
            (debate.plan.rounds, debate.plan.auto) = (debate.progress.rounds + u32::from(in_progress), false);
        }
        // Only what will be debated may count as debated.
        if debate.is_finished() && (self.task != Task::Recheck || self.finished) {
            return;
        }
        let changed = debate.subject.has_changed_to(&self.opening.subject);
        match self.task {
            Task::Recheck if !changed => debate
                .log
                .note(&format!("The proposal was rechecked, unchanged, after round {}.", debate.progress.rounds)),
            Task::Recheck => {
                debate.log.note(&format!("The revised proposal was rechecked after round {}.", debate.progress.rounds))
            }
            _ if changed => debate.log.note(&format!("The proposal changed after round {}.", debate.progress.rounds)),
            _ => {}
        }
        debate.subject = self.opening.subject.clone();
        debate.inputs.extend(self.opening.inputs.iter().skip(debate.inputs.len()).cloned());
    }
}
