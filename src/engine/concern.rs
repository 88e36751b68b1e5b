//! A concern, and the append-only history from which its status and severity follow.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoStaticStr};

use super::evidence::Evidence;
use super::speaker::Speaker;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ConcernId(pub u32);

/// Ordered from the most severe.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumIter, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    Blocker,
    Major,
    Minor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Open,
    /// Met by a change that the author has yet to adopt.
    Addressed,
    Resolved,
    Duplicate(ConcernId),
    Accepted,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Concern {
    pub id: ConcernId,
    pub title: Line,
    pub why: Line,
    pub settled_when: Line,
    pub evidence: Vec<Evidence>,
    /// Whatever else a person wrote under it.
    pub remarks: Prose,
    pub history: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub moment: Moment,
    pub actor: Speaker,
    pub act: Act,
    /// Set where this entry gave the concern its severity.
    pub severity: Option<Severity>,
    pub reason: Line,
    /// The quotes behind a ruling.
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Raised,
    /// The proponent named a change, which is the entry's reason. The status stays.
    ChangeOffered,
    /// The proponent named a change that takes the place of those on offer.
    ChangeAmended,
    /// A recheck found the fix in the proposal. The reason gives it as the proposal states it.
    FixAdopted,
    Regraded,
    Ruled(Status),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    pub round: u32,
    pub phase: Phase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Review,
    Round,
    Conclusion,
    Recheck,
    Edit,
}

impl Concern {
    /// The entry that gave the concern its status.
    pub fn ruling(&self) -> Option<&Entry> {
        self.history.iter().rfind(|entry| matches!(entry.act, Act::Ruled(_)))
    }

    pub fn status(&self) -> Status {
        match self.ruling() {
            Some(Entry { act: Act::Ruled(status), .. }) => *status,
            _ => Status::Open,
        }
    }

    pub fn severity(&self) -> Severity {
        self.history.iter().rev().find_map(|entry| entry.severity).unwrap_or(Severity::Major)
    }

    /// Open, or waiting for its change to be adopted.
    pub fn stands(&self) -> bool {
        matches!(self.status(), Status::Open | Status::Addressed)
    }

    pub fn settled_by_person(&self) -> bool {
        !self.stands() && self.ruling().is_some_and(Entry::by_person)
    }

    pub fn graded_by_person(&self) -> bool {
        self.history.iter().rfind(|entry| entry.severity.is_some()).is_some_and(Entry::by_person)
    }

    /// The fix: as the proposal has adopted it, or else the changes on offer, in order.
    /// One change may add to another, so only those that were turned down or amended give way.
    pub fn changes(&self) -> Vec<&Line> {
        let is_fix = |entry: &Entry| entry.act.names_fix();
        let mut attempts = self.history.rsplit(|entry| entry.act == Act::Ruled(Status::Open));
        let latest = attempts.find(|entries| entries.iter().any(is_fix)).unwrap_or_default();
        let replaces_earlier = |entry: &Entry| matches!(entry.act, Act::ChangeAmended | Act::FixAdopted);
        let first = latest.iter().rposition(replaces_earlier).unwrap_or(0);
        latest[first..].iter().filter(|entry| is_fix(entry)).map(|entry| &entry.reason).collect()
    }

    /// [`Concern::changes`], unless a model has since turned them down by keeping the concern open.
    pub fn fixes(&self) -> Vec<&Line> {
        let mut since_offer = self.history.iter().rev().take_while(|entry| !entry.act.names_fix());
        let last_ruling = since_offer.find(|entry| matches!(entry.act, Act::Ruled(_)) && !entry.by_person());
        let is_turned_down = last_ruling.is_some_and(|ruling| ruling.act == Act::Ruled(Status::Open));
        self.changes().into_iter().filter(|fix| !is_turned_down && !fix.is_empty()).collect()
    }

