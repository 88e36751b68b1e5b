//! Real Prettier and markdownlint, from `scripts/ensure-formatters`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::shown;
use crate::support::sandbox::{PROPOSAL, Ran, Sandbox, THREAD_README, assert_lacks};
use crate::support::speakers::{Asked, Speakers, concern, streamed, typical};

/// One line with everything that a formatter escapes, wraps, links or swaps.
const AWKWARD: &str = "Use *_id and __init__ in `a  |  b`, 2 * 3 < 7 > 1 - see https://e.test/a_b?c=1&d=2 or ops@e.test \
    and @kim, $5 to $6, [x](y) <b>z</b> ~ C:\\dir #1 + \"naïve\" 通知を分離する。1. Then Answer: no, Status: open!";
const PROSE: &str = "* one\n* two\n    * nested\n\n3) third\n4) fourth\n\n|a|b|\n|-|-:|\n|`x`|東京|\n\n> quoted\n\n\
    ```js\n$ f( {a:'b'} )\n\t# tab  \n```";

/// Every free text of a record made awkward.
fn awkward(schema: &Value, name: &str) -> Value {
    match schema["type"].as_str() {
        Some("array") if name == "evidence" => json!([
            concern("", "")["evidence"][0], {"source": "the_docs [v2]", "quote": format!("{AWKWARD} Nobody wrote this.")},
        ]),
        None if name == "question" => Value::Null,
        _ if schema.get("enum").is_some() => schema["enum"][0].clone(),
        Some("object") => {
            let fields = schema["properties"].as_object().unwrap().iter();
            fields.map(|(name, field)| (name.clone(), awkward(field, name))).collect()
        }
        Some("array") if ["sides", "specialists"].contains(&name) => json!([]),
        Some("array") => json!([awkward(&schema["items"], name), awkward(&schema["items"], name)]),
        Some("boolean") => true.into(),
        Some("string") if name == "refined_proposal" => format!("{AWKWARD}\n\n{PROSE}").into(),
        Some("string") => AWKWARD.into(),
        _ => Value::Null,
    }
}

fn speak(asked: &Asked) -> String {
    let mut record = awkward(&asked.schema, "");
    if asked.wants("question") && asked.turn.contains("round 1") {
        record["question"] = AWKWARD.into();
    }
    if asked.turn == "Skeptic, round 1" {
        record["concerns"].as_array_mut().unwrap().extend(typical(asked)["concerns"].as_array().unwrap().clone());
    }
    asked.reply_text(&format!("{AWKWARD}\n\n{PROSE}"), record)
}

fn format(sandbox: &Sandbox, command: &[&str]) {
    let tools = PathBuf::from(std::env::var("DEBATE_TEST_FORMATTERS").expect("run this through scripts/test"));
    let files = sandbox.artifacts().into_iter().chain([THREAD_README.into()]);
    let ran = Ran::from(
        sandbox.program(tools.join(command[0])).env("PATH", &tools).args(&command[1..]).args(files).output().unwrap(),
    );
    // markdownlint exits 1 for what it cannot fix, such as long lines.
    assert!(ran.code == Some(0) || ran.stderr.contains("MD013"), "{}", ran.stderr);
}

/// What the outcome rests on. A formatter may change the spelling of the rest.
fn substance(sandbox: &Sandbox, path: &str) -> Value {
    let debate = sandbox.run(&["show", "--json", path]).exits(0).json();
    let marks =
        |concern: &Value| concern["evidence"].as_array().unwrap().iter().map(|e| e["mark"].clone()).collect::<Value>();
    let brief =
        |c: &Value| json!([c["id"], c["status"], c["severity"], c["history"].as_array().unwrap().len(), marks(c)]);
    let concerns: Value = debate["concerns"].as_array().unwrap().iter().map(brief).collect();
    json!([debate["outcome"], concerns, debate["questions"].as_array().unwrap().len()])
}

fn survives(commands: &[&[&str]]) {
    let plain = Sandbox::new().with(&Speakers::start(|asked| streamed(&speak(asked))));
    plain.write(THREAD_README, format!("{PROPOSAL}\n{AWKWARD}\n\n{PROSE}\n"));
    let typed = format!("{AWKWARD}\n{PROSE}");
    let formats: [&[&str]; 4] = [
        &["--format", "pressure"],
        &["--format", "red-team", "--proposal", &typed, "--thread", "queue"],
        &["--format", "versus"],
        &["--side", "Queue", "--side", "In-line_", "--side", "C++ & cron"],
    ];
    let debate = |sandbox: &Sandbox, format: &[&str]| {
        sandbox.run(&[&["1", "--judge", "--fact-check", "--no-questions"], format].concat()).exits(0)
    };
    formats.iter().for_each(|format| drop(debate(&plain, format)));
    let formatted = plain.fresh_clone();
    commands.iter().for_each(|command| format(&formatted, command));
    for (path, format) in plain.artifacts().iter().zip(formats) {
        assert_ne!(formatted.read(path), plain.read(path));
        assert_eq!(substance(&formatted, path), substance(&plain, path));
        // A proposal that looked stale would stop the run.
        debate(&formatted, format).on_stderr("Adding 1 round");
        debate(&plain, format);
        assert_eq!(substance(&formatted, path), substance(&plain, path));
        ["Author's Notes", "by a person", "proposal changed"]
            .iter()
            .for_each(|text| assert_lacks(&formatted.read(path), text));
    }
    assert_eq!(shown(&formatted)["rounds"], shown(&plain)["rounds"]);
}

#[test]
#[ignore = "needs Prettier"]
fn prettier_changes_nothing_that_counts() {
    survives(&[&["prettier", "--write"]]);
}

#[test]
#[ignore = "needs Prettier"]
fn wrapping_changes_nothing_that_counts() {
    survives(&[&["prettier", "--write", "--prose-wrap", "always"]]);
    survives(&[&["prettier", "--write", "--prose-wrap", "always", "--print-width", "20"]]);
}

#[test]
#[ignore = "needs Prettier"]
fn unwrapping_changes_nothing_that_counts() {
    survives(&[&["prettier", "--write", "--prose-wrap", "never"]]);
}

#[test]
#[ignore = "needs markdownlint"]
fn markdownlint_changes_nothing_that_counts() {
    survives(&[&["markdownlint", "--fix"]]);
}
