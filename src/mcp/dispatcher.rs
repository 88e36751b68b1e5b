//! Matching short calls to long work. A debate has one piece of work at a time, which outlives the call that began it.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::status::Status;
use super::tools::{Call, DebateCall, Open, Round, Step};
use super::work::{self, Work};
use super::{LONGEST_WAIT, Setup};
use crate::app::{DebateHandle, Event};
use crate::error::{Error, Result};

const BUSY: &str = "Earlier work is still running, and this call was not acted on. Repeat it with the same arguments.";
const REPEAT: &str = "The work goes on. Repeat this call with the same arguments to get its result.";

pub struct CallFailure {
    pub debate_id: Option<String>,
    pub error: Error,
}

impl From<Error> for CallFailure {
    fn from(error: Error) -> Self {
        Self { debate_id: None, error }
    }
}

/// Work whose result no call has returned yet.
type WorkInProgress = Arc<Mutex<Option<Work>>>;

pub struct Dispatcher {
    setup: Setup,
    /// By the id of a debate, or by the arguments of a step.
    work: Mutex<HashMap<String, WorkInProgress>>,
}

impl Dispatcher {
    pub fn new(setup: Setup) -> Self {
        Self { setup, work: Mutex::default() }
    }

    pub async fn answer(&self, call: Call) -> Result<Status, CallFailure> {
        match call {
            Call::Debate(call) => self.answer_on_debate(call).await,
            Call::Step(step) => Ok(self.answer_step(step).await?),
        }
    }

    /// A step has no id before it starts, so its work is found again by its arguments.
    async fn answer_step(&self, step: Step) -> Result<Status> {
        if !step.may_call_model() {
            // It is quick, and its result would be out of date if it were kept for a later call.
            return work::step(self.setup.clone(), step)?.result.await.unwrap_or_else(|_| Err(work::crashed()));
        }
        let deadline = Instant::now() + self.setup.wait;
        let in_progress = self.work_on(format!("{step:?}")).await;
        let Ok(mut in_progress) = timeout_at(deadline, in_progress.lock()).await else {
            return Ok(Status::running(None, REPEAT));
        };
        let work = match &mut *in_progress {
            Some(work) => work,
            None => in_progress.insert(work::step(self.setup.clone(), step)?),
        };
        let Ok(result) = timeout_at(deadline, &mut work.result).await else {
            return Ok(Status::running(None, REPEAT).with(work.take_events()));
        };
        let events = work.take_events();
        *in_progress = None;
        Ok(result.unwrap_or_else(|_| Err(work::crashed()))?.with(events))
    }

    async fn work_on(&self, key: String) -> WorkInProgress {
        self.work.lock().await.entry(key).or_default().clone()
    }

    async fn answer_on_debate(&self, mut call: DebateCall) -> Result<Status, CallFailure> {
        let began = Instant::now();
        let id = match &call {
            DebateCall::Open(open) => &self.open(open, began).await?,
            DebateCall::Confirm(confirm) => &confirm.debate_id,
            DebateCall::Round(round) => &round.debate_id,
            DebateCall::Reply(reply) => &reply.debate_id,
            DebateCall::Answer(answer) => &answer.debate_id,
            DebateCall::Verdict(verdict) => &verdict.debate_id,
        };
        let debate = self.find(id)?;
        // The number is fixed on arrival, so that two calls made during one round both mean that round.
        if let DebateCall::Round(Round { round, .. }) = &mut call {
            round.get_or_insert(debate.next_round());
        }
        let answer = self.wait_for(&debate, call, began + self.setup.wait).await;
        answer.map_err(|error| CallFailure { debate_id: Some(debate.id().to_owned()), error })
    }

    /// Starts work on a new debate, and returns its id.
    async fn open(&self, open: &Open, began: Instant) -> Result<String> {
        let (work, id) = work::open(self.setup.clone(), open.clone())?;
        let too_slow = |_| Error::input("reading the proposal took too long", "Call debate_open again.");
        let Ok(id) = timeout_at(began + LONGEST_WAIT, id).await.map_err(too_slow)? else {
            return Err(work.result.await.ok().and_then(Result::err).unwrap_or_else(work::crashed));
        };
        self.work.lock().await.insert(id.clone(), Arc::new(Mutex::new(Some(work))));
        Ok(id)
    }

    fn find(&self, id: &str) -> Result<DebateHandle> {
        DebateHandle::find(id, &self.setup.start)?.ok_or_else(|| {
            let hint = "Call debate_open again: it resumes an unfinished debate where it stopped.";
            Error::input(format!("no debate in this workspace has the id `{id}`"), hint)
        })
    }

    /// Lets any earlier work end, then does the call's own. At the deadline it reports that the work is still running.
    async fn wait_for(&self, debate: &DebateHandle, call: DebateCall, deadline: Instant) -> Result<Status> {
        let id = debate.id();
        let in_progress = self.work_on(id.to_owned()).await;
        let Ok(mut in_progress) = timeout_at(deadline, in_progress.lock()).await else {
            return Ok(Status::running(Some(id), BUSY));
        };
        let brings_no_text = matches!(call, DebateCall::Round(_) | DebateCall::Verdict(_));
        let mut events = Vec::new();
        loop {
            let work = match &mut *in_progress {
                Some(work) => work,
                None => in_progress.insert(work::resume(self.setup.clone(), id.to_owned(), call.clone(), events)?),
            };
            let is_own_work = matches!(&work.call, Call::Debate(running) if *running == call);
            let Ok(result) = timeout_at(deadline, &mut work.result).await else {
                let next = if is_own_work { self.how_to_keep_waiting(id, &call) } else { BUSY };
                return Ok(Status::running(Some(id), next).with(work.take_events()));
            };
            events = work.take_events();
            *in_progress = None;
            match result.unwrap_or_else(|_| Err(work::crashed())) {
                Ok(status) if is_own_work => {
                    if let Some(round) = status.last_reported_round {
                        debate.mark_reported(round)?;
                    }
                    return Ok(status.with(events));
                }
                Ok(_) => {}
                Err(error) if is_own_work || brings_no_text => return Err(error),
                // The text that this call brings must not be lost to the failure of earlier work.
                Err(error) => events.push(Event::Warning { text: format!("Earlier work failed: {error}.") }),
            }
        }
    }

    fn how_to_keep_waiting(&self, id: &str, call: &DebateCall) -> &'static str {
        match call {
            DebateCall::Round(_) => "Call debate_round again.",
            DebateCall::Verdict(_) => "Call debate_verdict again.",
            _ if self.find(id).is_ok_and(|debate| debate.is_wrapping_up()) => "Call debate_verdict to continue.",
            _ => "Call debate_round to continue.",
        }
    }
}
