//! What a debate used, and what it left out.

use serde::{Deserialize, Serialize};

use super::role::Role;
use crate::text::line::Line;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunLog {
    pub voices: Vec<Voice>,
    pub spent: Spent,
    /// Anything left out, and anything else that a reader should know about the run.
    pub notes: Vec<Line>,
    /// Reasons not to rely on the outcome. They stand beside it.
    pub caveats: Vec<Line>,
}

/// One model speaking one role over a stretch of rounds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Voice {
    pub model: Line,
    pub role: Role,
    pub rounds: (u32, u32),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spent {
    pub calls: u64,
    pub input: u64,
    /// The part of `input` that a cache served.
    pub cached: u64,
    pub output: u64,
    /// Millionths of a US dollar, for the calls with a known price.
    pub microdollars: u64,
    pub unpriced_calls: u64,
}

impl Spent {
    pub fn tokens(&self) -> u64 {
        self.input.saturating_add(self.output)
    }

    pub fn dollars(&self) -> f64 {
        self.microdollars as f64 / 1e6
    }

    /// `None` when the price of any call is unknown.
    pub fn known_dollars(&self) -> Option<f64> {
        (self.unpriced_calls == 0).then(|| self.dollars())
    }

    /// An unknown price is never shown as zero.
    pub fn cost(&self) -> String {
        let digits = if (1..10_000).contains(&self.microdollars) { 4 } else { 2 };
        match (self.unpriced_calls, self.microdollars) {
            (0, _) => format!("${:.digits$}", self.dollars()),
            (_, 0) => "unknown".into(),
            _ => format!("${:.digits$}, plus calls of unknown price", self.dollars()),
        }
    }

    /// The larger of the two in each count.
    pub fn at_least(self, other: Self) -> Self {
        self.combined(other, u64::max)
    }

    fn combined(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            calls: with(self.calls, other.calls),
            input: with(self.input, other.input),
            cached: with(self.cached, other.cached),
            output: with(self.output, other.output),
            microdollars: with(self.microdollars, other.microdollars),
            unpriced_calls: with(self.unpriced_calls, other.unpriced_calls),
        }
    }
}

impl std::ops::Add for Spent {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        self.combined(more, u64::saturating_add)
    }
}

impl std::ops::Sub for Spent {
    type Output = Self;

    fn sub(self, less: Self) -> Self {
        self.combined(less, u64::saturating_sub)
    }
}

impl RunLog {
    pub fn note(&mut self, text: &str) {
        add_once(&mut self.notes, text);
    }

    pub fn caveat(&mut self, text: &str) {
        add_once(&mut self.caveats, text);
    }

    pub fn spoke(&mut self, model: &str, role: Role, round: u32) {
        let model = Line::new(model);
        match self.voices.iter_mut().rfind(|voice| voice.role == role) {
            Some(voice) if voice.model == model => voice.rounds.1 = round.max(voice.rounds.1),
            _ => self.voices.push(Voice { model, role, rounds: (round, round) }),
        }
    }
}

fn add_once(lines: &mut Vec<Line>, text: &str) {
    let line = Line::new(text);
    if !lines.contains(&line) {
        lines.push(line);
    }
}
