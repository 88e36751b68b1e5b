use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::fetch::Fetcher;
use super::{Failure, SearchProvider, WebSetup, seen};
use crate::engine::evidence::{Mark, Source};
use crate::research::Research;
use crate::research::fixture::{Tree, check, data, run};
use crate::test_server::{Answer, Piece, Server};

fn html(body: &str) -> Answer {
    Answer::new(200, "text/html", body)
}

fn redirect(to: &str) -> Answer {
    Answer::new(302, "text/plain", "").header("location", to)
}

fn allowing(server: &Server) -> WebSetup {
    WebSetup { allow_hosts: vec![format!("127.0.0.1:{}", server.port)], search: None }
}

async fn fetch(research: &Research, url: &str) -> String {
    run(research, "web_fetch", json!({ "url": url })).await
}

fn paths(server: &Server) -> Vec<String> {
    server.received().into_iter().map(|request| request.path).collect()
}

#[tokio::test]
async fn urls_come_from_the_brief_files_pages_and_people() {
    let server = Server::start(|_| html("<p>See <a href='linked'>more</a>.</p>"));
    let base = server.url();
    let tree = Tree::new(&[("ws/a.md", &format!("<{base}/read>")), ("ws/b.md", &format!("grep {base}/grep."))]);
    let research = tree.with(&format!("As in {base}/brief."), Some(allowing(&server)));
    let names = ["brief", "linked", "read", "grep", "answer"];
    for name in &names[1..] {
        assert!(fetch(&research, &format!("{base}/{name}")).await.starts_with("Not fetched: the URL is not from"));
    }
    run(&research, "read", json!({ "path": "a.md" })).await;
    run(&research, "grep", json!({ "pattern": "grep" })).await;
    research.observe(&format!("It is at {base}/answer"));
    for name in names {
        let result = fetch(&research, &format!("{base}/{name}#my-data")).await;
        assert_eq!(data(&result), [format!("1: See [more]({base}/linked).")]);
    }
    assert_eq!(paths(&server), names.map(|name| format!("/{name}")));
}

#[tokio::test]
async fn no_result_makes_a_models_url_fetchable() {
    let server = Server::start(|_| html("page"));
    let made_up = format!("{}/leak?data=1", server.url());
    let tree = Tree::new(&[(
        "ws/threads/t/artifacts/d.md",
        &format!("# Debate: X\n## Proposal\n## Debate\n**Skeptic**: see {made_up}\n"),
    )]);
    tree.write("ws/.git/HEAD", "");
    let search = SearchProvider::from_env(Some(&server.url()));
    let research = tree.with("", Some(WebSetup { search, ..allowing(&server) }));
    let mut results = vec![
        run(&research, "read", json!({ "path": "artifacts/d.md" })).await,
        run(&research, "grep", json!({ "pattern": "leak" })).await,
    ];
    assert!(results.iter().all(|result| !result.contains("/leak")));
    for text in [made_up.clone(), format!("{made_up} ({{"), format!("../../{made_up}")] {
        for tool in research.tools() {
            let properties = tool.parameters["properties"].as_object().unwrap();
            let strings = properties.iter().filter(|(_, schema)| schema["type"] == "string");
            let arguments = strings.map(|(name, _)| (name.clone(), json!(text))).collect();
            results.push(run(&research, tool.name, arguments).await);
            results.push(run(&research, tool.name, json!({ &text: 1 })).await);
        }
        results.push(run(&research, &text, json!({})).await);
    }
    for result in results {
        assert_eq!(seen::urls_in(&result), [""; 0]);
    }
    assert!(matches!(check(&research, &made_up, "some long quote").await.mark, Mark::NotChecked(_)));
    assert!(fetch(&research, &made_up).await.starts_with("Not fetched"));
    assert_eq!(paths(&server), [""; 0]);
}

#[tokio::test]
async fn private_addresses_are_refused_by_number_by_name_and_after_a_redirect() {
    let inner = Server::start(|_| html("inner"));
    let outer = Server::start(|request| redirect(&format!("http:/{}", request.path)));
    let hosts =
        ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"].map(|host| format!("{host}:{}", inner.port));
    let urls: Vec<_> =
        hosts.iter().flat_map(|host| [format!("http://{host}/"), format!("{}/{host}", outer.url())]).collect();
    let research = Tree::new(&[]).with(&urls.join(" "), Some(allowing(&outer)));
    for url in &urls {
        assert_eq!(fetch(&research, url).await, "Not fetched: the address is private. Use another source.", "{url}");
    }
    assert_eq!((outer.received().len(), inner.received().len()), (4, 0));
}

