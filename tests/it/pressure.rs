//! The main job: a thread goes in, and an artifact comes out.

use serde_json::json;

use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README, assert_has, assert_lacks};
use crate::support::speakers::{Speakers, concern, ruling, typical};

fn headings(artifact: &str) -> Vec<&str> {
    artifact.lines().filter(|line| line.starts_with("## ") || line.starts_with("### Round")).collect()
}

fn between<'a>(text: &'a str, from: &str, to: &str) -> &'a str {
    let rest = &text[text.find(from).unwrap()..];
    &rest[..rest.find(to).unwrap()]
}

#[test]
fn two_rounds_give_the_whole_artifact() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    let ran = sandbox
        .run(&[])
        .exits(0)
        .on_stderr("Raised C1 (blocker), C2 (major), C3 (minor).")
        .on_stderr("Words of Skeptic, round 2.");
    let artifact = sandbox.artifact();
    assert!(ran.stdout.ends_with(&format!("./{}\n", sandbox.artifact_path())), "{}", ran.stdout);
    assert_has(&ran.stdout, "## Refined Proposal");
    assert_lacks(&ran.stderr, "\u{1b}");
    assert_lacks(&ran.stderr, "settled_when");
    assert_eq!(
        headings(&artifact),
        [
            "## Concerns",
            "## Proposal",
            "## Debate",
            "### Round 1",
            "### Round 2",
            "## Refined Proposal",
            "## Key Strengths",
            "## Resolved Weaknesses",
            "## Remaining Open Questions",
            "## Next Steps",
            "## Run",
        ]
    );
    assert_has(
        &artifact,
        "> **Rework**: 1 blocker and 1 major concern, 1 of them with a fix ready; 1 concern resolved.",
    );
    assert_has(&artifact, "- [ ] Give the queue its own server");
    assert_has(&artifact, "- **Fix**: Key each mail by its order id.");
    assert_has(&artifact, "[cache.conf:3](../../../cache.conf#L3) `maxmemory-policy allkeys-lru` (quote found)");
    assert_has(&artifact, "8000 in and 800 out, in 8 calls");
    assert_lacks(&artifact, sandbox.base.to_str().unwrap());
    assert_eq!(sandbox.read(THREAD_README), PROPOSAL);
}

#[test]
fn every_request_starts_with_the_one_before_it() {
    let speakers = Speakers::typical();
    Sandbox::new().with(&speakers).run(&["2"]).exits(0);
    let shared = |prompt: &str| {
        prompt.split("# Ledger\n").next().unwrap().split("# Your role\n").next().unwrap().trim_end().to_owned()
    };
    for pair in speakers.asked().windows(2) {
        assert!(pair[1].prompt.starts_with(&shared(&pair[0].prompt)), "{} after {}", pair[1].turn, pair[0].turn);
        assert_eq!(pair[0].body["tools"], pair[1].body["tools"]);
    }
}

#[test]
fn a_fresh_clone_adds_a_round_and_changes_no_earlier_byte() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers).env("TZ", "EARLY+12");
    sandbox.run(&["3"]).exits(0);
    let (path, added) = (sandbox.artifact_path(), "## Our view\n\nWe  *doubt* C1.\n\n* odd   bullet\n");
    sandbox.write(&path, format!("{}\n{added}", sandbox.artifact()));
    let before = sandbox.artifact();
    // 26 hours ahead, so it is always a later day.
    let clone = sandbox.fresh_clone().env("TZ", "LATE-14");
    clone.run(&["1"]).exits(0).on_stderr("Adding 1 round to ./threads/queue/artifacts/");
    let after = clone.read(&path);
    assert_eq!(clone.artifacts(), [path]);
    assert_has(&after, &format!("{}<details><summary>Round 4", between(&before, "## Proposal", "## Refined Proposal")));
    assert_has(&after, added);
    assert_has(&after, "- **Rounds**: 4\n");
    assert_has(&speakers.request("Proponent, round 4").prompt, "Words of Skeptic, round 1.");
}

