//! The parts that speakers play.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Role {
    Proponent,
    Skeptic,
    /// The neutral role: frames the debate and writes the synthesis or verdict.
    Moderator,
    Specialist,
    /// Argues one side of a `versus` or `panel`.
    Advocate,
    Adversary,
    Verifier,
    Judge,
}

impl Role {
    /// The name in `--model ROLE=...`, and the stem of the role's file in `agents/`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<Role> {
        name.parse().ok()
    }
}
