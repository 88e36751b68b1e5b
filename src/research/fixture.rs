//! A scratch folder for tests: the workspace `ws`, its thread `ws/threads/t`, and a second root `extra`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use super::{Research, Setup, WebSetup};
use crate::engine::evidence::{Citation, Evidence};
use crate::engine::tool::ToolCall;
use crate::workspace::roots::Roots;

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
