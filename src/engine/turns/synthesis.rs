//! The moderator ends a pressure test or a red team: last rulings, the refined proposal and next steps.

use serde::Deserialize;

use super::{Purpose, TurnRules, points};
use crate::engine::concern::{Concern, ConcernId, Status};
use crate::engine::conclusion::{Discount, Part, bullets, discounted_field, discounts, or_none, titled};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::rulings::Ruling;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::line::{Line, joined};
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
    discounted: Vec<Discount>,
    refined_proposal: Prose,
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
            ("strengths", Field::filled_list(Field::LINE)),
            ("next_steps", Field::filled_list(Field::LINE)),
        ]);
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let mut effect = Effect::default();
        points::rule(debate, turn, reply, &record.rulings, &mut effect);
        write_synthesis(debate, record);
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

fn write_synthesis(debate: &mut Debate, record: Record) {
    debate.ledger.priority = record.priority;
    let refined = record
        .refined_proposal
        .then(titled("Changes", changes_to_adopt(debate)))
        .then(titled("Discounted", discounts(debate, &record.discounted)));
    let steps = record.next_steps.iter().map(|step| format!("[ ] {}", step.markdown()));
    debate.parts.extend([
        (Part::RefinedProposal, refined),
        (Part::KeyStrengths, or_none(bullets(&record.strengths))),
        (Part::NextSteps, or_none(Prose::list(steps))),
    ]);
}

/// Taken from the ledger, so that every addressed concern has its change in the Refined Proposal.
fn changes_to_adopt(debate: &Debate) -> Prose {
    let mut changes: Vec<(&Line, Vec<ConcernId>)> = Vec::new();
    for concern in debate.ledger.ranked().into_iter().filter(|concern| concern.status() == Status::Addressed) {
        for change in concern.changes() {
            match changes.iter_mut().find(|(known, _)| *known == change) {
                Some((_, ids)) => ids.push(concern.id),
                None => changes.push((change, vec![concern.id])),
            }
        }
    }
    Prose::list(changes.into_iter().map(|(change, ids)| format!("{}: {}", joined(ids), change.markdown())))
}
