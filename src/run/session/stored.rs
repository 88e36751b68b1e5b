//! The files in a session's folder. `session.json` keeps the flat form that every release has written.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Consent, OneOffResult, Opening, Pace, Phase, Session, Storage, Task, Work};
use crate::engine::run_log::Spent;
use crate::engine::turns::{OneOff, RecheckTurn};
use crate::error::{Error, Result};
use crate::project::Options;
use crate::run::state;

const SESSION_FILE: &str = "session.json";
/// A file of its own, so that an MCP server can write it without the session's lock.
const REPORTED_FILE: &str = "reported.json";
const RESULT_FILE: &str = "result.json";

#[derive(Serialize, Deserialize)]
struct StoredSession {
    id: String,
    lock: String,
    workspace: PathBuf,
    options: Options,
    artifact: Option<PathBuf>,
    thread_dir: Option<PathBuf>,
    brief: String,
    task: StoredTask,
    opening: Opening,
    baseline: Spent,
    confirmation: Option<StoredConsent>,
    hold_after: Option<u32>,
    cut_short: bool,
    #[serde(default)]
    conclude_now: bool,
    concluding: bool,
    #[serde(default)]
    saving: Option<String>,
    finished: bool,
}

#[derive(Serialize, Deserialize)]
enum StoredTask {
    /// How version 0.1 wrote its only one-off turn.
    Recheck,
    #[serde(untagged)]
    Current(Task),
}

#[derive(Serialize, Deserialize)]
enum StoredConsent {
    Accept,
}

impl StoredSession {
    fn of(session: Session) -> Self {
        let Session { id, folder: _, lock_name, workspace, options, work, baseline, pace, phase } = session;
        let Work { task, storage, thread_dir, brief, opening, consent } = work;
        Self {
            id,
            lock: lock_name,
            workspace,
            options,
            artifact: if let Storage::File(path) = storage { Some(path) } else { None },
            thread_dir,
            brief,
            task: StoredTask::Current(task),
            opening,
            baseline,
            confirmation: (consent == Consent::Given).then_some(StoredConsent::Accept),
            hold_after: if let Pace::PauseAfter(round) = pace { Some(round) } else { None },
            cut_short: pace == Pace::WrapUp,
            conclude_now: pace == Pace::ConcludeNow,
            concluding: phase != Phase::Running,
            finished: phase == Phase::Finished,
            saving: if let Phase::Concluding { saving } = phase { saving } else { None },
        }
    }

    fn into_session(self, folder: &Path) -> Session {
        let pace = if self.conclude_now {
            Pace::ConcludeNow
        } else if self.cut_short {
            Pace::WrapUp
        } else {
            self.hold_after.map_or(Pace::ToTheEnd, Pace::PauseAfter)
        };
        let phase = if self.finished {
            Phase::Finished
        } else if self.concluding {
            Phase::Concluding { saving: self.saving }
        } else {
            Phase::Running
        };
        let work = Work {
            task: match self.task {
                StoredTask::Recheck => Task::OneOff(OneOff::Recheck(RecheckTurn { proposal_changed: true })),
                StoredTask::Current(task) => task,
            },
            storage: self.artifact.map_or(Storage::Draft, Storage::File),
            thread_dir: self.thread_dir,
            brief: self.brief,
            opening: self.opening,
            consent: Consent::given_if(self.confirmation.is_some()),
        };
        let Self { id, lock: lock_name, workspace, options, baseline, .. } = self;
        Session { id, folder: folder.to_owned(), lock_name, workspace, options, work, baseline, pace, phase }
    }
}

impl Session {
    /// `None` also for a damaged file: the artifact holds every finished turn, so a new session can take over.
    pub(super) fn load(folder: &Path) -> Option<Self> {
        state::load::<StoredSession>(&folder.join(SESSION_FILE)).map(|stored| stored.into_session(folder))
    }

    pub(super) fn save(&self) -> Result<()> {
        self.write(SESSION_FILE, &StoredSession::of(self.clone()))
    }

    /// How many rounds a caller that goes round by round has been told about.
    pub fn rounds_reported(&self) -> u32 {
        state::load(&self.folder.join(REPORTED_FILE)).unwrap_or_default()
    }

    pub fn set_rounds_reported(&self, rounds: u32) -> Result<()> {
        self.write(REPORTED_FILE, &rounds)
    }

    pub fn result(&self) -> Option<OneOffResult> {
        state::load(&self.folder.join(RESULT_FILE))
    }

    pub(in crate::run) fn keep_result(&self, result: &OneOffResult) -> Result<()> {
        self.write(RESULT_FILE, result)
    }

    /// Deletes the session with its journal, draft and result.
    pub(in crate::run) fn discard(&self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        state::store(&self.folder.join(name), value).map_err(|cause| Error::io("write", self.folder.display(), &cause))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// A `session.json` of version 0.1 with `changes`, loaded, saved and loaded again.
    fn loaded(changes: Value) -> Session {
        let mut stored = json!({
            "id": "0123456789ab", "lock": "l", "workspace": "/w", "artifact": "/w/a.md", "thread_dir": null,
            "options": {"models": [], "base_url": null, "max_cost": null, "max_tokens": null, "roots": [],
                        "no_web": false, "no_questions": false, "hosted": true},
            "brief": "Queue the receipts.", "task": "Resume", "baseline": {"calls": 2}, "confirmation": null,
            "opening": {"title": "Queue", "date": "2026-03-07", "plan": {"rounds": 2}, "subject": {}, "inputs": []},
            "hold_after": null, "cut_short": false, "concluding": false, "finished": false,
        });
        stored.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(SESSION_FILE), stored.to_string()).unwrap();
        Session::load(folder.path()).unwrap().save().unwrap();
        Session::load(folder.path()).unwrap()
    }

    #[test]
    fn every_released_task_loads() {
        let tasks = [
            (json!({"Begin": {"forced": true}}), Task::Begin { forced: true }),
            (json!("Resume"), Task::Resume),
            (json!({"Extend": {"from_round": 2}}), Task::Extend { from_round: 2 }),
            (json!("Recheck"), Task::OneOff(OneOff::Recheck(RecheckTurn { proposal_changed: true }))),
        ];
        for (stored, task) in tasks {
            assert_eq!(loaded(json!({"task": stored})).work.task, task);
        }
    }

    #[test]
    fn released_flags_load_as_named_states() {
        let states = [
            (json!({}), Pace::ToTheEnd, Phase::Running),
            (json!({"hold_after": 1}), Pace::PauseAfter(1), Phase::Running),
            (json!({"cut_short": true, "concluding": true}), Pace::WrapUp, Phase::Concluding { saving: None }),
            (json!({"concluding": true, "finished": true}), Pace::ToTheEnd, Phase::Finished),
        ];
        for (flags, pace, phase) in states {
            let session = loaded(flags);
            assert_eq!((session.pace, session.phase), (pace, phase));
        }
        let work = loaded(json!({"artifact": null, "confirmation": "Accept"})).work;
        assert_eq!((work.storage, work.consent), (Storage::Draft, Consent::Given));
    }
}
