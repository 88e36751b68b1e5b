//! Markdown as a flat list of blocks with byte ranges. Each item of a top-level list is a block.

use std::ops::Range;
use std::sync::OnceLock;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::text::{heading_key, loose_words, one_line};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Heading(u8),
    Paragraph,
    Item,
    Quote,
    Code,
    Html,
    /// A line that opens or closes a `<details>` fold. [`blocks`] gives these as `Html`, for the caller to mark.
    FoldTag,
    Other,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub shape: Shape,
    /// Without the white space that ends it.
    pub range: Range<usize>,
    /// The plain words, however they were wrapped or escaped. Of code and HTML, the exact text.
    pub text: String,
    /// How many bytes of `text` are the bold run that opens it.
    bold: usize,
    /// The links in it: where each lies in `text`, and its target.
    links: Vec<(Range<usize>, String)>,
    pub ticked: Option<bool>,
    /// The list items inside an item or a quote.
    pub children: Vec<Block>,
    words: OnceLock<String>,
}

impl Block {
    /// For `**Label**: value` or `**Label:** value`.
    pub fn label(&self) -> Option<&str> {
        let (bold, rest) = self.text.split_at(self.bold);
        let colon = bold.trim_end().ends_with(':') || rest.trim_start().starts_with(':');
        (self.bold > 0 && colon).then(|| bold.trim().trim_end_matches(':'))
    }

    /// The folded label, and the value after it. People often leave the bold out.
    pub fn field(&self) -> Option<(String, &str)> {
        let (label, value) = self.text.split_once([':', '：'])?;
        Some((heading_key(label), value.trim()))
    }

    /// The text and target of the link with which the field's value opens.
    pub fn opening_link(&self) -> Option<(&str, &str)> {
        let start = self.text.trim_end().len() - self.field()?.1.len();
        self.links
            .iter()
            .find(|(at, _)| at.start == start)
            .map(|(at, target)| (&self.text[at.clone()], target.as_str()))
    }

    /// The field's value on one line, with the targets of a person's links after it.
    pub fn value(&self) -> String {
        self.with_targets(self.field().map_or(self.text.as_str(), |(_, value)| value))
    }

    /// `words` on one line, with the targets of this block's links after them.
    pub fn with_targets(&self, words: &str) -> String {
        let hidden = self.links.iter().filter(|(at, target)| !target.ends_with(&self.text[at.clone()]));
        let targets: String = hidden.map(|(_, target)| format!(" ({target})")).collect();
        one_line(&format!("{words}{targets}"))
    }

    pub fn is_all_bold(&self) -> bool {
        self.shape == Shape::Paragraph && self.bold > 0 && self.text[self.bold..].trim().is_empty()
    }

    pub fn source<'a>(&self, text: &'a str) -> &'a str {
        &text[self.range.clone()]
    }

    /// What follows the label in the source.
    pub fn after_label(&self, text: &str) -> usize {
        let source = self.source(text);
        let marker = if source.starts_with("__") { "__" } else { "**" };
        let closed = source.match_indices(marker).nth(1).filter(|_| self.label().is_some()).map(|(at, _)| at + 2);
        let rest = match closed {
            Some(at) => source[at..].trim_start_matches(' ').strip_prefix(':').unwrap_or(&source[at..]),
            None => source.split_once([':', '：']).map_or(source, |(_, rest)| rest.trim_start_matches(['*', '_'])),
        };
        self.range.end - rest.trim_start_matches([' ', '\t']).len()
    }

    /// Whether it is a fence or HTML that would take in whatever came after it.
    pub fn is_unclosed(&self, text: &str) -> bool {
        matches!(self.shape, Shape::Code | Shape::Html) && blocks(&format!("{}\n\nx", self.source(text)), 0).len() == 1
    }

    /// Its words in a form that formatters do not change.
    pub fn words(&self, text: &str) -> &str {
        self.words.get_or_init(|| loose_words(self.source(text)))
    }

    pub fn is_among<'a>(&self, blocks: impl IntoIterator<Item = &'a Block>) -> bool {
        blocks.into_iter().any(|other| other.range == self.range)
    }
}

/// The source of a run of blocks.
pub fn span<'a>(text: &'a str, blocks: &[Block]) -> &'a str {
    match (blocks.first(), blocks.last()) {
        (Some(first), Some(last)) => &text[first.range.start..last.range.end],
        _ => "",
    }
}

/// The blocks of `text` from byte `from` on.
pub fn blocks(text: &str, from: usize) -> Vec<Block> {
    let mut all = Vec::new();
    for block in strict_blocks(text, from) {
        match unspaced_heading(text, &block) {
            Some(heading) => {
                let rest = strict_blocks(&text[..block.range.end], heading.range.end);
                all.extend([heading].into_iter().chain(rest));
            }
            None => all.push(block),
        }
    }
    all
}

