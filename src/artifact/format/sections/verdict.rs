//! The sections that end a `versus` or a `panel`, from Resolution to Caveats.

use super::lists::{bullets, labelled, lines_or_none, numbered, or_none, paragraphs, read_line, read_lines};
use super::synthesis::discounts;
use crate::artifact::format::layout::Layout;
use crate::artifact::format::section::Section;
use crate::artifact::markdown::block::{Block, Shape};
use crate::engine::conclusion::{Comparison, Crux};
use crate::engine::debate::Debate;
use crate::text::line::{Line, capitalised};

const RECONCILABLE: &str = "Can be reconciled";
const CONFLICT: &str = "Conflict";

pub fn resolution(debate: &Debate) -> Option<String> {
    debate.verdict.as_ref()?;
    let stances = debate.plan.sides.iter().filter(|side| !side.stance.is_empty());
    let stances = stances.map(|side| format!("**{}**: {}", side.name.markdown(), side.stance.markdown()));
    Some(paragraphs([debate.title.markdown(), bullets(stances)]))
}

pub fn strongest_cases(debate: &Debate) -> Option<String> {
    let cases = debate.plan.sides.iter().zip(&debate.conclusion.comparison.as_ref()?.strongest_cases);
    Some(paragraphs(cases.map(|(side, points)| labelled(&side.name.markdown(), &lines_or_none(points)))))
}

pub fn cruxes(debate: &Debate) -> Option<String> {
    let item = |crux: &Crux| match crux.reconcilable {
        Some(true) => format!("**{RECONCILABLE}**: {}", crux.crux.markdown()),
        Some(false) => format!("**{CONFLICT}**: {}", crux.crux.markdown()),
        None => crux.crux.markdown(),
    };
    Some(or_none(numbered(debate.conclusion.comparison.as_ref()?.cruxes.iter().map(item))))
}

pub fn concessions(debate: &Debate) -> Option<String> {
    Some(lines_or_none(&debate.conclusion.comparison.as_ref()?.weak_points))
}

pub fn would_resolve(debate: &Debate) -> Option<String> {
    let cruxes = &debate.conclusion.comparison.as_ref()?.cruxes;
    Some(or_none(numbered(cruxes.iter().map(|crux| crux.settled_by.markdown()))))
}

pub fn ruling(debate: &Debate) -> Option<String> {
    let verdict = debate.verdict.as_ref()?;
    let winner = capitalised(&verdict.winner.label(&debate.plan).markdown());
    Some(paragraphs([
        format!("**{winner}** ({}). {}", verdict.qualifier(), verdict.conclusion.markdown()),
        format!("**What would flip it**: {}", verdict.would_flip.markdown()),
        discounts(&debate.conclusion),
    ]))
}

pub fn caveats(debate: &Debate) -> Option<String> {
    Some(lines_or_none(&debate.conclusion.comparison.as_ref()?.caveats))
}

pub fn read(layout: &Layout) -> Comparison {
    let mut settled_by = read_lines(layout.blocks(Section::WouldResolve)).into_iter();
    let crux = |item: &Block| {
        let reconcilable =
            item.label().filter(|label| [RECONCILABLE, CONFLICT].contains(label)).map(|label| label == RECONCILABLE);
        let crux = if reconcilable.is_some() { Line::new(&item.value()) } else { read_line(item) };
        Crux { crux, reconcilable, settled_by: settled_by.next().unwrap_or_default() }
    };
    Comparison {
        strongest_cases: by_side(layout.blocks(Section::StrongestCases)).map(read_lines).collect(),
        cruxes: layout.blocks(Section::Cruxes).iter().filter(|block| block.shape == Shape::Item).map(crux).collect(),
        weak_points: read_lines(layout.blocks(Section::Concessions)),
        caveats: read_lines(layout.blocks(Section::Caveats)),
    }
}

/// The blocks of Strongest Case per Side, cut before each side's name.
pub fn by_side(blocks: &[Block]) -> impl Iterator<Item = &[Block]> {
    blocks.chunk_by(|_, next| next.shape != Shape::Paragraph || next.label().is_none())
}
