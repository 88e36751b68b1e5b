use serde_json::json;
use strum::IntoEnumIterator;

use super::super::fixture::Fixture;
use super::*;

fn file(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\nReview as {name}.\n")
}

fn discover(fixture: &Fixture) -> Agents {
    Agents::discover(&fixture.workspace(), &fixture.user_dirs())
}

fn theirs(agents: &Agents) -> Vec<(&str, &str)> {
    let found = agents.specialists().iter().filter(|agent| agent.path != BUILT_IN_PATH);
    found.map(|agent| (agent.name.as_str(), agent.path.as_str())).collect()
}

#[test]
fn ours_are_there_with_nothing_installed() {
    let agents = discover(&Fixture::with(&[]));
    let names: Vec<_> = agents.specialists().iter().map(|agent| agent.name.as_str()).collect();
    assert_eq!(names, BUILT_IN.map(|(name, _)| name));
    assert_eq!(agents.find("Security Reviewer").unwrap().path, "built-in");
    assert_eq!(agents.find("built-in"), None);
}

#[test]
fn every_hosts_folder_is_read_and_the_nearer_wins_a_name() {
    let opencode = json!({"agent": {"inline": {"prompt": "{file:./p.txt}"}, "off": {"prompt": "x", "disable": true}}});
    let fixture = Fixture::with(&[
        ("agents/deep/dba.md", &file("DBA", "near")),
        (".github/agents/lawyer.agent.md", "---\ndescription: Licences\n---\nRead them."),
        ("opencode.json", &opencode.to_string()),
        ("p.txt", "From a file."),
        ("../home/.claude/agents/other.md", &file("dba", "far")),
        ("../home/.codex/agents/a.toml", "name = 'architect'\ndeveloper_instructions = 'Mine.'"),
        ("../home/.gemini/extensions/x/agents/g.md", &file("g", "gemini")),
    ]);
    let agents = discover(&fixture);
    let expected = [
        ("DBA", "agents/deep/dba.md"),
        ("lawyer", ".github/agents/lawyer.agent.md"),
        ("inline", "opencode.json"),
        ("architect", "~/.codex/agents/a.toml"),
        ("g", "~/.gemini/extensions/x/agents/g.md"),
    ];
    assert_eq!(theirs(&agents), expected);
    assert_eq!(agents.find("inline").unwrap().prompt, "From a file.");
    assert_eq!(agents.find("architect").unwrap().description, "Mine.");
    assert_eq!(agents.skipped, ["~/.claude/agents/other.md: agents/deep/dba.md has the name dba"]);
}

#[test]
fn plugins_count_when_installed_here_and_on() {
    let fixture = Fixture::with(&[("../home/.claude/settings.json", r#"{"enabledPlugins": {"off@m": false}}"#)]);
    let install = |name: &str| {
        fixture.write(&format!("../home/cache/{name}/agents/sre.md"), file("sre", "Uptime"));
        fixture.path(&format!("../home/cache/{name}"))
    };
    let plugins = json!({"plugins": {
        "on@m": [{"installPath": "stale"}, {"installPath": install("on")}],
        "off@m": [{"installPath": install("off")}],
        "elsewhere@m": {"installPath": install("elsewhere"), "projectPath": "/another/project"},
    }});
    fixture.write("../home/.claude/plugins/installed_plugins.json", plugins.to_string());
    let agents = discover(&fixture);
    assert_eq!(theirs(&agents), [("on:sre", "~/cache/on/agents/sre.md")]);
    assert_eq!(agents.find("SRE").unwrap().name, "on:sre");
}

#[test]
fn only_the_workspaces_agents_folder_replaces_a_role() {
    let agents = discover(&Fixture::with(&[
        ("agents/Skeptic.md", "Doubt everything."),
        (".claude/agents/proponent.md", &file("fan", "x")),
        ("../home/.claude/agents/x.md", &file("judge", "x")),
    ]));
    let replaced: Vec<_> = Role::iter().filter_map(|role| Some((role, &*agents.role_override(role)?.prompt))).collect();
    assert_eq!(replaced, [(Role::Skeptic, "Doubt everything.")]);
    assert_eq!((theirs(&agents).len(), agents.skipped.len()), (0, 2));
}

#[test]
fn other_files_are_passed_over_and_a_copied_name_loses_no_agent() {
    let agents = discover(&Fixture::with(&[
        ("agents/README.md", "# About"),
        ("agents/._a.md", "\0"),
        ("agents/notes.md", "# Notes"),
        ("agents/broken.toml", "name = 'x'\n= 1"),
        ("agents/empty.md", "---\nname: empty\n---\n"),
        ("agents/a-copy.md", &file("original", "second")),
        ("agents/original.md", &file("original", "first")),
    ]));
    assert_eq!(theirs(&agents), [("original", "agents/original.md"), ("a-copy", "agents/a-copy.md")]);
    assert_eq!(agents.skipped.len(), 3);
    assert!(agents.skipped[0].starts_with("agents/broken.toml: line 2: "));
}

#[cfg(unix)]
#[test]
fn only_the_users_own_symlinks_may_lead_anywhere() {
    let fixture = Fixture::with(&[("../dotfiles/a.md", &file("a", "x")), ("agents/x", ""), ("../home/.claude/x", "")]);
    for (target, link) in
        [("../dotfiles", "agents/all"), ("../dotfiles/a.md", "agents/a.md"), ("../dotfiles", "../home/.claude/agents")]
    {
        std::os::unix::fs::symlink(fixture.path(target), fixture.path(link)).unwrap();
    }
    let agents = discover(&fixture);
    assert_eq!(theirs(&agents), [("a", "~/.claude/agents/a.md")]);
    assert_eq!(agents.skipped.len(), 2);
}

#[test]
fn a_roster_of_a_thousand_is_small_and_keeps_the_relevant() {
    let fixture = Fixture::with(&[("agents/zz.md", &file("zz-store", "Tunes PostgreSQL replicas and caching"))]);
    for number in 0..1000 {
        let description = "Use this agent when the team needs to move a design forward. ".repeat(20);
        fixture.write(&format!("agents/{number}.md"), file(&format!("helper-{number}"), &description));
    }
    let roster = discover(&fixture).roster("The team needs to move reads to a Postgres replica and drop the caches.");
    assert!(serde_json::to_string(&roster).unwrap().len() < 8000);
    assert!(BUILT_IN.iter().all(|(ours, _)| roster.iter().any(|(name, _)| name == ours)));
    assert_eq!(roster[5].0, "zz-store");
}

#[test]
fn part_of_a_name_finds_a_specialist_or_gets_a_suggestion() {
    let fixture = Fixture::with(&[]);
    let agents = Agents::discover(&fixture.workspace(), &fixture.user_dirs());
    assert_eq!(agents.choose("Security").unwrap().name, "security-reviewer");
    for (typed, hint) in [
        ("reviewer", "one of security-reviewer, operations-reviewer?"),
        ("architcet", "Did you mean architect?"),
        ("geologist", "\"geologist: what to check\""),
    ] {
        assert!(agents.choose(typed).unwrap_err().hint.to_string().contains(hint), "{typed}");
    }
}
