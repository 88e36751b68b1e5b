//! The loop: ask the engine what comes next, run it, save, and stop when the debate ends or must wait.

use crate::engine::apply;
use crate::engine::debate::Debate;
use crate::engine::question::NOT_ASKED;
use crate::engine::schedule::{self, Step};
use crate::engine::turn::Turn;
use crate::engine::turns::Purpose;
use crate::error::{Error, Remedy, Result};
use crate::project::Project;
use crate::run::confirmation::Confirmation;
use crate::run::event::{Event, FramingView, Frontend, QuestionView, Waiting};
use crate::run::forecast::Forecast;
use crate::run::save::OpenDebate;
use crate::run::session::{Consent, LockedSession, Pace};
use crate::run::turn::{RelayedReply, RunContext};
use crate::run::{notices, search_ignore, wave};
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

/// Why a run stopped, when it did not fail.
#[derive(Debug, Clone)]
pub enum Stop {
    Done,
    Waiting(Waiting),
    /// The rounds that the session's pace allows are complete.
    Paused,
    Cancelled,
}

pub struct Stopped {
    pub stop: Stop,
    pub debate: Debate,
    /// What to show if the session has ended. `None` while nothing has been written.
    pub conclusion: Option<String>,
}

/// Runs a session until it stops. `reply` answers a pending turn or the framing.
pub async fn drive(
    project: &Project,
    locked: &mut LockedSession,
    reply: Option<RelayedReply>,
    frontend: &dyn Frontend,
) -> Result<Stopped> {
    let open = OpenDebate::open(project, &mut locked.session)?;
    open.file.check_writable()?;
    let debate = open.debate()?;
    let requests = open.session.request_builder(project);
    let context = RunContext::new(project, frontend, open.session.facts(&debate), requests, reply).await?;
    if let Some(warnings) = locked.announcement.take() {
        notices::run_started(&context, open.session, &debate, &open.file, &warnings);
    }
    let mut driver = Driver { context, open, turns_taken: 0 };
    driver.show_earlier_conclusion(&debate);
    let stop = driver.run().await.inspect_err(|error| driver.open.record_failure(&driver.context, error))?;
    if let Some(id) = driver.context.unclaimed_reply() {
        return Err(not_pending(&id, &stop));
    }
    Ok(Stopped { stop, debate: driver.open.debate()?, conclusion: driver.open.conclusion() })
}

fn not_pending(id: &str, stop: &Stop) -> Error {
    let message = format!("{id} is not pending: it has its reply, or was never asked for");
    match stop {
        Stop::Waiting(Waiting { pending, .. }) if !pending.is_empty() => {
            Error::input(message, format!("Pending now: {}.", joined(pending.iter().map(|turn| &turn.id))))
        }
        Stop::Done => Error::input(message, "The debate has ended."),
        Stop::Waiting(_) | Stop::Paused | Stop::Cancelled => {
            Error::input(message, "Check the id.").with_remedy(Remedy::ListPending)
        }
    }
}

struct Driver<'a> {
    context: RunContext<'a>,
    open: OpenDebate<'a>,
    /// By this process, not counting the framing.
    turns_taken: usize,
}

