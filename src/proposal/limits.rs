//! Text that is refused as a proposal or as context.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use crate::error::{Error, Result};
use crate::text::line_of;
use crate::workspace::outline;
use crate::workspace::roots::{Refusal, holds_private_key};

/// About 250,000 tokens.
pub const MAX_BRIEF_BYTES: usize = 1 << 20;
/// How deeply quotes, lists, list items and inline markup may lie within one another.
const MAX_NESTING: usize = 100;

pub fn check_size(text: &str, name: &str) -> Result<()> {
    if text.len() <= MAX_BRIEF_BYTES {
        return Ok(());
    }
    Err(Error::input(
        format!("{name} is {} KB, over the limit of {} KB", text.len().div_ceil(1024), MAX_BRIEF_BYTES >> 10),
        "Move the detail to other files in the workspace, where the speakers can look it up.",
    ))
}

/// Refuses text that is too large, too deeply nested, half merged or secret.
pub fn check_source(text: &str, name: &str) -> Result<()> {
    check_size(text, name)?;
    if holds_private_key(text) {
        return Err(Refusal::PrivateKey(name.into()).into());
    }
    let at = |offset, problem: &str| format!("{name}:{}: {problem}", line_of(text, offset));
    let mut code: Vec<Range<usize>> = Vec::new();
    let mut depth = 0_usize;
    for (event, range) in outline::parser(text).into_offset_iter() {
        match event {
            Event::Start(_) if depth == MAX_NESTING => {
                let problem = format!("the Markdown is nested past the limit of {MAX_NESTING} levels");
                return Err(Error::input(at(range.start, &problem), "Flatten the lists or quotes there."));
            }
            Event::Start(tag) => {
                depth += 1;
                code.extend(matches!(tag, Tag::CodeBlock(_)).then_some(range));
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    let is_in_code = |offset| {
        code.get(code.partition_point(|block| block.end <= offset)).is_some_and(|block| block.contains(&offset))
    };
    let marker = |marker| {
        let mut offsets = text.match_indices(marker).map(|(offset, _)| offset);
        offsets.find(|&offset| (offset == 0 || text[..offset].ends_with('\n')) && !is_in_code(offset))
    };
    match (marker("<<<<<<< "), marker(">>>>>>> ")) {
        (Some(start), Some(_)) => {
            Err(Error::input(at(start, "a merge conflict starts here"), "Resolve it, then run the same command."))
        }
        _ => Ok(()),
    }
}
