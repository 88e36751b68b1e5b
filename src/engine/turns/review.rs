//! `debate review`: one reviewer summarises the proposal and ranks its concerns.

use serde::{Deserialize, Serialize};

use super::{Purpose, TurnRules, points};
use crate::engine::concern::Phase;
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::ledger::NewConcern;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReviewTurn;

#[derive(Deserialize)]
struct Record {
    title: Line,
    summary: Prose,
    /// The worst first.
    concerns: Vec<NewConcern>,
}

impl TurnRules for ReviewTurn {
    fn role(&self) -> Role {
        Role::Skeptic
    }

    fn purpose(&self) -> Purpose {
        Purpose::OneOff
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        template!("review")
    }

    fn fields(&self, _: &Debate, _: &Turn, _: &[&str]) -> Fields {
        vec![("title", Field::TITLE), ("summary", Field::PROSE), points::concerns()]
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let mut effect = Effect::default();
        debate.title = record.title;
        debate.proposal = record.summary;
        debate.ledger.priority = points::raise(debate, turn, reply, record.concerns, &mut effect);
        // A review is a finished debate with no rounds. Its framing stays due, for the first rounds that are added.
        debate.plan.rounds = 0;
        debate.plan.auto = false;
        debate.progress.concluded = true;
        Ok(effect)
    }

    fn phase(&self) -> Phase {
        Phase::Review
    }

    fn sees_framing(&self) -> bool {
        false
    }

    fn reports_open_concerns(&self, _: &Debate) -> bool {
        true
    }
}
