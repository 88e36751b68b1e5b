//! A caller's own ruling between the sides, recorded beside the moderator's verdict.

use crate::engine::conclusion::{self, Winner};
use crate::engine::debate::Debate;
use crate::engine::plan::{Format, Plan};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::Session;
use crate::text::line::{Line, counted, joined};

/// As the caller gave it. With every field empty, the caller makes no ruling.
pub struct CallersRuling {
    pub winner: Option<String>,
    pub rationale: Option<String>,
    pub rounds: Vec<RoundRuling>,
}

pub struct RoundRuling {
    pub winner: String,
    pub rationale: String,
}

/// Saves the ruling before the verdict is asked for, so that no restart loses it. The moderator does not see it.
pub(super) fn record(project: &Project, session: &Session, given: &CallersRuling) -> Result<()> {
    if given.winner.is_none() && given.rationale.is_none() && given.rounds.is_empty() {
        return Ok(());
    }
    let ruling = validate(&session.debate(project)?, given, &Redactor::new(project))?;
    let write = |debate: &mut Debate| {
        debate.conclusion.callers_ruling = Some(ruling.clone());
        Ok(())
    };
    session.file(project)?.edit(write).map(drop)
}

fn validate(debate: &Debate, given: &CallersRuling, redactor: &Redactor) -> Result<conclusion::CallersRuling> {
    let plan = &debate.plan;
    let rounds_done = debate.progress.rounds as usize;
    let line = |text: &str| Line::new(&redactor.clean(text));
    if !plan.format.has_sides() {
        let message = format!("a {} debate has no sides to rule between", plan.format.name());
        return Err(Error::input(message, "Give no ruling: the outcome follows from the concerns."));
    }
    if rounds_done < given.rounds.len().max(1) {
        let message = format!("there is not that much to rule on: {} so far", counted(rounds_done, "complete round"));
        return Err(Error::input(message, "Run a round first, or rule on fewer rounds."));
    }
    let rationale = given.rationale.as_deref().map(line).filter(|rationale| !rationale.is_empty());
    let (Some(name), Some(rationale)) = (&given.winner, rationale) else {
        return Err(Error::input("a ruling needs a `winner` and a `rationale`", "Give both, or no ruling."));
    };
    let rounds = given.rounds.iter().map(|round| Ok((winner_named(plan, &round.winner)?, line(&round.rationale))));
    Ok(conclusion::CallersRuling {
        winner: winner_named(plan, name)?,
        rationale,
        rounds: rounds.collect::<Result<_>>()?,
    })
}

fn winner_named(plan: &Plan, name: &str) -> Result<Winner> {
    let mut winners: Vec<Winner> = (0..plan.sides.len()).map(Winner::Side).chain([Winner::Draw]).collect();
    if plan.format == Format::Panel {
        winners.extend([Winner::Hybrid, Winner::Sequence]);
    }
    let is_named = |own: &str| own.to_lowercase() == name.trim().to_lowercase();
    let by_side = plan.sides.iter().position(|side| is_named(side.name.as_str())).map(Winner::Side);
    winners.iter().copied().find(|winner| is_named(&winner.name(plan))).or(by_side).ok_or_else(|| {
        let hint = format!("Give one of: {}.", joined(winners.iter().map(|winner| winner.name(plan))));
        Error::input(format!("`{name}` cannot win this debate"), hint)
    })
}
