//! One turn of a debate: resume it from the journal, run the tool loop, then look up the reply's quotes.

use std::cell::RefCell;

use futures::future::{LocalBoxFuture, join_all, ready};

use super::budget::Meter;
use super::completed::{CompletedTurn, TurnResult, unusable};
use super::context::RunContext;
use super::conversation::Conversation;
use super::journal::{Entry, Gathered};
use super::models::ConnectedModel;
use super::prose_filter::ProseFilter;
use super::tool_loop::{self, CALLS_PER_TURN, Failure, Progress, Task};
use super::{consult, relay, requests};
use crate::engine::debate::Debate;
use crate::engine::evidence::Source;
use crate::engine::prompt::Prompt;
use crate::engine::reply::{CheckedReply, Consultation, Reply};
use crate::engine::tool::ToolCall;
use crate::engine::turn::Turn;
use crate::error::{Error, Result};
use crate::model::{Message, ModelError, Request};
use crate::run::event::{Event, Pending};
use crate::run::state::digest;
use crate::text::line::{Line, printable};

pub async fn speak(context: &RunContext<'_>, debate: &Debate, turn: &Turn) -> Result<TurnResult> {
    let prompt = context.requests().prompt(debate, turn, 0);
    // The ledger and the model are left out of the key, so that changing either does not make a turn be paid for again.
    let key = digest(&(&turn.id, turn.kind.journal_key(), &prompt.shared), 32);
    let model = context.model_for(turn.kind.role())?;
    let entry = context.journal().get(turn.id, &key).or_else(|| context.adopt_old_entry(turn, &key));
    let (conversation, gathered) = match entry {
        Some(Entry::Completed(completed)) => return Ok(check_quotes(context, turn, &key, completed).await),
        Some(Entry::Unfinished { conversation, gathered }) => (conversation, gathered),
        None => Default::default(),
    };
    let meter = Meter::new(context.budget(), model.profile());
    let gathered = RefCell::new(gathered);
    let speaker =
        Speaker { context, debate, turn, model, prompt, key: &key, meter, gathered, prose: RefCell::default() };
    match speaker.converse(conversation).await {
        Ok(completed) => Ok(check_quotes(context, turn, &key, completed).await),
        Err(Stop::Pending(pending)) => Ok(TurnResult::Pending(pending)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

async fn check_quotes(context: &RunContext<'_>, turn: &Turn, key: &str, mut completed: CompletedTurn) -> TurnResult {
    if completed.spoken.checked.is_empty() {
        // The reply is journaled first, because it is paid for and looking up a page can take long.
        context.remember(turn.id, key, &Entry::Completed(completed.clone()));
        let checks = completed.spoken.reply.citations().into_iter().map(async |citation| {
            let evidence = context.requests().research().check(&citation).await;
            (citation, evidence.tidied(&|text| context.redactor().clean_verbatim(text)))
        });
        completed.spoken.checked = join_all(checks).await;
        // Only web look-ups are journaled: file look-ups are cheap to repeat.
        if completed.spoken.checked.iter().any(|(_, evidence)| matches!(evidence.source, Source::Page { .. })) {
            context.remember(turn.id, key, &Entry::Completed(completed.clone()));
        }
    }
    TurnResult::Finished(Box::new(completed))
}

/// Why a turn cannot continue now.
enum Stop {
    Pending(Vec<Pending>),
    Failed(Error),
}

struct Speaker<'a> {
    context: &'a RunContext<'a>,
    debate: &'a Debate,
    turn: &'a Turn,
    model: &'a ConnectedModel,
    /// With every round in it.
    prompt: Prompt,
    key: &'a str,
    meter: Meter<'a>,
    gathered: RefCell<Gathered>,
    prose: RefCell<ProseFilter>,
}

impl Speaker<'_> {
    async fn converse(&self, mut conversation: Conversation) -> Result<CompletedTurn, Stop> {
        conversation.results().for_each(|result| self.context.requests().research().observe(result));
        if conversation.exchanges().is_empty() {
            conversation.omitted_rounds = self.model.omitted_rounds().min(self.omittable_rounds());
        }
        match tool_loop::run(self, self.model, &self.meter, &mut conversation).await {
            Ok(reply) => Ok(self.complete(reply, conversation.omitted_rounds)),
            Err(failure) => Err(self.stop(failure, conversation)),
        }
    }

    /// Words a failure, and leaves the journal so that the next run does not just repeat it.
    fn stop(&self, failure: Failure<Stop>, mut conversation: Conversation) -> Stop {
        let speaker = self.turn.speaker.in_sentence();
        let error = match failure {
            Failure::Stopped(stop) => return stop,
            Failure::BadReply(fault) if self.model.is_relay() => {
                let id = self.context.pending_id(self.turn.id, conversation.exchanges().len());
                return Stop::Failed(relay::refused(&id, &fault));
            }
            Failure::BadReply(fault) => {
                conversation.drop_bad_replies();
                unusable(self.turn, &fault)
            }
            Failure::KeptCallingTools => Error::model(
                format!("{speaker} kept calling tools and gave no reply"),
                "Run the same command to ask again, or choose another --model.",
            ),
            Failure::Model(error @ ModelError::OverBudget { .. }) => error.into(),
            Failure::Model(error) => {
                let is_rejected = error.is_about_the_request();
                let error = self.model.failed_as(&speaker, error);
                if is_rejected {
                    self.context.journal().remove(self.turn.id, self.key);
                    return Stop::Failed(error);
                }
                conversation.note_failed_run();
                error
            }
        };
        self.save(&conversation);
        Stop::Failed(error)
    }

    fn complete(&self, reply: Reply, omitted_rounds: u32) -> CompletedTurn {
        let label = self.model.label();
        let role = self.turn.kind.role();
        if self.model.is_relay() {
            self.meter.charge_relayed();
            self.gathered.borrow_mut().tally.notes.push("Relayed speakers researched with their host's tools.".into());
        } else if self.model.has_tools() {
            self.context.requests().research().left_out().into_iter().for_each(|warning| self.note(warning));
        } else {
            self.note(format!("{label} cannot call tools, so it argued from the brief alone."));
        }
        if omitted_rounds > 0 && self.turn.view.shows_transcript() {
            self.note(format!("To fit the context of {label}, rounds up to {omitted_rounds} gave way to the ledger."));
        }
        if let Some(agent) = self.context.requests().agents().role_override(role) {
            self.note(format!("The {role} followed this workspace's own {}.", agent.path));
        }
        let Gathered { mut consultations, mut tally, .. } = self.gathered_so_far();
        tally.voices.push((self.context.redactor().clean(label), role));
        tally.caveats.extend(self.model.traits().caveat);
        consultations.sort_by_key(|(number, _)| *number);
        let consultations = consultations.into_iter().map(|(_, consultation)| consultation).collect();
        let spoken = CheckedReply { reply, checked: Vec::new(), consultations, seen: CheckedReply::seen(self.debate) };
        CompletedTurn { spoken, tally }
    }

    fn gathered_so_far(&self) -> Gathered {
        let mut gathered = self.gathered.borrow().clone();
        gathered.tally.spent = gathered.tally.spent + self.meter.spent();
        gathered
    }

    /// Says on screen and in the artifact that something was left out.
    fn note(&self, text: String) {
        self.context.warn(&text);
        self.gathered.borrow_mut().tally.notes.push(text);
    }

    fn may_consult(&self) -> bool {
        self.turn.kind.may_consult()
            && self.context.requests().has_specialists()
            && self.gathered.borrow().consultations_asked < consult::MOST_PER_TURN
    }

    fn read_consult_call(&self, call: &ToolCall) -> Result<(String, Line), &'static str> {
        if !self.may_consult() {
            return Err("You cannot consult now. Continue without.");
        }
        consult::read_call(call, self.context.requests().agents(), self.context.redactor())
    }

    /// A consultation that fails stops the turn, so that it cannot pass for a specialist with nothing to say.
    async fn consult(&self, number: usize, specialist: String, question: Line) -> Result<String, Stop> {
        let child = self.turn.consultation(number, &specialist, question.clone());
        let completed = match speak(self.context, self.debate, &child).await.map_err(Stop::Failed)? {
            TurnResult::Finished(completed) => completed,
            TurnResult::Pending(pending) => return Err(Stop::Pending(pending)),
        };
        self.context.frontend().event(Event::Consulted {
            turn: self.turn.id.to_string(),
            speaker: child.speaker.to_string(),
            text: completed.spoken.reply.prose().plain().to_string(),
        });
        let findings = consult::findings(&child, &completed);
        let mut gathered = self.gathered.borrow_mut();
        gathered.tally.absorb(completed.tally);
        gathered.consultations.push((number, Consultation { specialist, question, spoken: completed.spoken }));
        Ok(findings)
    }
}

