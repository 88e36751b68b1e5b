//! What the templates get to know about a debate.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Shown;
use super::life::{Step, Timeline};
use super::passages::Passages;
use crate::artifact::block::{blocks, span};
use crate::artifact::derived;
use crate::artifact::overview::{EvidenceView, Overview};
use crate::artifact::section::Section;
use crate::engine::concern::ConcernId;
use crate::engine::conclusion::Part;
use crate::engine::debate::{Debate, Speech};
use crate::engine::outcome::Outcome;
use crate::engine::schedule;
use crate::engine::speaker::Speaker;
use crate::engine::subject::Input;
use crate::text::line::Line;

/// More than a closed card has room for.
const PREVIEW_CHARS: usize = 200;

#[derive(Serialize)]
pub struct View<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    outcome_label: String,
    /// Unlike the outcome's name, this never holds a side's name.
    tone: &'static str,
    next_speakers: Vec<Speaker>,
    do_first: Option<String>,
    proposal: &'a str,
    refined_proposal: Option<&'a str>,
    /// More rounds are under way, so the conclusion on the page is that of an earlier run.
    outdated: bool,
    columns: Vec<String>,
    lives: BTreeMap<ConcernId, Vec<Step>>,
    passages: Passages,
    transcript: Vec<Round<'a>>,
    inputs: &'a [Input],
    run: &'a str,
}

#[derive(Serialize)]
struct Round<'a> {
    number: u32,
    speeches: Vec<Card<'a>>,
}

#[derive(Serialize)]
struct Card<'a> {
    speaker: &'a Speaker,
    /// Picks the speaker's colour. Specialists have none.
    side: Option<usize>,
    preview: String,
    prose: &'a str,
    effect: &'a Line,
    changes: &'a [Line],
    evidence: Vec<EvidenceView<'a>>,
}

impl<'a> View<'a> {
    pub fn of(Shown { document, name, .. }: Shown<'a>) -> Self {
        let debate = &document.debate;
        let timeline = Timeline::of(debate);
        let refined_proposal = debate.parts.get(&Part::RefinedProposal).map(|prose| prose.as_str());
        let round = |speeches: &'a [Speech]| Round {
            number: speeches[0].round,
            speeches: speeches.iter().map(Card::of).collect(),
        };
        Self {
            overview: Overview::of(document, name),
            outcome_label: debate.outcome_label(),
            tone: match debate.outcome() {
                Outcome::Unfinished => "unfinished",
                Outcome::Rework => "rework",
                Outcome::Revise => "revise",
                Outcome::Proceed => "proceed",
                Outcome::Verdict(_) => "verdict",
            },
            next_speakers: match schedule::next(debate) {
                schedule::Step::Wave(turns) => turns.into_iter().map(|turn| turn.speaker).collect(),
                _ => Vec::new(),
            },
            do_first: do_first(debate),
            proposal: debate.proposal.as_str(),
            refined_proposal,
            outdated: !debate.is_finished() && (refined_proposal.is_some() || debate.verdict.is_some()),
            lives: debate.ledger.concerns.iter().map(|concern| (concern.id, timeline.life(concern))).collect(),
            columns: timeline.columns,
            passages: Passages::of(document),
            transcript: debate.speeches.chunk_by(|a, b| a.round == b.round).map(round).collect(),
            inputs: &debate.inputs,
            run: span(document.text(), document.layout.blocks(Section::Run)),
        }
    }
}

impl<'a> Card<'a> {
    fn of(speech: &'a Speech) -> Self {
        let side = match speech.speaker {
            Speaker::Proponent | Speaker::RefiningProponent => Some(0),
            Speaker::Skeptic | Speaker::Adversary => Some(1),
            Speaker::Side { index, .. } => Some(index),
            _ => None,
        };
        Self {
            speaker: &speech.speaker,
            side,
            preview: speech.prose.plain().as_str().chars().take(PREVIEW_CHARS).collect(),
            prose: speech.prose.as_str(),
            effect: &speech.effect,
            changes: &speech.changes,
            evidence: speech.evidence.iter().map(EvidenceView::of).collect(),
        }
    }
}

/// Read from a fresh summary, so that the page and the artifact never give different advice.
fn do_first(debate: &Debate) -> Option<String> {
    let summary = derived::summary(debate, debate.parts.get(&Part::NextSteps)?.as_str());
    let points = blocks(&summary, 0).pop()?.children;
    points.iter().rev().find_map(|point| point.text.strip_prefix("Do first: ")).map(str::to_owned)
}
