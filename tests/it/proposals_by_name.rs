//! Proposals named by arguments, `debate review` and `debate list`, in a repository with no threads.

use serde_json::{Value, json};

use crate::support::sandbox::{CACHE_CONF, Sandbox, assert_has, assert_in_order, assert_lacks};
use crate::support::server::{Answer, Server};
use crate::support::speakers::{Asked, Speakers, concern};

const PLAN: &str = "# Queue the receipts\n\nCheckout puts receipts on a queue in the cache server.\n";
const ARTIFACT: &str = "docs/x.debate.md";

/// Only a review has both a title and concerns in its record. A recheck has rulings too.
fn is_review(asked: &Asked) -> bool {
    asked.wants("title") && asked.wants("concerns") && !asked.wants("rulings")
}

fn findings(asked: &Asked) -> Value {
    if !is_review(asked) {
        return json!({});
    }
    json!({"concerns": [concern("The cache can drop receipts", "blocker"), concern("A retry mails twice", "major")]})
}

fn repository() -> (Sandbox, Speakers) {
    let speakers = Speakers::start(|asked| asked.reply(findings(asked)));
    let sandbox = Sandbox::empty().with(&speakers);
    sandbox.write("docs/x.md", PLAN);
    sandbox.write("cache.conf", CACHE_CONF);
    (sandbox.in_git(), speakers)
}

fn listed(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run(&["list", "--json"]).exits(0).json().as_array().unwrap().clone()
}

#[test]
fn review_debate_show_and_check_work_in_that_order_on_one_file() {
    let (sandbox, speakers) = repository();
    let reviewed = sandbox.run(&["review", "docs/x.md"]).exits(0).on_stderr("`debate docs/x.md`");
    assert_in_order(&reviewed.stdout, &["The cache can drop receipts", "A retry mails twice", ARTIFACT]);
    assert_eq!(speakers.turns().len(), 1);

    let debated =
        sandbox.run(&["docs/x.md"]).exits(0).on_stderr("(turn 1 of ").on_stderr("`debate apply docs/x.debate.md`");
    assert_has(&debated.stderr, "Estimated cost: unknown");
    assert_has(&speakers.request("Proponent, round 1").prompt, "The cache can drop receipts");
    assert_has(&sandbox.read(ARTIFACT), "Round 2");
    for args in [&["show"][..], &["show", "docs/x.md"], &["show", ARTIFACT]] {
        sandbox.run(args).exits(0).says("The cache can drop receipts");
    }
    sandbox.run(&["check"]).exits(1).says("C1");
    assert_eq!(listed(&sandbox).len(), 1);
}

#[test]
fn a_second_review_keeps_the_ledger_and_makes_the_debate_current() {
    let (sandbox, speakers) = repository();
    sandbox.run(&["review", "docs/x.md"]).exits(0).on_stderr("C1 (blocker) The cache can drop receipts");
    sandbox.edit("docs/x.md", "the cache server", "its own server");
    let [entry] = &listed(&sandbox)[..] else { panic!() };
    assert_eq!((&entry["artifact"], &entry["outcome"]), (&json!("./docs/x.debate.md"), &json!("rework")));
    assert_eq!((&entry["title"], &entry["stale"]), (&json!("Scripted title"), &json!(true)));
    sandbox.run(&["list"]).exits(0).says("(stale)");

    let estimate = sandbox.run(&["recheck", "--dry-run", "--json"]).exits(0).json();
    assert_eq!((estimate["turns"].as_array().unwrap().len(), speakers.turns().len()), (1, 1));
    sandbox.run(&["review", "docs/x.md"]).exits(0);
    assert!(speakers.asked()[1].wants("rulings"));
    assert_has(&sandbox.read(ARTIFACT), "C2: A retry mails twice");
    assert_eq!(listed(&sandbox)[0]["stale"], false);
}

