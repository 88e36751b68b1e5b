//! The formats: each is a schedule of turns, in waves that can run at once.

use super::debate::{Debate, Framing};
use super::plan::{Format, Plan};
use super::turn::{Kind, Stage, Turn, View, side_label, specialist_label};
use crate::text::line::Line;

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    /// Turns that can run at once, in the order in which they are applied.
    Wave(Vec<Turn>),
    /// The user accepts, edits or cancels the framing.
    Confirm,
    /// A question waits.
    Answers,
    Done,
}

pub fn next(debate: &Debate) -> Step {
    if debate.progress.framing == Framing::Unconfirmed {
        return Step::Confirm;
    }
    let Some(whole) = waves(debate).find(|wave| wave.iter().any(|turn| is_due(debate, turn))) else {
        return Step::Done;
    };
    let due: Vec<Turn> = whole.iter().filter(|turn| is_due(debate, turn)).cloned().collect();
    // A question pauses the debate after its wave, not within it.
    if due.len() == whole.len() && debate.waiting_questions().next().is_some() {
        Step::Answers
    } else {
        Step::Wave(due)
    }
}

/// Every turn still to be taken.
pub fn remaining(debate: &Debate) -> Vec<Vec<Turn>> {
    let due = |wave: Vec<Turn>| wave.into_iter().filter(|turn| is_due(debate, turn)).collect::<Vec<_>>();
    waves(debate).map(due).filter(|wave| !wave.is_empty()).collect()
}

pub fn round_is_complete(debate: &Debate, round: u32) -> bool {
    round_waves(&debate.plan, round).iter().flatten().all(|turn| !is_due(debate, turn))
}

/// The one turn of `debate recheck`.
pub fn recheck(debate: &Debate) -> Turn {
    turn(debate.progress.rounds, "recheck", "Moderator", Kind::Recheck, View::Blind)
}

fn is_due(debate: &Debate, turn: &Turn) -> bool {
    !debate.progress.turns.contains(&turn.id)
}

fn waves(debate: &Debate) -> impl Iterator<Item = Vec<Turn>> {
    let (plan, progress) = (&debate.plan, &debate.progress);
    let framing = match progress.framing {
        Framing::Due => Some(("framing", plan.format.has_sides())),
        Framing::Asked => Some(("reframing", false)),
        Framing::Unconfirmed | Framing::Confirmed => None,
    };
    let framing = framing.map(|(id, may_ask)| {
        vec![Turn { id: id.into(), ..turn(0, id, "Moderator", Kind::Framing { may_ask }, View::Blind) }]
    });
    let rounds = (progress.rounds + 1..=plan.rounds).flat_map(|round| round_waves(plan, round));
    let closing = (!debate.is_finished()).then(|| closing_waves(plan));
    framing.into_iter().chain(rounds).chain(closing.into_iter().flatten())
}

fn round_waves(plan: &Plan, round: u32) -> Vec<Vec<Turn>> {
    let alone = |id, speaker, kind| vec![turn(round, id, speaker, kind, View::Everything)];
    let mut waves = match plan.format {
        Format::Pressure => vec![
            alone("proponent", "Proponent", Kind::Case),
            alone("skeptic", "Skeptic", Kind::Challenge),
            alone("refined", "Proponent (refined)", Kind::Refinement),
        ],
        Format::RedTeam => vec![alone("adversary", "Adversary", Kind::Attack)],
        Format::Versus | Format::Panel if plan.sequential => arguments(plan, round).map(|turn| vec![turn]).collect(),
        Format::Versus | Format::Panel => vec![arguments(plan, round).collect()],
    };
    let reviewers = plan.reviewers().iter().enumerate().filter(|(_, reviewer)| reviewer.round == round);
    let reviews = reviewers.map(|(index, reviewer)| {
        let kind = Kind::Review { specialist: reviewer.name.clone() };
        turn(round, &format!("specialist-{}", index + 1), specialist_label(&reviewer.name).as_str(), kind, View::Blind)
    });
    if let Some(first) = waves.first_mut() {
        first.extend(reviews);
    }
    waves
}

fn arguments(plan: &Plan, round: u32) -> impl Iterator<Item = Turn> {
    let stage = match round {
        1 => Stage::Opening,
        3.. if round == plan.rounds => Stage::Closing,
        _ => Stage::Rebuttal,
    };
    let view = if plan.sequential { View::Everything } else { View::EarlierRounds };
    plan.sides.iter().enumerate().map(move |(index, side)| {
        let speaker = format!("{} ({})", side_label(side), stage.name());
        turn(round, &format!("side-{}", index + 1), &speaker, Kind::Argument { side: index, stage }, view.clone())
    })
}

fn closing_waves(plan: &Plan) -> Vec<Vec<Turn>> {
    let neutral = |id, speaker, kind, view| turn(plan.rounds, id, speaker, kind, view);
    let mut waves = Vec::new();
    if plan.fact_check {
        waves.push(vec![neutral("fact-check", "Verifier", Kind::FactCheck, View::Everything)]);
    }
    if plan.judge && plan.format.has_sides() {
        let order = 0..plan.sides.len();
        waves.push(vec![
            neutral("judge-1", "Judge", Kind::Judgement, View::Anonymous(order.clone().collect())),
            neutral("judge-2", "Judge (order reversed)", Kind::Judgement, View::Anonymous(order.rev().collect())),
        ]);
    } else if plan.judge {
        waves.push(vec![neutral("judge", "Judge", Kind::Judgement, View::Everything)]);
    }
    let (id, kind) = if plan.format.has_sides() { ("verdict", Kind::Verdict) } else { ("synthesis", Kind::Synthesis) };
    waves.push(vec![neutral(id, "Moderator", kind, View::Everything)]);
    waves
}

fn turn(round: u32, name: &str, speaker: &str, kind: Kind, view: View) -> Turn {
    Turn { id: format!("r{round}-{name}"), round, speaker: Line::new(speaker), kind, view }
}
