//! The Debate section: rounds of speeches, which are only ever added to.

use std::collections::HashSet;

use super::lists::paragraphs;
use crate::artifact::Document;
use crate::artifact::format::evidence;
use crate::artifact::format::fold::Fold;
use crate::artifact::format::layout::{Entry, Layout, Placed, round_number};
use crate::artifact::format::section::Section;
use crate::artifact::format::speakers::Speakers;
use crate::artifact::links::Links;
use crate::artifact::markdown::block::{Block, Shape};
use crate::artifact::markdown::pieces::{Pieces, bullet, joined_source};
use crate::artifact::markdown::splice::Splices;
use crate::artifact::problem::Problems;
use crate::engine::debate::{Debate, Speech};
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

/// The section's whole body, once it holds `debate`. Each round is in a fold.
pub fn markdown(document: &Document, debate: &Debate, links: &Links) -> String {
    let Document { text, layout, .. } = document;
    let written =
        |entry: Entry<'_>| (round_number(&entry.heading.text).unwrap_or_default(), round_source(document, &entry));
    let mut rounds: Vec<(u32, String)> = layout.entries(Section::Debate).map(written).collect();
    for speech in debate.speeches.get(document.debate.speeches.len()..).unwrap_or_default() {
        let speech_text = speech_markdown(speech, links);
        match rounds.last_mut() {
            Some((number, round)) if *number == speech.round => round.extend(["\n\n", &speech_text]),
            _ => {
                let heading = layout.entry_style(text, Section::Debate).write(&format!("Round {}", speech.round));
                rounds.push((speech.round, paragraphs([heading, speech_text])));
            }
        }
    }
    let foreword = joined_source(text, layout.get(Section::Debate).map_or(&[][..], Placed::before_entries));
    paragraphs([foreword].into_iter().chain(rounds.iter().map(|(number, round)| Fold::Round(*number).around(round))))
}

/// A round as it stands in the file. In a file of version 1, its quotes become code spans.
fn round_source(document: &Document, entry: &Entry<'_>) -> String {
    let text = document.text();
    let blocks = || std::iter::once(entry.heading).chain(entry.blocks);
    let mut pieces = Pieces::of(text, blocks(), |_| ());
    for (piece, record) in
        pieces.iter_mut().zip(blocks()).filter(|(_, block)| document.needs_migration() && is_record(block))
    {
        let mut splices = Splices::default();
        for item in &record.children {
            if let Some(field) = evidence::migrated(item) {
                let start = item.range.start + bullet(item.source(text)).len();
                splices.replace(start - record.range.start..item.range.end - record.range.start, field);
            }
        }
        piece.text = splices.apply(&piece.text);
    }
    pieces.markdown()
}

/// The speaker's words, and then a quote with what the turn recorded.
fn speech_markdown(speech: &Speech, links: &Links) -> String {
    let mut recorded = Vec::new();
    if !speech.effect.is_empty() {
        recorded.push(format!("> - **Ledger**: {}", speech.effect.markdown()));
    }
    recorded.extend(speech.changes.iter().map(|change| format!("> - **Change**: {}", change.markdown())));
    recorded.extend(speech.evidence.iter().map(|quote| format!("> - {}", evidence::field(quote, links))));
    paragraphs([speech.prose.labelled(&Line::new(&speech.speaker.to_string()).markdown()), recorded.join("\n")])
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