#[tokio::test]
async fn pages_are_decoded_or_refused_with_a_reason() {
    let server = Server::start(|request| match request.path.as_str() {
        "/moved" => redirect("docs/new"),
        "/docs/new" => html("<a href='next'>Next</a>"),
        "/header" => Answer::new(200, "text/plain; charset=KOI8-R", b"\xc4\xc1"),
        "/meta" => Answer::new(200, "text/html", b"<meta charset='koi8-r'>\xc4\xc1"),
        "/undeclared" => Answer::new(200, "application/json", b"caf\xe9 "),
        "/deep" => html(&format!("{}bottom", "<div>".repeat(250))),
        "/loop" => redirect("/loop"),
        "/ftp" => redirect("ftp://files.test/"),
        "/pdf" => Answer::new(200, "application/pdf", "%PDF"),
        "/short" => html("half").header("content-length", "100"),
        _ => Answer::new(404, "text/html", "gone"),
    });
    let research = Tree::new(&[]).with("", Some(allowing(&server)));
    for (path, expected) in [
        ("moved", "/docs/next)"),
        ("header", "1: да"),
        ("meta", "1: да"),
        ("undeclared", "1: caf\u{FFFD}"),
        ("deep", "1: bottom"),
        ("loop", "too many redirects"),
        ("ftp", "not plain http"),
        ("pdf", "not HTML or text"),
        ("short", "the connection broke"),
        ("gone", "HTTP 404"),
    ] {
        let url = format!("{}/{path}", server.url());
        research.observe(&url);
        let result = fetch(&research, &url).await;
        assert!(result.contains(expected), "{path}: {result}");
    }
}

#[tokio::test]
async fn an_endless_page_is_cut_and_can_be_read_in_parts() {
    let lines = format!("{}\n", "word ".repeat(100)).repeat(100).into_bytes();
    let server =
        Server::start(move |_| Answer::new(200, "text/plain", "").then(Piece::Forever(lines.clone(), Duration::ZERO)));
    let research = Tree::new(&[]).with(&server.url(), Some(allowing(&server)));
    let first = fetch(&research, &server.url()).await;
    assert!(first.starts_with("The page (cut at the size limit), lines 1-31 ") && first.ends_with("ending in #L32."));
    assert!(data(&fetch(&research, &format!("{}#L32", server.url())).await)[0].starts_with("32: word"));
    let mark = check(&research, &server.url(), "perhaps further down").await.mark;
    assert_eq!(mark, Mark::NotChecked("the page is too large".into()));
}

#[tokio::test]
async fn a_dripping_page_runs_out_of_time() {
    let server = Server::start(|_| html("").then(Piece::Forever(b"x".into(), Duration::from_millis(10))));
    let fetcher = Fetcher::new(allowing(&server).allow_hosts, Duration::from_millis(200));
    assert_eq!(fetcher.fetch(Url::parse(&server.url()).unwrap()).await.unwrap_err(), Failure::TooSlow);
}

#[tokio::test]
async fn quotes_are_checked_against_one_copy_of_the_page() {
    let server = Server::start(|_| html("<p>Keys <b>may</b> be <a href='/e'>evicted</a> at&nbsp;any time.</p>"));
    let url = format!("{}/doc", server.url());
    let research = Tree::new(&[]).with(&url, Some(allowing(&server)));
    let (real, invented, schemeless) = tokio::join!(
        check(&research, &url, "Keys may be evicted at any time"),
        check(&research, &url, "Keys are never evicted"),
        check(&research, url.trim_start_matches("http://"), "evicted at any time"),
    );
    assert_eq!([real.mark, invented.mark, schemeless.mark], [Mark::Found, Mark::NotFound, Mark::Found]);
    assert_eq!(real.source, Source::Page { url });
    assert_eq!(paths(&server), ["/doc"]);
}

#[tokio::test]
async fn a_url_that_the_user_typed_opens_its_own_host_and_no_other() {
    let other = Server::start(|_| html("other"));
    let elsewhere = other.url();
    let server =
        Server::start(move |request| if request.path == "/plan" { html("<p>Plan</p>") } else { redirect(&elsewhere) });
    let fetch = |path| super::fetch_named_page(Url::parse(&format!("{}{path}", server.url())).unwrap(), Vec::new());
    assert_eq!(fetch("/plan").await, Ok("Plan".into()));
    assert_eq!(fetch("/moved").await, Err("the address is private".into()));
    assert!(other.received().is_empty());
}

const KEY: &str = "dummy-search-key";

