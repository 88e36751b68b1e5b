//! Kinds of text, and Markdown helpers that know nothing of debates.

pub mod edits;
mod hash;
pub mod html;
pub mod line;
mod literal;
mod loose;
pub mod patch;
mod plain;
pub mod prose;
mod verbatim;

pub use self::hash::short_hash;
pub use self::loose::{loose_hash, loose_words};
pub use self::plain::{heading_key, line_of, one_line};
pub use self::verbatim::Verbatim;

#[cfg(test)]
pub mod tests;
