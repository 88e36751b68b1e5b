//! The Debate section: rounds of speeches, which are only ever added to.

use std::collections::HashSet;

use super::block::{Block, Shape};
use super::evidence::{self, Links};
use super::heading::HeadingStyle;
use super::layout::{Layout, round_number};
use super::problem::Problems;
use super::section::Section;
use super::speakers::Speakers;
use crate::engine::debate::Speech;
use crate::engine::plan::MAX_ROUNDS;
use crate::text::line::Line;
use crate::text::prose::Prose;

/// The speaker of text that a person put in a round under no name.
const UNNAMED: &str = "Note";

pub fn read(text: &str, layout: &Layout, speakers: &Speakers, problems: &mut Problems<'_>) -> Vec<Speech> {
    let mut speeches = Vec::new();
    let (mut rounds, mut last) = (HashSet::new(), 0);
    for entry in layout.entries(Section::Debate) {
        let round = round_number(&entry.heading.text).unwrap_or_default();
        if !rounds.insert(round) {
            let hint = "Keep one of the two. After a merge, take the whole artifact from one branch.";
            problems.at(entry.heading.range.start, format!("round {round} appears twice"), hint);
        } else if round > MAX_ROUNDS {
            problems.at(
                entry.heading.range.start,
                format!("a debate has at most {MAX_ROUNDS} rounds"),
                "Renumber the round.",
            );
        }
        if round < std::mem::replace(&mut last, round) {
            problems.at(
                entry.heading.range.start,
                format!("round {round} is out of order"),
                "Put the rounds in order.",
            );
        }
        let turns = entry.blocks.chunk_by(|_, next| speaker(next).is_none());
        speeches.extend(turns.map(|blocks| speech(text, round, blocks, speakers)));
    }
    speeches
}

/// The Markdown for new speeches, with a heading before the first of each round after `last_round`.
pub fn markdown(speeches: &[Speech], mut last_round: Option<u32>, style: HeadingStyle, links: &Links) -> String {
    let mut blocks = Vec::new();
    for speech in speeches {
        if last_round.replace(speech.round) != Some(speech.round) {
            blocks.push(style.write(&format!("Round {}", speech.round)));
        }
        blocks.push(speech.prose.labelled(&Line::new(&speech.speaker.to_string()).markdown()));
        let effect = (!speech.effect.is_empty()).then(|| format!("- **Ledger**: {}", speech.effect.markdown()));
        let changes = speech.changes.iter().map(|change| format!("- **Change**: {}", change.markdown()));
        let evidence = speech.evidence.iter().map(|evidence| evidence::item(evidence, links));
        let recorded: Vec<String> =
            effect.into_iter().chain(changes).chain(evidence).map(|item| format!("> {item}")).collect();
        blocks.extend((!recorded.is_empty()).then(|| recorded.join("\n")));
    }
    blocks.join("\n\n")
}

fn speaker(block: &Block) -> Option<&str> {
    block.label().filter(|_| block.shape == Shape::Paragraph)
}

fn speech(text: &str, round: u32, blocks: &[Block], speakers: &Speakers) -> Speech {
    let name = blocks.first().and_then(speaker);
    let mut speech = Speech {
        round,
        speaker: speakers.labelled(name.unwrap_or(UNNAMED)),
        prose: Prose::default(),
        effect: Line::default(),
        changes: Vec::new(),
        evidence: Vec::new(),
    };
    let spoken = match blocks {
        [spoken @ .., last] if !spoken.is_empty() && is_record(last) => {
            last.children.iter().for_each(|item| record(&mut speech, item));
            spoken
        }
        _ => blocks,
    };
    if let (Some(first), Some(last)) = (spoken.first(), spoken.last()) {
        let start = if name.is_some() { first.after_label(text) } else { first.range.start };
        speech.prose = Prose::trusted(&text[start..last.range.end]);
    }
    speech
}

/// A quote that holds only the program's bold labels. A speaker's prose has no bold.
fn is_record(block: &Block) -> bool {
    let ours = |item: &Block| match item.label() {
        Some("Evidence") => evidence::read(item).is_some(),
        label => matches!(label, Some("Ledger" | "Change")),
    };
    block.shape == Shape::Quote
        && block.text.is_empty()
        && !block.children.is_empty()
        && block.children.iter().all(ours)
}

fn record(speech: &mut Speech, item: &Block) {
    match item.label() {
        Some("Ledger") => speech.effect = Line::new(&item.value()),
        Some("Change") => speech.changes.push(Line::new(&item.value())),
        _ => speech.evidence.extend(evidence::read(item)),
    }
}
