//! What a debate does next. Turns come in waves: the turns of one wave can run at the same time.

use super::debate::{Debate, FramingState};
use super::formats;
use super::speaker::Speaker;
use super::turn::{Turn, View};
use super::turn_id::Slot;
use super::turns::{FramingTurn, Kind};

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    /// Turns that can run at once, in the order in which they are applied.
    Wave(Vec<Turn>),
    /// The user accepts, edits or cancels the framing.
    Confirm,
    /// A question waits for the user's answer.
    Answers,
    Done,
}

pub fn next(debate: &Debate) -> Step {
    if debate.progress.framing == FramingState::Unconfirmed {
        return Step::Confirm;
    }
    let Some(whole) = waves(debate).find(|wave| wave.iter().any(|turn| is_due(debate, turn))) else {
        return Step::Done;
    };
    let due: Vec<Turn> = whole.iter().filter(|turn| is_due(debate, turn)).cloned().collect();
    // A question pauses the debate after its wave, not within it.
    if due.len() == whole.len() && debate.waiting_questions().next().is_some() {
        return Step::Answers;
    }
    Step::Wave(due)
}

/// Every turn still to be taken. Some may turn out to need no call.
pub fn remaining(debate: &Debate) -> Vec<Vec<Turn>> {
    let due = |wave: Vec<Turn>| wave.into_iter().filter(|turn| is_due(debate, turn)).collect::<Vec<_>>();
    waves(debate).map(due).filter(|wave| !wave.is_empty()).collect()
}

pub fn is_remaining(debate: &Debate, turn: &Turn) -> bool {
    remaining(debate).iter().flatten().any(|due| due.id == turn.id)
}

pub fn round_is_complete(debate: &Debate, round: u32) -> bool {
    formats::round(&debate.plan, round).iter().flatten().all(|turn| !is_due(debate, turn))
}

fn is_due(debate: &Debate, turn: &Turn) -> bool {
    !debate.progress.turns.contains(&turn.id)
}

fn waves(debate: &Debate) -> impl Iterator<Item = Vec<Turn>> {
    let plan = &debate.plan;
    let rounds = (debate.progress.rounds + 1..=plan.rounds).flat_map(|round| formats::round(plan, round));
    let closing = if debate.is_finished() { Vec::new() } else { formats::closing(plan) };
    framing(debate).map(|turn| vec![turn]).into_iter().chain(rounds).chain(closing)
}

fn framing(debate: &Debate) -> Option<Turn> {
    let (slot, may_ask) = match debate.progress.framing {
        // A review is finished without ever having been framed.
        _ if debate.is_finished() => return None,
        FramingState::Due => (Slot::Framing, debate.plan.format.has_sides()),
        FramingState::Asked => (Slot::Reframing, false),
        FramingState::Unconfirmed | FramingState::Confirmed => return None,
    };
    Some(Turn::new(0, slot, Speaker::Moderator, Kind::Framing(FramingTurn { may_ask }), View::Blind))
}
