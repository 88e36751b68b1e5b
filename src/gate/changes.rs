//! How a debate differs from the same debate at the base.

use serde::Serialize;

use super::report::{FilePath, Finding, Level, Rule};
use super::update::STILL_APPLIES;
use crate::artifact::Lines;
use crate::engine::concern::{Act, Concern, ConcernId, Entry, Status};
use crate::engine::debate::Debate;
use crate::text::line::{Line, counted, joined};

#[derive(Debug, Serialize)]
pub struct Change {
    pub concern: Option<ConcernId>,
    pub text: Line,
    pub by_hand: bool,
    /// The next step, for a change that fails the check.
    #[serde(skip)]
    fault: Option<&'static str>,
}

impl Change {
    pub fn plain(text: &str) -> Self {
        Self { concern: None, text: Line::new(text), by_hand: false, fault: None }
    }

    fn by_hand(text: &str) -> Self {
        Self { by_hand: true, ..Self::plain(text) }
    }

    fn faulty(text: &str, next: &'static str) -> Self {
        Self { fault: Some(next), ..Self::by_hand(text) }
    }

    /// What people changed is put before the reviewer. What the debaters did is in the summary.
    pub fn finding(&self, file: &FilePath, lines: &Lines<'_>) -> Option<Finding> {
        let line = self.concern.map_or_else(|| lines.summary(), |id| lines.concern(id));
        let level = if self.fault.is_some() { Level::Error } else { Level::Note };
        self.by_hand.then(|| file.finding(line, level, Rule::Changed, self.text.as_str(), self.fault.unwrap_or("")))
    }
}

/// `before` is `None` for a debate that the branch added.
pub fn between(before: Option<&Debate>, now: &Debate) -> Vec<Change> {
    let mut changes = Vec::new();
    if let Some(before) = before {
        changes.extend(overall(before, now));
        for lost in before.ledger.concerns.iter().filter(|concern| now.ledger.get(concern.id).is_none()) {
            let text = format!("{} ({}) is missing from the ledger: {}", lost.id, lost.severity(), lost.title);
            let next = "Restore it from the base. To set a concern aside, write `accepted: REASON` on its Status line.";
            changes.push(Change { concern: Some(lost.id), ..Change::faulty(&text, next) });
        }
    }
    for concern in &now.ledger.concerns {
        let found = match before.and_then(|before| before.ledger.get(concern.id)) {
            Some(earlier) => altered(earlier, concern),
            None => added(concern, before.is_some()),
        };
        changes.extend(found.into_iter().map(|change| Change { concern: Some(concern.id), ..change }));
    }
    let is_new = |note: &&Line| before.is_none_or(|before| !before.log.notes.contains(note));
    let waivers = now.log.notes.iter().filter(|note| note.as_str().starts_with(STILL_APPLIES)).filter(is_new);
    changes.extend(waivers.map(|note| Change::by_hand(note.as_str())));
    if let Some(reason) = now.closed.as_ref().filter(|_| before.is_none_or(|before| before.closed.is_none())) {
        changes.push(Change::by_hand(&format!("The debate was closed{}: {reason}", with_standing(now))));
    }
    changes
}

/// ", with C1 (blocker) standing", or nothing.
pub fn with_standing(debate: &Debate) -> String {
    let standing = debate.ledger.ranked().into_iter().filter(|concern| concern.stands());
    let names = joined(standing.map(|concern| format!("{} ({})", concern.id, concern.severity())));
    if names.is_empty() { names } else { format!(", with {names} standing") }
}

fn overall(before: &Debate, now: &Debate) -> Vec<Change> {
    let mut changes = Vec::new();
    let (was, is) = (before.outcome_label(), now.outcome_label());
    if was != is {
        changes.push(Change::plain(&format!("The outcome went from {was} to {is}")));
    }
    if let Some(more @ 1..) = now.progress.rounds.checked_sub(before.progress.rounds) {
        changes.push(Change::plain(&format!("{} added", counted(more as usize, "round"))));
    }
    match (&before.subject.fingerprint, &now.subject.fingerprint) {
        (Some(_), None) => changes.push(Change::faulty(
            "The record of which text was debated is gone",
            "Restore the closing comment from the base.",
        )),
        (Some(was), Some(is)) if was != is => changes.push(Change::plain("It now covers a revised proposal")),
        _ => {}
    }
    changes
}

fn altered(before: &Concern, now: &Concern) -> Vec<Change> {
    let is_new = |entry: &&Entry| !before.history.contains(entry);
    let mut changes = Vec::new();
    if before.status() != now.status() {
        let what = format!("{} ({}) went from {} to {}", now.id, now.severity(), before.status(), now.status());
        changes.push(caused(&what, now.ruling().filter(is_new), now.status() != Status::Open));
    }
    if before.severity() != now.severity() {
        let grading = now.history.iter().rfind(|entry| entry.severity.is_some()).filter(is_new);
        let grading = grading.filter(|entry| entry.act != Act::Raised || !entry.reason.is_empty());
        let what = format!("{} went from {} to {}", now.id, before.severity(), now.severity());
        changes.push(caused(&what, grading, now.severity() > before.severity()));
    }
    changes
}

/// With no `cause`, the history was rewritten and not added to.
fn caused(what: &str, cause: Option<&Entry>, eases: bool) -> Change {
    let Some(entry) = cause else {
        return match eases {
            true => Change::faulty(
                &format!("{what} by hand, with no reason"),
                "Restore its history from the base, then give a reason on its Status or Severity line.",
            ),
            false => Change::by_hand(&format!("{what} by hand")),
        };
    };
    let reason = if entry.reason.is_empty() { String::new() } else { format!(": {}", entry.reason) };
    match entry.by_person() {
        true => Change::by_hand(&format!("{what} by hand{reason}")),
        false => Change::plain(&format!("{what}, by {}{reason}", entry.actor.in_sentence())),
    }
}

/// In a debate that is new as a whole, only what people did is news.
fn added(concern: &Concern, debate_is_known: bool) -> Vec<Change> {
    let Some(first) = concern.history.first() else { return Vec::new() };
    let name = format!("{} ({})", concern.id, first.severity.unwrap_or(concern.severity()));
    let raised = match first.by_person() {
        true => Change::by_hand(&format!("{name} was added by hand: {}", concern.title)),
        false => Change::plain(&format!("{name} was raised by {}: {}", first.actor.in_sentence(), concern.title)),
    };
    let kept = match debate_is_known {
        true => 1,
        false => concern.history.iter().position(Entry::by_person).unwrap_or(concern.history.len()).max(1),
    };
    let before_edits = Concern { history: concern.history[..kept].to_vec(), ..concern.clone() };
    let all = std::iter::once(raised).chain(altered(&before_edits, concern));
    all.filter(|change| debate_is_known || change.by_hand).collect()
}
