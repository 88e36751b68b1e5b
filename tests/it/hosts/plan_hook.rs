//! The plan review hook. Each test runs the command that `debate install` wrote, on the input that its agent documents.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::install::tree;
use crate::support::sandbox::{Ran, Sandbox, assert_has, assert_lacks};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, concern};
use crate::support::whole_loop::whole_loop;

const PLAN: &str = "# Queue the receipts\n\nCheckout puts each receipt in the cache server, and a worker mails it.\n";
const REWRITTEN: &str = "# Second try\n\nUse an outbox table.\n";
const UNRELATED: &str = "# Dark theme\n\nAdd colour tokens, then switch them from the settings page.\n";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Agent {
    Claude,
    Codex,
    Gemini,
}

const AGENTS: [Agent; 3] = [Agent::Claude, Agent::Codex, Agent::Gemini];

fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["install", "claude", "codex", "gemini", "--plan-review"]).exits(0);
    std::fs::create_dir(sandbox.base.join("bin")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_debate"), sandbox.base.join("bin/debate")).unwrap();
    sandbox
}

fn strict_reviewer() -> Speakers {
    Speakers::start(|asked| {
        let mut fields = whole_loop(asked);
        fields["concerns"].as_array_mut().unwrap().push(concern("The worker has no owner", "minor"));
        asked.reply(fields)
    })
}

impl Agent {
    fn hook(self, sandbox: &Sandbox) -> Value {
        let (file, event, matcher, timeout) = match self {
            Agent::Claude => (".claude/settings.json", "PreToolUse", json!("ExitPlanMode"), 900),
            Agent::Codex => (".codex/hooks.json", "Stop", Value::Null, 900),
            Agent::Gemini => (".gemini/settings.json", "BeforeTool", json!("exit_plan_mode"), 900_000),
        };
        let settings: Value = sandbox.read(file).parse().unwrap();
        let group = &settings["hooks"][event][0];
        assert_eq!((&group["matcher"], &group["hooks"][0]["timeout"]), (&matcher, &json!(timeout)));
        group["hooks"][0].clone()
    }

    /// Agents take any other exit code for a refusal. Null if the hook printed nothing.
    fn run_hook(self, sandbox: &Sandbox, input: &str) -> Value {
        let mut shell = sandbox.program("/bin/sh");
        shell.args(["-c", self.hook(sandbox)["command"].as_str().unwrap()]).stdin(Stdio::piped());
        let mut child = shell.env("GEMINI_PLANS_DIR", sandbox.base.join("home/plans")).spawn().unwrap();
        // A program that is missing reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let ran = Ran::from(child.wait_with_output().unwrap()).exits(0);
        if ran.stdout.is_empty() { Value::Null } else { ran.stdout.parse().unwrap() }
    }

    fn input(self, sandbox: &Sandbox, session: &str, plan: &str) -> Value {
        let transcript = sandbox.base.join("home/transcript.jsonl");
        let mut input =
            json!({"session_id": session, "cwd": sandbox.root.join("threads/queue"), "transcript_path": transcript});
        let own = match self {
            Agent::Claude => json!({
                "hook_event_name": "PreToolUse", "permission_mode": "plan", "tool_name": "ExitPlanMode",
                "tool_input": {"plan": plan, "planFilePath": sandbox.base.join("home/plans/calm-otter.md")},
            }),
            Agent::Codex => {
                let item = |turn: &str, text: &str| {
                    let payload =
                        json!({"type": "item_completed", "turn_id": turn, "item": {"type": "Plan", "text": text}});
                    json!({"type": "event_msg", "payload": payload})
                };
                std::fs::write(transcript, format!("{}\n{}\n{{\"cut", item("1", "An older plan"), item("2", plan)))
                    .unwrap();
                json!({"hook_event_name": "Stop", "turn_id": "2", "stop_hook_active": false, "last_assistant_message": null})
            }
            Agent::Gemini => {
                let name = format!("plan-{}.md", plan.len());
                sandbox.write(&format!("../home/plans/{name}"), plan);
                json!({"hook_event_name": "BeforeTool", "tool_name": "exit_plan_mode", "tool_input": {"plan_filename": name}})
            }
        };
        input.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        input
    }

    fn present(self, sandbox: &Sandbox, session: &str, plan: &str) -> Value {
        self.run_hook(sandbox, &self.input(sandbox, session, plan).to_string())
    }

    /// The feedback, from an answer that must keep this agent planning.
    #[track_caller]
    fn feedback(self, answer: &Value) -> String {
        let reason = answer["reason"].as_str().or(answer["hookSpecificOutput"]["permissionDecisionReason"].as_str());
        let expected = match self {
            Agent::Claude => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
            }}),
            Agent::Codex => json!({"decision": "block", "reason": reason}),
            Agent::Gemini => json!({"decision": "deny", "reason": reason}),
        };
        assert_eq!(answer, &expected);
        reason.unwrap().to_owned()
    }
}

