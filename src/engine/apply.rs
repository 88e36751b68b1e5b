//! Adding a finished turn to the debate, and moving the debate's progress past it.

use std::collections::HashSet;

use super::concern::Status;
use super::debate::{Debate, FramingState, Speech};
use super::evidence::Mark;
use super::reply::{BadReply, CheckedReply};
use super::schedule;
use super::turn::Turn;
use super::turns::Purpose;
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

/// Returns a line on what changed.
pub fn apply(debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<String, BadReply> {
    let mut changes = Vec::new();
    for (number, asked) in (1..).zip(&reply.consultations) {
        let child = turn.consultation(number, &asked.specialist, asked.question.clone());
        let effect = child.kind.rules().apply(debate, &child, &asked.spoken)?.to_string();
        if !effect.is_empty() {
            changes.push(format!("{}: {effect}", child.speaker));
        }
    }
    changes.push(turn.kind.rules().apply(debate, turn, reply)?.to_string());
    changes.extend(mark_taken(debate, turn));
    if turn.kind.rules().reports_open_concerns(debate) {
        let open = debate.ledger.open_tally();
        changes.push(if open.is_empty() { "Nothing is open.".into() } else { format!("Now {}.", joined(open)) });
    }
    Ok(Line::new(&changes.join(" ")).to_string())
}

/// Records a turn that needs no call, because it [`Turn::is_idle`]. Returns a line on what happened.
pub fn skip(debate: &mut Debate, turn: &Turn) -> String {
    const NOTHING_TO_ANSWER: &str = "No concern awaited an answer, so no call was made.";
    debate.speeches.push(Speech {
        round: turn.round,
        speaker: turn.speaker.clone(),
        prose: Prose::verbatim(NOTHING_TO_ANSWER),
        effect: Line::default(),
        changes: Vec::new(),
        evidence: Vec::new(),
    });
    match mark_taken(debate, turn) {
        Some(stop) => format!("{NOTHING_TO_ANSWER} {stop}"),
        None => NOTHING_TO_ANSWER.into(),
    }
}

/// Accepts the framing. `edited` is the user's own summary, if any, after an optional `# Title` line.
pub fn confirm(debate: &mut Debate, edited: &str) {
    let edited = edited.trim();
    let (title, summary) = match edited.strip_prefix("# ") {
        Some(rest) => rest.split_once('\n').unwrap_or((rest, "")),
        // Where there are sides, the title is what they argue about.
        None if debate.plan.format.has_sides() => (edited.lines().next().unwrap_or_default(), edited),
        None => ("", edited),
    };
    let title = Line::new(title);
    if !title.is_empty() {
        debate.title = title;
    }
    let summary = Prose::verbatim(summary);
    if !summary.is_empty() {
        debate.proposal = summary;
    }
    debate.progress.framing = FramingState::Confirmed;
}

/// Records that a turn is over. If that ends an `auto` debate, returns why.
pub fn mark_taken(debate: &mut Debate, turn: &Turn) -> Option<String> {
    match turn.kind.purpose() {
        Purpose::Framing | Purpose::OneOff => {}
        Purpose::Assessment => debate.progress.turns.push(turn.id),
        Purpose::Conclusion => {
            debate.progress.concluded = true;
            debate.progress.turns.clear();
        }
        Purpose::Speech => {
            debate.progress.turns.push(turn.id);
            if schedule::round_is_complete(debate, turn.round) {
                return end_round(debate, turn.round);
            }
        }
    }
    None
}

fn end_round(debate: &mut Debate, round: u32) -> Option<String> {
    debate.progress.rounds = round;
    debate.progress.turns.clear();
    if !debate.plan.auto {
        return None;
    }
    let why = if !brought_news(debate, round) {
        "it brought no new concern or evidence"
    } else if round == debate.plan.rounds {
        "`auto` runs four rounds at most"
    } else {
        return None;
    };
    debate.plan.rounds = round;
    debate.plan.auto = false;
    let stop = format!("Stopped after round {round}: {why}.");
    debate.log.note(&stop);
    Some(stop)
}

fn brought_news(debate: &Debate, round: u32) -> bool {
    // Openings are news in themselves, since no side has answered yet.
    if round == 1 && debate.plan.format.has_sides() {
        return true;
    }
    let concerns = &debate.ledger.concerns;
    let has_new_concern = concerns.iter().any(|concern| {
        let raised_in = concern.history.first().map(|entry| entry.moment.round);
        raised_in == Some(round) && !matches!(concern.status(), Status::Duplicate(_))
    });
    let earlier_speeches = debate.speeches.iter().filter(|speech| speech.round < round);
    let known_quotes: HashSet<&str> = concerns
        .iter()
        .flat_map(|concern| &concern.evidence)
        .chain(earlier_speeches.flat_map(|speech| &speech.evidence))
        .map(|evidence| evidence.quote.as_str())
        .collect();
    let mut cited = debate.speeches.iter().filter(|speech| speech.round == round).flat_map(|speech| &speech.evidence);
    has_new_concern
        || cited.any(|evidence| evidence.mark != Mark::NotFound && !known_quotes.contains(evidence.quote.as_str()))
}
