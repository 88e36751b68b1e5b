//! The outcome, which is always worked out from the ledger and never taken from a model.

use super::concern::{Severity, Status};
use super::conclusion::Winner;
use super::debate::Debate;
use super::ledger::Ledger;
use crate::text::line::{counted, joined};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The plan is not complete.
    Unfinished,
    /// A blocker is open.
    Rework,
    /// A major concern is open, or changes wait to be adopted.
    Revise,
    Proceed,
    /// Of a format with sides.
    Verdict(Winner),
}

impl Debate {
    pub fn outcome(&self) -> Outcome {
        let open = |severity| self.ledger.count(Status::Open, Some(severity)) > 0;
        match &self.verdict {
            _ if !self.is_finished() => Outcome::Unfinished,
            Some(verdict) => Outcome::Verdict(verdict.winner),
            None if open(Severity::Blocker) => Outcome::Rework,
            None if open(Severity::Major) || self.has_fix_to_adopt() => Outcome::Revise,
            None => Outcome::Proceed,
        }
    }

    fn has_fix_to_adopt(&self) -> bool {
        let counts = |severity| severity != Severity::Minor || !self.plan.minor_is_advice;
        self.ledger.standing().any(|concern| concern.status() == Status::Addressed && counts(concern.severity()))
    }

    /// "Rework", or "Verdict: pro".
    pub fn outcome_label(&self) -> String {
        match self.outcome() {
            Outcome::Verdict(winner) => format!("Verdict: {}", winner.label(&self.plan)),
            outcome => format!("{outcome:?}"),
        }
    }

    /// The outcome's word in JSON: "rework", or for a verdict "pro".
    pub fn outcome_name(&self) -> String {
        match self.outcome() {
            Outcome::Verdict(winner) => winner.name(&self.plan),
            outcome => format!("{outcome:?}").to_lowercase(),
        }
    }

    /// What follows the outcome: "1 blocker open, 2 changes to adopt, 2 rounds".
    pub fn outcome_detail(&self) -> String {
        let mut phrases = Vec::new();
        let rounds = counted(self.plan.rounds as usize, "round");
        if self.is_finished() {
            phrases.extend(self.verdict.as_ref().map(|verdict| verdict.qualifier()));
            phrases.extend(self.ledger.tally());
            if phrases.is_empty() {
                phrases.push("no concern raised".into());
            }
            phrases.push(rounds);
        } else {
            phrases.push(format!("{} of {rounds} done", self.progress.rounds));
            phrases.extend(self.ledger.tally());
        }
        joined(phrases)
    }
}

impl Ledger {
    /// "1 blocker open", "2 major concerns open" and so on, leaving out what is zero.
    pub fn open_tally(&self) -> Vec<String> {
        let nouns = Severity::ALL.into_iter().zip(["blocker", "major concern", "minor concern"]);
        nouns.filter_map(|(severity, noun)| phrase(self.count(Status::Open, Some(severity)), noun, "open")).collect()
    }

    fn tally(&self) -> Vec<String> {
        // "Changes to adopt" must not hide that the proposal as written has blockers.
        let blockers = match self.count(Status::Addressed, Some(Severity::Blocker)) {
            0 => "to adopt".to_owned(),
            count => format!("to adopt (for {})", counted(count, "blocker")),
        };
        let rest = [
            (Status::Addressed, "change", blockers.as_str()),
            (Status::Accepted, "risk", "accepted"),
            (Status::Resolved, "concern", "resolved"),
        ];
        let rest = rest.into_iter().filter_map(|(status, noun, state)| phrase(self.count(status, None), noun, state));
        self.open_tally().into_iter().chain(rest).collect()
    }
}

fn phrase(count: usize, noun: &str, state: &str) -> Option<String> {
    (count > 0).then(|| format!("{} {state}", counted(count, noun)))
}
