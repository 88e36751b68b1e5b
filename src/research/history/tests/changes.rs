use serde_json::json;

use super::clone_of;
use crate::research::Changes;
use crate::research::fixture::{ARTIFACT, Tree, data, run};

fn error(tree: &Tree, base: Option<&str>) -> String {
    Changes::since(&tree.roots(), base).unwrap_err().message
}

fn lines<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

#[test]
#[ignore = "needs git"]
fn commits_edits_and_untracked_files_count_but_not_what_the_base_gained_since() {
    let tree = Tree::in_git(&[
        ("ws/.gitignore", "*.log\n"),
        ("ws/edited.py", "a = 1\n"),
        ("ws/gone.py", "b = 1\n"),
        ("ws/old.py", "c = 1\n"),
        ("ws/logo.png", "\0\0\0\0"),
    ]);
    tree.git("ws", &["branch", "work"]);
    tree.write("ws/on_main.py", "d = 1\n");
    tree.commit("Elsewhere");
    tree.git("ws", &["switch", "work"]);
    tree.git("ws", &["mv", "old.py", "new.py"]);
    tree.git("ws", &["rm", "gone.py"]);
    tree.write("ws/.env", "A=canary\n");
    tree.commit("Work");
    for (name, text) in [("edited.py", "a = 2\n"), ("é new/untracked.py", "e = 1\n"), ("a.log", "canary")] {
        tree.write(&format!("ws/{name}"), text);
    }
    tree.write("ws/out.md", ARTIFACT);
    let logo = std::fs::File::options().write(true).open(tree.path("ws/logo.png")).unwrap();
    logo.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();

    let changes = Changes::since(&tree.roots(), None).unwrap();
    assert_eq!(changes.base, "main");
    assert_eq!(
        lines(changes.files()),
        [
            "edited.py (modified, +1 -1, 54 B of diff)",
            "gone.py (deleted, +0 -1, 47 B of diff)",
            "new.py (renamed from old.py, +0 -0, 22 B of diff)",
            "é new/untracked.py (added, +1 -0, 59 B of diff)",
        ]
    );
    assert_eq!(
        lines(changes.left_out()),
        [".env (the file may hold secrets)", "out.md (the file is the record of a debate)"]
    );
    assert!(changes.touches("old.py") && !changes.touches("on_main.py"));
    let prompt = changes.for_prompt(10_000);
    assert!(prompt.contains("--- edited.py\n+++ edited.py\n@@ -1 +1 @@\n-a = 1\n+a = 2\n"), "{prompt}");
    assert!(prompt.contains("Left out: .env") && !prompt.contains("canary"), "{prompt}");
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_large_diff_is_listed_by_file_and_paged_through_a_tool() {
    let tree = Tree::in_git(&[]);
    let added: Vec<String> = (0..3000).map(|number| format!("line number {number}")).collect();
    tree.write("ws/src/big.py", added.join("\n") + "\n");
    tree.write("ws/small.py", "small = 1\n");
    let changes = Changes::since(&tree.roots(), None).unwrap();
    let prompt = changes.for_prompt(10_000);
    assert!(prompt.contains("src/big.py (added, +3000") && prompt.contains("diff tool") && prompt.len() < 500);

    let research = tree.research().with_changes(changes);
    let mut shown = Vec::new();
    let mut next = Some(1);
    while let Some(from_line) = next {
        let page = run(&research, "diff", json!({ "path": "./src/", "from_line": from_line })).await;
        shown.extend(data(&page).iter().filter_map(|line| line.strip_prefix('+')).map(String::from));
        next = page.split_once("from_line ").map(|(_, next)| next.trim_end_matches('.').parse().unwrap());
    }
    assert_eq!(shown[1..], added);
    assert!(run(&research, "diff", json!({})).await.contains("+small = 1"));
    assert!(run(&research, "diff", json!({ "path": "other.py" })).await.contains("changes nothing"));
}

#[test]
#[ignore = "needs git"]
fn each_reason_for_having_no_diff_has_its_own_error() {
    assert!(error(&Tree::new(&[]), None).starts_with("this is not a git repository"));

    let tree = Tree::in_git(&[("ws/a.py", "a = 1\n")]);
    assert_eq!(error(&tree, Some("release")), "this clone has no commit named release");
    assert_eq!(error(&tree, None), "nothing has changed since main");
    tree.write("ws/a.debate.md", ARTIFACT);
    assert!(error(&tree, None).starts_with("nothing has changed since main, apart from a.debate.md"));

    tree.git("ws", &["switch", "--create", "work"]);
    tree.commit("Work");
    let shallow = clone_of(&tree, "--depth=1");
    shallow.git("ws", &["fetch", "--depth=1", "origin", "main:main"]);
    assert!(error(&shallow, Some("main")).contains("too shallow"));

    tree.git("ws", &["branch", "--move", "main", "trunk"]);
    assert!(error(&tree, None).starts_with("cannot tell which branch"));
}

#[test]
#[ignore = "needs git"]
fn the_default_base_is_origins_default_branch() {
    let origin = Tree::in_git(&[]);
    origin.git("ws", &["switch", "--create", "develop"]);
    let clone = clone_of(&origin, "--quiet");
    clone.write("ws/a.py", "a = 1\n");
    assert_eq!(Changes::since(&clone.roots(), None).unwrap().base, "origin/develop");
}
