use serde_json::json;

use crate::research::fixture::{Tree, run};
use crate::research::{Research, SearchProvider, WebSetup};

fn names(research: &Research) -> String {
    research.tools().iter().map(|tool| tool.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_tools_that_can_work_are_offered() {
    let tree = Tree::new(&[]);
    let search = SearchProvider::from_env(Some("http://search.test"));
    let with_search = tree.with("", Some(WebSetup { search, allow_hosts: vec![] }));
    assert_eq!(names(&with_search), "read list glob grep web_search web_fetch");
    assert_eq!(with_search.left_out(), [""; 0]);

    let without_search = tree.with("", Some(WebSetup::default()));
    assert_eq!(names(&without_search), "read list glob grep web_fetch");
    assert!(without_search.left_out().concat().starts_with("No web_search: it needs"));

    tree.write("ws/.git/HEAD", "");
    assert_eq!(names(&tree.research()), "read list glob grep log blame show");
}

#[test]
fn turning_the_web_off_is_no_cause_for_a_warning() {
    assert_eq!(Tree::new(&[]).research().left_out(), [""; 0]);
}

#[tokio::test]
async fn an_unknown_argument_is_answered_with_the_right_ones() {
    let tree = Tree::new(&[("ws/a.txt", "one\ntwo\n")]);
    assert_eq!(
        run(&tree.research(), "read", json!({ "path": "a.txt", "offset": 2 })).await,
        "There is no argument `offset`. The arguments of read are: `path` (string, required), \
         `from_line` (integer, optional), `to_line` (integer, optional)."
    );
}

#[tokio::test]
async fn bad_calls_get_advice() {
    let tree = Tree::new(&[("ws/a.txt", "one\ntwo\n")]);
    let research = tree.research();
    for (name, arguments, advice) in [
        ("write", json!({}), "There is no such tool. Use one of: read, list, glob, grep."),
        ("web_search", json!({ "query": "x" }), "There is no such tool"),
        ("diff", json!({}), "There is no such tool"),
        ("read", json!("a.txt"), "Call it again with `path`"),
        ("read", json!({ "path": 3 }), "`path` must be a string"),
        ("read", json!({ "path": "a.txt", "from_line": "top" }), "`from_line` must be"),
        ("read", json!({ "path": "a.txt", "from_line": 2, "to_line": 1 }), "`to_line` must not"),
        ("read", json!({ "path": "a.txt", "from_line": "2", "to_line": 0, "limit": null }), "a.txt, lines 2-2 of 2"),
        ("read", json!({ "path": "a\0b" }), "Not read"),
        ("grep", json!({ "pattern": "x".repeat(5000) }), "`pattern` is too long"),
        ("grep", json!({ "pattern": "(" }), "Bad regex: unclosed group"),
        ("grep", json!({ "pattern": "one", "files_only": "maybe" }), "`files_only` must be true or false"),
        ("grep", json!({ "pattern": "one", "path": "*.txt" }), "Not searched: `path` is no file or folder"),
        ("glob", json!({ "pattern": "{a" }), "Bad glob"),
        ("list", json!({ "path": "a.txt" }), "Not listed: that is a file"),
    ] {
        let result = run(&research, name, arguments).await;
        assert!(result.starts_with(advice), "{result}");
    }
}
