//! The judge scores the debate on a rubric. Sides are shown to it under letters, once in each order.

use serde::Deserialize;

use super::{Purpose, TurnRules};
use crate::engine::conclusion::{Part, Winner};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::engine::turn::View;
use crate::text::line::{Line, capitalised, joined};
use crate::text::prose::Prose;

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

    fn instructions(&self, _: &Debate, turn: &Turn) -> String {
        format!("{}\n\n{}", template!("judgement"), rubric_text(&turn.view))
    }

    fn fields(&self, _: &Debate, turn: &Turn, _: &[&str]) -> Fields {
        let card = Field::object(rubric(&turn.view).iter().map(|(criterion, _)| (criterion, Field::Score)));
        let scored = scored(&turn.view);
        let mut fields =
            vec![("rationale", Field::LINE), ("scores", Field::object(scored.iter().map(|name| (name, card.clone()))))];
        if scored.len() > 1 {
            fields.push(("winner", Field::one_of(scored.iter().map(String::as_str).chain(["draw"]))));
        }
        fields
    }

    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        write_judgement(debate, &turn.view, &reply.reply.record()?);
        Ok(Effect::default())
    }
}

fn rubric(view: &View) -> &'static Rubric {
    if matches!(view, View::Anonymous(_)) { &SIDES_RUBRIC } else { &PROPOSAL_RUBRIC }
}

fn rubric_text(view: &View) -> String {
    let criteria = rubric(view).iter().map(|(name, meaning)| format!("{name} ({meaning})"));
    format!("Rubric, from 1 (poor) to 5 (strong): {}.", joined(criteria))
}

/// The letter under which the judge sees the side in this place.
pub fn letter(place: usize) -> String {
    ('A'..='Z').nth(place).unwrap_or('Z').to_string()
}

/// The names of what the judge scores.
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

pub fn decision(debate: &Debate) -> Option<Decision> {
    match debate.progress.picks[..] {
        [first, second] if first == second => Some(Decision::Agreed(first)),
        [_, _] => Some(Decision::Flipped),
        _ => None,
    }
}

fn write_judgement(debate: &mut Debate, view: &View, record: &Record) {
    let opening = Prose::trusted(&rubric_text(view));
    let rationale = Prose::trusted(&record.rationale.markdown());
    let View::Anonymous(order) = view else {
        let table = score_table(view, record, &["Proposal".into()]);
        debate.parts.insert(Part::Judge, opening.then(table).then(rationale));
        return;
    };
    let place = scored(view).iter().position(|letter| Some(letter) == record.winner.as_ref());
    let pick = place.and_then(|place| order.get(place)).map_or(Winner::Draw, |side| Winner::Side(*side));
    let sides = order.iter().filter_map(|index| debate.plan.sides.get(*index)).enumerate();
    let rows: Vec<String> =
        sides.map(|(place, side)| format!("{}: {}", letter(place), side.name.markdown().replace('|', "¦"))).collect();
    let (earlier, label) = match debate.parts.remove(&Part::Judge) {
        Some(first) if !debate.progress.picks.is_empty() => (first, "Order reversed"),
        _ => (opening, "First order"),
    };
    debate.progress.picks.push(pick);
    let ruling =
        Prose::trusted(&format!("**{label}**: {}. {}", pick.label(&debate.plan).markdown(), rationale.as_str()));
    let result = match decision(debate) {
        Some(Decision::Agreed(winner)) => {
            format!("**Result**: {}, in both orders.", winner.label(&debate.plan).markdown())
        }
        Some(Decision::Flipped) => "**Result**: balanced. The ruling flipped with the order, so it is no win.".into(),
        None => String::new(),
    };
    let text = earlier.then(ruling).then(score_table(view, record, &rows)).then(Prose::trusted(&result));
    debate.parts.insert(Part::Judge, text);
}

fn score_table(view: &View, record: &Record, rows: &[String]) -> Prose {
    let row = |first: &str, cell: &dyn Fn(&str) -> String| {
        let cells: Vec<String> = rubric(view).iter().map(|(criterion, _)| cell(criterion)).collect();
        format!("| {first} | {} |", cells.join(" | "))
    };
    let mut lines = vec![row("Scores", &capitalised), row("---", &|_| "---".into())];
    for (key, label) in scored(view).iter().zip(rows) {
        lines.push(row(label, &|criterion| record.scores[key][criterion].to_string()));
    }
    Prose::trusted(&lines.join("\n"))
}
