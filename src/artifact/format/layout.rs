//! Where everything lies in an artifact's text: title, summary, sections and their entries.

use std::collections::HashMap;
use std::ops::Range;

use super::damage::{find_conflict, find_unclosed};
use super::section::Section;
use super::sections::concerns::opens_field;
use super::{fold, meta};
use crate::artifact::markdown::block::{Block, Shape, blocks};
use crate::artifact::markdown::heading::HeadingStyle;
use crate::artifact::problem::Problems;
use crate::engine::concern::numbered;
use crate::text::heading_key;
use crate::workspace::front_matter::body_of;

#[derive(Debug, Default)]
pub struct Layout {
    pub title: Option<Block>,
    /// Between the title and the first section.
    pub preamble: Vec<Block>,
    pub sections: Vec<Placed>,
    /// The closing comment.
    pub meta: Option<Block>,
}

#[derive(Debug)]
pub struct Placed {
    /// `None` for a section that a person added.
    pub section: Option<Section>,
    pub heading: Block,
    level: u8,
    /// Everything under the heading, the entries included, apart from the tags of the program's folds.
    pub blocks: Vec<Block>,
    pub fold_tags: Vec<Block>,
    /// Which of the blocks head a round, a question or a concern.
    entry_starts: Vec<usize>,
}

/// A round, a question or a concern.
pub struct Entry<'a> {
    pub heading: &'a Block,
    pub blocks: &'a [Block],
}

impl Entry<'_> {
    pub fn end(&self) -> usize {
        self.blocks.last().unwrap_or(self.heading).range.end
    }
}

impl Placed {
    pub fn end(&self) -> usize {
        let last = self.blocks.last().unwrap_or(&self.heading).range.end;
        self.fold_tags.last().map_or(last, |tag| last.max(tag.range.end))
    }

    /// The heading, and the blocks that a reader sees without opening a fold.
    pub fn outside_folds(&self, text: &str) -> impl Iterator<Item = &Block> {
        let is_folded = |block: &Block| {
            let earlier_tags =
                &self.fold_tags[..self.fold_tags.partition_point(|tag| tag.range.start < block.range.start)];
            earlier_tags.last().is_some_and(|tag| tag.source(text).trim() != fold::CLOSING)
        };
        std::iter::once(&self.heading).chain(self.blocks.iter().filter(move |block| !is_folded(block)))
    }

    /// What stands between the heading and the first entry.
    pub fn before_entries(&self) -> &[Block] {
        &self.blocks[..self.entry_starts.first().copied().unwrap_or(self.blocks.len())]
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let ends = self.entry_starts.iter().copied().skip(1).chain([self.blocks.len()]);
        let entry = |(start, end): (&usize, usize)| Entry {
            heading: &self.blocks[*start],
            blocks: &self.blocks[start + 1..end],
        };
        self.entry_starts.iter().zip(ends).map(entry)
    }

    /// Whether `block` opens one of this section's entries, by its title or else by its level.
    fn takes_entry(&self, block: &Block, level: Option<u8>) -> bool {
        let titled = level.is_some() || block.is_all_bold();
        // `## Q3 roadmap` and `## C4 diagrams` are sections of a person's.
        let has_id = |letter| {
            let is_nested = level.is_none_or(|level| level > self.level);
            leading_id(&block.text, letter)
                .is_some_and(|(_, rest)| is_nested || rest.is_empty() || block.text.contains(':'))
        };
        match self.section {
            Some(Section::Debate) => titled && round_number(&block.text).is_some(),
            Some(Section::Questions) => titled && has_id('Q'),
            Some(Section::Concerns) if titled && has_id('C') => true,
            Some(Section::Concerns) => {
                let sibling = self.entry_starts.first().and_then(|first| heading_level(&self.blocks[*first]));
                match level {
                    Some(level) => sibling.map_or(level > self.level, |sibling| level <= sibling && level > self.level),
                    // Among real headings, a bold line is somebody's emphasis.
                    None => titled && sibling.is_none() && !opens_field(&block.text),
                }
            }
            _ => false,
        }
    }
}

