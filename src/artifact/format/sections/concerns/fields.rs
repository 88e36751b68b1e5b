//! The list items under a concern's title, sorted by what they say.

use std::collections::HashMap;

use super::typed;
use crate::artifact::format::evidence;
use crate::artifact::markdown::block::{Block, Shape};
use crate::engine::concern::{Act, Entry, Moment, Phase, Severity, Status};
use crate::engine::evidence::Evidence;
use crate::engine::speaker::Speaker;
use crate::text::heading_key;
use crate::text::line::Line;

const STATUS: &str = "status";
const SEVERITY: &str = "severity";

/// What a line under a concern's title says. In the order in which they are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Severity,
    Status,
    Why,
    /// With its index among the Fix lines.
    Fix(usize),
    SettledWhen,
    Evidence,
    /// With its index in the history.
    History(usize),
}

#[derive(Default)]
pub struct Fields<'a> {
    pub status: Vec<&'a Block>,
    pub severity: Vec<&'a Block>,
    pub why: Line,
    pub fixes: Vec<&'a Block>,
    pub settled_when: Line,
    pub evidence: Vec<Evidence>,
    /// Each entry as it is written, with its actor as a guest. The reader names the speakers and fills in the fixes.
    pub history: Vec<(&'a Block, Entry)>,
    pub remarks: Vec<&'a Block>,
    /// By the offset at which its block starts.
    by_offset: HashMap<usize, Field>,
}

impl<'a> Fields<'a> {
    pub fn of(blocks: &'a [Block]) -> Self {
        let mut fields = Self::default();
        for block in blocks {
            if let Some(field) = fields.take(block) {
                fields.by_offset.insert(block.range.start, field);
                fields.remarks.extend(&block.children);
            } else {
                fields.remarks.push(block);
            }
        }
        fields
    }

    pub fn field_of(&self, block: &Block) -> Option<Field> {
        self.by_offset.get(&block.range.start).copied()
    }

    fn take(&mut self, block: &'a Block) -> Option<Field> {
        if !matches!(block.shape, Shape::Item | Shape::Paragraph) {
            return None;
        }
        if typed::after_label(&block.text, STATUS).is_some() {
            self.status.push(block);
            return Some(Field::Status);
        }
        if typed::after_label(&block.text, SEVERITY).is_some() {
            self.severity.push(block);
            return Some(Field::Severity);
        }
        let (label, value) = block.field()?;
        match label.as_str() {
            "why" if self.why.is_empty() => {
                self.why = Line::new(&block.value());
                Some(Field::Why)
            }
            "fix" if !value.is_empty() => {
                self.fixes.push(block);
                Some(Field::Fix(self.fixes.len() - 1))
            }
            "settled when" if self.settled_when.is_empty() => {
                self.settled_when = Line::new(&block.value());
                Some(Field::SettledWhen)
            }
            "evidence" => {
                let evidence = evidence::read(block)?;
                // A quote that follows a ruling is the proof for that ruling.
                match self.history.last_mut().filter(|(_, entry)| matches!(entry.act, Act::Ruled(_))) {
                    Some((_, ruling)) => ruling.evidence.push(evidence),
                    None => self.evidence.push(evidence),
                }
                Some(Field::Evidence)
            }
            _ => {
                self.history.push((block, entry(&label, &block.value())?));
                Some(Field::History(self.history.len() - 1))
            }
        }
    }
}

/// Whether a line opens with the label of a field that people type.
pub fn opens_field(line: &str) -> bool {
    let is_text_field = |(label, _)| matches!(heading_key(label).as_str(), "why" | "fix" | "settled when");
    [STATUS, SEVERITY].iter().any(|label| typed::after_label(line, label).is_some())
        || line.split_once(':').is_some_and(is_text_field)
}

pub fn status(line: &Block) -> Option<(Status, Line)> {
    typed::status(&line.with_targets(typed::after_label(&line.text, STATUS)?)).map(|found| with_nested(line, found))
}

pub fn severity(line: &Block) -> Option<(Severity, Line)> {
    typed::severity(&line.with_targets(typed::after_label(&line.text, SEVERITY)?)).map(|found| with_nested(line, found))
}

/// The words of a Status line that settles its concern only on a condition.
pub fn conditional_status(line: &Block) -> Option<Line> {
    let value = line.with_targets(typed::after_label(&line.text, STATUS)?);
    typed::is_conditional_status(&value).then(|| Line::new(&value))
}

pub fn has_conditional_severity(line: &Block) -> bool {
    typed::after_label(&line.text, SEVERITY).is_some_and(typed::is_conditional_severity)
}

/// A line that ends in a colon has its reason in the bullet under it.
fn with_nested<T>(line: &Block, (value, reason): (T, Line)) -> (T, Line) {
    let nested = line.children.first().filter(|_| reason.is_empty() && line.text.trim_end().ends_with(':'));
    (value, nested.map_or(reason, |item| Line::new(&item.with_targets(&item.text))))
}

/// Reads what `Moment` and `Entry` display.
fn entry(label: &str, value: &str) -> Option<Entry> {
    let round = label.rsplit(' ').next()?.parse().unwrap_or(0);
    let phase = match label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ') {
        "review" => Phase::Review,
        "round" => Phase::Round,
        "after round" => Phase::Conclusion,
        "recheck" | "recheck after round" => Phase::Recheck,
        "edit after round" => Phase::Edit,
        _ => return None,
    };
    let moment = Moment { round, phase };
    let (deed, rest) = value.split_once(" by ")?;
    let (verb, severity) = match deed.split_once(" as ") {
        Some((verb, grade)) => (verb, Some(typed::severity(grade)?.0)),
        None => (deed, None),
    };
    let merged = verb.rsplit(' ').next().and_then(|id| id.parse().ok()).map(Status::Duplicate);
    let rulings = [Status::Open, Status::Addressed, Status::Resolved, Status::Accepted].into_iter().chain(merged);
    let mut acts = rulings.map(Act::Ruled).chain([
        Act::Raised,
        Act::ChangeOffered,
        Act::ChangeAmended,
        Act::FixAdopted,
        Act::Regraded,
    ]);
    let act = acts.find(|act| act.verb() == verb)?;
    let (actor, reason) = rest.split_once(':').unwrap_or((rest.strip_suffix('.').unwrap_or(rest), ""));
    Some(Entry {
        moment,
        actor: Speaker::Guest(Line::new(actor)),
        act,
        severity,
        reason: Line::new(reason),
        evidence: Vec::new(),
    })
}
