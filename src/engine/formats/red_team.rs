//! The red team: one adversary attacks in each round. It closes as a pressure test does.

use super::{Waves, alone};
use crate::engine::speaker::Speaker;
use crate::engine::turn_id::Slot;
use crate::engine::turns::{AttackTurn, Kind};

pub fn round(round: u32) -> Waves {
    vec![alone(round, Slot::Adversary, Speaker::Adversary, Kind::Attack(AttackTurn))]
}
