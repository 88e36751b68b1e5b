//! The list items under a concern's title, sorted by what they say.

use crate::artifact::block::{Block, Shape};
use crate::artifact::evidence;
use crate::engine::concern::{Act, Entry, Moment, Phase, Severity, Status};
use crate::engine::evidence::Evidence;
use crate::engine::line::Line;

#[derive(Default)]
pub struct Fields<'a> {
    pub status: Vec<&'a Block>,
    pub severity: Vec<&'a Block>,
    pub why: Line,
    pub settled_when: Line,
    pub evidence: Vec<Evidence>,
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
        let Some((label, _)) = block.field().filter(|_| matches!(block.shape, Shape::Item | Shape::Paragraph)) else {
            return false;
        };
        match label.as_str() {
            "status" => self.status.push(block),
            "severity" => self.severity.push(block),
            "why" if self.why.is_empty() => self.why = Line::new(&block.value()),
            "settled when" if self.settled_when.is_empty() => self.settled_when = Line::new(&block.value()),
            "evidence" => return evidence::read(block).map(|evidence| self.evidence.push(evidence)).is_some(),
            _ => return entry(&label, &block.value()).map(|entry| self.history.push(entry)).is_some(),
        }
        true
    }
}

/// The first word of a value such as `accepted: we can live with it`, and what follows it.
fn word_and_reason(value: &str) -> (String, &str) {
    let value = value.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = value.split_at(value.find(|c: char| !c.is_alphanumeric()).unwrap_or(value.len()));
    let rest = rest.trim_start_matches(['`', '.']).trim_start();
    (word.to_lowercase(), rest.strip_prefix([':', ',', ';', '-', '–', '—']).unwrap_or(rest).trim())
}

pub fn status(value: &str) -> Option<(Status, Line)> {
    let (word, mut reason) = word_and_reason(value);
    let status = match word.as_str() {
        "open" | "reopened" => Status::Open,
        "addressed" => Status::Addressed,
        "resolved" => Status::Resolved,
        "accepted" => Status::Accepted,
        "duplicate" => {
            let (original, rest) = word_and_reason(reason.trim_start_matches("of "));
            reason = rest;
            Status::Duplicate(original.parse().ok()?)
        }
        _ => return None,
    };
    Some((status, Line::new(reason)))
}

pub fn severity(value: &str) -> Option<(Severity, Line)> {
    let (word, reason) = word_and_reason(value);
    Severity::ALL.into_iter().find(|severity| severity.name() == word).map(|severity| (severity, Line::new(reason)))
}

/// Reads what `Moment` and `Entry` display.
fn entry(label: &str, value: &str) -> Option<Entry> {
    let round = label.rsplit(' ').next()?.parse().ok()?;
    let moments = [Phase::Round, Phase::Conclusion, Phase::Recheck, Phase::Edit].map(|phase| Moment { round, phase });
    let moment = moments.into_iter().find(|moment| moment.to_string().eq_ignore_ascii_case(label))?;
    let (deed, rest) = value.split_once(" by ")?;
    let (verb, severity) = match deed.split_once(" as ") {
        Some((verb, grade)) => (verb, Some(severity(grade)?.0)),
        None => (deed, None),
    };
    let merged = verb.rsplit(' ').next().and_then(|id| id.parse().ok()).map(Status::Duplicate);
    let rulings = [Status::Open, Status::Addressed, Status::Resolved, Status::Accepted].into_iter().chain(merged);
    let mut acts = rulings.map(Act::Ruled).chain([Act::Raised, Act::ChangeOffered, Act::Regraded]);
    let act = acts.find(|act| act.verb() == verb)?;
    let (actor, reason) = rest.split_once(':').unwrap_or((rest.strip_suffix('.').unwrap_or(rest), ""));
    Some(Entry { moment, actor: actor.to_owned(), act, severity, reason: Line::new(reason) })
}
