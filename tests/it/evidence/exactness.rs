//! Quotes and paths reach the artifact as their source has them.

use serde_json::{Value, json};

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::{Speakers, concern};

/// Speakers whose skeptic raises a concern that cites each (source, quote).
fn citing(citations: &[(&str, &str)]) -> Speakers {
    let mut raised = concern("The order is not checked", "minor");
    raised["evidence"] =
        citations.iter().map(|(source, quote)| json!({"source": source, "quote": quote})).collect::<Value>();
    Speakers::start(move |asked| {
        if asked.turn == "Skeptic, round 1" { asked.reply(json!({"concerns": [raised]})) } else { asked.plain() }
    })
}

/// The artifact's first line that holds `quote`.
fn line_with(sandbox: &Sandbox, quote: &str) -> String {
    let artifact = sandbox.artifact().replace('\\', "");
    artifact.lines().find(|line| line.contains(quote)).unwrap_or_else(|| panic!("no {quote} in {artifact}")).to_owned()
}

#[test]
fn altered_code_is_not_found_and_a_true_quote_shows_the_files_own_text() {
    let altered = ["n = sizeof(ptr)", "verify(order)", "6379: gateway", "blocking and idempotent"];
    let mut citations = altered.map(|quote| ("src/deep/a.py", quote)).to_vec();
    citations.push(("a.py::pay", "self._timeout_ms=5"));
    let speakers = citing(&citations);
    let sandbox = Sandbox::new().with(&speakers);
    let code =
        "n = sizeof(*ptr)\n# verify(order)\n8080: gateway\n'non-blocking and idempotent'\nself._timeout_ms = 5\n";
    sandbox.write("src/deep/a.py", code);
    sandbox.run(&["1"]).exits(0);
    for quote in altered {
        assert_has(&line_with(&sandbox, quote), "quote not found");
    }
    let found = line_with(&sandbox, "self._timeout_ms = 5");
    assert_has(&found, "src/deep/a.py#L5");
    assert_has(&found, "quote found");
}

#[test]
fn only_the_real_home_and_keys_leave_a_quote_and_check_still_finds_it_on_another_machine() {
    let sandbox = Sandbox::new().env("OPENAI_API_KEY", "hunter2hunter2");
    let home = sandbox.base.join("home").display().to_string();
    let lines = [
        "WorkingDirectory=/home/deploy/app".to_owned(),
        "export npm_config_registry_timeout_value=5".to_owned(),
        format!("CacheDirectory={home}/cache"),
        "login hunter2hunter2 --quiet".to_owned(),
    ];
    sandbox.write("app.service", lines.join("\n"));
    let speakers = citing(&lines.each_ref().map(|line| ("app.service", line.as_str())));
    let sandbox = sandbox.with(&speakers);
    sandbox.run(&["1"]).exits(0);
    for quote in [&lines[0], &lines[1], "CacheDirectory=~/cache", "login [key] --quiet"] {
        assert_has(&line_with(&sandbox, quote), "quote found");
    }
    assert_lacks(&sandbox.artifact(), &home);

    let clone = sandbox.fresh_clone();
    let ran = clone.run(&["check"]).exits(0);
    assert_lacks(&(ran.stdout + &ran.stderr), "no longer in");
    clone.edit("app.service", "/cache", "/other");
    clone.run(&["check"]).exits(0).says("no longer in");
}
