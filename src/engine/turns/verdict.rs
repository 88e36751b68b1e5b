//! The moderator ends a `versus` or a `panel` with a verdict.

use std::collections::HashMap;

use serde::Deserialize;

use super::judgement::Decision;
use super::{Purpose, TurnRules, points};
use crate::engine::conclusion::{
    Comparison, Confidence, Crux, DiscountRecord, Verdict, Winner, allowed_winners, discounted_field, discounts,
};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::plan::{Format, Side};
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::rulings::Ruling;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::line::Line;

const MAX_POINTS_PER_SIDE: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VerdictTurn;

#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    rulings: Vec<Ruling>,
    /// By the name of each side.
    strongest_cases: HashMap<String, Vec<Line>>,
    cruxes: Vec<Crux>,
    weak_points: Vec<Line>,
    #[serde(default)]
    discounted: Vec<DiscountRecord>,
    conclusion: Line,
    winner: String,
    confidence: Confidence,
    would_flip: Line,
    caveats: Vec<Line>,
}

impl TurnRules for VerdictTurn {
    fn role(&self) -> Role {
        Role::Moderator
    }

    fn purpose(&self) -> Purpose {
        Purpose::Conclusion
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        template!("verdict")
    }

    fn fields(&self, debate: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let plan = &debate.plan;
        let mut crux = vec![("crux", Field::LINE), ("settled_by", Field::LINE)];
        if plan.format == Format::Panel {
            crux.insert(1, ("reconcilable", Field::Boolean));
        }
        let lines = || Field::filled_list(Field::LINE);
        let mut fields = Fields::from_iter(points::rulings(debate, debate.ledger.standing()));
        fields.extend([
            ("strongest_cases", Field::object(plan.sides.iter().map(|side| (&side.name, lines())))),
            ("cruxes", Field::filled_list(Field::object(crux))),
            ("weak_points", lines()),
        ]);
        fields.extend(discounted_field(debate));
        fields.extend([
            ("conclusion", Field::LINE),
            ("winner", Field::one_of(allowed_winners(debate).iter().map(|winner| winner.name(plan)))),
            ("confidence", Field::one_of(["low", "medium", "high"])),
            ("would_flip", Field::LINE),
            ("caveats", lines()),
        ]);
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let mut effect = Effect::default();
        points::rule(debate, turn, reply, &record.rulings, &mut effect);
        conclude(debate, record);
        Ok(effect)
    }
}

fn conclude(debate: &mut Debate, mut record: Record) {
    let winner = allowed_winners(debate).into_iter().find(|winner| winner.name(&debate.plan) == record.winner);
    let case = |side: &Side| {
        let mut points = record.strongest_cases.remove(side.name.as_str()).unwrap_or_default();
        points.truncate(MAX_POINTS_PER_SIDE);
        points
    };
    debate.conclusion.comparison = Some(Comparison {
        strongest_cases: debate.plan.sides.iter().map(case).collect(),
        cruxes: record.cruxes,
        weak_points: record.weak_points,
        caveats: record.caveats,
    });
    debate.conclusion.discounts = discounts(debate, &record.discounted);
    debate.verdict = Some(Verdict {
        winner: winner.unwrap_or(Winner::Draw),
        confidence: record.confidence,
        balanced: matches!(Decision::of(&debate.progress.picks), Some(Decision::Flipped)),
        conclusion: record.conclusion,
        would_flip: record.would_flip,
    });
}
