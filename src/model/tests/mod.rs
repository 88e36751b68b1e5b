//! The back ends, driven through `Model` against servers on loopback.

#[cfg(unix)]
mod agents;
mod compatible;
mod conformance;
mod dialect;
mod hosted;
mod local;
mod ollama;
#[path = "../../../tests/it/support/wire.rs"]
mod wire;

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::LocalBoxFuture;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::test_server::{Answer, Piece, Received, Server};
use wire::Say;

const KEY: &str = "dummy-key-0123456789";

/// Plays the driver and the user, and remembers what it was told.
#[derive(Default)]
struct Witness {
    declines: bool,
    /// What has been streamed since the last retry.
    text: RefCell<String>,
    waits: RefCell<Vec<Duration>>,
    tool_calls: RefCell<Vec<ToolCall>>,
    questions: RefCell<Vec<String>>,
    notes: RefCell<Vec<String>>,
    progress: RefCell<Vec<(u64, Option<u64>)>>,
}

impl Caller for Witness {
    fn text(&self, piece: &str) {
        self.text.borrow_mut().push_str(piece);
    }

    fn retrying(&self, cause: &str, wait: Duration) {
        assert!(!cause.contains(KEY), "{cause}");
        self.text.take();
        self.waits.borrow_mut().push(wait);
    }

    fn run_tool(&self, call: ToolCall) -> LocalBoxFuture<'_, String> {
        self.tool_calls.borrow_mut().push(call);
        Box::pin(async { "maxmemory 64mb".into() })
    }
}

impl Console for Witness {
    fn consent(&self, question: &str) -> bool {
        self.questions.borrow_mut().push(question.into());
        !self.declines
    }

    fn progress(&self, _: &str, done: u64, total: Option<u64>) {
        self.progress.borrow_mut().push((done, total));
    }

    fn note(&self, text: &str) {
        self.notes.borrow_mut().push(text.into());
    }
}

struct Bench {
    environment: Environment,
    catalog: Catalog,
    folder: TempDir,
    witness: Witness,
}

impl Bench {
    fn new(variables: &[(&str, &str)]) -> Self {
        let environment = [("DEBATE_RETRY_BASE_MS", "1")].iter().chain(variables).copied().collect();
        let (catalog, folder) = (Catalog::load(None).unwrap(), TempDir::new().unwrap());
        Self { environment, catalog, folder, witness: Witness::default() }
    }

    /// With a key for every provider.
    fn keyed() -> Self {
        let variables = Provider::ALL.iter().flat_map(|provider| provider.key_variables());
        Self::new(&variables.map(|&variable| (variable, KEY)).collect::<Vec<_>>())
    }

    fn setup<'a>(&'a self, base_url: Option<&'a str>) -> Setup<'a> {
        let (environment, catalog) = (&self.environment, &self.catalog);
        Setup { environment, catalog, base_url, data_dir: self.folder.path(), console: &self.witness }
    }

    async fn connect(&self, spec: &str, base_url: Option<&str>) -> Result<Model, ModelError> {
        Model::connect(&spec.parse().unwrap(), &self.setup(base_url)).await
    }

    async fn call(&self, spec: &str, server: &Server, request: &Request) -> Result<Response, ModelError> {
        self.connect(spec, Some(&server.url())).await?.call(request, &self.witness).await
    }
}

fn request() -> Request {
    Request {
        tools: Vec::new(),
        system: "The rules.".into(),
        shared: vec!["The brief.".into(), "The first turn.".into(), "The second turn.".into()],
        task: "Your task.".into(),
        exchanges: Vec::new(),
        schema: None,
    }
}

fn schema(field: &str) -> Value {
    json!({ "type": "object", "properties": { field: { "type": "string" } }, "required": [field], "additionalProperties": false })
}

fn request_with_tools() -> Request {
    let tools = vec![
        ToolSpec { name: "read", description: "Reads a file.", parameters: schema("path") },
        ToolSpec { name: "web_search", description: "Searches the web.", parameters: schema("query") },
    ];
    Request { tools, ..request() }
}

fn reply(text: &str) -> Output {
    Output::Reply(text.into())
}

fn is_call(request: &Received) -> bool {
    let path = request.path.split('?').next().unwrap();
    ["/messages", "/responses", ":streamGenerateContent", "/completions", "/chat"].iter().any(|end| path.ends_with(end))
}

/// The bodies of the calls to the model.
fn calls(server: &Server) -> Vec<Value> {
    server.received().iter().filter(|request| is_call(request)).map(Received::json).collect()
}

/// Ollama's account of a model.
fn details(parameters: u64, context: u64) -> Answer {
    let facts = json!({ "general.architecture": "llama", "general.parameter_count": parameters, "llama.context_length": context });
    Answer::json(200, &json!({ "capabilities": ["completion", "tools"], "model_info": facts }))
}

/// Answers calls from a list, and repeats the last answer.
fn scripted(answers: impl Into<Vec<Answer>>) -> Server {
    let (answers, next) = (answers.into(), AtomicUsize::new(0));
    Server::start(move |request| match request.path.as_str() {
        "/api/show" => details(8_000_000_000, 32_768),
        _ if is_call(request) => answers[next.fetch_add(1, Ordering::SeqCst).min(answers.len() - 1)].clone(),
        _ => Answer::json(404, &json!({})),
    })
}

#[tokio::test]
async fn relay_leaves_the_turn_pending() {
    let bench = Bench::new(&[]);
    let response = bench.connect("relay", None).await.unwrap().call(&request(), &bench.witness).await.unwrap();
    assert_eq!(response, Response { output: Output::Pending, usage: Usage::default() });
}
