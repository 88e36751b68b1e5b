//! The judge scores the debate on a rubric. Sides are shown to it under letters, once in each order.

use serde::Deserialize;

use super::{Purpose, TurnRules};
use crate::engine::conclusion::{Judgement, Winner};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::plan::Plan;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::engine::turn::View;
use crate::text::line::{Line, joined};

/// The orders in which the judge reads the sides.
pub const ORDERS: [&str; 2] = ["First order", "Order reversed"];

/// Each criterion, with its meaning.
type Rubric = [(&'static str, &'static str); 4];

const SIDES_RUBRIC: Rubric = [
    ("evidence", "claims rest on quotes that were found and that bear on them"),
    ("reasoning", "the conclusion follows, in this situation"),
    ("rebuttal", "the other side's best point is met"),
    ("candour", "costs and unknowns are owned"),
];

const PROPOSAL_RUBRIC: Rubric = [
    ("fit", "it solves the stated problem"),
    ("evidence", "its assumptions held when checked"),
    ("feasibility", "it can be built and run as described"),
    ("risk", "what can go wrong is bounded and can be undone"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JudgementTurn;

#[derive(Deserialize)]
struct Record {
    rationale: Line,
    /// By the letter of each side, or under "proposal"; then by criterion.
    scores: serde_json::Value,
    winner: Option<String>,
}

impl TurnRules for JudgementTurn {
    fn role(&self) -> Role {
        Role::Judge
    }

    fn purpose(&self) -> Purpose {
        Purpose::Assessment
    }

    fn instructions(&self, debate: &Debate, _: &Turn) -> String {
        format!("{}\n\n{}", template!("judgement"), rubric_text(&debate.plan))
    }

    fn fields(&self, debate: &Debate, turn: &Turn, _: &[&str]) -> Fields {
        let card = Field::object(rubric(&debate.plan).iter().map(|(criterion, _)| (criterion, Field::Score)));
        let scored = scored(&turn.view);
        let mut fields =
            vec![("rationale", Field::LINE), ("scores", Field::object(scored.iter().map(|name| (name, card.clone()))))];
        if scored.len() > 1 {
            fields.push(("winner", Field::one_of(scored.iter().map(String::as_str).chain(["draw"]))));
        }
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        add_judgement(debate, &turn.view, reply.reply.record()?);
        Ok(Effect::default())
    }
}

pub fn rubric(plan: &Plan) -> &'static Rubric {
    if plan.format.has_sides() { &SIDES_RUBRIC } else { &PROPOSAL_RUBRIC }
}

pub fn rubric_text(plan: &Plan) -> String {
    let criteria = rubric(plan).iter().map(|(name, meaning)| format!("{name} ({meaning})"));
    format!("Rubric, from 1 (poor) to 5 (strong): {}.", joined(criteria))
}

/// The letter under which the judge sees the side in this place.
pub fn letter(place: usize) -> String {
    ('A'..='Z').nth(place).unwrap_or('Z').to_string()
}

/// For a reader, what the judge scored when it read in one of the [`ORDERS`]: "A: For", "B: Against".
pub fn scored_names(plan: &Plan, order: usize) -> Vec<Line> {
    if !plan.format.has_sides() {
        return vec![Line::new("Proposal")];
    }
    let mut sides: Vec<_> = plan.sides.iter().collect();
    if order > 0 {
        sides.reverse();
    }
    sides.iter().enumerate().map(|(place, side)| Line::new(&format!("{}: {}", letter(place), side.name))).collect()
}

/// The keys of what the judge scores in its record.
fn scored(view: &View) -> Vec<String> {
    match view {
        View::Anonymous(order) => (0..order.len()).map(letter).collect(),
        _ => vec!["proposal".into()],
    }
}

/// What the judge decided, once it has ruled in both orders.
pub enum Decision {
    Agreed(Winner),
    /// The ruling changed with the order, so it shows the judge's bias and not a winner.
    Flipped,
}

impl Decision {
    /// `picks` has the winner of each order so far.
    pub fn of(picks: &[Winner]) -> Option<Self> {
        match *picks {
            [first, second] if first == second => Some(Decision::Agreed(first)),
            [_, _] => Some(Decision::Flipped),
            _ => None,
        }
    }

    pub fn describe(&self, plan: &Plan) -> Line {
        match self {
            Decision::Agreed(winner) => Line::new(&format!("{}, in both orders.", winner.label(plan))),
            Decision::Flipped => Line::new("balanced. The ruling flipped with the order, so it is no win."),
        }
    }
}

fn add_judgement(debate: &mut Debate, view: &View, record: Record) {
    let scored = scored(view);
    let score =
        |key: &str, criterion: &str| record.scores[key][criterion].as_u64().and_then(|score| score.try_into().ok());
    let scores_of =
        |key: &String| rubric(&debate.plan).iter().map(|(criterion, _)| score(key, criterion).unwrap_or(0)).collect();
    let scores = scored.iter().map(scores_of).collect();
    let winner = match view {
        View::Anonymous(order) => {
            let place = scored.iter().position(|letter| Some(letter) == record.winner.as_ref());
            Some(place.and_then(|place| order.get(place)).map_or(Winner::Draw, |side| Winner::Side(*side)))
        }
        _ => None,
    };
    // The first ruling of a run replaces those from before the rounds were added.
    if debate.progress.picks.is_empty() {
        debate.conclusion.judgements.clear();
    }
    debate.progress.picks.extend(winner);
    debate.conclusion.judgements.push(Judgement { winner, rationale: record.rationale, scores });
}

/// The judge's rulings, for the moderator's prompt.
pub fn rulings_for_prompt(debate: &Debate) -> String {
    let plan = &debate.plan;
    let mut lines = Vec::new();
    for ((order, label), judgement) in ORDERS.iter().enumerate().zip(&debate.conclusion.judgements) {
        lines.push(match judgement.winner {
            Some(winner) => format!("{label}: {}. {}", winner.label(plan), judgement.rationale),
            None => judgement.rationale.to_string(),
        });
        for (name, scores) in scored_names(plan, order).iter().zip(&judgement.scores) {
            let scores = rubric(plan).iter().zip(scores).map(|((criterion, _), score)| format!("{criterion} {score}"));
            lines.push(format!("Scores out of 5 for {name}: {}", joined(scores)));
        }
    }
    lines.extend(Decision::of(&debate.progress.picks).map(|decision| format!("Result: {}", decision.describe(plan))));
    lines.join("\n")
}
