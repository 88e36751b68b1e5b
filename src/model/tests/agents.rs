//! The real Claude Code and Codex as back ends, with a dummy key and a model on loopback.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::dialect::Dialect;
use super::*;
use crate::workspace::settings::Effort;

fn write_script(folder: &Path, name: &str, body: &str) {
    fs::write(folder.join(name), format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A scratch home, and a PATH on which the only agents are the pinned ones, aimed at `server`.
fn bench(server: &Server) -> Bench {
    let hosts = PathBuf::from(std::env::var("DEBATE_TEST_HOSTS").expect("set it to what scripts/ensure-hosts prints"));
    assert!(hosts.join("claude").exists() && hosts.join("codex").exists());
    let (folder, url) = (TempDir::new().unwrap(), server.url());
    let home = folder.path().to_str().unwrap();
    // Codex takes a server's address only from settings, and the back end ignores the user's.
    let provider =
        format!("{{name='mock',base_url='{url}/v1',wire_api='responses',env_key='MOCK_API_KEY',stream_max_retries=0}}");
    let settings = format!("-c model_provider=mock -c \"model_providers.mock={provider}\" -c analytics.enabled=false");
    write_script(folder.path(), "codex", &format!("exec '{}' \"$@\" {settings}", hosts.join("codex").display()));
    let bench = Bench::new(&[
        ("HOME", home),
        ("PATH", &format!("{home}:{}:/usr/bin:/bin", hosts.display())),
        ("ANTHROPIC_BASE_URL", &url),
        ("ANTHROPIC_API_KEY", KEY),
        ("MOCK_API_KEY", KEY),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("DEBATE_TIMEOUT", "240"),
    ]);
    Bench { folder, ..bench }
}

fn dialect(agent: &str) -> Dialect {
    Dialect(if agent == "claude" { Provider::Anthropic } else { Provider::OpenAi })
}

fn calling(agent: &str, name: &str, arguments: Value) -> Answer {
    dialect(agent).finished(&dialect(agent).events(&Say::call(&format!("call_{}", fastrand::u32(..)), name, arguments)))
}

/// The name of every tool offered in a request, wherever it is listed.
fn offered(value: &Value) -> Vec<String> {
    let listed = value["tools"].as_array().into_iter().flatten().filter(|tool| tool["tools"].is_null());
    let own = listed.map(|tool| tool["name"].as_str().or(tool["type"].as_str()).unwrap().to_owned());
    let nested = ["tools", "input"].into_iter().filter_map(|field| value[field].as_array()).flatten().flat_map(offered);
    own.chain(nested).collect()
}

#[tokio::test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
async fn an_agent_answers_with_no_tools_and_pulls_in_no_file() {
    for agent in ["claude", "codex"] {
        let server = scripted([dialect(agent).says("It holds.")]);
        let bench = bench(&server);
        let private = bench.folder.path().join("private.txt");
        fs::write(&private, "for my eyes only").unwrap();
        let request = Request { shared: vec![format!("/cost and see @{}", private.display())], ..request() };
        let response = bench.call(agent, &server, &request).await.unwrap();

        assert_eq!((response.text, bench.witness.text.take()), ("It holds.".into(), "It holds.".into()));
        let [usage] = bench.witness.charges.take()[..] else { panic!("expected one charge from {agent}") };
        assert_eq!((usage.input, usage.cache_read, usage.output), (100, 40, 7));
        let [sent] = &calls(&server)[..] else { panic!("expected one call from {agent}") };
        assert_eq!(offered(sent), [""; 0], "{agent}");
        let sent = sent.to_string();
        assert!(sent.contains("The rules.") && sent.contains("private.txt") && !sent.contains("my eyes"), "{sent}");
    }
}

#[tokio::test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
async fn an_agent_uses_our_tools_and_cannot_write() {
    let target = TempDir::new().unwrap();
    let file = target.path().join("written.txt");
    let touch = format!("touch {}", file.display());
    let patch = format!("*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch", file.display());
    let claude = [("Write", json!({ "file_path": file, "content": "x" })), ("Bash", json!({ "command": touch }))];
    let codex = [("apply_patch", json!({ "input": patch })), ("exec_command", json!({ "cmd": touch }))];
    for (agent, writes, read) in [("claude", claude, "mcp__debate__read"), ("codex", codex, "mcp__debate.read")] {
        let script = writes.into_iter().chain([(read, json!({ "path": "redis.conf" }))]);
        let script = script.map(|(name, arguments)| calling(agent, name, arguments));
        let server = scripted(script.chain([dialect(agent).says("It evicts.")]).collect::<Vec<_>>());
        let bench = bench(&server);
        assert_eq!(bench.call(agent, &server, &request_with_tools()).await.unwrap().text, "It evicts.");

        assert!(!file.exists(), "{agent} wrote a file");
        let [call] = &bench.witness.tool_calls.take()[..] else { panic!("expected one tool call from {agent}") };
        assert_eq!((call.name.as_str(), &call.arguments), ("read", &json!({ "path": "redis.conf" })));
        let sent = calls(&server);
        assert!(sent[3].to_string().contains("maxmemory 64mb"), "{agent}");
        // Codex adds tools that list an MCP server's resources, of which we have none.
        let mut tools = offered(&sent[0]);
        tools.retain(|name| !name.contains("mcp_resource"));
        assert_eq!(tools.join(" ").replace("mcp__debate__", ""), "read web_search", "{agent}");
    }
}

#[tokio::test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
async fn an_agent_answers_under_a_schema() {
    let record = json!({ "prose": "It holds." });
    let claude = [calling("claude", "StructuredOutput", record.clone()), dialect("claude").says("Done.")];
    for (agent, server) in
        [("claude", scripted(claude)), ("codex", scripted([dialect("codex").says(&record.to_string())]))]
    {
        let request = Request { schema: Some(schema("prose")), effort: Some(Effort::Low), ..request() };
        let response = bench(&server).call(&format!("{agent}:some-model"), &server, &request).await.unwrap();
        assert_eq!(response.text, record.to_string());
        let sent = &calls(&server)[0];
        assert!(sent["model"] == "some-model" && sent.to_string().contains("\"prose\""), "{sent}");
    }
}

#[tokio::test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
async fn an_agents_failures_are_told_apart() {
    for agent in ["claude", "codex"] {
        let failure = async |answer: Answer| {
            let server = scripted([answer]);
            bench(&server).call(agent, &server, &request()).await.unwrap_err()
        };
        let error = failure(dialect(agent).refuses_key()).await;
        assert!(matches!(&error, ModelError::Auth { reason, .. } if !reason.contains(KEY)), "{agent}: {error:?}");
        let error = failure(dialect(agent).overflows().0).await;
        assert!(matches!(error, ModelError::Overflow { .. }), "{agent}: {error:?}");
        assert_eq!(failure(dialect(agent).stops_for_length()).await, ModelError::Cut, "{agent}");
        let error = failure(dialect(agent).refuses()).await;
        assert!(matches!(error, ModelError::Refused(_)), "{agent}: {error:?}");
    }
}

#[tokio::test]
#[ignore = "needs DEBATE_TEST_HOSTS"]
async fn each_step_of_an_agents_own_loop_needs_room_in_the_budget() {
    for (agent, read) in [("claude", "mcp__debate__read"), ("codex", "mcp__debate.read")] {
        let server = Server::start(move |_| calling(agent, read, json!({ "path": "redis.conf" })));
        let bench = Bench { witness: Witness { most_reservations: Some(3), ..Witness::default() }, ..bench(&server) };
        let result = bench.call(agent, &server, &request_with_tools()).await;

        assert!(matches!(result, Err(ModelError::OverBudget { .. })), "{agent}: {result:?}");
        assert_eq!(calls(&server).len(), 3, "{agent}");
        assert!(bench.witness.charges.take()[0].input >= 3 * estimate_tokens(&request_with_tools()), "{agent}");
    }
}

#[tokio::test]
async fn a_logged_in_agent_is_chosen_before_ollama() {
    let (bin, ollama) = (TempDir::new().unwrap(), Server::start(|_| Answer::json(200, &json!({}))));
    write_script(bin.path(), "claude", "exit 1");
    write_script(bin.path(), "codex", "[ \"$*\" = 'login status' ]");
    let bench = Bench::new(&[("PATH", bin.path().to_str().unwrap()), ("OLLAMA_HOST", &ollama.url())]);
    assert_eq!(choose(&bench.environment).await, (Provider::Codex.into(), "codex is logged in".into()));
    assert!(ollama.received().is_empty());
}

#[tokio::test]
async fn an_agent_that_crashes_or_keeps_its_own_tools_is_an_error() {
    let start = json!({ "type": "system", "subtype": "init", "tools": ["Bash"] });
    for (script, said) in
        [("echo unknown option >&2; exit 2".into(), "unknown option"), (format!("echo '{start}'"), "off: Bash")]
    {
        let bin = TempDir::new().unwrap();
        write_script(bin.path(), "claude", &script);
        let bench = Bench::new(&[("PATH", bin.path().to_str().unwrap())]);
        let result = bench.connect("claude", None).await.unwrap().call(&request(), &bench.witness).await;
        assert!(matches!(&result, Err(ModelError::Program(reason)) if reason.ends_with(said)), "{result:?}");
    }
}

#[tokio::test]
async fn the_tools_are_served_only_to_the_holder_of_the_token() {
    let (witness, request) = (Witness::default(), request_with_tools());
    let (bridge, attempt) =
        (crate::model::agents::bridge::Bridge::open().await.unwrap(), attempt(&request, &witness).await);
    let client = http::client(&bridge.url.parse().unwrap(), Duration::from_secs(60)).unwrap();
    let call = async |token: &str, name: &str| {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name } });
        http::fetch_json(client.post(&bridge.url).bearer_auth(token).json(&message), Provider::Claude).await
    };
    let checks = async {
        assert!(matches!(call("wrong", "read").await, Err(ModelError::Auth { .. })));
        assert_eq!(call(&bridge.token, "write").await.unwrap()["error"]["message"], "no such tool");
        assert_eq!(call(&bridge.token, "read").await.unwrap()["result"]["content"][0]["text"], "maxmemory 64mb");
    };
    tokio::select! {
        () = checks => assert_eq!(witness.tool_calls.take().len(), 1),
        cause = bridge.serve(&attempt) => panic!("{cause}"),
    }
}
