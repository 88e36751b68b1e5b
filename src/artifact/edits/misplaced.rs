//! Finding a concern that a person wrote outside the Concerns section, where the ledger would miss it.

use crate::artifact::format::layout::{Layout, round_number};
use crate::artifact::format::section::Section;
use crate::artifact::format::sections::concerns::typed;
use crate::artifact::markdown::block::{Block, Shape};
use crate::artifact::problem::{Problems, WarningKind};
use crate::engine::concern::Severity;
use crate::text::line::Line;

const HINT: &str = "Move it under `## Concerns`, with a `###` title.";

pub fn warn_of_concerns(text: &str, layout: &Layout, problems: &mut Problems<'_>) {
    scan(text, None, &layout.preamble, true, problems);
    for placed in layout.sections.iter().filter(|placed| placed.section != Some(Section::Concerns)) {
        let own_heading = placed.section.is_none().then_some(&placed.heading);
        let is_peoples = matches!(placed.section, None | Some(Section::AuthorsNotes));
        scan(text, own_heading, &placed.blocks, is_peoples, problems);
    }
}

/// In a section that models write, only the text under a person's title is looked at. Models cannot write titles.
fn scan(text: &str, heading: Option<&Block>, blocks: &[Block], is_peoples: bool, problems: &mut Problems<'_>) {
    let all: Vec<&Block> = heading.into_iter().chain(blocks).collect();
    let starts_passage = |block: &Block| is_title(block) || (!is_peoples && is_speech(block));
    for passage in all.chunk_by(|_, next| !starts_passage(next)) {
        let title = Some(passage[0]).filter(|block| is_title(block) && round_number(&block.text).is_none());
        if title.is_none() && !is_peoples {
            continue;
        }
        let in_field = passage.iter().find_map(|block| Some((*block, severity_field(text, block)?)));
        let in_title = || title.and_then(|title| Some((title, typed::severity_in_title(&title.text)?)));
        let Some((block, severity)) = in_field.or_else(in_title) else { continue };
        let name = title.map_or("this concern".to_owned(), |title| format!("\"{}\"", Line::new(&title.text)));
        let message = format!("{name} ({severity}) is outside the Concerns section, so it is not counted");
        problems.warn(
            title.unwrap_or(block).range.start,
            WarningKind::MisplacedConcern(severity),
            message,
            HINT.into(),
        );
    }
}

fn is_title(block: &Block) -> bool {
    let is_field = typed::after_label(&block.text, "severity").is_some();
    matches!(block.shape, Shape::Heading(_)) || (block.is_all_bold() && block.label().is_none() && !is_field)
}

fn is_speech(block: &Block) -> bool {
    let is_field = |label: &str| ["severity", "status", "why", "fix"].contains(&&*label.to_lowercase());
    block.shape == Shape::Paragraph && block.label().is_some_and(|label| !is_field(label))
}

/// The severity on a line such as `Severity: blocker`.
fn severity_field(text: &str, block: &Block) -> Option<Severity> {
    if !matches!(block.shape, Shape::Item | Shape::Paragraph) {
        return None;
    }
    let mut lines = std::iter::once(block.text.as_str()).chain(block.source(text).lines());
    lines.find_map(|line| Some(typed::severity(typed::after_label(line, "severity")?)?.0))
}
