//! The loop: ask the engine what comes next, run it, save, and stop when the debate ends or must wait.

use std::cell::RefCell;
use std::time::Instant;

use futures::StreamExt;
use futures::stream::FuturesOrdered;

use crate::engine::apply;
use crate::engine::debate::Debate;
use crate::engine::question::NOT_ASKED;
use crate::engine::role::Role;
use crate::engine::run_log::Spent;
use crate::engine::schedule::{self, Step};
use crate::engine::turn::Turn;
use crate::engine::turns::{OneOff, Purpose, RecheckTurn};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::event::{Ending, Event, FramingView, Frontend, QuestionView};
use crate::run::notices;
use crate::run::save::{OpenDebate, conclusion, record};
use crate::run::session::{Confirmation, Session, Task};
use crate::run::start::prepare::LockedSession;
use crate::run::turn::budget::Budget;
use crate::run::turn::context::{RequestBuilder, RunContext};
use crate::run::turn::conversation::{self, TurnResult};
use crate::run::turn::models::ModelChoice;
use crate::run::turn::relay;
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

/// A reply to a pending turn, or the user's word on the framing.
pub struct RelayedReply {
    pub id: String,
    pub text: String,
}

pub async fn drive(
    project: &Project,
    ready: &mut LockedSession,
    handed: Option<RelayedReply>,
    frontend: &dyn Frontend,
) -> Result<Ending> {
    let session = &mut ready.session;
    let file = session.file(project)?;
    file.check_writable()?;
    let (document, on_disk) = match file.load()? {
        Some(document) => (document, true),
        None if matches!(session.task, Task::Begin { .. }) => (file.preview(&session.blank_debate())?, false),
        None => (file.require()?, true),
    };
    let models = ModelChoice::choose(project).await?;
    models.require_prices(project)?;
    let context = RunContext {
        project,
        frontend,
        session_id: session.id.clone(),
        requests: RequestBuilder::new(project, session),
        models,
        connected: Default::default(),
        journal: session.journal(),
        budget: Budget::new(&project.settings, document.debate.log.spent - session.baseline),
        redactor: Redactor::new(project),
        handed: RefCell::new(handed),
        warned: RefCell::default(),
    };
    if std::mem::take(&mut ready.announce) {
        notices::start(&context, session, &file, &document.debate, on_disk, &ready.warnings);
    }
    if session.concluding && !session.finished && document.debate.is_finished() {
        frontend.event(Event::Conclusion { markdown: conclusion(&document, session.artifact.is_none()) });
    }
    let mut driver = Driver { context, open: OpenDebate { session, file, document, on_disk } };
    let ending = driver.run().await?;
    match driver.context.handed.take() {
        Some(RelayedReply { id, .. }) => Err(not_pending(&id, &ending)),
        None => Ok(ending),
    }
}

fn not_pending(id: &str, ending: &Ending) -> Error {
    let hint = match ending {
        Ending::Waiting(waiting) if !waiting.pending.is_empty() => {
            format!("Pending now: {}.", joined(waiting.pending.iter().map(|turn| &turn.id)))
        }
        Ending::Done(_) => "The debate has ended.".into(),
        _ => "Run the debate's own command again: it lists what is waiting.".into(),
    };
    Error::input(format!("{id} is not pending: it has its reply, or was never asked for"), hint)
}

struct Driver<'a> {
    context: RunContext<'a>,
    open: OpenDebate<'a>,
}

