//! Telling a person's text from the program's in a generated section, so that rewriting it loses nothing.

use std::collections::HashSet;

use crate::artifact::format::meta::Hashes;
use crate::artifact::format::sections::recap;
use crate::artifact::markdown::block::{Block, Shape, blocks};
use crate::text::short_hash;

const HASH_DIGITS: usize = 6;

/// The hash of some words. It stays the same when a person marks the concern that they are about.
pub fn hash(words: &str) -> String {
    short_hash(recap::without_mark(words).as_bytes(), HASH_DIGITS)
}

/// What the closing comment records of the blocks that the program wrote.
pub fn hashes(text: &str, blocks: &[Block]) -> String {
    blocks.iter().map(|block| hash(block.words(text))).collect::<Vec<_>>().join(" ")
}

/// The blocks that a person added or changed, given the hashes under `key`. A ticked box does not count.
pub fn edited<'a>(text: &str, blocks: &'a [Block], key: &str, written: &Hashes) -> Vec<&'a Block> {
    let ours: HashSet<&str> = written.get(key).into_iter().flat_map(|hashes| hashes.split(' ')).collect();
    blocks.iter().filter(|block| block.ticked != Some(true) && !ours.contains(&*hash(block.words(text)))).collect()
}

/// A person's blocks from the section called `title`, as they go under Author's Notes.
pub fn as_note(text: &str, title: &str, edits: &[&Block]) -> Option<String> {
    if edits.is_empty() {
        return None;
    }
    Some(followed_by(format!("From {title}:"), Shape::Paragraph, text, edits.iter().copied()))
}

/// `body`, after the ticked items that the section holds now, and without repeating them.
pub fn with_ticks(text: &str, present: &[Block], body: &str) -> String {
    let ticked: Vec<&Block> = present.iter().filter(|block| block.ticked == Some(true)).collect();
    if ticked.is_empty() {
        return body.to_owned();
    }
    let done: HashSet<&str> = ticked.iter().map(|block| block.words(text)).collect();
    let kept = ticked.iter().map(|block| block.source(text)).collect::<Vec<_>>().join("\n");
    followed_by(kept, Shape::Item, body, blocks(body, 0).iter().filter(|block| !done.contains(block.words(body))))
}

/// `out`, which ends with a block of the shape `last`, and then these blocks of `text`.
fn followed_by<'a>(mut out: String, mut last: Shape, text: &str, blocks: impl Iterator<Item = &'a Block>) -> String {
    for block in blocks {
        out.push_str(if last == Shape::Item && block.shape == Shape::Item { "\n" } else { "\n\n" });
        out.push_str(block.source(text));
        last = block.shape;
    }
    out
}
