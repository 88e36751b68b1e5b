//! The pressure test: proponent, skeptic and refinement in each round, then a synthesis.

use super::{Waves, alone};
use crate::engine::plan::Plan;
use crate::engine::speaker::Speaker;
use crate::engine::turn_id::Slot;
use crate::engine::turns::{ChallengeTurn, JudgementTurn, Kind, ProponentTurn, SynthesisTurn};

pub fn round(round: u32) -> Waves {
    vec![
        alone(round, Slot::Proponent, Speaker::Proponent, Kind::Proponent(ProponentTurn::Case)),
        alone(round, Slot::Skeptic, Speaker::Skeptic, Kind::Challenge(ChallengeTurn)),
        alone(round, Slot::Refined, Speaker::RefiningProponent, Kind::Proponent(ProponentTurn::Refinement)),
    ]
}

pub fn closing(plan: &Plan) -> Waves {
    let mut waves = Vec::new();
    if plan.judge {
        waves.push(alone(plan.rounds, Slot::Judge, Speaker::Judge, Kind::Judgement(JudgementTurn)));
    }
    waves.push(alone(plan.rounds, Slot::Synthesis, Speaker::Moderator, Kind::Synthesis(SynthesisTurn)));
    waves
}
