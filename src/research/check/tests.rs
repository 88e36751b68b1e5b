use crate::engine::evidence::{Evidence, Mark, Source};
use crate::research::fixture::{Tree, check};

const CONF: &str = "port 6379\r\n\r\nmaxmemory-policy allkeys-lru\r\n";
const QUOTE: &str = "maxmemory-policy allkeys-lru";

fn file(path: &str, line: Option<u32>) -> Source {
    Source::File { path: path.into(), line }
}

fn named(name: &str) -> Source {
    Source::Named(name.into())
}

fn not_checked(reason: &str) -> Mark {
    Mark::NotChecked(reason.into())
}

#[tokio::test]
async fn a_real_quote_gets_its_line_however_the_source_is_written() {
    let tree = Tree::new(&[("ws/ops/redis.conf", CONF)]);
    let research = tree.research();
    let absolute = tree.path("ws/ops/redis.conf").display().to_string();
    let places = ["", ":12", ":1-4", ":3:7", "#L12", "#L1-L9", "?plain=1#L2", ", line 3", " (lines 1-3)", " (memory)"];
    let mut sources = places.map(|place| format!("ops/redis.conf{place}")).to_vec();
    sources.extend(
        ["./ops/redis.conf", " `ops/redis.conf`:3", "ops\\redis.conf", "../../ops/redis.conf"].map(String::from),
    );
    sources.extend([format!("{absolute}:3"), format!("file://{absolute}"), absolute]);
    for source in sources {
        let expected = Evidence { source: file("ops/redis.conf", Some(3)), quote: QUOTE.into(), mark: Mark::Found };
        assert_eq!(check(&research, &source, &format!("3: {QUOTE}")).await, expected, "{source}");
    }
}

#[tokio::test]
async fn the_end_of_a_path_is_enough_when_one_file_fits() {
    let code = "def pay():\n    charge(order)\n";
    let tree = Tree::new(&[("ws/src/deep/a.py", code), ("ws/lib/a.py", "other"), ("ws/src/data.py", code)]);
    tree.write("ws/my docs/Makefile", code);
    let research = tree.research();
    let sources = "a.py|deep/a.py|a.py:12|a.py::pay|a.py::Shop::pay|a.py:pay|a.py#pay|a.py(2)|a.py, pay()|`pay` in `a.py`|\
                   [a.py](src/deep/a.py)|[the code](../../src/deep/a.py#L2)|@src/deep/a.py|/src/deep/a.py|\
                   b/src/deep/a.py|src/deep/a.py::pay|File: src/deep/a.py, line 2|deep\\a.py";
    for source in sources.split('|') {
        let evidence = check(&research, source, "charge( order )").await;
        assert_eq!(evidence.to_string(), "src/deep/a.py:2 \"charge(order)\" (quote found)", "{source}");
    }
    for source in ["Makefile", "[it](my%20docs/Makefile)"] {
        assert_eq!(check(&research, source, "charge(order)").await.source, file("my docs/Makefile", Some(2)));
    }
    assert_eq!(check(&research, "elsewhere/a.py", "charge(order)").await.mark, Mark::NotFound);

    tree.write("ws/lib/a.py", code);
    assert_eq!(check(&research, "a.py", "charge(order)").await.mark, not_checked("several files have that name"));
}

#[tokio::test]
async fn a_quote_in_code_is_told_from_one_in_the_proposal() {
    let tree = Tree::new(&[("ws/plan.md", "Retry it forever."), ("ws/pay.py", "retry(forever)")]);
    let research = tree.with("Retry it forever.", None);
    for (source, quote, in_brief, in_code) in [
        ("brief", "Retry it forever", true, false),
        ("plan.md", "Retry it forever", false, false),
        ("pay.py", "retry(forever)", false, true),
        ("pay.py", "retry(3 times)", false, false),
        ("brief", "retry(forever)", false, false),
    ] {
        let evidence = check(&research, source, quote).await;
        assert_eq!(evidence.mark == Mark::Found && evidence.source == named("brief"), in_brief, "{source}");
        assert_eq!(evidence.is_found_in_code(|path| path == "plan.md"), in_code, "{source}");
    }
}

#[tokio::test]
async fn a_line_with_a_token_can_be_quoted_as_the_tools_show_it() {
    let tree = Tree::new(&[("ws/run.sh", &format!("login ghp_{} --quiet", "a1B2".repeat(9)))]);
    let evidence = check(&tree.research(), "run.sh", "login [key removed] --quiet").await;
    assert_eq!(evidence.to_string(), "run.sh:1 \"login [key removed] --quiet\" (quote found)");
}

