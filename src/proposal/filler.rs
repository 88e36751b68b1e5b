//! Telling a template's own words from the author's.

use pulldown_cmark::{Event, Tag};

use crate::text::heading_key;
use crate::workspace::outline;

/// The prompts of known thread templates, by first words, last words and word count. Text added to one makes it count.
const PROMPTS: &[(&str, &str, usize)] = &[
    ("purpose quick context", "and current", 15),
    ("keep this brief", "entries only", 19),
    ("keep this brief", "and current", 5),
    ("keep this high level", "decisions directory", 11),
    ("important this readme", "to the details", 21),
    ("fixed structure", "or decision", 15),
    ("read these before", "this thread", 10),
    ("what problem are we", "it matter", 9),
    ("what exists today", "baseline", 6),
    ("what do we want", "look like", 11),
    ("what do we already", "build on", 10),
    ("any other relevant", "references", 6),
    ("a few sentences describing", "or context", 29),
    ("where things stand", "by hand", 13),
    ("what this thread is about", "it is for", 10),
    ("what this thread is about", "setabout", 19),
    ("what was worked on", "every save", 18),
    ("question that was answered", "decision doc", 11),
    ("reference docs sketches", "file pdf", 7),
    ("generated outputs refined", "md", 9),
    ("yyyy mm dd session", "topic md", 11),
    ("yyyymmdd decision title", "title md", 8),
];
const EMPTY_WORDS: &[&str] = &["", "none", "none yet", "n a", "tbd", "todo"];

pub fn is_filler(markdown: &str) -> bool {
    if is_comment(markdown) {
        return true;
    }
    if matches!(outline::parser(markdown).next(), Some(Event::Start(Tag::CodeBlock(_)))) {
        return false;
    }
    let text = crate::text::loose_words(markdown);
    let key = heading_key(&text);
    let words = key.split(' ').count();
    let is_numbered_sample = |start: &str| key.strip_prefix(start).is_some_and(|rest| rest.parse::<u8>().is_ok());
    let is_bracketed =
        text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).is_some_and(|inner| !inner.contains(']'));
    EMPTY_WORDS.contains(&key.as_str())
        || is_bracketed
        || is_numbered_sample("next action ")
        || is_numbered_sample("question ")
        || PROMPTS.iter().any(|&(first, last, count)| words <= count && key.starts_with(first) && key.ends_with(last))
        || (text.ends_with(':') && is_bare_item_label(markdown))
}

pub fn is_empty_word(markdown: &str) -> bool {
    EMPTY_WORDS.contains(&heading_key(&crate::text::loose_words(markdown)).as_str())
}

fn is_comment(markdown: &str) -> bool {
    let inner = markdown.trim().strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
    inner.is_some_and(|inner| !inner.contains("-->"))
}

/// `- **Systems**:` with nothing after it.
fn is_bare_item_label(markdown: &str) -> bool {
    outline::parser(markdown).any(|event| event == Event::Start(Tag::Item))
        && super::blocks::item_label(markdown)
            .is_some_and(|label| label == heading_key(&crate::text::loose_words(markdown)))
}
