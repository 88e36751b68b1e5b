mod changes;

use serde_json::json;

use crate::research::Changes;
use crate::research::fixture::{ARTIFACT, Tree, data, run};

#[tokio::test]
#[ignore = "needs git"]
async fn log_blame_and_show_lead_to_the_reason_for_a_line() {
    let tree = Tree::in_git(&[("ws/old.py", "import bank\nimport log\nretries = 3\n"), ("ws/other.py", "")]);
    tree.git("ws", &["mv", "old.py", "pay.py"]);
    tree.commit("Rename");
    tree.write("ws/pay.py", "import bank\nimport log\nretries = 0\n");
    tree.write("ws/other.py", "unrelated\n");
    let id = tree.commit("Stop retrying\n\nThe bank charged twice.");
    tree.write("ws/pay.py", "import bank\nimport log\nretries = 0\nnew = 1\n");
    let research = tree.research();

    let log = run(&research, "log", json!({ "path": "pay.py" })).await;
    assert!(log.starts_with("Commits 1-3") && log.contains("2026-01-02 Test\nStop retrying\n\nThe bank"), "{log}");
    assert!(run(&research, "log", json!({ "path": "pay.py", "skip": 2 })).await.contains("Test\nStart"));
    assert!(run(&research, "log", json!({ "path": "old.py" })).await.starts_with("Commits 1-2"));
    assert!(run(&research, "log", json!({ "search": "CHARGED" })).await.starts_with("Commits 1-1"));

    let blame = run(&research, "blame", json!({ "path": "pay.py", "from_line": 3, "to_line": 99 })).await;
    let commit = format!("[{} 2026-01-02 Test] Stop retrying", &id[..12]);
    assert_eq!(data(&blame), [&commit, "3: retries = 0", "[not committed]", "4: new = 1"]);

    let shown = run(&research, "show", json!({ "commit": &id[..12], "path": "pay.py" })).await;
    assert!(shown.contains("charged twice") && shown.contains("-retries = 3\n+retries = 0\n"), "{shown}");
    assert!(!shown.contains("unrelated"));
}

#[tokio::test]
#[ignore = "needs git"]
async fn history_obeys_the_rules_on_secrets_and_debates() {
    let key = format!("canary\n-----BEGIN {0} KEY-----\n{1}\n-----END {0} KEY-----\n", "PRIVATE", "QUJD".repeat(16));
    let token = format!("ghp_{}", "canary".repeat(6));
    let tree = Tree::in_git(&[
        ("ws/.env", "A=canary\n"),
        ("ws/prod.tfvars", "b = canary\n"),
        ("ws/key.txt", &key),
        ("ws/out.md", ARTIFACT),
        ("ws/local.yml", "password: canary\n"),
        ("ws/run.sh", &format!("login {token}\n")),
    ]);
    tree.git("ws", &["rm", "--quiet", "key.txt", "out.md", "local.yml"]);
    tree.git("ws", &["mv", "prod.tfvars", "moved.txt"]);
    tree.write("ws/.gitignore", "local.yml\n");
    tree.write("ws/plan.debate.md", ARTIFACT);
    tree.commit(&format!("Tidy up after leaking {token}"));
    tree.write("ws/run.sh", "canary\n");
    tree.git("ws", &["stash"]);
    let research = tree.research();

    let mut results = Vec::new();
    for path in ["", ".env", "prod.tfvars", "key.txt", "out.md", "plan.debate.md", "local.yml", "run.sh", ":/", "*"] {
        for commit in ["HEAD", "HEAD~1", "stash", "HEAD:.env", "--all"] {
            results.push(run(&research, "show", json!({ "commit": commit, "path": path })).await);
        }
        for tool in ["log", "blame"] {
            results.push(run(&research, tool, json!({ "path": path })).await);
        }
    }
    assert!(results[1].contains("Left out: .env (the file may hold secrets)"), "{}", results[1]);
    assert!(results[1].contains("+login [key removed]"));
    for result in results {
        assert!(!result.contains("canary"), "{result}");
    }
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs git"]
async fn nothing_is_written_and_no_program_from_the_config_runs() {
    use std::os::unix::fs::PermissionsExt;

    let attributes = "*.a filter=one=1 diff=text\n*.b filter=two diff=external\n";
    let tree = Tree::in_git(&[("ws/.gitattributes", attributes), ("ws/x.a", "one\n"), ("ws/x.b", "one\n")]);
    let signed = tree.git("ws", &["cat-file", "commit", "HEAD"]).replacen(
        "\n\n",
        "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n",
        1,
    );
    tree.write("commit", signed + "\n");
    let id = tree.git("ws", &["hash-object", "-t", "commit", "-w", "../commit"]);
    tree.git("ws", &["update-ref", "HEAD", &id]);

    let program = tree.path("hooks/post-index-change");
    tree.write("hooks/post-index-change", format!("#!/bin/sh\necho \"$@\" >> '{}'\n", tree.path("ran").display()));
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    let keys = "core.fsmonitor core.pager pager.log filter.one=1.clean filter.two.process diff.text.textconv \
                diff.external diff.external.command gpg.program";
    for key in keys.split(' ') {
        tree.git("ws", &["config", key, program.to_str().unwrap()]);
    }
    for (key, value) in [("core.hooksPath", "../hooks"), ("log.showSignature", "true"), ("filter.two.required", "true")]
    {
        tree.git("ws", &["config", key, value]);
    }
    // The sizes stay the same, so git has to compare the content.
    tree.write("ws/x.a", "two\n");
    tree.write("ws/x.b", "two\n");
    tree.write("ws/.gitattributes", attributes);
    let index = std::fs::read(tree.path("ws/.git/index")).unwrap();

    let changes = Changes::since(&tree.roots(), None).unwrap();
    assert_eq!(changes.files().len(), 2);
    let research = tree.research();
    for path in ["x.a", "x.b"] {
        assert!(run(&research, "log", json!({ "path": path })).await.contains("Start"));
        assert!(run(&research, "blame", json!({ "path": path })).await.contains("1: two"));
        assert!(run(&research, "show", json!({ "commit": "HEAD", "path": path })).await.contains("+one"));
    }
    assert_eq!(std::fs::read_to_string(tree.path("ran")).ok(), None);
    assert_eq!(std::fs::read(tree.path("ws/.git/index")).unwrap(), index);
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_partial_clone_fetches_nothing() {
    let origin = Tree::in_git(&[("ws/a.txt", "old words\n")]);
    origin.write("ws/a.txt", "new words\n");
    origin.commit("Change");
    origin.git("ws", &["config", "uploadpack.allowFilter", "true"]);
    let clone = clone_of(&origin, "--filter=blob:none");
    let objects = clone.git("ws", &["count-objects", "-v"]);

    let research = clone.research();
    let shown = run(&research, "show", json!({ "commit": "HEAD" })).await;
    assert!(shown.contains("Left out: a.txt"), "{shown}");
    assert!(run(&research, "blame", json!({ "path": "a.txt" })).await.contains("this clone lacks"));
    assert_eq!(clone.git("ws", &["count-objects", "-v"]), objects);
}

fn clone_of(origin: &Tree, option: &str) -> Tree {
    let clone = Tree::new(&[]);
    std::fs::remove_dir_all(clone.path("ws")).unwrap();
    let source = url::Url::from_directory_path(origin.path("ws")).unwrap();
    clone.git("", &["clone", option, source.as_str(), "ws"]);
    clone
}
