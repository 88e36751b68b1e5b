//! Rewriting generated text without losing what a person put among it.

use super::block::{Block, Shape, blocks};
use super::meta::Hashes;

/// The key of the summary's hash. Those of the sections are their titles.
pub const SUMMARY: &str = "Summary";

pub fn hashes(text: &str, blocks: &[Block]) -> String {
    blocks.iter().map(|block| block.hash(text)).collect::<Vec<_>>().join(" ")
}

/// The blocks that the program did not write as they stand. A ticked box stays where it is.
pub fn strays<'a>(text: &str, blocks: &'a [Block], key: &str, written: &Hashes) -> Vec<&'a Block> {
    let ours = written.get(key).map_or("", String::as_str);
    blocks.iter().filter(|block| block.ticked != Some(true) && !ours.contains(&block.hash(text))).collect()
}

/// The strays as they go under Author's Notes.
pub fn quoted(text: &str, key: &str, strays: &[&Block]) -> Option<String> {
    let from = format!("From {key}:");
    (!strays.is_empty()).then(|| {
        strays
            .iter()
            .fold((from, Shape::Paragraph), |(so_far, last), block| {
                let gap = if last == Shape::Item && block.shape == Shape::Item { "\n" } else { "\n\n" };
                (format!("{so_far}{gap}{}", block.source(text)), block.shape)
            })
            .0
    })
}

/// `body`, after the ticked items that the section holds now, and without repeating them.
pub fn with_ticks(text: &str, present: &[Block], body: &str) -> String {
    let ticked: Vec<&Block> = present.iter().filter(|block| block.ticked == Some(true)).collect();
    if ticked.is_empty() {
        return body.to_owned();
    }
    let done: Vec<String> = ticked.iter().map(|block| block.hash(text)).collect();
    let mut out = ticked.iter().map(|block| block.source(text)).collect::<Vec<_>>().join("\n");
    let mut last = Shape::Item;
    for block in blocks(body, 0).iter().filter(|block| !done.contains(&block.hash(body))) {
        out.push_str(if last == Shape::Item && block.shape == Shape::Item { "\n" } else { "\n\n" });
        out.push_str(block.source(body));
        last = block.shape;
    }
    out
}
