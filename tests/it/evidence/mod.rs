//! Research, checked quotes and specialists, from a streamed tool call through to the artifact.

mod exactness;
mod hidden;

use std::sync::{Barrier, Mutex, mpsc};

use serde_json::json;

use crate::support::sandbox::{Sandbox, THREAD_README, assert_has, assert_lacks};
use crate::support::server::{Answer, Server};
use crate::support::speakers::{Speakers, concern, tool_calls};

#[test]
fn tools_and_a_consultation_reach_the_artifact() {
    let speakers = Speakers::start(|asked| {
        match (asked.turn.as_str(), asked.tool_results.len()) {
        ("Skeptic, round 1", 0) => tool_calls(&[("grep", json!({"pattern": "maxmemory"})), ("read", json!({"path": "cache.conf"}))]),
        ("Skeptic, round 1", 2) => tool_calls(&[("consult", json!({"specialist": "Operations Reviewer", "question": "Is LRU safe?"}))]),
        ("Skeptic, round 1", _) => asked.reply(json!({"evidence": [
            {"source": "cache.conf", "quote": "maxmemory   256mb"}, {"source": "cache.conf", "quote": "appendonly yes always"},
        ]})),
        (turn, _) if turn.starts_with("Operations") => asked.reply(json!({"concerns": [concern("Receipts are evicted", "blocker")]})),
        _ => asked.plain(),
    }
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0).on_stderr("grep maxmemory").on_stderr("web_search");
    let results = speakers.request("Skeptic, round 1").tool_results;
    assert_has(&results[1], "allkeys-lru");
    assert_has(&results[2], "Receipts are evicted");
    let artifact = sandbox.artifact();
    assert_has(&artifact, "**Operations reviewer (consulted by the skeptic)**: Asked: Is LRU safe?");
    assert_has(&artifact, "### C1: Receipts are evicted");
    assert_has(&artifact, "(../../../cache.conf#L2) `maxmemory 256mb` (quote found)");
    assert_has(&artifact, "cache.conf `appendonly yes always` (quote not found)");
    assert_has(&artifact, "web_search");
    let later = speakers.request("Proponent (refined), round 1").prompt;
    ["\"appendonly yes always\" (quote not found)", "C1 raised as blocker"]
        .iter()
        .for_each(|text| assert_has(&later, text));
}

#[cfg(unix)]
#[test]
fn no_secret_or_outside_byte_reaches_a_request() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "TOKEN=forbidden-one");
    sandbox.write("../home/diary.txt", "forbidden-two");
    sandbox.write("../code/api.py", "allowed = True");
    std::os::unix::fs::symlink(sandbox.base.join("home/diary.txt"), sandbox.root.join("link.txt")).unwrap();
    let outside = sandbox.base.join("home/diary.txt").display().to_string();
    let speakers = Speakers::start(move |asked| match (asked.turn.as_str(), asked.tool_results.len()) {
        ("Skeptic, round 1", 0) => {
            let reads = [".env", "link.txt", "../home/diary.txt", &outside, "../code/api.py"]
                .map(|path| ("read", json!({"path": path})));
            tool_calls(&[&reads[..], &[("grep", json!({"pattern": "forb.dden"}))]].concat())
        }
        _ => asked.plain(),
    });
    sandbox.with(&speakers).run(&["1", "--root", "../code"]).exits(0);
    speakers.asked().iter().for_each(|asked| assert_lacks(&asked.body.to_string(), "forbidden"));
    assert_has(&speakers.request("Skeptic, round 1").tool_results[4], "allowed = True");
}

#[test]
fn a_page_from_the_brief_is_fetched_and_quoted_and_a_made_up_url_is_not() {
    let site =
        Server::start(|_| Answer::new(200, "text/html", "<h1>Limits</h1><p>Keys may be evicted at any time.</p>"));
    let (page, made_up) = (format!("{}/limits", site.url()), format!("{}/limits?secret=1", site.url()));
    let cited = page.clone();
    let speakers = Speakers::start(move |asked| match (asked.turn.as_str(), asked.tool_results.len()) {
        ("Skeptic, round 1", 0) => {
            tool_calls(&[("web_fetch", json!({"url": cited})), ("web_fetch", json!({"url": made_up}))])
        }
        ("Skeptic, round 1", _) => {
            asked.reply(json!({"evidence": [{"source": cited, "quote": "Keys may be evicted at any time."}]}))
        }
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers).env("DEBATE_ALLOW_HOSTS", &format!("127.0.0.1:{}", site.port));
    sandbox.edit(THREAD_README, "mails them.", &format!("mails them. See {page} for limits."));
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.artifact(), &format!("<{page}> `Keys may be evicted at any time.` (quote found)"));
    assert_eq!(site.received().iter().map(|request| request.path.as_str()).collect::<Vec<_>>(), ["/limits"]);
}

