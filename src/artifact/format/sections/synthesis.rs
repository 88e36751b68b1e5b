//! The sections that end a pressure test or a red team: Refined Proposal, Key Strengths and Next Steps.

use super::claims;
use super::lists::{bullets, labelled, labelled_list, lines_or_none, or_none, paragraphs, read_line, read_lines};
use crate::artifact::Document;
use crate::artifact::edits::hand_edits::edited;
use crate::artifact::format::layout::Layout;
use crate::artifact::format::section::Section;
use crate::artifact::markdown::block::Block;
use crate::artifact::markdown::pieces::joined_source;
use crate::engine::conclusion::{Conclusion, Discount, NextStep, Synthesis};
use crate::text::line::Line;
use crate::text::prose::Prose;

const INSTEAD: &str = "Instead";
const DISCOUNTED: &str = "Discounted";
/// Version 1 listed the fixes again under this label.
const FIXES_IN_VERSION_1: &str = "Changes";

pub fn refined_proposal(conclusion: &Conclusion) -> Option<String> {
    let refined = conclusion.synthesis.as_ref()?.refined_proposal.as_str().to_owned();
    let instead = labelled(INSTEAD, &conclusion.instead.as_ref().map(Line::markdown).unwrap_or_default());
    Some(paragraphs([refined, instead, discounts(conclusion)]))
}

pub fn strengths(conclusion: &Conclusion) -> Option<String> {
    Some(lines_or_none(&conclusion.synthesis.as_ref()?.strengths))
}

pub fn next_steps(conclusion: &Conclusion) -> String {
    let item = |step: &NextStep| format!("[{}] {}", if step.done { 'x' } else { ' ' }, step.text.markdown());
    let list = bullets(conclusion.next_steps.iter().map(item));
    if conclusion.synthesis.is_some() { or_none(list) } else { list }
}

/// What the conclusion gives no weight to, because the fact check flagged it.
pub fn discounts(conclusion: &Conclusion) -> String {
    let item =
        |discount: &Discount| format!("F{} ({}): {}", discount.claim, discount.finding, discount.effect.markdown());
    labelled(DISCOUNTED, &bullets(conclusion.discounts.iter().map(item)))
}

pub fn read(text: &str, layout: &Layout) -> Option<Synthesis> {
    let blocks = &layout.get(Section::RefinedProposal)?.blocks;
    let lists = [DISCOUNTED, FIXES_IN_VERSION_1].map(|label| labelled_list(blocks, label));
    let prose =
        blocks.iter().filter(|block| block.label() != Some(INSTEAD) && !lists.iter().any(|list| block.is_among(*list)));
    Some(Synthesis {
        refined_proposal: Prose::trusted(&joined_source(text, prose)),
        strengths: read_lines(layout.blocks(Section::KeyStrengths)),
    })
}

pub fn read_instead(layout: &Layout) -> Option<Line> {
    let paragraph = layout.blocks(Section::RefinedProposal).iter().find(|block| block.label() == Some(INSTEAD))?;
    Some(Line::new(&paragraph.value()))
}

pub fn read_next_steps(layout: &Layout) -> Vec<NextStep> {
    let step = |item: &Block| Some(NextStep { done: item.ticked?, text: read_line(item) });
    layout.blocks(Section::NextSteps).iter().filter_map(step).collect()
}

pub fn read_discounts(layout: &Layout) -> Vec<Discount> {
    let discount = |item: &Block| {
        let (name, effect) = item.text.split_once(':')?;
        let (claim, finding) = claims::number_and_finding(name)?;
        Some(Discount { claim, finding, effect: Line::new(effect) })
    };
    let lists =
        [Section::RefinedProposal, Section::Verdict].map(|section| labelled_list(layout.blocks(section), DISCOUNTED));
    lists.into_iter().flatten().filter_map(discount).collect()
}

/// The Refined Proposal section without version 1's list of fixes. Whatever a person changed in that list stays.
pub fn without_list_of_fixes(document: &Document) -> String {
    let Document { text, layout, hashes, .. } = document;
    let blocks = layout.blocks(Section::RefinedProposal);
    let list = labelled_list(blocks, FIXES_IN_VERSION_1);
    let edits = edited(text, list, Section::RefinedProposal.id(), hashes);
    let is_needed_label = |block: &Block| !edits.is_empty() && block.is_among(&list[..1]);
    let stays =
        |block: &&Block| !block.is_among(list) || block.is_among(edits.iter().copied()) || is_needed_label(block);
    joined_source(text, blocks.iter().filter(stays))
}
