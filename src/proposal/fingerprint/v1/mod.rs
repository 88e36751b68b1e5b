//! The fingerprint that version 1 artifacts hold, kept so that they do not turn stale.
//!
//! This folder is frozen: its results must never change, faults included. `tests.rs` pins them.

mod readme;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::path::Path;

use self::readme::Readme;
use self::vocabulary::{Topic, VOCABULARY, is_retired};
use crate::proposal::blocks::{Block, blocks};
use crate::text::{heading_key, loose_hash, loose_words, short_hash};
use crate::workspace::front_matter::{FrontMatter, body_of};
use crate::workspace::outline;

/// The texts that a version 1 fingerprint is worked out from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Typed(String),
    File {
        text: String,
        is_markdown: bool,
    },
    /// `decisions` are all that the index lists, or without an index all that are in the folder.
    Thread {
        readme: String,
        decisions: Vec<String>,
        is_indexed: bool,
    },
}

impl Source {
    pub fn file(path: &Path, text: String) -> Source {
        Source::File {
            text,
            is_markdown: path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")),
        }
    }

    pub fn fingerprint(&self) -> String {
        let words = match self {
            Source::Typed(text) => return loose_hash(text),
            Source::File { text, is_markdown } => file_words(body_of(text), *is_markdown),
            Source::Thread { readme, decisions, is_indexed } => {
                let mut words = readme_words(body_of(readme));
                for (text, status) in decisions.iter().map(|file| decision_text_and_status(file)) {
                    if *is_indexed || !is_retired(&status) {
                        words.push(loose_words(&text));
                    }
                }
                words
            }
        };
        short_hash(words.join(" ").as_bytes(), 12)
    }
}

fn file_words(body: &str, is_markdown: bool) -> Vec<String> {
    let readme = is_markdown.then(|| Readme::parse(body)).filter(|readme| readme.has(Topic::Proposal));
    let Some(readme) = readme else { return vec![loose_words(body)] };
    let mut words: Vec<String> = readme.title.iter().map(|title| heading_key(title)).collect();
    words.extend(readme.words(|topic| !matches!(topic, Topic::Progress | Topic::Focus)));
    words
}

fn readme_words(body: &str) -> Vec<String> {
    let readme = Readme::parse(body);
    let has_proposal = readme.has(Topic::Proposal);
    let has_only_progress = !has_proposal && !readme.has(Topic::Focus) && !readme.has(Topic::Background);
    readme.words(|topic| match topic {
        Topic::Proposal | Topic::Background => true,
        Topic::Focus => !has_proposal,
        Topic::Progress => has_only_progress,
        Topic::Resources | Topic::Header => false,
    })
}

/// A decision as the brief showed it, and its status.
fn decision_text_and_status(file: &str) -> (String, String) {
    let fields = FrontMatter::of(file).map(|front| front.fields()).unwrap_or_default();
    let body = body_of(file);
    let status = fields.get("state").or(fields.get("status"));
    let mut text = String::new();
    for (label, value) in [("Title", fields.get("title")), ("Status", status), ("Summary", fields.get("summary"))] {
        text.extend(value.map(|value| format!("**{label}**: {value}\n\n")));
    }
    let mut copied = 0;
    for heading in outline::headings(body) {
        text.extend([&body[copied..heading.range.start], "#### ", &heading.title, "\n"]);
        copied = heading.range.end;
    }
    text += &body[copied..];
    (text.trim().to_owned(), status.cloned().or_else(|| status_in(body)).unwrap_or_default())
}

fn status_in(body: &str) -> Option<String> {
    let mut under_heading = false;
    blocks(body, &VOCABULARY).into_iter().find_map(|block| match block {
        Block::Heading { title, .. } => {
            under_heading = heading_key(&title) == "status";
            None
        }
        Block::Field { key, value, .. } if key == "status" => Some(loose_words(value)),
        Block::Text(source) | Block::Item(source) if under_heading => Some(loose_words(source)),
        Block::Text(source) | Block::Item(source) => source.lines().find_map(|line| {
            let (label, value) = line.split_once(':')?;
            (heading_key(label) == "status").then(|| value.to_owned())
        }),
        _ => None,
    })
}