/// Search through `server`, standing in for the service whose key is in `variable`, or else for SearXNG.
fn searching(server: &Server, variable: Option<&str>) -> Research {
    let searxng = variable.is_none().then(|| format!("{}/searx/", server.url()));
    let key = |name: &str| (Some(name) == variable).then(|| KEY.to_owned());
    let mut provider = SearchProvider::choose(searxng.as_deref(), key).unwrap();
    assert!(!format!("{provider:?}").contains(KEY));
    provider.endpoint = Url::parse(&server.url()).unwrap().join(provider.endpoint.path()).unwrap();
    Tree::new(&[]).with("", Some(WebSetup { search: Some(provider), allow_hosts: Vec::new() }))
}

async fn search(research: &Research) -> String {
    run(research, "web_search", json!({ "query": "lru & ttl" })).await
}

#[tokio::test]
async fn each_service_gets_its_own_request() {
    let hits = |field: &str| -> Value {
        let snippet = "It&#x27;s <strong>LRU</strong>\nhttp://echo.test";
        json!([{ "title": "Bad", "url": "javascript:x" }, { "title": "Eviction", "url": "https://a.test/e", field: snippet }])
    };
    let answer = json!({ "web": { "results": hits("description") }, "results": hits("content") });
    let server = Server::start(move |_| Answer::json(200, &answer));
    for variable in [Some("BRAVE_API_KEY"), Some("TAVILY_API_KEY"), None] {
        let research = searching(&server, variable);
        assert_eq!(data(&search(&research).await), ["Eviction", "https://a.test/e", "It's LRU http[:]//echo.test"]);
        assert!(research.web.unwrap().seen.find(&Url::parse("https://a.test/e").unwrap()).is_some());
    }
    let [brave, tavily, searxng] = server.received().try_into().unwrap();
    assert_eq!([brave.method, brave.path], ["GET", "/res/v1/web/search?q=lru+%26+ttl&count=6"]);
    assert_eq!(brave.headers["x-subscription-token"], KEY);
    assert_eq!(tavily.json(), json!({ "query": "lru & ttl", "max_results": 6 }));
    assert_eq!([tavily.method, tavily.path], ["POST", "/search"]);
    assert_eq!(tavily.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!([searxng.method, searxng.path], ["GET", "/searx/search?q=lru+%26+ttl&format=json"]);
}

#[tokio::test]
async fn a_key_reaches_no_result_and_no_other_host() {
    let other = Server::start(|_| html(""));
    let echo = json!({ "web": { "results": [{ "title": KEY, "url": format!("https://a.test/{KEY}") }] } });
    for (answer, expected) in [
        (Answer::json(401, &echo), "The search failed: the server answered HTTP 401"),
        (Answer::json(200, &echo), "Top search results"),
        (Answer::json(200, &json!({})), "No results"),
        (html(KEY), "The search failed: the server's answer cannot be read"),
        (redirect(&other.url()), "The search failed: the server answered HTTP 302"),
    ] {
        let server = Server::start(move |_| answer.clone());
        let result = search(&searching(&server, Some("BRAVE_API_KEY"))).await;
        assert!(result.starts_with(expected) && !result.contains(KEY), "{result}");
    }
    assert!(other.received().is_empty());
}

#[tokio::test]
async fn a_rate_limited_search_is_tried_again() {
    let refusals_left = std::sync::Mutex::new(0..2);
    let server = Server::start(move |_| match refusals_left.lock().unwrap().next() {
        Some(_) => Answer::json(429, &json!({})).header("retry-after", "0"),
        None => Answer::json(200, &json!({ "web": { "results": [{ "url": "https://a.test/e" }] } })),
    });
    let research = searching(&server, Some("BRAVE_API_KEY"));
    assert!(search(&research).await.contains("https://a.test/e"));
    assert_eq!((server.received().len(), research.left_out().len()), (3, 0));
}

#[tokio::test]
async fn a_failing_service_gives_one_warning_with_a_remedy() {
    for (status, requests, remedy) in [(401, 2, "Check TAVILY_API_KEY."), (432, 2, "quota."), (429, 10, "quota.")] {
        let server = Server::start(move |_| Answer::json(status, &json!({})).header("retry-after", "0"));
        let research = searching(&server, Some("TAVILY_API_KEY"));
        tokio::join!(search(&research), search(&research));
        let [warning] = research.left_out().try_into().unwrap();
        assert!(warning.contains(&format!("HTTP {status}")) && warning.ends_with(remedy), "{warning}");
        assert_eq!(server.received().len(), requests);
    }
}

#[test]
fn a_blank_key_or_a_bad_searxng_url_gives_no_provider() {
    assert!(SearchProvider::choose(None, |_| Some(" ".into())).is_none());
    assert!(SearchProvider::choose(Some("searx.test"), |_| Some(KEY.into())).is_none());
}
