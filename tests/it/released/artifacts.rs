//! Version 1 artifacts open, check, resume and extend.

use serde_json::{Value, json};

use super::case::{Case, golden, items, strings};
use super::compatible::assert_compatible;
use crate::support::sandbox::{THREAD_README, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

/// The rules that the release had. Rules added since may add findings.
const RULES: [&str; 9] =
    ["malformed", "unfinished", "question", "stale", "concern", "duplicate", "quote", "summary", "no_ledger"];

macro_rules! cases {
    ($($name:ident)*) => {
        const CASES: &[&str] = &[$(stringify!($name)),*];
        $(mod $name {
            #[test]
            fn reads_as_released() {
                super::reads_as_released(&super::open(stringify!($name)));
            }

            #[test]
            fn survives_a_refresh() {
                super::survives_a_refresh(&super::open(stringify!($name)));
            }

            #[test]
            fn resumes_and_extends() {
                super::resumes_and_extends(&super::open(stringify!($name)));
            }
        })*
    };
}

cases! {
    pressure_finished pressure_unfinished pressure_waiting pressure_hand_edited pressure_crlf
    red_team_finished red_team_unfinished red_team_waiting red_team_hand_edited red_team_crlf
    versus_finished versus_unfinished versus_waiting versus_hand_edited versus_crlf
    panel_finished panel_unfinished panel_waiting panel_hand_edited panel_crlf
    stale rechecked still_applies closed answered quote_gone callers_ruling
    file_markdown file_rst typed example_more_workers example_postgres
}

fn open(name: &str) -> Case {
    Case::open(&format!("artifacts/{}", name.replace('_', "-")), Speakers::agreeable())
}

fn check(case: &Case) -> Value {
    case.sandbox.run(&["check", case.path(), "--json"]).json()
}

/// The findings of a `check` report under the released rules, as `rule level`, sorted.
fn findings(report: &Value) -> Vec<String> {
    let all = items(&report["artifacts"][0]["findings"]).iter();
    let named = all.map(|finding| (finding["rule"].as_str().unwrap(), finding["level"].as_str().unwrap()));
    let mut found: Vec<String> =
        named.filter(|(rule, _)| RULES.contains(rule)).map(|(rule, level)| format!("{rule} {level}")).collect();
    found.sort();
    found
}

fn is_stale(case: &Case) -> bool {
    findings(&check(case)).contains(&"stale error".to_owned())
}

fn reads_as_released(case: &Case) {
    let before = case.artifact();
    assert_compatible("show", &case.facts["show"]["json"], &case.show(), &[]);

    let released = &case.facts["check"];
    let code = released["exit"].as_i64().unwrap() as i32;
    let report = case.sandbox.run(&["check", case.path(), "--json"]).exits(code).json();
    assert_compatible("check", &released["json"], &report, &[]);
    assert_eq!(findings(&report), findings(&released["json"]), "{report:#}");

    case.sandbox.run(&["show", case.path()]).exits(0);
    case.sandbox.run(&["show", case.path(), "--html", "-"]).exits(0);
    case.sandbox.run(&["pr", "comment", "--dry-run"]).exits(0);
    assert_eq!(case.artifact(), before, "a command that only reads rewrote the file");
    assert!(case.speakers.turns().is_empty());
}

/// `refresh` writes the file, which migrates it to version 2, but changes nothing that it says.
fn survives_a_refresh(case: &Case) {
    let before = case.artifact();
    case.sandbox.run(&["refresh", case.path()]).exits(0).on_stderr("must be upgraded");
    assert_is_version_2(case, &before);
    assert_compatible("show", &case.facts["show"]["json"], &case.show(), &[]);
    let mut expected = findings(&case.facts["check"]["json"]);
    expected.retain(|finding| finding != "summary warning");
    assert_eq!(findings(&check(case)), expected, "{}", case.artifact());
    assert_text_kept(case, &before);
}

#[track_caller]
fn assert_is_version_2(case: &Case, before: &str) {
    let artifact = case.artifact();
    assert_has(&artifact, "{\"version\":2,");
    if artifact.contains("## Concerns") {
        assert_eq!(artifact.lines().find(|line| line.starts_with("## ")), Some("## Concerns"));
    }
    for old_wording in ["**Status**: addressed", "**Changes**:", "listed above", "\" (quote "] {
        assert_lacks(&artifact, old_wording);
    }
    assert_eq!(artifact.matches("<details>").count(), artifact.matches("</details>").count());
    if strings(&case.facts["typed"]).is_empty() {
        assert_eq!(artifact.contains("Author's Notes"), before.contains("Author's Notes"), "{artifact}");
    }
    let again = case.sandbox.run(&["refresh", case.path()]).exits(0).says("Nothing to change");
    assert_lacks(&again.stderr, "upgraded");
}

fn resumes_and_extends(case: &Case) {
    let before = case.artifact();
    let released = &case.facts["show"]["json"];
    let add_a_round = || case.sandbox.run(&["1", "--continue", case.path(), "--json"]);
    if !released["closed"].is_null() {
        add_a_round().exits(2);
        assert_eq!(case.artifact(), before);
        return;
    }
    if released["outcome"] == "unfinished" {
        answer_waiting_questions(case);
        assert_eq!(case.resume(&["--json"]).exits(0).json()["rounds"], released["planned_rounds"]);
    }
    let rounds = case.show()["rounds"].as_u64().unwrap();
    assert_eq!(add_a_round().exits(0).json()["rounds"], rounds + 1);
    assert!(!case.speakers.asked().iter().any(|asked| asked.wants("title")), "the debate was framed again");

    // The speakers agree with everything, so the ledger is as it was.
    let shown = case.show();
    for concern in items(&released["concerns"]) {
        let current = items(&shown["concerns"]).iter().find(|current| current["id"] == concern["id"]);
        assert_compatible("concern", concern, current.unwrap_or(&Value::Null), &[]);
    }
    for question in items(&released["questions"]).iter().filter(|question| !question["answer"].is_null()) {
        assert_compatible("questions", &json!([question]), &shown["questions"], &[]);
    }
    let mut faults = findings(&check(case));
    faults.retain(|finding| !finding.starts_with("concern") && !finding.starts_with("quote"));
    assert!(faults.is_empty(), "{faults:?} in:\n{}", case.artifact());
    assert_text_kept(case, &before);
}

fn answer_waiting_questions(case: &Case) {
    for question in items(&case.facts["show"]["json"]["questions"]) {
        case.resume(&[]).exits(3);
        case.sandbox.run(&["answer", question["id"].as_str().unwrap(), "Nine thousand"]).exits(0);
        assert_has(&case.artifact(), "Nine thousand");
    }
}

#[track_caller]
fn assert_text_kept(case: &Case, before: &str) {
    let artifact = case.artifact();
    for words in strings(&case.facts["typed"]) {
        assert_has(&artifact, words);
    }
    case.assert_turns_kept(&artifact);
    let expected_crlf = if before.contains("\r\n") { artifact.matches('\n').count() } else { 0 };
    assert_eq!(artifact.matches("\r\n").count(), expected_crlf, "the line endings changed");
}

#[test]
fn every_stored_case_is_tested() {
    for entry in std::fs::read_dir(golden("artifacts")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap().replace('-', "_");
        assert!(CASES.contains(&name.as_str()), "{name} is not in the list");
    }
}

#[test]
fn a_released_fingerprint_still_tells_an_edit_from_formatting() {
    let edits = [
        ("pressure_finished", THREAD_README, "a worker mails", "nobody mails"),
        ("pressure_finished", "threads/queue/decisions/20260302-one-cache.md", "a single", "a second"),
        ("file_markdown", "docs/0042.md", "30 days", "90 days"),
        ("file_rst", "docs/0043.rst", "day::", "week::"),
    ];
    for (name, source, from, to) in edits {
        for refresh_first in [false, true] {
            let case = open(name);
            if refresh_first {
                case.sandbox.run(&["refresh", case.path()]).exits(0);
            }
            case.sandbox.write(source, case.sandbox.read(source) + "\n\n");
            assert!(!is_stale(&case), "blank lines in {source} made {name} stale");
            case.sandbox.edit(source, from, to);
            assert!(is_stale(&case), "an edit of {source} did not make {name} stale");
        }
    }
}

#[test]
fn every_command_that_writes_says_that_it_migrated() {
    let commands: [(&str, &[&str]); 4] = [
        ("pressure_finished", &["1"]),
        ("pressure_finished", &["close", "We bought a service"]),
        ("pressure_waiting", &["answer", "Q1", "Nine thousand"]),
        ("stale", &["recheck"]),
    ];
    for (name, command) in commands {
        let ran = open(name).sandbox.run(command).exits(0);
        assert_eq!(ran.stderr.matches("must be upgraded").count(), 1, "{command:?}: {}", ran.stderr);
    }
}

#[test]
fn a_branch_that_only_migrates_passes_against_its_base() {
    for name in ["pressure_hand_edited", "rechecked", "example_more_workers", "panel_finished"] {
        let mut case = open(name);
        case.sandbox = case.sandbox.in_git();
        case.sandbox.branch("work");
        case.sandbox.run(&["refresh", case.path()]).exits(0);
        let report = case.sandbox.run(&["check", "--base", "main", "--fail-on", "never", "--json"]).exits(0).json();
        assert_eq!(report["artifacts"][0]["changes"], json!([]), "{name}");
    }
}

#[test]
fn a_stale_debate_can_be_rechecked() {
    let case = open("stale");
    case.sandbox.run(&["recheck"]).exits(0);
    assert_eq!(case.speakers.turns().len(), 1);
    assert!(!is_stale(&case));
    case.assert_turns_kept(&case.artifact());
}

#[test]
fn a_branch_that_only_adds_a_round_passes_against_its_base() {
    for name in ["pressure_finished", "pressure_hand_edited", "rechecked", "versus_finished"] {
        let mut case = open(name);
        case.sandbox = case.sandbox.in_git();
        case.sandbox.branch("work");
        case.sandbox.run(&["1", "--continue", case.path()]).exits(0);
        let report = case.sandbox.run(&["check", "--base", "main", "--fail-on", "never", "--json"]).exits(0).json();
        assert_eq!(report["checked"], 1, "{name}");
    }
}
