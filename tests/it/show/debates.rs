//! Debates that give the page something to show.

use serde_json::{Value, json};

use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README};
use crate::support::speakers::{Asked, Speakers, concern, ruling, streamed, typical};

const BY_HAND: &str = "\
# Debate: Queue (2026-01-01)

Notes from the design call.

## Proposal

Queue it.

## Debate

We met twice.

### Round 1

**Proponent:** It is fast.

**Skeptic:** It is lossy.

## Refined Proposal

Queue it safely.

## Remaining Open Questions

- Who is on call?

## Our view

We doubt it.
";

/// Asks Q1 in round 1. Ends with C1, C3 and C6 open, C2 addressed, C4 resolved and C5 merged.
pub fn eventful_speakers() -> Speakers {
    Speakers::start(|asked| {
        let prose = format!(
            "Words of {}. Checkout waits on `send_receipt()` today, and C1 turns on what the cache does once it is \
             full.\n\n- A queue takes the mail server out of the request.\n- The cache is there already.",
            asked.turn
        );
        streamed(&asked.reply_text(&prose, eventful_fields(asked)))
    })
}

fn eventful_fields(asked: &Asked) -> Value {
    let quoting = |quote: &str| json!([{"source": "cache.conf", "quote": quote}]);
    let mut unfounded = concern("The worker has no owner", "minor");
    unfounded["evidence"] = quoting("owner nobody");
    match asked.turn.as_str() {
        "Skeptic, round 1" => json!({"question": "Which receipts must never be lost?", "concerns": [
            concern("The cache can drop queued receipts", "blocker"),
            concern("A retry mails the receipt twice", "major"),
            concern("Nobody is told when the queue stops draining", "major"),
            unfounded,
        ]}),
        "Proponent (refined), round 1" => json!({"evidence": quoting("maxmemory 256mb"), "changes": [
            {"concerns": ["C1"], "change": "Raise the memory limit."},
            {"concerns": ["C2"], "change": "Key each mail by its order id."},
        ]}),
        "Skeptic, round 2" => json!({
            "rulings": [ruling("C1", "open"), ruling("C2", "addressed"), ruling("C4", "resolved")],
            "concerns": [concern("A restart empties the queue", "major"), concern("`maxmemory` is a guess", "minor")],
        }),
        "moderator" if asked.wants("priority") => json!({
            "rulings": [
                ruling("C1", "open"),
                {"concern": "C5", "status": "duplicate", "reason": "One cause.", "duplicate_of": "C1", "severity": null},
            ],
            "next_steps": ["Give the queue its own server", "Key the mails"],
        }),
        _ if asked.wants("claims") => json!({"claims": [
            {"claim": "The cache has 1 GB.", "finding": "Disputed", "reason": "It has less.", "evidence": quoting("maxmemory 256mb")},
        ]}),
        _ => json!({}),
    }
}

/// That debate, fact-checked and judged, after a person has accepted C3 and left a note.
pub fn eventful() -> Sandbox {
    let sandbox = Sandbox::new().with(&eventful_speakers());
    sandbox.run(&["2", "--fact-check", "--judge"]).exits(3);
    sandbox.run(&["answer", "Q1", "Those for refunds."]).exits(0);
    sandbox.run(&[]).exits(0);
    let (path, open) = (sandbox.artifact_path(), "**Severity**: major\n- **Status**: open");
    sandbox.edit(&path, open, &open.replace("open", "accepted: support sees it within a day"));
    sandbox.edit(&path, "## Questions", "## Author's Notes\n\nSee [the thread](../README.md).\n\n## Questions");
    sandbox.edit(&path, "- [ ] Key the mails", "- [x] Key the mails");
    sandbox
}

