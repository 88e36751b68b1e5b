//! Finding a quote in its source. Code must match exactly, apart from white space. Prose may also differ in markup.

mod boundary;
mod comment;
mod markup;
mod matching;
mod readings;
mod recheck;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use self::matching::Matcher;
use self::readings::Reading;
pub use self::recheck::find_stored_quote;

/// Shorter quotes occur almost anywhere, so finding one shows nothing. Counted without white space.
const MIN_QUOTE_BYTES: usize = 8;
const MIN_QUOTE_LETTERS: usize = 4;
const PROSE_EXTENSIONS: [&str; 7] = ["md", "markdown", "mdx", "rst", "adoc", "asciidoc", "mdc"];

/// How a source is written, which decides how closely a quote must match it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// A document. The code in it is still matched as code.
    Prose,
    Code,
}

impl Syntax {
    /// Anything not known to be a document is code. That includes `.txt`, as in `requirements.txt`.
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        if PROSE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            Self::Prose
        } else {
            Self::Code
        }
    }
}

/// A quote as a speaker gave it.
#[derive(Debug, Clone, Default)]
pub struct Quote {
    pub text: String,
    /// The line that the speaker named. It only chooses among several occurrences.
    pub near_line: Option<u32>,
    /// The speaker was shown a diff, so the quote's lines may start with `+`.
    pub may_be_from_diff: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lookup {
    /// `text` is the source's own, from the line `line`, counted from 1.
    Found {
        line: u32,
        text: String,
    },
    /// Every piece is there, but what the ellipses hide may reverse the sense.
    Elided,
    TooShort,
    Absent,
}

pub fn look_up(source: &str, syntax: Syntax, quote: &Quote) -> Lookup {
    let readings: Vec<Reading> =
        readings::of(quote).into_iter().filter(|reading| is_substantial(&reading.text)).collect();
    if readings.is_empty() {
        return Lookup::TooShort;
    }
    let matcher = Matcher::new(source, syntax);
    let line_breaks: Vec<usize> = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
    let line_at = |offset: usize| {
        u32::try_from(line_breaks.partition_point(|&line_break| line_break < offset) + 1).unwrap_or(u32::MAX)
    };
    for reading in &readings {
        let mut matches = matcher.find(&reading.text);
        matches.retain(|found| reading.numbers_fit(source, found.start, line_at(found.start)..=line_at(found.end)));
        let distance = |found: &Range<usize>| line_at(found.start).abs_diff(quote.near_line.unwrap_or(0));
        if let Some(found) = matches.into_iter().min_by_key(distance) {
            return Lookup::Found { line: line_at(found.start), text: source[found].to_owned() };
        }
    }
    if readings.iter().any(|reading| has_every_piece(&matcher, &reading.text)) {
        Lookup::Elided
    } else {
        Lookup::Absent
    }
}

fn is_substantial(quote: &str) -> bool {
    quote.split_whitespace().map(str::len).sum::<usize>() >= MIN_QUOTE_BYTES
        && quote.chars().filter(|character| character.is_alphanumeric()).count() >= MIN_QUOTE_LETTERS
}

/// Whether the quote has ellipses, and the pieces between them occur in that order.
fn has_every_piece(matcher: &Matcher<'_>, quote: &str) -> bool {
    let quote = quote.replace('…', "...").replace("[...]", "...");
    if !quote.contains("...") {
        return false;
    }
    let mut position = 0;
    for piece in quote.split("...").map(str::trim).filter(|piece| !piece.is_empty()) {
        let ends = matcher.find(piece).into_iter().filter(|found| found.start >= position).map(|found| found.end);
        let Some(end) = ends.min() else { return false };
        position = end;
    }
    true
}
