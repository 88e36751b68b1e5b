//! `debate install`, and what the skill relies on.

use std::path::Path;

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

const ALL: [&str; 5] = ["install", "claude", "codex", "gemini", "dsh"];
const SKILL: &str = include_str!("../../skills/debate/SKILL.md");

/// Every folder, and every file with its bytes.
pub fn tree(folder: &Path) -> Vec<(std::path::PathBuf, Option<Vec<u8>>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).ok())).collect()
}

#[test]
fn installing_twice_changes_nothing_and_removing_restores_every_byte() {
    for (scope, folder, claude) in [(None, ".", ".mcp.json"), (Some("--user"), "../home", ".claude.json")] {
        let sandbox = Sandbox::new();
        let claude = format!("{folder}/{claude}");
        sandbox.write(&claude, "{\r\n  \"mcpServers\": {\r\n    \"db\": { \"command\": \"db\" }\r\n  }\r\n}\r\n");
        sandbox.write(&format!("{folder}/.codex/config.toml"), "# Ours\nmodel = 'x'\n");
        let (before, args) = (tree(&sandbox.base), [&ALL[..], scope.as_slice()].concat());
        sandbox.run(&args).exits(0).says(".claude/skills/debate/SKILL.md").says("$debate 3").on_stderr("not on PATH");
        for host in [".claude", ".agents", ".dsh"] {
            assert_has(&sandbox.read(&format!("{folder}/{host}/skills/debate/SKILL.md")), SKILL);
        }
        let settings: serde_json::Value = serde_json::from_str(&sandbox.read(&claude)).unwrap();
        assert_eq!(settings["mcpServers"]["debate"], serde_json::json!({"command": "debate", "args": ["mcp"]}));
        assert_lacks(&sandbox.run(&["agents"]).exits(0).stdout, "debate-speaker");

        let installed = tree(&sandbox.base);
        let again = sandbox.run(&[&args[..], &["--json"]].concat()).exits(0).json();
        assert!(again["changes"].as_array().unwrap().iter().all(|change| change["action"] == "unchanged"), "{again}");
        assert_eq!(tree(&sandbox.base), installed);
        sandbox.run(&[&["install", "--remove"], scope.as_slice()].concat()).exits(0).says("removed");
        assert_eq!(tree(&sandbox.base), before);
    }
}

#[test]
fn the_plan_hook_is_opt_in_and_can_be_removed_alone() {
    let sandbox = Sandbox::new();
    let lint = "{\n  // Ours\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"hooks\": [{\"command\": \"lint\"}]}\n    ]\n  }\n}\n";
    sandbox.write(".claude/settings.json", lint);
    let before = tree(&sandbox.root);
    sandbox.run(&ALL).exits(0);
    let without_hook = tree(&sandbox.root);
    let settings = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"];
    settings.iter().for_each(|file| assert_lacks(&sandbox.read(file), "plan-review"));

    let with_hook = [&ALL[..], &["--plan-review"]].concat();
    sandbox.run(&with_hook).exits(0).on_stderr("dsh has no hook").on_stderr("/hooks");
    sandbox.run(&with_hook).exits(0);
    sandbox.run(&ALL).exits(0);
    settings.iter().for_each(|file| assert_eq!(sandbox.read(file).matches("plan-review").count(), 1, "{file}"));
    sandbox.run(&["install", "--plan-review", "--remove"]).exits(0);
    assert_eq!(tree(&sandbox.root), without_hook);

    sandbox.run(&with_hook).exits(0);
    sandbox.run(&["install", "--remove"]).exits(0);
    assert_eq!(tree(&sandbox.root), before);
}

#[test]
fn every_key_is_forwarded_with_its_address() {
    let sandbox = Sandbox::new();
    sandbox.run(&["install", "codex", "gemini"]).exits(0);
    let gemini: serde_json::Value = sandbox.read(".gemini/settings.json").parse().unwrap();
    for name in
        ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", "DEBATE_MAX_TOKENS"]
    {
        assert_eq!(gemini["mcpServers"]["debate"]["env"][name], format!("${name}"));
        assert_has(&sandbox.read(".codex/config.toml"), &format!("\"{name}\""));
    }
}

