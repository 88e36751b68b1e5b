//! The page in real Chromium. The checks themselves are in tests/browser.

use std::path::Path;

use super::debates;
use crate::support::sandbox::{Ran, Sandbox};
use crate::support::server::{Answer, Server};

fn page_url(sandbox: &Sandbox) -> String {
    sandbox.run(&["show", "--html"]).exits(0).stdout.trim().to_owned()
}

fn check(sandbox: &Sandbox, script: &str, args: &[impl AsRef<std::ffi::OsStr>]) {
    let tools = std::env::var("DEBATE_TEST_BROWSER").expect("set DEBATE_TEST_BROWSER=$(scripts/ensure-browser)");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser").join(script);
    let mut node = sandbox.program(Path::new(&tools).join("node"));
    Ran::from(node.arg(script).args(args).env("DEBATE_TEST_BROWSER", &tools).output().unwrap()).exits(0);
}

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn cards_filters_links_keyboard_and_print_work() {
    let sandbox = debates::eventful();
    check(&sandbox, "reading.mjs", &[page_url(&sandbox)]);
}

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn saved_choices_do_not_hide_a_reopened_blocker() {
    let sandbox = debates::eventful();
    sandbox.run(&["show", "--html", "reopened.html"]).exits(0);
    sandbox.edit(&sandbox.artifact_path(), "**Status**: open", "**Status**: accepted: we resend");
    sandbox.run(&["show", "--html", "accepted.html"]).exits(0);
    check(&sandbox, "reopened.mjs", &["accepted.html", "reopened.html"].map(|name| sandbox.root.join(name)));
}

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn the_first_screen_has_true_counts_the_fixes_the_code_and_the_winning_side() {
    let sandboxes = [debates::eventful(), debates::verified(), debates::disputed()];
    check(&sandboxes[0], "first-screen.mjs", &sandboxes.each_ref().map(page_url));
}

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn every_page_fits_a_phone_and_reads_in_light_and_dark() {
    let server = Server::start(|_| Answer::new(200, "text/plain", ""));
    let sandboxes = [
        debates::eventful(),
        debates::quiet(&["2", "--format", "panel", "--judge"]),
        debates::verified(),
        debates::by_hand(),
        debates::hostile(&server.url()),
    ];
    check(&sandboxes[0], "looks.mjs", &sandboxes.each_ref().map(page_url));
}

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn hostile_text_runs_nothing_and_requests_nothing() {
    let server = Server::start(|_| Answer::new(200, "text/plain", ""));
    let sandbox = debates::hostile(&server.url());
    // In the workspace itself, links have no folders before them.
    let url = sandbox.run(&["show", "--html", "page.html"]).exits(0).stdout;
    check(&sandbox, "hostile.mjs", &[url.trim(), &server.url()]);
    assert!(server.received().is_empty(), "{:?}", server.received());
}

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn a_watched_page_follows_the_debate_and_keeps_the_readers_place() {
    check(&Sandbox::new().with(&debates::eventful_speakers()), "watch.mjs", &[env!("CARGO_BIN_EXE_debate")]);
}
