//! The proponent makes the case for the proposal, and offers fixes for concerns.

use super::{Purpose, TurnRules, points};
use crate::engine::concern::Concern;
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields, List};
use crate::engine::turn::Turn;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProponentTurn {
    /// Opens a round.
    Case,
    /// Answers the skeptic at the end of a round.
    Refinement,
}

impl TurnRules for ProponentTurn {
    fn role(&self) -> Role {
        Role::Proponent
    }

    fn purpose(&self) -> Purpose {
        Purpose::Speech
    }

    fn instructions(&self, _: &Debate, turn: &Turn) -> String {
        match self {
            Self::Case if turn.round == 1 => template!("case"),
            Self::Case => template!("case-later"),
            Self::Refinement => template!("refinement"),
        }
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut change = Fields::new();
        if let Some(id) = points::concern_id(debate.ledger.standing()) {
            change.push(("concerns", Field::list(id)));
        }
        change.push(("change", Field::LINE));
        if let Some(id) = points::concern_id(debate.ledger.standing().filter(|concern| !concern.fixes().is_empty())) {
            let meaning = "The concerns whose earlier changes this one takes the place of. Empty if it adds to them.";
            change.push(("replaces", Field::List(List::of(id).or_missing().described(meaning.into()))));
        }
        vec![("changes", Field::list(Field::object(change))), points::evidence(), points::question()]
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        points::speak(debate, turn, reply)
    }

    fn is_idle(&self, debate: &Debate, turn: &Turn) -> bool {
        let is_opening = *self == Self::Case && turn.round == 1;
        !is_opening && !debate.ledger.concerns.iter().any(Concern::awaits_answer)
    }
}
