//! `debate pr comment`, against a GitHub on loopback.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::{ACCEPTED, OPEN, debated};
use crate::support::sandbox::{PROPOSAL, Sandbox, assert_has, assert_lacks};
use crate::support::server::{Answer, Received, Server};

const BOT: &str = "github-actions[bot]";
const COMMENTS: &str = "/api/v3/repos/o/r/issues/7/comments";

/// An Enterprise server with pull request 7, as a workflow's token sees it.
pub struct GitHub {
    server: Server,
    comments: Arc<Mutex<Vec<Value>>>,
}

impl GitHub {
    pub fn start() -> Self {
        Self::except(|_| None)
    }

    fn except(special: impl Fn(&Received) -> Option<Answer> + Send + Sync + 'static) -> Self {
        let comments = Arc::<Mutex<Vec<Value>>>::default();
        let held = comments.clone();
        let server = Server::start(move |request| {
            special(request).unwrap_or_else(|| answer(request, &mut held.lock().unwrap()))
        });
        Self { server, comments }
    }

    fn add(&self, login: &str, body: &str) {
        add(&mut self.comments.lock().unwrap(), login, body);
    }

    pub fn bodies(&self) -> Vec<String> {
        self.comments.lock().unwrap().iter().map(|comment| comment["body"].as_str().unwrap().to_owned()).collect()
    }

    fn writes(&self) -> Vec<String> {
        let writes = self
            .server
            .received()
            .into_iter()
            .filter(|request| request.method != "GET" && request.path.contains("comments"));
        writes.map(|request| request.method).collect()
    }
}

fn add(comments: &mut Vec<Value>, login: &str, body: &str) -> Value {
    let id = comments.len();
    comments.push(json!({"id": id, "user": {"login": login}, "body": body, "html_url": format!("comment-{id}")}));
    comments[id].clone()
}

fn refusal(status: u16, message: &str) -> Answer {
    Answer::json(status, &json!({"message": message}))
}

fn answer(request: &Received, comments: &mut Vec<Value>) -> Answer {
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    match (request.method.as_str(), path) {
        _ if request.headers["authorization"] != "Bearer dummy-token" => refusal(401, "Bad credentials"),
        ("GET", "/api/v3/user") => refusal(403, "Resource not accessible by integration"),
        ("POST", "/api/graphql") => Answer::json(200, &json!({"data": {"viewer": {"login": BOT}}})),
        ("GET", "/api/v3/repos/o/r/pulls") if query == "head=o%3Awork" => Answer::json(200, &json!([{"number": 7}])),
        ("GET", "/api/v3/repos/o/r/pulls/7") => Answer::json(200, &json!({"base": {"ref": "main"}})),
        ("GET", COMMENTS) => {
            let page: usize = query.split_once("&page=").map_or(1, |(_, page)| page.parse().unwrap());
            let answer = Answer::json(200, &json!(comments.chunks(100).nth(page - 1).unwrap_or_default()));
            let next =
                format!("<http://{}{COMMENTS}?per_page=100&page={}>; rel=\"next\"", request.headers["host"], page + 1);
            if comments.len() > page * 100 { answer.header("link", &next) } else { answer }
        }
        ("POST", COMMENTS) => Answer::json(201, &add(comments, BOT, request.json()["body"].as_str().unwrap())),
        ("PATCH", _) => {
            let id: usize = path.strip_prefix("/api/v3/repos/o/r/issues/comments/").unwrap().parse().unwrap();
            comments[id]["body"] = request.json()["body"].clone();
            Answer::json(200, &comments[id])
        }
        _ => refusal(404, "Not Found"),
    }
}

/// A clone on a branch that has remarked on a debate with an open blocker.
pub fn pull_request(github: &GitHub) -> (Sandbox, String) {
    let (origin, path) = debated();
    let clone = origin.in_git().git_clone(&[]);
    clone.branch("work");
    clone.edit(&path, "## Proposal", "### Refunds share the queue\n\n## Proposal");
    let clone = clone.env("GITHUB_API_URL", &format!("{}/api/v3", github.server.url()));
    (clone.env("GITHUB_REPOSITORY", "o/r").env("GITHUB_TOKEN", "dummy-token"), path)
}

