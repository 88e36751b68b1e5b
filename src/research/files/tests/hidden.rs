//! What no tool shows: debates, secret files and tokens.

use serde_json::json;

use super::{glob, grep, read};
use crate::engine::evidence::Mark;
use crate::research::fixture::{ARTIFACT, Tree, check, data, run};

#[tokio::test]
async fn a_debate_is_hidden_from_every_tool_and_from_quotes_whatever_its_name() {
    let page = "<!doctype html>\n<meta name=\"generator\" content=\"debate\">\nthe canary sings";
    let documents = [
        ("threads/t/artifacts/debate-20260102.md", "the canary sings"),
        ("plan.debate.md", ARTIFACT),
        ("notes/out.md", ARTIFACT),
        ("report.html", page),
        (".out.md.1.debate-tmp", "the canary sings"),
    ];
    let tree = Tree::new(&[("ws/out.txt", ARTIFACT)]);
    for (name, text) in documents {
        tree.write(&format!("ws/{name}"), text);
    }
    let research = tree.research();
    for name in documents.map(|(name, _)| name).into_iter().chain(["out.txt"]) {
        assert_eq!(read(&research, name).await, "Not read: the file is the record of a debate. Use another source.");
        assert!(run(&research, "grep", json!({ "pattern": ".", "path": name })).await.starts_with("Not searched"));
        for source in [name, name.rsplit('/').next().unwrap()] {
            assert_ne!(check(&research, source, "the canary sings").await.mark, Mark::Found, "{source}");
        }
    }
    assert!(grep(&research, "canary", "*").await.starts_with("No line matches"));
    assert!(run(&research, "grep", json!({ "pattern": ".", "files_only": true })).await.starts_with("No line"));
    assert!(glob(&research, "*.{md,html,debate-tmp}").await.starts_with("No file matches"));
    assert!(run(&research, "list", json!({ "path": "notes" })).await.starts_with("The folder has nothing to show"));
}

#[tokio::test]
async fn secret_files_are_withheld_and_tokens_masked() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let secret_files = ["ws/secrets.prod.yaml", "ws/secrets/db_password.txt", "ws/prod.tfvars.json"];
    let tree = Tree::new(&secret_files.map(|name| (name, "a1B2")));
    tree.write("ws/.mcp.json", format!("{{\"GITHUB\": \"{token}\",\n\"WIKI_TOKEN\": \"a1B2a1B2\"}}"));
    tree.write("ws/deploy.sh", format!("login {token} --quiet"));
    let research = tree.research();
    assert_eq!(data(&glob(&research, "*").await), [".mcp.json", "deploy.sh"]);
    assert_eq!(data(&read(&research, "deploy.sh").await), ["1: login [key removed] --quiet"]);
    assert!(!read(&research, ".mcp.json").await.contains("a1B2"));
    // A search must not confirm a guess at a token, either.
    assert_eq!(grep(&research, "a1B2", "*").await, grep(&research, "nowhere", "*").await);
}

#[tokio::test]
async fn a_match_in_a_secret_file_does_not_change_the_result() {
    let tree = Tree::new(&[("ws/a.txt", &"hit\n".repeat(30)), ("ws/.env", "PASSWORD=first")]);
    let research = tree.research();
    assert_eq!(grep(&research, "hit|=first", "*").await, grep(&research, "hit|=other", "*").await);
}
