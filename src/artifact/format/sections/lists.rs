//! The lists that several sections are made of.

use crate::artifact::markdown::block::{Block, Shape};
use crate::text::line::Line;
use crate::text::prose::Prose;

pub fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

pub fn numbered(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().zip(1..).map(|(item, number)| format!("{number}. {item}")).collect::<Vec<_>>().join("\n")
}

/// A bullet for each line, or "None."
pub fn lines_or_none(lines: &[Line]) -> String {
    or_none(bullets(lines.iter().map(Line::markdown)))
}

pub fn or_none(body: String) -> String {
    if body.is_empty() { "None.".to_owned() } else { body }
}

/// `body` under a bold label, or nothing if it is empty.
pub fn labelled(label: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { Prose::trusted(body).labelled(label) }
}

/// The parts that are not empty, with a blank line between them.
pub fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// The words of each list item among these blocks.
pub fn read_lines(blocks: &[Block]) -> Vec<Line> {
    blocks.iter().filter(|block| block.shape == Shape::Item).map(read_line).collect()
}

pub fn read_line(block: &Block) -> Line {
    Line::new(&block.with_targets(&block.text))
}

/// The paragraph with this bold label and the list items that follow it, or nothing.
pub fn labelled_list<'a>(blocks: &'a [Block], label: &str) -> &'a [Block] {
    let is_label = |block: &Block| block.shape == Shape::Paragraph && block.label() == Some(label);
    let Some(start) = blocks.iter().position(|block| is_label(block) && block.value().is_empty()) else { return &[] };
    let items = blocks[start + 1..].iter().take_while(|block| block.shape == Shape::Item).count();
    &blocks[start..=start + items]
}