#[test]
fn one_comment_is_posted_and_then_edited() {
    let github = GitHub::start();
    let (sandbox, path) = pull_request(&github);
    let preview = sandbox.run(&["pr", "comment", "--dry-run"]).exits(0).stdout;
    assert!(github.server.received().is_empty());
    sandbox.run(&["pr", "comment"]).exits(0).says("Posted comment-0");
    assert_eq!(github.bodies(), [preview.as_str()]);
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    assert_has(&preview, "**Fails.** Rework: 1 blocker and 2 major concerns");
    assert_has(&preview, &format!("- [C1]({}/o/r/blob/{}/{path}?plain=1#L", github.server.url(), head.trim()));
    assert_has(&preview, &format!("[`{path}`]({}/o/r/blob/{}/{path})", github.server.url(), head.trim()));
    assert_has(&preview, "(major) A retry mails the receipt twice\n  - **Fix:** Key each mail by its order id.\n");
    assert_has(&preview, "- **Edited:** C4 (major) was added by hand: Refunds share the queue");

    sandbox.run(&["pr", "comment", "7"]).exits(0).says("Nothing to change in comment-0");
    sandbox.edit(&path, OPEN, ACCEPTED);
    assert_eq!(sandbox.run(&["pr", "comment", "7", "--json"]).exits(0).json()["action"], "updated");
    assert_has(&github.bodies()[0], "- The outcome went from Rework to Revise");
    sandbox.git(&["restore", "."]);
    sandbox.run(&["pr", "comment", "7"]).exits(0);
    assert_has(&github.bodies()[0], "No debate is touched.");
    assert_eq!(github.writes(), ["POST", "PATCH", "PATCH"]);
}

