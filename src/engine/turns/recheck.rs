//! The moderator rules on the standing concerns again, after the author has revised the proposal.

use serde::{Deserialize, Serialize};

use super::{Purpose, TurnRules, points};
use crate::engine::concern::Phase;
use crate::engine::debate::Debate;
use crate::engine::debate::Revision;
use crate::engine::effect::Effect;
use crate::engine::ledger::NewConcern;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::rulings::Ruling;
use crate::engine::schema::{Field, Fields, List};
use crate::engine::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecheckTurn {
    /// Whether the proposal differs from the text that was last debated or rechecked.
    pub proposal_changed: bool,
}

/// The title and summary are asked for only if the proposal has changed.
#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    rulings: Vec<Ruling>,
    concerns: Vec<NewConcern>,
    title: Option<Line>,
    summary: Option<Prose>,
    #[serde(default)]
    next_steps: Vec<Line>,
}

impl TurnRules for RecheckTurn {
    fn role(&self) -> Role {
        Role::Moderator
    }

    fn purpose(&self) -> Purpose {
        Purpose::OneOff
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        let situation =
            if self.proposal_changed { template!("recheck-revised") } else { template!("recheck-unchanged") };
        format!("{situation}\n\n{}", template!("recheck"))
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let mut fields = Fields::new();
        if let Some(mut ruling) = points::ruling_fields(debate, debate.ledger.standing()) {
            if self.proposal_changed {
                ruling.push(("fix", Field::LINE.optional()));
            }
            fields.push(("rulings", Field::list(Field::object(ruling))));
        }
        fields.push(points::concerns());
        if self.proposal_changed {
            fields.extend([("title", Field::TITLE), ("summary", Field::PROSE)]);
        }
        fields.push(("next_steps", Field::List(List::of(Field::LINE).or_missing().for_small_models(1, 2))));
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let mut effect = Effect::default();
        points::rule(debate, turn, reply, &record.rulings, &mut effect);
        points::raise(debate, turn, reply, record.concerns, &mut effect);
        if let (Some(title), Some(summary)) = (record.title, record.summary) {
            let original_title = std::mem::replace(&mut debate.title, title);
            let original_summary = std::mem::replace(&mut debate.proposal, summary);
            debate.revision.get_or_insert(Revision { original_title, original_summary });
        }
        debate.conclusion.set_next_steps(record.next_steps);
        Ok(effect)
    }

    fn phase(&self) -> Phase {
        Phase::Recheck
    }

    /// The summary of an older text would mislead.
    fn sees_framing(&self) -> bool {
        false
    }

    fn reports_open_concerns(&self, _: &Debate) -> bool {
        true
    }
}
