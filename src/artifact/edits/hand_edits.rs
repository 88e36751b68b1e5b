//! Rewriting generated text without losing what a person put among it.

use std::collections::HashSet;

use super::block::{Block, Shape, blocks};
use super::meta::Hashes;

/// The key of the summary's hash. Those of the sections are their titles.
pub const SUMMARY: &str = "Summary";

pub fn hashes(text: &str, blocks: &[Block]) -> String {
    blocks.iter().map(|block| block.hash(text)).collect::<Vec<_>>().join(" ")
}

/// The blocks that the program did not write as they stand. A ticked box stays where it is.
pub fn strays<'a>(text: &str, blocks: &'a [Block], key: &str, written: &Hashes) -> Vec<&'a Block> {
    let ours = written.get(key).into_iter().flat_map(|hashes| hashes.split(' ')).collect::<HashSet<_>>();
    blocks.iter().filter(|block| block.ticked != Some(true) && !ours.contains(&*block.hash(text))).collect()
}

/// The strays as they go under Author's Notes.
pub fn quoted(text: &str, key: &str, strays: &[&Block]) -> Option<String> {
    (!strays.is_empty()).then(|| followed_by(format!("From {key}:"), Shape::Paragraph, text, strays.iter().copied()))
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

/// `body`, after the ticked items that the section holds now, and without repeating them.
pub fn with_ticks(text: &str, present: &[Block], body: &str) -> String {
    let ticked: Vec<&Block> = present.iter().filter(|block| block.ticked == Some(true)).collect();
    if ticked.is_empty() {
        return body.to_owned();
    }
    let done: HashSet<String> = ticked.iter().map(|block| block.hash(text)).collect();
    let kept = ticked.iter().map(|block| block.source(text)).collect::<Vec<_>>().join("\n");
    followed_by(kept, Shape::Item, body, blocks(body, 0).iter().filter(|block| !done.contains(&block.hash(body))))
}
