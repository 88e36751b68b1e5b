//! The loop over MCP: review, apply, mark, recheck, verify and check.

use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};

use super::and;
use crate::support::mcp::Client;
use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README, assert_has};
use crate::support::speakers::{Asked, Speakers};
use crate::support::whole_loop::{REVISED, whole_loop};

fn speakers() -> Speakers {
    Speakers::start(|asked| asked.reply(whole_loop(asked)))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Hands in every pending turn, in one call.
fn relay(client: &mut Client, sandbox: &Sandbox, waiting: &Value, status: &str) -> Value {
    let reply = |turn: &Value| {
        let asked = Asked::from_prompt(&sandbox.read(text(&turn["prompt_file"])));
        json!({"id": turn["id"], "text": asked.text(whole_loop(&asked))})
    };
    let replies: Vec<Value> = waiting["pending"].as_array().unwrap().iter().map(reply).collect();
    client.call("debate_reply", and(waiting, json!({"replies": replies})), status)
}

#[test]
fn a_review_is_applied_only_after_its_diff_was_returned() {
    let speakers = speakers();
    let sandbox = Sandbox::new().with(&speakers);
    let mut client = Client::start(&sandbox, &[]);
    let reviewed = client.call("debate_review", json!({"wait_for_previous": true}), "done");
    assert_eq!(reviewed["standing"][0]["severity"], "blocker");
    assert_has(text(&reviewed["standing"][0]["evidence"][0]), "cache.conf:3");
    assert_has(text(&reviewed["next"]), "debate_apply");
    assert_eq!(client.call("debate_check", json!({}), "done")["passed"], false);

    let designed = client.call("debate_apply", json!({"yes": true}), "waiting");
    assert_has(text(&designed["revision"]["diff"]), &format!("+Checkout puts receipts {REVISED}"));
    assert_eq!(client.call("debate_apply", json!({}), "waiting")["revision"], designed["revision"]);
    assert_eq!(sandbox.read(THREAD_README), PROPOSAL);

    let applied = client.call("debate_apply", json!({"path": designed["artifact"], "yes": true}), "done");
    assert_eq!(applied["standing"], json!([]));
    assert_has(&sandbox.read(THREAD_README), REVISED);
    assert_eq!(speakers.asked().len(), 3);
    assert_eq!(client.call("debate_check", json!({}), "done")["passed"], true);
}

#[test]
fn the_same_loop_is_relayed_with_no_model() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    let reviewing = client.call("debate_review", json!({}), "waiting");
    relay(&mut client, &sandbox, &reviewing, "done");
    let designing = client.call("debate_apply", json!({}), "waiting");
    assert_has(text(&relay(&mut client, &sandbox, &designing, "waiting")["revision"]["diff"]), REVISED);
    assert_eq!(sandbox.read(THREAD_README), PROPOSAL);
    let rechecking = client.call("debate_apply", json!({"yes": true}), "waiting");
    assert_eq!(relay(&mut client, &sandbox, &rechecking, "done")["standing"], json!([]));
}

#[test]
fn the_caller_frames_a_debate_and_hands_in_a_whole_wave() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    let open = json!({"title": "Queue it", "summary": "A worker mails.", "specialists": ["architect"], "yes": true});
    let opened = client.call("debate_open", open, "ready");
    assert_eq!(opened["title"], "Queue it");
    let wave = client.call("debate_round", and(&opened, json!({})), "waiting");
    assert_eq!(wave["pending"].as_array().unwrap().len(), 2);
    client.call("debate_reply", and(&opened, json!({"id": wave["pending"][0]["id"]})), "error");
    assert_eq!(relay(&mut client, &sandbox, &wave, "waiting")["pending"][0]["role"], "skeptic");
}

