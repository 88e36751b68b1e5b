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

use super::attempt::Attempt;
use super::*;
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::test_server::{Answer, Piece, Received, Server};
use crate::workspace::settings::Headers;
use wire::Say;

const KEY: &str = "dummy-key-0123456789";

/// Plays the driver and the user, and remembers what it was told.
#[derive(Default)]
struct Witness {
    declines: bool,
    /// What has been streamed since the last retry.
    text: RefCell<String>,
    waits: RefCell<Vec<Duration>>,
    /// One for each attempt that was paid for.
    charges: RefCell<Vec<Usage>>,
    reservations: RefCell<Vec<Reservation>>,
    /// How many reservations fit in the budget.
    most_reservations: Option<usize>,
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

    fn note(&self, text: &str) {
        self.notes.borrow_mut().push(text.into());
    }

    fn reserve(&self, reservation: Reservation) -> LocalBoxFuture<'_, Result<u64, ModelError>> {
        let is_spent = self.most_reservations == Some(self.reservations.borrow().len());
        self.reservations.borrow_mut().push(reservation);
        let over_budget = ModelError::OverBudget { reason: "spent".into(), flag: "--max-tokens" };
        Box::pin(async move { if is_spent { Err(over_budget) } else { Ok(reservation.wanted_cap) } })
    }

    fn charge(&self, usage: Option<Usage>) {
        self.charges.borrow_mut().extend(usage);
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
    headers: Headers,
    folder: TempDir,
    witness: Witness,
}

impl Bench {
    fn new(variables: &[(&str, &str)]) -> Self {
        let environment = [("DEBATE_RETRY_BASE_MS", "1")].iter().chain(variables).copied().collect();
        let (catalog, folder) = (Catalog::load(None).unwrap(), TempDir::new().unwrap());
        Self { environment, catalog, headers: Headers::default(), folder, witness: Witness::default() }
    }

    /// With a key for every provider.
    fn keyed() -> Self {
        let variables = Provider::all().flat_map(Provider::key_variables);
        Self::new(&variables.map(|&variable| (variable, KEY)).collect::<Vec<_>>())
    }

    fn setup<'a>(&'a self, base_url: Option<&'a str>) -> Setup<'a> {
        let (environment, catalog) = (&self.environment, &self.catalog);
        Setup {
            environment,
            catalog,
            base_url,
            headers: &self.headers,
            data_dir: self.folder.path(),
            console: &self.witness,
        }
    }

    async fn connect(&self, spec: &str, base_url: Option<&str>) -> Result<Model, ModelError> {
        Model::connect(&spec.parse().unwrap(), &self.setup(base_url)).await
    }

    async fn call(&self, spec: &str, server: &Server, request: &Request) -> Result<Message, ModelError> {
        self.connect(spec, Some(&server.url())).await?.call(request, &self.witness).await
    }
}

fn request() -> Request {
    Request {
        system: "The rules.".into(),
        shared: vec!["The brief.".into(), "The first turn.".into(), "The second turn.".into()],
        task: "Your task.".into(),
        ..Request::default()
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

/// Starts an attempt by hand, for a test below `Model`.
async fn attempt<'a>(request: &'a Request, witness: &'a Witness) -> Attempt<'a> {
    let reservation = Reservation { used: Usage::default(), prompt_tokens: 1_000, wanted_cap: 100, least_cap: 100 };
    Attempt::start(request, witness, None, reservation).await.unwrap()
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
