//! What `claude` and `codex` share: one turn by the user's own CLI, in an empty folder, with only our tools.

pub mod bridge;
mod claude;
mod codex;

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
pub use self::claude::Claude;
pub use self::codex::Codex;
use crate::model::attempt::Attempt;
use crate::model::child::{self, Tethered};
use crate::model::http::LONGEST_LINE;
use crate::model::{Environment, Message, ModelError, Provider, Request};

/// Time to save its own state after its last event.
const GRACE: Duration = Duration::from_secs(5);

/// `CLAUDE_CODE_*` variables that say how to log in or connect, or that turn something off. The rest describe the
/// Claude Code session that started us, and would make the new one act as a part of it.
const CLAUDE_SETTINGS: [&str; 10] =
    ["USE_", "SKIP_", "OAUTH_", "CLIENT_", "CERT_", "PROXY_", "API_KEY_", "DISABLE_", "GIT_BASH_PATH", "TMPDIR"];

fn is_session_marker(variable: &str) -> bool {
    let is_setting = |rest: &str| CLAUDE_SETTINGS.iter().any(|start| rest.starts_with(start));
    variable == "CLAUDECODE" || variable.strip_prefix("CLAUDE_CODE_").is_some_and(|rest| !is_setting(rest))
}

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
        Ok(Self { provider, program, environment: environment.clone().without(is_session_marker) })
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
    let mut prompt = format!("Your material and your task follow.\n\n{}", request.joined_prompt());
    // Each call is a new session, so earlier replies of this turn are quoted.
    for exchange in &request.exchanges {
        let feedback = exchange.feedback.texts().join("\n\n");
        prompt
            .push_str(&format!("\n\n# Your last reply\n\n{}\n\n# What to do now\n\n{feedback}", exchange.message.text));
    }
    prompt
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

    /// Sends `input`, serves the tools, and hands each event to `take` until that returns the reply.
    pub async fn run(
        self,
        input: String,
        attempt: &Attempt<'_>,
        mut take: impl FnMut(&Value) -> Result<Option<String>, ModelError>,
    ) -> Result<Message, ModelError> {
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
            let mut explanation = String::new();
            loop {
                let mut line = Vec::new();
                match (&mut events).take(LONGEST_LINE as u64).read_until(b'\n', &mut line).await {
                    Ok(0) | Err(_) => return Err(child.failure(self.provider.name(), &explanation).await),
                    Ok(LONGEST_LINE) => return Err(ModelError::Runaway),
                    Ok(_) => {}
                }
                let event = serde_json::from_slice(&line).unwrap_or_default();
                note_explanation(&mut explanation, &line, &event);
                if let Some(text) = take(&event)? {
                    tokio::time::timeout(GRACE, child.process.wait()).await.ok();
                    return Ok(Message { text, ..Message::default() });
                }
            }
        };
        tokio::select! {
            message = listen => message,
            error = feed_and_serve => Err(error),
        }
    }
}

/// Keeps what a program says on standard output about a failure, in case it then stops with no result.
fn note_explanation(explanation: &mut String, line: &[u8], event: &Value) {
    if !event.is_object() && explanation.len() < LONGEST_LINE {
        explanation.push_str(&String::from_utf8_lossy(line));
    } else if event["type"] == "error" || !event["error"].is_null() {
        let places =
            [&event["message"], &event["error"]["message"], &event["message"]["content"][0]["text"], &event["error"]];
        if let Some(words) = places.into_iter().find_map(Value::as_str) {
            *explanation = words.into();
        }
    }
}
