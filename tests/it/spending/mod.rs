//! Models per role, the dry run, limits, and contexts that are too small.

mod billing;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::json;

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::server::Answer;
use crate::support::speakers::{Speakers, streamed, typical};

const PRICES: &str = "[models.compatible]\nprice = { input = 1, output = 1 }\nmax_output_tokens = 500\n";

#[test]
fn a_role_can_have_its_own_model() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["2", "--model", "skeptic=compatible:strong"]).exits(0).on_stderr("skeptic: compatible:strong");
    speakers
        .asked()
        .iter()
        .for_each(|asked| assert_eq!(asked.body["model"] == "strong", asked.turn.starts_with("Skeptic")));
    assert_has(&sandbox.artifact(), "compatible:strong as skeptic (rounds 1 to 2)");
}

#[test]
fn a_dry_run_calls_and_writes_nothing() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["3", "--dry-run"]).exits(0).says("14 turns").says("Cost: unknown");
    let priced = sandbox.run(&["3", "--dry-run", "--json", "--model", "anthropic"]).exits(0).json();
    assert!(priced["cost"].as_f64().unwrap() > 0.0);
    assert_eq!(priced["turns"][13]["wave"], 11);
    assert!(speakers.asked().is_empty() && sandbox.artifacts().is_empty());
}

#[test]
fn a_limit_stops_the_debate_and_a_higher_one_resumes_it() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write(
        "../home/.config/debate/models.toml",
        format!("\u{feff}{PRICES}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    sandbox.run(&["2", "--max-tokens", "10"]).exits(4).says("higher --max-tokens");
    assert!(speakers.asked().is_empty());
    sandbox.run(&["2", "--max-cost", "0.008"]).exits(4).says("higher --max-cost");
    let paid = speakers.asked().len();
    assert!((1..8).contains(&paid) && paid as f64 * 0.0011 <= 0.008, "{paid}");
    assert_has(&sandbox.artifact(), "**Unfinished**");
    sandbox.run(&["2", "--max-cost", "0.008"]).exits(4);
    assert_eq!(speakers.asked().len(), paid);
    sandbox.run(&["2", "--max-cost", "1"]).exits(0);
    assert_eq!(speakers.asked().len(), 8);
    assert_has(&sandbox.artifact(), "**Cost**: $0.0088");
}

#[test]
fn a_cost_limit_refuses_an_unknown_price() {
    let speakers = Speakers::agreeable();
    Sandbox::new().with(&speakers).run(&["--max-cost", "5"]).exits(2).says("price of compatible:scripted is unknown");
    assert!(speakers.asked().is_empty());
}

#[test]
fn a_limit_well_above_the_estimate_is_enough_for_a_wave_of_specialists() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    let prices = "[models.compatible]\nprice = { input = 2, output = 10 }\nmax_output_tokens = 64_000\n";
    sandbox.write("../home/.config/debate/models.toml", prices);
    let args = ["1", "--specialist", "architect", "--specialist", "cost-analyst"];
    sandbox.run(&[&args[..], &["--max-cost", "0.20"]].concat()).exits(0);
    for asked in speakers.asked() {
        let cap = asked.body["max_tokens"].as_u64().unwrap();
        assert!((10_000..20_000).contains(&cap), "at $10 a million, a reply of {cap} tokens");
    }
}

#[test]
fn failed_turns_count_towards_the_limit_and_the_total_across_runs() {
    for failing_turn in ["title", "concerns"] {
        let is_fixed = Arc::new(AtomicBool::new(false));
        let fixed = is_fixed.clone();
        let speakers = Speakers::start(move |asked| {
            if asked.wants(failing_turn) && !fixed.load(SeqCst) { streamed("No record.") } else { asked.plain() }
        });
        let sandbox = Sandbox::new().with(&speakers);
        let runs: Vec<_> = (0..10).map(|_| sandbox.run(&["1", "--max-tokens", "30000"]).exits(4)).collect();
        assert_has(&runs[9].stderr, "higher --max-tokens");
        assert!(speakers.asked().len() * 1_100 <= 30_000);

        is_fixed.store(true, SeqCst);
        let done = sandbox.run(&["1", "--json"]).exits(0).json();
        assert_eq!(done["tokens"], speakers.asked().len() * 1_100);
        assert_has(&sandbox.artifact(), &format!("in {} calls", speakers.asked().len()));
    }
}

#[test]
fn a_limit_does_not_stop_a_relayed_debate_and_that_is_said() {
    let sandbox = Sandbox::new();
    sandbox.write("debate.toml", "max_cost = 0.5\nmax_tokens = 10\n");
    assert_has(&sandbox.run(&["--model", "relay"]).exits(3).stderr, "Relayed turns are not counted");
}

fn overflow() -> Answer {
    let message = "This model's maximum context length is 4096 tokens. However, your messages resulted in 5000 tokens.";
    Answer::json(400, &json!({"error": {"message": message, "code": "context_length_exceeded"}}))
}

#[test]
fn old_rounds_give_way_to_the_ledger() {
    let speakers = Speakers::start(|asked| {
        if asked.prompt.matches("Words of").count() > 6 { overflow() } else { asked.reply(typical(asked)) }
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["3"]).exits(0).on_stderr("gave way to the ledger");
    let last = speakers.request("moderator").prompt;
    assert_lacks(&last, "Words of Skeptic, round 1");
    ["The cache can drop queued receipts", "allkeys-lru\" (quote found)", "Key each mail"]
        .iter()
        .for_each(|text| assert_has(&last, text));
    assert_has(&sandbox.artifact(), "rounds up to 1 gave way to the ledger");
}

#[test]
fn a_brief_that_does_not_fit_is_refused_with_both_sizes() {
    Sandbox::new().with(&Speakers::start(|_| overflow())).run(&[]).exits(4).says("5000 tokens").says("4096 tokens");
}
