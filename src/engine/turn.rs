//! A turn: who speaks, to what end, and what they may see.

use super::concern::Moment;
use super::ledger::Author;
use super::speaker::Speaker;
use super::turn_id::{Slot, TurnId};
use super::turns::{ConsultationTurn, Kind};
use crate::text::line::Line;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub id: TurnId,
    /// 0 for framing. A turn outside the rounds has the number of the round that it follows.
    pub round: u32,
    pub speaker: Speaker,
    pub kind: Kind,
    pub view: View,
}

/// What a speaker sees of the debate so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum View {
    /// Nothing that another speaker said.
    Blind,
    /// The ledger, but no transcript.
    Ledger,
    Everything,
    EarlierRounds,
    /// The sides as A, B and so on. The list holds their indexes in that order.
    Anonymous(Vec<usize>),
}

impl View {
    pub fn shows_transcript(&self) -> bool {
        !matches!(self, View::Blind | View::Ledger)
    }
}

impl Turn {
    pub fn new(round: u32, slot: Slot, speaker: Speaker, kind: Kind, view: View) -> Self {
        Self { id: TurnId::new(round, slot), round, speaker, kind, view }
    }

    /// The child turn in which a specialist answers this turn's `number`th consultation.
    pub fn consultation(&self, number: usize, specialist: &str, question: Line) -> Turn {
        Turn {
            id: self.id.consultation(number),
            round: self.round,
            speaker: Speaker::specialist(specialist, Some(&self.speaker)),
            kind: Kind::Consultation(ConsultationTurn { specialist: specialist.to_owned(), question }),
            view: self.view.clone(),
        }
    }

    /// Who signs this turn's entries in the ledger.
    pub fn author(&self) -> Author {
        Author { moment: Moment { round: self.round, phase: self.kind.rules().phase() }, actor: self.speaker.clone() }
    }
}
