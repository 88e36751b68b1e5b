//! Markdown laid out for a terminal.

use dialoguer::console::measure_text_width;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::cli::ui::output::BOLD;
use crate::text::line::printable;

pub fn for_terminal(markdown: &str, width: usize) -> String {
    let mut layout = Layout { width, ..Layout::default() };
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Strong) => layout.line += &format!("{BOLD}"),
            Event::End(TagEnd::Strong) => layout.line += &format!("{BOLD:#}"),
            Event::End(TagEnd::Heading(_)) => {
                layout.line += &format!("{BOLD:#}");
                layout.end_line();
            }
            Event::Start(Tag::List(first)) => {
                layout.end_line();
                layout.lists.push(first);
            }
            Event::Start(Tag::Item) => layout.start_item(),
            Event::End(TagEnd::List(_)) => {
                layout.lists.pop();
                layout.end_block();
            }
            Event::End(TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::Table) => layout.end_block(),
            Event::End(TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) => layout.end_line(),
            Event::End(TagEnd::TableCell) => layout.line += "  ",
            Event::Text(text) => layout.line += &printable(&text),
            Event::Code(code) => layout.line += &format!("`{}`", printable(&code)),
            Event::SoftBreak | Event::HardBreak => layout.line.push(' '),
            Event::TaskListMarker(ticked) => layout.line += if ticked { "[x] " } else { "[ ] " },
            _ => {}
        }
    }
    layout.end_line();
    layout.text
}

#[derive(Default)]
struct Layout {
    width: usize,
    text: String,
    line: String,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
}

impl Layout {
    fn start_item(&mut self) {
        let marker = match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, number.saturating_add(1))),
            _ => "- ".into(),
        };
        self.line = format!("{}{marker}", "  ".repeat(self.lists.len().saturating_sub(1).min(8)));
    }

    fn end_line(&mut self) {
        let indent = "  ".repeat(self.lists.len().min(8));
        for line in std::mem::take(&mut self.line).lines() {
            let mut line = line.to_owned();
            while let Some(full) = take_full_line(&mut line, self.width, &indent) {
                self.text += &format!("{full}\n");
            }
            self.text += &format!("{line}\n");
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        if self.lists.is_empty() {
            self.text.push('\n');
        }
    }
}

/// If `line` is wider than `width`, takes the words that fit. The rest then starts with `indent`.
pub fn take_full_line(line: &mut String, width: usize, indent: &str) -> Option<String> {
    let lead = line.len() - line.trim_start().len();
    let mut spaces = line.match_indices(' ').map(|(at, _)| at).filter(|at| *at > lead.max(indent.len()));
    let first = spaces.next()?;
    let (mut cut, mut ends) = (first, spaces.chain([line.len()]));
    ends.find(|end| {
        let too_wide = measure_text_width(&line[..*end]) > width;
        cut = if too_wide { cut } else { *end };
        too_wide
    })?;
    let rest = format!("{indent}{}", &line[cut + 1..]);
    Some(std::mem::replace(line, rest)[..cut].to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_items_wrap_under_their_text() {
        let layout = super::for_terminal("> - one \\[two\\] three four &#27;five\n\n1. six", 16);
        assert_eq!(layout, "- one [two]\n  three four\n  five\n\n1. six\n\n");
    }
}