#[test]
fn a_changed_proposal_needs_a_choice() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0).says("**Proceed**: no concern raised.");
    sandbox.edit(THREAD_README, "a worker mails", "two workers mail");
    sandbox.run(&["1"]).exits(2).says("the proposal has changed").says("--continue").says("--new");
    sandbox.run(&["--continue", "1"]).exits(0);
    assert_has(&speakers.request("Skeptic, round 2").prompt, "two workers mail");
    assert_has(&sandbox.artifact(), "The proposal changed after round 1.");
    sandbox.run(&["1", "--new"]).exits(0);
    assert!(sandbox.artifacts()[1].ends_with("-2.md"));
    sandbox.run(&["1"]).exits(0).says("-2.md");
}

#[test]
fn a_proponent_cannot_close_a_concern_and_a_promise_is_no_change() {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "Skeptic, round 1" => asked.reply(json!({"concerns": [concern("Receipts get lost", "blocker")]})),
        "Proponent (refined), round 1" => asked.reply(json!({"rulings": [ruling("C1", "resolved")]})),
        "moderator" if asked.wants("rulings") => asked.reply(json!({"rulings": [ruling("C1", "addressed")]})),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0).says("**Rework**: 1 blocker, with no fix ready");
    assert_has(&sandbox.artifact(), "It stays open, as no change to the proposal was named.");
}

#[test]
fn peoples_edits_stand_and_the_debaters_read_them() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    let path = sandbox.artifact_path();
    sandbox.edit(&path, "- **Status**: open", "- **Status**: accepted: receipts can be resent by hand");
    sandbox.edit(&path, "## Proposal", "### Refunds use the same queue\n\nSee the refund job.\n\n## Proposal");
    sandbox.edit(&path, "- [ ] Key the mails", "- [x] Key the mails");
    sandbox.edit(&path, "- Scripted strengths", "- Scripted strengths, and it is *cheap*");
    sandbox.run(&["1"]).exits(0).says("**Revise**: 2 major concerns, 1 of them with a fix ready; 1 risk accepted");
    let (artifact, skeptic) = (sandbox.artifact(), speakers.request("Skeptic, round 2"));
    assert_has(&artifact, "- **Status**: accepted: receipts can be resent by hand\n");
    assert_has(
        &artifact,
        "### C4: Refunds use the same queue\n\nSee the refund job.\n\n- **Severity**: major\n- **Status**: open\n",
    );
    assert_has(&artifact, "## Next Steps\n\n- [x] Key the mails\n- [ ] Give the queue its own server\n");
    assert_has(&artifact, "## Author's Notes\n\nFrom Key Strengths:\n\n- Scripted strengths, and it is *cheap*\n");
    ["it is *cheap*", "See the refund job.", "resent by hand"]
        .iter()
        .for_each(|text| assert_has(&skeptic.prompt, text));
    assert_eq!(skeptic.schema["properties"]["rulings"]["items"]["properties"]["concern"]["enum"], json!(["C2", "C4"]));
}

#[test]
fn an_artifact_written_by_hand_goes_on() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    let rounds = "## Proposal\n\nQueue it.\n\n## Debate\n\n### Round 1\n\n**Proponent:** It is fast.\n\n**Skeptic:** It is lossy.\n";
    let rest = "## Refined Proposal\n\nQueue it safely.\n\n## Remaining Open Questions\n\n- Who is on call?\n\n## Next Steps\n\n1. Ask ops\n";
    sandbox.write(
        "threads/queue/artifacts/debate-20260101.md",
        format!("# Debate: Queue (2026-01-01)\n\n{rounds}\n{rest}"),
    );
    sandbox.run(&["1"]).exits(0);
    let artifact = sandbox.artifact();
    assert_has(&artifact, "### Round 1\n\n**Proponent:** It is fast.\n\n**Skeptic:** It is lossy.\n\n</details>\n");
    assert_has(&artifact, "### Round 2\n");
    let notes = between(&artifact, "## Author's Notes", "## Run");
    ["Queue it safely.", "- Who is on call?", "1. Ask ops"].iter().for_each(|text| assert_has(notes, text));
    assert_has(&speakers.request("Skeptic, round 2").prompt, "## Round 1: Skeptic\n\nIt is lossy.");
}