#[test]
fn a_review_is_relayed_and_outlives_a_cancelled_framing() {
    let (sandbox, _) = repository();
    let answer = |waiting: Value| {
        let turn = &waiting["pending"][0];
        let asked = Asked::from_prompt(&sandbox.read(turn["prompt_file"].as_str().unwrap()));
        sandbox.run_with_input(&["reply", turn["id"].as_str().unwrap(), "--json"], &asked.text(findings(&asked)))
    };
    let relayed = |args: &[&str]| sandbox.run(&[args, &["--model", "relay", "--json"]].concat()).exits(3).json();
    assert_eq!(answer(relayed(&["review", "docs/x.md"])).exits(0).json()["outcome"], "rework");
    let review = sandbox.read(ARTIFACT);

    let framed = answer(relayed(&["docs/x.md"])).exits(3).json();
    assert!(framed["confirm"]["calls"].as_u64().unwrap() >= 5);
    sandbox.run(&["reply", framed["confirm"]["id"].as_str().unwrap(), "no"]).exits(0);
    assert_eq!(sandbox.read(ARTIFACT), review);
}

#[test]
fn a_typed_proposal_is_printed_and_saved_later_with_no_call() {
    let (sandbox, speakers) = repository();
    sandbox.run(&["review", "should we use gRPC?"]).exits(0).says("# Debate: ").on_stderr("Not saved");
    assert!(listed(&sandbox).is_empty());
    sandbox.run(&["review", "should we use gRPC?", "--output", "grpc.md"]).exits(0);
    assert_has(&sandbox.read("grpc.md"), "The cache can drop receipts");
    assert_eq!(speakers.turns().len(), 1);
}

#[test]
fn a_file_is_extended_in_place_and_debated_anew_beside_it() {
    let (sandbox, _) = repository();
    sandbox.run(&["1", "docs/x.md"]).exits(0).says(ARTIFACT);
    sandbox.run(&["docs/x.md", "1"]).exits(0).on_stderr("Adding 1 round");
    sandbox.edit("docs/x.md", "the cache server", "its own server");
    sandbox.run(&["1", "docs/x.md"]).exits(2).says("has changed");
    sandbox.run(&["1", "--continue", "docs/x.md"]).exits(0);
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.read(ARTIFACT), "Round 4");
    sandbox.run(&["1", "docs/x.md", "--new"]).exits(0).says("docs/x-2.debate.md");
    sandbox.run(&["show"]).exits(2).says("there are 2 debates");
    assert_eq!(sandbox.run(&["show", "docs/x.md", "--json"]).exits(0).json()["artifact"], "./docs/x-2.debate.md");
}

#[test]
fn a_folder_is_one_proposal_and_a_bare_command_inside_takes_it() {
    let (sandbox, speakers) = repository();
    let folder = "openspec/changes/queue";
    sandbox.write(&format!("{folder}/proposal.md"), PLAN);
    sandbox.write(&format!("{folder}/design.md"), "# Design\n\nOne worker drains the queue.\n");
    sandbox.run(&["brief", folder]).exits(0).says("One worker drains");
    sandbox.run(&["-C", folder, "review"]).exits(0).says("openspec/changes/queue/debate-");
    assert_has(&speakers.asked()[0].prompt, "One worker drains");
    sandbox.run(&["review", "docs/x.md"]).exits(0);
    for args in [&["-C", folder, "show", "--json"][..], &["show", &format!("{folder}/design.md"), "--json"]] {
        assert_has(sandbox.run(args).exits(0).json()["artifact"].as_str().unwrap(), folder);
    }
}

#[test]
fn a_debate_follows_its_proposal_to_another_folder() {
    let (sandbox, _) = repository();
    sandbox.run(&["1", "docs/x.md"]).exits(0);
    sandbox.commit();
    sandbox.git(&["mv", "docs", "design"]);
    assert_eq!(listed(&sandbox)[0]["stale"], false);
    sandbox.run(&["1", "design/x.md"]).exits(0).on_stderr("Adding 1 round to ./design/x.debate.md");
}

