//! The headings of a Markdown text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::front_matter;
use crate::text::one_line;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    /// Plain text, without markup.
    pub title: String,
    /// The heading's own bytes, with any underline and the closing newline.
    pub range: Range<usize>,
}

pub const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_TASKLISTS);

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, OPTIONS)
}

/// The top-level headings: none from front matter, code, quotes, lists or HTML blocks.
pub fn headings(text: &str) -> Vec<Heading> {
    let body = front_matter::body_of(text);
    let skipped = text.len() - body.len();
    let mut found = Vec::new();
    let mut open: Option<Heading> = None;
    let mut depth = 0_usize;
    for (event, range) in parser(body).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(tag), _) => {
                if let (Tag::Heading { level, .. }, 0) = (tag, depth) {
                    let range = range.start + skipped..range.end + skipped;
                    open = Some(Heading { level: level as u8, title: String::new(), range });
                }
                depth += 1;
            }
            (Event::End(_), _) => {
                depth -= 1;
                found.extend(open.take_if(|_| depth == 0).map(|open| Heading { title: one_line(&open.title), ..open }));
            }
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.title.push_str(&words),
            (Event::SoftBreak | Event::HardBreak, Some(heading)) => heading.title.push(' '),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_headings_count() {
        let text = "---\ntitle: x\n---\n# One *b* `c`\n\n```\n# code\n```\n\n> # quote\n\n- # item\n\n<div>\n# html\n</div>\n\nTwo\n---\n";
        let found: Vec<_> = headings(text).into_iter().map(|h| (h.level, h.title, &text[h.range])).collect();
        assert_eq!(found, [(1, "One b c".into(), "# One *b* `c`\n"), (2, "Two".into(), "Two\n---\n")]);
    }
}
