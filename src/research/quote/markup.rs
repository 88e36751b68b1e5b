//! Telling a document's words from its markup and from the code in it.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::boundary::is_word_character;

/// The part that a byte of a document plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Words,
    /// Must be quoted exactly.
    Code,
    /// A quote may leave it out or add it: emphasis, backticks, bullets and heading marks.
    Markup,
    /// A quote may leave it out, but not make it up: a link's target, a list's number, a `>`.
    Aside,
}

/// The part of each byte of `text`.
pub fn parts(text: &str) -> Vec<Part> {
    let mut parts = Parts { text, parts: vec![Part::Words; text.len()] };
    parts.mark_characters();
    let mut previous = 0..0;
    let mut in_code_block = false;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                in_code_block = true;
                parts.set(range.clone(), Part::Aside);
            }
            Event::End(TagEnd::CodeBlock) => in_code_block = false,
            Event::Text(_) if in_code_block => parts.set(range.clone(), Part::Code),
            Event::Start(Tag::HtmlBlock | Tag::MetadataBlock(_)) => parts.set(range.clone(), Part::Code),
            Event::Code(_) => parts.mark_code_span(range.clone()),
            Event::Start(Tag::Emphasis) => parts.mark_emphasis(range.clone(), 1),
            Event::Start(Tag::Strong) => parts.mark_emphasis(range.clone(), 2),
            Event::End(TagEnd::Link | TagEnd::Image) => parts.mark_link(range.clone(), previous.end),
            Event::Start(Tag::Heading { .. }) => parts.mark_heading(range.clone()),
            Event::Start(Tag::Item) => parts.mark_list_marker(range.clone()),
            _ => {}
        }
        previous = range;
    }
    parts.mark_other_code_blocks();
    parts.parts
}

struct Parts<'a> {
    text: &'a str,
    parts: Vec<Part>,
}

impl Parts<'_> {
    fn set(&mut self, range: Range<usize>, part: Part) {
        self.parts[range].fill(part);
    }

    /// Escapes, invisible characters and quotation markers. Any of them that turns out to be in code is marked again.
    fn mark_characters(&mut self) {
        let mut at_line_start = true;
        for (offset, character) in self.text.char_indices() {
            let range = offset..offset + character.len_utf8();
            let is_escape =
                character == '\\' && self.text[range.end..].starts_with(|next| "_*[]<>#|`~&".contains(next));
            if is_escape || matches!(character, '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}') {
                self.set(range, Part::Markup);
            } else if character == '>' && at_line_start {
                self.set(range, Part::Aside);
            }
            at_line_start = character == '\n' || at_line_start && matches!(character, ' ' | '\t' | '>');
        }
    }

    fn mark_code_span(&mut self, span: Range<usize>) {
        let backticks = self.text[span.clone()].bytes().take_while(|byte| *byte == b'`').count();
        self.set(span.clone(), Part::Markup);
        self.set(span.start + backticks..span.end - backticks, Part::Code);
    }

    /// Markdown also sees emphasis in `2*3*4`, `src/*.c lib/*.h` and `__init__`, where a writer means the signs.
    fn mark_emphasis(&mut self, span: Range<usize>, width: usize) {
        let follows_code =
            self.text[..span.start].ends_with(|before: char| before.is_ascii_alphanumeric() || "/.".contains(before));
        let inner = &self.text[span.start + width..span.end - width];
        let is_dunder_name = self.text[span.clone()].starts_with("__") && inner.chars().all(is_word_character);
        let is_pattern = inner.starts_with(['.', '/']);
        if !follows_code && !is_dunder_name && !is_pattern {
            self.set(span.start..span.start + width, Part::Markup);
            self.set(span.end - width..span.end, Part::Markup);
        }
    }

    /// Markdown also sees a link in `handlers[i](x)`.
    fn mark_link(&mut self, link: Range<usize>, label_end: usize) {
        let follows_name = self.text[..link.start].ends_with(|before| is_word_character(before) || before == ']');
        let Some(opening) = ["[", "!["].iter().find(|opening| self.text[link.clone()].starts_with(**opening)) else {
            return;
        };
        if !follows_name && label_end < link.end {
            self.set(link.start..link.start + opening.len(), Part::Aside);
            self.set(label_end..link.end, Part::Aside);
        }
    }

    fn mark_heading(&mut self, heading: Range<usize>) {
        let marks = self.text[heading.clone()].bytes().take_while(|byte| *byte == b'#').count();
        self.set(heading.start..heading.start + marks, Part::Markup);
    }

    fn mark_list_marker(&mut self, item: Range<usize>) {
        let line = self.text[item.clone()].trim_start();
        let start = item.end - line.len();
        let marker = line.split(char::is_whitespace).next().unwrap_or_default();
        if !marker.ends_with(['-', '+', '*', '.', ')']) {
            return;
        }
        // In `- 5 degrees` the sign may be the number's.
        let is_bullet = marker.len() == 1 && !line[1..].trim_start().starts_with(char::is_numeric);
        self.set(start..start + marker.len(), if is_bullet { Part::Markup } else { Part::Aside });
    }

    /// The code blocks of reST, which are indented after `::`, and of AsciiDoc, which lie between lines of `----`.
    /// The brief may be in either, so every document is searched for both.
    fn mark_other_code_blocks(&mut self) {
        let indent_of = |line: &str| line.len() - line.trim_start().len();
        let mut rest_indent = None;
        let mut in_listing = false;
        let mut previous = "";
        let mut offset = 0;
        for whole_line in self.text.split_inclusive('\n') {
            let line = whole_line.trim_end();
            if !line.is_empty() && rest_indent.is_some_and(|indent| indent_of(line) <= indent) {
                rest_indent = None;
            }
            if matches!(line, "----" | "....") {
                let next_line = self.text[offset + whole_line.len()..].lines().next().unwrap_or_default();
                // Otherwise it underlines a title, or is a rule.
                let opens = previous.starts_with('[') || previous.is_empty() && !next_line.trim().is_empty();
                in_listing = !in_listing && opens;
            } else if in_listing || rest_indent.is_some() || is_unfenced_comment(line) {
                self.set(offset..offset + line.len(), Part::Code);
            } else if opens_rest_code(line.trim_start()) {
                rest_indent = Some(indent_of(line));
            }
            previous = line;
            offset += whole_line.len();
        }
    }
}

/// Code that was pasted without a fence has comments, which Markdown would take for headings or words.
fn is_unfenced_comment(line: &str) -> bool {
    let Some(title) = line.strip_prefix("# ") else {
        return ["# ", "//"].iter().any(|marker| line.trim_start().starts_with(marker));
    };
    let has_call = title.match_indices('(').any(|(offset, _)| title[..offset].ends_with(is_word_character));
    !title.contains('`') && (title.starts_with(char::is_lowercase) || has_call || title.contains('='))
}

/// Other directives, such as `.. note::`, hold prose.
fn opens_rest_code(line: &str) -> bool {
    match line.strip_prefix(".. ") {
        Some(directive) => directive.starts_with("code") || directive.starts_with("sourcecode"),
        None => line.ends_with("::"),
    }
}
