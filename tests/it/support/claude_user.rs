//! The user of a headless Claude Code: types messages, and approves and records every permission prompt.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

type Keyboard = Arc<Mutex<Option<ChildStdin>>>;

pub struct ClaudeUser {
    keyboard: Keyboard,
    prompts: Arc<Mutex<Vec<String>>>,
    turn_ends: mpsc::Receiver<()>,
}

impl ClaudeUser {
    /// These make Claude Code put each permission prompt to its standard output, and wait for the answer.
    pub const FLAGS: [&str; 5] = [
        "--print",
        "--verbose",
        "--input-format=stream-json",
        "--output-format=stream-json",
        "--permission-prompt-tool=stdio",
    ];

    pub fn attach(claude: &mut Child, first_message: &str) -> Self {
        let (end_turn, turn_ends) = mpsc::channel();
        let user = Self { keyboard: Arc::new(Mutex::new(claude.stdin.take())), prompts: Arc::default(), turn_ends };
        let keyboard = user.keyboard.clone();
        let prompts = user.prompts.clone();
        let lines = BufReader::new(claude.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            for event in lines.filter_map(|line| line.parse::<Value>().ok()) {
                let request = &event["request"];
                if event["type"] == "result" {
                    let _ = end_turn.send(());
                } else if request["subtype"] == "can_use_tool" {
                    let subject = request["input"]["command"].as_str().or(request["tool_name"].as_str());
                    prompts.lock().unwrap().push(subject.unwrap().to_owned());
                    let allow = json!({"behavior": "allow", "updatedInput": request["input"]});
                    let response = json!({"subtype": "success", "request_id": event["request_id"], "response": allow});
                    send(&keyboard, json!({"type": "control_response", "response": response}));
                }
            }
        });
        user.type_message(first_message);
        user
    }

    pub fn answer_when_idle(&self, text: &str, patience: Duration) {
        self.turn_ends.recv_timeout(patience).expect("the agent's turn did not end");
        self.type_message(text);
    }

    pub fn permission_prompts(&self) -> Vec<String> {
        self.prompts.lock().unwrap().clone()
    }

    pub fn leave(&self) {
        self.keyboard.lock().unwrap().take();
    }

    fn type_message(&self, text: &str) {
        send(&self.keyboard, json!({"type": "user", "message": {"role": "user", "content": text}}));
    }
}

fn send(keyboard: &Keyboard, message: Value) {
    if let Some(input) = keyboard.lock().unwrap().as_mut() {
        input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}
