//! Getting `local`'s model, against a mock of Ollama and the hub, and on the real Ollama.

use std::sync::Mutex;

use super::dialect::Dialect;
use super::*;
use crate::model::ollama::{Api, Ollama, local, tiny};
use crate::model::retry::RetryPolicy;

/// Ollama with no models, and the hub at the same address.
fn mock(can_pull: bool) -> Server {
    let (installed, lines) = (Mutex::new(Vec::new()), |events: &[Value]| Dialect(Provider::Ollama).finished(events));
    Server::start(move |request| {
        let mut installed = installed.lock().unwrap();
        let layer = json!({ "status": "pulling", "digest": "sha256:1", "total": 10, "completed": 4 });
        match request.path.as_str() {
            "/api/show" if !installed.contains(&request.json()["model"]) => {
                Answer::json(404, &json!({ "error": "not found" }))
            }
            "/api/show" if request.json()["model"] == "tiny" => details(135_000_000, 8_192),
            "/api/show" => details(4_000_000_000, 262_144),
            "/api/pull" if !can_pull => lines(&[json!({ "error": "pull model manifest: no route" })]),
            "/api/pull" | "/api/create" => {
                installed.push(request.json()["model"].clone());
                lines(&[layer, json!({ "status": "success" })])
            }
            path if path.starts_with("/api/blobs/") => Answer::new(201, "text/plain", ""),
            path if path.contains("/resolve/") => Answer::new(302, "text/plain", "").header("location", "/file"),
            _ => Answer::new(200, "application/octet-stream", "abc"),
        }
    })
}

async fn prepare(spec: &str, server: &Server, bench: &Bench) -> Result<Ollama, ModelError> {
    let policy = RetryPolicy::from_environment(&bench.environment)?;
    local::prepare(Api::at(&server.url(), policy.total)?, &spec.parse().unwrap(), &bench.setup(None), policy).await
}

fn bench(hub: &Server) -> Bench {
    Bench::new(&[("HF_ENDPOINT", &hub.url())])
}

fn sent_to(server: &Server, path: &str) -> Vec<Received> {
    server.received().into_iter().filter(|request| request.path.starts_with(path)).collect()
}

#[tokio::test]
async fn the_default_is_pulled_once_with_consent_and_progress() {
    let server = mock(true);
    let bench = bench(&server);
    for _ in 0..2 {
        let ollama = prepare("local", &server, &bench).await.unwrap();
        assert_eq!(
            (ollama.profile, ollama.traits),
            (bench.catalog.describe(&Provider::Local.into()), Traits::default())
        );
    }
    assert_eq!(bench.witness.questions.take().len(), 1);
    assert_eq!(bench.witness.progress.take(), [(4, Some(10)), (10, Some(10))]);
}

#[tokio::test]
async fn a_default_that_cannot_be_pulled_gives_way_to_the_tiny_model() {
    let server = mock(false);
    let bench = bench(&server);
    let Ollama { profile, traits, .. } = prepare("local", &server, &bench).await.unwrap();
    assert_eq!((profile.label.as_str(), traits.constrained, traits.tools), ("local:tiny", true, false));
    let caveat = traits.caveat.unwrap();
    assert!(caveat.contains("could not be downloaded") && caveat.contains("only proves the wiring"), "{caveat}");
    assert!(bench.witness.notes.take()[0].contains("no route"));
    let abc = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(sent_to(&server, &format!("/api/blobs/{abc}"))[0].body, "abc");
    assert_eq!(sent_to(&server, "/api/create")[0].json()["files"]["model.safetensors"], abc);
}

#[tokio::test]
async fn a_named_model_is_never_swapped() {
    let server = mock(false);
    assert!(prepare("local:other", &server, &bench(&server)).await.is_err());
    assert!(sent_to(&server, "/api/create").is_empty());

    let ollama = prepare("local:tiny", &server, &bench(&server)).await.unwrap();
    assert_eq!((ollama.traits.caveat.as_deref(), sent_to(&server, "/api/pull").len()), (Some(tiny::CAVEAT), 1));
}

#[tokio::test]
async fn nothing_is_downloaded_without_consent() {
    let server = mock(true);
    let bench = Bench { witness: Witness { declines: true, ..Witness::default() }, ..bench(&server) };
    for spec in ["local", "local:tiny"] {
        let result = prepare(spec, &server, &bench).await;
        assert!(matches!(result, Err(ModelError::Setup { hint, .. }) if hint.contains("--yes")));
    }
    assert!(server.received().iter().all(|request| request.path == "/api/show"));
}

#[tokio::test]
async fn a_broken_download_creates_no_model() {
    let (server, hub) =
        (mock(false), Server::start(|_| Answer::new(200, "text/plain", "abc").header("content-length", "9")));
    let result = prepare("local:tiny", &server, &bench(&hub)).await;
    assert!(matches!(result, Err(ModelError::Unreachable(reason)) if reason.contains("config.json")));
    assert!(sent_to(&server, "/api/create").is_empty());
}

#[tokio::test]
async fn a_missing_ollama_says_how_to_get_one() {
    let result = Bench::new(&[]).connect("local", None).await;
    assert!(crate::error::Error::from(result.err().unwrap()).hint.contains("ollama.com/download"));
}

#[tokio::test]
#[ignore = "needs DEBATE_OLLAMA, and downloads the tiny model unless DEBATE_DATA_DIR has it"]
async fn the_real_ollama_keeps_to_a_schema_and_refuses_a_long_prompt() {
    let variable = |name: &str| std::env::var(name).ok().map(|value| (name.to_owned(), value));
    let environment = ["DEBATE_OLLAMA", "HF_ENDPOINT", "PATH"].into_iter().filter_map(variable).collect();
    let bench = Bench { environment, ..Bench::new(&[]) };
    let data_dir = std::env::var_os("DEBATE_DATA_DIR").map_or(bench.folder.path().into(), std::path::PathBuf::from);
    let setup = Setup { data_dir: &data_dir, ..bench.setup(None) };
    let model = Model::connect(&"local:tiny".parse().unwrap(), &setup).await.unwrap();
    assert_eq!(model.traits(), Traits { tools: false, constrained: true, caveat: Some(tiny::CAVEAT.into()) });

    let mut schema = schema("prose");
    schema["properties"]["prose"]["maxLength"] = 60.into();
    let response = model.call(&Request { schema: Some(schema), ..request() }, &bench.witness).await.unwrap();
    let streamed = bench.witness.text.take();
    assert_eq!(response.text, streamed);
    assert!(serde_json::from_str::<Value>(&streamed).unwrap()["prose"].is_string(), "{streamed}");

    // Each digit is a token, so this passes our estimate and it is the server that must refuse it.
    let digits = Request { task: "1234567890".repeat(1_000), ..request() };
    let result = model.call(&digits, &bench.witness).await;
    assert!(matches!(result, Err(ModelError::Overflow { limit: Some(8_192), .. })), "{result:?}");
}
