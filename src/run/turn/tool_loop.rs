//! The one tool loop: call the model and run its tools, until it gives a reply that can be used.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use futures::future::{LocalBoxFuture, join_all};
use tokio::sync::mpsc;

use super::budget::Meter;
use super::conversation::{Conversation, Note};
use super::models::ConnectedModel;
use crate::engine::tool::ToolCall;
use crate::model::{Caller, Message, ModelError, Request, Reservation, Usage};

pub const CALLS_PER_TURN: usize = 100;
/// How often a reply is asked for before the run stops.
const REPLY_ATTEMPTS: usize = 3;
/// How often a coding agent may call a tool after hearing that its budget is spent.
const CALLS_PAST_BUDGET: usize = 10;
/// Tool results are kept down to this many bytes before old rounds of the debate give way.
const RESULTS_WORTH_KEEPING: usize = 8_000;
/// Our estimate alone never shortens tool results below this many bytes. Only an overflow does.
const RESULTS_LEFT_TO_THE_SERVER: usize = 4_000;
const BUDGET_SPENT: &str = "This turn's tool budget is spent. Give your reply now.";

/// The side that asks: a turn of a debate, or a single question.
pub trait Task {
    type Reply;
    /// Why the task cannot continue, for a reason of its own.
    type Stop;

    /// The request that comes next. The loop takes the tools away when it must.
    fn request(&self, conversation: &Conversation) -> Request;
    /// The error says what is wrong, in words for the model.
    fn read_reply(&self, text: &str) -> Result<Self::Reply, String>;
    /// The message that asks again after a bad reply.
    fn correction(&self, fault: &str) -> String;
    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, Result<String, Self::Stop>>;
    /// Stands in for the call under `relay`.
    fn relay(&self, request: &Request) -> Result<Message, Self::Stop>;

    /// How many old rounds of the debate the prompt can do without.
    fn omittable_rounds(&self) -> u32 {
        0
    }
    /// Called after each step that would cost something to repeat.
    fn save(&self, _: &Conversation) {}
    fn report(&self, _: Progress<'_>) {}
}

pub enum Progress<'a> {
    Calling,
    Text(&'a str),
    Retrying { cause: &'a str, wait: Duration },
    Note(&'a str),
    ToolBudgetSpent,
    ResultsGaveWay,
}

pub enum Failure<Stop> {
    Model(ModelError),
    /// What was wrong with the last of the replies.
    BadReply(String),
    KeptCallingTools,
    Stopped(Stop),
}

pub async fn run<T: Task>(
    task: &T,
    model: &ConnectedModel,
    meter: &Meter<'_>,
    conversation: &mut Conversation,
) -> Result<T::Reply, Failure<T::Stop>> {
    let (interrupt, mut interruptions) = mpsc::unbounded_channel();
    let tool_calls = Cell::new(conversation.tool_calls);
    let tool_loop = ToolLoop { task, model, meter, tool_calls, agent_notes: RefCell::default(), interrupt };
    let mut bad_replies = 0;
    loop {
        tool_loop.answer_calls(conversation).await?;
        let request = tool_loop.next_request(conversation);
        let result = tokio::select! {
            result = tool_loop.ask(&request) => result,
            Some(failure) = interruptions.recv() => {
                meter.charge_interrupted();
                Err(failure)
            }
        };
        conversation.add_notes(tool_loop.agent_notes.take());
        conversation.tool_calls = tool_loop.tool_calls.get();
        match result {
            Err(failure) => tool_loop.work_around(failure, &request, conversation)?,
            Ok(message) if !message.calls.is_empty() => conversation.unanswered = Some(message),
            Ok(message) => match task.read_reply(&message.text) {
                Ok(reply) => return Ok(reply),
                Err(_) if conversation.tool_calls == 0 && is_tool_call_as_text(&message.text, &request) => {
                    task.report(Progress::Retrying {
                        cause: "the server sent a tool call as text",
                        wait: Duration::ZERO,
                    });
                    tool_loop.continue_without_tools(conversation);
                }
                Err(fault) => {
                    bad_replies += 1;
                    tool_loop.ask_again(message, fault, bad_replies, conversation)?;
                }
            },
        }
        task.save(conversation);
    }
}

struct ToolLoop<'a, T: Task> {
    task: &'a T,
    model: &'a ConnectedModel,
    meter: &'a Meter<'a>,
    tool_calls: Cell<usize>,
    /// What a coding agent has looked up during the call in progress. A later call is a new session, and needs it.
    agent_notes: RefCell<Vec<Note>>,
    /// Ends a coding agent's call from inside one of its tools.
    interrupt: mpsc::UnboundedSender<Failure<T::Stop>>,
}

impl<T: Task> ToolLoop<'_, T> {
    fn next_request(&self, conversation: &mut Conversation) -> Request {
        loop {
            let mut request = self.task.request(conversation);
            if conversation.tools_withdrawn || !self.model.has_tools() {
                request.tools.clear();
            }
            request.must_answer = self.tool_calls.get() >= CALLS_PER_TURN;
            let is_too_long =
                !self.model.has_room_for(&request) && self.shorten_results(conversation, RESULTS_LEFT_TO_THE_SERVER);
            if !is_too_long && conversation.continues_with(self.model.label(), &request) {
                return request;
            }
        }
    }

    async fn ask(&self, request: &Request) -> Result<Message, Failure<T::Stop>> {
        if self.model.is_relay() {
            return self.task.relay(request).map_err(Failure::Stopped);
        }
        self.task.report(Progress::Calling);
        let message = self.model.call(request, self).await.map_err(Failure::Model)?;
        let may_call = !request.tools.is_empty() && !request.must_answer;
        if may_call || message.calls.is_empty() { Ok(message) } else { Err(Failure::KeptCallingTools) }
    }

    async fn answer_calls(&self, conversation: &mut Conversation) -> Result<(), Failure<T::Stop>> {
        let Some(message) = &conversation.unanswered else { return Ok(()) };
        let running: Vec<_> = message.calls.iter().map(|call| self.start_tool(call.clone())).collect();
        let results = join_all(running).await.into_iter().collect::<Result<Vec<_>, _>>();
        conversation.add_results(results.map_err(Failure::Stopped)?);
        conversation.tool_calls = self.tool_calls.get();
        self.task.save(conversation);
        Ok(())
    }

    /// The call is counted at once, so that calls which run together are counted in their order.
    fn start_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, Result<String, T::Stop>> {
        let number = self.tool_calls.get() + 1;
        self.tool_calls.set(number);
        if number >= CALLS_PER_TURN {
            self.task.report(Progress::ToolBudgetSpent);
        }
        let running = (number <= CALLS_PER_TURN).then(|| self.task.run_tool(call));
        Box::pin(async move {
            let Some(running) = running else { return Ok(BUDGET_SPENT.into()) };
            let result = running.await?;
            Ok(if number == CALLS_PER_TURN { format!("{result}\n\n{BUDGET_SPENT}") } else { result })
        })
    }

    /// Changes the conversation so that the next request may do better, or gives the failure back.
    fn work_around(
        &self,
        failure: Failure<T::Stop>,
        request: &Request,
        conversation: &mut Conversation,
    ) -> Result<(), Failure<T::Stop>> {
        match failure {
            Failure::KeptCallingTools if !request.tools.is_empty() => conversation.withdraw_tools(),
            Failure::Model(ModelError::ToolsUnsupported) if !request.tools.is_empty() => {
                self.continue_without_tools(conversation);
            }
            Failure::Model(ModelError::Overflow { .. } | ModelError::ContextFull) if self.make_room(conversation) => {}
            other => return Err(other),
        }
        Ok(())
    }

    fn continue_without_tools(&self, conversation: &mut Conversation) {
        self.model.disable_tools();
        conversation.restart();
    }

    /// Gives up the least valuable part of the prompt. Returns false if nothing more can go.
    fn make_room(&self, conversation: &mut Conversation) -> bool {
        if self.shorten_results(conversation, RESULTS_WORTH_KEEPING) {
            return true;
        }
        if conversation.omitted_rounds < self.task.omittable_rounds() {
            conversation.omitted_rounds += 1;
            self.model.omit_rounds(conversation.omitted_rounds);
            return true;
        }
        self.shorten_results(conversation, 0) || conversation.shorten_to_prompt()
    }

    fn shorten_results(&self, conversation: &mut Conversation, floor: usize) -> bool {
        let is_shorter = conversation.shorten_results(floor);
        if is_shorter {
            self.task.report(Progress::ResultsGaveWay);
        }
        is_shorter
    }

    fn ask_again(
        &self,
        message: Message,
        fault: String,
        bad_replies: usize,
        conversation: &mut Conversation,
    ) -> Result<(), Failure<T::Stop>> {
        if self.model.is_relay() || bad_replies == REPLY_ATTEMPTS {
            return Err(Failure::BadReply(fault));
        }
        let cause = format!("the reply could not be used: {fault}");
        self.task.report(Progress::Retrying { cause: &cause, wait: Duration::ZERO });
        let correction = self.task.correction(&fault);
        conversation.add_bad_reply(message, fault, correction);
        Ok(())
    }
}

impl<T: Task> Caller for ToolLoop<'_, T> {
    fn text(&self, piece: &str) {
        self.task.report(Progress::Text(piece));
    }

