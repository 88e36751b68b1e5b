//! Kinds of text, and Markdown helpers that know nothing of debates.

pub mod line;
pub mod prose;