#[track_caller]
fn assert_let_through(answer: &Value, why: &str) {
    assert_eq!(answer.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"], "{answer}");
    assert_has(answer["systemMessage"].as_str().unwrap(), "the plan was not reviewed");
    assert_has(answer["systemMessage"].as_str().unwrap(), why);
}

#[test]
fn a_plan_goes_back_once_with_its_serious_concerns_and_their_evidence() {
    for agent in AGENTS {
        let reviewer = strict_reviewer();
        let sandbox = installed().with(&reviewer);
        let before = tree(&sandbox.root);
        let feedback = agent.feedback(&agent.present(&sandbox, "one", PLAN));
        for text in ["C1 (blocker): The cache can drop", "C2 (major)", "cache.conf:3", "allkeys-lru", "quote found"] {
            assert_has(&feedback, text);
        }
        assert_lacks(&feedback, "no owner");
        assert_has(&reviewer.asked()[0].prompt, "Checkout puts each receipt in the cache server");
        for revision in [REWRITTEN, &format!("{REWRITTEN}Index it by order.\n")] {
            assert_eq!(agent.present(&sandbox, "one", revision), Value::Null);
        }
        assert_eq!(reviewer.asked().len(), 1);

        agent.feedback(&agent.present(&sandbox, "one", UNRELATED));
        agent.feedback(&agent.present(&sandbox, "two", PLAN));
        assert_eq!(tree(&sandbox.root), before);
    }
}

#[test]
fn a_plan_with_only_minor_concerns_passes_and_is_not_approved() {
    let reviewer = Speakers::start(|asked| asked.reply(json!({"concerns": [concern("No owner", "minor")]})));
    let sandbox = installed().with(&reviewer);
    for agent in AGENTS {
        assert_eq!(agent.present(&sandbox, "one", PLAN), Value::Null);
        assert_eq!(agent.present(&sandbox, "one", &format!("{PLAN}Retry twice.\n")), Value::Null);
    }
    assert_eq!(reviewer.asked().len(), AGENTS.len());
}

#[test]
fn any_failure_lets_the_plan_through_and_says_so() {
    let refusing = Speakers::start(|_| Answer::json(401, &json!({"error": {"message": "bad key"}})));
    for agent in AGENTS {
        let sandbox = installed().with(&refusing);
        assert_let_through(&agent.present(&sandbox, "model", PLAN), "bad key");
        assert_let_through(&agent.present(&sandbox, "empty", " "), "");
        for input in ["", "not JSON", "[1]", r#"{"cwd": 7}"#] {
            assert_let_through(&agent.run_hook(&sandbox, input), "input cannot be used");
        }
        sandbox.write("debate.toml", "rounds = ");
        assert_let_through(&agent.present(&sandbox, "config", PLAN), "debate.toml");
        std::fs::remove_file(sandbox.base.join("bin/debate")).unwrap();
        assert_let_through(&agent.present(&sandbox, "program", PLAN), "not on PATH");
    }
    assert_let_through(&Sandbox::empty().run(&["hook", "plan-review", "--later-flag"]).exits(0).json(), "no hook");
}

#[test]
fn with_no_model_the_agent_relays_the_review_outside_the_repository() {
    for agent in AGENTS {
        let sandbox = installed();
        let before = tree(&sandbox.root);
        let request = agent.feedback(&agent.present(&sandbox, "one", PLAN));
        let between = |start: &str, end: &str| request.split_once(start).unwrap().1.split_once(end).unwrap().0;
        let prompt_file = Path::new(between("Read all of ", " and do"));
        assert_eq!(tree(&sandbox.root), before);
        assert_eq!(prompt_file.starts_with(sandbox.base.join("home/plans")), agent == Agent::Gemini);

        let asked = Asked::from_prompt(&std::fs::read_to_string(prompt_file).unwrap());
        let reply = ["reply", between("`debate reply ", " "), "--json"];
        sandbox.run_with_input(&reply, &asked.text(whole_loop(&asked))).exits(0).says("can drop queued receipts");
        assert!(!prompt_file.exists());
        assert_eq!(agent.present(&sandbox, "one", REWRITTEN), Value::Null);
        assert_eq!(tree(&sandbox.root), before);
    }
}

#[test]
fn codex_is_stopped_only_by_a_plan_of_this_turn_that_no_hook_has_sent_back() {
    let reviewer = strict_reviewer();
    let sandbox = installed().with(&reviewer);
    let with = |field: &str, value: Value| {
        let mut input = Agent::Codex.input(&sandbox, field, PLAN);
        input[field] = value;
        input.to_string()
    };
    assert_eq!(Agent::Codex.run_hook(&sandbox, &with("turn_id", json!("3"))), Value::Null);
    assert_eq!(Agent::Codex.run_hook(&sandbox, &with("transcript_path", Value::Null)), Value::Null);
    assert_eq!(Agent::Codex.run_hook(&sandbox, &with("stop_hook_active", json!(true))), Value::Null);
    assert!(reviewer.asked().is_empty());

    let input = with("turn_id", json!("3"));
    let message = |role: &str, plan: &str| {
        let content =
            json!([{"type": "output_text", "text": format!("Here.\n<proposed_plan>\n{plan}</proposed_plan>")}]);
        json!({"type": "response_item", "payload": {"type": "message", "role": role, "content": content}})
    };
    let turn = json!({"type": "turn_context", "payload": {"turn_id": "3"}});
    let lines = [message("assistant", PLAN), turn, message("assistant", UNRELATED), message("user", PLAN)];
    sandbox.write("../home/transcript.jsonl", lines.map(|line| format!("{line}\n")).concat());
    Agent::Codex.feedback(&Agent::Codex.run_hook(&sandbox, &input));
    assert_has(&reviewer.asked()[0].prompt, "Add colour tokens");
}

#[test]
fn a_plans_name_cannot_lead_out_of_geminis_folder() {
    let reviewer = strict_reviewer();
    let sandbox = installed().with(&reviewer);
    sandbox.write("../home/notes.md", "Private notes.");
    let mut input = Agent::Gemini.input(&sandbox, "one", PLAN);
    input["tool_input"]["plan_filename"] = "../notes.md".into();
    assert_let_through(&Agent::Gemini.run_hook(&sandbox, &input.to_string()), "outside");
    assert!(reviewer.asked().is_empty());
}
