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
    /// The moderator's or reviewer's order of importance.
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

/// Who is writing in the ledger, and when.
pub struct Author {
    pub moment: Moment,
    pub actor: Speaker,
}

impl Author {
    pub fn entry(&self, act: Act, severity: Option<Severity>, reason: Line) -> Entry {
        Entry { moment: self.moment, actor: self.actor.clone(), act, severity, reason, evidence: Vec::new() }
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

    /// Every concern, the most pressing first: standing blockers, the rest that stand in the moderator's order, and
    /// then the settled ones.
    pub fn ranked(&self) -> Vec<&Concern> {
        let (mut standing, settled): (Vec<_>, Vec<_>) =
            self.by_severity().into_iter().partition(|concern| concern.stands());
        let unplaced: Vec<&Concern> = standing.extract_if(.., |concern| self.place(concern).is_none()).collect();
        standing.sort_by_key(|concern| self.place(concern));
        // A concern that the moderator did not rank goes ahead of the first that is less severe.
        for concern in unplaced {
            let milder = standing.iter().position(|other| other.severity() > concern.severity());
            standing.insert(milder.unwrap_or(standing.len()), concern);
        }
        standing.sort_by_key(|concern| concern.severity() != Severity::Blocker);
        standing.extend(settled);
        standing
    }

    /// Every concern in the order of JSON output: those that stand first, then by severity, open ones first.
    pub fn by_severity(&self) -> Vec<&Concern> {
        let mut concerns: Vec<&Concern> = self.concerns.iter().collect();
        concerns.sort_by_cached_key(|concern| {
            let place = self.place(concern).unwrap_or(usize::MAX);
            (!concern.stands(), concern.severity(), concern.status() != Status::Open, place, concern.id)
        });
        concerns
    }

    fn place(&self, concern: &Concern) -> Option<usize> {
        self.priority.iter().position(|id| *id == concern.id)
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

    /// False, and nothing is recorded, if the concern no longer stands.
    pub fn offer_change(&mut self, author: &Author, id: ConcernId, change: &Line, replaces_earlier: bool) -> bool {
        let stands = self.get(id).is_some_and(Concern::stands);
        if stands {
            let act = if replaces_earlier { Act::ChangeAmended } else { Act::ChangeOffered };
            self.append(id, author.entry(act, None, change.clone()));
        }
        stands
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

    pub fn append(&mut self, id: ConcernId, entry: Entry) {
        if let Some(concern) = self.concerns.iter_mut().find(|concern| concern.id == id) {
            concern.history.push(entry);
        }
    }
}
