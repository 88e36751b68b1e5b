//! The parts that speakers play.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    pub const ALL: [Role; 8] = [
        Role::Proponent,
        Role::Skeptic,
        Role::Moderator,
        Role::Specialist,
        Role::Advocate,
        Role::Adversary,
        Role::Verifier,
        Role::Judge,
    ];

    /// The name in `--model ROLE=...`, and the stem of the role's file in `agents/`.
    pub fn name(self) -> &'static str {
        match self {
            Role::Proponent => "proponent",
            Role::Skeptic => "skeptic",
            Role::Moderator => "moderator",
            Role::Specialist => "specialist",
            Role::Advocate => "advocate",
            Role::Adversary => "adversary",
            Role::Verifier => "verifier",
            Role::Judge => "judge",
        }
    }

    pub fn named(name: &str) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
