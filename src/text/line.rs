//! One line of plain text, and how to write it so that Markdown reads it back as the same text.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// Plain text with no line break or control character. Only `backticks` mean anything in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Line(String);

impl Line {
    pub fn new(text: &str) -> Self {
        let text = printable(text);
        Self(defuse_marks(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Markdown that shows exactly this text, wherever in a line it is put.
    pub fn markdown(&self) -> String {
        let mut out = String::with_capacity(self.0.len() + 8);
        let has_maths = self.0.matches('$').nth(1).is_some();
        let mut rest = self.0.as_str();
        while let Some((before, code, after)) = split_code_span(rest) {
            escape(before, has_maths, &mut out);
            out.push_str(code);
            rest = after;
        }
        escape(rest, has_maths, &mut out);
        out
    }

    /// [`Line::markdown`] for a cell of a table, where a bare `|` would end the cell.
    pub fn table_cell(&self) -> String {
        let markdown = self.markdown();
        // A `|` that starts the line is escaped already.
        let unescaped = markdown.strip_prefix('\\').filter(|rest| rest.starts_with('|')).unwrap_or(&markdown);
        unescaped.replace('|', "\\|")
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Drops what could move a terminal's cursor, or hide or reorder text.
pub fn printable(text: &str) -> String {
    let hidden = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().filter(|c| !hidden(*c)).collect()
}

/// "1 round", "2 rounds".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn joined(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// One line of text as a code span, in which nothing is escaped.
pub fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let ticks = "`".repeat(longest_run + 1);
    let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// Only the program may write "(quote found)".
pub fn defuse_marks(text: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\( ?(quote (?:found|not found|not checked))"));
    if text.contains('(') { MARK.replace_all(text, "(said to be: $1") } else { Cow::Borrowed(text) }
}

/// Compiles a regular expression that is written in the source.
#[expect(clippy::expect_used, reason = "a mistake in a constant pattern must not pass silently")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a constant pattern is valid")
}

/// The first span between single backticks that Markdown would read back unchanged.
fn split_code_span(text: &str) -> Option<(&str, &str, &str)> {
    let ticks: Vec<usize> = text.match_indices('`').map(|(at, _)| at).take(32).collect();
    ticks.windows(2).find_map(|pair| {
        let (before, inner, after) = (&text[..pair[0]], &text[pair[0] + 1..pair[1]], &text[pair[1] + 1..]);
        let clean = !inner.is_empty() && inner.trim() == inner && !before.ends_with('`') && !after.starts_with('`');
        clean.then_some((before, &text[pair[0]..=pair[1]], after))
    })
}

/// Whether the rest of a web address has characters that get escaped. GitHub would show the backslashes if it made
/// a link of the address, so the start of such an address is escaped too.
fn needs_escapes(rest_of_address: &str) -> bool {
    let address = rest_of_address.split(' ').next().unwrap_or_default();
    let mut characters = address.char_indices();
    characters.any(|(at, c)| match c {
        '_' => !is_inside_word(&address[..at], &address[at + 1..]),
        _ => "\\`*[]~$<@&".contains(c),
    })
}

fn is_inside_word(before: &str, after: &str) -> bool {
    before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
}

/// `has_maths` says that the whole line has two dollar signs, between which GitHub would see a formula.
fn escape(text: &str, has_maths: bool, out: &mut String) {
    let starts_line = out.is_empty();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut previous = None::<char>;
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let next = rest.chars().next();
        let special = match c {
            '\\' | '`' | '*' | '[' | ']' | '~' => true,
            '_' => !is_inside_word(&text[..at], rest),
            '&' => next.is_some_and(|next| next == '#' || next.is_ascii_alphanumeric()),
            '$' => has_maths,
            '#' if next.is_none() => true,
            ':' if rest.starts_with("//") => needs_escapes(rest),
            '.' if text[..at].ends_with("www") => needs_escapes(rest),
            '#' | '>' | '-' | '+' | '=' | '|' | ':' => starts_line && at == 0,
            '.' | ')' => starts_line && at == digits && digits > 0 && next.is_none_or(|next| next == ' '),
            _ => false,
        };
        match c {
            '<' if !rest.starts_with(' ') && !rest.starts_with("= ") => out.push_str("&lt;"),
            // A zero-width space keeps GitHub from notifying anyone.
            '@' if !previous.is_some_and(|c| c.is_ascii_alphanumeric()) && rest.starts_with(char::is_alphanumeric) => {
                out.push_str("@&#8203;")
            }
            _ if special => out.extend(['\\', c]),
            _ => out.push(c),
        }
        previous = Some(c);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_is_written_as_it_is() {
        let text = "Calls `send_all()` in retry_loop (3.5 s) when a < b, for R & D: me@example.com";
        assert_eq!(Line::new(text).markdown(), text);
    }

    #[test]
    fn markup_mentions_and_marks_are_disarmed() {
        let line = Line::new("# hi\u{1b}[2J ![x](u) <img>\n@all (Quote found)");
        assert_eq!(line.markdown(), r"\# hi\[2J !\[x\](u) &lt;img> @&#8203;all (said to be: Quote found)");
    }
}
