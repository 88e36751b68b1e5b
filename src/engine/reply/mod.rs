//! Reading a reply: prose, then a record that fits the turn's schema.
//!
//! A reply that could be read in two ways is refused, with the reason, so that the model is asked again.

mod conform;
mod json;
mod split;
#[cfg(test)]
mod tests;
mod thinking;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::split::split;
pub use self::thinking::without_thinking;
use super::concern::ConcernId;
use super::debate::Debate;
use super::evidence::{Citation, Evidence};
use super::schema::Field;
use super::turns::Kind;
use crate::text::line::Line;
use crate::text::prose::Prose;

pub const MAX_REPLY_BYTES: usize = 512 * 1024;

/// Why a reply cannot be used, in words that also tell the model what to fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadReply(pub(super) String);

/// A reply whose record fits its schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    prose: String,
    record: Value,
}

impl Reply {
    /// Reads the reply to a turn. `redact` takes secrets out of a text. Verbatim fields are not passed to it.
    pub fn parse(text: &str, kind: &Kind, schema: &Field, redact: &dyn Fn(&str) -> String) -> Result<Self, BadReply> {
        let reply = Self::with_schema(text, schema, redact)?;
        if kind.is_speech() && reply.prose().is_empty() {
            return Err(BadReply("there is no prose before the record".into()));
        }
        kind.rules().check(&reply)?;
        Ok(reply)
    }

    /// Reads a reply that belongs to no turn.
    pub fn with_schema(text: &str, schema: &Field, redact: &dyn Fn(&str) -> String) -> Result<Self, BadReply> {
        let (prose, record) = split(text)?;
        Ok(Self { prose: redact(&prose), record: conform::record(record, schema, redact)? })
    }

    pub fn prose(&self) -> Prose {
        Prose::new(&self.prose)
    }

    pub(super) fn record<T: DeserializeOwned>(&self) -> Result<T, BadReply> {
        T::deserialize(&self.record).map_err(|error| BadReply(format!("the record does not fit: {error}")))
    }

    /// The quotes to look up before the record is applied: those of every `evidence` list in it.
    pub fn citations(&self) -> Vec<Citation> {
        let mut citations = Vec::new();
        collect_citations(&self.record, &mut citations);
        citations
    }
}

fn collect_citations(value: &Value, citations: &mut Vec<Citation>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_citations(item, citations)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if name == "evidence" {
                    citations.extend(Vec::<Citation>::deserialize(field).unwrap_or_default());
                } else {
                    collect_citations(field, citations);
                }
            }
        }
        _ => {}
    }
}

/// A reply with everything that the driver found out about it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckedReply {
    pub reply: Reply,
    /// What looking up each quote showed.
    pub checked: Vec<(Citation, Evidence)>,
    pub consultations: Vec<Consultation>,
    /// How long each concern's history was when the turn was asked for.
    pub seen: Vec<(ConcernId, usize)>,
}

/// A question that a debater put to a specialist during its turn, with the answer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Consultation {
    pub specialist: String,
    pub question: Line,
    pub spoken: CheckedReply,
}

impl CheckedReply {
    pub fn seen(debate: &Debate) -> Vec<(ConcernId, usize)> {
        debate.ledger.concerns.iter().map(|concern| (concern.id, concern.history.len())).collect()
    }

    pub fn evidence(&self, citations: &[Citation]) -> Vec<Evidence> {
        let checked = |citation| self.checked.iter().find(|(known, _)| known == citation);
        citations.iter().filter_map(checked).map(|(_, evidence)| evidence.clone()).collect()
    }
}
