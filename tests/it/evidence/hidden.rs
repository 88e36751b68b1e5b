//! A running debate is out of its own speakers' reach.

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::{Speakers, tool_calls};

#[test]
fn sides_and_the_judge_cannot_look_the_debate_up() {
    let speakers = Speakers::start(|asked| {
        let is_blind = asked.turn == "judge" || asked.turn.ends_with("round 2");
        if !is_blind || !asked.tool_results.is_empty() {
            return asked.plain();
        }
        tool_calls(&[
            ("grep", json!({"pattern": "Words of|Models|maxmemory", "context": 2})),
            ("glob", json!({"pattern": "*"})),
            ("list", json!({})),
            ("read", json!({"path": "record.md"})),
        ])
    });
    let sandbox = Sandbox::new().with(&speakers);
    // The state folder holds each reply too.
    let state = sandbox.root.join("state").display().to_string();
    let sandbox = sandbox.env("DEBATE_STATE_DIR", &state);
    sandbox.run(&["2", "--format", "versus", "--judge", "--output", "record.md"]).exits(0);
    assert_has(&sandbox.read("record.md"), "Words of For (opening)");

    let mut looked = speakers.asked();
    looked.retain(|asked| !asked.tool_results.is_empty());
    assert_eq!(looked.len(), 4);
    for results in looked.iter().map(|asked| asked.tool_results.concat()) {
        assert_has(&results, "maxmemory 256mb");
        for hidden in ["Words of", "Models", "record.md", "state/"] {
            assert_lacks(&results, hidden);
        }
    }
}

#[test]
fn a_speaker_cannot_cite_the_debate_as_evidence() {
    let speakers = Speakers::start(|asked| {
        let citation = json!({"source": "record.md", "quote": "Words of Proponent, round 1."});
        if asked.turn == "Skeptic, round 1" { asked.reply(json!({"evidence": [citation]})) } else { asked.plain() }
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1", "--output", "record.md"]).exits(0);
    assert_has(&sandbox.read("record.md"), "quote not checked: the file is the record of a debate");
    assert_lacks(&sandbox.read("record.md"), "quote found");
}
