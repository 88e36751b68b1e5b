//! `--dry-run`: the turns, models, tokens and cost of a session, with no call.

use serde::Serialize;

use crate::engine::plan::{FRAMED_SPECIALISTS, Format, Reviewer, Side};
use crate::engine::run_log::Spent;
use crate::engine::schedule;
use crate::error::Result;
use crate::model::{Usage, estimate_tokens};
use crate::project::Project;
use crate::run::notices;
use crate::run::start::prepare::LockedSession;
use crate::run::turn::budget::spent;
use crate::run::turn::context::{Form, RequestBuilder};
use crate::run::turn::models::ModelChoice;

/// About 150 words of prose and a record.
const REPLY_TOKENS: u64 = 700;

#[derive(Debug, Serialize)]
pub struct Estimate {
    pub action: String,
    pub models: String,
    pub turns: Vec<EstimatedTurn>,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars. `None` when a price is unknown.
    pub cost: Option<f64>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct EstimatedTurn {
    pub wave: usize,
    pub id: String,
    pub speaker: String,
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

pub async fn estimate(project: &Project, ready: &LockedSession) -> Result<Estimate> {
    let session = &ready.session;
    let (file, models, requests) =
        (session.file(project)?, ModelChoice::choose(project).await?, RequestBuilder::new(project, session));
    models.require_prices(project)?;
    let stored = file.load()?.filter(|_| !matches!(session.task, crate::run::session::Task::Begin { .. }));
    let action = notices::action(session, &file, stored.is_some());
    let mut debate = stored.map_or_else(|| session.blank_debate(), |document| document.debate);
    session.apply_to(&mut debate);
    let mut assumptions = vec![format!(
        "One call and {REPLY_TOKENS} tokens out for each turn, with no cache. Research and reasoning can multiply that; --max-cost sets a limit."
    )];
    if debate.plan.specialists.is_none() {
        let placeholder = |number| Reviewer { name: format!("reviewer {number}"), round: 1 };
        let count = if debate.plan.format.has_sides() { 0 } else { FRAMED_SPECIALISTS };
        debate.plan.specialists = Some((1..=count).map(placeholder).collect());
        assumptions.push(format!("Framing picks {count} specialists."));
    }
    if debate.plan.format == Format::Panel && debate.plan.sides.is_empty() {
        debate.plan.sides = ["side 1", "side 2", "side 3"].map(Side::named).into();
        assumptions.push("Framing proposes 3 sides.".into());
    }
    let (mut turns, mut total, mut speeches) = (Vec::new(), Spent::default(), 0);
    for (wave, members) in (1..).zip(schedule::remaining(&debate)) {
        for turn in &members {
            let profile = models.profile(turn.kind.role());
            let request =
                requests.request(&requests.prompt(&debate, turn, 0), &[], Form { tools: true, ..Form::default() });
            let input =
                estimate_tokens(&request) + if turn.view.shows_transcript() { speeches * REPLY_TOKENS } else { 0 };
            total = total + spent(&profile, &Usage { input, output: REPLY_TOKENS, ..Usage::default() });
            let (id, speaker) = (turn.id.to_string(), turn.speaker.to_string());
            turns.push(EstimatedTurn {
                wave,
                id,
                speaker,
                model: profile.label,
                input_tokens: input,
                output_tokens: REPLY_TOKENS,
            });
        }
        speeches += members.iter().filter(|turn| turn.kind.is_speech()).count() as u64;
    }
    Ok(Estimate {
        action,
        models: models.description(),
        turns,
        input_tokens: total.input,
        output_tokens: total.output,
        cost: total.known_dollars(),
        assumptions,
        warnings: ready.warnings.clone(),
    })
}
