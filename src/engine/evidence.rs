//! Quotes that speakers cite, and what looking them up showed.

use serde::{Deserialize, Serialize};

/// A quote as a speaker gave it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    pub source: String,
    pub quote: String,
}

/// A quote after the program has looked it up.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub source: Source,
    pub quote: String,
    pub mark: Mark,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// `path` is relative to the workspace, with forward slashes. It starts with `../` for a file
    /// in another root. `line` is set only when the quote was found.
    File {
        path: String,
        line: Option<u32>,
    },
    Page {
        url: String,
    },
    /// The brief, or a name that leads to no file or page. Never an absolute path.
    Named(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Found,
    NotFound,
    /// With the reason.
    NotChecked(String),
}
