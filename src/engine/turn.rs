//! A turn: who speaks, to what end, and what they may see.

use super::concern::{Moment, Phase};
use super::ledger::Author;
use super::plan::Side;
use super::role::Role;
use crate::text::line::{Line, capitalised};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    /// Unique within a debate, and safe as a file name.
    pub id: String,
    /// 0 for framing. A neutral turn has the number of the round that it follows.
    pub round: u32,
    pub speaker: Line,
    pub kind: Kind,
    pub view: View,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Framing { may_ask: bool },
    Case,
    Challenge,
    Refinement,
    Review { specialist: String },
    Consultation { specialist: String, question: Line },
    Attack,
    Argument { side: usize, stage: Stage },
    FactCheck,
    Judgement,
    Synthesis,
    Verdict,
    Recheck,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Opening,
    Rebuttal,
    Closing,
}

/// Which earlier turns a speaker sees, and under what names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum View {
    Blind,
    Everything,
    EarlierRounds,
    /// The sides as A, B and so on. The list holds their indexes in that order.
    Anonymous(Vec<usize>),
}

impl Kind {
    pub fn role(&self) -> Role {
        match self {
            Kind::Case | Kind::Refinement => Role::Proponent,
            Kind::Challenge => Role::Skeptic,
            Kind::Review { .. } | Kind::Consultation { .. } => Role::Specialist,
            Kind::Attack => Role::Adversary,
            Kind::Argument { .. } => Role::Advocate,
            Kind::FactCheck => Role::Verifier,
            Kind::Judgement => Role::Judge,
            Kind::Framing { .. } | Kind::Synthesis | Kind::Verdict | Kind::Recheck => Role::Moderator,
        }
    }

    pub fn specialist(&self) -> Option<&str> {
        match self {
            Kind::Review { specialist } | Kind::Consultation { specialist, .. } => Some(specialist),
            _ => None,
        }
    }

    /// Whether the prose joins the transcript. Of a neutral turn only the record counts.
    pub fn is_speech(&self) -> bool {
        !matches!(self.role(), Role::Moderator | Role::Verifier | Role::Judge)
    }

    pub fn may_consult(&self) -> bool {
        self.is_speech() && self.specialist().is_none()
    }
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Opening => "opening",
            Stage::Rebuttal => "rebuttal",
            Stage::Closing => "closing",
        }
    }
}

impl Turn {
    /// The child turn in which a specialist answers this turn's `number`th consultation.
    pub fn consultation(&self, number: usize, specialist: &str, question: Line) -> Turn {
        let speaker = format!("{} (consulted by {})", specialist_label(specialist), actor(&self.speaker));
        Turn {
            id: format!("{}-consult-{number}", self.id),
            round: self.round,
            speaker: Line::new(&speaker),
            kind: Kind::Consultation { specialist: specialist.to_owned(), question },
            view: self.view.clone(),
        }
    }

    pub fn author(&self) -> Author {
        let phase = match self.kind {
            Kind::Recheck => Phase::Recheck,
            _ if self.kind.is_speech() => Phase::Round,
            _ => Phase::Conclusion,
        };
        Author { moment: Moment { round: self.round, phase }, actor: actor(&self.speaker) }
    }
}

/// "Skeptic" as it reads in a sentence: "the skeptic".
pub fn actor(speaker: &Line) -> String {
    let mut chars = speaker.as_str().chars();
    match (chars.next(), chars.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => {
            format!("the {}{}", first.to_lowercase(), chars.as_str())
        }
        _ => format!("the {speaker}"),
    }
}

/// "security-reviewer" becomes "Security reviewer".
pub fn specialist_label(name: &str) -> Line {
    let words = label_words(&name.replace(['-', '_'], " "));
    // A specialist must not pass for one of the debaters.
    let first = words.split(' ').next().unwrap_or_default();
    let passes_for_debater = Role::named(first).is_some() || ["for", "against"].contains(&&*first.to_lowercase());
    match words.is_empty() || passes_for_debater {
        true => Line::new(&format!("Specialist {words}")),
        false => Line::new(&capitalised(&words)),
    }
}

/// "For", "Against" or "For gRPC".
pub fn side_label(side: &Side) -> String {
    if side.is_default() { side.name.to_string() } else { format!("For {}", label_words(side.name.as_str())) }
}

/// A label ends at a colon and is written in bold, so it holds no character that would break either.
fn label_words(name: &str) -> String {
    Line::new(&name.replace([':', '*', '`', '(', ')', '\\'], " ")).to_string()
}
