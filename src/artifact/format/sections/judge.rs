//! The Judge section, and the Caller's Ruling that an MCP client may add.

use super::lists::{bullets, paragraphs, read_line};
use crate::artifact::format::layout::Layout;
use crate::artifact::format::section::Section;
use crate::artifact::markdown::block::{Block, Shape};
use crate::engine::conclusion::{CallersRuling, Judgement, Winner};
use crate::engine::debate::Debate;
use crate::engine::plan::Plan;
use crate::engine::turns::judgement::{Decision, ORDERS, rubric, rubric_text, scored_names};
use crate::text::line::{Line, capitalised};

const CALLER_RULED: &str = "The caller ruled";

pub fn judgements(debate: &Debate) -> Option<String> {
    let (plan, judgements) = (&debate.plan, &debate.conclusion.judgements);
    judgements.first()?;
    let mut parts = vec![rubric_text(plan)];
    for ((order, label), judgement) in ORDERS.iter().enumerate().zip(judgements) {
        let table = score_table(plan, order, judgement);
        match judgement.winner {
            Some(winner) => {
                parts.extend([format!("**{label}**: {}", ruled(plan, winner, &judgement.rationale)), table])
            }
            None => parts.extend([table, judgement.rationale.markdown()]),
        }
    }
    let winners: Vec<Winner> = judgements.iter().filter_map(|judgement| judgement.winner).collect();
    parts.extend(Decision::of(&winners).map(|decision| format!("**Result**: {}", decision.describe(plan).markdown())));
    Some(paragraphs(parts))
}

fn score_table(plan: &Plan, order: usize, judgement: &Judgement) -> String {
    let row = |first: &str, cells: Vec<String>| format!("| {first} | {} |", cells.join(" | "));
    let criteria = rubric(plan).map(|(criterion, _)| capitalised(criterion));
    let mut rows = vec![row("Scores", criteria.to_vec()), row("---", vec!["---".to_owned(); criteria.len()])];
    for (name, scores) in scored_names(plan, order).iter().zip(&judgement.scores) {
        rows.push(row(&name.table_cell(), scores.iter().map(u8::to_string).collect()));
    }
    rows.join("\n")
}

pub fn callers_ruling(debate: &Debate) -> Option<String> {
    let (plan, ruling) = (&debate.plan, debate.conclusion.callers_ruling.as_ref()?);
    let rounds = ruling.rounds.iter().zip(1..);
    Some(paragraphs([
        format!("**{CALLER_RULED}**: {}", ruled(plan, ruling.winner, &ruling.rationale)),
        bullets(rounds.map(|((winner, why), round)| format!("**Round {round}**: {}", ruled(plan, *winner, why)))),
    ]))
}

/// "con. It costs less."
fn ruled(plan: &Plan, winner: Winner, why: &Line) -> String {
    Line::new(&format!("{}. {why}", winner.label(plan))).markdown()
}

/// Reads what [`ruled`] wrote after a block's label.
fn read_ruled(block: &Block, plan: &Plan) -> Option<(Winner, Line)> {
    let value = block.value();
    let winners = (0..plan.sides.len()).map(Winner::Side).chain([Winner::Draw, Winner::Hybrid, Winner::Sequence]);
    let names = winners.flat_map(|winner| [(winner, winner.label(plan).to_string()), (winner, winner.name(plan))]);
    let matches = names.filter_map(|(winner, name)| Some((winner, value.strip_prefix(&name)?.strip_prefix('.')?)));
    // One side's name may start with another's.
    matches.min_by_key(|(_, why)| why.len()).map(|(winner, why)| (winner, Line::new(why)))
}

pub fn read_judgements(text: &str, layout: &Layout, plan: &Plan) -> Vec<Judgement> {
    let judgement = |pair: &[Block]| {
        let [first, second] = pair else { return None };
        if !plan.format.has_sides() {
            return Some(Judgement {
                winner: None,
                rationale: read_line(second),
                scores: read_scores(text, first, plan)?,
            });
        }
        first.label().filter(|label| ORDERS.contains(label))?;
        let (winner, rationale) = read_ruled(first, plan)?;
        Some(Judgement { winner: Some(winner), rationale, scores: read_scores(text, second, plan).unwrap_or_default() })
    };
    layout.blocks(Section::Judge).windows(2).filter_map(judgement).collect()
}

fn read_scores(text: &str, table: &Block, plan: &Plan) -> Option<Vec<Vec<u8>>> {
    let row = |line: &str| {
        let cells: Vec<&str> = line.trim().trim_end_matches('|').split('|').collect();
        let scores = &cells[cells.len().checked_sub(rubric(plan).len())?..];
        scores.iter().map(|cell| cell.trim().parse().ok()).collect()
    };
    let source = Some(table.source(text)).filter(|source| table.shape == Shape::Other && source.starts_with('|'))?;
    source.lines().skip(2).map(row).collect()
}

pub fn read_callers_ruling(layout: &Layout, plan: &Plan) -> Option<CallersRuling> {
    let blocks = layout.blocks(Section::CallersRuling);
    let (winner, rationale) = read_ruled(blocks.iter().find(|block| block.label() == Some(CALLER_RULED))?, plan)?;
    let rounds = blocks.iter().filter(|block| block.shape == Shape::Item).filter_map(|item| read_ruled(item, plan));
    Some(CallersRuling { winner, rationale, rounds: rounds.collect() })
}
