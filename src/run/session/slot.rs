//! Where sessions are kept in the state folder, and the lock that keeps two runs off one debate.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Pace, Phase, Session, Storage, Task, Work};
use crate::engine::run_log::Spent;
use crate::error::{Error, Remedy, Result};
use crate::project::Project;
use crate::run::state::{self, Lock};
use crate::workspace::settings::UserDirs;

/// The first digits of an id name the session's folder. The rest tell it from earlier sessions there.
const KEY_DIGITS: usize = 8;
/// Replies to one wave may be handed in at the same time, and each waits this long for the lock.
const LOCK_WAIT: Duration = Duration::from_secs(45);

/// The folder for one kind of work in one place. It holds one session at a time.
pub struct SessionSlot {
    state: PathBuf,
    key: String,
    lock_name: String,
    /// `None` until it is locked. A dry run never locks, and so writes nothing.
    lock: Option<Lock>,
}

/// A session that this process may run.
pub struct LockedSession {
    pub session: Session,
    /// Warnings to show when the run is announced. `None` if an earlier process has announced it.
    pub(in crate::run) announcement: Option<Vec<String>>,
    _lock: Option<Lock>,
}

impl SessionSlot {
    /// `place` identifies the thread, artifact or draft. `kind` is a format, or the name of a one-off command.
    /// All work on one thread shares a lock.
    pub fn new(project: &Project, thread_dir: Option<&Path>, place: &str, kind: &str) -> Result<Self> {
        let locked_place = thread_dir.map_or(place.to_owned(), |dir| dir.display().to_string());
        Ok(Self {
            state: state::folder(&project.dirs, &project.start)?,
            key: state::digest(&(place, kind), KEY_DIGITS),
            lock_name: state::digest(&locked_place, 16),
            lock: None,
        })
    }

    pub fn lock(&mut self) -> Result<()> {
        self.lock = Some(Lock::take(&self.state, &self.lock_name, Duration::ZERO)?);
        Ok(())
    }

    fn folder(&self) -> PathBuf {
        self.state.join("runs").join(&self.key)
    }

    /// The session that is here now, finished or not.
    pub fn occupant(&self) -> Option<Session> {
        Session::load(&self.folder())
    }

    /// Puts a session for `work` in the slot. If the occupant was interrupted in the same work, the new session keeps
    /// its id and its journal, so that no call is paid for twice.
    pub fn start(self, project: &Project, work: Work, baseline: Spent, warnings: Vec<String>) -> Result<LockedSession> {
        let mut session = Session {
            id: format!("{}{:04x}", self.key, fastrand::u16(..)),
            folder: self.folder(),
            lock_name: self.lock_name.clone(),
            workspace: project.workspace.root.clone(),
            options: project.options.clone(),
            work,
            baseline,
            pace: Pace::ToTheEnd,
            phase: Phase::Running,
        };
        if self.lock.is_some() {
            match self.occupant().filter(|earlier| session.continues(earlier)) {
                Some(earlier) => session.inherit(earlier),
                None => {
                    session.discard();
                    session.recover_journal_after_move(project);
                }
            }
            session.save()?;
        } else if session.is_draft() && session.work.task != Task::Resume {
            // A real run would have discarded any earlier draft here, so a dry run must not read one.
            session.folder.push("dry-run");
        }
        Ok(LockedSession { session, announcement: Some(warnings), _lock: self.lock })
    }

    /// Takes over the occupant as it is.
    pub fn resume(self, session: Session) -> LockedSession {
        LockedSession { session, announcement: Some(Vec::new()), _lock: self.lock }
    }
}

impl LockedSession {
    /// Locks a session that another process started. `id` may also be that of one of its turns.
    pub fn reopen(id: &str, start: &Path) -> Result<Self> {
        let unlocked = Session::find(id, start)?;
        let state = unlocked.folder.ancestors().nth(2).unwrap_or(&unlocked.folder);
        let lock = Lock::take(state, &unlocked.lock_name, LOCK_WAIT)?;
        // Read it again, since whoever held the lock may have changed it.
        Ok(Self { session: Session::find(id, start)?, announcement: None, _lock: Some(lock) })
    }

