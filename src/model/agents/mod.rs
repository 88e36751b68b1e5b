//! What `claude` and `codex` share: one turn by the user's own CLI, in an empty folder, with only our tools.

pub mod bridge;
pub mod claude;
pub mod codex;

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use self::bridge::Bridge;
use crate::model::attempt::{Attempt, Completion, joined_prompt};
use crate::model::child::{self, Tethered};
use crate::model::http::LONGEST_LINE;
use crate::model::{Environment, ModelError, Provider, Request};

/// Time to save its own state after its last event.
const GRACE: Duration = Duration::from_secs(5);

pub struct Agent {
    provider: Provider,
    program: PathBuf,
    environment: Environment,
}

impl Agent {
    pub fn find(provider: Provider, environment: &Environment) -> Result<Self, ModelError> {
        if environment.get("CODEX_SANDBOX_NETWORK_DISABLED") == Some("1") {
            return Err(ModelError::setup(
                format!("{provider} cannot reach its service from inside Codex's sandbox"),
                "Run outside the sandbox, or use --model relay.",
            ));
        }
        let program = environment.find_program(provider.name()).ok_or_else(|| {
            ModelError::setup(format!("{provider} is not on PATH"), "Install it and log in, or choose another --model.")
        })?;
        Ok(Self { provider, program, environment: environment.clone() })
    }

    /// What a short subcommand prints. It too runs in an empty folder, away from any project's settings.
    pub async fn probe(&self, arguments: &[&str]) -> Result<Vec<u8>, ModelError> {
        let folder = TempDir::new().map_err(unprepared)?;
        let mut command = child::command(&self.program, &self.environment);
        command.args(arguments).current_dir(&folder);
        child::probe(self.provider.name(), command).await
    }

    pub async fn session(&self, request: &Request) -> Result<Session, ModelError> {
        let mut scratch = tempfile::Builder::new();
        #[cfg(unix)]
        scratch.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = scratch.prefix("debate-").tempdir().map_err(unprepared)?;
        let empty = scratch.path().join("empty");
        std::fs::create_dir(&empty).map_err(unprepared)?;

        let mut command = child::command(&self.program, &self.environment);
        command.current_dir(empty).stdin(Stdio::piped()).stdout(Stdio::piped());
        // The tools are on loopback, which a proxy cannot reach.
        let unproxied = self.environment.get("no_proxy").or(self.environment.get("NO_PROXY"));
        let unproxied = unproxied.map_or_else(|| "127.0.0.1".into(), |hosts| format!("{hosts},127.0.0.1"));
        command.envs([("no_proxy", &unproxied), ("NO_PROXY", &unproxied)]);
        let bridge = if request.tools.is_empty() { None } else { Some(Bridge::open().await.map_err(unprepared)?) };
        Ok(Session { provider: self.provider, command, bridge, scratch })
    }
}

fn unprepared(cause: io::Error) -> ModelError {
    let hint = "Check that the temporary folder can be written and that loopback ports are allowed.";
    ModelError::setup(format!("cannot prepare for the coding agent: {cause}"), hint)
}

/// It opens with words of ours, so that no text in a proposal is taken for a command.
pub fn prompt(request: &Request) -> String {
    format!("Your material and your task follow.\n\n{}", joined_prompt(request))
}

/// One run of the program, being put together.
pub struct Session {
    provider: Provider,
    pub command: Command,
    pub bridge: Option<Bridge>,
    scratch: TempDir,
}

impl Session {
    /// Writes a file that only this user can reach, and that goes when the session ends.
    pub fn file(&self, name: &str, content: &str) -> Result<PathBuf, ModelError> {
        let path = self.scratch.path().join(name);
        std::fs::write(&path, content).map_err(unprepared)?;
        Ok(path)
    }

    pub fn option(&mut self, flag: &str, value: impl AsRef<OsStr>) {
        self.command.arg(flag).arg(value);
    }

    /// Sends `input`, serves the tools, and hands each event to `take` until that returns the completion.
    pub async fn run(
        self,
        input: String,
        attempt: &Attempt<'_>,
        mut take: impl FnMut(&Value) -> Result<Option<Completion>, ModelError>,
    ) -> Result<Completion, ModelError> {
        let mut child = Tethered::spawn(self.command)?;
        let (Some(mut stdin), Some(stdout)) = (child.process.stdin.take(), child.process.stdout.take()) else {
            return Err(ModelError::Program(format!("cannot talk to {}", self.provider)));
        };
        let feed_and_serve = async {
            // A program that will not read has ended, and says why in its log.
            let feed = async move { stdin.write_all(input.as_bytes()).await.ok() };
            match &self.bridge {
                Some(bridge) => tokio::join!(feed, bridge.serve(attempt)).1,
                None => tokio::join!(feed, std::future::pending()).1,
            }
        };
        let listen = async {
            let mut events = BufReader::new(stdout);
            loop {
                let mut line = Vec::new();
                match (&mut events).take(LONGEST_LINE as u64).read_until(b'\n', &mut line).await {
                    Ok(0) | Err(_) => return Err(child.failure(self.provider.name()).await),
                    Ok(LONGEST_LINE) => return Err(ModelError::Runaway),
                    Ok(_) => {}
                }
                if let Some(completion) = take(&serde_json::from_slice(&line).unwrap_or_default())? {
                    tokio::time::timeout(GRACE, child.process.wait()).await.ok();
                    return Ok(completion);
                }
            }
        };
        tokio::select! {
            completion = listen => completion,
            Err(cause) = feed_and_serve => Err(ModelError::Program(format!("cannot serve the tools: {cause}"))),
        }
    }
}
