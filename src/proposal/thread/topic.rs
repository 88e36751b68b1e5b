//! What a part of a thread's README is about, going by its heading or label.

use unicode_normalization::UnicodeNormalization;

use crate::proposal::blocks::Vocabulary;

pub const VOCABULARY: Vocabulary = Vocabulary {
    is_field: |key| Topic::of_label(key).is_some(),
    is_field_without_bold: |key| Topic::of_label(key).is_some_and(|topic| topic != Topic::Header),
    is_section: |key| Topic::of_heading(key).is_some(),
};

const HEADINGS: [(Topic, &[&str]); 5] = [
    (Topic::Proposal, &["proposal", "desired state", "about"]),
    (
        Topic::Background,
        &[
            "problem",
            "current state",
            "existing infrastructure",
            "open questions",
            "resolved questions",
            "decisions",
            "notes",
        ],
    ),
    (Topic::Status, &["status", "current status"]),
    (Topic::Progress, &["progress"]),
    (Topic::Resources, &["resources"]),
];
const LABELS: [(Topic, &[&str]); 4] = [
    (Topic::Focus, &["current focus"]),
    (Topic::Progress, &["next steps", "parked", "recent progress", "recently", "up next", "todos", "todo"]),
    (Topic::Resources, &["parent thread", "child threads", "related threads"]),
    (Topic::Header, &["started", "status", "last session", "last updated", "indexes"]),
];
/// The lists under Resources, which belong to it at any heading level.
pub const RESOURCE_LISTS: [&str; 4] = ["sessions", "decisions", "attachments", "artifacts"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Says what is proposed. So may any section that we do not know.
    Proposal,
    /// Bears on the proposal without stating it.
    Background,
    Focus,
    /// A Status section of the author's own, which may hold the thread's status or design text.
    Status,
    /// Changes as work goes on.
    Progress,
    /// Links to files and to other threads.
    Resources,
    /// The template's dates and lifecycle line.
    Header,
}

impl Topic {
    /// `key` is the heading's `heading_key`.
    pub fn of_heading(key: &str) -> Option<Topic> {
        if is_quick_resume(key) {
            return Some(Topic::Proposal);
        }
        look_up(&HEADINGS, key).or_else(|| Topic::of_label(key).filter(|&topic| topic != Topic::Header))
    }

    pub fn of_label(key: &str) -> Option<Topic> {
        look_up(&LABELS, key)
    }

    /// Whether a change to such text leaves the proposal as it was.
    pub fn is_incidental(self) -> bool {
        matches!(self, Topic::Progress | Topic::Resources | Topic::Header)
    }
}

fn look_up(table: &[(Topic, &[&str])], key: &str) -> Option<Topic> {
    table.iter().find(|(_, keys)| keys.contains(&key)).map(|(topic, _)| *topic)
}

/// Also for `Quick Résumé`, `QuickResume`, `1. Quick resume notes` and the like.
pub fn is_quick_resume(title: &str) -> bool {
    letters(title).starts_with("quickresume")
}

/// The letters of a title in lowercase, without their accents.
pub fn letters(title: &str) -> String {
    title.nfkd().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
