//! The formats. Each file holds one format's schedule: the waves of a round, and those that close the debate.

mod pressure;
mod red_team;
mod sides;

use super::plan::{Format, Plan};
use super::speaker::Speaker;
use super::turn::{Turn, View};
use super::turn_id::Slot;
use super::turns::{FactCheckTurn, Kind, SpecialistTurn};

type Waves = Vec<Vec<Turn>>;

/// Specialists speak beside the first turn of their round, so they add no waiting time.
pub fn round(plan: &Plan, round: u32) -> Waves {
    let mut waves = match plan.format {
        Format::Pressure => pressure::round(round),
        Format::RedTeam => red_team::round(round),
        Format::Versus | Format::Panel => sides::round(plan, round),
    };
    if let Some(first) = waves.first_mut() {
        first.extend(specialists(plan, round));
    }
    waves
}

/// The waves after the last round: the fact check, the judge, and the synthesis or verdict.
pub fn closing(plan: &Plan) -> Waves {
    let mut waves = Vec::new();
    if plan.fact_check {
        waves.push(alone(plan.rounds, Slot::FactCheck, Speaker::Verifier, Kind::FactCheck(FactCheckTurn)));
    }
    waves.extend(match plan.format {
        Format::Pressure | Format::RedTeam => pressure::closing(plan),
        Format::Versus | Format::Panel => sides::closing(plan),
    });
    waves
}

fn specialists(plan: &Plan, round: u32) -> impl Iterator<Item = Turn> {
    let numbered = (1..).zip(plan.reviewers()).filter(move |(_, reviewer)| reviewer.round == round);
    numbered.map(move |(number, reviewer)| {
        let kind = Kind::Specialist(SpecialistTurn { name: reviewer.name.clone(), focus: reviewer.focus.clone() });
        Turn::new(round, Slot::Specialist(number), Speaker::specialist(&reviewer.name, None), kind, View::Blind)
    })
}

/// A wave of one turn, whose speaker sees everything so far.
fn alone(round: u32, slot: Slot, speaker: Speaker, kind: Kind) -> Vec<Turn> {
    vec![Turn::new(round, slot, speaker, kind, View::Everything)]
}