    /// [`Concern::fixes`], or the reason that a person gave with `fix proposed`.
    pub fn fixes_or_ruling(&self) -> Vec<&Line> {
        let fixes = self.fixes();
        match self.ruling() {
            Some(ruling) if fixes.is_empty() && self.status() == Status::Addressed => vec![&ruling.reason],
            _ => fixes,
        }
    }

    /// Whether an entry of the history gives this reason.
    pub fn has_reason(&self, reason: &Line) -> bool {
        self.history.iter().any(|entry| entry.reason == *reason)
    }

    /// Whether it is open, and no change has been offered since it was raised or last ruled on.
    pub fn awaits_answer(&self) -> bool {
        let mut since_ruling = self.history.iter().rev().take_while(|entry| !matches!(entry.act, Act::Ruled(_)));
        let is_offer = |entry: &Entry| matches!(entry.act, Act::ChangeOffered | Act::ChangeAmended);
        self.status() == Status::Open && !since_ruling.any(is_offer)
    }
}

impl Entry {
    pub fn by_person(&self) -> bool {
        self.actor == Speaker::Person
    }
}

impl Severity {
    /// What a concern of this severity is called.
    pub fn noun(self) -> &'static str {
        match self {
            Severity::Blocker => "blocker",
            Severity::Major => "major concern",
            Severity::Minor => "minor concern",
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Status {
    /// As people read it. JSON and prompts say `addressed` for `fix proposed`.
    pub fn wording(self) -> String {
        if self == Status::Addressed { "fix proposed".to_owned() } else { self.to_string() }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Act {
    /// Whether the entry's reason is a fix.
    pub fn names_fix(self) -> bool {
        matches!(self, Act::ChangeOffered | Act::ChangeAmended | Act::FixAdopted)
    }

    /// How a history entry starts.
    pub fn verb(self) -> String {
        match self {
            Act::Raised => "Raised".into(),
            Act::ChangeOffered => "Change offered".into(),
            Act::ChangeAmended => "Change amended".into(),
            Act::FixAdopted => "Fix adopted".into(),
            Act::Regraded => "Regraded".into(),
            Act::Ruled(Status::Open) => "Kept open".into(),
            Act::Ruled(Status::Addressed) => "Marked addressed".into(),
            Act::Ruled(Status::Resolved) => "Resolved".into(),
            Act::Ruled(Status::Duplicate(other)) => format!("Merged into {other}"),
            Act::Ruled(Status::Accepted) => "Accepted".into(),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.act.verb())?;
        if let Some(severity) = self.severity {
            write!(f, " as {severity}")?;
        }
        write!(f, " by {}", self.actor.in_sentence())?;
        if self.reason.is_empty() { f.write_str(".") } else { write!(f, ": {}", self.reason) }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phase = match self.phase {
            Phase::Review => return f.write_str("Review"),
            // A review has no rounds.
            Phase::Recheck if self.round == 0 => return f.write_str("Recheck"),
            Phase::Round => "Round",
            Phase::Conclusion => "After round",
            Phase::Recheck => "Recheck after round",
            Phase::Edit => "Edit after round",
        };
        write!(f, "{phase} {}", self.round)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Status::Duplicate(other) => write!(f, "duplicate of {other}"),
            status => f.write_str(status.name()),
        }
    }
}

impl fmt::Display for ConcernId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "C{}", self.0)
    }
}

impl FromStr for ConcernId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        numbered(text, 'C').map(Self).ok_or_else(|| format!("`{text}` is not a concern id such as C1"))
    }
}

impl TryFrom<String> for ConcernId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ConcernId> for String {
    fn from(id: ConcernId) -> String {
        id.to_string()
    }
}

/// The highest number in an id.
pub const MAX_ID: u32 = 9_999;

/// The number in an id such as `C12` or `q3`.
pub fn numbered(text: &str, letter: char) -> Option<u32> {
    let digits = text.strip_prefix([letter, letter.to_ascii_lowercase()])?;
    digits.parse().ok().filter(|number| (1..=MAX_ID).contains(number) && !digits.starts_with('+'))
}
