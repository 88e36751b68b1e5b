//! A specialist answers a question that a debater puts in the middle of its turn.

use super::{Purpose, TurnRules, points};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::Fields;
use crate::engine::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConsultationTurn {
    pub specialist: String,
    pub question: Line,
}

impl TurnRules for ConsultationTurn {
    fn role(&self) -> Role {
        Role::Specialist
    }

    fn purpose(&self) -> Purpose {
        Purpose::Speech
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        format!("{}\n\nThe question: {}", template!("consultation"), self.question)
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut fields = vec![points::evidence(), points::question()];
        if !debate.plan.format.has_sides() {
            fields.insert(0, points::concerns());
        }
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let effect = points::speak(debate, turn, reply)?;
        if let Some(speech) = debate.speeches.last_mut() {
            let asked = Prose::trusted(&format!("Asked: {}", self.question.markdown()));
            speech.prose = asked.then(std::mem::take(&mut speech.prose));
        }
        Ok(effect)
    }
}
