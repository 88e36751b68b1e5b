//! What a call does to a debate. The driver is not `Send`, so each piece of work has a thread and a runtime of its
//! own. It holds the debate's lock only while it runs.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use tokio::sync::oneshot;

use super::Setup;
use super::status::Status;
use super::tools::{Call, Open, Verdict};
use crate::engine::conclusion::{CallersRuling, Winner, write_callers_ruling};
use crate::engine::debate::{Debate, FramingState};
use crate::engine::plan::{Format, Plan, Rounds};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::{self, Event, Frontend, Given, Job, LockedSession, RelayedReply, Session, Which};
use crate::text::line::{Line, counted, joined};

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

/// Also gives the debate's id, as soon as there is one.
pub fn open(setup: Setup, open: Open) -> Result<(Work, oneshot::Receiver<Result<String>>)> {
    let (name, named) = oneshot::channel();
    let work = spawn(Call::Open(Box::new(open.clone())), move |outbox| {
        let prepared = prepare(&setup, open, outbox);
        let _ = name.send(prepared.as_ref().map(|(_, ready)| ready.session.id.clone()).map_err(Error::clone));
        let (project, mut ready) = prepared?;
        drive(&project, &mut ready, None, outbox)
    })?;
    Ok((work, named))
}

/// `unseen` are the events of earlier work that no result has carried.
pub fn go_on(setup: Setup, id: String, call: Call, unseen: Vec<Event>) -> Result<Work> {
    spawn(call.clone(), move |outbox| {
        unseen.into_iter().for_each(|event| outbox.event(event));
        let (project, mut ready) = Session::reopen(&id, &setup.start)?;
        let session = &mut ready.session;
        let mut handed = None;
        match call {
            Call::Open(_) => {}
            Call::Confirm(confirm) if confirm.text.trim().is_empty() => {
                return Err(Error::input("the text is empty", "Give yes, no, or the user's corrected summary."));
            }
            Call::Confirm(confirm) => {
                // A round that was asked for too early does not start by itself.
                if session.debate(&project)?.progress.framing != FramingState::Confirmed {
                    session.hold_after = None;
                }
                handed = Some(RelayedReply { id: session.confirmation_id(), text: confirm.text });
            }
            Call::Reply(reply) => handed = Some(RelayedReply { id: reply.id, text: reply.text }),
            Call::Answer(answer) => drop(run::answer_in(&project, &session.file(&project)?, &answer.id, &answer.text)?),
            Call::Round(asked) => {
                let (reported, debate) = (session.rounds_reported(), session.debate(&project)?);
                let round = asked.round.unwrap_or(reported + 1);
                if (1..=reported).contains(&round) {
                    return Ok(Status::recalled(session, &debate, round));
                }
                if round != reported + 1 {
                    let hint = format!("Round {} comes next. Leave out `round`.", reported + 1);
                    return Err(Error::input(format!("round {round} cannot be run now"), hint));
                }
                session.hold_after = (!session.cut_short).then_some(round);
            }
            Call::Verdict(verdict) => {
                record_ruling(&project, session, &verdict)?;
                (session.hold_after, session.cut_short) = (None, true);
            }
        }
        // A debate begun on the command line must not run past the caller either.
        if !session.cut_short {
            let reported = session.rounds_reported();
            session.hold_after.get_or_insert(reported);
        }
        session.save()?;
        drive(&project, &mut ready, handed, outbox)
    })
}

fn spawn(call: Call, task: impl FnOnce(&Outbox) -> Result<Status> + Send + 'static) -> Result<Work> {
    let ((finish, result), (outbox, events)) = (oneshot::channel(), mpsc::channel());
    // The task has let go of the lock by the time that its result is sent.
    let run = move || drop(finish.send(task(&Outbox(outbox))));
    // The stack of a main thread, on which the driver otherwise runs.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(run);
    thread.map_err(|cause| Error::io("start", "a thread", &cause))?;
    Ok(Work { call, result, events })
}

fn drive(
    project: &Project,
    ready: &mut LockedSession,
    handed: Option<RelayedReply>,
    outbox: &Outbox,
) -> Result<Status> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::io("start", "the runtime", &cause))?;
    let ending = runtime.block_on(run::drive(project, ready, handed, outbox));
    runtime.shutdown_background();
    Status::after(project, &ready.session, ending?)
}