impl Task for Speaker<'_> {
    type Reply = Reply;
    type Stop = Stop;

    fn request(&self, conversation: &Conversation) -> Request {
        let requests = self.context.requests();
        let prompt = requests.prompt(self.debate, self.turn, conversation.omitted_rounds);
        let request = requests.request(&prompt, conversation, self.model.traits().constrained);
        Request { effort: self.context.models().effort(self.turn.kind.role()), ..request }
    }

    fn read_reply(&self, text: &str) -> Result<Reply, String> {
        let redact = |text: &str| self.context.redactor().clean(text);
        Reply::parse(text, &self.turn.kind, &self.prompt.schema, &redact).map_err(|fault| fault.to_string())
    }

    fn correction(&self, fault: &str) -> String {
        requests::correction(&self.prompt, fault, self.model.traits().constrained)
    }

    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, Result<String, Stop>> {
        let argument =
            call.arguments.as_object().and_then(|arguments| arguments.values().find_map(|value| value.as_str()));
        self.context.frontend().event(Event::Tool {
            turn: self.turn.id.to_string(),
            name: Line::new(&call.name).to_string(),
            argument: Line::new(argument.unwrap_or_default()).to_string(),
        });
        if call.name != consult::NAME {
            return Box::pin(async move { Ok(self.context.requests().research().run(&call).await) });
        }
        match self.read_consult_call(&call) {
            Ok((specialist, question)) => {
                self.gathered.borrow_mut().consultations_asked += 1;
                Box::pin(self.consult(self.gathered.borrow().consultations_asked, specialist, question))
            }
            Err(refusal) => Box::pin(ready(Ok(refusal.into()))),
        }
    }

    fn relay(&self, request: &Request) -> Result<Message, Stop> {
        let id = self.context.pending_id(self.turn.id, request.exchanges.len());
        let Some(text) = self.context.take_relayed(&id) else {
            let prompt_file = relay::write_prompt(self.context.project(), &id, request, self.may_consult());
            let prompt_file = prompt_file.map_err(Stop::Failed)?;
            let speaker = self.turn.speaker.to_string();
            return Err(Stop::Pending(vec![Pending { id, role: self.turn.kind.role(), speaker, prompt_file }]));
        };
        let message = relay::message(text);
        for call in &message.calls {
            self.read_consult_call(call).map_err(|why| Stop::Failed(relay::refused(&id, why)))?;
            self.meter.charge_relayed();
        }
        Ok(message)
    }

    fn omittable_rounds(&self) -> u32 {
        self.turn.round.saturating_sub(1)
    }

    fn save(&self, conversation: &Conversation) {
        let entry = Entry::Unfinished { conversation: conversation.clone(), gathered: self.gathered_so_far() };
        self.context.remember(self.turn.id, self.key, &entry);
    }

    fn report(&self, progress: Progress<'_>) {
        let turn = self.turn.id.to_string();
        match progress {
            Progress::Calling => *self.prose.borrow_mut() = ProseFilter::default(),
            Progress::Text(piece) => {
                let text = printable(&self.prose.borrow_mut().push(piece));
                if !text.is_empty() {
                    self.context.frontend().event(Event::Text { turn, text });
                }
            }
            Progress::Retrying { cause, wait } => {
                *self.prose.borrow_mut() = ProseFilter::default();
                let wait_ms = wait.as_millis() as u64;
                self.context.frontend().event(Event::Retry { turn, cause: printable(cause), wait_ms });
            }
            Progress::Note(text) => self.note(text.to_owned()),
            Progress::ToolBudgetSpent => {
                let Turn { speaker, round, .. } = self.turn;
                self.note(format!("{speaker} ran out of its {CALLS_PER_TURN} tool calls in round {round}."));
            }
            Progress::ResultsGaveWay => {
                self.note(format!("To fit the context of {}, old tool results gave way.", self.model.label()));
            }
        }
    }
}
