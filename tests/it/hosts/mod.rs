//! The real Claude Code and Codex as hosts. The test plays their model, and does what the skill says.

mod plan_hook;

use serde_json::{Value, json};

use crate::install::tree;
use crate::support::host::{AWKWARD, Conversation, Host, text_of, trust_codex_hooks};
use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README, assert_has, assert_lacks, copy_tree};
use crate::support::speakers::Speakers;
use crate::support::whole_loop::{REVISED, whole_loop};

const IN_SKILL: &str = "You carry messages between it, subagents and the user.";

fn piped(command: &str, text: &str) -> String {
    format!("{command} <<'END_OF_TEXT'\n{text}\nEND_OF_TEXT")
}

fn last_json(heard: &str) -> Value {
    let mut objects = heard.lines().filter_map(|line| line.parse().ok()).filter(Value::is_object);
    objects.next_back().unwrap_or_else(|| panic!("no JSON in:\n{heard}"))
}

/// A project that the user has trusted, with the skill installed there or for the user.
fn installed(host: Host, flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "../home/.codex/config.toml",
        format!("[projects.'{}']\ntrust_level = 'trusted'\n", sandbox.root.display()),
    );
    let trusted = json!({"projects": {sandbox.root.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
    sandbox.write("../home/.claude.json", trusted.to_string());
    sandbox.run(&[&["install", host.name()], flags].concat()).exits(0);
    sandbox
}

#[derive(Clone, Copy)]
enum Replies {
    Delivered,
    Retyped,
}

/// Follows section 2 of the skill from a command's output, and returns the output of the last command.
fn relay(agent: &mut Conversation, mut output: String, replies: Replies) -> String {
    let is_plugin = text_of(&agent.request).contains("debate:debate-speaker");
    let speaker = if is_plugin { "debate:debate-speaker" } else { "debate-speaker" };
    loop {
        let last = last_json(&output);
        let id = last["debate_id"].as_str().unwrap_or_default();
        let pending = last["pending"].as_array().cloned().unwrap_or_default();
        if last["confirm"].is_object() {
            agent.ask_user("Is this what you want debated?", "It is.");
            output = agent.shell(&format!("debate reply {id}-confirm yes --json"));
        } else if pending.is_empty() {
            return output;
        } else {
            let speak = |turn: &Value| {
                let reply = agent.delegate(Some(speaker), turn["prompt_file"].as_str().unwrap());
                format!("=== {} ===\n{reply}\n", turn["id"].as_str().unwrap())
            };
            let wave: String = pending.iter().map(speak).collect();
            output = agent.shell(&match replies {
                Replies::Delivered => format!("debate reply {id} --delivered --json"),
                Replies::Retyped => piped(&format!("debate reply {id} --wave --json"), &wave),
            });
            assert_lacks(&output, "Nothing was delivered");
        }
    }
}

/// `rounds` is the argument and a space, or nothing. Returns the subagents' requests.
fn debate_by_the_skill(agent: &mut Conversation, sandbox: &Sandbox, rounds: &str, replies: Replies) -> Vec<Value> {
    assert_has(&text_of(&agent.request), IN_SKILL);
    let framing = "--title 'Queue the receipts' --summary 'A worker mails them.' --specialist architect";
    let start = format!("debate {rounds}-t queue --hosted --json {framing} --context -");
    let started = agent.shell(&piped(&start, "We tried cron."));
    assert_eq!(last_json(&started)["confirm"]["title"], "Queue the receipts");
    let last = last_json(&relay(agent, started, replies));
    assert_eq!(last["outcome"], "rework", "{last}");
    assert_eq!(last["artifact"], format!("./{}", sandbox.artifact_path()));
    for text in [AWKWARD, "We tried cron.", "Words of Architect", "quote found"] {
        assert_has(&sandbox.artifact().replace("\\$", "$"), text);
    }
    assert!(!sandbox.root.join(".debate").exists());
    let spoken = agent.of_subagents();
    spoken.iter().for_each(|request| assert_lacks(&text_of(request), IN_SKILL));
    spoken
}

fn use_the_server(mut agent: Conversation, server: &str, sandbox: &Sandbox) {
    let opened = last_json(&agent.mcp(server, "debate_open", json!({"rounds": 1, "yes": true})));
    let debate = json!({"debate_id": opened["debate_id"]});
    assert_has(&agent.mcp(server, "debate_round", debate.clone()), "Words of Skeptic, round 1.");
    assert_eq!(last_json(&agent.mcp(server, "debate_verdict", debate))["outcome"], "rework");
    assert_has(&sandbox.artifact(), "> **Rework**");
    agent.end();
}

/// What a clone of this repository holds for a plugin, as a path.
fn plugin(sandbox: &Sandbox) -> String {
    let (from, to) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), sandbox.base.join("plugin"));
    [".claude-plugin", "skills", "agents", "templates"]
        .iter()
        .for_each(|name| copy_tree(&from.join(name), &to.join(name)));
    to.display().to_string()
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn claude_code_debates_in_nine_commands_and_one_prompt_and_applies_the_fixes_once_the_user_agrees() {
    let sandbox = installed(Host::Claude, &[]);
    let mut agent = Conversation::start(Host::Claude, &sandbox, "/debate forthwith", &["--permission-mode", "default"]);
    for request in debate_by_the_skill(&mut agent, &sandbox, "", Replies::Delivered) {
        let mut tools: Vec<_> =
            request["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
        tools.sort();
        assert_eq!(tools, ["Glob", "Grep", "Read", "WebFetch", "WebSearch"]);
    }
    assert_has(&sandbox.artifact(), "Words of Skeptic, round 2.");
    assert!(agent.commands.len() <= 9, "{:#?}", agent.commands);
    assert_eq!(agent.permission_prompts(), agent.commands[..1]);

    agent.ask_user("Shall I work the fixes in?", "Please do.");
    let design = format!("debate apply {} --hosted --json", sandbox.artifact_path());
    let started = agent.shell(&design);
    let designed = relay(&mut agent, started, Replies::Delivered);
    assert_has(&designed, &format!("+Checkout puts receipts {REVISED}"));
    assert_eq!(sandbox.read(THREAD_README), PROPOSAL);

    agent.ask_user("Shall I write this diff?", "Write it.");
    let write = format!("{} --hosted --json", last_json(&designed)["approve"]["command"].as_str().unwrap());
    let written = agent.shell(&write);
    assert_eq!(last_json(&relay(&mut agent, written, Replies::Delivered))["event"], "done");
    assert_has(&sandbox.read(THREAD_README), REVISED);
    sandbox.run(&["check"]).exits(0);

    let accept = "debate mark C3 accepted 'We own it.' --json";
    agent.shell(accept);
    assert_eq!(agent.permission_prompts()[1..], [design, write, accept.to_owned()]);
    agent.end();
}

/// Writes `plan` to the file that Claude Code has named, and presents it. Returns what the model is told.
fn present_plan(agent: &mut Conversation, plan: &str) -> String {
    let told = text_of(&agent.request);
    let file = regex::Regex::new(r"/\S+/plans/[\w-]+\.md").unwrap().find(&told).unwrap().as_str();
    agent.tool("Write", json!({"file_path": file, "content": plan}));
    agent.tool("ExitPlanMode", json!({}))
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn claude_code_gets_a_plan_back_once_and_then_asks_the_user() {
    let reviewer = Speakers::start(|asked| asked.reply(whole_loop(asked)));
    let sandbox = installed(Host::Claude, &["--plan-review"]).with(&reviewer);
    let before = tree(&sandbox.root);
    let mut agent = Conversation::start(Host::Claude, &sandbox, "Plan it forthwith", &["--permission-mode", "plan"]);
    let sent_back = present_plan(&mut agent, "# Queue the receipts\n\nPut them in the cache server.\n");
    for text in ["C1 (blocker): The cache can drop queued receipts", "cache.conf:3", "maxmemory-policy allkeys-lru"] {
        assert_has(&sent_back, text);
    }
    assert_eq!(agent.permission_prompts(), [""; 0]);

    let passed = present_plan(&mut agent, "# Mail from a queue\n\nIt gets a server of its own.\n");
    assert_lacks(&passed, "blocker");
    assert_eq!(agent.permission_prompts(), ["ExitPlanMode"]);
    assert_eq!(reviewer.asked().len(), 1);
    assert_eq!(tree(&sandbox.root), before);
    agent.end();
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn codex_gets_a_plan_back_once() {
    let reviewer = Speakers::start(|asked| asked.reply(whole_loop(asked)));
    let sandbox = installed(Host::Codex, &["--plan-review"]).with(&reviewer);
    trust_codex_hooks(&sandbox);
    let mut agent = Conversation::start(Host::Codex, &sandbox, "Plan it forthwith", &[]);
    let told = agent.say_and_be_sent_back("<proposed_plan>\n# Queue the receipts\n\nUse the cache.\n</proposed_plan>");
    assert_has(&told, "C1 (blocker): The cache can drop queued receipts");
    agent.end_with("<proposed_plan>\n# Mail from an outbox\n\nAdd a table.\n</proposed_plan>");
    assert_eq!(reviewer.asked().len(), 1);
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn codex_relays_a_whole_debate_inside_its_sandbox() {
    let sandbox = installed(Host::Codex, &[]);
    // The scratch home lies in /tmp, and must be as read-only as a real one.
    let flags = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"];
    let mut agent = Conversation::start(Host::Codex, &sandbox, "$debate 1 forthwith", &flags);
    for request in debate_by_the_skill(&mut agent, &sandbox, "1 ", Replies::Retyped) {
        assert_has(&text_of(&request), "Read the whole of the prompt file that you are given");
    }
    assert!(!sandbox.base.join("home/.local/state/debate").exists());
    agent.end();
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn codex_delivers_replies_once_its_hook_is_trusted() {
    let sandbox = installed(Host::Codex, &[]);
    trust_codex_hooks(&sandbox);
    let flags = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"];
    let mut agent = Conversation::start(Host::Codex, &sandbox, "$debate 1 forthwith", &flags);
    debate_by_the_skill(&mut agent, &sandbox, "1 ", Replies::Delivered);
    agent.end();
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn claude_code_finds_the_users_skill_and_server() {
    let sandbox = installed(Host::Claude, &["--user"]).with(&Speakers::typical());
    let agent = Conversation::start(Host::Claude, &sandbox, "/debate 1 forthwith", &["--allowedTools", "mcp__debate"]);
    assert_has(&text_of(&agent.request), IN_SKILL);
    use_the_server(agent, "debate", &sandbox);
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn codex_finds_the_users_skill_and_server() {
    let sandbox = installed(Host::Codex, &["--user"]).with(&Speakers::typical());
    let approved =
        ["-c", "mcp_servers.debate.default_tools_approval_mode=approve", "-c", "mcp_servers.debate.required=true"];
    let agent = Conversation::start(Host::Codex, &sandbox, "$debate 1 forthwith", &approved);
    assert_has(&text_of(&agent.request), IN_SKILL);
    use_the_server(agent, "debate", &sandbox);
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn the_repository_is_a_claude_code_plugin() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    let (claude, plugin) = (|args: &[&str]| Host::Claude.run(&sandbox, args).exits(0), plugin(&sandbox));
    claude(&["plugin", "validate", "--strict", env!("CARGO_MANIFEST_DIR")]);
    claude(&["plugin", "validate", "--strict", &format!("{plugin}/.claude-plugin/plugin.json")]);
    claude(&["plugin", "marketplace", "add", &plugin]);
    claude(&["plugin", "install", "debate@debate"]);
    assert_lacks(&sandbox.run(&["agents"]).exits(0).stdout, "debate:");
    let allowed = ["--allowedTools", "mcp__plugin_debate_debate"];
    let agent = Conversation::start(Host::Claude, &sandbox, "/debate 1 forthwith", &allowed);
    let told = text_of(&agent.request);
    [IN_SKILL, "debate:debate-speaker"].iter().for_each(|text| assert_has(&told, text));
    assert_lacks(&told, "debate:skeptic");
    use_the_server(agent, "plugin_debate_debate", &sandbox);

    let mut agent = Conversation::start(Host::Claude, &sandbox, "/debate review forthwith", &[]);
    let started = agent.shell("debate review --new --model relay --hosted --json");
    assert_has(&relay(&mut agent, started, Replies::Delivered), "can drop queued receipts");
    agent.end();
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn the_repository_is_a_codex_plugin() {
    let sandbox = Sandbox::new();
    Host::Codex.run(&sandbox, &["plugin", "marketplace", "add", &plugin(&sandbox)]).exits(0);
    Host::Codex.run(&sandbox, &["plugin", "add", "debate@debate"]).exits(0);
    // The server reaches the model only if Codex forwards the variables that the plugin names.
    let speakers = Speakers::typical();
    let sandbox = sandbox.with(&speakers);
    let approved = ["-c", "plugins.debate@debate.mcp_servers.debate.default_tools_approval_mode=approve"];
    let agent = Conversation::start(Host::Codex, &sandbox, "$debate:debate 1 forthwith", &approved);
    assert_has(&text_of(&agent.request), IN_SKILL);
    use_the_server(agent, "debate", &sandbox);
}
