//! Matching short calls to long work. A debate has one piece of work at a time, which outlives the call that began it.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::status::Status;
use super::tools::{Call, Open, Round};
use super::work::{self, Work};
use super::{LONGEST_WAIT, Setup};
use crate::error::{Error, Result};
use crate::run::Session;
use crate::workspace::Workspace;

const BUSY: &str = "Earlier work is still running, and this call was not acted on. Repeat it with the same arguments.";

pub struct Failure {
    pub debate_id: Option<String>,
    pub error: Error,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { debate_id: None, error }
    }
}

/// The work on one debate whose result nobody has had yet.
type Slot = Arc<Mutex<Option<Work>>>;

pub struct Dispatcher {
    setup: Setup,
    slots: Mutex<HashMap<String, Slot>>,
}

impl Dispatcher {
    pub fn new(setup: Setup) -> Self {
        Self { setup, slots: Mutex::default() }
    }

    pub async fn answer(&self, mut call: Call) -> Result<Status, Failure> {
        let began = Instant::now();
        let id = match &call {
            Call::Open(open) => &self.open(open, began).await?,
            Call::Confirm(confirm) => &confirm.debate_id,
            Call::Round(round) => &round.debate_id,
            Call::Reply(keyed) | Call::Answer(keyed) => &keyed.debate_id,
            Call::Verdict(verdict) => &verdict.debate_id,
        };
        let session = self.session(id)?;
        // Settled on arrival, so that two calls made during one round both mean that round.
        if let Call::Round(Round { round, .. }) = &mut call {
            round.get_or_insert(session.rounds_reported() + 1);
        }
        let answer = self.attend(&session, call, began + self.setup.wait).await;
        answer.map_err(|error| Failure { debate_id: Some(session.id), error })
    }

    /// Starts on a new debate, and returns its id.
    async fn open(&self, open: &Open, began: Instant) -> Result<String> {
        let (work, id) = work::open(self.setup.clone(), open.clone())?;
        let slow = || Error::input("reading the proposal took too long", "Call debate_open again.");
        let id = timeout_at(began + LONGEST_WAIT, id).await.map_err(|_| slow())?.map_err(|_| work::crashed())??;
        self.slots.lock().await.insert(id.clone(), Arc::new(Mutex::new(Some(work))));
        Ok(id)
    }

    fn session(&self, id: &str) -> Result<Session> {
        let root = Workspace::find(&self.setup.start, &[])?.root;
        Session::find(id, &self.setup.start).ok().filter(|session| session.workspace == root).ok_or_else(|| {
            let hint = "Call debate_open again: it takes up an unfinished debate where it stopped.";
            Error::input(format!("no debate in this workspace has the id `{id}`"), hint)
        })
    }

    async fn attend(&self, session: &Session, call: Call, deadline: Instant) -> Result<Status> {
        let slot = self.slots.lock().await.entry(session.id.clone()).or_default().clone();
        let Ok(mut slot) = timeout_at(deadline, slot.lock()).await else {
            return Ok(Status::running(&session.id, BUSY));
        };
        let only_asks = matches!(call, Call::Round(_) | Call::Verdict(_));
        let mut carried = Vec::new();
        loop {
            let work = match &mut *slot {
                Some(work) => work,
                None => slot.insert(work::go_on(self.setup.clone(), session.id.clone(), call.clone(), carried)?),
            };
            let is_own = work.call == call;
            let Ok(result) = timeout_at(deadline, &mut work.result).await else {
                let next = match call {
                    _ if !is_own => BUSY,
                    Call::Open(_) | Call::Confirm(_) | Call::Reply(_) | Call::Answer(_) => {
                        still_running(session, &self.setup)
                    }
                    Call::Round(_) => "Call debate_round again.",
                    Call::Verdict(_) => "Call debate_verdict again.",
                };
                return Ok(Status::running(&session.id, next).with(work.take_events()));
            };
            carried = work.take_events();
            *slot = None;
            match result.unwrap_or_else(|_| Err(work::crashed())) {
                Ok(status) if is_own => {
                    status.reports.map(|round| session.report_rounds(round)).transpose()?;
                    return Ok(status.with(carried));
                }
                Ok(_) => {}
                Err(error) if is_own || only_asks => return Err(error),
                // This call brings a text of its own, which another's failure must not cost.
                Err(error) => {
                    carried.push(crate::run::Event::Warning { text: format!("Earlier work failed: {error}.") })
                }
            }
        }
    }
}

fn still_running(session: &Session, setup: &Setup) -> &'static str {
    match Session::find(&session.id, &setup.start).is_ok_and(|session| session.cut_short) {
        true => "Call debate_verdict to go on.",
        false => "Call debate_round to go on.",
    }
}
