//! The quote under the title: one line with the outcome and the next command, then anything that qualifies it.

use std::sync::LazyLock;

use regex::Regex;

use crate::artifact::Document;
use crate::artifact::edits::hand_edits::{self, edited};
use crate::artifact::markdown::block::{Block, Shape, blocks};
use crate::engine::debate::Debate;
use crate::engine::headline::Headline;
use crate::text::line::{Line, joined, pattern};
use crate::text::{heading_key, loose_words};

/// The key of its hash in the closing comment.
pub const ID: &str = "summary";
pub const TITLE: &str = "Summary";

const OUTCOMES: [&str; 5] = ["Rework", "Revise", "Proceed", "Unfinished", "Verdict"];
const WAITS: &str = "waits for an answer";

/// The words of the first line, apart from numbers, ids and the names of sides.
///
/// That line changes whenever a concern is marked. If the closing comment held its hash, two branches that mark
/// different concerns would conflict there too. So it counts as a person's when it has any other word.
const HEADLINE_WORDS: &str = "a accepted and answer apply as balanced blocker blockers broken check claim claims \
    commitment commitments con concern concerns confidence debate done draw each fix flagged flipped high hybrid \
    judge's kept low major medium minor next no of or order pro proceed raised ready resolved revise rework risk \
    risks round rounds ruling sequence stands text the them unfinished verdict verify wins with yet";

pub fn markdown(debate: &Debate) -> String {
    let headline = Headline::of(debate);
    let next = headline.next.map(|command| format!(" Next: {}", command.in_backticks())).unwrap_or_default();
    let label = Line::new(&headline.label).markdown();
    let mut quote = format!("> **{label}**: {}.{next}", Line::new(&headline.detail).markdown());
    for (index, point) in points(debate).iter().enumerate() {
        quote.push_str(if index == 0 { "\n>\n> - " } else { "\n> - " });
        quote.push_str(&Line::new(point).markdown());
    }
    quote
}

fn points(debate: &Debate) -> Vec<String> {
    let mut points = Vec::new();
    points.extend(debate.closed.iter().map(|reason| format!("Closed: {reason}")));
    if debate.revision.is_some() {
        points.push("The proposal was revised and rechecked. Its original summary is kept under Proposal.".into());
    }
    points.extend(debate.advice_against().map(|instead| format!("The advice is not to go ahead. Instead: {instead}")));
    points.extend(debate.log.caveats.iter().map(Line::to_string));
    points.extend(debate.waiting_questions().map(|question| format!("{} {WAITS}: {}", question.id(), question.text)));
    if let Some(verdict) = debate.current_verdict() {
        points.extend([verdict.conclusion.to_string(), format!("Would flip it: {}", verdict.would_flip)]);
    }
    if !debate.subject.unseen.is_empty() {
        points.push(format!("Not seen: {}", joined(&debate.subject.unseen)));
    }
    points
}

/// What the closing comment records of a summary that the program wrote.
pub fn hash(summary: &str) -> String {
    blocks(summary, 0).first().map(hash_of_points).unwrap_or_default()
}

fn hash_of_points(summary: &Block) -> String {
    let points: Vec<String> = summary.children.iter().map(|point| point.with_targets(&point.text)).collect();
    if points.is_empty() {
        String::new()
    } else {
        hand_edits::hash(&loose_words(&Line::new(&points.join(" ")).markdown()))
    }
}

pub fn is_summary(block: &Block) -> bool {
    block.shape == Shape::Quote && OUTCOMES.iter().any(|outcome| block.text.starts_with(outcome))
}

pub fn says_the_same(summary: &str, other: &str) -> bool {
    loose_words(summary) == loose_words(other)
}

impl Document {
    pub(in crate::artifact) fn summary(&self) -> Option<&Block> {
        self.layout.preamble.iter().find(|block| is_summary(block))
    }

    pub fn summary_text(&self) -> &str {
        self.summary().map_or("", |block| block.source(&self.text))
    }

    /// The summary, if a person has added words to it.
    pub(in crate::artifact) fn edited_summary(&self) -> Option<&Block> {
        let summary = self.summary()?;
        if self.needs_migration() {
            return edited(&self.text, std::slice::from_ref(summary), ID, &self.hashes).pop();
        }
        let sides = heading_key(&joined(self.debate.plan.sides.iter().map(|side| &side.name)));
        let is_ours = |word: &str| {
            let is_number = word.trim_start_matches('q').bytes().all(|byte| byte.is_ascii_digit());
            is_number || HEADLINE_WORDS.split(' ').any(|ours| ours == word) || sides.contains(word)
        };
        let is_untouched = heading_key(&summary.with_targets(&summary.text)).split(' ').all(is_ours)
            && hash_of_points(summary) == self.hashes.get(ID).map_or("", String::as_str);
        (!is_untouched).then_some(summary)
    }

    /// Whether the summary says what the ledger does. After an edit by hand it does not, until the next save.
    pub fn summary_is_current(&self) -> bool {
        if self.needs_migration() {
            return self.version_1_summary_is_current();
        }
        says_the_same(self.summary_text(), &markdown(&self.debate))
    }

    fn version_1_summary_is_current(&self) -> bool {
        // Version 1 counted the concerns that had a fix, and called them changes.
        static CHANGES: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+ changes? to adopt"));
        let Some(summary) = self.summary() else { return false };
        let counts = |line: &str| heading_key(&CHANGES.replace(line, "changes"));
        let (_, written) = summary.text.split_once(": ").unwrap_or_default();
        let waiting = summary.children.iter().filter(|point| point.text.contains(WAITS)).count();
        counts(written).ends_with(&counts(&self.debate.outcome_detail()))
            && waiting == self.debate.waiting_questions().count()
            && self.edited_summary().is_none()
    }
}