#[test]
fn a_mistake_is_never_debated() {
    let (sandbox, speakers) = repository();
    sandbox.run(&["chekc"]).exits(2).says("`debate check`");
    sandbox.run(&["review", "docs/xx.md"]).exits(2).says("Did you mean docs/x.md");
    sandbox.run(&["101", "docs/x.md"]).exits(2).says("from 1 to 100");
    sandbox.run(&["docs/x.md", "--file", "docs/x.md"]).exits(2).says("named twice");
    sandbox.run(&["0", "docs/x.md"]).exits(2).says("nobody has spoken");
    sandbox.run(&["show", "docs/x.md"]).exits(2).says("`debate review docs/x.md`");
    assert!(speakers.turns().is_empty());
}

#[test]
fn two_rounds_that_raise_no_concern_take_five_calls() {
    let (sandbox, speakers) = repository();
    sandbox.run(&["2", "docs/x.md", "--no-specialists"]).exits(0).on_stderr("(turn 7 of 7)");
    assert_eq!(
        speakers.turns(),
        ["moderator", "Proponent, round 1", "Skeptic, round 1", "Skeptic, round 2", "moderator"]
    );
    assert_eq!(sandbox.read(ARTIFACT).matches("no call was made").count(), 3);
}

#[test]
fn a_page_is_fetched_and_kept_in_the_artifact() {
    let (sandbox, speakers) = repository();
    let page = Server::start(|_| Answer::json(200, &json!({"plan": "Queue the receipts in the cache server."})));
    sandbox.run(&["review", &format!("{}/plan", page.url()), "--output", "page.md"]).exits(0);
    assert_has(&speakers.asked()[0].prompt, "Queue the receipts in the cache server.");
    assert_has(&sandbox.read("page.md"), "Queue the receipts in the cache server.");
}

#[test]
fn a_question_is_answered_in_a_fresh_clone_without_naming_the_artifact() {
    let (sandbox, _) = repository();
    let curious = Speakers::start(|asked| {
        asked.reply(if asked.turn == "Skeptic, round 1" { json!({"question": "How many a day?"}) } else { json!({}) })
    });
    let sandbox = sandbox.with(&curious);
    sandbox.run(&["1", "docs/x.md"]).exits(3);
    let clone = sandbox.fresh_clone();
    clone.run(&["answer", "Q1", "Ninety"]).exits(0);
    clone.run(&["docs/x.md"]).exits(0);
    assert_has(&curious.request("moderator").prompt, "Ninety");
}

#[test]
fn notes_that_are_named_like_a_debate_are_not_listed() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.write("threads/queue/artifacts/20260102-debate-notes.md", "# Notes\n\nWe talked.\n");
    sandbox.run(&["review"]).exits(0).says("threads/queue/artifacts/debate-");
    assert_eq!(listed(&sandbox).len(), 1);
    assert_eq!(sandbox.run(&["list"]).exits(0).stderr, "");
}

#[test]
fn the_file_flag_still_saves_nothing() {
    let (sandbox, _) = repository();
    sandbox.run(&["1", "--file", "docs/x.md"]).exits(0).on_stderr("Not saved");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_specialist_can_be_described_in_a_sentence() {
    let (sandbox, speakers) = repository();
    sandbox.run(&["1", "docs/x.md", "--specialist", "structural engineer: check loads and soil"]).exits(0);
    assert_has(&speakers.request("Structural engineer, round 1").prompt, "check loads and soil");
}

#[test]
fn an_artifact_that_git_ignores_gets_a_warning() {
    let (sandbox, _) = repository();
    assert_lacks(&sandbox.run(&["review", "docs/x.md"]).exits(0).stderr, "ignored by git");
    sandbox.write(".gitignore", "*.debate.md\n");
    sandbox.run(&["review", "docs/x.md"]).exits(0).on_stderr("./docs/x.debate.md is ignored by git");
}

#[test]
fn the_help_leads_with_the_everyday_commands() {
    let help = Sandbox::empty().run(&["--help"]).exits(0).stdout;
    assert_in_order(&help, &["debate review", "debate apply", "debate check", "Usage:", "completions"]);
}
