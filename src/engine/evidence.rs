//! Quotes that speakers cite, and what looking them up showed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::Verbatim;
use crate::text::line::Line;

/// The [`Source::Named`] of a quote from the brief: the proposal's text and its context, as speakers were given them.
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
    /// The source's own text if the quote was found, and otherwise the speaker's.
    pub quote: Verbatim,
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

impl Evidence {
    /// Whether the quote was found in a file that is no part of the proposal, rather than in the brief or on a page.
    /// It cannot be in an artifact, since look-up does not open those.
    pub fn is_found_in_code(&self, is_proposal: impl Fn(&String) -> bool) -> bool {
        self.mark == Mark::Found && matches!(&self.source, Source::File { path, .. } if !is_proposal(path))
    }

    /// As an artifact holds it: redacted by `clean`, and with every text on one line.
    /// A quote keeps its visible characters, unless they would pass for the program's own "(quote found)".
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
        Self { source, quote: line(&self.quote).into(), mark }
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
