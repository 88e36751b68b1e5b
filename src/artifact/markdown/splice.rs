//! Edits by byte range, which leave every other byte as it was.

use std::ops::Range;

#[derive(Default)]
pub struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// Inserts at one offset keep the order in which they were made.
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Adds a block after the one that ends at `at`.
    pub fn add_block(&mut self, at: usize, block: &str) {
        self.insert(at, format!("\n\n{block}"));
    }

    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut out = String::with_capacity(text.len() + 4096);
        let mut copied = 0;
        let mut after_block = false;
        for (range, replacement) in self.0 {
            copy(&mut out, &text[copied..range.start.max(copied)], after_block);
            after_block = replacement.starts_with("\n\n") || (after_block && range.start <= copied);
            out.push_str(&replacement);
            copied = range.end.max(copied);
        }
        copy(&mut out, &text[copied..], after_block);
        out
    }
}

/// Without a blank line, what follows a new block could become part of it.
fn copy(out: &mut String, text: &str, after_block: bool) {
    if after_block && text.split('\n').nth(1).is_some_and(|line| !line.trim().is_empty()) {
        out.push('\n');
    }
    out.push_str(text);
}