/// Markdown wants a space in `###Title`, but what was meant is plain.
fn unspaced_heading(text: &str, block: &Block) -> Option<Block> {
    let line = block.source(text).lines().next().filter(|_| block.shape == Shape::Paragraph)?;
    // One `#` usually starts an issue number or a tag, but not in the artifact's title.
    let is_title = block.range.start == 0 && line.contains("Debate:");
    let shallowest = if is_title { 1 } else { 2 };
    let level = line.len() - line.trim_start_matches('#').len();
    if !(shallowest..=6).contains(&level) {
        return None;
    }
    let words = strict_blocks(&text[..block.range.start + line.len()], block.range.start).pop()?;
    let title = words.text.trim_start_matches('#').to_owned();
    Some(Block { text: title, ..Block::at(text, Shape::Heading(level as u8), words.range) })
}

fn strict_blocks(text: &str, from: usize) -> Vec<Block> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    let mut reader = Reader { text, ..Reader::default() };
    for (event, range) in Parser::new_ext(&text[from..], options).into_offset_iter() {
        reader.read(event, range.start + from..range.end + from);
    }
    // A link definition raises no event, yet it is somebody's text.
    let mut all = Vec::with_capacity(reader.done.len());
    let mut end = from;
    for block in reader.done {
        all.extend(between(text, end..block.range.start));
        end = block.range.end;
        all.push(block);
    }
    all.extend(between(text, end..text.len()));
    all
}

fn between(text: &str, range: Range<usize>) -> Option<Block> {
    let start = range.end - text.get(range.clone())?.trim_start().len();
    (start < range.end).then(|| Block::at(text, Shape::Other, start..range.end))
}

impl Block {
    pub fn at(text: &str, shape: Shape, range: Range<usize>) -> Self {
        let source = text[range.clone()].trim_end_matches([' ', '\t', '\n']);
        let range = range.start + source.len() - source.trim_start_matches('\n').len()..range.start + source.len();
        // A fence's indent decides how much is taken from the lines inside it.
        let indent = text[..range.start].bytes().rev().take_while(|byte| *byte == b' ').count();
        let start = if shape == Shape::Code { range.start - indent } else { range.start };
        let range = start..range.end;
        Self {
            shape,
            range,
            text: String::new(),
            bold: 0,
            links: Vec::new(),
            ticked: None,
            children: Vec::new(),
            words: OnceLock::new(),
        }
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    done: Vec<Block>,
    /// The block being read and at most one child, each with the depth at which it opened.
    open: Vec<(Block, usize)>,
    depth: usize,
    bold_opens_block: bool,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag),
            Event::Rule if self.open.is_empty() => self.done.push(Block::at(self.text, Shape::Other, range)),
            Event::Text(piece) | Event::Html(piece) | Event::InlineHtml(piece) => self.push(&piece),
            Event::Code(code) => self.push(&format!("`{code}`")),
            Event::SoftBreak | Event::HardBreak => self.push(" "),
            Event::TaskListMarker(ticked) => {
                if let Some((block, _)) = self.open.last_mut() {
                    block.ticked.get_or_insert(ticked);
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, range: Range<usize>) {
        self.depth += 1;
        let shape = match (&tag, self.open.len()) {
            (Tag::List(_), _) => None,
            (Tag::Item, 0 | 1) => Some(Shape::Item),
            (Tag::Heading { level, .. }, 0) => Some(Shape::Heading(*level as u8)),
            (Tag::Paragraph, 0) => Some(Shape::Paragraph),
            (Tag::BlockQuote(_), 0) => Some(Shape::Quote),
            (Tag::CodeBlock(_), 0) => Some(Shape::Code),
            (Tag::HtmlBlock, 0) => Some(Shape::Html),
            (_, 0) => Some(Shape::Other),
            _ => None,
        };
        if let Some(shape) = shape {
            self.open.push((Block::at(self.text, shape, range), self.depth));
        }
        let Some((block, _)) = self.open.last_mut() else { return };
        let here = block.text.len();
        match tag {
            Tag::Strong if here == 0 => self.bold_opens_block = true,
            Tag::Link { link_type, dest_url, .. } if link_type != LinkType::Email => {
                block.links.push((here..here, dest_url.into_string()));
            }
            Tag::Link { .. } => block.links.push((here..here, String::new())),
            Tag::Paragraph | Tag::Item | Tag::TableCell if here > 0 => block.text.push(' '),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        if let Some((block, _)) = self.open.last_mut() {
            match (tag, block.links.last_mut()) {
                (TagEnd::Strong, _) if std::mem::take(&mut self.bold_opens_block) => block.bold = block.text.len(),
                (TagEnd::Link, Some((at, target))) => {
                    at.end = block.text.len();
                    if target.is_empty() {
                        *target = block.text[at.clone()].to_owned();
                    }
                }
                _ => {}
            }
        }
        if let Some((block, _)) = self.open.pop_if(|(_, depth)| *depth == self.depth) {
            match self.open.last_mut() {
                Some((parent, _)) => parent.children.push(block),
                None => self.done.push(block),
            }
        }
        self.depth -= 1;
    }

    fn push(&mut self, piece: &str) {
        if let Some((block, _)) = self.open.last_mut() {
            // The zero-width space that disarms a mention is no part of the text.
            block.text.extend(piece.split('\u{200b}'));
        }
    }
}
