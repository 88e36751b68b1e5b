//! Writing a heading the way that its neighbours on the page are written.

use super::block::{Block, Shape};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HeadingStyle {
    Hashes(u8),
    /// Level 1 or 2.
    Underlined(u8),
    Bold,
}

impl HeadingStyle {
    pub const SECTION: Self = Self::Hashes(2);

    pub fn of(text: &str, heading: &Block) -> Self {
        match heading.shape {
            Shape::Heading(level) if heading.source(text).contains('\n') => Self::Underlined(level),
            Shape::Heading(level) => Self::Hashes(level),
            _ => Self::Bold,
        }
    }

    /// The style of what lies under such a heading.
    pub fn deeper(self) -> Self {
        match self {
            Self::Hashes(level @ ..6) | Self::Underlined(level) => Self::Hashes(level + 1),
            _ => Self::Bold,
        }
    }

    /// `title` is Markdown on one line.
    pub fn write(self, title: &str) -> String {
        match self {
            Self::Hashes(level) => format!("{} {title}", "#".repeat(level.into())),
            Self::Underlined(level) => {
                format!("{title}\n{}", if level == 1 { "=" } else { "-" }.repeat(title.chars().count()))
            }
            Self::Bold => format!("**{title}**"),
        }
    }
}
