//! The text that counts in reST, AsciiDoc and plain text: every line exactly, but for its status, history and links.

use super::exact_lines;
use super::markdown::Bookkeeping;
use super::own_status::without_status;
use crate::proposal::title::is_underline;
use crate::text::one_line;

pub fn counted_text(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let mut counted = Vec::new();
    let mut headings_seen = 0;
    let mut section: Option<Bookkeeping> = None;
    let mut in_entry = false;
    for (index, line) in lines.iter().copied().enumerate() {
        if let Some(title) = heading(line, lines.get(index + 1).copied()) {
            section = Bookkeeping::of_heading(title).filter(|_| index > 1);
            headings_seen += 1;
            in_entry = true;
            if section.is_none() {
                counted.push(line);
            }
            continue;
        }
        let is_blank = line.trim().is_empty();
        let is_skipped = match section {
            Some(_) if is_blank || (in_entry && is_underline(line)) => true,
            Some(kind) => {
                let continues_entry = in_entry && line.starts_with(' ');
                in_entry = continues_entry || (!line.starts_with(' ') && kind.has_entry(line, &one_line(line)));
                // In reST, what is indented after `::` is code.
                in_entry &= !line.contains("::");
                in_entry
            }
            None => {
                headings_seen <= 1 && !is_blank && !line.starts_with(' ') && without_status(&one_line(line)).is_empty()
            }
        };
        if !is_skipped {
            counted.push(line);
        }
    }
    exact_lines(&counted.join("\n"))
}

fn heading<'a>(line: &'a str, next: Option<&str>) -> Option<&'a str> {
    let (marks, title) = line.split_once(' ').unwrap_or_default();
    if !marks.is_empty() && (marks.chars().all(|c| c == '=') || marks.chars().all(|c| c == '#')) {
        return Some(title);
    }
    (line.contains(char::is_alphanumeric) && next.is_some_and(is_underline)).then_some(line)
}
