//! Replacing pieces of a text, each found by its exact words, without changing any other character.

use std::ops::Range;

/// Line endings in either text may be LF or CRLF: the document's own are used.
#[derive(Debug, Clone, Copy)]
pub struct Replacement<'a> {
    pub old: &'a str,
    pub new: &'a str,
}

/// The replacement at `index` cannot be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Misfit {
    pub index: usize,
    pub fault: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("is empty, so it has no place")]
    Empty,
    #[error("does not occur")]
    Missing,
    #[error("occurs more than once")]
    Repeated,
    #[error("overlaps another edit")]
    Overlapping,
}

impl Fault {
    pub fn remedy(self) -> &'static str {
        match self {
            Fault::Empty => "To add text, put the line before it in `old`, and that line and the addition in `new`",
            Fault::Missing => "Copy it character for character, line breaks and indents included",
            Fault::Repeated => "Include more of the text around it",
            Fault::Overlapping => "Join the two into one edit",
        }
    }
}

/// Every `old` is looked for in `text` as it is given, so one replacement cannot build on another.
pub fn apply(text: &str, replacements: &[Replacement<'_>]) -> Result<String, Misfit> {
    let plain = Normalised::of(text);
    let mut places = Vec::new();
    for (index, replacement) in replacements.iter().enumerate() {
        let place = plain.only_place_of(&with_lf(replacement.old)).map_err(|fault| Misfit { index, fault })?;
        places.push((place, index));
    }
    places.sort_by_key(|(place, _)| place.start);

    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for (place, index) in places {
        if place.start < copied {
            return Err(Misfit { index, fault: Fault::Overlapping });
        }
        edited.push_str(&text[copied..place.start]);
        edited.push_str(&with_lf(replacements[index].new).replace('\n', line_ending_near(text, place.start)));
        copied = place.end;
    }
    edited.push_str(&text[copied..]);
    Ok(edited)
}

/// `text` with LF line endings.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The ending of the line at `offset`, or for a last line without one, of the line before.
fn line_ending_near(text: &str, offset: usize) -> &'static str {
    let is_ending = ['\r', '\n'];
    let found = text[offset..].find(is_ending).map(|at| offset + at).or_else(|| text.rfind(is_ending));
    match found {
        Some(at) if text[at..].starts_with("\r\n") || text[..=at].ends_with("\r\n") => "\r\n",
        Some(at) if text[at..].starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// A text with LF line endings, and the way back to offsets in the original.
struct Normalised {
    text: String,
    /// The offset in `text` of each LF that was a CRLF.
    shortened: Vec<usize>,
}

impl Normalised {
    fn of(original: &str) -> Self {
        let shortened = original.match_indices("\r\n").enumerate().map(|(removed, (at, _))| at - removed);
        Self { text: with_lf(original), shortened: shortened.collect() }
    }

    /// The range in the original.
    fn only_place_of(&self, wanted: &str) -> Result<Range<usize>, Fault> {
        if wanted.is_empty() {
            return Err(Fault::Empty);
        }
        let start = self.text.find(wanted).ok_or(Fault::Missing)?;
        // Searching from the end also notices occurrences that overlap, as "aa" has in "aaa".
        if self.text.rfind(wanted) != Some(start) {
            return Err(Fault::Repeated);
        }
        let in_original = |offset: usize| offset + self.shortened.partition_point(|at| *at < offset);
        Ok(in_original(start)..in_original(start + wanted.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, pairs: &[(&str, &str)]) -> Result<String, Fault> {
        let replacements: Vec<_> = pairs.iter().map(|(old, new)| Replacement { old, new }).collect();
        apply(text, &replacements).map_err(|misfit| misfit.fault)
    }

    #[test]
    fn new_lines_end_as_their_neighbours_do_and_the_rest_is_untouched() {
        let cases = [
            ("a\nb\nc\n", "a\nx\ny\n"),
            ("a\r\nb\r\nc\r\n", "a\r\nx\r\ny\r\n"),
            ("\u{feff}a\nb\r\nc\n", "\u{feff}a\nx\r\ny\n"),
            ("a\rb\rc", "a\rx\ry"),
        ];
        for (text, expected) in cases {
            assert_eq!(edited(text, &[("b\nc", "x\ny")]).as_deref(), Ok(expected));
        }
        assert_eq!(edited("é\r\nb", &[("b", "b\r\nc"), ("é\n", "")]).as_deref(), Ok("b\r\nc"));
    }

    #[test]
    fn an_edit_without_one_clear_place_is_refused() {
        assert_eq!(edited("aaa bc", &[("", "x")]), Err(Fault::Empty));
        assert_eq!(edited("aaa bc", &[("b c", "x")]), Err(Fault::Missing));
        assert_eq!(edited("aaa bc", &[("aa", "x")]), Err(Fault::Repeated));
        assert_eq!(edited("aaa bc", &[("bc", "x"), ("a b", "y")]), Err(Fault::Overlapping));
        assert_eq!(edited("aaa bc", &[("b", "d"), ("d", "e")]), Err(Fault::Missing));
    }
}
