//! A private Ollama on a free loopback port, with its own store of models.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::tiny;
use super::{Api, Ollama};
use crate::model::child::{self, Tethered};
use crate::model::retry::RetryPolicy;
use crate::model::{ModelError, ModelSpec, Provider, Setup};

const START_TIMEOUT: Duration = Duration::from_secs(120);
const START_POLL: Duration = Duration::from_millis(50);

/// Starts the server and waits until it answers.
pub async fn start(setup: &Setup<'_>, policy: RetryPolicy) -> Result<(Tethered, Api), ModelError> {
    let program = find_program(setup)?;
    let unwritable = |cause: std::io::Error| {
        let reason = format!("cannot write to {}: {cause}", setup.data_dir.display());
        ModelError::setup(reason, "Name another folder in DEBATE_DATA_DIR.")
    };
    let home = std::path::absolute(setup.data_dir.join("local")).map_err(unwritable)?;
    std::fs::create_dir_all(&home).map_err(unwritable)?;
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
    let address = address.map_err(|cause| {
        ModelError::setup(
            format!("cannot listen on loopback: {cause}"),
            "Run outside the sandbox, or use --model relay.",
        )
    })?;

    let mut command = child::command(&program, setup.environment);
    command.arg("serve").env("OLLAMA_HOST", address.to_string()).env("OLLAMA_MODELS", home.join("models"));
    // Ollama keeps a key in the home folder, and by default prunes downloads that another run has under way.
    command.envs([("HOME", &home), ("USERPROFILE", &home)]).envs([("OLLAMA_NO_CLOUD", "1"), ("OLLAMA_NOPRUNE", "1")]);
    let mut server = Tethered::spawn(command)?;

    let api = Api::at(&format!("http://{address}"), policy.total)?;
    let ready = async {
        while api.get("version").await.is_err() {
            tokio::time::sleep(START_POLL).await;
        }
    };
    tokio::select! {
        failure = server.failure("ollama", "") => return Err(failure),
        ready = tokio::time::timeout(START_TIMEOUT, ready) => {
            ready.map_err(|_| ModelError::Program("ollama started but does not answer".into()))?;
        }
    }
    Ok((server, api))
}

/// scripts/ensure-ollama looks in the same places, and installs into the last.
fn find_program(setup: &Setup<'_>) -> Result<PathBuf, ModelError> {
    let environment = setup.environment;
    if let Some(named) = environment.get("DEBATE_OLLAMA") {
        return Ok(named.into());
    }
    let installed = setup.data_dir.join("ollama/bin/ollama");
    environment.find_program("ollama").or(installed.is_file().then_some(installed)).ok_or(ModelError::NoOllama)
}

/// Gets the model if it is not there yet. If the default cannot be had, the tiny model stands in; a named one has no stand-in.
pub async fn prepare(api: Api, spec: &ModelSpec, setup: &Setup<'_>, policy: RetryPolicy) -> Result<Ollama, ModelError> {
    let wanted = setup.catalog.resolve(spec);
    let mut name = wanted.name.as_deref().unwrap_or(tiny::NAME);
    let mut caveat = tiny::CAVEAT.to_owned();
    if name != tiny::NAME && !is_installed(&api, name).await? {
        ask(name, "this can be several GB", setup)?;
        match pull(&api, name, setup).await {
            Ok(()) => {}
            Err(error) if spec.name.is_none() => {
                let error = error.cleaned(setup.environment);
                setup.console.note(&format!("Could not download {name}: {error}. Trying {}.", tiny::REPOSITORY));
                caveat = format!("{name} could not be downloaded. {caveat}");
                name = tiny::NAME;
            }
            Err(error) => return Err(error),
        }
    }
    let profile = setup.catalog.describe(&ModelSpec { provider: Provider::Local, name: Some(name.into()) });
    if name != tiny::NAME {
        return Ollama::open(api, name, profile).await;
    }
    if !is_installed(&api, tiny::NAME).await? {
        ask(tiny::REPOSITORY, "270 MB", setup)?;
        tiny::import(&api, setup, policy.stall).await?;
    }
    let mut ollama = Ollama::open(api, tiny::NAME, profile).await?;
    ollama.traits.caveat = Some(caveat);
    Ok(ollama)
}

async fn is_installed(api: &Api, name: &str) -> Result<bool, ModelError> {
    match api.show(name).await {
        Ok(_) => Ok(true),
        Err(ModelError::UnknownModel(_)) => Ok(false),
        Err(error) => Err(error),
    }
}

fn ask(name: &str, size: &str, setup: &Setup<'_>) -> Result<(), ModelError> {
    if setup.console.consent(&format!("Download the model {name} ({size}) to {}?", setup.data_dir.display())) {
        return Ok(());
    }
    Err(ModelError::setup(
        format!("{name} has to be downloaded first"),
        "Allow that with --yes, or name another --model.",
    ))
}

async fn pull(api: &Api, name: &str, setup: &Setup<'_>) -> Result<(), ModelError> {
    let mut layers = BTreeMap::<String, (u64, u64)>::new();
    let take = |event: Value| {
        if let (Some(digest), Some(total)) = (event["digest"].as_str(), event["total"].as_u64()) {
            layers.insert(digest.into(), (event["completed"].as_u64().unwrap_or_default(), total));
        }
        let (done, total) = layers.values().fold((0, 0), |sum, layer| (sum.0 + layer.0, sum.1 + layer.1));
        let has_succeeded = event["status"] == "success";
        if has_succeeded {
            setup.console.progress(name, total, Some(total));
        } else if done < total {
            setup.console.progress(name, done, Some(total));
        }
        Ok(has_succeeded.then_some(()))
    };
    api.stream("pull", &json!({ "model": name }), take).await
}
