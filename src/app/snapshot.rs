//! Where a debate stands after an operation.

use std::ops::RangeInclusive;

use crate::app::next_step::NextStep;
use crate::engine::concern::ConcernId;
use crate::engine::debate::Debate;
use crate::engine::implementation::Implementation;
use crate::engine::turns::OneOff;
use crate::error::Result;
use crate::project::Project;
use crate::run::{OneOffResult, Pace, Session, Stop, Stopped, Waiting};

pub struct Snapshot {
    /// Names the debate in `debate reply` and in MCP calls.
    pub id: String,
    /// The artifact's path as shown to the user. `None` for a draft, and until the first save.
    pub artifact: Option<String>,
    pub debate: Debate,
    pub state: State,
    /// The complete rounds that a caller who goes round by round should now be told about.
    pub new_rounds: RangeInclusive<u32>,
}

pub enum State {
    Done {
        /// In Markdown. For a draft, the whole artifact.
        conclusion: String,
        /// `None` for a draft, which no other command can find.
        next: Option<NextStep>,
        /// The turn, if the session was a one-off. It is here also when another process handed in the reply.
        one_off: Option<Box<OneOffResult>>,
    },
    Waiting(Waiting),
    /// Between rounds, until the caller asks for the next round or the conclusion.
    Paused,
    /// The caller asked for a round again, and nothing was run. `new_rounds` is that round.
    Recalled,
    Cancelled,
}

impl Snapshot {
    pub(super) fn of(project: &Project, session: &Session, stopped: Stopped) -> Result<Self> {
        let Stopped { stop, debate, conclusion } = stopped;
        let file = session.file(project)?;
        let artifact = (conclusion.is_some() && !session.is_draft()).then(|| file.shown().to_owned());
        // The command line may have run further than a round-by-round caller has asked.
        let last_round = match session.pace() {
            Pace::PauseAfter(round) if !session.is_finished() => round.min(debate.progress.rounds),
            _ => debate.progress.rounds,
        };
        let state = match stop {
            Stop::Done => State::Done {
                conclusion: conclusion.unwrap_or_default(),
                next: artifact.as_ref().map(|_| NextStep::after(project, file.path(), &debate)),
                one_off: session.result().map(Box::new),
            },
            Stop::Waiting(waiting) => State::Waiting(waiting),
            Stop::Paused => State::Paused,
            Stop::Cancelled => State::Cancelled,
        };
        let new_rounds = session.rounds_reported() + 1..=last_round;
        Ok(Self { id: session.id().to_owned(), artifact, debate, state, new_rounds })
    }

    /// The outcome and what it rests on, in one line.
    pub fn summary(&self) -> String {
        format!("{}: {}", self.debate.outcome_label(), self.debate.outcome_detail())
    }

    /// Whether a single turn has just ended on a debate that has no rounds.
    pub fn is_review(&self) -> bool {
        let State::Done { one_off: Some(result), .. } = &self.state else { return false };
        self.debate.progress.rounds == 0 && matches!(result.task, OneOff::Review(_) | OneOff::Recheck(_))
    }

    /// The turn that has just ended, if the session was a one-off.
    pub(super) fn one_off(&self) -> Option<&OneOffResult> {
        let State::Done { one_off, .. } = &self.state else { return None };
        one_off.as_deref()
    }

    /// If a revision has just been designed, the concerns that it fixes.
    pub fn revised_concerns(&self) -> Option<&[ConcernId]> {
        let OneOff::Revision(turn) = &self.one_off()?.task else { return None };
        Some(&turn.concerns)
    }

    /// If the code has just been verified, the results.
    pub fn verified(&self) -> Option<&Implementation> {
        self.debate
            .implementation
            .as_ref()
            .filter(|_| self.one_off().is_some_and(|result| matches!(result.task, OneOff::Verification(_))))
    }

    /// Whether the debate has ended without a file in the workspace.
    pub fn is_unsaved(&self) -> bool {
        matches!(self.state, State::Done { .. }) && self.artifact.is_none()
    }
}
