//! One question to a model, with the research tools, outside any debate.

use std::time::Duration;

use futures::future::{LocalBoxFuture, join_all};

use crate::engine::tool::ToolCall;
use crate::error::{Error, Result};
use crate::model::{Caller, Exchange, Model, ModelError, Output, Request};
use crate::research::Research;
use crate::run::turn::tools::CALLS_PER_TURN;

pub struct Answered {
    pub text: String,
    pub tokens: u64,
    /// False if tools were offered and the model could not take them.
    pub had_tools: bool,
}

pub async fn ask_once(model: &Model, research: &Research, mut request: Request) -> Result<Answered> {
    let mut tokens = 0;
    if !model.traits().tools {
        request.tools.clear();
    }
    for _ in 0..CALLS_PER_TURN {
        let response = match model.call(&request, &Quiet(research)).await {
            Err(ModelError::ToolsUnsupported) if !request.tools.is_empty() => {
                request.tools.clear();
                continue;
            }
            response => response?,
        };
        tokens += response.usage.input + response.usage.output;
        match response.output {
            Output::Reply(text) => return Ok(Answered { text, tokens, had_tools: !request.tools.is_empty() }),
            Output::Tools(asked) => {
                let results = join_all(asked.calls.iter().map(|call| research.run(call))).await;
                request.exchanges.push(Exchange { asked, results });
            }
            Output::Pending => break,
        }
    }
    Err(Error::model("the model gave no reply", "Choose another with --model."))
}

struct Quiet<'a>(&'a Research);

impl Caller for Quiet<'_> {
    fn text(&self, _: &str) {}

    fn retrying(&self, _: &str, _: Duration) {}

    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, String> {
        Box::pin(async move { self.0.run(&call).await })
    }
}