impl Layout {
    pub fn of(text: &str, problems: &mut Problems<'_>) -> Self {
        let mut all = blocks(text, text.len() - body_of(text).len());
        find_conflict(text, &all, problems);
        find_unclosed(text, &all, problems);
        all = fold::with_tags_marked(text, all);
        let title = bare_title(&all).map(|at| all.remove(at));
        let mut shallowest = HashMap::<Section, u8>::new();
        for (block, level) in all.iter().filter_map(|block| Some((block, heading_level(block)?))) {
            if let Some(section) = Section::titled(&block.text) {
                shallowest.entry(section).and_modify(|least| *least = level.min(*least)).or_insert(level);
            }
        }
        let mut layout = Layout { title, ..Layout::default() };
        for block in all {
            if problems.is_full() {
                break;
            }
            let in_concerns = layout.sections.last().is_some_and(|last| last.section == Some(Section::Concerns));
            let pieces = if in_concerns { split_at_fields(text, block) } else { vec![block] };
            pieces.into_iter().for_each(|piece| layout.place(piece, &shallowest, problems));
        }
        layout
    }

    /// How the heading of `section` is written, or would be: like that of the next section, else the last.
    pub fn section_style(&self, text: &str, section: Section) -> HeadingStyle {
        let later = Section::all().skip_while(|other| *other != section);
        let model = later.chain(Section::all().rev()).find_map(|section| self.get(section));
        model.map_or(HeadingStyle::SECTION, |placed| HeadingStyle::of(text, &placed.heading))
    }

    /// How a new round, question or concern is headed.
    pub fn entry_style(&self, text: &str, section: Section) -> HeadingStyle {
        match self.entries(section).last() {
            Some(entry) => HeadingStyle::of(text, entry.heading),
            None => self.section_style(text, section).deeper(),
        }
    }

    pub fn get(&self, section: Section) -> Option<&Placed> {
        self.sections.iter().find(|placed| placed.section == Some(section))
    }

    pub fn blocks(&self, section: Section) -> &[Block] {
        self.get(section).map_or(&[], |placed| &placed.blocks)
    }

    pub fn entries(&self, section: Section) -> impl Iterator<Item = Entry<'_>> {
        self.get(section).into_iter().flat_map(Placed::entries)
    }

    /// Every list item in the sections, and those nested in an item or a quote.
    pub fn items(&self) -> impl Iterator<Item = &Block> {
        let blocks = self.sections.iter().flat_map(|placed| &placed.blocks);
        blocks
            .flat_map(|block| std::iter::once(block).chain(&block.children))
            .filter(|block| block.shape == Shape::Item)
    }

    /// Where the text before the first section ends.
    pub fn preamble_end(&self) -> usize {
        self.preamble.last().or(self.title.as_ref()).map_or(0, |block| block.range.end)
    }

    /// Whether a heading at `level`, or else a bold line, that has the title of `section` opens it here.
    fn opens(&self, section: Section, level: Option<u8>, shallowest: &HashMap<Section, u8>) -> bool {
        let Some(current) = self.sections.last() else { return level.is_some() || !shallowest.contains_key(&section) };
        // A proposal often has a subheading of this name.
        if section == Section::Implementation {
            return level.map_or(current.heading.is_all_bold(), |level| level <= current.level);
        }
        let is_peoples = matches!(current.section, None | Some(Section::AuthorsNotes | Section::Concerns));
        match level {
            None => {
                let among_their_words = is_peoples || current.section == Some(Section::Questions);
                !shallowest.contains_key(&section) && (current.heading.is_all_bold() || !among_their_words)
            }
            Some(level) if level <= current.level => true,
            // A person's `# Notes` must not hide the sections after it.
            Some(level) if is_peoples => {
                let mut ours = Section::all().filter_map(|section| self.get(section));
                self.get(section).is_none() && ours.all(|placed| level <= placed.level)
            }
            Some(level) => shallowest.get(&section) == Some(&level),
        }
    }

    /// Whether sections are `##`, entries `###`, and nothing else is titled like either.
    pub fn has_usual_headings(&self, text: &str) -> bool {
        let is = |heading: &Block, level| HeadingStyle::of(text, heading) == HeadingStyle::Hashes(level);
        let misleads = |block: &Block| {
            (heading_level(block).is_some() || block.is_all_bold()) && Section::titled(&block.text).is_some()
        };
        let is_usual = |placed: &Placed| {
            let Placed { heading, blocks, .. } = placed;
            let passes_for_entry = round_number(&heading.text).is_some()
                || ['C', 'Q'].iter().any(|id| leading_id(&heading.text, *id).is_some());
            is(heading, 2)
                && !passes_for_entry
                && placed.entries().all(|entry| is(entry.heading, 3))
                && !blocks.iter().any(misleads)
        };
        self.title.iter().all(|title| is(title, 1) && !misleads(title))
            && !self.preamble.iter().any(misleads)
            && self.sections.iter().all(is_usual)
    }

    fn place(&mut self, block: Block, shallowest: &HashMap<Section, u8>, problems: &mut Problems<'_>) {
        if block.shape == Shape::Html && meta::opens(&block.text) {
            if self.meta.is_some() {
                problems.at(
                    block.range.start,
                    "a second closing comment",
                    "Keep the one that matches the debate above.",
                );
            }
            self.meta = Some(block);
            return;
        }
        if let Some(current) = self.sections.last_mut().filter(|_| block.shape == Shape::FoldTag) {
            return current.fold_tags.push(block);
        }
        let level = heading_level(&block);
        let current = self.sections.last();
        let known = (level.is_some() || block.is_all_bold()).then(|| Section::titled(&block.text)).flatten();
        let known = known.filter(|section| self.opens(*section, level, shallowest));
        if let Some(section) = known.filter(|section| self.get(*section).is_some()) {
            let message = format!("a second \"{}\" section", section.title());
            problems.at(block.range.start, message, "Join the two, or give one another title.");
        }
        let is_entry = known.is_none() && current.is_some_and(|current| current.takes_entry(&block, level));
        let is_title = self.title.is_none() && current.is_none() && (level.is_some() || block.is_all_bold());
        let opens_section =
            !is_entry && level.is_some_and(|level| current.is_none_or(|current| level <= current.level));
        if known.is_none() && is_title {
            self.title = Some(block);
        } else if known.is_some() || opens_section {
            let level = level.unwrap_or(2);
            self.sections.push(Placed {
                section: known,
                heading: block,
                level,
                blocks: Vec::new(),
                fold_tags: Vec::new(),
                entry_starts: Vec::new(),
            });
        } else if let Some(current) = self.sections.last_mut() {
            current.entry_starts.extend(is_entry.then_some(current.blocks.len()));
            current.blocks.push(block);
        } else {
            self.preamble.push(block);
        }
    }
}

