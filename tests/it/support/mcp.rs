//! A bare MCP client of `debate mcp`. Every line that the server prints must be a JSON-RPC message.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};

use super::sandbox::Sandbox;
use super::wait::{DEADLINE, wait_for};

pub struct Client {
    server: Child,
    lines: mpsc::Receiver<String>,
    sent: u64,
    early: HashMap<u64, Value>,
}

impl Client {
    pub fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.command(&["mcp"]);
        let mut server = command.args(flags).stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut client = Self { server, lines, sent: 0, early: HashMap::new() };
        let about = json!({"name": "test", "version": "1"});
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}));
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(id)
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn finish(&mut self, id: u64) -> Value {
        let result = self.receive(id)["result"].take();
        let status = result["structuredContent"].clone();
        assert_eq!(serde_json::from_str::<Value>(result["content"][0]["text"].as_str().unwrap()).unwrap(), status);
        assert_eq!(result["isError"], status["status"] == "error");
        status
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value, status: &str) -> Value {
        let id = self.begin(tool, arguments);
        let result = self.finish(id);
        assert_eq!(result["status"], status, "{result:#}");
        result
    }

    /// Repeats the call for as long as it reports that the debate is running.
    #[track_caller]
    pub fn poll(&mut self, tool: &str, arguments: Value, status: &str) -> Value {
        let result = wait_for(tool, || {
            let id = self.begin(tool, arguments.clone());
            Some(self.finish(id)).filter(|result| result["status"] != "running")
        });
        assert_eq!(result["status"], status, "{result:#}");
        result
    }

    /// Hangs up, and gives the server's exit code.
    pub fn close(mut self) -> Option<i32> {
        drop(self.server.stdin.take());
        wait_for("the server to exit", || self.server.try_wait().unwrap()).code()
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.sent += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params}));
        self.sent
    }

    fn write(&mut self, message: Value) {
        self.server.stdin.as_ref().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn receive(&mut self, id: u64) -> Value {
        while !self.early.contains_key(&id) {
            let line = self.lines.recv_timeout(DEADLINE).expect("the server did not respond");
            let message: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line:?}"));
            assert_eq!(message["jsonrpc"], "2.0");
            self.early.insert(message["id"].as_u64().unwrap(), message);
        }
        self.early.remove(&id).unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
