//! The real Claude Code and Codex as hosts. The test plays their model, and does what the skill says.

use serde_json::{Value, json};

use crate::support::host::{AWKWARD, Conversation, Host, text_of};
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks, copy_tree};
use crate::support::speakers::Speakers;

const IN_SKILL: &str = "You carry messages between it, subagents and the user.";

fn piped(command: &str, text: &str) -> String {
    format!("{command} <<'END_OF_TEXT'\n{text}\nEND_OF_TEXT")
}

fn last_json(heard: &str) -> Value {
    let mut objects = heard.lines().filter_map(|line| line.parse().ok()).filter(Value::is_object);
    objects.next_back().unwrap_or_else(|| panic!("no JSON in:\n{heard}"))
}

/// With the skill installed in the project, or for the user.
fn installed(host: Host, flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "../home/.codex/config.toml",
        format!("[projects.'{}']\ntrust_level = 'trusted'\n", sandbox.root.display()),
    );
    sandbox.run(&[&["install", host.name()], flags].concat()).exits(0);
    sandbox
}

/// Returns the subagents' requests.
fn follow_the_skill(mut agent: Conversation, sandbox: &Sandbox) -> Vec<Value> {
    assert_has(&text_of(&agent.request), IN_SKILL);
    let start = piped("debate 1 --hosted --json -t queue --context -", "We tried cron.");
    let (mut last, mut confirmed) = (last_json(&agent.shell(&start)), false);
    while last["event"] == "waiting" {
        let turn = &last["pending"][0];
        let (id, text) = match last["confirm"]["id"].as_str() {
            Some(id) => (id, "yes".to_owned()),
            None => {
                let reply = agent.delegate(Some("debate-speaker"), turn["prompt_file"].as_str().unwrap());
                (turn["id"].as_str().unwrap(), reply)
            }
        };
        confirmed |= text == "yes";
        last = last_json(&agent.shell(&piped(&format!("debate reply {id} --json"), &text)));
    }
    assert!(confirmed && last["outcome"] == "rework", "{last}");
    assert_eq!(last["artifact"], format!("./{}", sandbox.artifact_path()));
    let artifact = sandbox.artifact();
    [AWKWARD, "We tried cron.", "(quote found)"].iter().for_each(|text| assert_has(&artifact, text));
    assert!(!sandbox.root.join(".debate").exists());
    let spoken = agent.of_subagents();
    assert_eq!(spoken.len(), 5);
    spoken.iter().for_each(|request| assert_lacks(&text_of(request), IN_SKILL));
    agent.end();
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
fn claude_code_relays_a_whole_debate_to_read_only_subagents() {
    let sandbox = installed(Host::Claude, &[]);
    // The skill itself allows `debate reply`.
    let agent =
        Conversation::start(Host::Claude, &sandbox, "/debate 1 forthwith", &["--allowedTools", "Bash(debate 1 *)"]);
    for request in follow_the_skill(agent, &sandbox) {
        let mut tools: Vec<_> =
            request["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
        tools.sort();
        assert_eq!(tools, ["Glob", "Grep", "Read", "WebFetch", "WebSearch"]);
    }
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn codex_relays_a_whole_debate_inside_its_sandbox() {
    let sandbox = installed(Host::Codex, &[]);
    // The scratch home lies in /tmp, and must be as read-only as a real one.
    let flags = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"];
    let agent = Conversation::start(Host::Codex, &sandbox, "$debate 1 forthwith", &flags);
    for request in follow_the_skill(agent, &sandbox) {
        assert_has(&text_of(&request), "Read the whole of the prompt file that you are given");
    }
    assert!(!sandbox.base.join("home/.local/state/debate").exists());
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
}

#[test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
fn the_repository_is_a_codex_plugin() {
    let sandbox = Sandbox::new();
    Host::Codex.run(&sandbox, &["plugin", "marketplace", "add", &plugin(&sandbox)]).exits(0);
    Host::Codex.run(&sandbox, &["plugin", "add", "debate@debate"]).exits(0);
    // Codex passes a plugin's server none of our variables.
    let (speakers, folder) =
        (Speakers::typical(), if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" });
    sandbox.write(
        &format!("../home/{folder}/debate/config.toml"),
        format!("model = 'compatible:scripted'\nbase_url = '{}'\n", speakers.url()),
    );
    let approved = ["-c", "plugins.debate@debate.mcp_servers.debate.default_tools_approval_mode=approve"];
    let agent = Conversation::start(Host::Codex, &sandbox, "$debate:debate 1 forthwith", &approved);
    assert_has(&text_of(&agent.request), IN_SKILL);
    use_the_server(agent, "debate", &sandbox);
}
