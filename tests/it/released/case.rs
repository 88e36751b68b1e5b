//! Copies a golden case into a sandbox.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::sandbox::{Ran, Sandbox, copy_tree};
use crate::support::speakers::Speakers;

pub fn golden(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(path)
}

pub fn golden_text(path: &str) -> String {
    std::fs::read_to_string(golden(path)).unwrap()
}

pub fn golden_json(path: &str) -> Value {
    serde_json::from_str(&golden_text(path)).unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn strings(list: &Value) -> Vec<&str> {
    items(list).iter().map(|item| item.as_str().unwrap()).collect()
}

pub fn workspace(name: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    copy_tree(&golden(&format!("workspaces/{name}")), &sandbox.root);
    sandbox
}

pub struct Case {
    pub sandbox: Sandbox,
    pub speakers: Speakers,
    /// The content of `case.json`.
    pub facts: Value,
}

impl Case {
    /// `folder` starts at `tests/golden`.
    pub fn open(folder: &str, speakers: Speakers) -> Self {
        let facts_path = format!("{folder}/case.json");
        let facts = golden_json(&facts_path);
        let sandbox = workspace(facts["workspace"].as_str().unwrap()).with(&speakers);

        // The release named a session's folder and lock after the place of its debate.
        let base = sandbox.base.to_str().unwrap();
        let place = facts["session"]["place"].as_str().unwrap_or_default().replace("{{base}}", base);
        let key = digest(&json!([place, facts["session"]["format"]]), 8);
        let lock = digest(&json!(place), 16);
        let fill_in = |text: &str| text.replace("{{base}}", base).replace("{{key}}", &key).replace("{{lock}}", &lock);

        let stored = golden(folder);
        for entry in walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() && entry.depth() > 1 {
                let path = entry.path().strip_prefix(&stored).unwrap().to_str().unwrap().replace("dot-", ".");
                let text = std::fs::read_to_string(entry.path()).unwrap();
                sandbox.write(&format!("../{}", fill_in(&path)), fill_in(&text));
            }
        }
        let facts = serde_json::from_str(&fill_in(&golden_text(&facts_path))).unwrap();
        Self { sandbox, speakers, facts }
    }

    pub fn path(&self) -> &str {
        self.facts["artifact"].as_str().unwrap()
    }

    pub fn artifact(&self) -> String {
        self.sandbox.read(self.path())
    }

    pub fn show(&self) -> Value {
        self.sandbox.run(&["show", self.path(), "--json"]).exits(0).json()
    }

    /// Repeats the command that the release was running when it stopped.
    pub fn resume(&self, more: &[&str]) -> Ran {
        self.sandbox.run(&[&strings(&self.facts["command"]), more].concat())
    }

    /// Each turn that the release finished is in `artifact` once, and no model was asked for it again.
    #[track_caller]
    pub fn assert_turns_kept(&self, artifact: &str) {
        for turn in strings(&self.facts["spoken"]) {
            assert_eq!(artifact.matches(&format!("Released words of {turn}.")).count(), 1, "{turn} in:\n{artifact}");
            assert!(!self.speakers.turns().iter().any(|asked| asked == turn), "{turn} was paid for again");
        }
    }
}

fn digest(value: &Value, digits: usize) -> String {
    Sha256::digest(value.to_string()).iter().take(digits / 2).map(|byte| format!("{byte:02x}")).collect()
}
