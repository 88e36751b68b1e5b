//! Taking the turns of one wave at the same time, and saving them in their order.

use std::time::Instant;

use futures::StreamExt;
use futures::stream::FuturesOrdered;

use crate::engine::debate::{Debate, FramingState};
use crate::engine::role::Role;
use crate::engine::turn::{Turn, View};
use crate::engine::turns::Purpose;
use crate::engine::{apply, schedule};
use crate::error::Result;
use crate::run::event::{Event, Pending, Position};
use crate::run::save::OpenDebate;
use crate::run::session::Consent;
use crate::run::turn::{RunContext, TurnResult, speak};
use crate::run::{notices, search_ignore};

/// Returns the turns that wait for a relayed reply. `turns_taken` counts this process's turns, for "turn 5 of 10".
pub async fn take(
    context: &mut RunContext<'_>,
    open: &mut OpenDebate<'_>,
    debate: &Debate,
    wave: &[Turn],
    turns_taken: &mut usize,
) -> Result<Vec<Pending>> {
    open.check_still_in_place()?;
    if skip_missing_specialist(context, open, wave)? {
        return Ok(Vec::new());
    }
    if let Some(turn) = wave.iter().find(|turn| turn.is_idle(debate)) {
        *turns_taken += 1;
        return skip_idle_turn(context, open, turn).map(|()| Vec::new());
    }
    let is_scheduled = open.session.one_off().is_none();
    let remaining = if is_scheduled { schedule::remaining(debate).concat() } else { wave.to_vec() };
    let consulted = (is_scheduled && context.requests().has_specialists()).then_some(Role::Specialist);
    let roles = remaining.iter().map(|turn| turn.kind.role()).chain(consulted);
    context.connect(roles, open.session.work().consent == Consent::Given).await?;
    context.requests().admit_urls(debate);
    // This is recorded before the call, because the disk may have filled by the time that the call ends.
    if wave.iter().any(|turn| turn.kind.purpose() == Purpose::Conclusion) {
        open.session.begin_concluding(None);
    }
    let is_counted = is_scheduled && debate.progress.framing == FramingState::Confirmed;
    let total = *turns_taken + remaining.len();
    for turn in wave {
        *turns_taken += usize::from(is_counted);
        notices::turn_started(context, turn, is_counted.then_some(Position { number: *turns_taken, total }))?;
    }
    speak_and_record(context, open, debate, wave).await
}

async fn speak_and_record(
    context: &RunContext<'_>,
    open: &mut OpenDebate<'_>,
    debate: &Debate,
    wave: &[Turn],
) -> Result<Vec<Pending>> {
    let timed = async |turn| {
        let started = Instant::now();
        (turn, speak(context, debate, turn).await, started.elapsed().as_millis() as u64)
    };
    let mut running: FuturesOrdered<_> = wave.iter().map(timed).collect();
    // A relayed speaker searches the working tree with its own tools. So that it cannot find the other replies of its
    // wave there, they stay in the journal until all are in.
    let holds_replies = context.models().relays();
    let mut held = Vec::new();
    let mut pending = Vec::new();
    let mut failure = None;
    // After a failure the other turns still finish, into the journal, since they are paid for.
    while let Some((turn, result, elapsed_ms)) = running.next().await {
        match result {
            Ok(TurnResult::Finished(completed)) if holds_replies => {
                context.remove_prompts_of(turn.id);
                held.push((turn, completed, elapsed_ms));
            }
            Ok(TurnResult::Finished(completed)) if failure.is_none() => {
                failure = open.record(context, turn, &completed, elapsed_ms).err();
            }
            Ok(TurnResult::Finished(_)) => {}
            Ok(TurnResult::Pending(turns)) => pending.extend(turns),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    if let Some(error) = failure {
        return Err(error);
    }
    if pending.is_empty() {
        search_ignore::reveal(context.project(), &open.file);
        for (turn, completed, elapsed_ms) in held {
            open.record(context, turn, &completed, elapsed_ms)?;
        }
    } else if !open.session.is_draft() && wave.iter().any(|turn| must_not_read_artifact(turn, debate)) {
        search_ignore::hide(context.project(), &open.file);
    }
    Ok(pending)
}

/// Records a turn that has nothing to say, with no call.
fn skip_idle_turn(context: &RunContext<'_>, open: &mut OpenDebate<'_>, turn: &Turn) -> Result<()> {
    let mut skipped = None;
    // A person may have reopened a concern in the file since it was read.
    open.edit(|debate| {
        let is_still_idle = schedule::is_remaining(debate, turn) && turn.is_idle(debate);
        skipped = is_still_idle.then(|| apply::skip(debate, turn));
    })?;
    if let Some(what_happened) = skipped {
        context.frontend().event(Event::Note { text: format!("{}: {what_happened}", turn.speaker) });
    }
    Ok(())
}

/// Passes over the first turn whose specialist this machine does not have. Returns whether there was one.
fn skip_missing_specialist(context: &RunContext<'_>, open: &mut OpenDebate<'_>, wave: &[Turn]) -> Result<bool> {
    let agents = context.requests().agents();
    let is_missing = |turn: &&Turn| turn.kind.specialist().is_some_and(|name| agents.find(name).is_none());
    let Some(turn) = wave.iter().find(is_missing) else { return Ok(false) };
    let note = format!("{} is left out: that specialist is not installed here.", turn.speaker);
    context.warn(&note);
    open.edit(|debate| {
        debate.log.note(&note);
        apply::mark_taken(debate, turn);
    })?;
    Ok(true)
}

/// Whether the artifact holds speeches or names that the turn's prompt leaves out on purpose.
fn must_not_read_artifact(turn: &Turn, debate: &Debate) -> bool {
    matches!(turn.view, View::Blind | View::Anonymous(_)) && !debate.speeches.is_empty()
}
