//! The real Claude Code or Codex in a sandbox, with the test in the place of its model.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use super::claude_user::ClaudeUser;
use super::sandbox::{Ran, Sandbox};
use super::server::{Answer, Server};
use super::speakers::Asked;
use super::whole_loop::whole_loop;
use super::wire::{self, Say};

/// Prose that a shell would maul if it were not quoted.
pub const AWKWARD: &str = "It's \"lossy\" at `$HOME`, and $(echo costly).";
const TASK: &str = "Read all of ";
const PATIENCE: Duration = Duration::from_secs(240);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Claude,
    Codex,
}

impl Host {
    pub fn name(self) -> &'static str {
        if self == Host::Claude { "claude" } else { "codex" }
    }

    /// With only our own `debate`, the pinned hosts and the system's programs on PATH.
    fn command(self, sandbox: &Sandbox) -> Command {
        let hosts = std::env::var("DEBATE_TEST_HOSTS").expect("set it to what scripts/ensure-hosts prints");
        let own = std::path::Path::new(env!("CARGO_BIN_EXE_debate")).parent().unwrap();
        let mut command = sandbox.program(format!("{hosts}/{}", self.name()));
        command.env("PATH", format!("{}:{hosts}:/usr/bin:/bin", own.display()));
        command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        if self == Host::Codex {
            command.args(["-c", "analytics.enabled=false"]);
        }
        command
    }

    pub fn run(self, sandbox: &Sandbox, args: &[&str]) -> Ran {
        self.command(sandbox).args(args).output().unwrap().into()
    }

    fn answer(self, say: &Say) -> Answer {
        let events = match (self, say) {
            (Host::Claude, _) => wire::anthropic(say),
            // Codex's model reaches its shell and MCP servers through JavaScript.
            (Host::Codex, Say::Call { id, name, arguments }) if !name.contains('.') => {
                let input =
                    format!("const r = await tools.{name}({arguments}); text(r.output ?? r.structuredContent ?? r)");
                let input = format!("// @exec: {{\"yield_time_ms\": 120000}}\n{input}");
                let item = json!({"type": "custom_tool_call", "call_id": id, "name": "exec", "input": input});
                vec![
                    json!({"type": "response.output_item.done", "item": item}),
                    json!({"type": "response.completed", "response": {"id": "resp_1"}}),
                ]
            }
            (Host::Codex, _) => wire::responses(say),
        };
        Answer::new(200, "text/event-stream", wire::sse(&events))
    }

    fn shell(self, command: &str) -> Say {
        match self {
            Host::Claude => call("Bash", json!({"command": command})),
            Host::Codex => call("exec_command", json!({"cmd": command, "login": false, "yield_time_ms": 30000})),
        }
    }

    /// A subagent reads its prompt file with the host's own tool, and then replies to what it read.
    fn speak(self, heard: &str) -> Say {
        let Some(start) = heard.find("This file is your whole task.") else {
            let path = heard.rsplit_once(TASK).unwrap().1.split_once(" and do what").unwrap().0;
            return match self {
                Host::Claude => call("Read", json!({"file_path": path})),
                Host::Codex => self.shell(&format!("cat '{path}'")),
            };
        };
        let numbers = regex::Regex::new(r"(?m)^ *\d+\t").unwrap();
        let asked = Asked::from_prompt(&numbers.replace_all(&heard[start..], ""));
        Say::Text(asked.reply_text(&format!("Words of {}. {AWKWARD}", asked.turn), whole_loop(&asked)))
    }
}

/// Does what the user does in Codex's `/hooks`: records the hash of each installed hook as trusted.
pub fn trust_codex_hooks(sandbox: &Sandbox) {
    let mut command = Host::Codex.command(sandbox);
    let mut server = command.arg("app-server").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let initialize =
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}});
    let list = json!({"id": 2, "method": "hooks/list", "params": {}});
    writeln!(server.stdin.as_ref().unwrap(), "{initialize}\n{list}").unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let listed = lines.map(|line| line.unwrap().parse::<Value>().unwrap()).find(|answer| answer["id"] == 2).unwrap();
    server.wait().unwrap();
    let mut config = sandbox.read("../home/.codex/config.toml");
    for hook in listed["result"]["data"][0]["hooks"].as_array().unwrap() {
        config.push_str(&format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]));
    }
    sandbox.write("../home/.codex/config.toml", config);
}

fn call(name: &str, arguments: Value) -> Say {
    Say::call(&format!("call_{}", fastrand::u32(..)), name, arguments)
}

/// Every string in a part of a request, one after another.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(text_of).collect(),
        Value::Object(fields) => fields.values().map(text_of).collect(),
        _ => String::new(),
    }
}

fn messages(request: &Value) -> &[Value] {
    request["messages"].as_array().or(request["input"].as_array()).map_or(&[], Vec::as_slice)
}

/// One headless conversation. Each method is a move of the model, and returns what the host then tells it.
pub struct Conversation {
    host: Host,
    process: Child,
    server: Server,
    log: std::path::PathBuf,
    requests: mpsc::Receiver<Value>,
    moves: mpsc::Sender<Say>,
    /// `None` for Codex, which is told never to ask.
    user: Option<ClaudeUser>,
    /// The shell commands that the main agent has run.
    pub commands: Vec<String>,
    /// The main agent's latest request.
    pub request: Value,
}

