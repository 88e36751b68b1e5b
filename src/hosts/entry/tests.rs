use super::*;
use crate::hosts::hook::HookHost;

const PLAN_HOOK: Entry = Entry::Hook(Hook::PlanReview(HookHost::Claude));

#[test]
fn adding_and_removing_gives_back_every_byte() {
    let files = [
        (
            Entry::ClaudeServer,
            "{\n\t// mine\n\t\"n\": 1.10,\n\t\"mcpServers\": {\n\t\t\"a\": {\"command\": \"a\"}\n\t}\n}\n",
        ),
        (Entry::ClaudeServer, "{\n    \"theme\": \"dark\"\n}"),
        (
            Entry::CodexServer,
            "# mine\nmodel  = 'x' # why\n\n[mcp_servers.a]\ncommand = 'a'\n\n[tui]\nx = 1\n# the end\n",
        ),
        (Entry::CodexServer, "model = 'x'\n"),
        (Entry::CodexServer, "# only a comment\n"),
        (Entry::DshServer, "# mine\n- id: tool-web\n  disabled: !!js process.env.X\n"),
        (Entry::DshServer, "# mine\n[]\n"),
        (Entry::GeminiServer, "{\n  \"theme\": \"dark\"\n}\n"),
        (PLAN_HOOK, "{\n  \"model\": \"opus\"\n}\n"),
        (
            PLAN_HOOK,
            "{\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"hooks\": [{\"command\": \"lint\"}]}\n    ]\n  }\n}\n",
        ),
        (Entry::GeminiIgnore, "# mine\nbuild/\n"),
    ];
    for (entry, text) in files {
        assert_eq!(entry.presence(text), Ok(Presence::Absent), "{text}");
        let added = entry.added(text).unwrap();
        assert_eq!(entry.presence(&added), Ok(Presence::Current), "{added}");
        assert_eq!(entry.removed(&added).unwrap(), text);
    }
}

#[test]
fn an_inline_table_of_servers_takes_the_entry() {
    let added = Entry::CodexServer.added("mcp_servers = { a = { command = 'a' } }\n").unwrap();
    let servers = &added.parse::<toml::Table>().unwrap()["mcp_servers"];
    assert_eq!([&servers["a"]["command"], &servers["debate"]["command"]], [&"a".into(), &"debate".into()]);
}

#[test]
fn a_comment_above_our_table_outlives_it() {
    let text = "model = 'x'\n# effort = 'high'\n[mcp_servers.debate]\ncommand = '/opt/bin/debate'\n";
    assert_eq!(Entry::CodexServer.presence(text), Ok(Presence::Outdated));
    assert_eq!(Entry::CodexServer.removed(text).unwrap(), "model = 'x'\n# effort = 'high'\n");
}

#[test]
fn another_server_of_our_name_is_not_ours() {
    let grown = Entry::DshServer.added("").unwrap() + "    - id: another\n";
    let files = [
        (Entry::ClaudeServer, r#"{"mcpServers": {"debate": {"command": "npx"}}}"#),
        (Entry::CodexServer, "[mcp_servers.debate]\nurl = 'http://localhost'\n"),
        (Entry::DshServer, grown.as_str()),
    ];
    files.into_iter().for_each(|(entry, text)| assert_eq!(entry.presence(text), Ok(Presence::Foreign), "{text}"));
}

#[test]
fn a_file_of_another_shape_is_refused() {
    let files = [
        (Entry::ClaudeServer, "[1]"),
        (Entry::ClaudeServer, r#"{"mcpServers": 3}"#),
        (Entry::ClaudeServer, r#"{"a": "#),
        (Entry::CodexServer, "mcp_servers = 3"),
        (Entry::CodexServer, "key = secret-value"),
        (PLAN_HOOK, r#"{"hooks": []}"#),
        (PLAN_HOOK, r#"{"hooks": {"PreToolUse": {}}}"#),
        (Entry::DshServer, "a: 1"),
        (Entry::DshServer, "[{id: a}]"),
    ];
    for (entry, text) in files {
        let why = entry.presence(text).and_then(|_| entry.added(text)).unwrap_err();
        assert!(!why.contains("secret-value"), "{why}");
    }
}

#[test]
fn an_outdated_server_gains_the_missing_variables_and_keeps_the_users_own() {
    let files = [
        (Entry::CodexServer, "[mcp_servers.debate]\ncommand = 'debate'\nenv_vars = ['OPENAI_API_KEY', 'MINE']\n"),
        (
            Entry::GeminiServer,
            r#"{"mcpServers": {"debate": {"command": "debate", "env": {"OPENAI_API_KEY": "$MINE"}}}}"#,
        ),
    ];
    for (entry, text) in files {
        assert_eq!(entry.presence(text), Ok(Presence::Outdated));
        let updated = entry.added(text).unwrap();
        assert_eq!(entry.presence(&updated), Ok(Presence::Current));
        assert!(updated.contains("MINE") && updated.contains("OPENAI_BASE_URL"), "{updated}");
        assert_eq!(updated.matches("OPENAI_API_KEY").count(), 1, "{updated}");
    }
}

#[test]
fn a_handler_beside_ours_outlives_it() {
    let ours = r#"{"command": "/opt/bin/debate hook plan-review claude"}"#;
    let text = format!(r#"{{"hooks": {{"PreToolUse": [{{"hooks": [{{"command": "lint"}}, {ours}]}}]}}}}"#);
    assert_eq!(PLAN_HOOK.presence(&text), Ok(Presence::Current));
    assert_eq!(PLAN_HOOK.removed(&text).unwrap(), r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "lint"}]}]}}"#);
}
