//! Reading a speaker's label. This is the only place that gives a label a meaning.

use strum::IntoEnumIterator;

use crate::engine::plan::Plan;
use crate::engine::speaker::{Speaker, Stage};
use crate::text::line::{Line, capitalised};

/// The speakers that a debate with this plan can have.
pub struct Speakers {
    known: Vec<Speaker>,
}

impl Speakers {
    pub fn of(plan: &Plan) -> Self {
        use Speaker::*;
        let mut known = vec![
            Proponent,
            RefiningProponent,
            Skeptic,
            Adversary,
            Moderator,
            Reviewer,
            Verifier,
            Judge,
            ReversedJudge,
            Person,
        ];
        for (index, side) in plan.sides.iter().enumerate() {
            known.extend(Stage::iter().map(|stage| Speaker::side(index, side, stage)));
        }
        known.extend(plan.reviewers().iter().map(|reviewer| Speaker::specialist(&reviewer.name, None)));
        Self { known }
    }

    /// The speaker of a speech or a question, such as "Skeptic".
    pub fn labelled(&self, label: &str) -> Speaker {
        let label = Line::new(label);
        let known = self.known.iter().find(|speaker| speaker.to_string() == label.as_str()).cloned();
        known.or_else(|| self.consulted(label.as_str())).unwrap_or(Speaker::Guest(label))
    }

    /// The speaker of an entry in a concern's history, such as "the skeptic".
    pub fn in_sentence(&self, words: &str) -> Speaker {
        let known = self.known.iter().find(|speaker| speaker.in_sentence() == words).cloned();
        let consulted = || self.consulted(&capitalised(words.strip_prefix("the ")?));
        known.or_else(consulted).unwrap_or_else(|| Speaker::Guest(Line::new(words)))
    }

    /// Reads "Architect (consulted by the skeptic)".
    fn consulted(&self, label: &str) -> Option<Speaker> {
        let (name, debater) = label.strip_suffix(')')?.split_once(" (consulted by ")?;
        let debater = self.known.iter().find(|speaker| speaker.in_sentence() == debater)?;
        Some(Speaker::Specialist { name: Line::new(name), asked_by: Some(Box::new(debater.clone())) })
    }
}
