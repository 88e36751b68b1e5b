//! What a model's ruling may do to a concern.
//!
//! A model can resolve or downgrade a blocker only with a quote that the program found, and can merge a serious
//! concern only into one that still stands. Anything more takes a person.

use serde::Deserialize;

use super::concern::{Act, Concern, ConcernId, Entry, Severity, Status};
use super::evidence::{Citation, Evidence, Mark};
use super::ledger::{Author, Ledger};
use crate::text::line::Line;

/// A quote with fewer characters than this, white space aside, could be found anywhere and proves nothing.
const SHORTEST_PROOF: usize = 6;

#[derive(Debug, Clone, Deserialize)]
pub struct Ruling {
    pub concern: ConcernId,
    pub reason: Line,
    pub status: RulingStatus,
    pub duplicate_of: Option<ConcernId>,
    pub severity: Option<Severity>,
    #[serde(default)]
    pub evidence: Vec<Citation>,
    /// From a recheck: the fix as the proposal now states it.
    pub fix: Option<Line>,
}

/// There is no `Accepted`: only a person can take a risk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RulingStatus {
    Open,
    Addressed,
    Resolved,
    Duplicate,
}

/// Why a ruling was not followed. It is added to the model's reason in the history.
#[derive(Debug, Clone, Copy, strum::Display)]
enum Overruled {
    #[strum(to_string = "It stays open, as no change to the proposal was named.")]
    NoFix,
    #[strum(to_string = "It stands, as no standing concern that could take its place was named.")]
    NoOriginal,
    #[strum(to_string = "It stands: resolving a blocker takes a new quote that the program finds, or a person.")]
    UnprovenResolution,
    #[strum(to_string = "It stays a blocker: downgrading one takes a new quote that the program finds, or a person.")]
    UnprovenDowngrade,
}

impl Ledger {
    /// Records a model's ruling, or as much of it as the rules allow, and returns the concern's status.
    /// `evidence` is what looking up the ruling's quotes showed.
    pub fn rule(&mut self, author: &Author, ruling: &Ruling, evidence: Vec<Evidence>) -> Option<Status> {
        let concern = self.get(ruling.concern).filter(|concern| !concern.settled_by_person())?;
        let is_proven = evidence.iter().any(|quote| self.is_proof(quote, concern));
        let mut notes = Vec::new();

        let mut regraded = ruling.severity.filter(|to| *to != concern.severity() && !concern.graded_by_person());
        if regraded.is_some() && concern.severity() == Severity::Blocker && !is_proven {
            regraded = None;
            notes.push(Overruled::UnprovenDowngrade);
        }
        let severity = regraded.unwrap_or(concern.severity());
        let status = self.allowed_status(concern, ruling, severity, is_proven).unwrap_or_else(|why| {
            notes.push(why);
            if concern.status() == Status::Addressed { Status::Addressed } else { Status::Open }
        });

        let notes: String = notes.iter().map(|note| format!(" ({note})")).collect();
        let reason = Line::new(&format!("{}{notes}", ruling.reason));
        match (status, &ruling.fix) {
            (Status::Duplicate(original), _) => self.take_severity(author, original, ruling.concern, severity),
            (Status::Resolved, Some(fix)) => {
                self.append(ruling.concern, author.entry(Act::FixAdopted, None, fix.clone()))
            }
            _ => {}
        }
        self.append(ruling.concern, Entry { evidence, ..author.entry(Act::Ruled(status), regraded, reason) });
        Some(status)
    }

    fn allowed_status(
        &self,
        concern: &Concern,
        ruling: &Ruling,
        severity: Severity,
        is_proven: bool,
    ) -> Result<Status, Overruled> {
        match ruling.status {
            RulingStatus::Open => Ok(Status::Open),
            RulingStatus::Addressed if concern.changes().is_empty() && concern.status() != Status::Addressed => {
                Err(Overruled::NoFix)
            }
            RulingStatus::Addressed => Ok(Status::Addressed),
            // Agreeing with an earlier resolution, which was proven then, needs no second proof.
            RulingStatus::Resolved if concern.status() == Status::Resolved && severity == concern.severity() => {
                Ok(Status::Resolved)
            }
            RulingStatus::Resolved if severity == Severity::Blocker && !is_proven => Err(Overruled::UnprovenResolution),
            RulingStatus::Resolved => Ok(Status::Resolved),
            RulingStatus::Duplicate => {
                self.merge_target(ruling, severity).map(Status::Duplicate).ok_or(Overruled::NoOriginal)
            }
        }
    }

    /// Whether a quote can count against a concern. The quotes that support it, or its duplicates, cannot.
    fn is_proof(&self, quote: &Evidence, concern: &Concern) -> bool {
        let compact = |evidence: &Evidence| evidence.quote.as_str().split_whitespace().collect::<String>();
        let text = compact(quote);
        let is_same_concern = |other: &&Concern| {
            other.id == concern.id || self.original(other.id).is_some_and(|original| original.id == concern.id)
        };
        let mut supporting = self.concerns.iter().filter(is_same_concern).flat_map(|same| &same.evidence);
        quote.mark == Mark::Found
            && text.chars().count() >= SHORTEST_PROOF
            && !supporting.any(|own| own.mark == Mark::Found && compact(own).contains(&text))
    }

    fn merge_target(&self, ruling: &Ruling, severity: Severity) -> Option<ConcernId> {
        let target = self.original(ruling.duplicate_of?).filter(|target| target.id != ruling.concern)?;
        // Merging into a settled concern would close this one unseen.
        let may_close = match severity {
            Severity::Blocker => false,
            Severity::Major => !target.settled_by_person(),
            Severity::Minor => true,
        };
        // A person chose the target's severity, so it cannot rise to that of its duplicate.
        let would_downgrade = severity < target.severity() && target.graded_by_person();
        ((target.stands() || may_close) && !would_downgrade).then_some(target.id)
    }
}

#[cfg(test)]
mod tests;
