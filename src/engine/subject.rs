//! What is debated, and where its text comes from.

use serde::{Deserialize, Serialize};

use crate::text::line::Line;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    pub origin: Origin,
    /// The hash of the proposal as last debated. An artifact written by hand has none.
    pub fingerprint: Option<String>,
    /// The hash that a version 1 artifact holds for the same text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint_v1: Option<String>,
    /// The URL, or the name of the file outside the repository, that a typed proposal is a copy of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied_from: Option<Line>,
    /// Files in the brief, relative to the workspace.
    pub sources: Vec<String>,
    /// Those of the sources that came from `--context`.
    pub context: Vec<String>,
    /// What the proposal names and the speakers could not read.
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
    /// Paths are relative to the workspace.
    File(String),
    /// Two or more files, the main one first.
    Files(Vec<String>),
    /// The documents in a folder.
    Folder(String),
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
    /// Whether `now` is another text than the one that was debated, whichever kind of fingerprint is on record.
    /// An artifact written by hand has none, so its proposal never counts as changed.
    pub fn has_changed_to(&self, now: &Subject) -> bool {
        self.fingerprint.is_some() && self.fingerprint != now.fingerprint && self.fingerprint != now.fingerprint_v1
    }

    /// For two subjects of which either may be the older.
    pub fn has_same_text_as(&self, other: &Subject) -> bool {
        !self.has_changed_to(other) || !other.has_changed_to(self)
    }
}

impl Origin {
    pub fn is_thread(&self) -> bool {
        matches!(self, Origin::Holder | Origin::Thread(_))
    }

    /// The file that the artifact is named after.
    pub fn main_file(&self) -> Option<&str> {
        match self {
            Origin::File(file) => Some(file),
            Origin::Files(files) => files.first().map(String::as_str),
            Origin::Holder | Origin::Thread(_) | Origin::Folder(_) | Origin::Typed => None,
        }
    }
}
