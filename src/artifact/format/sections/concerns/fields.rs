//! The list items under a concern's title, sorted by what they say.

use super::typed;
use crate::artifact::block::{Block, Shape};
use crate::artifact::evidence;
use crate::engine::concern::{Act, Entry, Moment, Phase, Severity, Status};
use crate::engine::evidence::Evidence;
use crate::engine::speaker::Speaker;
use crate::text::heading_key;
use crate::text::line::Line;

const STATUS: &str = "status";
const SEVERITY: &str = "severity";

#[derive(Default)]
pub struct Fields<'a> {
    pub status: Vec<&'a Block>,
    pub severity: Vec<&'a Block>,
    pub why: Line,
    pub settled_when: Line,
    pub evidence: Vec<Evidence>,
    /// Each with its actor as a guest. The reader, which knows the debate's speakers, names them.
    pub history: Vec<Entry>,
    /// The last list item that is one of the above.
    pub last: Option<&'a Block>,
    pub remarks: Vec<&'a Block>,
}

impl<'a> Fields<'a> {
    pub fn of(blocks: &'a [Block]) -> Self {
        let mut fields = Self::default();
        for block in blocks {
            if !fields.take(block) {
                fields.remarks.push(block);
            } else if block.shape == Shape::Item {
                fields.last = Some(block);
            }
            fields
                .remarks
                .extend(block.children.iter().filter(|_| fields.last.is_some_and(|last| last.range == block.range)));
        }
        fields
    }

    fn take(&mut self, block: &'a Block) -> bool {
        if !matches!(block.shape, Shape::Item | Shape::Paragraph) {
            return false;
        }
        for (label, lines) in [(STATUS, &mut self.status), (SEVERITY, &mut self.severity)] {
            if typed::after_label(&block.text, label).is_some() {
                lines.push(block);
                return true;
            }
        }
        let Some((label, _)) = block.field() else { return false };
        match label.as_str() {
            "why" if self.why.is_empty() => self.why = Line::new(&block.value()),
            "settled when" if self.settled_when.is_empty() => self.settled_when = Line::new(&block.value()),
            "evidence" => {
                let Some(evidence) = evidence::read(block) else { return false };
                // A quote that follows a ruling is the proof for that ruling.
                match self.history.last_mut().filter(|entry| matches!(entry.act, Act::Ruled(_))) {
                    Some(ruling) => ruling.evidence.push(evidence),
                    None => self.evidence.push(evidence),
                }
            }
            _ => return entry(&label, &block.value()).map(|entry| self.history.push(entry)).is_some(),
        }
        true
    }
}

/// Whether a line opens with the label of a field that people type.
pub fn opens_field(line: &str) -> bool {
    let is_text_field = |(label, _)| matches!(heading_key(label).as_str(), "why" | "settled when");
    [STATUS, SEVERITY].iter().any(|label| typed::after_label(line, label).is_some())
        || line.split_once(':').is_some_and(is_text_field)
}

pub fn status(line: &Block) -> Option<(Status, Line)> {
    typed::status(&line.with_targets(typed::after_label(&line.text, STATUS)?)).map(|found| with_nested(line, found))
}

pub fn severity(line: &Block) -> Option<(Severity, Line)> {
    typed::severity(&line.with_targets(typed::after_label(&line.text, SEVERITY)?)).map(|found| with_nested(line, found))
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
    let mut acts = rulings.map(Act::Ruled).chain([Act::Raised, Act::ChangeOffered, Act::FixAdopted, Act::Regraded]);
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
