//! What the evaluation harness needs that the command line does not offer. Not a supported interface.

use std::error::Error;
use std::path::Path;

use serde_json::Value;

use crate::engine::reply;
use crate::engine::tool::ToolCall;
use crate::model::Request;
use crate::project::{Options, Project};
use crate::run::turn::{ModelChoice, ask_once};
use crate::run::{Event, Frontend};
use crate::text::edits::{self, Replacement};

pub const TOOL_CALLS_PER_TURN: usize = crate::run::turn::CALLS_PER_TURN;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Asks `model` once, with the debaters' file tools if `tools`. Returns the reply and the tokens used.
pub fn ask(workspace: &Path, model: &str, prompt: &str, tools: bool) -> Outcome<(String, u64)> {
    let project = project(workspace, vec![model.to_owned()])?;
    let research = project.research("", None);
    let tools = if tools { research.tools() } else { Vec::new() };
    let system = "You are a helpful assistant.".to_owned();
    let request = Request { tools, system, task: prompt.to_owned(), ..Request::default() };
    block_on(async {
        let voice = ModelChoice::choose(&project).await?.connect(&model.parse()?, &project, &Silent, false).await?;
        let answered = ask_once(&voice, &research, request).await?;
        Ok((answered.text, answered.tokens))
    })?
}

/// A reply's prose and its record.
pub fn split(text: &str) -> Outcome<(String, Value)> {
    Ok(reply::split(text)?)
}

/// `text` after the `edits` of a record, each an object with `old` and `new`.
pub fn edited(text: &str, edits: &Value) -> Outcome<String> {
    let edits = edits.as_array().ok_or("`edits` is not a list")?.iter();
    let edits = edits.map(|edit| Some(Replacement { old: edit["old"].as_str()?, new: edit["new"].as_str()? }));
    let edits: Vec<_> = edits.collect::<Option<_>>().ok_or("an edit lacks `old` or `new`")?;
    Ok(edits::apply(text, &edits).map_err(|misfit| format!("the `old` of an edit {}", misfit.fault))?)
}

/// The research tools as a model is given them, one JSON object on each line.
pub fn tools(workspace: &Path) -> Outcome<String> {
    let tools = project(workspace, Vec::new())?.research("", None).tools();
    Ok(tools.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

pub fn run_tool(workspace: &Path, name: &str, arguments: Value) -> Outcome<String> {
    let research = project(workspace, Vec::new())?.research("", None);
    block_on(research.run(&ToolCall { id: String::new(), name: name.to_owned(), arguments }))
}

fn project(workspace: &Path, models: Vec<String>) -> Outcome<Project> {
    Ok(Project::open(workspace, Options { models, no_web: true, ..Options::default() })?)
}

fn block_on<T>(work: impl Future<Output = T>) -> Outcome<T> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work))
}

struct Silent;

impl Frontend for Silent {
    fn event(&self, _: Event) {}
}
