//! Damage that keeps an artifact's blocks from meaning what they seem to.

use super::meta;
use crate::artifact::markdown::block::{Block, Shape};
use crate::artifact::problem::Problems;

pub fn find_unclosed(text: &str, all: &[Block], problems: &mut Problems<'_>) {
    let holds_comment = |block: &Block| block.shape == Shape::Html && meta::swallowed(block.source(text)).is_some();
    let last = all.last().filter(|last| !meta::opens(&last.text) && (last.is_unclosed(text) || holds_comment(last)));
    if let Some(block) = last {
        let what = if block.shape == Shape::Code { "code fence" } else { "HTML block or comment" };
        problems.at(block.range.start, format!("this {what} is never closed"), "Close it.");
    }
}

pub fn find_conflict(text: &str, all: &[Block], problems: &mut Problems<'_>) {
    let markers = ["<<<<<<< ", ">>>>>>> "].into_iter().flat_map(|marker| text.match_indices(marker));
    let in_code = |at: usize| {
        let block = all.get(all.partition_point(|block| block.range.end <= at));
        block.is_some_and(|block| block.shape == Shape::Code && block.range.contains(&at))
    };
    let starts_line = |at: usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    if let Some(at) = markers.map(|(at, _)| at).filter(|at| starts_line(*at) && !in_code(*at)).min() {
        problems.at(at, "a merge conflict marker", "Resolve the conflict, then run `debate refresh`.");
    }
}
