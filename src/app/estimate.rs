//! A dry run: the turns, models, tokens and cost of a run, with no call.

use serde::Serialize;

use crate::app::run::Run;
use crate::engine::debate::Debate;
use crate::engine::plan::{FRAMED_SPECIALISTS, Format, Reviewer, Side};
use crate::engine::schedule;
use crate::error::Result;
use crate::run::action;
use crate::run::forecast::{Forecast, ForecastTurn, REPLY_TOKENS};
use crate::run::turn::ModelChoice;

#[derive(Debug, Serialize)]
pub struct Estimate {
    pub action: String,
    pub models: String,
    pub turns: Vec<ForecastTurn>,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars. `None` when a price is unknown.
    pub cost: Option<f64>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
}

impl Estimate {
    /// This run and then another, as one.
    pub(super) fn then(mut self, next: Estimate) -> Self {
        let waves = self.turns.last().map_or(0, |turn| turn.wave);
        self.turns.extend(next.turns.into_iter().map(|turn| ForecastTurn { wave: waves + turn.wave, ..turn }));
        self.input_tokens += next.input_tokens;
        self.output_tokens += next.output_tokens;
        self.cost = self.cost.zip(next.cost).map(|(first, second)| first + second);
        self
    }
}

impl Run<'_> {
    pub async fn estimate(&self) -> Result<Estimate> {
        let session = &self.locked.session;
        let models = ModelChoice::choose(self.project).await?;
        models.require_prices(self.project)?;
        let mut debate = session.debate(self.project)?;
        let action = action(session, &debate, &session.file(self.project)?);
        let mut assumptions = vec![format!(
            "One call and {REPLY_TOKENS} tokens out for each turn, with no cache. \
             Research and reasoning can multiply that; --max-cost sets a limit."
        )];
        let waves = match session.one_off() {
            Some(one_off) => vec![vec![one_off.turn(&debate)]],
            None => {
                assumptions.extend(assume_framing(&mut debate));
                schedule::remaining(&debate)
            }
        };
        let Forecast { turns, total } = Forecast::of(&waves, &debate, &session.request_builder(self.project), &models);
        Ok(Estimate {
            action,
            models: models.description(),
            turns,
            input_tokens: total.input,
            output_tokens: total.output,
            cost: total.known_dollars(),
            assumptions,
            warnings: self.locked.warnings().to_vec(),
        })
    }
}

/// Fills in what the framing turn has yet to choose, and says what was assumed.
fn assume_framing(debate: &mut Debate) -> Vec<String> {
    let plan = &mut debate.plan;
    let mut assumptions = Vec::new();
    if plan.specialists.is_none() {
        let placeholder = |number| Reviewer::named(&format!("reviewer {number}"), 1);
        let count = if plan.format.has_sides() { 0 } else { FRAMED_SPECIALISTS };
        plan.specialists = Some((1..=count).map(placeholder).collect());
        assumptions.push(format!("Framing picks {count} specialists."));
    }
    if plan.format == Format::Panel && plan.sides.is_empty() {
        plan.sides = ["side 1", "side 2", "side 3"].map(Side::named).into();
        assumptions.push("Framing proposes 3 sides.".into());
    }
    assumptions
}
