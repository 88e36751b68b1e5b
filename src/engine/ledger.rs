//! The ledger of concerns, and the rules on who may change what in it.

use serde::Deserialize;

use super::concern::{Act, Concern, ConcernId, Entry, Moment, Severity, Status};
use super::evidence::{Citation, Evidence};
use super::speaker::Speaker;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ledger {
    pub concerns: Vec<Concern>,
    /// The moderator's order of importance, which breaks ties within a severity.
    pub priority: Vec<ConcernId>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct NewConcern {
    pub title: Line,
    pub why: Line,
    pub severity: Severity,
    pub settled_when: Line,
    pub evidence: Vec<Citation>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Ruling {
    pub concern: ConcernId,
    pub reason: Line,
    pub status: RulingStatus,
    pub duplicate_of: Option<ConcernId>,
    pub severity: Option<Severity>,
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

/// Who is writing in the ledger, and when.
pub struct Author {
    pub moment: Moment,
    pub actor: Speaker,
}

impl Author {
    pub fn entry(&self, act: Act, severity: Option<Severity>, reason: Line) -> Entry {
        Entry { moment: self.moment, actor: self.actor.clone(), act, severity, reason }
    }
}

impl Ledger {
    pub fn get(&self, id: ConcernId) -> Option<&Concern> {
        self.concerns.iter().find(|concern| concern.id == id)
    }

    /// The concerns that are open, or that have a fix which the author has yet to adopt.
    pub fn standing(&self) -> impl Iterator<Item = &Concern> {
        self.concerns.iter().filter(|concern| concern.stands())
    }

    pub fn next_id(&self) -> ConcernId {
        ConcernId(self.concerns.iter().map(|concern| concern.id.0).max().unwrap_or(0) + 1)
    }

    /// Every concern, the most pressing first.
    pub fn ranked(&self) -> Vec<&Concern> {
        let mut concerns: Vec<&Concern> = self.concerns.iter().collect();
        concerns.sort_by_cached_key(|concern| {
            let place = self.priority.iter().position(|id| *id == concern.id).unwrap_or(usize::MAX);
            (!concern.stands(), concern.severity(), concern.status() != Status::Open, place, concern.id)
        });
        concerns
    }

    pub fn count(&self, status: Status, severity: Option<Severity>) -> usize {
        let matches = |concern: &&Concern| {
            concern.status() == status && severity.is_none_or(|severity| concern.severity() == severity)
        };
        self.concerns.iter().filter(matches).count()
    }

    pub fn raise(&mut self, author: &Author, new: NewConcern, evidence: Vec<Evidence>) -> ConcernId {
        let id = self.next_id();
        self.concerns.push(Concern {
            id,
            title: new.title,
            why: new.why,
            settled_when: new.settled_when,
            evidence,
            remarks: Prose::default(),
            history: vec![author.entry(Act::Raised, Some(new.severity), Line::default())],
        });
        id
    }

    pub fn offer_change(&mut self, author: &Author, id: ConcernId, change: &Line) -> bool {
        self.get(id).is_some_and(Concern::stands)
            && self.append(id, author.entry(Act::ChangeOffered, None, change.clone()))
    }

    /// Records a model's ruling, or as much of it as the rules allow. Returns the status given.
    pub fn rule(&mut self, author: &Author, ruling: &Ruling) -> Option<Status> {
        let concern = self.get(ruling.concern).filter(|concern| !concern.settled_by_person())?;
        let regraded =
            ruling.severity.filter(|severity| *severity != concern.severity() && !concern.graded_by_person());
        let severity = regraded.unwrap_or(concern.severity());
        let overruled = |why: &str| (Status::Open, Line::new(&format!("{} ({why})", ruling.reason)));
        let (status, reason) = match ruling.status {
            RulingStatus::Open => (Status::Open, ruling.reason.clone()),
            RulingStatus::Resolved => (Status::Resolved, ruling.reason.clone()),
            RulingStatus::Addressed if concern.changes().is_empty() && concern.status() != Status::Addressed => {
                overruled("It stays open, as no change to the proposal was named.")
            }
            RulingStatus::Addressed => (Status::Addressed, ruling.reason.clone()),
            RulingStatus::Duplicate => match self.merge_target(ruling, severity) {
                Some(target) => (Status::Duplicate(target), ruling.reason.clone()),
                None => overruled("It stays open, as no concern that could stand for it was named."),
            },
        };
        if let Status::Duplicate(target) = status {
            self.take_severity(author, target, ruling.concern, severity);
        }
        self.append(ruling.concern, author.entry(Act::Ruled(status), regraded, reason)).then_some(status)
    }

    /// Makes `target` at least as severe as its duplicate.
    pub fn take_severity(&mut self, author: &Author, target: ConcernId, duplicate: ConcernId, severity: Severity) {
        if self.get(target).is_some_and(|target| severity < target.severity()) {
            let reason = Line::new(&format!("it takes the severity of its duplicate, {duplicate}."));
            self.append(target, author.entry(Act::Regraded, Some(severity), reason));
        }
    }

    /// The concern at the end of a chain of duplicates. None for a loop or a missing link.
    pub fn original(&self, mut id: ConcernId) -> Option<&Concern> {
        for _ in 0..=self.concerns.len() {
            let concern = self.get(id)?;
            match concern.status() {
                Status::Duplicate(next) => id = next,
                _ => return Some(concern),
            }
        }
        None
    }

    fn merge_target(&self, ruling: &Ruling, severity: Severity) -> Option<ConcernId> {
        let target = self.original(ruling.duplicate_of?)?;
        // A person's ruling on a lesser concern does not cover a greater one.
        let outweighs = severity < target.severity() && (target.settled_by_person() || target.graded_by_person());
        (target.id != ruling.concern && !outweighs).then_some(target.id)
    }

    fn append(&mut self, id: ConcernId, entry: Entry) -> bool {
        self.concerns.iter_mut().find(|concern| concern.id == id).map(|concern| concern.history.push(entry)).is_some()
    }
}
