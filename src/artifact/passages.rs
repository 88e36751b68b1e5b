//! The artifact's running text: what the neutral turns wrote, and everything that people added.

use serde::Serialize;

use crate::artifact::Document;
use crate::artifact::block::{Block, Shape, span};
use crate::artifact::layout::Placed;
use crate::artifact::regenerate::{SUMMARY, strays};
use crate::artifact::section::Section;
use crate::engine::conclusion::Part;
use crate::text::line::Line;

#[derive(Debug, Serialize)]
pub struct Passage {
    id: String,
    title: Line,
    /// Markdown. Several stand side by side.
    columns: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Passages {
    conclusion: Vec<Passage>,
    notes: Vec<Passage>,
}

impl Passages {
    pub fn of(document: &Document) -> Self {
        let mut passages = Self::default();
        let summary = document.summary().map(|block| block.range.start);
        let preamble = &document.layout.preamble;
        let ours = |block: &&Block| {
            Some(block.range.start) == summary
                && strays(&document.text, std::slice::from_ref(block), SUMMARY, &document.hashes).is_empty()
        };
        let foreword = gathered(document, preamble.iter().filter(|block| !ours(block)));
        passages.notes.extend(Passage::new("foreword".into(), "Written under the title", vec![foreword]));
        for (index, placed) in document.layout.sections.iter().enumerate() {
            let title = placed.section.map_or(placed.heading.text.as_str(), |section| section.title());
            let id =
                placed.section.map_or(format!("added-{index}"), |_| title.to_lowercase().replace([' ', '\''], "-"));
            let passage = Passage::new(format!("text-{id}"), title, columns(document, placed));
            match placed.section {
                Some(Section::Part(Part::NextSteps)) => drop(passages.conclusion.splice(..0, passage)),
                Some(section) if section.is_conclusion() => passages.conclusion.extend(passage),
                _ => passages.notes.extend(passage),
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

/// What the page does not show of this section in some other way.
fn columns(document: &Document, placed: &Placed) -> Vec<String> {
    let whole = |blocks: &[Block]| span(&document.text, blocks).to_owned();
    let text = match placed.section {
        Some(Section::Proposal | Section::Part(Part::RefinedProposal) | Section::Inputs | Section::Run) => {
            String::new()
        }
        Some(Section::Part(Part::StrongestCases)) => {
            let names_side = |block: &Block| block.shape == Shape::Paragraph && block.label().is_some();
            return placed.blocks.chunk_by(|_, next| !names_side(next)).map(whole).collect();
        }
        Some(
            section @ (Section::ResolvedWeaknesses
            | Section::OpenQuestions
            | Section::FactCheck
            | Section::Part(Part::Resolution)),
        ) => {
            let edits = strays(&document.text, &placed.blocks, section.title(), &document.hashes);
            let kept =
                |block: &&Block| block.ticked == Some(true) || edits.iter().any(|edit| edit.range == block.range);
            gathered(document, placed.blocks.iter().filter(kept))
        }
        Some(Section::Debate | Section::Questions | Section::Concerns) => {
            let first_entry = placed.entries().next().map_or(usize::MAX, |entry| entry.heading.range.start);
            whole(&placed.blocks[..placed.blocks.partition_point(|block| block.range.start < first_entry)])
        }
        Some(Section::Part(_) | Section::AuthorsNotes) | None => whole(&placed.blocks),
    };
    vec![text]
}

fn gathered<'a>(document: &Document, blocks: impl Iterator<Item = &'a Block>) -> String {
    blocks.map(|block| block.source(&document.text)).collect::<Vec<_>>().join("\n\n")
}