#[test]
fn specialists_review_blind_and_ids_follow_the_schedule() {
    let (all, (done, second_is_done)) = (Barrier::new(3), mpsc::channel());
    let second_is_done = Mutex::new(second_is_done);
    let speakers = Speakers::start(move |asked| match asked.turn.as_str() {
        "moderator" if asked.wants("title") => asked.reply(json!({"specialists": ["architect", "cost-analyst"]})),
        "Proponent, round 1" => (all.wait(), asked.plain()).1,
        "Architect, round 1" => {
            all.wait();
            second_is_done.lock().unwrap().recv().unwrap();
            asked.reply(json!({"concerns": [concern("From the architect", "major")]}))
        }
        "Cost analyst, round 1" => {
            all.wait();
            done.send(()).unwrap();
            asked.reply(json!({"concerns": [concern("From the analyst", "major")]}))
        }
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers).env("DEBATE_TIMEOUT", "20");
    assert_lacks(&sandbox.run(&["1"]).exits(0).stderr, "rigour");
    assert_has(&sandbox.artifact(), "### C1: From the architect");
    assert_has(&sandbox.artifact(), "### C2: From the analyst");
    assert_lacks(&speakers.request("Architect, round 1").prompt, "Words of");
    assert_has(&speakers.request("Skeptic, round 1").prompt, "Words of Cost analyst");
}

#[test]
fn having_no_specialist_is_warned_of_and_an_unknown_one_refused() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["--specialist", "oracle"]).exits(2).says("debate agents");
    sandbox.run(&["1", "--no-specialists"]).exits(0).on_stderr("limits the debate's rigour");
    assert_lacks(&speakers.asked()[0].body["tools"].to_string(), "consult");
}

#[test]
fn a_model_without_tools_still_debates_and_that_is_said() {
    let speakers = Speakers::start(|asked| match asked.body.get("tools") {
        Some(_) => Answer::json(400, &json!({"error": {"message": "this model does not support tools"}})),
        None => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0).on_stderr("cannot call tools");
    assert_has(&sandbox.artifact(), "compatible:scripted cannot call tools");
}

#[test]
fn a_turn_has_a_tool_budget() {
    let speakers = Speakers::start(|asked| match asked.tool_results.last() {
        Some(result) if result.contains("budget is spent") => asked.plain(),
        _ if asked.turn.starts_with("Skeptic") => tool_calls(&vec![("glob", json!({"pattern": "*"})); 8]),
        _ => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    assert_has(&sandbox.artifact(), "Skeptic ran out of its 100 tool calls in round 1.");
}

#[test]
fn turning_the_web_off_brings_no_warning() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    assert_lacks(&sandbox.run(&["1", "--no-web"]).exits(0).stderr, "web");
    assert_lacks(&sandbox.artifact(), "web");
    assert_lacks(&speakers.request("Skeptic, round 1").body["tools"].to_string(), "web_");
}

#[test]
fn a_failing_search_service_is_reported_once() {
    let service = Server::start(|_| Answer::new(403, "text/plain", "Forbidden"));
    let speakers = Speakers::start(|asked| {
        if asked.turn.ends_with("round 1") && asked.tool_results.is_empty() {
            return tool_calls(&[("web_search", json!({"query": "eviction"}))]);
        }
        asked.plain()
    });
    let sandbox = Sandbox::new().with(&speakers).env("DEBATE_SEARXNG_URL", &service.url());
    let ran = sandbox.run(&["1"]).exits(0);
    assert!(service.received().len() > 1);
    let artifact = sandbox.artifact();
    let (visible, _closing_comment) = artifact.split_once("<!-- debate").unwrap();
    for text in [&ran.stderr, visible] {
        assert_eq!(text.matches("A web search through SearXNG failed").count(), 1, "{text}");
    }
}
