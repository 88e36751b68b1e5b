//! Where a debate stands, in one line: the outcome, the worst thing that stands, and the command to run next.

use strum::IntoEnumIterator;

use super::concern::{Concern, Severity, Status};
use super::conclusion::{Verdict, Winner};
use super::debate::Debate;
use super::implementation::CommitmentState;
use super::outcome::Outcome;
use super::plan::Format;
use crate::text::line::{counted, joined};

/// Plain text, which each presenter styles in its own way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Headline {
    pub outcome: Outcome,
    /// "Revise", or "Verdict: con".
    pub label: String,
    /// "2 blockers and 1 major concern, each with a fix ready".
    pub detail: String,
    pub next: Option<NextCommand>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NextCommand {
    /// With the number of the first question that waits.
    Answer(u32),
    /// Resumes an unfinished debate, or pressure-tests a proposal that was only reviewed.
    Debate,
    /// After a review, the proposal can be pressure-tested or revised at once.
    DebateOrApply,
    Apply,
    Verify,
    Check,
}

impl NextCommand {
    pub fn command(self) -> String {
        match self {
            NextCommand::Answer(number) => format!("debate answer Q{number} TEXT"),
            NextCommand::Debate | NextCommand::DebateOrApply => "debate".into(),
            NextCommand::Apply => "debate apply".into(),
            NextCommand::Verify => "debate verify".into(),
            NextCommand::Check => "debate check".into(),
        }
    }

    /// The command and any alternative to it, for a reader.
    pub fn in_backticks(self) -> String {
        let alternative = if self == NextCommand::DebateOrApply { ", or `debate apply`" } else { "" };
        format!("`{}`{alternative}", self.command())
    }
}

impl Headline {
    pub fn of(debate: &Debate) -> Self {
        let mut phrases = Vec::new();
        if !debate.is_finished() {
            phrases.push(format!(
                "{} of {} done",
                debate.progress.rounds,
                counted(debate.plan.rounds as usize, "round")
            ));
        }
        if let Some(verdict) = debate.current_verdict() {
            phrases.push(describe_verdict(debate, verdict));
            phrases.extend(flagged_claims(debate));
        }
        phrases.extend(what_stands(debate));
        if phrases.is_empty() {
            phrases
                .push(if debate.ledger.concerns.is_empty() { "no concern raised" } else { "no concern stands" }.into());
        }
        phrases.extend(kept_commitments(debate));
        for (status, noun) in [(Status::Accepted, "risk"), (Status::Resolved, "concern")] {
            let count = debate.ledger.count(status, None);
            if count > 0 {
                phrases.push(format!("{} {status}", counted(count, noun)));
            }
        }
        Self {
            outcome: debate.outcome(),
            label: debate.outcome_label(),
            detail: phrases.join("; "),
            next: next_command(debate),
        }
    }
}

/// Names the winning side where the label has only "pro" or "con".
fn describe_verdict(debate: &Debate, verdict: &Verdict) -> String {
    let plan = &debate.plan;
    match verdict.winner {
        Winner::Side(index)
            if plan.format == Format::Versus && verdict.winner.label(plan).as_str() == verdict.winner.name(plan) =>
        {
            let side = plan.sides.get(index).map(|side| side.name.as_str()).unwrap_or_default();
            format!("{side} wins, with {}", verdict.qualifier())
        }
        _ => verdict.qualifier(),
    }
}

fn flagged_claims(debate: &Debate) -> Option<String> {
    let flagged = debate.claims.iter().filter(|claim| claim.is_flagged()).count();
    (flagged > 0).then(|| format!("{flagged} of {} flagged", counted(debate.claims.len(), "claim")))
}

/// The standing concerns and the broken commitments, the worst first.
fn what_stands(debate: &Debate) -> Vec<String> {
    let (minor, serious): (Vec<&Concern>, Vec<&Concern>) =
        debate.ledger.standing().partition(|concern| concern.severity() == Severity::Minor);
    let broken = debate.broken_commitments();
    let worst = |concerns: &[&Concern]| concerns.iter().map(|concern| concern.severity()).min();
    let mut phrases = Vec::new();
    if let Some(severity) = worst(&broken) {
        phrases.push((
            severity,
            format!("{} ({})", counted(broken.len(), "broken commitment"), count_by_severity(&broken)),
        ));
    }
    if let Some(severity) = worst(&serious) {
        phrases.push((severity, format!("{}, {}", count_by_severity(&serious), readiness(&serious))));
    }
    if !minor.is_empty() {
        phrases.push((Severity::Minor, count_by_severity(&minor)));
    }
    phrases.sort_by_key(|(severity, _)| *severity);
    phrases.into_iter().map(|(_, phrase)| phrase).collect()
}

/// "2 blockers and 1 major concern".
fn count_by_severity(concerns: &[&Concern]) -> String {
    let phrase = |severity: Severity| {
        let count = concerns.iter().filter(|concern| concern.severity() == severity).count();
        (count > 0).then(|| counted(count, severity.noun()))
    };
    let mut phrases: Vec<String> = Severity::iter().filter_map(phrase).collect();
    let last = phrases.pop().unwrap_or_default();
    if phrases.is_empty() { last } else { format!("{} and {last}", joined(phrases)) }
}

fn readiness(concerns: &[&Concern]) -> String {
    match concerns.iter().filter(|concern| concern.status() == Status::Addressed).count() {
        0 => "with no fix ready".into(),
        1 if concerns.len() == 1 => "with a fix ready".into(),
        ready if ready == concerns.len() => "each with a fix ready".into(),
        ready => format!("{ready} of them with a fix ready"),
    }
}

fn kept_commitments(debate: &Debate) -> Option<String> {
    let commitments = &debate.implementation.as_ref()?.commitments;
    let kept = commitments.iter().filter(|commitment| commitment.state == CommitmentState::Kept).count();
    (!commitments.is_empty()).then(|| format!("{kept} of {} kept", counted(commitments.len(), "commitment")))
}

fn next_command(debate: &Debate) -> Option<NextCommand> {
    if debate.closed.is_some() {
        return None;
    }
    if let Some(question) = debate.waiting_questions().next() {
        return Some(NextCommand::Answer(question.number));
    }
    let is_unrevised_review = debate.plan.rounds == 0 && debate.revision.is_none();
    Some(match debate.outcome() {
        Outcome::Unfinished => NextCommand::Debate,
        Outcome::Verdict(_) => return None,
        _ if !debate.broken_commitments().is_empty() => NextCommand::Verify,
        Outcome::Rework | Outcome::Revise if is_unrevised_review => NextCommand::DebateOrApply,
        Outcome::Rework | Outcome::Revise => NextCommand::Apply,
        Outcome::Proceed if debate.implementation.is_some() => NextCommand::Check,
        Outcome::Proceed if is_unrevised_review => NextCommand::Debate,
        Outcome::Proceed => NextCommand::Verify,
    })
}
