//! Comparing Markdown loosely, so that a formatter's changes do not count.
//!
//! Artifacts store hashes of these words, so the results must never change.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

use super::short_hash;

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

/// The parsed words and link targets on one line. Formatters and ticked boxes do not change it.
pub fn loose_words(markdown: &str) -> String {
    let mut words = String::with_capacity(markdown.len());
    let mut links = Vec::new();
    let mut block_start = 0;
    let mut code_filter: Option<fn(&char) -> bool> = None;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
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

/// Twelve hex digits of the SHA-256 of the [`loose_words`].
pub fn loose_hash(markdown: &str) -> String {
    short_hash(loose_words(markdown).as_bytes(), 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_does_not_change_the_hash() {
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
            assert_eq!(loose_words(before), loose_words(after));
        }
    }

    #[test]
    fn edits_change_the_hash() {
        for (before, after) in [("a < b", "a > b"), ("[a](b)", "[a](c)"), ("keep", "~~keep~~"), ("1.5 s", "15 s")] {
            assert_ne!(loose_hash(before), loose_hash(after));
        }
        assert_eq!(loose_hash("*abc*"), "ba7816bf8f01");
    }
}
