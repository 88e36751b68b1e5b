//! What a check needs of the page itself: the line of each thing, and whether the summary still holds.

use super::block::{Block, Shape, span};
use super::document::Document;
use super::section::Section;
use super::{derived, evidence};
use crate::engine::concern::ConcernId;
use crate::engine::conclusion::Part;
use crate::engine::evidence::Evidence;
use crate::text::loose_hash;

/// Line numbers, counted from 1. What is not on the page is at line 1.
pub struct Lines<'a> {
    document: &'a Document,
    breaks: Vec<usize>,
}

impl Document {
    pub fn lines(&self) -> Lines<'_> {
        Lines { document: self, breaks: memchr::memchr_iter(b'\n', self.text.as_bytes()).collect() }
    }

    pub fn has_closing_comment(&self) -> bool {
        self.layout.meta.is_some()
    }

    /// Ticking off a next step does not count as a change.
    pub fn summary_is_current(&self) -> bool {
        let facts = |summary: &str| {
            let end = ["Do first:", "Not seen:"].iter().filter_map(|label| summary.find(label)).min();
            loose_hash(summary[..end.unwrap_or(summary.len())].trim_end_matches(['>', '-', '*', '+', ' ', '\n']))
        };
        let next_steps = span(&self.text, self.layout.blocks(Section::Part(Part::NextSteps)));
        facts(self.summary_text()) == facts(&derived::summary(&self.debate, next_steps))
    }
}

impl Lines<'_> {
    pub fn summary(&self) -> usize {
        self.of(self.document.summary())
    }

    pub fn proposal(&self) -> usize {
        self.of(self.document.layout.get(Section::Proposal).map(|placed| &placed.heading))
    }

    /// The concern's title, or for one that is gone, that of the ledger.
    pub fn concern(&self, id: ConcernId) -> usize {
        let Document { debate, layout, .. } = self.document;
        let index = debate.ledger.concerns.iter().position(|concern| concern.id == id);
        let ledger = || layout.get(Section::Concerns).map(|placed| &placed.heading);
        self.of(self.entry(Section::Concerns, index).or_else(ledger))
    }

    pub fn question(&self, number: u32) -> usize {
        let index = self.document.debate.questions.iter().position(|question| question.number == number);
        self.of(self.entry(Section::Questions, index))
    }

    /// Where it is first cited.
    pub fn quote(&self, cited: &Evidence) -> usize {
        let blocks = self.document.layout.sections.iter().flat_map(|placed| &placed.blocks);
        let mut items = blocks.flat_map(|block| std::iter::once(block).chain(&block.children));
        self.of(items.find(|item| item.shape == Shape::Item && evidence::read(item).as_ref() == Some(cited)))
    }

    fn entry(&self, section: Section, index: Option<usize>) -> Option<&Block> {
        self.document.layout.entries(section).nth(index?).map(|entry| entry.heading)
    }

    fn of(&self, block: Option<&Block>) -> usize {
        block.map_or(1, |block| 1 + self.breaks.partition_point(|at| *at < block.range.start))
    }
}