    fn retrying(&self, cause: &str, wait: Duration) {
        self.task.report(Progress::Retrying { cause, wait });
    }

    fn note(&self, text: &str) {
        self.task.report(Progress::Note(text));
    }

    fn reserve(&self, reservation: Reservation) -> LocalBoxFuture<'_, Result<u64, ModelError>> {
        Box::pin(self.meter.reserve(reservation))
    }

    fn charge(&self, usage: Option<Usage>) {
        self.meter.charge(usage);
    }

    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, String> {
        Box::pin(async move {
            let failure = match self.meter.while_waiting_for(self.start_tool(call.clone())).await {
                Ok(_) if self.tool_calls.get() > CALLS_PER_TURN + CALLS_PAST_BUDGET => Failure::KeptCallingTools,
                Ok(result) => {
                    self.agent_notes.borrow_mut().push(Note::new(&call, &result));
                    return result;
                }
                Err(stop) => Failure::Stopped(stop),
            };
            // The loop drops the call, and this future with it, as soon as it hears.
            self.interrupt.send(failure).ok();
            std::future::pending().await
        })
    }
}

/// A server with no parser for its model's tool calls passes them on as text, in one of the chat templates' forms.
fn is_tool_call_as_text(text: &str, request: &Request) -> bool {
    const MARKERS: [&str; 7] =
        ["<tool_call>", "[TOOL_CALLS]", "<function=", "<|python_tag|>", "<invoke ", "tool▁call", "to=functions."];
    let compact: String = text.split_whitespace().collect();
    let has_marker = MARKERS.iter().any(|marker| text.contains(marker));
    let has_arguments = ["\"arguments\":", "\"parameters\":"].iter().any(|field| compact.contains(field));
    request.tools.iter().any(|tool| {
        let is_json_call = has_arguments && compact.contains(&format!("\"name\":\"{}\"", tool.name));
        is_json_call || (has_marker && text.contains(tool.name))
    })
}
