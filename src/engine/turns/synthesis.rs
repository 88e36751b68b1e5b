//! The moderator ends a pressure test or a red team: last rulings, the refined proposal and next steps.

use serde::Deserialize;

use super::{Purpose, TurnRules, points};
use crate::engine::concern::{Concern, ConcernId, Status};
use crate::engine::conclusion::{DiscountRecord, Synthesis, discounted_field, discounts};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::rulings::Ruling;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SynthesisTurn;

#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    rulings: Vec<Ruling>,
    #[serde(default)]
    priority: Vec<ConcernId>,
    #[serde(default)]
    discounted: Vec<DiscountRecord>,
    refined_proposal: Prose,
    instead: Option<Line>,
    strengths: Vec<Line>,
    next_steps: Vec<Line>,
}

impl TurnRules for SynthesisTurn {
    fn role(&self) -> Role {
        Role::Moderator
    }

    fn purpose(&self) -> Purpose {
        Purpose::Conclusion
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        template!("synthesis")
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut fields = Fields::from_iter(points::rulings(debate, open_to_ruling(debate)));
        fields.extend(points::concern_id(open_to_ruling(debate)).map(|id| ("priority", Field::list(id))));
        fields.extend(discounted_field(debate));
        fields.extend([
            ("refined_proposal", Field::PROSE),
            ("instead", Field::LINE.optional()),
            ("strengths", Field::filled_list(Field::LINE)),
            ("next_steps", Field::filled_list(Field::LINE)),
        ]);
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let mut effect = Effect::default();
        points::rule(debate, turn, reply, &record.rulings, &mut effect);
        debate.ledger.priority = record.priority;
        debate.conclusion.synthesis =
            Some(Synthesis { refined_proposal: record.refined_proposal, strengths: record.strengths });
        debate.conclusion.instead = record.instead.filter(|instead| !instead.is_empty());
        debate.conclusion.discounts = discounts(debate, &record.discounted);
        debate.conclusion.set_next_steps(record.next_steps);
        Ok(effect)
    }

    fn reports_open_concerns(&self, _: &Debate) -> bool {
        true
    }
}

/// The moderator has the last word, so it can also reopen what the skeptic gave up too easily.
fn open_to_ruling(debate: &Debate) -> impl Iterator<Item = &Concern> {
    debate
        .ledger
        .concerns
        .iter()
        .filter(|concern| concern.stands() || (concern.status() == Status::Resolved && !concern.settled_by_person()))
}
