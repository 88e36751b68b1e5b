//! What the templates get to know about a debate.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Shown;
use super::life::{Step, Timeline};
use crate::artifact::Passages;
use crate::engine::concern::{Concern, ConcernId};
use crate::engine::conclusion::Winner;
use crate::engine::debate::{Debate, Speech};
use crate::engine::headline::NextCommand;
use crate::engine::outcome::Outcome;
use crate::engine::schedule;
use crate::engine::speaker::Speaker;
use crate::engine::subject::Input;
use crate::report::Summary;
use crate::report::json::{EvidenceView, Overview};
use crate::text::line::Line;

/// The length of a folded speech's preview. It overflows the card, and the style sheet cuts it to fit.
const PREVIEW_CHARS: usize = 200;

#[derive(Serialize)]
pub struct View<'a> {
    #[serde(flatten)]
    overview: Overview<'a>,
    outcome_label: String,
    /// Picks the outcome's colour. Unlike the outcome's name, it never holds a side's name.
    tone: &'static str,
    next_command: Option<String>,
    next_speakers: Vec<Speaker>,
    do_first: Option<Line>,
    broken: Vec<ConcernId>,
    /// More rounds are under way, so the conclusion on the page is that of an earlier run.
    outdated: bool,
    columns: Vec<String>,
    lives: BTreeMap<ConcernId, Vec<Step>>,
    /// Written out for each concern, since a filter may hide any other.
    fixes: BTreeMap<ConcernId, Vec<&'a Line>>,
    passages: Passages,
    transcript: Vec<Round<'a>>,
    inputs: &'a [Input],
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
        let Summary { headline, do_first, broken, .. } = Summary::of(document);
        let has_conclusion = debate.conclusion.synthesis.is_some() || debate.verdict.is_some();
        let round = |speeches: &'a [Speech]| Round {
            number: speeches[0].round,
            speeches: speeches.iter().map(Card::of).collect(),
        };
        Self {
            overview: Overview::of(document, name),
            outcome_label: winning_side(debate, headline.outcome)
                .map_or(headline.label, |side| format!("Verdict: {side}")),
            tone: headline.outcome.kind(),
            next_command: headline.next.map(NextCommand::in_backticks),
            next_speakers: match schedule::next(debate) {
                schedule::Step::Wave(turns) => turns.into_iter().map(|turn| turn.speaker).collect(),
                _ => Vec::new(),
            },
            do_first,
            broken: broken.iter().map(|concern| concern.id).collect(),
            outdated: has_conclusion && !debate.is_finished(),
            fixes: debate
                .ledger
                .concerns
                .iter()
                .map(|concern: &Concern| (concern.id, concern.fixes_or_ruling()))
                .collect(),
            lives: debate.ledger.concerns.iter().map(|concern| (concern.id, timeline.life(concern))).collect(),
            columns: timeline.columns,
            passages: Passages::of(document),
            transcript: debate.speeches.chunk_by(|a, b| a.round == b.round).map(round).collect(),
            inputs: &debate.inputs,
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
            evidence: EvidenceView::all(&speech.evidence),
        }
    }
}

fn winning_side(debate: &Debate, outcome: Outcome) -> Option<&Line> {
    let Outcome::Verdict(Winner::Side(index)) = outcome else { return None };
    debate.plan.sides.get(index).map(|side| &side.name)
}