fn prepare(setup: &Setup, open: Open, outbox: &Outbox) -> Result<(Project, LockedSession)> {
    let project = Project::open(&setup.start, setup.options.clone())?;
    let takes_turns = open.sequential.unwrap_or(true);
    let mut ready = run::prepare(&project, &job(&project, setup, open)?, outbox)?;
    let session = &mut ready.session;
    let earlier = session.file(&project)?.load()?;
    let plan = &mut session.opening.plan;
    plan.sequential |= takes_turns && plan.format == Format::Versus && earlier.is_none();
    let done = earlier.map_or(0, |document| document.debate.progress.rounds);
    session.hold_after = Some(done);
    session.save()?;
    session.report_rounds(done)?;
    Ok((project, ready))
}

fn job(project: &Project, setup: &Setup, open: Open) -> Result<Job> {
    let both = |names: &str| Err(Error::input(format!("{names} cannot both be given"), "Leave one out."));
    // The command line trusts a path that the user typed. These come from a model.
    let inside = |path: &str| -> Result<PathBuf> { Ok(project.workspace.roots.resolve(Path::new(path))?) };
    let proposal = match (open.proposal, open.file) {
        (Some(_), Some(_)) => return both("`proposal` and `file`"),
        (Some(text), None) => Some(Given::Text(text)),
        (None, file) => file.as_deref().map(inside).transpose()?.map(Given::File),
    };
    let rounds = match (open.rounds, open.auto) {
        (Some(_), true) => return both("`rounds` and `auto`"),
        (Some(count), _) => Some(count.to_string().parse().map_err(|why| Error::input(why, "Give another number."))?),
        (None, auto) => auto.then_some(Rounds::Auto),
    };
    let which = match (open.new, open.resume) {
        (true, true) => return both("`new` and `continue`"),
        (true, _) => Which::New,
        (_, true) => Which::Continue(None),
        _ => Which::Newest,
    };
    let output = open.output.as_deref().map(inside).transpose()?;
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
        fact_check: open.fact_check,
        judge: open.judge,
        specialists: open.specialists,
        which,
        output,
        yes: open.yes,
        dry_run: false,
    };
    Ok(job.with_preset(open.preset))
}

/// Saved before the verdict is asked for, so that no restart loses it. The moderator does not see it.
fn record_ruling(project: &Project, session: &Session, verdict: &Verdict) -> Result<()> {
    if verdict.winner.is_none() && verdict.rationale.is_none() && verdict.rounds.is_empty() {
        return Ok(());
    }
    let ruling = ruling(&session.debate(project)?, verdict, &Redactor::new(project))?;
    let write = |debate: &mut Debate| {
        write_callers_ruling(debate, &ruling);
        Ok(())
    };
    session.file(project)?.edit(write).map(drop)
}

fn ruling(debate: &Debate, verdict: &Verdict, redactor: &Redactor) -> Result<CallersRuling> {
    let (plan, heard) = (&debate.plan, debate.progress.rounds as usize);
    let line = |text: &str| Line::new(&redactor.clean(text));
    if !plan.format.has_sides() {
        let message = format!("a {} debate has no sides to rule between", plan.format.name());
        return Err(Error::input(message, "Give only `debate_id`: the outcome follows from the concerns."));
    }
    if heard < verdict.rounds.len().max(1) {
        let message = format!("there is not that much to rule on: {} so far", counted(heard, "complete round"));
        return Err(Error::input(message, "Call debate_round first, or rule on fewer rounds."));
    }
    let rationale = verdict.rationale.as_deref().map(line).filter(|rationale| !rationale.is_empty());
    let (Some(name), Some(rationale)) = (&verdict.winner, rationale) else {
        return Err(Error::input("a ruling needs a `winner` and a `rationale`", "Give both, or no ruling."));
    };
    let rounds = verdict.rounds.iter().map(|round| Ok((winner(plan, &round.winner)?, line(&round.rationale))));
    Ok(CallersRuling { winner: winner(plan, name)?, rationale, rounds: rounds.collect::<Result<_>>()? })
}

fn winner(plan: &Plan, name: &str) -> Result<Winner> {
    let mut winners: Vec<Winner> = (0..plan.sides.len()).map(Winner::Side).chain([Winner::Draw]).collect();
    if plan.format == Format::Panel {
        winners.extend([Winner::Hybrid, Winner::Sequence]);
    }
    let is_named = |own: &str| own.to_lowercase() == name.trim().to_lowercase();
    let by_side = plan.sides.iter().position(|side| is_named(side.name.as_str())).map(Winner::Side);
    winners.iter().copied().find(|winner| is_named(&winner.name(plan))).or(by_side).ok_or_else(|| {
        let hint = format!("Give one of: {}.", joined(winners.iter().map(|winner| winner.name(plan))));
        Error::input(format!("`{name}` cannot win this debate"), hint)
    })
}
