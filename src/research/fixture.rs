//! A scratch folder for tests: the workspace `ws`, its thread `ws/threads/t`, and a second root `extra`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Research, Setup, WebSetup};
use crate::engine::evidence::{Citation, Evidence};
use crate::engine::tool::ToolCall;
use crate::workspace::roots::Roots;

/// An artifact, in which a speaker has said `the canary sings`.
pub const ARTIFACT: &str =
    "# Debate: Queue\n\n## Proposal\n\n## Debate\n\nthe canary sings\n\n<!-- debate\n{\"version\":1}\n-->\n";

pub struct Tree(TempDir);

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for folder in ["ws/threads/t", "extra"] {
            fs::create_dir_all(tree.path(folder)).unwrap();
        }
        for (name, text) in files {
            tree.write(name, text);
        }
        tree
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs git in the folder `name`, without the settings of this machine.
    #[track_caller]
    pub fn git(&self, name: &str, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env("GIT_AUTHOR_DATE", "2026-01-02T12:00:00Z").current_dir(self.path(name));
        let output = git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// A tree whose workspace is a repository, with `files` committed on `main`.
    pub fn in_git(files: &[(&str, &str)]) -> Self {
        let tree = Self::new(files);
        tree.git("ws", &["init", "--initial-branch=main"]);
        tree.commit("Start");
        tree
    }

    /// Commits every file of the workspace, ignored ones too, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.git("ws", &["add", "--all", "--force"]);
        self.git("ws", &["commit", "--allow-empty", "--message", message]);
        self.git("ws", &["rev-parse", "HEAD"])
    }

    pub fn roots(&self) -> Roots {
        Roots::new(&self.path("ws"), &[self.path("extra")]).unwrap()
    }

    pub fn research(&self) -> Research {
        self.with("", None)
    }

    pub fn with(&self, brief: &str, web: Option<WebSetup>) -> Research {
        let thread_dir = Some(self.path("ws/threads/t"));
        Research::new(Setup { roots: self.roots(), thread_dir, brief: brief.into(), web })
    }
}

pub async fn run(research: &Research, name: &str, arguments: Value) -> String {
    research.run(&ToolCall { id: "1".into(), name: name.into(), arguments }).await
}

pub async fn check(research: &Research, source: &str, quote: &str) -> Evidence {
    research.check(&Citation { source: source.into(), quote: quote.into() }).await
}

/// The lines between a result's fences.
pub fn data(result: &str) -> Vec<&str> {
    let mut lines = result.lines().skip(1);
    let fence = lines.next();
    lines.take_while(|line| Some(*line) != fence).collect()
}