#[test]
fn a_pull_request_with_no_debate_gets_no_comment() {
    let github = GitHub::start();
    let (sandbox, _) = pull_request(&github);
    sandbox.git(&["restore", "."]);
    sandbox.write("../event.json", r#"{"pull_request": {"number": 7}}"#);
    sandbox.git(&["switch", "--detach"]);
    sandbox.run(&["pr", "comment"]).exits(2).says("debate pr comment NUMBER");
    sandbox.env("GITHUB_EVENT_PATH", "../event.json").run(&["pr", "comment"]).exits(0).says("nothing was posted");
    assert!(github.writes().is_empty());
}

#[test]
fn only_our_own_comment_is_edited_on_whatever_page() {
    let github = GitHub::start();
    let (sandbox, _) = pull_request(&github);
    let marker = sandbox.run(&["pr", "comment", "--dry-run"]).stdout.lines().next().unwrap().to_owned();
    ["someone", "github-actions", "other[bot]"].iter().for_each(|login| github.add(login, &marker));
    (0..200).for_each(|_| github.add(BOT, &format!("> {marker}")));
    github.add(BOT, &marker);
    let before = github.bodies();
    sandbox.run(&["pr", "comment", "7"]).exits(0).says("Updated comment-203");
    assert_eq!(github.bodies()[..203], before[..203]);

    let person =
        GitHub::except(|request| request.path.ends_with("/user").then(|| Answer::json(200, &json!({"login": "me"}))));
    [BOT, "me"].iter().for_each(|login| person.add(login, &marker));
    pull_request(&person).0.run(&["pr", "comment", "7"]).exits(0).says("Updated comment-1");
}

#[test]
fn rate_limits_and_outages_are_waited_out_but_a_post_is_not_doubled() {
    let count = AtomicUsize::new(0);
    let github = GitHub::except(move |_| match count.fetch_add(1, Ordering::Relaxed) {
        0 => Some(refusal(502, "Bad gateway")),
        3 => Some(refusal(403, "You have exceeded a secondary rate limit").header("retry-after", "0")),
        _ => None,
    });
    pull_request(&github).0.run(&["pr", "comment", "7"]).exits(0).on_stderr("rate limit").says("Posted");
    assert_eq!(github.bodies().len(), 1);

    let github = GitHub::except(|request| (request.method == "POST").then(|| refusal(502, "Bad gateway")));
    pull_request(&github).0.run(&["pr", "comment", "7"]).exits(2).says("Run the same command later.");
    assert_eq!(github.writes(), ["POST"]);

    let github = GitHub::except(|_| Some(refusal(429, "Slow down").header("retry-after", "3600")));
    pull_request(&github).0.run(&["pr", "comment", "7"]).exits(2).says("in 3600 seconds");
}

#[test]
fn a_read_only_token_falls_back_on_the_job_summary() {
    let github = GitHub::except(|request| (request.method == "POST").then(|| refusal(403, "Not for dummy-token")));
    let (sandbox, _) = pull_request(&github);
    sandbox.run(&["pr", "comment", "7"]).exits(2).says("pull-requests: write").never_says("dummy-token");
    let sandbox = sandbox.env("GITHUB_STEP_SUMMARY", "../summary.md");
    sandbox.run(&["pr", "comment", "7"]).exits(0).on_stderr("may not comment");
    assert_has(&sandbox.read("../summary.md"), "Rework: 1 blocker and");
}

#[test]
fn wrong_settings_name_their_fix() {
    let github = GitHub::start();
    let (sandbox, _) = pull_request(&github);
    sandbox.run(&["pr", "comment", "8"]).exits(2).says("Check the number and --repo");
    let sandbox = sandbox.env("GITHUB_TOKEN", "expired");
    sandbox.run(&["pr", "comment", "7"]).exits(2).says("Bad credentials");
    sandbox.env("GITHUB_TOKEN", "").run(&["pr", "comment", "7"]).exits(2).says("Set GITHUB_TOKEN or GH_TOKEN");
}

#[test]
fn a_redirect_is_followed_only_on_the_same_server() {
    let elsewhere = Server::start(|_| Answer::json(200, &json!([])));
    let away = elsewhere.url();
    let github = GitHub::except(move |request| {
        let moved = |to: &str| refusal(307, "Moved").header("location", to);
        match request.path.split('/').nth(5) {
            Some("renamed") => Some(moved(&request.path.replace("renamed", "r"))),
            Some("away") => Some(moved(&away)),
            _ => None,
        }
    });
    let (sandbox, _) = pull_request(&github);
    sandbox.run(&["pr", "comment", "7", "--repo", "o/renamed"]).exits(0).says("Posted");
    sandbox.run(&["pr", "comment", "7", "--repo", "o/away"]).exits(2).says("307");
    assert!(elsewhere.received().is_empty());
}

#[test]
fn no_text_in_an_artifact_mentions_links_or_loads() {
    let github = GitHub::start();
    let (sandbox, path) = pull_request(&github);
    let live = r"LIVE @ops &#64;ops \`@ops o/r#12 GH-3 https://x.test/o/r/issues/4 !\[a\](https://x.test/a.png) \<img src=a> `";
    sandbox.edit(&path, "# Debate: ", &format!("# Debate: {live} "));
    sandbox.edit(&path, "### C2: ", &format!("### C2: {live} "));
    sandbox.edit(&path, OPEN, &format!("- **Status**: accepted: {live}"));
    sandbox.write("@ops `#5` [x](y).debate.md", "");
    let body = sandbox.run(&["pr", "comment", "--dry-run"]).exits(0).stdout;
    assert_eq!(body.matches("LIVE").count(), 3, "{body}");
    for event in Parser::new_ext(body.split_once('\n').unwrap().1, Options::all()) {
        match event {
            Event::Text(text) => ["@", "#", "GH-", "://"].iter().for_each(|live| assert_lacks(&text, live)),
            Event::Start(Tag::Link { dest_url, .. }) => {
                assert_has(&dest_url, &format!("{}/o/r/blob/", github.server.url()))
            }
            Event::Start(Tag::Image { .. }) | Event::Html(_) | Event::InlineHtml(_) => panic!("{event:?} in {body}"),
            _ => {}
        }
    }
}

#[test]
fn a_long_comment_is_cut_and_keeps_the_failures() {
    let github = GitHub::start();
    let (sandbox, path) = pull_request(&github);
    let concerns = format!("### {}\n\n", "語".repeat(500)).repeat(40);
    let passing =
        sandbox.read(&path).replacen(OPEN, ACCEPTED, 1).replacen("## Proposal", &format!("{concerns}## Proposal"), 1);
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("threads/{name}/README.md"), PROPOSAL);
        sandbox.write(&format!("threads/{name}/artifacts/debate-20260101.md"), &passing);
    }
    sandbox.run(&["pr", "comment", "7"]).exits(0);
    let body = &github.bodies()[0];
    assert!(body.len() < 65_536, "{}", body.len());
    ["1 failed, 3 passed", "C1 (blocker) is open", "And 12 more", "The rest is left out"]
        .iter()
        .for_each(|text| assert_has(body, text));
}
