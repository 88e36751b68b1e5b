//! `debate check --github`.

use serde_json::json;

use super::{debated, debated_by, place_of};
use crate::support::sandbox::{THREAD_README, assert_has};
use crate::support::speakers::{Speakers, concern};

#[test]
fn a_concern_is_annotated_on_the_line_of_the_proposal_that_it_quotes() {
    for source in [THREAD_README, "the proposal"] {
        let speakers = Speakers::start(move |asked| {
            let mut blocker = concern("The cache can drop queued receipts", "blocker");
            let quote = json!({"source": source, "quote": "on a queue in the cache server"});
            blocker["evidence"].as_array_mut().unwrap().push(quote);
            if asked.turn == "Skeptic, round 1" { asked.reply(json!({"concerns": [blocker]})) } else { asked.plain() }
        });
        let (sandbox, path) = debated_by(&speakers);
        let sandbox = sandbox.in_git();
        sandbox.edit(THREAD_README, "## Problem\n", "\n\n## Problem\n");
        let line = sandbox.read(THREAD_README).lines().position(|line| line.contains("on a queue")).unwrap() + 1;
        let in_artifact = place_of(&sandbox, &path, "### C1");

        let stdout = sandbox.run(&["check", "--github"]).exits(1).stdout;
        assert_has(&stdout, &format!("::error file={THREAD_README},line={line},title=debate check::C1 (blocker)"));
        assert_has(&stdout, &format!("%0A({})\n", in_artifact.trim_end_matches(": ")));
        let report = sandbox.run(&["check", "--json"]).json();
        assert_eq!(report["artifacts"][0]["findings"][0]["path"], path);
        assert_eq!(report["artifacts"][0]["findings"][0]["quoted"], json!({"path": THREAD_README, "line": line}));

        sandbox.edit(THREAD_README, "in the cache server", "somewhere");
        let stdout = sandbox.run(&["check", "--github"]).exits(1).stdout;
        assert!(
            stdout.lines().any(|line| line.contains(&format!("file={path},")) && line.contains("::C1 ")),
            "{stdout}"
        );
    }
}

#[test]
fn findings_past_githubs_limit_are_counted_and_logged_with_their_lines() {
    let (sandbox, path) = debated();
    let added: String = (1..=12).map(|n| format!("### Flaw {n} `##[group]`\n\n- Severity: blocker\n\n")).collect();
    sandbox.edit(&path, "### C2", &format!("{added}### C2"));
    let stdout = sandbox.run(&["check", "--github"]).exits(1).stdout;
    let errors: Vec<&str> = stdout.lines().filter(|line| line.starts_with("::error")).collect();
    assert_eq!(errors.len(), 10, "{stdout}");
    assert_has(errors[9], "4 more errors");
    let last =
        format!("error: {}C15 (blocker) is open: Flaw 12 `## [group]`", place_of(&sandbox, &path, "### Flaw 12"));
    assert_has(&stdout, &last);
}