#[test]
fn with_no_thread_the_artifact_is_printed_or_goes_to_output() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::empty().with(&speakers);
    sandbox.run(&["1"]).exits(2).says("no thread was found").says("--proposal");
    let ran = sandbox.run(&["1", "--proposal", "Drop the cache."]).exits(0).on_stderr("--output");
    assert!(ran.stdout.starts_with("# Debate: Scripted title") && ran.stdout.contains("### Round 1"), "{}", ran.stdout);
    assert_eq!(std::fs::read_dir(&sandbox.root).unwrap().count(), 0);

    let args = ["1", "--proposal", "Drop the cache.", "--context", "-", "--output", "notes/cache.md"];
    sandbox.run_with_input(&args, "We ```never``` measured it.").exits(0).says("./notes/cache.md");
    sandbox.fresh_clone().run(&["1", "--continue", "notes/cache.md"]).exits(0);
    let prompt = speakers.request("Skeptic, round 2").prompt;
    ["Drop the cache.", "We ```never``` measured it."].iter().for_each(|text| assert_has(&prompt, text));
}

#[test]
fn a_debate_saved_beside_its_file_is_found_again() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write("docs/0042.md", "# Drop the cache\n\nIt is never hit.\n");
    sandbox.run(&["1", "--file", "docs/0042.md"]).exits(0).on_stderr("--output ./docs/0042.debate.md");
    sandbox.run(&["1", "--file", "docs/0042.md", "--output", "docs/0042.debate.md"]).exits(0).says("**Proceed**");
    assert_eq!(speakers.asked().len(), 4, "saving a printed debate calls nothing");
    sandbox.run(&["--continue", "docs/0042.debate.md", "--output", "copy.md"]).exits(2).says("two files");
    sandbox.run(&["1", "--file", "docs/0042.md"]).exits(0).on_stderr("Adding 1 round to ./docs/0042.debate.md");
    assert!(sandbox.artifacts().is_empty());
}

#[test]
fn output_never_overwrites_another_file() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(&["--output", THREAD_README]).exits(2).says("not a debate artifact");
    assert_eq!(sandbox.read(THREAD_README), PROPOSAL);
}

#[test]
fn json_gives_one_event_a_line() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    let ran = sandbox.run(&["1", "--json"]).exits(0);
    let events = ran.events();
    assert_eq!(events[0]["event"], "start");
    assert_eq!(events.iter().filter(|event| event["event"] == "turn_finished").count(), 5);
    assert_eq!(
        (&ran.json()["outcome"], &ran.json()["artifact"]),
        (&json!("rework"), &json!(format!("./{}", sandbox.artifact_path())))
    );
}

#[test]
fn keys_and_absolute_paths_stay_out() {
    let sandbox = Sandbox::new();
    let leak = format!("See {}/cache.conf with sk-{} and hunter2hunter2", sandbox.root.display(), "x9".repeat(16));
    let speakers =
        Speakers::start(move |asked| crate::support::speakers::streamed(&asked.reply_text(&leak, typical(asked))));
    let sandbox = sandbox.with(&speakers).env("OPENAI_API_KEY", "hunter2hunter2");
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.artifact(), "See ./cache.conf with \\[key removed\\]");
    assert_lacks(&sandbox.artifact(), "hunter2");
}

#[test]
fn only_the_workspace_overrides_a_role_and_that_is_said() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.write("agents/skeptic.md", "---\nname: skeptic\ndescription: Ours\n---\nDoubt the dates.");
    sandbox.write("../home/.claude/agents/proponent.md", "---\nname: proponent\ndescription: Theirs\n---\nCheer.");
    sandbox.run(&["1"]).exits(0).on_stderr("agents/skeptic.md");
    assert_has(&speakers.request("Skeptic, round 1").prompt, "Doubt the dates.");
    assert_lacks(&speakers.request("Proponent, round 1").prompt, "Cheer.");
    assert_has(&sandbox.artifact(), "The skeptic followed this workspace's own agents/skeptic.md.");
}

#[test]
fn several_threads_are_never_guessed_between() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.write("threads/other/README.md", PROPOSAL);
    sandbox.run(&["1"]).exits(2).says("--thread");
    sandbox.run(&["1", "-C", "threads/queue"]).exits(0).says("./threads/queue/artifacts/");
}
