//! A Markdown document as a flat run of headings, labelled fields and other blocks.
//!
//! Version 1 fingerprints rest on where this splits a text, so teach it new labels through a [`Vocabulary`].

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use crate::text::{heading_key, one_line};
use crate::workspace::outline;

/// A bold line ranks below every real heading.
pub const BOLD_LEVEL: u8 = 7;
const MAX_LABEL_BYTES: usize = 60;

/// Which labels mean something in a kind of document. Each test gets the label's [`heading_key`].
pub struct Vocabulary {
    /// `**Label**: value` is a field.
    pub is_field: fn(&str) -> bool,
    /// So is `Label: value` at the start of a paragraph.
    pub is_field_without_bold: fn(&str) -> bool,
    /// `**Label**` opens a section, even with text after it.
    pub is_section: fn(&str) -> bool,
}

impl Vocabulary {
    pub const NONE: Vocabulary =
        Vocabulary { is_field: |_| false, is_field_without_bold: |_| false, is_section: |_| false };
}

#[derive(Debug, PartialEq, Eq)]
pub enum Block<'a> {
    Heading {
        level: u8,
        title: String,
        source: &'a str,
    },
    /// `**Label**: value`. Formatters join neighbouring lines, so one paragraph may hold several.
    Field {
        key: String,
        value: &'a str,
        source: &'a str,
    },
    Item(&'a str),
    Text(&'a str),
    /// Link definitions, which the parser gives no event for.
    Definitions(&'a str),
    Rule,
}

pub fn blocks<'a>(text: &'a str, vocabulary: &Vocabulary) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let mut depth = 0_usize;
    let mut covered = 0;
    let mut in_list = false;
    for (event, range) in outline::parser(text).into_offset_iter() {
        if depth == 0 {
            blocks.extend(definitions(text.get(covered..range.start)));
            covered = range.end;
            in_list = matches!(event, Event::Start(Tag::List(_)));
        }
        match (&event, depth) {
            (Event::Start(Tag::Heading { level, .. }), 0) => {
                heading(&text[range], *level as u8, vocabulary, &mut blocks)
            }
            (Event::Start(Tag::Paragraph), 0) => paragraph(text[range].trim(), vocabulary, &mut blocks),
            (Event::Start(Tag::Item), 1) if in_list => blocks.push(Block::Item(with_indent(text, range))),
            (Event::Start(_), 0) if !in_list => blocks.push(Block::Text(with_indent(text, range))),
            (Event::Rule, 0) => blocks.push(Block::Rule),
            _ => {}
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks.extend(definitions(text.get(covered..)));
    blocks
}

/// The key of the bold label that opens a list item.
pub fn item_label(item: &str) -> Option<String> {
    let content = item.trim_start().split_once(char::is_whitespace)?.1.trim_start();
    labels(content).into_iter().next().filter(|label| label.range.start == 0).map(|label| heading_key(&label.title))
}

fn definitions(gap: Option<&str>) -> Option<Block<'_>> {
    gap.map(str::trim).filter(|gap| !gap.is_empty()).map(Block::Definitions)
}

fn with_indent(text: &str, range: Range<usize>) -> &str {
    text[text[..range.start].trim_end_matches([' ', '\t']).len()..range.end].trim_end()
}

fn heading<'a>(source: &'a str, level: u8, vocabulary: &Vocabulary, blocks: &mut Vec<Block<'a>>) {
    let above_underline = source.trim_end().rsplit_once('\n').map(|(above, _)| above.trim());
    // A rule typed right under a field makes it a heading, which nobody means.
    let has_value = |text: &&str| labels(text).iter().any(|label| label.has_colon && label.range.end < text.len());
    if let Some(fields) = above_underline.filter(has_value) {
        paragraph(fields, vocabulary, blocks);
        blocks.push(Block::Rule);
    } else {
        blocks.extend(outline::headings(source).pop().map(|heading| Block::Heading {
            level,
            title: heading.title,
            source,
        }));
    }
}

fn paragraph<'a>(source: &'a str, vocabulary: &Vocabulary, blocks: &mut Vec<Block<'a>>) {
    let mut labels = labels(source);
    if labels.first().is_none_or(|label| label.range.start > 0) {
        labels.splice(0..0, plain_label(source, vocabulary));
    }
    // Within prose, bold words are only emphasis. Within a run of fields, each starts the next.
    let mut in_fields = false;
    labels.retain(|label| {
        let is_field = (vocabulary.is_field)(&heading_key(&label.title));
        let starts = label.range.start == 0 || (label.has_colon && (in_fields || is_field));
        in_fields |= starts && is_field;
        starts
    });
    let start_of = |index: usize| labels.get(index).map_or(source.len(), |label| label.range.start);
    if start_of(0) > 0 {
        blocks.push(Block::Text(source[..start_of(0)].trim_end()));
    }
    for (index, label) in labels.iter().enumerate() {
        let whole = &source[label.range.start..start_of(index + 1)];
        let rest = &source[label.range.end..start_of(index + 1)];
        let key = heading_key(&label.title);
        let value = rest.trim();
        let is_field = (vocabulary.is_field)(&key) && (key != "status" || (label.has_colon && !value.is_empty()));
        let is_section = (vocabulary.is_section)(&key)
            && (label.has_colon
                || rest.trim_start_matches(' ').starts_with('\n')
                || !value.starts_with(char::is_lowercase));
        let is_bold_line = value.is_empty() && !label.has_colon && !label.title.ends_with(['.', '!']);
        if is_field {
            blocks.push(Block::Field { key, value, source: whole.trim_end() });
        } else if is_section || is_bold_line {
            blocks.push(Block::Heading {
                level: BOLD_LEVEL,
                title: label.title.clone(),
                source: &source[label.range.clone()],
            });
            if !value.is_empty() {
                blocks.push(Block::Text(value));
            }
        } else {
            blocks.push(Block::Text(whole.trim_end()));
        }
    }
}

struct Label {
    title: String,
    /// With its colon, and any emoji before it that opens the paragraph.
    range: Range<usize>,
    has_colon: bool,
}

/// The outermost bold spans of a paragraph.
fn labels(source: &str) -> Vec<Label> {
    let mut labels: Vec<Label> = Vec::new();
    for (event, range) in outline::parser(source).into_offset_iter() {
        if event != Event::Start(Tag::Strong) || labels.last().is_some_and(|last| last.range.end > range.start) {
            continue;
        }
        let inner = source[range.clone()].trim_matches(['*', '_']);
        if inner.len() > MAX_LABEL_BYTES {
            continue;
        }
        let after = source[range.end..].trim_start_matches(' ').strip_prefix(':');
        let end = after.map_or(range.end, |after| source.len() - after.len());
        let opens = labels.is_empty()
            && source[..range.start].chars().all(|c| c == ' ' || !(c.is_ascii() || c.is_alphanumeric()));
        labels.push(Label {
            title: one_line(inner.trim_end_matches(':')),
            range: if opens { 0 } else { range.start }..end,
            has_colon: after.is_some() || inner.ends_with(':'),
        });
    }
    labels
}

/// `Next steps:` without the bold.
fn plain_label(source: &str, vocabulary: &Vocabulary) -> Option<Label> {
    let (title, _) =
        source.split_once(':').filter(|(title, _)| title.len() <= MAX_LABEL_BYTES && !title.contains(['*', '_']))?;
    (vocabulary.is_field_without_bold)(&heading_key(title)).then(|| Label {
        title: one_line(title),
        range: 0..title.len() + 1,
        has_colon: true,
    })
}
