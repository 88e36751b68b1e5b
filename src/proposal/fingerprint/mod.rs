//! The hash that tells whether a proposal has changed since it was debated.
//!
//! When in doubt an edit counts: waving a small edit through is cheap, and missing a real one is not.

pub mod markdown;
mod own_status;
pub mod plain;
#[cfg(test)]
mod tests;
pub mod v1;
mod words;

use unicode_normalization::UnicodeNormalization;

pub use self::own_status::{is_status, without_status};
pub use self::words::{Words, joined};
use crate::text::short_hash;

/// Sets these fingerprints apart from those of [`v1`], which are bare hex digits.
const PREFIX: &str = "v2-";

pub fn is_current_kind(fingerprint: &str) -> bool {
    fingerprint.starts_with(PREFIX)
}

/// The fingerprint of a proposal, from the text that counts in each of its files.
pub fn of_parts(parts: &[String]) -> String {
    let text: String = parts.join("\0").nfc().collect();
    format!("{PREFIX}{}", short_hash(text.as_bytes(), 12))
}

/// The artifact keeps typed text in a code block, so it is compared as code is.
pub fn of_typed(text: &str) -> String {
    of_parts(&[code_lines(text)])
}

/// The text without white space at the ends of lines, and without blank lines at either end.
pub fn exact_lines(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// As [`exact_lines`], for code in Markdown, where `markdownlint --fix` turns each tab into one space.
fn code_lines(code: &str) -> String {
    exact_lines(&code.replace('\t', " "))
}
