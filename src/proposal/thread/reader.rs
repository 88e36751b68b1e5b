//! Sorting the blocks of a thread's README into sections and topics.

use super::files::links_to_debate;
use super::filler::{is_template_text, says_nothing};
use super::readme::{Heading, Part, Readme, Section};
use super::topic::{RESOURCE_LISTS, Topic, VOCABULARY, is_quick_resume, letters};
use crate::proposal::blocks::{BOLD_LEVEL, Block, blocks, item_label};
use crate::proposal::fingerprint::is_status;
use crate::text::heading_key;
use crate::workspace::Schema;

/// A header line with more words than this, or with a number first, holds more than the template asks for.
const MAX_HEADER_WORDS: usize = 8;

/// `body` has no front matter.
pub fn read(body: &str, schema: Schema) -> Readme<'_> {
    let readme = Readme { body, title: None, sections: vec![untitled_section()] };
    let mut reader = Reader { readme, schema, field: None };
    for block in blocks(body, &VOCABULARY) {
        match block {
            Block::Heading { level, title, source } => reader.heading(Heading { level, title, source }),
            Block::Field { key, value, source } => reader.field(&key, value, source),
            Block::Item(source) => reader.item(source),
            Block::Text(source) => reader.text(source),
            Block::Rule => reader.rule(),
            Block::Definitions(source) => reader.push(Part { topic: Topic::Resources, source, is_item: false }),
        }
    }
    reader.readme
}

struct Reader<'a> {
    readme: Readme<'a>,
    schema: Schema,
    field: Option<OpenField<'a>>,
}

/// A field such as `**Next steps**:`, whose topic also covers the list under it.
struct OpenField<'a> {
    topic: Topic,
    /// A label with no value, held back until something is found under it.
    held_label: Option<&'a str>,
    /// Whether its value is still to come, in the next paragraph.
    awaits_text: bool,
}

