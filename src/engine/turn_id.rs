//! The id of a turn, such as `r2-skeptic`. Artifacts, journals and `debate reply` all hold it as that text.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Unique within a debate, and safe as a file name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TurnId {
    round: u32,
    slot: Slot,
    /// For a consultation: which of its parent turn's it is, from 1.
    consultation: Option<usize>,
}

/// A turn's place in its round. Numbers count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Slot {
    Framing,
    Reframing,
    Proponent,
    Skeptic,
    Refined,
    Adversary,
    #[strum(to_string = "specialist-{0}")]
    Specialist(usize),
    #[strum(to_string = "side-{0}")]
    Side(usize),
    FactCheck,
    Judge,
    /// One of the two readings of a debate with sides.
    #[strum(to_string = "judge-{0}")]
    JudgeReading(usize),
    Synthesis,
    Verdict,
    Review,
    Recheck,
    Revision,
    Verification,
}

impl TurnId {
    pub fn new(round: u32, slot: Slot) -> Self {
        Self { round, slot, consultation: None }
    }

    /// The id of this turn's `number`th consultation.
    pub fn consultation(self, number: usize) -> Self {
        Self { consultation: Some(number), ..self }
    }

    /// For a consultation, the turn that asked for it. Any other turn is its own parent.
    pub fn parent(self) -> Self {
        Self { consultation: None, ..self }
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, consultation) = match text.split_once("-consult-") {
            Some((parent, number)) => (parent, Some(number.parse().ok()?)),
            None => (text, None),
        };
        let numbered = text.strip_prefix('r').and_then(|rest| rest.split_once('-'));
        let (round, slot) = match numbered {
            Some((round, slot)) => (round.parse().ok()?, slot),
            None => (0, text),
        };
        let slot = match slot.rsplit_once('-') {
            Some(("specialist", number)) => Slot::Specialist(number.parse().ok()?),
            Some(("side", number)) => Slot::Side(number.parse().ok()?),
            Some(("judge", number)) => Slot::JudgeReading(number.parse().ok()?),
            _ => slot.parse().ok()?,
        };
        Some(Self { round, slot, consultation })
    }
}

impl fmt::Display for TurnId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self.slot, Slot::Framing | Slot::Reframing) {
            write!(f, "r{}-", self.round)?;
        }
        write!(f, "{}", self.slot)?;
        match self.consultation {
            Some(number) => write!(f, "-consult-{number}"),
            None => Ok(()),
        }
    }
}

impl FromStr for TurnId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| format!("`{text}` is not the id of a turn"))
    }
}

impl TryFrom<String> for TurnId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<TurnId> for String {
    fn from(id: TurnId) -> String {
        id.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_ids_read_back_the_same() {
        let stored = "framing reframing r1-proponent r12-refined r1-specialist-3 r2-side-8 r2-fact-check r2-judge \
                      r2-judge-2 r2-synthesis r0-review r2-recheck r1-side-2-consult-1";
        for text in stored.split_whitespace() {
            assert_eq!(text.parse::<TurnId>().unwrap().to_string(), text);
        }
        assert!("r1-nobody".parse::<TurnId>().is_err());
    }
}