impl Driver<'_> {
    async fn run(&mut self) -> Result<Stop> {
        loop {
            let debate = self.open.debate()?;
            let stop = match self.next_step(&debate) {
                Step::Done => Some(self.finish(&debate)?),
                Step::Confirm => self.confirm(&debate)?,
                Step::Answers => self.ask_questions(&debate)?,
                Step::Wave(wave) if self.pauses_before(&wave) => Some(Stop::Paused),
                Step::Wave(turns) => {
                    let pending =
                        wave::take(&mut self.context, &mut self.open, &debate, &turns, &mut self.turns_taken).await?;
                    (!pending.is_empty()).then(|| Stop::Waiting(Waiting { pending, ..Waiting::default() }))
                }
            };
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
    }

    fn next_step(&self, debate: &Debate) -> Step {
        if self.open.session.is_finished() || self.open.has_taken_one_off() {
            return Step::Done;
        }
        match self.open.session.one_off() {
            Some(one_off) => Step::Wave(vec![one_off.turn(debate)]),
            None => schedule::next(debate),
        }
    }

    fn pauses_before(&self, wave: &[Turn]) -> bool {
        let Pace::PauseAfter(last_round) = self.open.session.pace() else { return false };
        wave.iter().any(|turn| match turn.kind.purpose() {
            Purpose::Speech => turn.round > last_round,
            Purpose::Assessment | Purpose::Conclusion => true,
            Purpose::Framing | Purpose::OneOff => false,
        })
    }

    /// For a session that has no turn left to take, and so would otherwise end in silence.
    fn show_earlier_conclusion(&self, debate: &Debate) {
        if !self.open.session.is_finished()
            && self.next_step(debate) == Step::Done
            && let Some(markdown) = self.open.conclusion()
        {
            self.context.frontend().event(Event::Conclusion { markdown });
        }
    }

    fn finish(&mut self, debate: &Debate) -> Result<Stop> {
        let context = &self.context;
        // A debate that was cut short may have handed out turns that it no longer needs.
        context.remove_all_prompts();
        search_ignore::reveal(context.project(), &self.open.file);
        notices::run_finished(context, self.open.session, debate, &self.open.file)?;
        context.clear_journal();
        // This comes last: once the session is finished, repeating the command adds rounds.
        // For the same reason a failure here is no error, whose advice would be to repeat the command.
        if let Err(error) = self.open.session.finish() {
            context.warn(&format!("The debate is complete, but the state folder could not record that: {error}."));
        }
        Ok(Stop::Done)
    }

    fn confirm(&mut self, debate: &Debate) -> Result<Option<Stop>> {
        let (context, session) = (&self.context, &*self.open.session);
        let forecast = Forecast::of(&schedule::remaining(debate), debate, context.requests(), context.models());
        let framing =
            FramingView::of(session.confirmation_id(), debate, forecast.turns.len(), forecast.total.known_dollars());
        let reply = context.take_relayed(&framing.id).or_else(|| context.take_relayed(session.id()));
        if reply.is_none() {
            context.frontend().event(Event::Framed(framing.clone()));
            notices::warn_if_no_specialists(context, debate);
        }
        let confirmation = match reply {
            Some(reply) => {
                let proposal = format!("{} {} {}", framing.title, framing.proposal, session.work().brief);
                Confirmation::from_text(&reply, &proposal)?
            }
            None if session.work().consent == Consent::Given => Confirmation::Accept,
            None if context.frontend().is_interactive() => context.frontend().confirm(&framing)?,
            None if context.project().options.hosted || context.models().relays() => {
                return Ok(Some(Stop::Waiting(Waiting { confirm: Some(framing), ..Waiting::default() })));
            }
            None => Confirmation::Accept,
        };
        let replacement = match confirmation {
            Confirmation::Accept => String::new(),
            Confirmation::Replace(text) => context.redactor().clean(&text),
            Confirmation::Cancel => return self.cancel().map(Some),
        };
        self.open.edit(|debate| apply::confirm(debate, &replacement))?;
        self.context.clear_journal();
        Ok(None)
    }

    fn cancel(&mut self) -> Result<Stop> {
        // A framing that asked a question is in the artifact already, with the user's answer.
        if !self.open.discard_framing() {
            self.open.edit(|debate| debate.closed = Some(Line::new("The user cancelled the framing.")))?;
        }
        self.open.session.discard();
        Ok(Stop::Cancelled)
    }

    fn ask_questions(&mut self, debate: &Debate) -> Result<Option<Stop>> {
        let frontend = self.context.frontend();
        let skips_questions =
            self.context.project().options.no_questions || self.open.session.pace() == Pace::ConcludeNow;
        let mut unanswered = Vec::new();
        for question in debate.waiting_questions() {
            let view = QuestionView::of(question);
            let text = if skips_questions {
                NOT_ASKED.to_owned()
            } else if frontend.is_interactive() {
                frontend.ask(&view)?.unwrap_or_default()
            } else {
                String::new()
            };
            let answer = Prose::verbatim(&self.context.redactor().clean(&text));
            if answer.is_empty() {
                unanswered.push(view);
                continue;
            }
            self.open.edit(|debate| {
                let saved = debate.questions.iter_mut().find(|saved| saved.number == question.number && saved.waits());
                if let Some(saved) = saved {
                    saved.answer = answer.clone();
                }
            })?;
        }
        Ok((!unanswered.is_empty()).then(|| Stop::Waiting(Waiting { questions: unanswered, ..Waiting::default() })))
    }
}