impl<'a> Reader<'a> {
    fn section(&self) -> &Section<'a> {
        &self.readme.sections[self.readme.sections.len() - 1]
    }

    fn heading(&mut self, heading: Heading<'a>) {
        self.field = None;
        let key = heading_key(&heading.title);
        let known = Topic::of_heading(&key);
        let is_first_block =
            self.readme.sections.iter().all(|section| section.heading.is_none() && section.parts.is_empty());
        if known.is_none() && is_first_block && self.readme.title.is_none() {
            self.readme.title = Some(heading.title);
            return;
        }
        let is_resource_list = RESOURCE_LISTS.contains(&key.as_str()) && self.section().topic == Topic::Resources;
        let is_main = known.is_some() && Topic::of_label(&key).is_none() && !is_resource_list;
        let parent = if is_quick_resume(&key) { None } else { self.parent_of(heading.level, is_main) };
        let around = parent.map(|index| &self.readme.sections[index]);
        let topic = match (known, around) {
            _ if is_resource_list => Topic::Resources,
            // Inside another section, Status is about that section's subject.
            (None | Some(Topic::Status), Some(around)) if !around.in_quick_resume || known.is_none() => around.topic,
            // Schema 2 rewrites its Status section on every save.
            (Some(Topic::Status), _) if self.schema == Schema::Two || around.is_some() => Topic::Progress,
            _ => known.unwrap_or(Topic::Proposal),
        };
        let in_quick_resume = is_quick_resume(&key) || around.is_some_and(|around| around.in_quick_resume);
        self.readme.sections.push(Section {
            heading: Some(heading),
            parent,
            topic,
            in_quick_resume,
            parts: Vec::new(),
        });
    }

    /// A main section of the template is never part of progress or Quick Resume, whatever the heading levels say.
    fn parent_of(&self, level: u8, is_main: bool) -> Option<usize> {
        let sections = &self.readme.sections;
        let mut enclosing = std::iter::successors(Some(sections.len() - 1), |&index| sections[index].parent);
        enclosing.find(|&index| {
            let section = &sections[index];
            section.heading.as_ref().is_some_and(|heading| heading.level < level)
                && !(is_main && (section.in_quick_resume || section.topic.is_incidental()))
        })
    }

    /// The templates end Quick Resume and their lists with a rule.
    fn rule(&mut self) {
        self.field = None;
        let section = self.section();
        if section.in_quick_resume || section.topic.is_incidental() || section.topic == Topic::Status {
            self.readme.sections.push(untitled_section());
        }
    }

    fn field(&mut self, key: &str, value: &'a str, source: &'a str) {
        let topic = self.topic_of_field(key, value);
        let is_blank = is_template_text(value);
        self.field = None;
        if let Some(topic @ (Topic::Focus | Topic::Progress)) = topic {
            let held_label = is_blank.then(|| source[..source.len() - value.len()].trim_end());
            self.field = Some(OpenField { topic, held_label, awaits_text: value.is_empty() });
        }
        if !is_blank {
            self.add(source, topic, false);
        }
    }

    /// `None` where the label has a template's name but is the author's own, as an endpoint's `**Status**: 201` is.
    fn topic_of_field(&self, key: &str, value: &str) -> Option<Topic> {
        let topic = Topic::of_label(key)?;
        if topic != Topic::Header || key == "indexes" {
            return Some(topic);
        }
        let section = self.section();
        let is_short = value.split_whitespace().count() <= MAX_HEADER_WORDS;
        let is_about_the_thread = key.starts_with("last ") || section.heading.is_none();
        let is_a_code = key == "status" && value.starts_with(|c: char| c.is_ascii_digit() || c == '`');
        if is_about_the_thread && is_short && !is_a_code {
            Some(Topic::Header)
        } else {
            (section.in_quick_resume || section.topic == Topic::Status).then_some(Topic::Progress)
        }
    }

    fn item(&mut self, source: &'a str) {
        let value = source.split_once(':').map_or("", |(_, value)| value.trim_start_matches(['*', ' ']));
        let mut topic = item_label(source).and_then(|key| self.topic_of_field(&key, value));
        if let Some(field) = &mut self.field {
            field.awaits_text = false;
            topic = topic.or(Some(field.topic));
        }
        // Registering a debate under Resources must not change the brief.
        if !(links_to_debate(source) && self.section().topic.is_incidental()) {
            self.add(source, topic, true);
        }
    }

    fn text(&mut self, source: &'a str) {
        let (first_line, rest) = source.split_once('\n').unwrap_or((source, ""));
        if let Some(heading) = loose_heading(first_line) {
            self.heading(heading);
            self.add(rest, None, false);
            return;
        }
        self.field.take_if(|field| !field.awaits_text || source.starts_with("**"));
        if let Some(field) = &mut self.field {
            field.awaits_text = is_template_text(source);
        }
        self.add(source, self.field.as_ref().map(|field| field.topic), false);
    }

    fn add(&mut self, source: &'a str, topic: Option<Topic>, is_item: bool) {
        let topic = match topic.unwrap_or(self.section().topic) {
            Topic::Header => return,
            Topic::Status if is_status(source) => Topic::Progress,
            Topic::Status => Topic::Background,
            topic => topic,
        };
        // Under a heading of the author's own, such as Rollback, "None" is an answer.
        let is_answer = says_nothing(source) && !source.trim().is_empty() && self.section().has_own_heading();
        if is_template_text(source) && !(is_answer && topic == Topic::Proposal) {
            return;
        }
        if let Some(label) = self.field.as_mut().and_then(|field| field.held_label.take()) {
            self.push(Part { topic, source: label, is_item: false });
        }
        self.push(Part { topic, source, is_item });
    }

    fn push(&mut self, part: Part<'a>) {
        if let Some(section) = self.readme.sections.last_mut() {
            section.parts.push(part);
        }
    }
}

fn untitled_section<'a>() -> Section<'a> {
    Section { heading: None, parent: None, topic: Topic::Proposal, in_quick_resume: false, parts: Vec::new() }
}

/// A line that is meant as a heading, though Markdown reads it as text: `##Problem`, or Quick Resume on its own.
fn loose_heading(line: &str) -> Option<Heading<'_>> {
    let title = line.trim_start_matches('#');
    let hashes = line.len() - title.len();
    if (1..=6).contains(&hashes) && (hashes > 1 || Topic::of_heading(&heading_key(title)).is_some()) {
        return Some(Heading { level: hashes as u8, title: title.trim().to_owned(), source: line });
    }
    let without_tags: String =
        line.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    let is_heading = !line.starts_with([' ', '\t', '`']) && letters(&without_tags) == "quickresume";
    is_heading.then(|| Heading { level: BOLD_LEVEL, title: "Quick Resume".into(), source: line })
}
