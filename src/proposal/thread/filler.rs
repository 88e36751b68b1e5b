//! Telling a thread template's own text from the author's.

use crate::text::{heading_key, short_hash};

/// The template that `debate new` writes.
const OUR_TEMPLATE: &str = include_str!("../../../templates/thread.md");
/// The prompts of the workspace plugin's templates: the first words of each, and the hash of all its words.
/// A prompt in which the author has changed any word no longer matches.
const PLUGIN_PROMPTS: &[(&str, &str)] = &[
    ("purpose quick context", "9a00aa04"),
    ("keep this brief", "24b549f7"),
    ("keep this high", "32a4988a"),
    ("important this readme", "bf662fa0"),
    ("fixed structure do", "f98db50c"),
    ("read these before", "a1b33eab"),
    ("what problem are", "b900f992"),
    ("what exists today", "1294f0e5"),
    ("what do we", "e8ed50d9"),
    ("what do we", "a114c613"),
    ("any other relevant", "b8b8b479"),
    ("a few sentences", "3c9ef7f6"),
    ("where things stand", "f59b9191"),
    ("what this thread", "c6712909"),
    ("what this thread", "f83cfe35"),
    ("what was worked", "11944a42"),
    ("question that was", "1c7b70dd"),
    ("reference docs sketches", "eae6da07"),
    ("generated outputs refined", "ef635150"),
    ("yyyy mm dd", "f305eb52"),
    ("yyyymmdd decision title", "8c33fd69"),
    ("links to related", "14013a7f"),
    ("what are you", "17215acf"),
    ("last 1 2", "25bc4939"),
];
/// Short texts that the templates leave to be filled in.
const BLANKS: &[&str] = &[
    "none",
    "none yet",
    "thread name",
    "yyyy mm dd",
    "keep this brief and current",
    "next action 1",
    "next action 2",
    "question 1",
    "question 2",
];
const BARE_LABELS: [&str; 3] = ["tech stack", "systems", "constraints"];

/// Whether a block is known to be a template's, and so is left out of the brief.
pub fn is_template_text(markdown: &str) -> bool {
    let text = without_bullet(markdown);
    if text.is_empty() || (text.starts_with("<!--") && OUR_TEMPLATE.lines().any(|line| line == text)) {
        return true;
    }
    if text.starts_with(['`', '~']) || markdown.starts_with("    ") {
        return false;
    }
    let key = heading_key(text);
    BLANKS.contains(&key.as_str())
        || (BARE_LABELS.contains(&key.as_str()) && text.trim_end_matches(['*', '_']).ends_with(':'))
        || PLUGIN_PROMPTS.iter().any(|(start, hash)| key.starts_with(start) && short_hash(key.as_bytes(), 8) == *hash)
}

/// Whether a block may only hold a place, as `TBD`, `[Say why]` or a comment does.
/// It is shown, but a README with nothing else in it has no proposal.
pub fn is_placeholder(markdown: &str) -> bool {
    let text = without_bullet(markdown);
    let is_enclosed = |open: &str, close: &str| {
        text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).is_some_and(|inner| !inner.contains(close))
    };
    is_enclosed("[", "]") || is_enclosed("<!--", "-->") || says_nothing(markdown)
}

/// `None`, `TBD` and the like.
pub fn says_nothing(markdown: &str) -> bool {
    ["", "none", "none yet", "n a", "tbd", "todo"].contains(&heading_key(without_bullet(markdown)).as_str())
}

/// The content of a list item, without its bullet and its box.
fn without_bullet(markdown: &str) -> &str {
    let text = markdown.trim();
    let Some(item) = text.strip_prefix(['-', '*', '+']).filter(|rest| rest.is_empty() || rest.starts_with(' ')) else {
        return text;
    };
    let item = item.trim_start();
    ["[ ]", "[x]", "[X]"].iter().find_map(|tick| item.strip_prefix(tick)).unwrap_or(item).trim_start()
}