#[test]
fn gemini_cli_home_moves_the_users_files() {
    let sandbox = Sandbox::new();
    let elsewhere = sandbox.base.join("elsewhere");
    let sandbox = sandbox.env("GEMINI_CLI_HOME", elsewhere.to_str().unwrap());
    sandbox.run(&["install", "gemini", "--user"]).exits(0);
    assert_has(&sandbox.read("../elsewhere/.gemini/settings.json"), "mcpServers");
    assert_has(&sandbox.read("../elsewhere/.agents/skills/debate/SKILL.md"), SKILL);
    assert_eq!(tree(&sandbox.base.join("home")).len(), 1);
}

#[test]
fn with_no_name_it_takes_the_hosts_that_are_found() {
    let sandbox = Sandbox::new();
    sandbox.run(&["install"]).exits(2).says("no coding agent was found");
    sandbox.run(&["install", "--remove"]).exits(0).says("Nothing to remove");
    sandbox.write("../home/.gemini/settings.json", "{}");
    sandbox.write(if cfg!(windows) { "../bin/codex.cmd" } else { "../bin/codex" }, "");
    #[cfg(unix)]
    std::fs::set_permissions(sandbox.base.join("bin/codex"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let ran = sandbox.run(&["install", "--no-mcp"]).exits(0).says("Codex").says("Gemini CLI");
    ["Claude", "MCP"].iter().for_each(|word| assert_lacks(&ran.stdout, word));
}

#[test]
fn a_shared_skill_stays_until_its_last_host_goes() {
    let sandbox = Sandbox::new();
    sandbox.run(&["install", "codex", "gemini"]).exits(0);
    sandbox.run(&["install", "codex", "--remove"]).exits(0);
    assert!(sandbox.root.join(".agents/skills/debate/SKILL.md").exists() && !sandbox.root.join(".codex").exists());
    sandbox.run(&["install", "gemini", "--remove"]).exits(0);
    assert!(!sandbox.root.join(".agents").exists());
}

#[test]
fn an_edited_skill_or_a_broken_config_stops_everything() {
    let sandbox = Sandbox::new();
    let skill = ".claude/skills/debate/SKILL.md";
    sandbox.run(&["install", "claude"]).exits(0);
    sandbox.edit(skill, "# Debate", "# Our debate");
    sandbox.write(".gemini/settings.json", "{\"theme\": ");
    let before = tree(&sandbox.base);
    sandbox.run(&["install", "claude", "codex"]).exits(2).says("was edited");
    sandbox.run(&["install", "codex", "gemini"]).exits(2).says("cannot edit").says("settings.json");
    assert_eq!(tree(&sandbox.base), before);
    sandbox.run(&["install", "claude", "--remove"]).exits(0).says("kept");
    assert_has(&sandbox.read(skill), "# Our debate");
}

#[cfg(unix)]
#[test]
fn only_the_users_own_symlinks_are_followed() {
    let sandbox = Sandbox::new();
    sandbox.write("../dotfiles/claude.json", "{}\n");
    let target = sandbox.base.join("dotfiles/claude.json");
    std::os::unix::fs::symlink(&target, sandbox.root.join(".mcp.json")).unwrap();
    sandbox.run(&["install", "claude"]).exits(2).says("outside");
    assert_eq!(sandbox.read("../dotfiles/claude.json"), "{}\n");
    std::os::unix::fs::symlink(&target, sandbox.base.join("home/.claude.json")).unwrap();
    sandbox.run(&["install", "claude", "--user"]).exits(0);
    assert_has(&sandbox.read("../dotfiles/claude.json"), "debate");
    sandbox.run(&["install", "claude", "--user", "--remove"]).exits(0);
    assert_lacks(&sandbox.read("../home/.claude.json"), "debate");
}

#[test]
fn every_flag_in_the_skill_exists() {
    let sandbox = Sandbox::empty();
    let commands = [&[][..], &["reply"], &["apply"], &["mark"]];
    let help = commands.map(|command| sandbox.run(&[command, &["--help"]].concat()).exits(0).stdout).concat();
    regex::Regex::new(r"--[a-z][a-z-]+").unwrap().find_iter(SKILL).for_each(|flag| assert_has(&help, flag.as_str()));
}

#[test]
fn a_hosted_run_uses_the_configured_model_and_prints_little() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    let framed = sandbox.run(&["1", "--hosted", "--json"]).exits(3).json();
    let ran = sandbox.run_with_input(&["reply", framed["confirm"]["id"].as_str().unwrap(), "--json"], "yes\n").exits(0);
    assert_lacks(&ran.stdout, "Words of");
    assert_eq!(ran.says("Raised C1 (blocker)").says("## Refined Proposal").json()["outcome"], "rework");
}
