//! What a debate sets out to do: its format, sides, options and length.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub const MAX_ROUNDS: u32 = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A proponent and a skeptic work the proposal over together
    #[default]
    Pressure,
    /// For and against, ending in a verdict
    Versus,
    /// Three to eight sides, ending in a verdict
    Panel,
    /// One adversary tries to break the proposal
    RedTeam,
}

/// The rounds that one command asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounds {
    Fixed(u32),
    /// Stop when a round brings nothing new.
    Auto,
}

impl FromStr for Rounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(count @ 1..=MAX_ROUNDS) => Ok(Rounds::Fixed(count)),
            _ if text.eq_ignore_ascii_case("auto") => Ok(Rounds::Auto),
            _ => Err(format!("rounds must be a number from 1 to {MAX_ROUNDS}, or `auto`")),
        }
    }
}

impl fmt::Display for Rounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rounds::Fixed(count) => write!(f, "{count}"),
            Rounds::Auto => f.write_str("auto"),
        }
    }
}

/// The least severe standing concern that fails `debate check`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    #[default]
    Blocker,
    Major,
    Never,
}
