//! Who said or did something in a debate.
//!
//! A speaker's label is only for display. The artifact reader is the one place that turns a label back into a speaker.

use std::fmt;

use serde::{Serialize, Serializer};

use super::plan::Side;
use super::role::Role;
use crate::text::line::{Line, capitalised};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Speaker {
    /// The proponent, opening a round.
    Proponent,
    /// The proponent, answering the skeptic at the end of a round.
    RefiningProponent,
    Skeptic,
    Adversary,
    Moderator,
    /// The one speaker of `debate review`.
    Reviewer,
    Verifier,
    Judge,
    /// The judge again, reading the sides in the opposite order.
    ReversedJudge,
    /// The advocate of the side at `index` in the plan.
    Side {
        index: usize,
        name: Line,
        stage: Stage,
    },
    /// `asked_by` is the debater who consulted it, if one did.
    Specialist {
        name: Line,
        asked_by: Option<Box<Speaker>>,
    },
    /// Someone who edited the artifact or ran `debate mark`. No model can speak as this.
    Person,
    /// A name that someone typed into the artifact, and that is none of the above.
    Guest(Line),
}

/// How far a debate with sides has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Opening,
    Rebuttal,
    Closing,
}

impl Speaker {
    pub fn side(index: usize, side: &Side, stage: Stage) -> Self {
        Self::Side { index, name: Line::new(&side_label(side)), stage }
    }

    /// `agent` is the name in the agent file, such as `security-reviewer`.
    pub fn specialist(agent: &str, asked_by: Option<&Speaker>) -> Self {
        Self::Specialist { name: specialist_label(agent), asked_by: asked_by.cloned().map(Box::new) }
    }

    /// The speaker as it reads after "by": "the skeptic", or "a person".
    pub fn in_sentence(&self) -> String {
        match self {
            Speaker::Person => return "a person".into(),
            Speaker::Guest(name) => return name.to_string(),
            _ => {}
        }
        let label = self.to_string();
        let mut chars = label.chars();
        match (chars.next(), chars.clone().next()) {
            // An acronym such as "SRE" keeps its capitals.
            (Some(first), Some(second)) if second.is_lowercase() => {
                format!("the {}{}", first.to_lowercase(), chars.as_str())
            }
            _ => format!("the {label}"),
        }
    }
}

impl fmt::Display for Speaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Speaker::Proponent => f.write_str("Proponent"),
            Speaker::RefiningProponent => f.write_str("Proponent (refined)"),
            Speaker::Skeptic => f.write_str("Skeptic"),
            Speaker::Adversary => f.write_str("Adversary"),
            Speaker::Moderator => f.write_str("Moderator"),
            Speaker::Reviewer => f.write_str("Reviewer"),
            Speaker::Verifier => f.write_str("Verifier"),
            Speaker::Judge => f.write_str("Judge"),
            Speaker::ReversedJudge => f.write_str("Judge (order reversed)"),
            Speaker::Side { name, stage, .. } => write!(f, "{name} ({stage})"),
            Speaker::Specialist { name, asked_by: Some(debater) } => {
                write!(f, "{name} (consulted by {})", debater.in_sentence())
            }
            Speaker::Specialist { name, asked_by: None } | Speaker::Guest(name) => name.fmt(f),
            Speaker::Person => f.write_str("A person"),
        }
    }
}

impl Serialize for Speaker {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// "security-reviewer" becomes "Security reviewer".
pub fn specialist_label(name: &str) -> Line {
    let words = label_words(&name.replace(['-', '_'], " "));
    let lower = words.to_lowercase();
    let first = lower.split(' ').next().unwrap_or_default();
    // An agent file can have any name, and must not pass for a debater or for a person.
    let is_taken = Role::named(first).is_some()
        || ["for", "against"].contains(&first)
        || ["reviewer", "a person"].contains(&lower.as_str());
    if words.is_empty() || is_taken {
        Line::new(&format!("Specialist {words}"))
    } else {
        Line::new(&capitalised(&words))
    }
}

/// "For", "Against" or "For gRPC".
pub fn side_label(side: &Side) -> String {
    if side.is_default() { side.name.to_string() } else { format!("For {}", label_words(side.name.as_str())) }
}

/// A label is written in bold and ends at a colon, so characters that would break either are dropped.
fn label_words(name: &str) -> String {
    Line::new(&name.replace([':', '*', '`', '(', ')', '\\'], " ")).to_string()
}
