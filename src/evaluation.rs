//! What the evaluation harness needs that the command line does not offer. Not a supported interface.

use std::error::Error;
use std::path::Path;

use serde_json::Value;

use crate::engine::evidence::{Citation, Mark};
use crate::engine::reply;
use crate::model::Request;
use crate::project::{Options, Project};
use crate::run::turn::{ModelChoice, ask_once};
use crate::run::{Event, Frontend};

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

/// Looks a quote up just as a debate does.
pub fn quote_is_found(workspace: &Path, brief: &str, source: &str, quote: &str) -> Outcome<bool> {
    let research = project(workspace, Vec::new())?.research(brief, None);
    let citation = Citation { source: source.to_owned(), quote: quote.to_owned() };
    Ok(block_on(research.check(&citation))?.mark == Mark::Found)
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
