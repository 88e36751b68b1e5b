//! What a reader meets first, and what is folded.

use serde_json::json;

use super::{SHARED_FIX, crowded, outside_folds, type_status};
use crate::support::sandbox::{Sandbox, assert_has, assert_in_order, assert_lacks};
use crate::support::speakers::{Speakers, concern, ruling, streamed};

#[test]
fn blockers_come_first_and_then_the_moderators_order() {
    let sandbox = crowded();
    let artifact = sandbox.artifact();
    assert_eq!(
        artifact.lines().nth(2).unwrap(),
        "> **Revise**: 2 blockers and 1 major concern, 2 of them with a fix ready; 4 minor concerns; 1 concern resolved. \
         Next: `debate apply`"
    );
    assert_in_order(&artifact, &["### C4", "### C3", "### C1", "### C2", "### C6", "### C8", "### C5", "## Proposal"]);
    let shown = sandbox.run(&["show", "--json"]).exits(0).json();
    let first_three =
        [0, 1, 2].map(|place| &shown["concerns"][place]).map(|it| json!([it["id"], it["rank"], it["status"]]));
    assert_eq!(json!(first_three), json!([["C4", 1, "addressed"], ["C3", 2, "addressed"], ["C2", 4, "open"]]));
}

#[test]
fn settled_concerns_later_minor_ones_the_rounds_and_the_run_are_folded() {
    let visible = outside_folds(&crowded().artifact());
    for shown in ["### C1", "### C6", "### C7", SHARED_FIX, "C5 (major, resolved): The queue is too slow", "## Run"] {
        assert_has(&visible, shown);
    }
    for folded in ["### C8", "### C5", "### Round 1", "Words of Skeptic", "**Evidence**", "**Tokens**"] {
        assert_lacks(&visible, folded);
    }
}

#[test]
fn a_fix_is_written_out_once_and_read_back_for_each_concern() {
    let sandbox = crowded();
    let artifact = sandbox.artifact();
    assert_eq!(artifact.matches(SHARED_FIX).count(), 1);
    assert_in_order(&artifact, &["### C4", SHARED_FIX, "### C3", "- **Fix**: Same as **C4**.", "### C1"]);
    let shown = sandbox.run(&["show", "--json"]).exits(0).json();
    assert_eq!([&shown["concerns"][0]["changes"], &shown["concerns"][1]["changes"]], [&json!([SHARED_FIX]); 2]);
    assert_has(shown["summary"].as_str().unwrap(), "1 change to adopt (for 2 blockers)");
    sandbox.run(&["show"]).exits(0).says(&format!("Fix: {SHARED_FIX}")).says("Fix: Same as C4.");
}

