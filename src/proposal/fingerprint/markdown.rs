//! The text that counts in a Markdown document: all of it but its own status, its history and its list of links.

use super::own_status::{is_status, without_status};
use super::{Words, exact_lines, joined};
use crate::proposal::blocks::{BOLD_LEVEL, Block, Vocabulary, blocks};
use crate::text::heading_key;
use crate::workspace::front_matter::{FrontMatter, body_of};

/// Front matter keys that are about the document, and not about what it proposes.
const BOOKKEEPING_KEYS: &[&str] = &[
    "date",
    "created",
    "updated",
    "modified",
    "last updated",
    "last modified",
    "lastmod",
    "tags",
    "author",
    "authors",
    "reviewers",
    "approvers",
    "deciders",
    "decision makers",
    "consulted",
    "informed",
];

/// A longer paragraph under Links does more than point somewhere.
const MAX_WORDS_AROUND_LINK: usize = 15;

/// A main section in which some edits leave the proposal as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bookkeeping {
    Status,
    /// All of it says what happened when.
    History,
    /// A history too, unless the proposal is about a changelog.
    Changelog,
    Links,
    /// Its boxes are added and ticked as work goes on.
    Todo,
}

impl Bookkeeping {
    pub fn of_heading(title: &str) -> Option<Bookkeeping> {
        let key = heading_key(title);
        match key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ') {
            "status" => Some(Bookkeeping::Status),
            "implementation history" | "revision history" | "document history" => Some(Bookkeeping::History),
            "changelog" | "change log" | "change history" | "version history" => Some(Bookkeeping::Changelog),
            "links" | "related links" | "see also" => Some(Bookkeeping::Links),
            "next steps" | "todo" | "todos" | "progress" => Some(Bookkeeping::Todo),
            _ => None,
        }
    }

    /// Whether a block in such a section is one of its entries. Other text there may be design, so it counts.
    pub fn has_entry(self, source: &str, words: &str) -> bool {
        let source = source.trim_start();
        let marker = source.split(' ').next().unwrap_or_default();
        let is_item = ["-", "*", "+"].contains(&marker) || marker.trim_end_matches(['.', ')']).parse::<u32>().is_ok();
        let is_listed = is_item || source.starts_with('|');
        match self {
            Bookkeeping::Status => is_status(words) || without_status(words).is_empty(),
            Bookkeeping::History => true,
            Bookkeeping::Changelog => {
                let is_dated = words.split(' ').take(4).any(is_date_or_version);
                is_listed || is_dated || (source.starts_with('#') && !words.contains(' '))
            }
            Bookkeeping::Links => {
                let has_link = source.contains("](") || source.contains("][") || source.contains("://");
                is_listed || (has_link && words.split(' ').count() <= MAX_WORDS_AROUND_LINK)
            }
            Bookkeeping::Todo => {
                is_item
                    && ["[ ]", "[x]", "[X]"].iter().any(|tick| source[marker.len()..].trim_start().starts_with(tick))
            }
        }
    }
}

fn is_date_or_version(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_ascii_digit());
    word.contains(['-', '.', '/']) || word.parse::<u32>().is_ok_and(|year| (1990..2200).contains(&year))
}

pub fn counted_text(text: &str) -> String {
    let body = body_of(text);
    let words = Words::in_document(body);
    let blocks = blocks(body, &Vocabulary::NONE);
    let main_level = main_level(&blocks);
    let mut counted = vec![counted_front_matter(text)];
    let mut headings_seen = 0;
    let mut section: Option<(Bookkeeping, u8)> = None;
    for block in &blocks {
        let source = match *block {
            Block::Heading { level, ref title, source } => {
                let is_title = headings_seen == 0 && level == 1;
                let is_main = (level <= main_level || level == BOLD_LEVEL && headings_seen <= 1) && !is_title;
                headings_seen += usize::from(level != BOLD_LEVEL);
                section.take_if(|(_, own_level)| level <= *own_level);
                if let Some(kind) = Bookkeeping::of_heading(title).filter(|_| is_main) {
                    section = Some((kind, level));
                    continue;
                }
                source
            }
            Block::Field { source, .. } | Block::Item(source) | Block::Text(source) => source,
            Block::Definitions(_) | Block::Rule => continue,
        };
        let all_words = words.of(source);
        let code = words.code_of(source);
        counted.push(match section {
            Some((kind, _)) if kind.has_entry(source, &all_words) => code,
            None if headings_seen <= 1 && code.is_empty() => without_status(&all_words),
            _ => all_words,
        });
    }
    joined(counted)
}

/// The level of the main sections. The first heading may be the title.
fn main_level(blocks: &[Block]) -> u8 {
    let levels = blocks.iter().filter_map(|block| match block {
        Block::Heading { level, .. } => Some(*level),
        _ => None,
    });
    levels.skip(1).min().unwrap_or(BOLD_LEVEL)
}

/// The entries of the front matter that say something about the proposal, each as it is written.
pub fn proposal_entries(text: &str) -> Vec<&str> {
    let entries = FrontMatter::of(text).map(|front| front.raw_entries()).unwrap_or_default();
    let is_about_the_proposal = |entry: &&str| {
        let (key, value) = entry.split_once([':', '=']).unwrap_or((entry, ""));
        match heading_key(key).as_str() {
            "status" | "state" => !is_status(value),
            key => !BOOKKEEPING_KEYS.contains(&key),
        }
    };
    entries.into_iter().filter(is_about_the_proposal).collect()
}

pub fn counted_front_matter(text: &str) -> String {
    // Formatters swap the two kinds of quote.
    exact_lines(&proposal_entries(text).join("\n").replace('\'', "\""))
}
