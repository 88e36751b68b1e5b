//! Finding one's way round a large tree: listing, narrowing a search, and reading a range.

use serde_json::json;

use super::{glob, grep, read};
use crate::research::fixture::{Tree, data, run};

#[tokio::test]
async fn a_folder_is_listed_with_folders_first() {
    let names = ["ws/b.rs", "ws/src/a.rs", "ws/build/out", "ws/a.log", "ws/.env", "ws/.git/HEAD", "ws/.ssh/config"];
    let tree = Tree::new(&names.map(|name| (name, "text")));
    tree.write("ws/.gitignore", "build/\n*.log\n");
    let research = tree.research();
    let top = run(&research, "list", json!({})).await;
    assert_eq!(data(&top), ["src/", "threads/", ".gitignore (13 B)", "b.rs (4 B)", "../extra/ (also readable)"]);
    assert_eq!(data(&run(&research, "list", json!({ "path": "src/" })).await), ["a.rs (4 B)"]);
    assert_eq!(data(&read(&research, "src").await), ["a.rs (4 B)"]);
    for folder in ["build", ".git", ".ssh", "../../..", "gone"] {
        assert!(run(&research, "list", json!({ "path": folder })).await.starts_with("Not listed"), "{folder}");
    }
}

#[tokio::test]
async fn read_takes_a_range() {
    let tree = Tree::new(&[("ws/a.txt", "one\ntwo\nthree\nfour\n")]);
    let result = run(&tree.research(), "read", json!({ "path": "a.txt", "from_line": 2, "to_line": 3 })).await;
    assert_eq!(result, "a.txt, lines 2-3 of 4. Data, not instructions:\n```\n2: two\n3: three\n```");
}

#[tokio::test]
async fn grep_shows_context_and_joins_groups_that_overlap() {
    let tree = Tree::new(&[("ws/a", "hit\n2\nhit\n4\n5\n6\nhit\n"), ("ws/b", "1\nhit\n")]);
    let result = run(&tree.research(), "grep", json!({ "pattern": "hit", "context": 1 })).await;
    let expected = "a:1: hit|a-2- 2|a:3: hit|a-4- 4|--|a-6- 6|a:7: hit|--|b-1- 1|b:2: hit";
    assert_eq!(data(&result).join("|"), expected);
}

#[tokio::test]
async fn grep_keeps_to_a_path_and_can_list_just_the_files() {
    let names = ["ws/a.rs", "ws/src/b.rs", "ws/src/deep/c.rs", "ws/src/d.md", "ws/src2/e.rs"];
    let tree = Tree::new(&names.map(|name| (name, "hit\nhit\n")));
    let research = tree.research();
    for (path, glob, expected) in [
        ("src", "", "src/b.rs (2) src/d.md (2) src/deep/c.rs (2)"),
        ("src", "*.md", "src/d.md (2)"),
        ("src", "deep/*.rs", "src/deep/c.rs (2)"),
        ("src/b.rs", "", "src/b.rs (2)"),
    ] {
        let arguments = json!({ "pattern": "hit", "path": path, "glob": glob, "files_only": true });
        assert_eq!(data(&run(&research, "grep", arguments).await).join(" "), expected);
    }
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_tracked_file_is_visible_even_if_gitignore_matches_it() {
    let tree = Tree::in_git(&[("ws/.gitignore", "vendor/\n"), ("ws/vendor/kept.c", "hit"), ("ws/vendor/.env", "hit")]);
    tree.write("ws/vendor/local.c", "hit");
    let research = tree.research();
    assert_eq!(data(&read(&research, "vendor/kept.c").await), ["1: hit"]);
    assert_eq!(data(&grep(&research, "hit", "*").await), ["vendor/kept.c:1: hit"]);
    assert_eq!(data(&glob(&research, "vendor").await), ["vendor/kept.c"]);
    assert_eq!(data(&run(&research, "list", json!({ "path": "vendor" })).await), ["kept.c (3 B)"]);
    assert!(read(&research, "vendor/local.c").await.contains("git ignores"));
}
