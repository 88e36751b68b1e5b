//! A specialist reviews the proposal from its own field, without seeing the other speakers.

use super::{Purpose, TurnRules, points};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::plan::Format;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::Fields;
use crate::engine::turn::Turn;
use crate::text::line::{Line, joined};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SpecialistTurn {
    pub name: String,
    /// Set for a specialist who was described in a sentence.
    pub focus: Option<Line>,
}

impl TurnRules for SpecialistTurn {
    fn role(&self) -> Role {
        Role::Specialist
    }

    fn purpose(&self) -> Purpose {
        Purpose::Speech
    }

    fn persona(&self) -> Option<String> {
        let focus = self.focus.as_ref()?;
        Some(format!("You are the {}. Your task: {focus}\n\n{}", self.name, template!("described-specialist")))
    }

    fn instructions(&self, debate: &Debate, turn: &Turn) -> String {
        let debater = match debate.plan.format {
            Format::Pressure => "the skeptic",
            Format::RedTeam => "the adversary",
            Format::Versus | Format::Panel => return template!("testimony"),
        };
        // Reviewers who know of each other raise fewer duplicates.
        let others =
            debate.plan.reviewers().iter().filter(|other| other.round == turn.round && other.name != self.name);
        let others = joined(others.map(|other| other.name.as_str()).chain([debater]));
        format!("{}\n\nThe others: {others}.", template!("specialist"))
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        // Where there are sides, a specialist gives facts and leaves the judging to others.
        let findings = if debate.plan.format.has_sides() { points::evidence() } else { points::concerns() };
        vec![findings, points::question()]
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        points::speak(debate, turn, reply)
    }

    fn reports_open_concerns(&self, debate: &Debate) -> bool {
        !debate.plan.format.has_sides()
    }
}
