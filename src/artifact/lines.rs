//! The line on which each thing in an artifact lies, for messages that point at it.

use super::document::Document;
use super::format::evidence;
use super::format::section::Section;
use super::format::sections::implementation::{commitment_item, departure_items};
use super::markdown::block::Block;
use crate::engine::concern::ConcernId;
use crate::engine::evidence::Evidence;

/// Line numbers, counted from 1. What is not in the file is at line 1.
pub struct Lines<'a> {
    document: &'a Document,
    breaks: Vec<usize>,
}

impl Document {
    pub fn lines(&self) -> Lines<'_> {
        Lines { document: self, breaks: memchr::memchr_iter(b'\n', self.text.as_bytes()).collect() }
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
        let Document { debate, layout, concern_places, .. } = self.document;
        let index =
            debate.ledger.concerns.iter().position(|concern| concern.id == id).map(|index| concern_places[index]);
        let ledger = || layout.get(Section::Concerns).map(|placed| &placed.heading);
        self.of(self.entry(Section::Concerns, index).or_else(ledger))
    }

    pub fn question(&self, number: u32) -> usize {
        let index = self.document.debate.questions.iter().position(|question| question.number == number);
        self.of(self.entry(Section::Questions, index))
    }

    /// Where it is first cited.
    pub fn quote(&self, cited: &Evidence) -> usize {
        self.of(self.document.layout.items().find(|item| evidence::read(item).as_ref() == Some(cited)))
    }

    /// The concern's item under Implementation, or else its title.
    pub fn commitment(&self, id: ConcernId) -> usize {
        let item = commitment_item(self.document.layout.blocks(Section::Implementation), id);
        item.map_or_else(|| self.concern(id), |item| self.of(Some(item)))
    }

    /// `index` is the departure's place in the implementation.
    pub fn departure(&self, index: usize) -> usize {
        self.of(departure_items(self.document.layout.blocks(Section::Implementation)).nth(index))
    }

    fn entry(&self, section: Section, index: Option<usize>) -> Option<&Block> {
        self.document.layout.entries(section).nth(index?).map(|entry| entry.heading)
    }

    fn of(&self, block: Option<&Block>) -> usize {
        block.map_or(1, |block| 1 + self.breaks.partition_point(|at| *at < block.range.start))
    }
}
