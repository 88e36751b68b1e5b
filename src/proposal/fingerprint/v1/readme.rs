//! Which parts of a README a version 1 fingerprint covers. Frozen.

use super::vocabulary::{
    Topic, VOCABULARY, is_empty_word, is_filler, is_quick_resume, is_resource_list, links_to_debate,
};
use crate::proposal::blocks::{Block, blocks, item_label};
use crate::text::{heading_key, loose_words};

pub struct Readme<'a> {
    /// The heading that opens the document, unless it names a section.
    pub title: Option<String>,
    /// The first has no heading.
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    title: String,
    level: u8,
    topic: Topic,
    in_quick_resume: bool,
    /// Shown for its own content, for a subsection's, or as a heading of the author's own.
    is_shown: bool,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    topic: Topic,
    source: &'a str,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Item,
    /// Shown, but not enough to make a proposal or to change one.
    Aside,
}

/// A field, which also governs the list under it, or the paragraph under it when its own line is bare.
struct OpenField<'a> {
    topic: Topic,
    /// The bare label, held back until something is found under it.
    label: Option<&'a str>,
    takes_text: bool,
}

struct Reader<'a> {
    readme: Readme<'a>,
    /// The sections that we are inside, outermost first.
    open: Vec<usize>,
    field: Option<OpenField<'a>>,
}

impl<'a> Readme<'a> {
    /// `body` has no front matter.
    pub fn parse(body: &'a str) -> Readme<'a> {
        let mut reader = Reader { readme: Readme { title: None, sections: Vec::new() }, open: Vec::new(), field: None };
        reader.start_untitled_section();
        for block in blocks(body, &VOCABULARY) {
            reader.take(block);
        }
        reader.readme
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.sections
            .iter()
            .flat_map(|section| &section.parts)
            .any(|part| part.topic == topic && part.kind != Kind::Aside)
    }

    /// The normalised words on the wanted topics, for hashing.
    pub fn words(&self, wanted: impl Fn(Topic) -> bool) -> Vec<String> {
        let mut words = Vec::new();
        for section in &self.sections {
            let key = heading_key(&section.title);
            let parts = section.parts.iter().filter(|part| wanted(part.topic) && part.kind != Kind::Aside);
            let parts: Vec<_> = parts.map(|part| loose_words(part.source)).collect();
            let is_authors_heading = section.is_shown && wanted(section.topic) && section.is_authors_own();
            if !key.is_empty() && !is_quick_resume(&key) && (is_authors_heading || !parts.is_empty()) {
                words.push(key);
            }
            words.extend(parts);
        }
        words
    }
}

impl Section<'_> {
    fn is_authors_own(&self) -> bool {
        !self.title.is_empty() && Topic::of_section(&heading_key(&self.title)).is_none()
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, block: Block<'a>) {
        match block {
            Block::Heading { level, title, .. } => self.heading(level, title),
            Block::Rule => {
                self.field = None;
                if self.current().is_some_and(|section| section.in_quick_resume || section.topic.is_incidental()) {
                    self.start_untitled_section();
                }
            }
            Block::Field { key, value, source } => self.field(&key, value, source),
            Block::Item(source) => {
                let field = self.field.as_mut().map(|field| {
                    field.takes_text = false;
                    field.topic
                });
                let own = item_label(source).and_then(|key| self.field_topic(&key));
                if !links_to_debate(source) {
                    self.content(source, Kind::Item, own.or(field));
                }
            }
            Block::Text(source) => {
                self.field.take_if(|field| !field.takes_text || source.starts_with("**"));
                let topic = self.field.as_mut().map(|field| {
                    field.takes_text = is_filler(source);
                    field.topic
                });
                self.content(source, Kind::Text, topic);
            }
            Block::Definitions(source) => self.add(Part { topic: Topic::Resources, source, kind: Kind::Aside }),
        }
    }

