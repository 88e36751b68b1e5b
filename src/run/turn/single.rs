//! One question to a model, with the research tools, outside any debate.

use futures::future::LocalBoxFuture;

use super::budget::{Budget, Meter};
use super::conversation::Conversation;
use super::models::ConnectedModel;
use super::tool_loop::{self, Failure, Task};
use crate::engine::tool::ToolCall;
use crate::error::{Error, Result};
use crate::model::{Message, Request};
use crate::research::Research;

pub struct Answered {
    pub text: String,
    pub tokens: u64,
}

/// Takes the first reply as it is. No spending limit applies.
pub async fn ask_once(model: &ConnectedModel, research: &Research, request: Request) -> Result<Answered> {
    let budget = Budget::default();
    let meter = Meter::new(&budget, model.profile());
    match tool_loop::run(&Question { research, request }, model, &meter, &mut Conversation::default()).await {
        Ok(text) => Ok(Answered { text, tokens: meter.spent().tokens() }),
        Err(Failure::Model(error)) => Err(error.into()),
        Err(Failure::BadReply(_) | Failure::KeptCallingTools | Failure::Stopped(())) => {
            Err(Error::model("the model gave no reply", "Choose another with --model."))
        }
    }
}

struct Question<'a> {
    research: &'a Research,
    request: Request,
}

impl Task for Question<'_> {
    type Reply = String;
    type Stop = ();

    fn request(&self, conversation: &Conversation) -> Request {
        let task = format!("{}{}", conversation.notes_section(), self.request.task);
        Request { task, exchanges: conversation.exchanges().to_vec(), ..self.request.clone() }
    }

    fn read_reply(&self, text: &str) -> Result<String, String> {
        Ok(text.to_owned())
    }

    fn correction(&self, fault: &str) -> String {
        fault.to_owned()
    }

    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, Result<String, ()>> {
        Box::pin(async move { Ok(self.research.run(&call).await) })
    }

    fn relay(&self, _: &Request) -> Result<Message, ()> {
        Err(())
    }
}
