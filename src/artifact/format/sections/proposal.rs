//! The Proposal section: the summary of the proposal as it now is and, once it was revised, the original one.

use super::lists::paragraphs;
use crate::artifact::format::fold::Fold;
use crate::artifact::markdown::block::{Block, Shape};
use crate::artifact::markdown::pieces::joined_source;
use crate::engine::debate::{Debate, Revision};
use crate::text::line::Line;
use crate::text::prose::Prose;

const ORIGINAL_TITLE: &str = "Original title";

pub fn markdown(debate: &Debate) -> String {
    let original = debate.revision.as_ref().map(|revision| {
        let title = format!("**{ORIGINAL_TITLE}**: {}", revision.original_title.markdown());
        Fold::OriginalProposal.around(&paragraphs([title, revision.original_summary.as_str().to_owned()]))
    });
    paragraphs([debate.proposal.as_str().to_owned(), original.unwrap_or_default()])
}

pub fn read(text: &str, blocks: &[Block]) -> (Prose, Option<Revision>) {
    let prose = |blocks: &[Block]| Prose::trusted(&joined_source(text, blocks));
    let starts_original = |block: &Block| block.shape == Shape::Paragraph && block.label() == Some(ORIGINAL_TITLE);
    let Some(at) = blocks.iter().position(starts_original) else { return (prose(blocks), None) };
    let revision =
        Revision { original_title: Line::new(&blocks[at].value()), original_summary: prose(&blocks[at + 1..]) };
    (prose(&blocks[..at]), Some(revision))
}
