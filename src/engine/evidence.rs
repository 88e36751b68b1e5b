//! Quotes that speakers cite, and what looking them up showed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::line::Line;

/// The name of the source of a quote from the brief.
pub const BRIEF: &str = "brief";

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

#[allow(dead_code, reason = "for rulings and `debate verify`")]
impl Evidence {
    /// Whether the quote was found in the brief: the proposal's text and its context, as speakers were given them.
    pub fn is_found_in_brief(&self) -> bool {
        self.mark == Mark::Found && matches!(&self.source, Source::Named(name) if name == BRIEF)
    }

    /// Whether the quote was found in a file that is none of `proposal_files`, which start at the workspace.
    /// It cannot be in an artifact, since look-up does not open those.
    pub fn is_found_in_code(&self, proposal_files: &[String]) -> bool {
        self.mark == Mark::Found && matches!(&self.source, Source::File { path, .. } if !proposal_files.contains(path))
    }
}

impl Evidence {
    /// With every text on one line, as it reads back from an artifact.
    pub fn tidied(self, clean: &dyn Fn(&str) -> String) -> Self {
        let line = |text: &str| Line::new(&clean(text)).to_string();
        // The name ends where the quote starts, so it cannot hold a quotation mark.
        let named = |name: &str| match line(&name.replace(['"', '“', '”', '`'], "'")) {
            name if name.is_empty() => Source::Named("no source".into()),
            name => Source::Named(name),
        };
        let source = match self.source {
            Source::Named(name) => named(&name),
            Source::File { path, line: None } if self.mark != Mark::Found => named(&path),
            Source::Page { url } if line(&url) != url || url.contains([' ', '<', '>', '"']) => named(&url),
            source => source,
        };
        let mark = match self.mark {
            Mark::NotChecked(why) => Mark::NotChecked(line(&why)),
            mark => mark,
        };
        Self { source, quote: line(&self.quote), mark }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} \"{}\" ({})", self.source, self.quote, self.mark)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Source::File { path, line: Some(line) } => write!(f, "{path}:{line}"),
            Source::File { path: name, line: None } | Source::Page { url: name } | Source::Named(name) => {
                f.write_str(name)
            }
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Mark::Found => f.write_str("quote found"),
            Mark::NotFound => f.write_str("quote not found"),
            Mark::NotChecked(why) => write!(f, "quote not checked: {why}"),
        }
    }
}