/// A debate whose proposal was revised, and whose code keeps C2 but breaks C1.
pub fn verified() -> Sandbox {
    let speakers = Speakers::start(|asked| match asked.turn.as_str() {
        "moderator" if asked.wants("title") && asked.wants("rulings") => {
            let mut fixed = ruling("C1", "resolved");
            fixed["fix"] = json!("The queue has a server of its own.");
            fixed["evidence"] = json!([{"source": "brief", "quote": "on its own server"}]);
            asked.reply(json!({
                "title": "Queue on its own server", "summary": "The revised summary.", "next_steps": ["Order the server"],
                "rulings": [fixed, ruling("C2", "resolved")],
            }))
        }
        _ if asked.wants("commitments") => {
            let quote = json!([{"source": "cache.conf", "quote": "queue-host localhost"}]);
            asked.reply(json!({
                "commitments": [
                    {"concern": "C1", "state": "broken", "reason": "The queue is in the cache.", "evidence": quote},
                    {"concern": "C2", "state": "kept", "reason": "Each mail has a key.", "evidence": quote},
                ],
                "departures": [{"reason": "It retries for ever.", "evidence": quote}],
            }))
        }
        _ => asked.reply(typical(asked)),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    sandbox.write(THREAD_README, format!("{PROPOSAL}\n## Design\n\nThe queue runs on its own server.\n"));
    sandbox.run(&["recheck"]).exits(0);
    let sandbox = sandbox.in_git();
    sandbox.branch("build");
    sandbox.write("cache.conf", sandbox.read("cache.conf") + "queue-host localhost\n");
    sandbox.run(&["verify", "--base", "main"]).exits(1);
    sandbox
}

/// A `versus` that Against wins, with one of its claims disputed.
pub fn disputed() -> Sandbox {
    let speakers = Speakers::start(|asked| {
        asked.reply(if asked.wants("cruxes") { json!({"winner": "con"}) } else { eventful_fields(asked) })
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1", "--format", "versus", "--fact-check"]).exits(0);
    sandbox
}

/// Markup in all that a model or a person can write. Each piece would set `window.ran` or call `server`.
pub fn hostile(server: &str) -> Sandbox {
    let attack = format!(
        "\"'><script>window.ran=1</script><img src={server}/a onerror=window.ran=1> ![bait]({server}/b) \
         [bait](javascript:window.ran=1) [bait](JaVa&#9;Script:window.ran=1) <javascript:window.ran=1> \
         [bait](data:text/html,x) `</code><svg onload=window.ran=1>` {{{{ 7 * 7 }}}} {}",
        "w".repeat(120)
    );
    let said = attack.clone();
    let speakers = Speakers::start(move |asked| {
        let fields = match asked.turn.as_str() {
            "Skeptic, round 1" => json!({"question": said, "concerns": [{
                "title": said, "why": said, "severity": "major", "settled_when": said,
                "evidence": [{"source": "javascript:window.ran=1", "quote": said}],
            }]}),
            _ if asked.wants("title") => json!({"title": said, "summary": said}),
            _ if asked.wants("priority") => json!({"refined_proposal": said, "next_steps": [said]}),
            _ => json!({}),
        };
        streamed(&asked.reply_text(&format!("C1 {said}"), fields))
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1", "--no-questions"]).exits(0);
    let host = server.trim_start_matches("http:");
    let blocks = format!(
        "{attack}\n\n<script>window.ran=1</script>\n\n<style>@import '{server}/c'</style>\n\n\
         <meta http-equiv=refresh content='0;url={server}/d'><base href={server}><iframe src={server}/e></iframe>\n\n\
         [bait]({host}/f) [![bait]({server}/g)](vbscript:x)\n\n```\"><script>window.ran=1</script>\n{attack}\n```"
    );
    let evidence = format!(
        "- **Evidence**: [javascript:window.ran=1](javascript:window.ran=1) \"x\" (quote found)\n\
         - **Evidence**: [{host}/h]({host}/h) \"x\" (quote found)"
    );
    let path = sandbox.artifact_path();
    sandbox.edit(&path, "## Debate\n", &format!("{blocks}\n\n## Debate\n"));
    sandbox.edit(&path, "- **Round 1**", &format!("{evidence}\n- **Round 1**"));
    sandbox.edit(&path, "## Proposal\n", &format!("{blocks}\n\n## {attack}\n\n{blocks}\n\n## Proposal\n"));
    sandbox
}

/// Runs `debate ARGS` to its end with speakers who raise nothing.
pub fn quiet(args: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    sandbox.run(args).exits(0);
    sandbox
}

pub fn by_hand() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("threads/queue/artifacts/debate-20260101.md", BY_HAND);
    sandbox
}
