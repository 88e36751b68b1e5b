//! The filled-in sections of a thread's README: as the brief shows them, and as the fingerprint counts them.

use std::collections::HashSet;

use super::filler::is_placeholder;
use super::topic::{RESOURCE_LISTS, Topic, is_quick_resume};
use crate::proposal::fingerprint::markdown::Bookkeeping;
use crate::proposal::fingerprint::{Words, joined, without_status};
use crate::text::heading_key;
use crate::workspace::outline;

pub struct Readme<'a> {
    /// The README without its front matter.
    pub body: &'a str,
    /// The heading that opens the document, unless it names a section.
    pub title: Option<String>,
    /// The first has no heading. A section comes before those that lie within it.
    pub sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    pub heading: Option<Heading<'a>>,
    /// The position of the section that this one lies within.
    pub parent: Option<usize>,
    pub topic: Topic,
    pub in_quick_resume: bool,
    pub parts: Vec<Part<'a>>,
}

pub struct Heading<'a> {
    pub level: u8,
    pub title: String,
    pub source: &'a str,
}

/// A paragraph, list item or other block that the author wrote.
pub struct Part<'a> {
    pub topic: Topic,
    pub source: &'a str,
    pub is_item: bool,
}

impl Section<'_> {
    /// Whether the heading is in no template, and so says something even with nothing under it.
    pub fn has_own_heading(&self) -> bool {
        let key = self.heading.as_ref().map(|heading| heading_key(&heading.title));
        key.is_some_and(|key| Topic::of_heading(&key).is_none() && !RESOURCE_LISTS.contains(&key.as_str()))
    }
}

impl Readme<'_> {
    pub fn is_filled_in(&self) -> bool {
        [Topic::Proposal, Topic::Background, Topic::Focus, Topic::Progress].into_iter().any(|topic| self.has(topic))
    }

    /// Quick Resume, then the other sections, with headings from level 2 down.
    pub fn markdown(&self) -> String {
        let mut is_shown = vec![false; self.sections.len()];
        for (index, section) in self.sections.iter().enumerate() {
            if !section.parts.is_empty() || (section.has_own_heading() && !section.topic.is_incidental()) {
                self.with_parents(index).for_each(|shown| is_shown[shown] = true);
            }
        }
        let mut order: Vec<usize> = (0..self.sections.len()).filter(|&index| is_shown[index]).collect();
        order.sort_by_key(|&index| (index > 0, !self.sections[index].in_quick_resume));

        let mut text = String::new();
        for index in order {
            if let Some(heading) = &self.sections[index].heading {
                let level = (self.with_parents(index).count() + 1).min(6);
                text += &format!("\n\n{} {}", "#".repeat(level), heading.title);
            }
            let mut follows_item = false;
            for part in &self.sections[index].parts {
                text.extend([if follows_item && part.is_item { "\n" } else { "\n\n" }, part.source]);
                follows_item = part.is_item;
            }
        }
        text += &self.definitions_missing_from(&text);
        text.trim_start_matches('\n').to_owned()
    }

    /// The focus, and failing that the progress, count only where nothing else says what is proposed.
    pub fn counted_text(&self) -> String {
        let has_proposal = self.has(Topic::Proposal);
        let has_only_progress = !has_proposal && !self.has(Topic::Focus) && !self.has(Topic::Background);
        let counts = |topic: Topic| match topic {
            Topic::Proposal | Topic::Background | Topic::Status => true,
            Topic::Focus => !has_proposal,
            Topic::Progress => has_only_progress,
            Topic::Resources | Topic::Header => false,
        };
        let words = Words::in_document(self.body);
        let mut counted = Vec::new();
        for (index, section) in self.sections.iter().enumerate() {
            let bookkeeping = self.bookkeeping_around(index);
            let count = |source: &str, topic: Topic| {
                let all_words = words.of(source);
                let code = words.code_of(source);
                if !counts(topic) || bookkeeping.is_some_and(|kind| kind.has_entry(source, &all_words)) {
                    code
                } else if index == 0 && code.is_empty() {
                    without_status(&all_words)
                } else {
                    all_words
                }
            };
            match &section.heading {
                Some(_) if bookkeeping.is_some() && section.parent.is_none() => {}
                Some(heading) if section.has_own_heading() => counted.push(count(heading.source, section.topic)),
                Some(heading)
                    if !is_quick_resume(&heading.title) && section.parts.iter().any(|part| counts(part.topic)) =>
                {
                    counted.push(heading_key(&heading.title));
                }
                _ => {}
            }
            counted.extend(section.parts.iter().map(|part| count(part.source, part.topic)));
        }
        joined(counted)
    }

    /// For a section that is, or lies within, a main section of the author's such as Changelog.
    fn bookkeeping_around(&self, index: usize) -> Option<Bookkeeping> {
        let main = &self.sections[self.with_parents(index).last()?];
        Bookkeeping::of_heading(&main.heading.as_ref()?.title).filter(|_| main.has_own_heading())
    }

    fn has(&self, topic: Topic) -> bool {
        let mut parts = self.sections.iter().flat_map(|section| &section.parts);
        parts.any(|part| part.topic == topic && !is_placeholder(part.source))
    }

    /// The position of a section, then those of the sections around it.
    fn with_parents(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.sections[index].parent)
    }

    /// A link definition that follows a list item belongs to no block, so it is added at the end.
    fn definitions_missing_from(&self, text: &str) -> String {
        let parser = outline::parser(self.body);
        let mut spans: Vec<_> = parser.reference_definitions().iter().map(|(_, link)| link.span.clone()).collect();
        spans.sort_by_key(|span| span.start);
        let shown: HashSet<&str> = text.lines().map(str::trim).collect();
        let mut lines: Vec<&str> = spans.into_iter().map(|span| self.body[span].trim()).collect();
        lines.retain(|definition| !definition.lines().all(|line| shown.contains(line.trim())));
        if lines.is_empty() { String::new() } else { format!("\n\n{}", lines.join("\n")) }
    }
}
