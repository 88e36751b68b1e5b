//! Comparing a quote with a source, character by character.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::markup::{self, Part};
use super::{Syntax, boundary, comment};

pub struct Matcher<'a> {
    source: &'a str,
    /// The part that each byte plays. `None` when the whole source is code.
    parts: Option<Vec<Part>>,
}

impl<'a> Matcher<'a> {
    pub fn new(source: &'a str, syntax: Syntax) -> Self {
        Self { source, parts: (syntax == Syntax::Prose).then(|| markup::parts(source)) }
    }

    /// Where the source says what `quote` does. Exact matches are preferred to those that differ in markup.
    pub fn find(&self, quote: &str) -> Vec<Range<usize>> {
        let Some(parts) = &self.parts else {
            return occurrences(self.source, quote).filter_map(|found| self.on_boundaries(found)).collect();
        };
        let plain_quote = Plain::new(quote, &markup::parts(quote), &[Part::Markup]);
        let needles = spellings(without_enclosing_punctuation(&plain_quote.text));
        let views = [&[Part::Markup, Part::Aside][..], &[Part::Markup]]
            .map(|left_out| Plain::new(self.source, parts, left_out));

        let is_whole = |found: &Range<usize>| views[0].is_on_word_boundaries(found);
        let exact = occurrences(self.source, quote).filter(is_whole).filter_map(|found| self.on_boundaries(found));
        let mut matches: Vec<_> = exact.collect();
        for view in &views {
            for needle in &needles {
                if !matches.is_empty() {
                    return matches;
                }
                let loose = occurrences(&view.text, needle).map(|found| view.source_range(found, self.source));
                let loose = loose.filter(|found| is_whole(found) && self.has_code_exactly(parts, found, quote));
                let loose = loose.filter_map(|found| self.on_boundaries(found));
                matches.extend(loose.map(|found| self.with_enclosing_markup(parts, found)));
            }
        }
        matches
    }

    fn is_code(&self, offset: usize) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts[offset] == Part::Code)
    }

    /// `None` if an end of `found` that is in code cuts a token. The start may move back to a comment's marker.
    fn on_boundaries(&self, found: Range<usize>) -> Option<Range<usize>> {
        if self.is_code(found.end - 1) && !boundary::ends_code(self.source, found.end) {
            return None;
        }
        if !self.is_code(found.start) {
            return Some(found);
        }
        if !boundary::starts_code(self.source, found.start) {
            return None;
        }
        // Looking no further than the code keeps a bullet before a code span from passing for a comment marker.
        let code = self.code_around(found.start);
        let start = comment::evidence_start(&self.source[code.clone()], found.start - code.start)?;
        Some(code.start + start..found.end)
    }

    /// The unbroken stretch of code that holds `offset`.
    fn code_around(&self, offset: usize) -> Range<usize> {
        let Some(parts) = &self.parts else { return 0..self.source.len() };
        let start = parts[..offset].iter().rposition(|part| *part != Part::Code).map_or(0, |last| last + 1);
        start..offset + parts[offset..].iter().take_while(|part| **part == Part::Code).count()
    }

    /// Whether the code within `found` is in the quote as it stands. If there is only code, the quote may add nothing.
    fn has_code_exactly(&self, parts: &[Part], found: &Range<usize>, quote: &str) -> bool {
        let quote: String = quote.split_whitespace().collect();
        let mut pieces = vec![String::new()];
        let mut has_words = false;
        for (offset, character) in self.source[found.clone()].char_indices() {
            match (parts[found.start + offset], pieces.last_mut()) {
                _ if character.is_whitespace() => {}
                (Part::Code, Some(piece)) => piece.push(character),
                (part, _) => {
                    has_words |= part == Part::Words;
                    pieces.push(String::new());
                }
            }
        }
        if has_words { pieces.iter().all(|piece| quote.contains(piece)) } else { pieces.concat() == quote }
    }

    /// Takes in emphasis and backticks at either end, so that the evidence does not show half of a pair.
    fn with_enclosing_markup(&self, parts: &[Part], found: Range<usize>) -> Range<usize> {
        let is_mark =
            |offset: &usize| parts[*offset] == Part::Markup && b"*_`".contains(&self.source.as_bytes()[*offset]);
        let start = (0..found.start).rev().take_while(is_mark).last().unwrap_or(found.start);
        let end = (found.end..parts.len()).take_while(is_mark).last().map_or(found.end, |last| last + 1);
        start..end
    }
}

