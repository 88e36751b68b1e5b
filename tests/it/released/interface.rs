//! Every released flag, exit code, JSON field, MCP tool and setting remains. Additions pass.

use std::sync::atomic::{AtomicBool, Ordering};

use regex::Regex;
use serde_json::{Value, json};

use super::case::{Case, golden, golden_json, golden_text, items, workspace};
use super::compatible::assert_compatible;
use crate::support::mcp::Client;
use crate::support::sandbox::{Sandbox, assert_has};
use crate::support::speakers::{Speakers, streamed, tool_calls, typical};

/// Fields whose values differ from run to run: ids, dated paths, the model's words and what they cost.
const PER_RUN: &[&str] = &[
    "debate_id",
    "id",
    "artifact",
    "prompt_file",
    "title",
    "proposal",
    "text",
    "markdown",
    "conclusion",
    "said",
    "concerns",
    "changes",
    "tokens",
    "input_tokens",
    "output_tokens",
    "elapsed_ms",
    "wait_ms",
    "cause",
];

/// The values to try for an option: those that its help lists, or one that suits its placeholder.
fn sample_values<'a>(placeholder: &str, help: &'a str) -> Vec<&'a str> {
    if let Some((_, listed)) = help.split_once("[possible values: ") {
        return listed.split(']').next().unwrap().split(", ").collect();
    }
    match placeholder {
        "FORMAT" => vec!["pressure", "versus", "panel", "red-team"],
        "USD" | "COUNT" | "SECONDS" => vec!["5"],
        "URL" => vec!["http://127.0.0.1/v1"],
        "OWNER/NAME" => vec!["owner/name"],
        "[ROLE=]PROVIDER[:NAME]" => vec!["skeptic=relay"],
        _ => vec!["word"],
    }
}

/// Arguments are parsed from left to right, so a final `--help` succeeds only if the flag before it was understood.
#[test]
fn every_command_accepts_its_released_flags() {
    let sandbox = Sandbox::empty();
    let option_start = Regex::new(r"\n {2,6}-").unwrap();
    let option = Regex::new(r"^(?:(\w),? )?(?:-?-([\w-]+) ?)?(\[)?(?:<([^>]+)>)?").unwrap();
    sandbox.run(&["--no-such-flag", "--help"]).exits(2);
    for page in std::fs::read_dir(golden("interface/help")).unwrap().map(|entry| entry.unwrap().path()) {
        let command: Vec<&str> = page.file_stem().unwrap().to_str().unwrap().split('-').skip(1).collect();
        let accepts = |flag: &[&str]| sandbox.run(&[&command, flag, &["--help"]].concat()).exits(0);
        assert_has(&accepts(&[]).stdout, &format!("Usage: {}", [&["debate"], &command[..]].concat().join(" ")));
        for entry in option_start.split(&std::fs::read_to_string(&page).unwrap()).skip(1) {
            let help = entry.split_whitespace().collect::<Vec<_>>().join(" ");
            let parts = option.captures(&help).unwrap();
            let short = parts.get(1).map(|name| format!("-{}", name.as_str()));
            let long = parts.get(2).map(|name| format!("--{}", name.as_str()));
            assert!(short.is_some() || long.is_some(), "no flag in {help:?}");
            let placeholder = parts.get(4).map(|placeholder| placeholder.as_str());
            let value_is_optional = parts.get(3).is_some();
            for flag in short.iter().chain(&long) {
                if placeholder.is_none() || value_is_optional {
                    accepts(&[flag]);
                }
                for value in placeholder.into_iter().flat_map(|placeholder| sample_values(placeholder, &help)) {
                    accepts(&[flag, value]);
                }
            }
        }
    }
}

/// The ids in a dry run's plan. The proponent's turns are left out, since one with nothing to answer may be skipped.
fn planned_turns(plan: &Value) -> Vec<&Value> {
    let turns = plan["turns"].as_array().into_iter().flatten();
    turns.filter(|turn| !turn["speaker"].as_str().unwrap().starts_with("Proponent")).map(|turn| &turn["id"]).collect()
}

#[test]
fn every_command_keeps_its_exit_code_and_json() {
    for recorded in items(&golden_json("interface/commands.json")) {
        let case = Case::open(&format!("artifacts/{}", recorded["case"].as_str().unwrap()), Speakers::typical());
        let command = recorded["command"].as_str().unwrap();
        let args: Vec<&str> = command.split(' ').chain(["--json"]).collect();
        let current = case.sandbox.run(&args).exits(recorded["exit"].as_i64().unwrap() as i32).json();
        let free: &[&str] = match args[0] {
            "brief" => &["title", "text", "fingerprint"],
            "doctor" => &["findings"],
            "install" => &["path", "what"],
            "pr" => &["body"],
            "refresh" => &["changed"],
            "show" => &["page", "url"],
            "agents" | "answer" | "check" | "close" | "new" | "threads" => &[],
            _ if args.contains(&"--dry-run") => &["action", "turns", "input_tokens", "output_tokens"],
            _ => PER_RUN,
        };
        assert_compatible(command, &recorded["json"], &current, free);
        assert_eq!(planned_turns(&current), planned_turns(&recorded["json"]), "{command}");
    }
}