    fn heading(&mut self, level: u8, title: String) {
        self.field = None;
        let key = heading_key(&title);
        let known = Topic::of_section(&key);
        let is_at_top = self.readme.sections.iter().all(|section| section.title.is_empty() && section.parts.is_empty());
        if known.is_none() && self.readme.title.is_none() && is_at_top {
            self.readme.title = Some(title);
            return;
        }
        let in_resources = is_resource_list(&key) && self.current().is_some_and(|last| last.topic == Topic::Resources);
        // A main section is never part of progress or Quick Resume, whatever the heading levels say.
        let is_main = known.is_some() && Topic::of_field(&key).is_none() && !in_resources;
        while let Some(section) = self.current()
            && (section.title.is_empty()
                || section.level >= level
                || is_quick_resume(&key)
                || (is_main && (section.in_quick_resume || section.topic.is_incidental())))
        {
            self.open.pop();
        }
        let parent = self.current();
        let inherited = parent.map_or(Topic::Proposal, |parent| parent.topic);
        let topic = if in_resources { Topic::Resources } else { known.unwrap_or(inherited) };
        let in_quick_resume = is_quick_resume(&key) || parent.is_some_and(|parent| parent.in_quick_resume);
        self.start(Section { title, level, topic, in_quick_resume, is_shown: false, parts: Vec::new() });
        if known.is_none() && !topic.is_incidental() && !is_resource_list(&key) {
            self.show_open_sections();
        }
    }

    fn field(&mut self, key: &str, value: &'a str, source: &'a str) {
        let topic = self.field_topic(key);
        let is_bare = is_filler(value);
        self.field = topic.filter(|&topic| !matches!(topic, Topic::Header | Topic::Resources)).map(|topic| OpenField {
            topic,
            label: is_bare.then(|| source[..source.len() - value.len()].trim_end()),
            takes_text: value.is_empty(),
        });
        if !is_bare {
            self.content(source, Kind::Text, topic);
        }
    }

    /// Inside a section of the proposal, `**Status**:` is about something else than the thread.
    fn field_topic(&self, key: &str) -> Option<Topic> {
        let in_section = self.current().is_some_and(|section| !section.title.is_empty());
        let topic = Topic::of_field(key)?;
        if in_section && matches!(key, "status" | "started") { Some(Topic::Progress) } else { Some(topic) }
    }

    fn content(&mut self, source: &'a str, kind: Kind, topic: Option<Topic>) {
        let topic = topic.or(self.current().map(|section| section.topic)).unwrap_or(Topic::Proposal);
        if topic == Topic::Header {
            return;
        }
        if is_filler(source) {
            // Under a heading of the author's own, such as Rollback, "TBD" says something.
            if topic == Topic::Proposal && is_empty_word(source) && self.current().is_some_and(Section::is_authors_own)
            {
                self.add(Part { topic, source, kind: Kind::Aside });
            }
            return;
        }
        if let Some(label) = self.field.as_mut().and_then(|field| field.label.take()) {
            self.add(Part { topic, source: label, kind: Kind::Text });
        }
        self.add(Part { topic, source, kind });
    }

    fn add(&mut self, part: Part<'a>) {
        self.show_open_sections();
        if let Some(&index) = self.open.last() {
            self.readme.sections[index].parts.push(part);
        }
    }

    fn show_open_sections(&mut self) {
        for &index in &self.open {
            self.readme.sections[index].is_shown = true;
        }
    }

    fn start_untitled_section(&mut self) {
        self.open.clear();
        self.start(Section {
            title: String::new(),
            level: 0,
            topic: Topic::Proposal,
            in_quick_resume: false,
            is_shown: false,
            parts: Vec::new(),
        });
    }

    fn start(&mut self, section: Section<'a>) {
        self.open.push(self.readme.sections.len());
        self.readme.sections.push(section);
    }

    fn current(&self) -> Option<&Section<'a>> {
        self.open.last().map(|&index| &self.readme.sections[index])
    }
}
