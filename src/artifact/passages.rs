//! The artifact's running text, for a presenter: what the neutral turns wrote, and everything that people added.

use serde::Serialize;

use super::Document;
use super::edits::hand_edits::edited;
use super::format::layout::Placed;
use super::format::section::Section;
use super::format::sections::{synthesis, verdict};
use super::markdown::block::Block;
use super::markdown::pieces::joined_source;
use crate::text::line::Line;

#[derive(Debug, Serialize)]
pub struct Passage {
    id: String,
    title: Line,
    /// Markdown. Several stand side by side.
    columns: Vec<String>,
}

/// All texts are Markdown, with people's edits in place.
#[derive(Debug, Default, Serialize)]
pub struct Passages {
    refined_proposal: String,
    /// Next Steps, and then the rest of the synthesis or verdict.
    conclusion: Vec<Passage>,
    notes: Vec<Passage>,
    run: String,
}

impl Passages {
    pub fn of(document: &Document) -> Self {
        let Document { text, layout, .. } = document;
        let mut passages = Self {
            refined_proposal: synthesis::without_list_of_fixes(document),
            run: joined_source(text, layout.blocks(Section::Run)),
            ..Self::default()
        };
        let our_summary = document.summary().filter(|_| document.edited_summary().is_none());
        let foreword = joined_source(text, layout.preamble.iter().filter(|block| !block.is_among(our_summary)));
        passages.notes.extend(Passage::new("foreword".into(), "Written under the title", vec![foreword]));
        for (index, placed) in layout.sections.iter().enumerate() {
            let title = placed.section.map_or(placed.heading.text.as_str(), |section| section.title());
            let id =
                placed.section.map_or(format!("added-{index}"), |_| title.to_lowercase().replace([' ', '\''], "-"));
            let Some(passage) = Passage::new(format!("text-{id}"), title, columns(document, placed)) else { continue };
            match placed.section {
                Some(Section::NextSteps) => passages.conclusion.insert(0, passage),
                Some(section) if section.is_conclusion() => passages.conclusion.push(passage),
                _ => passages.notes.push(passage),
            }
        }
        passages
    }
}

impl Passage {
    fn new(id: String, title: &str, columns: Vec<String>) -> Option<Self> {
        columns.iter().any(|text| !text.is_empty()).then(|| Self { id, title: Line::new(title), columns })
    }
}

/// What a presenter cannot get of this section from the debate itself.
fn columns(document: &Document, placed: &Placed) -> Vec<String> {
    use Section::*;
    let Document { text, hashes, .. } = document;
    match placed.section {
        Some(Proposal | RefinedProposal | Inputs | Run) => Vec::new(),
        Some(StrongestCases) => verdict::by_side(&placed.blocks).map(|side| joined_source(text, side)).collect(),
        Some(section @ (ResolvedWeaknesses | OpenQuestions | Implementation | FactCheck | Resolution)) => {
            let edits = edited(text, &placed.blocks, section.id(), hashes);
            let is_peoples = |block: &&Block| block.ticked == Some(true) || block.is_among(edits.iter().copied());
            vec![joined_source(text, placed.blocks.iter().filter(is_peoples))]
        }
        Some(Debate | Questions | Concerns) => vec![joined_source(text, placed.before_entries())],
        Some(
            KeyStrengths | Cruxes | Concessions | WouldResolve | Verdict | Caveats | NextSteps | CallersRuling | Judge
            | AuthorsNotes,
        )
        | None => vec![joined_source(text, &placed.blocks)],
    }
}