impl Driver<'_> {
    async fn run(&mut self) -> Result<Ending> {
        loop {
            let (debate, session) = (self.open.debate(), &self.open.session);
            let step = match session.task {
                _ if session.finished => Step::Done,
                Task::Recheck => {
                    let proposal_changed = self.open.document.debate.subject.has_changed_to(&session.opening.subject);
                    Step::Wave(vec![OneOff::Recheck(RecheckTurn { proposal_changed }).turn(&debate)])
                }
                _ => schedule::next(&debate),
            };
            let stop = match step {
                Step::Done => Some(self.finish(&debate)?),
                Step::Confirm => self.confirm(&debate)?,
                Step::Answers => self.ask(&debate)?,
                Step::Wave(wave) if wave.iter().any(|turn| is_held(session, turn)) => {
                    Some(Ending::Held(self.open.report()))
                }
                Step::Wave(wave) => self.wave(&debate, wave).await?,
            };
            if let Some(ending) = stop {
                return Ok(ending);
            }
        }
    }

    fn finish(&mut self, debate: &Debate) -> Result<Ending> {
        self.context.journal.clear();
        // A debate that was cut short may have handed out turns that it no longer needs.
        relay::remove_prompts(&self.context.project.workspace, &self.context.session_id);
        notices::end(&self.context, &self.open.file, debate)?;
        // Last of all, because from here on the same command adds rounds.
        self.open.session.finished = true;
        self.open.session.save()?;
        Ok(Ending::Done(self.open.report()))
    }

    fn confirm(&mut self, debate: &Debate) -> Result<Option<Ending>> {
        let (context, session) = (&self.context, &self.open.session);
        let framing = FramingView::of(session.confirmation_id(), debate);
        let handed = context.handed.borrow_mut().take_if(|handed| handed.id == framing.id);
        if handed.is_none() {
            context.frontend.event(Event::Framed(framing.clone()));
            notices::specialists(context, debate);
        }
        let decision = match handed
            .map(|handed| Confirmation::from_words(&handed.text))
            .transpose()?
            .or(session.confirmation.clone())
        {
            Some(decision) => decision,
            None if context.frontend.is_interactive() => context.frontend.confirm(&framing)?,
            None if session.options.hosted || context.models.relays() => {
                return Ok(Some(self.open.waiting(Vec::new(), Vec::new(), Some(framing))));
            }
            None => Confirmation::Accept,
        };
        let edited = match decision {
            Confirmation::Accept => String::new(),
            Confirmation::Edit(text) => context.redactor.clean(&text),
            Confirmation::Cancel => {
                // A framing that asked a question is on the page already, with the user's answer.
                if self.open.on_disk {
                    self.open.edit(|debate| debate.closed = Some(Line::new("The user cancelled the framing.")))?;
                }
                let _ = std::fs::remove_dir_all(&self.open.session.folder);
                return Ok(Some(Ending::Cancelled));
            }
        };
        self.open.edit(|debate| apply::confirm(debate, &edited))?;
        self.context.journal.clear();
        Ok(None)
    }

    fn ask(&mut self, debate: &Debate) -> Result<Option<Ending>> {
        let (frontend, mut unanswered) = (self.context.frontend, Vec::new());
        for question in debate.waiting_questions() {
            let view = QuestionView::of(question);
            let answer = match self.open.session.options.no_questions {
                true => Some(NOT_ASKED.to_owned()),
                false if frontend.is_interactive() => frontend.ask(&view)?,
                false => None,
            };
            let Some(answer) =
                answer.map(|text| Prose::verbatim(&self.context.redactor.clean(&text))).filter(|text| !text.is_empty())
            else {
                unanswered.push(view);
                continue;
            };
            self.open.edit(|debate| {
                let mut waiting = debate.questions.iter_mut().filter(|waiting| waiting.waits());
                waiting
                    .find(|waiting| waiting.number == question.number)
                    .into_iter()
                    .for_each(|waiting| waiting.answer = answer.clone());
            })?;
        }
        Ok((!unanswered.is_empty()).then(|| self.open.waiting(Vec::new(), unanswered, None)))
    }

    async fn wave(&mut self, debate: &Debate, wave: Vec<Turn>) -> Result<Option<Ending>> {
        let agents = &self.context.requests.agents;
        if let Some(turn) =
            wave.iter().find(|turn| turn.kind.specialist().is_some_and(|name| agents.find(name).is_none()))
        {
            let note = format!("{} is left out: that specialist is not installed here.", turn.speaker);
            self.context.warn(&note);
            self.open.edit(|debate| {
                debate.log.note(&note);
                apply::mark_taken(debate, turn);
            })?;
            return Ok(None);
        }
        let later = schedule::remaining(debate).into_iter().flatten().map(|turn| turn.kind.role());
        let consulted = self.context.requests.has_specialists().then_some(Role::Specialist);
        let roles = wave.iter().map(|turn| turn.kind.role()).chain(later).chain(consulted);
        self.context.connect(roles, self.open.session.confirmation.is_some()).await?;
        let Driver { context, open } = self;
        let context = &*context;
        context
            .connected
            .values()
            .filter_map(|voice| voice.model.traits().caveat)
            .for_each(|caveat| context.warn(&caveat));
        context.requests.admit_urls(debate);
        if context.budget.is_limited() {
            let worst = wave.iter().try_fold(Spent::default(), |sum, turn| {
                conversation::first_call(context, debate, turn).map(|one| sum + one)
            })?;
            context.budget.allows(worst)?;
        }
        let mut running = FuturesOrdered::new();
        for turn in &wave {
            notices::turn_started(context, turn)?;
            running.push_back(async move {
                let started = Instant::now();
                (turn, conversation::speak(context, debate, turn).await, started.elapsed().as_millis() as u64)
            });
        }
        // After a failure the rest still finish, into the journal: they are paid for.
        let (mut pending, mut failure) = (Vec::new(), None);
        while let Some((turn, spoke, elapsed_ms)) = running.next().await {
            match spoke {
                Ok(TurnResult::Finished(finished)) if pending.is_empty() && failure.is_none() => {
                    failure = record(context, open, turn, &finished, elapsed_ms).err();
                }
                Ok(TurnResult::Finished(_)) => {}
                Ok(TurnResult::Pending(turns)) => pending.extend(turns),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        failure.map_or_else(|| Ok((!pending.is_empty()).then(|| open.waiting(pending, Vec::new(), None))), Err)
    }
}

fn is_held(session: &Session, turn: &Turn) -> bool {
    let concludes = !turn.kind.is_speech() && turn.kind.purpose() != Purpose::Framing;
    session.hold_after.is_some_and(|last| turn.round > last || concludes)
}
