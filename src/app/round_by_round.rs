//! Running a debate one round for each request, for a caller that tells its user about every round.

use std::path::Path;

use crate::app::answer::answer_in;
use crate::app::relay::hand_in;
use crate::app::ruling::{self, CallersRuling};
use crate::app::run::Run;
use crate::app::snapshot::{Snapshot, State};
use crate::engine::debate::FramingState;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::run::turn::RelayedReply;
use crate::run::{Frontend, Job, Pace, Session};
use crate::workspace::Workspace;

/// What the caller wants next.
pub enum Request {
    /// The user's answer to the framing.
    Confirm(String),
    Replies(Vec<RelayedReply>),
    Answer {
        id: String,
        text: String,
    },
    /// By default, the first round that the caller has not been told about.
    Round(Option<u32>),
    /// Finish the round in progress and conclude.
    Conclude(CallersRuling),
}

/// Refers to a debate without locking it.
pub struct DebateHandle(Session);

impl DebateHandle {
    /// `None` unless the debate belongs to the workspace at `start`.
    pub fn find(id: &str, start: &Path) -> Result<Option<Self>> {
        let root = Workspace::find(start, &[])?.root;
        Ok(Session::find(id, start).ok().filter(|session| session.workspace() == root).map(Self))
    }

    pub fn id(&self) -> &str {
        self.0.id()
    }

    pub fn next_round(&self) -> u32 {
        self.0.rounds_reported() + 1
    }

    /// Notes that the caller has received the rounds up to `round`.
    pub fn mark_reported(&self, round: u32) -> Result<()> {
        self.0.set_rounds_reported(round)
    }

    /// Whether the conclusion had been asked for when this handle was made.
    pub fn is_wrapping_up(&self) -> bool {
        is_wrapping_up(&self.0)
    }
}

impl<'a> Run<'a> {
    /// Like [`Run::debate`], but advancing it only frames the debate.
    pub fn round_by_round(project: &'a Project, job: &Job, frontend: &dyn Frontend) -> Result<Self> {
        let mut run = Self::debate(project, job, frontend)?;
        let session = &mut run.locked.session;
        let rounds_done = session.debate(project)?.progress.rounds;
        session.set_pace(Pace::PauseAfter(rounds_done))?;
        session.set_rounds_reported(rounds_done)?;
        Ok(run)
    }

    pub async fn step(mut self, request: Request, frontend: &dyn Frontend) -> Result<Snapshot> {
        let project = self.project;
        let session = &mut self.locked.session;
        let reported = session.rounds_reported();
        // A debate that was begun on the command line must not run past this caller either.
        let mut pace = if session.pace() == Pace::ToTheEnd { Pace::PauseAfter(reported) } else { session.pace() };
        let mut replies = Vec::new();
        match request {
            Request::Confirm(text) => {
                // A round that was asked for before the confirmation does not start by itself.
                if session.debate(project)?.progress.framing != FramingState::Confirmed && !is_wrapping_up(session) {
                    pace = Pace::PauseAfter(reported);
                }
                replies.push(RelayedReply { id: session.confirmation_id(), text });
            }
            Request::Replies(given) => replies = given,
            Request::Answer { id, text } => drop(answer_in(project, &session.file(project)?, &id, &text)?),
            Request::Round(Some(round)) if (1..=reported).contains(&round) => return recall(project, session, round),
            Request::Round(Some(round)) if round != reported + 1 => {
                let hint = format!("Round {} comes next. Leave out `round`.", reported + 1);
                return Err(Error::input(format!("round {round} cannot be run now"), hint));
            }
            Request::Round(_) if is_wrapping_up(session) => {}
            Request::Round(_) => pace = Pace::PauseAfter(reported + 1),
            Request::Conclude(callers_ruling) => {
                ruling::record(project, session, &callers_ruling)?;
                if !is_wrapping_up(session) {
                    pace = Pace::WrapUp;
                }
            }
        }
        session.set_pace(pace)?;
        if replies.is_empty() {
            return self.advance(frontend).await;
        }
        let id = self.id().to_owned();
        // Each reply takes the lock for itself.
        drop(self);
        hand_in(project, &id, replies, frontend).await
    }
}

fn is_wrapping_up(session: &Session) -> bool {
    matches!(session.pace(), Pace::WrapUp | Pace::ConcludeNow)
}

fn recall(project: &Project, session: &Session, round: u32) -> Result<Snapshot> {
    let file = session.file(project)?;
    Ok(Snapshot {
        id: session.id().to_owned(),
        artifact: (!session.is_draft()).then(|| file.shown().to_owned()),
        debate: session.debate(project)?,
        state: State::Recalled,
        new_rounds: round..=round,
    })
}
