//! A document's own status and dates, which change as it is reviewed while the proposal stays the same.

use crate::text::heading_key;

const STATUS_WORDS: &[&str] = &[
    "abandoned",
    "accepted",
    "active",
    "adopted",
    "agreed",
    "approval",
    "approved",
    "archived",
    "blocked",
    "cancelled",
    "canceled",
    "closed",
    "complete",
    "completed",
    "decided",
    "deferred",
    "deprecated",
    "discussion",
    "done",
    "draft",
    "final",
    "hold",
    "implementable",
    "implementation",
    "implemented",
    "implementing",
    "locked",
    "merged",
    "new",
    "obsolete",
    "open",
    "paused",
    "pending",
    "planned",
    "planning",
    "postponed",
    "progress",
    "proposal",
    "proposed",
    "provisional",
    "published",
    "ready",
    "rejected",
    "replaced",
    "review",
    "reviewed",
    "shipped",
    "submitted",
    "superceded",
    "superseded",
    "wip",
    "withdrawn",
];
const JOINING_WORDS: [&str; 11] =
    ["in", "on", "under", "for", "as", "of", "since", "and", "awaiting", "needs", "partially"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const DATE_LABELS: [&str; 7] = ["date", "created", "updated", "modified", "last updated", "last modified", "revdate"];
/// How many words may follow "by", as in "Accepted by the platform team".
const MAX_WORDS_AFTER_BY: usize = 4;

/// Whether the text is a status and nothing else, such as `Accepted (2026-03-07)`.
pub fn is_status(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    !words.is_empty() && status_length(&words) == words.len()
}

/// A piece of a document's header without `Status: Draft`, `Updated: DATE`, or the status in a table.
pub fn without_status(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let has_status_cell = words.windows(2).any(|pair| pair[0] == "|" && heading_key(pair[1]) == "status");
    let mut kept: Vec<&str> = Vec::new();
    let mut rest = &words[..];
    while let [word, after @ ..] = rest {
        let label = if word.ends_with(':') { heading_key(word.trim_matches(':')) } else { String::new() };
        let length = if label == "status" || label == "state" {
            status_length(after)
        } else if DATE_LABELS.contains(&label.as_str()) {
            date_length(after)
        } else if *word == "|" && has_status_cell {
            let cell = after.split(|word| *word == "|").next().unwrap_or_default();
            if status_length(cell).max(date_length(cell)) == cell.len() { cell.len() } else { 0 }
        } else {
            0
        };
        if length == 0 {
            kept.push(word);
        } else {
            kept.pop_if(|previous| previous.eq_ignore_ascii_case("last"));
        }
        rest = &after[length..];
    }
    kept.join(" ")
}

/// How many of the leading words give a status.
fn status_length(words: &[&str]) -> usize {
    let is_status_word = |part: &str| STATUS_WORDS.contains(&part);
    let belongs = |word: &&&str| {
        let key = heading_key(word);
        let is_known = |part: &str| part.is_empty() || is_status_word(part) || JOINING_WORDS.contains(&part);
        key.split(' ').all(is_known) || is_date_word(word)
    };
    let length = words.iter().take_while(belongs).count();
    if !words[..length].iter().any(|word| heading_key(word).split(' ').any(is_status_word)) {
        return 0;
    }
    match &words[length..] {
        ["by", names @ ..] if names.len() <= MAX_WORDS_AFTER_BY => words.len(),
        _ => length,
    }
}

fn date_length(words: &[&str]) -> usize {
    let length = words.iter().take_while(|word| word.is_empty() || is_date_word(word)).count();
    let has_year = |word: &&str| heading_key(word).split(' ').any(|part| part.len() == 4 && part.starts_with("20"));
    if words[..length].iter().any(has_year) { length } else { 0 }
}

/// `2026-03-07`, `07-Mar-2026`, or one of the words of `March 7, 2026`. An HTTP status such as `201` is none.
fn is_date_word(word: &str) -> bool {
    let is_month = |part: &str| part.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(part));
    let is_number = |part: &str| matches!(part.len(), 1 | 2 | 4) && part.bytes().all(|byte| byte.is_ascii_digit());
    heading_key(word).split(' ').all(|part| is_month(part) || is_number(part))
}
