//! Keeps a Markdown parser from reading globs, subscripts and regular expressions as markup.
//!
//! In `cp src/*.c lib/*.h`, `a[i](x)` and `\d+\.\d+`, Markdown sees emphasis, a link and an escape, and drops their
//! characters. So those characters are swapped for stand-ins during the parse, which then finds only blocks and code.

use std::ops::Range;

/// Each character that starts inline markup, with its stand-in. The text has no control characters of its own.
const STAND_INS: [(char, char); 7] =
    [('*', '\u{1}'), ('_', '\u{2}'), ('[', '\u{3}'), ('\\', '\u{4}'), ('&', '\u{5}'), ('<', '\u{6}'), ('#', '\u{7}')];

/// `text` with a stand-in for each character that would be mistaken for markup. `text` must be printable.
pub fn hide_markup(text: &str) -> String {
    let mut hidden = String::with_capacity(text.len());
    let mut copied = 0;
    for bold in bold_phrases(text) {
        hidden.extend(with_stand_ins(text, copied..bold.start));
        hidden.push_str("**");
        hidden.extend(with_stand_ins(text, bold.start + 2..bold.end - 2));
        hidden.push_str("**");
        copied = bold.end;
    }
    hidden.extend(with_stand_ins(text, copied..text.len()));
    hidden
}

/// Undoes [`hide_markup`] on a piece of the parsed text.
pub fn restore_markup(text: &str) -> String {
    let restored = |c: char| STAND_INS.iter().find(|(_, stand_in)| *stand_in == c).map_or(c, |(original, _)| *original);
    text.chars().map(restored).collect()
}

fn with_stand_ins(text: &str, range: Range<usize>) -> impl Iterator<Item = char> {
    let start = range.start;
    text[range].char_indices().map(move |(offset, c)| {
        let before = &text[..start + offset];
        let after = &text[start + offset + c.len_utf8()..];
        match STAND_INS.iter().find(|(original, _)| *original == c) {
            Some((_, stand_in)) if !shapes_a_block(before, c, after) => *stand_in,
            _ => c,
        }
    })
}

/// Whether `c` may be a bullet, a table's `\|`, or part of a heading's `##`. A single `#` is more often a comment or means "number".
fn shapes_a_block(before: &str, c: char, after: &str) -> bool {
    match c {
        '*' => (before.is_empty() || before.ends_with(char::is_whitespace)) && after.starts_with([' ', '\t']),
        '\\' => after.starts_with('|') && before.rsplit('\n').next().is_some_and(|line| line.starts_with('|')),
        '#' => before.ends_with('#') || after.starts_with('#'),
        _ => false,
    }
}

/// Where `**whole words**` are in bold. The stars of `2**8`, `src/**/*.c` and `f(**options)` are not.
fn bold_phrases(text: &str) -> Vec<Range<usize>> {
    let is_bold = |phrase: &Range<usize>| {
        let (before, after) = (&text[..phrase.start], &text[phrase.end..]);
        let Some(words) = text.get(phrase.start + 2..phrase.end - 2) else { return false };
        (before.is_empty() || before.ends_with(char::is_whitespace))
            && words.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '`' | '"'))
            && !words.ends_with(|c: char| c.is_whitespace() || c == '/')
            && !words.contains(['*', '\n'])
            && (after.is_empty() || after.starts_with(|c: char| c.is_whitespace() || ".,:;!?".contains(c)))
    };
    let markers: Vec<usize> = text.match_indices("**").map(|(at, _)| at).collect();
    markers.windows(2).map(|pair| pair[0]..pair[1] + 2).filter(is_bold).collect()
}
