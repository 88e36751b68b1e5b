//! The `<details>` folds that the program puts around what most readers can skip.
//!
//! Their tags carry no state. The reader sets them aside, and the writer puts them back where they now belong, so
//! people can type anywhere around them. A fold with any other caption is a person's, and is left alone.

use std::sync::LazyLock;

use regex::Regex;

use crate::artifact::markdown::block::{Block, Shape, blocks};
use crate::engine::concern::{Concern, ConcernId};
use crate::engine::evidence::{Evidence, Mark};
use crate::text::line::{Line, counted, joined, pattern};

pub const CLOSING: &str = "</details>";
const BEFORE_CAPTION: &str = "<details><summary>";
const AFTER_CAPTION: &str = "</summary>";

/// What a fold holds.
pub enum Fold<'a> {
    /// A concern's evidence and history.
    Support(&'a [Evidence]),
    /// A whole concern.
    Concern(&'a Concern),
    Round(u32),
    OriginalProposal,
    SupportedClaims(usize),
    Run,
}

/// Matches each caption that [`Fold::opening`] writes.
static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(History|Evidence \(([0-9]+ (quotes? )?(found|not found|not checked)(, )?)+\) and history",
        r"|C[0-9]+ \((blocker|major|minor), (open|fix proposed|resolved|accepted|duplicate of C[0-9]+)\): [^<]*",
        r"|Round [0-9]+|The proposal before it was revised|[0-9]+ supported claims?|Models, cost and sources)$",
    ))
});

impl Fold<'_> {
    pub fn opening(&self) -> String {
        let caption = match self {
            Fold::Support([]) => "History".to_owned(),
            Fold::Support(evidence) => format!("Evidence ({}) and history", count_marks(evidence)),
            Fold::Concern(concern) => {
                let (severity, status) = (concern.severity(), concern.status().wording());
                format!("{} ({severity}, {status}): {}", concern.id, as_html(&concern.title))
            }
            Fold::Round(number) => format!("Round {number}"),
            Fold::OriginalProposal => "The proposal before it was revised".to_owned(),
            Fold::SupportedClaims(count) => counted(*count, "supported claim"),
            Fold::Run => "Models, cost and sources".to_owned(),
        };
        format!("{BEFORE_CAPTION}{caption}{AFTER_CAPTION}")
    }

    pub fn around(&self, markdown: &str) -> String {
        format!("{}\n\n{markdown}\n\n{CLOSING}", self.opening())
    }
}

/// "2 quotes found, 1 not found".
fn count_marks(evidence: &[Evidence]) -> String {
    let name = |quote: &Evidence| match quote.mark {
        Mark::Found => "found",
        Mark::NotFound => "not found",
        Mark::NotChecked(_) => "not checked",
    };
    let mut phrases = Vec::new();
    for mark in ["found", "not found", "not checked"] {
        match evidence.iter().filter(|quote| name(quote) == mark).count() {
            0 => {}
            count if phrases.is_empty() => phrases.push(format!("{} {mark}", counted(count, "quote"))),
            count => phrases.push(format!("{count} {mark}")),
        }
    }
    joined(phrases)
}

/// The zero-width space keeps GitHub from notifying anyone.
pub fn as_html(text: &Line) -> String {
    text.as_str().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@&#8203;")
}

fn caption(line: &str) -> Option<&str> {
    line.trim().strip_prefix(BEFORE_CAPTION)?.strip_suffix(AFTER_CAPTION).filter(|caption| CAPTION.is_match(caption))
}

/// The id and the title, as HTML, in the opening tag of a folded concern.
pub fn concern_in_caption(tag: &str) -> Option<(ConcernId, &str)> {
    let (id, rest) = caption(tag)?.split_once(" (")?;
    Some((id.parse().ok()?, rest.split_once("): ")?.1))
}

/// Marks the tags of the program's folds as [`Shape::FoldTag`], each in a block of its own.
pub fn with_tags_marked(text: &str, all: Vec<Block>) -> Vec<Block> {
    // For each fold that is open, whether it is the program's.
    let mut open_folds: Vec<bool> = Vec::new();
    let mut marked = Vec::with_capacity(all.len());
    let mut remaining: Vec<Block> = all.into_iter().rev().collect();
    while let Some(block) = remaining.pop() {
        if block.shape != Shape::Html {
            marked.push(block);
            continue;
        }
        let source = block.source(text);
        let line = source.lines().next().unwrap_or_default();
        if caption(line).is_some() {
            open_folds.push(true);
        } else if line.trim() == CLOSING && open_folds.last() != Some(&false) {
            open_folds.pop();
        } else {
            open_folds.extend(source.matches("<details").map(|_| false));
            open_folds.truncate(open_folds.len().saturating_sub(source.matches(CLOSING).count()));
            marked.push(block);
            continue;
        }
        // Markdown takes whatever is typed right under a tag for more HTML.
        let line_end = block.range.start + line.len();
        marked.push(Block::at(text, Shape::FoldTag, block.range.start..line_end));
        remaining.extend(blocks(&text[..block.range.end], line_end).into_iter().rev());
    }
    marked
}

/// The blocks of Markdown that the program has just composed, without the tags of its folds.
pub fn content(markdown: &str) -> Vec<Block> {
    let mut all = with_tags_marked(markdown, blocks(markdown, 0));
    all.retain(|block| block.shape != Shape::FoldTag);
    all
}
