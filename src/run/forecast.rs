//! The tokens and cost of the turns that are still to come, worked out with no call.

use serde::Serialize;

use crate::engine::debate::Debate;
use crate::engine::run_log::Spent;
use crate::engine::turn::Turn;
use crate::model::{Usage, estimate_tokens};
use crate::run::turn::{ModelChoice, RequestBuilder, spent};

/// About 150 words of prose and a record.
pub const REPLY_TOKENS: u64 = 700;

#[derive(Debug, Default)]
pub struct Forecast {
    pub turns: Vec<ForecastTurn>,
    pub total: Spent,
}

#[derive(Debug, Serialize)]
pub struct ForecastTurn {
    pub wave: usize,
    pub id: String,
    pub speaker: String,
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Forecast {
    /// Counts one call for each turn in `waves`, with no cache.
    pub fn of(waves: &[Vec<Turn>], debate: &Debate, requests: &RequestBuilder, models: &ModelChoice) -> Self {
        let mut forecast = Self::default();
        let mut earlier_speeches = 0;
        for (wave, turns) in (1..).zip(waves) {
            for turn in turns {
                let profile = models.profile(turn.kind.role());
                let request = requests.first_request(debate, turn);
                let transcript = if turn.view.shows_transcript() { earlier_speeches * REPLY_TOKENS } else { 0 };
                let usage =
                    Usage { input: estimate_tokens(&request) + transcript, output: REPLY_TOKENS, ..Usage::default() };
                forecast.total = forecast.total + spent(&profile, &usage);
                forecast.turns.push(ForecastTurn {
                    wave,
                    id: turn.id.to_string(),
                    speaker: turn.speaker.to_string(),
                    model: profile.label,
                    input_tokens: usage.input,
                    output_tokens: usage.output,
                });
            }
            earlier_speeches += turns.iter().filter(|turn| turn.kind.is_speech()).count() as u64;
        }
        forecast
    }
}
