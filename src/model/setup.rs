//! What it takes to connect to a model, and what connecting finds out.

use std::path::Path;

use super::{Catalog, Environment};
use crate::workspace::settings::Headers;

/// Below this many parameters a model seldom writes a valid record unaided.
const SMALL_MODEL: u64 = 3_000_000_000;

pub struct Setup<'a> {
    pub environment: &'a Environment,
    pub catalog: &'a Catalog,
    /// Replaces the address of a hosted provider, `ollama` or `compatible`. The provider's key goes there too.
    pub base_url: Option<&'a str>,
    pub headers: &'a Headers,
    /// Where `local` keeps its downloads.
    pub data_dir: &'a Path,
    pub console: &'a dyn Console,
}

/// The user, while a model is being made ready.
pub trait Console {
    fn consent(&self, question: &str) -> bool;
    /// In bytes. The last call for a label has `total == Some(done)`.
    fn progress(&self, label: &str, done: u64, total: Option<u64>);
    fn note(&self, text: &str);
}

/// What a model can do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Traits {
    pub tools: bool,
    /// A small model, whose replies need a bounded schema from the start.
    pub constrained: bool,
    /// A sentence that readers of the debate should see.
    pub caveat: Option<String>,
}

impl Traits {
    /// A small model is held to a schema, and servers then let it write nothing else, tool calls included.
    pub(super) fn for_size(parameters: Option<u64>) -> Self {
        let constrained = parameters.is_some_and(|count| count < SMALL_MODEL);
        Self { tools: !constrained, constrained, caveat: None }
    }
}

impl Default for Traits {
    fn default() -> Self {
        Self::for_size(None)
    }
}