#[test]
fn a_proposal_named_by_path_is_reviewed_marked_and_rechecked_beside_itself() {
    let sandbox = Sandbox::new().with(&speakers());
    sandbox.write("docs/plan.md", "# Queue the receipts\n\nPut them in the cache server.\n");
    sandbox.write("../outside/plan.md", "A plan.");
    let mut client = Client::start(&sandbox, &[]);
    let reviewed = client.call("debate_review", json!({"paths": ["docs/plan.md"]}), "done");
    assert_eq!(reviewed["artifact"], "./docs/plan.debate.md");

    let accept =
        |reason: &str| json!({"path": "docs/plan.md", "concern": "C1", "status": "accepted", "reason": reason});
    client.call("debate_mark", accept(""), "error");
    assert_eq!(client.call("debate_mark", accept("Receipts can be resent."), "done")["standing"][0]["id"], "C2");
    assert_has(&sandbox.read("docs/plan.debate.md"), "Receipts can be resent.");
    client.call("debate_mark", json!({"path": "docs/plan.md", "concern": "C1", "status": "open"}), "done");

    sandbox.edit("docs/plan.md", "in the cache server", REVISED);
    assert_eq!(client.call("debate_check", json!({"paths": ["docs"]}), "done")["passed"], false);
    client.call("debate_recheck", json!({"path": "docs/plan.md"}), "done");
    assert_eq!(client.call("debate_check", json!({"paths": ["docs"]}), "done")["passed"], true);

    let outside = "../outside/plan.md";
    for (tool, arguments, why) in [
        ("debate_review", json!({"paths": [outside]}), "outside the folders"),
        ("debate_review", json!({"paths": ["http://127.0.0.1/plan"]}), "there is no"),
        ("debate_review", json!({"paths": ["no such plan"]}), "there is no"),
        ("debate_apply", json!({"path": outside}), "outside the folders"),
        ("debate_recheck", json!({"path": outside}), "outside the folders"),
        ("debate_verify", json!({"path": outside}), "outside the folders"),
        ("debate_check", json!({"paths": [outside]}), "outside the folders"),
        ("debate_mark", json!({"path": outside, "concern": "C1", "status": "open"}), "outside the folders"),
    ] {
        assert_has(text(&client.call(tool, arguments, "error")["message"]), why);
    }
}

#[test]
fn verify_names_the_line_that_breaks_a_commitment() {
    let speakers = Speakers::start(|asked| {
        if !asked.wants("commitments") {
            return asked.reply(whole_loop(asked));
        }
        let evidence = json!([{"source": "queue.py", "quote": "cache.push(receipt)"}]);
        asked.reply(json!({"commitments": [
            {"concern": "C1", "state": "broken", "reason": "It uses the cache.", "evidence": evidence},
            {"concern": "C2", "state": "not_started", "reason": "No worker yet.", "evidence": []},
        ]}))
    });
    let sandbox = Sandbox::new().with(&speakers).in_git();
    let mut client = Client::start(&sandbox, &[]);
    client.call("debate_review", json!({}), "done");
    sandbox.write("queue.py", "def enqueue(receipt):\n    cache.push(receipt)\n");
    let broken = client.call("debate_verify", json!({"base": "main"}), "done")["commitments"][0].take();
    assert_eq!((text(&broken["concern"]), text(&broken["state"])), ("C1", "broken"));
    assert_has(text(&broken["evidence"][0]), "queue.py:2");
}

#[test]
fn a_long_step_is_called_again_and_runs_once() {
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let speakers = Speakers::start(move |asked| {
        let _ = released.lock().unwrap().recv();
        asked.reply(whole_loop(asked))
    });
    let sandbox = Sandbox::new().with(&speakers);
    let mut client = Client::start(&sandbox, &["--wait", "0.02"]);
    client.call("debate_review", json!({}), "running");
    client.call("debate_review", json!({}), "running");
    drop(release);
    assert_eq!(client.poll("debate_review", json!({}), "done")["standing"][0]["id"], "C1");
    assert_eq!(speakers.asked().len(), 1);
}

#[test]
fn a_key_is_not_used_while_codex_withholds_its_address() {
    // Should the guard fail, the request goes to this proxy, and not to the vendor.
    let proxy = speakers();
    let sandbox = Sandbox::new().env("DEBATE_MODEL", "openai").env("OPENAI_API_KEY", "dummy-gateway-key");
    let sandbox = sandbox.env("HTTPS_PROXY", proxy.url().trim_end_matches("/v1"));
    let released_entry = "[mcp_servers.debate]\ncommand = 'debate'\nenv_vars = ['DEBATE_MODEL', 'OPENAI_API_KEY']\n";
    sandbox.write(".codex/config.toml", released_entry);
    let mut client = Client::start(&sandbox, &[]);
    for tool in ["debate_open", "debate_review"] {
        let refused = client.call(tool, json!({}), "error");
        assert_has(text(&refused["message"]), "but not OPENAI_BASE_URL");
        assert_has(text(&refused["hint"]), "`debate install codex`");
    }
    sandbox.run(&["install", "codex"]).exits(0);
    assert_has(&sandbox.read(".codex/config.toml"), "OPENAI_BASE_URL");
}