#[tokio::test]
async fn of_files_with_one_name_the_one_with_the_quote_is_meant() {
    let tree = Tree::new(&[
        ("ws/README.md", "in the workspace"),
        ("ws/threads/t/README.md", "in the thread"),
        ("extra/README.md", "in the other root"),
        ("ws/C# (old).md", "an awkward name"),
    ]);
    let research = tree.research();
    for (source, quote, expected) in [
        ("README.md", "in the workspace", file("README.md", Some(1))),
        ("README.md", "in the thread", file("threads/t/README.md", Some(1))),
        ("README.md", "in the other root", file("../extra/README.md", Some(1))),
        ("README.md", "in none of them", file("README.md", None)),
        ("C# (old).md", "an awkward name", file("C# (old).md", Some(1))),
    ] {
        assert_eq!(check(&research, source, quote).await.source, expected);
    }
}

#[tokio::test]
async fn what_is_not_found_says_why() {
    let tree = Tree::new(&["ws/redis.conf", "ws/.env", "ws/a.log", "out/x.conf"].map(|name| (name, CONF)));
    tree.write("ws/.gitignore", "*.log");
    let research = tree.research();
    let (outside, gone) =
        (tree.path("out/x.conf").display().to_string(), tree.path("ws/gone.rs").display().to_string());
    let page = Source::Page { url: "https://a.test/x".into() };
    let no_source = "the source is not a file, a URL or the brief";
    for (source, quote, expected_source, mark) in [
        ("redis.conf:3", "maxmemory-policy noeviction", file("redis.conf", None), Mark::NotFound),
        ("redis.conf", "", file("redis.conf", None), not_checked("the quote is too short")),
        ("redis.conf", "port", file("redis.conf", None), not_checked("the quote is too short")),
        (
            "redis.conf",
            "port 6379 ... allkeys-lru",
            file("redis.conf", None),
            not_checked("the quote leaves words out"),
        ),
        ("src/gone.rs:4", QUOTE, named("src/gone.rs"), Mark::NotFound),
        ("Makefile", QUOTE, named("Makefile"), Mark::NotFound),
        (&gone, QUOTE, named("gone.rs"), Mark::NotFound),
        (".env", QUOTE, named(".env"), not_checked("the file may hold secrets")),
        ("a.log", QUOTE, file("a.log", None), not_checked("git ignores the file")),
        (&outside, QUOTE, named("x.conf"), not_checked("the file is outside the readable folders")),
        ("[docs](https://me:pw@a.test/x).", QUOTE, page, not_checked("the web is off")),
        ("javascript:alert(1)", QUOTE, named("javascript:alert(1)"), Mark::NotFound),
        ("the Redis manual", QUOTE, named("the Redis manual"), not_checked(no_source)),
        ("", QUOTE, named("no source"), not_checked(no_source)),
    ] {
        let expected = Evidence { source: expected_source, quote: quote.into(), mark };
        assert_eq!(check(&research, source, quote).await, expected, "{source}");
    }
}

#[tokio::test]
async fn a_source_never_holds_an_absolute_path() {
    let tree = Tree::new(&[]);
    let research = tree.research();
    let home = tree.path("private place/notes.md").display().to_string();
    for source in
        [&format!("see {home}"), &format!("a,{home}"), &format!("[n]({home})"), "C:\\private\\n.md", "~/private/n.md"]
    {
        let Source::Named(name) = check(&research, source, QUOTE).await.source else { panic!("{source}") };
        assert!(!name.contains("private") && !name.contains(['/', '\\']), "{name}");
    }
}

#[tokio::test]
async fn the_brief_goes_by_many_names() {
    let tree = Tree::new(&[]);
    let research = tree.with("# Move the queue\n\n## Quick Resume\n\nIt takes **two weeks**.", None);
    for source in
        ["brief", "The Proposal", "brief:5", "Brief (Problem)", "proposal summary", "Move the queue", "## Quick Resume"]
    {
        for (quote, shown, mark) in [
            ("it takes two weeks", "It takes **two weeks**", Mark::Found),
            ("It takes two days", "It takes two days", Mark::NotFound),
        ] {
            let expected = Evidence { source: named("brief"), quote: shown.into(), mark };
            assert_eq!(check(&research, source, quote).await, expected, "{source}");
        }
    }
    assert_eq!(check(&research, "A title from the framing", "It takes two weeks").await.mark, Mark::Found);
}
