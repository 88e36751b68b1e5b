//! The shape and the words of a Markdown text, apart from how they are written.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::front_matter;

/// Prettier rewrites fenced code in these languages.
const REFORMATTED_CODE: &[&str] = &[
    "js",
    "javascript",
    "jsx",
    "mjs",
    "ts",
    "typescript",
    "tsx",
    "json",
    "jsonc",
    "json5",
    "yaml",
    "yml",
    "css",
    "scss",
    "less",
    "graphql",
    "html",
    "vue",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    /// Plain text, without markup.
    pub title: String,
    /// The heading's own bytes, with any underline and the closing newline.
    pub range: Range<usize>,
}

pub(super) fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS)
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

/// A title's words in lowercase, for comparing: `🎯 Next Steps:` gives `next steps`, `Author’s` gives `author's`.
pub fn heading_key(title: &str) -> String {
    let is_shortcode = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    let title = title.nfc().collect::<String>().to_lowercase().replace('’', "'");
    // U+2139, the information emoji, counts as a letter. A keycap emoji starts with a digit.
    let is_separator = |c: char| !(c.is_alphanumeric() || c == '\'') || c == 'ℹ';
    let words = title.split_whitespace().filter(|word| !is_shortcode(word) && !word.ends_with('\u{20e3}'));
    words.flat_map(|word| word.split(is_separator)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The text with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The parsed words and link targets on one line. Formatters and ticked boxes do not change it.
pub fn normalise(markdown: &str) -> String {
    let mut words = String::with_capacity(markdown.len());
    let mut links = Vec::new();
    let mut block_start = 0;
    let mut code_filter: Option<fn(&char) -> bool> = None;
    for event in parser(markdown) {
        match event {
            Event::Text(code) if let Some(survives) = code_filter => words.extend(code.chars().filter(survives)),
            Event::Code(code) => words.push_str(code.trim()),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => words.push_str(&text),
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                links.push((words.len(), link_type, dest_url));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some((start, link_type, target)) = links.pop() {
                    let label = words.split_off(start);
                    words.push_str(label.trim());
                    if link_type != LinkType::Email && label.trim() != &*target {
                        words.extend([" ", &target]);
                    }
                }
            }
            Event::Start(tag) => {
                code_filter = surviving_prettier(&tag);
                words.push(' ');
                block_start = words.len();
            }
            Event::End(tag) => {
                if let TagEnd::Heading(_) = tag {
                    // markdownlint drops a heading's closing punctuation.
                    let title = words[block_start..].trim_end_matches(|c| ".,;:!。，；：！".contains(c));
                    words.truncate(block_start + title.len());
                }
                code_filter = None;
                words.push(' ');
            }
            _ => words.push(' '),
        }
    }
    join_words(&words)
}

/// Which characters outlast Prettier, in a fence whose code it rewrites.
fn surviving_prettier(tag: &Tag) -> Option<fn(&char) -> bool> {
    let Tag::CodeBlock(CodeBlockKind::Fenced(info)) = tag else { return None };
    match info.split_whitespace().next()? {
        "md" | "markdown" => Some(|c| c.is_alphanumeric()),
        language if REFORMATTED_CODE.contains(&language) => Some(|&c| !c.is_whitespace() && !"\"';,()".contains(c)),
        _ => None,
    }
}

/// Drops the marks that formatters escape, swap or repair, and the spaces that wrapping adds to unspaced scripts.
fn join_words(text: &str) -> String {
    let is_unspaced =
        |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}');
    let text = text.nfc().filter(|c| !matches!(c, '*' | '_' | '\\')).collect::<String>().replace("~~", "~");
    let mut joined = String::with_capacity(text.len());
    for word in text.split_whitespace().map(|word| word.trim_start_matches('#')) {
        if word.is_empty() || word == "$" {
            continue;
        }
        let is_attached = word.starts_with(|c| is_unspaced(c) || ".,;:!?)".contains(c));
        if !joined.is_empty() && !is_attached && !joined.ends_with(is_unspaced) {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

/// Twelve hex digits of the SHA-256 of the normalised text.
pub fn fingerprint(markdown: &str) -> String {
    digest(&normalise(markdown))
}

pub(super) fn digest(normalised: &str) -> String {
    short_hash(normalised.as_bytes(), 12)
}

/// The first `digits` hex digits of the SHA-256.
pub fn short_hash(bytes: &[u8], digits: usize) -> String {
    Sha256::digest(bytes).iter().take(digits / 2).map(|byte| format!("{byte:02x}")).collect()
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

    #[test]
    fn keys_fold_case_emoji_and_colons() {
        for title in ["Next Steps", "🎯 NEXT  STEPS:", ":rocket: Next steps", "ℹ️ Next-steps", "1️⃣ Next steps ✅"]
        {
            assert_eq!(heading_key(title), "next steps");
        }
        assert_eq!(heading_key("Author’s Notes"), "author's notes");
        assert_eq!(heading_key("Round 12"), "round 12");
    }

    #[test]
    fn lines_count_from_one() {
        assert_eq!([0, 1, 2, 99].map(|offset| line_of("a\nb", offset)), [1, 1, 2, 2]);
    }

    #[test]
    fn formatting_does_not_change_the_fingerprint() {
        let pairs = [
            ("* one *two*\n* __three__", "- one _two_\n\n- **three**"),
            ("a long\nline, 2 * 3_000", "a long line, 2 \\* 3\\_000"),
            ("1. a\n1. b", "1) a\n2) b"),
            ("- [ ] do", "- [x] do"),
            ("|a|b|\n|-|-|\n|1|2|", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
            ("see https://example.com/_a_/b, me@example.com", "see <https://example.com/_a_/b>, <me@example.com>"),
            ("Title:\n===", "# Title"),
            ("#Title", "# Title"),
            ("cafe\u{301}", "café"),
            ("```md\n|a|\n|-|\n```", "```md\n| a   |\n| --- |\n```"),
            ("so ** bold **. [ a ](b)", "so **bold**. [a](b)"),
            ("```js\nf({a:'b'})\n```", "```js\nf({ a: \"b\" });\n```"),
            ("```sh\n$ make\n```", "    make"),
            ("通知を\n分離する", "通知を分離する"),
        ];
        for (before, after) in pairs {
            assert_eq!(normalise(before), normalise(after));
        }
    }

    #[test]
    fn edits_change_the_fingerprint() {
        for (before, after) in [("a < b", "a > b"), ("[a](b)", "[a](c)"), ("keep", "~~keep~~"), ("1.5 s", "15 s")] {
            assert_ne!(fingerprint(before), fingerprint(after));
        }
        assert_eq!(fingerprint("*abc*"), "ba7816bf8f01");
    }
}
