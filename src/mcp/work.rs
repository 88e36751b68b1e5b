//! Carrying out a call. A run is not `Send`, so each piece of work has a thread of its own. It holds the debate's
//! lock only while it runs.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use tokio::sync::oneshot;

use super::Setup;
use super::status::Status;
use super::tools::{Call, Open};
use crate::app::{self, CallersRuling, Event, Frontend, Given, Job, Request, RoundRuling, Run, Which};
use crate::engine::plan::Rounds;
use crate::error::{Error, Result};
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
    let work = spawn(Call::Open(Box::new(open.clone())), move |outbox| {
        let project = Project::open(&setup.start, setup.options.clone())?;
        let run = Run::round_by_round(&project, &job(&project, &setup, open)?, outbox)?;
        let _ = send_id.send(run.id().to_owned());
        app::block_on(run.advance(outbox)).map(Status::of)
    })?;
    Ok((work, id))
}

/// Acts on a debate that is open. `unreported` are events of earlier work that no result has carried.
pub fn resume(setup: Setup, id: String, call: Call, unreported: Vec<Event>) -> Result<Work> {
    spawn(call.clone(), move |outbox| {
        for event in unreported {
            outbox.event(event);
        }
        let project = app::project_of(&id, &setup.start)?;
        let run = Run::reopen(&project, &id)?;
        let snapshot = match request(call) {
            Some(request) => app::block_on(run.step(request, outbox)),
            None => app::block_on(run.advance(outbox)),
        };
        snapshot.map(Status::of)
    })
}

/// `None` for `debate_open`, which asks for nothing beyond the framing.
fn request(call: Call) -> Option<Request> {
    Some(match call {
        Call::Open(_) => return None,
        Call::Confirm(confirm) => Request::Confirm(confirm.text),
        Call::Reply(reply) => Request::Reply { id: reply.id, text: reply.text },
        Call::Answer(answer) => Request::Answer { id: answer.id, text: answer.text },
        Call::Round(round) => Request::Round(round.round),
        Call::Verdict(verdict) => {
            let rounds = verdict.rounds.into_iter();
            let rounds = rounds.map(|round| RoundRuling { winner: round.winner, rationale: round.rationale }).collect();
            Request::Conclude(CallersRuling { winner: verdict.winner, rationale: verdict.rationale, rounds })
        }
    })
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

fn job(project: &Project, setup: &Setup, open: Open) -> Result<Job> {
    let conflict = |names: &str| Err(Error::input(format!("{names} cannot both be given"), "Leave one out."));
    // The command line trusts a path that the user typed. These come from a model, so they are confined to the roots.
    let confined = |path: &str| -> Result<PathBuf> { Ok(project.workspace.roots.resolve(Path::new(path))?) };
    let proposal = match (open.proposal, open.file) {
        (Some(_), Some(_)) => return conflict("`proposal` and `file`"),
        (Some(text), None) => Some(Given::Text(text)),
        (None, file) => file.as_deref().map(confined).transpose()?.map(Given::File),
    };
    let rounds = match (open.rounds, open.auto) {
        (Some(_), true) => return conflict("`rounds` and `auto`"),
        (Some(count), _) => Some(count.to_string().parse().map_err(|why| Error::input(why, "Give another number."))?),
        (None, auto) => auto.then_some(Rounds::Auto),
    };
    let which = match (open.new, open.resume) {
        (true, true) => return conflict("`new` and `continue`"),
        (true, false) => Which::New,
        (false, true) => Which::Continue(None),
        (false, false) => Which::Newest,
    };
    let output = open.output.as_deref().map(confined).transpose()?;
    if output.as_ref().is_some_and(|path| path.extension().is_none_or(|extension| extension != "md")) {
        return Err(Error::input("`output` is not a Markdown file", "Give a path that ends in .md."));
    }
    let job = Job {
        thread: open.thread.or_else(|| setup.thread.clone().filter(|_| proposal.is_none())),
        proposal,
        context: open.context.map(Given::Text).into_iter().collect(),
        rounds,
        format: open.format,
        sides: open.sides,
        sequential: open.sequential == Some(true),
        new_versus_is_sequential: open.sequential.is_none(),
        fact_check: open.fact_check,
        judge: open.judge,
        specialists: open.specialists,
        which,
        output,
        yes: open.yes,
        ..Job::default()
    };
    Ok(job.with_preset(open.preset))
}
