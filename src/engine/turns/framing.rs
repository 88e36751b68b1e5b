//! The moderator states what is to be debated, and picks sides and specialists.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Purpose, TurnRules, points};
use crate::engine::debate::Debate;
use crate::engine::debate::FramingState;
use crate::engine::effect::Effect;
use crate::engine::plan::{FRAMED_SPECIALISTS, Format, PANEL_SIDES, Plan, Reviewer, Side};
use crate::engine::reply::{BadReply, CheckedReply, Reply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields, List, TextKind};
use crate::engine::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FramingTurn {
    /// Whether it may ask the user which of two readings of the topic is meant.
    pub may_ask: bool,
}

#[derive(Deserialize)]
struct Record {
    title: Line,
    summary: Prose,
    sides: Option<Vec<Side>>,
    #[serde(default)]
    specialists: Vec<String>,
    question: Option<Line>,
}

impl TurnRules for FramingTurn {
    fn role(&self) -> Role {
        Role::Moderator
    }

    fn purpose(&self) -> Purpose {
        Purpose::Framing
    }

    fn instructions(&self, debate: &Debate, _: &Turn) -> String {
        if debate.plan.format.has_sides() { template!("framing-sides") } else { template!("framing") }
    }

    fn fields(&self, debate: &Debate, _: &Turn, roster: &[&str]) -> Fields {
        let mut fields = vec![("title", Field::TITLE), ("summary", Field::PROSE)];
        if debate.plan.format == Format::Panel && debate.plan.sides.is_empty() {
            let side = Field::object([("name", Field::Text(TextKind::Name)), ("stance", Field::LINE)]);
            fields.push(("sides", Field::List(List::of(side).for_small_models(3, 4))));
        }
        if debate.plan.specialists.is_none() && !roster.is_empty() {
            let name = Field::Specialist(roster.iter().map(|name| name.to_string()).collect());
            fields
                .push(("specialists", Field::List(List::of(name).described(format!("At most {FRAMED_SPECIALISTS}")))));
        }
        if self.may_ask {
            fields.push(points::question());
        }
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        debate.title = record.title;
        debate.proposal = record.summary;
        if let Some(text) = record.question {
            points::ask(debate, turn, text);
            debate.progress.framing = FramingState::Asked;
        } else {
            add_sides(&mut debate.plan, record.sides.unwrap_or_default());
            debate.plan.specialists.get_or_insert_with(|| reviewers(record.specialists));
            debate.progress.framing = FramingState::Unconfirmed;
        }
        Ok(Effect::default())
    }

    fn check(&self, reply: &Reply) -> Result<(), BadReply> {
        let record: Record = reply.record()?;
        if record.question.is_none() && record.sides.is_some_and(|sides| !PANEL_SIDES.contains(&sides.len())) {
            return Err(BadReply(format!(
                "`record.sides` must list {} to {} sides",
                PANEL_SIDES.start(),
                PANEL_SIDES.end()
            )));
        }
        Ok(())
    }

    fn sees_framing(&self) -> bool {
        false
    }
}

/// A side whose name is taken gets its number added.
fn add_sides(plan: &mut Plan, sides: Vec<Side>) {
    for mut side in sides {
        if plan.sides.iter().any(|known| known.name.as_str().eq_ignore_ascii_case(side.name.as_str())) {
            side.name = Line::new(&format!("{} {}", side.name, plan.sides.len() + 1));
        }
        plan.sides.push(side);
    }
}

fn reviewers(names: Vec<String>) -> Vec<Reviewer> {
    let mut picked = HashSet::new();
    let reviewers = names.iter().map(|name| Reviewer::described(name, 1).unwrap_or_else(|| Reviewer::named(name, 1)));
    reviewers.filter(|reviewer| picked.insert(reviewer.name.to_lowercase())).take(FRAMED_SPECIALISTS).collect()
}
