//! The outcome, which is always worked out from the ledger and never taken from a model.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use super::concern::{Concern, Severity, Status};
use super::conclusion::{Verdict, Winner};
use super::debate::Debate;
use super::implementation::CommitmentState;
use super::ledger::Ledger;
use crate::text::line::{Line, capitalised, counted, joined};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// The plan is not complete.
    Unfinished,
    /// A blocker is open.
    Rework,
    /// A major concern is open, a fix waits to be adopted, or the code breaks a commitment.
    Revise,
    Proceed,
    /// Of a format with sides.
    Verdict(Winner),
}

impl Outcome {
    /// "rework", and for any verdict "verdict".
    pub fn kind(self) -> &'static str {
        self.into()
    }
}

impl Debate {
    pub fn outcome(&self) -> Outcome {
        let open = |severity| self.ledger.count(Status::Open, Some(severity)) > 0;
        match &self.verdict {
            _ if !self.is_finished() => Outcome::Unfinished,
            Some(verdict) => Outcome::Verdict(verdict.winner),
            None if open(Severity::Blocker) => Outcome::Rework,
            None if open(Severity::Major) || self.has_fix_to_adopt() => Outcome::Revise,
            None if !self.broken_commitments().is_empty() => Outcome::Revise,
            None => Outcome::Proceed,
        }
    }

    /// While more rounds run, the old verdict no longer holds.
    pub fn current_verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref().filter(|_| self.is_finished())
    }

    /// What to do instead, if the debate advised against the proposal and it has not been revised since.
    pub fn advice_against(&self) -> Option<&Line> {
        self.conclusion.instead.as_ref().filter(|_| self.is_finished() && self.revision.is_none())
    }

    /// The concerns whose fix the code goes against, unless a person has since accepted the risk.
    pub fn broken_commitments(&self) -> Vec<&Concern> {
        let commitments = self.implementation.iter().flat_map(|implementation| &implementation.commitments);
        let broken = commitments.filter(|commitment| commitment.state == CommitmentState::Broken);
        let concerns = broken.filter_map(|commitment| self.ledger.get(commitment.concern));
        concerns.filter(|concern| concern.status() != Status::Accepted).collect()
    }

    fn has_fix_to_adopt(&self) -> bool {
        let counts = |severity| severity != Severity::Minor || !self.plan.minor_is_advice;
        self.ledger.standing().any(|concern| concern.status() == Status::Addressed && counts(concern.severity()))
    }

    /// "Rework", or "Verdict: pro".
    pub fn outcome_label(&self) -> String {
        match self.outcome() {
            Outcome::Verdict(winner) => format!("Verdict: {}", winner.label(&self.plan)),
            outcome => capitalised(outcome.kind()),
        }
    }

    /// The outcome's word in JSON: "rework", or for a verdict "pro".
    pub fn outcome_name(&self) -> String {
        match self.outcome() {
            Outcome::Verdict(winner) => winner.name(&self.plan),
            outcome => outcome.kind().to_owned(),
        }
    }

    /// The `summary` in JSON: "1 blocker open, 2 changes to adopt, 2 rounds". People get the headline instead.
    pub fn outcome_detail(&self) -> String {
        let mut phrases = Vec::new();
        let rounds = counted(self.plan.rounds as usize, "round");
        if self.is_finished() {
            phrases.extend(self.verdict.as_ref().map(|verdict| verdict.qualifier()));
            let broken = self.broken_commitments().len();
            phrases.extend(phrase(broken, "commitment", "broken"));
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
        let open = |severity: Severity| phrase(self.count(Status::Open, Some(severity)), severity.noun(), "open");
        Severity::iter().filter_map(open).collect()
    }

    fn tally(&self) -> Vec<String> {
        // "Changes to adopt" must not hide that the proposal as written has blockers.
        let blockers = match self.count(Status::Addressed, Some(Severity::Blocker)) {
            0 => "to adopt".to_owned(),
            count => format!("to adopt (for {})", counted(count, "blocker")),
        };
        let rest = [
            phrase(self.fixes_to_adopt(), "change", &blockers),
            phrase(self.count(Status::Accepted, None), "risk", "accepted"),
            phrase(self.count(Status::Resolved, None), "concern", "resolved"),
        ];
        self.open_tally().into_iter().chain(rest.into_iter().flatten()).collect()
    }

    /// One fix may cover several concerns, and one concern may need several fixes.
    fn fixes_to_adopt(&self) -> usize {
        let addressed = self.standing().filter(|concern| concern.status() == Status::Addressed);
        addressed.flat_map(Concern::fixes_or_ruling).collect::<HashSet<_>>().len()
    }
}

fn phrase(count: usize, noun: &str, state: &str) -> Option<String> {
    (count > 0).then(|| format!("{} {state}", counted(count, noun)))
}
