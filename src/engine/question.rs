//! Questions that speakers put to the user.

use super::speaker::Speaker;
use crate::text::line::Line;
use crate::text::prose::Prose;

/// The answer written for a question that `--no-questions` passed over.
pub const NOT_ASKED: &str = "Not asked.";

const PHRASES: [&str; 2] = ["i need to ask the user:", "before i can continue, i need to know:"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Question {
    pub number: u32,
    pub asker: Speaker,
    /// 0 for a question from framing.
    pub round: u32,
    pub text: Line,
    pub answer: Prose,
}

impl Question {
    pub fn id(&self) -> String {
        format!("Q{}", self.number)
    }

    pub fn waits(&self) -> bool {
        self.answer.is_empty()
    }

    /// Whether the answer tells the debaters anything.
    pub fn is_answered(&self) -> bool {
        let answer = self.answer.plain().as_str().to_lowercase();
        let letters: String = answer.chars().filter(|c| c.is_alphanumeric()).collect();
        let shrugs = ["notasked", "idontknow", "idonotknow", "dontknow", "unknown", "notsure", "noidea", "idk"];
        !self.waits() && answer != "?" && !shrugs.contains(&letters.as_str())
    }
}

/// The question that follows one of the two agreed phrases in a speaker's prose.
pub fn asked_in(prose: &Prose) -> Option<Line> {
    let paragraphs = prose.as_str().split("\n\n").map(|text| Prose::trusted(text).plain());
    let mut paragraphs = paragraphs.map(|line| line.to_string());
    let rest = paragraphs.find_map(|text| {
        let lower = text.to_ascii_lowercase();
        PHRASES.iter().find_map(|phrase| lower.find(phrase).map(|at| text[at + phrase.len()..].to_owned()))
    })?;
    let text = if rest.trim().is_empty() { paragraphs.next()? } else { rest };
    Some(Line::new(text.rfind('?').map_or(&text, |end| &text[..=end]))).filter(|line| !line.is_empty())
}
