//! Matching short calls to long work. A debate has one piece of work at a time, which outlives the call that began it.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::status::Status;
use super::tools::{Call, Open, Round};
use super::work::{self, Work};
use super::{LONGEST_WAIT, Setup};
use crate::app::{DebateHandle, Event};
use crate::error::{Error, Result};

const BUSY: &str = "Earlier work is still running, and this call was not acted on. Repeat it with the same arguments.";

pub struct CallFailure {
    pub debate_id: Option<String>,
    pub error: Error,
}

impl From<Error> for CallFailure {
    fn from(error: Error) -> Self {
        Self { debate_id: None, error }
    }
}

/// The work on one debate whose result no call has returned yet.
type WorkInProgress = Arc<Mutex<Option<Work>>>;

pub struct Dispatcher {
    setup: Setup,
    by_debate: Mutex<HashMap<String, WorkInProgress>>,
}

impl Dispatcher {
    pub fn new(setup: Setup) -> Self {
        Self { setup, by_debate: Mutex::default() }
    }

    pub async fn answer(&self, mut call: Call) -> Result<Status, CallFailure> {
        let began = Instant::now();
        let id = match &call {
            Call::Open(open) => &self.open(open, began).await?,
            Call::Confirm(confirm) => &confirm.debate_id,
            Call::Round(round) => &round.debate_id,
            Call::Reply(keyed) | Call::Answer(keyed) => &keyed.debate_id,
            Call::Verdict(verdict) => &verdict.debate_id,
        };
        let debate = self.find(id)?;
        // The number is fixed on arrival, so that two calls made during one round both mean that round.
        if let Call::Round(Round { round, .. }) = &mut call {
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
        self.by_debate.lock().await.insert(id.clone(), Arc::new(Mutex::new(Some(work))));
        Ok(id)
    }

    fn find(&self, id: &str) -> Result<DebateHandle> {
        DebateHandle::find(id, &self.setup.start)?.ok_or_else(|| {
            let hint = "Call debate_open again: it resumes an unfinished debate where it stopped.";
            Error::input(format!("no debate in this workspace has the id `{id}`"), hint)
        })
    }

    /// Lets any earlier work end, then does the call's own. At the deadline it reports that the work is still running.
    async fn wait_for(&self, debate: &DebateHandle, call: Call, deadline: Instant) -> Result<Status> {
        let id = debate.id();
        let in_progress = self.by_debate.lock().await.entry(id.to_owned()).or_default().clone();
        let Ok(mut in_progress) = timeout_at(deadline, in_progress.lock()).await else {
            return Ok(Status::running(id, BUSY));
        };
        let brings_no_text = matches!(call, Call::Round(_) | Call::Verdict(_));
        let mut events = Vec::new();
        loop {
            let work = match &mut *in_progress {
                Some(work) => work,
                None => in_progress.insert(work::resume(self.setup.clone(), id.to_owned(), call.clone(), events)?),
            };
            let is_own_work = work.call == call;
            let Ok(result) = timeout_at(deadline, &mut work.result).await else {
                let next = if is_own_work { self.how_to_keep_waiting(id, &call) } else { BUSY };
                return Ok(Status::running(id, next).with(work.take_events()));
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

    fn how_to_keep_waiting(&self, id: &str, call: &Call) -> &'static str {
        match call {
            Call::Round(_) => "Call debate_round again.",
            Call::Verdict(_) => "Call debate_verdict again.",
            _ if self.find(id).is_ok_and(|debate| debate.is_wrapping_up()) => "Call debate_verdict to continue.",
            _ => "Call debate_round to continue.",
        }
    }
}
