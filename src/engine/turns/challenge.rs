//! The skeptic raises concerns, and rules on the proponent's answers.

use super::{Purpose, TurnRules, points};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::Fields;
use crate::engine::turn::Turn;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChallengeTurn;

impl TurnRules for ChallengeTurn {
    fn role(&self) -> Role {
        Role::Skeptic
    }

    fn purpose(&self) -> Purpose {
        Purpose::Speech
    }

    fn instructions(&self, _: &Debate, turn: &Turn) -> String {
        if turn.round == 1 { template!("challenge") } else { template!("challenge-later") }
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut fields = Fields::from_iter(points::rulings(debate, debate.ledger.standing()));
        fields.extend([points::concerns(), points::evidence(), points::question()]);
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        points::speak(debate, turn, reply)
    }

    fn reports_open_concerns(&self, _: &Debate) -> bool {
        true
    }
}
