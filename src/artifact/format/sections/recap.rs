//! Resolved Weaknesses and Remaining Open Questions: where the debate left each concern.
//!
//! Two branches that mark different concerns must merge. So a person's mark never moves a concern's line, it only
//! adds a few words to it, and blank lines keep git from joining the changes of two neighbours.

use super::lists::{or_none, paragraphs};
use crate::engine::concern::{Act, Concern, Entry, Status};
use crate::engine::debate::Debate;
use crate::text::line::{Line, joined};

const REOPENED: &str = "(reopened by a person)";
const ACCEPTED: &str = "(risk accepted)";
const RESOLVED: &str = "(resolved by a person)";
const MERGED: &str = "(merged by a person)";
const FIX_PROPOSED: &str = "(fix proposed by a person)";

pub fn resolved(debate: &Debate) -> Option<String> {
    let concerns = in_fixed_order(debate);
    let mut items = Vec::new();
    for concern in concerns.iter().filter(|concern| debated_status(concern) == Status::Resolved) {
        let reason = debated_ruling(concern).map(|ruling| ruling.reason.as_str()).unwrap_or_default();
        items.push(item(concern, &format!("{}. {reason}", concern.title.as_str().trim_end_matches('.'))));
    }
    let with_fix = joined(
        concerns.iter().filter(|concern| debated_status(concern) == Status::Addressed).map(|concern| concern.id),
    );
    if !with_fix.is_empty() {
        items.push(format!("The debate found a fix for {with_fix}: see Concerns."));
    }
    let merged = joined(concerns.iter().filter_map(|concern| match debated_status(concern) {
        Status::Duplicate(original) => Some(format!("{} into {original}", concern.id)),
        _ => None,
    }));
    if !merged.is_empty() {
        items.push(format!("Merged as duplicates: {merged}."));
    }
    section(debate, items)
}

pub fn remaining(debate: &Debate) -> Option<String> {
    let open = in_fixed_order(debate).into_iter().filter(|concern| debated_status(concern) == Status::Open);
    let mut items: Vec<String> = open.map(|concern| item(concern, concern.title.as_str())).collect();
    let unanswered = debate.questions.iter().filter(|question| !question.is_answered());
    items.extend(
        unanswered.map(|question| format!("**{}** (not answered) {}", question.id(), question.text.markdown())),
    );
    section(debate, items)
}

/// A line's words without what a person's mark added to them.
pub fn without_mark(words: &str) -> &str {
    let mut marks = [REOPENED, ACCEPTED, RESOLVED, MERGED, FIX_PROPOSED].into_iter();
    marks.find_map(|mark| words.strip_suffix(mark)).map_or(words, str::trim_end)
}

/// `None` before the debate has a conclusion. A verdict leaves out a section that would be empty.
fn section(debate: &Debate, items: Vec<String>) -> Option<String> {
    let list = paragraphs(items.into_iter().map(|item| format!("- {item}")));
    if debate.verdict.is_some() {
        return Some(list);
    }
    debate.conclusion.synthesis.as_ref().map(|_| or_none(list))
}

fn item(concern: &Concern, words: &str) -> String {
    let mark = match concern.status() {
        status if status == debated_status(concern) => "",
        Status::Open => REOPENED,
        Status::Accepted => ACCEPTED,
        Status::Resolved => RESOLVED,
        Status::Duplicate(_) => MERGED,
        Status::Addressed => FIX_PROPOSED,
    };
    format!("**{}**: {} {mark}", concern.id, Line::new(words).markdown()).trim_end().to_owned()
}

/// In the moderator's order, which no mark changes.
fn in_fixed_order(debate: &Debate) -> Vec<&Concern> {
    let place = |concern: &Concern| debate.ledger.priority.iter().position(|id| *id == concern.id);
    let mut concerns: Vec<&Concern> = debate.ledger.concerns.iter().collect();
    concerns.sort_by_cached_key(|concern| (place(concern).unwrap_or(usize::MAX), concern.id));
    concerns
}

/// The last ruling by a model.
fn debated_ruling(concern: &Concern) -> Option<&Entry> {
    concern.history.iter().rfind(|entry| matches!(entry.act, Act::Ruled(_)) && !entry.by_person())
}

fn debated_status(concern: &Concern) -> Status {
    match debated_ruling(concern) {
        Some(Entry { act: Act::Ruled(status), .. }) => *status,
        _ => Status::Open,
    }
}
