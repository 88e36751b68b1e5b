//! What a speaker may have copied along with a quote: a code fence, line numbers, or a diff's markers.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::Quote;
use crate::text::line::pattern;

/// `12: `, `12| `, `path:12: `, `path-12- ` and the like, as tools put them before a line.
static LINE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[ \t]*(?:(?:[^ \t:]+:)?L?([0-9]{1,7})(?::| ?\||\t|→)|[^ \t]+?-([0-9]{1,7})-(?: |$))"));

/// One way to read a quote.
pub struct Reading {
    pub text: String,
    /// The line numbers that were taken off the start of its lines.
    line_numbers: Vec<u32>,
}

/// The quote as it was given, then with each kind of wrapping taken off.
pub fn of(quote: &Quote) -> Vec<Reading> {
    let given = quote.text.trim();
    let inner = without_fence(given).unwrap_or(given);
    let mut texts = vec![given.to_owned(), inner.trim().to_owned()];
    if quote.may_be_from_diff {
        let lines: Vec<&str> = inner.lines().map(|line| line.strip_prefix('+').unwrap_or(line)).collect();
        texts.push(lines.join("\n").trim().to_owned());
    }
    texts.dedup();
    let plain = texts.into_iter().map(|text| Reading { text, line_numbers: Vec::new() });
    plain.chain(without_line_numbers(inner)).collect()
}

impl Reading {
    /// Whether the numbers that were taken off are truly those of the `lines` that matched, from the offset `start`.
    /// Otherwise they were part of the quote, as the port is in `6379: gateway`.
    pub fn numbers_fit(&self, source: &str, start: usize, lines: RangeInclusive<u32>) -> bool {
        let Some(first) = self.line_numbers.first() else { return true };
        let earlier_on_line = source[..start].rsplit('\n').next().unwrap_or_default().trim_end();
        let replaces_a_number = earlier_on_line.strip_suffix(':').is_some_and(|key| key.ends_with(char::is_numeric));
        first == lines.start() && self.line_numbers.iter().all(|number| lines.contains(number)) && !replaces_a_number
    }
}

/// The inside of a code fence, a code span or curly quotation marks. Straight ones may be a string literal's.
fn without_fence(quote: &str) -> Option<&str> {
    if let Some(fenced) = quote.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")) {
        return Some(fenced.split_once('\n').map_or(fenced, |(_language, code)| code));
    }
    [('`', '`'), ('“', '”')].iter().find_map(|&(open, close)| quote.strip_prefix(open)?.strip_suffix(close))
}

fn without_line_numbers(quote: &str) -> Option<Reading> {
    if !quote.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    let mut reading = Reading { text: String::new(), line_numbers: Vec::new() };
    for line in quote.lines() {
        let mut rest = line;
        if let Some(prefix) = LINE_NUMBER.captures(line) {
            rest = &line[prefix.get_match().end()..];
            // A blank line at either end lies outside what matches.
            if !rest.trim().is_empty() {
                reading.line_numbers.push(prefix.get(1).or(prefix.get(2))?.as_str().parse().ok()?);
            }
        }
        reading.text.extend([rest, "\n"]);
    }
    reading.text = reading.text.trim().to_owned();
    (!reading.line_numbers.is_empty()).then_some(reading)
}
