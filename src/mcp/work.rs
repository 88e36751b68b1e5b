//! Carrying out a call. A run is not `Send`, so each piece of work has a thread of its own. It holds the debate's
//! lock only while it runs.

use std::sync::mpsc;

use tokio::sync::oneshot;

use super::status::Status;
use super::tools::{Call, DebateCall, Open, Reply, Step, Verdict};
use super::{Setup, job, steps};
use crate::app::{self, CallersRuling, Event, Frontend, RelayedReply, Request, RoundRuling, Run};
use crate::error::{Error, Result};
use crate::hosts::check_key_comes_with_address;
use crate::project::Project;

/// As large as a main thread's stack, on which the command line runs the same code.
const STACK_BYTES: usize = 8 << 20;

pub struct Work {
    pub call: Call,
    pub result: oneshot::Receiver<Result<Status>>,
    events: mpsc::Receiver<Event>,
}

impl Work {
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.try_iter().collect()
    }
}

/// Collects a run's events for the next result.
struct Outbox(mpsc::Sender<Event>);

impl Frontend for Outbox {
    fn event(&self, event: Event) {
        if !matches!(event, Event::Text { .. } | Event::Download { .. }) {
            let _ = self.0.send(event);
        }
    }
}

pub fn crashed() -> Error {
    Error::model("the work on this debate stopped unexpectedly", "Finished turns are kept. Repeat the call.")
}

/// Opens a debate. The receiver gives its id as soon as there is one, or is dropped if opening fails.
pub fn open(setup: Setup, open: Open) -> Result<(Work, oneshot::Receiver<String>)> {
    let (send_id, id) = oneshot::channel();
    let work = spawn(Call::Debate(DebateCall::Open(Box::new(open.clone()))), move |outbox| {
        let project = Project::open(&setup.start, setup.options.clone())?;
        check_key_comes_with_address(&project)?;
        let framing = job::framing(&open)?;
        let run = Run::round_by_round(&project, &job::for_open(&project, &setup, open)?, outbox)?;
        let _ = send_id.send(run.id().to_owned());
        Status::of(&project, app::block_on(run.advance_framed(framing, outbox))?)
    })?;
    Ok((work, id))
}

pub fn step(setup: Setup, step: Step) -> Result<Work> {
    spawn(Call::Step(step.clone()), move |outbox| {
        let project = Project::open(&setup.start, setup.options.clone())?;
        if step.may_call_model() {
            check_key_comes_with_address(&project)?;
        }
        app::block_on(steps::take(&project, &setup, step, outbox))
    })
}

/// Acts on a debate that is open. `unreported` are events of earlier work that no result has carried.
pub fn resume(setup: Setup, id: String, call: DebateCall, unreported: Vec<Event>) -> Result<Work> {
    spawn(Call::Debate(call.clone()), move |outbox| {
        for event in unreported {
            outbox.event(event);
        }
        let project = app::project_of(&id, &setup.start)?;
        check_key_comes_with_address(&project)?;
        let request = request(call)?;
        app::block_on(async {
            let run = Run::reopen(&project, &id)?;
            let snapshot = match request {
                Some(request) => run.step(request, outbox).await?,
                None => run.advance(outbox).await?,
            };
            steps::after_relay(&project, snapshot, outbox).await
        })
    })
}

/// `None` for `debate_open`, which asks for nothing beyond the framing.
fn request(call: DebateCall) -> Result<Option<Request>> {
    Ok(Some(match call {
        DebateCall::Open(_) => return Ok(None),
        DebateCall::Confirm(confirm) => Request::Confirm(confirm.text),
        DebateCall::Reply(reply) => Request::Replies(replies(reply)?),
        DebateCall::Answer(answer) => Request::Answer { id: answer.id, text: answer.text },
        DebateCall::Round(round) => Request::Round(round.round),
        DebateCall::Verdict(Verdict { winner, rationale, rounds, .. }) => {
            let rounds =
                rounds.into_iter().map(|round| RoundRuling { winner: round.winner, rationale: round.rationale });
            Request::Conclude(CallersRuling { winner, rationale, rounds: rounds.collect() })
        }
    }))
}

fn replies(Reply { id, text, replies, .. }: Reply) -> Result<Vec<RelayedReply>> {
    let mut all: Vec<_> = replies.into_iter().map(|reply| RelayedReply { id: reply.id, text: reply.text }).collect();
    match (id, text) {
        (Some(id), Some(text)) => all.push(RelayedReply { id, text }),
        (None, None) if !all.is_empty() => {}
        _ => return Err(Error::input("the reply is incomplete", "Give both `id` and `text`, or give `replies`.")),
    }
    Ok(all)
}

fn spawn(call: Call, task: impl FnOnce(&Outbox) -> Result<Status> + Send + 'static) -> Result<Work> {
    let (send_result, result) = oneshot::channel();
    let (send_event, events) = mpsc::channel();
    // The task has released the lock by the time that its result is sent.
    let run = move || drop(send_result.send(task(&Outbox(send_event))));
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    thread.map_err(|cause| Error::io("start", "a thread", &cause))?;
    Ok(Work { call, result, events })
}