#[test]
fn a_run_prints_every_released_event() {
    let has_failed = AtomicBool::new(false);
    let speakers = Speakers::start(move |asked| {
        if asked.turn != "Skeptic, round 1" {
            return asked.plain();
        }
        if asked.tool_results.is_empty() {
            let consult = json!({"specialist": "operations-reviewer", "question": "Is LRU safe?"});
            return tool_calls(&[("read", json!({"path": "cache.conf"})), ("consult", consult)]);
        }
        if has_failed.swap(true, Ordering::SeqCst) { asked.plain() } else { streamed("No record.") }
    });
    let events =
        workspace("queue").with(&speakers).run(&["1", "--specialist", "architect", "--json"]).exits(0).events();
    for released in items(&golden_json("interface/events.json")) {
        let current = events.iter().find(|event| event["event"] == released["event"]);
        assert_compatible("event", released, current.unwrap_or(&Value::Null), &[PER_RUN, &["action"]].concat());
    }
}

#[test]
fn every_mcp_tool_keeps_its_arguments_and_requires_no_more() {
    let sandbox = Sandbox::empty();
    let listed = Client::start(&sandbox, &[]).request("tools/list", json!({}))["result"]["tools"].take();
    for released in items(&golden_json("interface/mcp-tools.json")) {
        let name = released["name"].as_str().unwrap();
        let current = items(&listed).iter().find(|tool| tool["name"] == name).unwrap_or_else(|| panic!("no {name}"));
        let arguments = |tool: &Value| tool["inputSchema"]["properties"].clone();
        let required = |tool: &Value| tool["inputSchema"]["required"].as_array().cloned().unwrap_or_default();
        assert_compatible(name, &arguments(released), &arguments(current), &[]);
        assert!(required(current).iter().all(|argument| required(released).contains(argument)), "{current}");
    }
}

#[test]
fn a_released_mcp_conversation_gets_the_same_results() {
    let speakers = Speakers::start(|asked| {
        let mut fields = typical(asked);
        if asked.turn == "Skeptic, round 1" {
            fields["question"] = "How many?".into();
        }
        asked.reply(fields)
    });
    let sandbox = workspace("queue").with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let mut debate_id = Value::Null;
    for call in items(&golden_json("interface/mcp-calls.json")) {
        let tool = call["tool"].as_str().unwrap();
        let mut arguments = call["arguments"].clone();
        if let Some(placeholder) = arguments.get_mut("debate_id") {
            *placeholder = debate_id;
        }
        let result = client.call(tool, arguments, call["result"]["status"].as_str().unwrap());
        // These two are listed only when something new has happened.
        let mut released = call["result"].clone();
        released.as_object_mut().unwrap().retain(|name, _| name != "progress" && name != "warnings");
        assert_compatible(tool, &released, &result, PER_RUN);
        debate_id = result["debate_id"].clone();
    }
}

#[test]
fn every_released_setting_is_read() {
    let speakers = Speakers::typical();
    let port = url::Url::parse(&speakers.url()).unwrap().port().unwrap().to_string();
    let sandbox = workspace("queue");
    let config_home = sandbox.base.join("home/.config");
    let sandbox = sandbox.env("XDG_CONFIG_HOME", config_home.to_str().unwrap());
    for name in ["config.toml", "models.toml"] {
        let text = golden_text(&format!("settings/{name}")).replace("{{port}}", &port);
        sandbox.write(&format!("../home/.config/debate/{name}"), text);
    }
    let released = golden_json("interface/settings.json");
    let assert_values_shown = |recorded: &Value| {
        let report = sandbox.run(&["doctor", "--json"]).exits(0).stdout;
        let texts = items(&recorded["json"]["findings"]).iter().map(|finding| finding["text"].as_str().unwrap());
        for setting in texts.filter(|text| text.contains(" = ") && !text.starts_with("prices")) {
            assert_has(&report, &setting.rsplit_once(" (").unwrap().0.replace("{{port}}", &port));
        }
    };
    assert_values_shown(&released["user"]);
    sandbox.write("debate.toml", golden_text("settings/debate.toml"));
    assert_values_shown(&released["workspace"]);

    // The cost shows that each role got its model, and each model its price.
    assert_compatible(
        "run",
        &released["run"]["json"],
        &sandbox.run(&["--json"]).exits(0).json(),
        &[PER_RUN, &["outcome"]].concat(),
    );
}