    pub fn warnings(&self) -> &[String] {
        self.announcement.as_deref().unwrap_or_default()
    }

    /// Sets the pace before the run starts. In a dry run nothing is written.
    pub(in crate::run) fn with_pace(mut self, pace: Pace) -> Result<Self> {
        self.session.pace = pace;
        if self._lock.is_some() {
            self.session.save()?;
        }
        Ok(self)
    }
}

impl Session {
    /// The session that an id, or the id of one of its turns, belongs to.
    pub fn find(id: &str, start: &Path) -> Result<Self> {
        let session_id = id.split('-').next().unwrap_or_default();
        let key = session_id.get(..KEY_DIGITS).filter(|key| key.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let dirs = UserDirs::from_env();
        let mut sessions = state::folders(&dirs, start).filter_map(|state| Self::load(&state.join("runs").join(key?)));
        sessions.find(|session| session.id == session_id).ok_or_else(|| {
            Error::input(format!("no debate in progress has the id `{id}`"), "Check the id.")
                .with_remedy(Remedy::ListPending)
        })
    }

    /// The sessions of this workspace that have not finished.
    pub fn unfinished(project: &Project) -> Vec<Self> {
        let states = state::folders(&project.dirs, &project.start);
        let slots = states.filter_map(|state| std::fs::read_dir(state.join("runs")).ok()).flatten().flatten();
        let sessions = slots.filter_map(|slot| Self::load(&slot.path()));
        sessions.filter(|session| !session.is_finished() && session.workspace == project.workspace.root).collect()
    }

    fn continues(&self, earlier: &Session) -> bool {
        let same_file = earlier.work.storage == self.work.storage;
        match (&earlier.work.task, &self.work.task) {
            _ if earlier.is_finished() => false,
            (Task::Begin { .. }, Task::Begin { .. }) => !earlier.path().exists() && self.has_proposal_of(earlier),
            (_, Task::Begin { .. }) => false,
            (_, Task::Resume) => same_file,
            (before, now) => before == now && same_file,
        }
    }

    fn has_proposal_of(&self, other: &Session) -> bool {
        self.work.opening.subject.has_same_text_as(&other.work.opening.subject)
    }

    fn inherit(&mut self, earlier: Session) {
        self.id = earlier.id;
        self.baseline = earlier.baseline;
        self.phase = earlier.phase;
        // A repeated `--new` finds its own file by this task, however often the run is interrupted.
        if self.work.task == Task::Resume && matches!(earlier.work.task, Task::Begin { .. }) {
            self.work.task = earlier.work.task;
        }
    }

    /// Slots go by path, so a debate whose folder was moved during a run has left its journal in another slot.
    fn recover_journal_after_move(&self, project: &Project) {
        let Storage::File(path) = &self.work.storage else { return };
        let was_moved_here = |other: &Session| {
            let old_path = other.path();
            old_path.file_name() == path.file_name()
                && !old_path.exists()
                && other.anchors().any(|anchor| !anchor.exists())
                && self.has_proposal_of(other)
        };
        if let Some(moved) = Session::unfinished(project).into_iter().find(was_moved_here) {
            let _ = std::fs::rename(&moved.folder, &self.folder);
        }
    }

    /// The thread's folder and the proposal's own files. While they exist, the artifact's path is still the right one.
    pub(in crate::run) fn anchors(&self) -> impl Iterator<Item = PathBuf> {
        let subject = &self.work.opening.subject;
        let main_source = subject.sources.first().filter(|source| !subject.context.contains(source));
        self.work.thread_dir.clone().into_iter().chain(main_source.map(|source| self.workspace.join(source)))
    }
}