#[test]
fn a_fix_that_was_turned_down_moves_into_the_history() {
    let speakers = Speakers::start(|asked| {
        asked.reply(match asked.turn.as_str() {
            "Skeptic, round 1" => {
                json!({"concerns": [concern("It drops mail", "blocker"), concern("It is slow", "major")]})
            }
            "Proponent (refined), round 1" => json!({"changes": [{"concerns": ["C1", "C2"], "change": "Add memory."}]}),
            "Skeptic, round 2" => json!({"rulings": [ruling("C1", "open"), ruling("C2", "open")]}),
            "Proponent (refined), round 2" => json!({"changes": [{"concerns": ["C1"], "change": "Same as C2."}]}),
            _ => json!({}),
        })
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["2"]).exits(0);
    let artifact = sandbox.artifact();
    assert_eq!(artifact.matches("Add memory.").count(), 1);
    assert_lacks(&outside_folds(&artifact), "Add memory.");
    let concerns = &sandbox.run(&["show", "--json"]).exits(0).json()["concerns"];
    assert_eq!(concerns[0]["changes"], json!(["Same as C2."]), "a model's words are never a reference");
    assert_eq!(concerns[1]["history"][1]["reason"], "Add memory.");
}

#[test]
fn an_amended_fix_takes_the_place_of_the_earlier_one_and_an_added_fix_does_not() {
    let speakers = Speakers::start(|asked| {
        asked.reply(match asked.turn.as_str() {
            "Skeptic, round 1" => {
                json!({"concerns": [concern("It drops mail", "blocker"), concern("It is slow", "major")]})
            }
            "Proponent (refined), round 1" => json!({"changes": [{"concerns": ["C1", "C2"], "change": "Add memory."}]}),
            "Skeptic, round 2" => json!({"concerns": [concern("It has no owner", "minor")]}),
            "Proponent (refined), round 2" => json!({"changes": [
                {"concerns": ["C1", "C2"], "change": "Add an alert.", "replaces": []},
                {"concerns": ["C1"], "change": "Add a server.", "replaces": ["C1"]},
            ]}),
            _ => json!({}),
        })
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["2"]).exits(0);
    let concerns = &sandbox.run(&["show", "--json"]).exits(0).json()["concerns"];
    assert_eq!(concerns[0]["changes"], json!(["Add an alert.", "Add a server."]));
    assert_eq!(concerns[0]["history"][1]["reason"], "Add memory.");
    assert_eq!(concerns[1]["changes"], json!(["Add memory.", "Add an alert."]));
}

#[test]
fn the_check_says_once_how_to_clear_several_concerns() {
    let sandbox = crowded();
    let check = sandbox.run(&["check"]).exits(1);
    assert_eq!(check.stdout.matches(": error: ").count(), 2);
    assert_eq!(check.stdout.matches("  next: ").count(), 1);
}

#[test]
fn a_fix_that_a_recheck_agrees_to_is_beside_its_concern() {
    let speakers = Speakers::start(|asked| {
        asked.reply(match asked.turn.as_str() {
            "Skeptic, round 1" => json!({"concerns": [concern("It drops mail", "blocker")]}),
            "Proponent (refined), round 1" => json!({"changes": [{"concerns": ["C1"], "change": "Add a server."}]}),
            "moderator" if asked.wants("priority") => json!({"rulings": [ruling("C1", "open")]}),
            "moderator" if asked.wants("rulings") => json!({"rulings": [ruling("C1", "addressed")]}),
            _ => json!({}),
        })
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    sandbox.run(&["recheck"]).exits(0).says("Add a server.");
    assert_in_order(
        &outside_folds(&sandbox.artifact()),
        &["### C1", "fix proposed", "- **Fix**: Add a server.", "## Proposal"],
    );
}

#[test]
fn code_in_prose_and_in_quotes_is_kept() {
    let speakers = Speakers::start(|asked| {
        let evidence = json!([{"source": "glob.sh", "quote": r"cp `ls *_a[0]*` \tmp"}]);
        let fields = if asked.wants("evidence") { json!({"evidence": evidence}) } else { json!({}) };
        streamed(&asked.reply_text(r"Run cp src/*.c lib/*.h, then a[i](x) on ^\d+\.\d+$ too.", fields))
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write("glob.sh", "cp `ls *_a[0]*` \\tmp\n");
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.artifact(), r"``cp `ls *_a[0]*` \tmp`` (quote found)");
    sandbox
        .run(&["show", "--html", "-"])
        .exits(0)
        .says(r"cp src&#x2f;*.c lib&#x2f;*.h, then a[i](x) on ^\d+\.\d+$ too.");
}

#[test]
fn a_mark_folds_its_concern_and_reopening_unfolds_it() {
    let sandbox = crowded();
    type_status(&sandbox, "C2", "accepted: support copes");
    sandbox.run(&["refresh"]).exits(0);
    let visible = outside_folds(&sandbox.artifact());
    assert_lacks(&visible, "### C2");
    assert_has(&visible, "- **C2**: A retry mails twice (risk accepted)");
    type_status(&sandbox, "C2", "open");
    sandbox.run(&["refresh"]).exits(0);
    assert_has(&outside_folds(&sandbox.artifact()), "### C2");
    assert_lacks(&sandbox.artifact(), "Author's Notes");
}

#[test]
fn advice_not_to_go_ahead_is_at_the_top() {
    let speakers = Speakers::start(|asked| {
        asked.reply(if asked.wants("instead") { json!({"instead": "Buy a service."}) } else { json!({}) })
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    assert_in_order(&sandbox.artifact(), &["not to go ahead. Instead: Buy a service.", "## Proposal"]);
    assert_eq!(sandbox.run(&["show", "--json"]).exits(0).json()["instead"], "Buy a service.");
}
