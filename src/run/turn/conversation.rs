//! What has been said within one turn, and the ways in which that can be made shorter.
//!
//! A conversation is only appended to, because providers sign a model's reasoning together with everything before it.
//! When something earlier has to change, it is [restarted](Conversation::restart): the model's messages are dropped,
//! and what its tools returned opens a new conversation as plain notes.

use serde::{Deserialize, Serialize};

use crate::engine::tool::ToolCall;
use crate::model::{Exchange, Feedback, Message, Request};
use crate::run::state::digest;
use crate::text::prose::fenced;

const REMOVED: &str = "[This result was removed to make room. Call the tool again if you still need it.]";
const CUT: &str = "\n[The rest was cut to make room. Ask for a smaller range if you need it.]";
/// Removing a result shorter than this would gain nothing.
const SHORT_RESULT: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Conversation {
    /// The oldest rounds of the debate that the prompt leaves out.
    pub omitted_rounds: u32,
    pub tool_calls: usize,
    /// The model is offered no more tools in this turn.
    pub tools_withdrawn: bool,
    /// The model's last message, while its tool calls have no results yet.
    pub unanswered: Option<Message>,
    /// The last run ended on the request that comes next.
    has_failed: bool,
    /// Research from before a restart.
    notes: Vec<Note>,
    /// What was wrong with the last reply before a restart.
    opening_fault: Option<String>,
    last_fault: Option<String>,
    exchanges: Vec<Exchange>,
    /// The model that wrote the exchanges, and a digest of the prompt that it was given.
    model: String,
    opening: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Note {
    call: String,
    result: String,
}

impl Note {
    pub fn new(call: &ToolCall, result: &str) -> Self {
        Self { call: format!("{} {}", call.name, call.arguments), result: result.to_owned() }
    }
}

impl Conversation {
    pub fn exchanges(&self) -> &[Exchange] {
        &self.exchanges
    }

    /// What the prompt itself must say was wrong with an earlier reply.
    pub fn opening_fault(&self) -> Option<&str> {
        self.opening_fault.as_deref()
    }

    pub fn had_bad_reply(&self) -> bool {
        self.last_fault.is_some()
    }

    /// The notes as a section of the prompt. Empty if there are none.
    pub fn notes_section(&self) -> String {
        if self.notes.is_empty() {
            return String::new();
        }
        let notes = self.notes.iter().map(|note| match note.result.as_str() {
            REMOVED => format!("{}: removed to make room\n\n", note.call),
            result => format!("{}:\n\n{}\n\n", note.call, fenced(result)),
        });
        let ending = if self.tools_withdrawn { "You have no more tools. Give your reply now.\n\n" } else { "" };
        format!("# Your tool calls so far in this turn\n\n{}{ending}", notes.collect::<String>())
    }

    pub fn add_results(&mut self, results: Vec<String>) {
        self.has_failed = false;
        if let Some(message) = self.unanswered.take() {
            self.exchanges.push(Exchange { message, feedback: Feedback::Results(results) });
        }
    }

    pub fn add_notes(&mut self, notes: Vec<Note>) {
        self.notes.extend(notes);
    }

    pub fn add_bad_reply(&mut self, message: Message, fault: String, correction: String) {
        self.exchanges.push(Exchange { message, feedback: Feedback::Correction(correction) });
        self.last_fault = Some(fault);
    }

    /// Takes the bad replies off the end, so that the next run asks afresh and keeps the research.
    pub fn drop_bad_replies(&mut self) {
        let is_bad = |exchange: &Exchange| matches!(exchange.feedback, Feedback::Correction(_));
        while self.exchanges.pop_if(|exchange| is_bad(exchange)).is_some() {}
        if !self.exchanges.iter().any(is_bad) {
            self.last_fault = self.opening_fault.clone();
        }
    }

    /// When two runs in a row end on the same request, the server may be failing on something in it, so it changes.
    pub fn note_failed_run(&mut self) {
        if std::mem::replace(&mut self.has_failed, true) {
            self.restart();
        }
    }

    /// Notes who is about to get `request`. Restarts, and returns false, if the exchanges cannot follow its opening.
    pub fn continues_with(&mut self, model: &str, request: &Request) -> bool {
        let opening = digest(&(&request.tools, &request.system, &request.shared, &request.task), 32);
        let is_valid =
            self.exchanges.is_empty() || (self.model == model && (self.opening == opening || !self.is_signed()));
        self.model = model.to_owned();
        self.opening = opening;
        if !is_valid {
            self.restart();
        }
        is_valid
    }

    pub fn restart(&mut self) {
        for Exchange { message, feedback } in std::mem::take(&mut self.exchanges) {
            if let Feedback::Results(results) = feedback {
                self.notes.extend(message.calls.iter().zip(&results).map(|(call, result)| Note::new(call, result)));
            }
        }
        self.opening_fault = self.last_fault.clone();
    }

    pub fn withdraw_tools(&mut self) {
        self.restart();
        self.tools_withdrawn = true;
    }

    /// Halves the tool results, the oldest giving way first. Returns false if they have no more than `floor` bytes.
    pub fn shorten_results(&mut self, floor: usize) -> bool {
        let total: usize = self.results().map(|result| result.len()).filter(|&bytes| bytes > SHORT_RESULT).sum();
        if total <= floor {
            return false;
        }
        if self.is_signed() {
            self.restart();
        }
        let mut room = total / 2;
        for (age, result) in self.results().rev().filter(|result| result.len() > SHORT_RESULT).enumerate() {
            if result.len() <= room {
                room -= result.len();
                continue;
            }
            if age == 0 && room > SHORT_RESULT {
                result.truncate(result.floor_char_boundary(room - CUT.len()));
                result.push_str(CUT);
            } else {
                *result = REMOVED.into();
            }
            room = 0;
        }
        true
    }

    /// The last resort: drops the model's own messages, and then its notes and tools. Returns false if none are left.
    pub fn shorten_to_prompt(&mut self) -> bool {
        if !self.exchanges.is_empty() {
            self.restart();
            return true;
        }
        let had_notes = !std::mem::take(&mut self.notes).is_empty();
        self.tools_withdrawn |= had_notes;
        had_notes
    }

    /// Oldest first.
    pub fn results(&mut self) -> impl DoubleEndedIterator<Item = &mut String> {
        let exchanged = self.exchanges.iter_mut().flat_map(|exchange| match &mut exchange.feedback {
            Feedback::Results(results) => results.iter_mut(),
            Feedback::Correction(_) => Default::default(),
        });
        self.notes.iter_mut().map(|note| &mut note.result).chain(exchanged)
    }

    fn is_signed(&self) -> bool {
        self.exchanges.iter().any(|exchange| exchange.message.signed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_reading(signed: bool, results: &[String]) -> Conversation {
        let mut conversation = Conversation::default();
        conversation.continues_with("first", &Request::default());
        for result in results {
            let call = ToolCall { id: "call".into(), name: "read".into(), arguments: serde_json::json!({}) };
            conversation.unanswered = Some(Message { calls: vec![call], signed, ..Message::default() });
            conversation.add_results(vec![result.clone()]);
        }
        conversation
    }

    #[test]
    fn the_oldest_results_give_way_and_a_signed_message_never_follows_an_edit() {
        let results = ["a", "b", "c", "d"].map(|letter| letter.repeat(1_000));
        for signed in [false, true] {
            let mut conversation = after_reading(signed, &results);
            assert!(conversation.shorten_results(0));
            let kept: Vec<String> = conversation.results().map(|result| result.clone()).collect();
            assert_eq!(kept, [REMOVED, REMOVED, &results[2], &results[3]]);
            assert_eq!(conversation.exchanges().is_empty(), signed);
        }
    }

    #[test]
    fn shortening_comes_to_an_end() {
        let mut conversation = after_reading(false, &["é".repeat(8_000)]);
        let steps = (0..100).take_while(|_| conversation.shorten_results(0) || conversation.shorten_to_prompt());
        assert!((2..20).contains(&steps.count()));
        assert!(conversation.notes_section().is_empty() && conversation.tools_withdrawn);
    }

    #[test]
    fn another_model_or_a_changed_prompt_gets_the_research_as_notes() {
        let changed = Request { task: "The ledger was edited.".into(), ..Request::default() };
        for (signed, model, request, continues) in [
            (true, "first", &Request::default(), true),
            (true, "first", &changed, false),
            (false, "first", &changed, true),
            (false, "second", &Request::default(), false),
        ] {
            let mut conversation = after_reading(signed, &["maxmemory 64mb".into()]);
            assert_eq!(conversation.continues_with(model, request), continues);
            assert_eq!(conversation.notes_section().contains("maxmemory 64mb"), !continues);
        }
    }
}
