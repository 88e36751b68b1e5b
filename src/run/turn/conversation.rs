//! One turn: calls and tool calls until a reply parses, then looking up its quotes.

use std::cell::RefCell;
use std::time::Duration;

use futures::future::{LocalBoxFuture, join_all};
use serde::{Deserialize, Serialize};

use crate::engine::debate::Debate;
use crate::engine::evidence::Source;
use crate::engine::reply::{BadReply, CheckedReply, Reply};
use crate::engine::role::Role;
use crate::engine::run_log::{RunLog, Spent};
use crate::engine::tool::ToolCall;
use crate::engine::turn::Turn;
use crate::error::{Error, Result};
use crate::model::{Caller, Exchange, ModelError, Output, Request, Response, ToolRequest, Usage, estimate_tokens};
use crate::run::event::{Event, Pending};
use crate::run::state::digest;
use crate::run::turn::budget::{spent, worst_case};
use crate::run::turn::context::{Form, RunContext};
use crate::run::turn::models::ConnectedModel;
use crate::run::turn::prose_filter::ProseFilter;
use crate::run::turn::relay;
use crate::run::turn::tools::Toolbox;
use crate::text::line::printable;

/// How often a reply is asked for before the run stops.
const ATTEMPTS: usize = 3;
/// How often a speaker may ask for tools after hearing that its budget is spent.
const CALLS_PAST_BUDGET: usize = 2;

pub enum TurnResult {
    Finished(Box<CompletedTurn>),
    Pending(Vec<Pending>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CompletedTurn {
    pub spoken: CheckedReply,
    pub tally: Tally,
}

/// What a turn adds to the artifact's Run section.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub spent: Spent,
    pub voices: Vec<(String, Role)>,
    pub notes: Vec<String>,
    pub caveats: Vec<String>,
}

impl Tally {
    pub fn absorb(&mut self, other: Tally) {
        self.spent = self.spent + other.spent;
        self.voices.extend(other.voices);
        self.notes.extend(other.notes);
        self.caveats.extend(other.caveats);
    }

    pub fn record(&self, log: &mut RunLog, round: u32) {
        log.spent = log.spent + self.spent;
        self.voices.iter().for_each(|(model, role)| log.spoke(model, *role, round));
        self.notes.iter().for_each(|note| log.note(note));
        self.caveats.iter().for_each(|caveat| log.caveat(caveat));
    }
}

/// A finished turn is filed by what it answered. The ledger is left out of that, so that an edit
/// of the artifact, or another model, does not make it be paid for again.
fn turn_key(context: &RunContext<'_>, debate: &Debate, turn: &Turn) -> String {
    digest(&(&turn.id, turn.kind.journal_key(), context.requests.prompt(debate, turn, 0).shared), 32)
}

/// The most that a turn's first call could use. Nothing, if the journal has the turn.
pub fn first_call(context: &RunContext<'_>, debate: &Debate, turn: &Turn) -> Result<Spent> {
    let voice = context.voice(turn.kind.role())?;
    if let Some(finished) = context.journal.get::<CompletedTurn>(turn.id, &turn_key(context, debate, turn)) {
        return Ok(finished.tally.spent);
    }
    let prompt = context.requests.prompt(debate, turn, voice.omitted_rounds.get());
    Ok(worst_case(voice.model.profile(), &context.requests.request(&prompt, &[], form(voice, None))))
}

pub async fn speak(context: &RunContext<'_>, debate: &Debate, turn: &Turn) -> Result<TurnResult> {
    let key = turn_key(context, debate, turn);
    let mut finished = match context.journal.get::<CompletedTurn>(turn.id, &key) {
        Some(finished) => {
            context.budget.add(finished.tally.spent);
            Box::new(finished)
        }
        None => {
            let voice = context.voice(turn.kind.role())?;
            let speaker = Conversation {
                context,
                debate,
                turn,
                voice,
                tools: Toolbox::new(context, debate, turn),
                prose: RefCell::default(),
            };
            match speaker.converse().await? {
                TurnResult::Finished(finished) => finished,
                pending => return Ok(pending),
            }
        }
    };
    if finished.spoken.checked.is_empty() {
        // Looking up a page can take long, and the reply is paid for already.
        context.remember(turn.id, &key, &finished);
        let checks = finished.spoken.reply.citations().into_iter().map(async |citation| {
            let evidence = context.requests.research.check(&citation).await;
            (citation, evidence.tidied(&|text| context.redactor.clean(text)))
        });
        finished.spoken.checked = join_all(checks).await;
        // A file is as quickly looked at again.
        if finished.spoken.checked.iter().any(|(_, evidence)| matches!(evidence.source, Source::Page { .. })) {
            context.remember(turn.id, &key, &finished);
        }
    }
    Ok(TurnResult::Finished(finished))
}

pub fn unusable(turn: &Turn, fault: &BadReply) -> Error {
    let message = format!("the reply of {} could not be used: {fault}", turn.speaker.in_sentence());
    Error::model(message, "Run the same command to ask again, or choose a more capable model with --model.")
}

fn form<'a>(voice: &ConnectedModel, fault: Option<&'a str>) -> Form<'a> {
    Form { tools: voice.has_tools.get() && !voice.is_relay, constrained: voice.model.traits().constrained, fault }
}

