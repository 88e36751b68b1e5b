//! What Markdown says, apart from how it is wrapped and marked up. Code is kept exactly.

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::code_lines;
use crate::text::one_line;
use crate::workspace::outline;

/// Encloses code, so that it is never the same as prose with the same words.
const CODE_MARK: char = '\u{1}';

/// Reads pieces of one document, whose link definitions may lie in another piece.
pub struct Words<'a> {
    document: Parser<'a>,
}

#[derive(Default)]
struct Reading {
    prose: String,
    /// Each code block, with the length that `prose` had when it began.
    code: Vec<(usize, String)>,
}

impl<'a> Words<'a> {
    pub fn in_document(markdown: &'a str) -> Words<'a> {
        Words { document: outline::parser(markdown) }
    }

    /// The words, link targets and code of `piece`.
    pub fn of(&self, piece: &str) -> String {
        let Reading { prose, code } = self.read(piece);
        let mut parts = Vec::new();
        let mut copied = 0;
        for (start, block) in code {
            parts.extend([collapsed(&prose[copied..start]), block]);
            copied = start;
        }
        parts.push(collapsed(&prose[copied..]));
        joined(parts)
    }

    /// Only the code blocks of `piece`, which count wherever they are.
    pub fn code_of(&self, piece: &str) -> String {
        joined(self.read(piece).code.into_iter().map(|(_, block)| block))
    }

    fn read(&self, piece: &str) -> Reading {
        let definitions = self.document.reference_definitions();
        let resolve = |link: BrokenLink| {
            let definition = definitions.get(&link.reference)?;
            let title = definition.title.as_deref().unwrap_or_default();
            Some((definition.dest.to_string().into(), title.to_owned().into()))
        };
        let mut reading = Reading::default();
        let mut code_block: Option<(String, String)> = None;
        let mut links = Vec::new();
        let mut heading_start = None;
        let events = Parser::new_with_broken_link_callback(piece, outline::OPTIONS, Some(resolve));
        for (event, range) in events.into_offset_iter() {
            let prose = &mut reading.prose;
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let language = if let CodeBlockKind::Fenced(info) = kind { one_line(&info) } else { String::new() };
                    code_block = Some((language, String::new()));
                }
                Event::End(TagEnd::CodeBlock) => {
                    let (language, code) = code_block.take().unwrap_or_default();
                    let block = format!("{CODE_MARK}{language}\n{}{CODE_MARK}", code_lines(&code));
                    reading.code.push((prose.len(), block));
                }
                Event::Text(text) if let Some((_, code)) = &mut code_block => code.push_str(&text),
                Event::Text(text) if heading_start.is_some() => prose.push_str(&text.to_lowercase()),
                // The mark keeps the space before a `*` in code, which `collapsed` drops in prose.
                Event::Code(code) => prose.push_str(&code.trim().replace('*', &format!("{CODE_MARK}*"))),
                // HTML may hold a `<pre>`, in which indentation matters.
                Event::Start(Tag::HtmlBlock) if piece[range.clone()].contains("<pre") => {
                    reading.code.push((prose.len(), code_lines(&piece[range])));
                }
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => prose.push_str(&text),
                Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {
                    if has_literal_marks(&piece[..range.start], &piece[range.clone()], &piece[range.end..]) {
                        let is_strong = matches!(event, Event::Start(Tag::Strong) | Event::End(TagEnd::Strong));
                        prose.extend(piece[range].chars().take(if is_strong { 2 } else { 1 }));
                    }
                }
                Event::Start(
                    Tag::Link { link_type, dest_url, title, .. } | Tag::Image { link_type, dest_url, title, .. },
                ) => {
                    let is_bare = matches!(link_type, LinkType::Autolink | LinkType::Email);
                    links.push(if is_bare { String::new() } else { format!(" <{dest_url} {title}>") });
                }
                Event::End(TagEnd::Link | TagEnd::Image) => prose.extend(links.pop()),
                Event::Start(Tag::Heading { .. }) => {
                    prose.push(' ');
                    heading_start = Some(prose.len());
                }
                Event::End(TagEnd::Heading(_)) => {
                    let title = prose.split_off(heading_start.take().unwrap_or(prose.len()));
                    // markdownlint drops a heading's closing punctuation.
                    prose.extend([title.trim_end_matches(['.', ',', ';', ':', '!', '。', '：']), " "]);
                }
                Event::Start(Tag::TableCell) => prose.push_str(" | "),
                _ => prose.push(' '),
            }
        }
        reading
    }
}

/// Joins pieces as [`Words::of`] gives them.
pub fn joined(pieces: impl IntoIterator<Item = String>) -> String {
    pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Whether the marks of `emphasis` are more likely meant as they are, as in `2*3*4`, `src/*.c` or `*_id`.
fn has_literal_marks(before: &str, emphasis: &str, after: &str) -> bool {
    let is_pattern = emphasis.starts_with("*.") || (emphasis.starts_with("*_") && !emphasis.ends_with("_*"));
    is_pattern
        || before.ends_with(|c: char| c.is_ascii_graphic() && !"([{\"'*_|>~".contains(c))
        || after.starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// One space between words, and none beside Chinese or Japanese text, which formatters wrap at any character.
fn collapsed(prose: &str) -> String {
    let is_unspaced =
        |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}');
    let mut text = String::with_capacity(prose.len());
    for word in prose.split_whitespace() {
        // markdownlint can take the `*` of `2 * 3` for the end of emphasis, and remove the space before it.
        let is_attached = word == "*" || word.starts_with(is_unspaced) || text.ends_with(is_unspaced);
        if !text.is_empty() && !is_attached {
            text.push(' ');
        }
        text.push_str(word);
    }
    text
}
