//! The moderator rules on the standing concerns again, after the author has revised the proposal.

use serde::{Deserialize, Serialize};

use super::{Purpose, TurnRules, points};
use crate::engine::concern::Phase;
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::ledger::{NewConcern, Ruling};
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::Fields;
use crate::engine::turn::Turn;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecheckTurn {
    /// Whether the proposal differs from the text that was last debated or rechecked.
    pub proposal_changed: bool,
}

#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    rulings: Vec<Ruling>,
    concerns: Vec<NewConcern>,
}

impl TurnRules for RecheckTurn {
    fn role(&self) -> Role {
        Role::Moderator
    }

    fn purpose(&self) -> Purpose {
        Purpose::OneOff
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        template!("recheck")
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut fields = Fields::from_iter(points::rulings(debate, debate.ledger.standing()));
        fields.push(points::concerns());
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let mut effect = Effect::default();
        points::rule(debate, turn, reply, &record.rulings, &mut effect);
        points::raise(debate, turn, reply, record.concerns, &mut effect);
        Ok(effect)
    }

    fn phase(&self) -> Phase {
        Phase::Recheck
    }

    /// The summary describes the old text, so it would mislead.
    fn sees_framing(&self) -> bool {
        false
    }

    fn reports_open_concerns(&self, _: &Debate) -> bool {
        true
    }
}
