//! What a part of a README is about, going by its heading or label.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Says what is proposed. Any section that we do not know may.
    Proposal,
    /// Bears on the proposal without stating it.
    Background,
    Focus,
    /// Changes as work goes on.
    Progress,
    /// Links to files and to other threads.
    Resources,
    /// Dates and lifecycle.
    Header,
}

impl Topic {
    /// `key` is a heading's folded title.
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

    /// Whether a change to such text leaves the proposal as it was.
    pub fn is_incidental(self) -> bool {
        matches!(self, Topic::Progress | Topic::Resources | Topic::Header)
    }
}

pub fn is_quick_resume(key: &str) -> bool {
    key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with("quick resume")
}

/// The lists under Resources, which belong to it at any heading level.
pub fn is_resource_list(key: &str) -> bool {
    matches!(key, "sessions" | "decisions" | "attachments" | "artifacts")
}
