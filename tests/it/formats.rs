//! Versus, panel, red team, fact check, judge, presets and `auto`, on the requests really sent.

use std::sync::Barrier;

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::{Asked, Speakers, concern, streamed};

const VERDICT_SECTIONS: [&str; 7] = [
    "Resolution",
    "Strongest Case per Side",
    "Cruxes",
    "Concessions and Weak Points",
    "What Would Resolve It",
    "Verdict",
    "Caveats",
];

#[test]
fn sides_speak_at_once_and_see_only_earlier_rounds() {
    // Neither side is answered until both have asked, so calls made one after another would hang.
    let both = Barrier::new(2);
    let speakers = Speakers::start(move |asked| {
        if asked.turn.contains("round") {
            both.wait();
        }
        asked.plain()
    });
    let sandbox = Sandbox::new().with(&speakers).env("DEBATE_TIMEOUT", "20");
    sandbox.run(&["3", "--format", "versus"]).exits(0).says("**Verdict: pro**: For wins, with low confidence");
    let against = speakers.request("Against (rebuttal), round 2").prompt;
    assert_has(&against, "## Round 1: For (opening)\n\nWords of For (opening), round 1.");
    assert_has(&against, "## Round 1: Against (opening)");
    assert_has(&against, "- Against (YOUR SIDE): the resolution fails");
    assert_lacks(&against, "Words of For (rebuttal)");
    assert_lacks(&speakers.request("For (closing), round 3").prompt, "Words of Against (closing)");
    VERDICT_SECTIONS.iter().for_each(|title| assert_has(&sandbox.artifact(), &format!("\n## {title}\n")));
}

#[test]
fn a_side_that_resumes_is_still_blind_to_its_round() {
    let broken =
        Speakers::start(|asked| if asked.turn.starts_with("Against") { streamed("junk") } else { asked.plain() });
    let sandbox = Sandbox::new().with(&broken);
    sandbox.run(&["1", "--format", "versus"]).exits(4);
    assert_has(&sandbox.artifact(), "Words of For (opening)");
    let speakers = Speakers::agreeable();
    let sandbox = sandbox.fresh_clone().with(&speakers);
    sandbox.run(&["1", "--format", "versus"]).exits(0);
    assert_eq!(speakers.turns(), ["Against (opening), round 1", "moderator"]);
    assert_lacks(&speakers.asked()[0].prompt, "Words of For");
    sandbox.run(&["1", "--format", "versus"]).exits(0).says("2 rounds");
    assert_eq!(sandbox.artifact().matches("\n## Verdict\n").count(), 1);
}

#[test]
fn sequential_lets_against_rebut() {
    let speakers = Speakers::agreeable();
    Sandbox::new().with(&speakers).run(&["1", "--sequential"]).exits(0);
    assert_has(&speakers.request("Against (opening), round 1").prompt, "Words of For (opening), round 1.");
}

#[test]
fn an_ambiguous_topic_is_asked_about_and_framed_again() {
    let speakers = Speakers::start(|asked| match (asked.wants("title"), asked.wants("question")) {
        (true, true) => asked.reply(json!({"question": "Which API?"})),
        (true, false) => asked.reply(json!({"title": "The billing API should move to gRPC"})),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::empty().with(&speakers);
    let args = ["1", "--format", "versus", "--proposal", "gRPC?"];
    sandbox.run(&args).exits(3).says("Which API?");
    sandbox.run(&["answer", "Q1", "Billing"]).exits(0);
    sandbox.run(&args).exits(0).says("## Resolution\n\nThe billing API should move to gRPC");
    assert_has(&speakers.asked()[1].prompt, "Answer: Billing");
}

#[test]
fn a_judge_who_favours_the_first_side_yields_a_draw() {
    let both = Barrier::new(2);
    let speakers = Speakers::start(move |asked| match asked.turn.as_str() {
        "judge" => (both.wait(), asked.reply(json!({"winner": "A"}))).1,
        turn if turn.starts_with("For") => streamed(&asked.reply_text("Yes, and AGAINST errs.", json!({}))),
        turn if turn.starts_with("Against") => streamed(&asked.reply_text("No.", json!({}))),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers).env("DEBATE_TIMEOUT", "20");
    sandbox.run(&["1", "--format", "versus", "--judge"]).exits(0).says("**Verdict: draw**").says("balanced");
    let mut judged: Vec<String> =
        speakers.asked().into_iter().filter(|asked| asked.turn == "judge").map(|asked| asked.prompt).collect();
    judged.sort_by_key(|prompt| prompt.find("Yes, and"));
    assert_has(&judged[0], "## Round 1: Side A\n\nYes, and Side B errs.");
    assert_has(&judged[1], "## Round 1: Side A\n\nNo.");
    assert_has(&judged[1], "## Round 1: Side B\n\nYes, and Side A errs.");
    for hidden in ["(opening)", "scripted", "compatible"] {
        judged.iter().for_each(|prompt| assert_lacks(prompt, hidden));
    }
    assert_has(&sandbox.artifact(), "Rubric, from 1 (poor) to 5 (strong)");
}

#[test]
fn a_judge_who_agrees_with_itself_binds_the_verdict() {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "judge" => asked
            .reply(json!({"winner": if asked.prompt.contains("Side A: the resolution fails") { "A" } else { "B" }})),
        _ => asked.plain(),
    });
    Sandbox::new().with(&speakers).run(&["1", "--format", "versus", "--judge"]).exits(0).says("**Verdict: con**");
    assert_eq!(speakers.request("moderator").schema["properties"]["winner"]["enum"], json!(["con"]));
}

#[test]
fn a_judge_who_agrees_with_itself_rules_out_the_other_sides_of_a_panel() {
    // The middle side is B in both orders.
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "judge" => asked.reply(json!({"winner": "B"})),
        _ => asked.plain(),
    });
    let args = ["1", "--side", "Build", "--side", "Buy", "--side", "Adopt", "--judge", "--json"];
    assert_eq!(Sandbox::new().with(&speakers).run(&args).exits(0).json()["outcome"], "Buy");
    let allowed = speakers.request("moderator").schema["properties"]["winner"]["enum"].to_string();
    for other in ["Build", "Adopt", "draw", "hybrid", "sequence"] {
        assert_lacks(&allowed, other);
    }
}

