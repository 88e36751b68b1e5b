//! `--html` and `--watch`, as far as they can be checked without a browser.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::Duration;

use serde_json::json;

use super::debates;
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

/// The page without its style and script.
fn body(sandbox: &Sandbox) -> String {
    let page = sandbox.run(&["show", "--html", "-"]).exits(0).stdout;
    page[page.find("<main").unwrap()..page.find("</main>").unwrap()].to_owned()
}

#[test]
fn by_default_the_page_lies_outside_the_workspace() {
    let sandbox = debates::quiet(&["1"]);
    let files = || walkdir::WalkDir::new(&sandbox.root).into_iter().count();
    let before = files();
    let written = sandbox.run(&["show", "--html", "--json"]).exits(0).json();
    assert_has(&sandbox.read(written["page"].as_str().unwrap()), "<title>Proceed · Scripted title</title>");
    assert_eq!(sandbox.run(&["show", "--html"]).exits(0).stdout.trim(), written["url"]);
    assert_eq!(files(), before);
}

#[test]
fn links_start_where_the_page_lies_and_name_no_absolute_path() {
    let sandbox = debates::eventful();
    sandbox.run(&["show", "--html", "out/review/page.html"]).exits(0).says("/out/review/page.html");
    let page = sandbox.read("out/review/page.html").replace("&#x2f;", "/");
    assert_has(&page, r#"href="./../../cache.conf#L3""#);
    assert_has(&page, r#"href="./../../threads/queue/artifacts/../README.md""#);
    assert_lacks(&page, sandbox.base.to_str().unwrap());
}

#[test]
fn from_another_workspace_links_follow_the_artifacts_own() {
    let (debated, elsewhere) = (debates::eventful(), Sandbox::new());
    let artifact = debated.root.join(debated.artifact_path());
    let url = elsewhere.run(&["show", artifact.to_str().unwrap(), "--html", "page.html"]).exits(0).stdout;
    let page = elsewhere.read("page.html").replace("&#x2f;", "/");
    let target = |ending: &str| {
        let href = page.split("href=\"").filter_map(|rest| rest.split('"').next()).find(|href| href.ends_with(ending));
        url::Url::parse(url.trim()).unwrap().join(href.unwrap()).unwrap().to_file_path().unwrap()
    };
    assert_eq!(target("cache.conf#L3"), debated.root.join("cache.conf"));
    assert_eq!(target(artifact.file_name().unwrap().to_str().unwrap()), artifact);
}

#[test]
fn only_an_earlier_page_is_replaced() {
    let sandbox = debates::quiet(&["1"]);
    let artifact = sandbox.artifact();
    sandbox.write("index.html", "<p>Ours</p>");
    sandbox.run(&["show", "--html", "index.html"]).exits(2).says("is not a page that `debate show` wrote");
    sandbox.run(&["show", "--html", "threads"]).exits(2).says("another file name");
    sandbox.run(&["show", "--html", &sandbox.artifact_path()]).exits(2).says("put it first");
    sandbox.run(&["show", "--html", "-", "--watch"]).exits(2).says("Give the page a file name.");
    assert_eq!((sandbox.read("index.html").as_str(), sandbox.artifact()), ("<p>Ours</p>", artifact));
    sandbox.run(&["show", "--html", "page.html"]).exits(0);
    sandbox.run(&["show", "--html", "page.html"]).exits(0);
}

#[test]
fn the_outcome_comes_first_and_every_part_follows() {
    let page = body(&debates::eventful());
    let parts = [
        "<strong>Rework</strong>",
        "<dt>Do first</dt><dd>Give the queue its own server</dd>",
        "The cache can drop queued receipts",
        "Accepted by a person: support sees it within a day",
        "quote not found",
        "<h3>Before</h3>",
        "Scripted refined proposal",
        "<h2>Next Steps</h2>",
        "<h2>Judge</h2>",
        "The cache has 1 GB.",
        "Those for refunds.",
        "the thread</a>",
        "Words of Skeptic, round 2.",
        "spoke every turn",
    ];
    parts.iter().fold(page.as_str(), |rest, part| {
        assert_has(rest, part);
        &rest[rest.find(part).unwrap()..]
    });
}

#[test]
fn every_format_has_a_page() {
    for (format, parts) in [
        ("versus", ["<strong>Verdict: For</strong>", "Against (opening)", "Scripted would flip"]),
        ("panel", ["Strongest Case per Side", "side-2", "Scripted stance"]),
        ("red-team", ["<strong>Proceed</strong>", "Adversary", "Scripted refined proposal"]),
    ] {
        let page = body(&debates::quiet(&["1", "--format", format]));
        parts.iter().for_each(|part| assert_has(&page, part));
    }
}

#[test]
fn a_hand_written_artifact_is_shown_whole_and_its_outcome_is_qualified() {
    let sandbox = debates::by_hand();
    let page = body(&sandbox);
    for text in ["design call.", "Queue it.", "We met twice.", "Queue it safely.", "Who is on call?", "We doubt it."] {
        assert_eq!(page.matches(text).count(), 1, "{text} in {page}");
    }
    assert_has(&page, "no ledger of concerns");
    assert_has(&page, r#"class="outcome muted""#);
    sandbox.run(&["show"]).exits(0).says("no ledger of concerns");
}

#[test]
fn a_closed_debate_says_why_and_gives_no_advice() {
    let sandbox = debates::quiet(&["1"]);
    sandbox.edit(&sandbox.artifact_path(), r#""closed":null"#, r#""closed":"We bought a service.""#);
    let page = body(&sandbox);
    assert_has(&page, "<dt>Closed</dt><dd>We bought a service.</dd>");
    assert_lacks(&page, "Do first");
    sandbox.run(&["show"]).exits(0).says("Closed: We bought a service.");
}

#[test]
fn while_more_rounds_run_the_old_verdict_is_not_the_outcome() {
    let speakers = Speakers::start(|asked| match asked.turn.ends_with("round 2") {
        true => asked.reply(json!({"question": "How many receipts?"})),
        false => asked.plain(),
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1", "--format", "versus"]).exits(0);
    sandbox.run(&["1", "--format", "versus"]).exits(3);
    let page = body(&sandbox);
    ["<strong>Unfinished</strong>", "</a> waits</dt>", "from before the latest rounds"]
        .iter()
        .for_each(|part| assert_has(&page, part));
    assert_lacks(&page, "<dt>Would flip it</dt>");
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts a watch that writes `page.html`.
fn start_watch(sandbox: &Sandbox, path: &[&str]) -> Running {
    let arguments = [&["show"], path, &["--watch", "--html", "page.html"]].concat();
    let mut watch = Running(sandbox.command(&arguments).spawn().unwrap());
    let mut url = String::new();
    BufReader::new(watch.0.stdout.take().unwrap()).read_line(&mut url).unwrap();
    assert!(url.ends_with("/page.html\n"), "{url}");
    watch
}

fn wait_for_page(sandbox: &Sandbox, text: &str) {
    for _ in (0..1200).take_while(|_| !sandbox.read("page.html").contains(text)) {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_has(&sandbox.read("page.html"), text);
}

#[test]
fn a_watch_takes_a_proposal_or_the_only_debate() {
    let sandbox = Sandbox::empty().with(&Speakers::typical());
    sandbox.write("plan.md", "# Queue the receipts\n\nSend them from a worker.\n");
    let watch = start_watch(&sandbox, &["plan.md"]);
    wait_for_page(&sandbox, "Waiting for the first turn");
    sandbox.run(&["1", "plan.md"]).exits(0);
    wait_for_page(&sandbox, "<strong>Rework</strong>");
    drop(watch);

    std::fs::remove_file(sandbox.root.join("page.html")).unwrap();
    let _watch = start_watch(&sandbox, &[]);
    wait_for_page(&sandbox, "<strong>Rework</strong>");
}

#[test]
fn a_watch_outlasts_a_missing_and_a_half_edited_artifact() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    let _watch = start_watch(&sandbox, &["q.md"]);
    let shows = |text: &str| wait_for_page(&sandbox, text);
    shows("Waiting for the first turn");
    sandbox.run(&["1", "--output", "q.md"]).exits(0);
    shows("<strong>Rework</strong>");
    sandbox.edit("q.md", "**Status**: open", "**Status**: accep");
    shows("C1 has no known status");
    shows("<strong>Rework</strong>");
    sandbox.edit("q.md", "**Status**: accep", "**Status**: accepted: we resend");
    shows("<strong>Revise</strong>");
    std::fs::remove_file(sandbox.root.join("q.md")).unwrap();
    shows("q.md is gone");
}
