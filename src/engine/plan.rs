//! What a debate sets out to do: its format, sides, options and length.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::line::Line;

pub const MAX_ROUNDS: u32 = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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

pub const DEFAULT_ROUNDS: u32 = 2;
/// The most rounds that one `debate auto` adds.
pub const AUTO_ROUNDS: u32 = 4;
/// The most specialists that framing may pick.
pub const FRAMED_SPECIALISTS: usize = 3;
pub const PANEL_SIDES: RangeInclusive<usize> = 3..=8;

impl Format {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// How many sides the format takes. None, for those that test one proposal.
    pub fn sides(self) -> Option<RangeInclusive<usize>> {
        match self {
            Format::Pressure | Format::RedTeam => None,
            Format::Versus => Some(2..=2),
            Format::Panel => Some(PANEL_SIDES),
        }
    }

    pub fn has_sides(self) -> bool {
        self.sides().is_some()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub format: Format,
    /// The number of the last round.
    pub rounds: u32,
    /// Whether a round that brings nothing new becomes the last.
    pub auto: bool,
    pub sides: Vec<Side>,
    /// `None` until framing has picked them.
    pub specialists: Option<Vec<Reviewer>>,
    /// No specialist reviews, and none can be consulted.
    pub no_specialists: bool,
    pub sequential: bool,
    pub fact_check: bool,
    pub judge: bool,
    /// Whether minor concerns are left out of the outcome. Debates that were stored without this flag count them.
    pub minor_is_advice: bool,
}

impl Plan {
    /// The plan of a new debate, before its rounds and options are set.
    pub fn new(format: Format) -> Self {
        Self { format, minor_is_advice: true, ..Self::default() }
    }

    pub fn reviewers(&self) -> &[Reviewer] {
        self.specialists.as_deref().unwrap_or_default()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub name: Line,
    pub stance: Line,
}

impl Side {
    pub const FOR: &str = "For";
    pub const AGAINST: &str = "Against";

    pub fn named(name: &str) -> Self {
        Self { name: Line::new(name), stance: Line::default() }
    }

    /// Whether this is one of the two default sides of a `versus`.
    pub fn is_default(&self) -> bool {
        [Self::FOR, Self::AGAINST].contains(&self.name.as_str())
    }
}

/// A specialist, and the round beside whose first turn it reviews the brief.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reviewer {
    pub name: String,
    pub round: u32,
    /// What to check, for a specialist who was described in a sentence and has no agent file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<Line>,
}

impl Reviewer {
    /// The specialist of an agent file.
    pub fn named(name: &str, round: u32) -> Self {
        Self { name: name.to_owned(), round, focus: None }
    }

    /// Reads a sentence such as "structural engineer: check loads and soil".
    pub fn described(sentence: &str, round: u32) -> Option<Self> {
        let (name, focus) =
            sentence.split_once(": ").or_else(|| sentence.split_once(':').filter(|_| sentence.contains(' ')))?;
        let name = Line::new(name);
        let focus = Line::new(focus);
        (!name.is_empty() && !focus.is_empty()).then(|| Self { name: name.to_string(), round, focus: Some(focus) })
    }
}
