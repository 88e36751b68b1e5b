//! The flags that say how to run, as opposed to what to debate.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How to run. A session keeps these, so that `debate reply` needs no flags.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Each is `[ROLE=]PROVIDER[:NAME]`.
    pub models: Vec<String>,
    /// Each is `[ROLE=]LEVEL`.
    #[serde(default)]
    pub efforts: Vec<String>,
    pub base_url: Option<String>,
    pub max_cost: Option<f64>,
    pub max_tokens: Option<u64>,
    pub roots: Vec<PathBuf>,
    pub no_web: bool,
    pub no_questions: bool,
    /// Started by a coding agent: relay if no model is set, and let the user confirm the framing.
    pub hosted: bool,
    /// The folder that holds `.debate/`, with the prompt files of relayed turns. By default, the workspace.
    #[serde(default)]
    pub prompts_in: Option<PathBuf>,
    /// For `debate verify`: speakers get a tool that reads the changes since this commit.
    #[serde(default)]
    pub diff_base: Option<String>,
    #[serde(default)]
    pub when_designed: WhenDesigned,
}

/// What `debate apply` does once it has a revision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhenDesigned {
    #[default]
    Ask,
    Write,
    Print,
}