impl Conversation {
    /// A request that lacks what the user `typed` is a subagent's.
    pub fn start(host: Host, sandbox: &Sandbox, typed: &str, flags: &[&str]) -> Self {
        let ((asked, requests), (moves, moved)) = (mpsc::channel(), mpsc::channel());
        let (moved, last_word) = (Mutex::new(moved), typed.rsplit(' ').next().unwrap().to_owned());
        let server = Server::start(move |request| {
            let body: Value = serde_json::from_str(&request.body).unwrap_or_default();
            let heard: String = messages(&body).iter().map(text_of).collect();
            if heard.contains(&last_word) {
                let _ = asked.send(body);
                return host.answer(&moved.lock().unwrap().recv().unwrap_or(Say::text("Stopped.")));
            }
            if heard.contains(TASK) { host.answer(&host.speak(&heard)) } else { Answer::json(404, &json!({})) }
        });
        let (mut command, url) = (host.command(sandbox), server.url());
        match host {
            Host::Claude => {
                command.env("ANTHROPIC_BASE_URL", url).env("ANTHROPIC_API_KEY", "dummy-key");
                command.args(ClaudeUser::FLAGS).stdin(Stdio::piped())
            }
            Host::Codex => {
                let mock = format!("{{name='mock',base_url='{url}/v1',wire_api='responses',env_key='MOCK_API_KEY'}}");
                command.env("MOCK_API_KEY", "dummy-key");
                command.args(["exec", typed, "--skip-git-repo-check", "-c", "sandbox_mode=workspace-write"]);
                command.args(["-c", "analytics.enabled=false", "-c", "approval_policy=never"]);
                command.args(["-c", "model_provider=mock", "-c", &format!("model_providers.mock={mock}")])
            }
        };
        let log = sandbox.base.join("host.log");
        let file = std::fs::File::create(&log).unwrap();
        if host == Host::Codex {
            command.stdout(file.try_clone().unwrap());
        }
        let mut process = command.args(flags).stderr(file).spawn().unwrap();
        let user = (host == Host::Claude).then(|| ClaudeUser::attach(&mut process, typed));
        let mut conversation =
            Self { host, process, server, log, requests, moves, user, commands: Vec::new(), request: Value::Null };
        conversation.listen();
        conversation
    }

    pub fn shell(&mut self, command: &str) -> String {
        self.commands.push(command.to_owned());
        self.play(self.host.shell(command))
    }

    /// Calls one of the host's own tools.
    pub fn tool(&mut self, name: &str, arguments: Value) -> String {
        self.play(call(name, arguments))
    }

    /// In Claude Code the model ends its turn with `question`, and the user types `answer`.
    pub fn ask_user(&mut self, question: &str, answer: &str) {
        let Some(user) = &self.user else { return };
        self.moves.send(Say::text(question)).unwrap();
        user.answer_when_idle(answer, PATIENCE);
        self.listen();
    }

    /// The model tries to end its turn with `text`, and a hook makes it go on. Returns all that it is then told.
    pub fn say_and_be_sent_back(&mut self, text: &str) -> String {
        self.moves.send(Say::text(text)).unwrap();
        self.listen();
        text_of(&self.request)
    }

    /// For each permission prompt so far, the shell command or else the tool's name.
    pub fn permission_prompts(&self) -> Vec<String> {
        self.user.as_ref().map(ClaudeUser::permission_prompts).unwrap_or_default()
    }

    /// `server` is the host's name for it.
    pub fn mcp(&mut self, server: &str, tool: &str, arguments: Value) -> String {
        self.play(call(&format!("mcp__{server}__{tool}"), arguments))
    }

    /// Gives a turn to a fresh subagent of type `agent`, and returns its reply.
    pub fn delegate(&mut self, agent: Option<&str>, prompt_file: &str) -> String {
        let task = format!("{TASK}{prompt_file} and do what it says.");
        let mut heard = self.play(match self.host {
            Host::Claude => call(
                "Agent",
                json!({"description": "Speak a turn", "prompt": task, "subagent_type": agent, "run_in_background": false}),
            ),
            Host::Codex => {
                let name = format!("turn_{}", fastrand::u32(..));
                let arguments = json!({"task_name": name, "message": task, "fork_turns": "none", "agent_type": agent});
                call("collaboration.spawn_agent", arguments)
            }
        });
        if self.host == Host::Codex && !heard.contains("Words of") {
            assert!(heard.contains("/root/turn_"), "{heard}");
            heard = self.play(call("collaboration.wait_agent", json!({"timeout_ms": 120_000})));
        }
        let reply = regex::Regex::new(r"(?s)Words of .*```json.*```").unwrap().find(&heard);
        reply.unwrap_or_else(|| panic!("no reply in:\n{heard}")).as_str().to_owned()
    }

    /// The requests that subagents made.
    pub fn of_subagents(&self) -> Vec<Value> {
        let speaks = |body: &&str| body.contains("This file is your whole task.");
        let received = self.server.received();
        received.iter().map(|request| request.body.as_str()).filter(speaks).map(|body| body.parse().unwrap()).collect()
    }

    /// The model's last word. The host must then end well.
    pub fn end(self) {
        self.end_with("Done.");
    }

    pub fn end_with(mut self, text: &str) {
        self.moves.send(Say::text(text)).unwrap();
        if let Some(user) = &self.user {
            user.leave();
        }
        assert!(self.process.wait().unwrap().success(), "{}", self.printed());
    }

    fn play(&mut self, say: Say) -> String {
        let Say::Call { id, .. } = say.clone() else { panic!("only a call has a result") };
        self.moves.send(say).unwrap();
        self.listen();
        let since_the_call = messages(&self.request).iter().map(text_of).skip_while(|text| !text.contains(&id));
        since_the_call.skip(1).collect()
    }

    fn listen(&mut self) {
        self.request = self.requests.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("{}", self.printed()));
    }

    fn printed(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
