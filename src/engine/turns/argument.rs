//! One side argues its case, in a `versus` or a `panel`.

use super::{Purpose, TurnRules, points};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::Fields;
use crate::engine::speaker::Stage;
use crate::engine::turn::Turn;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ArgumentTurn {
    /// Its index in the plan.
    pub side: usize,
    pub stage: Stage,
}

impl TurnRules for ArgumentTurn {
    fn role(&self) -> Role {
        Role::Advocate
    }

    fn purpose(&self) -> Purpose {
        Purpose::Speech
    }

    fn instructions(&self, debate: &Debate, _: &Turn) -> String {
        match self.stage {
            // When sides take turns, all but the first have an opening to answer.
            Stage::Opening if debate.plan.sequential && self.side > 0 => template!("rebuttal"),
            Stage::Opening => template!("opening"),
            Stage::Rebuttal => template!("rebuttal"),
            Stage::Closing => template!("closing"),
        }
    }

    fn fields(&self, _: &Debate, _: &Turn, _: &[&str]) -> Fields {
        vec![points::evidence(), points::question()]
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        points::speak(debate, turn, reply)
    }
}