/// Where `needle` occurs in `text`, with any white space between its tokens. Overlapping occurrences count.
fn occurrences<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let needle = needle.trim();
    let starts = needle.chars().next().into_iter().flat_map(|first| text.match_indices(first));
    starts.filter_map(move |(start, _)| Some(start..start + matched_length(&text[start..], needle)?))
}

/// How much of the start of `text` matches `needle`.
fn matched_length(text: &str, needle: &str) -> Option<usize> {
    let mut rest = text;
    let mut needle_done = 0;
    for (offset, expected) in needle.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        let trimmed = rest.trim_start();
        let spacing_differs = (trimmed.len() < rest.len()) != (offset > needle_done);
        if spacing_differs && boundary::space_matters(&needle[..needle_done], expected) {
            return None;
        }
        rest = trimmed.strip_prefix(expected)?;
        needle_done = offset + expected.len_utf8();
    }
    Some(text.len() - rest.len())
}

/// Prose as a reader takes it in: without some parts, and with one spelling for each kind of quotation mark and dash.
struct Plain {
    text: String,
    /// For each byte of `text`, the offset of its character in the original.
    origins: Vec<usize>,
}

impl Plain {
    fn new(original: &str, parts: &[Part], left_out: &[Part]) -> Self {
        let mut plain =
            Self { text: String::with_capacity(original.len()), origins: Vec::with_capacity(original.len()) };
        for (offset, character) in original.char_indices().filter(|(offset, _)| !left_out.contains(&parts[*offset])) {
            match character {
                '\'' | '‘' | '’' | '‚' | '‛' | '“' | '”' | '„' | '‟' | '«' | '»' => {
                    plain.text.push('"')
                }
                '\u{2010}'..='\u{2012}' | '−' => plain.text.push('-'),
                '…' => plain.text.push_str("..."),
                // A dash between words parts them, as a hyphen does not.
                '–' | '—' | '―' => plain.text.push_str(" - "),
                '-' if parts[offset] == Part::Words && continues_typed_dash(original, offset) => {}
                _ => plain.text.push(character),
            }
            plain.origins.resize(plain.text.len(), offset);
        }
        plain
    }

    fn source_range(&self, found: Range<usize>, original: &str) -> Range<usize> {
        self.origins[found.start]..original.ceil_char_boundary(self.origins[found.end - 1] + 1)
    }

    /// Whether the range `found` of the original starts and ends between words, once markup is out of the way.
    fn is_on_word_boundaries(&self, found: &Range<usize>) -> bool {
        let position = |offset: usize| self.origins.partition_point(|&origin| origin < offset);
        [found.start, found.end].into_iter().all(|offset| boundary::in_prose(&self.text, position(offset)))
    }
}

/// Whether the hyphen at `offset` is a later one in a dash that was typed as ` -- `. That in `--force` is not.
fn continues_typed_dash(text: &str, offset: usize) -> bool {
    let before = &text[..offset];
    before.ends_with('-')
        && before.trim_end_matches('-').ends_with(char::is_whitespace)
        && text[offset..].trim_start_matches('-').starts_with(char::is_whitespace)
}

/// Drops what people put around a quote to fit it into a sentence.
fn without_enclosing_punctuation(quote: &str) -> &str {
    quote.trim().trim_start_matches('"').trim_start_matches("...").trim_start().trim_end_matches(['"', '.', ',', ';'])
}

/// A quote's first letter may have changed case to fit a sentence, and a file may store `é` as one character or two.
fn spellings(quote: &str) -> Vec<String> {
    let mut rest = quote.chars();
    let Some(first) = rest.next() else { return Vec::new() };
    let recased: String = if first.is_lowercase() {
        first.to_uppercase().chain(rest).collect()
    } else {
        first.to_lowercase().chain(rest).collect()
    };
    let mut spellings = Vec::new();
    for text in [quote, &recased] {
        spellings.extend([text.to_owned(), text.nfc().collect(), text.nfd().collect()]);
    }
    spellings.dedup();
    spellings
}
