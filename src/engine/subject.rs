//! What is debated, and where its text comes from.

use serde::{Deserialize, Serialize};

use crate::text::line::Line;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    pub origin: Origin,
    /// The hash of the proposal as last debated. An artifact written by hand has none.
    pub fingerprint: Option<String>,
    /// Files in the brief, relative to the workspace.
    pub sources: Vec<String>,
    /// Those of the sources that came from `--context`.
    pub context: Vec<String>,
    /// What the proposal names and the debaters could not read.
    pub unseen: Vec<Line>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The thread that holds the artifact.
    #[default]
    Holder,
    /// A thread by name, for an artifact kept elsewhere.
    Thread(String),
    File(String),
    /// The last proposal among the debate's inputs.
    Typed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub kind: InputKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Proposal,
    Context,
}

impl Subject {
    /// Never, for an artifact written by hand: it has no hash to compare.
    pub fn has_changed_to(&self, now: &Subject) -> bool {
        self.fingerprint.is_some() && self.fingerprint != now.fingerprint
    }
}
