//! The headings, labels and template text that version 1 fingerprints know. Frozen.

use pulldown_cmark::{Event, Tag};

use crate::proposal::blocks::{Vocabulary, item_label};
use crate::text::{heading_key, loose_words};
use crate::workspace::outline;

pub const VOCABULARY: Vocabulary = Vocabulary {
    is_field: |key| Topic::of_field(key).is_some(),
    is_field_without_bold: |key| Topic::of_field(key).is_some_and(|topic| topic != Topic::Header),
    is_section: |key| Topic::of_section(key).is_some(),
};

const RETIRED: &[&str] = &[
    "superseded",
    "superceded",
    "withdrawn",
    "rejected",
    "deprecated",
    "obsolete",
    "reversed",
    "reverted",
    "replaced",
    "abandoned",
    "cancelled",
    "canceled",
    "retired",
    "dropped",
];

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Proposal,
    Background,
    Focus,
    Progress,
    Resources,
    Header,
}

impl Topic {
    pub fn of_section(key: &str) -> Option<Topic> {
        Some(match key {
            _ if is_quick_resume(key) => Topic::Proposal,
            "proposal" | "desired state" | "about" => Topic::Proposal,
            "current state" | "existing infrastructure" | "open questions" | "resolved questions" | "notes" => {
                Topic::Background
            }
            "problem" | "decisions" => Topic::Background,
            "status" | "current status" | "progress" => Topic::Progress,
            "resources" => Topic::Resources,
            _ => return Topic::of_field(key).filter(|&topic| topic != Topic::Header),
        })
    }

    pub fn of_field(key: &str) -> Option<Topic> {
        Some(match key {
            "current focus" => Topic::Focus,
            "next steps" | "parked" | "recent progress" | "recently" | "up next" | "todos" | "todo" => Topic::Progress,
            "parent thread" | "child threads" | "related threads" => Topic::Resources,
            "started" | "status" | "last session" | "last updated" | "indexes" => Topic::Header,
            _ => return None,
        })
    }

    pub fn is_incidental(self) -> bool {
        matches!(self, Topic::Progress | Topic::Resources | Topic::Header)
    }
}

pub fn is_quick_resume(key: &str) -> bool {
    key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with("quick resume")
}

pub fn is_resource_list(key: &str) -> bool {
    matches!(key, "sessions" | "decisions" | "attachments" | "artifacts")
}

pub fn is_filler(markdown: &str) -> bool {
    if is_comment(markdown) {
        return true;
    }
    if matches!(outline::parser(markdown).next(), Some(Event::Start(Tag::CodeBlock(_)))) {
        return false;
    }
    let text = loose_words(markdown);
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
    EMPTY_WORDS.contains(&heading_key(&loose_words(markdown)).as_str())
}

fn is_comment(markdown: &str) -> bool {
    let inner = markdown.trim().strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
    inner.is_some_and(|inner| !inner.contains("-->"))
}

/// `- **Systems**:` with nothing after it.
fn is_bare_item_label(markdown: &str) -> bool {
    outline::parser(markdown).any(|event| event == Event::Start(Tag::Item))
        && item_label(markdown).is_some_and(|label| label == heading_key(&loose_words(markdown)))
}

pub fn is_retired(status: &str) -> bool {
    heading_key(status).split(' ').next().is_some_and(|word| RETIRED.contains(&word))
}

/// Whether a list item only registers a debate: it opens with a link to one.
pub fn links_to_debate(item: &str) -> bool {
    let mut inline = outline::parser(item)
        .skip_while(|event| matches!(event, Event::Start(Tag::List(_) | Tag::Item | Tag::Paragraph)));
    matches!(inline.next(), Some(Event::Start(Tag::Link { dest_url, .. }))
        if !dest_url.contains("://") && dest_url.rsplit('/').next().is_some_and(is_debate_name))
}

/// `debate-20260307.md`, `20260307-debate-cache.md` or `0042.debate.md`, with any extension.
fn is_debate_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let undated = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    name.strip_prefix("debate-").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || (undated.len() < name.len() && undated.starts_with("debate-"))
        || undated.starts_with("debate.")
        || name.contains(".debate.")
}
