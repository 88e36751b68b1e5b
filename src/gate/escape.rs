//! Text for a GitHub comment that can mention nobody, link to nothing and load nothing.
//!
//! GitHub finds mentions and references after it has undone Markdown's escapes, but it leaves code alone.
//! So only ordinary words are written bare, and everything else goes in a code span.

use crate::text::line::Line;

/// Longer text is cut. The comment links to the artifact, which has all of it.
const MAX_CHARS: usize = 600;

/// For the middle of a line. Code spans in `text` stay code.
pub fn plain(text: &str) -> String {
    let line = Line::new(text);
    let text = line.as_str();
    let cut = text.char_indices().nth(MAX_CHARS).map(|(at, _)| at);
    let mut out = String::new();
    for (index, piece) in text[..cut.unwrap_or(text.len())].split('`').enumerate() {
        let is_between_backticks = index % 2 == 1;
        if is_between_backticks {
            push_code(&mut out, piece);
        } else {
            for word in piece.split_inclusive(' ') {
                push_word(&mut out, word);
            }
        }
    }
    if cut.is_some() {
        out.push('…');
    }
    out
}

/// The whole of `text` as one code span.
pub fn code(text: &str) -> String {
    let mut out = String::new();
    push_code(&mut out, &Line::new(text).as_str().chars().take(MAX_CHARS).collect::<String>().replace('`', "'"));
    out
}

fn push_word(out: &mut String, word: &str) {
    let rest = word.trim_start_matches(['(', '"', '\'', '“', '‘']);
    let core = rest.trim_end_matches([' ', '.', ',', ';', ':', '!', '?', ')', '"', '\'', '”', '’']);
    out.push_str(&word[..word.len() - rest.len()]);
    if is_ordinary(core) {
        out.push_str(core);
    } else {
        push_code(out, core);
    }
    out.push_str(&rest[core.len()..]);
}

fn is_ordinary(word: &str) -> bool {
    let is_commit = word.len() >= 7 && word.chars().all(|c| c.is_ascii_hexdigit());
    // A digit after a hyphen makes `GH-12`, or one of a repository's own autolinks.
    let is_compound = word.chars().all(|c| c.is_alphabetic() || "-'’—，。、".contains(c));
    let is_amount = word.chars().all(|c| c.is_ascii_digit() || ".,%".contains(c));
    !is_commit && (is_compound || is_amount || word.chars().all(char::is_alphanumeric))
}

/// `text` holds no backtick.
fn push_code(out: &mut String, text: &str) {
    // Two spans that touched would be read as one longer fence.
    let gap = if out.ends_with('`') { " " } else { "" };
    match text.trim() {
        "" => out.push(' '),
        text => out.extend([gap, "`", text, "`"]),
    }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn ordinary_words_stay_as_they_are() {
        let text = "C1 (blocker) isn't met: a read-only `send_all()` drops 2.5% of \"receipts\".";
        assert_eq!(plain(text), text);
    }

    #[test]
    fn references_become_code() {
        assert_eq!(
            plain("Ask @ops (#12, GH-3, a/b#4), see www.x.org, 1a2b3c4 or :octocat:"),
            "Ask `@ops` (`#12`, `GH-3`, `a/b#4`), see `www.x.org`, `1a2b3c4` or `:octocat`:"
        );
    }

    #[test]
    fn no_mix_of_markup_escapes_its_span() {
        let pieces = [
            "`", "``", " ", "\\", "@", "ops", "#", "1", "GH", "-", "![", "](", ")", "<img>", "&#64;", "https://", ":",
            "*", "_", "$", "\n", "<!--", "www", ".", "|", "(", "!",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5_000 {
            let text: String = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let markdown = format!("Said {} end", plain(&text));
            for event in Parser::new_ext(&markdown, Options::all()) {
                match event {
                    Event::Text(bare) => {
                        let is_live = bare.contains(['@', '#', '/', '<', '&', '`', '$', '[']) || bare.contains("GH-1");
                        assert!(!is_live, "{text:?} gave {markdown:?}");
                    }
                    Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => panic!("{text:?} gave {other:?}"),
                }
            }
        }
    }
}