struct Conversation<'a> {
    context: &'a RunContext<'a>,
    debate: &'a Debate,
    turn: &'a Turn,
    voice: &'a ConnectedModel,
    tools: Toolbox<'a>,
    prose: RefCell<ProseFilter>,
}

impl Conversation<'_> {
    async fn converse(&self) -> Result<TurnResult> {
        let (requests, voice) = (&self.context.requests, self.voice);
        let (mut exchanges, mut faults, mut past_budget) = (Vec::new(), Vec::<String>::new(), 0);
        loop {
            let omitted = voice.omitted_rounds.get().min(self.turn.round.saturating_sub(1));
            let prompt = requests.prompt(self.debate, self.turn, omitted);
            let plain = requests.request(&prompt, &exchanges, form(voice, None));
            let key = digest(&(&self.turn.id, &voice.model.profile().label, &plain), 32);
            let request =
                faults.last().map_or(plain, |fault| requests.request(&prompt, &exchanges, form(voice, Some(fault))));
            let pending_id = relay::pending_id(&self.context.session_id, self.turn.id, exchanges.len());
            let output = match self.call(&request, &key, &pending_id).await? {
                Ok(output) => output,
                Err(ModelError::ToolsUnsupported) if !request.tools.is_empty() && exchanges.is_empty() => {
                    voice.has_tools.set(false);
                    continue;
                }
                Err(ModelError::Overflow { .. }) if omitted + 1 < self.turn.round => {
                    voice.omitted_rounds.set(omitted + 1);
                    continue;
                }
                Err(error) => return Err(self.failed(error)),
            };
            match output {
                Output::Pending => return self.hand_out(pending_id, &request),
                Output::Tools(asked) => {
                    past_budget += usize::from(self.tools.is_spent());
                    if past_budget > CALLS_PAST_BUDGET {
                        let message =
                            format!("{} kept calling tools and gave no reply", self.turn.speaker.in_sentence());
                        self.context.journal.forget(self.turn.id);
                        return Err(Error::model(
                            message,
                            "Run the same command to ask again, or choose another --model.",
                        ));
                    }
                    exchanges.push(self.run_tools(asked, &key).await);
                }
                Output::Reply(text) => {
                    match Reply::parse(&text, &self.turn.kind, &prompt.schema, &|text| {
                        self.context.redactor.clean(text)
                    }) {
                        Ok(reply)
                            if self.tools.pending.borrow().is_empty() && self.tools.failure.borrow().is_none() =>
                        {
                            return Ok(self.finish(reply, omitted));
                        }
                        Ok(_) => {}
                        Err(fault) if voice.is_relay => return Err(refused(&pending_id, &fault.to_string())),
                        Err(fault) if faults.len() + 1 == ATTEMPTS => return Err(unusable(self.turn, &fault)),
                        Err(fault) => {
                            self.retrying(&format!("the reply could not be used: {fault}"), Duration::ZERO);
                            faults.push(fault.to_string());
                        }
                    }
                }
            }
            if let Some(error) = self.tools.failure.take() {
                return Err(error);
            }
            if !self.tools.pending.borrow().is_empty() {
                return Ok(TurnResult::Pending(self.tools.pending.take()));
            }
        }
    }

    /// The outer error ends the run. The inner one may be worked around.
    async fn call(&self, request: &Request, key: &str, pending_id: &str) -> Result<Result<Output, ModelError>> {
        let (context, profile) = (self.context, self.voice.model.profile());
        let handed = || context.handed.borrow_mut().take_if(|handed| handed.id == pending_id);
        let response = match context
            .journal
            .get::<Response>(self.turn.id, key)
            .or_else(|| handed().map(|handed| relayed(handed.text)))
        {
            Some(response) => response,
            None => {
                let worst = worst_case(profile, request);
                context.budget.reserve(worst)?;
                self.prose.take();
                let result = self.voice.model.call(request, self).await;
                context.budget.release(worst);
                match result {
                    Ok(response) => response,
                    Err(error) => return Ok(Err(error)),
                }
            }
        };
        match &response.output {
            Output::Pending => return Ok(Ok(response.output)),
            Output::Tools(asked) => {
                if let Some(why) =
                    asked.calls.iter().filter(|_| self.voice.is_relay).find_map(|call| self.tools.refusal(call))
                {
                    return Err(refused(pending_id, why));
                }
                context.remember(self.turn.id, key, &response);
            }
            // A reply is journaled only once it has parsed.
            Output::Reply(_) => {}
        }
        let used = spent(profile, &response.usage);
        // A server that reports no usage must not slip past a limit.
        let guess =
            Usage { input: estimate_tokens(request), output: profile.max_output_tokens / 8, ..Usage::default() };
        context.budget.add(if used.tokens() == 0 { spent(profile, &guess) } else { used });
        self.tools.tally.borrow_mut().absorb(Tally { spent: used, ..Tally::default() });
        Ok(Ok(response.output))
    }

    async fn run_tools(&self, asked: ToolRequest, key: &str) -> Exchange {
        let run = |(index, call): (usize, &ToolCall)| self.tools.run(call.clone(), Some(format!("{key}-{index}")));
        let results = join_all(asked.calls.iter().enumerate().map(run).collect::<Vec<_>>()).await;
        Exchange { asked, results }
    }

    fn hand_out(&self, id: String, request: &Request) -> Result<TurnResult> {
        let project = self.context.project;
        let prompt_file =
            relay::write_prompt(&project.workspace, &id, request, self.tools.may_consult(), project.web().is_some())?;
        Ok(TurnResult::Pending(vec![Pending {
            id,
            role: self.turn.kind.role(),
            speaker: self.turn.speaker.to_string(),
            prompt_file,
        }]))
    }

    fn finish(&self, reply: Reply, omitted: u32) -> TurnResult {
        let (label, role) = (&self.voice.model.profile().label, self.turn.kind.role());
        let requests = &self.context.requests;
        match (self.voice.is_relay, self.voice.has_tools.get()) {
            (true, _) => {
                self.tools.tally.borrow_mut().notes.push("Relayed speakers researched with their host's tools.".into())
            }
            (_, true) => requests.research.left_out().into_iter().for_each(|tool| self.tools.note(tool)),
            (_, false) => self.tools.note(format!("{label} cannot call tools, so it argued from the brief alone.")),
        }
        if omitted > 0 && self.turn.view.shows_transcript() {
            self.tools.note(format!("To fit the context of {label}, rounds up to {omitted} gave way to the ledger."));
        }
        if let Some(agent) = requests.agents.role_override(role) {
            self.tools.note(format!("The {role} followed this workspace's own {}.", agent.path));
        }
        let mut tally = self.tools.tally.take();
        tally.voices.push((self.context.redactor.clean(label), role));
        tally.caveats.extend(self.voice.model.traits().caveat);
        let spoken = CheckedReply {
            reply,
            checked: Vec::new(),
            consultations: self.tools.take_consultations(),
            seen: CheckedReply::seen(self.debate),
        };
        TurnResult::Finished(Box::new(CompletedTurn { spoken, tally }))
    }

    fn failed(&self, error: ModelError) -> Error {
        let error = Error::from(error);
        Error {
            message: format!(
                "{}, as {}: {}",
                self.voice.model.profile().label,
                self.turn.speaker.in_sentence(),
                error.message
            ),
            ..error
        }
    }
}

fn relayed(text: String) -> Response {
    Response { output: relay::output(text), usage: Usage::default() }
}

fn refused(id: &str, why: &str) -> Error {
    Error::input(
        format!("the reply to {id} is refused: {why}"),
        "The turn is still pending. Mend the reply and hand it in again.",
    )
}

impl Caller for Conversation<'_> {
    fn text(&self, piece: &str) {
        let text = printable(&self.prose.borrow_mut().push(piece));
        if !text.is_empty() {
            self.context.frontend.event(Event::Text { turn: self.turn.id.to_string(), text });
        }
    }

    fn retrying(&self, cause: &str, wait: Duration) {
        self.prose.take();
        let (turn, wait_ms) = (self.turn.id.to_string(), wait.as_millis() as u64);
        self.context.frontend.event(Event::Retry { turn, cause: printable(cause), wait_ms });
    }

    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, String> {
        self.tools.run(call, None)
    }
}
