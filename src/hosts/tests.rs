use super::config::Entry;
use super::*;

#[test]
fn adding_and_removing_gives_back_every_byte() {
    let files = [
        (Entry::Json, "{\n\t// mine\n\t\"n\": 1.10,\n\t\"mcpServers\": {\n\t\t\"a\": {\"command\": \"a\"}\n\t}\n}\n"),
        (Entry::Json, "{\n    \"theme\": \"dark\"\n}"),
        (Entry::Toml, "# mine\nmodel  = 'x' # why\n\n[mcp_servers.a]\ncommand = 'a'\n\n[tui]\nx = 1\n# the end\n"),
        (Entry::Toml, "model = 'x'\n"),
        (Entry::Toml, "# only a comment\n"),
        (Entry::Patch, "# mine\n- id: tool-web\n  disabled: !!js process.env.X\n"),
        (Entry::Patch, "# mine\n[]\n"),
        (Entry::Unignore, "# mine\nbuild/\n"),
    ];
    for (entry, text) in files {
        assert_eq!(entry.is_ours(text), Ok(None), "{text}");
        let added = entry.added(text).unwrap();
        assert_eq!(entry.is_ours(&added), Ok(Some(true)), "{added}");
        assert_eq!(entry.removed(&added).unwrap(), text);
    }
}

#[test]
fn an_inline_table_of_servers_takes_the_entry() {
    let added = Entry::Toml.added("mcp_servers = { a = { command = 'a' } }\n").unwrap();
    let servers = &added.parse::<toml::Table>().unwrap()["mcp_servers"];
    assert_eq!([&servers["a"]["command"], &servers["debate"]["command"]], [&"a".into(), &"debate".into()]);
}

#[test]
fn a_comment_above_our_table_outlives_it() {
    let text = "model = 'x'\n# effort = 'high'\n[mcp_servers.debate]\ncommand = '/opt/bin/debate'\n";
    assert_eq!(Entry::Toml.is_ours(text), Ok(Some(true)));
    assert_eq!(Entry::Toml.removed(text).unwrap(), "model = 'x'\n# effort = 'high'\n");
}

#[test]
fn another_server_of_our_name_is_not_ours() {
    let grown = Entry::Patch.added("").unwrap() + "    - id: another\n";
    let files = [
        (Entry::Json, r#"{"mcpServers": {"debate": {"command": "npx"}}}"#),
        (Entry::Toml, "[mcp_servers.debate]\nurl = 'http://localhost'\n"),
        (Entry::Patch, grown.as_str()),
    ];
    files.into_iter().for_each(|(entry, text)| assert_eq!(entry.is_ours(text), Ok(Some(false)), "{text}"));
}

#[test]
fn a_file_of_another_shape_is_refused() {
    let files = [
        (Entry::Json, "[1]"),
        (Entry::Json, r#"{"mcpServers": 3}"#),
        (Entry::Json, r#"{"a": "#),
        (Entry::Toml, "mcp_servers = 3"),
        (Entry::Toml, "key = secret-value"),
        (Entry::Patch, "a: 1"),
        (Entry::Patch, "[{id: a}]"),
    ];
    for (entry, text) in files {
        let why = entry.is_ours(text).and_then(|_| entry.added(text)).unwrap_err();
        assert!(!why.contains("secret-value"), "{why}");
    }
}

#[test]
fn an_older_version_is_replaced_and_an_edited_one_is_not() {
    let path = Path::new("SKILL.md");
    let plan = |text: String| {
        let found = Decoded { text, style: TextStyle::default() };
        own_file(path, "New.\n", Some(found), Goal::Install { mcp: true }).map(|planned| planned.unwrap().0)
    };
    let old = stamp::stamped(path, "Old.\n");
    assert_eq!(plan(old.clone()), Ok(Action::Updated));
    assert!(plan(old.replace("Old", "Mine")).is_err());
    assert!(plan(old + "Mine.\n").is_err());
}

#[test]
fn the_plugin_has_the_packages_version() {
    let manifest: serde_json::Value = serde_json::from_str(include_str!("../../.claude-plugin/plugin.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