#[test]
fn a_verdict_between_swapped_default_sides_names_the_winner() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    let ran = sandbox.run(&["1", "--side", "Against", "--side", "For"]).exits(0).says("**Verdict: Against**");
    assert_lacks(&ran.stdout, "Verdict: pro");
}

#[test]
fn a_panel_takes_named_or_framed_sides_and_may_end_in_a_hybrid() {
    let speakers = Speakers::start(|asked| {
        asked.reply(if asked.wants("cruxes") { json!({"winner": "hybrid"}) } else { json!({}) })
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox
        .run(&["1", "--side", "Build", "--side", "Buy: pay a vendor", "--side", "Adopt"])
        .exits(0)
        .says("**Verdict: hybrid**");
    assert_has(&speakers.request("For Adopt (opening), round 1").prompt, "- Buy: pay a vendor");
    assert_has(&sandbox.artifact(), "**Can be reconciled**");
    sandbox.run(&["1", "--format", "panel", "--new"]).exits(0);
    assert_eq!(speakers.turns().iter().filter(|turn| turn.starts_with("For Scripted name")).count(), 3);
    sandbox.run(&["--format", "panel", "--new", "--side", "One", "--side", "Two"]).exits(2).says("three to eight");
}

#[test]
fn a_red_team_fills_the_ledger() {
    let speakers = Speakers::start(|asked| match asked.turn.strip_prefix("Adversary, ") {
        Some(round) => asked.reply(json!({"concerns": [concern(&format!("Attack of {round}"), "blocker")]})),
        None => asked.plain(),
    });
    Sandbox::new()
        .with(&speakers)
        .run(&["2", "--format", "red-team"])
        .exits(0)
        .says("**Rework**: 2 blockers, with no fix ready");
    assert_eq!(speakers.turns(), ["moderator", "Adversary, round 1", "Adversary, round 2", "moderator"]);
    assert_has(&speakers.request("Adversary, round 2").prompt, "Attack of round 1");
}

fn verifier(asked: &Asked) -> crate::support::server::Answer {
    let claim = |text: &str, finding: &str, quote: &str| json!({"claim": text, "finding": finding, "reason": "Seen.", "evidence": [{"source": "cache.conf", "quote": quote}]});
    match asked.turn.as_str() {
        "verifier" => asked.reply(json!({"claims": [
            claim("The cache holds 256 MB", "Supported", "maxmemory 256mb"),
            claim("The cache is durable", "Supported", "appendonly yes"),
            claim("Nothing is evicted", "Disputed", "maxmemory-policy allkeys-lru"),
        ]})),
        _ if asked.wants("discounted") => {
            asked.reply(json!({"discounted": [{"claim": "F3", "effect": "So no loss is not shown."}]}))
        }
        _ => asked.plain(),
    }
}

#[test]
fn supported_needs_a_found_quote_and_flagged_claims_are_discounted_by_name() {
    for format in ["pressure", "versus", "panel", "red-team"] {
        let sandbox = Sandbox::new().with(&Speakers::start(verifier));
        sandbox.run(&["1", "--format", format, "--fact-check", "--judge"]).exits(0);
        let artifact = sandbox.artifact();
        assert_has(&artifact, "- **F1 (Supported)**: The cache holds 256 MB");
        assert_has(&artifact, "- **F2 (Unverifiable)**: The cache is durable");
        assert_has(&artifact, "- F3 (Disputed): So no loss is not shown.");
        assert_has(&artifact, "- F2 (Unverifiable): Give no weight");
        assert_has(&artifact, "\n## Judge\n");
    }
}

#[test]
fn presets_fill_in_what_is_not_said() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    let turns = |args: &[&str]| -> Vec<String> {
        let plan = sandbox.run(&[args, &["--dry-run", "--json"]].concat()).exits(0).json();
        plan["turns"].as_array().unwrap().iter().map(|turn| turn["id"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(turns(&["--preset", "quick"]), ["framing", "r1-side-1", "r1-side-2", "r1-verdict"]);
    let deep = turns(&["--preset", "deep", "--format", "red-team", "--no-specialists"]);
    assert_eq!(
        deep,
        ["framing", "r1-adversary", "r2-adversary", "r3-adversary", "r3-fact-check", "r3-judge", "r3-synthesis"]
    );
}

#[test]
fn auto_stops_when_a_round_brings_nothing_new_or_at_four() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    sandbox.run(&["auto"]).exits(0).on_stderr("Stopped after round 2: it brought no new concern or evidence.");
    assert_has(&sandbox.artifact(), "Stopped after round 2");
    let tireless = Speakers::start(|asked| match asked.turn.starts_with("Skeptic") {
        true => asked.reply(json!({"concerns": [concern(&asked.turn, "minor")]})),
        false => asked.plain(),
    });
    Sandbox::new()
        .with(&tireless)
        .run(&["auto"])
        .exits(0)
        .on_stderr("Stopped after round 4: `auto` runs four rounds at most.");
}
