//! The tools of one turn: research within a budget, and consulting, which is a child turn.

use std::cell::{Cell, RefCell};

use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready};

use crate::engine::debate::Debate;
use crate::engine::reply::Consultation;
use crate::engine::schema::Field;
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::engine::turn::Turn;
use crate::engine::turns::concerns_raised_in;
use crate::error::Error;
use crate::run::event::{Event, Pending};
use crate::run::turn::context::RunContext;
use crate::run::turn::conversation::{CompletedTurn, Tally, TurnResult, speak};
use crate::text::line::Line;

pub const CONSULT: &str = "consult";
pub const CALLS_PER_TURN: usize = 30;
const CONSULTATIONS_PER_TURN: usize = 2;

pub fn consult_spec() -> ToolSpec {
    ToolSpec {
        name: CONSULT,
        description: "Debaters only: put one question to a specialist on call. Their findings join the debate.",
        parameters: Field::object([("specialist", Field::LINE), ("question", Field::LINE)]).json(),
    }
}

pub struct Toolbox<'a> {
    context: &'a RunContext<'a>,
    debate: &'a Debate,
    turn: &'a Turn,
    calls: Cell<usize>,
    asked: Cell<usize>,
    /// By the order in which they were asked for.
    consultations: RefCell<Vec<(usize, Consultation)>>,
    pub tally: RefCell<Tally>,
    pub pending: RefCell<Vec<Pending>>,
    /// A consultation's failure stops the turn: it must not pass for a specialist's silence.
    pub failure: RefCell<Option<Error>>,
}

impl<'a> Toolbox<'a> {
    pub fn new(context: &'a RunContext<'a>, debate: &'a Debate, turn: &'a Turn) -> Self {
        Self {
            context,
            debate,
            turn,
            calls: Cell::new(0),
            asked: Cell::new(0),
            consultations: RefCell::default(),
            tally: RefCell::default(),
            pending: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.calls.get() >= CALLS_PER_TURN
    }

    pub fn may_consult(&self) -> bool {
        self.turn.kind.may_consult()
            && self.context.requests.has_specialists()
            && self.asked.get() < CONSULTATIONS_PER_TURN
    }

    pub fn take_consultations(&self) -> Vec<Consultation> {
        let mut numbered = self.consultations.take();
        numbered.sort_by_key(|(number, _)| *number);
        numbered.into_iter().map(|(_, consultation)| consultation).collect()
    }

    /// Says on screen and in the artifact that something was left out.
    pub fn note(&self, text: String) {
        self.context.warn(&text);
        self.tally.borrow_mut().notes.push(text);
    }

    /// The call is counted at once, so that calls which run together are counted in their order.
    /// A research result is journaled under `key`, where there is one.
    pub fn run(&self, call: ToolCall, key: Option<String>) -> LocalBoxFuture<'_, String> {
        if self.is_spent() {
            self.note(format!(
                "{} ran out of its {CALLS_PER_TURN} tool calls in round {}.",
                self.turn.speaker, self.turn.round
            ));
            return ready("This turn's tool budget is spent. Give your reply now.".into()).boxed_local();
        }
        self.calls.set(self.calls.get() + 1);
        let argument =
            call.arguments.as_object().and_then(|arguments| arguments.values().find_map(|value| value.as_str()));
        let (name, argument) = (Line::new(&call.name).to_string(), Line::new(argument.unwrap_or_default()).to_string());
        let announcement = Event::Tool { turn: self.turn.id.to_string(), name, argument };
        if call.name == CONSULT {
            self.context.frontend.event(announcement);
            return self.consult(&call).unwrap_or_else(|refusal| ready(refusal.into()).boxed_local());
        }
        let (research, journal) = (&self.context.requests.research, &self.context.journal);
        if let Some(result) = key.as_ref().and_then(|key| journal.get::<String>(self.turn.id, key)) {
            research.observe(&result);
            return ready(result).boxed_local();
        }
        self.context.frontend.event(announcement);
        Box::pin(async move {
            let result = research.run(&call).await;
            key.iter().for_each(|key| self.context.remember(self.turn.id, key, &result));
            result
        })
    }

    /// Why a consultation cannot be had, in words for the speaker.
    pub fn refusal(&self, call: &ToolCall) -> Option<&'static str> {
        self.consultee(call).err()
    }

    fn consultee(&self, call: &ToolCall) -> Result<(String, Line), &'static str> {
        let argument = |name: &str| call.arguments[name].as_str().unwrap_or_default();
        let question = Line::new(&self.context.redactor.clean(argument("question")));
        match self.context.requests.agents.find(argument("specialist")) {
            _ if !self.may_consult() => Err("You cannot consult now. Go on without."),
            None => Err("There is no such specialist. Use a name from those on call."),
            Some(_) if question.is_empty() => Err("Give the specialist a question."),
            Some(agent) => Ok((agent.name.clone(), question)),
        }
    }

    fn consult(&self, call: &ToolCall) -> Result<LocalBoxFuture<'_, String>, &'static str> {
        let (specialist, question) = self.consultee(call)?;
        let number = self.asked.replace(self.asked.get() + 1) + 1;
        Ok(Box::pin(async move {
            let child = self.turn.consultation(number, &specialist, question.clone());
            match speak(self.context, self.debate, &child).await {
                Ok(TurnResult::Finished(finished)) => {
                    let findings = findings(&child, &finished);
                    let (turn, speaker) = (self.turn.id.to_string(), child.speaker.to_string());
                    self.context.frontend.event(Event::Consulted {
                        turn,
                        speaker,
                        text: finished.spoken.reply.prose().plain().to_string(),
                    });
                    self.tally.borrow_mut().absorb(finished.tally);
                    self.consultations
                        .borrow_mut()
                        .push((number, Consultation { specialist, question, spoken: finished.spoken }));
                    return findings;
                }
                Ok(TurnResult::Pending(pending)) => self.pending.borrow_mut().extend(pending),
                Err(error) => *self.failure.borrow_mut() = Some(error),
            }
            "The specialist could not answer.".into()
        }))
    }
}

fn findings(child: &Turn, finished: &CompletedTurn) -> String {
    let spoken = &finished.spoken;
    let mut text = format!("{} answers:\n\n{}\n", child.speaker, spoken.reply.prose().as_str());
    for concern in concerns_raised_in(&spoken.reply) {
        text.push_str(&format!(
            "- Enters the ledger, so do not raise it again: ({}) {} {}\n",
            concern.severity, concern.title, concern.why
        ));
    }
    text.extend(spoken.checked.iter().map(|(_, evidence)| format!("- Evidence: {evidence}\n")));
    text
}
