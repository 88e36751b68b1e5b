//! The moderator ends a `versus` or a `panel` with a verdict.

use std::collections::HashMap;

use serde::Deserialize;

use super::judgement::{self, Decision};
use super::{Purpose, TurnRules, points};
use crate::engine::conclusion::{
    Confidence, Discount, Part, Verdict, Winner, allowed_winners, bullets, discounted_field, discounts, numbered,
    or_none, titled,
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
use crate::text::prose::Prose;

const MAX_CASE_BULLETS: usize = 4;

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
    discounted: Vec<Discount>,
    conclusion: Line,
    winner: String,
    confidence: Confidence,
    would_flip: Line,
    caveats: Vec<Line>,
}

/// A disagreement on which the choice turns.
#[derive(Deserialize)]
struct Crux {
    crux: Line,
    reconcilable: Option<bool>,
    settled_by: Line,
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
        write_verdict(debate, record);
        Ok(effect)
    }
}

fn write_verdict(debate: &mut Debate, record: Record) {
    let plan = &debate.plan;
    let winner = allowed_winners(debate).into_iter().find(|winner| winner.name(plan) == record.winner);
    let verdict = Verdict {
        winner: winner.unwrap_or(Winner::Draw),
        confidence: record.confidence,
        balanced: matches!(judgement::decision(debate), Some(Decision::Flipped)),
        conclusion: record.conclusion,
        would_flip: record.would_flip,
    };
    let case = |side: &Side| {
        let points = record.strongest_cases.get(side.name.as_str()).map_or(&[][..], Vec::as_slice);
        titled(&side.name.markdown(), or_none(bullets(&points[..points.len().min(MAX_CASE_BULLETS)])))
    };
    let cruxes = record.cruxes.iter().map(|crux| match crux.reconcilable {
        Some(true) => format!("**Can be reconciled**: {}", crux.crux.markdown()),
        Some(false) => format!("**Conflict**: {}", crux.crux.markdown()),
        None => crux.crux.markdown(),
    });
    let stances = plan.sides.iter().filter(|side| !side.stance.is_empty());
    let stances = stances.map(|side| format!("**{}**: {}", side.name.markdown(), side.stance.markdown()));
    let ruling = Prose::trusted(&format!(
        "**{}** ({}). {}\n\n**What would flip it**: {}",
        crate::text::line::capitalised(&verdict.winner.label(plan).markdown()),
        verdict.qualifier(),
        verdict.conclusion.markdown(),
        verdict.would_flip.markdown()
    ));
    let parts = [
        (Part::Resolution, Prose::trusted(&debate.title.markdown()).then(Prose::list(stances))),
        (Part::StrongestCases, plan.sides.iter().map(case).fold(Prose::default(), Prose::then)),
        (Part::Cruxes, numbered(cruxes)),
        (Part::Concessions, or_none(bullets(&record.weak_points))),
        (Part::WouldResolve, numbered(record.cruxes.iter().map(|crux| crux.settled_by.markdown()))),
        (Part::Verdict, ruling.then(titled("Discounted", discounts(debate, &record.discounted)))),
        (Part::Caveats, or_none(bullets(&record.caveats))),
    ];
    debate.parts.extend(parts);
    debate.verdict = Some(verdict);
}