/// The place of a title that is only `Debate`, which would pass for the section of that name.
fn bare_title(all: &[Block]) -> Option<usize> {
    let is_debate = |block: &Block| Section::titled(&block.text) == Some(Section::Debate);
    let mut headings = all.iter().enumerate().filter(|(_, block)| heading_level(block).is_some());
    let (at, _) = headings.next().filter(|(at, first)| *at == 0 && is_debate(first))?;
    headings.any(|(_, block)| is_debate(block)).then_some(at)
}

/// People type `Status: ...` and `Severity: ...` on lines of their own, which Markdown joins to the line above.
fn split_at_fields(text: &str, block: Block) -> Vec<Block> {
    let Range { start, end } = block.range;
    let lines = block.source(text).match_indices('\n').map(|(at, _)| start + at + 1);
    let is_field = |at: &usize| {
        let line = text[*at..end].lines().next().unwrap_or_default();
        // An indented line is the item's own text, which a formatter has wrapped.
        opens_field(line) && (block.shape == Shape::Paragraph || !line.starts_with([' ', '\t']))
    };
    let cuts: Vec<usize> = [start].into_iter().chain(lines.filter(is_field)).chain([end]).collect();
    if !matches!(block.shape, Shape::Paragraph | Shape::Item) || cuts.len() == 2 {
        return vec![block];
    }
    cuts.windows(2).flat_map(|pair| blocks(&text[..pair[1]], pair[0])).collect()
}

fn heading_level(block: &Block) -> Option<u8> {
    match block.shape {
        Shape::Heading(level) => Some(level),
        _ => None,
    }
}

pub fn round_number(title: &str) -> Option<u32> {
    heading_key(title).strip_prefix("round ")?.split(' ').next()?.parse().ok()
}

/// The number and the rest of a title such as `C3: The cache drops events`.
pub fn leading_id(title: &str, letter: char) -> Option<(u32, &str)> {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (id, rest) = title.split_at(title.find(|c: char| !c.is_alphanumeric()).unwrap_or(title.len()));
    let rest = rest.trim_start();
    let rest = rest.strip_prefix([':', '：', '.', ')', '-', '–', '—']).unwrap_or(rest);
    Some((numbered(id, letter)?, rest.trim()))
}
