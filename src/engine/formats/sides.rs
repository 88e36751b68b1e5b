//! `versus` and `panel`: every side speaks in each round, then a verdict.

use super::{Waves, alone};
use crate::engine::plan::Plan;
use crate::engine::speaker::{Speaker, Stage};
use crate::engine::turn::{Turn, View};
use crate::engine::turn_id::Slot;
use crate::engine::turns::{ArgumentTurn, JudgementTurn, Kind, VerdictTurn};

pub fn round(plan: &Plan, round: u32) -> Waves {
    let stage = match round {
        1 => Stage::Opening,
        3.. if round == plan.rounds => Stage::Closing,
        _ => Stage::Rebuttal,
    };
    let view = if plan.sequential { View::Everything } else { View::EarlierRounds };
    let arguments = plan.sides.iter().enumerate().map(|(index, side)| {
        let kind = Kind::Argument(ArgumentTurn { side: index, stage });
        Turn::new(round, Slot::Side(index + 1), Speaker::side(index, side, stage), kind, view.clone())
    });
    if plan.sequential { arguments.map(|turn| vec![turn]).collect() } else { vec![arguments.collect()] }
}

pub fn closing(plan: &Plan) -> Waves {
    let mut waves = Vec::new();
    if plan.judge {
        // Judges favour a position, so the sides are read once in each order.
        let reading = |number, speaker, order| {
            let kind = Kind::Judgement(JudgementTurn);
            Turn::new(plan.rounds, Slot::JudgeReading(number), speaker, kind, View::Anonymous(order))
        };
        let order = 0..plan.sides.len();
        waves.push(vec![
            reading(1, Speaker::Judge, order.clone().collect()),
            reading(2, Speaker::ReversedJudge, order.rev().collect()),
        ]);
    }
    waves.push(alone(plan.rounds, Slot::Verdict, Speaker::Moderator, Kind::Verdict(VerdictTurn)));
    waves
}
