//! The red team's adversary tries to break the proposal.

use super::{Purpose, TurnRules, points};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::Fields;
use crate::engine::turn::Turn;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AttackTurn;

impl TurnRules for AttackTurn {
    fn role(&self) -> Role {
        Role::Adversary
    }

    fn purpose(&self) -> Purpose {
        Purpose::Speech
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        template!("attack")
    }

    fn fields(&self, _: &Debate, _: &Turn, _: &[&str]) -> Fields {
        vec![points::concerns(), points::question()]
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        points::speak(debate, turn, reply)
    }

    fn reports_open_concerns(&self, _: &Debate) -> bool {
        true
    }
}
