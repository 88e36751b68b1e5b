//! The picture of each concern's life: a column for each round, and a mark for each entry in its history.

use serde::Serialize;

use crate::engine::concern::{Act, Concern, Entry, Phase, Severity, Status};
use crate::engine::debate::Debate;
use crate::text::line::Line;

/// Beyond this many rounds, several share a column.
const MAX_ROUND_COLUMNS: u32 = 6;

pub struct Timeline {
    pub columns: Vec<String>,
    rounds: u32,
    rounds_per_column: u32,
    /// How far the debate has come, in columns.
    reached: usize,
    finished: bool,
    is_review: bool,
}

/// An entry of the history, and the stretch up to the next. Places are in percent of the width.
#[derive(Debug, Serialize)]
pub struct Step {
    pub mark: &'static str,
    /// The concern's state from here on: its severity while it is open, else its status.
    pub tone: &'static str,
    pub from: u8,
    pub to: u8,
    when: String,
    text: String,
}

impl Timeline {
    pub fn of(debate: &Debate) -> Self {
        let rounds = debate.plan.rounds.max(1);
        let rounds_per_column = rounds.div_ceil(MAX_ROUND_COLUMNS);
        let name = |first: u32| match (first + rounds_per_column - 1).min(rounds) {
            _ if debate.plan.rounds == 0 => "Review".to_owned(),
            _ if rounds <= 2 => format!("Round {first}"),
            last if last == first => format!("R{first}"),
            last => format!("{first}–{last}"),
        };
        let mut columns: Vec<String> = (1..=rounds).step_by(rounds_per_column as usize).map(name).collect();
        columns.push("End".into());
        let mut timeline = Self {
            columns,
            rounds,
            rounds_per_column,
            reached: 0,
            finished: debate.is_finished(),
            is_review: debate.plan.rounds == 0,
        };
        let mut entries = debate.ledger.concerns.iter().flat_map(|concern| &concern.history);
        if entries.any(|entry| timeline.column(entry) == timeline.columns.len()) {
            timeline.columns.push("Since".into());
        }
        let current_round = debate.speeches.last().map_or(0, |speech| speech.round);
        timeline.reached =
            if timeline.finished { timeline.columns.len() } else { timeline.round_column(current_round) + 1 };
        timeline
    }

    pub fn life(&self, concern: &Concern) -> Vec<Step> {
        // An edit made during a round counts as after the round before, yet time must not run backwards.
        let in_order = |latest: &mut usize, entry| {
            *latest = self.column(entry).max(*latest);
            Some(*latest)
        };
        let columns: Vec<usize> = concern.history.iter().scan(0, in_order).collect();
        let spread = |shared: &[usize]| {
            let (column, count) = (shared[0] as f64, shared.len());
            (0..count).map(move |place| column + (place as f64 + 0.5) / count as f64)
        };
        let places: Vec<u8> = columns.chunk_by(|a, b| a == b).flat_map(spread).map(|at| self.percent(at)).collect();
        let ends = places.iter().copied().skip(1).chain([self.percent(self.reached as f64)]);
        let fixes = concern.fixes();
        let mut status = Status::Open;
        let mut severity = Severity::Major;
        let step = |(entry, (from, to)): (&Entry, (u8, u8))| {
            if let Act::Ruled(ruled) = entry.act {
                status = ruled;
            }
            severity = entry.severity.unwrap_or(severity);
            let tone = if status == Status::Open { severity.name() } else { status.name() };
            // A fix that is on offer is shown above the history already.
            let is_shown = entry.act.names_fix() && fixes.contains(&&entry.reason);
            let text = if is_shown {
                Entry { reason: Line::default(), ..entry.clone() }.to_string()
            } else {
                entry.to_string()
            };
            Step { mark: mark(entry.act), tone, from, to: to.max(from), when: entry.moment.to_string(), text }
        };
        concern.history.iter().zip(places.iter().copied().zip(ends)).map(step).collect()
    }

    fn column(&self, entry: &Entry) -> usize {
        let last = self.round_column(self.rounds);
        match entry.moment.phase {
            Phase::Recheck | Phase::Edit if self.is_review => last + 2,
            _ if entry.moment.round < self.rounds || !self.finished => self.round_column(entry.moment.round),
            Phase::Review | Phase::Round => last,
            Phase::Conclusion => last + 1,
            Phase::Recheck | Phase::Edit => last + 2,
        }
    }

    fn round_column(&self, round: u32) -> usize {
        ((round.clamp(1, self.rounds) - 1) / self.rounds_per_column) as usize
    }

    fn percent(&self, columns: f64) -> u8 {
        (100.0 * columns / self.columns.len() as f64).round() as u8
    }
}

fn mark(act: Act) -> &'static str {
    match act {
        Act::Raised => "raised",
        Act::ChangeOffered | Act::ChangeAmended | Act::FixAdopted => "offered",
        Act::Regraded => "regraded",
        Act::Ruled(status) => status.name(),
    }
}
